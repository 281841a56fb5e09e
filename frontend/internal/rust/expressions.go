package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// The levels of binary operators, loosest first.
const (
	assignLevel = iota + 1
	rangeLevel
	orLevel
	andLevel
	comparisonLevel
	bitOrLevel
	bitXorLevel
	bitAndLevel
	shiftLevel
	sumLevel
	termLevel
	castLevel
)

var levels = [256]uint8{
	token.Assign: assignLevel, token.PlusAssign: assignLevel, token.MinusAssign: assignLevel,
	token.StarAssign: assignLevel, token.SlashAssign: assignLevel, token.PercentAssign: assignLevel,
	token.CaretAssign: assignLevel, token.AmpAssign: assignLevel, token.PipeAssign: assignLevel,
	token.ShlAssign: assignLevel, token.ShrAssign: assignLevel,
	token.DotDot: rangeLevel, token.DotDotAssign: rangeLevel, token.PipePipe: orLevel, token.AmpAmp: andLevel,
	token.Equal: comparisonLevel, token.NotEqual: comparisonLevel, token.Less: comparisonLevel,
	token.LessEqual: comparisonLevel, token.Greater: comparisonLevel, token.GreaterEqual: comparisonLevel,
	token.Pipe: bitOrLevel, token.Caret: bitXorLevel, token.Amp: bitAndLevel,
	token.Shl: shiftLevel, token.Shr: shiftLevel, token.Plus: sumLevel, token.Minus: sumLevel,
	token.Star: termLevel, token.Slash: termLevel, token.Percent: termLevel, kwAs: castLevel,
}

var exprStart = pathStart.With(token.Number, token.String, token.Char, token.LParen, token.LBracket, token.LBrace,
	token.Minus, token.Bang, token.Star, token.Amp, token.AmpAmp, token.Pipe, token.PipePipe, token.DotDot,
	token.DotDotAssign, token.Hash, lifetime, kwBool, kwIf, kwMatch, kwLoop, kwWhile, kwFor, kwUnsafe, kwConst, kwMove,
	kwStatic, kwReturn, kwBreak, kwContinue, kwYield, kwDo, kwWildcard)

func (p *parser) expr() { p.binary(assignLevel) }

// atOperand reports whether an operand that may be left out is there.
func (p *parser) atOperand() bool { return p.AtAny(exprStart) && (!p.noStruct || !p.At(token.LBrace)) }

// binary parses operands joined by the operators of at least the given level.
func (p *parser) binary(least uint8) {
	start := p.Mark()
	if levels[p.Tok.Kind] == rangeLevel {
		p.nested(func() { p.rangeTail(start) })
	} else {
		p.unary()
	}
	p.operators(start, least)
}

// operators parses what follows the first operand. A run of assignments groups to the left
// like the rest: nothing here depends on it, and it stays flat.
func (p *parser) operators(start syntax.Mark, least uint8) {
	var previous uint8
	for level := levels[p.Tok.Kind]; level >= least; previous, level = level, levels[p.Tok.Kind] {
		if level == previous && (level == comparisonLevel || level == rangeLevel) {
			p.Error("comparisons and ranges cannot be chained")
		}
		switch operator := p.Tok.Kind; level {
		case assignLevel:
			p.assignment(start)
		case rangeLevel:
			p.As(role.Init)
			p.rangeTail(start)
		case castLevel:
			p.As(role.Value)
			p.Next()
			p.singleType()
			p.As(role.Type)
			p.Finish(start, tree.Cast)
		default:
			p.operator()
			p.binary(level + 1)
			p.Finish(start, tree.Binary).Operator(operator)
		}
	}
}

// operator takes one that a trait may stand behind. The file then mentions it, as if it were a name.
func (p *parser) operator() {
	p.Intern(p.Tok.Kind.String())
	p.Next()
}

func (p *parser) assignment(start syntax.Mark) {
	switch target := p.Last().As(role.Target); target.Kind {
	case tree.Ident:
		target.Flag(tree.Written)
	case tree.Member:
		p.Nodes[len(p.Nodes)-2].Flags |= tree.Written
	}
	operator := p.Tok.Kind
	p.operator()
	p.binary(rangeLevel)
	p.As(role.Value)
	p.Finish(start, tree.Assign).Operator(operator)
}

// Range = [ Expr ] ( ".." [ Expr ] | "..=" Expr ) .
func (p *parser) rangeTail(start syntax.Mark) {
	operator := p.Tok.Kind
	p.Next()
	if operator == token.DotDotAssign || p.atOperand() {
		p.binary(orLevel)
		p.As(role.Value)
	}
	p.Finish(start, tree.Range).Operator(operator)
}

// Unary = ( "-" | "!" | "*" | "&" [ "mut" | "raw" ( "const" | "mut" ) ] ) Unary | Atom { Postfix } .
func (p *parser) unary() {
	switch p.Tok.Kind {
	case token.Minus, token.Bang, token.Star, token.Amp, token.AmpAmp:
		p.nested(p.prefixed)
	case token.Hash:
		start := p.Mark()
		p.element(p.unary)
		p.Finish(start, tree.Paren)
	default:
		start := p.Mark()
		p.atom()
		p.postfixes(start)
	}
}

func (p *parser) prefixed() {
	start, operator := p.Mark(), p.Tok.Kind
	var flags tree.Flags
	var word syntax.Word
	if p.EatPrefix(token.Amp) {
		if p.AtSoft(softRaw) && (p.next() == kwConst || p.next() == kwMut) {
			word = p.TakeWord()
			p.Eat(kwConst)
		}
		operator, flags = token.Amp, p.mutability()
	} else {
		p.operator()
	}
	if levels[p.Tok.Kind] == rangeLevel {
		p.binary(orLevel)
	} else {
		p.unary()
	}
	p.Finish(start, tree.Unary).Operator(operator).Word(word).Flag(flags)
}

// Postfix = "?" | "." Member | "(" Exprs ")" | "[" Expr "]" .
func (p *parser) postfixes(start syntax.Mark) {
	for {
		switch {
		case p.Eat(token.Dot):
			p.member(start)
		case p.At(token.LParen):
			p.As(role.Callee)
			p.list(token.LParen, func() { p.element(p.argument) })
			p.Finish(start, tree.Call)
		case p.At(token.Question):
			p.operator()
			p.Finish(start, tree.Postfix).Operator(token.Question)
		case p.At(token.LBracket):
			p.As(role.Receiver)
			p.Intern(token.LBracket.String())
			p.bracketed(token.LBracket, p.argument)
			p.Finish(start, tree.Index)
		default:
			return
		}
	}
}

func (p *parser) argument() {
	p.expr()
	p.As(role.Argument)
}

// Member = "await" | Number | Name [ "::" GenericArgs ] .
func (p *parser) member(start syntax.Mark) {
	switch {
	case p.AtSoft(softAwait) && p.Version != rust2015 && p.next() != token.LParen:
		word := p.TakeWord()
		p.Finish(start, tree.Postfix).Word(word)
	case p.eatUnstable(p.At(kwMatch), "postfix match"):
		p.As(role.Value)
		p.arms(start)
	case p.eatUnstable(p.At(kwUse) || p.At(kwYield), "postfix use or yield"):
		p.Finish(start, tree.Paren)
	default:
		p.As(role.Receiver)
		p.fieldName().As(role.Member)
		p.Finish(start, tree.Member).Operator(token.Dot)
		if p.At(token.ColonColon) && angleStart[p.next()] {
			p.Next()
			p.genericArgs(start)
			if !p.At(token.LParen) {
				p.Expect(token.LParen)
			}
		}
	}
}
