package rust

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// marking is what its attributes say about a construct.
type marking struct {
	modifiers mod.Set
	excluded  syntax.Word // the cfg condition that leaves it out
}

// inertAttributes are built in, or belong to a tool, and say nothing about names.
var inertAttributes = wordSet(`allow automatically_derived clippy cold collapse_debuginfo coverage crate_name crate_type
	debugger_visualizer deny deprecated diagnostic doc expect feature forbid inline instruction_set must_use no_builtins
	no_link no_main non_exhaustive recursion_limit rustfmt should_panic stable target_feature track_caller
	type_length_limit unstable warn windows_subsystem`)

// keptAttributes are built in, and the resolver reads them.
var keptAttributes = wordSet(`alloc_error_handler global_allocator ignore lang link link_name link_ordinal macro_export
	macro_use no_implicit_prelude no_std no_core panic_handler path prelude_import proc_macro proc_macro_attribute
	proc_macro_derive repr used`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// attributed parses outer attributes and then rule, and marks both as inactive if cfg leaves them out.
func (p *parser) attributed(rule func(start syntax.Mark, modifiers mod.Set)) {
	start, from := p.Mark(), p.Position()
	var marked marking
	for p.At(token.Hash) {
		if p.next() == token.Bang {
			p.Error("an inner attribute may stand only at the start of a file or block")
		}
		if !p.skipWrittenInert() {
			p.attribute(&marked)
		}
	}
	p.attributesFrom = from
	p.under(marked.excluded, start, func() { rule(start, marked.modifiers) })
}

// skipWrittenInert passes over an inert attribute that a macro has written, which has no text here either.
func (p *parser) skipWrittenInert() bool {
	name := p.Peek(2)
	if name.Flags&syntax.Synthetic == 0 || p.next() != token.LBracket || p.Partner(1) == 0 {
		return false
	}
	isIncluded := p.Spelling(p.Peek(4).Word) == "include_str"
	if isIncluded || !isInert(p.Spelling(name.Word)) {
		return false
	}
	p.Seek(p.Position() + p.Partner(1) + 1)
	return true
}

func isInert(attribute string) bool {
	return inertAttributes[attribute] || strings.HasPrefix(attribute, "rustc_")
}

// element is attributed for a rule whose node does not hold its attributes.
func (p *parser) element(rule func()) {
	if !p.At(token.Hash) {
		rule()
		return
	}
	p.attributed(func(syntax.Mark, mod.Set) { rule() })
}

// afterInnerAttributes parses inner attributes and then rule, which they may leave out.
func (p *parser) afterInnerAttributes(rule func()) {
	var marked marking
	for p.At(token.Hash) && p.next() == token.Bang {
		p.attribute(&marked)
	}
	p.under(marked.excluded, p.Mark(), rule)
}

// under parses rule, and makes all since start inactive if there is a condition that leaves it out.
func (p *parser) under(condition syntax.Word, start syntax.Mark, rule func()) {
	outer := p.excluded
	if condition != 0 {
		p.excluded++
	}
	rule()
	p.excluded = outer
	p.exclude(start, condition)
}

func (p *parser) exclude(start syntax.Mark, condition syntax.Word) {
	if condition != 0 {
		p.Finish(start, tree.Inactive).Word(condition)
	}
}

// Attribute = "#" [ "!" ] "[" Meta "]" .
func (p *parser) attribute(marked *marking) {
	start := p.Mark()
	p.Expect(token.Hash)
	p.Eat(token.Bang)
	p.bracketed(token.LBracket, func() { p.meta(marked, false) })
	p.Finish(start, tree.Attribute).As(role.Attribute)
}

// Meta = "unsafe" "(" Meta ")" | SimplePath [ TokenTree | "=" Expr ] .
func (p *parser) meta(marked *marking, unsafe bool) {
	start, word := p.Mark(), p.Tok.Word
	switch name := p.Spelling(word); {
	case p.next() == token.ColonColon && !inertAttributes[name]:
		p.attributeMacro(marked)
	case p.Eat(kwUnsafe):
		p.bracketed(token.LParen, func() { p.meta(marked, true) })
	case name == "cfg" && p.next() == token.LParen:
		p.cfg(marked)
	case name == "cfg_attr" && p.next() == token.LParen:
		p.cfgAttr(marked)
	case name == "derive" && p.next() == token.LParen:
		p.Next()
		p.list(token.LParen, func() {
			p.simplePath()
			p.As(role.Argument)
		})
		p.Finish(start, tree.Directive).Word(word)
	case name == "no_mangle" || name == "export_name" || name == "link_section":
		if !unsafe {
			p.needs(bareUnsafeAttr)
		}
		if name != "link_section" {
			marked.modifiers |= mod.Exported
		}
		p.directive()
	case name == "test" || name == "bench":
		marked.modifiers |= mod.Test
		p.directive()
	case keptAttributes[name], name == "default" && p.next() == token.RBracket:
		p.directive()
	case name == "doc" && p.Spelling(p.Peek(2).Word) == "include_str" && p.Peek(3).Kind == token.Bang:
		p.includedDocs()
	case isInert(name):
		p.skipMeta()
	default:
		p.attributeMacro(marked)
	}
}

func (p *parser) attributeMacro(marked *marking) {
	start, first := p.Mark(), p.Spelling(p.Tok.Word)
	p.simplePath()
	p.As(role.Callee)
	grammar := grammarOf(first, p.Spelling(p.Peek(-1).Word))
	switch name := p.Spelling(p.Peek(-1).Word); {
	case isTestAttribute(name):
		marked.modifiers |= mod.Test
		p.Implied("test").As(role.Modifier)
	case name == "fixture":
		marked.modifiers |= mod.Test
	}
	p.attributeInput(grammar)
	p.Finish(start, tree.Directive)
}

// Directive = Name [ "=" Expr | "(" Directive { "," Directive } ")" ] .
func (p *parser) directive() {
	start := p.Mark()
	word := p.TakeWord()
	switch {
	case p.At(token.Assign) && p.next() == token.String:
		p.Next()
		p.literal()
		p.As(role.Value)
	case p.At(token.LParen):
		p.list(token.LParen, func() {
			p.directive()
			p.As(role.Argument)
		})
	default:
		p.skipMetaInput()
	}
	p.Finish(start, tree.Directive).Word(word)
}

func (p *parser) skipMeta() {
	p.simplePath()
	p.Drop()
	p.skipMetaInput()
}

func (p *parser) skipMetaInput() {
	if p.Tok.Kind.Opens() {
		p.skipTokenTree()
	} else if p.Eat(token.Assign) {
		p.expr()
		p.Drop()
	}
}

// Cfg = "cfg" "(" Predicate ")" .
func (p *parser) cfg(marked *marking) {
	start, from := p.Mark(), p.Position()
	p.Next()
	if p.atTestPredicate() {
		marked.modifiers |= mod.Test
	}
	condition := allOf(p.predicates())
	if !condition.holds {
		marked.excluded = p.Intern(p.textSince(from))
	} else if condition.features == nil {
		return
	}
	for _, feature := range condition.features {
		p.Implied(feature).As(role.Condition)
	}
	p.Finish(start, tree.Directive).Word(p.Intern("cfg"))
}

// atTestPredicate recognises "(test" and "(all(test".
func (p *parser) atTestPredicate() bool {
	first := p.Spelling(p.Peek(1).Word)
	return first == "test" || first == "all" && p.Spelling(p.Peek(3).Word) == "test"
}

// CfgAttr = "cfg_attr" "(" Predicate "," [ Meta { "," Meta } ] ")" .
func (p *parser) cfgAttr(marked *marking) {
	start, from := p.Mark(), p.Position()
	p.Next()
	p.delimited(func() {
		holds := p.predicate().holds
		condition := p.textSince(from)
		if !holds {
			marked = &marking{}
		}
		p.inMacro = !holds
		for p.Eat(token.Comma) && !p.At(token.RParen) {
			p.meta(marked, false)
		}
		if !holds && len(p.Nodes) > start.Node {
			p.exclude(start, p.Intern(condition+")"))
		}
	})
}
