package csharp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var (
	memberStart = token.SetOf(token.Ident, token.LParen, kwType, kwRef, kwDelegate)

	overloadable = token.SetOf(token.Plus, token.Minus, token.Bang, token.Tilde, token.PlusPlus, token.MinusMinus, kwBool,
		token.Star, token.Slash, token.Percent, token.Amp, token.Pipe, token.Caret, token.Shl, token.Shr, token.UnsignedShr,
		token.Equal, token.NotEqual, token.Less, token.LessEqual, token.Greater, token.GreaterEqual)
)

// Member = Header ( TypeDeclaration | Extension | Constructor | Destructor | Event | Conversion | TypedMember ) .
func (p *parser) member() {
	head := p.header()
	if p.atTypeDeclaration(0) {
		p.typeDeclaration(head)
		return
	}
	if p.owner.kind == tree.NoKind {
		p.Expected("a type or namespace declaration")
	}
	switch {
	case p.atConstructor(0):
		p.constructor(head)
	case p.AtSoft(softExtension) && (p.kind(1) == token.LParen || p.kind(1) == token.Less):
		p.extension(head)
	case p.At(token.Tilde):
		p.destructor(head)
	case p.At(kwEvent):
		p.event(head)
	case p.At(kwImplicit), p.At(kwExplicit):
		p.conversion(head)
	case p.AtAny(memberStart):
		p.typedMember(head)
	default:
		p.Expected("a declaration")
	}
}

func (p *parser) atConstructor(at int) bool {
	return p.kind(at) == token.Ident && p.Peek(at).Word == p.owner.name && p.kind(at+1) == token.LParen
}

// Constructor = Identifier Params [ ":" ( "base" | "this" ) Arguments ] Body .
func (p *parser) constructor(head header) {
	if head.modifiers.Has(mod.Partial) {
		p.Needs(partialConstructor)
	}
	if p.owner.kind == tree.Struct && p.kind(2) == token.RParen && !head.modifiers.Has(mod.Static) {
		p.Needs(structConstructor)
	}
	p.declaredName()
	p.params(token.LParen, p.param)
	if start := p.Mark(); p.Eat(token.Colon) {
		if p.At(kwBase) || p.At(kwThis) {
			p.Leaf(tree.Keyword)
		} else {
			p.Missing("'base' or 'this'")
		}
		p.As(role.Callee)
		p.arguments()
		p.Finish(start, tree.Call).As(role.Init)
	}
	p.finishRoutine(head, tree.Constructor, moreExpressionBodies)
}

// Destructor = "~" Identifier "(" ")" Body .
func (p *parser) destructor(head header) {
	start := p.Mark()
	p.Next()
	name := "~" + p.Spelling(p.Tok.Word)
	p.Expect(token.Ident)
	p.Named(name, p.SpanSince(start)).As(role.Name)
	p.Expect(token.LParen)
	p.Expect(token.RParen)
	head.modifiers |= mod.Protected
	p.finishRoutine(head, tree.Destructor, moreExpressionBodies)
}

// Event = "event" Type ( Declarators ";" | [ Interface "." ] Identifier Accessors ) .
func (p *parser) event(head header) {
	if head.modifiers.Has(mod.Partial) {
		p.Needs(partialConstructor)
	}
	p.Next()
	p.refType()
	if !p.maybeInterface(&head) && p.kind(1) != token.LBrace {
		p.declarators(head, tree.Event, true)
		return
	}
	p.declaredName()
	head.modifiers |= bodyModifiers(head, p.accessors(head).written > 0)
	p.finishMember(head, tree.Event)
}

// Conversion = ( "implicit" | "explicit" ) [ Interface "." ] "operator" [ "checked" ] Type Params Body .
func (p *parser) conversion(head header) {
	name := "implicit operator"
	if p.At(kwExplicit) {
		name = "explicit operator"
	}
	p.Next()
	p.maybeInterface(&head)
	start := p.Mark()
	p.Expect(kwOperator)
	if p.accept(p.At(kwChecked), checkedOperator) {
		name += " checked"
	}
	p.Named(name, p.SpanSince(start)).As(role.Name)
	p.refType()
	p.params(token.LParen, p.param)
	p.finishRoutine(head, tree.Operator, expressionBody)
}

// TypedMember = RefType [ Interface "." ] ( Operator | Indexer | Method | Property | Declarators ";" ) .
func (p *parser) typedMember(head header) {
	byReference := p.At(kwRef)
	p.refType()
	explicit := p.maybeInterface(&head)
	switch next := p.kind(1); {
	case p.At(kwOperator):
		p.operator(head)
	case p.At(kwThis):
		p.property(head)
	case !p.At(token.Ident):
		p.Expected("a name")
		p.SkipTo(headerEnd, "a name")
	case next == token.LParen, next == token.Less:
		p.method(head, tree.Method)
	case next == token.LBrace, next == token.FatArrow, explicit:
		p.property(head)
	case head.modifiers.Has(mod.Const):
		head.modifiers |= mod.Static
		p.declarators(head, tree.Constant, true)
	default:
		if byReference {
			p.Needs(refField)
		}
		if next == token.Assign {
			p.checkStructInitializer(head)
		}
		p.declarators(head, tree.Field, true)
	}
}

func (p *parser) checkStructInitializer(head header) {
	if p.owner.kind == tree.Struct && !head.modifiers.Has(mod.Static) {
		p.Needs(structInitializer)
	}
}

// maybeInterface takes the "I<T>." before the name of a member that implements it explicitly.
func (p *parser) maybeInterface(head *header) bool {
	if !p.atQualifier(0) {
		return false
	}
	start := p.Mark()
	for p.firstName(); ; p.memberName(start, token.Dot) {
		p.typeSegment(start)
		if !p.At(token.Dot) || !p.atQualifier(1) {
			break
		}
	}
	p.As(role.Base)
	p.Expect(token.Dot)
	head.modifiers |= mod.Private | cstree.OfInterface
	return true
}

func (p *parser) atQualifier(at int) bool {
	next := at + 1
	if p.kind(next) == token.Less {
		next = p.scanList(next, 0)
	}
	return p.kind(at) == token.Ident && next != 0 && (p.kind(next) == token.Dot || p.kind(next) == token.ColonColon)
}

// Operator = "operator" [ "checked" ] OverloadableOperator Params Body .
func (p *parser) operator(head header) {
	start := p.Mark()
	p.Next()
	name := "operator "
	if p.accept(p.At(kwChecked), checkedOperator) {
		name += "checked "
	}
	operator, width := p.operatorHere()
	switch {
	case operator.IsAssignment() && operator != token.Assign && operator != token.QuestionQuestionAssign:
		p.Needs(assignmentOperator)
	case !overloadable[operator]:
		p.Expected("an operator that can be overloaded")
		width = 0
	}
	if operator == kwBool {
		name += p.TokenText(p.Tok)
	} else {
		name += operator.String()
	}
	p.takeOperator(operator, width)
	p.Named(name, p.SpanSince(start)).As(role.Name)
	p.params(token.LParen, p.param)
	p.finishRoutine(head, tree.Operator, expressionBody)
}

// Method = Identifier [ TypeParams ] Params Constraints Body .
func (p *parser) method(head header, kind tree.Kind) {
	if head.modifiers.Has(mod.Partial) && head.modifiers.Has(mod.Access) {
		p.Needs(extendedPartialMethod)
	} else if head.modifiers.Has(mod.Partial) {
		p.Needs(partialMethod)
	}
	p.declaredName()
	p.maybeTypeParams()
	p.params(token.LParen, p.param)
	p.constraints()
	p.finishRoutine(head, kind, expressionBody)
}

func (p *parser) finishRoutine(head header, kind tree.Kind, arrow feature) {
	p.checkRoutineModifiers(head)
	body := p.bodies
	if kind == tree.Function { // A block beside a local function is a statement.
		body = p.body
	}
	head.modifiers |= bodyModifiers(head, body(head.modifiers.Has(mod.Async), arrow))
	p.finishMember(head, kind)
}

func (p *parser) checkRoutineModifiers(head header) {
	if head.readonly {
		p.Needs(readonlyMember)
	}
	if head.modifiers.Has(mod.Static) && head.modifiers.Has(mod.Abstract|mod.Virtual) {
		p.Needs(staticAbstract)
	}
}

// bodyModifiers tells the declaration of a member from its implementation.
func bodyModifiers(head header, hasBody bool) mod.Set {
	switch {
	case !hasBody:
		return mod.Forward
	case head.modifiers.Has(mod.Partial):
		return mod.Implementation
	}
	return 0
}

// bodies reads a body, and those that inactive branches have in its place.
func (p *parser) bodies(async bool, arrow feature) bool {
	start := p.Mark()
	others := func() bool {
		if !p.AtInactive() || slices.ContainsFunc(p.InactiveHere(), isNoBody) {
			return false
		}
		p.Inactive(func() { p.body(async, arrow) })
		return true
	}
	hasOthers := others()
	hasCode := p.body(async, arrow)
	if others() || hasOthers {
		p.Finish(start, tree.Block).As(role.Body)
	}
	return hasCode
}

// isNoBody reports whether a branch holds anything but one whole body.
func isNoBody(branch syntax.Region) bool {
	first, depth := branch.Tokens[0].Kind, 0
	if first != token.LBrace && first != token.FatArrow {
		return true
	}
	for i, t := range branch.Tokens {
		switch t.Kind {
		case token.LBrace:
			depth++
		case token.RBrace:
			depth--
		}
		if depth == 0 && (first == token.LBrace || t.Kind == token.Semicolon) {
			return branch.Tokens[i+1].Kind != token.EOF
		}
	}
	return true
}

// Body = Block | "=>" Expr ";" | ";" . It reports whether there is code.
func (p *parser) body(async bool, arrow feature) bool {
	p.SkipTo(headerEnd, "'{', '=>' or ';'")
	if !p.At(token.LBrace) && !p.At(token.FatArrow) {
		p.Expect(token.Semicolon)
		return false
	}
	if p.owner.kind == tree.Interface {
		p.Needs(interfaceImplementation)
	}
	outer, start := p.async, p.Mark()
	p.async = async
	if p.accept(p.At(token.FatArrow), arrow) {
		p.expr()
		p.semicolon()
		p.Finish(start, tree.Return).Operator(token.FatArrow)
	} else {
		p.block()
	}
	p.As(role.Body)
	p.async = outer
	return true
}

// Property = ( Identifier | "this" "[" Params "]" ) ( Accessors [ "=" Initializer ";" ] | "=>" Expr ";" ) .
func (p *parser) property(head header) {
	p.checkRoutineModifiers(head)
	if head.modifiers.Has(mod.Partial) {
		p.Needs(partialProperty)
	}
	indexer := p.At(kwThis)
	p.Leaf(tree.Ident).As(role.Name)
	if indexer {
		if p.params(token.LBracket, p.param) == 0 {
			p.Error("an indexer has at least one parameter")
		}
	}
	hasBody := true
	if p.At(token.FatArrow) {
		p.bodies(false, expressionBody)
	} else {
		found := p.accessors(head)
		hasBody = found.written > 0 || p.storesValue(head)
	}
	if p.At(token.Assign) && !indexer {
		p.checkStructInitializer(head)
		p.accept(true, propertyInitializer)
		p.variableInitializer()
		p.semicolon()
	}
	head.modifiers |= bodyModifiers(head, hasBody)
	p.finishMember(head, tree.Property)
}

// storesValue reports whether an accessor with no body is automatic, rather than left for others to implement.
func (p *parser) storesValue(head header) bool {
	return p.owner.kind != tree.Interface && !head.modifiers.Has(mod.Abstract|mod.Extern|mod.Partial)
}

type accessorCount struct{ written, bare int }

// Accessors = "{" { Accessor } "}" .
func (p *parser) accessors(head header) (count accessorCount) {
	start := p.Mark()
	if p.Expect(token.LBrace) {
		for from := -1; from != p.Position() && p.atAccessor(); {
			from = p.Position()
			p.Inactive(func() { p.accessor(new(accessorCount)) })
			p.accessor(&count)
		}
		if !p.AtAny(blockEnd) {
			p.SkipTo(blockEnd, "an accessor")
		}
		p.Inactive(func() { p.accessor(new(accessorCount)) })
		p.Expect(token.RBrace)
	}
	span := p.Finish(start, tree.Block).As(role.Body).Span
	switch {
	case count.bare == 0 || !p.storesValue(head):
	case count.written > 0:
		p.NeedsAt(backingField, span)
	case count.bare == 1:
		p.NeedsAt(getterOnlyProperty, span)
	default:
		p.NeedsAt(autoProperty, span)
	}
	return count
}

func (p *parser) atAccessor() bool {
	at := 0
	for modifierBits[p.kind(at)] != 0 {
		at++
	}
	soft := p.Peek(at).Soft
	return soft == softGet || soft == softSet || soft == softInit || soft == softHandler || p.At(token.LBracket)
}

// Accessor = Header ( "get" | "set" | "init" | "add" | "remove" ) Body .
func (p *parser) accessor(count *accessorCount) {
	head := p.header()
	if head.modifiers.Has(mod.Access) {
		p.Needs(accessorAccess)
	}
	p.checkRoutineModifiers(head)
	if p.AtSoft(softInit) {
		p.Needs(initAccessor)
	}
	if !p.atAccessor() || !p.At(token.Ident) {
		p.Expected("an accessor")
		return
	}
	word := p.Tok
	p.Leaf(tree.Keyword)
	if word.Soft != softGet {
		value := syntax.Mark{Node: len(p.Nodes), Start: word.Start}
		p.Named("value", word.Span).As(role.Name).Flag(tree.Synthetic)
		p.Finish(value, tree.Param).As(role.Param)
	}
	if p.bodies(false, moreExpressionBodies) {
		count.written++
	} else {
		count.bare++
	}
	p.Finish(head.start, tree.Accessor).With(head.modifiers)
}

// Declarators = Declarator { "," Declarator } . One alone needs no Group.
// Declarator = Identifier [ "[" Expr "]" ] [ "=" Initializer ] .
func (p *parser) declarators(head header, kind tree.Kind, terminated bool) {
	outer := kind
	for more := true; more; more = p.Eat(token.Comma) {
		start := p.Mark()
		p.declaredName()
		if head.fixed && p.Expect(token.LBracket) {
			p.exprAs(role.Argument)
			p.Expect(token.RBracket)
		}
		if p.Eat(token.Assign) {
			p.variableInitializer()
		} else if head.modifiers.Has(mod.Const) {
			p.Expected("'='")
		}
		if outer == tree.Group || p.At(token.Comma) {
			outer = tree.Group
			p.Finish(start, kind)
		}
	}
	if terminated {
		p.semicolon()
	}
	if kind == tree.Local {
		p.Finish(head.start, outer).With(head.modifiers)
	} else {
		p.finishMember(head, outer)
	}
}

// Initializer = Expr | "{" Initializers "}" .
func (p *parser) variableInitializer() {
	p.initializerValue()
	p.As(role.Value)
}
