package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var (
	treeEnd       = closers.With(token.EOF)
	declaringWord = token.SetOf(kwFn, kwStruct, kwEnum, kwTrait, kwMod, kwType, kwLet)
)

// delimited parses rule inside any kind of brackets.
func (p *parser) delimited(rule func()) {
	if !p.Tok.Kind.Opens() {
		p.Expected("'(', '[' or '{'")
		return
	}
	inMacro := p.inMacro
	p.inMacro = true
	p.bracketed(p.Tok.Kind, rule)
	p.inMacro = inMacro
}

// skipTokenTree demands only that brackets match.
func (p *parser) skipTokenTree() { p.delimited(p.skipTokens) }

func (p *parser) skipTokens() {
	for !p.AtAny(treeEnd) {
		if p.Tok.Kind.Opens() {
			p.skipTokenTree()
		} else {
			p.Next()
		}
	}
}

// TokenTree = "(" { Token } ")" | "[" { Token } "]" | "{" { Token } "}" . It keeps the paths and members that it holds.
func (p *parser) tokenTree() {
	p.delimited(func() {
		for !p.AtAny(treeEnd) {
			p.looseToken(p.tokenTree)
		}
	})
}

// looseToken takes a token or a path that no grammar rule explains, and leaves brackets to group.
func (p *parser) looseToken(group func()) {
	start := p.Mark()
	switch kind := p.Tok.Kind; {
	case kind.Opens():
		group()
	case kind == token.Hash && p.next() == token.LBracket:
		p.Next()
		p.skipTokenTree()
	case declaringWord[kind] && p.next() == token.Ident && !patternOrPath(kind, p.Peek(2).Kind):
		p.Next()
		p.Next()
	case kind == token.Dot && p.next() == token.Ident:
		p.Next()
		p.Leaf(tree.Ident).As(role.Member).Flag(tree.Doubtful)
		p.Finish(start, tree.Member).Operator(token.Dot)
	case kind == token.Dollar && p.next() == token.Ident, kind == token.ColonColon && p.next() == token.Ident && angleEnd[p.Peek(-1).Kind]:
		// What follows $t:: or >:: is a member of something unknown.
		if p.Eat(token.Dollar) {
			p.Next()
		}
		p.Finish(start, tree.Missing)
		p.loosePath(start)
	case p.AtSoft(softPrimitive) && p.next() != token.ColonColon, p.Tok.Soft != 0 && p.Tok.Soft <= softDyn:
		p.Next()
	case segmentStart[kind], kind == token.ColonColon && p.next() == token.Ident:
		p.firstSegment()
		p.loosePath(start)
	default:
		p.Next()
	}
}

func patternOrPath(keyword, afterName token.Kind) bool {
	return keyword == kwLet && patternTail[afterName]
}

func (p *parser) loosePath(start syntax.Mark) {
	p.simplePathTail(start)
	for i := start.Node; i < len(p.Nodes); i++ {
		p.Nodes[i].Flags |= tree.Doubtful
	}
	if p.At(token.Bang) && p.next().Opens() {
		p.As(role.Callee)
		p.Finish(start, tree.MacroCall)
	}
}

// MacroDefinition = "macro_rules" "!" Name ( "{" Rules "}" | TokenTree ";" ) | "macro" Name [ Matcher ] TokenTree .
func (p *parser) macroDefinition(start syntax.Mark, modifiers mod.Set) {
	modern := p.eatUnstable(p.At(kwMacro), "a macro item")
	if modern {
		modifiers |= mod.Scoped
	} else {
		p.Next()
		p.Expect(token.Bang)
	}
	p.declaredName()
	body, from, braced := p.Mark(), p.Position(), p.At(token.LBrace)
	var positions namePositions
	if modern && !braced {
		positions = p.matcher()
		p.tokenTree()
	} else {
		p.delimited(func() { positions = p.macroRules() })
	}
	p.Finish(body, tree.Section).As(role.Body)
	flags := p.summarizeRules(from)
	if !modern && !braced {
		p.endItem()
	}
	p.Finish(start, tree.Macro).With(modifiers).Flag(flags).Operator(token.Kind(positions))
}

// Rules = { Matcher "=>" TokenTree [ ";" | "," ] } .
func (p *parser) macroRules() (positions namePositions) {
	for !p.AtAny(treeEnd) && !p.Recovering() {
		// Nightly has rules for attributes and derives: attr(...) (...) => ...
		if p.Eat(kwUnsafe); p.Eat(token.Ident) {
			p.skipTokenTree()
		}
		positions |= p.matcher()
		p.Expect(token.FatArrow)
		p.tokenTree()
		if !p.Eat(token.Comma) && !p.AtAny(treeEnd) {
			p.Expect(token.Semicolon)
		}
	}
	return positions
}

// namePositions has a bit for each argument, counted by commas, that a macro may take as a bare name or token.
// The last bit stands for all further arguments.
type namePositions uint8

// Matcher = TokenTree .
func (p *parser) matcher() (positions namePositions) {
	from := p.Position()
	p.skipTokenTree()
	current, depth := namePositions(1), 0
	for back := from + 1 - p.Position(); back < -1; back++ {
		switch t := p.Peek(back); {
		case t.Kind.Opens():
			// After a repetition, positions can no longer be counted.
			current, depth = -current|current, depth+1
		case t.Kind.Closes():
			depth--
		case t.Kind == token.Comma && depth == 0 && current&0x80 == 0:
			current <<= 1
		case t.Kind == token.Dollar && p.Peek(back+2).Kind == token.Colon:
			if back += 3; p.Spelling(p.Peek(back).Word) == "ident" || p.Spelling(p.Peek(back).Word) == "tt" {
				positions |= current
			}
		case t.Kind == token.Ident:
			positions |= current
		}
	}
	return positions
}

// summarizeRules returns the flags of the rules that were parsed since the token at from.
// It builds a Keyword for each item that they name, and for each trait that they implement.
func (p *parser) summarizeRules(from int) (flags tree.Flags) {
	for back := from - p.Position(); back < 0; back++ {
		switch t := p.Peek(back); {
		case t.Kind == token.Dollar && p.Peek(back+2).Kind == token.Colon && p.Spelling(p.Peek(back+3).Word) == "item":
			flags |= takesItems
		case t.Kind == kwFor && p.Peek(back+1).Kind != token.Less:
			p.maybeSummary(p.nameBeforeArguments(back-1), role.Base)
		case itemWords[t.Kind], t.Kind == kwConst, t.Kind == kwStatic, t.Kind == kwUse:
			flags |= makesItems
			p.maybeSummary(p.Peek(back+1), role.Member)
		}
	}
	return flags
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

func (p *parser) maybeSummary(name *syntax.Token, as role.Role) {
	if name.Kind == token.Ident {
		p.Named(p.Spelling(name.Word), name.Span).As(as).Kind = tree.Keyword
	}
}
