package delphi

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// mainSource is the head of a .dpr or .dpk, with every conditional branch taken.
type mainSource struct {
	repo.Document
	kind     project.Kind
	name     string
	renamed  bool // a directive changes the name of the output
	units    []unit
	paths    map[string]bool // of the units, as written
	requires []string
}

// unit is an entry of a uses or contains clause.
type unit struct {
	name, path  string // the path is "" without an "in"
	conditional bool
}

// headScanner reads only as far as the clauses go, as the frontend parses the file in full.
type headScanner struct {
	*mainSource
	rest         string
	conditionals int
}

var bodyStarts = []string{
	"", "begin", "end", "end.", "asm", "var", "const", "type", "procedure", "function", "exports", "resourcestring",
}

func readMainSource(r *repo.Repo, file string) *mainSource {
	// The file is a source too, and a fault in reading it is reported as such.
	text, _ := r.Disk.Text(file)
	document := repo.Document{Path: file, Text: repo.WithLineFeeds(text)}
	m := &mainSource{Document: document, kind: project.DelphiProgram, paths: map[string]bool{}}
	if repo.HasExtension(file, ".dpk") {
		m.kind = project.DelphiPackage
	}
	s := headScanner{mainSource: m, rest: m.Text}
	for clause := ""; ; {
		word := s.next()
		is := func(keyword string) bool { return len(word) == len(keyword) && strings.EqualFold(word, keyword) }
		switch {
		case slices.ContainsFunc(bodyStarts, is):
			return m
		case is("library") && m.name == "":
			m.kind, m.name = project.DelphiLibrary, s.next()
		case is("uses") || is("contains") || is("requires"):
			clause = strings.ToLower(word)
		case word == "," || word == ";" || is("in") || clause == "":
		case clause == "requires":
			m.requires = append(m.requires, word)
		case word[0] != '\'':
			m.units = append(m.units, unit{name: word, conditional: s.conditionals > 0})
		case len(m.units) > 0:
			written := strings.Trim(word, "'")
			m.units[len(m.units)-1].path, m.paths[written] = written, true
		}
	}
}

// next returns a dotted name, a string or one other byte, and "" at the end.
func (s *headScanner) next() string {
	s.skipTrivia()
	size := min(1, len(s.rest))
	if strings.HasPrefix(s.rest, "'") {
		size += strings.IndexAny(s.rest[1:], "'\n") + 1
	} else {
		for size < len(s.rest) && isNamePart(s.rest[0]) && isNamePart(s.rest[size]) {
			size++
		}
	}
	word := s.rest[:size]
	s.rest = s.rest[size:]
	return word
}

func isNamePart(c byte) bool {
	return c == '_' || c == '.' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|' ' && c|' ' <= 'z'
}

func (s *headScanner) skipTrivia() {
	for s.rest != "" {
		var comment string
		switch {
		case s.rest[0] <= ' ':
			s.rest = s.rest[1:]
		case s.rest[0] == '{':
			comment, s.rest, _ = strings.Cut(s.rest[1:], "}")
		case strings.HasPrefix(s.rest, "(*"):
			comment, s.rest, _ = strings.Cut(s.rest[2:], "*)")
		case strings.HasPrefix(s.rest, "//"):
			_, s.rest, _ = strings.Cut(s.rest, "\n")
		default:
			return
		}
		if strings.HasPrefix(comment, "$") {
			s.directive(strings.ToLower(comment[1:]))
		}
	}
}

func (s *headScanner) directive(text string) {
	switch {
	case strings.HasPrefix(text, "endif"), strings.HasPrefix(text, "ifend"):
		s.conditionals--
	case strings.HasPrefix(text, "if"):
		s.conditionals++
	case strings.HasPrefix(text, "libprefix"), strings.HasPrefix(text, "libsuffix"):
		s.renamed = true
	}
}
