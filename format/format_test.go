package format_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/tooltest"
)

type files = map[string]string

var (
	all     = workspace.Filter{}
	builtIn = format.Options{NoNative: true}
	write   = format.ApplyOptions{Write: true}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(root string, contents files) {
	for path, content := range contents {
		path = filepath.Join(root, path)
		must(0, os.MkdirAll(filepath.Dir(path), 0o755))
		must(0, os.WriteFile(path, []byte(content), 0o644))
	}
}

func onDisk(root string) files {
	found := files{}
	must(0, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			found[path] = string(must(os.ReadFile(filepath.Join(root, path))))
		}
		return err
	}))
	return found
}

func open(t *testing.T, contents files, options format.Options) (*format.CodingGuidelines, string) {
	root := t.TempDir()
	put(root, contents)
	options.Workspace.Cache = "off"
	g := must(format.Open(t.Context(), root, options))
	t.Cleanup(func() { must(0, g.Close()) })
	return g, root
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// summary gives each finding as "path rule start-end", and marks the fixable ones.
func summary(report *format.GuidelineReport) (lines []string) {
	for _, f := range report.Findings {
		line := fmt.Sprintf("%s %s %d:%d-%d:%d", f.Path, f.Rule, f.Range.Start.Line, f.Range.Start.Character, f.Range.End.Line, f.Range.End.Character)
		if f.Fixable {
			line += " fixable"
		}
		lines = append(lines, line)
	}
	return lines
}

// formatted applies the plan, demands that a second one is empty, and returns the files.
func formatted(t *testing.T, g *format.CodingGuidelines, root string) files {
	t.Helper()
	plan := must(g.Plan(t.Context(), all))
	equal(t, "obstacles", []format.GuidelineFinding{}, plan.Findings)
	must(g.Apply(t.Context(), plan, write))
	equal(t, "second patch", "", string(must(g.Patch(t.Context(), all))))
	return onDisk(root)
}

func utf16LE(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

const (
	lf        = "end_of_line = lf"
	crlf      = "end_of_line = crlf"
	cr        = "end_of_line = cr"
	noNewline = "insert_final_newline = false"
)

func TestBuiltInFormatter(t *testing.T) {
	for _, c := range []struct{ name, path, config, before, after string }{
		{"blanks and final newline", "a.py", "", "x = 1 \t\n  \n# c \ny = 2  ", "x = 1\n\n# c\ny = 2\n"},
		{"empty file", "a.py", "", "", ""},
		{"only blanks", "a.py", "", "  ", ""},
		{"page break", "a.py", "", "x = 1\n\f\n", "x = 1\n\f\n"},
		{"trimming off", "a.py", "trim_trailing_whitespace = false", "x = 1 ", "x = 1 \n"},
		{"no final newline", "a.py", noNewline, "x = 1 \n \n\n", "x = 1"},
		{"final newline after a backslash", "a.h", noNewline, "#define A \\\n\n", "#define A \\\n\n"},
		{"DOS end mark", "a.pas", "", "unit a; \r\nend.\r\n\x1a", "unit a;\r\nend.\r\n\x1a"},

		{"a default keeps CRLF", "a.py", "", "x = 1 \r\ny = 2", "x = 1\r\ny = 2\r\n"},
		{"a default keeps LF", "a.pas", "", "unit a; \nend.", "unit a;\nend.\n"},
		{"mixed ends follow the majority", "a.py", "", "a\nb\r\nc\r\nd\r", "a\r\nb\r\nc\r\nd\r\n"},
		{"a tie follows the default", "a.pas", "", "unit a;\nend.\r\n", "unit a;\r\nend.\r\n"},

		{"Python literals", "a.py", crlf, "s = '''a \n b\t\n''' \nf = f'''{x \n} \n'''\n", "s = '''a \r\n b\t\r\n'''\r\nf = f'''{x \r\n} \r\n'''\r\n"},
		{"Python reads CR as LF", "a.py", lf, "s = '''a \rb'''\r", "s = '''a \nb'''\n"},
		{"quotes in a comment", "a.py", "", "# ''' \nx = 1 \n", "# '''\nx = 1\n"},
		{"Python backslash", "a.py", "", "# a \\ \nx = 1 \n", "# a \\ \nx = 1\n"},

		{"Rust literals", "a.rs", lf, "const A: &str = \"a \r\nb\"; \r\nconst B: &str = r#\"\" \r\n\"#;\r\n", "const A: &str = \"a \nb\";\nconst B: &str = r#\"\" \n\"#;\n"},
		{"Rust lifetimes", "a.rs", "", "fn f<'a>( \nx: &'a u8) { '\"'; \n}\n", "fn f<'a>(\nx: &'a u8) { '\"';\n}\n"},
		{"Rust docs", "a.rs", "", "/// a  \n//// b \n/** /* c */ \n*/ \n/* /// d \n*/\nfn f() {}\n", "/// a  \n//// b\n/** /* c */ \n*/\n/* /// d\n*/\nfn f() {}\n"},
		{"CR does not end a Rust comment", "a.rs", lf, "// a\rfn f() {}\r\n", "// a\rfn f() {}\n"},
		{"Rust cannot have CR", "a.rs", cr, "// a\nfn f() {}\n", "// a\nfn f() {}\n"},

		{"C# keeps line ends in literals", "a.cs", crlf,
			"class A { \nstring a = @\"x \n\"; \nstring b = $\"\"\"\n {a} \n \"\"\";\n}\n",
			"class A {\r\nstring a = @\"x \n\";\r\nstring b = $\"\"\"\n {a} \n \"\"\";\r\n}\r\n"},
		{"C# literals do not vote", "a.cs", "", "class A { string a = @\"\n\n\n\"; }\r\n", "class A { string a = @\"\n\n\n\"; }\r\n"},
		{"C# directives", "a.cs", "", "#region it's \n#if NO \nvar a = @\" \n\"; \n#endif \n#endregion\n", "#region it's\n#if NO\nvar a = @\" \n\";\n#endif\n#endregion\n"},

		{"Delphi literals", "a.pas", lf, "const a = '''\r\n  x \r\n  '''; \r\n{ ''' \r\n}\r\n", "const a = '''\r\n  x \r\n  ''';\n{ '''\n}\n"},

		{"C++ raw strings", "a.cpp", crlf, "auto a = R\"x(a \n)\" \n)x\"; \nint b = 1'000; \n", "auto a = R\"x(a \r\n)\" \r\n)x\";\r\nint b = 1'000;\r\n"},
		{"C++ raw string in a macro", "a.cpp", "", "#if 0 \nauto a = R\"( \n)\"; \n#endif \n", "#if 0\nauto a = R\"( \n)\";\n#endif\n"},
		{"C++ backslashes", "a.cpp", crlf, "// a \\ \n#define A \\\n 1 \n#include <b> \n", "// a \\ \r\n#define A \\\r\n 1\r\n#include <b>\r\n"},

		{"UTF-8 mark", "a.cs", "", "\uFEFFclass É {} ", "\uFEFFclass É {}\n"},
		{"UTF-16", "a.cs", crlf, utf16LE("class A { \n}"), utf16LE("class A {\r\n}\r\n")},
		{"Windows-1252", "a.pas", "", "// \xe9\x81\xa0 \r\n", "// \xe9\x81\xa0\r\n"},
		{"charset converts nothing", "a.pas", "charset = utf-8", "// \xe9 \r\n", "// \xe9\r\n"},
		{"coding line", "a.py", "", "# coding: shift_jis\ns = '\x83\x5c' \n", "# coding: shift_jis\ns = '\x83\x5c'\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, root := open(t, files{".editorconfig": "[*]\n" + c.config, c.path: c.before}, builtIn)
			equal(t, c.path, c.after, formatted(t, g, root)[c.path])
		})
	}
}

func TestBytesThatCannotBeRestoredAreLeftAlone(t *testing.T) {
	loneSurrogate := utf16LE("// ") + "\x00\xd8" + utf16LE("a \n")[2:]
	g, _ := open(t, files{"a.cs": loneSurrogate}, builtIn)
	equal(t, "patch", "", string(must(g.Patch(t.Context(), all))))
	equal(t, "findings", []string{"a.cs not-formatted 0:0-0:0", "a.cs trailing-whitespace 0:5-0:6"}, summary(must(g.Audit(t.Context(), all))))
}

func TestAudit(t *testing.T) {
	for _, c := range []struct {
		name, path, config, text string
		want                     []string
	}{
		{"ranges count code points", "a.py", "max_line_length = 8\n" + lf, "\uFEFFé = '😀😀😀' \r\nb\r\nc", []string{
			"a.py line-length 0:8-0:10", "a.py trailing-whitespace 0:9-0:10 fixable", "a.py line-ending 0:10-1:0 fixable", "a.py final-newline 2:1-2:1 fixable",
		}},
		{"a tab is several columns", "a.py", "max_line_length = 8\nindent_style = tab", "if a:\n\tb = 12\n", []string{"a.py line-length 1:5-1:7"}},
		{"no limit", "a.py", "max_line_length = off", strings.Repeat("a", 500) + "\n", nil},
		{"Python indentation", "a.py", "", "if a:\n\tb\nif c:\n  d(1,\n     2)\nif e:\n        f = '''\n\t'''\n", []string{
			"a.py indentation 1:0-1:1", "a.py indentation 3:0-3:2", "a.py indentation 6:0-6:8",
		}},
		{"tabs", "a.cs", "indent_style = tab", "class A\n{\n    int a;\n\tint b =\n\t    1;\n \tint c;\n\t/*\n\t * d\n\t */\n}\n", []string{
			"a.cs indentation 2:0-2:4", "a.cs indentation 5:0-5:2",
		}},
		{"alignment is free", "a.cpp", "", "class A {\n public:\n  int f(int a,\n        int b);\n#  define B \\\n   1;\n  int c[2] = {\n       1};\n   int d;\n};\n", []string{
			"a.cpp indentation 8:0-8:3",
		}},
		{"Delphi", "a.dpr", "", "begin\n    A;\n   B(1,\n     2);\nend.\n", []string{"a.dpr indentation 1:0-1:4", "a.dpr indentation 2:0-2:3"}},
		{"a condition may nest", "a.dpr", "", "begin\n  {$IFDEF A}\n    B;\n  {$ENDIF}\nend.\n", nil},
		{"blank after a backslash", "a.cpp", "", "// a \\ \nint b;\n", []string{"a.cpp trailing-whitespace 0:6-0:7"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, _ := open(t, files{".editorconfig": "[*]\n" + c.config, c.path: c.text}, builtIn)
			equal(t, "findings", c.want, summary(must(g.Audit(t.Context(), all))))
		})
	}
}

func TestGitAppliesThePatch(t *testing.T) {
	tooltest.Need(t, "git")
	contents := files{
		".editorconfig": "[*]\nend_of_line = crlf", "with space.py": "a \nb", "größe.py": "a\rb \r", "blank.py": " ",
		"wide.cs": utf16LE("class A { \n}"), "old/page.pas": "// \xe9 \n", "marked.rs": "\uFEFF// a \n",
	}
	if os.PathSeparator == '/' {
		contents["odd\t\"name\n.py"] = "a \n"
	}
	g, root := open(t, contents, builtIn)
	other := t.TempDir()
	put(other, contents)
	git := exec.Command("git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
	git.Dir, git.Stdin = other, strings.NewReader(string(must(g.Patch(t.Context(), all))))
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	equal(t, "files after Patch", contents, onDisk(root))
	equal(t, "patched files", formatted(t, g, root), onDisk(other))
}

func TestAnyTextSettlesInOneRunAndLosesOnlyWhiteSpace(t *testing.T) {
	contents := files{}
	for folder, config := range []string{"", lf, crlf, cr, noNewline} {
		contents[fmt.Sprint(folder, "/.editorconfig")] = "[*]\n" + config
		for _, name := range []string{"a.py", "a.rs", "a.cs", "a.pas", "a.cpp"} {
			contents[fmt.Sprint(folder, "/", name)] = ""
		}
	}
	g, _ := open(t, contents, builtIn)
	var paths []string
	for _, profile := range must(g.Detect(t.Context(), all)).Profiles {
		paths = append(paths, profile.Path)
	}
	pieces := strings.Split("a| |\t|\n|\r\n|\r|\\|'|\"|'''|\"\"\"|@\"|R\"(|)\"|//|///|/*|*/|#|{|}|é", "|")
	visible := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "").Replace
	rapid.Check(t, func(r *rapid.T) {
		path := rapid.SampledFrom(paths).Draw(r, "path")
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(r, "pieces"), "")
		once, _, firstErr := g.FormatText(t.Context(), path, text)
		twice, _, err := g.FormatText(t.Context(), path, once)
		if err = errors.Join(firstErr, err); err != nil || once != twice || visible(once) != visible(text) {
			r.Fatalf("%q became %q, then %q (%v)", text, once, twice, err)
		}
	})
}

func TestUnsavedTextNeverReachesAPlan(t *testing.T) {
	root := t.TempDir()
	put(root, files{".editorconfig": "[*]\n" + crlf, "saved.py": "a \n"})
	ws := must(workspace.Open(t.Context(), root, workspace.Options{Cache: "off"}))
	ws.SetOverlay("saved.py", "unsaved \n")
	ws.SetOverlay("new.py", "b \n")
	g := format.New(ws, builtIn)

	text, _, err := g.FormatText(t.Context(), "new.py", "b \n")
	equal(t, "buffer", "b\r\n", must(text, err))
	plan := must(g.Plan(t.Context(), all))
	equal(t, "changes", 1, len(plan.Changes))
	equal(t, "content", "a\r\n", string(plan.Changes[0].Content))
}
