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

// header is what stands before the type or keyword of a declaration.
type header struct {
	start     syntax.Mark
	modifiers mod.Set
	readonly  bool
	fixed     bool
}

// unrecorded stands for a modifier that no rule needs to know.
const unrecorded = mod.Friend

var modifierBits = [256]mod.Set{
	kwPublic: mod.Public, kwProtected: mod.Protected, kwPrivate: mod.Private, kwInternal: mod.Internal,
	kwStatic: mod.Static, kwAbstract: mod.Abstract, kwVirtual: mod.Virtual, kwOverride: mod.Override, kwSealed: mod.Sealed,
	kwExtern: mod.Extern, kwVolatile: mod.Volatile, kwConst: mod.Const,
	kwNew: unrecorded, kwReadonly: unrecorded, kwUnsafe: unrecorded, kwFixed: unrecorded,
}

var softModifierBits = [256]mod.Set{
	softAsync: mod.Async, softPartial: mod.Partial, softFile: cstree.FileLocal, softRequired: unrecorded,
	softClosed: unrecorded,
}

var parameterModifiers = [256]mod.Set{
	kwRef: mod.Ref, kwOut: mod.Out, kwIn: mod.In, kwThis: mod.This, kwParams: mod.Variadic,
}

// modifierAt returns the modifier at the position, or 0. A contextual one counts only if a whole declaration follows
// it.
func (p *parser) modifierAt(at int) mod.Set {
	word, next := p.Peek(at), p.Peek(at+1)
	if word.Kind == kwRef && (next.Kind == kwStruct || next.Soft == softPartial) {
		return mod.Ref
	}
	bit := softModifierBits[word.Soft]
	if bit == 0 {
		return modifierBits[word.Kind]
	}
	if modifierBits[next.Kind] != 0 || next.Kind == kwRef || next.Kind == kwEvent || p.atTypeDeclaration(at+1) ||
		softModifierBits[next.Soft] != 0 && p.kind(at+2) >= token.FirstKeyword ||
		word.Soft == softPartial && p.atConstructor(at+1) {
		return bit
	}
	end := p.typeEnd(at + 1)
	if end != 0 && (p.kind(end) == token.Ident || p.kind(end) == kwThis || p.kind(end) == kwOperator) {
		return bit
	}
	return 0
}

// Header = Attributes { Modifier } .
func (p *parser) header() header {
	head := header{start: p.Mark(), modifiers: p.attributes()}
	for bit := p.modifierAt(0); bit != 0; bit = p.modifierAt(0) {
		if head.modifiers.Has(bit) {
			p.Error("this modifier is repeated")
		}
		head.modifiers |= bit &^ unrecorded
		p.checkModifier(&head)
		p.Next()
	}
	return head
}

func (p *parser) checkModifier(head *header) {
	switch {
	case p.At(kwReadonly):
		head.readonly = true
	case p.At(kwFixed):
		head.fixed = true
		p.Needs(fixedBuffer)
	case p.At(kwRef):
		p.Needs(refStruct)
	case p.AtSoft(softAsync):
		p.Needs(asyncFunction)
	case p.AtSoft(softFile):
		p.Needs(fileType)
	case p.AtSoft(softRequired):
		p.Needs(requiredMember)
	case p.AtSoft(softClosed):
		p.Preview("the closed modifier")
	case (p.At(kwPrivate) || p.At(kwProtected)) && head.modifiers&mod.Access == mod.Private|mod.Protected:
		p.Needs(privateProtected)
	}
}

func (p *parser) checkTypeModifiers(head *header) {
	if head.modifiers.Has(mod.Partial) {
		p.Needs(partialType)
	}
	if head.modifiers.Has(mod.Static) {
		p.Needs(staticClass)
	}
	if head.readonly {
		p.Needs(readonlyStruct)
	}
}

// finishMember adds the access that a declaration has when none is written.
func (p *parser) finishMember(head header, kind tree.Kind) {
	modifiers := head.modifiers
	switch {
	case modifiers.Has(mod.Access), kind == tree.Function:
	case p.owner.kind == tree.NoKind:
		modifiers |= mod.Internal
	case p.owner.kind == tree.Interface:
		modifiers |= mod.Public
	default:
		modifiers |= mod.Private
	}
	p.owner.hasTests = p.owner.hasTests || kind == tree.Method && modifiers.Has(mod.Test)
	p.Finish(head.start, kind).With(modifiers)
}

// Attributes = { AttributeSection } . It returns mod.Test if one of them marks a test.
func (p *parser) attributes() (modifiers mod.Set) {
	for p.At(token.LBracket) {
		modifiers |= p.attributeSection()
	}
	return modifiers
}

// AttributeSection = "[" [ Target ":" ] Attribute { "," Attribute } [ "," ] "]" .
// Attribute = Name [ Arguments ] . The first and last of a section cover its brackets.
func (p *parser) attributeSection() (modifiers mod.Set) {
	start := p.Mark()
	p.Next()
	var target syntax.Word
	if p.kind(1) == token.Colon && p.Tok.Word != 0 {
		target = p.TakeWord()
		p.Next()
	}
	for {
		p.qualifiedName()
		modifiers |= p.attributeName()
		p.As(role.Type)
		if p.At(token.LParen) {
			p.argumentList(token.RParen, p.attributeArgument)
		}
		last := !p.Eat(token.Comma) || p.At(token.RBracket)
		if last {
			p.Expect(token.RBracket)
		}
		p.Finish(start, tree.Attribute).Word(target).As(role.Attribute)
		start = p.Mark()
		if last {
			return modifiers
		}
	}
}

// attributeName knows the attributes of xUnit, NUnit, MSTest and TUnit, and those that are named after them.
func (p *parser) attributeName() mod.Set {
	if p.Last().Kind == tree.Generic {
		p.NeedsAt(genericAttribute, p.Last().Span)
	}
	name := strings.TrimSuffix(p.Spelling(p.Peek(-1).Word), "Attribute")
	switch name {
	case "Test", "TestCase", "TestCaseSource", "TestFixture", "TestClass", "TestMethod", "DataTestMethod":
		return mod.Test
	}
	if strings.HasSuffix(name, "Fact") || strings.HasSuffix(name, "Theory") {
		return mod.Test
	}
	return 0
}

// AttributeArgument = Identifier "=" Expr | Argument .
func (p *parser) attributeArgument() {
	if !p.At(token.Ident) || p.kind(1) != token.Assign {
		p.argument()
		return
	}
	start := p.Mark()
	p.Ident().As(role.Label).Flag(tree.Written)
	p.Next()
	p.exprAs(role.Value)
	p.Finish(start, tree.Labeled).Operator(token.Assign)
}

// ParamModifiers = { "this" | "scoped" | "params" | "in" | "out" | "ref" [ "readonly" ] } .
func (p *parser) paramModifiers() (modifiers mod.Set) {
	for {
		bit := parameterModifiers[p.Tok.Kind]
		switch {
		case p.maybeScoped():
			continue
		case bit == 0:
			return modifiers
		case bit == mod.This:
			p.Needs(extensionMethod)
		case bit == mod.In:
			p.Needs(inParameter)
		case bit == mod.Ref && p.kind(1) == kwReadonly:
			p.accept(true, refReadonlyParameter)
			bit = mod.In
		}
		modifiers |= bit
		if modifiers == mod.This|mod.Ref {
			p.Needs(refExtension)
		}
		p.Next()
	}
}

func (p *parser) maybeScoped() bool {
	return p.accept(p.AtSoft(softScoped) && (parameterModifiers[p.kind(1)] != 0 || p.typeThenName(1)), scopedModifier)
}

// Params = "(" [ Param { "," Param } ] ")" , or the same in square brackets.
func (p *parser) params(opener token.Kind, param func()) int {
	if !p.Expect(opener) {
		return 0
	}
	return p.StrictList(opener+1, param)
}

// Param = Attributes ParamModifiers Type Identifier [ "=" Expr ] | "__arglist" .
func (p *parser) param() {
	start := p.Mark()
	p.attributes()
	modifiers := p.paramModifiers()
	if p.At(kwArglist) {
		p.Preview("__arglist")
		p.Leaf(tree.Keyword).As(role.Type)
		p.Finish(start, tree.Param).With(mod.Variadic).As(role.Param)
		return
	}
	p.typ()
	if modifiers.Has(mod.Variadic) && p.kind(-1) != token.RBracket && p.kind(-2) != token.RBracket {
		p.NeedsAt(paramsCollection, p.Last().Span)
	}
	p.As(role.Type)
	p.declaredName()
	if p.accept(p.At(token.Assign), optionalParameter) {
		p.exprAs(role.Value)
	}
	p.Finish(start, tree.Param).With(modifiers).As(role.Param)
}
