package csharp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Atom = Name | Literal | Keyword | Interpolation | Paren | Tuple | Collection | New | Intrinsic | AnonymousMethod
// | Query .
func (p *parser) atom() {
	switch p.Tok.Kind {
	case token.Ident:
		p.nameAtom()
	case token.Number, token.String, token.Char:
		p.literal()
	case kwThis, kwBase, kwNull, kwBool:
		p.Leaf(tree.Keyword)
	case kwType:
		p.Leaf(tree.Keyword)
		if !p.At(token.Dot) {
			p.Expected("'.' after a type in an expression")
		}
	case token.StringStart:
		p.interpolation()
	case token.LParen:
		p.parenOrTuple()
	case token.LBracket:
		p.collection()
	case kwNew, kwStackalloc:
		p.creation()
	case kwTypeof, kwSizeof, kwDefault, kwChecked:
		p.intrinsic()
	case kwArglist, kwTypedReference:
		p.typedReference()
	case kwDelegate, kwStatic:
		p.anonymousMethod()
	default:
		p.Missing("an expression")
	}
}

func (p *parser) nameAtom() {
	switch {
	case p.Tok.Soft == 0:
	case p.AtSoft(softNameof) && p.kind(1) == token.LParen:
		p.nameof()
		return
	case p.AtSoft(softAsync) && (p.kind(1) == kwDelegate || p.kind(1) == kwStatic):
		p.anonymousMethod()
		return
	case p.atVarTuple():
		p.Needs(tuples)
		p.Next()
		p.designation()
		return
	case p.atQuery():
		p.query()
		return
	}
	start := p.Mark()
	p.firstName()
	if p.At(token.Less) && p.atTypeArguments() {
		p.typeArguments(start)
	}
}

// literal flags a UTF-8 string, since the text of a long one is not kept.
func (p *parser) literal() {
	utf8 := p.At(token.String) && strings.HasSuffix(p.Source(p.Tok.Span), "8")
	if built := p.Leaf(tree.Literal); utf8 {
		built.Flag(cstree.UTF8)
	}
}

// atVarTuple reports whether "var (a, b)" stands here.
func (p *parser) atVarTuple() bool {
	if !p.AtSoft(softVar) || p.kind(1) != token.LParen {
		return false
	}
	return p.deconstructing || p.after(1) == token.Assign || p.after(1) == kwIn
}

// Interpolation = StringStart { "{" Expr [ "," Expr ] "}" } StringEnd .
func (p *parser) interpolation() {
	start := p.Mark()
	for p.Next(); p.Eat(token.LBrace); p.Expect(token.RBrace) {
		p.expr()
		if p.Eat(token.Comma) {
			p.expr()
		}
		p.SkipWhile("'}'", func() bool { return !p.At(token.RBrace) && !p.At(token.StringEnd) })
	}
	p.Expect(token.StringEnd)
	p.Finish(start, tree.Interpolation)
}

// Paren = "(" Expr ")" .
// Tuple = "(" Element "," Element { "," Element } ")" .
func (p *parser) parenOrTuple() {
	start, outer := p.Mark(), p.deconstructing
	next := p.after(0)
	p.deconstructing = outer || next == token.Assign || next == kwIn
	p.Next()
	kind := tree.Paren
	for p.tupleElement(); p.At(token.Comma); p.tupleElement() {
		if kind == tree.Paren {
			p.Needs(tuples)
		}
		kind = tree.Tuple
		p.Next()
	}
	if last := p.Last().Kind; kind == tree.Paren && (last == tree.Labeled || last == tree.Local) {
		p.Expected("','")
	}
	p.deconstructing = outer
	p.closeParenthesis()
	p.Finish(start, kind)
}

// Element = [ Identifier ":" ] ( Variable | Expr ) .
func (p *parser) tupleElement() {
	start := p.Mark()
	named := p.At(token.Ident) && p.kind(1) == token.Colon
	if named {
		p.declaredName()
		p.Next()
	}
	if p.deconstructing && p.atTupleVariable() {
		p.variable()
	} else {
		p.expr()
	}
	if named {
		p.As(role.Value)
		p.Finish(start, tree.Labeled)
	}
}

func (p *parser) atTupleVariable() bool {
	end := p.typeEnd(0)
	return end != 0 && p.kind(end) == token.Ident && (p.kind(end+1) == token.Comma || p.kind(end+1) == token.RParen)
}

// Collection = "[" [ CollectionElement { "," CollectionElement } [ "," ] ] "]" .
func (p *parser) collection() {
	start := p.Mark()
	p.accept(true, collectionExpression)
	p.List(token.RBracket, p.collectionElement)
	p.Finish(start, tree.List)
}

// CollectionElement = [ ".." ] Expr .
func (p *parser) collectionElement() {
	start := p.Mark()
	switch {
	case p.Eat(token.DotDot):
		p.expr()
		p.Finish(start, tree.Spread)
	case p.AtSoft(softWith) && p.kind(1) == token.LParen:
		p.Preview("a with element in a collection expression")
		word := p.TakeWord()
		p.arguments()
		p.Finish(start, tree.Expression).Word(word)
	default:
		p.expr()
		if p.At(token.Colon) {
			p.Preview("a dictionary expression")
			p.Next()
			p.expr()
			p.Finish(start, tree.Pair)
		}
	}
}

// New = ( "new" | "stackalloc" ) [ Type | Rank ] [ Arguments ] [ "{" Initializers "}" ] .
func (p *parser) creation() {
	start, keyword := p.Mark(), p.Tok
	targetTyped := p.kind(1) == token.LParen && !p.createsTupleArray()
	if targetTyped {
		p.Leaf(tree.Keyword).As(role.Callee)
	} else {
		p.Next()
	}
	shape := token.None
	switch {
	case p.At(token.LBrace):
		p.Needs(anonymousType)
		shape = token.LBrace
	case p.scanRank(0) != 0:
		p.Needs(implicitArray)
		shape = token.LBracket
		p.rank()
	case targetTyped:
		p.Needs(targetTypedNew)
	default:
		p.typeAt(created)
		if p.Last().As(role.Type).Kind == tree.ArrayType {
			shape = token.LBracket
		}
	}
	complete := shape == token.LBracket && len(p.Nodes) > start.Node
	if shape == token.None && p.At(token.LParen) {
		complete = true
		p.arguments()
	}
	if p.At(token.LBrace) {
		p.creationInitializer(keyword.Kind, shape)
	} else if !complete {
		p.Expected("'(', '[' or '{'")
	}
	p.Finish(start, tree.New).Operator(shape).Word(keyword.Word)
}

// createsTupleArray tells "new (int, int)[2]" from "new(a, b)".
func (p *parser) createsTupleArray() bool {
	end := p.scanList(1, 0)
	return end != 0 && (p.kind(end) == token.LBracket || p.kind(end) == token.Question && p.touches(end-1))
}

func (p *parser) creationInitializer(keyword, shape token.Kind) {
	switch {
	case shape == token.LBrace:
		p.anonymousMembers()
	case keyword == kwStackalloc:
		p.Needs(stackallocInitializer)
		p.initializer(false)
	case shape == token.LBracket:
		p.initializer(false)
	default:
		p.Needs(objectInitializer)
		p.initializer(true)
	}
	p.As(role.Value)
}

// AnonymousMembers = "{" [ [ Identifier "=" ] Expr { "," [ Identifier "=" ] Expr } [ "," ] ] "}" .
func (p *parser) anonymousMembers() {
	start := p.Mark()
	p.Next()
	p.List(token.RBrace, func() {
		member := p.Mark()
		if !p.At(token.Ident) || p.kind(1) != token.Assign {
			p.expr()
			return
		}
		p.declaredName()
		p.Next()
		p.exprAs(role.Value)
		p.Finish(member, tree.Labeled)
	})
	p.Finish(start, tree.Initializer)
}

// Initializers = [ Entry { "," Entry } [ "," ] ] . Only those of an object may set members.
func (p *parser) initializer(object bool) {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	start := p.Mark()
	p.Next()
	if object {
		p.List(token.RBrace, p.objectEntry)
	} else {
		p.List(token.RBrace, p.initializerValue)
	}
	p.Finish(start, tree.Initializer)
}

func (p *parser) initializerValue() {
	if p.At(token.LBrace) {
		p.initializer(false)
	} else {
		p.expr()
	}
}

// Entry = [ ( Identifier | "[" Arguments "]" ) "=" ] ( Expr | "{" Initializers "}" ) .
func (p *parser) objectEntry() {
	start := p.Mark()
	switch {
	case p.At(token.Ident) && p.kind(1) == token.Assign:
		p.Ident().As(role.Label).Flag(tree.Written)
	case p.At(token.LBracket) && p.after(0) == token.Assign:
		p.Needs(indexInitializer)
		if p.kind(1) == token.Caret {
			p.Needs(fromEndInitializer)
		}
		p.argumentList(token.RBracket, p.argument)
		p.Finish(start, tree.Index).As(role.Label)
	default:
		p.initializerValue()
		return
	}
	p.Expect(token.Assign)
	if p.At(token.LBrace) {
		p.initializer(true)
	} else {
		p.expr()
	}
	p.As(role.Value)
	p.Finish(start, tree.Labeled)
}

// Intrinsic = ( "typeof" | "sizeof" | "default" ) "(" Type ")" | ( "checked" | "unchecked" ) "(" Expr ")" | "default" .
func (p *parser) intrinsic() {
	start, keyword := p.Mark(), p.Tok
	if keyword.Kind == kwDefault && p.kind(1) != token.LParen {
		p.keyword(defaultLiteral)
		return
	}
	if keyword.Kind == kwDefault {
		p.Needs(defaultOperator)
	}
	p.Next()
	if keyword.Kind == kwChecked {
		p.parenthesized(role.Value)
	} else {
		p.Expect(token.LParen)
		p.refType()
		p.closeParenthesis()
	}
	p.Finish(start, tree.Expression).Word(keyword.Word)
}

// Nameof = "nameof" "(" Expr ")" .
func (p *parser) nameof() {
	start := p.Mark()
	p.Needs(nameofOperator)
	word := p.TakeWord()
	p.inNameof = true
	p.arguments()
	p.inNameof = false
	p.Finish(start, tree.Expression).Word(word)
}

// TypedReference = "__arglist" [ Arguments ] | ( "__makeref" | "__reftype" ) "(" Expr ")"
// | "__refvalue" "(" Expr "," Type ")" .
func (p *parser) typedReference() {
	start, keyword := p.Mark(), p.Tok
	p.Preview(p.TokenText(keyword))
	p.Next()
	switch {
	case keyword.Kind == kwTypedReference:
		p.Expect(token.LParen)
		p.exprAs(role.Argument)
		if p.Eat(token.Comma) {
			p.refType()
		}
		p.closeParenthesis()
	case p.At(token.LParen):
		p.arguments()
	}
	p.Finish(start, tree.Expression).Word(keyword.Word)
}
