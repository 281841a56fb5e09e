package graph

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// pythonNotes tell apart the uses that run on import, those that run later, and those that run nothing.
type pythonNotes struct {
	hints   map[uint32]bool // by offset, the names in type hints
	tested  map[uint32]bool // and those before a dot or in isinstance, which make no instance of a class
	scripts []tree.Span     // the blocks under "if __name__ == '__main__'"
	unrun   []tree.Span     // and those under "if TYPE_CHECKING"
}

func (p *pythonNotes) note(name tree.Node) {
	whole, offset := name.Whole(), name.Span().Start
	switch call := whole.Parent(); {
	case isHint(name):
		p.hints[offset] = true
	case name.Text() == "TYPE_CHECKING" && whole.Role() == role.Condition:
		p.unrun = append(p.unrun, whole.Next().Span())
	case name.Text() == "__name__" && call.Role() == role.Condition && call.Op() == token.Equal && call.Parent().Parent().Kind() == tree.Root:
		p.scripts = append(p.scripts, call.Next().Span())
	case whole.Role() == role.Receiver && call.Kind() == tree.Member:
		p.tested[offset] = true
	default:
		if call.Kind() == tree.Tuple {
			call = call.Parent()
		}
		if callee := call.First().Text(); call.Kind() == tree.Call && (callee == "isinstance" || callee == "issubclass") {
			p.tested[offset] = true
		}
	}
}

func isHint(n tree.Node) bool {
	// A hint is short; the bound keeps a long chain of operators linear.
	for range 12 {
		if n.Role() == role.Type {
			return true
		}
		if n = n.Parent(); !slices.Contains([]tree.Kind{tree.Member, tree.Index, tree.Binary, tree.List, tree.Tuple, tree.Paren}, n.Kind()) {
			break
		}
	}
	return false
}

func within(blocks []tree.Span, use *index.Use) bool {
	return slices.ContainsFunc(blocks, func(block tree.Span) bool { return block.Contains(use.Span.Start) })
}

// scriptOf returns the node for the code that a Python file runs only as a program.
func (g *Graph) scriptOf(f *index.File) Node {
	return g.files[f.Number] + 1 + Node(len(f.Outline.Decls))
}

func (r *reading) addPythonUse(e Edge, use *index.Use) {
	offset, inRoutine := use.Span.Start, hasCode(use.Source)
	switch {
	case r.python.hints[offset] || within(r.python.unrun, use) || r.python.tested[offset] && use.Target.Kind() == tree.Class:
		e.Via = Annotation
	case e.Via == Import && inRoutine && !use.Target.IsFile():
		// The name is local from here on, and may be rebound, so its uses need not lead back to the import.
		e.Via = Read
	}
	if inRoutine {
		r.addFrom(e, use)
		r.addRegistration(e, use)
		return
	}
	if within(r.python.scripts, use) {
		e.From = r.scriptOf(r.file)
		r.addFrom(e, use)
		return
	}
	holders := r.holdersOf(use.Span)
	if len(holders) == 0 || use.Source.Decl().InBody {
		r.addFrom(e, use)
	}
	for _, holder := range holders {
		e.From = r.NodeOf(holder)
		r.addFrom(e, use)
	}
	// The body of a module or class runs on import. What it makes is used through the variable that holds it.
	if e.From = r.files[r.file.Number]; (e.Via == Call || e.Via == Construct) && !use.Source.Decl().InBody {
		r.addRun(e, use)
	}
}

// addRegistration lets the app in "@app.route" depend on the function that is handed to it.
func (r *reading) addRegistration(e Edge, use *index.Use) {
	if use.Target.Kind() == tree.Variable && use.Span.End <= use.Source.Decl().NameSpan.Start && !r.cases[e.From] {
		r.edges = append(r.edges, r.implied(r.nodeOf(use.Target), e.From, Implicit, sema.Registered, e.From))
	}
}

// addRun adds the edges to the routines that a call runs, and none to a class.
func (r *reading) addRun(e Edge, use *index.Use) {
	if e.Via == Call && use.Target.Kind().IsRoutine() {
		r.addTo(e, use.Target)
	}
	r.addInvoked(e, use)
}
