package cpp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// nameUse tells whether a "<" after a name must open template arguments.
type nameUse bool

const (
	asType  nameUse = true
	asValue nameUse = false
)

// Name = [ "::" ] Component { "::" Component } .
func (p *parser) name(use nameUse) {
	start := p.Mark()
	if p.Eat(token.ColonColon) {
		p.member(start, token.ColonColon, use)
	} else {
		p.firstComponent(use)
	}
	p.nameTail(start, use)
}

func (p *parser) nameTail(start syntax.Mark, use nameUse) {
	for p.At(token.ColonColon) && p.kind(1) != token.Star && (p.kind(1) != kwNew || use == asValue) {
		p.As(role.Receiver)
		p.Next()
		p.member(start, token.ColonColon, use)
	}
}

func (p *parser) firstComponent(use nameUse) {
	start := p.Mark()
	if p.At(kwDecltype) {
		p.typeOfExpression()
		return
	}
	if p.atSplice(1) && p.Eat(kwTemplate) {
		use = asType
	}
	p.unqualifiedName()
	if p.At(token.Ellipsis) && p.afterComponent(-1) > 1 && p.kind(2) != token.RBracket {
		p.packIndex(start)
	}
	p.maybeTemplateArguments(start, use)
}

// member parses what follows "::", "." or "->".
func (p *parser) member(start syntax.Mark, op token.Kind, use nameUse) {
	if p.Eat(kwTemplate) {
		use = asType
	} else if p.kind(1) == kwTemplate && p.rank(0) > plainName {
		p.skipMacro()
		p.Next()
		use = asType
	}
	if p.At(token.Tilde) && p.kind(1) == token.Ident {
		// "p->~T()" uses the type T, whether or not that declares a destructor.
		p.nameAt(1, p.text(1)).As(role.Type)
	}
	p.unqualifiedName().As(role.Member)
	p.Finish(start, tree.Member).Operator(op)
	p.maybeTemplateArguments(start, use)
}

// UnqualifiedName = Ident | "~" Ident | OperatorName .
func (p *parser) unqualifiedName() syntax.Built {
	switch {
	case p.At(token.Ident):
		return p.Leaf(tree.Ident)
	case p.At(kwOperator):
		return p.operatorName(false)
	case p.atSplice(0):
		return p.splice()
	case p.At(token.Tilde) && p.kind(1) == token.Ident:
		return p.composedName("~"+p.text(1), 2)
	case p.At(token.Tilde) && p.kind(1) == kwDecltype:
		return p.composedName("~", p.afterParens(2))
	}
	return p.Missing("a name")
}

// composedName builds one Ident from count tokens.
func (p *parser) composedName(spelling string, count int) syntax.Built {
	start, flags := p.Mark(), tree.Flags(p.Tok.Flags&syntax.Synthetic)
	p.advance(count)
	return p.Named(spelling, p.SpanSince(start)).Flag(flags)
}

// OperatorName = "operator" ( Symbol | "new" | "delete" | "co_await" | `""` Ident | Type ) .
// If keepType is set, the type of a conversion is built before the name.
func (p *parser) operatorName(keepType bool) syntax.Built {
	if count := p.afterOperatorName(0); count > 1 {
		symbol := p.spellTokens(1, count)
		switch p.kind(1) {
		case token.String:
			p.Needs(userLiteral)
		case token.Spaceship:
			p.Needs(threeWayComparison)
		case kwNew, kwDelete, kwCoAwait:
			symbol = " " + symbol
		}
		return p.composedName("operator"+symbol, count)
	}
	start, first, flags := p.Mark(), p.Position(), tree.Flags(p.Tok.Flags&syntax.Synthetic)
	p.Next()
	p.nested(p.typeWithoutSuffixes)
	p.As(role.Type)
	if !keepType {
		p.Drop()
	}
	return p.Named(p.spellTokens(first-p.Position(), 0), p.SpanSince(start)).Flag(flags)
}

// spellTokens joins the tokens between two distances, with a space only between words and after commas.
func (p *parser) spellTokens(from, to int) string {
	const maxTokens = 40
	var text strings.Builder
	for at := from; at < min(to, from+maxTokens); at++ {
		t := *p.Peek(at)
		if before := p.kind(at - 1); at > from &&
			(before == token.Comma || !t.Kind.IsPunctuator() && !before.IsPunctuator() && before != token.String) {
			text.WriteByte(' ')
		}
		text.WriteString(p.TokenText(t))
	}
	return text.String()
}

func (p *parser) maybeTemplateArguments(start syntax.Mark, use nameUse) {
	if !p.At(token.Less) {
		return
	}
	likely := certain
	if use == asValue {
		likely = p.templateArgumentsAhead()
	}
	if likely == impossible {
		return
	}
	p.As(role.Receiver)
	p.templateArguments()
	if built := p.Finish(start, tree.Generic); likely == possible {
		built.Flag(cpptree.Guessed)
	}
}

var operatorOrOperand = token.SetOf(token.LParen, token.Minus, token.Plus, token.Star, token.Amp, token.PlusPlus,
	token.MinusMinus, token.LBracket)

// templateArgumentsAhead tells whether the "<" here, after a name in an expression, opens arguments.
func (p *parser) templateArgumentsAhead() likelihood {
	named := p.kind(-1) == token.Ident
	if named && !p.mayOpenAngles(0) {
		return impossible
	}
	end := p.angleEnd(0)
	if end == 0 {
		return impossible
	}
	known := !named || p.means(-1, isTemplate)
	local := p.means(-1, isValue) && !memberOps[p.kind(-2)]
	switch next := p.kind(end); {
	case p.Peek(end-1).Flags&joined != 0 && !p.inAngles:
		return impossible
	case p.inAngles && p.unclosed && !known && p.typeAt(1) != certain && !p.greaterFollows(end):
		return impossible
	case next == token.Ident && known && !local, next == token.Ident && p.Peek(end).Soft == softRequires:
		return certain
	case operandStart[next] || builtinTypes[next] && !known:
		return impossible
	case operatorOrOperand[next] && (!known || local):
		if p.typeAt(1) == certain || next == token.LParen && p.kind(end+1) == token.RParen {
			return certain
		}
		if p.Peek(0).Word&hasLogical != 0 || local && !known {
			return impossible
		}
		return possible
	}
	return certain
}

// greaterFollows reports whether a ">" comes soon after ahead, to close the list around.
func (p *parser) greaterFollows(ahead int) bool {
	const horizon = 50
	for at := ahead; at < ahead+horizon && !angleStops[p.kind(at)]; at++ {
		if p.kind(at) == token.Greater {
			return true
		} else if p.kind(at).Opens() {
			at = p.after(at) - 1
		}
	}
	return false
}

var memberOps = token.SetOf(token.Dot, token.Arrow, token.ColonColon)

// TemplateArguments = "<" [ TemplateArgument { "," TemplateArgument } ] ">" .
func (p *parser) templateArguments() { p.angles(p.templateArgument) }

func (p *parser) angles(item func()) {
	outer := p.unclosed
	p.unclosed = p.At(token.Less) && p.angleEnd(0) == 0
	p.Expect(token.Less)
	p.nested(func() {
		p.inAngles = true
		p.StrictList(token.Greater, item)
	})
	p.unclosed = outer
	if p.Peek(-1).Flags&joined != 0 {
		p.Needs(closingAngles)
	}
}

// TemplateArgument = ( Type | Conditional | Initializer ) [ "..." ] .
func (p *parser) templateArgument() {
	start := p.Mark()
	if p.typeAt(0) != impossible && !p.atValueThatLooksLikeType() || p.atFunctionType() {
		p.typeID()
	} else {
		p.initializerClause()
	}
	p.maybeSpread(start)
	for p.rank(0) >= macroName {
		p.skipMacro()
	}
	p.As(role.Argument)
}

// atValueThatLooksLikeType catches "_STD is_same_v<A, B> && C", where a macro qualifies the first name.
func (p *parser) atValueThatLooksLikeType() bool {
	return p.atQualifierMacro() && p.typeAt(1) == impossible && p.kind(p.afterName(1)) != token.LParen
}

// atFunctionType reports whether a template argument is a signature such as "R(A, B)".
func (p *parser) atFunctionType() bool {
	end := p.afterName(0)
	if builtinTypes[p.Tok.Kind] {
		end = 1
	} else if p.At(kwTypename) {
		end = p.afterName(1)
	}
	open := p.afterPointers(end)
	if end == 0 || p.kind(open) != token.LParen {
		return false
	}
	if next := p.kind(p.afterPointers(p.after(open))); !typeEnders[next] && next != kwNoexcept &&
		p.kind(p.after(open)) != token.Ident {
		return false
	}
	params := p.paramsAt(open)
	if p.kind(open+1) == token.RParen {
		return builtinTypes[p.Tok.Kind] || p.seemsType(end-1) || open > end || !typeEnders[p.kind(open+2)]
	}
	return params == certain && p.rank(0) < capitalName ||
		params == possible && p.rank(0) < macroName && !p.seemsValue(end-1)
}

func (p *parser) maybeSpread(start syntax.Mark) {
	if p.eatIf(token.Ellipsis, parameterPack) {
		p.As(role.Value)
		p.Finish(start, tree.Spread)
	}
}

// declaredName is what the name of a declaration says about it.
type declaredName struct {
	word      syntax.Word
	kind      tree.Kind // Function, Destructor or Operator
	qualified bool
	applied   bool        // template arguments follow
	owner     syntax.Word // the last name of the qualifier
}

// DeclaredName = [ "::" ] { Component "::" } UnqualifiedName [ TemplateArguments ] .
func (p *parser) declaredName() declaredName {
	name := declaredName{kind: tree.Function}
	p.maybeQualifier(&name)
	switch {
	case p.At(kwOperator):
		name.kind = tree.Operator
		p.operatorName(true)
	case p.atNameMacro():
		count := p.after(1)
		p.composedName(p.spellTokens(0, count), count).Flag(tree.Doubtful)
	case p.At(token.Tilde):
		name.kind = tree.Destructor
		fallthrough
	default:
		p.unqualifiedName()
	}
	name.word = syntax.Word(p.Last().As(role.Name).Value)
	name.applied = p.At(token.Less)
	if name.applied {
		p.templateArguments()
	}
	return name
}

func (p *parser) maybeQualifier(name *declaredName) {
	start := p.Mark()
	global := p.Eat(token.ColonColon)
	for end := p.afterComponent(0); end > 0 && p.kind(end) == token.ColonColon; end = p.afterComponent(0) {
		name.owner = p.Tok.Word
		if name.qualified || global {
			p.member(start, token.ColonColon, asType)
		} else {
			p.firstComponent(asType)
		}
		name.qualified = true
		p.As(role.Receiver)
		if !p.Expect(token.ColonColon) {
			break
		}
	}
	if name.qualified {
		p.As(role.Qualifier)
		p.Eat(kwTemplate)
	}
}

// atConstructor reports whether the name at ahead is declared with no type before it.
func (p *parser) atConstructor(ahead int) bool {
	at, previous := ahead, syntax.Word(0)
	if p.kind(at) == token.ColonColon {
		at++
	}
	end := p.afterComponent(at)
	for ; end > at && p.kind(end) == token.ColonColon; end = p.afterComponent(at) {
		previous = p.Peek(at).Word
		if p.kind(at) == kwTemplate {
			previous = p.Peek(at + 1).Word
		}
		at = end + 1
	}
	switch word := p.Peek(at).Word; {
	case p.kind(at) == token.Tilde || p.kind(at) == kwOperator:
		return p.kind(at) == token.Tilde || p.afterOperatorName(at) == at+1
	case p.kind(p.afterAttributes(end)) != token.LParen || word == 0:
		return false
	case previous != 0:
		// The class of "CLASS_MACRO::name(int x) {" is out of sight.
		hidden := p.rank(ahead) == macroName && at == ahead+2 && p.kind(ahead-1) != token.Ident
		return p.scope.kind != tree.Block && (previous == word || hidden && p.paramsAt(end) == certain)
	case p.kind(p.afterParens(end)) == token.Arrow:
		// A deduction guide.
		return p.scope.kind != tree.Block && p.rank(at) < capitalName
	default:
		return word == p.scope.class && p.scope.kind == tree.Class && p.kind(p.after(end)) != token.LParen
	}
}

var constructorFollowers = token.SetOf(token.LBrace, token.Colon, kwTry, kwNoexcept, kwThrow)

// atAliasedConstructor tells "Alias::Class(int) {" from the variable of "Outer::Inner (name);" ([class.qual]).
func (p *parser) atAliasedConstructor() bool {
	open := p.afterName(0)
	if p.kind(open) != token.LParen || p.kind(open-2) != token.ColonColon || p.scope.kind == tree.Block ||
		p.atPointerGroup(open) {
		return false
	}
	end := p.after(open)
	return constructorFollowers[p.kind(end)] || p.kind(end+1) == kwDefault ||
		p.kind(end) == token.Semicolon && p.paramsAt(open) == certain
}
