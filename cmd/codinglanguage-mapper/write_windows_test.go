package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func TestWindowsWritesOnlyWhatItCanReplace(t *testing.T) {
	root := tempDir(t)
	at := func(name string) string { return filepath.Join(root, name) }
	want := map[string]string{"plain.py": "a\n", "excluded.py": "a \n", "locked.py": "a \n", "linked.py": "a \n"}
	check(t, os.WriteFile(at("ruff.toml"), []byte("exclude = ['excluded.py']"), 0o666))
	for name := range want {
		check(t, os.WriteFile(at(name), []byte("a \n"), 0o666))
	}
	check(t, os.Chmod(at("locked.py"), 0o444))
	check(t, os.Link(at("linked.py"), at("link.txt")))
	g, err := format.Open(t.Context(), root, format.Options{NoNative: true})
	check(t, err)
	defer g.Close()
	plan, err := g.Plan(t.Context(), workspace.Filter{})
	check(t, err)
	_, err = g.Apply(t.Context(), plan, format.ApplyOptions{Write: true})
	check(t, err)
	for name, content := range want {
		if got, _ := os.ReadFile(at(name)); string(got) != content {
			t.Errorf("%s holds %q, want %q", name, got, content)
		}
	}
}
