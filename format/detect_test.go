package format_test

import (
	"fmt"
	"testing"

	"github.com/codinglanguage-mapper/mapper/format"
)

// configured lists the settings that are not defaults.
func configured(p format.GuidelineProfile) (settings []string) {
	add := func(name string, value any, source string) {
		if source != format.SourceDefault {
			settings = append(settings, fmt.Sprint(name, "=", value, " ", source))
		}
	}
	add("style", p.IndentStyle.Value, p.IndentStyle.Source)
	add("size", p.IndentSize.Value, p.IndentSize.Source)
	add("length", p.MaxLineLength.Value, p.MaxLineLength.Source)
	add("end", p.EndOfLine.Value, p.EndOfLine.Source)
	return settings
}

func TestDetect(t *testing.T) {
	for _, c := range []struct {
		name           string
		contents       files
		want, findings []string
	}{
		{name: "pyproject, then EditorConfig", contents: files{
			"a/x.py":           "",
			"a/pyproject.toml": "[project]\nname = 'a'\n",
			"pyproject.toml":   "[tool.black]\nline-length = 70\n[tool.ruff]\nline-length = 1_00\nindent-width = 2\nformat = { line-ending = 'cr-lf' }\n",
			".editorconfig":    "[*]\nindent_size = 8\n[*.py]\nindent_size = 3\n",
		}, want: []string{"size=3 .editorconfig:4", "length=100 pyproject.toml:4", "end=crlf pyproject.toml:6"}},
		{name: "ruff.toml wins and extends", contents: files{
			"a/x.py":           "",
			"a/pyproject.toml": "[tool.ruff]\nline-length = 50\n",
			"a/ruff.toml":      "extend = '../base.toml'\n[format]\nindent-style = 'tab'\nline-ending = 'auto'\n",
			"base.toml":        "extend = 'a/ruff.toml'\nline-length = 60\n",
		}, want: []string{"style=tab a/ruff.toml:3", "length=60 base.toml:2"}, findings: []string{"base.toml invalid-configuration 0:0-0:22"}},
		{name: "Black", contents: files{"x.py": "", "pyproject.toml": "[tool.black]\nline-length = 70\n"}, want: []string{"length=70 pyproject.toml:2"}},
		{name: "rustfmt saved as UTF-16", contents: files{
			"x.rs": "", ".rustfmt.toml": utf16LE("max_width = 70\r\nhard_tabs = true\r\nnewline_style = \"Windows\"\r\n"),
		}, want: []string{"style=tab .rustfmt.toml:2", "length=70 .rustfmt.toml:1", "end=crlf .rustfmt.toml:3"}},
		{name: "clang-format sections and inheritance", contents: files{
			"a/x.cpp":         "",
			"a/_clang-format": "BasedOnStyle: InheritParentConfig\nUseTab: ForIndentation\n",
			".clang-format":   "---\nBasedOnStyle: WebKit\n---\nLanguage: Java\nIndentWidth: 7\n---\nLanguage: Cpp\nColumnLimit: 90\n---\n",
		}, want: []string{"style=tab a/_clang-format:2", "size=4 .clang-format:2", "length=90 .clang-format:8"}},
		{name: "unset falls back to the formatter's file", contents: files{
			"a/x.rs": "", "rustfmt.toml": "max_width = 70\n", ".editorconfig": "[*]\nmax_line_length = 50\n", "a/.editorconfig": "[*]\nmax_line_length = unset\n",
		}, want: []string{"length=70 rustfmt.toml:1"}},
		{name: "a bad value keeps the one before, and is reported once", contents: files{
			"x.cs": "", "y.py": "", ".editorconfig": "[*]\nindent_size = 3\nindent_size = wide\nend_of_line = foo\nspelling_language = en\n[*.md]\nother = 1\n",
		}, want: []string{"size=3 .editorconfig:2"}, findings: []string{
			".editorconfig invalid-configuration 2:0-2:18", ".editorconfig invalid-configuration 3:0-3:17", ".editorconfig unsupported-property 4:0-4:22",
		}},
		{name: "malformed files", contents: files{
			"x.py": "", "x.cpp": "", "pyproject.toml": "[tool.ruff]\nline-length = \n", ".clang-format": "a: 1\nb: c: d\n", ".editorconfig/x": "",
		}, findings: []string{
			".clang-format invalid-configuration 1:0-1:7", ".editorconfig invalid-configuration 0:0-0:0", "pyproject.toml invalid-configuration 1:0-1:14",
		}},
		{name: "a file's own line ends", contents: files{"x.pas": "unit x;\nend.\n"}, want: []string{"end=lf observed"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, _ := open(t, c.contents, builtIn)
			report := must(g.Detect(t.Context(), all))
			equal(t, "settings", c.want, configured(report.Profiles[0]))
			equal(t, "findings", c.findings, summary(report))
		})
	}
}

func TestObservedHabits(t *testing.T) {
	for path, c := range map[string]struct {
		text string
		want format.Observed
	}{
		"a.py": {
			"class _Cart:\r\n  def add(self):\r\n    f(1,\r\n         2)\r\n  def addItem(self): ...\n",
			format.Observed{IndentStyle: "space", IndentSize: 2, EndOfLine: "mixed", TypeNames: "PascalCase", FunctionNames: "camelCase"},
		},
		"a.rs": {
			"struct Cart;\nfn add_item() {\n\tf();\n}\n",
			format.Observed{IndentStyle: "tab", EndOfLine: "lf", TypeNames: "PascalCase", FunctionNames: "snake_case"},
		},
		"a.dpr": {
			"program a;\r\ntype TCart = class end;\r\nprocedure AddItem;\r\nbegin\r\n   Exit;\r\nend;\r\nbegin\r\nend.\r\n",
			format.Observed{IndentStyle: "space", IndentSize: 3, EndOfLine: "crlf", TypeNames: "TPascalCase", FunctionNames: "PascalCase"},
		},
	} {
		g, _ := open(t, files{path: c.text}, builtIn)
		equal(t, path, c.want, must(g.Detect(t.Context(), all)).Profiles[0].Observed)
	}
}
