package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var (
	headEnd            = itemStops.With(token.LBrace)
	qualifiedTypeStart = pathStart.With(token.LParen, token.LBracket, token.Amp)
)

// Function = "fn" Name [ Generics ] "(" Params ")" [ "->" Type ] [ Where ] ( Block | ";" ) .
func (p *parser) function(start syntax.Mark, modifiers mod.Set) {
	p.Expect(kwFn)
	p.itemName()
	p.maybeGenerics()
	kind, receiver := tree.Function, false
	p.list(token.LParen, func() {
		p.attributed(func(start syntax.Mark, _ mod.Set) {
			if p.atSelfParam() {
				p.selfParam(start)
				receiver = true
			} else {
				p.param(start)
			}
		})
	})
	p.maybeResult(p.typ)
	p.maybeWhere()
	if p.place >= inImpl {
		kind = tree.Method
		if !receiver {
			modifiers |= mod.Static
		}
	}
	p.SkipTo(headEnd, "'{' or ';'")
	if p.At(token.LBrace) {
		p.bodies++
		p.block().As(role.Body)
		p.bodies--
	} else {
		p.endItem()
		modifiers |= p.bodiless()
	}
	p.Finish(start, kind).With(modifiers)
}

// bodiless returns the modifiers of an item whose body or value is given elsewhere.
func (p *parser) bodiless() mod.Set {
	switch p.place {
	case inExtern:
		return mod.Forward | mod.Extern
	case inTrait:
		return mod.Forward | mod.Abstract
	}
	return mod.Forward
}

func (p *parser) atSelfParam() bool {
	ahead := 0
	for _, prefix := range [...]token.Kind{token.Amp, lifetime, kwMut} {
		if p.Peek(ahead).Kind == prefix {
			ahead++
		}
	}
	if ahead > 0 && p.Peek(ahead).Soft == softPin {
		ahead += 2
	}
	return p.Peek(ahead).Kind == kwSelf && p.Peek(ahead+1).Kind != token.ColonColon
}

// SelfParam = [ "&" [ Lifetime ] ] [ "mut" ] "self" [ ":" Type ] .
func (p *parser) selfParam(start syntax.Mark) {
	modifiers := mod.This
	if p.Eat(token.Amp) {
		p.Eat(lifetime)
		modifiers |= mod.Ref
	}
	if p.mutability() != 0 {
		modifiers |= mod.Mutable
	}
	p.Expect(kwSelf)
	if !modifiers.Has(mod.Ref) {
		p.maybeAnnotation()
	}
	p.Finish(start, tree.Param).With(modifiers).As(role.Param)
}

// Param = Pattern ":" ( Type | "..." ) | "..." | Type .
func (p *parser) param(start syntax.Mark) {
	switch {
	case p.At(token.Ellipsis):
	case p.place == inTrait && !p.atNamedParam():
		p.needs(anonymousParameter)
	default:
		p.paramPattern()
		p.Expect(token.Colon)
	}
	p.paramType(start)
}

func (p *parser) paramType(start syntax.Mark) {
	modifiers := mod.Variadic
	if !p.Eat(token.Ellipsis) {
		p.typ()
		p.As(role.Type)
		modifiers = 0
	}
	p.Finish(start, tree.Param).With(modifiers).As(role.Param)
}

var paramEnd = closers.With(token.Colon, token.Comma, token.Less, token.Semicolon, token.EOF)

// atNamedParam looks for the colon that a trait's parameter could go without in 2015.
func (p *parser) atNamedParam() bool {
	ahead := 0
	for ; !paramEnd[p.Peek(ahead).Kind]; ahead++ {
		if p.Peek(ahead).Kind.Opens() {
			ahead = max(ahead, p.Partner(ahead))
		}
	}
	return p.Peek(ahead).Kind == token.Colon
}

// paramPattern gives a plain name to the Param itself.
func (p *parser) paramPattern() {
	if p.At(kwMut) && p.next() == token.Ident && !patternTail[p.Peek(2).Kind] {
		p.Next()
		p.declaredName()
		return
	}
	if p.atBinding() && p.next() != token.At {
		p.declaredName()
		return
	}
	p.singlePattern()
	p.As(role.Target)
}

func (p *parser) maybeAnnotation() {
	if p.Eat(token.Colon) {
		p.typ()
		p.As(role.Type)
	}
}

func (p *parser) maybeResult(typ func()) {
	if p.Eat(token.Arrow) {
		typ()
		p.As(role.Type)
	}
}

func (p *parser) maybeValue() bool {
	if !p.Eat(token.Assign) {
		return false
	}
	p.expr()
	p.As(role.Value)
	return true
}

// Struct = ( "struct" | "union" ) Name [ Generics ] ( [ Where ] ( Fields | ";" ) | TupleFields [ Where ] ";" ) .
func (p *parser) structure(start syntax.Mark, kind tree.Kind, modifiers mod.Set) {
	p.Next()
	p.itemName()
	p.maybeGenerics()
	p.maybeWhere()
	if p.inMacro && p.At(token.Colon) {
		// The flags of bitflags! are constants: struct Mode: u8 { const READ = 1; }
		p.maybeAnnotation()
		p.members(inTraitImpl)
		p.Finish(start, kind).With(modifiers).Operator(token.LBrace)
		return
	}
	shape := p.maybeFields(0)
	if shape != token.LBrace {
		p.maybeWhere()
		p.endItem()
	}
	p.Finish(start, kind).With(modifiers).Operator(shape)
}

// Fields = "{" [ Field { "," Field } [ "," ] ] "}" | "(" [ TupleField { "," TupleField } [ "," ] ] ")" .
// It returns the opening bracket, if there is one. The fields of a variant are as visible as it is.
func (p *parser) maybeFields(implied mod.Set) token.Kind {
	start, shape := p.Mark(), p.Tok.Kind
	if shape != token.LParen && shape != token.LBrace {
		return token.None
	}
	p.list(shape, func() {
		p.attributed(func(start syntax.Mark, modifiers mod.Set) {
			if access := p.visibility(); implied == 0 {
				modifiers |= access
			}
			p.field(start, shape, modifiers|implied)
		})
	})
	if shape == token.LBrace {
		p.Finish(start, tree.Block).As(role.Members)
	}
	return shape
}

// Field = [ Visibility ] Name ":" Type . TupleField = [ Visibility ] Type .
func (p *parser) field(start syntax.Mark, shape token.Kind, modifiers mod.Set) {
	if shape == token.LParen {
		p.typ()
		p.As(role.Type)
		p.Finish(start, tree.Param).With(modifiers).As(role.Param)
		return
	}
	p.eatUnstable(p.At(kwUnsafe), "an unsafe field")
	p.itemName()
	p.Expect(token.Colon)
	p.typ()
	p.As(role.Type)
	if p.At(token.Assign) {
		p.unstable("a default value for a field")
		p.maybeValue()
	}
	p.Finish(start, tree.Field).With(modifiers)
}

// Enum = "enum" Name [ Generics ] [ Where ] "{" [ Variant { "," Variant } [ "," ] ] "}" .
func (p *parser) enum(start syntax.Mark, modifiers mod.Set) {
	p.Expect(kwEnum)
	p.itemName()
	p.maybeGenerics()
	p.maybeWhere()
	members := p.Mark()
	p.list(token.LBrace, func() { p.attributed(p.variant) })
	p.Finish(members, tree.Block).As(role.Members)
	p.Finish(start, tree.Enum).With(modifiers | mod.Scoped)
}

// Variant = Name [ Fields ] [ "=" Expr ] .
func (p *parser) variant(start syntax.Mark, modifiers mod.Set) {
	p.visibility()
	p.itemName()
	shape := p.maybeFields(mod.Public)
	p.maybeValue()
	p.Finish(start, tree.EnumMember).With(modifiers | mod.Public).Operator(shape)
}

// Constant = ( "const" ( Name | "_" ) | "static" [ "mut" ] Name ) ":" Type [ "=" Expr ] ";" .
func (p *parser) constant(start syntax.Mark, modifiers mod.Set) {
	kind, lazy := tree.Constant, false
	if !p.Eat(kwConst) {
		p.Expect(kwStatic)
		kind, lazy = tree.Variable, p.inMacro && p.Eat(kwRef)
		modifiers |= mod.Static
		if p.Eat(kwMut) {
			modifiers |= mod.Mutable
		}
	}
	if lazy {
		modifiers |= mod.Ref
	}
	if kind == tree.Variable || !p.Eat(kwWildcard) {
		p.itemName()
	}
	if p.At(token.Less) {
		p.unstable("a generic constant")
		p.maybeGenerics()
	}
	if !p.inMacro && !p.At(token.Colon) {
		p.Expect(token.Colon)
	}
	p.maybeAnnotation()
	if !p.maybeValue() {
		modifiers |= p.bodiless()
	}
	p.maybeWhere()
	p.endItem()
	p.Finish(start, kind).With(modifiers)
}

// TypeAlias = "type" Name [ Generics ] [ ":" Bounds ] [ Where ] [ "=" Type [ Where ] ] ";" .
func (p *parser) typeAlias(start syntax.Mark, modifiers mod.Set) {
	if p.eatUnstable(p.next() == kwConst, "a type-level constant") {
		p.constant(start, modifiers)
		return
	}
	p.Expect(kwType)
	p.itemName()
	p.maybeGenerics()
	if p.Eat(token.Colon) {
		p.bounds(role.Constraint)
	}
	p.maybeWhere()
	if p.Eat(token.Assign) {
		p.typ()
		p.As(role.Type)
		p.maybeWhere()
	} else {
		modifiers |= p.bodiless()
	}
	p.endItem()
	p.Finish(start, tree.Alias).With(modifiers)
}

// Trait = "trait" Name [ Generics ] [ ":" Bounds ] [ Where ] Members .
func (p *parser) trait(start syntax.Mark, modifiers mod.Set) {
	p.Expect(kwTrait)
	p.itemName()
	p.maybeGenerics()
	alias := p.eatUnstable(p.At(token.Assign), "a trait alias")
	if alias || p.Eat(token.Colon) {
		p.bounds(role.Base)
	}
	p.maybeWhere()
	if alias {
		p.endItem()
	} else {
		p.SkipTo(headEnd, "'{'")
		p.members(inTrait)
	}
	p.Finish(start, tree.Trait).With(modifiers)
}

// Impl = "impl" [ Generics ] [ [ "!" ] TypePath "for" ] Type [ Where ] Members .
func (p *parser) impl(start syntax.Mark, modifiers mod.Set) {
	p.Expect(kwImpl)
	if p.atGenerics() {
		p.maybeGenerics()
	}
	p.eatUnstable(p.At(kwConst), "a const trait or impl")
	var polarity token.Kind
	if p.eatUnstable(p.At(token.Bang) && pathStart[p.next()], "a negative impl") {
		polarity = token.Bang
	}
	inner := inImpl
	p.typ()
	if p.Eat(kwFor) {
		p.As(role.Base)
		p.typ()
		inner = inTraitImpl
	}
	p.As(role.Qualifier)
	p.maybeWhere()
	p.SkipTo(headEnd, "'{'")
	p.members(inner)
	p.Finish(start, tree.Impl).With(modifiers).Operator(polarity)
}

// atGenerics tells impl<T> from impl <T as Trait>::Output.
func (p *parser) atGenerics() bool {
	if p.next() != token.Ident {
		return p.At(token.Less) && !qualifiedTypeStart[p.next()]
	}
	after := p.Peek(2).Kind
	return after == token.Greater || after == token.Comma || after == token.Colon || after == token.Assign
}
