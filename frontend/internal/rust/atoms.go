package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

var (
	literals     = token.SetOf(token.Number, token.String, token.Char, kwBool)
	postfixStart = token.SetOf(token.Dot, token.Question, token.LParen, token.LBracket)
	closureStart = token.SetOf(token.Pipe, token.PipePipe, kwMove, kwUse)
)

// Atom = Literal | PathExpr | Tuple | Array | Block | If | Match | Loop | Closure | Jump | "_" .
func (p *parser) atom() {
	switch p.Tok.Kind {
	case token.Ident, kwSelf, kwSelfType, kwSuper, kwCrate, token.ColonColon, token.Less, token.Shl:
		p.pathExpr()
	case token.Number, token.String, token.Char, kwBool:
		p.literal()
	case token.LParen:
		p.parenthesized(func() { p.element(p.expr) })
	case token.LBracket:
		p.array()
	case token.LBrace:
		p.block()
	case kwIf:
		p.ifExpr()
	case kwMatch:
		p.match()
	case kwLoop, kwWhile, kwFor:
		if p.At(kwFor) && p.next() == token.Less && (p.Peek(2).Kind == lifetime || p.Peek(2).Kind == token.Greater) {
			p.closure()
		} else {
			p.loop()
		}
	case lifetime:
		p.labeled()
	case kwUnsafe, kwConst:
		p.keywordBlock()
	case token.Pipe, token.PipePipe, kwMove, kwStatic, kwUse:
		p.closure()
	case kwReturn, kwBreak, kwContinue, kwYield, kwBecome, kwDo:
		p.nested(p.jump)
	case kwWildcard:
		p.Leaf(tree.Keyword)
	default:
		p.Missing("an expression")
	}
}

func (p *parser) literal() {
	switch {
	case p.At(kwBool):
		p.Leaf(tree.Keyword)
	case p.AtAny(literals):
		if p.Tok.Flags&oddSuffix != 0 {
			p.Error("this literal has a suffix that names no numeric type")
		}
		p.Leaf(tree.Literal)
	default:
		p.Missing("a literal")
	}
}

// PathExpr = Path [ "!" TokenTree | "{" [ FieldInit { "," FieldInit } [ "," ] ] "}" ] .
func (p *parser) pathExpr() {
	if p.Tok.Soft != 0 && p.maybeSoftAtom() {
		return
	}
	start := p.Mark()
	p.path(inExpr)
	switch {
	case p.At(token.Bang) && p.next().Opens():
		p.macroCall(start, p.writtenCode)
	case p.At(token.LBrace) && !p.noStruct:
		p.As(role.Type)
		p.list(token.LBrace, func() { p.element(p.fieldInit) })
		p.Finish(start, tree.New)
	}
}

func (p *parser) maybeSoftAtom() bool {
	switch {
	case p.atKeywordBlock():
		p.keywordBlock()
	case p.AtSoft(softAsync) && closureStart[p.next()] && (p.Version != rust2015 || p.next() == kwMove):
		p.closure()
	case p.atBuiltin():
		p.builtin()
	default:
		return false
	}
	return true
}

// atKeywordBlock tells async { ... } from what an older edition reads as a struct literal or a condition.
func (p *parser) atKeywordBlock() bool {
	reserved := rust2018
	switch p.Tok.Soft {
	case softAsync, softTry:
	case softGen:
		reserved = rust2024
	default:
		return false
	}
	if p.next() == kwMove || p.Peek(1).Soft == softGen {
		return !closureStart[p.Peek(2).Kind]
	}
	return p.next() == token.LBrace && (p.Version >= reserved || !p.noStruct && p.Peek(3).Kind != token.Colon)
}

// KeywordBlock = ( "unsafe" | "const" | "async" [ "move" ] ) Block .
func (p *parser) keywordBlock() {
	switch {
	case p.At(kwConst) && closureStart[p.next()]:
		p.closure()
		return
	case p.AtSoft(softAsync):
		p.needs(asyncSyntax)
	case p.At(token.Ident):
		p.unstable("a try or gen block")
	}
	start := p.Mark()
	word := p.TakeWord()
	p.eatUnstable(p.AtSoft(softGen), "a try or gen block")
	p.Eat(kwMove)
	p.blockFrom(start).Word(word)
}

// FieldInit = ( Name | Number ) ":" Expr | Name | ".." [ Expr ] .
func (p *parser) fieldInit() {
	start := p.Mark()
	switch {
	case p.Eat(token.DotDot):
		if !p.At(token.RBrace) {
			p.expr()
		}
		p.Finish(start, tree.Spread).As(role.Argument)
		return
	case p.next() == token.Colon:
		p.fieldName().As(role.Label).Flag(tree.Written)
		p.Next()
		p.expr()
	default:
		p.shorthandLabel(&p.Tok).Flag(tree.Written | tree.Synthetic | rusttree.Shorthand)
		p.name()
	}
	p.As(role.Value)
	p.Finish(start, tree.Labeled).As(role.Argument)
}

// Array = "[" [ Expr { "," Expr } [ "," ] | Expr ";" Expr ] "]" .
func (p *parser) array() {
	start := p.Mark()
	var repeat token.Kind
	p.list(token.LBracket, func() {
		first := p.Peek(-1).Kind == token.LBracket
		p.element(p.expr)
		if first && p.Eat(token.Semicolon) {
			p.expr()
			if !p.At(token.RBracket) {
				p.Expect(token.RBracket)
			}
			repeat = token.Semicolon
		}
	})
	p.Finish(start, tree.List).Operator(repeat)
}

// Closure = [ "async" ] [ "move" ] "|" [ ClosureParam { "," ClosureParam } [ "," ] ] "|"
// ( Expr | "->" SingleType Block ) .
func (p *parser) closure() {
	start := p.Mark()
	modifiers := p.closureQualifiers()
	if !p.Eat(token.PipePipe) && p.Expect(token.Pipe) {
		p.nested(func() {
			for !p.At(token.Pipe) && !p.At(token.PipePipe) {
				p.attributed(p.closureParam)
				if !p.Eat(token.Comma) {
					break
				}
			}
		})
		if !p.EatPrefix(token.Pipe) {
			p.Expect(token.Pipe)
		}
	}
	switch {
	case p.At(token.Arrow):
		p.nested(func() { p.maybeResult(p.singleType) })
		p.block()
	case p.At(token.LBrace) && !exprContinues(p.Peek(p.Partner(0)+1).Kind):
		p.block()
	default:
		p.nested(p.expr)
	}
	p.As(role.Body)
	p.Finish(start, tree.Lambda).With(modifiers)
}

func exprContinues(next token.Kind) bool {
	return levels[next] > 0 || postfixStart[next]
}

func (p *parser) closureQualifiers() (modifiers mod.Set) {
	if p.At(kwFor) {
		p.unstable("a binder on a closure")
		p.maybeBinder()
	}
	p.eatUnstable(p.At(kwConst), "a const closure")
	p.eatUnstable(p.At(kwStatic), "a static coroutine")
	if p.AtSoft(softAsync) {
		p.needs(asyncSyntax)
		p.Next()
		modifiers = mod.Async
	}
	if !p.Eat(kwMove) {
		p.eatUnstable(p.At(kwUse), "a use closure")
	}
	return modifiers
}

// ClosureParam = SinglePattern [ ":" Type ] .
func (p *parser) closureParam(start syntax.Mark, _ mod.Set) {
	p.paramPattern()
	p.maybeAnnotation()
	p.Finish(start, tree.Param).As(role.Param)
}

// Jump = "return" [ Expr ] | "break" [ Label ] [ Expr ] | "continue" [ Label ] .
func (p *parser) jump() {
	start, keyword, kind := p.Mark(), p.Tok.Kind, tree.Statement
	switch keyword {
	case kwReturn:
		kind = tree.Return
	case kwYield, kwBecome, kwDo:
		p.unstable("yield, become or do yeet")
	}
	word := p.TakeWord()
	if keyword == kwDo {
		p.ExpectSoft(softYeet)
	}
	var flags tree.Flags
	if (keyword == kwBreak || keyword == kwContinue) && p.next() != token.Colon && p.Eat(lifetime) {
		flags = rusttree.Labeled
	}
	if keyword != kwContinue && p.atOperand() {
		p.expr()
		p.As(role.Value)
	}
	p.Finish(start, kind).Word(word).Flag(flags)
}

func (p *parser) atBuiltin() bool { return p.AtSoft(softBuiltin) && p.next() == token.Hash }

// Builtin = "builtin" "#" Name TokenTree .
func (p *parser) builtin() {
	start := p.Mark()
	p.eatUnstable(true, "builtin #")
	p.Expect(token.Hash)
	p.Expect(token.Ident)
	p.tokenTree()
	p.Finish(start, tree.Section)
}
