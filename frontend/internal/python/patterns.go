package python

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// MatchStmt = "match" Element { "," Element } [ "," ] ":" Newline Indent Case { Case } Dedent .
func (p *parser) matchStmt() {
	start := p.Mark()
	p.Needs(matchStatement)
	p.Next()
	subject := p.Mark()
	p.element()
	p.tupleTail(subject, p.element)
	p.As(role.Value)
	p.colon()
	p.Expect(token.Newline)
	p.indentedBlock(p.caseBlock)
	p.finishCompound(start, tree.Switch)
}

// Case = "case" Pattern { "," Pattern } [ "," ] [ "if" NamedExpr ] Suite .
func (p *parser) caseBlock() {
	start := p.Mark()
	if !p.ExpectSoft(softCase) {
		p.statement()
		return
	}
	patterns := p.Mark()
	p.sequenceItem()
	p.tupleTail(patterns, p.sequenceItem)
	p.As(role.Target)
	if p.Eat(kwIf) {
		p.namedExpr()
		p.As(role.Condition)
	}
	p.suite(role.Then)
	p.finishCompound(start, tree.Case)
}

// SequenceItem = "*" Capture | Pattern .
func (p *parser) sequenceItem() {
	start := p.Mark()
	if !p.Eat(token.Star) {
		p.pattern()
		return
	}
	p.capture()
	p.Finish(start, tree.Spread).Operator(token.Star)
}

// Pattern = ClosedPattern { "|" ClosedPattern } [ "as" Capture ] .
func (p *parser) pattern() {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	start := p.Mark()
	for p.closedPattern(); p.Eat(token.Pipe); p.Finish(start, tree.Binary).Operator(token.Pipe) {
		p.closedPattern()
	}
	if p.At(kwAs) {
		word := p.TakeWord()
		p.capture()
		p.Finish(start, tree.Pattern).Word(word)
	}
}

// Capture = "_" | Name .
func (p *parser) capture() {
	if p.AtSoft(softWildcard) {
		p.Leaf(tree.Keyword)
	} else {
		p.name().Flag(tree.Written)
	}
}

// ClosedPattern = Literal | Capture | DottedName [ "(" ClassArguments ")" ] | Sequence | Mapping .
func (p *parser) closedPattern() {
	start := p.Mark()
	switch next := p.Peek(1).Kind; {
	case p.At(token.Ident) && next != token.Dot && next != token.LParen:
		p.capture()
	case p.At(token.Ident):
		p.dottedName()
		if p.Eat(token.LParen) {
			p.classPattern(start)
		}
	case p.At(token.LParen), p.At(token.LBracket):
		closer := p.Tok.Kind + 1
		p.Next()
		p.List(closer, p.sequenceItem)
		p.Finish(start, tree.List)
	case p.Eat(token.LBrace):
		p.List(token.RBrace, p.mappingItem)
		p.Finish(start, tree.Initializer)
	default:
		p.literalPattern()
	}
}

// Literal = [ "-" ] Number [ ( "+" | "-" ) Number ] | Strings | "None" | "True" | "False" .
func (p *parser) literalPattern() {
	start := p.Mark()
	switch p.Tok.Kind {
	case token.String, token.StringStart, kwNone, kwBool:
		p.atom()
	case token.Number, token.Minus:
		p.Eat(token.Minus)
		p.Expect(token.Number)
		if p.Eat(token.Plus) || p.Eat(token.Minus) {
			p.Expect(token.Number)
		}
		p.Finish(start, tree.Literal).Operator(token.Number)
	default:
		p.Missing("a pattern")
	}
}

// ClassArguments = { Pattern "," } { Name "=" Pattern "," } , the last comma optional.
func (p *parser) classPattern(start syntax.Mark) {
	p.As(role.Type)
	keywords := false
	p.List(token.RParen, func() {
		argument := p.Mark()
		keywords = keywords || p.Peek(1).Kind == token.Assign
		if !keywords {
			p.pattern()
			return
		}
		p.name().As(role.Label)
		p.Expect(token.Assign)
		p.pattern()
		p.As(role.Value)
		p.Finish(argument, tree.Labeled)
	})
	p.Finish(start, tree.Pattern)
}

// MappingItem = ( Literal | DottedName ) ":" Pattern | "**" Capture .
func (p *parser) mappingItem() {
	start := p.Mark()
	switch {
	case p.Eat(token.StarStar):
		p.capture()
		p.Finish(start, tree.Spread).Operator(token.StarStar)
		return
	case p.At(token.Ident) && p.Peek(1).Kind == token.Dot:
		p.dottedName()
	default:
		p.literalPattern()
	}
	p.Expect(token.Colon)
	p.pattern()
	p.Finish(start, tree.Pair)
}
