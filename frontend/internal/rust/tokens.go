package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var (
	treeEnd       = closers.With(token.EOF)
	elementEnd    = treeEnd.With(token.Comma)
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
		p.delimited(p.looseAttribute)
	case declaringWord[kind] && p.next() == token.Ident && !patternOrPath(kind, p.Peek(2).Kind):
		p.Next()
		p.Next()
	case kind == token.Dot && p.next() == token.Ident && !isMetavariable(p.Peek(1)):
		p.Next()
		p.Leaf(tree.Ident).As(role.Member).Flag(tree.Doubtful)
		p.Finish(start, tree.Member).Operator(token.Dot)
	case isMetavariable(&p.Tok), p.atNextSegment() && angleEnd[p.Peek(-1).Kind]:
		// What follows $t:: or >:: is a member of something unknown.
		p.Eat(token.Ident)
		p.Finish(start, tree.Missing)
		p.loosePath(start)
	case p.AtSoft(softPrimitive) && p.next() != token.ColonColon, p.Tok.Soft != 0 && p.Tok.Soft <= softDyn:
		p.Next()
	case segmentStart[kind], p.atNextSegment():
		p.firstSegment()
		p.loosePath(start)
	default:
		p.Next()
	}
}

// looseAttribute keeps the uses in an attribute that a macro writes.
func (p *parser) looseAttribute() {
	start, name := p.Mark(), p.Spelling(p.Tok.Word)
	if inertAttributes[name] || keptAttributes[name] || name == "cfg" {
		p.skipTokens()
		return
	}
	p.settings(grammarOf("", name))
	p.doubtSince(start)
}

func (p *parser) atNextSegment() bool {
	return p.At(token.ColonColon) && segmentStart[p.next()] && !isMetavariable(p.Peek(1))
}

func patternOrPath(keyword, afterName token.Kind) bool {
	return keyword == kwLet && patternTail[afterName]
}

func (p *parser) loosePath(start syntax.Mark) {
	for p.atNextSegment() {
		p.nextSegment(start)
	}
	p.doubtSince(start)
	if p.At(token.Bang) && p.next().Opens() {
		p.As(role.Callee)
		p.Finish(start, tree.MacroCall).Flag(tree.Doubtful)
	} else if p.At(token.LParen) && p.Last().Kind != tree.Missing && p.Last().Kind != tree.Keyword {
		p.As(role.Callee)
		p.Finish(start, tree.Call).Flag(tree.Doubtful)
	}
}

func (p *parser) doubtSince(start syntax.Mark) {
	for i := start.Node; i < len(p.Nodes); i++ {
		p.Nodes[i].Flags |= tree.Doubtful
	}
}

// looseUntil takes the tokens up to one in end, in a Section that an outline leaves out.
func (p *parser) looseUntil(end *token.Set) {
	if p.AtAny(end) {
		return
	}
	start := p.Mark()
	for !p.AtAny(end) {
		p.looseToken(p.tokenTree)
	}
	p.Finish(start, tree.Section).As(role.Body)
}
