package delphi

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// routineName is a routine's name with that of its type, if it has one.
type routineName struct {
	owner, name tree.Name
	types       tree.Name // of the parameters, where those tell overloads apart
}

func (p *parser) atRoutine() bool {
	switch {
	case p.At(kwClass):
		return routineStart[p.Peek(1).Kind] || p.Peek(1).Soft == softOperator
	case p.At(token.Ident):
		return p.atForeignRoutine()
	}
	return p.AtAny(routineStart)
}

// Routine = [ "class" ] RoutineWord [ Qualifier "." ] Name [ TypeParams ] Signature Directives [ Body ";" ]
//
//	| ResolutionClause .
func (p *parser) routine(start syntax.Mark, modifiers mod.Set) {
	p.maybeGenericWord()
	if p.At(kwClass) {
		modifiers |= mod.Static
		p.Next()
	}
	isFunction := p.At(kwFunction)
	kind := p.routineWord(modifiers)
	if p.inType() && p.atQualifier() {
		p.resolutionClause(start)
		return
	}
	name := p.routineName(kind)
	if kind == tree.Function && (p.inType() || name.owner != 0) {
		kind = tree.Method
	}
	outer := p.scope
	p.enterRoutine(name.owner != 0, isFunction || kind == tree.Operator)
	signature := p.Mark()
	p.maybeTypeParams()
	// Only in a type is a heading sure to be the first, and a later one need not repeat the signature.
	p.signature(isFunction && outer.inType())
	name.types = p.typesSince(signature)
	modifiers |= p.routineDirectives(outer.inType())
	if outer.inType() || outer.place == inInterfacePart && !modifiers.Has(mod.Extern) || modifiers.Has(mod.Forward) {
		modifiers = p.header(name, modifiers)
	} else if outer.place == inImplementation {
		modifiers = p.implementation(name, modifiers)
	}
	if !modifiers.Has(mod.Forward | mod.Extern) {
		p.bodies()
	}
	p.scope = outer
	p.Finish(start, kind).With(modifiers)
}

// bodies reads a routine's body, and those that inactive branches have in its place.
func (p *parser) bodies() {
	start := p.Mark()
	p.body()
	p.endDeclaration()
	if p.atOtherBodies() {
		p.inactiveDeclarations()
		p.Finish(start, tree.Block).As(role.Body)
	}
}

var leavesRoutine = routineStart.With(kwImplementation, kwInitialization, kwFinalization, kwExports)

// atOtherBodies reports whether the inactive branches after a body hold only other bodies for the same heading.
func (p *parser) atOtherBodies() bool {
	var kinds []token.Kind
	for _, branch := range p.InactiveHere() {
		for _, t := range branch.Tokens[:len(branch.Tokens)-1] {
			kinds = append(kinds, t.Kind)
		}
	}
	endsBody := slices.Equal(kinds[max(0, len(kinds)-2):], []token.Kind{kwEnd, token.Semicolon})
	hasBody := slices.Contains(kinds, kwBegin) || slices.Contains(kinds, kwAsm)
	return endsBody && hasBody && !slices.ContainsFunc(kinds, func(kind token.Kind) bool { return leavesRoutine[kind] })
}

// typesSince digests the names of the types that were parsed since start.
func (p *parser) typesSince(start syntax.Mark) (digest tree.Name) {
	for _, n := range p.Nodes[start.Node:] {
		if n.Kind == tree.Param {
			digest = digest*31 + 1
		} else if !n.Kind.HasModifiers() && n.Role == role.Type {
			digest += p.Name(syntax.Word(n.Value))
		}
	}
	return digest
}

// header notes what a routine's body takes over. Only an overloaded routine's body must repeat its parameters.
func (p *parser) header(name routineName, modifiers mod.Set) mod.Set {
	if !modifiers.Has(mod.Overload) {
		name.types = 0
	}
	p.headers[name] = modifiers & (mod.Access | mod.Test)
	return modifiers | mod.Forward
}

func (p *parser) implementation(name routineName, modifiers mod.Set) mod.Set {
	header, declared := p.headers[name]
	if !declared {
		name.types = 0
		header, declared = p.headers[name]
	}
	switch {
	case declared:
		return modifiers&^mod.Access | header | mod.Implementation
	case name.owner != 0:
		return modifiers&^mod.Access | mod.Implementation
	}
	return modifiers
}

func (p *parser) enterRoutine(isMethod, hasResult bool) {
	p.scope = scope{place: inRoutine, hasSelf: p.hasSelf || isMethod, hasResult: p.hasResult || hasResult}
}

// RoutineWord = "procedure" | "function" | "constructor" | "destructor" | "operator" .
func (p *parser) routineWord(modifiers mod.Set) tree.Kind {
	kind := tree.Function
	switch p.Tok.Kind {
	case kwConstructor:
		kind = tree.Constructor
	case kwDestructor:
		kind = tree.Destructor
	case token.Ident:
		kind = tree.Operator
	}
	switch static := modifiers.Has(mod.Static); {
	case kind == tree.Operator && static:
		p.Needs(classOperator)
	case kind == tree.Operator:
		p.Preview("Free Pascal's global operator")
	case kind != tree.Function && static:
		p.Needs(classConstructor)
	case p.place == inRecord:
		p.Needs(recordMember)
	}
	p.Next()
	return kind
}

// atQualifier looks past a name and its type parameters for a dot.
func (p *parser) atQualifier() bool {
	ahead := 1
	if p.Peek(ahead).Kind == token.Less {
		ahead, _ = p.skipTypeArguments(ahead)
	}
	return p.At(token.Ident) && p.Peek(ahead).Kind == token.Dot
}

// Qualifier = Name [ TypeArguments ] { "." Name [ TypeArguments ] } .
func (p *parser) routineName(kind tree.Kind) routineName {
	name := routineName{owner: p.owner}
	for start := p.Mark(); p.atQualifier(); p.Next() {
		name.owner = p.Name(p.Tok.Word)
		if len(p.Nodes) == start.Node {
			p.Ident()
		} else {
			p.As(role.Receiver)
			p.Ident().As(role.Member)
			p.Finish(start, tree.Member)
		}
		if p.At(token.Less) {
			p.typeArguments(start)
		}
		p.As(role.Qualifier)
	}
	name.name = p.Name(p.Tok.Word)
	if kind == tree.Operator {
		p.operatorName()
	} else {
		p.declaredName()
	}
	return name
}

func (p *parser) operatorName() {
	switch text := p.TokenText(p.Tok); {
	case p.At(token.Ident), p.At(kwIn):
		if lower := strings.ToLower(text); lower == "initialize" || lower == "finalize" || lower == "assign" {
			p.Needs(managedRecord)
		}
		p.Leaf(tree.Ident).As(role.Name)
	case p.AtAny(operatorSymbols):
		p.symbolicOperatorName()
	default:
		p.Missing("the name of an operator")
	}
}

// ResolutionClause = ( "procedure" | "function" ) TypeName "." Name "=" Name ";" .
func (p *parser) resolutionClause(start syntax.Mark) {
	p.typeName()
	p.As(role.Target)
	p.Expect(token.Assign)
	p.Ident().As(role.Value)
	p.endDeclaration()
	p.Finish(start, tree.Pair)
}

// Signature = [ "(" [ Params ] ")" ] [ ":" Attributes Type ] .
func (p *parser) signature(needsResult bool) {
	p.maybeParams()
	p.maybeResultName()
	if p.Eat(token.Colon) {
		p.attributes()
		p.typeAs(role.Type)
	} else if needsResult {
		p.Expected("':' and a result type")
	}
}

func (p *parser) maybeParams() {
	if p.Eat(token.LParen) && !p.Eat(token.RParen) {
		p.params(token.RParen)
	}
}

var paramsEnd = routineStart.With(token.Semicolon, token.RParen, token.RBracket, kwBegin, kwEnd, kwProperty,
	kwImplementation)

// Params = ParamGroup { ";" ParamGroup } .
func (p *parser) params(closer token.Kind) {
	for more := true; more; more = p.Eat(token.Semicolon) {
		p.paramGroup()
		p.SkipTo(paramsEnd, "';' or the end of the parameters")
	}
	p.Expect(closer)
}

// ParamGroup = Attributes [ "const" | "var" | "out" ] Attributes Name { "," Name } [ ":" Type [ "=" Expr ] ] .
func (p *parser) paramGroup() {
	start := p.Mark()
	p.attributes()
	modifiers := p.passingMode()
	p.attributes()
	for p.declaredName(); p.At(token.Comma); p.declaredName() {
		p.Finish(start, tree.Param).As(role.Param).With(modifiers).Flag(delphitree.SharesNext)
		p.Next()
		start = p.Mark()
		p.attributes()
	}
	if p.Eat(token.Colon) {
		p.typeAs(role.Type)
		if p.Eat(token.Assign) {
			p.exprAs(role.Value)
		}
	} else if modifiers == 0 {
		p.Expected("':' and a type")
	}
	p.Finish(start, tree.Param).As(role.Param).With(modifiers)
}

func (p *parser) passingMode() mod.Set {
	next := p.Peek(1).Kind
	switch nameFollows := next == token.Ident || next == token.LBracket; {
	case p.Eat(kwConst):
		return mod.Const
	case p.Eat(kwVar):
		return mod.Ref
	case nameFollows && p.EatSoft(softOut):
		return mod.Out
	case nameFollows && p.AtSoft(softConstref):
		p.Preview("Free Pascal's constref")
		p.Next()
		return mod.Const
	}
	return 0
}

func (p *parser) atDirective() bool {
	return (p.Tok.Soft >= softConvention && p.Tok.Soft <= softHint || p.At(kwLibrary)) && !p.atFieldName()
}

// Directives = { [ ";" ] Directive } ";" .
// The semicolon after the last directive may be left out.
func (p *parser) routineDirectives(isMember bool) (modifiers mod.Set) {
	if !p.atDirective() && (!isMember || !p.At(kwEnd)) {
		p.endDeclaration()
	}
	for {
		switch {
		case p.atDirective():
			modifiers |= p.routineDirective()
		case isMember && p.maybeEnumerator():
		case !isMember && p.maybeRoutineLinkage():
			modifiers |= mod.Exported
		default:
			return modifiers
		}
		p.Eat(token.Semicolon)
	}
}

var directiveModifiers = [softHint + 1]mod.Set{
	softAbstract: mod.Abstract, softExternal: mod.Extern, softFinal: mod.Sealed, softForward: mod.Forward,
	softInline: mod.Inline, softOverload: mod.Overload, softOverride: mod.Override, softVirtual: mod.Virtual,
}

var directiveFeatures = [softHint + 1]feature{
	softInline: inlineDirective, softStatic: staticMethod, softFinal: finalMethod,
	softNoreturn: noReturn, softDelayed: delayedImport,
}

func (p *parser) routineDirective() mod.Set {
	soft := p.Tok.Soft
	p.Needs(directiveFeatures[soft])
	switch soft {
	case softConvention:
		return p.convention()
	case softExternal:
		p.external()
	case softStatic:
		p.Leaf(tree.Directive)
	case softMessage, softDispid:
		p.specifier()
	case softForeignDirective:
		p.Preview("Free Pascal's directive " + p.TokenText(p.Tok))
		p.Next()
	default:
		p.hint()
	}
	return directiveModifiers[soft]
}

var conventions = map[string]mod.Set{
	"cdecl": delphitree.Native, "stdcall": delphitree.Native, "safecall": delphitree.Native, "winapi": delphitree.Native,
	"varargs": mod.Variadic,
}

// Convention = "cdecl" | "stdcall" | "safecall" | "winapi" | "pascal" | "register" | "varargs" | "far" | "near" .
func (p *parser) convention() mod.Set {
	p.Next()
	return conventions[p.previousWord()]
}

// External = "external" [ Expr ] { "name" Expr | "index" Expr | "delayed" | "dependency" Expr { "," Expr } } .
func (p *parser) external() {
	start := p.Mark()
	word := p.TakeWord()
	if p.AtAny(expressionStart) && !p.AtAny(routineStart) && (!p.AtSoft(softName) || p.Peek(1).Kind == token.Semicolon) {
		p.exprAs(role.Path)
	}
	for {
		switch {
		case p.maybeOperand(softName, role.Alias), p.maybeOperand(softIndex, role.Value):
		case p.AtSoft(softDelayed):
			p.Needs(delayedImport)
			p.Next()
		case p.EatSoft(softDependency):
			p.expr()
			for p.Eat(token.Comma) {
				p.expr()
			}
		default:
			p.Finish(start, tree.Directive).Word(word)
			return
		}
	}
}

var localsEnd = declarationsEnd.With(kwConstructor, kwDestructor, kwClass, kwImplementation)

// Body = Declarations Block .
func (p *parser) body() {
	start := p.Mark()
	if !p.Enter() {
		p.As(role.Body)
		return
	}
	p.declarationsUpTo(localsEnd)
	p.Leave()
	p.block()
	p.Finish(start, tree.Block).As(role.Body)
}

// AnonymousMethod = ( "procedure" | "function" ) Signature { Convention } Body .
func (p *parser) anonymousMethod() {
	start, outer := p.Mark(), p.scope
	p.Needs(anonymousMethod)
	isFunction := p.At(kwFunction)
	p.Next()
	p.enterRoutine(false, isFunction)
	p.signature(isFunction)
	for p.AtSoft(softConvention) {
		p.Next()
	}
	p.body()
	p.scope = outer
	p.Finish(start, tree.Lambda)
}
