package rust

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

var argumentEnd = treeEnd.With(token.Comma, token.Semicolon, token.FatArrow, token.Colon)

// formatPositions tells which argument of a macro is its format string. For other macros it is the first.
var formatPositions = map[string]int{
	"write": 1, "writeln": 1, "assert": 1, "debug_assert": 1, "ensure": 1, "log": 1,
	"assert_eq": 2, "assert_ne": 2, "debug_assert_eq": 2, "debug_assert_ne": 2,
	"trace": anyPosition, "debug": anyPosition, "info": anyPosition, "warn": anyPosition, "error": anyPosition,
	"event": anyPosition, "span": anyPosition, "trace_span": anyPosition, "debug_span": anyPosition,
	"info_span": anyPosition, "warn_span": anyPosition, "error_span": anyPosition,
	"format": 0, "format_args": 0, "print": 0, "println": 0, "eprint": 0, "eprintln": 0, "panic": 0, "unreachable": 0,
	"todo": 0, "unimplemented": 0, "bail": 0, "anyhow": 0, "eyre": 0,
	"vec": noPosition, "concat": noPosition, "dbg": noPosition, "json": noPosition, "regex": noPosition,
	"include_str": noPosition, "include_bytes": noPosition, "include": noPosition, "compile_error": noPosition,
	"asm": noPosition, "global_asm": noPosition, "naked_asm": noPosition, "indoc": noPosition,
}

const (
	anyPosition = -1
	noPosition  = -2
)

// macroPathEnd returns how far ahead the "!" of a macro call lies, or 0 if none starts here.
func (p *parser) macroPathEnd() int {
	ahead := 0
	isSeparator := func(ahead int) bool { return p.Peek(ahead).Kind == token.ColonColon }
	for simplePathStart[p.Peek(ahead).Kind] && (ahead == 0 || isSeparator(ahead) || isSeparator(ahead-1)) {
		ahead++
	}
	if p.Peek(ahead).Kind != token.Bang {
		return 0
	}
	return ahead
}

func (p *parser) atMacroCall() bool { return p.macroPathEnd() > 0 }

// MacroItem = SimplePath "!" ( "{" { Token } "}" | TokenTree ";" ) .
func (p *parser) macroItem(start syntax.Mark) {
	p.simplePath()
	braced := p.next() == token.LBrace
	p.macroCall(start, func() { p.items(fileEnd) })
	if !braced {
		p.endItem()
	}
}

// MacroCall = SimplePath "!" TokenTree . What the macro writes is parsed by grammar. If it cannot be expanded,
// the tokens are parsed as whatever they look like, and are never an error.
func (p *parser) macroCall(start syntax.Mark, grammar func()) {
	p.As(role.Callee)
	name := p.Spelling(p.Peek(-1).Word)
	var twins []*definition
	if !p.isMatching && !modelledMacros[name] {
		twins = p.macroNamed(0)
	}
	p.Expect(token.Bang)
	var flags tree.Flags
	switch {
	case p.isMatching:
		p.skipTokenTree()
	case p.maybeExpansion(twins, grammar):
		p.noteCall(name, rusttree.Expanded)
	case name == "include" && p.maybeInclude(grammar):
	default:
		p.noteCall(name, rusttree.Unexpanded)
		if slices.ContainsFunc(p.defined, func(macro *definition) bool { return macro.name == name }) {
			p.noteCall(name, rusttree.Unmatched)
		}
		flags = p.unexpanded(name)
	}
	p.Finish(start, tree.MacroCall).Flag(flags)
}

// modelledMacros are read by their well-known grammar even where the workspace defines them, and their rules,
// which are long, tell no more.
var modelledMacros = wordSet("select select_biased cfg_if quote quote_spanned parse_quote parse_quote_spanned")

// writtenCode is the grammar of a call among statements or in an expression.
func (p *parser) writtenCode() {
	p.place = inBlock
	p.statements(fileEnd)
}

func (p *parser) unexpanded(name string) (flags tree.Flags) {
	body, from, as := p.Mark(), p.Position(), role.Body
	var separator token.Kind
	p.delimited(func() {
		switch {
		case p.maybeKnownMacro(name, &as):
			flags = rusttree.Modelled
		case p.atWrappedItem() && p.tryWhole(guessItems, func() { p.items(closers) }):
			as = role.Members
		case (p.holdsLet() || p.atWrappedItem()) && p.tryWhole(guessStatements, p.wrappedStatements):
		default:
			separator = p.macroArguments(name)
		}
	})
	p.Finish(body, tree.Block).As(as).Operator(separator)
	if as == role.Body && p.place != inBlock {
		p.noteTestAttribute(from)
	}
	return flags
}

func (p *parser) tryWhole(guess syntax.Guess, rule func()) bool {
	return p.Try(guess, func() bool {
		rule()
		return p.AtAny(closers)
	})
}

func (p *parser) atWrappedItem() bool {
	return p.At(token.Hash) || p.atItem() || p.place != inBlock && p.Peek(-1).Kind == token.LBrace && p.atMacroCall()
}

// holdsLet reports whether a let starts a statement among the tokens up to the closing bracket.
func (p *parser) holdsLet() bool {
	for ahead := 0; !treeEnd[p.Peek(ahead).Kind]; ahead++ {
		if kind := p.Peek(ahead).Kind; kind.Opens() {
			ahead = max(ahead, p.Partner(ahead))
		} else if kind == kwLet && (ahead == 0 || p.Peek(ahead-1).Kind == token.Semicolon) {
			return true
		}
	}
	return false
}

func (p *parser) wrappedStatements() {
	outer := p.place
	p.place = inBlock
	p.statements(closers)
	p.place = outer
}

// maybeKnownMacro parses the arguments of the common macros that have a syntax of their own.
func (p *parser) maybeKnownMacro(name string, as *role.Role) bool {
	switch name {
	case "stringify", "cfg", "env", "option_env":
		p.spelledTokens()
	case "quote", "quote_spanned", "parse_quote", "parse_quote_spanned":
		p.quotation()
	case "matches", "assert_matches", "debug_assert_matches":
		return p.tryWhole(guessKnownMacro, p.patternTest)
	case "select", "select_biased":
		return p.tryWhole(guessKnownMacro, p.selectArms)
	case "cfg_if", "cfg_select":
		rule := p.cfgSelect
		if name == "cfg_if" {
			rule = p.cfgIf
		}
		if !p.tryWhole(guessKnownMacro, rule) {
			return false
		}
		*as = role.Members
	default:
		return false
	}
	return true
}

// spelledTokens passes over tokens of which only the spelling counts.
func (p *parser) spelledTokens() {
	var names []int
	from := p.Position()
	p.skipTokens()
	for at := from; at < p.Position(); at++ {
		if p.tokenAt(at).Kind == token.Ident {
			names = append(names, at)
		}
	}
	p.explain(names)
}

// quotation keeps the #name by which quoted code uses a variable.
func (p *parser) quotation() {
	for !p.AtAny(treeEnd) {
		switch {
		case p.Tok.Kind.Opens():
			p.delimited(p.quotation)
		case p.At(token.Ident) && p.Peek(-1).Kind == token.Hash:
			p.name()
		default:
			p.Next()
		}
	}
}

// PatternTest = Expr "," GuardedPattern [ "," Arguments ] .
func (p *parser) patternTest() {
	start := p.Mark()
	p.expr()
	p.As(role.Value)
	p.Expect(token.Comma)
	arm := p.Mark()
	p.guardedPattern()
	p.Finish(arm, tree.Case)
	p.Finish(start, tree.Switch)
	if p.Eat(token.Comma) {
		p.macroArguments("")
	}
}

// SelectArms = [ "biased" ";" ] { ( Pattern "=" Expr [ "," "if" Expr ] | "else" | Name ) "=>" Expr [ "," ] } .
// Each is a Switch of its own, whose Case holds the awaited Value.
func (p *parser) selectArms() {
	if p.next() == token.Semicolon && p.Eat(token.Ident) {
		p.Next()
	}
	for !p.AtAny(closers) && !p.Recovering() {
		start := p.Mark()
		if p.next() == token.FatArrow {
			p.Next()
		} else {
			p.pattern()
			p.As(role.Target)
			p.Expect(token.Assign)
			p.awaited()
		}
		p.Expect(token.FatArrow)
		p.statementExpr()
		p.As(role.Then)
		p.Finish(start, tree.Case)
		p.Finish(start, tree.Switch)
		p.Eat(token.Comma)
	}
}

func (p *parser) awaited() {
	start := p.Mark()
	p.expr()
	p.Finish(start, tree.Postfix).Word(p.Intern("await")).As(role.Value)
	if p.Eat(token.Comma) && p.Expect(kwIf) {
		p.expr()
		p.As(role.Condition)
	}
}

// macroArguments parses each piece between separators by itself, so that one odd piece spoils no other.
// It returns the last separator.
func (p *parser) macroArguments(macro string) (separator token.Kind) {
	format := -1
	var labels []syntax.Word
	wanted, isKnown := formatPositions[macro]
	outer := p.place
	p.place = inBlock
	for position := 0; !p.AtAny(treeEnd); position++ {
		isInPlace := wanted == position || wanted == anyPosition && p.Peek(-1).Kind != token.Colon
		if isInPlace && p.At(token.String) && format < 0 && argumentEnd[p.next()] {
			format = p.Position()
		}
		if p.At(token.Ident) && p.next() == token.Assign && (format >= 0 || wanted == anyPosition) {
			labels = append(labels, p.Tok.Word)
			p.label(isKnown)
		}
		if wanted == anyPosition {
			p.skipSigil()
		}
		p.macroArgument()
		if !p.AtAny(treeEnd) {
			separator = p.Tok.Kind
			p.Next()
		}
	}
	p.place = outer
	if format >= 0 {
		p.formatArguments(format, labels)
	}
	return separator
}

// Label = Name "=" . Only in a macro that is known is the name sure to be no use, and is then a Keyword.
func (p *parser) label(isKnown bool) {
	if isKnown {
		p.Leaf(tree.Keyword).As(role.Label)
	} else {
		p.Next()
	}
	p.Next()
}

// skipSigil passes over the sign by which a field of a log message is formatted.
func (p *parser) skipSigil() {
	if p.At(token.Percent) || p.At(token.Question) {
		p.Next()
	}
}

func (p *parser) macroArgument() {
	switch {
	case p.AtAny(argumentEnd):
	case p.At(token.Ident) && p.next() == token.Colon:
		// A key, such as the target of a log message.
		p.looseArgument()
	case p.AtAny(exprStart) && p.tryArgument(guessArgument, p.expr):
		p.As(role.Argument)
	case p.AtAny(typeStart) && p.tryArgument(guessType, p.typ):
		p.As(role.Type)
	default:
		p.looseArgument()
	}
}

func (p *parser) tryArgument(guess syntax.Guess, rule func()) bool {
	return p.Try(guess, func() bool {
		rule()
		return p.AtAny(argumentEnd)
	})
}

func (p *parser) looseArgument() {
	start := p.Mark()
	for !p.AtAny(argumentEnd) {
		p.looseToken(func() { p.delimited(p.looseGroup) })
	}
	p.Finish(start, tree.Section)
}

func (p *parser) looseGroup() {
	start := p.Mark()
	if p.Peek(-1).Kind != token.LBrace || !p.tryWhole(guessStatements, p.wrappedStatements) {
		p.macroArguments("vec")
	}
	p.Finish(start, tree.Block)
}

// formatArguments builds the variables that a format string captures: {name}, {name:?} and {:width$}.
func (p *parser) formatArguments(literal int, labels []syntax.Word) {
	text := p.TokenText(*p.tokenAt(literal))
	for at := 0; at < len(text); at++ {
		switch {
		case text[at] == '\\' && text[0] == '"':
			at++
			if strings.HasPrefix(text[at:], "u{") {
				at++
			}
		case text[at] != '{':
		case strings.HasPrefix(text[at:], "{{"):
			at++
		default:
			length := strings.IndexAny(text[at+1:], "{}")
			if length >= 0 && text[at+1+length] == '}' {
				p.formatField(text[at+1:at+2+length], literal, at+1, labels)
			}
		}
	}
}

// formatField takes the text between the braces, and the closing one.
func (p *parser) formatField(field string, literal, offset int, labels []syntax.Word) {
	for start := 0; start < len(field); start++ {
		if !isNameByte(field[start]) || syntax.Digits[field[start]] {
			continue
		}
		end := start
		for isNameByte(field[end]) {
			end++
		}
		name, captured := field[start:end], field[end] == '$' || start == 0 && (field[end] == ':' || field[end] == '}')
		if captured && name != "self" && !slices.Contains(labels, p.Intern(name)) {
			p.nameIn(literal, offset+start, name)
		}
		start = end
	}
}

func isNameByte(c byte) bool { return syntax.WordBytes[c] || c >= 0x80 }
