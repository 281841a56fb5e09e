package index

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
)

// Gap is a place where there may be code that the State lacks.
type Gap struct {
	Reason sema.Doubt
	Path   string
	Line   int // from one
	Note   string
}

// Gaps returns where some of a language's code may lie unseen.
func (s *State) Gaps(language tree.Language) []Gap {
	s.gapsOnce[language].Do(func() { s.gaps[language] = s.findGaps(language) })
	return s.gaps[language]
}

func (s *State) findGaps(language tree.Language) (gaps []Gap) {
	unread := func(path string) {
		note := "it could not be read: mend that as doctor says, or exclude it"
		gaps = append(gaps, Gap{sema.SkippedFile, strings.TrimSuffix(path, "/"), 1, note})
	}
	for _, f := range s.Refused {
		if f.Language == language {
			unread(f.Path)
		}
	}
	for _, f := range s.Files {
		if f.Language == language && f.Outline != nil && f.parse.failure != "" {
			unread(f.Path)
		}
	}
	for _, f := range s.Texts {
		kind := scan.TextKindOf(f.Path)
		if f.Err != nil && kind.Names(language) && (kind.Role == scan.Foreign || kind.Role == scan.Markup) {
			unread(f.Path)
		}
	}
	for _, skip := range s.Layout.Faults() {
		if strings.HasSuffix(skip.Path, "/") || scan.LanguageOf(skip.Path) == language {
			unread(skip.Path)
		}
	}
	for _, cut := range s.Layout.Cuts() {
		if cut.Language == language {
			gaps = append(gaps, Gap{sema.PartialRoot, cut.File, cut.Line, cut.Advice})
		}
	}
	return gaps
}

// Place returns the line of a gap, in a file that stands in for the one that was not read.
func (s *State) Place(gap Gap) Place {
	source := overlaySource(gap.Path, strings.Repeat("\n", gap.Line-1))
	file := &File{Source: source, Number: len(s.Files) + len(s.Texts), state: s}
	end := uint32(gap.Line - 1)
	return Place{file, tree.Span{Start: end, End: end}}
}
