package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/codinglanguage-mapper/mapper/lsp"
	"github.com/codinglanguage-mapper/mapper/lsp/client"
)

// Elsewhere, scripts/try-windows runs these tests under Wine.

// tempDir is t.TempDir, which fails under Wine 8 as it removes the folder.
func tempDir(t *testing.T) string {
	folder, err := os.MkdirTemp("", "Mapper")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	return folder
}

func windowsProject(t *testing.T) string {
	root := tempDir(t)
	for path, content := range map[string]string{
		"pyproject.toml":   "[tool.pytest.ini_options]\npythonpath = [\"Src\"]\n",
		"Src/a.py":         "def f():\n    pass\n",
		"Src/Sub/b.py":     "from a import f\ndef g(): f() \n",
		"Src/[Été] x/c.py": "from a import f\ndef h(): f() \n",
	} {
		check(t, os.MkdirAll(filepath.Join(root, filepath.Dir(path)), 0o755))
		check(t, os.WriteFile(filepath.Join(root, path), []byte(content), 0o644))
	}
	return root
}

func outputIn(folder, input string, args ...string) string {
	command := exec.Command(program, args...)
	command.Dir = folder
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Sprint(string(output), err)
	}
	return string(output)
}

func TestWindowsPathsHaveBackslashesAndNoCase(t *testing.T) {
	root := windowsProject(t)
	lower := strings.ToLower(root)
	onlyB := "1, complete\n  Src/Sub/b.py:2"
	for _, test := range []struct{ command, want string }{
		{`trace|callers|f|--path|Src\Sub`, onlyB},
		{`trace|callers|f|--path|.\src\SUB\`, onlyB},
		{`trace|callers|f|--path|**\sub\*.PY`, onlyB},
		{`trace|callers|f|--path|` + lower + `\src\sub`, onlyB},
		{`trace|callers|f|--path|!src\[été] X`, onlyB},
		{`trace|callers|f|--exclude|src\*\C.py`, "  Src/Sub/b.py:2 g: def g(): f()\n$"},
		{`trace|callees|src\sub\B.py:2`, "callees of g"},
		{`trace|callees|SUB\b.py:2`, "callees of g"},
		{`trace|callees|` + lower + `\src\sub\b.py:2`, "callees of g"},
		{`trace|callees|Q:\elsewhere\src\sub\b.py:2`, "callees of g"},
		{`outline|sub\B.PY`, "Src/Sub/b.py (python"},
		{`outline|src\A.py|--format|json`, `"citation":"Src/a.py:1"`},
		{`find|f|--root|src\A.PY`, "a.py:1"},
		{`map|src\sub`, "Src/a.py:1"},
		{`view|--layer|files|--query|src\sub`, "Src/Sub/b.py"},
		{`view|--layer|file|--query|src\A.py`, "`Src/a.py`: python"},
		{`guidelines|audit|src\sub`, "Audited 1 file: 1 finding"},
	} {
		// From the root a path is found on the disk, and from elsewhere in the index.
		args := strings.Split(test.command, "|")
		outputs := []string{outputIn(root, "", args...)}
		if !strings.Contains(test.command, "--root") && !strings.Contains(test.command, "[") {
			outputs = append(outputs, outputIn(tempDir(t), "", append(args, "--root", lower)...))
		}
		for _, output := range outputs {
			if !strings.Contains(output+"$", test.want) || strings.Contains(output, "c.py") && args[0] == "trace" {
				t.Errorf("%s:\n%s", test.command, output)
			}
		}
	}
	request := `{"action":"find","query":"g","file_id":"src\\sub\\B.py","paths":["SRC\\sub\\"]}`
	if output := outputIn(root, request, "worker"); !strings.Contains(output, `"citation":"Src/Sub/b.py:2"`) {
		t.Error(output)
	}
}

func TestWindowsURIsHaveNoCase(t *testing.T) {
	ours, theirs := net.Pipe()
	served := make(chan error)
	go func() { served <- lsp.Serve(t.Context(), theirs, theirs, lsp.Options{}) }()
	editor, err := client.Start(t.Context(), ours, windowsProject(t), client.Options{})
	check(t, err)
	// VS Code writes the drive as c%3A.
	uri := strings.ToLower(string(editor.URI("Src/a.py")))
	uri = "file:" + strings.Replace(strings.TrimPrefix(uri, "file:"), ":", "%3A", 1)
	document := client.Object{"uri": uri, "text": "\n\ndef f(): pass\n"}
	check(t, editor.Notify(t.Context(), "textDocument/didOpen", client.Object{"textDocument": document}))
	var found []client.Location
	use := editor.At("SRC/sub/B.py", client.Position{Line: 1, Character: 9})
	check(t, editor.Call(t.Context(), "textDocument/definition", use, &found))
	if len(found) != 1 || string(found[0].URI) != uri || found[0].Range.Start.Line != 2 {
		t.Errorf("the definition is not in the buffer: %v", found)
	}
	check(t, editor.Stop(t.Context()))
	check(t, <-served)
}

func TestWindowsSeesAChangeThatKeepsSizeAndTime(t *testing.T) {
	root := windowsProject(t)
	t.Setenv("CODINGLANGUAGE_MAPPER_CACHE", tempDir(t))
	path, fixed := filepath.Join(root, "Src", "a.py"), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, name := range []string{"first", "other"} {
		check(t, os.WriteFile(path, []byte("def "+name+"(): pass\n"), 0o644))
		check(t, os.Chtimes(path, fixed, fixed))
		time.Sleep(2500 * time.Millisecond) // A newer stamp is never trusted.
		if output := outputIn(root, "", "find", name); !strings.Contains(output, "def "+name) {
			t.Error(output)
		}
	}
}
