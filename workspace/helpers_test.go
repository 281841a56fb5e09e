package workspace_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

var (
	ctx        = context.Background()
	everything = workspace.Filter{}
	uncached   = workspace.Options{Cache: "off"}
)

// must suits calls that cannot fail in a working test; the panic shows where one did.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func write(root, path, content string) {
	native := filepath.Join(root, filepath.FromSlash(path))
	check(os.MkdirAll(filepath.Dir(native), 0o777))
	check(os.WriteFile(native, []byte(content), 0o666))
}

// folder makes a folder from a text archive.
func folder(t testing.TB, archive string) string {
	root := t.TempDir()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		write(root, file.Name, string(file.Data))
	}
	return root
}

func viewOf(root string) *workspace.View { return must(workspace.Open(ctx, root, uncached)).Latest() }

func view(t testing.TB, archive string) *workspace.View { return viewOf(folder(t, archive)) }

func idOf(v *workspace.View, target string) string { return must(v.Lookup(ctx, target, everything)).ID }

func describe[T any](list workspace.List[T], line func(T) string) (lines []string) {
	for record := range list.All() {
		lines = append(lines, line(record))
	}
	return lines
}

func cited(s workspace.Symbol) string { return s.Name + " " + s.Citation }

func paths(v *workspace.View) []string {
	return describe(must(v.Files(everything)), func(f workspace.SourceFile) string { return f.Path })
}

func problems(v *workspace.View) []string {
	return describe(must(v.Problems(ctx, everything)), func(p workspace.Problem) string { return p.Code + " " + p.Path })
}

func skipped(v *workspace.View) (lines []string) {
	for _, group := range v.Skipped() {
		lines = append(lines, group.Reason+": "+strings.Join(group.Paths, " "))
	}
	return lines
}

func expect(t testing.TB, got []string, want ...string) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("(-want +got)\n%s", difference)
	}
}

// dump returns every answer of a View that can be listed, one record on each line.
func dump(v *workspace.View) []string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	check(must(v.Snapshot(ctx)).Write(&out))
	for reference, err := range v.References(ctx, everything) {
		check(encoder.Encode(must(reference, err)))
	}
	for symbol := range must(v.Symbols(workspace.Filter{Kinds: []workspace.Kind{workspace.KindFunction, workspace.KindMethod}})).All() {
		trace := must(v.Trace(ctx, symbol.ID, workspace.Callers, everything))
		check(encoder.Encode([]any{trace.Items.Collect(), trace.Reasons, must(v.Body(symbol.ID)).Text}))
	}
	check(encoder.Encode([]any{v.Overview(), v.Skipped()}))
	return strings.Split(out.String(), "\n")
}
