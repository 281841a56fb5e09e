package main

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

var (
	strayTokens = []string{" = = ", " . . ", " ] "}
	macroCall   = regexp.MustCompile(`\w! ?[(\[{]|\b[A-Z][A-Z_0-9]{2,}\(`)
	rustItem    = regexp.MustCompile(`^(pub |fn |impl|mod |\w+!)`)
)

// scoreRecovery plants one error in each file of a copy, and counts those reported and the declarations that survive.
func (r *result) scoreRecovery(ctx context.Context, uses []row, before []workspace.Symbol, root string) error {
	scratch, err := os.MkdirTemp("", "accuracy")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	broken := filepath.Join(scratch, r.Set)
	if err := script.CopyTree(root, broken); err != nil {
		return err
	}
	planted, err := plantErrors(uses, broken)
	if err != nil {
		return err
	}
	view, after, err := open(ctx, broken)
	if err != nil {
		return err
	}
	problems, err := view.Problems(ctx, workspace.Filter{})
	reported := map[string]bool{}
	for problem := range problems.All() {
		line, hit := planted[problem.Path]
		if hit && problem.Code == "syntax-error" && line-2 <= problem.Range.Start.Line && problem.Range.Start.Line <= line {
			reported[problem.Path] = true
		}
	}
	survived, kept := map[string]bool{}, 0
	for _, symbol := range after {
		survived[symbol.Citation+symbol.Name] = true
	}
	before = slices.DeleteFunc(before, func(symbol workspace.Symbol) bool { return planted[symbol.Path] == 0 })
	for _, symbol := range before {
		if survived[symbol.Citation+symbol.Name] {
			kept++
		}
	}
	r.Reported, r.Kept = script.Percent(len(reported), len(planted)), script.Percent(kept, len(before))
	return err
}

// plantErrors puts stray tokens after the name in each file's first "x.f(", and returns the lines that it hit.
func plantErrors(uses []row, root string) (map[string]int, error) {
	planted := map[string]int{}
	for _, use := range uses {
		if use.cells["use"] != "method" || planted[use.path] != 0 {
			continue
		}
		path := filepath.Join(root, use.path)
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		lines := bytes.Split(data, []byte("\n"))
		line, end := lines[use.line-1], use.column+len(use.cells["name"])
		if end >= len(line) || line[end] != '(' || mayBeInMacro(lines[:use.line]) {
			continue
		}
		lines[use.line-1] = slices.Concat(line[:end], []byte(strayTokens[len(planted)%len(strayTokens)]), line[end:])
		planted[use.path] = use.line
		if err := os.WriteFile(path, bytes.Join(lines, []byte("\n")), 0o644); err != nil {
			return nil, err
		}
	}
	return planted, nil
}

// mayBeInMacro looks at the last lines, and at the Rust item around them. Anything may stand in a macro's arguments.
func mayBeInMacro(lines [][]byte) bool {
	near := bytes.Join(lines[max(0, len(lines)-4):], nil)
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		if rustItem.Match(line) {
			return macroCall.Match(append(near, line...))
		}
	}
	return macroCall.Match(near)
}
