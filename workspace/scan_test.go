package workspace_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

func touch(t *testing.T, paths string) string {
	root := t.TempDir()
	for path := range strings.FieldsSeq(paths) {
		write(root, path, "")
	}
	return root
}

func TestFoldersAreSkippedByEvidence(t *testing.T) {
	v := viewOf(touch(t, `
		crate/Cargo.toml crate/target/out.rs crate/src/target/mod.rs crate/src/bin/tool.rs
		app/App.csproj app/obj/Made.cs app/Bin/Made.cs tools/obj/Mesh.cs
		env/pyvenv.cfg env/lib/site.py lib/env/reader.py
		py/setup.cfg py/build/lib/copy.py py/src/build/pages.py
		out/CMakeCache.txt out/config.h inplace/CMakeCache.txt inplace/CMakeLists.txt inplace/main.c
		node_modules/x/gyp.py .git/hooks/hook.py`))
	expect(t, paths(v), "crate/src/bin/tool.rs", "crate/src/target/mod.rs", "inplace/main.c", "lib/env/reader.py", "py/src/build/pages.py", "tools/obj/Mesh.cs")
	expect(t, skipped(v), "build-output: app/Bin/ app/obj/ crate/target/ out/ py/build/", "dependencies: env/ node_modules/")
}

func TestIgnoreFilesAndSettings(t *testing.T) {
	root := touch(t, `a.gen.py keep.gen.py made/api.py made/other.py sub/local.py sub/b.gen.py local.py
		old/x.py old/y.py node_modules/ours/z.py node_modules/theirs/z.py nested/.git/HEAD nested/c.gen.py notes.go`)
	write(root, ".gitignore", "\xef\xbb\xbf*.gen.py\r\n!keep.gen.py\r\nmade/\r\n")
	write(root, "sub/.gitignore", "/local.py\n!b.gen.py\n")
	write(root, ".mapper.toml", `exclude = ["old/"]`+"\n"+`include = ["made/api.py", "node_modules/ours", "old/x.py"]`)
	v := must(workspace.Open(ctx, root, workspace.Options{Cache: "off", Excludes: []string{"./local.py"}})).Latest()

	expect(t, paths(v), "keep.gen.py", "made/api.py", "nested/c.gen.py", "node_modules/ours/z.py", "sub/b.gen.py")
	expect(t, skipped(v), "dependencies: node_modules/theirs/", "excluded: local.py old/", "gitignore: a.gen.py made/other.py sub/local.py")
	expect(t, []string{fmt.Sprint(v.Overview().Unread)}, "map[go:1]")
	if _, err := v.File("old/y.py"); !errors.Is(err, workspace.ErrFileNotFound) || !strings.Contains(err.Error(), "excluded") {
		t.Errorf("an excluded file gives %v", err)
	}
}

func TestHeadersWithNoExtension(t *testing.T) {
	expect(t, paths(view(t, `
-- vector --
// <vector> -*- C++ -*-
-- Dense --
/* Licence. */
#ifndef DENSE
#define DENSE
#endif
-- span --
#pragma once
-- Makefile --
# ifndef is a word of make, and pragma once is not
all:
-- LICENSE --
Free.
`)), "Dense", "span", "vector")
}

func TestLanguageSelection(t *testing.T) {
	root := touch(t, "a.PY b.rs Cargo.toml c.Cs")
	v := must(workspace.Open(ctx, root, workspace.Options{Cache: "off", Languages: []workspace.Language{"Python", "c#"}})).Latest()
	expect(t, paths(v), "a.PY", "c.Cs")
	expect(t, skipped(v), "language-not-selected: b.rs")
}

func TestBadSettingsAreNamed(t *testing.T) {
	for settings, want := range map[string]string{
		"\nexlude = []":                       `.mapper.toml:2: unknown setting "exlude"`,
		`exclude = "a"`:                       ".mapper.toml:1: the value has the wrong type",
		"[cpp":                                ".mapper.toml:1: ",
		`encoding = "klingon"`:                `unknown encoding "klingon"`,
		"[rust]\nversion = 2019":              `unknown rust version "2019": use one of 2015, 2018`,
		"[python]\nversion = 3.10":            "put the version in quotes",
		"[cpp]\ninclude_paths = ['../above']": "leaves the workspace",
		"[delphi]\ndefines = ['=1']":          "is not a define",
	} {
		root := t.TempDir()
		write(root, ".mapper.toml", settings)
		if _, err := workspace.Open(ctx, root, uncached); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", settings, err, want)
		}
	}
}

func TestDefinesAndVersionsAreLayered(t *testing.T) {
	root := folder(t, `
-- .mapper.toml --
[csharp]
defines = ["FILE", "DROPPED"]
undefines = ["PROJECT_DROPPED", "RESTORED"]
version = "9"
-- App.csproj --
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><DefineConstants>PROJECT;PROJECT_DROPPED</DefineConstants></PropertyGroup></Project>
-- A.cs --
#if PROJECT && FILE && FLAG && RESTORED && !DROPPED && !PROJECT_DROPPED && !OTHER
class Chosen {}
#endif
`)
	options := workspace.Options{Cache: "off", Defines: []string{"FLAG", "c#:RESTORED", "cpp:OTHER=a:b"}, Undefines: []string{"DROPPED"}}
	v := must(workspace.Open(ctx, root, options)).Latest()
	if must(v.Lookup(ctx, "Chosen", everything)).Inactive || v.LanguageVersion("A.cs") != "9" {
		t.Errorf("the settings did not reach the parser: %v", dump(v))
	}
}

func TestEncodingsGiveTheSameSymbols(t *testing.T) {
	root := t.TempDir()
	write(root, "a.py", "x = 'Д'; Да = 1\n")
	write(root, "b.py", "\xef\xbb\xbfx = 'Д'; Да = 1\r\n")
	write(root, "c.py", "\xff\xfex\x00 \x00=\x00 \x00'\x00\x14\x04'\x00;\x00 \x00\x14\x04\x30\x04 \x00=\x00 \x001\x00\r\x00")
	write(root, "d.py", "x = '\xc4'; \xc4\xe0 = 1\n")
	write(root, "e.py", "x = '\xe4'; \xe4\xc1 = 1\n")
	write(root, ".mapper.toml", `encoding = "cp1251"`)
	write(root, ".editorconfig", "[*]\ncharset = utf-8\n[e.py]\ncharset = koi8-r\n")
	v := viewOf(root)
	expect(t, describe(must(v.Find(ctx, "да", everything)), func(s workspace.Symbol) string {
		return fmt.Sprint(must(v.File(s.FileID)).Encoding, s.NameRange)
	}), "utf-8{{0 9} {0 11}}", "utf-8-bom{{0 9} {0 11}}", "utf-16le{{0 9} {0 11}}", "windows-1251{{0 9} {0 11}}", "koi8-r{{0 9} {0 11}}")
}

func TestRefusedFilesCostOnlyThemselves(t *testing.T) {
	const limit = 64 << 20
	root := touch(t, "over.py")
	write(root, "good.py", "def good(): pass\n")
	write(root, "blob.py", "\x00\x01\x02\x00\x00")
	write(root, "under.py", "last = 1\n#"+strings.Repeat(" ", limit-len("last = 1\n#")))
	check(os.Truncate(filepath.Join(root, "over.py"), limit+1))
	v := viewOf(root)

	expect(t, describe(must(v.Symbols(everything)), cited), "good good.py:1", "last under.py:1")
	expect(t, problems(v), "binary-file blob.py", "file-too-large over.py")
	expect(t, skipped(v), "binary-file: blob.py", "file-too-large: over.py")
	expect(t, must(v.Trace(ctx, idOf(v, "good"), workspace.Callers, everything)).Reasons, "skipped-file")
}

func TestRoots(t *testing.T) {
	root := touch(t, "one.py two.py sub/three.py notes.txt")
	expect(t, paths(viewOf(filepath.Join(root, "one.py"))), "one.py")

	empty := viewOf(t.TempDir())
	if o := empty.Overview(); o.Files != 0 || o.Projects != 1 || must(empty.Find(ctx, "x", everything)).Len() != 0 {
		t.Errorf("an empty folder has %+v", o)
	}
	for name, want := range map[string]string{"notes.txt": "neither a folder nor", "missing": "cannot open the root"} {
		if _, err := workspace.Open(ctx, filepath.Join(root, name), uncached); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the root %s gives %v", name, err)
		}
	}
}

func TestFragmentsAreReportedOnceWhereTheyAreWritten(t *testing.T) {
	v := view(t, `
-- A.pas --
unit A; interface {$I ..\Nowhere.inc} {$I inc\SHARED.INC} implementation {$I Bodies.pas} end.
-- B.pas --
unit B; interface {$I Shared.inc} implementation end.
-- Inc/Shared.inc --
// The size.
const Size = 1;
const Broken = ;
-- Bodies.pas --
procedure Hidden; begin end;
-- Unused.inc --
`)
	expect(t, paths(v), "A.pas", "B.pas", "Bodies.pas", "Inc/Shared.inc")
	expect(t, describe(must(v.Symbols(everything)), cited),
		"A A.pas:1", "B B.pas:1", "Hidden Bodies.pas:1", "Size Inc/Shared.inc:2", "Broken Inc/Shared.inc:3")
	expect(t, describe(must(v.Problems(ctx, workspace.Filter{Paths: []string{"Inc/", "Bodies.pas"}})), func(p workspace.Problem) string { return p.Citation }), "Inc/Shared.inc:3")
	expect(t, skipped(v), "not-included: Unused.inc")
	id := idOf(v, "Size")
	expect(t, []string{must(v.Symbol(id)).Citation, must(v.Doc(id))}, "Inc/Shared.inc:2", "The size.")
}
