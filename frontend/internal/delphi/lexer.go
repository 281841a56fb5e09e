package delphi

import (
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// lexer adds to the kit's lexer the two things that change how Delphi's text is read: assembler and directives.
type lexer struct {
	*syntax.Lexer
	directives *preprocessor // nil when the text is scanned as it is written

	inAssembler    bool
	nestedComments bool // Free Pascal's own modes
	digraphs       int  // how many "(." are open
	ended          bool // the compiler reads nothing after the final "end."
}

func scan(kit *syntax.Lexer) []syntax.Lexeme {
	l := lexer{Lexer: kit}
	l.tokens()
	return l.Lexemes()
}

// blanks holds the space and all control characters, which the compiler treats alike.
var blanks = func() *syntax.ByteSet {
	var set syntax.ByteSet
	for c := range ' ' + 1 {
		set[c] = true
	}
	return &set
}()

func (l *lexer) tokens() {
	for l.SkipWhile(blanks); l.Pos < len(l.Text) && !l.ended; l.SkipWhile(blanks) {
		switch c := l.Text[l.Pos]; {
		case c == '{':
			l.comment("{", "}")
		case c == '(' && l.Byte(1) == '*':
			l.comment("(*", "*)")
		case c == '/' && l.Byte(1) == '/':
			l.SkipLine()
		case l.inAssembler:
			l.assemblerToken()
		case syntax.Letters[c]:
			l.word()
		default:
			l.symbol(c)
		}
	}
}

func (l *lexer) symbol(c byte) {
	switch next := l.Byte(1); {
	case syntax.Digits[c], c == '$', c == '%' && binaryDigits[next], c == '&' && syntax.Digits[next]:
		l.number()
	case c == '\'', c == '#', c == '^' && l.atControlCharacter():
		l.stringLiteral()
	case c == '&':
		l.escapedWord()
	case c == '(':
		l.openingParen()
	case c == '.':
		l.dot()
	case c < utf8.RuneSelf:
		l.EmitPunctuator()
	case l.AtWordStart():
		l.word()
	case !l.Accept("\u3000") && !l.Accept("\u00a0") && !l.Accept("\ufeff"):
		l.EmitPunctuator()
	}
}

// comment moves past a comment, which is a directive if it starts with "$".
func (l *lexer) comment(opener, closer string) {
	start := l.Pos
	l.Pos += len(opener)
	isDirective := l.Byte(0) == '$'
	closed := l.SkipPast(closer)
	for from := start + len(opener); closed && l.nestedComments && !isDirective; {
		inner := strings.Index(l.Text[from:l.Pos], opener)
		if inner < 0 {
			break
		}
		from += inner + len(opener)
		closed = l.SkipPast(closer)
	}
	switch {
	case !closed:
		l.Report(tree.SyntaxError, l.SpanFrom(start), "this comment is never closed")
	case isDirective && l.directives != nil:
		l.directives.obey(start, start+len(opener)+1, l.Pos-len(closer))
	case isDirective:
		l.Emit(token.Hash, start)
		l.inAssembler = l.inAssembler && !l.beginFollows()
	}
}

// beginFollows finds the "begin" of "asm ... {$ELSE} begin", where no preprocessor tells the branches apart.
func (l *lexer) beginFollows() bool {
	end := l.Pos
	l.SkipWhile(blanks)
	start := l.Pos
	l.SkipWord()
	word := l.Text[start:l.Pos]
	l.Pos = end
	return strings.EqualFold(word, "begin") || strings.EqualFold(word, "var")
}

func (l *lexer) word() {
	start := l.Pos
	l.SkipWhile(syntax.WordBytes)
	if l.Byte(0) >= utf8.RuneSelf {
		ascii := l.Pos
		l.SkipWord()
		if l.Pos > ascii {
			l.NeedsAt(unicodeName, l.SpanFrom(start))
		}
	}
	isAfterDot := start > 0 && l.Text[start-1] == '.' && l.last().Kind == token.Dot
	word := l.EmitWord(start)
	if word.Kind != token.Ident {
		// A reserved word is a name after a dot: Range.End, TAlign.Type.
		if isAfterDot {
			word.Kind = token.Ident
		}
		l.inAssembler = word.Kind == kwAsm
	}
	if l.directives != nil {
		word.Flags |= l.directives.flagsOf(word)
	}
}

// escapedWord takes "&Type". Of several ampersands, all but the first are part of the name.
func (l *lexer) escapedWord() {
	start := l.Pos
	for l.Byte(0) == '&' {
		l.Pos++
	}
	if !l.AtWordStart() {
		l.invalid(start, "a name must follow '&'")
		return
	}
	l.SkipWord()
	l.NeedsAt(escapedName, l.SpanFrom(start))
	l.EmitEscapedWord(start, l.Text[start+1:l.Pos])
}

func (l *lexer) openingParen() {
	start := l.Pos
	if l.Accept("(.") {
		l.digraphs++
		l.Emit(token.LBracket, start)
		return
	}
	l.Pos++
	l.Emit(token.LParen, start)
	if l.directives != nil && l.directives.options.scopedEnums {
		l.Tokens[len(l.Tokens)-1].Flags |= scopedEnum
	}
}

func (l *lexer) dot() {
	start := l.Pos
	switch {
	case l.Accept(".."):
		l.Emit(token.DotDot, start)
	case l.digraphs > 0 && l.Accept(".)"):
		l.digraphs--
		l.Emit(token.RBracket, start)
	default:
		l.ended = l.last().Kind == kwEnd && l.directives != nil && l.Active()
		l.Pos++
		l.Emit(token.Dot, start)
	}
}

// last returns the token that was written last, if there is one.
func (l *lexer) last() syntax.Token {
	if len(l.Tokens) == 0 {
		return syntax.Token{}
	}
	return l.Tokens[len(l.Tokens)-1]
}

func (l *lexer) invalid(start int, message string) {
	l.Report(tree.SyntaxError, l.SpanFrom(start), message)
	l.Emit(token.Invalid, start)
}
