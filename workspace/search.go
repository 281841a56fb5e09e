package workspace

import (
	"context"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/search"
)

// Hit is a line that View.Search found.
type Hit struct {
	Path     string `json:"path"`
	Citation string `json:"citation"`
	Text     string `json:"text"` // the line
	// Match is "exact" if the line has the query or its quoted phrase, "format" if it has a literal that prints the
	// query once it is filled in, and otherwise "words".
	Match  string  `json:"match"`
	Symbol *Symbol `json:"symbol,omitempty"` // the one around it

	// The best few hits have the lines around them.
	Source    string `json:"source,omitempty"`
	StartLine int    `json:"start_line,omitempty"` // of Source, counting from one
}

// Search returns the lines that a sentence, a message or a few names are about, the best first. It reads all text
// files, and resolves nothing. A query that is one phrase in double quotes has no hits by its words alone.
func (v *View) Search(ctx context.Context, query string, filter Filter) (List[Hit], error) {
	const hitsWithSource = 3
	s, err := v.compile(filter)
	if err != nil || strings.TrimSpace(query) == "" {
		return List[Hit]{}, err
	}
	hits, err := s.textScope().Search(ctx, query)
	return List[Hit]{len(hits), func(i int) Hit { return hitRecord(hits[i], i < hitsWithSource) }}, err
}

func (s *selection) textScope() search.Scope {
	scope := s.scope()
	scope.State = s.state
	scope.KeepOutside = func(f *index.File) bool { return len(s.Kinds) == 0 && s.keepsTest(f.Test) }
	if s.Tests == ExcludeTests {
		scope.Files = s.wholeFiles()
	}
	if len(s.Languages)+len(s.Kinds) > 0 || s.projects != nil {
		return scope
	}
	others := slices.Concat(s.state.Layout.Others, s.state.Layout.ProjectFiles())
	scope.Others = slices.DeleteFunc(others, func(path string) bool {
		return s.state.Knows(path) || !s.keepsPath(path) || !s.keepsTest(scan.IsTestPath(path))
	})
	return scope
}

func hitRecord(found search.Hit, withSource bool) Hit {
	hit := Hit{
		Path: found.File.Path, Citation: found.Citation(), Text: lineAround(found.Place), Match: found.Match.String(),
	}
	if found.Symbol.Exists() {
		hit.Symbol = new(symbolRecord(found.Symbol))
	}
	if withSource {
		around := found.Surroundings()
		hit.Source, hit.StartLine = strings.ToValidUTF8(around.Text(), ""), around.Line()+1
	}
	return hit
}

// Lines returns the lines from first to last, counting from one, of any text file that Search reads.
// The excerpt's symbol is the innermost around the first line, if there is one.
func (v *View) Lines(path string, first, last int) (Excerpt, error) {
	f, err := v.file(path)
	if relative, _ := v.relative(path); err != nil {
		f = search.SkimOther(v.state, relative, func(string) {})
	}
	if f == nil {
		return Excerpt{}, err
	}
	place := search.LinesOf(f, first-1, last-1)
	e := Excerpt{Symbol: Symbol{Path: f.Path}, Range: rangeOf(place), Text: place.Text()}
	if around := f.SymbolAround(search.LinesOf(f, first-1, first-1).Span); around.Exists() {
		e.Symbol = symbolRecord(around)
	}
	return e, f.Check()
}
