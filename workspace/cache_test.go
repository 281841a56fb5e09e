package workspace_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

func TestCacheSparesParsing(t *testing.T) {
	root, cache := folder(t, shop), t.TempDir()
	parses := func() string {
		parsed := 0
		expect(t, dump(must(workspace.Open(ctx, root, counting(cache, &parsed))).Latest()), dump(viewOf(root))...)
		return fmt.Sprint(parsed)
	}
	got := []string{parses(), parses()}
	write(root, "tiny.py", "x = 1\n")
	expect(t, append(got, parses(), parses()), "6", "0", "1", "0")
}

func TestTheSecondRunParsesNothingWhereACommentSpeaksOfMacros(t *testing.T) {
	parsed := 0
	root, options := folder(t, "-- lib.rs --\n// no macro_rules! here\nfn f() {}\n"), counting(t.TempDir(), &parsed)
	first := must(workspace.Open(ctx, root, options)).Latest().Revision()
	second := must(workspace.Open(ctx, root, options)).Latest().Revision()
	expect(t, []string{second, fmt.Sprint(parsed)}, first, "1")
}

func TestAOneShotSearchReadsTextsAsTheyWereIndexed(t *testing.T) {
	root := folder(t, "-- gone.py --\ndef refund(): ...\n")
	write(root, "marked.py", "\uFEFFdef pay_order(): ...\n")
	write(root, "wide.py", "\xff\xfe#\x00 \x00p\x00a\x00y\x00\n\x00")
	write(root, "notes.md", "caf\xe9\nhow to pay\n")
	v := must(workspace.Open(ctx, root, workspace.Options{Cache: "off", OneShot: true})).Latest()
	hits := must(v.Search(ctx, `"pay"`, everything))
	expect(t, describe(hits, func(hit workspace.Hit) string { return hit.Citation + " " + hit.Text }),
		"marked.py:1 def pay_order(): ...", "wide.py:1 # pay", "notes.md:2 how to pay")

	v = must(workspace.Open(ctx, root, workspace.Options{Cache: "off", OneShot: true})).Latest()
	write(root, "gone.py", "refund\n")
	if _, err := v.Search(ctx, "refund", everything); !errors.Is(err, workspace.ErrOutdated) {
		t.Errorf("a file that changed meanwhile gave %v", err)
	}
}

func TestOneCacheServesManyWorktreesAndConfigurations(t *testing.T) {
	const branches = "-- a.cpp --\n#ifdef WIDE\nvoid wide();\n#else\nvoid thin();\n#endif\n"
	cache, first, second := t.TempDir(), folder(t, branches), folder(t, strings.ReplaceAll(branches, "thin", "slim"))
	var got []string
	for range 2 {
		for _, run := range []struct {
			root    string
			defines []string
		}{{first, nil}, {second, nil}, {first, []string{"WIDE"}}} {
			parsed := 0
			options := counting(cache, &parsed)
			options.Defines = run.defines
			for symbol := range must(must(workspace.Open(ctx, run.root, options)).Latest().Symbols(everything)).All() {
				if !symbol.Inactive {
					got = append(got, fmt.Sprint(symbol.Name, " ", parsed))
				}
			}
		}
	}
	expect(t, got, "thin 1", "slim 1", "wide 1", "thin 0", "slim 0", "wide 0")
}

func TestCacheNoticesAnIncludeThatWasMissing(t *testing.T) {
	root, options := folder(t, `
-- a.cpp --
#include "config.h"
DECLARE(made)
-- U.pas --
unit U; interface {$I defs.inc} implementation end.
`), workspace.Options{Cache: t.TempDir()}
	must(workspace.Open(ctx, root, options))
	write(root, "far/config.h", "#define DECLARE(name) int name;\n")
	write(root, "far/defs.inc", "const Spliced = 1;\n")
	expect(t, describe(must(must(workspace.Open(ctx, root, options)).Latest().Symbols(everything)), cited),
		"U U.pas:1", "made a.cpp:2", "DECLARE far/config.h:1", "Spliced far/defs.inc:1")
}

func TestDamagedCacheChangesNoAnswer(t *testing.T) {
	root := folder(t, shop)
	want := dump(viewOf(root))
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"cut":       func(data []byte) []byte { return data[:len(data)/2] },
		"flipped":   func(data []byte) []byte { data[len(data)/2] ^= 1; return data },
		"all ones":  func(data []byte) []byte { return []byte(strings.Repeat("\xff", len(data))) },
		"prepended": func(data []byte) []byte { return append([]byte("junk"), data...) },
	} {
		for i, suffix := range []string{".outlines", ".journal", ".outlines", ".journal"} {
			t.Run(name+suffix, func(t *testing.T) {
				parsed := 0
				options := counting(t.TempDir(), &parsed)
				options.OneShot = i >= 2
				must(workspace.Open(ctx, root, options))
				path := must(filepath.Glob(filepath.Join(options.Cache, "*"+suffix)))[0]
				check(os.WriteFile(path, damage(must(os.ReadFile(path))), 0o666))
				expect(t, dump(must(workspace.Open(ctx, root, options)).Latest()), want...)

				parsed = 0
				if must(workspace.Open(ctx, root, options)); parsed > 0 {
					t.Error("the cache was not mended")
				}
			})
		}
	}
}

func TestDamageToASealedCacheChangesNoAnswer(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no cache is mapped here")
	}
	root, parsed := folder(t, shop), 0
	write(root, "busy.py", "def work(): ...\n"+strings.Repeat("work()\n", 500))
	answers := func(v *workspace.View) []string {
		return append(dump(v), fmt.Sprint(must(v.Map(ctx, nil, everything)).Collect()))
	}
	want, options := answers(viewOf(root)), counting(t.TempDir(), &parsed)
	options.OneShot = true
	answers(must(workspace.Open(ctx, root, options)).Latest())
	time.Sleep(2100 * time.Millisecond) // until the stamp of a file can prove something
	parsed = 0
	for range 2 {
		expect(t, answers(must(workspace.Open(ctx, root, options)).Latest()), want...)
	}
	seals := must(filepath.Glob(filepath.Join(options.Cache, "*.seal")))
	if len(seals) != 2 || parsed > 0 {
		t.Fatalf("%d files were parsed again, and the seals are %v", parsed, seals)
	}

	for _, seal := range seals {
		path := strings.TrimSuffix(seal, ".seal")
		data, written := must(os.ReadFile(path)), must(os.Stat(path)).ModTime()
		clear(data[:len(data)/2])
		check(os.WriteFile(path, data, 0o666))
		check(os.Chtimes(path, written, written))
		expect(t, answers(must(workspace.Open(ctx, root, options)).Latest()), want...)
	}
}

func TestCacheThatIsSharedOrUnwritable(t *testing.T) {
	root, shared := folder(t, shop), t.TempDir()
	want := dump(viewOf(root))
	var all sync.WaitGroup
	for _, cache := range []string{shared, shared, shared, shared, filepath.Join(root, "Desk.pas", "below a file")} {
		all.Go(func() {
			expect(t, dump(must(workspace.Open(ctx, root, workspace.Options{Cache: cache})).Latest()), want...)
		})
	}
	all.Wait()
}

func TestCacheKeepsOneWorkspaceThatIsLargerThanItsBound(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("CODINGLANGUAGE_MAPPER_CACHE", cache)
	for _, name := range []string{"000000000000000a.outlines", "000000000000000b.outlines"} {
		write(cache, name, "")
		check(os.Truncate(filepath.Join(cache, name), 3<<30))
	}
	must(workspace.Open(ctx, folder(t, shop), workspace.Options{}))
	if left := must(filepath.Glob(filepath.Join(cache, "000000000000000?.outlines"))); len(left) != 1 {
		t.Errorf("of two large workspaces, %v are left", left)
	}
}

func TestCacheIsBoundedAndCleaningSparesOtherFiles(t *testing.T) {
	cache := folder(t, "-- notes.journal --\nmine\n")
	t.Setenv("CODINGLANGUAGE_MAPPER_CACHE", cache)
	for i := range 2100 {
		write(cache, fmt.Sprintf("%016x.outlines", i), "")
	}
	must(workspace.Open(ctx, folder(t, shop), workspace.Options{}))
	bounded := len(must(os.ReadDir(cache)))
	check(workspace.CleanCache())
	expect(t, append(must(filepath.Glob(filepath.Join(workspace.CacheDir(), "*"))), fmt.Sprint(bounded)), filepath.Join(cache, "notes.journal"), "2002")
}
