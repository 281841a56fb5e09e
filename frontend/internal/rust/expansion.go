package rust

import (
	"math"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

// The budget of expansion: calls within expansions, as rustc allows by default, and the tokens that one file's
// calls may match and write.
const (
	maxExpansionDepth = 128
	expansionBudget   = 2_000_000
)

// expander is the parser's state for macros.
type expander struct {
	*scratch
	libraries *libraries
	round     int // the libraries' files have been read in this many rounds

	defined     []*definition // those in textual scope
	everDefined []*definition
	roots       map[string]string
	elsewhere   map[macroPath][]*definition
	including   string // the file whose text is being parsed
	calls       []call

	origins    []origin // of the tokens of the expansion being parsed; nil for the file's own, none for an included one's
	expansions int
	depth      int
	spent      int
	isMatching bool // the tree being built will be dropped
}

// scratch is room that one parse leaves to the next.
type scratch struct {
	pending  []piece   // of the rule being read
	captured []capture // of the call being expanded; the first is none
	bindings []int32   // by metavariable: its place in captured

	spellings []tree.Spelled // of the names in the expansions that are being parsed for a detail
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// call is a macro that the file calls, in a role that rusttree gives to the Section of Calls.
type call struct {
	name string
	as   role.Role
}

// origin is where a token of an expansion came from.
type origin struct {
	hygiene token.Kind // tells the expansions apart whose macros wrote tokens
	length  int32      // of the opaque fragment that starts here, which a further macro cannot take apart
	spelled int32      // its place in spellings, from 1
}

func (p *parser) originAt(position int) origin {
	if position < len(p.origins) {
		return p.origins[position]
	}
	return origin{}
}

func (p *parser) spend(tokens int) bool {
	p.spent += tokens
	return p.spent <= expansionBudget
}

func (p *parser) noteCall(name string, as role.Role) {
	if next := (call{name, as}); !slices.Contains(p.calls, next) {
		p.calls = append(p.calls, next)
	}
}

// listCalls builds the Section of rusttree.Calls. The parser is at its end.
func (p *parser) listCalls() {
	if len(p.calls) == 0 {
		return
	}
	start := p.Mark()
	for _, called := range p.calls {
		p.Implied(called.name).As(called.as)
	}
	p.Finish(start, tree.Section).Word(p.Intern(rusttree.Calls)).Flag(tree.Synthetic).Span = p.Tok.Span
}

// maybeExpansion parses, by grammar, what the first of some twin macros writes for the tokens in the brackets ahead.
// It leaves the parser as it is if it cannot.
func (p *parser) maybeExpansion(twins []*definition, grammar func()) bool {
	length := p.Partner(0)
	if len(twins) == 0 || length == 0 || p.spent > expansionBudget {
		return false
	}
	if len(p.origins) == 0 {
		defer p.reportLimit(p.Peek(-2).Span)
	}
	before, start := p.Checkpoint(), p.Mark()
	hygiene := p.nextHygiene()
	words, isExpanded := p.expand(twins[0], hygiene, grammar)
	if !isExpanded || p.spent > expansionBudget {
		p.Rewind(before)
		return false
	}
	p.expandTwins(twins[1:], grammar)
	p.Seek(p.Position() + length + 1)
	p.Finish(start, tree.Block).As(role.Members)
	p.Implied(twins[0].file).As(role.Path).Operator(hygiene)
	p.explain(words)
	return true
}

// nextHygiene comes round again only long after the variables of an expansion have gone out of scope.
func (p *parser) nextHygiene() token.Kind {
	p.expansions++
	return token.Kind(p.expansions%math.MaxUint8 + 1)
}

func (p *parser) reportLimit(name tree.Span) {
	if p.spent > expansionBudget {
		p.Report(tree.LimitReached, name, "this macro expands too far; it and the later ones are not expanded")
	}
}

// expandTwins adds what other builds write.
func (p *parser) expandTwins(twins []*definition, grammar func()) {
	for _, twin := range twins {
		start := p.Mark()
		p.excluded++
		if _, isExpanded := p.expand(twin, p.nextHygiene(), grammar); isExpanded && len(p.Nodes) > start.Node {
			p.exclude(start, p.Intern("another definition of "+twin.name+"!"))
		}
		p.excluded--
	}
}

// explain builds a Keyword for each name at some positions, which is thereby known to be no use.
func (p *parser) explain(positions []int) {
	if !p.Detailed || len(positions) == 0 {
		return
	}
	start := p.Mark()
	for _, position := range positions {
		word := p.tokenAt(position)
		p.Named(p.Spelling(word.Word), word.Span).Flag(tree.Flags(word.Flags & syntax.Synthetic)).Kind = tree.Keyword
	}
	p.Finish(start, tree.Section)
}

// expand parses what one macro writes, and returns where the names stand that its rule spells out.
func (p *parser) expand(macro *definition, hygiene token.Kind, grammar func()) (words []int, isExpanded bool) {
	if p.depth >= maxExpansionDepth {
		p.spend(expansionBudget)
		return nil, false
	}
	chosen, words := p.matchingRule(macro)
	if chosen == nil {
		return nil, false
	}
	w := writers.Get().(*writer)
	defer w.release(len(p.spellings))
	w.parser, w.macro, w.hygiene, w.site = p, macro, hygiene, p.Peek(-2).Span
	if !w.write(chosen.transcriber) {
		return nil, false
	}
	w.own(&piece{kind: token.EOF})
	return words, p.parseTokens(w.tokens, w.origins, grammar)
}

// parseTokens parses other tokens in the place of a call, or else builds nothing.
func (p *parser) parseTokens(tokens []syntax.Token, theirs []origin, grammar func()) bool {
	before, outer, defined := p.Checkpoint(), p.surroundings, len(p.defined)
	origins := p.origins
	p.origins, p.surroundings = theirs, surroundings{place: p.place, repeating: p.repeating}
	p.depth++
	isParsed := p.Within(syntax.Stream{Tokens: tokens}, func() { p.nested(grammar) })
	p.depth--
	p.origins, p.surroundings = origins, outer
	if !isParsed {
		p.Rewind(before)
		p.defined = p.defined[:defined]
	}
	return isParsed
}

// matchingRule returns the first rule that matches the tokens in the brackets ahead.
func (p *parser) matchingRule(macro *definition) (_ *rule, words []int) {
	before, outer := p.Checkpoint(), p.surroundings
	defer func() {
		p.Rewind(before)
		p.surroundings, p.isMatching = outer, false
	}()
	p.surroundings, p.isMatching = surroundings{place: outer.place, inMacro: true}, true
	for i := range macro.rules {
		p.Rewind(before)
		p.captured = append(p.captured[:0], capture{})
		p.bindings = append(p.bindings[:0], make([]int32, len(macro.rules[i].variables)+1)...)
		m := matcher{parser: p, end: p.Position() + p.Partner(0)}
		p.Next()
		if m.sequence(macro.rules[i].matcher) && p.Position() == m.end {
			return &macro.rules[i], m.words
		}
	}
	return nil, nil
}

// writer transcribes a rule. The tokens of the rule itself are Synthetic, and lie at a site:
// the name in the call or, in a repetition, the start of what it repeats for. So each item has a span of its own.
type writer struct {
	*parser
	macro   *definition
	hygiene token.Kind
	site    tree.Span
	tokens  []syntax.Token
	origins []origin
}

// writers keep their room for tokens, which would otherwise cost more than the rest of an expansion.
var writers = sync.Pool{New: func() any { return new(writer) }}

func (w *writer) release(spellings int) {
	w.spellings = w.spellings[:spellings]
	*w = writer{tokens: w.tokens[:0], origins: w.origins[:0]}
	writers.Put(w)
}

func (w *writer) write(pieces []piece) bool {
	if !w.spend(len(pieces)) {
		return false
	}
	w.reserve(len(pieces))
	for i := range pieces {
		switch next := &pieces[i]; {
		case next.repetition != nil:
			if !w.repeat(next.repetition) {
				return false
			}
		case next.variable == 0:
			w.own(next)
		case w.captureOf(next.variable).isRepeated:
			return false
		default:
			w.fragment(w.captureOf(next.variable))
		}
	}
	return true
}

// reserve doubles the room when it runs out, as append does not for long lists.
func (w *writer) reserve(tokens int) {
	if size := len(w.tokens) + tokens; size > cap(w.tokens) {
		w.tokens, w.origins = slices.Grow(w.tokens, size), slices.Grow(w.origins, size)
	}
}

func (w *writer) captureOf(variable int32) *capture { return &w.captured[w.bindings[variable]] }

func (w *writer) repeat(repetition *repetition) bool {
	type stepper struct{ variable, whole int32 }
	steppers, count := make([]stepper, 0, 8), int32(-1)
	for _, variable := range repetition.variables {
		if whole := w.captureOf(variable); whole.isRepeated {
			if count >= 0 && count != whole.rounds {
				return false
			}
			steppers, count = append(steppers, stepper{variable, w.bindings[variable]}), whole.rounds
		}
	}
	site := w.site
	for round := range count {
		for _, s := range slices.Backward(steppers) {
			w.bindings[s.variable] = w.captureOf(s.variable).next
			if round == 0 {
				w.bindings[s.variable] = w.captured[s.whole].first
			}
			if captured := w.captureOf(s.variable); captured.from < captured.to {
				start := w.tokenAt(captured.from).Start
				w.site = tree.Span{Start: start, End: start}
			}
		}
		if round > 0 && !w.write(repetition.separator) || !w.write(repetition.repeated) {
			return false
		}
	}
	for _, s := range steppers {
		w.bindings[s.variable] = s.whole
	}
	w.site = site
	return count >= 0
}

func (w *writer) own(written *piece) {
	t := syntax.Token{Kind: written.kind, Soft: written.soft, Flags: written.flags | syntax.Synthetic, Span: w.site}
	switch {
	case t.Kind == kwCrate && t.Flags&metavariable != 0 && written.text == "crate":
		t.Word = w.Intern(rusttree.DollarCrate + w.macro.file)
	case written.text != "":
		t.Word = w.Intern(written.text)
	}
	from := origin{hygiene: w.hygiene}
	if w.Detailed && t.Kind == token.Ident {
		w.spellings = append(w.spellings, w.spelled(written))
		from.spelled = int32(len(w.spellings))
	}
	w.tokens, w.origins = append(w.tokens, t), append(w.origins, from)
}

func (w *writer) spelled(name *piece) tree.Spelled {
	if w.macro.file == w.file {
		return tree.Spelled{Offset: name.offset}
	}
	return tree.Spelled{Offset: name.offset - w.macro.offset, Macro: w.macro.name, Path: w.macro.file}
}

// fragment writes what was captured, in brackets where rustc's invisible ones matter.
func (w *writer) fragment(captured *capture) {
	if captured.from == captured.to || !w.spend(captured.to-captured.from) {
		return
	}
	w.reserve(captured.to - captured.from)
	w.moveAttributes(w.tokenAt(captured.from))
	first := len(w.tokens)
	if captured.isLoose {
		w.own(&piece{kind: token.LParen})
	}
	for at := captured.from; at < captured.to; at++ {
		t := w.tokenAt(at)
		w.tokens = append(w.tokens, syntax.Token{Kind: t.Kind, Soft: t.Soft, Flags: t.Flags, Word: t.Word, Span: t.Span})
		w.origins = append(w.origins, w.originAt(at))
	}
	for range captured.closers {
		w.tokens = append(w.tokens, syntax.Token{Kind: token.Greater, Span: w.tokenAt(captured.to).Span})
		w.origins = append(w.origins, origin{})
	}
	if captured.isLoose {
		w.own(&piece{kind: token.RParen})
	}
	if captured.isOpaque {
		w.origins[first].length = int32(len(w.tokens) - first)
	}
}

// moveAttributes lays the attributes that the macro has just written at the token that they stand before,
// so that an item which is only handed through keeps its own span.
func (w *writer) moveAttributes(next *syntax.Token) {
	depth := 0
	end := len(w.tokens)
	for i := end - 1; i >= 0 && w.tokens[i].Flags&syntax.Synthetic != 0; i-- {
		switch kind := w.tokens[i].Kind; {
		case kind == token.RBracket:
			depth++
		case kind == token.LBracket && depth > 0:
			depth--
		case depth == 0 && kind != token.Hash:
			return
		case depth == 0:
			for ; end > i; end-- {
				w.tokens[end-1].Span = tree.Span{Start: next.Start, End: next.Start}
			}
		}
	}
}
