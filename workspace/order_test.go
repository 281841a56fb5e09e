package workspace_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// everyMarkerTest lays the marker tests side by side, which makes a workspace with every hard rule in it.
func everyMarkerTest(t *testing.T) string {
	root := t.TempDir()
	for _, path := range must(filepath.Glob(filepath.Join("..", "testdata", "markers", "*", "*"))) {
		for _, file := range txtar.Parse(must(os.ReadFile(path))).Files {
			write(root, filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path)+"/"+file.Name, string(file.Data))
		}
	}
	return root
}

func referencesOf(v *workspace.View, filter workspace.Filter) (all []workspace.Reference) {
	for reference, err := range v.References(ctx, filter) {
		all = append(all, must(reference, err))
	}
	return all
}

func TestAnswersDependOnNeitherThreadsNorOrder(t *testing.T) {
	root := everyMarkerTest(t)
	open := func(threads int) *workspace.View {
		return must(workspace.Open(ctx, root, workspace.Options{Cache: "off", Threads: threads})).Latest()
	}
	lines := func(references []workspace.Reference) (encoded []string) {
		for _, reference := range references {
			encoded = append(encoded, string(must(json.Marshal(reference))))
		}
		return encoded
	}
	want := lines(referencesOf(open(1), everything))
	if len(want) < 1000 {
		t.Fatalf("the marker tests hold only %d references", len(want))
	}
	expect(t, lines(referencesOf(open(7), everything)), want...)

	v := open(1)
	var backwards []workspace.Reference
	for _, path := range slices.Backward(paths(v)) {
		backwards = append(referencesOf(v, workspace.Filter{File: path}), backwards...)
	}
	expect(t, lines(backwards), want...)
}
