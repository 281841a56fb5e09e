package python

import (
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// lexer adds Python's layout to the kit's lexer: logical lines, indentation, and brackets that suspend both.
type lexer struct {
	*syntax.Lexer
	indents  []indent
	brackets []token.Kind
	quotes   []string // of the f-strings whose fields are being lexed
}

// indent is measured with tabs of eight columns and of one. Python 3 demands that both give the same order.
type indent struct{ wide, narrow int }

func lex(kit *syntax.Lexer) {
	l := lexer{Lexer: kit, indents: make([]indent, 1, 16), brackets: make([]token.Kind, 0, 16)}
	l.indentation()
	for l.Pos < len(l.Text) {
		l.token()
	}
	l.endLine(l.Pos)
	for range l.indents[1:] {
		l.Emit(token.Dedent, l.Pos)
	}
}

func (l *lexer) token() {
	start := l.Pos
	switch c := l.Text[start]; {
	case syntax.Letters[c] || c >= utf8.RuneSelf && l.AtWordStart():
		l.word()
	case c == ' ' || c == '\t' || c == '\f':
		l.Pos++
	case c == '\n' || c == '\r':
		l.lineEnd()
	case c == '#':
		l.SkipLine()
	case c == '"' || c == '\'':
		l.stringLiteral(start, "")
	case syntax.Digits[c] || c == '.' && syntax.Digits[l.Byte(1)]:
		l.number()
	case c == '\\' && syntax.LineEnds[l.Byte(1)]:
		l.Pos++
		l.AcceptLineEnd()
	default:
		l.punctuator()
	}
}

func (l *lexer) word() {
	start := l.Pos
	l.SkipWhile(syntax.WordBytes)
	switch c := l.Byte(0); {
	case (c == '"' || c == '\'') && isStringPrefix(l.Text[start:l.Pos]):
		l.stringLiteral(start, strings.ToLower(l.Text[start:l.Pos]))
		return
	case c >= utf8.RuneSelf:
		ascii := l.Pos
		l.SkipWord()
		if l.Pos > ascii {
			l.NeedsAt(unicodeName, l.SpanFrom(start))
		}
	}
	l.EmitWord(start)
}

// punctuator ignores a closing bracket that matches nothing, so that it spoils one line only.
func (l *lexer) punctuator() {
	l.EmitPunctuator()
	kind, last := l.Tokens[len(l.Tokens)-1].Kind, len(l.brackets)-1
	if kind.Opens() {
		l.brackets = append(l.brackets, kind)
	} else if last >= 0 && l.brackets[last]+1 == kind {
		l.brackets = l.brackets[:last]
	}
}

func (l *lexer) lineEnd() {
	start := l.Pos
	l.AcceptLineEnd()
	if len(l.brackets) > 0 && !l.atStatementWord() {
		return
	}
	l.brackets = l.brackets[:0]
	l.endLine(start)
	l.indentation()
}

// atStatementWord reports whether the line starts with a word that no expression holds,
// which shows that a bracket was left open.
func (l *lexer) atStatementWord() bool {
	lineStart := l.Pos
	l.SkipWhile(syntax.Blanks)
	start := l.Pos
	l.SkipWord()
	switch l.Text[start:l.Pos] {
	case "def", "class", "return", "import", "try", "except", "finally", "while", "with", "raise", "elif", "assert",
		"pass":
		l.Pos = lineStart
		return true
	}
	l.Pos = start
	return false
}

func (l *lexer) endLine(at int) {
	if count := len(l.Tokens); count > 0 && l.Tokens[count-1].Kind != token.Newline {
		end := l.Pos
		l.Pos = at
		l.Emit(token.Newline, at)
		l.Pos = end
	}
}

// indentation moves past blank lines, and compares the next line's indentation with the open blocks.
func (l *lexer) indentation() {
	width := l.measureIndent()
	for l.Byte(0) == '#' || syntax.LineEnds[l.Byte(0)] {
		l.SkipLine()
		l.AcceptLineEnd()
		width = l.measureIndent()
	}
	if l.Pos == len(l.Text) {
		return
	}
	top := len(l.indents) - 1
	if width.wide > l.indents[top].wide {
		if width.narrow <= l.indents[top].narrow {
			l.NeedsAt(mixedIndent, l.SpanFrom(l.Pos))
		}
		l.indents = append(l.indents, width)
		l.Emit(token.Indent, l.Pos)
		return
	}
	for ; top > 0 && width.wide <= l.indents[top-1].wide; top-- {
		l.Emit(token.Dedent, l.Pos)
	}
	l.indents = l.indents[:top+1]
	if width.wide != l.indents[top].wide {
		l.Report(tree.SyntaxError, l.SpanFrom(l.Pos), "this indentation matches no outer block")
	} else if width.narrow != l.indents[top].narrow {
		l.NeedsAt(mixedIndent, l.SpanFrom(l.Pos))
	}
}

func (l *lexer) measureIndent() (width indent) {
	for ; ; l.Pos++ {
		switch l.Byte(0) {
		case ' ':
			width = indent{width.wide + 1, width.narrow + 1}
		case '\t':
			width = indent{width.wide/8*8 + 8, width.narrow + 1}
		case '\f':
			width = indent{}
		default:
			return width
		}
	}
}
