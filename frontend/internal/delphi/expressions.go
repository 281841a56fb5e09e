package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

type precedence uint8

const (
	relational precedence = iota + 1
	additive
	multiplicative
)

var precedenceOf = [256]precedence{
	token.Assign: relational, token.LessGreater: relational, token.Less: relational, token.LessEqual: relational,
	token.Greater: relational, token.GreaterEqual: relational, kwIn: relational, kwIs: relational,
	token.Plus: additive, token.Minus: additive, kwOr: additive, kwXor: additive,
	token.Star: multiplicative, token.Slash: multiplicative, token.StarStar: multiplicative, kwDiv: multiplicative,
	kwMod: multiplicative, kwAnd: multiplicative, kwShl: multiplicative, kwShr: multiplicative, kwAs: multiplicative,
}

var expressionStart = token.SetOf(token.Ident, token.Number, token.String, token.Char, token.Invalid, token.LParen,
	token.LBracket, token.Plus, token.Minus, token.At, token.Caret, kwNot, kwNil, kwInherited, kwString, kwFile,
	kwProcedure, kwFunction, kwIf)

func (p *parser) expr() { p.binary(relational) }

func (p *parser) exprAs(as role.Role) {
	p.binary(relational)
	p.As(as)
}

// Expr = SimpleExpr { RelationalOperator SimpleExpr } .
// SimpleExpr = Term { AdditiveOperator Term } .
// Term = Factor { MultiplicativeOperator Factor } .
func (p *parser) binary(lowest precedence) {
	start := p.Mark()
	p.factor()
	for {
		if lowest == relational && p.At(kwNot) && p.Peek(1).Kind == kwIn {
			p.Needs(negatedOperator)
			p.Next()
		}
		operator, level := p.Tok.Kind, precedenceOf[p.Tok.Kind]
		switch {
		case level < lowest:
			return
		case operator == kwAs:
			p.typeOperation(start, level, tree.Cast)
		case operator == kwIs:
			p.typeOperation(start, level, tree.TypeTest)
		default:
			word := p.binaryOperator()
			p.binary(level + 1)
			if built := p.Finish(start, tree.Binary).Word(word); word == 0 {
				built.Operator(operator)
			}
		}
	}
}

func (p *parser) binaryOperator() syntax.Word {
	word := p.Tok.Word
	if pair := p.angledPair(); p.takeForeign(pair != "", "'<<', '>>' or '><'") {
		word = p.Intern(pair)
	}
	if !p.takeForeign(p.At(token.StarStar), "'**'") {
		p.Next()
	}
	return word
}

// typeOperation takes "as T", "is T" or "is not T".
func (p *parser) typeOperation(start syntax.Mark, level precedence, kind tree.Kind) {
	p.As(role.Value)
	p.Next()
	if kind == tree.TypeTest && p.At(kwNot) {
		p.Needs(negatedOperator)
		p.Next()
	}
	p.binary(level + 1)
	p.As(role.Type)
	p.Finish(start, kind)
}

// Factor = ( "not" | "+" | "-" | "@" ) Factor | IfExpr | AnonymousMethod | Designator .
func (p *parser) factor() {
	switch p.Tok.Kind {
	case kwNot, token.Plus, token.Minus, token.At:
		p.unary()
	case kwIf:
		p.ifExpr()
	case kwProcedure, kwFunction:
		if next := p.Peek(1); next.Kind == token.Ident && next.Soft != softConvention {
			p.Missing("an expression")
		} else if p.Enter() {
			p.anonymousMethod()
			p.Leave()
		}
	default:
		p.designator()
	}
}

func (p *parser) unary() {
	start, operator := p.Mark(), p.Tok.Kind
	if !p.Enter() {
		return
	}
	word := p.TakeWord()
	p.factor()
	if built := p.Finish(start, tree.Unary).Word(word); word == 0 {
		built.Operator(operator)
	}
	p.Leave()
}

// IfExpr = "if" Expr "then" Expr "else" Expr .
func (p *parser) ifExpr() {
	start := p.Mark()
	if !p.Enter() {
		return
	}
	p.Needs(ifExpression)
	for complete := true; complete && p.Eat(kwIf); complete = p.Expect(kwElse) {
		p.exprAs(role.Condition)
		p.Expect(kwThen)
		p.exprAs(role.Then)
	}
	p.exprAs(role.Else)
	p.Finish(start, tree.Conditional)
	p.Leave()
}

// Designator = Operand { "." Name | Arguments | "[" Expr { "," Expr } "]" | "^" | TypeArguments } .
func (p *parser) designator() {
	start := p.Mark()
	p.operand()
	for {
		switch p.Tok.Kind {
		case token.Dot:
			p.member(start)
		case token.LParen:
			p.call(start)
		case token.LBracket:
			p.index(start)
		case token.Caret:
			p.Next()
			p.Finish(start, tree.Postfix).Operator(token.Caret)
		case token.Less:
			if !p.atTypeArguments() {
				return
			}
			p.typeArguments(start)
		default:
			return
		}
	}
}

// Operand = Name | Literal | "nil" | "string" | "file" | "inherited" [ Name ] | "(" Expr ")" | Set .
func (p *parser) operand() {
	start := p.Mark()
	switch p.Tok.Kind {
	case token.Ident:
		p.name()
		p.flagIfRequalified()
	case token.Number, token.String, token.Char, token.Invalid:
		p.Leaf(tree.Literal)
	case kwNil, kwString, kwFile:
		p.Leaf(tree.Keyword)
	case kwInherited:
		p.inherited()
	case token.Caret:
		p.controlCharacters()
	case token.LParen:
		if p.Enter() {
			p.Next()
			p.expr()
			p.Expect(token.RParen)
			p.Finish(start, tree.Paren)
			p.Leave()
		}
	case token.LBracket:
		if p.Enter() {
			p.Next()
			p.StrictList(token.RBracket, p.element)
			p.Finish(start, tree.List)
			p.Leave()
		}
	default:
		p.Missing("an expression")
	}
}

func (p *parser) name() {
	if p.Tok.Soft == 0 {
		p.Leaf(tree.Ident)
		return
	}
	p.maybeSpecialize()
	switch called := p.Peek(1).Kind == token.LParen; {
	case p.AtSoft(softSelf) && p.hasSelf, p.AtSoft(softResult) && p.hasResult:
		p.Leaf(tree.Keyword)
		return
	case p.AtSoft(softExit) && called && p.Peek(2).Kind != token.RParen:
		p.Needs(exitValue)
	case p.AtSoft(softNameOf) && called && p.Peek(2).Kind == token.Ident:
		p.Needs(nameOf)
	}
	p.Leaf(tree.Ident)
}

func (p *parser) inherited() {
	start := p.Mark()
	if p.Peek(1).Kind != token.Ident {
		p.Leaf(tree.Ident)
		return
	}
	p.Leaf(tree.Keyword).As(role.Receiver)
	p.Ident().As(role.Member)
	p.Finish(start, tree.Member)
}

// controlCharacters joins "^M^J'text'", whose start the lexer cannot tell from a pointer type.
func (p *parser) controlCharacters() {
	start, characters := p.Mark(), 0
	for end := p.Tok.Start; p.Tok.Start == end; end = p.Peek(-1).End {
		if letter := p.Peek(1); p.At(token.Caret) && letter.Start == p.Tok.End && letter.End == letter.Start+1 {
			p.Next()
		} else if !p.At(token.String) && !p.At(token.Char) {
			break
		}
		p.Next()
		characters++
	}
	switch characters {
	case 0:
		p.Missing("an expression")
	case 1:
		p.Finish(start, tree.Literal).Operator(token.Char)
	default:
		p.Finish(start, tree.Literal).Operator(token.String)
	}
}

// Element = Expr [ ".." Expr ] .
func (p *parser) element() {
	start := p.Mark()
	p.expr()
	if p.Eat(token.DotDot) {
		p.expr()
		p.Finish(start, tree.Range)
	}
}

func (p *parser) member(start syntax.Mark) {
	p.As(role.Receiver)
	p.Expect(token.Dot)
	p.maybeSpecialize()
	p.Ident().As(role.Member)
	p.flagIfRequalified()
	p.Finish(start, tree.Member)
}

// flagIfRequalified passes the flag of the name that was taken last on to its node.
func (p *parser) flagIfRequalified() {
	if p.Last().Kind == tree.Ident && p.Peek(-1).Flags&requalified != 0 {
		p.Last().Flag(delphitree.Requalified)
	}
}

func (p *parser) index(start syntax.Mark) {
	p.As(role.Receiver)
	if p.Enter() {
		p.Next()
		if p.At(token.RBracket) {
			p.Expected("an index")
		}
		p.StrictList(token.RBracket, func() {
			p.element()
			p.As(role.Argument)
			if p.Last().Kind == tree.Range {
				p.PreviewAt("Free Pascal's slice of an array", p.Last().Span)
			}
		})
		p.Leave()
	}
	p.Finish(start, tree.Index)
}

// Arguments = "(" [ Argument { "," Argument } ] ")" .
func (p *parser) call(start syntax.Mark) {
	callee := p.Peek(-1).Soft
	mayBeLateBound := p.Last().Kind == tree.Member
	p.As(role.Callee)
	if p.Enter() {
		p.Next()
		argument := func() { p.argument(mayBeLateBound, callee == softWrite || callee == softFormatter) }
		p.List(token.RParen, func() {
			argument()
			p.inactiveArguments(argument)
		})
		p.Leave()
	}
	p.Finish(start, tree.Call)
}

// inactiveArguments keeps the branches that follow an argument inside the call, and reads those that add more.
func (p *parser) inactiveArguments(argument func()) {
	lacksComma := func(branch syntax.Region) bool { return branch.Tokens[0].Kind != token.Comma }
	switch {
	case !p.AtInactive():
	case slices.ContainsFunc(p.InactiveHere(), lacksComma):
		p.Inactive(nil)
	default:
		p.Inactive(func() {
			if p.Eat(token.Comma) {
				argument()
			}
		})
	}
}

// Argument = [ Name ":=" ] Expr [ ":" Expr [ ":" Expr ] ] .
// Only a call on a Variant names or omits arguments, and only Write, WriteLn, WriteStr and Str take widths.
func (p *parser) argument(mayBeLateBound, takesWidths bool) {
	start := p.Mark()
	switch {
	case mayBeLateBound && p.At(token.Comma):
		return
	case p.At(token.Ident) && p.Peek(1).Kind == token.ColonAssign:
		p.Leaf(tree.Keyword).As(role.Label)
		p.Next()
		p.exprAs(role.Value)
		p.Finish(start, tree.Labeled)
	default:
		p.expr()
		for takesWidths && p.Eat(token.Colon) {
			p.expr()
			p.Finish(start, tree.Expression).Operator(token.Colon)
		}
	}
	p.As(role.Argument)
}

// atTypeArguments tells "F<A, B>(x)" from the comparisons in "F(a < b, c > d)".
func (p *parser) atTypeArguments() bool {
	if p.Tok.Flags&comparison != 0 || p.Peek(-1).Kind != token.Ident {
		return false
	}
	ahead, closed := p.skipTypeArguments(0)
	next := p.Peek(ahead).Kind
	return closed && (!expressionStart[next] || next == token.LParen || next == token.LBracket || next == token.Caret)
}

// skipTypeArguments returns how far ahead the token lies that follows the list opened at from.
// If the list does not close, its open brackets are marked, so that a chain of comparisons is scanned once.
func (p *parser) skipTypeArguments(from int) (ahead int, closed bool) {
	p.openAngles = p.openAngles[:0]
	wantsName := false
	for ahead = from; ; ahead++ {
		kind := p.Peek(ahead).Kind
		isName := kind == token.Ident || kind == kwString
		if isName != wantsName || !isName && !typeArgumentPunctuation[kind] {
			break
		}
		wantsName = !isName && kind != token.Greater || p.Peek(ahead).Soft == softSpecialize
		switch kind {
		case token.Less:
			p.openAngles = append(p.openAngles, ahead)
		case token.Greater:
			p.openAngles = p.openAngles[:len(p.openAngles)-1]
			if len(p.openAngles) == 0 {
				return ahead + 1, true
			}
		}
	}
	for _, open := range p.openAngles {
		p.Peek(open).Flags |= comparison
	}
	return from, false
}

var typeArgumentPunctuation = token.SetOf(token.Less, token.Greater, token.Comma, token.Dot)
