package frontend_test

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/codinglanguage-mapper/mapper/frontend/matrix"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

var update = flag.Bool("update", false, "rewrite the golden outlines")

const matrixFolder = "../testdata/matrix"

func loadMatrix(t testing.TB) []*matrix.Script {
	scripts, err := matrix.Load(matrixFolder)
	if err != nil || len(scripts) == 0 {
		t.Fatalf("the matrix has %d scripts: %v", len(scripts), err)
	}
	return scripts
}

func TestMatrix(t *testing.T) {
	for _, script := range loadMatrix(t) {
		t.Run(filepath.Base(filepath.Dir(script.Path)), func(t *testing.T) {
			testscript.Run(t, testscript.Params{Files: []string{script.Path}, Cmds: matrixCommands(script), UpdateScripts: *update})
		})
	}
}

func matrixCommands(script *matrix.Script) map[string]func(*testscript.TestScript, bool, []string) {
	commands := map[string]func(*testscript.TestScript, bool, []string){
		// The script's reader has already checked this line.
		"language": func(*testscript.TestScript, bool, []string) {},
		"outlines": func(ts *testscript.TestScript, _ bool, _ []string) {
			for _, f := range script.Fixtures {
				if f.Claim != matrix.Included {
					outline := script.Reader(cmp.Or(f.Valid, script.Version)).Outline(f.Name, script.Files[f.Name])
					fmt.Fprintf(ts.Stdout(), "%s\n%s", f.Name, symbolsOf(outline))
				}
			}
		},
	}
	for _, claim := range matrix.Claims {
		commands[string(claim)] = func(ts *testscript.TestScript, _ bool, args []string) {
			at := slices.IndexFunc(script.Fixtures, func(f matrix.Fixture) bool { return f.Claim == claim && f.Name == args[0] })
			ts.Check(script.Check(script.Fixtures[at]))
		}
	}
	return commands
}

// symbolsOf prints each declaration under its owner, with no positions.
func symbolsOf(file *tree.File) string {
	var out strings.Builder
	for _, decl := range file.Decls {
		depth := 1
		for owner := decl.Owner; owner != tree.NoDecl; owner = file.Decls[owner].Owner {
			depth++
		}
		line := fmt.Sprintf("%s %s", decl.Kind, file.Spelling(decl.Word))
		if decl.Inactive {
			line += " (inactive)"
		}
		fmt.Fprintf(&out, "%*s%s\n", 2*depth, "", strings.TrimSpace(line))
	}
	return out.String()
}
