package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

var (
	statementStops = itemWords.With(token.Semicolon, token.RBrace, kwLet)
	conditionStops = token.SetOf(token.LBrace, token.RBrace, token.Semicolon, kwLet)
	armStops       = token.SetOf(token.Comma, token.RBrace)
)

// Block = "{" Statements "}" .
func (p *parser) block() syntax.Built { return p.blockFrom(p.Mark()) }

func (p *parser) blockFrom(start syntax.Mark) syntax.Built {
	outer, defined := p.place, len(p.defined)
	p.place = inBlock
	p.blocks++
	// No other file can call the macros of a block.
	if p.round == rounds || !p.skipGroup(token.LBrace) {
		p.bracketed(token.LBrace, func() { p.statements(braceEnd) })
	}
	p.blocks--
	p.place, p.defined = outer, p.defined[:defined]
	return p.Finish(start, tree.Block)
}

// Statements = { InnerAttribute } { { Attribute } Statement } .
func (p *parser) statements(end *token.Set) {
	p.afterInnerAttributes(func() {
		p.Items(end, "a statement", func() {
			if !p.maybePlainStatements() {
				p.attributed(p.statement)
			}
		})
	})
}

// Statement = ";" | Let | Item | Expr ";" | BlockExpr | Expr , the last only at the end of a block.
func (p *parser) statement(start syntax.Mark, modifiers mod.Set) {
	switch {
	case p.Eat(token.Semicolon):
	case p.At(kwLet), p.eatUnstable(p.At(kwSuper) && p.next() == kwLet, "super let"):
		p.let(start)
	case p.atItem():
		p.item(start, modifiers)
	default:
		closed := p.statementExpr()
		switch {
		case p.Eat(token.Semicolon):
		case closed || p.At(token.RBrace) || p.inMacro && p.AtAny(closers) || p.origins != nil && p.At(token.EOF):
			p.As(role.Value)
		default:
			p.endStatement()
		}
	}
}

func (p *parser) endStatement() {
	if !p.Expect(token.Semicolon) {
		p.SkipWhile("';'", func() bool { return !p.AtAny(statementStops) && (!p.inMacro || !p.AtAny(closers)) })
		p.Eat(token.Semicolon)
	}
}

// statementExpr parses an expression at the start of a statement or arm, where one that ends in a block
// stops there unless "." or "?" follows. It reports whether that happened.
func (p *parser) statementExpr() (closed bool) {
	if !p.atBlockExpr() {
		p.expr()
		return false
	}
	start := p.Mark()
	p.atom()
	if !p.At(token.Dot) && !p.At(token.Question) {
		return true
	}
	p.postfixes(start)
	p.operators(start, assignLevel)
	return false
}

func (p *parser) atBlockExpr() bool {
	switch p.Tok.Kind {
	case token.LBrace, kwIf, kwMatch, kwLoop, kwWhile, kwFor, lifetime:
		return true
	case kwUnsafe, kwConst:
		return p.next() == token.LBrace
	}
	end := p.macroPathEnd()
	return end > 0 && p.Peek(end+1).Kind == token.LBrace || p.AtSoft(softTry) && p.atKeywordBlock()
}

// Let = "let" Pattern [ ":" Type ] [ "=" Expr [ "else" Block ] ] ";" .
func (p *parser) let(start syntax.Mark) {
	word := p.Tok.Word
	p.letHead()
	p.endStatement()
	p.Finish(start, tree.Statement).Word(word)
}

func (p *parser) letHead() {
	p.Expect(kwLet)
	p.pattern()
	p.As(role.Target)
	p.maybeAnnotation()
	if p.maybeValue() && p.Eat(kwElse) {
		p.block().As(role.Else)
	}
}

// header parses the expression between a keyword and its block.
func (p *parser) header(as role.Role) {
	p.enclosed(func() {
		p.noStruct = true
		if as == role.Condition {
			p.condition(letChain)
		} else {
			p.expr()
		}
	})
	p.As(as)
	p.SkipWhile("'{'", func() bool { return !p.AtAny(conditionStops) && (!p.inMacro || !p.AtAny(closers)) })
}

// Condition = ( Expr | LetTest ) { "&&" ( Expr | LetTest ) } . Joining a LetTest to anything needs chaining.
func (p *parser) condition(chaining feature) {
	start := p.Mark()
	tests, operands := 0, 0
	for more := true; more; more = p.Eat(token.AmpAmp) {
		if p.At(kwLet) {
			p.letTest()
			tests++
		} else {
			p.binary(comparisonLevel)
		}
		operands++
		if operands > 1 {
			p.Finish(start, tree.Binary).Operator(token.AmpAmp)
		}
	}
	if tests == 0 {
		p.operators(start, assignLevel)
	} else if operands > 1 {
		p.needsAt(chaining, p.Last().Span)
	}
}

// LetTest = "let" Pattern "=" Expr , which stops at "&&" and "||".
func (p *parser) letTest() {
	start := p.Mark()
	p.Expect(kwLet)
	p.pattern()
	p.As(role.Target)
	p.Expect(token.Assign)
	p.binary(comparisonLevel)
	p.As(role.Value)
	p.Finish(start, tree.TypeTest)
}

// If = "if" Condition Block { "else" "if" Condition Block } [ "else" Block ] .
func (p *parser) ifExpr() {
	start := p.Mark()
	for p.Eat(kwIf) {
		p.header(role.Condition)
		p.block().As(role.Then)
		if !p.Eat(kwElse) {
			break
		}
		if !p.At(kwIf) {
			p.block().As(role.Else)
			break
		}
	}
	p.Finish(start, tree.If)
}

// Loop = ( "loop" | "while" Condition | "for" Pattern "in" Expr ) Block .
func (p *parser) loop() {
	start, kind := p.Mark(), tree.Loop
	switch {
	case p.Eat(kwWhile):
		p.header(role.Condition)
	case p.Eat(kwFor):
		kind = tree.ForEach
		p.eatUnstable(p.AtSoft(softAwait) && p.next() != kwIn, "for await")
		p.pattern()
		p.As(role.Target)
		p.Expect(kwIn)
		p.header(role.Value)
	default:
		p.Expect(kwLoop)
	}
	p.block().As(role.Then)
	p.Finish(start, kind)
}

// Labeled = Label ":" ( Loop | Block ) .
func (p *parser) labeled() {
	p.Expect(lifetime)
	p.Expect(token.Colon)
	if p.At(token.LBrace) {
		p.block()
	} else {
		p.loop()
	}
	p.Last().Flags |= rusttree.Labeled
}

// Match = "match" Expr Arms .
func (p *parser) match() {
	start := p.Mark()
	p.Expect(kwMatch)
	p.header(role.Value)
	p.arms(start)
}

// Arms = "{" { InnerAttribute } { { Attribute } Arm } "}" .
func (p *parser) arms(start syntax.Mark) {
	p.bracketed(token.LBrace, func() {
		p.afterInnerAttributes(func() {
			p.Items(braceEnd, "a match arm", func() { p.element(p.arm) })
		})
	})
	p.Finish(start, tree.Switch)
}

// Arm = GuardedPattern "=>" ( Expr "," | BlockExpr [ "," ] ) .
func (p *parser) arm() {
	start := p.Mark()
	p.guardedPattern()
	closed := false
	if p.At(token.FatArrow) || !p.hasNeverPattern(start) {
		p.Expect(token.FatArrow)
		p.element(func() {
			closed = p.statementExpr()
			p.As(role.Then)
		})
	}
	p.Finish(start, tree.Case)
	if !closed {
		p.SkipTo(armStops, "',' or '}'")
	}
	p.Eat(token.Comma)
}

// hasNeverPattern reports whether the pattern at start holds a "!", after which an arm needs no body.
func (p *parser) hasNeverPattern(start syntax.Mark) bool {
	isNever := func(n tree.Raw) bool { return n.Kind == tree.Keyword && p.Source(n.Span) == "!" }
	return slices.ContainsFunc(p.Nodes[start.Node:], isNever)
}

// GuardedPattern = Pattern [ "if" Condition ] .
func (p *parser) guardedPattern() {
	p.pattern()
	p.As(role.Target)
	if p.Eat(kwIf) {
		p.condition(feature{})
		p.As(role.Condition)
	}
}
