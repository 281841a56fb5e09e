package csharp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

type parser struct {
	*syntax.Parser
	owner   owner
	pending []pendingOperator

	async          bool // "await" is an operator
	inQuery        bool
	inNameof       bool
	beforeColon    bool // what holds this expression wants a ":" after it
	deconstructing bool // a tuple here may declare variables
}

// owner is the type whose members are being parsed. Its kind is NoKind outside a type.
type owner struct {
	kind     tree.Kind
	name     syntax.Word
	hasTests bool
}

var (
	endOfFile  = token.SetOf()
	membersEnd = token.SetOf(token.RBrace)
	typeStart  = token.SetOf(kwClass, kwStruct, kwInterface, kwEnum)
	headerEnd  = token.SetOf(token.LBrace, token.RBrace, token.Semicolon, token.FatArrow, kwPublic, kwPrivate,
		kwProtected, kwInternal)
)

// File = { NamespaceMember | Statement } .
func parse(kit *syntax.Parser, symbols map[string]bool) {
	lex(&kit.Lexer, symbols)
	kit.Begin()
	p := parser{Parser: kit}
	p.Items(endOfFile, "a declaration", func() {
		if p.atTopLevelStatement() {
			p.topLevelStatements()
		} else {
			p.namespaceMember()
		}
	})
}

func (p *parser) atTopLevelStatement() bool {
	if p.atUsingDirective() || p.atGlobalAttribute() || p.At(kwNamespace) {
		return false
	}
	at := 0
	for p.kind(at) == token.LBracket && p.Partner(at) != 0 {
		at = p.Partner(at) + 1
	}
	for ; p.modifierAt(at) != 0; at++ {
		if modifierBits[p.kind(at)].Has(mod.Access) {
			return false
		}
	}
	return !p.atTypeDeclaration(at) && (statementStart[p.kind(at)] || exprStart[p.kind(at)])
}

func (p *parser) topLevelStatements() {
	start := p.Mark()
	p.Needs(topLevelStatement)
	p.async = true
	for from := -1; from != p.Position() && p.atTopLevelStatement(); {
		from = p.Position()
		p.Inactive(p.statement)
		p.statement()
	}
	p.async = false
	p.Finish(start, tree.Block).As(role.Body)
}

// NamespaceMember = Using | GlobalAttributes | Namespace | TypeDeclaration .
func (p *parser) namespaceMember() {
	switch {
	case p.atUsingDirective():
		p.usingDirective()
	case p.atGlobalAttribute():
		p.attributeSection()
	case p.At(kwNamespace):
		p.namespace()
	default:
		p.member()
	}
}

func (p *parser) atGlobalAttribute() bool {
	return p.At(token.LBracket) && p.Peek(1).Soft == softAssembly && p.kind(2) == token.Colon
}

// atUsingDirective tells "using A.B;" from the statements "using (a) ..." and "using var a = b;".
func (p *parser) atUsingDirective() bool {
	if p.At(kwUsing) {
		return p.kind(1) != token.LParen && !p.typeThenName(1)
	}
	return p.AtSoft(softGlobal) && p.kind(1) == kwUsing || p.At(kwExtern) && p.Peek(1).Soft == softAlias
}

// Using = [ "global" ] "using" [ "static" ] [ "unsafe" ] ( Type | Identifier "=" Type ) ";"
// | "extern" "alias" Identifier ";" .
func (p *parser) usingDirective() {
	start := p.Mark()
	if p.kind(-1) == token.RBrace {
		p.Report(tree.SyntaxError, p.Tok.Span, "a using directive comes before the declarations of its file or namespace")
	}
	modifiers := mod.Private
	if p.accept(p.AtSoft(softGlobal), globalUsing) {
		modifiers = cstree.Global
	}
	if p.accept(p.At(kwExtern), externAlias) {
		p.Next()
		p.declaredName()
		modifiers |= mod.Extern
	} else {
		p.Next()
		modifiers |= p.usingTarget(modifiers)
	}
	p.semicolon()
	p.Finish(start, tree.Import).With(modifiers)
}

func (p *parser) usingTarget(access mod.Set) (modifiers mod.Set) {
	if p.accept(p.At(kwStatic), staticUsing) {
		modifiers = mod.Static
	}
	p.accept(p.At(kwUnsafe), aliasAnyType)
	if p.kind(1) != token.Assign {
		p.qualifiedName()
		p.As(role.Path)
		return modifiers
	}
	start := p.Mark()
	p.declaredName()
	p.Next()
	p.typ()
	named := p.Last().As(role.Type)
	if named.Kind != tree.Ident && named.Kind != tree.Member && named.Kind != tree.Generic {
		p.NeedsAt(aliasAnyType, named.Span)
	}
	p.Finish(start, tree.Alias).With(access)
	return modifiers
}

// accept moves past the current token, which needs a feature, if it is the one that was wanted.
func (p *parser) accept(wanted bool, needed feature) bool {
	if wanted {
		p.Needs(needed)
		p.Next()
	}
	return wanted
}

// Namespace = "namespace" Identifier { "." Identifier }
// ( "{" { NamespaceMember } "}" [ ";" ] | ";" { NamespaceMember } ) .
func (p *parser) namespace() {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	start := p.Mark()
	p.Next()
	if p.At(token.Ident) && p.kind(1) == token.Dot {
		qualifier := p.Mark()
		for p.Ident(); p.At(token.Dot) && p.kind(2) == token.Dot; {
			p.memberName(qualifier, token.Dot)
		}
		p.As(role.Qualifier)
		p.Expect(token.Dot)
	}
	p.declaredName()
	if members := p.Mark(); p.accept(p.At(token.Semicolon), fileScopedNamespace) {
		p.Items(endOfFile, "a declaration", p.namespaceMember)
		p.Finish(members, tree.Block).As(role.Members)
	} else {
		p.memberList(p.namespaceMember)
	}
	p.Finish(start, tree.Namespace).With(mod.Public)
}

// Members = "{" { Member } "}" [ ";" ] .
func (p *parser) memberList(member func()) {
	p.SkipTo(headerEnd, "'{'")
	start := p.Mark()
	if p.Expect(token.LBrace) {
		p.Items(membersEnd, "a declaration", member)
		p.Expect(token.RBrace)
	}
	p.Finish(start, tree.Block).As(role.Members)
	p.Eat(token.Semicolon)
}

func (p *parser) atTypeDeclaration(at int) bool {
	switch first, next := p.Peek(at), p.kind(at+1); {
	case first.Kind == kwDelegate:
		return next != token.Star && next != token.LBrace && (next != token.LParen || p.after(at+1) != token.LBrace)
	case first.Soft == softRecord:
		return next == kwClass || next == kwStruct || next == token.Ident && p.atTypeHeader(at+2)
	case first.Soft == softUnion:
		return next == token.Ident && (p.kind(at+2) == token.LParen || p.kind(at+2) == token.Less)
	default:
		return typeStart[first.Kind]
	}
}

// atTypeHeader tells what follows the name of a record from what follows that of a field of a type called "record".
func (p *parser) atTypeHeader(at int) bool {
	next := p.kind(at)
	return next != token.Assign && next != token.Comma && next != token.FatArrow
}

var typeKinds = map[token.Kind]tree.Kind{
	kwClass: tree.Class, kwStruct: tree.Struct, kwInterface: tree.Interface, kwEnum: tree.Enum, kwDelegate: tree.Delegate,
}

// TypeDeclaration = TypeKeyword Identifier [ TypeParams ] [ Params ] [ ":" Bases ] Constraints ( Members | ";" ) .
func (p *parser) typeDeclaration(head header) {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	kind := p.typeKeyword(&head)
	if kind == tree.Delegate {
		p.delegate(head)
		return
	}
	outer := p.owner
	p.owner = owner{kind: kind, name: p.Tok.Word}
	p.declaredName()
	p.maybeTypeParams()
	p.maybePrimaryConstructor()
	p.maybeBases()
	p.constraints()
	switch {
	case p.At(token.Semicolon) && kind == tree.Record:
		p.Next()
	case p.accept(p.At(token.Semicolon), bodilessType):
	case kind == tree.Enum:
		p.enumMembers()
	default:
		p.memberList(p.member)
	}
	if p.owner.hasTests {
		head.modifiers |= mod.Test
	}
	p.owner = outer
	p.finishMember(head, kind)
}

// TypeKeyword = "class" | "struct" | "interface" | "enum" | "delegate" | "record" [ "class" | "struct" ] .
// A record struct is a Record with the Keyword "struct" as a modifier.
func (p *parser) typeKeyword(head *header) tree.Kind {
	kind := typeKinds[p.Tok.Kind]
	switch {
	case p.AtSoft(softUnion):
		p.Preview("a union declaration")
		kind = tree.Union
	case p.accept(p.AtSoft(softRecord), records):
		if p.At(kwStruct) {
			p.keyword(recordStruct)
			p.As(role.Modifier)
		}
		p.accept(p.At(kwClass), recordStruct)
		return tree.Record
	}
	p.checkTypeModifiers(head)
	p.Next()
	return kind
}

// Delegate = "delegate" RefType Identifier [ TypeParams ] Params Constraints ";" .
func (p *parser) delegate(head header) {
	p.refType()
	p.declaredName()
	p.maybeTypeParams()
	p.params(token.LParen, p.param)
	p.constraints()
	p.semicolon()
	p.finishMember(head, tree.Delegate)
}

func (p *parser) maybePrimaryConstructor() {
	switch {
	case !p.At(token.LParen):
	case p.owner.kind == tree.Record:
		p.params(token.LParen, func() {
			p.param()
			p.Last().With(mod.Public).Kind = tree.Property
		})
	case p.owner.kind == tree.Union:
		p.params(token.LParen, p.typ)
	case p.owner.kind == tree.Class, p.owner.kind == tree.Struct:
		p.Needs(primaryConstructor)
		p.params(token.LParen, p.param)
	}
}

// Bases = Type [ Arguments ] { "," Type } .
func (p *parser) maybeBases() {
	for more := p.Eat(token.Colon); more; more = p.Eat(token.Comma) {
		start := p.Mark()
		p.typ()
		if p.At(token.LParen) {
			p.As(role.Type)
			p.arguments()
			p.Finish(start, tree.BaseType)
		}
		p.As(role.Base)
	}
}

// EnumMembers = "{" [ EnumMember { "," EnumMember } [ "," ] ] "}" [ ";" ] .
// EnumMember = Attributes Identifier [ "=" Expr ] .
func (p *parser) enumMembers() {
	members := p.Mark()
	if p.Expect(token.LBrace) {
		p.List(token.RBrace, func() {
			start := p.Mark()
			p.attributes()
			if !p.At(token.Ident) {
				p.Expected("a name")
				return
			}
			p.declaredName()
			if p.Eat(token.Assign) {
				p.exprAs(role.Value)
			}
			p.Finish(start, tree.EnumMember).With(mod.Public | mod.Static | mod.Const)
		})
	}
	p.Finish(members, tree.Block).As(role.Members)
	p.Eat(token.Semicolon)
}

// Extension = "extension" [ TypeParams ] "(" Attributes ParamModifiers Type [ Identifier ] ")" Constraints Members .
func (p *parser) extension(head header) {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	p.accept(true, extensionBlock)
	p.maybeTypeParams()
	p.Expect(token.LParen)
	p.attributes()
	modifiers := p.paramModifiers()
	p.typ()
	p.As(role.Qualifier)
	if receiver := p.Mark(); p.At(token.Ident) {
		p.declaredName()
		p.Finish(receiver, tree.Param).With(modifiers | mod.This).As(role.Param)
	}
	p.Expect(token.RParen)
	p.constraints()
	p.memberList(p.member)
	p.Finish(head.start, tree.Impl)
}

func (p *parser) declaredName() { p.Ident().As(role.Name) }
