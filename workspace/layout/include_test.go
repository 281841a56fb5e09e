package layout_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

func TestFind(t *testing.T) {
	outer := t.TempDir()
	for path := range strings.FieldsSeq(`../above.h src/near.h inc/near.h inc/Cased.h inc/String.h
		far/lib/only.h one/twin.h two/twin.h util/time.h util/Endian2.h src/wrapper.h`) {
		path = filepath.Join(outer, "root", path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	l, err := layout.Read(t.Context(), filepath.Join(outer, "root"), layout.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for written, want := range map[string]string{
		`"near.h"`: "src/near.h", `<near.h>`: "inc/near.h", `"..\INC\cased.H"`: "inc/Cased.h",
		`<lib/only.h>`: "far/lib/only.h", `"ONLY.h"`: "far/lib/only.h", `"b/only.h"`: "",
		`"twin.h"`: "one/twin.h two/twin.h", `"time.h"`: "util/time.h",
		`<time.h>`: "", `<string.h>`: "", `<endian2.h>`: "", `<wrapper.h>`: "",
		`"../../above.h"`: "", `"/inc/near.h"`: "",
	} {
		include := layout.Include{Language: tree.Cpp, From: "src/wrapper.h", Name: written[1 : len(written)-1], Angled: written[0] == '<'}
		if got := strings.Join(l.Find(include, []string{"inc"}), " "); got != want {
			t.Errorf("%s is %q, want %q", written, got, want)
		}
	}
}
