package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

// summary is what an outline keeps of a macro's rules. Macros are not expanded, so this is all
// that tells what a call may declare, and which names in its arguments are uses.
type summary struct {
	flags     tree.Flags
	arguments [rusttree.CountedArguments]rusttree.Treatment
}

// asUse says that a name is plainly used somewhere. It is not kept.
const asUse = rusttree.AsParts << 1

// tokens is a run of tokens that have been parsed.
type tokens struct {
	parser   *parser
	from, to int
}

func (p *parser) tokensSince(from int) tokens { return tokens{p, from, p.Position()} }

func (ts tokens) at(position int) *syntax.Token {
	return ts.parser.Peek(position - ts.parser.Position())
}

func (ts tokens) spelling(position int) string { return ts.parser.Spelling(ts.at(position).Word) }

// addRule counts arguments by their commas, as far as the first repetition.
func (s *summary) addRule(matcher, transcriber tokens) {
	treatments := transcriber.treatments()
	position, depth, repeated := 0, 0, false
	for at := matcher.from + 1; at < matcher.to-1; at++ {
		var found rusttree.Treatment
		switch t := matcher.at(at); {
		case t.Kind.Opens():
			depth, repeated = depth+1, repeated || depth == 0 && matcher.at(at-1).Kind == token.Dollar
		case t.Kind.Closes():
			depth--
		case t.Kind == token.Comma && depth == 0 && !repeated:
			position = min(position+1, rusttree.CountedArguments-1)
		case isMetavariable(t) && matcher.at(at+1).Kind == token.Colon:
			at += 2
			found = ofFragment(matcher.spelling(at), treatments[t.Word])
			if matcher.spelling(at) == "item" {
				s.flags |= rusttree.PassesItems | matcher.parser.dropping(transcriber, t.Word)
			}
		case t.Kind == token.Ident:
			found = rusttree.AsWord
		case t.Kind == token.Dot:
			found = rusttree.AsParts
		}
		if next := matcher.at(at + 1).Kind; found&rusttree.AsWord != 0 && matcher.spelling(at) != "tt" && (next.Opens() || next == token.Assign) {
			found |= rusttree.AsHead
		}
		for i := position; i == position || repeated && i < rusttree.CountedArguments; i++ {
			s.arguments[i] |= found
		}
	}
}

func ofFragment(fragment string, written rusttree.Treatment) rusttree.Treatment {
	switch fragment {
	case "ident", "tt":
		if written&asUse == 0 || fragment == "tt" {
			written |= rusttree.AsWord
		}
		return written &^ asUse
	case "pat", "pat_param":
		return rusttree.AsVariable
	}
	return 0
}

var (
	beforeItemName = token.SetOf(kwFn, kwStruct, kwEnum, kwTrait, kwMod, kwType, kwConst, kwStatic)
	beforeMember   = token.SetOf(token.Dot, token.ColonColon)
	beforeUse      = token.SetOf(token.Amp, token.Star, token.Assign, token.Arrow, token.Colon, token.Less, kwFor, kwImpl, kwAs, kwIn, kwMatch, kwReturn)
	afterUse       = token.SetOf(token.LParen, token.LBracket, token.Dot, token.ColonColon, token.Less, token.Bang)
)

// treatments tells for each metavariable how a name that it stands for is written out.
func (ts tokens) treatments() map[syntax.Word]rusttree.Treatment {
	found := map[syntax.Word]rusttree.Treatment{}
	inEnum := false // from there on, a name before "(" may be a variant that is being declared
	for at := ts.from + 1; at < ts.to; at++ {
		t := ts.at(at)
		inEnum = inEnum || t.Kind == kwEnum
		if !isMetavariable(t) {
			continue
		}
		before, after := ts.at(at-1).Kind, ts.at(at+1).Kind
		if before == kwMut && ts.at(at-2).Kind != token.Amp {
			before = ts.at(at - 2).Kind
		}
		switch {
		case beforeItemName[before] && ts.at(at-2).Kind != token.Star:
			found[t.Word] |= rusttree.AsWord | rusttree.AsItem
		case before == kwLet, before == kwRef, after == kwIn, before == token.Pipe && (after == token.Pipe || after == token.Colon || after == token.Comma):
			found[t.Word] |= rusttree.AsWord | rusttree.AsVariable
		case beforeMember[before], after == token.Colon:
			found[t.Word] |= rusttree.AsWord
		case beforeUse[before], before == kwMut, afterUse[after] && !inEnum:
			found[t.Word] |= asUse
		}
	}
	return found
}

// dropping returns dropsItems if a transcriber is $( #[cfg(...)] ... $item )* and the condition does not hold.
func (p *parser) dropping(transcriber tokens, item syntax.Word) (flags tree.Flags) {
	first, last := transcriber.from+3, transcriber.to-4
	if transcriber.at(transcriber.from+1).Kind != token.Dollar || transcriber.at(last).Word != item {
		return 0
	}
	resumed := p.Checkpoint()
	defer p.Rewind(resumed)
	var marked marking
	for p.Seek(first); p.At(token.Hash) && !p.FailedSince(resumed); {
		p.attribute(&marked)
	}
	if marked.excluded != 0 && p.Position() == last && !p.FailedSince(resumed) {
		return rusttree.DropsItems
	}
	return 0
}

func (p *parser) buildTreatments(macro *summary) {
	if !slices.ContainsFunc(macro.arguments[:], func(t rusttree.Treatment) bool { return t != 0 }) {
		return
	}
	for _, treated := range macro.arguments {
		p.Finish(p.Mark(), tree.Keyword).As(role.Param).Operator(treated.Operator()).Span = p.Peek(-1).Span
	}
}

// summarizeItems builds a Keyword for each item that the rules since from name, and for each trait that they implement.
func (p *parser) summarizeItems(macro *summary, from int) {
	for back := from - p.Position(); back < 0; back++ {
		switch t := p.Peek(back); {
		case t.Kind == kwFor && p.Peek(back+1).Kind != token.Less:
			p.maybeSummary(p.nameBeforeArguments(back-1), role.Base)
		case startsItem(t):
			macro.flags |= rusttree.PassesItems
			p.maybeSummary(p.Peek(back+1), role.Member)
		}
	}
}

// nameBeforeArguments returns the token at back or, if that closes generic arguments, the one before they open.
func (p *parser) nameBeforeArguments(back int) *syntax.Token {
	const longestArguments = 100
	for depth, limit := 0, back-longestArguments; back > limit; back-- {
		switch kind := p.Peek(back).Kind; {
		case kind == token.Greater || kind == token.Shr:
			depth += len(kind.String())
		case depth <= 0:
			return p.Peek(back)
		case angleStart[kind]:
			depth -= len(kind.String())
		}
	}
	return &syntax.Token{}
}

// summarizeArguments builds a Keyword for the first name in each argument of the call whose bracket stands at from.
func (p *parser) summarizeArguments(from int) {
	position, wanted := 0, true
	for back := from + 1 - p.Position(); back < -1; back++ {
		switch t := p.Peek(back); {
		case t.Kind.Opens():
			if partner := p.Partner(back); partner != 0 {
				back = partner
			}
		case t.Kind == token.Comma || t.Kind == token.Semicolon:
			position, wanted = min(position+1, rusttree.CountedArguments-1), true
		case t.Kind == token.Ident && wanted:
			wanted = false
			if p.maybeSummary(t, role.Param) {
				p.Last().Operator(rusttree.AtPosition(position))
			}
		}
	}
}

func (p *parser) maybeSummary(name *syntax.Token, as role.Role) bool {
	if name.Kind != token.Ident || isMetavariable(name) {
		return false
	}
	p.Named(p.Spelling(name.Word), name.Span).As(as).Kind = tree.Keyword
	return true
}
