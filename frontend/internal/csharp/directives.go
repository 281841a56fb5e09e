package csharp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

func definedSymbols(config *syntax.Config) map[string]bool {
	symbols := map[string]bool{"DEBUG": true, "TRACE": true}
	for _, define := range config.Defines {
		symbols[define.Name] = true
	}
	for _, name := range config.Undefines {
		delete(symbols, name)
	}
	return symbols
}

// directive takes the line at "#", and the inactive text that it may open.
func (l *lexer) directive() {
	l.directiveLine()
	for !l.Active() && l.inactiveText() {
		l.directiveLine()
	}
}

// inactiveText lexes up to the next line that starts with "#", and reports whether there is one.
// No string or comment hides a directive here, as the text need not be C# at all.
func (l *lexer) inactiveText() bool {
	text, start := l.Text, l.Pos
	end := len(text)
	for l.SkipPast("#") {
		if l.startsLine(l.Pos - 1) {
			end = l.Pos - 1
			break
		}
	}
	l.Text, l.Pos = text[:end], start
	l.tokens()
	l.Text, l.Pos = text, end
	return end < len(text)
}

// Directive = "#" Name { Character } LineEnd .
func (l *lexer) directiveLine() {
	text, start := l.Text, l.Pos
	l.SkipLine()
	end := start + len(strings.TrimRight(text[start:l.Pos], " \t"))
	l.Pos = end
	if l.symbols == nil {
		l.Emit(token.Hash, start)
		return
	}
	span := l.SpanFrom(start)
	l.Text, l.Pos = text[:end], start+1
	l.obey(l.directiveWord(), span)
	l.Text, l.Pos = text, end
}

func (l *lexer) directiveWord() string {
	l.SkipWhile(syntax.Blanks)
	start := l.Pos
	l.SkipWord()
	word := l.Text[start:l.Pos]
	l.SkipWhile(syntax.Blanks)
	return word
}

func (l *lexer) obey(name string, span tree.Span) {
	switch name {
	case "if":
		l.If(l.condition(span), span)
	case "elif":
		l.ElseIf(func() bool { return l.condition(span) }, span)
	case "else":
		l.Else(span)
		l.endOfDirective(span)
	case "endif":
		l.EndIf(span)
		l.endOfDirective(span)
	case "define", "undef":
		l.define(name == "define", span)
	case "region", "endregion":
		l.region(name == "region", span)
	case "pragma":
		l.NeedsAt(pragmaDirective, span)
	case "nullable":
		l.NeedsAt(nullableDirective, span)
	case "line":
		if l.Sees("(") {
			l.NeedsAt(lineSpanDirective, span)
		}
	case "error", "warning":
	case "r", "load":
		l.PreviewAt("a script directive", span)
	default:
		if name == "" && (l.Sees(":") || l.Sees("!")) {
			l.NeedsAt(ignoredDirective, span)
		} else {
			l.Report(tree.SyntaxError, span, "unknown directive")
		}
	}
}

func (l *lexer) endOfDirective(span tree.Span) {
	if l.Pos < len(l.Text) && !l.Sees("//") {
		l.Report(tree.SyntaxError, span, "unexpected text in this directive")
	}
}

func (l *lexer) define(defined bool, span tree.Span) {
	name := l.directiveWord()
	switch {
	case !l.Active():
	case name == "":
		l.Report(tree.SyntaxError, span, "expected the name of a symbol")
	case len(l.Tokens) > 0:
		l.Report(tree.SyntaxError, span, "symbols are defined only before the first token of a file")
	case l.changed == nil:
		l.changed = map[string]bool{name: defined}
	default:
		l.changed[name] = defined
	}
	l.endOfDirective(span)
}

func (l *lexer) region(opens bool, span tree.Span) {
	switch {
	case !l.Active():
	case opens:
		l.regions = append(l.regions, span)
	case len(l.regions) > 0:
		l.regions = l.regions[:len(l.regions)-1]
	default:
		l.Report(tree.SyntaxError, span, "this #endregion has no #region")
	}
}

func (l *lexer) condition(span tree.Span) bool {
	c := condition{lexer: l}
	holds := c.or()
	switch {
	case c.depth > syntax.MaxNesting:
		l.Report(tree.LimitReached, span, "this condition is nested too deeply")
	case c.invalid:
		l.Report(tree.SyntaxError, span, "invalid condition")
	default:
		l.endOfDirective(span)
	}
	return holds
}

// condition evaluates the rest of an #if or #elif line.
type condition struct {
	*lexer
	depth   int
	invalid bool
}

func (c *condition) eat(operator string) bool {
	found := c.Accept(operator)
	c.SkipWhile(syntax.Blanks)
	return found
}

// Or = And { "||" And } .
func (c *condition) or() bool {
	holds := c.and()
	for c.eat("||") {
		holds = c.and() || holds
	}
	return holds
}

// And = Equality { "&&" Equality } .
func (c *condition) and() bool {
	holds := c.equality()
	for c.eat("&&") {
		holds = c.equality() && holds
	}
	return holds
}

// Equality = Operand { ( "==" | "!=" ) Operand } .
func (c *condition) equality() bool {
	holds := c.operand()
	for {
		switch {
		case c.eat("=="):
			holds = holds == c.operand()
		case c.eat("!="):
			holds = holds != c.operand()
		default:
			return holds
		}
	}
}

// Operand = { "!" } ( "(" Or ")" | "true" | "false" | Symbol ) .
func (c *condition) operand() bool {
	negated := false
	for c.eat("!") {
		negated = !negated
	}
	if !c.eat("(") {
		return c.symbol() != negated
	}
	c.depth++
	if c.depth > syntax.MaxNesting {
		c.Pos = len(c.Text)
		return false
	}
	holds := c.or()
	if c.eat(")") {
		c.depth--
	} else {
		c.invalid = true
	}
	return holds != negated
}

func (c *condition) symbol() bool {
	name := c.directiveWord()
	c.invalid = c.invalid || name == ""
	if defined, changed := c.changed[name]; changed {
		return defined
	}
	return name == "true" || c.symbols[name]
}
