package workspace_test

// A marker test is a tiny workspace in a txtar archive under testdata/markers. Markers follow "#@" or "//@"
// and speak of the line that they stand on. "text" is the first whole word so spelled there, and "text"#2 the second.
//
//	loc(id, "text")                names a declaration
//	def("text", id, resolution)    the use has this target; several candidates are written a|b
//	def("text", id, resolution, reason)
//	unresolved("text", reason)     the use has no target
//	unproven("text")               whatever the use gives, it is not complete
//	none("text")                   the word makes no reference
//	use("text", kind)              the use is a call, read, write...
//	trace(relation, id, resolution, a|b)   the trace of id lists exactly the lines of these locs; "-" for none
//	implementations(id, a|b)
//	qualified(id, "name")
//	problem(code)                  the line has this problem. Any other syntax or semantic problem fails the test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

var (
	markerStart    = regexp.MustCompile(`(#|//)@ `)
	markerCall     = regexp.MustCompile(`(\w+)\(((?:"[^"]*"|[^")])*)\)`)
	markerArgument = regexp.MustCompile(`"[^"]*"(#\d+)?|[^,\s]+`)
)

type marker struct {
	name, path, code string
	line             int // zero-based
	args             []string
}

func (m marker) citation() string { return fmt.Sprintf("%s:%d", m.path, m.line+1) }

type markedWorkspace struct {
	*testing.T
	view       *workspace.View
	references []workspace.Reference
	locs       map[string]marker
	problems   []string // those that no marker has claimed yet
}

func TestMarkers(t *testing.T) {
	root := filepath.Join("..", "testdata", "markers")
	archives, err := fs.Glob(os.DirFS(root), "*/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("found %d marker tests: %v", len(archives), err)
	}
	for _, name := range archives {
		t.Run(strings.TrimSuffix(name, ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(filepath.Join(root, name))
			if err != nil {
				t.Fatal(err)
			}
			runMarkers(t, archive)
		})
	}
}

func runMarkers(t *testing.T, archive *txtar.Archive) {
	root := t.TempDir()
	if err := txtar.Write(archive, root); err != nil {
		t.Fatal(err)
	}
	w := openMarked(t, root, 1)
	if again := openMarked(t, root, 3); !cmp.Equal(w.references, again.references) {
		t.Errorf("the references depend on the number of threads:\n%s", cmp.Diff(w.references, again.references))
	}
	markers := readMarkers(archive)
	for _, m := range markers {
		if m.name == "loc" {
			w.locs[m.args[0]] = m
		}
	}
	if len(markers) == len(w.locs) {
		t.Fatal("the archive asserts nothing")
	}
	for _, m := range markers {
		if got, want := w.evaluate(m); got != want {
			t.Errorf("%s: %s(%s): got %s, want %s", m.citation(), m.name, strings.Join(m.args, ", "), got, want)
		}
	}
	for _, problem := range w.problems {
		t.Errorf("unexpected problem: %s", problem)
	}
}

func openMarked(t *testing.T, root string, threads int) *markedWorkspace {
	ws, err := workspace.Open(t.Context(), root, workspace.Options{Cache: "off", Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	w := &markedWorkspace{T: t, view: ws.Latest(), locs: map[string]marker{}}
	for reference, err := range w.view.References(t.Context(), workspace.Filter{}) {
		w.check(err)
		w.references = append(w.references, reference)
	}
	problems, err := w.view.Problems(t.Context(), workspace.Filter{})
	w.check(err)
	for problem := range problems.All() {
		if problem.Category != workspace.CategoryDiscovery && problem.Severity != workspace.SeverityInfo {
			w.problems = append(w.problems, fmt.Sprintf("%s %s %s", problem.Citation, problem.Code, problem.Message))
		}
	}
	return w
}

func readMarkers(archive *txtar.Archive) (markers []marker) {
	for _, file := range archive.Files {
		for line, text := range strings.Split(string(file.Data), "\n") {
			at := markerStart.FindStringIndex(text)
			if at == nil {
				continue
			}
			for _, call := range markerCall.FindAllStringSubmatch(text[at[1]:], -1) {
				markers = append(markers, marker{call[1], file.Name, text[:at[0]], line, markerArgument.FindAllString(call[2], -1)})
			}
		}
	}
	return markers
}

func (w *markedWorkspace) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// evaluate returns what the workspace says and what the marker wants, in the same words.
func (w *markedWorkspace) evaluate(m marker) (got, want string) {
	switch m.name {
	case "loc":
		w.position(m, m.args[1])
		return "", ""
	case "def":
		r := w.reference(m)
		got = strings.Join(r.Candidates, "|") + r.Target + " " + string(r.Resolution)
		if len(m.args) > 3 || string(r.Resolution) != m.args[2] {
			got += " " + r.Reason
		}
		return got, w.citations(m.args[1]) + " " + strings.Join(m.args[2:], " ")
	case "unresolved":
		r := w.reference(m)
		return fmt.Sprint(r.Target, r.Resolution, " ", r.Reason), "unresolved " + m.args[1]
	case "unproven":
		return fmt.Sprint("complete: ", w.reference(m).Resolution == "complete"), "complete: false"
	case "none":
		return fmt.Sprintf("a reference called %q", w.reference(m).Name), `a reference called ""`
	case "use":
		return string(w.reference(m).Use), m.args[1]
	case "trace":
		trace, err := w.view.Trace(w.Context(), w.symbol(m.args[1]).ID, workspace.RelationKind(m.args[0]), workspace.Filter{})
		w.check(err)
		return string(trace.Resolution) + " " + joinCitations(trace.Items.Collect(), func(r workspace.Relation) string { return r.Citation }),
			m.args[2] + " " + w.citations(m.args[3])
	case "implementations":
		symbols, err := w.view.Implementations(w.Context(), w.symbol(m.args[0]).ID)
		w.check(err)
		return joinCitations(symbols.Collect(), func(s workspace.Symbol) string { return s.Citation }), w.citations(m.args[1])
	case "qualified":
		return strconv.Quote(w.symbol(m.args[0]).QualifiedName), m.args[1]
	case "problem":
		before := len(w.problems)
		w.problems = slices.DeleteFunc(w.problems, func(p string) bool { return strings.HasPrefix(p, m.citation()+" "+m.args[0]+" ") })
		return fmt.Sprint("reported: ", len(w.problems) < before), "reported: true"
	}
	return "an unknown marker", "a known one"
}

// position finds a marker's "text" or "text"#n on its line.
func (w *markedWorkspace) position(m marker, argument string) workspace.Position {
	closing := strings.LastIndex(argument, `"`)
	nth, _ := strconv.Atoi(strings.TrimPrefix(argument[closing+1:], "#"))
	text, pattern := argument[1:closing], regexp.QuoteMeta(argument[1:closing])
	if regexp.MustCompile(`^\w+$`).MatchString(text) {
		pattern = `\b` + pattern + `\b`
	}
	matches := regexp.MustCompile(pattern).FindAllStringIndex(m.code, -1)
	if len(matches) < max(nth, 1) {
		w.Fatalf("%s: the line has no %s", m.citation(), argument)
	}
	return workspace.Position{Line: m.line, Character: utf8.RuneCountInString(m.code[:matches[max(nth, 1)-1][0]])}
}

func (w *markedWorkspace) reference(m marker) workspace.Reference {
	start := w.position(m, m.args[0])
	for _, reference := range w.references {
		if reference.Path == m.path && reference.Range.Start == start {
			return reference
		}
	}
	return workspace.Reference{}
}

func (w *markedWorkspace) loc(id string) marker {
	m, known := w.locs[id]
	if !known {
		w.Fatalf("no loc is called %s", id)
	}
	return m
}

func (w *markedWorkspace) symbol(id string) workspace.Symbol {
	m := w.loc(id)
	symbols, err := w.view.Symbols(workspace.Filter{File: m.path})
	w.check(err)
	for symbol := range symbols.All() {
		if symbol.NameRange.Start == w.position(m, m.args[1]) {
			return symbol
		}
	}
	w.Fatalf("%s: no symbol is declared at %s", m.citation(), m.args[1])
	return workspace.Symbol{}
}

func (w *markedWorkspace) citations(ids string) string {
	if ids == "-" {
		return ""
	}
	return joinCitations(strings.Split(ids, "|"), func(id string) string { return w.loc(id).citation() })
}

// joinCitations orders by path and line, as candidates are.
func joinCitations[T any](items []T, citation func(T) string) string {
	var citations []string
	for _, item := range items {
		citations = append(citations, citation(item))
	}
	key := func(citation string) string {
		path, line, _ := strings.Cut(citation, ":")
		return fmt.Sprintf("%s\x00%09s", path, line)
	}
	slices.SortFunc(citations, func(a, b string) int { return strings.Compare(key(a), key(b)) })
	return strings.Join(citations, "|")
}
