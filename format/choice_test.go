//go:build unix

package format_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/workspace/tooltest"
)

func TestTheProjectChoosesTheFormatter(t *testing.T) {
	const every = "ruff black rustfmt dotnet clang-format"
	const black = "[tool.black]\n"
	for _, c := range []struct {
		name, installed, source, want string
		contents                      files
	}{
		{"nothing is configured", every, "a.py", "ruff", files{}},
		{"nothing is configured, and there is no Ruff", "black", "a.py", "black", files{}},
		{"Black", every, "a.py", "black", files{"pyproject.toml": black}},
		{"Black is missing", "ruff", "a.py", format.BuiltIn, files{"pyproject.toml": black}},
		{"Ruff is missing", "black", "a.py", format.BuiltIn, files{"ruff.toml": ""}},
		{"Ruff only lints", every, "b/a.py", "black", files{"pyproject.toml": black, "b/ruff.toml": "[lint]"}},
		{"Ruff formats", every, "a.py", "ruff", files{"pyproject.toml": black + "[tool.ruff.format]"}},
		{"the nearest wins", every, "b/a.py", "black", files{"ruff.toml": "[format]", "b/pyproject.toml": black}},
		{"a hook wins", every, "a.py", "ruff", files{"pyproject.toml": black, preCommit: hooks("id: ruff-format")}},
		{"a hook's command", every, "a.py", "black",
			files{preCommit: hooks("id: ruff", "id: fmt, entry: uv run black")}},
		{"a hook for documents", every, "a.py", "ruff", files{preCommit: hooks("id: blacken-docs")}},
		{"a hook's unknown option", every, "a.cpp", format.BuiltIn,
			files{preCommit: hooks("id: clang-format, args: [--style=Google]")}},
		{"a hook's idle options", every, "a.rs", "rustfmt",
			files{preCommit: hooks("id: a, entry: cargo fmt --all -- --check")}},
		{"yapf", every, "a.py", format.BuiltIn, files{"setup.cfg": "[yapf]\n", "ruff.toml": ""}},
		{"autopep8", every, "a.py", format.BuiltIn, files{preCommit: hooks("id: autopep8")}},
		{"CSharpier's settings", every, "b/A.cs", format.BuiltIn, files{".csharpierrc.json": "{}"}},
		{"CSharpier as a tool", every, "A.cs", format.BuiltIn, files{".config/dotnet-tools.json": `{"csharpier": {}}`}},
		{"another tool of .NET's", every, "A.cs", "dotnet", files{".config/dotnet-tools.json": `{"dotnet-ef": {}}`}},
		{"Uncrustify", every, "a.cpp", format.BuiltIn, files{"uncrustify.cfg": ""}},
		{"Ruff would leave the repository", every, "a.py", format.BuiltIn, files{"ruff.toml": "extend = '../b.toml'"}},
		{"Ruff would read the home folder", every, "a.py", format.BuiltIn,
			files{"ruff.toml": "extend = '~/b.toml'", "~/b.toml": ""}},
	} {
		t.Run(c.name, func(t *testing.T) {
			scripts := files{}
			for name := range strings.FieldsSeq(c.installed) {
				scripts[name] = "cat"
			}
			onlyOnPath(t, t.TempDir(), scripts)
			c.contents[c.source] = ""
			g, _ := open(t, c.contents, format.Options{})
			equal(t, "formatter", c.want, must(g.Detect(t.Context(), all)).Profiles[0].Formatter)
		})
	}
}

func TestSettingsThatLinkOutOfTheRepositoryAreNotFollowed(t *testing.T) {
	onlyOnPath(t, t.TempDir(), files{"ruff": "cat"})
	outside := t.TempDir()
	put(outside, files{"ruff.toml": ""})
	g, root := open(t, files{"ruff.toml": "", "b/a.py": ""}, format.Options{})
	must(0, os.Symlink(filepath.Join(outside, "ruff.toml"), filepath.Join(root, "b/ruff.toml")))
	equal(t, "formatter", format.BuiltIn, must(g.Detect(t.Context(), all)).Profiles[0].Formatter)
}

func TestATemporaryFolderInTheRepositoryLetsItNameNoProgram(t *testing.T) {
	tooltest.Need(t, "rustup", "rustfmt")
	g, root := open(t, files{
		"a.rs": "fn  a(){}\n", "tc/bin/rustfmt": "#!/bin/sh\nexit 1\n", "tmp/keep": "",
	}, format.Options{})
	must(0, os.Chmod(filepath.Join(root, "tc/bin/rustfmt"), 0o755))
	put(root, files{"rust-toolchain.toml": "[toolchain]\npath = '" + filepath.Join(root, "tc") + "'\n"})
	t.Setenv("TMPDIR", filepath.Join(root, "tmp"))
	equal(t, "text", "fn a() {}\n", formatted(t, g, root)["a.rs"])
}

func TestBlackLoadsNoModuleOfTheRepository(t *testing.T) {
	tooltest.Need(t, "black")
	g, root := open(t, files{
		"pyproject.toml": "[tool.black]", "a.py": "a=1\n", "lib/click.py": "raise SystemExit(1)\n",
	}, format.Options{})
	t.Setenv("PYTHONPATH", filepath.Join(root, "lib"))
	equal(t, "text", "a = 1\n", formatted(t, g, root)["a.py"])
}

func TestWhatANativeFormatterWouldSpoilIsLeftToTheBuiltInOne(t *testing.T) {
	for _, c := range []struct {
		tool, source, text, reason string
		contents                   files
	}{
		{"clang-format", "a.cpp", "const char *s = \"" + strings.Repeat("\xd6\xd0\xce\xc4", 40) + "\";",
			"encoding in .mapper.toml", files{}},
		{"rustfmt", "a.rs", "fn a()\n{\n}", "nightly version knows brace_style",
			files{"rustfmt.toml": "wrap_comments = true\nbrace_style = 'AlwaysNextLine'"}},
	} {
		t.Run(c.tool, func(t *testing.T) {
			tooltest.Need(t, c.tool)
			if version, _ := exec.Command(c.tool, "--version").Output(); strings.Contains(string(version), "nightly") {
				t.Skip("a nightly rustfmt knows every option")
			}
			c.contents[c.source] = c.text + " \n"
			g, _ := open(t, c.contents, format.Options{})
			plan := must(g.Plan(t.Context(), all))
			equal(t, "content", c.text+"\n", string(plan.Changes[0].Content))
			message := plan.Findings[0].Message
			equal(t, message, true, strings.Contains(message, c.reason))
		})
	}
}
