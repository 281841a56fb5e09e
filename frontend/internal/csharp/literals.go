package csharp

import (
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

var (
	binaryDigits  = syntax.Bytes("01")
	underscores   = syntax.Bytes("_")
	stringStops   = syntax.Bytes("\"\\\r\n{}")
	formatStops   = syntax.Bytes("\"\r\n}")
	simpleEscapes = syntax.Bytes(`'"\0abfnrtv`)
	stringMarks   = syntax.Bytes("$@")
)

// Number = ( "0x" HexDigits | "0b" BinaryDigits | Digits ) [ IntegerSuffix ] | Real [ RealSuffix ] .
func (l *lexer) number() {
	start := l.Pos
	valid, integer, decimal := true, true, false
	switch radix := l.Byte(1) | 0x20; {
	case l.Byte(0) == '0' && radix == 'x':
		valid = l.radixDigits(syntax.HexDigits)
	case l.Byte(0) == '0' && radix == 'b':
		valid = l.radixDigits(binaryDigits)
		l.NeedsAt(binaryLiteral, l.SpanFrom(start))
	default:
		integer, decimal = l.decimal(), true
	}
	suffix := l.Pos
	l.SkipWhile(syntax.WordBytes)
	switch strings.ToLower(l.Text[suffix:l.Pos]) {
	case "":
	case "u", "l", "ul", "lu":
		valid = valid && integer
	case "f", "d", "m":
		valid = decimal
	default:
		valid = false
	}
	if !valid {
		l.Report(tree.SyntaxError, l.SpanFrom(start), "invalid number")
	}
	l.Emit(token.Number, start)
}

func (l *lexer) radixDigits(set *syntax.ByteSet) bool {
	l.Pos += 2
	if l.Byte(0) == '_' {
		l.NeedsAt(leadingSeparator, l.SpanFrom(l.Pos-2))
	}
	return l.digits(set)
}

// decimal reports whether what it took is an integer.
func (l *lexer) decimal() bool {
	l.digits(syntax.Digits)
	whole := l.Pos
	if l.Byte(0) == '.' && syntax.Digits[l.Byte(1)] {
		l.Pos++
		l.digits(syntax.Digits)
	}
	sign := l.Byte(1)
	isSigned := (sign == '+' || sign == '-') && syntax.Digits[l.Byte(2)]
	if l.Byte(0)|0x20 == 'e' && (syntax.Digits[sign] || isSigned) {
		l.Pos += 2
		l.digits(syntax.Digits)
	}
	return l.Pos == whole
}

func (l *lexer) digits(set *syntax.ByteSet) bool {
	start := l.Pos
	for l.SkipWhile(set); l.Byte(0) == '_'; l.SkipWhile(set) {
		separator := l.Pos
		l.SkipWhile(underscores)
		if !set[l.Byte(0)] {
			l.Pos = separator
			break
		}
		l.NeedsAt(digitSeparator, l.SpanFrom(separator))
	}
	return l.Pos > start
}

// Character = "'" ( Rune | Escape ) "'" .
func (l *lexer) character() {
	start := l.Pos
	count := 0
	for l.Pos++; l.Byte(0) != '\'' && !l.atLineEnd(); count++ {
		if l.Byte(0) == '\\' {
			l.escape()
		} else {
			_, size := utf8.DecodeRuneInString(l.Text[l.Pos:])
			l.Pos += size
		}
	}
	if !l.Accept("'") || count != 1 {
		l.Report(tree.SyntaxError, l.SpanFrom(start), "a character literal holds one character between single quotes")
	}
	l.Emit(token.Char, start)
}

func (l *lexer) atLineEnd() bool { return l.Pos == len(l.Text) || syntax.LineEnds[l.Text[l.Pos]] }

// Escape = "\" ( Letter | "x" Hex [ Hex [ Hex [ Hex ] ] ] | "u" 4Hex | "U" 8Hex ) .
func (l *lexer) escape() {
	start := l.Pos
	l.Pos++
	if l.atLineEnd() {
		return
	}
	letter := l.Text[l.Pos]
	l.Pos++
	valid := simpleEscapes[letter]
	switch letter {
	case 'e':
		l.NeedsAt(escapeCharacter, l.SpanFrom(start))
		valid = true
	case 'x':
		valid = l.hexDigits(4) > 0
	case 'u':
		valid = l.hexDigits(4) == 4
	case 'U':
		valid = l.hexDigits(8) == 8
	}
	if !valid {
		l.Report(tree.SyntaxError, l.SpanFrom(start), "invalid escape sequence")
	}
}

func (l *lexer) hexDigits(most int) (count int) {
	for ; count < most && syntax.HexDigits[l.Byte(0)]; count++ {
		l.Pos++
	}
	return count
}

// run counts the copies of c at Pos.
func (l *lexer) run(c byte) (count int) {
	for l.Byte(count) == c {
		count++
	}
	return count
}

// quoting is how a string is delimited.
type quoting struct {
	dollars   int // how many braces open a hole; 0 in a string with no holes
	quotes    int // more than one in a raw string
	verbatim  bool
	multiline bool
}

func (q quoting) raw() bool { return q.quotes > 1 }

func (l *lexer) atStringPrefix() bool { return stringMarks[l.Byte(1)] || l.Byte(1) == '"' }

// String = { "$" | "@" } Quotes { Text | Escape | Hole } Quotes [ "u8" ] .
func (l *lexer) stringLiteral() {
	start := l.Pos
	l.SkipWhile(stringMarks)
	if l.Byte(0) != '"' {
		l.Report(tree.SyntaxError, l.SpanFrom(start), "expected a string after this prefix")
		l.Emit(token.Invalid, start)
		return
	}
	q := l.openString(start)
	if q.dollars > 0 {
		l.Emit(token.StringStart, start)
	}
	closed := l.stringText(q)
	if !closed {
		l.Report(tree.SyntaxError, l.SpanFrom(start), "this string is never closed")
	}
	if q.dollars > 0 {
		l.Emit(token.StringEnd, l.Pos)
		if closed {
			l.Tokens[len(l.Tokens)-1].Start -= uint32(q.quotes)
		}
		return
	}
	if l.Byte(0)|0x20 == 'u' && l.Byte(1) == '8' {
		l.Pos += 2
		l.NeedsAt(utf8String, l.SpanFrom(start))
	}
	l.Emit(token.String, start)
}

func (l *lexer) openString(start int) quoting {
	prefix := l.Text[start:l.Pos]
	q := quoting{dollars: strings.Count(prefix, "$"), quotes: 1}
	q.verbatim = len(prefix) > q.dollars
	if count := l.run('"'); count >= 3 && !q.verbatim {
		q.quotes = count
	}
	l.Pos += q.quotes
	opening := l.SpanFrom(start)
	switch {
	case q.raw():
		l.NeedsAt(rawString, opening)
		l.SkipWhile(syntax.Blanks)
	case q.dollars > 1 || len(prefix) > q.dollars+1:
		l.Report(tree.SyntaxError, opening, "invalid string prefix")
	case prefix == "@$":
		l.NeedsAt(verbatimFirst, opening)
	case q.dollars > 0:
		l.NeedsAt(interpolatedString, opening)
	}
	q.multiline = q.verbatim || q.raw() && l.atLineEnd()
	return q
}

// stringText moves past the closing quotes, and reports whether there are any.
func (l *lexer) stringText(q quoting) bool {
	for l.SkipUntil(stringStops); l.Pos < len(l.Text); l.SkipUntil(stringStops) {
		switch c := l.Text[l.Pos]; {
		case c == '"':
			if l.quotes(q) {
				return true
			}
		case c == '\\' && !q.verbatim && !q.raw():
			l.escape()
		case syntax.LineEnds[c] && !q.multiline:
			return false
		case (c == '{' || c == '}') && q.dollars > 0:
			if !l.braces(q) {
				return false
			}
		default:
			l.Pos++
		}
	}
	return false
}

// quotes moves past the quotes at Pos, and reports whether they end the string.
func (l *lexer) quotes(q quoting) bool {
	if q.verbatim && l.Accept(`""`) {
		return false
	}
	if !q.raw() {
		return l.Accept(`"`)
	}
	start, count := l.Pos, l.run('"')
	l.Pos += count
	if count > q.quotes || count == q.quotes && q.multiline && !l.startsLine(start) {
		l.Report(tree.SyntaxError, l.SpanFrom(start), "these quotes do not close the raw string as it was opened")
	}
	return count >= q.quotes
}

// braces moves past the braces at Pos and any hole that they open. It returns false if that is not closed.
func (l *lexer) braces(q quoting) bool {
	start, brace := l.Pos, l.Text[l.Pos]
	count := l.run(brace)
	l.Pos += count
	switch {
	case q.raw() && count < q.dollars, !q.raw() && count%2 == 0:
		return true
	case brace == '}':
		l.Report(tree.SyntaxError, l.SpanFrom(start), "this brace closes no interpolation")
		return true
	}
	return l.hole(q)
}

// Hole = "{" Tokens [ ":" Format ] "}" .
func (l *lexer) hole(q quoting) bool {
	start := l.Pos - 1
	l.Emit(token.LBrace, start)
	// The parser gives up at a smaller depth, and reports the limit.
	l.holes++
	if l.holes > 2*syntax.MaxNesting {
		l.Pos = len(l.Text)
	}
	l.holeTokens()
	l.holes--
	if l.Version != 0 && l.holes == 0 && !q.multiline && strings.ContainsAny(l.Text[start:l.Pos], "\r\n") {
		l.NeedsAt(newlineInHole, l.SpanFrom(start))
	}
	if l.Accept(":") {
		l.SkipUntil(formatStops)
	}
	end := l.Pos
	for l.Pos-end < q.dollars && l.Byte(0) == '}' {
		l.Pos++
	}
	l.Emit(token.RBrace, end)
	return l.Pos-end == q.dollars
}

// holeTokens stops at a semicolon too, which shows that the hole was left open.
func (l *lexer) holeTokens() {
	depth := 0
	for l.SkipWhile(syntax.Spaces); l.Pos < len(l.Text); l.SkipWhile(syntax.Spaces) {
		switch c := l.Text[l.Pos]; {
		case depth == 0 && (c == '}' || c == ':' || c == ';'):
			return
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth = max(0, depth-1)
		}
		l.token()
	}
}
