package cpp

import (
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// scanner cuts text into preprocessing tokens. It reports nothing: what is wrong depends on where a token ends up.
type scanner struct {
	*syntax.Lexer
	lineStart bool // no token has been scanned on this line
}

// piece is a token as the preprocessor sees it. Unlike a syntax.Token, it outlives the parse that made it.
type piece struct {
	text string
	name tree.Name // of a name or keyword
	tree.Span
	kind      token.Kind
	spaced    bool
	lineStart bool
	synthetic bool
	pasted    bool  // "##" made it
	painted   bool  // met inside its own expansion, and so never expanded
	param     int16 // in a macro's body: the number of the parameter that it names, from 1
}

var (
	notable     = syntax.Bytes("/\"'#%")
	stringStops = syntax.Bytes("\"'\\\r\n")
)

// skipBlanks moves past white space, comments and spliced line ends, up to the end of the line.
func (s *scanner) skipBlanks() {
	for {
		s.SkipWhile(syntax.Blanks)
		if c := s.Byte(0); (c != '/' || !s.skipComment()) && (c != '\\' || !s.skipSplice()) {
			return
		}
	}
}

// skipSpace is skipBlanks across lines. It reports whether any text is left.
func (s *scanner) skipSpace() bool {
	for s.Pos < len(s.Text) {
		switch s.Text[s.Pos] {
		case ' ', '\t', '\f', '\v', 0x1a:
			s.Pos++
		case '\n', '\r':
			s.Pos++
			s.lineStart = true
		case '/':
			if !s.skipComment() {
				return true
			}
		case '\\':
			if !s.skipSplice() {
				return true
			}
		default:
			return true
		}
	}
	return false
}

func (s *scanner) skipSplice() bool {
	start := s.Pos
	s.Pos++
	s.SkipWhile(syntax.Blanks)
	if s.AcceptLineEnd() {
		return true
	}
	s.Pos = start
	return false
}

// skipComment leaves a comment that is never closed, for scan to refuse.
func (s *scanner) skipComment() bool {
	switch start := s.Pos; s.Byte(1) {
	case '/':
		for s.SkipLine(); s.Text[s.Pos-1] == '\\' && s.AcceptLineEnd(); {
			s.SkipLine()
		}
		return true
	case '*':
		s.Pos += 2
		if s.SkipPast("*/") {
			return true
		}
		s.Pos = start
	}
	return false
}

func (s *scanner) atLineEnd() bool { return s.Pos >= len(s.Text) || syntax.LineEnds[s.Text[s.Pos]] }

func (s *scanner) atDirective() bool { return s.lineStart && (s.Byte(0) == '#' || s.Sees("%:")) }

// scan moves past the token at Pos. Keywords are Idents to it.
func (s *scanner) scan() token.Kind {
	switch c := s.Text[s.Pos]; {
	case syntax.Letters[c] || c == '$' || c >= utf8.RuneSelf && s.AtWordStart() || c == '\\' && s.atUniversalName():
		return s.word()
	case syntax.Digits[c] || c == '.' && syntax.Digits[s.Byte(1)]:
		return s.number()
	case c == '"' || c == '\'':
		return s.quoted()
	case c == '/' && s.Byte(1) == '*':
		s.Pos = len(s.Text)
		return token.Invalid
	case c == '<' || c == '%' || c == ':':
		if kind := s.digraph(); kind != token.None {
			return kind
		}
	}
	if kind := s.ScanPunctuator(); kind != token.None {
		return kind
	}
	_, size := utf8.DecodeRuneInString(s.Text[s.Pos:])
	s.Pos += size
	return token.Invalid
}

func (s *scanner) atUniversalName() bool { return s.Byte(1)|0x20 == 'u' && syntax.HexDigits[s.Byte(2)] }

func (s *scanner) word() token.Kind {
	start := s.Pos
	for s.SkipWord(); s.Byte(0) == '$' || s.Byte(0) == '\\' && s.atUniversalName(); s.SkipWord() {
		s.Pos++
	}
	if c := s.Byte(0); c == '"' || c == '\'' {
		switch s.Text[start:s.Pos] {
		case "L", "u", "U", "u8":
			return s.quoted()
		case "R", "LR", "uR", "UR", "u8R":
			if c == '"' {
				return s.rawString()
			}
		}
	}
	return token.Ident
}

// Number = [ "." ] Digit { Digit | Letter | "." | "'" Digit | ( "e" | "p" ) Sign } .
func (s *scanner) number() token.Kind {
	for {
		s.SkipWhile(syntax.WordBytes)
		switch c := s.Byte(0); {
		case c == '.', c == '\'' && syntax.WordBytes[s.Byte(1)]:
		case (c == '+' || c == '-') && (s.Text[s.Pos-1]|0x20 == 'e' || s.Text[s.Pos-1]|0x20 == 'p'):
		default:
			return token.Number
		}
		s.Pos++
	}
}

func (s *scanner) quoted() token.Kind {
	quote := s.Text[s.Pos]
	for s.Pos++; ; {
		s.SkipUntil(stringStops)
		if s.atLineEnd() {
			return token.Invalid
		}
		c := s.Text[s.Pos]
		s.Pos++
		switch {
		case c == '\\' && !s.AcceptLineEnd():
			s.Pos = min(s.Pos+1, len(s.Text))
		case c == quote && c == '"':
			return s.suffix(token.String)
		case c == quote:
			return s.suffix(token.Char)
		}
	}
}

func (s *scanner) rawString() token.Kind {
	const maxDelimiter = 16
	rest := s.Text[s.Pos+1:]
	open := strings.IndexByte(rest[:min(len(rest), maxDelimiter+1)], '(')
	if open < 0 || strings.ContainsAny(rest[:open], " )\\\t\r\n") {
		return s.quoted()
	}
	s.Pos += open + 2
	if !s.SkipPast(")" + rest[:open] + `"`) {
		return token.Invalid
	}
	return s.suffix(token.String)
}

// suffix takes the suffix of a user-defined literal, but not a macro that touches the quote: "%"PRIu64.
func (s *scanner) suffix(kind token.Kind) token.Kind {
	if c := s.Byte(0); 'a' <= c && c <= 'z' || c == '_' && s.Byte(1) != '_' {
		s.SkipWord()
	}
	return kind
}

func (s *scanner) digraph() token.Kind {
	switch next := s.Byte(1); {
	case next != '%' && next != ':' && next != '>':
	case s.Accept("<%"):
		return token.LBrace
	case s.Accept("%>"):
		return token.RBrace
	case s.Accept(":>"):
		return token.RBracket
	case s.Accept("%:%:"):
		return token.HashHash
	case s.Accept("%:"):
		return token.Hash
	case (!s.Sees("<::") || s.Sees("<::>")) && s.Accept("<:"):
		return token.LBracket
	}
	return token.None
}

// piece scans the token at Pos; blanks began at from.
func (s *scanner) piece(from int) piece {
	start := s.Pos
	kind := s.scan()
	p := piece{text: s.Text[start:s.Pos], Span: s.SpanFrom(start), kind: kind}
	p.spaced, p.lineStart = start > from, s.lineStart
	s.lineStart = false
	if kind == token.Ident {
		p.name = tree.NameOf(p.text)
	}
	return p
}

// restOfLine appends the tokens up to the end of the logical line.
func (s *scanner) restOfLine(pieces []piece) []piece {
	for {
		from := s.Pos
		s.skipBlanks()
		if s.atLineEnd() {
			return pieces
		}
		pieces = append(pieces, s.piece(from))
	}
}

// skipRestOfLine returns the end of the last token on the logical line.
func (s *scanner) skipRestOfLine() (end int) {
	for {
		end = s.Pos
		s.skipBlanks()
		if s.atLineEnd() {
			return end
		}
		s.scan()
	}
}

// skipToDirective moves to the next directive without cutting the text before it into tokens,
// and reports whether there is one. It starts outside any token.
func (s *scanner) skipToDirective() bool {
	for {
		from := s.Pos
		s.SkipUntil(notable)
		if s.Pos == len(s.Text) {
			return false
		}
		before := strings.TrimRight(s.Text[from:s.Pos], " \t\f\v")
		if before != "" {
			s.lineStart = syntax.LineEnds[before[len(before)-1]] && !strings.HasSuffix(strings.TrimRight(before, "\r\n"), `\`)
		}
		switch c := s.Text[s.Pos]; {
		case s.atDirective():
			return true
		case c == '/' && s.skipComment():
			continue
		case c == '"' || c == '\'':
			s.scanLiteralAfter(from)
		default:
			s.scan()
		}
		s.lineStart = false
	}
}

// scanLiteralAfter moves past the quote at Pos, which may belong to a number or follow a prefix that starts after from.
func (s *scanner) scanLiteralAfter(from int) {
	quote := s.Pos
	for s.Pos > from && syntax.WordBytes[s.Text[s.Pos-1]] {
		s.Pos--
	}
	for s.Pos <= quote {
		s.scan()
	}
}

// piecesOf cuts one line of text into tokens.
func piecesOf(language *syntax.Language, text string) []piece {
	s := scanner{Lexer: &syntax.Lexer{Language: language, Text: text}}
	return s.restOfLine(nil)
}

func scanLexemes(l *syntax.Lexer) []syntax.Lexeme {
	s := scanner{Lexer: l}
	proseEnd := 0
	for s.Pos < len(s.Text) {
		start := s.Pos
		switch c := s.Text[start]; {
		case syntax.Spaces[c]:
			s.Pos++
		case c != '/' || !s.skipComment():
			kind := s.scan()
			if kind == token.Hash {
				proseEnd = max(proseEnd, s.endOfProse(start))
			}
			if kind == token.Ident && start >= proseEnd && !s.atLabel() {
				l.Tokens = append(l.Tokens, l.WordToken(s.Text[start:s.Pos], s.SpanFrom(start)))
			} else {
				s.Emit(kind, start)
			}
		}
	}
	return l.Lexemes()
}

// endOfProse returns where the words end that name no code in a directive whose "#" is
// at start: its verb, or all of it.
func (s *scanner) endOfProse(start int) int {
	if before := strings.TrimRight(s.Text[:start], " \t"); before != "" && !strings.HasSuffix(before, "\n") {
		return start
	}
	var d directive
	line := scanner{Lexer: &syntax.Lexer{Language: s.Language, Text: s.Text, Pos: start}}
	whole, operand := line.readDirective(&d)
	if d.verb == inertVerb && !namesCode(&d) || d.verb == includeVerb || d.verb == onceVerb {
		return int(whole.End)
	}
	return int(operand.Start)
}

// atLabel reports whether the name that has just been scanned is the label of a jump.
func (s *scanner) atLabel() bool {
	if len(s.Tokens) == 0 {
		return false
	}
	before, rest := s.Tokens[len(s.Tokens)-1], s.Text[s.Pos:]
	startsStatement := before.Kind == token.Semicolon || before.Kind == token.LBrace || before.Kind == token.RBrace
	return s.Text[before.Start:before.End] == "goto" ||
		startsStatement && strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "::")
}
