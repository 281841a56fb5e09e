package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

var (
	boundStart = simplePathStart.With(lifetime, token.Question, token.LParen, token.Tilde, token.LBracket, token.Bang,
		kwFor, kwConst, kwUse)
	typeStart = pathStart.With(token.LParen, token.LBracket, token.Amp, token.AmpAmp, token.Star, token.Bang,
		lifetime, kwFn, kwUnsafe, kwExtern, kwFor, kwImpl, kwWildcard)
)

// Type = SingleType { "+" Bound } .
func (p *parser) typ() {
	start := p.Mark()
	p.typeWith(true)
	if p.At(token.Plus) && p.Last().Kind != tree.Missing {
		p.needs(bareTraitObject)
		p.As(role.Constraint)
		p.Next()
		p.bounds(role.Constraint)
		p.Finish(start, tree.OtherType).Word(p.Intern("dyn"))
	}
}

// SingleType is a Type that stops at "+".
func (p *parser) singleType() { p.typeWith(false) }

func (p *parser) typeWith(severalBounds bool) {
	start := p.Mark()
	switch p.Tok.Kind {
	case token.Amp, token.AmpAmp, token.Star:
		p.nested(p.pointerType)
	case token.LParen:
		p.parenthesized(p.typ)
	case token.LBracket:
		p.arrayType()
	case token.Bang, kwWildcard:
		p.keyword()
	case kwFn, kwUnsafe, kwExtern, kwFor:
		p.nested(p.functionType)
	case kwImpl:
		p.traitType(severalBounds)
	case lifetime:
		if p.next() != token.Plus {
			p.Expected("a type")
		}
		p.needs(bareTraitObject)
		p.bounds(role.Constraint)
		p.Finish(start, tree.OtherType).Word(p.Intern("dyn"))
	default:
		p.namedType(severalBounds)
	}
}

func (p *parser) namedType(severalBounds bool) {
	start := p.Mark()
	switch {
	case p.AtSoft(softPrimitive) && p.next() != token.ColonColon:
		p.Leaf(tree.Keyword)
	case p.AtSoft(softDyn) && (boundStart[p.next()] || p.next() == token.Star) &&
		(p.Version != rust2015 || p.next() != token.ColonColon):
		p.traitType(severalBounds)
	case p.atBuiltin():
		p.builtin()
	case p.AtAny(pathStart):
		p.path(inType)
		if p.At(token.Bang) && p.next().Opens() {
			p.macroCall(start, p.typ)
		}
	default:
		p.Missing("a type")
	}
}

// PointerType = "&" [ Lifetime ] [ "mut" ] SingleType | "*" ( "const" | "mut" ) SingleType .
func (p *parser) pointerType() {
	start, kind := p.Mark(), tree.ReferenceType
	if p.EatPrefix(token.Amp) {
		p.Eat(lifetime)
	} else {
		kind = tree.PointerType
		if p.Expect(token.Star) && !p.At(kwMut) {
			p.Expect(kwConst)
		}
	}
	flags := p.mutability()
	p.singleType()
	p.As(role.Type)
	p.Finish(start, kind).Flag(flags)
}

// Mutability = [ "mut" | "pin" ( "mut" | "const" ) ] .
func (p *parser) mutability() tree.Flags {
	if p.eatUnstable(p.AtSoft(softPin) && (p.next() == kwMut || p.next() == kwConst), "a pinned reference") {
		p.Eat(kwConst)
	}
	if p.Eat(kwMut) {
		return rusttree.Mutable
	}
	return 0
}

// parenthesized parses "(" [ item { "," item } [ "," ] ] ")", which is a Tuple unless it holds one item and no comma.
func (p *parser) parenthesized(item func()) {
	start := p.Mark()
	if p.list(token.LParen, item) == 1 && p.Peek(-2).Kind != token.Comma && p.Last().Kind != tree.Spread {
		p.Finish(start, tree.Paren)
	} else {
		p.Finish(start, tree.Tuple)
	}
}

// ArrayType = "[" Type [ ";" Expr ] "]" .
func (p *parser) arrayType() {
	start := p.Mark()
	p.bracketed(token.LBracket, func() {
		p.typ()
		p.As(role.Type)
		if p.Eat(token.Semicolon) {
			p.expr()
			p.As(role.Value)
		}
	})
	p.Finish(start, tree.ArrayType)
}

// FunctionType = [ Binder ] [ "unsafe" ] [ "extern" [ String ] ] "fn" "(" Params ")" [ "->" SingleType ] .
func (p *parser) functionType() {
	start := p.Mark()
	if p.maybeBinder() && p.AtAny(pathStart) {
		p.needs(bareTraitObject)
		p.path(inType)
		return
	}
	if p.eatUnstable(p.At(kwUnsafe) && p.next() == token.Less, "an unsafe binder") {
		p.skipGenerics()
		p.typ()
		return
	}
	p.Eat(kwUnsafe)
	if p.Eat(kwExtern) {
		p.Eat(token.String)
	}
	p.Expect(kwFn)
	p.list(token.LParen, func() {
		p.attributed(func(start syntax.Mark, _ mod.Set) {
			if p.next() == token.Colon && (p.Eat(token.Ident) || p.Eat(kwWildcard)) {
				p.Next()
			}
			p.paramType(start)
		})
	})
	p.maybeResult(p.singleType)
	p.Finish(start, tree.FunctionType)
}

// TraitType = ( "impl" | "dyn" ) Bounds .
func (p *parser) traitType(severalBounds bool) {
	start := p.Mark()
	word := p.TakeWord()
	p.eatUnstable(p.At(token.Star), "dyn*")
	if severalBounds && p.AtAny(boundStart) {
		p.bounds(role.Constraint)
	} else {
		p.bound(role.Constraint)
	}
	p.Finish(start, tree.OtherType).Word(word)
}

// Bounds = [ Bound { "+" Bound } [ "+" ] ] .
func (p *parser) bounds(as role.Role) {
	for p.AtAny(boundStart) {
		p.bound(as)
		if !p.Eat(token.Plus) {
			return
		}
	}
}

// Bound = Lifetime | "use" GenericArgs | "(" Bound ")" | [ Binder ] [ "?" ] TypePath .
func (p *parser) bound(as role.Role) {
	start := p.Mark()
	switch {
	case p.Eat(lifetime):
	case p.Eat(kwUse):
		p.angleList(p.genericArg)
	case p.At(token.LParen):
		p.bracketed(token.LParen, func() { p.bound(as) })
	default:
		p.maybeBinder()
		p.skipBoundEffects()
		relaxed := p.Eat(token.Question) || p.eatUnstable(p.At(token.Bang), "a negative bound")
		p.maybeBinder()
		p.path(inType)
		if relaxed {
			p.Finish(start, tree.Unary).Operator(token.Question)
		}
		p.As(as)
	}
}

// BoundEffects = [ "const" | "~" "const" | "[" "const" "]" ] [ "async" ] .
func (p *parser) skipBoundEffects() {
	switch {
	case p.eatUnstable(p.At(token.LBracket), "a const bound"):
		p.Expect(kwConst)
		p.Expect(token.RBracket)
	case p.eatUnstable(p.At(token.Tilde), "a const bound"):
		p.Expect(kwConst)
	default:
		p.eatUnstable(p.At(kwConst), "a const bound")
	}
	p.eatUnstable(p.AtSoft(softAsync) && p.next() == token.Ident, "an async bound")
}

// Binder = "for" Generics .
func (p *parser) maybeBinder() bool {
	if !p.Eat(kwFor) {
		return false
	}
	p.skipGenerics()
	return true
}

// skipGenerics keeps no nodes, since only lifetimes stand where it is called.
func (p *parser) skipGenerics() {
	if !p.At(token.Less) {
		p.Expect(token.Less)
	}
	start := p.Mark()
	p.maybeGenerics()
	p.Nodes = p.Nodes[:start.Node]
}

// Generics = "<" [ GenericParam { "," GenericParam } [ "," ] ] ">" .
func (p *parser) maybeGenerics() {
	if p.At(token.Less) {
		p.angleList(func() { p.attributed(p.genericParam) })
	}
}

// GenericParam = Lifetime [ ":" Bounds ] | Name [ ":" Bounds ] [ "=" Type ] | "const" Name ":" Type [ "=" ConstArg ] .
func (p *parser) genericParam(start syntax.Mark, _ mod.Set) {
	if p.Eat(lifetime) {
		if p.Eat(token.Colon) {
			p.bounds(role.Constraint)
		}
		return
	}
	var modifiers mod.Set
	if p.Eat(kwConst) {
		modifiers = mod.Const
	}
	p.declaredName()
	if modifiers == mod.Const {
		p.maybeAnnotation()
	} else if p.Eat(token.Colon) {
		p.bounds(role.Constraint)
	}
	if p.Eat(token.Assign) {
		p.typeOrConst()
		p.As(role.Value)
	}
	p.Finish(start, tree.TypeParam).With(modifiers).As(role.TypeParam)
}

// Where = "where" [ Predicate { "," Predicate } [ "," ] ] , each ( Lifetime | [ Binder ] Type ) ":" Bounds .
func (p *parser) maybeWhere() {
	if !p.Eat(kwWhere) {
		return
	}
	for p.AtAny(typeStart) || p.At(token.Hash) {
		p.element(p.wherePredicate)
		if !p.Eat(token.Comma) {
			return
		}
	}
}

func (p *parser) wherePredicate() {
	start := p.Mark()
	if !p.Eat(lifetime) {
		p.maybeBinder()
		p.typ()
		p.As(role.Type)
	}
	p.Expect(token.Colon)
	p.bounds(role.Constraint)
	p.Finish(start, tree.Constraint).As(role.Constraint)
}
