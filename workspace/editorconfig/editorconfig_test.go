package editorconfig_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/codinglanguage-mapper/mapper/workspace/editorconfig"
)

func resolver(files map[string]string) *editorconfig.Resolver {
	return editorconfig.NewResolver(editorconfig.Name, func(path string) (string, bool) {
		text, found := files[path]
		return text, found
	})
}

func TestGlobs(t *testing.T) {
	for _, c := range []struct{ glob, matching, other string }{
		{"*", "a.py deep/er/b", ""},
		{"*.py", "a.py deep/a.b.py", "a.pyi a.PY apy"},
		{"*.{cs,vb}", "a.cs x/b.vb", "a.csx acs"},
		{"Makefile", "Makefile x/Makefile", "aMakefile"},
		{"src/*.rs", "src/a.rs", "src/x/a.rs x/src/a.rs"},
		{"/src/**.rs", "src/a.rs src/x/a.rs", "a.rs"},
		{"a/**/z.c", "a/z.c a/b/c/z.c", "az.c"},
		{"[!a-c]?.h", "dx.h", "ax.h d.h"},
		{"{one,t{wo,hree}}.pas", "one.pas three.pas", "t.pas"},
		{"v{-3..1000000000}.c", "v-3.c v0.c v999999999.c", "v-4.c v007.c v1000000001.c v.c"},
		{"größe.*", "größe.py", "grosse.py"},
	} {
		r := resolver(map[string]string{".editorconfig": "[" + c.glob + "]\nhit = yes"})
		for want, paths := range map[string]string{"yes": c.matching, "": c.other} {
			for path := range strings.FieldsSeq(paths) {
				if got := r.Value(path, "hit"); got != want {
					t.Errorf("[%s] on %s: got %q, want %q", c.glob, path, got, want)
				}
			}
		}
	}
}

func TestPrecedenceAndPlaces(t *testing.T) {
	r := resolver(map[string]string{
		".editorconfig":        "[*]\nindent_size = 8\ncharset = latin1\n[*.py]\nIndent_Size = 4\n[*]\nnote = A;b # c\\\nend_of_line = LF",
		"a/.editorconfig":      "\uFEFF[*.py]\r\ncharset = UNSET\rindent_style = tab\r\n",
		"a/own/.editorconfig":  "ROOT = True\n[*]\nindent_style = tab\ntab_width = 3",
		"a/else/.editorconfig": "[*]\nindent_size = 1",
	})
	for path, want := range map[string][]string{
		"a/b/x.py": {
			"indent_size=4 .editorconfig:4", "charset=unset a/.editorconfig:1", `note=A;b # c\ .editorconfig:6`,
			"end_of_line=lf .editorconfig:7", "indent_style=tab a/.editorconfig:2", "tab_width=4 .editorconfig:4",
		},
		"a/own/x.py": {
			"indent_style=tab a/own/.editorconfig:2", "tab_width=3 a/own/.editorconfig:3", "indent_size=3 a/own/.editorconfig:3",
		},
	} {
		var got []string
		for _, p := range editorconfig.Imply(editorconfig.Merge(r.Assignments(path))) {
			got = append(got, fmt.Sprintf("%s=%s %s:%d", p.Name, p.Value, p.Path, p.Line))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
	if got := r.Value("a/x.py", "charset"); got != "" {
		t.Errorf("an unset charset is %q", got)
	}
}

func TestMalformedLinesCostOnlyThemselves(t *testing.T) {
	r := resolver(map[string]string{".editorconfig": "early = 1\n[*]\njunk\nsize = 1\n[*.py\nsize = 2\n[[z-a]]\nsize = 3\n[a[]\nsize = 4"})
	if got := r.Value("a.py", "size"); got != "1" {
		t.Errorf("size is %q, want 1", got)
	}
	var lines []int
	for _, problem := range r.Files("a.py")[0].Problems {
		lines = append(lines, problem.Line)
	}
	if diff := cmp.Diff([]int{0, 2, 4, 6, 8}, lines); diff != "" {
		t.Errorf("lines with problems (-want +got):\n%s", diff)
	}
}
