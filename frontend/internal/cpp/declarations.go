package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Declaration = ";" | Namespace | Linkage | Using | StaticAssert | Asm | Module |
// AccessLabel | Template | SimpleDeclaration .
func (p *parser) declaration() {
	start := p.Mark()
	if !p.Muted() {
		p.scope.access = p.scope.activeAccess
	}
	p.attributes = p.attributes[:0]
	if p.AtSoft(softInvokable) {
		p.attributes = append(p.attributes, cpptree.Slot)
		p.skipMacro()
	} else if p.scope.section != "" {
		p.attributes = append(p.attributes, p.scope.section)
	}
	for p.Eat(kwExtension) || p.skipAttributes() {
	}
	if p.Mark().Start > start.Start && p.Peek(-1).Flags&syntax.Synthetic == 0 && p.Peek(-1).Soft != softInvokable {
		p.Finish(start, tree.Attribute).As(role.Attribute)
	}
	switch kind := p.Tok.Kind; {
	case kind == token.Semicolon:
		p.Nodes = p.Nodes[:start.Node]
		p.Next()
	case kind == kwNamespace, kind == kwInline && p.kind(1) == kwNamespace:
		p.namespace(start)
	case kind == kwExtern && p.kind(1) == token.String:
		p.linkage(start)
	case kind == kwStaticAssert:
		p.staticAssert(start)
	case kind == kwAsm:
		p.asm(start)
	case kind == kwConsteval && p.kind(1) == token.LBrace:
		p.constevalBlock(start)
	case kind == kwExport:
		p.export()
	case kind == kwAccess || p.atQtSection(0):
		p.accessLabel()
	case kind == kwTemplate && p.kind(1) != token.Less,
		kind != kwTemplate && storageWords[kind] && p.kind(1) == kwTemplate && p.kind(2) != token.Less:
		p.explicitInstantiation(start)
	case kind == token.Ident && p.namedDeclaration(start):
	default:
		outer := len(p.valueParams)
		p.templatedDeclaration(&specifiers{place: inDeclaration, start: start})
		p.forgetValueParams(outer)
	}
}

// namedDeclaration parses the declarations that start with a contextual keyword or an unknown macro.
func (p *parser) namedDeclaration(start syntax.Mark) bool {
	switch {
	case p.scope.kind == tree.Block:
		return false
	case p.atModuleLine():
		p.moduleLine(start)
	case p.AtSoft(softIfExists):
		p.skipMacro()
		p.declarationBlock(role.None)
	case p.AtSoft(softMock) && p.scope.kind == tree.Class && p.maybeMockMethod(start):
	case p.scope.kind == tree.Class && p.kind(1) == token.ColonColon && p.kind(p.afterName(0)) == token.Semicolon:
		// Before using-declarations, "Base::member;" changed a member's access.
		p.qualifiedName()
		p.finishImport(start, cpptree.UsingDeclaration)
	case p.atMacroHead():
		p.macroHead(start)
	case p.atItemMacro():
		p.Nodes = p.Nodes[:start.Node]
		p.itemMacro()
	case p.atRegistration():
		p.expr()
		p.As(role.Value)
		p.semicolon()
		p.Finish(start, tree.Statement)
	case p.kind(1) == token.LBrace && p.rank(0) >= macroName:
		p.itemMacro()
		p.declarationBlock(role.Members)
		p.Finish(start, tree.Section).Word(p.Intern("extern")).Flag(tree.Doubtful)
	default:
		return false
	}
	return true
}

// TemplatedDeclaration = { "template" TemplateParams [ Requires ] } ( Using | Concept | SimpleDeclaration ) .
func (p *parser) templatedDeclaration(s *specifiers) {
	for {
		switch {
		case p.At(kwTemplate):
			s.flags = cpptree.Templated
			p.Next()
			p.templateParams()
		case p.AtSoft(softRequires) && s.flags == cpptree.Templated:
			p.requiresClause()
		case s.flags == cpptree.Templated && p.rank(0) > plainName && itemStarts[p.kind(p.afterParens(1))]:
			p.skipMacro()
		case p.At(kwUsing):
			p.using(s)
			return
		case p.AtSoft(softConcept) && s.flags == cpptree.Templated:
			p.concept(s)
			return
		case p.At(kwFriend) && p.atFriendType():
			p.friendType(s.start)
			return
		default:
			p.simpleDeclaration(s)
			return
		}
	}
}

// SimpleDeclaration = Specifiers [ InitDeclarator { "," InitDeclarator } ] ";" | Specifiers Declarator FunctionBody .
func (p *parser) simpleDeclaration(s *specifiers) {
	p.specifiers(s)
	switch {
	case s.defined && p.At(token.Semicolon):
		p.Nodes = p.Nodes[:s.typeStart.Node]
		p.Next()
		p.Last().End = max(p.Last().End, p.Peek(-1).End)
		return
	case !s.typed && p.At(kwTemplate):
		p.nested(func() { p.templatedDeclaration(s) })
		return
	case !s.typed && !p.atDeclaredName(s) && !p.At(token.LParen):
		p.Nodes = p.Nodes[:s.start.Node]
		p.Expected("a declaration")
		return
	case s.modifiers.Has(mod.Friend) && p.At(token.Semicolon):
		p.As(role.Type)
		p.Next()
		p.Finish(s.start, tree.Statement).Word(p.Intern("friend"))
		return
	}
	p.initDeclarators(s)
}

func (p *parser) initDeclarators(s *specifiers) {
	start, typeSize, grouped := s.start, len(p.Nodes)-s.typeStart.Node, s.defined
	if s.defined {
		start = s.typeStart
	}
	// Later declarators need the type as it is before the first has wrapped it.
	var room [8]tree.Raw
	base := append(room[:0], p.Nodes[s.typeStart.Node:][:min(typeSize, maxRepeatedType)]...)
	ended := p.initDeclarator(s, start)
	for ; !ended && p.Eat(token.Comma); grouped = true {
		s.typeStart = p.Mark()
		p.repeatType(s, base, typeSize)
		ended = p.initDeclarator(s, s.typeStart)
	}
	if !ended && s.place == inDeclaration {
		last := len(p.Nodes) - 1
		p.semicolon()
		if !grouped {
			p.Nodes[last].End = max(p.Nodes[last].End, p.Peek(-1).End)
		}
	}
	if grouped {
		p.Finish(s.start, tree.Group)
	}
}

const maxRepeatedType = 100

func (p *parser) repeatType(s *specifiers, base []tree.Raw, size int) {
	if size > len(base) {
		p.Finish(s.typeStart, tree.OtherType).Flag(tree.Synthetic | tree.Doubtful)
		return
	}
	for _, n := range base {
		n.Flags |= tree.Synthetic
		if n.Kind.IsDeclaration() {
			n.Kind = tree.Local
		}
		p.Nodes = append(p.Nodes, n)
	}
}

// InitDeclarator = Declarator [ ":" Conditional ] [ Initializer ] . It reports whether a body ended the declaration.
func (p *parser) initDeclarator(s *specifiers, start syntax.Mark) (ended bool) {
	var d declarator
	if open := p.afterPointers(0); p.kind(open) == token.LBracket && s.deduced && !p.atAttributeList(open) {
		p.structuredBinding(s, start)
		return false
	}
	p.declarator(s, &d)
	if !d.named && (!p.At(token.Colon) || p.scope.kind != tree.Class) && (!s.typed || p.Last().Kind != tree.MacroCall) {
		p.Expected("a name")
	}
	if p.At(kwAsm) {
		// The linker knows it under the name in parentheses.
		p.attributes = append(p.attributes, cpptree.Loaded)
		p.embedString(2)
		p.advance(p.afterParens(1))
		p.skipSuffixMacros()
	}
	if d.function {
		return p.function(s, &d, start)
	}
	p.skipSuffixMacros()
	initialized := p.maybeInitializer(s)
	kind, modifiers := p.classifyVariable(s, &d, initialized)
	if kind == tree.Variable || kind == tree.Constant || kind == tree.Alias {
		p.attributeModifiers()
	}
	if kind == tree.Alias {
		p.declare(d.name.word, isType)
	} else if d.named {
		p.declare(d.name.word, isValue)
	}
	p.finishDeclaration(s, &d, start, kind, modifiers)
	return false
}

func (p *parser) finishDeclaration(s *specifiers, d *declarator, start syntax.Mark, kind tree.Kind, modifiers mod.Set) {
	if !d.named {
		p.Finish(start, tree.Statement)
		return
	}
	if s.flags == cpptree.Templated && !d.name.qualified && kind != tree.Constructor {
		p.hint(d.name.word).is |= isTemplate
	}
	if built := p.Finish(start, kind).With(modifiers | s.modifiers | d.modifiers).Flag(s.flags); d.guessed {
		built.Flag(cpptree.Guessed)
	}
}

// Initializer = "=" InitializerClause | BracedList | "(" Arguments ")" .
func (p *parser) maybeInitializer(s *specifiers) bool {
	member := p.scope.kind == tree.Class && !s.modifiers.Has(mod.Static)
	if member && p.Eat(token.Colon) {
		p.binary(orLevel)
		p.As(role.Constraint)
		p.skipSuffixMacros()
		if p.At(token.Assign) || p.At(token.LBrace) {
			p.Needs(bitFieldInitializer)
		}
	}
	switch start := p.Mark(); {
	case p.At(token.Assign):
		if member {
			p.Needs(memberInitializer)
		}
		p.Next()
		p.initializerClause()
	case p.At(token.LBrace):
		p.Needs(bracedInitializer)
		p.bracedList()
	case p.At(token.LParen):
		p.arguments(p.argument)
		p.Finish(start, tree.Tuple)
	default:
		return false
	}
	p.As(role.Value)
	return true
}

func (p *parser) isMember(name declaredName) bool {
	if name.qualified {
		return p.hint(name.owner).is&(isNamespace|isType) != isNamespace
	}
	return p.scope.kind == tree.Class
}

func (p *parser) classifyVariable(s *specifiers, d *declarator, initialized bool) (tree.Kind, mod.Set) {
	kind, modifiers, static := tree.Variable, p.scope.access, s.modifiers.Has(mod.Static)
	switch {
	case s.typedef:
		return tree.Alias, modifiers
	case p.scope.kind == tree.Block && s.constexpr:
		return tree.Local, mod.Const
	case p.scope.kind == tree.Block:
		return tree.Local, 0
	case (d.constant || s.constexpr) && (static || p.scope.kind != tree.Class):
		kind, modifiers = tree.Constant, modifiers|mod.Const
	case p.isMember(d.name):
		kind = tree.Field
	}
	if s.flags == cpptree.Templated && !d.name.qualified {
		p.Needs(variableTemplate)
	}
	if s.modifiers.Has(mod.Inline) {
		p.Needs(inlineVariable)
	} else if !initialized && (s.modifiers.Has(mod.Extern) || static && p.scope.kind == tree.Class) {
		modifiers |= mod.Forward
	}
	return kind, modifiers | p.linkageOf(s)
}

func (p *parser) linkageOf(s *specifiers) mod.Set {
	if p.scope.linkageC && !s.modifiers.Has(mod.Static) {
		return mod.Exported
	}
	return 0
}

// StructuredBinding = [ "&" | "&&" ] "[" Name { "," Name } "]" [ Initializer ] .
func (p *parser) structuredBinding(s *specifiers, start syntax.Mark) {
	p.pointers(s)
	p.As(role.Type)
	p.Needs(structuredBinding)
	p.mention(cpptree.StructuredBinding)
	p.Next()
	p.StrictList(token.RBracket, func() {
		name := p.Mark()
		if p.At(token.Ellipsis) {
			p.Preview("a pack in a structured binding")
			p.Next()
		}
		p.declare(p.Tok.Word, isValue)
		p.Ident().As(role.Name)
		p.skipAttributes()
		p.Finish(name, tree.Local).As(role.Target)
	})
	p.maybeInitializer(s)
	p.Finish(start, tree.Local).Operator(token.LBracket)
}

// function parses what follows the declarator of a function, and reports whether that was a body.
func (p *parser) function(s *specifiers, d *declarator, start syntax.Mark) (defined bool) {
	kind, modifiers := p.classifyFunction(s, d)
	if d.name.applied && s.modifiers.Has(mod.Friend) {
		// "friend void f<>(T);" names a specialization, and declares no function of its own ([temp.friend]).
		s.flags = cpptree.Templated
	}
	if p.atOldParams(d) {
		p.oldParams(d)
	}
	p.attributeModifiers()
	switch {
	case p.At(token.LBrace), p.At(token.Colon) && kind == tree.Constructor, p.At(kwTry):
		p.functionBody()
		defined = true
	case p.Eat(token.Assign):
		modifiers |= p.functionValue()
	case kind == tree.Statement:
		p.Needs(deductionGuide)
		p.demote(start)
		return false
	default:
		modifiers |= mod.Forward
	}
	if kind == tree.Statement {
		kind = tree.Function
	}
	p.finishDeclaration(s, d, start, kind, modifiers)
	return defined
}

// classifyFunction returns Statement for a deduction guide.
func (p *parser) classifyFunction(s *specifiers, d *declarator) (tree.Kind, mod.Set) {
	kind, modifiers := d.name.kind, p.scope.access|p.linkageOf(s)
	friend := s.modifiers.Has(mod.Friend)
	if friend {
		modifiers = 0
	}
	switch {
	case kind == tree.Operator:
		p.checkOperator(s, d)
	case kind != tree.Function:
	case !s.typed && p.Last().Role == role.Type:
		kind = tree.Statement
	case !s.typed && p.source.dialect != cDialect:
		kind = tree.Constructor
	case p.isMember(d.name) && (d.name.qualified || !friend):
		kind = tree.Method
	}
	return kind, modifiers
}

func (p *parser) checkOperator(s *specifiers, d *declarator) {
	switch name := p.Spelling(d.name.word); {
	case s.modifiers.Has(mod.Explicit):
		p.Needs(explicitConversion)
	case s.modifiers.Has(mod.Static) && (name == "operator()" || name == "operator[]"):
		p.Needs(staticCall)
	case name == "operator[]" && d.params != 1:
		p.Needs(multiSubscript)
	}
}

// FunctionValue = "0" | "default" | "delete" [ "(" String ")" ] .
func (p *parser) functionValue() (modifiers mod.Set) {
	switch {
	case p.Eat(token.Number), p.rank(0) > plainName && p.Eat(token.Ident):
		modifiers = mod.Abstract | mod.Forward
	case p.eatIf(kwDefault, defaultedFunction):
		modifiers = mod.Default
	case p.At(kwDelete):
		p.Needs(defaultedFunction)
		p.Leaf(tree.Keyword).As(role.Modifier)
		if p.At(token.LParen) {
			p.Preview("a reason for deleting a function")
			p.advance(p.after(0))
		}
	default:
		p.Expected("'0', 'default' or 'delete'")
	}
	p.skipSuffixMacros()
	return modifiers
}

// FunctionBody = [ MemberInits ] Block | "try" [ MemberInits ] Block Handlers .
func (p *parser) functionBody() {
	tried := p.Eat(kwTry)
	if p.Eat(token.Colon) {
		p.memberInits()
	}
	p.otherBodies()
	start := p.Mark()
	p.body()
	if tried {
		p.As(role.Then)
		outer := p.scope
		p.scope = scope{kind: tree.Block}
		p.handlers()
		p.scope = outer
		p.Finish(start, tree.Try).As(role.Body)
	}
	p.otherBodies()
}

// otherBodies takes the inactive branches here, if each is a body for the function at hand.
func (p *parser) otherBodies() {
	branches := p.InactiveHere()
	isOther := func(branch syntax.Region) bool { return branch.Tokens[0].Kind != token.LBrace }
	if len(branches) > 0 && !slices.ContainsFunc(branches, isOther) {
		p.Inactive(p.body)
	}
}

func (p *parser) body() {
	outer := p.scope
	p.scope = scope{kind: tree.Block}
	p.block().As(role.Body)
	p.scope = outer
}

// MemberInits = MemberInit { "," MemberInit } ; MemberInit = Name ( "(" Arguments ")" | BracedList ) [ "..." ] .
func (p *parser) memberInits() {
	for more := true; more; more = p.Eat(token.Comma) || p.rank(0) >= macroName {
		start := p.Mark()
		if p.rank(0) >= macroName && (p.kind(1) == token.LBrace && p.startsLine(1) || p.kind(1) == token.Comma) {
			p.skipMacro()
			continue
		}
		if p.atQualifierMacro() {
			p.skipMacro()
		}
		p.name(asType)
		if !p.At(token.LParen) && !p.At(token.LBrace) {
			p.Expected("'(' or '{'")
			break
		}
		p.call(start)
		p.As(role.Init)
		p.Eat(token.Ellipsis)
	}
	p.SkipTo(bodyOrEnd, "'{'")
}

var bodyOrEnd = token.SetOf(token.LBrace, token.RBrace, token.Semicolon)
