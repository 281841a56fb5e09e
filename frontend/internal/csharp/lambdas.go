package csharp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Lambda = Attributes { "static" | "async" } ( Identifier | [ RefType ] "(" [ LambdaParams ] ")" )
// "=>" ( Block | Expr ) .
func (p *parser) lambda() {
	start := p.Mark()
	if p.At(token.LBracket) {
		p.Needs(lambdaAttribute)
		p.attributes()
	}
	modifiers := p.lambdaModifiers()
	if p.kind(1) == token.FatArrow {
		p.lambdaParam()
	} else {
		if !p.atLambdaParams(0) {
			p.Needs(lambdaReturnType)
			p.refType()
		}
		p.lambdaParams()
	}
	p.Needs(lambdaExpression)
	p.Expect(token.FatArrow)
	p.finishLambda(start, modifiers)
}

// AnonymousMethod = { "static" | "async" } "delegate" [ Params ] Block .
func (p *parser) anonymousMethod() {
	start := p.Mark()
	modifiers := p.lambdaModifiers()
	p.Needs(anonymousMethod)
	p.Expect(kwDelegate)
	if p.At(token.LParen) {
		p.params(token.LParen, p.param)
	} else {
		modifiers |= cstree.AnyParams
	}
	if !p.At(token.LBrace) {
		p.Expected("'{'")
		p.Finish(start, tree.Error)
		return
	}
	p.finishLambda(start, modifiers)
}

func (p *parser) lambdaModifiers() (modifiers mod.Set) {
	for ; p.atLambdaModifier(0); p.Next() {
		if p.At(kwStatic) {
			p.Needs(staticLambda)
			modifiers |= mod.Static
		} else {
			p.Needs(asyncFunction)
			modifiers |= mod.Async
		}
	}
	return modifiers
}

func (p *parser) finishLambda(start syntax.Mark, modifiers mod.Set) {
	if waiting := len(p.pending); waiting > 0 && p.pending[waiting-1].operator == token.PlusAssign {
		p.Intern(cstree.Added(""))
		p.Intern(cstree.Added("=>"))
	}
	async, deconstructing := p.async, p.deconstructing
	p.async, p.deconstructing = modifiers.Has(mod.Async), false
	if p.At(token.LBrace) {
		p.block()
	} else {
		p.nested(p.beforeColon, p.exprOrLambda)
	}
	p.As(role.Body)
	p.async, p.deconstructing = async, deconstructing
	p.Finish(start, tree.Lambda).With(modifiers)
}

func (p *parser) lambdaParams() {
	discards := 0
	p.params(token.LParen, func() {
		p.lambdaParam()
		if p.Peek(-1).Soft == softDiscard {
			discards++
			if discards == 2 {
				p.NeedsAt(discardParameters, p.Last().Span)
			}
		}
	})
}

// LambdaParam = Attributes ParamModifiers [ Type ] Identifier [ "=" Expr ] .
func (p *parser) lambdaParam() {
	start := p.Mark()
	if p.At(token.LBracket) {
		p.Needs(lambdaAttribute)
		p.attributes()
	}
	if p.At(kwParams) {
		p.Needs(lambdaDefault)
	}
	modifiers := p.paramModifiers()
	if p.typeThenName(0) {
		p.refType()
	} else if modifiers != 0 {
		p.Needs(simpleLambdaModifier)
	}
	p.declaredName()
	if p.accept(p.At(token.Assign), lambdaDefault) {
		p.exprAs(role.Value)
	}
	p.Finish(start, tree.Param).With(modifiers).As(role.Param)
}

// atQuery reports whether "from x in" or "from T x in" stands here.
func (p *parser) atQuery() bool {
	if !p.AtSoft(softFrom) {
		return false
	}
	end := p.typeEnd(1)
	return end != 0 && (end == 2 && p.kind(end) == kwIn || p.kind(end) == token.Ident && p.kind(end+1) == kwIn)
}

// Query = From { From | Let | Where | Join | Orderby } ( Select | Group ) [ "into" Identifier QueryBody ] .
func (p *parser) query() {
	start, outer := p.Mark(), p.inQuery
	p.Needs(queryExpression)
	p.inQuery = true
	for {
		last := p.AtSoft(softSelect) || p.AtSoft(softGroup)
		if !p.queryClause() {
			p.Expected("'select' or 'group'")
			break
		}
		if last && !p.AtSoft(softInto) {
			break
		}
	}
	p.inQuery = outer
	p.Finish(start, tree.Comprehension)
}

// From = "from" [ Type ] Identifier "in" Expr .
// Join = "join" [ Type ] Identifier "in" Expr "on" Expr "equals" Expr .
// Let = "let" Identifier "=" Expr .
// Group = "group" Expr "by" Expr .
// Orderby = "orderby" Expr [ Direction ] { "," Expr [ Direction ] } .
func (p *parser) queryClause() bool {
	start, word := p.Mark(), p.Tok
	switch {
	case p.EatSoft(softFrom):
		p.rangeVariable(kwIn)
	case p.EatSoft(softJoin):
		p.rangeVariable(kwIn)
		p.ExpectSoft(softOn)
		p.exprAs(role.Condition)
		p.ExpectSoft(softEquals)
		p.exprAs(role.Condition)
	case p.EatSoft(softLet):
		p.rangeVariable(token.Assign)
	case p.EatSoft(softInto):
		p.rangeVariable(token.None)
	case p.EatSoft(softWhere), p.EatSoft(softSelect):
		p.exprAs(role.Value)
	case p.EatSoft(softGroup):
		p.exprAs(role.Value)
		p.ExpectSoft(softBy)
		p.exprAs(role.Condition)
	case p.EatSoft(softOrderby):
		for more := true; more; more = p.Eat(token.Comma) {
			p.exprAs(role.Value)
			p.EatSoft(softDirection)
		}
	default:
		return false
	}
	p.Finish(start, tree.Expression).Word(word.Word)
	return true
}

// rangeVariable parses the variable of a clause and, after the given token, its source.
func (p *parser) rangeVariable(before token.Kind) {
	start := p.Mark()
	if before == kwIn && p.kind(1) != kwIn {
		p.refType()
	}
	p.declaredName()
	p.Finish(start, tree.Local).As(role.Target)
	if before != token.None {
		p.Expect(before)
		p.exprAs(role.Value)
	}
}
