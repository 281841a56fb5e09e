package delphi

import (
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
)

var (
	decimalDigits = syntax.Bytes("0123456789_")
	hexDigits     = syntax.Bytes("0123456789abcdefABCDEF_")
	binaryDigits  = syntax.Bytes("01_")
	quote         = syntax.Bytes("'")
	quotedTextEnd = syntax.Bytes("'\r\n")
	controlSigns  = syntax.Bytes(`@[\]^_?`)
	operandEnd    = token.SetOf(token.Ident, token.RParen, token.RBracket, token.Caret, token.Greater, kwNil, kwInherited)
)

// Number = Integer | Digits [ "." [ Digits ] ] [ Exponent ] .
func (l *lexer) number() {
	start := l.Pos
	if l.Accept("&") {
		l.SkipWhile(syntax.Digits)
		l.PreviewAt("Free Pascal's octal literal", l.SpanFrom(start))
	} else {
		l.integer()
	}
	if syntax.Digits[l.Text[start]] {
		l.maybeFraction()
		l.maybeExponent()
	}
	if l.Version != 0 && strings.Contains(l.Text[start:l.Pos], "_") {
		l.NeedsAt(digitSeparator, l.SpanFrom(start))
	}
	l.Emit(token.Number, start)
}

// Integer = Digits | "$" HexDigits | "%" BinaryDigits .
func (l *lexer) integer() {
	start := l.Pos
	switch {
	case l.Accept("$"):
		l.SkipWhile(hexDigits)
	case l.Accept("%"):
		l.SkipWhile(binaryDigits)
		l.NeedsAt(binaryLiteral, l.SpanFrom(start))
	default:
		l.SkipWhile(decimalDigits)
	}
}

// maybeFraction leaves the dots of "1..2", "(.1.)" and "1.ToString" alone.
func (l *lexer) maybeFraction() {
	next := l.Byte(1)
	isMember := syntax.Letters[next] && l.exponentLength(1) == 0
	if l.Byte(0) == '.' && next != '.' && !isMember && (next != ')' || l.digraphs == 0) {
		l.Pos++
		l.SkipWhile(decimalDigits)
	}
}

func (l *lexer) maybeExponent() {
	if length := l.exponentLength(0); length > 0 {
		l.Pos += length
		l.SkipWhile(decimalDigits)
	}
}

// exponentLength measures the "e" and sign that lie ahead, if a digit follows them.
func (l *lexer) exponentLength(ahead int) int {
	length := 1
	if sign := l.Byte(ahead + 1); sign == '+' || sign == '-' {
		length++
	}
	if l.Byte(ahead)|' ' != 'e' || !syntax.Digits[l.Byte(ahead+length)] {
		return 0
	}
	return length
}

// atControlCharacter finds "^[" where an operand starts. Only the parser can tell the character ^T from the type ^T.
func (l *lexer) atControlCharacter() bool {
	next := l.Byte(1)
	return controlSigns[next] && !operandEnd[l.last().Kind] && (next != '_' || !syntax.WordBytes[l.Byte(2)])
}

// String = MultilineString | ( QuotedText | "#" Integer | "^" Character ) { the same } .
func (l *lexer) stringLiteral() {
	start, characters := l.Pos, 0
	if l.maybeMultilineString() {
		return
	}
	for {
		switch c, next := l.Byte(0), l.Byte(1); {
		case c == '\'':
			count, closed := l.quotedText()
			characters += count
			if !closed {
				l.invalid(start, "this string is not closed on its line")
				return
			}
		case c == '#':
			l.Pos++
			if !syntax.Digits[next] && next != '$' && next != '%' {
				l.invalid(start, "a character code must follow '#'")
				return
			}
			l.integer()
			characters++
		case c == '^' && (syntax.Letters[next] || controlSigns[next]):
			l.Pos += 2
			characters++
		case characters == 1:
			l.Emit(token.Char, start)
			return
		default:
			l.Emit(token.String, start)
			return
		}
	}
}

// quotedText moves past one pair of quotes. It counts the characters only as far as telling one from many.
func (l *lexer) quotedText() (characters int, closed bool) {
	l.Pos++
	start := l.Pos
	l.SkipUntil(quotedTextEnd)
	characters = utf8.RuneCountInString(l.Text[start:min(l.Pos, start+2*utf8.UTFMax)])
	closed = l.Accept("'")
	if closed && l.Byte(0) == '\'' {
		characters++
	}
	return characters, closed
}

// maybeMultilineString takes a string that an odd number of quotes, at least three, opens at the end of a line.
// As many at the start of a line close it.
func (l *lexer) maybeMultilineString() bool {
	if !l.Sees("'''") {
		return false
	}
	start := l.Pos
	l.SkipWhile(quote)
	quotes := l.Text[start:l.Pos]
	l.SkipWhile(syntax.Blanks)
	if len(quotes)%2 == 0 || !syntax.LineEnds[l.Byte(0)] {
		l.Pos = start
		return false
	}
	for l.AcceptLineEnd() {
		l.SkipWhile(syntax.Blanks)
		if l.Accept(quotes) {
			l.NeedsAt(multilineString, l.SpanFrom(start))
			l.Emit(token.String, start)
			return true
		}
		l.SkipLine()
	}
	l.invalid(start, "this multi-line string is never closed")
	return true
}
