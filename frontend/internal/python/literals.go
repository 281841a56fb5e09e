package python

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

var (
	radixDigits = map[byte]*syntax.ByteSet{
		'x': syntax.HexDigits, 'o': syntax.Bytes("01234567"), 'b': syntax.Bytes("01"),
	}
	wordsAfterNumber = strings.Fields("and else for if in is not or")
	stringStops      = syntax.Bytes("'\"\\\r\n")
	formatStops      = syntax.Bytes("'\"\\\r\n{}")
)

// Number = Integer [ "L" ] | ( Float | Digits ) [ "j" ] .
func (l *lexer) number() {
	start := l.Pos
	integer, valid := true, true
	radix := radixDigits[l.Byte(1)|0x20]
	if l.Byte(0) == '0' && radix != nil {
		l.Pos += 2
		valid = l.digits(radix)
	} else {
		integer = l.decimal()
	}
	if integer && l.Text[start] == '0' && radix == nil && strings.Trim(l.Text[start:l.Pos], "0_") != "" {
		l.NeedsAt(oldOctal, l.SpanFrom(start))
		valid = !strings.ContainsAny(l.Text[start:l.Pos], "89_")
	}
	if integer && (l.Accept("L") || l.Accept("l")) {
		l.NeedsAt(longSuffix, l.SpanFrom(start))
	}
	// "1if x else 2" is allowed.
	if syntax.WordBytes[l.Byte(0)] && !slices.ContainsFunc(wordsAfterNumber, l.Sees) {
		l.SkipWord()
		valid = false
	}
	if !valid {
		l.Report(tree.SyntaxError, l.SpanFrom(start), "invalid number")
	}
	l.Emit(token.Number, start)
}

// decimal reports whether what it took is an integer.
func (l *lexer) decimal() bool {
	l.digits(syntax.Digits)
	whole := l.Pos
	if l.Accept(".") && syntax.Digits[l.Byte(0)] {
		l.digits(syntax.Digits)
	}
	hasSign := l.Byte(1) == '+' || l.Byte(1) == '-'
	if l.Byte(0)|0x20 == 'e' && (syntax.Digits[l.Byte(1)] || hasSign && syntax.Digits[l.Byte(2)]) {
		l.Pos += 2
		l.digits(syntax.Digits)
	}
	if l.Byte(0)|0x20 == 'j' {
		l.Pos++
	}
	return l.Pos == whole
}

func (l *lexer) digits(set *syntax.ByteSet) bool {
	start := l.Pos
	for l.SkipWhile(set); l.Byte(0) == '_' && set[l.Byte(1)]; l.SkipWhile(set) {
		l.Pos++
		l.NeedsAt(digitSeparator, l.SpanFrom(l.Pos-1))
	}
	return l.Pos > start
}

func isStringPrefix(word string) bool {
	switch strings.ToLower(word) {
	case "r", "u", "b", "f", "t", "ur", "br", "rb", "fr", "rf", "tr", "rt":
		return true
	}
	return false
}

// String = [ Prefix ] Quote { Character | Escape } Quote .
func (l *lexer) stringLiteral(start int, prefix string) {
	quote := l.Text[l.Pos : l.Pos+1]
	if l.Byte(1) == quote[0] && l.Byte(2) == quote[0] {
		quote = l.Text[l.Pos : l.Pos+3]
	}
	l.Pos += len(quote)
	l.checkOpening(prefix, quote, l.SpanFrom(start))
	if strings.ContainsAny(prefix, "ft") && len(l.quotes) < syntax.MaxNesting {
		l.formatString(start, quote, strings.Contains(prefix, "r"))
		return
	}
	if !l.stringText(quote) {
		l.unclosed(start)
	}
	if strings.Contains(prefix, "b") && utf8.RuneCountInString(l.Text[start:l.Pos]) != l.Pos-start {
		l.NeedsAt(nonASCIIBytes, l.SpanFrom(start))
	}
	l.Emit(token.String, start)
}

func (l *lexer) checkOpening(prefix, quote string, span tree.Span) {
	switch {
	case prefix == "u" && l.Version != py27:
		l.NeedsAt(unicodePrefix, span)
	case prefix == "ur":
		l.NeedsAt(rawUnicode, span)
	case prefix == "rb":
		l.NeedsAt(rawBytesPrefix, span)
	case strings.Contains(prefix, "f"):
		l.NeedsAt(formatString, span)
	case strings.Contains(prefix, "t"):
		l.NeedsAt(templateString, span)
	}
	if slices.ContainsFunc(l.quotes, func(outer string) bool { return strings.HasPrefix(quote, outer) }) {
		l.NeedsAt(freeFormField, span)
	}
}

// stringText moves past the closing quote, and reports whether there is one.
func (l *lexer) stringText(quote string) bool {
	for l.SkipUntil(stringStops); !l.Accept(quote); l.SkipUntil(stringStops) {
		if l.atStringLimit(quote) {
			return false
		}
		l.stringCharacter()
	}
	return true
}

func (l *lexer) atStringLimit(quote string) bool {
	return l.Pos == len(l.Text) || len(quote) == 1 && syntax.LineEnds[l.Text[l.Pos]]
}

// stringCharacter moves past one character or escape. Even in a raw string, a backslash protects a quote.
func (l *lexer) stringCharacter() {
	if escaped := l.Accept("\\"); l.Pos < len(l.Text) && (!escaped || !l.AcceptLineEnd()) {
		l.Pos++
	}
}

// unclosed also closes the open brackets, whose partners the string has most likely swallowed.
func (l *lexer) unclosed(start int) {
	l.Report(tree.SyntaxError, l.SpanFrom(start), "this string is never closed")
	l.brackets = l.brackets[:0]
}

// FormatString = StringStart { Text | Field } StringEnd .
func (l *lexer) formatString(start int, quote string, raw bool) {
	l.Emit(token.StringStart, start)
	l.quotes = append(l.quotes, quote)
	l.formatText(quote, raw, false)
	l.quotes = l.quotes[:len(l.quotes)-1]
	end := l.Pos
	if !l.Accept(quote) {
		l.unclosed(start)
	}
	l.Emit(token.StringEnd, end)
}

// formatText lexes the fields of a string up to its quote, or those of a format specification up to its brace.
func (l *lexer) formatText(quote string, raw, specification bool) {
	for l.SkipUntil(formatStops); !l.Sees(quote) && !l.atStringLimit(quote); l.SkipUntil(formatStops) {
		switch {
		case !specification && (l.Accept("{{") || l.Accept("}}")):
		case l.Sees("{"):
			if !l.field(quote, raw) {
				return
			}
		case l.Sees("}") && specification:
			return
		case l.Accept("}"):
			l.Report(tree.SyntaxError, l.SpanFrom(l.Pos-1), "a single '}' in an f-string must be doubled")
		case !raw && l.Accept("\\N{"):
			l.SkipUntil(formatStops)
			l.Accept("}")
		case l.Sees("\\{") || l.Sees("\\}"):
			l.Pos++
		default:
			l.stringCharacter()
		}
	}
}

// Field = "{" Tokens [ ":" { Text | Field } ] "}" .
func (l *lexer) field(quote string, raw bool) (closed bool) {
	start := l.Pos
	l.punctuator()
	depth := len(l.brackets)
	inField := func() bool {
		return len(l.brackets) > depth || len(l.brackets) == depth && l.Byte(0) != ':' && l.Byte(0) != '}'
	}
	for l.Pos < len(l.Text) && inField() {
		if c := l.Byte(0); c == '#' || syntax.LineEnds[c] && len(quote) == 1 {
			l.NeedsAt(freeFormField, l.SpanFrom(start))
		}
		l.token()
	}
	if len(l.quotes) == 1 && l.Version != 0 && strings.Contains(l.Text[start:l.Pos], "\\") {
		l.NeedsAt(freeFormField, l.SpanFrom(start))
	}
	if len(l.brackets) < depth || depth > syntax.MaxNesting {
		return false
	}
	if l.Accept(":") {
		l.Emit(token.Colon, l.Pos-1)
		l.formatText(quote, raw, true)
	}
	l.brackets = l.brackets[:min(depth-1, len(l.brackets))]
	closed = l.Accept("}")
	if closed {
		l.Emit(token.RBrace, l.Pos-1)
	}
	return closed
}
