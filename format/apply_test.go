//go:build unix

package format_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

var (
	untidy = files{"a.py": "a \n", "sub/b.py": strings.Repeat("b \n", 2000)}
	tidy   = files{"a.py": "a\n", "sub/b.py": strings.Repeat("b\n", 2000)}
)

func TestApplyRefusesBeforeTouchingAnyFile(t *testing.T) {
	replaceByLink := func(root, path, moved string) {
		must(0, os.Rename(filepath.Join(root, path), moved))
		must(0, os.Symlink(moved, filepath.Join(root, path)))
	}
	type situation struct {
		root    string
		plan    *format.GuidelineReport
		options format.ApplyOptions
	}
	for _, c := range []struct {
		name   string
		want   error
		meddle func(*situation)
	}{
		{"no write", format.ErrWriteRequired, func(s *situation) { s.options.Write = false }},
		{"another plan", format.ErrStalePlan, func(s *situation) { s.options.PlanID = "plan:0" }},
		{"edited source", format.ErrStalePlan, func(s *situation) { put(s.root, files{"sub/b.py": "c \n"}) }},
		{"removed source", format.ErrStalePlan, func(s *situation) { must(0, os.Remove(filepath.Join(s.root, "sub/b.py"))) }},
		{"new EditorConfig", format.ErrStalePlan, func(s *situation) { put(s.root, files{"sub/.editorconfig": "[*]\n" + crlf}) }},
		{"new Ruff file", format.ErrStalePlan, func(s *situation) { put(s.root, files{"ruff.toml": "line-length = 9"}) }},
		{"altered bytes", format.ErrStalePlan, func(s *situation) { s.plan.Changes[1].Content = nil }},
		{"path above the root", format.ErrUnsafePath, func(s *situation) { s.plan.Changes[1].Path = "../b.py" }},
		{"absolute path", format.ErrUnsafePath, func(s *situation) { s.plan.Changes[1].Path = filepath.Join(s.root, "sub/b.py") }},
		{"linked file", format.ErrUnsafePath, func(s *situation) { replaceByLink(s.root, "sub/b.py", filepath.Join(s.root, "b.txt")) }},
		{"read-only file", format.ErrUnsafePath, func(s *situation) {
			must(0, os.Chmod(filepath.Join(s.root, "a.py"), 0o444))
		}},
		{"hard link", format.ErrUnsafePath, func(s *situation) {
			must(0, os.Link(filepath.Join(s.root, "a.py"), filepath.Join(s.root, "a.txt")))
		}},
		{"linked folder", format.ErrUnsafePath, func(s *situation) { replaceByLink(s.root, "sub", filepath.Join(s.root, "moved")) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, root := open(t, untidy, builtIn)
			s := &situation{root, must(g.Plan(t.Context(), all)), write}
			c.meddle(s)
			before := onDisk(root)
			if _, err := g.Apply(t.Context(), s.plan, s.options); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
			equal(t, "files", before, onDisk(root))
		})
	}
}

func TestApplyKeepsTheMode(t *testing.T) {
	g, root := open(t, untidy, builtIn)
	modes := map[string]os.FileMode{"a.py": 0o775, "sub/b.py": 0o640}
	for path, mode := range modes {
		must(0, os.Chmod(filepath.Join(root, path), mode))
	}
	equal(t, "files", tidy, formatted(t, g, root))
	for path, mode := range modes {
		equal(t, path, mode, must(os.Stat(filepath.Join(root, path))).Mode())
	}
}

func TestALinkDoesNotBlockThePlan(t *testing.T) {
	g, root := open(t, files{"a.py": "a \n", "target.txt": "b \n"}, builtIn)
	must(0, os.Symlink("target.txt", filepath.Join(root, "link.py")))
	must(g.Apply(t.Context(), must(g.Plan(t.Context(), all)), write))
	equal(t, "files", files{"a.py": "a\n", "target.txt": "b \n"}, onDisk(root))
}

// halfway is a context that acts when Apply consults it between replacing a.py and sub/b.py.
type halfway struct {
	context.Context
	root string
	act  func()
}

func (h halfway) Err() error {
	if string(must(os.ReadFile(filepath.Join(h.root, "a.py")))) == tidy["a.py"] {
		h.act()
	}
	return nil
}

func TestAnEditDuringApplySurvives(t *testing.T) {
	g, root := open(t, untidy, builtIn)
	edit := func() { put(root, files{"sub/b.py": "edited \n"}) }
	report, err := g.Apply(halfway{t.Context(), root, edit}, must(g.Plan(t.Context(), all)), write)
	equal(t, "error", `the plan is stale: "sub/b.py" has changed; only these files were changed: ["a.py"]`, fmt.Sprint(err))
	equal(t, "applied", []string{"a.py"}, report.Applied)
	equal(t, "files", files{"a.py": "a\n", "sub/b.py": "edited \n"}, onDisk(root))
}

const (
	mishapVariable = "FORMAT_TEST_MISHAP"
	nobody         = 65534
)

func TestMain(m *testing.M) {
	if mishap := os.Getenv(mishapVariable); mishap != "" {
		fmt.Print(applyWith(mishap))
		return
	}
	m.Run()
}

// applyWith runs in a process of its own, whose working folder is the root.
func applyWith(mishap string) error {
	if os.Getuid() == 0 && (mishap == "read-only folder" || mishap == "another user") {
		must(0, errors.Join(os.Chmod("..", 0o755), os.Chmod(".", 0o777), syscall.Setuid(nobody)))
	}
	ctx := context.Background()
	g := must(format.Open(ctx, ".", format.Options{NoNative: true, Workspace: workspace.Options{Cache: "off"}}))
	plan := must(g.Plan(ctx, all))
	switch mishap {
	case "kill":
		ctx = halfway{ctx, ".", func() { must(0, syscall.Kill(os.Getpid(), syscall.SIGKILL)); select {} }}
	case "full disk": // a size limit cuts a write short in the same way, and needs no privileges
		must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: 1000}))
	}
	_, err := g.Apply(ctx, plan, write)
	return err
}

func suffer(root, mishap string) string {
	child := exec.Command(must(os.Executable()))
	child.Dir, child.Env = root, append(os.Environ(), mishapVariable+"="+mishap)
	output, err := child.CombinedOutput()
	if err != nil {
		return string(output) + err.Error()
	}
	return string(output)
}

func TestAKillLeavesWholeFilesAndTheNextRunFinishes(t *testing.T) {
	g, root := open(t, untidy, builtIn)
	equal(t, "outcome", "signal: killed", suffer(root, "kill"))
	sources := onDisk(root)
	maps.DeleteFunc(sources, func(path, _ string) bool { return strings.HasSuffix(path, ".tmp") })
	equal(t, "files", files{"a.py": tidy["a.py"], "sub/b.py": untidy["sub/b.py"]}, sources)
	equal(t, "files after the next run", tidy, formatted(t, g, root))
}

func TestAFullDiskChangesNothing(t *testing.T) {
	_, root := open(t, untidy, builtIn)
	equal(t, "error", `cannot replace "sub/b.py": file too large; no file was changed`, suffer(root, "full disk"))
	equal(t, "files", untidy, onDisk(root))
}

func TestAReadOnlyFolderChangesNothing(t *testing.T) {
	_, root := open(t, untidy, builtIn)
	if os.Getuid() == 0 {
		for path := range untidy {
			must(0, os.Chown(filepath.Join(root, path), nobody, -1))
		}
	}
	must(0, os.Chmod(filepath.Join(root, "sub"), 0o555))
	t.Cleanup(func() { must(0, os.Chmod(filepath.Join(root, "sub"), 0o755)) })
	equal(t, "error", `cannot replace "sub/b.py": permission denied; no file was changed`, suffer(root, "read-only folder"))
	equal(t, "files", untidy, onDisk(root))
}
