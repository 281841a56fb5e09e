package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// TypeDecl = Name [ TypeParams ] "=" ( Structure | Enumeration | [ "type" ] Type ) Hints ";" .
func (p *parser) typeDecl(start syntax.Mark, modifiers mod.Set) {
	if p.maybeGenericWord() {
		modifiers |= delphitree.NamesItself
	}
	name := p.Name(p.Tok.Word)
	p.declaredName()
	p.maybeTypeParams()
	p.Expect(token.Assign)
	if p.At(kwType) && !p.atTypeHelper() {
		modifiers |= mod.Explicit
		p.Next()
	}
	if p.maybePacked() {
		modifiers |= delphitree.Native
	}
	kind, implied := tree.Alias, mod.Set(0)
	switch {
	case p.atStructure():
		kind, implied = p.structure(name)
	case p.atEnumeration():
		kind, implied = tree.Enum, p.enumeration()
	default:
		if p.atProceduralType() {
			kind = tree.Delegate
		}
		p.typeAs(role.Type)
		p.maybeCodePage()
	}
	p.hints()
	p.endDeclaration()
	p.Finish(start, kind).With(modifiers | implied)
}

// maybeCodePage takes the "(1252)" of "type AnsiString(1252)".
func (p *parser) maybeCodePage() {
	if p.Eat(token.LParen) {
		p.exprAs(role.Argument)
		p.Expect(token.RParen)
	}
}

// TypeParams = "<" TypeParam { ( "," | ";" ) TypeParam } ">" .
func (p *parser) maybeTypeParams() {
	if !p.At(token.Less) {
		return
	}
	p.Needs(generics)
	p.Next()
	p.typeParam()
	for p.Eat(token.Comma) || p.Eat(token.Semicolon) {
		p.typeParam()
	}
	p.closeAngle()
}

// closeAngle takes a ">", which may be the start of ">=".
func (p *parser) closeAngle() {
	if !p.EatPrefix(token.Greater) {
		p.Expected("'>'")
	}
}

// TypeParam = Attributes Name [ ":" Constraint { "," Constraint } ] .
func (p *parser) typeParam() {
	start := p.Mark()
	p.attributes()
	p.Ident().As(role.Name)
	for more := p.Eat(token.Colon); more; more = p.Eat(token.Comma) {
		p.constraint()
		p.As(role.Constraint)
	}
	if built := p.Finish(start, tree.TypeParam).As(role.TypeParam); p.At(token.Comma) {
		built.Flag(delphitree.SharesNext)
	}
}

// Constraint = "class" | "record" | "constructor" | "interface" | "unmanaged" | TypeName .
func (p *parser) constraint() {
	switch {
	case p.At(kwInterface), p.AtSoft(softUnmanaged):
		p.Needs(newConstraint)
		p.Leaf(tree.Keyword)
	case p.At(kwClass), p.At(kwRecord), p.At(kwConstructor):
		p.Leaf(tree.Keyword)
	default:
		p.typeName()
	}
}

// typeAs also takes the names that inactive branches have in the type's place.
func (p *parser) typeAs(as role.Role) {
	hasAlternatives := as == role.Type && p.inactiveTypes(as)
	p.typeExpr()
	p.As(as)
	written := len(p.Nodes) - 1
	if as == role.Type && p.inactiveTypes(as) || hasAlternatives {
		p.Nodes[written].Flags |= delphitree.HasAlternatives
	}
}

// inactiveTypes takes the branches before the current token if they hold nothing but names of types.
func (p *parser) inactiveTypes(as role.Role) bool {
	if !p.AtInactive() || slices.ContainsFunc(p.InactiveHere(), lacksTypeNames) {
		return false
	}
	p.Inactive(func() {
		if !p.Eat(token.Comma) {
			p.typeName()
			p.As(as)
		}
	})
	return true
}

func lacksTypeNames(branch syntax.Region) bool {
	wantsName := branch.Tokens[0].Kind != token.Comma
	for _, t := range branch.Tokens[:len(branch.Tokens)-1] {
		isName := t.Kind == token.Ident && t.Soft == 0 || t.Kind == kwString
		if isName != wantsName || !isName && !typeArgumentPunctuation[t.Kind] {
			return true
		}
		wantsName = !isName && t.Kind != token.Greater
	}
	return wantsName && len(branch.Tokens) > 1 || slices.ContainsFunc(branch.Regions, lacksTypeNames)
}

func (p *parser) atProceduralType() bool {
	return p.At(kwProcedure) || p.At(kwFunction) || p.AtSoft(softReference) && p.Peek(1).Kind == kwTo
}

// Type = TypeName | Subrange | Enumeration | [ "packed" ] ( Structure | ArrayType | ( "set" | "file" ) "of" Type )
//
//	| "^" Type | "class" "of" TypeName | "string" [ "[" Expr "]" ] | "file" | ProceduralType .
func (p *parser) typeExpr() {
	if (p.At(token.Ident) || p.At(kwString)) && (p.Peek(1).Kind == token.Semicolon || p.Peek(1).Kind == token.RParen) {
		p.simpleName()
		return
	}
	if !p.Enter() {
		return
	}
	defer p.Leave()
	start := p.Mark()
	p.maybePacked()
	switch {
	case p.atStructure():
		kind, modifiers := p.structure(0)
		p.Finish(start, kind).With(modifiers)
	case p.atEnumeration():
		modifiers := p.enumeration()
		p.Finish(start, tree.Enum).With(modifiers)
	case p.At(kwArray):
		p.arrayType(start)
	case p.At(kwSet), p.At(kwClass), p.At(kwFile) && p.Peek(1).Kind == kwOf:
		word := p.TakeWord()
		p.Expect(kwOf)
		p.typeAs(role.Type)
		p.Finish(start, tree.OtherType).Word(word)
	case p.At(kwString) && p.Peek(1).Kind == token.LBracket:
		word := p.TakeWord()
		p.Next()
		p.exprAs(role.Argument)
		p.Expect(token.RBracket)
		p.Finish(start, tree.OtherType).Word(word)
	case p.atProceduralType():
		p.proceduralType()
	case p.At(token.Caret) && p.Peek(2).Kind != token.DotDot:
		p.Next()
		p.typeAs(role.Type)
		p.Finish(start, tree.PointerType)
	case p.atSubrange():
		p.subrange()
	default:
		p.typeName()
	}
}

func (p *parser) maybePacked() bool { return p.Eat(kwPacked) || p.maybeBitpacked() }

// atSubrange looks past a name, and past the brackets of "Low(T)", for an operator or "..".
func (p *parser) atSubrange() bool {
	if !p.At(token.Ident) {
		return p.AtAny(expressionStart) && !p.At(kwString) && !p.At(kwFile)
	}
	ahead := 1
	for p.Peek(ahead).Kind == token.Dot {
		ahead += 2
	}
	if p.Peek(ahead).Kind == token.LParen {
		ahead = max(ahead, p.Partner(ahead)) + 1
	}
	next := p.Peek(ahead).Kind
	return next == token.DotDot || precedenceOf[next] > relational
}

// Subrange = SimpleExpr ".." SimpleExpr .
func (p *parser) subrange() {
	start := p.Mark()
	p.binary(additive)
	p.Expect(token.DotDot)
	p.binary(additive)
	p.Finish(start, tree.Range)
}

// atEnumeration tells "(A, B)" from the subrange "(A + 1)..B".
func (p *parser) atEnumeration() bool {
	if !p.At(token.LParen) {
		return false
	}
	next := p.Peek(p.Partner(0) + 1).Kind
	return next != token.DotDot && precedenceOf[next] <= relational
}

// Enumeration = "(" Name [ "=" Expr ] { "," Name [ "=" Expr ] } ")" .
func (p *parser) enumeration() (modifiers mod.Set) {
	if p.Tok.Flags&scopedEnum != 0 {
		modifiers = mod.Scoped
	}
	start := p.Mark()
	p.Next()
	if p.At(token.RParen) {
		p.Expected("a name")
	}
	p.StrictList(token.RParen, p.enumMember)
	p.Finish(start, tree.Block).As(role.Members)
	return modifiers
}

func (p *parser) enumMember() {
	start := p.Mark()
	p.attributes()
	p.declaredName()
	if p.At(token.ColonAssign) {
		p.Preview("Free Pascal's ':=' in an enumeration")
	}
	if p.Eat(token.Assign) || p.Eat(token.ColonAssign) {
		p.exprAs(role.Value)
	}
	p.Finish(start, tree.EnumMember).With(p.access)
}

// ArrayType = "array" [ "[" Type { "," Type } "]" ] "of" ( Type | "const" ) .
func (p *parser) arrayType(start syntax.Mark) {
	p.Expect(kwArray)
	if p.Eat(token.LBracket) {
		p.StrictList(token.RBracket, func() { p.typeAs(role.Argument) })
	}
	p.Expect(kwOf)
	if p.At(kwConst) {
		p.Leaf(tree.Keyword).As(role.Type)
	} else {
		p.typeAs(role.Type)
	}
	p.Finish(start, tree.ArrayType)
}

// ProceduralType = [ "reference" "to" ] ( "procedure" | "function" ) Signature { [ ";" ] Convention | "of" "object" } .
func (p *parser) proceduralType() {
	start := p.Mark()
	var modifiers mod.Set
	if p.AtSoft(softReference) {
		p.Needs(methodReference)
		p.Next()
		p.Next()
		modifiers = mod.Ref
	}
	isFunction := p.At(kwFunction)
	if !p.Eat(kwFunction) {
		p.Expect(kwProcedure)
	}
	outer := p.scope
	p.signature(isFunction)
	p.scope = outer
	for {
		if p.At(token.Semicolon) && p.conventionFollows() {
			p.Next()
		}
		switch {
		case p.Eat(kwOf):
			p.Expect(kwObject)
			modifiers |= mod.This
		case p.AtSoft(softConvention):
			modifiers |= p.convention()
		case !p.maybeIsNested():
			p.Finish(start, tree.FunctionType).With(modifiers)
			return
		}
	}
}

// conventionFollows tells "; stdcall;" from the next declaration, "; Register: Byte;".
func (p *parser) conventionFollows() bool {
	next := p.Peek(2).Kind
	return p.Peek(1).Soft == softConvention && next != token.Colon && next != token.Comma &&
		(next != token.Assign || p.section != typeSection)
}

func (p *parser) simpleName() {
	if p.At(kwString) || p.At(kwFile) {
		p.Leaf(tree.Keyword)
	} else {
		p.Ident()
	}
}

// TypeName = Name [ TypeArguments ] { "." Name [ TypeArguments ] } | "string" | "file" .
func (p *parser) typeName() {
	p.maybeSpecialize()
	start := p.Mark()
	p.simpleName()
	for {
		switch {
		case p.At(token.Less):
			p.typeArguments(start)
		case p.At(token.Dot):
			p.member(start)
		default:
			return
		}
	}
}

// QualifiedName = Name { "." Name } .
func (p *parser) qualifiedName() {
	start := p.Mark()
	p.Ident()
	for p.At(token.Dot) {
		p.member(start)
	}
}

// TypeArguments = "<" Type { "," Type } ">" .
func (p *parser) typeArguments(start syntax.Mark) {
	p.As(role.Receiver)
	p.Needs(generics)
	for more := p.Eat(token.Less); more; more = p.Eat(token.Comma) {
		p.typeAs(role.Argument)
	}
	p.closeAngle()
	p.Finish(start, tree.Generic)
}
