package workspace_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// versions lists what each path may hold. Many are of one size, so that only their content tells them apart.
var versions = map[string][]string{
	".gitignore":    {"lib/\n", "b.py\n", "inc/\n", "*.h\n!config.h\n"},
	".mapper.toml":  {"exclude = ['py']\n", "encoding = 'cp1251'\n", "[cpp]\ndefines = ['WIDE']\ninclude_paths = ['lib']\n", "[delphi]\ndefines = ['WIDE']\n"},
	".editorconfig": {"[*]\ncharset = koi8-r\n", "[*]\ncharset = latin1\n"},

	"py/pyproject.toml": {"[project]\nname = 'a'\n", "[project]\nname = 'b'\nrequires-python = '<3'\n", "[project\n"},
	"py/a.py":           {"def f(): return A()\nclass A:\n def m(self): pass\n", "def f(): return B()\nclass B:\n def m(self): pass\n", "def g(:\n"},
	"py/b.py":           {"from a import f\nf().m()\n", "from a import g\ng().m()\n", "def \xe4\xe0(): pass\n", "\x00\x00\x01"},

	"rs/Cargo.toml": {"[package]\nname = 'r'\n", "[package]\nname = 'r'\n[features]\ndefault = ['x']\nx = []\n"},
	"rs/src/lib.rs": {"mod m; fn f() { m::g() }", "mod m; fn f() { m::h() }"},
	"rs/src/m.rs":   {"pub fn g() {}", "pub fn h() {}", "#[cfg(feature = \"x\")] pub fn g() {}"},

	"cs/App.csproj":            {`<Project Sdk="Microsoft.NET.Sdk"/>`, `<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><Compile Remove="B.cs"/></ItemGroup></Project>`},
	"cs/Directory.Build.props": {"<Project/>", "<Project><PropertyGroup><DefineConstants>WIDE</DefineConstants></PropertyGroup></Project>"},
	"cs/A.cs":                  {"partial class A { void F() { G(); } }", "partial class A { void F() { H(); } }"},
	"cs/B.cs":                  {"partial class A {\n#if WIDE\nvoid G() {}\n#endif\n}", "partial class A { void H() {} }"},
	"cs/Page.xaml":             {`<Button Click="F"/>`, `<Button Click="G"/>`},

	"U.pas":        {"unit U; interface {$I defs.inc} implementation {$IFDEF WIDE} procedure P; begin Q end; {$ENDIF} end.", "unit U; interface implementation end."},
	"defs.inc":     {"{$DEFINE WIDE} procedure Q; external;", "{$DEFINE THIN} procedure R; external;", "{$I more.inc}"},
	"inc/defs.inc": {"const Other = 1;"},
	"inc/more.inc": {"const More = 1;", "const Less = 1;"},

	"CMakeLists.txt": {"add_executable(x main.cpp)\ntarget_include_directories(x PRIVATE inc)\n", "add_executable(x main.cpp first.cpp)\n"},
	"first.cpp":      {"#define WIDE\n#include \"api.h\"\n", "#define THIN\n#include \"api.h\"\n"},
	"main.cpp":       {"#include \"config.h\"\n#include \"api.h\"\nvoid run() { wide(); }\n", "#include \"api.h\"\nvoid run() { thin(); }\nenum E {\n#define X(n) n,\n#include \"list.def\"\n};\n"},
	"api.h":          {"#ifdef WIDE\nvoid wide();\n#else\nvoid thin();\n#endif\n", "\n\n#ifdef WIDE\nvoid wide(int = 0);\n#else\nvoid thin();\n#endif\n", "DECLARE(wide)\n"},
	"inc/config.h":   {"#define WIDE\n", "#define THIN\n", "#define DECLARE(n) void n();\n", "\n#define DECLARE(n) void n();\nint more;\n"},
	"lib/config.h":   {"#define WIDE\n", "#undef WIDE\n"},
	"list.def":       {"X(one)\n", "X(two)\n"},
	"lib/extra":      {"#pragma once\nvoid extra();\n", "plain text\n"},
}

// typist changes a folder as people and version control do.
type typist struct {
	root  string
	paths *rapid.Generator[string]
}

func (e typist) native(path string) string { return filepath.Join(e.root, filepath.FromSlash(path)) }

func (e typist) save(t *rapid.T, path string) {
	write(e.root, path, rapid.SampledFrom(versions[path]).Draw(t, path))
}

func (e typist) edit(t *rapid.T) { e.save(t, e.paths.Draw(t, "path")) }

func (e typist) editKeepingTime(t *rapid.T) {
	path := e.paths.Draw(t, "path")
	before, err := os.Stat(e.native(path))
	if e.save(t, path); err == nil {
		check(os.Chtimes(e.native(path), before.ModTime(), before.ModTime()))
	}
}

func (e typist) remove(t *rapid.T) { check(os.RemoveAll(e.native(e.paths.Draw(t, "path")))) }

func (e typist) rename(t *rapid.T) {
	pair := rapid.SampledFrom([][2]string{{"py/a.py", "py/b.py"}, {"inc/config.h", "api.h"}, {"defs.inc", "inc/defs.inc"}, {"inc", "moved"}, {"moved", "inc"}}).Draw(t, "pair")
	if os.Rename(e.native(pair[0]), e.native(pair[1])) != nil {
		t.Skip("there is nothing to rename")
	}
}

func (e typist) switchBranch(t *rapid.T) {
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		if check(os.RemoveAll(e.native(path))); path[0] != '.' && rapid.IntRange(0, 9).Draw(t, "kept") < 9 {
			e.save(t, path)
		}
	}
}

func TestLiveAndCachedWorkspacesEqualAFreshOne(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "12"} {
		if setting := flag.Lookup(name); setting.Value.String() == setting.DefValue {
			check(setting.Value.Set(value))
		}
	}
	rapid.Check(t, func(r *rapid.T) {
		e := typist{t.TempDir(), rapid.SampledFrom(slices.Sorted(maps.Keys(versions)))}
		cached := workspace.Options{Cache: t.TempDir(), Threads: 1}
		e.switchBranch(r)
		live := must(workspace.Open(ctx, e.root, uncached))
		r.Repeat(map[string]func(*rapid.T){
			"edit": e.edit, "edit again": e.edit, "edit keeping the time": e.editKeepingTime,
			"remove": e.remove, "rename": e.rename, "switch branch": e.switchBranch,
			"": func(r *rapid.T) {
				want := dump(viewOf(e.root))
				for name, v := range map[string]*workspace.View{"live": must(live.View(ctx)), "cached": must(workspace.Open(ctx, e.root, cached)).Latest()} {
					if got := dump(v); !slices.Equal(got, want) {
						r.Fatalf("(-fresh +%s)\n%s", name, cmp.Diff(want, got))
					}
				}
			},
		})
	})
}

// counting returns options that add up the files that are parsed.
func counting(cache string, parsed *int) workspace.Options {
	return workspace.Options{Cache: cache, Progress: func(int, int) { *parsed++ }}
}

func TestOnlyWhatChangedIsParsed(t *testing.T) {
	root, parsed := folder(t, shop), 0
	w := must(workspace.Open(ctx, root, counting("off", &parsed)))
	first := w.Latest()
	if must(w.View(ctx)) != first {
		t.Error("an unchanged folder gave a new View")
	}
	parsed = 0
	write(root, "notes.txt", "no source")
	write(root, "Desk.pas", must(first.Text("Desk.pas")))
	if v := must(w.View(ctx)); v.Revision() != first.Revision() || parsed != 0 {
		t.Errorf("with no change in content, %d files were parsed and the revision is %s, not %s", parsed, v.Revision(), first.Revision())
	}
	write(root, "src/lib.rs", "fn replaced() {}")
	if v := must(w.View(ctx)); v.Revision() == first.Revision() || parsed != 1 {
		t.Errorf("after one edit, %d files were parsed and the revision is %s", parsed, v.Revision())
	}
	expect(t, []string{must(first.Body(idOf(first, "cash"))).Text}, "cash: T")
}

func TestOverlays(t *testing.T) {
	root := folder(t, "-- a.py --\nsaved = 1\n-- .gitignore --\nignored.py\n")
	w := must(workspace.Open(ctx, root, uncached))
	first := w.Latest().Revision()
	overlaid := []string{filepath.Join(root, "a.py"), "new/deep/b.py", "ignored.py", "../outside.py"}
	for _, path := range overlaid {
		w.SetOverlay(path, "\uFEFFtyped = 1\n")
	}
	expect(t, describe(must(must(w.View(ctx)).Symbols(everything)), cited), "typed a.py:1", "typed new/deep/b.py:1")
	for _, path := range overlaid {
		w.RemoveOverlay(path)
	}
	expect(t, []string{must(w.View(ctx)).Revision()}, first)
}

func TestBrokenSettingsHoldUpALiveWorkspaceOnlyUntilMended(t *testing.T) {
	root := folder(t, shop)
	w := must(workspace.Open(ctx, root, uncached))
	write(root, ".mapper.toml", "exclude = [")
	if _, err := w.View(ctx); err == nil {
		t.Error("broken settings were accepted")
	}
	write(root, ".mapper.toml", "exclude = ['*', '!*.pas']")
	expect(t, paths(must(w.View(ctx))), "Desk.pas")
}

func TestCancellation(t *testing.T) {
	root := folder(t, shop)
	cancelled, cancel := context.WithCancel(ctx)
	_, openErr := workspace.Open(cancelled, root, workspace.Options{Cache: "off", Progress: func(int, int) { cancel() }})
	w := must(workspace.Open(ctx, root, uncached))
	write(root, "late.py", "late = 1\n")
	v := w.Latest()
	_, viewErr := w.View(cancelled)
	_, findErr := v.Find(cancelled, "pay", everything)
	_, traceErr := v.Trace(cancelled, idOf(v, "Order.pay"), workspace.Callers, everything)
	_, countErr := v.ResolutionCounts(cancelled)
	for i, err := range []error{openErr, viewErr, findErr, traceErr, countErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d gave %v", i, err)
		}
	}
	expect(t, dump(must(w.View(ctx))), dump(viewOf(root))...)
}

func TestFilesChangeWhileOthersAsk(t *testing.T) {
	root := folder(t, shop)
	w := must(workspace.Open(ctx, root, workspace.Options{Cache: t.TempDir()}))
	var all sync.WaitGroup
	for worker := range 4 {
		all.Go(func() {
			path := fmt.Sprintf("busy%d/file.py", worker)
			for round := range 10 {
				write(root, path, fmt.Sprintf("def round%d(): pass\n", round))
				w.SetOverlay("typed.py", fmt.Sprintf("x = %d\n", round))
				v := must(w.View(ctx))
				expect(t, describe(must(v.Symbols(workspace.Filter{File: path})), cited), fmt.Sprintf("round%d %s:1", round, path))
				dump(v)
				check(errors.Join(os.RemoveAll(filepath.Join(root, filepath.Dir(path))), w.Close()))
			}
		})
	}
	all.Wait()
	w.RemoveOverlay("typed.py")
	expect(t, dump(must(w.View(ctx))), dump(viewOf(root))...)
}

func TestSettledFilesAreTrustedByTheirStamps(t *testing.T) {
	t.Parallel()
	root, options := folder(t, shop), workspace.Options{Cache: t.TempDir()}
	// A stamp proves nothing until two seconds after the change.
	time.Sleep(2100 * time.Millisecond)
	live := must(workspace.Open(ctx, root, options))
	unread := must(workspace.Open(ctx, root, options))

	path := filepath.Join(root, "tests", "test_payment.py")
	before := must(os.Stat(path))
	write(root, "tests/test_payment.py", "class Renamed: pass\n")
	if runtime.GOOS != "windows" {
		check(os.Chtimes(path, before.ModTime(), before.ModTime()))
	}
	if _, err := unread.Latest().Text("tests/test_payment.py"); !errors.Is(err, workspace.ErrOutdated) {
		t.Errorf("the text that changed under a cached outline gives %v", err)
	}
	want := dump(viewOf(root))
	for _, w := range []*workspace.Workspace{live, unread, must(workspace.Open(ctx, root, options))} {
		expect(t, dump(must(w.View(ctx))), want...)
	}
}

func TestEditsLeaveNothingBehind(t *testing.T) {
	root := folder(t, shop+stores+"-- user.cpp --\n#include \"geo.h\"\n")
	w := must(workspace.Open(ctx, root, uncached))
	edit := func(rounds int) (heap int64, goroutines int) {
		for round := range rounds {
			path := []string{"app.py", "geo.h", "Shop/Payments.cs", "Desk.pas"}[round%4]
			w.SetOverlay(path, must(w.Latest().Text(path))+" ")
			write(root, fmt.Sprintf("draft%d.rs", round%2), "")
			check(os.RemoveAll(filepath.Join(root, fmt.Sprintf("draft%d.rs", 1-round%2))))
			must(must(w.View(ctx)).ResolutionCounts(ctx))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc), runtime.NumGoroutine()
	}
	heap, goroutines := edit(8)
	if laterHeap, laterGoroutines := edit(100); laterHeap > heap+512<<10 || laterGoroutines > goroutines {
		t.Errorf("the heap went from %d to %d bytes, and the goroutines from %d to %d", heap, laterHeap, goroutines, laterGoroutines)
	}
	runtime.KeepAlive(w)
}
