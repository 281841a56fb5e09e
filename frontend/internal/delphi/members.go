package delphi

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var (
	membersEnd = token.SetOf(kwEnd, kwImplementation, kwBegin)
	variantEnd = membersEnd.With(token.RParen)
)

func (p *parser) atStructure() bool {
	switch p.Tok.Kind {
	case kwRecord, kwObject, kwInterface, kwDispinterface:
		return true
	}
	return p.At(kwClass) && p.Peek(1).Kind != kwOf || p.atTypeHelper()
}

// Structure = ( "class" | "object" | "record" | "interface" | "dispinterface" ) { "sealed" | "abstract" }
//
//	[ "helper" ] [ Bases ] [ "for" TypeName ] [ [ GUID ] Members "end" [ "align" Expr ] ] .
func (p *parser) structure(name tree.Name) (kind tree.Kind, modifiers mod.Set) {
	kind = tree.Class
	inner := scope{place: inClass, access: mod.Public, owner: name, inBranch: p.Tok.Flags&inBranch != 0}
	switch p.Tok.Kind {
	case kwClass:
		inner.access |= delphitree.Unlabeled
		if p.Tok.Flags&typeInfo != 0 {
			modifiers = delphitree.HasTypeInfo
			inner.access |= delphitree.Published
		}
	case kwRecord:
		kind, inner.place = tree.Record, inRecord
	case kwInterface, kwDispinterface:
		kind, inner.place = tree.Interface, inInterfaceType
	case kwType:
		p.Preview("Free Pascal's type helper")
		kind = tree.Record
	}
	p.Leaf(tree.Keyword).As(role.Modifier)
	if p.At(token.Semicolon) && kind != tree.Record {
		return kind, modifiers | mod.Forward
	}
	modifiers |= p.classModifiers()
	next := p.Peek(1).Kind
	isHelper := (next == kwFor || next == token.LParen) && p.EatSoft(softHelper)
	modifiers |= p.maybeBases()
	if isHelper {
		p.helpedType(kind)
	}
	if kind == tree.Interface {
		p.maybeGUID()
	}
	if !p.At(token.Semicolon) || kind == tree.Record {
		inner.access |= modifiers & mod.Test
		p.members(inner)
	}
	if kind == tree.Record && p.AtSoft(softAlign) {
		p.specifier()
	}
	return kind, modifiers
}

func (p *parser) classModifiers() (modifiers mod.Set) {
	for !p.atFieldName() {
		switch p.Tok.Soft {
		case softSealed:
			modifiers |= mod.Sealed
		case softAbstract:
			modifiers |= mod.Abstract
		default:
			return modifiers
		}
		p.Needs(classModifier)
		p.Next()
	}
	return modifiers
}

// atFieldName reports whether a contextual keyword is in fact the name of the next declaration.
func (p *parser) atFieldName() bool {
	next := p.Peek(1).Kind
	return next == token.Colon || next == token.Comma || next == token.Assign
}

// Bases = "(" TypeName { "," TypeName } ")" .
// It returns mod.Test for the descendants of DUnit's and FPCUnit's TTestCase, as far as their names show it.
func (p *parser) maybeBases() (modifiers mod.Set) {
	if p.Eat(token.LParen) {
		p.StrictList(token.RParen, func() {
			p.typeName()
			p.As(role.Base)
			if name := p.previousWord(); name != "testcase" && strings.HasSuffix(name, "testcase") {
				modifiers = mod.Test
			}
			p.inactiveTypes(role.Base)
		})
	}
	return modifiers
}

func (p *parser) helpedType(kind tree.Kind) {
	p.Expect(kwFor)
	switch {
	case kind == tree.Class:
		p.Needs(classHelper)
	case p.At(kwString) || fixedSizes[strings.ToLower(p.TokenText(p.Tok))] > 0:
		p.Needs(builtinHelper)
	default:
		p.Needs(recordHelper)
	}
	p.typeName()
	p.As(role.Type)
}

// GUID = "[" Expr "]" .
// A constant's name there looks like an attribute of the first method, and is told by the usual ways to name it.
func (p *parser) maybeGUID() {
	if !p.At(token.LBracket) {
		return
	}
	if first := p.Peek(1); first.Kind == token.Ident && p.Peek(3).Kind != kwEnd && (p.Version == 0 || p.Version >= d2010) {
		name := strings.ToUpper(p.Spelling(first.Word))
		if !strings.Contains(name, "IID") && !strings.Contains(name, "GUID") && !strings.HasPrefix(name, "SID") {
			return
		}
	}
	p.Next()
	p.exprAs(role.Argument)
	p.Expect(token.RBracket)
}

// Members = Declarations "end" .
func (p *parser) members(inner scope) {
	start := p.Mark()
	if !p.Enter() {
		return
	}
	outer := p.scope
	p.scope = inner
	p.declarationsUpTo(membersEnd)
	p.scope = outer
	p.Expect(kwEnd)
	p.Finish(start, tree.Block).As(role.Members)
	p.Leave()
}

func (p *parser) atVisibility() bool {
	return p.Tok.Soft >= softPrivate && p.Tok.Soft <= softStrict && !p.atFieldName()
}

// Visibility = [ "strict" ] ( "private" | "protected" ) | "public" | "published" | "automated" .
// What is not strict is visible in the whole unit, which mod.Internal stands for.
func (p *parser) visibility() {
	if p.place == inRecord {
		p.Needs(recordMember)
	}
	unitWide := mod.Internal
	if p.AtSoft(softStrict) {
		p.Needs(strictAccess)
		p.Next()
		unitWide = 0
	}
	p.access &^= mod.Access | delphitree.Published | delphitree.Unlabeled
	if p.AtSoft(softPublished) || p.Tok.Flags&typeInfo != 0 {
		p.access |= delphitree.Published
	}
	switch {
	case p.EatSoft(softPrivate):
		p.access |= mod.Private | unitWide
	case p.EatSoft(softProtected):
		p.access |= mod.Protected | unitWide
	case unitWide == 0:
		p.Expected("'private' or 'protected'")
	default:
		p.access |= mod.Public
		p.Next()
	}
	p.endSection()
}

// VariantPart = "case" [ Name ":" ] Type "of" Variant { ";" Variant } [ ";" ] .
func (p *parser) variantPart() {
	start := p.Mark()
	if !p.Enter() {
		return
	}
	p.endSection()
	p.Expect(kwCase)
	if tag := p.Mark(); p.Peek(1).Kind == token.Colon {
		p.declaredName()
		p.Next()
		p.typeAs(role.Type)
		p.Finish(tag, tree.Field).With(p.access)
	} else {
		p.typeAs(role.Type)
	}
	p.Expect(kwOf)
	p.Items(variantEnd, "a variant", p.variant)
	p.Finish(start, tree.Switch)
	p.Leave()
}

// Variant = CaseLabels "(" Declarations ")" .
func (p *parser) variant() {
	if !p.AtAny(expressionStart) {
		return
	}
	start := p.Mark()
	p.caseLabels()
	if p.Expect(token.LParen) {
		p.declarationsUpTo(variantEnd)
		p.Expect(token.RParen)
	}
	p.endDeclaration()
	p.Finish(start, tree.Case)
}

// Property = [ "class" ] "property" Name [ "[" Params "]" ] [ ":" Type ] { Specifier } ";" [ "default" ";" ] .
func (p *parser) property(start syntax.Mark, modifiers mod.Set) {
	switch {
	case p.At(kwClass):
		p.Needs(classProperty)
		p.Next()
		modifiers |= mod.Static
	case p.place == inRecord:
		p.Needs(recordMember)
	case !p.inType():
		p.Preview("Free Pascal's global property")
	}
	p.Expect(kwProperty)
	p.declaredName()
	if p.Eat(token.LBracket) {
		p.params(token.RBracket)
	}
	if p.Eat(token.Colon) {
		p.typeAs(role.Type)
	}
	for p.Tok.Soft >= softSpecifier && p.Tok.Soft <= softWrite || p.AtSoft(softDispid) {
		p.specifier()
	}
	p.hints()
	p.endDeclaration()
	for (p.AtSoft(softDefault) || p.AtSoft(softHint) || p.AtSoft(softDeprecated)) && !p.atFieldName() {
		if p.EatSoft(softDefault) {
			modifiers |= mod.Default
		}
		p.hints()
		p.endDeclaration()
	}
	if p.maybeEnumerator() {
		p.endDeclaration()
	}
	p.Finish(start, tree.Property).With(modifiers)
}

// Specifier = "implements" TypeName { "," TypeName } | "nodefault" | "readonly" | "writeonly" | Word Expr .
func (p *parser) specifier() {
	start, soft := p.Mark(), p.Tok.Soft
	word := p.TakeWord()
	switch {
	case soft == softImplements:
		for more := true; more; more = p.Eat(token.Comma) {
			p.typeName()
			p.As(role.Type)
		}
	case soft != softBareSpecifier && (soft != softDefault || !p.At(token.Semicolon)):
		p.exprAs(role.Value)
	}
	p.Finish(start, tree.Directive).Word(word)
}
