package rust

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

type lexer struct {
	*syntax.Lexer
	examples *examples
}

var (
	commentMarks = syntax.Bytes("/*")
	prefixEnds   = syntax.Bytes(`"'#`)
)

// loneBytes are the punctuators that start no longer one.
var loneBytes = [256]token.Kind{
	'(': token.LParen, ')': token.RParen, '[': token.LBracket, ']': token.RBracket,
	'{': token.LBrace, '}': token.RBrace, ',': token.Comma, ';': token.Semicolon,
}

// lex writes the tokens, and returns the lines of the doc tests.
func lex(kit *syntax.Lexer) []tree.Span {
	l := lexer{kit, &examples{}}
	l.skipShebang()
	l.skipFrontmatter()
	for l.SkipWhile(syntax.Spaces); l.Pos < len(l.Text); l.SkipWhile(syntax.Spaces) {
		l.token()
	}
	return l.examples.code
}

// scan gives no Name to the words of attributes: the tree has those of them that may be uses.
func scan(l *syntax.Lexer) []syntax.Lexeme {
	lex(l)
	lexemes := l.Lexemes()
	depth := 0
	for i := range lexemes {
		switch text := l.Source(lexemes[i].Span); {
		case text == "[" && (depth > 0 || endsInHash(l.Text[:lexemes[i].Start])):
			depth++
		case text == "]" && depth > 0:
			depth--
		case depth > 0:
			lexemes[i].Name = 0
		}
	}
	return lexemes
}

func endsInHash(text string) bool {
	return strings.HasSuffix(text, "#") || strings.HasSuffix(text, "#!")
}

// skipShebang leaves "#![", which starts an inner attribute.
func (l lexer) skipShebang() {
	if l.Sees("#!") && !strings.HasPrefix(strings.TrimSpace(l.Text[2:]), "[") {
		l.SkipLine()
	}
}

// skipFrontmatter takes the manifest that a Cargo script holds between two lines of dashes.
func (l lexer) skipFrontmatter() {
	l.SkipWhile(syntax.Spaces)
	start := l.Pos
	if !l.Sees("---") {
		return
	}
	l.SkipWhile(syntax.Bytes("-"))
	fence := l.Text[start:l.Pos]
	for l.SkipLine(); l.AcceptLineEnd(); l.SkipLine() {
		if l.Accept(fence) {
			l.PreviewAt("frontmatter", l.SpanFrom(start))
			return
		}
	}
	l.Pos = start
}

func (l lexer) token() {
	start := l.Pos
	switch c := l.Text[start]; {
	case syntax.Letters[c]:
		l.word()
	case loneBytes[c] != token.None:
		l.Pos++
		l.Emit(loneBytes[c], start)
	case c == '/' && l.Byte(1) == '/':
		l.SkipLine()
		l.lineComment(start)
	case c == '/' && l.Byte(1) == '*':
		l.blockComment()
		l.docBlock(start)
	case syntax.Digits[c]:
		l.number()
	case c == '"':
		l.quoted(start, token.String, 0)
	case c == '\'':
		l.charOrLifetime()
	case c >= utf8.RuneSelf:
		l.beyondASCII()
	case c == '$' && syntax.Letters[l.Byte(1)]:
		l.dollarWord()
	default:
		l.EmitPunctuator()
		if c == '#' && (l.Byte(0) == '"' || l.Byte(0) == '#') {
			l.NeedsAt(guardedString, l.SpanFrom(start))
		}
	}
}

func (l lexer) beyondASCII() {
	switch r, size := utf8.DecodeRuneInString(l.Text[l.Pos:]); {
	case l.AtWordStart():
		l.word()
	case unicode.Is(unicode.Pattern_White_Space, r):
		l.Pos += size
	default:
		l.EmitPunctuator()
	}
}

// blockComment counts the comments within, for they nest.
func (l lexer) blockComment() {
	start := l.Pos
	for depth := 0; l.Pos < len(l.Text); l.SkipUntil(commentMarks) {
		switch {
		case l.Accept("/*"):
			depth++
		case l.Accept("*/"):
			depth--
			if depth == 0 {
				return
			}
		default:
			l.Pos++
		}
	}
	l.reject(start, "this comment is never closed")
}

func (l lexer) word() {
	start := l.Pos
	l.SkipWord()
	if prefixEnds[l.Byte(0)] {
		if l.maybePrefixed(start) {
			return
		}
		l.NeedsAt(wordBeforeQuote, l.SpanFrom(start))
	}
	l.EmitWord(start)
}

// metavariable marks a word that is written after "$".
const metavariable = syntax.TokenB

// dollarWord makes $name one name, which no reference comes from, and $crate the keyword.
func (l lexer) dollarWord() {
	start := l.Pos
	l.Pos++
	l.SkipWord()
	spelling := l.Text[start:l.Pos]
	if spelling == "$crate" {
		spelling = "crate"
	}
	t := l.WordToken(spelling, l.SpanFrom(start))
	t.Flags |= metavariable
	l.Tokens = append(l.Tokens, t)
}

func isMetavariable(t *syntax.Token) bool {
	return t.Flags&metavariable != 0 && t.Kind == token.Ident
}

// maybePrefixed takes the literal or raw name that the word just passed introduces.
func (l lexer) maybePrefixed(start int) bool {
	prefix, next := l.Text[start:l.Pos], l.Byte(0)
	switch {
	case prefix == "b" && next == '\'':
		l.quoted(start, token.Char, 'b')
	case (prefix == "b" || prefix == "c") && next == '"':
		l.quoted(start, token.String, prefix[0])
	case (prefix == "r" || prefix == "br" || prefix == "cr") && l.atRawString():
		l.rawString(start)
	case prefix == "r" && next == '#':
		return l.maybeRawName(start)
	default:
		return false
	}
	if prefix[0] == 'c' {
		l.NeedsAt(cString, l.SpanFrom(start))
	}
	return true
}

func (l lexer) maybeRawName(start int) bool {
	l.Pos++
	if !l.AtWordStart() {
		l.Pos--
		return false
	}
	l.SkipWord()
	name := l.Text[start+len("r#") : l.Pos]
	switch name {
	case "crate", "self", "Self", "super", "_":
		l.reject(start, name+" cannot be a raw name")
	}
	l.EmitEscapedWord(start, name)
	return true
}

func (l lexer) charOrLifetime() {
	start := l.Pos
	l.Pos++
	if l.AtWordStart() {
		l.SkipWord()
		if l.Byte(0) != '\'' {
			l.lifetime(start)
			return
		}
	}
	l.Pos = start
	l.quoted(start, token.Char, 0)
}

func (l lexer) lifetime(start int) {
	switch name := l.Text[start+1 : l.Pos]; {
	case name == "r" && l.Accept("#"):
		l.SkipWord()
		l.NeedsAt(rawLifetime, l.SpanFrom(start))
	case name == "gen":
		l.NeedsAt(genAsName, l.SpanFrom(start))
	}
	l.Emit(lifetime, start)
}

func (l lexer) reject(start int, message string) {
	l.Report(tree.SyntaxError, l.SpanFrom(start), message)
}
