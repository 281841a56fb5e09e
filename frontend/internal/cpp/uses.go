package cpp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// definition is a #define in the file being parsed.
type definition struct {
	macro       *macro
	whole, name tree.Span
	guard       syntax.Word // the condition that leaves it out, if one does
	inFragment  bool
}

// use is a written use of a macro. It can stand anywhere, so it joins the tree only when the grammar is done.
type use struct {
	name      syntax.Token
	macro     *macro // nil if it is unknown
	end       uint32
	place     uint32 // in the file's own text
	guard     syntax.Word
	arguments []syntax.Token // those that no expansion holds, with commas between them
	pasted    []tree.Span    // the words of its arguments that only became parts of other names
}

type writtenInvocation struct {
	use       int
	arguments [][]piece
}

func (pp *preprocessor) noteUse(name piece, in invocation) {
	if !pp.claim(name) || !pp.detailed || pp.repeatsEmptyUse(name, in.macro) {
		return
	}
	pp.invocations = append(pp.invocations, writtenInvocation{len(pp.uses), in.written})
	pp.uses = append(pp.uses, use{name: pp.WordToken(name.text, name.Span), macro: in.macro, end: in.site.End,
		guard: pp.Guard()})
}

// emptyUse is a place in a fragment where a macro that the fragment defines gives nothing.
type emptyUse struct {
	path    string
	offset  uint32
	ordinal int
}

// repeatsEmptyUse reports whether a use is the same as when its fragment was spliced before.
// A list of X-macros is spliced once for each of its parts, and all the other parts are then such uses.
func (pp *preprocessor) repeatsEmptyUse(name piece, m *macro) bool {
	if !pp.file.fragment || len(m.body) > 0 || m.path != pp.file.path {
		return false
	}
	known := len(pp.emptyUses)
	pp.emptyUses[emptyUse{m.path, name.Start - pp.Base, m.ordinal}] = true
	return len(pp.emptyUses) == known
}

// keepDroppedArguments saves the arguments of which no name reached the expansion.
// An outline has no use for them, so they are expanded on a budget of their own.
func (pp *preprocessor) keepDroppedArguments() {
	budget, newLine := pp.code.budget, pp.newLine
	pp.code.budget = pp.spareBudget
	pp.code.depth++
	for i := 0; i < len(pp.invocations); i++ {
		in := pp.invocations[i]
		for _, argument := range in.arguments {
			if !pp.wasDropped(argument) {
				pp.keepPasted(&pp.uses[in.use], argument)
				continue
			}
			expansion := slices.DeleteFunc(pp.code.expand(argument...), func(p piece) bool { return p.kind == token.Invalid })
			kept := &pp.uses[in.use].arguments
			*kept = append(pp.appendPieces(*kept, expansion),
				syntax.Token{Kind: token.Comma, Span: argument[len(argument)-1].Span})
		}
	}
	pp.code.depth--
	pp.spareBudget, pp.code.budget, pp.newLine = pp.code.budget, budget, newLine
}

func (pp *preprocessor) keepPasted(u *use, argument []piece) {
	for _, p := range argument {
		if placed, used := pp.claimed[p.Start]; used && !placed && p.kind == token.Ident && !p.synthetic {
			u.pasted = append(u.pasted, p.Span)
		}
	}
}

func (pp *preprocessor) wasDropped(argument []piece) (dropped bool) {
	for _, p := range argument {
		if p.kind == token.Ident && !p.synthetic {
			if _, used := pp.claimed[p.Start]; used {
				return false
			}
			dropped = true
		}
	}
	return dropped
}

// noteOperand notes the names in a directive as uses of macros.
func (pp *preprocessor) noteOperand(d *directive, operand tree.Span) {
	s := scanner{Lexer: &syntax.Lexer{Language: pp.Language, Text: d.operand, Base: operand.Start}}
	for s.skipSpace() {
		p := s.piece(s.Pos)
		if p.kind != token.Ident || p.name == definedName {
			continue
		}
		if strings.HasPrefix(p.text, "__has_") && s.skipSpace() && s.Byte(0) == '(' {
			s.SkipPast(")")
			continue
		}
		name, m := pp.WordToken(p.text, p.Span), pp.macros.find(p.name)
		if pp.detailed && (name.Kind == token.Ident || m != nil) {
			pp.uses = append(pp.uses, use{name: name, macro: m, end: p.End, guard: pp.Guard()})
		}
	}
}

// macroDefinitions builds the file's own macros, then those of its fragments.
func (p *parser) macroDefinitions() {
	for _, inFragment := range []bool{false, true} {
		for _, d := range p.source.definitions {
			if d.inFragment == inFragment {
				p.macroDefinition(d)
			}
		}
	}
}

func (p *parser) macroDefinition(d definition) {
	start := p.Mark()
	p.Named(p.Source(d.name), d.name).As(role.Name)
	head, op := len(leadingName(d.macro.definition)), token.None
	if d.macro.takesArguments() {
		head, op = max(head, strings.IndexByte(d.macro.definition, ')')+1), token.LParen
	}
	if p.Detailed && d.guard != 0 && op == token.LParen {
		p.macroParameters(d)
	}
	if body := (tree.Span{Start: d.name.Start + uint32(head), End: d.whole.End}); body.Start < body.End {
		p.finishAt(p.Mark(), tree.Block, body).As(role.Body)
	}
	p.finishAt(start, tree.Macro, d.whole).Operator(op)
	p.wrapInactive(start, d.guard)
}

// macroParameters marks the words of an inactive definition that are its parameters, and so use nothing.
func (p *parser) macroParameters(d definition) {
	parameters, inHead := map[tree.Name]bool{}, true
	for _, word := range piecesOf(p.Language, d.macro.definition)[1:] {
		inHead = inHead && word.kind != token.RParen
		if word.kind == token.Ident && (inHead || parameters[word.name]) {
			parameters[word.name] = true
			p.finishAt(p.Mark(), tree.Keyword, tree.Span{Start: d.name.Start + word.Start, End: d.name.Start + word.End})
		}
	}
}

func (p *parser) wrapInactive(start syntax.Mark, guard syntax.Word) {
	if guard != 0 {
		p.finishAt(start, tree.Inactive, p.Last().Span).Word(guard)
	}
}

func (p *parser) finishAt(start syntax.Mark, kind tree.Kind, span tree.Span) syntax.Built {
	built := p.Finish(start, kind)
	built.Span = span
	return built
}

// weaveUses rebuilds the tree with each use of a macro inside the innermost node that can hold it.
func (p *parser) weaveUses() {
	waiting := p.takeUses()
	if len(waiting) == 0 {
		return
	}
	nodes, size := append(p.unwoven[:0], p.Nodes...), uint32(len(p.Text))
	moved := slices.Grow(p.moved[:0], len(nodes))[:len(nodes)]
	var passed []use
	p.Nodes, p.unwoven, p.moved = p.Nodes[:0], nodes, moved
	defer func(room []use) { p.source.uses = room[:0] }(waiting)
	for i, n := range nodes {
		moved[i] = len(p.Nodes)
		// The file's macros stand first among the nodes, wherever they are written.
		isMacroBody := i+1 < len(nodes) && nodes[i+1].Kind == tree.Macro
		if holdsUses(n.Kind) && n.End <= size && !isMacroBody {
			for ; len(waiting) > 0 && waiting[0].place < n.End; waiting = waiting[1:] {
				passed = append(passed, waiting[0])
			}
			first := len(passed)
			for first > 0 && passed[first-1].liesIn(n.Span) {
				first--
			}
			p.macroCalls(passed[first:])
			passed = passed[:first]
		}
		n.Size = uint32(len(p.Nodes)-moved[i+1-int(n.Size)]) + 1
		p.Nodes = append(p.Nodes, n)
	}
	p.macroCalls(append(passed, waiting...))
}

// takeUses returns the uses noted so far in the order of the text, and each once though a guess may have met it twice.
func (p *parser) takeUses() []use {
	uses := p.source.uses
	p.source.uses = nil
	for i := range uses {
		uses[i].place = p.OwnOffset(uses[i].name.Start)
	}
	slices.SortStableFunc(uses, func(a, b use) int {
		return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.anchor(), b.anchor()))
	})
	return slices.CompactFunc(uses, func(a, b use) bool { return a.anchor() == b.anchor() })
}

// anchor tells uses apart. A name from a macro's body has the place of that macro, so its arguments stand for it.
func (u *use) anchor() uint32 {
	if u.name.Flags&syntax.Synthetic != 0 && len(u.arguments) > 0 {
		return u.arguments[0].Start
	}
	return u.name.Start
}

func holdsUses(kind tree.Kind) bool {
	switch kind {
	case tree.Block, tree.If, tree.Loop, tree.ForEach, tree.Switch:
		return true
	}
	return kind.IsDeclaration() && kind != tree.Macro
}

// liesIn is false for a node that the macro itself made.
func (u *use) liesIn(span tree.Span) bool {
	return span.Start <= u.place && u.place < span.End && (span.Start < u.place || span.End > u.end)
}

func (p *parser) macroCalls(uses []use) {
	for _, u := range uses {
		start := p.Mark()
		if u.name.Flags&syntax.Synthetic == 0 && (u.macro != nil || u.name.Kind == token.Ident) {
			p.Named(p.Spelling(u.name.Word), u.name.Span).As(role.Callee)
		}
		if m := u.macro; m != nil && m.path != "" {
			p.impliedLiteral(m.path, u.name.Span).As(role.Path)
			p.impliedLiteral(strconv.Itoa(m.ordinal), u.name.Span).As(role.Label)
		}
		p.droppedArguments(u)
		for _, span := range u.pasted {
			p.finishAt(p.Mark(), tree.Keyword, span)
		}
		p.finishAt(start, tree.MacroCall, tree.Span{Start: u.name.Start, End: u.end})
		p.wrapInactive(start, u.guard)
	}
}

func (p *parser) impliedLiteral(text string, span tree.Span) syntax.Built {
	return p.finishAt(p.Mark(), tree.Literal, span).Word(p.Intern(text)).Flag(tree.Synthetic)
}

func (p *parser) droppedArguments(u use) {
	if len(u.arguments) == 0 {
		return
	}
	from := len(p.Nodes)
	p.scope = scope{kind: tree.Block}
	tokens := append(u.arguments, syntax.Token{Kind: token.EOF, Span: tree.Span{Start: u.end, End: u.end}})
	p.Within(syntax.Stream{Tokens: tokens}, func() {
		for !p.At(token.EOF) {
			p.macroArgument()
			p.Next()
		}
	})
	for i := from; i < len(p.Nodes); i++ {
		// The outline never saw these tokens, and must have the same declarations.
		if n := &p.Nodes[i]; n.Kind.IsDeclaration() {
			n.Kind = tree.Local
		} else if n.Kind == tree.Ident && (u.macro != nil || u.name.Kind == token.Ident) {
			n.Flags |= tree.Doubtful
		}
	}
	if nested := p.takeUses(); len(nested) > 0 && p.Enter() {
		p.macroCalls(nested)
		p.Leave()
	}
}
