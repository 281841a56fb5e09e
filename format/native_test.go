//go:build unix

package format_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/workspace/tooltest"
)

// onlyOnPath makes scripts the only programs on PATH. They themselves still have the whole of it.
func onlyOnPath(t *testing.T, folder string, scripts files) {
	for name, script := range scripts {
		put(folder, files{name: "#!/bin/sh\nPATH='" + os.Getenv("PATH") + "'\n" + script + "\n"})
		must(0, os.Chmod(filepath.Join(folder, name), 0o755))
	}
	t.Setenv("PATH", folder)
}

func TestRealFormatters(t *testing.T) {
	for _, c := range []struct {
		name, tool    string
		before, after files // after has only the files that change
	}{
		{"Ruff keeps mark and line ends", "ruff", files{
			"a.py":        "\uFEFFdef f( a ):\r\n  return {'k':a}\r\n",
			"b/b.py":      "if a:\n    b = 'c'\n",
			"b/gen.py":    "x=1\n",
			"b/ruff.toml": "exclude = ['gen.py']\nindent-width = 8\n[format]\nquote-style = 'single'\n", "b/.editorconfig": "[*]\nindent_size = 2\n",
			"old.py": "# coding: latin-1\ns='\xe9'\n",
		}, files{
			"a.py": "\uFEFFdef f(a):\r\n    return {\"k\": a}\r\n", "b/b.py": "if a:\n  b = 'c'\n", "old.py": "# coding: latin-1\ns = \"\xe9\"\n",
		}},
		{"Black obeys the coding line", "black",
			files{"old.py": "# coding: latin-1\r\n\xe9=f(1,2)\r\n", ".editorconfig": "[*]\nmax_line_length = 10\n"},
			files{"old.py": "# coding: latin-1\r\n\xe9 = f(\r\n    1, 2\r\n)\r\n"}},
		{"Black gets its own settings and its hook's", "black", files{
			"a.py":           "f('a',  bbbb,)\nf('aaaaaaaaaa', b)\n",
			"pyproject.toml": "[tool.black]\nskip-string-normalization = true\n[tool.ruff]\nindent-width = 2\n",
			preCommit:        hooks("id: black, args: [-C, --line-length, '14']"),
		}, files{"a.py": "f('a', bbbb)\nf(\n    'aaaaaaaaaa',\n    b,\n)\n"}},
		{"Ruff formats Windows-1252", "ruff", files{"a.py": "s='caf\xe9\\n'\n"}, files{"a.py": "s = \"caf\xe9\\n\"\n"}},
		{"rustfmt takes the crate's edition and leaves modules alone", "rustfmt", files{
			"Cargo.toml": "[package]\nname = 'a'\nedition = '2015'\n", ".gitignore": "b.rs\n",
			"rustfmt.toml": "tab_spaces = 2\nbrace_style = 'SameLineWhere'\nwrap_comments = true\n",
			"src/lib.rs":   "mod b;\r\nextern fn f( async:u8 ){g(\"a \r\nb\");}\r\n", "src/b.rs": "fn  g(){}\n",
		}, files{"src/lib.rs": "mod b;\r\nextern \"C\" fn f(async: u8) {\r\n  g(\"a \r\nb\");\r\n}\r\n"}},
		{"clang-format sorts includes only when asked", "clang-format", files{
			"a.cpp":               "#include <b>\n#include <a>\nint  a; // \xe9\n",
			"based/a.cpp":         "#include <b>\n#include <a>\nint *f() { g(); h(); }\n",
			"based/.clang-format": "BasedOnStyle: Google\n", "based/.editorconfig": "[*]\nindent_size = 3\n",
			"sorted/a.cpp": "#include <b>\n#include <a>\n", "sorted/.clang-format": "SortIncludes: true\n",
			"lib/a.cpp": "int  a;\n", ".clang-format-ignore": "# not ours\nlib/*\n",
		}, files{
			"a.cpp":        "#include <b>\n#include <a>\nint a; // \xe9\n",
			"based/a.cpp":  "#include <b>\n#include <a>\nint* f() {\n   g();\n   h();\n}\n",
			"sorted/a.cpp": "#include <a>\n#include <b>\n",
		}},
		{"dotnet works on copies", "dotnet", files{
			"global.json": `{"sdk":{"version":"1.0.0"}}`, "b/.editorconfig": "[*]\nindent_style = tab\n",
			"A.cs": "class A\r\n{\r\nstring s=@\"\xe9 \r\n\";\r\n}\r\n", "b/A.cs": utf16LE("class B\n{\nint  b;\n}\n"),
		}, files{
			"A.cs": "class A\r\n{\r\n    string s = @\"\xe9 \r\n\";\r\n}\r\n", "b/A.cs": utf16LE("class B\n{\n\tint b;\n}\n"),
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			tooltest.Need(t, c.tool)
			if c.tool == "black" {
				onlyOnPath(t, t.TempDir(), files{"black": "exec '" + must(exec.LookPath("black")) + `' "$@"`})
			}
			g, root := open(t, c.before, format.Options{NativeTimeout: 5 * time.Minute})
			plan := must(g.Plan(t.Context(), all))
			equal(t, "obstacles", []format.GuidelineFinding{}, plan.Findings)
			equal(t, "files before Apply", c.before, onDisk(root))
			for _, change := range must(g.Apply(t.Context(), plan, write)).Changes {
				equal(t, "formatter", c.tool, change.Formatter)
			}
			want := maps.Clone(c.before)
			maps.Copy(want, c.after)
			equal(t, "files", want, onDisk(root))
		})
	}
}

func TestAFailingFormatterFallsBackToTheBuiltInOne(t *testing.T) {
	for _, c := range []struct{ name, script, reason string }{
		{"hangs", "sleep 600 & wait", "it did not finish within 50ms"},
		{"crashes", "kill -KILL $$", "it failed (signal: killed)"},
		{"complains", `cat; printf 'warning: x\nerror: \033%s\n' "$4" >&2; exit 2`, `it failed (exit status 2): "error: \x1ba.py"`},
		{"floods", "yes", "it printed far more than it was given"},
		{"prints nothing", "true", "it printed nothing"},
		{"prints bytes", `printf '\377\000'`, "it printed something that is not text"},
		{"prints rubbish", "echo 'def ('", "its output does not parse"},
		{"renames", "sed s/f\\(/g\\(/", "its output declares other symbols"},
		{"stops short", "head -n 2", "its output has other names or literals"},
		{"changes a string", "sed s/yes/no/", "its output has other names or literals"},
	} {
		t.Run(c.name, func(t *testing.T) {
			onlyOnPath(t, t.TempDir(), files{"ruff": c.script})
			var options format.Options
			if c.name == "hangs" {
				options.NativeTimeout = 50 * time.Millisecond
			}
			g, _ := open(t, files{"a.py": "def f(): \n    a('yes')\n    a()\n"}, options)
			equal(t, "findings", []string{"a.py native-formatter-failed 0:0-0:0", "a.py trailing-whitespace 0:8-0:9 fixable"}, summary(must(g.Audit(t.Context(), all))))
			plan := must(g.Plan(t.Context(), all))
			equal(t, "message", "ruff is not used for this file: "+c.reason, plan.Findings[0].Message)
			equal(t, "formatter", format.BuiltIn, plan.Changes[0].Formatter)
			equal(t, "content", "def f():\n    a('yes')\n    a()\n", string(plan.Changes[0].Content))
		})
	}
}

func TestANativeFormatterMakesFindingsFixable(t *testing.T) {
	onlyOnPath(t, t.TempDir(), files{"ruff": "sed 's/^  b/    b/'"})
	g, _ := open(t, files{"a.py": "if a:\n  b\n# " + strings.Repeat("c", 90) + "\n"}, format.Options{})
	equal(t, "formatters", []format.NativeFormatter{{Name: "ruff", Language: "python", Available: true}, {Name: "black", Language: "python"}}, g.NativeFormatters()[:2])
	equal(t, "findings", []string{"a.py indentation 1:0-1:2 fixable", "a.py line-length 2:88-2:92"}, summary(must(g.Audit(t.Context(), all))))
}

func TestNothingFromTheWorkspaceIsRun(t *testing.T) {
	g, root := open(t, files{"a.py": "a \n"}, format.Options{})
	onlyOnPath(t, filepath.Join(root, "bin"), files{"ruff": "exit 1"})
	linked := t.TempDir()
	must(0, os.Symlink(filepath.Join(root, "bin", "ruff"), filepath.Join(linked, "ruff")))
	t.Chdir(root)
	t.Setenv("PATH", os.Getenv("PATH")+":bin:"+linked)
	equal(t, "formatter", format.BuiltIn, must(g.Detect(t.Context(), all)).Profiles[0].Formatter)
	equal(t, "text", "a\n", formatted(t, g, root)["a.py"])
}
