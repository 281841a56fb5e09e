//go:build unix

package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

func TestLinksAndPipes(t *testing.T) {
	outer := folder(t, `
-- secret.py --
def secret(): pass
-- root/real/a.py --
def a(): pass
`)
	root := filepath.Join(outer, "root")
	for name, target := range map[string]string{
		"alias.py": "real/a.py", "escape.py": "../secret.py", "up": "..", "real/loop": "..",
		"self.py": "self.py", "dangling.py": "gone.py", ".gitignore": "../secret.py",
	} {
		check(os.Symlink(target, filepath.Join(root, name)))
	}
	for _, name := range []string{"pipe.py", "pipe", "Cargo.toml", ".editorconfig", "real/.gitignore"} {
		check(unix.Mkfifo(filepath.Join(root, name), 0o666))
	}
	w := must(workspace.Open(ctx, root, uncached))
	v := w.Latest()
	expect(t, describe(must(v.Symbols(everything)), cited), "a alias.py:1", "a real/a.py:1")
	expect(t, problems(v), "unreadable-file Cargo.toml", "unreadable-file dangling.py", "outside-workspace escape.py",
		"unreadable-file pipe.py", "unreadable-file self.py", "outside-workspace up")
	if all := strings.Join(dump(v), "\n"); strings.Contains(all, outer) {
		t.Errorf("an absolute path shows in %s", all)
	}

	write(root, "gone.py", "def back(): pass\n")
	check(os.Remove(filepath.Join(root, "real/a.py")))
	check(os.Symlink("../../secret.py", filepath.Join(root, "real/a.py")))
	expect(t, describe(must(must(w.View(ctx)).Symbols(everything)), cited), "back dangling.py:1", "back gone.py:1")
}

func TestOddNames(t *testing.T) {
	root := t.TempDir()
	write(root, "a b/é\n#[*].py", "x = 1\n")
	if err := os.WriteFile(filepath.Join(root, "caf\xe9.py"), nil, 0o666); err != nil {
		t.Skip("this file system takes only UTF-8 names")
	}
	v := viewOf(root)
	expect(t, paths(v), "a b/é\n#[*].py")
	expect(t, problems(v), "unreadable-file caf\uFFFD.py")
}
