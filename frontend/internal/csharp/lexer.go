package csharp

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// lexer adds C#'s literals and directives to the kit's lexer.
type lexer struct {
	*syntax.Lexer
	symbols map[string]bool // the project's; nil when the text is scanned as it is written
	changed map[string]bool // by #define and #undef
	regions []tree.Span     // the open #region directives
	holes   int             // how deep interpolations are nested here
}

func lex(kit *syntax.Lexer, symbols map[string]bool) {
	l := lexer{Lexer: kit, symbols: symbols}
	l.tokens()
	for _, region := range l.regions {
		l.Report(tree.SyntaxError, region, "this #region is never closed")
	}
}

func scan(kit *syntax.Lexer) []syntax.Lexeme {
	lex(kit, nil)
	return kit.Lexemes()
}

func (l *lexer) tokens() {
	for l.SkipWhile(syntax.Spaces); l.Pos < len(l.Text); l.SkipWhile(syntax.Spaces) {
		l.token()
	}
}

func (l *lexer) token() {
	start := l.Pos
	switch c := l.Text[start]; {
	case syntax.Letters[c]:
		l.word(start)
	case c == '/' && l.Byte(1) == '/':
		l.SkipLine()
	case c == '/' && l.Byte(1) == '*':
		l.Pos += 2
		if !l.SkipPast("*/") {
			l.Report(tree.SyntaxError, l.SpanFrom(start), "this comment is never closed")
		}
	case syntax.Digits[c] || c == '.' && syntax.Digits[l.Byte(1)]:
		l.number()
	case c == '\'':
		l.character()
	case c == '"' || (c == '$' || c == '@') && l.atStringPrefix():
		l.stringLiteral()
	case c == '#' && l.holes == 0 && l.startsLine(start):
		l.directive()
	case c == '@' || c == '\\' || c >= utf8.RuneSelf || c == endOfFileMark:
		l.unusualToken()
	default:
		l.EmitPunctuator()
	}
}

const endOfFileMark = 0x1a

// unusualToken takes a verbatim, escaped or non-ASCII name, or a kind of white space that few files have.
func (l *lexer) unusualToken() {
	start := l.Pos
	r, size := utf8.DecodeRuneInString(l.Text[start:])
	if unicode.IsSpace(r) || r == '\ufeff' || r == endOfFileMark {
		l.Pos += size
		return
	}
	l.Accept("@")
	if l.AtWordStart() || l.atUnicodeEscape() {
		l.word(start)
		return
	}
	l.Pos = start
	l.EmitPunctuator()
}

// Identifier = [ "@" ] ( Letter | UnicodeEscape ) { Letter | Digit | UnicodeEscape } .
func (l *lexer) word(start int) {
	l.SkipWhile(syntax.WordBytes)
	if c := l.Byte(0); c < utf8.RuneSelf && c != '\\' && l.Text[start] != '@' {
		l.EmitWord(start)
		return
	}
	for l.SkipWord(); l.atUnicodeEscape() || l.acceptFormatCharacter(); l.SkipWord() {
		l.Accept("\\")
	}
	written := l.Text[start:l.Pos]
	if name := plainName(written); name != written {
		l.EmitEscapedWord(start, name)
	} else {
		l.EmitWord(start)
	}
}

func (l *lexer) atUnicodeEscape() bool {
	return l.Byte(0) == '\\' && l.Byte(1)|0x20 == 'u' && syntax.HexDigits[l.Byte(2)]
}

func (l *lexer) acceptFormatCharacter() bool {
	r, size := utf8.DecodeRuneInString(l.Text[l.Pos:])
	if !unicode.Is(unicode.Cf, r) {
		return false
	}
	l.Pos += size
	return true
}

// plainName gives a name as the language compares it: with no "@", escapes or formatting characters.
func plainName(written string) string {
	name := strings.TrimPrefix(written, "@")
	if strings.Contains(name, "\\") {
		if unquoted, err := strconv.Unquote(`"` + name + `"`); err == nil {
			name = unquoted
		}
	}
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
}

// startsLine reports whether only white space stands before the position on its line.
func (l *lexer) startsLine(at int) bool {
	before := strings.TrimRight(l.Text[:at], " \t\f\v\u00a0\ufeff")
	return before == "" || syntax.LineEnds[before[len(before)-1]]
}
