package cpp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// place tells what a list of specifiers belongs to.
type place uint8

const (
	inType place = iota
	inParam
	inDeclaration
	inCondition
)

// specifiers is what comes before the declarators.
type specifiers struct {
	place     place
	start     syntax.Mark // of the declaration
	typeStart syntax.Mark
	modifiers mod.Set
	cv        mod.Set
	flags     tree.Flags

	typed     bool
	deduced   bool // auto
	typedef   bool
	constexpr bool
	defined   bool // a class or enum is declared among them
}

var storageModifiers = [256]mod.Set{
	kwStatic: mod.Static, kwExtern: mod.Extern, kwInline: mod.Inline, kwVirtual: mod.Virtual, kwExplicit: mod.Explicit,
	kwFriend: mod.Friend, kwMutable: mod.Mutable, kwConst: mod.Const, kwVolatile: mod.Volatile,
}

// Specifiers = { Storage | Qualifier | Attribute | TypeSpecifier } .
// It leaves one node if s.typed, after the class if s.defined.
func (p *parser) specifiers(s *specifiers) {
	s.typeStart = p.Mark()
	var builtin builtinType
	for p.specifier(s, &builtin) {
	}
	if builtin.seen {
		p.finishAt(s.typeStart, tree.Keyword, builtin.span).Word(p.builtinWord(builtin))
	}
	if s.typed && s.cv != 0 {
		p.wrapType(s.typeStart, tree.QualifiedType).With(s.cv)
	}
}

func (p *parser) specifier(s *specifiers, builtin *builtinType) bool {
	switch kind := p.Tok.Kind; {
	case nameStart[kind] || kind == kwTypename || kind == kwTypeof || kind == kwAtomic && p.kind(1) == token.LParen:
		return p.namedSpecifier(s)
	case !s.typed && p.atSplice(0):
		return p.namedSpecifier(s)
	case qualifiers[kind]:
		s.cv |= storageModifiers[kind]
		if kind == kwIgnored && strings.Contains(p.text(0), "omplex") {
			p.attributes = append(p.attributes, cpptree.Variant)
		}
		p.Next()
	case (kind == kwSigned || kind == kwUnsigned) && p.kind(1) == kwTypeof:
		// "unsigned _BitInt(N)"
		p.Next()
	case builtinTypes[kind]:
		return p.builtinSpecifier(s, builtin)
	case classKeys[kind] && !s.typed:
		p.classSpecifier(s)
	case storageWords[kind] && s.place != inType:
		p.storageSpecifier(s)
	case kind == kwExtension:
		p.Next()
	default:
		return p.skipAttributes()
	}
	return true
}

func (p *parser) storageSpecifier(s *specifiers) {
	kind := p.Tok.Kind
	s.modifiers |= storageModifiers[kind]
	s.typedef, s.constexpr = s.typedef || kind == kwTypedef, s.constexpr || kind == kwConstexpr
	p.needsKeyword()
	switch {
	case kind == kwRegister:
		p.Needs(registerStorage)
	case kind == kwThreadLocal && p.scope.kind == tree.Block:
		// There it implies "static" ([dcl.stc]).
		s.modifiers |= mod.Static
	case kind == kwExplicit && p.kind(1) == token.LParen:
		p.Needs(conditionalExplicit)
		p.setAside(p.after(1))
		return
	case kind == kwExtern && p.kind(1) == token.String:
		p.Next()
	}
	p.Next()
}

func (p *parser) namedSpecifier(s *specifiers) bool {
	switch {
	case p.AtSoft(softInterface) && !s.typed && p.atInterface():
		p.classSpecifier(s)
		return true
	case p.At(token.Ident) && p.atMacroSpecifier(s):
		p.skipMacro()
		return true
	case s.typed || s.place == inDeclaration && (p.atConstructor(0) || p.atAliasedConstructor() || p.atImplicitInt(s)):
		return false
	}
	p.namedType()
	s.typed = true
	if p.At(kwAuto) || p.At(kwDecltype) && p.kind(2) == kwAuto {
		p.Needs(concepts)
		p.As(role.Constraint)
		if !p.Eat(kwAuto) {
			p.advance(p.afterParens(1))
		}
		p.Finish(s.typeStart, tree.OtherType).Word(p.Intern("auto"))
	}
	return true
}

// atImplicitInt reports whether old C leaves out the type here: "main(argc, argv)" or "static count;".
func (p *parser) atImplicitInt(s *specifiers) bool {
	if p.source.dialect != cDialect || !p.At(token.Ident) {
		return false
	}
	if p.kind(1) == token.LParen {
		return p.scope.kind == tree.Namespace && !p.atPointerGroup(1) && !p.atTypeMacro() &&
			p.kind(p.after(1)) != token.LParen &&
			p.kind(p.after(1)) != token.LBracket
	}
	return p.Mark().Start > s.start.Start &&
		(p.kind(1) == token.Assign || p.kind(1) == token.Semicolon || p.kind(1) == token.Comma)
}

// NamedType = [ "typename" ] Name | ( "decltype" | "typeof" | "_Atomic" ) "(" ( Expr | Type ) ")" .
func (p *parser) namedType() {
	if p.Eat(kwTypename) && p.atQualifierMacro() && p.kind(p.afterName(1)) != token.LParen && p.afterName(1) > 2 {
		p.skipMacro()
	}
	switch start := p.Mark(); {
	case p.At(kwTypeof) || p.At(kwAtomic):
		p.typeOfExpression()
	case p.At(token.Ident) && p.atTypeMacro():
		p.Finish(p.macroCall(), tree.MacroCall).Flag(tree.Doubtful)
		p.nameTail(start, asType)
	default:
		p.name(asType)
	}
}

func (p *parser) typeOfExpression() {
	start := p.Mark()
	p.needsKeyword()
	p.Next()
	if p.kind(1) == kwAuto && p.kind(2) == token.RParen {
		p.Needs(decltypeAuto)
	}
	p.parenthesized(p.typeOrExpr)
	p.As(role.Value)
	p.Finish(start, tree.OtherType).Word(p.Intern("decltype"))
}

// builtinType gathers the words of a type such as "long unsigned int".
type builtinType struct {
	seen             bool
	base             syntax.Word
	signed, unsigned bool
	short            bool
	longs            int
	span             tree.Span
}

func (p *parser) builtinSpecifier(s *specifiers, b *builtinType) bool {
	if s.typed && !b.seen {
		return false
	}
	if s.typedef && b.seen && p.kind(1) == token.Semicolon {
		// A header for older compilers supplies a type that is now built in: "typedef unsigned short wchar_t;".
		p.Tok.Kind = token.Ident
		return false
	}
	if !b.seen {
		b.seen, b.span, s.typed = true, p.Tok.Span, true
	}
	switch p.Tok.Kind {
	case kwSigned:
		b.signed = true
	case kwUnsigned:
		b.unsigned = true
	case kwShort:
		b.short = true
	case kwLong:
		b.longs++
		if b.longs > 1 {
			p.Needs(longLong)
		}
	default:
		p.baseType(s, b)
	}
	b.span.End = max(b.span.End, p.Tok.End)
	p.Next()
	return true
}

func (p *parser) baseType(s *specifiers, b *builtinType) {
	p.needsKeyword()
	switch {
	case p.At(kwAuto) && builtinTypes[p.kind(1)]:
		p.Needs(autoStorage)
		return
	case p.At(kwAuto):
		p.Needs(autoType)
		s.deduced = true
	case b.base != 0:
		p.Error("a declaration has only one type")
	}
	b.base = p.Tok.Word
}

func (p *parser) builtinWord(b builtinType) syntax.Word {
	if !b.signed && !b.unsigned && !b.short && b.longs == 0 {
		return b.base
	}
	text := p.Spelling(b.base)
	switch {
	case b.longs > 0 && text == "double":
		text = "long double"
	case b.longs > 1:
		text = "long long"
	case b.longs == 1:
		text = "long"
	case b.short:
		text = "short"
	case text == "":
		text = "int"
	case b.signed && text == "char":
		text = "signed char"
	}
	if b.unsigned {
		text = "unsigned " + text
	}
	return p.Intern(text)
}

// wrapType builds a type around the one that begins at start.
func (p *parser) wrapType(start syntax.Mark, kind tree.Kind) syntax.Built {
	p.As(role.Type)
	return p.Finish(start, kind)
}

// requiredType parses specifiers that must hold a type.
func (p *parser) requiredType(s *specifiers) {
	p.specifiers(s)
	if !s.typed {
		s.typed = true
		p.Missing("a type")
	}
}

// Type = Specifiers AbstractDeclarator .
func (p *parser) typeID() {
	s := specifiers{place: inType}
	p.requiredType(&s)
	p.declarator(&s, &declarator{})
}

func (p *parser) typeWithoutSuffixes() {
	s := specifiers{place: inType}
	p.requiredType(&s)
	p.pointers(&s)
}

// Pointers = { ( "*" | "&" | "&&" | Name "::" "*" ) { Qualifier } } .
func (p *parser) pointers(s *specifiers) {
	for s.typed {
		switch op := p.Tok.Kind; {
		case op == token.Star || op == token.Caret && p.kind(-1) == token.LParen:
			p.Next()
			p.wrapType(s.typeStart, tree.PointerType)
		case op == token.Amp || op == token.AmpAmp:
			if op == token.AmpAmp {
				p.Needs(rvalueReference)
			}
			p.Next()
			p.wrapType(s.typeStart, tree.ReferenceType).Operator(op)
		case qualifiers[op]:
			p.pointerQualifiers(s)
		case op == token.Ident && s.place != inType && p.atInfixMacro(), p.kind(1) == token.Star && p.rank(0) > plainName:
			p.skipMacro()
		case nameStart[op] && p.atMemberPointer(0):
			p.As(role.Type)
			p.name(asType)
			p.As(role.Qualifier)
			p.advance(2)
			p.Finish(s.typeStart, tree.PointerType)
		case !p.skipAttributes():
			return
		}
	}
}

func (p *parser) pointerQualifiers(s *specifiers) {
	var cv mod.Set
	for ; p.AtAny(qualifiers); p.Next() {
		cv |= storageModifiers[p.Tok.Kind]
	}
	if cv != 0 {
		p.wrapType(s.typeStart, tree.QualifiedType).With(cv)
	}
}
