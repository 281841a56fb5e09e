package python

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// SimpleStatements = SimpleStatement { ";" SimpleStatement } [ ";" ] Newline .
func (p *parser) simpleStatements() {
	for p.simpleStatement(); p.Eat(token.Semicolon) && !p.At(token.Newline); {
		p.simpleStatement()
	}
	damaged := !p.At(token.Newline)
	p.skipLine()
	// The block under a damaged header is not a second error.
	if damaged && p.At(token.Indent) {
		p.indentedBlock(p.statement)
	}
}

func (p *parser) skipLine() {
	p.SkipWhile("the end of the line", func() bool { return !p.AtAny(layout) })
	p.Eat(token.Newline)
}

func (p *parser) simpleStatement() {
	switch {
	case p.At(kwReturn):
		p.returnStmt()
	case p.At(kwPass), p.At(kwBreak), p.At(kwContinue):
		p.Leaf(tree.Statement)
	case p.At(kwRaise):
		p.raiseStmt()
	case p.At(kwImport):
		p.importStmt()
	case p.At(kwFrom):
		p.fromImport()
	case p.At(kwAssert):
		p.assertStmt()
	case p.At(kwDel):
		p.delStmt()
	case p.At(kwGlobal), p.AtSoft(softNonlocal) && p.Peek(1).Kind == token.Ident:
		p.scopeStmt()
	case p.AtSoft(softType) && p.Peek(1).Kind == token.Ident:
		p.typeAlias()
	case p.AtSoft(softPrint) && p.operandFollows():
		p.printStmt()
	case p.AtSoft(softExec) && p.operandFollows():
		p.execStmt()
	default:
		p.assignmentOrExpr()
	}
}

// ReturnStmt = "return" [ Exprs ] .
func (p *parser) returnStmt() {
	start := p.Mark()
	p.Expect(kwReturn)
	if !p.AtAny(statementEnd) {
		p.result()
	}
	p.Finish(start, tree.Return)
}

// RaiseStmt = "raise" [ Expr [ "from" Expr | "," Expr [ "," Expr ] ] ] .
func (p *parser) raiseStmt() {
	start := p.Mark()
	p.Expect(kwRaise)
	if !p.AtAny(statementEnd) {
		p.expr()
		if p.At(kwFrom) {
			p.Needs(raiseFrom)
			p.Next()
			p.expr()
		} else if p.At(token.Comma) {
			p.Needs(raiseComma)
			p.moreExprs(2)
		}
	}
	p.Finish(start, tree.Throw)
}

func (p *parser) moreExprs(most int) {
	for ; most > 0 && p.Eat(token.Comma); most-- {
		p.expr()
	}
}

// AssertStmt = "assert" Expr [ "," Expr ] .
func (p *parser) assertStmt() {
	start := p.Mark()
	word := p.TakeWord()
	p.expr()
	p.As(role.Condition)
	p.moreExprs(1)
	p.Finish(start, tree.Statement).Word(word)
}

// DelStmt = "del" Targets .
func (p *parser) delStmt() {
	start := p.Mark()
	word := p.TakeWord()
	p.targets()
	p.bind(deletion)
	p.Finish(start, tree.Statement).Word(word)
}

// ScopeStmt = ( "global" | "nonlocal" ) Name { "," Name } .
func (p *parser) scopeStmt() {
	start := p.Mark()
	if p.AtSoft(softNonlocal) {
		p.Needs(nonlocalStatement)
	}
	word := p.TakeWord()
	for p.name(); p.Eat(token.Comma); {
		p.name()
	}
	p.Finish(start, tree.Directive).Word(word)
}

// operandFollows tells Python 2's "print x" from what Python 3 also reads: "print (x)", "print -x", "print >>f, x".
func (p *parser) operandFollows() bool {
	switch next := p.Peek(1).Kind; next {
	case token.LParen, token.Plus, token.Minus, token.Star:
		return false
	case token.LBracket:
		return p.Peek(p.Partner(1)+1).Kind != token.Assign
	case kwNot:
		return p.Peek(2).Kind != kwIn
	default:
		return exprStart[next]
	}
}

// PrintStmt = "print" Exprs .
func (p *parser) printStmt() {
	start := p.Mark()
	p.Needs(printStatement)
	word := p.TakeWord()
	p.exprs()
	p.Finish(start, tree.Statement).Word(word)
}

// ExecStmt = "exec" Expr [ "in" Expr [ "," Expr ] ] .
func (p *parser) execStmt() {
	start := p.Mark()
	p.Needs(execStatement)
	word := p.TakeWord()
	p.expr()
	p.moreExprs(1)
	p.Finish(start, tree.Statement).Word(word)
}

// Assignment = Targets "=" { Targets "=" } Value | Target ":" Expr [ "=" Value ] | Target Operator Value .
func (p *parser) assignmentOrExpr() {
	start := p.Mark()
	p.value()
	operator := p.Tok.Kind
	switch {
	case p.At(token.Assign):
		for p.At(token.Assign) {
			p.bind(statementBinding)
			p.Next()
			p.value()
		}
		p.As(role.Value)
		p.noteAssignment()
	case p.At(token.Colon):
		p.annotatedTail()
		operator = token.Assign
	case operator.IsAssignment():
		if operator == token.AtAssign {
			p.Needs(matrixProduct)
		}
		p.bindSingle(temporaryBinding)
		p.Next()
		p.value()
		p.As(role.Value)
	default:
		return
	}
	p.Finish(start, tree.Assign).Operator(operator)
}

func (p *parser) annotatedTail() {
	p.Needs(variableAnnotation)
	p.bindSingle(statementBinding)
	p.Expect(token.Colon)
	p.annotation()
	if p.Eat(token.Assign) {
		p.value()
		p.As(role.Value)
	}
}

// ImportStmt = "import" DottedName [ "as" Name ] { "," DottedName [ "as" Name ] } .
func (p *parser) importStmt() {
	start := p.Mark()
	p.Expect(kwImport)
	for p.importItem(p.dottedName); p.Eat(token.Comma); {
		p.importItem(p.dottedName)
	}
	p.Finish(start, tree.Import)
}

// FromImport = "from" ModulePath "import" ( "*" | Names | "(" Names [ "," ] ")" ) .
func (p *parser) fromImport() {
	start := p.Mark()
	p.Expect(kwFrom)
	p.modulePath()
	p.Expect(kwImport)
	item := func() { p.importItem(func() { p.name() }) }
	switch {
	case p.At(token.Star):
		p.Leaf(tree.ImportItem).Operator(token.Star)
	case p.Eat(token.LParen):
		if p.At(token.RParen) {
			p.Expected("a name")
		}
		p.List(token.RParen, item)
	default:
		for item(); p.Eat(token.Comma); {
			item()
		}
	}
	p.Finish(start, tree.Import)
}

// ModulePath = { "." } DottedName | "." { "." } .
func (p *parser) modulePath() {
	start := p.Mark()
	dots := 0
	for ; p.At(token.Dot) || p.At(token.Ellipsis); p.Next() {
		dots += len(p.Tok.Kind.String())
	}
	if dots == 0 {
		p.name()
	} else {
		p.Finish(start, tree.Keyword).Word(p.Intern(strings.Repeat(".", dots)))
	}
	if dots > 0 && !p.At(kwImport) {
		p.member(start)
	}
	p.dottedTail(start)
	p.As(role.Path)
}

func (p *parser) importItem(path func()) {
	start := p.Mark()
	path()
	p.As(role.Path)
	if p.Eat(kwAs) {
		p.name().As(role.Alias)
	}
	p.Finish(start, tree.ImportItem)
}

// DottedName = Name { "." Name } .
func (p *parser) dottedName() {
	start := p.Mark()
	p.name()
	p.dottedTail(start)
}

func (p *parser) dottedTail(start syntax.Mark) {
	for p.Eat(token.Dot) {
		p.member(start)
	}
}
