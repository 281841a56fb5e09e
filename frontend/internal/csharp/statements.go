package csharp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var (
	// blockEnd holds the words that start only members too, so that a missing "}" costs one routine.
	blockEnd   = token.SetOf(token.RBrace, kwPublic, kwPrivate, kwProtected, kwInternal, kwNamespace, kwOverride, kwClass)
	sectionEnd = blockEnd.With(kwCase, kwDefault)

	statementStart = token.SetOf(token.LBrace, token.Semicolon, kwIf, kwSwitch, kwWhile, kwDo, kwFor, kwForeach, kwTry,
		kwReturn, kwBreak, kwContinue, kwGoto, kwUsing, kwLock, kwFixed, kwUnsafe, kwConst)
	statementEnd = blockEnd.With(token.Semicolon, kwIf, kwElse, kwWhile, kwDo, kwFor, kwForeach, kwTry, kwReturn,
		kwBreak, kwContinue, kwUsing, kwLock, kwCase)
	parenthesisEnd = token.SetOf(token.RParen, token.LBrace, token.RBrace, token.Semicolon, token.StringEnd)
)

// Block = "{" { Statement } "}" .
func (p *parser) block() {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	start := p.Mark()
	if p.Expect(token.LBrace) {
		p.Items(blockEnd, "a statement", p.statement)
		p.Expect(token.RBrace)
	}
	p.Finish(start, tree.Block)
}

// semicolon ends a statement or member. What stands in its way is skipped, unless that starts a line of its own.
func (p *parser) semicolon() {
	if p.Eat(token.Semicolon) {
		return
	}
	p.Expected("';'")
	p.SkipWhile("';'", func() bool { return !p.AtAny(statementEnd) && !p.startsStatementLine() })
	p.Eat(token.Semicolon)
}

func (p *parser) startsStatementLine() bool {
	gap := p.Source(tree.Span{Start: p.Peek(-1).End, End: p.Tok.Start})
	return (p.At(token.Ident) || p.Tok.Kind >= token.FirstKeyword) && strings.ContainsAny(gap, "\r\n")
}

// Statement = Label | LocalDeclaration | EmbeddedStatement .
func (p *parser) statement() {
	switch {
	case p.At(token.Ident) && p.kind(1) == token.Colon:
		p.label()
	case p.atLocalDeclaration():
		p.localDeclaration()
	default:
		p.simpleStatement()
	}
}

// Label = Identifier ":" . The statement that it marks is its sibling.
func (p *parser) label() {
	start := p.Mark()
	p.declaredName()
	p.Next()
	p.Finish(start, tree.Local).As(role.Label)
	if p.At(token.RBrace) {
		p.Expected("a statement")
	}
}

// embedded parses the statement that a condition or loop governs.
func (p *parser) embedded(as role.Role) {
	switch {
	case p.At(token.LBrace):
		p.block()
	case p.Enter():
		start := p.Mark()
		if p.atLocalDeclaration() {
			p.Error("a declaration needs braces around it here")
		}
		p.statement()
		p.Finish(start, tree.Block)
		p.Leave()
	}
	p.As(as)
}

func (p *parser) simpleStatement() {
	switch p.Tok.Kind {
	case token.LBrace:
		p.block()
	case token.Semicolon:
		p.Next()
	case kwIf:
		p.ifStmt()
	case kwSwitch:
		p.switchStmt()
	case kwWhile, kwLock, kwFixed:
		p.headedStmt()
	case kwUsing:
		p.usingStmt(p.Mark())
	case kwDo:
		p.doStmt()
	case kwFor:
		p.forStmt()
	case kwForeach:
		p.foreachStmt(p.Mark())
	case kwTry:
		p.tryStmt()
	case kwReturn:
		p.jumpStmt(tree.Return)
	case kwThrow:
		p.jumpStmt(tree.Throw)
	case kwBreak, kwContinue, kwGoto:
		p.gotoStmt()
	default:
		p.contextualStatement()
	}
}

func (p *parser) contextualStatement() {
	start := p.Mark()
	switch next := p.kind(1); {
	case (p.At(kwChecked) || p.At(kwUnsafe)) && next == token.LBrace:
		p.Next()
		p.block()
	case p.AtSoft(softYield) && (next == kwReturn || next == kwBreak):
		p.yieldStmt()
	case p.accept(p.AtSoft(softAwait) && next == kwForeach, asyncStream):
		p.foreachStmt(start)
		p.Last().Flag(cstree.Awaited)
	case p.accept(p.AtSoft(softAwait) && next == kwUsing, asyncStream):
		p.usingStmt(start)
		p.Last().Flag(cstree.Awaited)
	case p.AtAny(exprStart):
		p.expr()
		p.semicolon()
	default:
		p.Expected("a statement")
	}
}

func (p *parser) atLocalDeclaration() bool {
	switch p.Tok.Kind {
	case token.Ident:
		if p.AtSoft(softAwait) && p.atAwait() {
			return false
		}
		return p.typeThenName(0) || p.modifierAt(0) != 0 || p.AtSoft(softScoped) && (p.kind(1) == kwRef || p.typeThenName(1))
	case kwType, token.LParen, kwDelegate:
		return p.typeThenName(0)
	case kwUnsafe:
		return p.kind(1) != token.LBrace
	case kwConst, kwStatic, kwExtern, kwRef, token.LBracket:
		return true
	}
	return false
}

// LocalDeclaration = Header [ "scoped" ] RefType ( Method | Declarators ";" ) .
func (p *parser) localDeclaration() {
	if p.At(token.LBracket) {
		p.Needs(localFunctionAttribute)
	}
	head := p.header()
	p.maybeScoped()
	p.refType()
	if next := p.kind(1); !p.At(token.Ident) || next != token.LParen && next != token.Less {
		p.declarators(head, tree.Local, true)
		return
	}
	switch {
	case head.modifiers.Has(mod.Extern):
		p.Needs(externLocalFunction)
	case head.modifiers.Has(mod.Static):
		p.Needs(staticLocalFunction)
	default:
		p.Needs(localFunction)
	}
	p.method(head, tree.Function)
}

// Resource = RefType Declarators | Expr .
func (p *parser) resource() {
	if !p.atLocalDeclaration() || p.At(token.LBracket) || p.atQuery() || p.atWith(p.typeEnd(0)) ||
		p.atConditionalOfName() {
		p.expr()
		return
	}
	head := header{start: p.Mark()}
	p.maybeScoped()
	p.refType()
	p.declarators(head, tree.Local, false)
}

// atConditionalOfName tells "a ? b : c" from the declaration "a? b = c".
func (p *parser) atConditionalOfName() bool {
	end := p.typeEnd(0)
	next := p.kind(end + 1)
	return end != 0 && p.kind(end-1) == token.Question && next != token.Assign && next != token.Semicolon &&
		next != token.Comma
}

// parenthesized parses "(" Expr ")".
func (p *parser) parenthesized(as role.Role) {
	p.Expect(token.LParen)
	p.exprAs(as)
	p.closeParenthesis()
}

func (p *parser) closeParenthesis() {
	if !p.Eat(token.RParen) {
		p.SkipTo(parenthesisEnd, "')'")
		p.Expect(token.RParen)
	}
}

// If = "if" "(" Expr ")" Embedded { "else" "if" "(" Expr ")" Embedded } [ "else" Embedded ] .
func (p *parser) ifStmt() {
	start := p.Mark()
	for p.Eat(kwIf) {
		p.parenthesized(role.Condition)
		p.embedded(role.Then)
		if !p.Eat(kwElse) {
			break
		}
		if !p.At(kwIf) {
			p.embedded(role.Else)
			break
		}
	}
	p.Finish(start, tree.If)
}

// Switch = "switch" "(" Expr ")" "{" { Section } "}" . The parentheses may be those of a tuple.
func (p *parser) switchStmt() {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	start := p.Mark()
	p.Next()
	if p.At(token.LParen) {
		p.parenOrTuple()
	} else {
		p.Missing("'('")
	}
	p.As(role.Value)
	if p.Expect(token.LBrace) {
		p.Items(blockEnd, "'case' or 'default'", p.switchSection)
		p.Expect(token.RBrace)
	}
	p.Finish(start, tree.Switch)
}

func (p *parser) atCaseLabel() bool {
	return p.At(kwCase) || p.At(kwDefault) && p.kind(1) == token.Colon
}

// Section = CaseLabel { CaseLabel } { Statement } .
func (p *parser) switchSection() {
	start := p.Mark()
	if !p.atCaseLabel() {
		p.Expected("'case' or 'default'")
	}
	for p.atCaseLabel() {
		p.caseLabel()
	}
	for {
		p.Items(sectionEnd, "a statement", p.sectionStatement)
		if !p.At(kwDefault) || p.atCaseLabel() {
			break
		}
		p.statement()
	}
	p.Finish(start, tree.Case)
}

// sectionStatement also takes the labels that an inactive branch adds to a section.
func (p *parser) sectionStatement() {
	if p.atCaseLabel() {
		p.caseLabel()
	} else {
		p.statement()
	}
}

// CaseLabel = ( "case" Pattern [ "when" Expr ] | "default" ) ":" .
func (p *parser) caseLabel() {
	start := p.Mark()
	if !p.Eat(kwDefault) {
		p.Next()
		p.casePattern()
		if p.accept(p.AtSoft(softWhen), patternMatching) {
			p.nested(true, p.exprOrLambda)
			p.As(role.Condition)
		}
	}
	p.Expect(token.Colon)
	p.Finish(start, tree.Pair)
}

// While = "while" "(" Expr ")" Embedded .
// Lock = "lock" "(" Expr ")" Embedded .
// Fixed = "fixed" "(" Resource ")" Embedded .
func (p *parser) headedStmt() {
	start, keyword := p.Mark(), p.Tok
	p.Next()
	kind := tree.Statement
	switch keyword.Kind {
	case kwWhile:
		kind = tree.Loop
		p.parenthesized(role.Condition)
	case kwLock:
		p.parenthesized(role.Value)
	default:
		p.resourceHeader()
	}
	p.embedded(role.Then)
	p.Finish(start, kind).Word(keyword.Word)
}

func (p *parser) resourceHeader() {
	p.Expect(token.LParen)
	p.resource()
	p.As(role.Init)
	p.closeParenthesis()
}

// Using = [ "await" ] "using" ( "(" Resource ")" Embedded | Type Declarators ";" ) .
func (p *parser) usingStmt(start syntax.Mark) {
	word := p.TakeWord()
	if !p.At(token.LParen) {
		p.Needs(usingDeclaration)
		p.maybeScoped()
		p.refType()
		p.declarators(header{start: start}, tree.Local, true)
		p.Last().Flag(cstree.Disposed)
		return
	}
	p.resourceHeader()
	p.embedded(role.Then)
	p.Finish(start, tree.Statement).Word(word).Flag(cstree.Disposed)
}

// Do = "do" Embedded "while" "(" Expr ")" ";" .
func (p *parser) doStmt() {
	start := p.Mark()
	word := p.TakeWord()
	p.embedded(role.Then)
	if p.Expect(kwWhile) {
		p.parenthesized(role.Condition)
		p.semicolon()
	}
	p.Finish(start, tree.Loop).Word(word)
}

// For = "for" "(" [ Resource { "," Expr } ] ";" [ Expr ] ";" [ Expr { "," Expr } ] ")" Embedded .
func (p *parser) forStmt() {
	start := p.Mark()
	word := p.TakeWord()
	p.Expect(token.LParen)
	for more := !p.At(token.Semicolon); more; more = p.Eat(token.Comma) {
		p.resource()
		p.As(role.Init)
	}
	p.semicolon()
	if !p.At(token.Semicolon) {
		p.exprAs(role.Condition)
	}
	p.semicolon()
	for more := !p.At(token.RParen); more; more = p.Eat(token.Comma) {
		p.expr()
	}
	p.closeParenthesis()
	p.embedded(role.Then)
	p.Finish(start, tree.Loop).Word(word)
}

// Foreach = [ "await" ] "foreach" "(" ( RefType Identifier | Deconstruction ) "in" Expr ")" Embedded .
func (p *parser) foreachStmt(start syntax.Mark) {
	p.Next()
	p.Expect(token.LParen)
	if p.atVarTuple() || p.At(token.LParen) && p.after(0) == kwIn {
		p.primary()
	} else {
		p.variable()
	}
	p.As(role.Target)
	p.Expect(kwIn)
	p.exprAs(role.Value)
	p.closeParenthesis()
	p.embedded(role.Then)
	p.Finish(start, tree.ForEach)
}

// Variable = [ "scoped" ] RefType Identifier .
func (p *parser) variable() {
	start := p.Mark()
	p.maybeScoped()
	p.refType()
	p.declaredName()
	p.Finish(start, tree.Local)
}

// Try = "try" Block { Catch } [ "finally" Block ] .
func (p *parser) tryStmt() {
	start := p.Mark()
	p.Next()
	p.block()
	if !p.At(kwCatch) && !p.At(kwFinally) {
		p.Expected("'catch' or 'finally'")
	}
	for p.At(kwCatch) {
		p.catchClause()
	}
	if p.Eat(kwFinally) {
		p.block()
	}
	p.Finish(start, tree.Try)
}

// Catch = "catch" [ "(" Type [ Identifier ] ")" ] [ "when" "(" Expr ")" ] Block .
func (p *parser) catchClause() {
	start := p.Mark()
	p.Next()
	if p.Eat(token.LParen) {
		if p.typeThenName(0) {
			p.variable()
			p.As(role.Target)
		} else {
			p.refType()
		}
		p.closeParenthesis()
	}
	if p.accept(p.AtSoft(softWhen), exceptionFilter) {
		p.parenthesized(role.Condition)
	}
	p.block()
	p.As(role.Then)
	p.Finish(start, tree.Catch)
}

// Jump = ( "return" | "throw" ) [ Expr ] ";" .
func (p *parser) jumpStmt(kind tree.Kind) {
	start := p.Mark()
	p.Next()
	if !p.At(token.Semicolon) {
		p.expr()
	}
	p.semicolon()
	p.Finish(start, kind)
}

// Yield = "yield" ( "return" Expr | "break" ) ";" .
func (p *parser) yieldStmt() {
	start := p.Mark()
	p.Needs(iterator)
	word := p.TakeWord()
	if !p.Eat(kwBreak) {
		p.Next()
		p.expr()
	}
	p.semicolon()
	p.Finish(start, tree.Statement).Word(word)
}

// Goto = ( "break" | "continue" | "goto" ( Identifier | "case" Expr | "default" ) ) ";" .
func (p *parser) gotoStmt() {
	start, keyword := p.Mark(), p.Tok
	p.Next()
	switch {
	case keyword.Kind != kwGoto, p.Eat(kwDefault):
	case p.Eat(kwCase):
		p.exprAs(role.Value)
	default:
		p.Ident().As(role.Label)
	}
	p.semicolon()
	p.Finish(start, tree.Statement).Word(keyword.Word)
}
