package workspace_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

var update = flag.Bool("update", false, "rewrite the golden references")

// TestSampleReferences holds every reference of testdata/sample to testdata/references/<language>.txt.
func TestSampleReferences(t *testing.T) {
	testdata := filepath.Join("..", "testdata")
	for _, language := range workspace.Languages() {
		t.Run(string(language), func(t *testing.T) {
			t.Parallel()
			v := viewOf(filepath.Join(testdata, "sample"))
			got := spellReferences(v, workspace.Filter{Languages: []workspace.Language{language}})
			golden := filepath.Join(testdata, "references", string(language)+".txt")
			if *update {
				check(os.WriteFile(golden, []byte(got), 0o666))
			}
			expect(t, strings.Split(got, "\n"), strings.Split(string(must(os.ReadFile(golden))), "\n")...)
		})
	}
}

// spellReferences writes a line for each reference, below the path of its file: "3:9 call pay -> Cart.pay :12".
// A target in the same file has no path, and a local has no name.
func spellReferences(v *workspace.View, filter workspace.Filter) string {
	var out strings.Builder
	path := ""
	for _, r := range referencesOf(v, filter) {
		if r.Path != path {
			path = r.Path
			fmt.Fprintln(&out, path)
		}
		target := strings.ReplaceAll(strings.Join(targetsOf(&r), "|"), path+":", ":")
		if r.TargetID != "" {
			target = must(v.Symbol(r.TargetID)).QualifiedName + " " + target
		}
		if target != "" {
			target = "-> " + target
		}
		start := placeAt(path, r.Range.Start)
		answer := phrase(string(r.Use), r.Name, target, spellResolution(r.Resolution, r.Reason))
		fmt.Fprintf(&out, "  %d:%d %s\n", start.line, start.column, answer)
	}
	return out.String()
}
