package delphi

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

type parser struct {
	*syntax.Parser
	scope

	headers    map[routineName]mod.Set // what the bodies of routines take over from their headers
	openAngles []int                   // scratch for looking ahead
}

// scope is what the text so far says about the next declaration or statement.
type scope struct {
	place   place
	section section
	access  mod.Set
	static  bool      // in a "class var" section
	owner   tree.Name // the type whose members are being read

	inBranch bool // the whole type stands in a conditional

	hasSelf, hasResult bool // those names can mean nothing but the implicit variables
}

// place is a kind of declaration list.
type place uint8

const (
	inImplementation place = iota
	inInterfacePart
	inRoutine
	inClass
	inRecord
	inInterfaceType
)

func (s *scope) inType() bool { return s.place >= inClass }

// File = Unit | Program | Package .
func parseFile(kit *syntax.Parser) {
	p := parser{Parser: kit, headers: map[routineName]mod.Set{}}
	p.access = mod.Private
	switch {
	case p.At(kwUnit):
		p.module(p.unit)
	case p.At(kwProgram), p.At(kwLibrary):
		p.module(p.program)
	case p.AtSoft(softPackage):
		p.module(p.packageClauses)
	case p.At(kwInterface):
		p.Expected("'unit'")
		p.unit()
	default:
		p.headlessFile()
	}
	p.SkipTo(token.SetOf(), "the end of the file")
}

// headlessFile takes a program with no heading, or declarations that are meant to be included.
func (p *parser) headlessFile() {
	p.maybeUses(0)
	p.declarations()
	if !p.At(token.EOF) {
		p.mainBlock()
	}
}

// Module = ( "unit" | "program" | "library" | "package" ) UnitName [ "(" Names ")" ] Hints ";" contents .
func (p *parser) module(contents func()) {
	start := p.Mark()
	p.Leaf(tree.Keyword).As(role.Modifier)
	p.unitName().As(role.Name)
	if p.Eat(token.LParen) {
		p.StrictList(token.RParen, func() { p.Expect(token.Ident) })
	}
	p.hints()
	p.Expect(token.Semicolon)
	members := p.Mark()
	members.Start = p.Peek(-1).End
	contents()
	p.Finish(members, tree.Block).As(role.Members)
	p.Finish(start, tree.Module).With(mod.Public)
}

// UnitName = Name { "." Name } .
func (p *parser) unitName() syntax.Built {
	if !p.At(token.Ident) || p.Peek(1).Kind != token.Dot {
		return p.Ident()
	}
	p.Needs(dottedUnit)
	start := p.Mark()
	parts := []string{p.Spelling(p.TakeWord())}
	for p.Eat(token.Dot) {
		parts = append(parts, p.Spelling(p.Tok.Word))
		p.Expect(token.Ident)
	}
	return p.Named(strings.Join(parts, "."), p.SpanSince(start))
}

// Unit = "interface" [ Uses ] Declarations "implementation" [ Uses ] Declarations Initialization "end" "." .
func (p *parser) unit() {
	p.SkipWhile("'interface'", func() bool { return !p.At(kwInterface) && !p.At(kwUses) && !p.AtAny(declarationStart) })
	p.Expect(kwInterface)
	p.scope = scope{place: inInterfacePart, access: mod.Public}
	p.maybeUses(mod.Public)
	p.declarationsUpTo(token.SetOf(kwImplementation))
	p.Expect(kwImplementation)
	p.scope = scope{access: mod.Private}
	p.maybeUses(mod.Private)
	p.declarations()
	p.mainBlock()
}

// Program = [ Uses ] Declarations [ "begin" Statements ] "end" "." .
func (p *parser) program() {
	p.maybeUses(mod.Private)
	p.declarations()
	p.mainBlock()
}

// Initialization = [ "begin" Statements | "initialization" Statements [ "finalization" Statements ] ] .
// A block that turns out not to be the last is an error, and the declarations after it are still read.
func (p *parser) mainBlock() {
	for !p.At(token.EOF) {
		if p.At(kwBegin) || p.At(kwInitialization) {
			p.unitBlock()
		}
		if p.At(kwFinalization) {
			p.unitBlock()
		}
		if p.At(kwAsm) {
			p.asmStmt()
			p.As(role.Body)
		} else if !p.Expect(kwEnd) && !p.AtAny(declarationStart) {
			p.Skip("'end'")
		}
		if p.Eat(token.Dot) {
			return
		}
		p.Expected("'.'")
		p.Eat(token.Semicolon)
		p.declarations()
	}
	p.Expected("'end.'")
}

func (p *parser) unitBlock() {
	start := p.Mark()
	word := p.TakeWord()
	p.statements(blockEnd)
	p.Finish(start, tree.Block).Word(word).As(role.Body)
}

// Package = [ "requires" UnitNames ";" ] [ "contains" UsedUnits ";" ] "end" "." .
func (p *parser) packageClauses() {
	p.Items(token.SetOf(kwEnd), "'requires', 'contains' or 'end'", func() {
		switch {
		case p.AtSoft(softRequires):
			p.uses(mod.Extern)
		case p.AtSoft(softContains):
			p.uses(mod.Private)
		case p.At(token.LBracket):
			p.attributes()
		}
	})
	p.Expect(kwEnd)
	p.Expect(token.Dot)
}

func (p *parser) maybeUses(modifiers mod.Set) {
	p.inactiveDeclarations()
	if p.At(kwUses) {
		p.uses(modifiers)
	}
}

// Uses = "uses" UsedUnit { "," UsedUnit } ";" .
func (p *parser) uses(modifiers mod.Set) {
	start := p.Mark()
	p.Next()
	for more := true; more; more = p.Eat(token.Comma) {
		p.Inactive(p.inactiveUsedUnit)
		p.usedUnit()
		p.Inactive(p.inactiveUsedUnit)
		p.SkipWhile("',' or ';'", func() bool { return !p.At(token.Comma) && !p.AtAny(declarationAnchors) })
	}
	p.Expect(token.Semicolon)
	p.Finish(start, tree.Import).With(modifiers)
}

func (p *parser) inactiveUsedUnit() {
	if p.At(token.Ident) {
		p.usedUnit()
	} else {
		p.Next()
	}
}

// UsedUnit = UnitName [ "in" String ] .
func (p *parser) usedUnit() {
	start, flags := p.Mark(), p.conditionalFlag()
	if p.Version != 0 && p.Peek(1).Kind == token.Dot && unitScopes[strings.ToLower(p.TokenText(p.Tok))] {
		p.Needs(unitScope)
	}
	p.unitName().As(role.Path)
	if p.Eat(kwIn) {
		if p.At(token.String) || p.At(token.Char) {
			p.Leaf(tree.Literal).As(role.Value)
		} else {
			p.Expected("a file name")
		}
	}
	p.Finish(start, tree.ImportItem).Flag(flags)
}

var unitScopes = map[string]bool{"system": true, "winapi": true, "vcl": true, "fmx": true}

// Exports = "exports" Export { "," Export } ";" .
func (p *parser) exports() {
	word := p.TakeWord()
	for more := true; more; more = p.Eat(token.Comma) {
		p.export(word)
	}
	p.endDeclaration()
}

// Export = QualifiedName [ Params ] { "name" Expr | "index" Expr | "resident" } .
func (p *parser) export(word syntax.Word) {
	start := p.Mark()
	p.qualifiedName()
	p.As(role.Target)
	p.maybeParams()
	for more := true; more; {
		more = p.maybeOperand(softName, role.Alias) || p.maybeOperand(softIndex, role.Value) || p.EatSoft(softResident)
	}
	p.Finish(start, tree.Directive).Word(word)
}

// maybeOperand takes a contextual keyword and the expression after it.
func (p *parser) maybeOperand(keyword syntax.Soft, as role.Role) bool {
	if !p.EatSoft(keyword) {
		return false
	}
	p.expr()
	p.As(as)
	return true
}
