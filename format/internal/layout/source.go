// Package layout checks and fixes the white space of one source text. It learns from the language's
// lexer which white space is part of a value, and knows nothing of files, encodings or other formatters.
package layout

import (
	"regexp"
	"sort"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// blanks are the characters that indent and trail. A form feed is a page break, and stays.
const blanks = " \t"

// Source is a text with its lines and lexemes.
type Source struct {
	*text.Lines
	Language tree.Language
	Lexemes  []frontend.Lexeme

	hasLF bool
	docs  []tree.Span // Rust's doc comments, which are string values to the compiler
}

// Read lexes a decoded text.
func Read(language tree.Language, content string) *Source {
	s := &Source{Lines: text.NewLines(content), Language: language, Lexemes: frontend.Scan(language, content)}
	s.hasLF = strings.Contains(content, "\n")
	if language == tree.Rust {
		from := 0
		for _, lexeme := range s.Lexemes {
			s.findRustDocs(from, int(lexeme.Start))
			from = int(lexeme.End)
		}
		s.findRustDocs(from, len(content))
	}
	return s
}

// Spelling returns a lexeme as it is written.
func (s *Source) Spelling(lexeme frontend.Lexeme) string { return s.Text()[lexeme.Start:lexeme.End] }

// Value is Spelling with every line end that the language reads as LF written so.
func (s *Source) Value(lexeme frontend.Lexeme) string {
	spelling := s.Spelling(lexeme)
	for _, end := range [...]string{"\r\n", "\r"} {
		if strings.Contains(spelling, end) && (!lexeme.Literal || s.readsAsLF(end)) {
			spelling = strings.ReplaceAll(spelling, end, "\n")
		}
	}
	return spelling
}

// readsAsLF reports whether a line end inside a literal gives the same value as LF. Python translates all
// three as it reads a file, and Rust and C++ only CRLF. C# keeps what is written, and so may a Pascal compiler.
func (s *Source) readsAsLF(end string) bool {
	switch s.Language {
	case tree.Python:
		return true
	case tree.Rust, tree.Cpp:
		return end != "\r"
	}
	return end == "\n"
}

// lexemeAt returns the lexeme that holds the byte at offset.
func (s *Source) lexemeAt(offset int) (frontend.Lexeme, bool) {
	at := sort.Search(len(s.Lexemes), func(i int) bool { return int(s.Lexemes[i].End) > offset })
	if at == len(s.Lexemes) || int(s.Lexemes[at].Start) > offset {
		return frontend.Lexeme{}, false
	}
	return s.Lexemes[at], true
}

func (s *Source) inLiteral(offset int) bool {
	lexeme, _ := s.lexemeAt(offset)
	return lexeme.Literal
}

func (s *Source) inDoc(offset int) bool {
	at := sort.Search(len(s.docs), func(i int) bool { return int(s.docs[i].End) > offset })
	return at < len(s.docs) && int(s.docs[at].Start) <= offset
}

var rustDoc = regexp.MustCompile(`^(///[^/]|//!|/\*\*[^*/]|/\*!)`)

// findRustDocs looks through a gap between lexemes, where every "/" starts a comment.
func (s *Source) findRustDocs(from, to int) {
	for from < to {
		skip := strings.IndexByte(s.Text()[from:to], '/')
		if skip < 0 {
			return
		}
		start := from + skip
		comment := rustComment(s.Text()[start:to])
		from = start + len(comment)
		if rustDoc.MatchString(comment[:min(len(comment), 4)]) {
			s.docs = append(s.docs, tree.Span{Start: uint32(start), End: uint32(from)})
		}
	}
}

// rustComment returns the comment with which rest begins. Block comments nest.
func rustComment(rest string) string {
	if !strings.HasPrefix(rest, "/*") {
		if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
			return rest[:end]
		}
		return rest
	}
	for at, depth := 0, 0; at+2 <= len(rest); at++ {
		switch rest[at : at+2] {
		case "/*":
			depth, at = depth+1, at+1
		case "*/":
			if depth, at = depth-1, at+1; depth == 0 {
				return rest[:at+1]
			}
		}
	}
	return rest
}

// The line ends, by their names in rules and the other way round.
var (
	endsByName = map[string]string{settings.LF: "\n", settings.CRLF: "\r\n", settings.CR: "\r"}
	endNames   = map[string]string{"\n": settings.LF, "\r\n": settings.CRLF, "\r": settings.CR}
)

// ending returns the characters that end a line. The last line has none.
func (s *Source) ending(line int) string { return s.Text()[s.End(line):s.Start(line+1)] }

// continues reports whether content ends in a backslash that would join it to the next line.
func (s *Source) continues(content string) bool {
	switch s.Language {
	case tree.Python:
		return strings.HasSuffix(content, `\`)
	case tree.Cpp:
		return strings.HasSuffix(content, `\`) || strings.HasSuffix(content, "??/")
	}
	return false
}
