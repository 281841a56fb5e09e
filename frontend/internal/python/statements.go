package python

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

type parser struct {
	*syntax.Parser
	scope    *scope
	declared map[binding]bool
	built    map[syntax.Word]bool // the variables that were given something like a string
	quoting  bool                 // a string here may be a type in quotes
}

var (
	blockEnd     = token.SetOf(token.Dedent)
	statementEnd = token.SetOf(token.Newline, token.Semicolon, token.EOF)
	headerEnd    = token.SetOf(token.Newline, token.Colon)
)

// File = [ Docstring ] { Statement } .
func parse(kit *syntax.Parser, _ string) {
	lex(&kit.Lexer)
	kit.Begin()
	p := parser{Parser: kit, scope: &scope{kind: tree.Module}, declared: map[binding]bool{}, built: map[syntax.Word]bool{}}
	p.maybeDocstring()
	p.Items(token.SetOf(), "a statement", p.statement)
}

// Statement = CompoundStatement | SimpleStatements .
func (p *parser) statement() {
	start := p.Mark()
	switch {
	case p.At(token.At), p.At(kwDef), p.At(kwClass), p.atAsync(kwDef):
		p.definition()
	case p.At(kwIf):
		p.ifStmt()
	case p.At(kwWhile):
		p.whileStmt()
	case p.At(kwFor), p.atAsync(kwFor):
		p.forStmt()
	case p.At(kwTry):
		p.tryStmt()
	case p.At(kwWith), p.atAsync(kwWith):
		p.withStmt()
	case p.AtSoft(softMatch) && p.lineOpensBlock():
		p.matchStmt()
	case p.At(token.Indent):
		p.Error("unexpected indentation")
		p.indentedBlock(p.statement)
		p.Finish(start, tree.Block)
	default:
		p.simpleStatements()
	}
}

func (p *parser) atAsync(next token.Kind) bool { return p.AtSoft(softAsync) && p.Peek(1).Kind == next }

// maybeAsync returns the word "async" if it took one.
func (p *parser) maybeAsync() syntax.Word {
	if !p.AtSoft(softAsync) {
		return 0
	}
	p.Needs(coroutine)
	return p.TakeWord()
}

// lineOpensBlock tells the statement "match (x):" from the expression "match (x)".
func (p *parser) lineOpensBlock() bool {
	ahead := 1
	for !statementEnd[p.Peek(ahead).Kind] {
		ahead++
	}
	return p.Peek(ahead-1).Kind == token.Colon
}

// Suite = ":" ( SimpleStatements | Newline Indent Statement { Statement } Dedent ) .
func (p *parser) suite(as role.Role) {
	p.colon()
	start := p.Mark()
	documented := as == role.Body || as == role.Members
	if !p.Eat(token.Newline) {
		p.simpleStatements()
	} else {
		start = p.Mark()
		p.indentedBlock(func() {
			if !documented || !p.maybeDocstring() {
				p.statement()
			}
			documented = false
		})
	}
	p.FinishBefore(start, tree.Block, layout).As(as)
}

// layout is the tokens that end a block but are no part of its text.
var layout = token.SetOf(token.Newline, token.Dedent)

func (p *parser) colon() {
	p.SkipTo(headerEnd, "':'")
	p.Expect(token.Colon)
}

func (p *parser) indentedBlock(item func()) {
	if p.Expect(token.Indent) && p.Enter() {
		p.Items(blockEnd, "a statement", item)
		p.Eat(token.Dedent)
		p.Leave()
	}
}

func (p *parser) maybeDocstring() bool {
	if !p.At(token.String) || p.Peek(1).Kind != token.Newline {
		return false
	}
	p.embedDocTests()
	p.Leaf(tree.Literal).As(role.Doc)
	p.Next()
	return true
}

// finishCompound ends a statement where its last block's text does.
func (p *parser) finishCompound(start syntax.Mark, kind tree.Kind) syntax.Built {
	return p.FinishBefore(start, kind, layout)
}

// IfStmt = "if" NamedExpr Suite { "elif" NamedExpr Suite } [ "else" Suite ] .
func (p *parser) ifStmt() {
	start := p.Mark()
	for more := p.Expect(kwIf); more; more = p.Eat(kwElif) {
		p.namedExpr()
		p.As(role.Condition)
		p.suite(role.Then)
	}
	p.maybeElse()
	p.finishCompound(start, tree.If)
}

func (p *parser) maybeElse() {
	if p.Eat(kwElse) {
		p.suite(role.Else)
	}
}

// WhileStmt = "while" NamedExpr Suite [ "else" Suite ] .
func (p *parser) whileStmt() {
	start := p.Mark()
	p.Expect(kwWhile)
	p.namedExpr()
	p.As(role.Condition)
	p.suite(role.Then)
	p.maybeElse()
	p.finishCompound(start, tree.Loop)
}

// ForStmt = [ "async" ] "for" Targets "in" Exprs Suite [ "else" Suite ] .
func (p *parser) forStmt() {
	start := p.Mark()
	async := p.maybeAsync()
	p.Expect(kwFor)
	p.targets()
	p.bind(statementBinding)
	p.Expect(kwIn)
	p.exprs()
	p.As(role.Value)
	p.suite(role.Then)
	p.maybeElse()
	p.finishCompound(start, tree.ForEach).Word(async)
}

// TryStmt = "try" Suite ( Handler { Handler } [ "else" Suite ] [ "finally" Suite ] | "finally" Suite ) .
func (p *parser) tryStmt() {
	start := p.Mark()
	p.Expect(kwTry)
	p.suite(role.Then)
	if p.At(kwExcept) {
		for starred := p.Peek(1).Kind == token.Star; p.At(kwExcept); {
			p.handler(starred)
		}
		p.maybeElse()
	} else if !p.At(kwFinally) {
		p.Expected("'except' or 'finally'")
	}
	if p.Eat(kwFinally) {
		p.suite(role.None)
	}
	p.finishCompound(start, tree.Try)
}

// Handler = "except" [ [ "*" ] Expr [ "as" Name | "," Target | { "," Expr } ] ] Suite .
func (p *parser) handler(starred bool) {
	start := p.Mark()
	p.Expect(kwExcept)
	operator := token.None
	if starred {
		p.Needs(exceptStar)
		p.Expect(token.Star)
		operator = token.Star
	}
	if starred || !p.At(token.Colon) {
		p.caughtTypes()
	}
	p.suite(role.Then)
	p.finishCompound(start, tree.Catch).Operator(operator)
}

func (p *parser) caughtTypes() {
	start := p.Mark()
	p.expr()
	p.As(role.Type)
	switch {
	case p.At(token.Comma) && !p.commaNamesException():
		p.Needs(bareExceptTuple)
		p.As(role.None)
		p.tupleTail(start, p.expr)
		p.As(role.Type)
	case p.At(token.Comma):
		p.Needs(exceptComma)
		p.Next()
		p.expr()
		p.bind(temporaryBinding)
	case p.Eat(kwAs):
		p.name()
		p.bind(temporaryBinding)
	}
}

// commaNamesException tells Python 2's "except A, e" from Python 3.14's "except A, B".
// Where the version does not, it goes by the convention that a class has a capital.
func (p *parser) commaNamesException() bool {
	if p.Version == py27 || p.Version == py314 {
		return p.Version == py27
	}
	next := p.Peek(1)
	return next.Kind == token.LParen ||
		next.Kind == token.Ident && p.Peek(2).Kind == token.Colon && !startsWithCapital(p.Spelling(next.Word))
}

// WithStmt = [ "async" ] "with" ( WithItem { "," WithItem } | "(" WithItem { "," WithItem } [ "," ] ")" ) Suite .
func (p *parser) withStmt() {
	start := p.Mark()
	async := p.maybeAsync()
	p.Expect(kwWith)
	if p.atParenthesizedItems() {
		p.Needs(parenthesizedWith)
		p.Next()
		p.List(token.RParen, p.withItem)
	} else {
		for p.withItem(); p.Eat(token.Comma); p.withItem() {
			if p.Version != py27 {
				p.Needs(severalContexts)
			}
		}
	}
	p.suite(role.Then)
	p.finishCompound(start, tree.With).Word(async)
}

// atParenthesizedItems looks for the "as" that no parenthesized expression can hold.
func (p *parser) atParenthesizedItems() bool {
	if p.At(token.LParen) {
		for ahead := range p.Partner(0) {
			if p.Peek(ahead).Kind == kwAs {
				return true
			}
		}
	}
	return false
}

// WithItem = Expr [ "as" Target ] .
func (p *parser) withItem() {
	start := p.Mark()
	p.expr()
	p.As(role.Value)
	if p.Eat(kwAs) {
		p.target()
		p.bind(statementBinding)
	}
	p.Finish(start, tree.Pair)
}
