package delphi

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// The handlers in this file take the forms of Free Pascal that share repositories with Delphi's.

var operatorSymbols = token.SetOf(token.Plus, token.Minus, token.Star, token.Slash, token.StarStar, token.Assign,
	token.LessGreater, token.Less, token.LessEqual, token.Greater, token.GreaterEqual, token.ColonAssign,
	kwAnd, kwOr, kwXor, kwNot, kwDiv, kwMod, kwShl, kwShr, kwIn)

// takeForeign takes the current token as the named form if it is there.
func (p *parser) takeForeign(there bool, form string) bool {
	if there {
		p.Preview("Free Pascal's " + form)
		p.Next()
	}
	return there
}

func (p *parser) maybeGenericWord() bool {
	next := p.Peek(1).Kind
	isDeclaration := next == token.Ident || next == kwClass || routineStart[next]
	return p.takeForeign(p.AtSoft(softGeneric) && isDeclaration, "generic")
}

func (p *parser) maybeSpecialize() {
	p.takeForeign(p.AtSoft(softSpecialize) && p.Peek(1).Kind == token.Ident, "specialize")
}

func (p *parser) maybeBitpacked() bool {
	next := p.Peek(1).Kind
	return p.takeForeign(p.AtSoft(softBitpacked) && (next == kwRecord || next == kwArray), "bitpacked")
}

func (p *parser) maybeIsNested() bool {
	return p.takeForeign(p.At(kwIs) && p.Peek(1).Soft == softNested, "nested procedural type") && p.EatSoft(softNested)
}

// maybeResultName takes the R of "operator + (A, B: T) R: T".
func (p *parser) maybeResultName() {
	if start := p.Mark(); p.At(token.Ident) && p.Peek(1).Kind == token.Colon && p.Peek(-1).Kind == token.RParen {
		p.Preview("Free Pascal's named result")
		p.declaredName()
		p.Finish(start, tree.Local)
	}
}

func (p *parser) atTypeHelper() bool {
	return p.At(kwType) && p.Peek(1).Soft == softHelper && p.Peek(2).Kind != token.Semicolon
}

func (p *parser) atOtherwise() bool {
	return p.AtSoft(softOtherwise) && !p.atFieldName() && p.Peek(1).Kind != token.ColonAssign
}

// atForeignRoutine finds "generic function" and "operator +".
func (p *parser) atForeignRoutine() bool {
	switch next := p.Peek(1).Kind; p.Tok.Soft {
	case softGeneric:
		return routineStart[next] || next == kwClass
	case softOperator:
		if p.Peek(2).Kind != token.LParen {
			return false
		}
		// Unlike the type or constant "Operator = (a, b);", an operator has a result.
		after := p.Partner(2) + 1
		if p.Peek(after).Kind == token.Ident {
			after++
		}
		hasResult := p.Peek(after).Kind == token.Colon
		return (operatorSymbols[next] || next == token.Ident) && (next != token.Assign || hasResult)
	}
	return false
}

func (p *parser) symbolicOperatorName() {
	p.Preview("Free Pascal's operator named by its symbol")
	p.Named(p.TokenText(p.Tok), p.Tok.Span).As(role.Name)
	if p.angledPair() != "" {
		p.Next()
	}
	p.Next()
}

var angledPairs = map[[2]token.Kind]string{
	{token.Less, token.Less}: "shl", {token.Greater, token.Greater}: "shr", {token.Greater, token.Less}: "><",
}

// angledPair returns the name of the operator that two angle brackets make here, or "".
func (p *parser) angledPair() string {
	if next := p.Peek(1); next.Start == p.Tok.End && (p.At(token.Less) || p.At(token.Greater)) {
		return angledPairs[[2]token.Kind{p.Tok.Kind, next.Kind}]
	}
	return ""
}

// maybeRoutineLinkage takes "public name 'x'", "alias: 'x'" and "[public, alias: 'x'];".
func (p *parser) maybeRoutineLinkage() bool {
	next := p.Peek(1)
	isPublic := p.AtSoft(softPublic) && (next.Kind == token.Semicolon || next.Soft == softName)
	isAlias := p.AtSoft(softAlias) && next.Kind == token.Colon && p.Peek(2).Kind == token.String
	switch {
	case p.takeForeign(isPublic, "public directive"):
		p.maybeOperand(softName, role.None)
	case p.takeForeign(isAlias, "alias directive"):
		p.Next()
		p.expr()
	case p.At(token.LBracket) && p.Partner(0) > 0 && p.Peek(p.Partner(0)+1).Kind == token.Semicolon:
		p.skipBrackets("directive list")
	default:
		return false
	}
	return true
}

// maybeEnumerator takes "enumerator MoveNext" and "enumerator Current", by which a member serves for-in loops.
func (p *parser) maybeEnumerator() bool {
	if !p.AtSoft(softEnumerator) || p.Peek(1).Kind != token.Ident {
		return false
	}
	p.Preview("Free Pascal's enumerator directive")
	p.Leaf(tree.Directive)
	p.Next()
	return true
}

// maybeVariableLinkage takes the "cvar; external;" after a variable.
func (p *parser) maybeVariableLinkage() {
	for p.Tok.Soft != 0 && !p.atFieldName() {
		switch {
		case p.AtSoft(softExternal):
			p.Preview("Free Pascal's external variable")
			p.external()
		case p.takeForeign(p.AtSoft(softForeignDirective) || p.AtSoft(softStatic), "variable directive"):
		case p.inType() || !p.maybeRoutineLinkage():
			return
		}
		p.endDeclaration()
	}
}

// maybeClobberedRegisters takes the "['eax']" after an assembler block.
func (p *parser) maybeClobberedRegisters() {
	if p.At(token.LBracket) {
		p.skipBrackets("list of changed registers")
	}
}

func (p *parser) skipBrackets(form string) {
	for range p.Partner(0) {
		p.Next()
	}
	p.takeForeign(true, form)
}

// compileTimeValue stands for the string that "{$I %DATE%}" makes.
func (d *preprocessor) compileTimeValue(directive tree.Span) {
	d.PreviewAt("Free Pascal's $I of a compile-time value", directive)
	d.Emit(token.String, int(directive.Start-d.Base))
}
