package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var (
	pathWords       = token.SetOf(kwSelf, kwSelfType, kwSuper, kwCrate)
	segmentStart    = pathWords.With(token.Ident)
	simplePathStart = segmentStart.With(token.ColonColon)
	angleStart      = token.SetOf(token.Less, token.Shl)
	pathStart       = simplePathStart.With(token.Less, token.Shl)
	constArgStart   = token.SetOf(token.Number, token.String, token.Char, token.Minus, token.LBrace, kwBool, kwConst)
)

// pathStyle says whether "<" after a name opens generic arguments, or only "::<" does.
type pathStyle bool

const (
	inType pathStyle = true
	inExpr pathStyle = false
)

// Segment = Name | "self" | "Self" | "super" | "crate" .
func (p *parser) segment() syntax.Built {
	if p.AtAny(pathWords) {
		if p.Tok.Flags&metavariable == 0 {
			return p.Leaf(tree.Keyword)
		}
		if !p.inMacro && p.origins == nil {
			p.Error("$crate may stand only in a macro's rules")
		}
		return p.Leaf(tree.Keyword).Flag(tree.Synthetic)
	}
	return p.name()
}

func (p *parser) firstSegment() {
	if p.At(token.ColonColon) {
		start := p.Mark()
		p.Next()
		p.segment().As(role.Member)
		p.Finish(start, tree.Member).Operator(token.ColonColon)
	} else {
		p.segment()
	}
}

func (p *parser) nextSegment(start syntax.Mark) {
	p.As(role.Receiver)
	p.Expect(token.ColonColon)
	p.segment().As(role.Member)
	p.Finish(start, tree.Member).Operator(token.ColonColon)
}

// SimplePath = [ "::" ] Segment { "::" Segment } .
func (p *parser) simplePath() {
	start := p.Mark()
	p.firstSegment()
	for p.At(token.ColonColon) && segmentStart[p.next()] {
		p.nextSegment(start)
	}
}

// Path = ( [ "::" ] Segment | QualifiedType "::" Segment ) { "::" Segment | [ "::" ] GenericArgs } .
func (p *parser) path(style pathStyle) {
	start := p.Mark()
	if p.AtAny(angleStart) {
		p.qualifiedType()
		p.nextSegment(start)
	} else {
		p.firstSegment()
	}
	for {
		turbofish := p.At(token.ColonColon) && (angleStart[p.next()] || style == inType && p.next() == token.LParen)
		if turbofish {
			p.Next()
		}
		if turbofish || style == inType && (p.AtAny(angleStart) || p.At(token.LParen)) {
			p.genericArgs(start)
		}
		if !p.At(token.ColonColon) {
			return
		}
		p.nextSegment(start)
	}
}

// QualifiedType = "<" Type [ "as" TypePath ] ">" .
func (p *parser) qualifiedType() {
	start := p.Mark()
	p.EatPrefix(token.Less)
	p.enclosed(func() {
		p.typ()
		p.As(role.Qualifier)
		if p.Eat(kwAs) {
			p.path(inType)
			p.As(role.Type)
		}
	})
	p.closeAngle()
	p.Finish(start, tree.Cast).Operator(token.Less)
}

// GenericArgs = "<" [ GenericArg { "," GenericArg } [ "," ] ] ">" | "(" Types ")" [ "->" SingleType ] .
func (p *parser) genericArgs(start syntax.Mark) {
	p.As(role.Receiver)
	if !p.At(token.LParen) {
		p.angleList(p.genericArg)
		p.Finish(start, tree.Generic)
		return
	}
	inputs := p.Mark()
	p.list(token.LParen, func() {
		if !p.eatUnstable(p.At(token.DotDot), "return type notation") {
			p.typ()
		}
	})
	p.Finish(inputs, tree.Tuple).As(role.Argument)
	p.nested(func() { p.maybeResult(p.singleType) })
	p.Finish(start, tree.Generic).Operator(token.LParen)
}

// GenericArg = Lifetime | Type | ConstArg | Name [ GenericArgs ] ( "=" Type | ":" Bounds ) .
func (p *parser) genericArg() {
	if p.next() != token.Plus && p.Eat(lifetime) {
		return
	}
	start := p.Mark()
	p.typeOrConst()
	if p.At(token.Assign) || p.At(token.Colon) {
		p.As(role.Label)
		if p.Eat(token.Colon) {
			p.bounds(role.Constraint)
		} else {
			p.Next()
			p.typeOrConst()
			p.As(role.Type)
		}
		p.Finish(start, tree.Labeled)
	}
	p.As(role.Argument)
}

// ConstArg = Block | [ "-" ] Literal .
func (p *parser) typeOrConst() {
	switch {
	case !p.AtAny(constArgStart):
		p.typ()
	case p.Eat(token.Minus):
		p.literal()
	default:
		p.atom()
	}
}
