package csharp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Type = ( Name | PredefinedType | TupleType | FunctionPointer ) { "?" | "*" | Rank } .
func (p *parser) typ() { p.typeAt(anywhere) }

func (p *parser) typeAt(place typePlace) {
	start := p.Mark()
	switch {
	case p.At(token.Ident) && !p.atTypeWord():
		p.qualifiedName()
	case p.At(kwType), p.At(token.Ident):
		p.typeWord()
	case p.At(token.LParen):
		p.tupleType()
	case p.At(kwDelegate) && p.kind(1) == token.Star:
		p.functionPointerType()
	default:
		p.Missing("a type")
		return
	}
	for p.scanSuffix(0, place) != 0 || place == created && p.At(token.LBracket) {
		p.As(role.Type)
		p.typeSuffix(start)
	}
}

// atTypeWord reports whether the name here is var, dynamic or a native integer.
func (p *parser) atTypeWord() bool {
	if !p.AtSoft(softVar) && !p.AtSoft(softDynamic) && !p.AtSoft(softNative) {
		return false
	}
	next := p.kind(1)
	return next != token.Dot && next != token.Less && next != token.ColonColon
}

func (p *parser) typeWord() {
	switch p.Tok.Soft {
	case softVar:
		p.Needs(implicitLocal)
	case softDynamic:
		p.Needs(dynamicType)
	case softNative:
		p.Needs(nativeInteger)
	}
	p.Leaf(tree.Keyword)
}

// Rank = "[" { "," } "]" | "[" Expr { "," Expr } "]" . Only "new" and "stackalloc" give sizes.
func (p *parser) typeSuffix(start syntax.Mark) {
	switch {
	case p.At(token.Question):
		p.Needs(p.nullableFeature())
		p.Next()
		p.Finish(start, tree.OptionalType)
	case p.Eat(token.Star):
		p.Finish(start, tree.PointerType)
	default:
		rank := p.rank()
		p.Finish(start, tree.ArrayType).Word(rank)
	}
}

// nullableFeature tells the "?" after a type that is plainly a reference from that of a nullable value.
func (p *parser) nullableFeature() feature {
	if p.Version == 0 {
		return nullableType
	}
	if before := p.TokenText(*p.Peek(-1)); before == "string" || before == "object" || before == "]" {
		return nullableReference
	}
	return nullableType
}

func (p *parser) rank() syntax.Word {
	var commas int
	if end := p.scanRank(0); end != 0 {
		commas = end - 2
		for range end {
			p.Next()
		}
	} else {
		p.Next()
		commas = p.StrictList(token.RBracket, func() { p.exprAs(role.Argument) }) - 1
	}
	if commas <= 0 {
		return p.Intern("[]")
	}
	return p.Intern("[" + strings.Repeat(",", commas) + "]")
}

// RefType = [ "ref" [ "readonly" ] ] Type .
func (p *parser) refType() {
	if p.At(kwRef) {
		p.Needs(refLocal)
		p.Next()
		if p.At(kwReadonly) {
			p.Needs(refReadonly)
			p.Next()
		}
	}
	p.typ()
	p.As(role.Type)
}

// Name = [ Identifier "::" ] Identifier [ TypeArguments ] { "." Identifier [ TypeArguments ] } .
func (p *parser) qualifiedName() {
	start := p.Mark()
	for p.firstName(); ; p.memberName(start, token.Dot) {
		p.typeSegment(start)
		if !p.At(token.Dot) {
			return
		}
	}
}

// typeSegment flags the name that was built last as one of a type or namespace, and adds any type arguments.
func (p *parser) typeSegment(start syntax.Mark) {
	p.Last().Flag(cstree.InType)
	if p.At(token.Less) {
		p.typeArguments(start)
	}
}

func (p *parser) firstName() {
	if p.kind(1) != token.ColonColon {
		p.Ident()
		return
	}
	start := p.Mark()
	p.Needs(aliasQualifier)
	if p.AtSoft(softGlobal) {
		p.Leaf(tree.Keyword)
	} else {
		p.Ident()
	}
	p.memberName(start, token.ColonColon)
}

// memberName takes the operator here and the name after it.
func (p *parser) memberName(start syntax.Mark, operator token.Kind) {
	p.As(role.Receiver)
	p.Next()
	p.Ident().As(role.Member)
	p.Finish(start, tree.Member).Operator(operator)
}

// TypeArguments = "<" Type { "," Type } ">" | "<" { "," } ">" . An omitted argument is a Keyword with no word.
func (p *parser) typeArguments(start syntax.Mark) {
	p.As(role.Receiver)
	if !p.Enter() {
		return
	}
	defer p.Leave()
	p.Needs(generics)
	p.Next()
	unbound := p.At(token.Comma) || p.At(token.Greater)
	if unbound && p.inNameof {
		p.Needs(unboundNameof)
	}
	for more := true; more; more = p.Eat(token.Comma) {
		if unbound {
			p.Finish(p.Mark(), tree.Keyword)
		} else {
			p.typ()
		}
		p.As(role.Argument)
	}
	p.Expect(token.Greater)
	p.Finish(start, tree.Generic)
}

// TupleType = "(" Type [ Identifier ] "," Type [ Identifier ] { "," Type [ Identifier ] } ")" .
func (p *parser) tupleType() {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	start := p.Mark()
	p.Needs(tuples)
	p.Next()
	count := p.StrictList(token.RParen, func() {
		element := p.Mark()
		p.typ()
		if p.At(token.Ident) {
			p.As(role.Type)
			p.declaredName()
			p.Finish(element, tree.Local)
		}
	})
	if count < 2 {
		p.ErrorAt(p.SpanSince(start), "a tuple has at least two elements")
	}
	p.Finish(start, tree.Tuple).Flag(cstree.InType)
}

// FunctionPointer = "delegate" "*" [ "managed" | "unmanaged" [ "[" Conventions "]" ] ] "<" ParamTypes ">" .
func (p *parser) functionPointerType() {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	start := p.Mark()
	p.Needs(functionPointer)
	p.Next()
	p.Next()
	if !p.EatSoft(softManaged) && p.EatSoft(softUnmanaged) && p.Eat(token.LBracket) {
		p.StrictList(token.RBracket, func() { p.Expect(token.Ident) })
	}
	p.Expect(token.Less)
	p.StrictList(token.Greater, func() {
		p.paramModifiers()
		p.typ()
	})
	p.Finish(start, tree.FunctionType)
}

// TypeParams = "<" TypeParam { "," TypeParam } ">" .
// TypeParam = Attributes [ "in" | "out" ] Identifier .
func (p *parser) maybeTypeParams() {
	if !p.At(token.Less) {
		return
	}
	p.Needs(generics)
	p.Next()
	for more := true; more; more = p.Eat(token.Comma) {
		start := p.Mark()
		p.attributes()
		var direction mod.Set
		if p.At(kwIn) || p.At(kwOut) {
			p.Needs(variance)
			direction = parameterModifiers[p.Tok.Kind]
			p.Next()
		}
		p.declaredName()
		p.Finish(start, tree.TypeParam).With(direction).As(role.TypeParam)
	}
	p.Expect(token.Greater)
}

// Constraints = { "where" Identifier ":" Bound { "," Bound } } .
func (p *parser) constraints() {
	for p.AtSoft(softWhere) && p.kind(2) == token.Colon {
		start := p.Mark()
		p.Next()
		p.Ident().As(role.Target)
		p.Expect(token.Colon)
		for more := true; more; more = p.Eat(token.Comma) {
			p.bound()
			p.As(role.Type)
		}
		p.Finish(start, tree.Constraint).As(role.Constraint)
	}
}

// Bound = "class" [ "?" ] | "struct" | "unmanaged" | "notnull" | "default" | "new" "(" ")"
// | "allows" "ref" "struct" | Type .
func (p *parser) bound() {
	switch {
	case p.At(kwClass):
		p.Leaf(tree.Keyword)
		if p.At(token.Question) {
			p.Needs(nullableReference)
			p.Next()
		}
	case p.At(kwStruct):
		p.Leaf(tree.Keyword)
	case p.At(kwDefault):
		p.keyword(defaultConstraint)
	case p.AtSoft(softUnmanaged) && p.typeEnd(0) == 1:
		p.keyword(unmanagedConstraint)
	case p.AtSoft(softNotnull) && p.typeEnd(0) == 1:
		p.keyword(notnullConstraint)
	case p.At(kwNew):
		p.Leaf(tree.Keyword)
		p.Expect(token.LParen)
		p.Expect(token.RParen)
	case p.AtSoft(softAllows) && p.kind(1) == kwRef:
		p.keyword(allowsRefStruct)
		p.Next()
		p.Expect(kwStruct)
	default:
		p.typ()
	}
}

// keyword builds the Keyword here, which needs a feature.
func (p *parser) keyword(needed feature) {
	p.Needs(needed)
	p.Leaf(tree.Keyword)
}
