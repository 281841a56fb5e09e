package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

// lister prints the functions below a folder as CPython sees them, so that the sample owes nothing to the mapper.
// It leaves out stubs, and bodies that share a line with their header.
const lister = `
import ast, json, pathlib, sys
found = []
for path in sorted(pathlib.Path(sys.argv[1]).rglob("*.py")):
    lines = path.read_text("utf-8").split("\n")
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            body = [s for s in node.body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]
            if body and not lines[body[0].lineno - 1][:body[0].col_offset].strip():
                first = min(n.lineno for n in [body[0], *getattr(body[0], "decorator_list", [])])
                place = dict(path=path.as_posix(), name=node.name, line=node.lineno)
                found.append(dict(place, body=first, indent=body[0].col_offset))
print(json.dumps(found))
`

// function is a function that can be broken. Its lines count from one.
type function struct {
	Path, Name         string
	Line, Body, Indent int
}

func (f function) citation() string { return fmt.Sprintf("%s:%d", f.Path, f.Line) }

// raise returns the line that breaks the function.
func (f function) raise() string {
	return strings.Repeat(" ", f.Indent) + "raise RuntimeError('seeded break')\n"
}

// suite is a scratch copy of a corpus.
type suite struct{ root, source string }

func (s suite) functions(ctx context.Context) (all []function, err error) {
	output, err := script.Run(ctx, s.root, *python, "-c", lister, s.source)
	if err != nil {
		return nil, err
	}
	return all, json.Unmarshal([]byte(output), &all)
}

// passing runs the whole suite, and returns the cases that pass. A run that hangs passes none.
func (s suite) passing(ctx context.Context) ([]string, error) {
	const patience = 15 * time.Minute
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	variables := []string{"PYTHONPATH=" + filepath.Join(s.root, filepath.Dir(s.source)), "PYTHONHASHSEED=0"}
	// The status tells only that some case failed.
	output, _ := script.RunWith(limited, s.root, variables, *python, "-m", "pytest", "tests",
		"-q", "-rp", "--tb=no", "--assert=plain", "--color=no", "--continue-on-collection-errors", "-p", "no:cacheprovider")
	var cases []string
	for line := range strings.Lines(output) {
		if name, passed := strings.CutPrefix(line, "PASSED "); passed {
			cases = append(cases, strings.TrimSpace(name))
		}
	}
	return cases, ctx.Err()
}

// failingWith makes a function raise an exception, and returns the tests of which a case then stops passing.
func (s suite) failingWith(ctx context.Context, broken function, healthy []string) ([]string, error) {
	path := filepath.Join(s.root, broken.Path)
	original, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines := slices.Insert(slices.Collect(strings.Lines(string(original))), broken.Body-1, broken.raise())
	if err := script.WriteFile(path, []byte(strings.Join(lines, ""))); err != nil {
		return nil, err
	}
	passed, err := s.passing(ctx)
	failed := slices.DeleteFunc(slices.Clone(healthy), func(name string) bool { return slices.Contains(passed, name) })
	return testsOf(failed), errors.Join(err, script.WriteFile(path, original))
}

// testsOf drops the parameters from the names of cases.
func testsOf(cases []string) []string {
	tests := map[string]bool{}
	for _, name := range cases {
		test, _, _ := strings.Cut(name, "[")
		tests[test] = true
	}
	return slices.Sorted(maps.Keys(tests))
}
