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

// section says what a declaration that starts with a name declares. It is state rather than
// nesting, because conditional branches open and end sections freely.
type section uint8

const (
	noSection section = iota
	constSection
	typeSection
	varSection
)

var (
	routineStart     = token.SetOf(kwProcedure, kwFunction, kwConstructor, kwDestructor)
	declarationStart = routineStart.With(kwClass, kwConst, kwResourcestring, kwType, kwVar, kwThreadvar, kwLabel,
		kwExports, kwProperty, kwImplementation)
	declarationsEnd    = token.SetOf(kwBegin, kwAsm, kwEnd, kwInitialization, kwFinalization)
	declarationAnchors = declarationStart.With(token.Semicolon, kwBegin, kwAsm, kwEnd, kwInitialization, kwFinalization)
)

// Declarations = { Declaration } .
func (p *parser) declarations() { p.declarationsUpTo(declarationsEnd) }

func (p *parser) declarationsUpTo(end *token.Set) {
	p.inactiveDeclarations()
	p.Items(end, "a declaration", func() {
		from := p.Position()
		p.declaration()
		if p.Position() == from {
			p.Skip("a declaration")
			p.SkipWhile("a declaration", func() bool { return !p.AtAny(declarationAnchors) && !p.AtAny(end) })
			p.Eat(token.Semicolon)
		}
		p.inactiveDeclarations()
	})
}

// inactiveDeclarations keeps the sections that inactive branches open from reaching the active code.
// A branch may also hold what ends a list of declarations: another body, or another part of the unit.
func (p *parser) inactiveDeclarations() {
	if !p.AtInactive() {
		return
	}
	active := p.scope
	p.Inactive(func() {
		switch {
		case p.At(kwUses):
			p.uses(p.access)
		case p.At(kwBegin), p.At(kwAsm):
			p.block()
			p.As(role.Body)
			p.Eat(token.Semicolon)
		case p.At(kwInitialization), p.At(kwFinalization):
			p.unitBlock()
		case p.Eat(kwInterface):
			p.scope = scope{place: inInterfacePart, access: mod.Public}
		case p.Eat(kwImplementation):
			p.scope = scope{access: mod.Private}
		case p.atDirective():
			p.Next()
		default:
			p.declaration()
		}
	})
	p.scope = active
}

// Declaration = SectionWord | Labels | Exports | Visibility | VariantPart
//
//	| Attributes ( Routine | Property | Constant | TypeDecl | Variables ) .
func (p *parser) declaration() {
	start := p.Mark()
	modifiers := p.attributes() | p.access
	flags := p.conditionalFlag()
	switch {
	case p.atRoutine():
		p.routine(start, modifiers)
		p.Last().Flag(flags)
		p.endSection()
	case p.At(kwProperty), p.At(kwClass) && p.Peek(1).Kind == kwProperty:
		p.property(start, modifiers)
		p.Last().Flag(flags)
		p.endSection()
	case p.inType() && p.atVisibility():
		p.visibility()
	case p.At(token.Ident):
		if p.maybeSectionItem(start, modifiers) {
			p.Last().Flag(flags)
		}
	case p.At(kwCase) && p.place == inRecord:
		p.variantPart()
	case p.At(kwLabel) && !p.inType():
		p.labels()
	case p.At(kwExports) && !p.inType():
		p.exports()
	case !p.maybeSection() && len(p.Nodes) > start.Node && p.inType():
		p.Expected("a declaration")
	}
}

// conditionalFlag returns the flag, if any, for what starts at the current word.
func (p *parser) conditionalFlag() tree.Flags {
	if p.Tok.Flags&inBranch == 0 || p.inBranch {
		return 0
	}
	return delphitree.Conditional
}

func (p *parser) endSection() {
	p.section = noSection
	p.static = false
}

// SectionWord = "const" | "resourcestring" | "type" | [ "class" ] ( "var" | "threadvar" ) .
func (p *parser) maybeSection() bool {
	next := p.Peek(1).Kind
	static := p.inType() && p.At(kwClass) && (next == kwVar || next == kwThreadvar)
	if static {
		p.Needs(classVar)
		p.Next()
	}
	switch p.Tok.Kind {
	case kwConst, kwResourcestring:
		p.section = constSection
	case kwType:
		p.section = typeSection
	case kwVar, kwThreadvar:
		p.section = varSection
	default:
		return false
	}
	p.static = static
	if p.inType() && !static {
		p.Needs(nestedSection)
	}
	p.Next()
	if !p.inType() && !p.At(token.Ident) && !p.At(token.LBracket) && !p.AtInactive() {
		p.Expected("a name")
	}
	return true
}

func (p *parser) maybeSectionItem(start syntax.Mark, modifiers mod.Set) bool {
	switch {
	case p.section == constSection:
		p.constant(start, modifiers)
	case p.section == typeSection:
		p.typeDecl(start, modifiers)
	case p.section == varSection, p.place == inClass, p.place == inRecord:
		p.variables(start, modifiers)
	default:
		return false
	}
	return true
}

// endDeclaration takes the semicolon, which the last member of a type may leave out.
func (p *parser) endDeclaration() {
	if p.Eat(token.Semicolon) || p.inType() && (p.At(kwEnd) || p.At(token.RParen)) {
		return
	}
	p.Expected("';'")
	if next := p.Peek(1).Kind; !p.At(token.Ident) || next != token.Colon && next != token.Assign {
		p.SkipTo(declarationAnchors, "';'")
		p.Eat(token.Semicolon)
	}
}

// declaredName also notes a declaration that hides an implicit variable.
func (p *parser) declaredName() {
	if p.place == inRoutine {
		p.hasSelf = p.hasSelf && !p.AtSoft(softSelf)
		p.hasResult = p.hasResult && !p.AtSoft(softResult)
	}
	p.Ident().As(role.Name)
}

// valueKind returns the kind of a constant or variable, which in a routine is no symbol.
func (p *parser) valueKind(kind tree.Kind) tree.Kind {
	if p.place == inRoutine {
		return tree.Local
	}
	return kind
}

// Constant = Name ( "=" Expr | ":" Type "=" TypedValue ) Hints ";" .
func (p *parser) constant(start syntax.Mark, modifiers mod.Set) {
	p.declaredName()
	if p.Eat(token.Colon) {
		p.typeAs(role.Type)
		p.Expect(token.Assign)
		p.initialValue()
	} else {
		p.Expect(token.Assign)
		p.exprAs(role.Value)
	}
	p.hints()
	p.endDeclaration()
	p.Finish(start, p.valueKind(tree.Constant)).With(modifiers | mod.Const)
}

// initialValue follows the type that was built last.
func (p *parser) initialValue() {
	if declared := p.Last(); p.At(token.LBracket) && (declared.Kind == tree.ArrayType || declared.Kind == tree.Generic) {
		p.Needs(arrayLiteral)
	}
	p.typedValue()
	p.As(role.Value)
}

var valueEnd = token.SetOf(token.Semicolon, token.Comma, token.RParen, token.Ident, token.EOF, kwEnd, kwLibrary)

// TypedValue = RecordValue | "(" [ TypedValue { "," TypedValue } ] ")" | Expr .
// What follows its bracket tells the array "(1)" from the expression "(1) + 2".
func (p *parser) typedValue() {
	if !p.At(token.LParen) || p.Partner(0) > 0 && !valueEnd[p.Peek(p.Partner(0)+1).Kind] {
		p.expr()
		return
	}
	start := p.Mark()
	if !p.Enter() {
		return
	}
	p.Next()
	if p.At(token.Ident) && p.Peek(1).Kind == token.Colon {
		p.recordValue()
		p.Finish(start, tree.Initializer)
	} else {
		p.StrictList(token.RParen, p.typedValue)
		p.Finish(start, tree.Tuple)
	}
	p.Leave()
}

// RecordValue = "(" Name ":" TypedValue { ";" Name ":" TypedValue } [ ";" ] ")" .
func (p *parser) recordValue() {
	for more := true; more; more = p.Eat(token.Semicolon) && p.At(token.Ident) {
		start := p.Mark()
		p.Ident().As(role.Label)
		p.Expect(token.Colon)
		p.typedValue()
		p.As(role.Value)
		p.Finish(start, tree.Labeled)
	}
	p.Expect(token.RParen)
}

// Variables = Name { "," Name } ":" Type Hints [ "absolute" Expr | "=" TypedValue ] Hints ";" .
func (p *parser) variables(start syntax.Mark, modifiers mod.Set) {
	kind := tree.Variable
	if p.inType() {
		kind = tree.Field
	}
	if p.static {
		modifiers |= mod.Static
	}
	kind = p.variableNames(p.valueKind(kind))
	p.Expect(token.Colon)
	p.typeAs(role.Type)
	p.hints()
	if p.AtSoft(softAbsolute) {
		p.specifier()
	} else if !p.inType() && p.Eat(token.Assign) {
		p.initialValue()
	}
	p.hints()
	p.endDeclaration()
	p.maybeVariableLinkage()
	p.Finish(start, kind).With(modifiers)
}

// variableNames takes one name or several, and returns the kind of node that holds them with their type.
func (p *parser) variableNames(kind tree.Kind) tree.Kind {
	if p.Peek(1).Kind != token.Comma {
		p.declaredName()
		return kind
	}
	for more := true; more; more = p.Eat(token.Comma) {
		start := p.Mark()
		p.declaredName()
		p.Finish(start, kind)
	}
	return tree.Group
}

// Labels = "label" Label { "," Label } ";" .
func (p *parser) labels() {
	p.endSection()
	for more := p.Eat(kwLabel); more; more = p.Eat(token.Comma) {
		if start := p.Mark(); !p.Eat(token.Number) {
			p.declaredName()
			p.Finish(start, tree.Local)
		}
	}
	p.endDeclaration()
}

// Hints = { "deprecated" [ String ] | "platform" | "experimental" | "library" } .
func (p *parser) hints() {
	for p.AtSoft(softHint) || p.AtSoft(softDeprecated) || p.At(kwLibrary) {
		p.hint()
	}
}

func (p *parser) hint() {
	deprecated := p.AtSoft(softDeprecated)
	p.Next()
	if deprecated && (p.At(token.String) || p.At(token.Char)) {
		p.Needs(deprecationText)
		p.Next()
	}
}

// Attributes = { "[" Attribute { "," Attribute } "]" } .
// It returns mod.Test if one of them marks a test.
func (p *parser) attributes() (modifiers mod.Set) {
	for p.At(token.LBracket) {
		p.Needs(attribute)
		start := p.Mark()
		p.Next()
		p.StrictList(token.RBracket, func() { modifiers |= p.attribute() })
		p.Finish(start, tree.Attribute).As(role.Attribute)
	}
	return modifiers
}

// Attribute = [ Target ":" ] TypeName [ Arguments ] .
func (p *parser) attribute() (modifiers mod.Set) {
	if p.Peek(1).Kind == token.Colon {
		p.Next()
		p.Next()
	}
	start := p.Mark()
	if p.At(kwIn) {
		p.Leaf(tree.Keyword)
		return 0
	}
	p.typeName()
	switch strings.TrimSuffix(p.previousWord(), "attribute") {
	case "test", "testcase", "testfixture":
		modifiers = mod.Test
	}
	if p.At(token.LParen) {
		p.call(start)
	}
	return modifiers
}

// previousWord returns the word that was taken last, in lower case.
func (p *parser) previousWord() string { return strings.ToLower(p.Spelling(p.Peek(-1).Word)) }
