package graph

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// reading is what one file adds to the graph.
type reading struct {
	*Graph
	file      *index.File
	edges     []Edge
	undecided []undecidedUse
	err       error

	python  pythonNotes
	impls   map[uint32]int32 // by offset, the impl block in whose header a name stands
	holders []index.Decl     // the variables and fields, whose values lie outside their own nodes
}

type undecidedUse struct {
	word
	Edge
}

func (g *Graph) read(f *index.File) *reading {
	r := &reading{Graph: g, file: f, python: pythonNotes{hints: map[uint32]bool{}, tested: map[uint32]bool{}}, impls: map[uint32]int32{}}
	for s := range f.Sema.Symbols() {
		if d := s.Decl(); d.Word != 0 && !d.InBody && d.Span != s.Node().Span() && d.Kind >= tree.Property && d.Kind <= tree.EnumMember {
			r.holders = append(r.holders, g.State.DeclOf(s))
		}
	}
	uses, err := f.Uses(r.note)
	for i := range uses {
		r.addUse(&uses[i])
	}
	r.err = cmp.Or(err, f.Ask(r.addImplied))
	r.edges, r.python, r.impls, r.holders = distinct(r.edges), pythonNotes{}, nil, nil
	return r
}

// note keeps what a reference does not tell about a name.
func (r *reading) note(name tree.Node) bool {
	switch detail := name.File(); detail.Language {
	case tree.Python:
		r.python.note(name)
	case tree.Rust:
		if around := detail.DeclAround(name); around != tree.NoDecl && detail.Decls[around].Kind == tree.Impl {
			r.impls[name.Span().Start] = int32(around)
		}
	}
	return true
}

func (r *reading) addUse(use *index.Use) {
	e := Edge{From: r.nodeOf(use.Source), Via: Via(use.Use), Resolution: use.Resolution, Reason: use.Reason}.at(use.At)
	if block, found := r.impls[use.Span.Start]; found {
		e.From = r.NodeOf(index.Decl{File: r.file, Index: block})
	}
	if r.file.Language == tree.Python {
		r.addPythonUse(e, use)
		return
	}
	if r.addFrom(e, use); !hasCode(use.Source) {
		for _, holder := range r.holdersOf(use.Span) {
			e.From = r.NodeOf(holder)
			r.addFrom(e, use)
		}
	}
}

func hasCode(s sema.Symbol) bool { return s.Kind().IsRoutine() || s.Kind() == tree.Property }

// holdersOf returns the variables that are declared by the statement around a span.
func (r *reading) holdersOf(span tree.Span) []index.Decl {
	const mostInOneStatement = 16
	end := sort.Search(len(r.holders), func(i int) bool { return r.holders[i].Raw().Span.Start > span.Start })
	start := end
	for start > max(0, end-mostInOneStatement) && r.holders[start-1].Raw().Span.End >= span.End {
		start--
	}
	return r.holders[start:end]
}

func (r *reading) addFrom(e Edge, use *index.Use) {
	if use.Target.Exists() {
		r.addTo(e, use.Target)
	}
	for _, candidate := range use.Candidates {
		r.addTo(e, candidate)
	}
	if use.Resolution == sema.Unresolved && use.Reason != sema.External && use.Use != sema.Import {
		r.undecided = append(r.undecided, undecidedUse{word{r.file.Language, r.file.Language.NameOf(use.Name)}, e})
	}
	r.addInvoked(e, use)
	// Python's cls(...) makes an instance without the name of the class.
	for _, invoked := range use.Invokes {
		if e.Via, e.To = Construct, r.nodes[r.nodeOf(invoked)].owner; invoked.Kind() == tree.Constructor && !use.Target.Kind().IsType() && e.To != None && e.To != e.From {
			r.edges = append(r.edges, e)
		}
	}
}

func (r *reading) addInvoked(e Edge, use *index.Use) {
	if e.Via = Call; len(use.Invokes) > 1 && r.file.Language != tree.Python {
		e.Resolution, e.Reason = sema.Ambiguous, cmp.Or(e.Reason, sema.Overloaded)
	} else if e.Resolution == sema.Unresolved {
		e.Resolution = sema.SoundPartial
	}
	for _, invoked := range use.Invokes {
		r.addTo(e, invoked)
	}
}

// addTo leaves out namespaces, which many files share, and the qualifiers that name a module.
func (r *reading) addTo(e Edge, target sema.Symbol) {
	if e.To = r.nodeOf(target); e.To != e.From && target.Kind() != tree.Namespace && (!r.isFile(e.To) || e.Via == Import) {
		r.edges = append(r.edges, e)
	}
}

// addImplied adds the edges that follow from how the file's entities are declared.
func (r *reading) addImplied(resolver *sema.Resolver) {
	for s := range r.file.Sema.Symbols() {
		n := r.slot(r.State.DeclOf(s))
		if r.nodes[n].entity != n || r.cases[n] {
			continue
		}
		if s.Decl().InBody && (s.Kind().IsRoutine() || s.Kind().IsType()) {
			r.addNested(s, n)
		}
		if hasCode(s) || s.Kind() == tree.Event || isClassAttribute(s) {
			r.addMember(resolver, s, n)
		}
	}
}

// isClassAttribute reports whether a Python field is set in the body of its class, where it can override one of a base.
func isClassAttribute(s sema.Symbol) bool {
	return s.File.Language() == tree.Python && s.Parent().Kind() == tree.Class && !s.Kind().IsType()
}

// addNested lets a routine depend on what is declared in it, which it may hand to any code.
func (r *reading) addNested(s sema.Symbol, n Node) {
	for around := s.Parent(); around.Exists(); around = around.Parent() {
		if hasCode(around) {
			r.edges = append(r.edges, r.implied(r.nodeOf(around), n, Implicit, sema.UsedAsValue, n))
			return
		}
	}
}

func (r *reading) addMember(resolver *sema.Resolver, s sema.Symbol, n Node) {
	var reason sema.Doubt
	for _, doubt := range resolver.HiddenUses(s) {
		r.nodes[n].hidden |= 1 << doubt
		if doubt != sema.Registered || isRunByFramework(resolver, s) {
			reason = doubt
		}
	}
	overridden, _ := resolver.Overridden(s)
	for _, member := range overridden {
		base := r.nodeOf(member)
		r.edges = append(r.edges, r.implied(n, base, Override, sema.NoDoubt, n))
		if r.needsInstance(n, base) {
			reason = cmp.Or(reason, sema.Dispatch)
		} else {
			r.edges = append(r.edges, r.implied(base, n, Dispatch, sema.Dispatch, n))
		}
	}
	owner := r.nodes[n].owner
	if owner == None {
		return
	}
	if r.file.Language == tree.Python && r.isTestCode(n) && !slices.ContainsFunc(r.members[owner], func(m Node) bool { return r.cases[m] }) {
		reason = cmp.Or(reason, sema.Dynamic)
	}
	if reason != sema.NoDoubt {
		r.edges = append(r.edges, r.implied(owner, n, Implicit, reason, n))
	}
}

// isRunByFramework reports whether a registered member runs wherever its type is used. Python's decorators
// mostly wrap a method that is then called by name, and a Delphi member with no attribute is at most a test.
func isRunByFramework(r *sema.Resolver, s sema.Symbol) bool {
	if s.File.Language() == tree.Delphi {
		return slices.ContainsFunc(r.Entity(s), func(part sema.Symbol) bool { return part.Node().Child(role.Attribute).Exists() })
	}
	return s.File.Language() != tree.Python
}

// isSpecial reports whether a member is one of Python's special methods, which so many classes have that their names tell nothing.
func (g *Graph) isSpecial(member Node) bool {
	name := g.symbol(member).Text()
	return g.nodes[member].File.Language == tree.Python && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// needsInstance reports whether a member is better followed to the users of its type than to a caller that does not
// name it. That holds for test doubles, which product code meets only in their own tests, and for special methods.
func (g *Graph) needsInstance(member, caller Node) bool {
	return g.isTestCode(member) && !g.isTestCode(caller) || g.isSpecial(member)
}
