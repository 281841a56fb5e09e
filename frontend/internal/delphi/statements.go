package delphi

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var (
	// blockEnd also holds what starts a declaration, so that a missing "end" spoils one routine only.
	blockEnd   = routineStart.With(kwEnd, kwClass, kwInitialization, kwFinalization, kwImplementation)
	repeatEnd  = blockEnd.With(kwUntil)
	tryEnd     = blockEnd.With(kwExcept, kwFinally)
	choicesEnd = blockEnd.With(kwElse)

	statementEnd     = tryEnd.With(token.Semicolon, token.EOF, kwUntil, kwElse)
	statementAnchors = statementEnd.With(kwBegin, kwIf, kwCase, kwFor, kwWhile, kwRepeat, kwTry, kwWith, kwRaise, kwAsm)
	headerAnchors    = statementAnchors.With(kwThen, kwDo, kwOf)
)

// Block = "begin" Statements "end" | AsmStmt .
func (p *parser) block() {
	if p.At(kwAsm) {
		p.asmStmt()
		return
	}
	start := p.Mark()
	if p.Expect(kwBegin) {
		p.statements(blockEnd)
	}
	p.Expect(kwEnd)
	p.Finish(start, tree.Block)
}

// Statements = Statement { ";" Statement } .
func (p *parser) statements(end *token.Set) {
	if !p.Enter() {
		return
	}
	outer := p.scope
	p.place = inRoutine
	p.Items(end, "a statement", func() {
		p.statement()
		p.endStatement(end)
	})
	p.scope = outer
	p.Leave()
}

// statementsAs makes a Block of statements that have no "begin" of their own.
func (p *parser) statementsAs(as role.Role, end *token.Set) {
	start := p.Mark()
	p.statements(end)
	p.Finish(start, tree.Block).As(as)
}

func (p *parser) endStatement(end *token.Set) {
	p.inactiveStatements()
	if p.Eat(token.Semicolon) || p.AtAny(end) || p.At(token.EOF) || p.atOtherwise() {
		return
	}
	p.Expected("';'")
	if !p.At(token.Ident) {
		p.SkipTo(statementAnchors, "';'")
	}
}

// inactiveStatements reads the branches that stand for one statement, or for a part of its "else" chain.
func (p *parser) inactiveStatements() {
	if p.AtInactive() {
		p.Inactive(func() {
			p.Eat(kwElse)
			p.statement()
			p.Eat(token.Semicolon)
		})
	}
}

// governed takes the one statement, perhaps empty, that follows "then", "else", "do" or a label.
func (p *parser) governed(as role.Role) {
	p.inactiveStatements()
	nodes := len(p.Nodes)
	if p.At(kwBegin) {
		p.block()
	} else if p.Enter() {
		p.statement()
		p.Leave()
	}
	if len(p.Nodes) > nodes {
		p.As(as)
	}
}

// Statement = { Label ":" } [ Block | IfStmt | CaseStmt | ForStmt | WhileStmt | RepeatStmt | WithStmt | TryStmt
//
//	| RaiseStmt | "goto" Label | InlineDeclaration | SimpleStmt ] .
func (p *parser) statement() {
	for (p.At(token.Ident) || p.At(token.Number)) && p.Peek(1).Kind == token.Colon {
		start := p.Mark()
		p.label()
		p.Next()
		p.Finish(start, tree.Labeled)
	}
	switch p.Tok.Kind {
	case kwBegin, kwAsm:
		p.block()
	case kwIf:
		p.ifStmt()
	case kwCase:
		p.caseStmt()
	case kwFor:
		p.forStmt()
	case kwWhile:
		p.whileStmt()
	case kwRepeat:
		p.repeatStmt()
	case kwWith:
		p.withStmt()
	case kwTry:
		p.tryStmt()
	case kwRaise:
		p.raiseStmt()
	case kwGoto:
		start := p.Mark()
		word := p.TakeWord()
		p.label()
		p.Finish(start, tree.Statement).Word(word)
	case kwVar, kwConst:
		p.inlineDeclaration()
	default:
		if p.AtAny(expressionStart) && !p.AtAny(routineStart) {
			p.simpleStmt()
		}
	}
}

// Label = Name | Number .
func (p *parser) label() {
	if !p.Eat(token.Number) {
		p.Ident().As(role.Label)
	}
}

// SimpleStmt = Designator [ ":=" Expr ] .
func (p *parser) simpleStmt() {
	start := p.Mark()
	p.factor()
	operator := p.Tok.Kind
	if operator != token.ColonAssign && (operator == token.Assign || !operator.IsAssignment()) {
		if kind := p.Last().Kind; kind == tree.Literal || kind == tree.List || kind == tree.Unary {
			p.ErrorAt(p.Last().Span, "this expression is no statement")
		}
		return
	}
	if operator != token.ColonAssign {
		p.Preview("Free Pascal's compound assignment")
	}
	p.assigned()
	target := p.Peek(-1)
	p.Next()
	p.exprAs(role.Value)
	switch p.Last().Kind {
	case tree.Ident, tree.Member, tree.Generic, tree.Unary:
		p.Intern(delphitree.Assigned(p.Spelling(target.Word)))
	}
	p.Finish(start, tree.Assign).Operator(operator)
}

// assigned makes the expression that was built last a target.
func (p *parser) assigned() {
	switch target := p.Last().As(role.Target); target.Kind {
	case tree.Ident:
		target.Flag(tree.Written)
	case tree.Member:
		p.Nodes[len(p.Nodes)-2].Flags |= tree.Written
	case tree.Literal, tree.List:
		p.ErrorAt(target.Span, "nothing can be assigned to this")
	}
}

// InlineDeclaration = "var" Name { "," Name } [ ":" Type ] [ ":=" Expr ] | "const" Name [ ":" Type ] "=" Expr .
func (p *parser) inlineDeclaration() {
	start := p.Mark()
	p.Needs(inlineDeclaration)
	modifiers, operator := mod.Set(0), token.ColonAssign
	if p.At(kwConst) {
		modifiers, operator = mod.Const, token.Assign
	}
	p.Next()
	p.attributes()
	kind := p.variableNames(tree.Local)
	typed := p.Eat(token.Colon)
	if typed {
		p.typeAs(role.Type)
	}
	switch {
	case typed && modifiers == mod.Const:
		p.Expect(operator)
		p.initialValue()
	case !typed || p.At(operator):
		p.Expect(operator)
		p.exprAs(role.Value)
	}
	p.Finish(start, kind).With(modifiers)
}

// endHeader takes the keyword between a statement's header and what it governs.
func (p *parser) endHeader(keyword token.Kind) {
	if !p.Expect(keyword) {
		p.SkipTo(headerAnchors, "the rest of the statement")
		p.Eat(keyword)
	}
}

// IfStmt = "if" Expr "then" Statement { "else" "if" Expr "then" Statement } [ "else" Statement ] .
func (p *parser) ifStmt() {
	start := p.Mark()
	for p.Eat(kwIf) {
		p.exprAs(role.Condition)
		p.endHeader(kwThen)
		p.governed(role.Then)
		p.inactiveStatements()
		if !p.Eat(kwElse) {
			break
		}
		p.inactiveStatements()
		if !p.At(kwIf) {
			p.governed(role.Else)
			break
		}
	}
	p.Finish(start, tree.If)
}

// CaseStmt = "case" Expr "of" Choice { ";" Choice } [ ";" ] [ "else" Statements ] "end" .
func (p *parser) caseStmt() {
	start := p.Mark()
	p.Expect(kwCase)
	p.exprAs(role.Value)
	p.endHeader(kwOf)
	p.Items(choicesEnd, "a case label", p.choice)
	if p.Eat(kwElse) {
		p.statementsAs(role.Else, blockEnd)
	}
	p.Expect(kwEnd)
	p.Finish(start, tree.Switch)
}

// Choice = CaseLabels Statement .
func (p *parser) choice() {
	if p.takeForeign(p.atOtherwise(), "otherwise") {
		p.statementsAs(role.Else, blockEnd)
		return
	}
	if start := p.Mark(); p.AtAny(expressionStart) {
		p.caseLabels()
		p.governed(role.Then)
		p.Finish(start, tree.Case)
	}
	p.endStatement(choicesEnd)
}

// CaseLabels = Element { "," Element } ":" .
func (p *parser) caseLabels() {
	for more := true; more; more = p.Eat(token.Comma) {
		p.element()
		p.As(role.Target)
	}
	p.Expect(token.Colon)
}

// ForStmt = "for" ( Name | "var" Name [ ":" Type ] ) ( ":=" Expr ( "to" | "downto" ) | "in" ) Expr "do" Statement .
func (p *parser) forStmt() {
	start := p.Mark()
	word := p.TakeWord()
	variable := p.Mark()
	declares := p.loopVariable()
	if p.At(kwIn) {
		if declares {
			p.Finish(variable, tree.Local).As(role.Target)
		}
		p.Needs(forIn)
		p.Next()
		p.exprAs(role.Value)
		p.loopBody()
		p.Finish(start, tree.ForEach)
		return
	}
	p.Expect(token.ColonAssign)
	p.exprAs(role.Value)
	if declares {
		p.Finish(variable, tree.Local).As(role.Init)
	} else {
		p.Finish(variable, tree.Assign).Operator(token.ColonAssign).As(role.Init)
	}
	if !p.Eat(kwDownto) {
		p.Expect(kwTo)
	}
	p.exprAs(role.Condition)
	p.loopBody()
	p.Finish(start, tree.Loop).Word(word)
}

// loopVariable reports whether the loop declares its variable, whose node is then left to finish.
func (p *parser) loopVariable() bool {
	if !p.At(kwVar) {
		if p.At(token.Ident) && p.Peek(1).Kind != token.Dot {
			p.name()
		} else {
			p.qualifiedName()
		}
		p.assigned()
		return false
	}
	p.Needs(inlineDeclaration)
	p.Next()
	p.declaredName()
	if p.Eat(token.Colon) {
		p.typeAs(role.Type)
	}
	return true
}

func (p *parser) loopBody() {
	p.endHeader(kwDo)
	p.governed(role.Then)
}

// WhileStmt = "while" Expr "do" Statement .
func (p *parser) whileStmt() {
	start := p.Mark()
	word := p.TakeWord()
	p.exprAs(role.Condition)
	p.loopBody()
	p.Finish(start, tree.Loop).Word(word)
}

// RepeatStmt = "repeat" Statements "until" Expr .
func (p *parser) repeatStmt() {
	start := p.Mark()
	word := p.TakeWord()
	p.statementsAs(role.Then, repeatEnd)
	if p.Expect(kwUntil) {
		p.exprAs(role.Condition)
	}
	p.Finish(start, tree.Loop).Word(word)
}

// WithStmt = "with" Expr { "," Expr } "do" Statement .
func (p *parser) withStmt() {
	start, hadResult := p.Mark(), p.hasResult
	for more := p.Eat(kwWith); more; more = p.Eat(token.Comma) {
		p.exprAs(role.Value)
		p.hasResult = false // the subject may have a member of that name
	}
	p.loopBody()
	p.hasResult = hadResult
	p.Finish(start, tree.With)
}

// TryStmt = "try" Statements ( "finally" Statements | "except" ( Handlers | Statements ) ) "end" .
func (p *parser) tryStmt() {
	start := p.Mark()
	p.Expect(kwTry)
	p.statementsAs(role.Then, tryEnd)
	switch {
	case p.At(kwExcept) && p.Peek(1).Soft == softOn && p.Peek(2).Kind == token.Ident:
		p.Next()
		p.Items(choicesEnd, "'on'", p.handler)
	case p.Eat(kwExcept):
		p.statementsAs(role.None, choicesEnd)
	case p.Eat(kwFinally):
		p.statementsAs(role.None, blockEnd)
	default:
		p.Expected("'except' or 'finally'")
	}
	if p.Eat(kwElse) {
		p.statementsAs(role.Else, blockEnd)
	}
	p.Expect(kwEnd)
	p.Finish(start, tree.Try)
}

// Handler = "on" [ Name ":" ] TypeName "do" Statement .
func (p *parser) handler() {
	if start := p.Mark(); p.EatSoft(softOn) {
		variable, named := p.Mark(), p.Peek(1).Kind == token.Colon
		if named {
			p.declaredName()
			p.Next()
		}
		p.typeName()
		p.As(role.Type)
		if named {
			p.Finish(variable, tree.Local)
		}
		p.loopBody()
		p.Finish(start, tree.Catch)
	}
	p.endStatement(choicesEnd)
}

// RaiseStmt = "raise" [ Expr [ "at" Expr ] ] .
func (p *parser) raiseStmt() {
	start := p.Mark()
	p.Next()
	if !p.AtAny(statementEnd) {
		p.exprAs(role.Value)
		if p.maybeOperand(softAt, role.None) && p.takeForeign(p.At(token.Comma), "frame in a raise") {
			p.expr()
		}
	}
	p.Finish(start, tree.Throw)
}
