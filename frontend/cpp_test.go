package frontend_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// folder is a set of files that include each other by their paths.
type folder map[string]string

func (f folder) Find(_, name string, _ bool) []string {
	if _, ok := f[name]; ok {
		return []string{name}
	}
	return nil
}

func (f folder) Text(path string) (string, bool) {
	text, ok := f[path]
	return text, ok
}

func (f folder) reader(sources ...string) *frontend.Reader {
	return frontend.NewReader(tree.Cpp, frontend.Config{Includer: f, Sources: sources})
}

func (f folder) detail(path string) *tree.File { return f.reader().Detail(path, f[path]) }

func activeNames(file *tree.File) (names []string) {
	for _, decl := range file.Decls {
		if !decl.Inactive && decl.Kind != tree.Macro {
			names = append(names, file.Spelling(decl.Word))
		}
	}
	return names
}

func TestHeaderIsReadAsItsFirstSourceIncludesIt(t *testing.T) {
	files := folder{
		"a.cpp":    "int unrelated;",
		"b.cpp":    "#define NAME from_b\n#include \"shared.h\"\n#undef NAME\n#define NAME too_late",
		"c.cpp":    "#define NAME from_c\n#include \"shared.h\"\n#include \"late.h\"",
		"shared.h": "#pragma once\nint NAME;",
		"late.h":   "int NAME;",
		"alone.h":  "int NAME;",
	}
	reader := files.reader("a.cpp", "b.cpp", "c.cpp")
	var readers sync.WaitGroup
	for header, want := range map[string]string{"shared.h": "from_b", "late.h": "from_c", "alone.h": "NAME"} {
		readers.Go(func() {
			if got := activeNames(reader.Outline(header, files[header])); !slices.Equal(got, []string{want}) {
				t.Errorf("%s declares %q, want %s", header, got, want)
			}
		})
	}
	readers.Wait()
}

func TestDirectivesDigestIgnoresCode(t *testing.T) {
	digest := func(text string) uint64 { return folder{"a.h": text}.detail("a.h").Directives }
	if digest("#define A 1\nint a;") != digest("int b;\n\n#define A 1 // one") {
		t.Error("moving a directive changed the digest")
	}
	if digest("#define A 1") == digest("#define A 2") {
		t.Error("changing a macro kept the digest")
	}
}

func TestMacroUsesNameTheirDefinitions(t *testing.T) {
	file := folder{
		"log.h": "#define TWICE(x) x + x\n#define LOG(x)\n#undef LOG\n#define LOG(x) ignore()",
		"a.cpp": "#include \"log.h\"\n#ifdef LOG\nvoid f() { TWICE(kept); LOG(dropped.part); }\n#endif",
	}.detail("a.cpp")
	var got []string
	for n := range file.Root().Subtree() {
		switch {
		case n.Kind() == tree.MacroCall:
			got = append(got, fmt.Sprintf("%s:%s in %q", n.Child(role.Path).Text(), n.Child(role.Label).Text(), n.Ancestor(tree.Function).Text()))
		case n.Kind() == tree.Ident && n.Role() != role.Name && !n.Is(tree.Synthetic):
			got = append(got, n.Text())
		}
	}
	want := []string{"kept", `log.h:0 in "f"`, "TWICE", `log.h:2 in "f"`, "LOG", "dropped", "part", `log.h:2 in ""`, "LOG"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestInactiveAccessLabelChangesNothing(t *testing.T) {
	file := folder{"a.cpp": "class A {\n#ifdef TESTING\npublic:\n#endif\nint secret; };"}.detail("a.cpp")
	if got := file.Decls[1].Modifiers; got != mod.Private {
		t.Errorf("the field is %s, want private", got)
	}
}

func TestBombsReachALimit(t *testing.T) {
	doubling, files := "#define M0 1 + 1\n", folder{"itself": "#include \"itself\""}
	for i := range 60 {
		doubling += fmt.Sprintf("#define M%d M%d + M%d\n", i+1, i, i)
		files[fmt.Sprint("h", i)] = strings.Repeat(fmt.Sprintf("#include \"h%d\"\n", i+1), 2)
	}
	for name, text := range map[string]string{
		"macro":     doubling + "int x = M60;",
		"condition": doubling + "#if M60\n#endif",
		"paste":     "#define P(x) Q(x)\n#define Q(x) x##x\n" + strings.Repeat("P(", 60) + "a" + strings.Repeat(")", 60),
		"cycle":     "#include \"itself\"",
		"include":   "#include \"h0\"",
		"fragment":  "struct A {\n#include \"h0\"\n};",
		"nesting":   "int x = " + strings.Repeat("(", 2000),
	} {
		file := files.reader().Detail("a.cpp", "int before;\n"+text)
		if len(file.Problems) != 1 || file.Problems[0].Code != tree.LimitReached || activeNames(file)[0] != "before" {
			t.Errorf("%s: got problems %v and declarations %q", name, file.Problems, activeNames(file))
		}
	}
}

func TestLongCppChainsAreNotNesting(t *testing.T) {
	for _, link := range []string{"a + ", "a < ", "a = ", "a ? b : ", "a.b(c).", "a::", "if (a) b; else "} {
		text := "void f() { " + strings.Repeat(link, 100_000) + "z; }"
		if problems := (folder{"a.cpp": text}).detail("a.cpp").Problems; len(problems) > 0 {
			t.Errorf("a chain of %q: %v", link, problems[0])
		}
	}
}
