package refactor_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/refactor"
	"github.com/codinglanguage-mapper/mapper/workspace/patch"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var sources = map[string]struct {
	encoding text.Encoding
	content  string
}{
	"Tax.cs":   {text.Encoding{Name: text.UTF16LE, BOM: true}, "class Tax { public static int Rate() => 1; } // ü\r\n"},
	"Cart.cs":  {text.Encoding{Name: text.UTF8, BOM: true}, "class Cart {\r\n  int Total() => Tax.Rate();\r\n}"},
	"Order.cs": {text.Encoding{Name: text.Windows1252}, "class Order { int Sum() => Tax.Rate(); } // é\n"},
}

// plan saves the sources, and plans to rename Tax.Rate.
func plan(t *testing.T, newName string) (root string, _ *workspace.View, _ refactor.Edits) {
	root = t.TempDir()
	for path, source := range sources {
		save(t, root, path, must(source.encoding.Encode(source.content)))
	}
	view := must(workspace.Open(t.Context(), root, workspace.Options{Cache: "off"})).Latest()
	d, _ := index.Of(view).DeclByID(must(view.Lookup(t.Context(), "Tax.Rate", workspace.Filter{})).ID)
	return root, view, must(must(refactor.RenameOf(d)).Plan(t.Context(), newName))
}

func save(t *testing.T, root, path string, data []byte) {
	if err := os.WriteFile(filepath.Join(root, path), data, 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestRenameOfADeclarationIsWrittenInEachFilesEncoding(t *testing.T) {
	root, view, edits := plan(t, "Levy")
	target := must(patch.Open(view))
	defer target.Close()
	must(must(target.Prepare(must(edits.Changes()))).Commit(t.Context()))
	for path, source := range sources {
		want := must(source.encoding.Encode(strings.ReplaceAll(source.content, "Rate", "Levy")))
		if got := must(os.ReadFile(filepath.Join(root, path))); string(got) != string(want) {
			t.Errorf("%s holds %q, not %q", path, got, want)
		}
	}
}

func TestChangesRefuseAFileThatHasChanged(t *testing.T) {
	root, _, edits := plan(t, "Levy")
	save(t, root, "Cart.cs", []byte("class Cart { }"))
	if _, err := edits.Changes(); !errors.Is(err, patch.ErrStale) {
		t.Errorf("the error is %v", err)
	}
}

func TestChangesWriteOnlyASCIIInAGuessedCodePage(t *testing.T) {
	_, _, edits := plan(t, "Gebühr")
	if _, err := edits.Changes(); err == nil || !strings.Contains(err.Error(), "Order.cs: its encoding is only a guess") {
		t.Errorf("the error is %v", err)
	}
}
