package cpp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// declarator is what one declarator has turned out to declare.
type declarator struct {
	name      declaredName
	named     bool
	function  bool // its parameters are children of the declaration
	guessed   bool
	constant  bool // the declared type is const
	params    int
	modifiers mod.Set
	typeNode  int // the index of the declared or result type
}

// Declarator = Pointers [ "..." ] [ DeclaredName | "(" Declarator ")" ]
// { "[" [ Expr ] "]" | Params FunctionSuffixes } .
//
// It wraps the type that was built last, so that the nodes read as the type does and not as it is written.
func (p *parser) declarator(s *specifiers, d *declarator) {
	p.pointers(s)
	if s.place == inParam && p.At(token.Ellipsis) &&
		(p.kind(1) == token.Ident || p.kind(1) == token.Assign || p.isPackType()) {
		p.Needs(parameterPack)
		p.Next()
		d.modifiers |= mod.Variadic
	}
	if p.At(token.LParen) && (s.typed || p.atShieldedConstructor()) && p.atDeclaratorGroup(s) {
		p.declaratorGroup(s, d)
		return
	}
	d.typeNode = len(p.Nodes) - 1
	if s.typed {
		p.As(role.Type)
		d.constant = p.Last().Kind == tree.QualifiedType && mod.Set(p.Last().Value).Has(mod.Const)
	}
	if s.place != inType && p.atDeclaredName(s) {
		d.name, d.named = p.declaredName(), true
		p.skipAttributes()
	}
	p.suffixes(s, d)
}

// atShieldedConstructor reports whether "(Class)(" or "(~Class)(" starts a declaration that has no type.
func (p *parser) atShieldedConstructor() bool {
	isName := p.kind(1) == token.Tilde || p.afterName(1) == p.Partner(0)
	return p.scope.kind != tree.Block && isName && p.kind(p.after(0)) == token.LParen
}

// isPackType tells the unnamed pack of "f(Args...)" from the C ellipsis of "f(int...)".
func (p *parser) isPackType() bool { return p.inAngles || !builtinTypes[p.kind(-1)] }

func (p *parser) atDeclaredName(s *specifiers) bool {
	switch p.Tok.Kind {
	case token.Ident:
		return s.place != inParam || p.rank(0) != annotation
	case token.ColonColon, kwOperator, token.Tilde, kwDecltype:
		return s.place != inParam
	}
	return false
}

func (p *parser) atDeclaratorGroup(s *specifiers) bool {
	end := p.Partner(0)
	switch next := p.kind(end + 1); {
	case end == 0:
		return false
	case p.atPointerGroup(0):
		return true
	case s.place == inType || s.place == inParam:
		return s.place == inParam && end == 2 && (next == token.LParen || next == token.LBracket) ||
			p.kind(1) == kwIgnored && end == 2
	}
	return p.kind(1) != token.RParen
}

// declaratorGroup parses what follows the parentheses first, since it lies further out in the type.
func (p *parser) declaratorGroup(s *specifiers, d *declarator) {
	inside, length := p.Position()+1, p.after(0)
	if !p.atPointerGroup(0) && p.kind(length) == token.LParen && s.place != inType {
		// "(max)(a, b)" merely shields a name.
		p.Next()
		p.nested(func() { p.shieldedName(s, d) })
		p.close(token.RParen)
		p.suffixes(s, d)
		return
	}
	p.advance(length)
	p.suffixes(s, &declarator{typeNode: len(p.Nodes) - 1})
	end := p.Position()
	p.Seek(inside)
	p.nested(func() { p.declarator(s, d) })
	p.Expect(token.RParen)
	p.Seek(max(end, p.Position()))
}

func (p *parser) shieldedName(s *specifiers, d *declarator) {
	if s.typed {
		p.pointers(s)
		p.As(role.Type)
	}
	d.typeNode = len(p.Nodes) - 1
	d.name, d.named = p.declaredName(), true
}

// suffixes applies brackets and parameters to the type at d.typeNode, which the name's nodes follow.
func (p *parser) suffixes(s *specifiers, d *declarator) {
	if d.named && s.place == inDeclaration && !s.typedef {
		if p.rank(0) >= macroName && p.kind(1) == token.LParen && p.paramsAt(1) == certain && p.kind(-1) != token.Ident {
			p.setAside(1)
		}
		if p.At(token.LParen) {
			p.maybeFunction(s, d)
			return
		}
	}
	isArray := func() bool { return p.At(token.LBracket) && !p.atAttributeList(0) }
	if !s.typed || !isArray() && (!p.At(token.LParen) || s.place == inCondition && d.named) {
		return
	}
	start := s.typeStart
	start.Node = d.typeNode + 1 - int(p.Nodes[d.typeNode].Size)
	nameNodes := len(p.Nodes) - d.typeNode - 1
	p.moveBefore(start.Node, d.typeNode+1)
	start.Node += nameNodes
	for isArray() {
		p.arraySuffix(start)
	}
	if p.At(token.LParen) && p.Last().Kind != tree.ArrayType {
		p.functionTypeSuffix(start)
	}
	p.As(role.Type)
	d.typeNode = len(p.Nodes) - 1
}

func (p *parser) arraySuffix(start syntax.Mark) {
	p.As(role.Type)
	for p.Next(); p.At(kwStatic) || p.AtAny(qualifiers) || p.At(token.Star) && p.kind(1) == token.RBracket; {
		p.Next()
	}
	if !p.At(token.RBracket) {
		p.nested(p.expr)
		p.As(role.Value)
	}
	p.close(token.RBracket)
	p.Finish(start, tree.ArrayType)
	p.skipAttributes()
}

func (p *parser) functionTypeSuffix(start syntax.Mark) {
	p.As(role.Type)
	signature := declarator{typeNode: len(p.Nodes) - 1}
	p.params()
	p.functionSuffixes(&signature, true)
	p.Finish(start, tree.FunctionType).With(signature.modifiers)
}

var functionFollowers = token.SetOf(token.LBrace, kwConst, kwNoexcept, token.Arrow, kwThrow, kwTry, token.Assign,
	token.Ident, kwAttribute, kwVolatile, token.Amp, token.AmpAmp, token.Colon)

// maybeFunction takes the parentheses after a declared name, unless they initialise a variable.
func (p *parser) maybeFunction(s *specifiers, d *declarator) {
	if s.typed && p.scope.kind != tree.Class && d.name.kind == tree.Function && !p.isVoid(d) {
		likely, next := p.paramsAt(0), p.kind(p.after(0))
		local := p.scope.kind == tree.Block && !s.modifiers.Has(mod.Extern)
		if likely != certain && (local || !functionFollowers[next] && p.source.dialect != cDialect) {
			d.guessed = likely == possible
			if local || likely == impossible {
				return
			}
		}
	}
	d.function = true
	params := func() bool {
		d.params = p.params()
		return true
	}
	if p.rank(-1) < capitalName {
		params()
	} else if !p.Try(guessParams, params) {
		p.macroArguments()
	}
	p.functionSuffixes(d, s.typed)
	if s.deduced && p.Nodes[d.typeNode].Role == role.Type && p.At(token.LBrace) {
		p.Needs(deducedReturn)
	}
}

func (p *parser) isVoid(d *declarator) bool {
	n := &p.Nodes[d.typeNode]
	return n.Kind == tree.Keyword && p.Spelling(syntax.Word(n.Value)) == "void"
}

// Params = "(" [ "void" | Param { "," Param } ] ")" .
func (p *parser) params() (count int) {
	p.Expect(token.LParen)
	if p.kind(1) == token.RParen && p.At(kwBuiltin) && p.text(0) == "void" {
		p.Next()
	}
	p.nested(func() { count = p.StrictList(token.RParen, p.param) })
	return count
}

// Param = "..." | [ "this" ] Specifiers Declarator [ "=" InitializerClause ] .
func (p *parser) param() {
	start := p.Mark()
	var modifiers mod.Set
	if p.eatIf(kwThis, explicitObject) {
		modifiers = mod.This
	}
	if !p.At(token.Ellipsis) {
		d, deduced := p.paramBody()
		modifiers |= d.modifiers
		if deduced {
			p.Needs(p.autoParam)
		}
		if d.named {
			p.declare(d.name.word, isValue)
		}
	}
	if p.Eat(token.Ellipsis) {
		modifiers |= mod.Variadic
	}
	p.Finish(start, tree.Param).With(modifiers).As(role.Param)
}

func (p *parser) paramBody() (d declarator, deduced bool) {
	s := specifiers{place: inParam, start: p.Mark()}
	p.requiredType(&s)
	p.declarator(&s, &d)
	p.skipSuffixMacros()
	if p.Eat(token.Assign) {
		if p.inAngles {
			p.templateArgument()
		} else {
			p.initializerClause()
		}
		p.As(role.Value)
		p.skipSuffixMacros()
	}
	return d, s.deduced
}

// FunctionSuffixes = { Qualifier | "&" | "&&" | ExceptionSpec | Attribute | "->" Type |
// "override" | "final" | Requires } .
func (p *parser) functionSuffixes(d *declarator, typed bool) {
	for {
		switch kind := p.Tok.Kind; {
		case qualifiers[kind] && p.source.dialect != cDialect:
			d.modifiers |= storageModifiers[kind]
			p.Next()
		case p.eatIf(token.Amp, refQualifier):
			d.modifiers |= mod.Ref
		case p.eatIf(token.AmpAmp, refQualifier):
			d.modifiers |= mod.RValue
		case kind == kwNoexcept || kind == kwThrow:
			p.exceptionSpec()
		case p.eatIf(token.Arrow, trailingReturn):
			if typed {
				p.Nodes[d.typeNode].Role = role.Modifier
			}
			p.nested(p.typeID)
			p.As(role.Type)
		case kind == token.Ident:
			if !p.namedSuffix(d) {
				return
			}
		case !p.skipAttributes():
			return
		}
	}
}

var virtualModifiers = bySpelling(map[mod.Set]string{
	mod.Override: "override", mod.Abstract: "abstract", mod.Sealed: softWords[softFinal],
})

func (p *parser) namedSuffix(d *declarator) bool {
	switch soft := p.Tok.Soft; {
	case soft == softOverride || soft == softFinal:
		p.Needs(virtSpecifier)
		d.modifiers |= virtualModifiers[p.text(0)]
		p.Next()
	case soft == softRequires:
		p.requiresClause()
	case soft == softContract && p.kind(1) == token.LParen:
		p.contract()
	case (p.rank(0) > plainName || p.atLowerCaseSuffix()) && !p.atOldParams(d):
		if p.text(0) == "PURE" {
			d.modifiers |= mod.Abstract
		}
		p.skipMacro()
	default:
		return false
	}
	return true
}

// ExceptionSpec = "noexcept" [ "(" Expr ")" ] | "throw" "(" [ Types | "..." ] ")" .
func (p *parser) exceptionSpec() {
	p.needsKeyword()
	if p.Eat(kwNoexcept) {
		if p.At(token.LParen) {
			p.parenthesized(p.expr)
			p.As(role.Condition)
		}
		return
	}
	p.Next()
	if p.kind(1) != token.RParen && p.kind(1) != token.Ellipsis {
		p.Needs(dynamicException)
	}
	p.Expect(token.LParen)
	p.Eat(token.Ellipsis)
	p.nested(func() {
		p.StrictList(token.RParen, func() {
			p.typeID()
			p.As(role.Condition)
			p.Eat(token.Ellipsis)
		})
	})
}

// atOldParams reports whether K&R declarations of the parameters stand between the list and the body.
func (p *parser) atOldParams(d *declarator) bool {
	if p.source.dialect != cDialect || d.params == 0 || p.kind(-1) != token.RParen || p.kind(-2) != token.Ident {
		return false
	}
	if before := p.kind(-3); before != token.LParen && before != token.Comma {
		return false
	}
	if p.At(token.Ident) {
		return p.kind(1) == token.Ident || p.kind(1) == token.Star
	}
	return p.AtAny(typeWords) || p.At(kwRegister) || p.At(kwConst)
}

// oldParams replaces the bare names of a K&R definition, which were taken for types, with their declarations.
func (p *parser) oldParams(d *declarator) {
	at := len(p.Nodes) - 1
	for ; d.params > 0 && p.Nodes[at].Kind == tree.Param && p.Nodes[at].Size == 2; d.params, at = d.params-1, at-2 {
		p.Nodes[at-1].Role = role.Name
	}
	outer := p.scope
	p.scope = scope{kind: tree.Block}
	for p.AtAny(typeWords) || p.At(token.Ident) || p.At(kwRegister) || p.At(kwConst) {
		from := p.Position()
		p.nested(p.declaration)
		if p.Position() == from {
			break
		}
	}
	p.scope = outer
}
