//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// capped runs the program with at most 2 GiB of data and a minute of processor time. Work that is quadratic
// in these inputs would take hours, so the caps tell linear from not, however busy the machine is.
func capped(t *testing.T, files map[string]string, args ...string) []byte {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		check(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	run := exec.Command("sh", append([]string{"-c", `ulimit -d 2097152 && ulimit -t 60 && exec "$@"`, "sh", program}, args...)...)
	run.Dir = root
	var said strings.Builder
	run.Stderr = &said
	output, err := run.Output()
	if err != nil {
		t.Fatalf("%v: %.500s", err, &said)
	}
	return output
}

// wantProblems resolves every name in the files, and demands these problem codes and a good neighbour served.
func wantProblems(t *testing.T, files map[string]string, want ...string) {
	t.Helper()
	files["neighbour.pyi"] = "def served(): ...\n"
	var report struct {
		Overview workspace.Overview
		Problems []workspace.Problem
	}
	check(t, json.Unmarshal(capped(t, files, "doctor", "--resolve", "--format", "json"), &report))
	var got []string
	for _, problem := range report.Problems {
		got = append(got, problem.Code)
	}
	got = slices.Compact(got)
	if !slices.Equal(got, want) || report.Overview.Symbols == 0 {
		t.Errorf("got %d symbols and the problems %.500v, want %q", report.Overview.Symbols, fmt.Sprint(report.Problems), want)
	}
}

// A shape is a source in which the parts between "«" and "»" are repeated.
// In a repeated part, "§" is the number of the repetition and "¶" the next one. Elsewhere "§" is their count.
type shape string

func (s shape) repeat(count int) string {
	var text strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(string(s), "»", "«"), "«") {
		if i%2 == 0 {
			text.WriteString(strings.ReplaceAll(part, "§", fmt.Sprint(count)))
			continue
		}
		for n := range count {
			text.WriteString(strings.ReplaceAll(strings.ReplaceAll(part, "§", fmt.Sprint(n)), "¶", fmt.Sprint(n+1)))
		}
	}
	return text.String()
}

// dialect holds one language's shapes. In flat and nested, they are statements that go into frame.
type dialect struct {
	file, frame  string
	flat, nested map[string]shape
	declarations map[string]shape
}

var dialects = []dialect{{
	file:  "a.py",
	frame: "class A:\n def m(self) -> 'A': ...\ndef f(a: A):\n %s\n",
	flat: map[string]shape{
		"operands": "«a + »a", "calls": "a«.m()»", "else-ifs": "if a: pass«\n elif a: pass»",
		"locals": "v0 = a«; v¶ = v§»; v§.m()", "rebinding": "«a = a.m(); »", "arguments": "f(«a, »)",
	},
	nested: map[string]shape{"parentheses": "«(»a«)»", "generics": "v: «list[»A«]»", "lambdas": "«lambda: »a", "calls": "«f(»a«)»"},
	declarations: map[string]shape{
		"routines": "«def f§(): return f¶()\n»def f§(): ...\nf0().m()\n",
		"members":  "class A:\n« def m§(self): self.m§()\n»",
		"bases":    "class A0:\n def m(self): ...\n«class A¶(A§): ...\n»A§().m()\n",
	},
}, {
	file:  "a.rs",
	frame: "struct A; impl A { fn m(self) -> A { A } }\nfn f(a: A) -> A { %s; a }",
	flat: map[string]shape{
		"operands": "«a + »a", "calls": "a«.m()»", "else-ifs": "«if a {} else »{}",
		"locals": "let v0 = a«; let v¶ = v§»; v§.m()", "rebinding": "«let a = a.m(); »a", "arguments": "f(«a, »)",
	},
	nested: map[string]shape{
		"parentheses": "«(»a«)»", "generics": "let v: «Vec<»A«>»", "lambdas": "«|x| »a", "casts": "«(»a« as u8)»", "calls": "«f(»a«)»", "blocks": "«{»a«}»",
	},
	declarations: map[string]shape{
		"routines": "«fn f§() { f¶() }\n»",
		"members":  "struct A; impl A { «fn m§(&self) { self.m§() }\n» }",
		"bases":    "trait A0 { fn m(&self); }\n«trait A¶: A§ {}\n»fn f(a: &dyn A§) { a.m() }",
	},
}, {
	file:  "a.cs",
	frame: "class L<T> {} class A { A M() => this; A F(A a) { %s; return a; } }",
	flat: map[string]shape{
		"operands": "a = «a + »a", "calls": "a«.M()»", "else-ifs": "«if (a) {} else »F(a)",
		"locals": "var v0 = a«; var v¶ = v§»; v§.M()", "arguments": "F(«a, »a)",
	},
	nested: map[string]shape{
		"parentheses": "a = «(»a«)»", "generics": "«L<»A«>» v", "lambdas": "a = «x§ => »a", "casts": "a = «(A)»a", "calls": "«F(»a«)»", "blocks": "«{»«}»",
	},
	declarations: map[string]shape{
		"routines": "«class A§ { public static void F() => A¶.F(); }\n»",
		"members":  "class A { «void M§() => M§();\n» }",
		"bases":    "class A0 { public void M() {} }\n«class A¶ : A§ {}\n»class B { void F(A§ a) => a.M(); }",
	},
}, {
	file:  "a.pas",
	frame: "unit a; interface type L<T> = class end; TA = class function M: TA; virtual; abstract; end; implementation function F(a: TA): TA; begin %s end; end.",
	flat: map[string]shape{
		"operands": "a := «a + »a", "calls": "a«.M»", "else-ifs": "«if a then F(a) else »F(a)",
		"locals": "var v0 := a«; var v¶ := v§»; v§.M", "arguments": "F(«a, »a)",
	},
	nested: map[string]shape{
		"parentheses": "a := «(»a«)»", "generics": "var v: «L<»TA«>»", "casts": "a := «TA(»a«)»", "calls": "«F(»a«)»", "blocks": "«begin »«end »",
	},
	declarations: map[string]shape{
		"routines": "program a; procedure F0; begin end;\n«procedure F¶; begin F§ end;\n»begin end.",
		"members":  "program a; type TA = class «procedure M§;\n» end;\n«procedure TA.M§; begin M§ end;\n»begin end.",
		"bases":    "program a; type T0 = class M: Integer; end;\n«T¶ = class(T§) end;\n»var v: T§; begin v.M := 1 end.",
	},
}, {
	file:  "a.cpp",
	frame: "template <class T> struct L {}; struct A { A m(); }; A f(A a) { %s; return a; }",
	flat: map[string]shape{
		"operands": "«a + »a", "calls": "a«.m()»", "else-ifs": "«if (a) {} else »f(a)",
		"locals": "auto v0 = a«; auto v¶ = v§»; v§.m()", "arguments": "f(«a, »a)",
	},
	nested: map[string]shape{
		"parentheses": "a = «(»a«)»", "generics": "«L<»A«>» v", "casts": "a = «(A)»a", "calls": "«f(»a«)»", "blocks": "«{»«}»",
	},
	declarations: map[string]shape{
		"routines": "void f0();\n«void f¶() { f§(); }\n»",
		"members":  "struct A { «void m§();\n» };\n«void A::m§() { m§(); }\n»",
		"bases":    "struct A0 { void m(); };\n«struct A¶ : A§ {};\n»void f(A§ a) { a.m(); }",
	},
}}

func TestLongSourcesAreNotDeepOnes(t *testing.T) {
	t.Parallel()
	for _, d := range dialects {
		test := func(name, text string) {
			t.Run(d.file+"/"+name, func(t *testing.T) { wantProblems(t, map[string]string{d.file: text}) })
		}
		for name, s := range d.flat {
			test(name, fmt.Sprintf(d.frame, s.repeat(100_000)))
		}
		for name, s := range d.declarations {
			test(name, s.repeat(50_000))
		}
		statements := shape("«a.m();" + strings.Repeat(" ", 100) + "»a.m()")
		test("one line of 10 MB", fmt.Sprintf(d.frame, statements.repeat(100_000)))
	}
}

func TestNestingLimit(t *testing.T) {
	t.Parallel()
	for _, d := range dialects {
		for name, s := range d.nested {
			t.Run(d.file+"/"+name, func(t *testing.T) {
				wantProblems(t, map[string]string{d.file: fmt.Sprintf(d.frame, s.repeat(1000))})
				wantProblems(t, map[string]string{d.file: fmt.Sprintf(d.frame, s.repeat(1010))}, "limit-reached")
				wantProblems(t, map[string]string{d.file: fmt.Sprintf(d.frame, s.repeat(100_000))}, "limit-reached")
			})
		}
	}
}

func TestIncludeDepthLimit(t *testing.T) {
	t.Parallel()
	for main, form := range map[string][3]string{
		"a.cpp": {"#include \"1.h\"\n", "%d.h", "#include \"%d.h\"\n"},
		"a.dpr": {"program a; {$I 1.inc} begin end.", "%d.inc", "{$I %d.inc}"},
	} {
		chain := func(depth int) map[string]string {
			files := map[string]string{main: form[0], fmt.Sprintf(form[1], depth): "\n"}
			for i := 1; i < depth; i++ {
				files[fmt.Sprintf(form[1], i)] = fmt.Sprintf(form[2], i+1)
			}
			return files
		}
		wantProblems(t, chain(200))
		wantProblems(t, chain(201), "limit-reached")
	}
}

func TestFileSizeLimits(t *testing.T) {
	t.Parallel()
	padded := func(start string, size int) string { return start + strings.Repeat(" ", size-len(start)) }
	wantProblems(t, map[string]string{"a.py": padded("x = 1 #", 64<<20)})
	wantProblems(t, map[string]string{"a.py": padded("x = 1 #", 64<<20+1)}, "file-too-large")
	for name, start := range map[string]string{
		"pyproject.toml": "[project]\nname = 'a' #", "CMakeLists.txt": "project(a) #", "a.csproj": `<Project Sdk="Microsoft.NET.Sdk"/>`,
	} {
		wantProblems(t, map[string]string{name: padded(start, 16<<20)})
		wantProblems(t, map[string]string{name: padded(start, 16<<20+1)}, "file-too-large")
	}
	entry := `{"directory": ".", "file": "a.c", "command": "cc -c a.c"}`
	wantProblems(t, map[string]string{"a.c": "int a;", "compile_commands.json": "[" + strings.Repeat(entry+",\n", 17<<20/len(entry)) + entry + "]"})
}
