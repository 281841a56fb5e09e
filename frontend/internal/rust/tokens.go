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
		p.Leaf(tree.Ident).As(role.Member)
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
	if modern && !braced {
		p.skipTokenTree()
		p.tokenTree()
	} else {
		p.delimited(p.macroRules)
	}
	p.Finish(body, tree.Section).As(role.Body)
	flags := p.macroFlags(from)
	if !modern && !braced {
		p.endItem()
	}
	p.Finish(start, tree.Macro).With(modifiers).Flag(flags)
}

// Rules = { Matcher "=>" TokenTree [ ";" | "," ] } .
func (p *parser) macroRules() {
	for !p.AtAny(treeEnd) && !p.Recovering() {
		// Nightly has rules for attributes and derives: attr(...) (...) => ...
		if p.Eat(kwUnsafe); p.Eat(token.Ident) {
			p.skipTokenTree()
		}
		p.skipTokenTree()
		p.Expect(token.FatArrow)
		p.tokenTree()
		if !p.Eat(token.Comma) && !p.AtAny(treeEnd) {
			p.Expect(token.Semicolon)
		}
	}
}

// macroFlags sums up the rules that were parsed since the token at from.
func (p *parser) macroFlags(from int) (flags tree.Flags) {
	for back := from - p.Position(); back < 0; back++ {
		switch t := p.Peek(back); {
		case t.Kind == token.Dollar && p.Peek(back+2).Kind == token.Colon:
			switch p.Spelling(p.Peek(back + 3).Word) {
			case "item":
				flags |= takesItems
			case "ident", "tt":
				flags |= takesNames
			}
		case itemWords[t.Kind], t.Kind == kwConst, t.Kind == kwStatic, t.Kind == kwUse:
			flags |= makesItems
		}
	}
	return flags
}
