package cpp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var closingBrace = token.SetOf(token.RBrace)

// DeclarationBlock = "{" { Declaration } "}" .
func (p *parser) declarationBlock(r role.Role) {
	start := p.Mark()
	if p.Expect(token.LBrace) {
		p.nested(func() { p.Items(closingBrace, "a declaration", p.declaration) })
		p.Expect(token.RBrace)
	}
	p.Finish(start, tree.Block).As(r)
}

// Namespace = [ "inline" ] "namespace" [ Name { "::" [ "inline" ] Name } ] DeclarationBlock |
// "namespace" Name "=" Name ";" .
func (p *parser) namespace(start syntax.Mark) {
	inline := p.eatIf(kwInline, inlineNamespace)
	p.Next()
	p.skipAttributes()
	if p.rank(0) >= macroName && p.kind(1) == token.Ident && p.rank(1) < macroName {
		p.skipMacro()
	}
	if p.kind(1) != token.Assign {
		p.namespaceBody(start, inline)
		return
	}
	p.declare(p.Tok.Word, isNamespace)
	p.Ident().As(role.Name)
	p.Next()
	p.qualifiedName()
	p.As(role.Type)
	p.semicolon()
	p.Finish(start, tree.Alias).Operator(cpptree.NamespaceAlias)
}

func (p *parser) namespaceBody(start syntax.Mark, inline bool) {
	if p.At(token.Ident) {
		p.declare(p.Tok.Word, isNamespace)
		p.Leaf(tree.Ident).As(role.Name)
	}
	p.skipSuffixMacros()
	if p.eatIf(token.ColonColon, nestedNamespace) {
		inner := p.Mark()
		p.nested(func() { p.namespaceBody(inner, p.eatIf(kwInline, nestedInlineNamespace)) })
		p.Finish(inner, tree.Block).As(role.Members)
	} else {
		p.declarationBlock(role.Members)
	}
	if built := p.Finish(start, tree.Namespace); inline {
		built.With(mod.Inline)
	}
}

// qualifiedName is a name before which an unknown macro may stand for a qualifier.
func (p *parser) qualifiedName() {
	if p.atQualifierMacro() {
		p.skipMacro()
		p.Tok.Flags |= syntax.Doubtful
	}
	p.name(asType)
}

// Linkage = "extern" String ( DeclarationBlock | Declaration ) .
func (p *parser) linkage(start syntax.Mark) {
	outer := p.scope.linkageC
	p.scope.linkageC = p.TokenText(*p.Peek(1)) == `"C"`
	switch next := p.kind(2); {
	case next == token.LBrace:
		p.advance(2)
		p.declarationBlock(role.Members)
		p.Finish(start, tree.Section).Word(p.Intern("extern"))
	case itemStarts[next] && next != kwTypedef:
		p.advance(2)
		p.nested(p.declaration)
	default:
		p.simpleDeclaration(&specifiers{place: inDeclaration, start: start})
	}
	p.scope.linkageC = outer
}

// Using = "using" ( "namespace" Name | "enum" Name | Name "=" Type | UsedName { "," UsedName } ) ";" .
func (p *parser) using(s *specifiers) {
	p.Next()
	switch assign := p.kind(p.afterAttributes(1)); {
	case p.Eat(kwNamespace):
		p.qualifiedName()
		if name := p.lastName(); name != nil {
			p.declare(syntax.Word(name.Value), isNamespace)
		}
		p.finishImport(s.start, cpptree.UsingDirective)
	case p.eatIf(kwEnum, usingEnum):
		p.qualifiedName()
		p.finishImport(s.start, cpptree.UsingEnum)
	case assign == token.Assign, p.rank(1) >= capitalName && p.kind(p.afterAttributes(p.afterParens(2))) == token.Assign:
		p.alias(s)
	default:
		for start := s.start; ; start = p.Mark() {
			p.Eat(kwTypename)
			p.qualifiedName()
			p.eatIf(token.Ellipsis, severalUsings)
			p.skipSuffixMacros()
			if !p.At(token.Comma) {
				p.finishImport(start, cpptree.UsingDeclaration)
				return
			}
			p.As(role.Path)
			p.Finish(start, tree.Import)
			p.eatIf(token.Comma, severalUsings)
		}
	}
}

func (p *parser) finishImport(start syntax.Mark, op token.Kind) {
	p.As(role.Path)
	p.skipAttributes()
	p.semicolon()
	p.Finish(start, tree.Import).Operator(op)
}

func (p *parser) alias(s *specifiers) {
	p.Needs(aliasDeclaration)
	p.declareType(p.Tok.Word, s)
	p.Ident().As(role.Name)
	p.skipSuffixMacros()
	p.Expect(token.Assign)
	p.nested(p.typeID)
	p.As(role.Type)
	p.skipSuffixMacros()
	p.attributeModifiers()
	p.semicolon()
	p.Finish(s.start, tree.Alias).With(p.scope.access).Flag(s.flags)
}

func (p *parser) declareType(word syntax.Word, s *specifiers) {
	p.declare(word, isType)
	if s.flags == cpptree.Templated {
		p.hint(word).is |= isTemplate
	}
}

// StaticAssert = "static_assert" "(" Conditional [ "," Message ] ")" ";" .
func (p *parser) staticAssert(start syntax.Mark) {
	p.needsKeyword()
	p.Next()
	if p.arguments(p.argument) == 1 {
		p.Needs(bareStaticAssert)
	}
	p.semicolon()
	p.Finish(start, tree.Statement).Word(p.Intern("static_assert"))
}

// Export = "export" ( DeclarationBlock | Declaration ) .
func (p *parser) export() {
	if p.kind(1) != kwTemplate {
		p.Needs(modules)
	}
	start := p.Mark()
	p.Next()
	if !p.At(token.LBrace) {
		p.nested(p.declaration)
		return
	}
	p.declarationBlock(role.Members)
	p.Finish(start, tree.Section).Word(p.Intern("extern"))
}

func (p *parser) atModuleLine() bool {
	if !p.AtSoft(softModule) && !p.AtSoft(softImport) || p.scope.kind != tree.Namespace || p.means(0, isType) ||
		p.source.dialect == cDialect {
		return false
	}
	switch p.kind(1) {
	case token.Semicolon, token.Colon, token.Less, token.String:
		return true
	}
	next := p.kind(p.afterAttributes(2))
	return next == token.Semicolon || next == token.Dot || next == token.Colon
}

// ModuleLine = "module" [ ModuleName | ":" "private" ] ";" | "import" ( ModuleName | HeaderName ) ";" .
func (p *parser) moduleLine(start syntax.Mark) {
	p.Needs(modules)
	imports := p.AtSoft(softImport)
	p.Next()
	count := 0
	for !angleStops[p.kind(count)] && !p.atAttributeList(count) && (count == 0 || !p.startsLine(count)) {
		count++
	}
	if count == 0 || p.kind(1) == kwAccess {
		p.advance(count)
		p.semicolon()
		return
	}
	name := p.composedName(p.spellTokens(0, count), count)
	if imports {
		p.finishImport(start, cpptree.ModuleImport)
		return
	}
	name.As(role.Name)
	p.skipAttributes()
	p.semicolon()
	p.Finish(start, tree.Module)
}
