package graph

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/libraries"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

var editsEach = flag.Int("edits", 5, "how many lines of each marker test to delete and put back")

// No answer shows what was resolved again, and few show all of a record, so these tests look at the records.
type editing struct {
	*testing.T
	state  *index.State
	keeper *Keeper
}

func startEditing(t *testing.T, archive *txtar.Archive) *editing {
	t.Setenv("CODINGLANGUAGE_MAPPER_LIBRARIES", "off")
	e, root := &editing{T: t, keeper: NewKeeper(nil)}, t.TempDir()
	e.check(txtar.Write(archive, root))
	l, err := layout.Locate(root, layout.Options{})
	e.check(err)
	l, err = l.Restore(t.Context(), nil)
	e.check(err)
	e.state, err = index.Build(t.Context(), l, libraries.New(l, "off"), cache.Pack{}, nil)
	e.check(err)
	e.resolve(e.keeper)
	return e
}

func (e *editing) check(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editing) resolve(keeper *Keeper) (g *Graph, redone []string) {
	g, err := (&Source{Keeper: keeper, State: e.state}).Open(e.Context())
	e.check(err)
	defer g.Close()
	for _, f := range g.lacking(e.state.Files, wayLayer) {
		redone = append(redone, f.Path)
	}
	g.completeAll()
	e.check(g.Err())
	return g, redone
}

// edit gives a file a text, checks that the kept records are the fresh ones, and returns the files that it cost.
func (e *editing) edit(what, path, text string) (redone []string) {
	var err error
	e.state, err = e.state.Refresh(e.Context(), map[string]string{path: text}, nil)
	e.check(err)
	kept, redone := e.resolve(e.keeper)
	fresh, _ := e.resolve(NewKeeper(nil))
	for _, f := range e.state.Files {
		if f.HasFailed() {
			e.Errorf("after %s in %s, the resolver fails on %s", what, path, f.Path)
		}
		if !reflect.DeepEqual(contentOf(kept, f), contentOf(fresh, f)) {
			e.Errorf("after %s in %s, %s has\n%v, not\n%v", what, path, f.Path, contentOf(kept, f), contentOf(fresh, f))
		}
	}
	return redone
}

func contentOf(g *Graph, f *index.File) []any {
	r := &g.records[f.Number]
	content := []any{listOf(r.joins), listOf(r.edges), listOf(r.implied), listOf(r.entries)}
	for _, lead := range r.leads {
		var pattern sema.Pattern
		g.decode(f, r.patterns[lead.offset:], &pattern)
		content = append(content, lead.Edge, pattern)
	}
	return content
}

func listOf[T any](items []T) []T { return append([]T{}, items...) }

// Each line of an archive's comment is "FILE: OLD => NEW | REDONE...". The edit is made, and then undone.
func TestAnEditCostsTheFilesThatItCanBearOn(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	line := regexp.MustCompile(`(?m)^(\S+): (.*) => (.*) \| (.*)$`)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			e := startEditing(t, archive)
			for _, m := range line.FindAllStringSubmatch(string(archive.Comment), -1) {
				at := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == m[1] })
				text := string(archive.Files[at].Data)
				edited := strings.Replace(text, m[2], strings.ReplaceAll(m[3], `\n`, "\n"), 1)
				redone := e.edit(m[0], m[1], edited)
				if len(redone) == len(e.state.Files) {
					redone = []string{"all"}
				}
				if strings.Join(redone, " ") != m[4] {
					t.Errorf("%s: it cost %s", m[0], strings.Join(redone, " "))
				}
				e.edit("the undoing of "+m[0], m[1], text)
			}
		})
	}
}

func TestKeptRecordsAreTheFreshOnesOnTheMarkerTests(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("..", "..", "..", "testdata", "markers", "*", "*.txtar"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if archive := txtar.Parse(data); err == nil && len(archive.Files) > 2 {
			t.Run(filepath.Base(path), func(t *testing.T) { startEditing(t, archive).deleteLines(archive) })
		}
	}
}

func (e *editing) deleteLines(archive *txtar.Archive) {
	random := rand.New(rand.NewPCG(1, uint64(len(archive.Files))))
	for range *editsEach {
		f := archive.Files[random.IntN(len(archive.Files))]
		lines := strings.SplitAfter(string(f.Data), "\n")
		at := random.IntN(len(lines))
		deleted := strings.TrimSpace(lines[at])
		e.edit("deleting "+deleted, f.Name, strings.Join(slices.Delete(lines, at, at+1), ""))
		e.edit("restoring "+deleted, f.Name, string(f.Data))
	}
}
