package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

// definition is a macro_rules macro. It does not depend on the parser that read it.
type definition struct {
	name       string
	file       string
	offset     uint32 // of the bracket before its rules
	rules      []rule
	isExported bool
	isActive   bool
	isLocal    bool // it stands in a block
}

type rule struct {
	matcher, transcriber []piece
	variables            []string // the metavariables that the matcher binds
}

// piece is a token of a rule, a metavariable or a repetition. Brackets are tokens like the others.
type piece struct {
	kind       token.Kind
	soft       syntax.Soft
	flags      syntax.TokenFlags
	variable   int32  // the position of a metavariable among those of its rule, from 1
	offset     uint32 // in the macro's file
	text       string // of a token that is no punctuator; for a metavariable in a matcher, its specifier
	repetition *repetition
}

// repetition is $( ... ), with its separator if it has one, and its operator.
type repetition struct {
	repeated, separator []piece
	operator            token.Kind
	variables           []int32 // those in it, at any depth
}

// MacroDefinition = "macro_rules" "!" Name ( "{" Rules "}" | TokenTree ";" ) | "macro" Name [ Matcher ] TokenTree .
func (p *parser) macroDefinition(start syntax.Mark, modifiers mod.Set) {
	modern := p.eatUnstable(p.At(kwMacro), "a macro item")
	isExported, isBuiltIn := p.hasAttribute("macro_export"), p.hasAttribute("rustc_builtin_macro")
	if modern {
		modifiers |= mod.Scoped
	} else {
		p.Next()
		p.Expect(token.Bang)
	}
	macro := &definition{
		name: p.Spelling(p.Tok.Word), file: p.file,
		isExported: isExported, isActive: p.excluded == 0, isLocal: p.blocks > 0,
	}
	p.itemName()
	macro.offset = p.Tok.Start
	body, from, braced := p.Mark(), p.Position(), p.At(token.LBrace)
	if modern && !braced {
		p.rule(macro, token.None)
	} else {
		p.delimited(func() { p.macroRules(macro) })
	}
	p.Finish(body, tree.Section).As(role.Body)
	flags := p.listCallees(from)
	p.noteTestAttribute(from)
	if !modern && !isBuiltIn && !p.isMatching {
		p.define(macro, from)
	}
	if !modern && !braced {
		p.endItem()
	}
	p.Finish(start, tree.Macro).With(modifiers).Flag(flags)
}

// hasAttribute reports whether the attributes of the item that is being parsed have a word.
func (p *parser) hasAttribute(word string) bool {
	for at := p.attributesFrom; at < p.Position(); at++ {
		if p.Spelling(p.tokenAt(at).Word) == word {
			return true
		}
	}
	return false
}

func (p *parser) tokenAt(position int) *syntax.Token { return p.Peek(position - p.Position()) }

// Rules = { Rule [ ";" | "," ] } .
func (p *parser) macroRules(macro *definition) {
	for !p.AtAny(treeEnd) && !p.Recovering() {
		// Nightly has rules for attributes and derives: attr(...) (...) => ...
		p.Eat(kwUnsafe)
		owner := macro
		if p.Eat(token.Ident) {
			p.skipTokenTree()
			owner = &definition{}
		}
		p.rule(owner, token.FatArrow)
		if !p.Eat(token.Comma) && !p.AtAny(treeEnd) {
			p.Expect(token.Semicolon)
		}
	}
}

// Rule = Matcher "=>" Transcriber , each a TokenTree.
func (p *parser) rule(macro *definition, arrow token.Kind) {
	start, from := p.Mark(), p.Position()
	p.skipTokenTree()
	var read rule
	read.matcher = p.pieces(&read, from+1, p.Position()-1, true, false)
	if arrow != token.None {
		p.Expect(arrow)
	}
	from = p.Position()
	if p.round == rounds || !p.skipGroup(token.LBrace) {
		p.tokenTree()
	}
	read.transcriber = p.pieces(&read, from+1, p.Position()-1, false, false)
	macro.rules = append(macro.rules, read)
	p.Finish(start, tree.Case)
}

var repetitionOperators = token.SetOf(token.Star, token.Plus, token.Question)

// pieces reads the tokens between two positions (the Reference, "Macros by example").
// Their brackets have been parsed, which bounds the nesting.
func (p *parser) pieces(of *rule, from, to int, isMatcher, isRepeated bool) []piece {
	first := len(p.pending)
	for at := from; at < to && !p.Recovering(); at++ {
		next := p.pieceAt(at)
		switch {
		case next.kind == token.Dollar && p.tokenAt(at+1).Kind == token.LParen:
			if closer := p.Position() + p.Partner(at+1-p.Position()); at < closer && closer < to {
				next.repetition, at = p.repetition(p.pieces(of, at+2, closer, isMatcher, true), closer+1)
			}
		case !isMatcher && !isRepeated && p.atComputedDoc(at):
			// Such text is most of what some macros write, and nothing reads it.
			next, at = piece{kind: token.String, text: `""`}, p.Position()+p.Partner(at+2-p.Position())
		case !isMetavariable(p.tokenAt(at)):
		case !isMatcher:
			next.variable = int32(slices.Index(of.variables, next.text) + 1)
		case p.tokenAt(at+1).Kind == token.Colon:
			at += 2
			of.variables = append(of.variables, next.text)
			next.variable, next.text = int32(len(of.variables)), p.Spelling(p.tokenAt(at).Word)
		}
		p.pending = append(p.pending, next)
	}
	all := slices.Clone(p.pending[first:])
	p.pending = p.pending[:first]
	return all
}

// atComputedDoc reports whether the value of #[doc = concat!(...)] starts at a position.
func (p *parser) atComputedDoc(at int) bool {
	return p.tokenAt(at-1).Kind == token.Assign && p.Spelling(p.tokenAt(at-2).Word) == "doc" &&
		p.tokenAt(at-4).Kind == token.Hash && p.Spelling(p.tokenAt(at).Word) == "concat" && p.Partner(at+2-p.Position()) != 0
}

// repetition reads what stands at a position after the pieces that are repeated, and returns that of the operator.
func (p *parser) repetition(repeated []piece, at int) (_ *repetition, last int) {
	found := &repetition{repeated: repeated}
	if !repetitionOperators[p.tokenAt(at).Kind] {
		found.separator = []piece{p.pieceAt(at)}
		at++
	}
	found.operator = p.tokenAt(at).Kind
	for i := range repeated {
		variables := []int32{repeated[i].variable}
		if inner := repeated[i].repetition; inner != nil {
			variables = inner.variables
		}
		for _, variable := range variables {
			if variable != 0 && !slices.Contains(found.variables, variable) {
				found.variables = append(found.variables, variable)
			}
		}
	}
	return found, at
}

func (p *parser) pieceAt(position int) piece {
	t := p.tokenAt(position)
	found := piece{kind: t.Kind, soft: t.Soft, flags: t.Flags, offset: t.Start}
	if !t.Kind.IsPunctuator() {
		found.text = p.TokenText(*t)
	}
	return found
}

// listCallees builds a Keyword for each macro that the rules since from call, and returns the Macro's flags.
func (p *parser) listCallees(from int) (flags tree.Flags) {
	var listed []syntax.Word
	for back := from - p.Position(); back < 0; back++ {
		if p.Peek(back).Kind == kwImpl {
			flags = rusttree.WritesImpl
		}
		if name := p.Peek(back - 1); p.isCallAt(back) && !isMetavariable(name) && !slices.Contains(listed, name.Word) {
			listed = append(listed, name.Word)
			p.Implied(p.Spelling(name.Word)).As(rusttree.CallsMacro)
		}
	}
	return flags
}
