package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var (
	itemWords = token.SetOf(kwFn, kwStruct, kwEnum, kwTrait, kwImpl, kwMod, kwType, kwPub, kwExtern, kwMacro, kwFinal)
	itemStops = itemWords.With(kwUse, kwConst, kwStatic, kwUnsafe, token.Hash, token.RBrace, token.Semicolon)
	qualified = token.SetOf(kwFn, kwImpl, kwTrait, kwType, kwConst, kwStatic, kwUnsafe, kwExtern)
	braceEnd  = token.SetOf(token.RBrace)
)

// Items = { InnerAttribute } { { Attribute } Item } .
func (p *parser) items(end *token.Set) {
	p.afterInnerAttributes(func() {
		p.Items(end, "an item", func() { p.attributed(p.item) })
	})
}

// Members = "{" Items "}" .
func (p *parser) members(inner place) {
	start, outer := p.Mark(), p.place
	p.place = inner
	// Only the members of a module can define macros for other files.
	if p.round == rounds || inner == inModule || !p.skipGroup(token.LBrace) {
		p.bracketed(token.LBrace, func() { p.items(braceEnd) })
	}
	p.place = outer
	p.Finish(start, tree.Block).As(role.Members)
}

// atItem tells an item from an expression. A macro call is neither yet.
func (p *parser) atItem() bool {
	switch p.Tok.Kind {
	case token.Ident:
		return p.Tok.Soft != 0 && (p.atSoftQualifier() || p.atSoftItem())
	case kwConst, kwStatic, kwUnsafe, kwUse:
		next := p.next()
		return next != token.Pipe && next != token.PipePipe && next != kwMove && (next != token.LBrace || p.At(kwUse))
	}
	return p.AtAny(itemWords)
}

func (p *parser) atSoftQualifier() bool {
	switch p.Tok.Soft {
	case softAsync, softGen, softDefault, softSafe, softAuto:
		next := p.Peek(1)
		return qualified[next.Kind] || (next.Soft == softAsync || next.Soft == softGen) && qualified[p.Peek(2).Kind]
	}
	return false
}

func (p *parser) atSoftItem() bool {
	switch p.Tok.Soft {
	case softUnion, softReuse:
		return p.next() == token.Ident
	case softMacroRules:
		return p.next() == token.Bang && p.Peek(2).Kind == token.Ident
	}
	return false
}

// Item = [ Visibility ] Qualifiers ( Function | Struct | Enum | Trait | Impl | Module | Use | ... ) | MacroItem .
func (p *parser) item(start syntax.Mark, modifiers mod.Set) {
	modifiers |= p.visibility()
	unsafe := p.At(kwUnsafe)
	modifiers |= p.qualifiers()
	switch {
	case p.At(kwFn):
		p.function(start, modifiers)
	case p.At(kwUse):
		p.use(start, modifiers)
	case p.At(kwImpl):
		p.impl(start, modifiers&mod.Test)
	case p.At(kwStruct):
		p.structure(start, tree.Struct, modifiers)
	case p.At(kwEnum):
		p.enum(start, modifiers)
	case p.At(kwConst), p.At(kwStatic):
		p.constant(start, modifiers)
	case p.At(kwType):
		p.typeAlias(start, modifiers)
	case p.At(kwTrait):
		p.trait(start, modifiers)
	case p.At(kwMod):
		p.module(start, modifiers)
	case p.At(kwCrate) && modifiers.Has(mod.Extern):
		p.externCrate(start, modifiers)
	case p.At(token.LBrace) && modifiers.Has(mod.Extern):
		p.externBlock(start, unsafe)
	case p.At(kwMacro), p.atSoftItem():
		p.rareItem(start, modifiers)
	case p.atMacroCall():
		p.macroItem(start)
	default:
		p.Expected("an item")
		p.SkipTo(itemStops, "an item")
	}
}

func (p *parser) rareItem(start syntax.Mark, modifiers mod.Set) {
	switch p.Tok.Soft {
	case softUnion:
		p.structure(start, tree.Union, modifiers)
	case softReuse:
		p.delegation(start, modifiers)
	default:
		p.macroDefinition(start, modifiers)
	}
}

// Visibility = "pub" [ "(" ( "crate" | "self" | "super" | "in" SimplePath ) ")" ] .
func (p *parser) visibility() mod.Set {
	switch {
	case p.Eat(kwPub):
		if p.maybeRestriction() {
			return mod.Internal
		}
		return mod.Public
	case p.place == inTrait || p.place == inTraitImpl:
		return mod.Public
	}
	return mod.Private
}

// maybeRestriction leaves the parentheses of a tuple field's type: struct S(pub (A, B)).
func (p *parser) maybeRestriction() bool {
	next := p.next()
	isKeyword := (next == kwCrate || next == kwSelf || next == kwSuper) && p.Peek(2).Kind == token.RParen
	if !p.At(token.LParen) || next != kwIn && !isKeyword {
		return false
	}
	p.bracketed(token.LParen, func() {
		p.Eat(kwIn)
		p.simplePath()
		p.As(role.Modifier)
	})
	return true
}

// Qualifiers = [ "default" ] [ "const" ] [ "async" ] [ "safe" | "unsafe" ] [ "extern" [ String ] ] .
func (p *parser) qualifiers() (modifiers mod.Set) {
	if p.eatUnstable(p.AtSoft(softDefault) && p.atSoftQualifier(), "specialisation with default") {
		modifiers |= mod.Default
	}
	p.eatUnstable(p.At(kwFinal), "a final method")
	if p.At(kwConst) && (qualified[p.next()] || p.Peek(1).Soft != 0 && qualified[p.Peek(2).Kind]) {
		p.Next()
		modifiers |= mod.Const
	}
	if p.AtSoft(softAsync) && p.atSoftQualifier() {
		p.needs(asyncSyntax)
		p.Next()
		modifiers |= mod.Async
	}
	p.eatUnstable(p.AtSoft(softGen) && p.atSoftQualifier(), "a gen function")
	if p.At(kwUnsafe) || p.AtSoft(softSafe) && p.atSoftQualifier() {
		p.Next()
	}
	p.eatUnstable(p.AtSoft(softAuto) && p.atSoftQualifier(), "an auto trait")
	if modifiers.Has(mod.Const) && (p.At(kwTrait) || p.At(kwImpl)) {
		p.unstable("a const trait or impl")
	}
	if p.Eat(kwExtern) {
		p.Eat(token.String)
		modifiers |= mod.Extern
	}
	return modifiers
}

// endItem takes the ";" of an item. Macros such as thread_local! let the last one go without.
func (p *parser) endItem() {
	if p.inMacro && p.AtAny(closers) || p.Expect(token.Semicolon) {
		return
	}
	p.SkipTo(itemStops, "';'")
	p.Eat(token.Semicolon)
}

// Module = "mod" Name ( ";" | Members ) .
func (p *parser) module(start syntax.Mark, modifiers mod.Set) {
	keepsMacros, defined := p.hasAttribute("macro_use"), len(p.defined)
	p.Expect(kwMod)
	p.itemName()
	if p.At(token.LBrace) {
		p.members(inModule)
		if !keepsMacros {
			p.defined = p.defined[:defined]
		}
	} else {
		p.endItem()
		modifiers |= mod.Forward
	}
	p.Finish(start, tree.Module).With(modifiers)
}

// Use = "use" UseTree ";" .
func (p *parser) use(start syntax.Mark, modifiers mod.Set) {
	p.Expect(kwUse)
	p.useTree()
	p.endItem()
	p.Finish(start, tree.Import).With(modifiers)
}

// UseTree = [ [ SimplePath ] "::" ] ( "*" | "{" [ UseTree { "," UseTree } [ "," ] ] "}" ) | SimplePath [ Rename ] .
func (p *parser) useTree() {
	start, branches := p.Mark(), true
	switch {
	case p.At(token.ColonColon) && useBranch[p.next()]:
		p.keyword().As(role.Path)
	case !p.AtAny(useBranch):
		p.simplePath()
		p.As(role.Path)
		branches = p.Eat(token.ColonColon)
	}
	var operator token.Kind
	switch {
	case !branches:
		p.maybeRename()
	case p.Eat(token.Star):
		operator = token.Star
	default:
		operator = token.LBrace
		p.list(token.LBrace, p.useTree)
	}
	p.Finish(start, tree.ImportItem).Operator(operator)
}

var useBranch = token.SetOf(token.Star, token.LBrace)

// Rename = "as" ( Name | "_" ) .
func (p *parser) maybeRename() {
	if !p.Eat(kwAs) {
		return
	}
	if p.At(kwWildcard) {
		p.keyword().As(role.Alias)
	} else {
		p.name().As(role.Alias)
	}
}

// ExternCrate = "extern" "crate" ( Name | "self" ) [ Rename ] ";" .
func (p *parser) externCrate(start syntax.Mark, modifiers mod.Set) {
	p.Expect(kwCrate)
	item := p.Mark()
	p.segment().As(role.Path)
	p.maybeRename()
	p.Finish(item, tree.ImportItem)
	p.endItem()
	p.Finish(start, tree.Import).With(modifiers)
}

// ExternBlock = [ "unsafe" ] "extern" [ String ] Members .
func (p *parser) externBlock(start syntax.Mark, unsafe bool) {
	if !unsafe {
		p.needs(safeExternBlock)
	}
	p.members(inExtern)
	p.Finish(start, tree.Section).Word(p.Intern("extern"))
}

// Delegation = "reuse" UseTree ( ";" | Block ) .
func (p *parser) delegation(start syntax.Mark, modifiers mod.Set) {
	p.eatUnstable(true, "delegation with reuse")
	p.useTree()
	if p.At(token.LBrace) {
		p.block().As(role.Body)
	} else {
		p.endItem()
	}
	p.Finish(start, tree.Import).With(modifiers)
}
