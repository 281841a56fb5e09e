package cpp

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
)

// directive carries out the directive at Pos in the file being parsed.
func (pp *preprocessor) directive() {
	var d directive
	whole, operand := pp.readDirective(&d)
	if d.verb > inertVerb && !pp.file.fragment {
		digest := uint64(tree.NameOf(d.word)) + 3*uint64(tree.NameOf(d.operand))
		pp.Directives = bits.RotateLeft64(pp.Directives, 7)*31 + digest
	}
	pp.checkDirective(&d, whole)
	switch d.verb {
	case defineVerb:
		pp.define(&d, whole, operand)
	case includeVerb:
		pp.includeDirective(&d, whole, operand)
	case ifVerb, elifVerb, elseVerb, endifVerb:
		// A problem is recorded only in active code, which may end or begin here.
		pp.checkVersion(&d, whole)
		pp.conditional(&d, whole, operand)
		pp.checkVersion(&d, whole)
	case inertVerb:
		if d.word == "pragma" {
			pp.pragma(&d, operand)
		}
	case undefVerb:
		pp.noteOperand(&d, operand)
	case onceVerb:
		if pp.Active() {
			pp.markOnce(pp.header(pp.file.path))
		}
	}
	if pp.Active() {
		pp.macros.apply(&d)
	}
	if pp.limit != "" {
		pp.reportLimit(whole)
	}
}

func (pp *preprocessor) checkDirective(d *directive, whole tree.Span) {
	switch {
	case d.verb == unknownVerb:
		pp.Report(tree.SyntaxError, whole, "#"+d.word+" is not a directive")
	case d.name == 0 && (d.verb == defineVerb || strings.HasSuffix(d.word, "def")):
		pp.Report(tree.SyntaxError, whole, "#"+d.word+" needs the name of a macro")
	case d.word == "embed":
		pp.PreviewAt("#embed", whole)
		data := syntax.Token{Kind: token.Number, Flags: syntax.Synthetic, Word: pp.Intern("0"), Span: whole}
		pp.Tokens = append(pp.Tokens, data)
	}
}

func (pp *preprocessor) checkVersion(d *directive, whole tree.Span) {
	if d.verb == elifVerb && d.name != 0 {
		pp.NeedsAt(elifdefDirective, whole)
	}
}

func (pp *preprocessor) define(d *directive, whole, operand tree.Span) {
	if d.name == 0 {
		return
	}
	d.macro = &macro{definition: d.operand, path: pp.file.path, ordinal: pp.file.defines}
	pp.file.defines++
	name := leadingName(d.operand)
	operand.End = operand.Start + uint32(len(name))
	pp.definitions = append(pp.definitions, definition{
		macro: d.macro, whole: whole, name: operand, guard: pp.Guard(), inFragment: pp.file.fragment,
	})
	pp.mentionWords(d.operand[len(name):])
	last := len(pp.branches) - 1
	if last >= 0 && pp.branches[last].asks == d.name {
		// The conditional is an include guard, or supplies a default for what an outside header may define.
		b := &pp.branches[last]
		b.uncertain = false
		b.undecided = b.undecided || pp.file.missing && d.operand != name
	}
	if slices.ContainsFunc(pp.branches, func(b openBranch) bool { return b.undecided }) {
		pp.macros.doubt(d.name)
	}
}

// pragma keeps the names in the pragmas that can refer to code.
func (pp *preprocessor) pragma(d *directive, operand tree.Span) {
	switch {
	case namesCode(d):
		pp.mentionWords(d.operand)
	case leadingName(d.operand) == "comment" && strings.Contains(d.operand, "linker"):
		pp.Embed(operand)
	}
}

var pragmasOfNames = []string{"weak", "redefine_extname", "omp", "acc", "startup", "exit"}

func namesCode(pragma *directive) bool {
	return slices.Contains(pragmasOfNames, leadingName(pragma.operand))
}

// openBranch is the current branch of a conditional.
type openBranch struct {
	start     uint32
	asks      tree.Name
	uncertain bool // the conditions so far name a macro that a missing include may define
	undecided bool // they name one that differs between machines
}

func (pp *preprocessor) conditional(d *directive, whole, operand tree.Span) {
	if d.verb == ifVerb {
		pp.branches = append(pp.branches, openBranch{})
	}
	last := len(pp.branches) - 1
	if last < 0 {
		pp.EndIf(whole)
		return
	}
	b := &pp.branches[last]
	if d.verb != ifVerb && b.uncertain && pp.Active() {
		pp.uncertain = append(pp.uncertain, tree.Span{Start: b.start, End: whole.Start})
	}
	if d.verb != ifVerb && b.undecided && pp.Active() {
		pp.undecidedSpans = append(pp.undecidedSpans, tree.Span{Start: b.start, End: whole.Start})
	}
	b.start = whole.Start
	refused := slices.Contains(pp.refused, whole.Start)
	isDecided := false
	holds := func() bool {
		isDecided = true
		pp.noteOperand(d, operand)
		return pp.decide(d, b, operand) && !refused
	}
	switch {
	case d.verb == ifVerb:
		pp.If(holds(), whole)
	case d.verb == endifVerb:
		pp.EndIf(whole)
		pp.branches = pp.branches[:last]
	case d.verb == elseVerb && !refused:
		pp.Else(whole)
	default:
		pp.ElseIf(holds, whole)
		if !isDecided {
			pp.noteOperand(d, operand)
		}
	}
}

func (pp *preprocessor) decide(d *directive, b *openBranch, operand tree.Span) bool {
	pp.undecided = false
	holds, reads := pp.holds(d, pp.file.path), []binding{{name: d.name, macro: pp.macros.find(d.name)}}
	if v := d.verdict.Load(); v != nil {
		reads = v.reads
		if v.malformed {
			pp.Report(tree.SyntaxError, operand, "this condition is not an integer expression")
		}
	}
	b.undecided = b.undecided || pp.undecided
	for _, read := range reads {
		if read.macro == nil && read.name != definedName {
			b.asks, b.uncertain = read.name, b.uncertain || pp.missing
		}
	}
	return holds
}

func (pp *preprocessor) includeDirective(d *directive, whole, operand tree.Span) {
	name, angled, written := headerName(d.operand)
	if !written {
		if leadingName(d.operand) == "" {
			pp.Report(tree.SyntaxError, whole, `expected "file" or <file> after #`+d.word)
		}
		pp.noteOperand(d, operand)
		pp.Intern(string(cpptree.UnseenInclude))
		return
	}
	found := pp.find(pp.file.path, name, angled)
	target := pp.only(found, d, pp.file.path)
	span := tree.Span{Start: operand.Start + 1, End: operand.Start + 1 + uint32(len(name))}
	include := tree.Include{Name: strings.Clone(name), Path: target.path, Span: span, Inactive: !pp.Active()}
	if len(found) > 1 {
		include.Candidates = found
	}
	pp.Includes = append(pp.Includes, include)
	if len(found) == 0 && target == missingHeader && !angled && !isProjection(name) {
		pp.Intern(string(cpptree.UnseenInclude))
	}
	switch {
	case !pp.Active():
	case target.path == "":
		pp.missing = pp.missing || target == missingHeader
		pp.file.missing = pp.file.missing || target == missingHeader
	case pp.code.depth == 0 && (pp.isPartOfText(target) || pp.nesting.inDeclaration(pp.Tokens)):
		pp.splice(target, whole)
	default:
		pp.include(target)
	}
}

// isProjection reports whether C++/WinRT generates a header. Those include nothing that is written in the workspace.
func isProjection(name string) bool {
	return strings.Contains(name, ".g.") || strings.HasPrefix(name, "winrt/")
}

// isPartOfText reports whether a file has no meaning apart from its includer: it has no guard, and either
// its extension says so or it uses the macro that has just been defined for it, as a list of X-macros does.
func (pp *preprocessor) isPartOfText(h *header) bool {
	if isFragment(h.path) || isSource(h.path) {
		return isFragment(h.path) && !pp.isGuarded(h)
	}
	if len(pp.definitions) == 0 || pp.isGuarded(h) {
		return false
	}
	latest := pp.definitions[len(pp.definitions)-1]
	if !latest.macro.takesArguments() || len(pp.Tokens) > 0 && pp.Tokens[len(pp.Tokens)-1].End > latest.whole.Start {
		return false
	}
	text, _ := pp.text(h.path)
	for line := range strings.Lines(text) {
		if leadingName(strings.TrimSpace(line)) == leadingName(latest.macro.definition) {
			return true
		}
	}
	return false
}

// isFragment reports whether a file's extension says that it is part of another's text.
func isFragment(path string) bool {
	switch extensionOf(path) {
	case ".def", ".inc", ".x", ".tbl", ".list", ".gen":
		return true
	}
	return false
}

func (u *unit) isGuarded(h *header) bool {
	all := u.directivesOf(h)
	return len(all) > 0 && all[0].verb == onceVerb ||
		len(all) > 2 && all[0].negated && all[0].next == len(all)-1 && all[1].verb == defineVerb && all[1].name == all[0].name
}

func (pp *preprocessor) splice(h *header, directive tree.Span) {
	const maxSpliced, leastCost = 32 << 20, 1 << 10
	if !pp.admits(h) {
		return
	}
	text, ok := pp.text(h.path)
	pp.spliced += max(len(text), leastCost)
	if pp.spliced > maxSpliced {
		pp.exceed(includeLimit)
	}
	if !ok || pp.limit != "" {
		return
	}
	outer, open := pp.file, pp.OpenConditionals()
	pp.file = openFile{path: h.path, fragment: true}
	pp.depth++
	pp.Splice(h.path, text, directive, pp.readText)
	pp.depth--
	pp.CloseConditionals(open)
	pp.file, pp.branches = outer, pp.branches[:pp.OpenConditionals()]
}

// nesting follows the brackets among the active tokens, as far as an include has needed to know.
type nesting struct {
	seen int
	open []bool // for each bracket: whether it lies in a declaration, rather than holding some
}

// inDeclaration reports whether the end of tokens lies inside brackets other than
// those of namespaces and linkage blocks.
func (n *nesting) inDeclaration(tokens []syntax.Token) bool {
	inside := func() bool { return len(n.open) > 0 && n.open[len(n.open)-1] }
	for ; n.seen < len(tokens); n.seen++ {
		if kind := tokens[n.seen].Kind; kind.Opens() {
			n.open = append(n.open, inside() || kind != token.LBrace || !endsInScopeHead(tokens[:n.seen]))
		} else if kind.Closes() && len(n.open) > 0 {
			n.open = n.open[:len(n.open)-1]
		}
	}
	return inside()
}

func endsInScopeHead(tokens []syntax.Token) bool {
	for i := len(tokens) - 1; i >= 0; i-- {
		switch kind := tokens[i].Kind; {
		case kind == kwNamespace, i == len(tokens)-1 && (kind == token.String || kind == kwExport):
			return true
		case kind == token.Semicolon, kind == token.LBrace, kind == token.RBrace:
			return false
		}
	}
	return false
}

// markUndecided flags what is declared in the branches that another machine may not take.
func (p *parser) markUndecided() {
	spans := p.source.undecidedSpans
	if len(spans) == 0 {
		return
	}
	for i := range p.Nodes {
		n := &p.Nodes[i]
		declares := n.Kind.IsDeclaration() && n.Kind != tree.Namespace || n.Kind == tree.Local
		if declares && slices.ContainsFunc(spans, func(span tree.Span) bool { return span.Contains(n.Start) }) {
			n.Flags |= cpptree.Undecided
		}
	}
}
