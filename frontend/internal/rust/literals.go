package rust

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
)

var (
	decimalBytes = syntax.Bytes("0123456789_")
	hexBytes     = syntax.Bytes("0123456789abcdefABCDEF_")
	hashes       = syntax.Bytes("#")
	stringStops  = syntax.Bytes(`"\`)
	charStops    = syntax.Bytes("'\\\r\n")
	plainEscapes = syntax.Bytes(`nrt\0'"`)

	numberSuffixes = strings.Fields("u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f16 f32 f64 f128")
)

// oddSuffix marks a literal whose suffix only a macro can accept.
const oddSuffix = syntax.TokenA

func (l lexer) number() {
	start := l.Pos
	switch {
	case l.Accept("0x"):
		l.digits(start, hexBytes, "0123456789abcdefABCDEF")
	case l.Accept("0o"):
		l.digits(start, decimalBytes, "01234567")
	case l.Accept("0b"):
		l.digits(start, decimalBytes, "01")
	default:
		l.SkipWhile(decimalBytes)
		// The 0.1 of pair.0.1 is two indexes.
		if count := len(l.Tokens); count == 0 || l.Tokens[count-1].Kind != token.Dot {
			l.fractionAndExponent(start)
		}
	}
	l.emitWithSuffix(token.Number, start)
}

func (l lexer) digits(start int, taken *syntax.ByteSet, valid string) {
	first := l.Pos
	l.SkipWhile(taken)
	digits := l.Text[first:l.Pos]
	if !strings.ContainsAny(digits, valid) || strings.Trim(digits, valid+"_") != "" {
		l.reject(start, "this number lacks digits, or has one that its base does not allow")
	}
}

func (l lexer) fractionAndExponent(start int) {
	if l.Accept(".") {
		// 1..2 is a range and 1.max(2) a call.
		if l.Byte(0) == '.' || l.AtWordStart() {
			l.Pos--
			return
		}
		l.SkipWhile(decimalBytes)
	}
	if l.Accept("e") || l.Accept("E") {
		if !l.Accept("+") {
			l.Accept("-")
		}
		l.digits(start, decimalBytes, "0123456789")
	}
}

func (l lexer) emitWithSuffix(kind token.Kind, start int) {
	end := l.Pos
	if l.AtWordStart() {
		l.SkipWord()
	}
	l.Emit(kind, start)
	if end < l.Pos && (kind != token.Number || !slices.Contains(numberSuffixes, l.Text[end:l.Pos])) {
		l.Tokens[len(l.Tokens)-1].Flags |= oddSuffix
	}
}

// quoted takes the string or character whose opening quote is at Pos. Its prefix is 'b', 'c' or none.
func (l lexer) quoted(start int, kind token.Kind, prefix byte) {
	quote, stops := l.Byte(0), stringStops
	if kind == token.Char {
		stops = charStops
	}
	l.Pos++
	first, escapes, escaped := l.Pos, 0, 0
	for l.SkipUntil(stops); l.Byte(0) == '\\'; l.SkipUntil(stops) {
		from := l.Pos
		l.escape(kind, prefix)
		escapes, escaped = escapes+1, escaped+l.Pos-from
	}
	content := l.Text[first:l.Pos]
	if l.Byte(0) != quote {
		l.reject(start, "this literal is never closed")
		l.Emit(kind, start)
		return
	}
	l.Pos++
	switch {
	case kind == token.Char && utf8.RuneCountInString(content)-escaped+escapes != 1:
		l.reject(start, "a character literal holds exactly one character")
	case prefix == 'b' && utf8.RuneCountInString(content) != len(content):
		l.reject(start, "a byte literal holds only ASCII")
	}
	l.emitWithSuffix(kind, start)
}

func (l lexer) escape(kind token.Kind, prefix byte) {
	start := l.Pos
	l.Pos++
	valid := false
	switch c := l.Byte(0); {
	case plainEscapes[c], syntax.LineEnds[c] && kind == token.String:
		l.Pos++
		valid = true
	case l.Accept("x"):
		valid = syntax.HexDigits[l.Byte(0)] && syntax.HexDigits[l.Byte(1)] && (prefix != 0 || l.Byte(0) < '8')
		if valid {
			l.Pos += 2
		}
	case l.Accept("u{"):
		first := l.Pos
		l.SkipWhile(hexBytes)
		code, err := strconv.ParseInt(strings.ReplaceAll(l.Text[first:l.Pos], "_", ""), 16, 32)
		valid = l.Accept("}") && err == nil && utf8.ValidRune(rune(code)) && prefix != 'b'
	}
	if !valid {
		l.reject(start, "this is not a valid escape")
	}
}

func (l lexer) atRawString() bool {
	return strings.HasPrefix(strings.TrimLeft(l.Text[l.Pos:], "#"), `"`)
}

func (l lexer) rawString(start int) {
	first := l.Pos
	l.SkipWhile(hashes)
	fence := l.Text[first:l.Pos]
	for l.Pos++; l.SkipPast(`"`); {
		if l.Accept(fence) {
			l.emitWithSuffix(token.String, start)
			return
		}
	}
	l.reject(start, "this literal is never closed")
	l.Emit(token.String, start)
}
