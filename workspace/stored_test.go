package workspace_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// The files in testdata/stored are what users keep. They never change, and every version must read them whole.
func storedFile(name string) string { return filepath.Join("..", "testdata", "stored", name) }

func TestAStoredIndexOpensWhole(t *testing.T) {
	var written bytes.Buffer
	check(must(workspace.ReadSnapshot(storedFile("index-1.json"))).Write(&written))
	var want, got any
	check(json.Unmarshal(must(os.ReadFile(storedFile("index-1.json"))), &want))
	check(json.Unmarshal(written.Bytes(), &got))
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("(-stored +read)\n%s", difference)
	}
}

func TestStoredSettingsAllApply(t *testing.T) {
	root := folder(t, `
-- .gitignore --
built/
-- vendor/left_out.py --
left_out = 1
-- built/a.rs --
#[cfg(all(feature = "serde", not(unix)))] fn chosen() {}
-- a.cs --
#if CHOSEN && !DEBUG
class Chosen {}
#endif
-- a.dpr --
program a; {$IF Defined(CHOSEN) and not Defined(MSWINDOWS)} {$I part.inc} {$ENDIF} begin end.
-- a.cpp --
#include <level.h>
#if LEVEL == WANTED && !defined(__linux__)
int chosen;
#endif
-- lib/part.inc --
const Chosen = 1;
-- lib/level.h --
#define WANTED 3
-- other/part.inc --
-- other/level.h --
-- a.py --
from shared import value
`)
	write(root, "lib/shared.py", "value = \xc4\xe0 = 1\n")
	write(root, ".mapper.toml", string(must(os.ReadFile(storedFile("mapper-1.toml")))))
	v := viewOf(root)
	var active []string
	for symbol := range must(v.Symbols(everything)).All() {
		if !symbol.Inactive {
			active = append(active, cited(symbol))
		}
	}
	expect(t, active, "chosen a.cpp:3", "Chosen a.cs:2", "a a.dpr:1", "chosen built/a.rs:1",
		"WANTED lib/level.h:1", "Chosen lib/part.inc:1", "value lib/shared.py:1", "Да lib/shared.py:1")
	expect(t, []string{
		firstUse(v, "a.py:1", "value").Target, v.LanguageVersion("a.py"), v.LanguageVersion("built/a.rs"),
		v.LanguageVersion("a.cs"), v.LanguageVersion("a.dpr"), v.LanguageVersion("a.cpp"),
	}, "lib/shared.py:1", "3.8", "2018", "9", "XE2", "17")
}

func firstUse(v *workspace.View, citation, name string) workspace.Reference {
	for use, err := range v.References(ctx, everything) {
		if check(err); use.Citation == citation && use.Name == name {
			return use
		}
	}
	return workspace.Reference{}
}
