package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

// MacroDefinition = "macro_rules" "!" Name ( "{" Rules "}" | TokenTree ";" ) | "macro" Name [ Matcher ] TokenTree .
func (p *parser) macroDefinition(start syntax.Mark, modifiers mod.Set) {
	modern := p.eatUnstable(p.At(kwMacro), "a macro item")
	if modern {
		modifiers |= mod.Scoped
	} else {
		p.Next()
		p.Expect(token.Bang)
	}
	p.declaredName()
	body, from, braced := p.Mark(), p.Position(), p.At(token.LBrace)
	var macro summary
	if modern && !braced {
		p.rule(&macro, token.None)
	} else {
		p.delimited(func() { p.macroRules(&macro) })
	}
	p.Finish(body, tree.Section).As(role.Body)
	p.summarizeItems(&macro, from)
	p.buildTreatments(&macro)
	p.noteTestAttribute(from)
	if !modern && !braced {
		p.endItem()
	}
	p.Finish(start, tree.Macro).With(modifiers).Flag(macro.flags)
}

// Rules = { Rule [ ";" | "," ] } .
func (p *parser) macroRules(macro *summary) {
	rules := 0
	for ; !p.AtAny(treeEnd) && !p.Recovering(); rules++ {
		// Nightly has rules for attributes and derives: attr(...) (...) => ...
		p.Eat(kwUnsafe)
		if p.Eat(token.Ident) {
			p.skipTokenTree()
		}
		p.rule(macro, token.FatArrow)
		if !p.Eat(token.Comma) && !p.AtAny(treeEnd) {
			p.Expect(token.Semicolon)
		}
	}
	if rules > 1 {
		macro.flags &^= rusttree.DropsItems
	}
}

// Rule = Matcher "=>" Transcriber , each a TokenTree.
func (p *parser) rule(macro *summary, arrow token.Kind) {
	start, from := p.Mark(), p.Position()
	shape := p.matcher()
	matcher := p.tokensSince(from)
	if arrow != token.None {
		p.Expect(arrow)
	}
	from = p.Position()
	p.transcriber(macro)
	macro.addRule(matcher, p.tokensSince(from))
	p.Finish(start, tree.Case).Flag(shape)
}

// matcher builds a Param for each leading metavariable that takes a whole argument, and returns the rule's flags.
func (p *parser) matcher() (shape tree.Flags) {
	p.delimited(func() {
		for p.atWholeArgument() {
			if p.Spelling(p.Peek(2).Word) != "expr" {
				shape |= rusttree.Unspecified
			}
			p.Leaf(tree.Ident).As(role.Param)
			p.Next()
			p.Next()
			p.Eat(token.Comma)
		}
		// The $(,)? of a trailing comma takes no argument.
		optionalComma := p.At(token.Dollar) && p.Peek(2).Kind == token.Comma && p.Peek(3).Kind == token.RParen && treeEnd[p.Peek(5).Kind]
		if !p.AtAny(treeEnd) && !optionalComma {
			shape |= rusttree.TakesMore | rusttree.Unspecified
		}
		p.skipTokens()
	})
	return shape
}

func (p *parser) atWholeArgument() bool {
	if !isMetavariable(&p.Tok) || p.next() != token.Colon || p.Peek(2).Kind != token.Ident {
		return false
	}
	after := p.Peek(3).Kind
	return elementEnd[after] || after == token.Dollar && p.Peek(5).Kind == token.Comma
}

// maxTranscriber is the number of tokens up to which what a rule writes is read as code, again at every call.
const maxTranscriber = 120

// transcriber reads as code what may be an expression, and else keeps the paths among the tokens.
func (p *parser) transcriber(macro *summary) {
	length := p.Partner(0)
	mayBeValue := length > 1 && length <= maxTranscriber
	for ahead := 1; mayBeValue && ahead < length; ahead++ {
		mayBeValue = !startsItem(p.Peek(ahead)) && p.Peek(ahead).Soft != softMacroRules && p.Peek(ahead).Soft != softUnion
	}
	if mayBeValue {
		macro.flags |= rusttree.YieldsValue
	}
	if !mayBeValue || !p.Detailed || !p.Try(guessTranscriber, p.writtenCode) {
		p.tokenTree()
	}
}

func (p *parser) writtenCode() bool {
	start := p.Mark()
	p.inRule = true
	p.delimited(p.wrappedStatements)
	p.inRule = false
	p.doubtSince(start)
	p.Finish(start, tree.Block).As(role.Then)
	return true
}

func startsItem(t *syntax.Token) bool {
	return itemWords[t.Kind] || t.Kind == kwConst || t.Kind == kwStatic || t.Kind == kwUse
}
