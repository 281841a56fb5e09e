package cpp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var statementWords = token.SetOf(kwIf, kwElse, kwFor, kwWhile, kwDo, kwSwitch, kwCase, kwDefault, kwReturn, kwCoReturn,
	kwBreak, kwContinue, kwGoto, kwTry, kwThrow, kwUsing, kwStaticAssert, kwAsm)

// Block = "{" { Statement } "}" .
func (p *parser) block() syntax.Built {
	start := p.Mark()
	if p.Expect(token.LBrace) {
		p.nested(func() { p.Items(closingBrace, "a statement", p.statement) })
		p.Expect(token.RBrace)
	}
	return p.Finish(start, tree.Block)
}

// statement leaves any number of nodes: none for a label or ";", several for a using-declaration.
func (p *parser) statement() {
	switch p.Tok.Kind {
	case token.LBrace:
		p.block()
	case token.Semicolon:
		p.Next()
	case kwIf:
		p.ifStatement()
	case kwWhile:
		p.headedStatement(tree.Loop)
	case kwSwitch:
		p.headedStatement(tree.Switch)
	case kwDo:
		p.doStatement()
	case kwFor:
		p.forStatement()
	case kwCase, kwDefault:
		p.caseLabel()
	case kwReturn, kwCoReturn:
		p.returnStatement()
	case kwBreak, kwContinue, kwGoto:
		p.jump()
	case kwTry:
		p.tryStatement()
	case token.Ident:
		p.namedStatement()
	case kwTemplate:
		if p.kind(1) == kwFor {
			p.expansionStatement()
		} else {
			p.declaration()
		}
	default:
		if !p.atStatementAttributes() || !p.skipAttributes() {
			p.simpleStatement()
		}
	}
}

func (p *parser) atStatementAttributes() bool {
	end := p.afterAttributes(0)
	return end > 0 && p.declarationAt(end, inDeclaration) == impossible
}

func (p *parser) namedStatement() {
	switch soft := p.Tok.Soft; {
	case p.kind(1) == token.Colon:
		p.advance(2)
		if p.At(token.RBrace) {
			p.Needs(trailingLabel)
		}
	case soft == softTry && p.kind(1) == token.LBrace:
		p.tryStatement()
	case soft == softForEach && p.kind(1) == token.LParen && p.kind(p.after(1)) != token.Semicolon:
		p.forEachMacro()
	case soft == softEmit && (p.kind(1) == token.Ident || p.kind(1) == kwThis || p.kind(1) == kwCast) &&
		!p.means(0, isType):
		p.Next()
	case p.atStatementMacro():
		p.statementMacro()
	case p.text(0) == "__label__":
		p.advance(1)
		for p.Eat(token.Ident) && p.Eat(token.Comma) {
		}
		p.semicolon()
	default:
		p.simpleStatement()
	}
}

// SimpleStatement = Declaration | Expr ";" .
func (p *parser) simpleStatement() {
	likely := p.declarationAt(0, inDeclaration)
	if likely == impossible {
		p.expr()
		p.semicolon()
		return
	}
	from := len(p.Nodes)
	p.declaration()
	if likely == possible && len(p.Nodes) > from {
		p.Last().Flag(cpptree.Guessed)
	}
}

var declarationWords = union(specifierWords, classKeys).With(kwUsing, kwNamespace, kwStaticAssert, kwAsm, kwTypeof)

// declarationAt tells whether a declaration, rather than an expression, starts at ahead.
func (p *parser) declarationAt(ahead int, where place) likelihood {
	kind, end := p.kind(ahead), ahead+1
	switch {
	case kind == kwExtension:
		return certainIf(p.kind(end) != token.LParen)
	case declarationWords[kind], p.atAttributeList(ahead):
		return certain
	case builtinTypes[kind]:
		if p.kind(end) != token.LParen {
			return certainIf(p.kind(end) != token.LBrace)
		}
		return p.groupDeclarationAt(end, true)
	case kind == kwTypename:
		end = p.afterName(end)
		if p.kind(end) != token.LParen && p.kind(end) != token.LBrace {
			return certain
		}
	case nameStart[kind]:
		end = p.afterName(ahead)
	default:
		return impossible
	}
	return p.declarationAfterName(ahead, end, where)
}

func (p *parser) declarationAfterName(first, end int, where place) likelihood {
	next := p.kind(end)
	switch {
	case next == token.Ident && end == first+1 && p.rank(first) >= capitalName:
		return p.declarationAfterCapitals(first, where)
	case next == token.Ident && where == inCondition:
		return certainIf(p.kind(end+1) == token.Assign || p.kind(end+1) == token.LBrace || p.kind(end+1) == token.Ident)
	case next == token.Ident, specifierWords[next], typeWords[next], p.atAttributeList(end):
		return certain
	case next == token.LParen && end == first+1 && p.kind(p.after(end)) == token.Ident && !p.startsLine(p.after(end)):
		return certainIf(p.rank(first) > plainName || isUpper(p.text(first)[0]))
	case next == token.LParen:
		return p.groupDeclarationAt(end, p.seemsType(end-1))
	case !pointerOps[next]:
		return impossible
	}
	name := p.afterPointers(end)
	if p.kind(name) == token.LParen {
		return p.groupDeclarationAt(name, p.seemsType(end-1))
	}
	if p.kind(name) != token.Ident && p.kind(name) != kwAttribute {
		return impossible
	}
	switch after := p.kind(name + 1); {
	case after == token.Assign, after == token.LBrace, after == token.Colon, after == token.Ident, after == kwAttribute,
		p.kind(name) == kwAttribute:
		return certain
	case where == inCondition || !declaratorEnders[after] || after == token.Greater ||
		after == token.RParen && !p.inMacroArgument:
		return impossible
	case p.seemsType(end-1) || p.kind(end-1) == token.Greater || name > end+1:
		return certain
	case next == token.AmpAmp || p.means(end-1, isValue) && after == token.LParen:
		return impossible
	}
	return possible
}

// declarationAfterCapitals tells "DWORD size(0);" from "_STD move(x);".
func (p *parser) declarationAfterCapitals(first int, where place) likelihood {
	end := p.afterName(first + 1)
	switch next := p.kind(end); {
	case next == token.LParen && (where == inCondition || end > first+2 || p.text(first)[0] == '_'):
		return impossible
	case next == token.Ident, specifierWords[next], typeWords[next]:
		return certain
	case pointerOps[next]:
		return certainIf(where != inCondition || p.kind(p.afterPointers(end)+1) == token.Assign)
	case where == inCondition:
		return certainIf(next == token.Assign || next == token.LBrace)
	}
	return certainIf(declaratorEnders[p.kind(end)] && end == first+2)
}

// groupDeclarationAt tells "T (*f)(int);" from "f(*p)(1);".
func (p *parser) groupDeclarationAt(open int, typed bool) likelihood {
	end := p.after(open)
	if !p.atPointerGroup(open) {
		return certainIf(typed && end == open+3 && p.kind(open+1) == token.Ident && p.kind(end) == token.Assign)
	}
	switch p.kind(end) {
	case token.LParen:
		return certainIf(typed || p.paramsAt(end) == certain && p.kind(end+1) != token.RParen ||
			p.kind(p.after(end)) == token.Assign)
	case token.LBracket:
		return certainIf(typed)
	case token.Semicolon, token.Assign:
		if p.atMemberPointer(open + 1) {
			return certain
		}
		// "to_time_t(&now);" is a call, whatever its name suggests.
		typed = typed && (p.kind(end) == token.Assign || p.kind(open+1) == token.Star && p.means(open-1, isType))
		return min(certainIf(typed && end == open+4 && p.kind(open+2) == token.Ident), possible)
	}
	return impossible
}

// substatement leaves one node for the statement that another governs, with the labels and macros before it.
func (p *parser) substatement(r role.Role) {
	start := p.Mark()
	if p.At(token.LBrace) {
		p.block().As(r)
		return
	}
	p.nested(func() {
		for more := true; more; {
			from := p.Position()
			more = p.At(kwCase) || p.At(kwDefault) || p.At(token.Ident) && p.kind(1) == token.Colon ||
				p.afterAttributes(0) > 0 || p.AtSoft(softEmit)
			p.statement()
			more = more && p.Position() > from && p.kind(-1) != token.Semicolon && p.kind(-1) != token.RBrace
		}
	})
	if len(p.Nodes) == start.Node || len(p.Nodes)-int(p.Last().Size) != start.Node || p.Last().Kind.HasModifiers() {
		p.Finish(start, tree.Block)
	}
	p.As(r)
}

// If = "if" ( [ "constexpr" ] Head | [ "!" ] "consteval" ) Statement [ "else" Statement ] .
func (p *parser) ifStatement() {
	chain := len(p.marks)
	for {
		p.marks = append(p.marks, p.Mark())
		p.Next()
		p.ifHead()
		p.substatement(role.Then)
		if !p.Eat(kwElse) {
			break
		}
		if !p.At(kwIf) {
			p.substatement(role.Else)
			break
		}
	}
	for last := len(p.marks) - 1; last >= chain; last-- {
		if built := p.Finish(p.marks[last], tree.If); last > chain {
			built.As(role.Else)
		}
	}
	p.marks = p.marks[:chain]
}

func (p *parser) ifHead() {
	if p.At(token.Bang) && p.kind(1) == kwConsteval {
		p.Next()
	}
	if p.eatIf(kwConsteval, constevalIf) {
		return
	}
	if !p.eatIf(kwConstexpr, constexprIf) && p.rank(0) > plainName {
		if p.kind(1) == token.LParen && p.rank(0) >= capitalName && p.kind(p.after(1)) == token.LParen {
			p.skipMacro()
		} else {
			p.setAside(1)
		}
	}
	p.head()
}

// Head = "(" [ InitStatement ] Condition ")" .
func (p *parser) head() {
	initialized := p.holdsSemicolon()
	p.Expect(token.LParen)
	if initialized {
		p.Needs(initStatement)
		p.initStatement()
	}
	p.condition()
	p.close(token.RParen)
}

// holdsSemicolon reports whether ";" stands directly inside the parenthesis here.
func (p *parser) holdsSemicolon() bool { return p.semicolonAfter(1, p.Partner(0)) > 0 }

func (p *parser) semicolonAfter(at, end int) int {
	for ; at < end; at++ {
		if kind := p.kind(at); kind == token.Semicolon {
			return at
		} else if kind.Opens() {
			at = p.after(at) - 1
		}
	}
	return 0
}

func (p *parser) initStatement() {
	if p.Eat(token.Semicolon) {
		return
	}
	if p.At(kwUsing) {
		p.Needs(aliasInInit)
	}
	from := len(p.Nodes)
	p.nested(p.simpleStatement)
	if len(p.Nodes) > from {
		p.As(role.Init)
	}
}

// Condition = Expr | Specifiers Declarator Initializer .
func (p *parser) condition() {
	if p.declarationAt(0, inCondition) == certain && p.kind(p.afterName(1)) != token.ColonColon && !p.atTypenameValue() {
		p.nested(p.singleDeclaration)
	} else {
		p.nested(p.expr)
	}
	p.As(role.Condition)
}

func (p *parser) atTypenameValue() bool {
	return p.At(kwTypename) && p.kind(p.afterName(1)) == token.RParen
}

func (p *parser) singleDeclaration() {
	s := specifiers{place: inCondition, start: p.Mark()}
	p.requiredType(&s)
	p.initDeclarator(&s, s.start)
}

// HeadedStatement = ( "while" | "switch" ) Head Statement .
func (p *parser) headedStatement(kind tree.Kind) {
	start := p.Mark()
	p.Next()
	p.head()
	p.substatement(role.Then)
	p.Finish(start, kind)
}

// Do = "do" Statement "while" "(" Expr ")" ";" .
func (p *parser) doStatement() {
	start := p.Mark()
	p.Next()
	p.substatement(role.Then)
	if p.Expect(kwWhile) {
		p.parenthesized(p.expr)
		p.As(role.Condition)
		p.semicolon()
	}
	p.Finish(start, tree.Loop)
}

// For = "for" "(" ( InitStatement [ Condition ] ";" [ Expr ] |
// [ InitStatement ] Declaration ":" InitializerClause ) ")" Statement .
func (p *parser) forStatement() {
	start, kind := p.Mark(), tree.Loop
	p.Next()
	p.Eat(kwCoAwait)
	end := p.Partner(0)
	first := p.semicolonAfter(1, end)
	ranged := end > 0 && (first == 0 || p.semicolonAfter(first+1, end) == 0)
	p.Expect(token.LParen)
	if ranged && first > 0 {
		p.Needs(rangeForInit)
	}
	if !ranged || first > 0 {
		p.initStatement()
	}
	if ranged {
		kind = tree.ForEach
		p.Needs(rangeFor)
		p.rangeClause(token.Colon)
	} else {
		p.loopClauses()
	}
	p.close(token.RParen)
	p.substatement(role.Then)
	p.Finish(start, kind)
}

func (p *parser) loopClauses() {
	if !p.At(token.Semicolon) {
		p.condition()
	}
	p.close(token.Semicolon)
	if !p.At(token.RParen) {
		p.nested(p.expr)
		p.As(role.Value)
	}
}

func (p *parser) rangeClause(separator token.Kind) {
	p.mention(cpptree.RangeFor)
	if p.kind(1) == separator && separator == token.Comma {
		p.Ident().Flag(tree.Written)
	} else {
		p.nested(p.singleDeclaration)
	}
	p.As(role.Target)
	p.Expect(separator)
	p.nested(p.exprOrList)
	p.As(role.Value)
}

// ForEachMacro = "foreach" "(" ( Declaration | Name ) "," Expr ")" Statement .
func (p *parser) forEachMacro() {
	start := p.Mark()
	p.advance(2)
	p.rangeClause(token.Comma)
	p.close(token.RParen)
	p.substatement(role.Then)
	p.Finish(start, tree.ForEach)
}

// CaseLabel = ( "case" Conditional [ "..." Conditional ] | "default" ) ":" .
func (p *parser) caseLabel() {
	start := p.Mark()
	if !p.Eat(kwDefault) {
		for p.Eat(kwCase) || p.Eat(token.Ellipsis) {
			p.assignment()
			p.As(role.Value)
		}
	}
	p.Expect(token.Colon)
	if p.At(token.RBrace) {
		p.Needs(trailingLabel)
	}
	p.Finish(start, tree.Case)
}

// Return = ( "return" | "co_return" ) [ Expr | BracedList ] ";" .
func (p *parser) returnStatement() {
	start := p.Mark()
	p.needsKeyword()
	word := p.TakeWord()
	if !p.At(token.Semicolon) {
		p.exprOrList()
		p.As(role.Value)
	}
	p.semicolon()
	p.Finish(start, tree.Return).Word(word)
}

// Jump = ( "break" | "continue" | "goto" ( Name | "*" Expr ) ) ";" .
func (p *parser) jump() {
	start, labeled := p.Mark(), p.At(kwGoto)
	word := p.TakeWord()
	if labeled && p.Eat(token.Star) {
		p.expr()
	} else if labeled {
		p.Expect(token.Ident)
	}
	p.semicolon()
	p.Finish(start, tree.Statement).Word(word)
}

// Try = "try" Block Handler { Handler } | "__try" Block [ "__except" "(" Expr ")" Block | "__finally" Block ] .
func (p *parser) tryStatement() {
	start, standard := p.Mark(), p.At(kwTry)
	p.Next()
	p.block().As(role.Then)
	if standard && !p.At(kwCatch) && p.rank(0) == plainName {
		p.Expected("'catch'")
	}
	p.handlers()
	p.Finish(start, tree.Try)
}

// Handler = "catch" "(" Param ")" Block .
func (p *parser) handlers() {
	for {
		start := p.Mark()
		switch {
		case p.Eat(kwCatch):
			p.parenthesized(p.param)
		case p.EatSoft(softExcept):
			p.parenthesized(p.expr)
			p.As(role.Condition)
		case !p.EatSoft(softFinally):
			return
		}
		p.block().As(role.Then)
		p.Finish(start, tree.Catch)
	}
}
