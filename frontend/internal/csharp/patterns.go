package csharp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var relationalOperators = token.SetOf(token.Less, token.LessEqual, token.Greater, token.GreaterEqual)

// TypeTest = Binary "is" Pattern .
func (p *parser) typeTest(start syntax.Mark) {
	p.As(role.Value)
	p.Next()
	p.pattern(shiftLevel)
	target := p.Last().As(role.Target)
	if target.Kind == tree.Literal || target.Kind == tree.Keyword && p.kind(-1) != kwType && p.kind(-1) != token.Ident {
		p.NeedsAt(patternMatching, target.Span)
	}
	p.Finish(start, tree.TypeTest)
}

// SwitchExpr = Range "switch" "{" [ Arm { "," Arm } [ "," ] ] "}" .
// Arm = Pattern [ "when" Expr ] "=>" Expr .
func (p *parser) switchExpr(start syntax.Mark) {
	p.As(role.Value)
	p.accept(true, switchExpression)
	if p.Expect(token.LBrace) {
		p.List(token.RBrace, func() {
			arm := p.Mark()
			p.casePattern()
			if p.EatSoft(softWhen) {
				p.nested(false, func() { p.rightChain(false) })
				p.As(role.Condition)
			}
			p.Expect(token.FatArrow)
			p.exprAs(role.Then)
			p.Finish(arm, tree.Case)
		})
	}
	p.Finish(start, tree.Switch).Operator(token.FatArrow)
}

func (p *parser) casePattern() {
	p.subpattern()
	p.As(role.Target)
	if p.kind(-1) == kwType {
		p.NeedsAt(typePattern, p.Last().Span)
	}
}

// subpattern parses a pattern where no operator around it competes for its constants.
func (p *parser) subpattern() { p.pattern(coalescingLevel) }

// Pattern = Conjunction { "or" Conjunction } .
// Conjunction = Negation { "and" Negation } . Constants hold operators of at least the given level.
func (p *parser) pattern(least uint8) {
	p.nested(true, func() {
		p.joinedPatterns(softOr, func() {
			p.joinedPatterns(softAnd, func() { p.negatedPattern(least) })
		})
	})
}

func (p *parser) joinedPatterns(joiner syntax.Soft, operand func()) {
	start := p.Mark()
	operand()
	if !p.AtSoft(joiner) {
		return
	}
	word := p.Tok.Word
	for p.accept(p.AtSoft(joiner), logicalPattern) {
		operand()
	}
	p.Finish(start, tree.Pattern).Word(word)
}

// Negation = { "not" } PrimaryPattern .
func (p *parser) negatedPattern(least uint8) {
	start, word := p.Mark(), p.Tok.Word
	negated := false
	for p.accept(p.AtSoft(softNot) && p.startsPattern(1), logicalPattern) {
		negated = true
	}
	p.primaryPattern(least)
	if negated {
		p.Finish(start, tree.Pattern).Word(word)
	}
}

func (p *parser) startsPattern(at int) bool {
	next := p.kind(at)
	return exprStart[next] || relationalOperators[next] || next == token.LBrace
}

// PrimaryPattern = "_" | "var" Designation | RelationalOperator Expr | RecursivePattern | Type [ Identifier ] | Expr .
func (p *parser) primaryPattern(least uint8) {
	start := p.Mark()
	switch operator, width := p.operatorHere(); {
	case relationalOperators[operator]:
		p.Needs(relationalPattern)
		p.takeOperator(operator, width)
		p.binary(shiftLevel)
		p.Finish(start, tree.Unary).Operator(operator)
	case p.AtSoft(softDiscard) && p.typeEnd(0) == 1:
		p.Leaf(tree.Keyword)
	case p.accept(p.AtSoft(softVar) && (p.kind(1) == token.LParen || p.kind(1) == token.Ident), patternMatching):
		p.designation()
	case operator == token.LBrace, operator == token.LBracket, operator == token.LParen && p.atPositionalPattern():
		p.recursivePattern(start)
	case p.atTypePattern():
		p.typeAt(tested)
		p.typedPattern(start)
	default:
		p.binary(least)
	}
}

// atPositionalPattern tells "(a, b)" and "(a or b)" from the constants "(int)a" and "(a + b) * c", and from "(int,
// int)[]".
func (p *parser) atPositionalPattern() bool {
	closer := p.Partner(0)
	if closer == 0 {
		return true
	}
	next := p.kind(closer + 1)
	if next == token.Dot || next == token.LBracket || levels[next] >= shiftLevel && next != kwSwitch {
		return false
	}
	return !p.atCast() || next == token.Ident && !p.atDesignation(closer+1)
}

func (p *parser) atTypePattern() bool {
	found := p.scanType(0, tested, 0)
	if found.end == 0 || p.AtSoft(softNameof) && p.kind(1) == token.LParen {
		return false
	}
	next := p.kind(found.end)
	return found.certain && next != token.Dot || next == token.LBrace || next == token.LParen || p.atDesignation(found.end)
}

// atDesignation reports whether the name at the position is the variable of a pattern, rather than a word that goes on.
func (p *parser) atDesignation(at int) bool {
	switch name := p.Peek(at); name.Soft {
	case softWhen, softAnd, softOr:
		next := p.kind(at + 1)
		return !p.startsPattern(at+1) || next == token.LBrace && name.Soft == softWhen
	default:
		return name.Kind == token.Ident && !p.atQueryWord(at)
	}
}

func (p *parser) typedPattern(start syntax.Mark) {
	switch {
	case p.At(token.LParen), p.At(token.LBrace):
		p.As(role.Type)
		p.recursivePattern(start)
	case p.atDesignation(0):
		p.Needs(patternMatching)
		p.As(role.Type)
		p.declaredName()
		p.Finish(start, tree.Local)
	}
}

// RecursivePattern = ( [ Type ] [ "(" Subpatterns ")" ] [ "{" Subpatterns "}" ] | "[" Elements "]" ) [ Identifier ] .
func (p *parser) recursivePattern(start syntax.Mark) {
	typed, opening := len(p.Nodes) > start.Node, p.Tok.Span
	needed := recursivePattern
	if part := p.Mark(); p.Eat(token.LBracket) {
		needed = listPattern
		p.List(token.RBracket, p.elementPattern)
		p.Finish(part, tree.List)
	} else if p.Eat(token.LParen) {
		count := p.StrictList(token.RParen, p.labeledPattern)
		if count == 1 && !typed && p.Last().Kind != tree.Labeled && !p.At(token.LBrace) && !p.atDesignation(0) {
			p.NeedsAt(p.parenthesisFeature(), opening)
			p.Finish(start, tree.Paren)
			return
		}
		p.Finish(part, tree.Tuple)
	}
	if part := p.Mark(); needed == recursivePattern && p.Eat(token.LBrace) {
		p.List(token.RBrace, p.labeledPattern)
		p.Finish(part, tree.Initializer)
	}
	p.NeedsAt(needed, opening)
	if p.atDesignation(0) {
		p.designation()
	}
	p.Finish(start, tree.Pattern)
}

// parenthesisFeature allows a constant in parentheses in every version.
func (p *parser) parenthesisFeature() feature {
	if inner := p.Last().Kind; inner == tree.Pattern || inner == tree.Local {
		return parenthesizedPattern
	}
	return feature{}
}

// Subpattern = [ Identifier { "." Identifier } ":" ] Pattern .
func (p *parser) labeledPattern() {
	at := 0
	for p.kind(at) == token.Ident && p.kind(at+1) == token.Dot {
		at += 2
	}
	if p.kind(at) != token.Ident || p.kind(at+1) != token.Colon {
		p.subpattern()
		return
	}
	start := p.Mark()
	if at > 0 {
		p.Needs(extendedPropertyPattern)
	}
	for p.Ident().Flag(cstree.MatchedMember); p.At(token.Dot); {
		p.memberName(start, token.Dot)
	}
	p.As(role.Label)
	p.Next()
	p.subpattern()
	p.As(role.Value)
	p.Finish(start, tree.Labeled)
}

// ElementPattern = Pattern | ".." [ Pattern ] .
func (p *parser) elementPattern() {
	start := p.Mark()
	if !p.Eat(token.DotDot) {
		p.subpattern()
		return
	}
	if p.startsPattern(0) {
		p.subpattern()
	}
	p.Finish(start, tree.Spread)
}

// Designation = Identifier | "(" [ Designation { "," Designation } ] ")" .
func (p *parser) designation() {
	start := p.Mark()
	switch {
	case p.AtSoft(softDiscard):
		p.Leaf(tree.Keyword)
	case !p.At(token.LParen):
		p.declaredName()
		p.Finish(start, tree.Local)
	case p.Enter():
		p.Next()
		p.StrictList(token.RParen, p.designation)
		p.Finish(start, tree.Tuple)
		p.Leave()
	}
}
