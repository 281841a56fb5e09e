package cmake

import (
	"io"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

const (
	nameToken lexer.TokenType = iota + 1
	openToken
	argumentToken // as written, with its quotes or brackets; a nested parenthesis is one too
	closeToken
	unclosedToken
)

// language is the lexer of the grammar. It is written by hand, as regular expressions would double the time to parse.
type language struct{}

func (language) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Name": nameToken, "Open": openToken, "Argument": argumentToken, "Close": closeToken,
	}
}

func (language) Lex(_ string, source io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(source)
	return &scanner{rest: string(text), line: 1}, err
}

type scanner struct {
	rest  string
	line  int
	depth int // of parentheses
}

func (s *scanner) Next() (lexer.Token, error) {
	s.skipTrivia()
	token := lexer.Token{Type: argumentToken, Pos: lexer.Position{Line: s.line}}
	size := 1
	switch {
	case s.rest == "":
		return lexer.EOFToken(token.Pos), nil
	case s.rest[0] == '(':
		if s.depth++; s.depth == 1 {
			token.Type = openToken
		}
	case s.rest[0] == ')':
		if s.depth--; s.depth <= 0 {
			token.Type = closeToken
		}
	default:
		if size = argumentLength(s.rest); size < 0 {
			// An error here would cost the commands before it too; a token that fits nowhere does not.
			s.rest, token.Type, token.Value = "", unclosedToken, "unclosed quote or bracket"
			return token, nil
		}
		if s.depth == 0 {
			token.Type = nameToken
		}
	}
	token.Value = s.take(size)
	return token, nil
}

func (s *scanner) take(size int) string {
	text := s.rest[:size]
	s.rest, s.line = s.rest[size:], s.line+strings.Count(text, "\n")
	return text
}

func (s *scanner) skipTrivia() {
	for {
		s.take(len(s.rest) - len(strings.TrimLeft(s.rest, " \t\n\f\v")))
		if !strings.HasPrefix(s.rest, "#") {
			return
		}
		comment, _, _ := strings.Cut(s.rest, "\n")
		if opening := bracketOpening(comment[1:]); opening > 0 {
			comment, _, _ = strings.Cut(s.rest, bracketClosing(opening))
			s.take(min(len(comment)+opening, len(s.rest)))
		} else {
			s.take(len(comment))
		}
	}
}

// bracketOpening returns the length of the "[==[" that text starts with, or 0.
func bracketOpening(text string) int {
	if rest, found := strings.CutPrefix(text, "["); found {
		if rest = strings.TrimLeft(rest, "="); strings.HasPrefix(rest, "[") {
			return len(text) - len(rest) + 1
		}
	}
	return 0
}

func bracketClosing(opening int) string { return "]" + strings.Repeat("=", opening-2) + "]" }

// argumentLength returns -1 for an argument that does not end. An unquoted one may hold quotes: -DNAME="a b".
func argumentLength(text string) int {
	if opening := bracketOpening(text); opening > 0 {
		if end := strings.Index(text, bracketClosing(opening)); end >= 0 {
			return end + opening
		}
		return -1
	}
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"' && quoted && text[0] == '"':
			return i + 1
		case c == '"':
			quoted = !quoted
		case !quoted && strings.IndexByte(" \t\n\f\v()#", c) >= 0:
			return i
		}
	}
	if quoted {
		return -1
	}
	return len(text)
}
