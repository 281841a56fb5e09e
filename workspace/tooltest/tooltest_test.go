package tooltest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// outcome notes how a test would have ended.
type outcome struct{ skipped, failed string }

func (o *outcome) Skip(why ...any)  { o.skipped = fmt.Sprint(why...) }
func (o *outcome) Fatal(why ...any) { o.failed = fmt.Sprint(why...) }

func TestAToolThatLacksALibrarySkipsOnlyWhatNeedsIt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in compiler is a shell script")
	}
	folder := t.TempDir()
	compiler := "#!/bin/sh\nread -r text < a.dpr\ncase $text in *fpcunit*) echo no such unit; exit 1; esac\n"
	if err := os.WriteFile(filepath.Join(folder, "fpc"), []byte(compiler), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	t.Setenv("MAPPER_REQUIRE_TOOLS", "")
	var bare, framework, required outcome
	Need(&bare, "fpc")
	Need(&framework, "fpcunit")
	t.Setenv("MAPPER_REQUIRE_TOOLS", "1")
	Need(&required, "fpcunit")
	if bare != (outcome{}) || !strings.Contains(framework.skipped, "no such unit") || required.failed != framework.skipped {
		t.Errorf("got %q, %q and %q", bare, framework, required)
	}
}
