// Verify-formatting checks on real repositories that the built-in formatter changes nothing but white space.
//
//	go run ./scripts/verify-formatting [--language LANGUAGE] [--python PROGRAM] FOLDER...
//
// It works on copies of each folder, once with LF and once with CRLF as the configured line end, and checks that
//
//   - "git apply" of the patch gives the same bytes as applying the plan;
//   - a second plan is empty, and a second audit finds nothing fixable;
//   - only white space differs, and every token and literal has the value that it had;
//   - CPython's ast.dump of each Python file is the same before and after.
//
// Tidy repositories leave little to fix, so each is also run "dirtied": with blanks added to every third line.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

var (
	languages = pflag.StringSlice("language", nil, "check only these languages")
	python    = pflag.String("python", "python3", "the CPython that compares syntax trees")
)

func main() {
	pflag.Parse()
	if pflag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: verify-formatting [--language LANGUAGE] [--python PROGRAM] FOLDER...")
		os.Exit(2)
	}
	status := 0
	for _, folder := range pflag.Args() {
		for _, t := range []trial{{end: "lf"}, {end: "crlf"}, {end: "lf", dirtied: true}, {end: "crlf", dirtied: true}} {
			summary, err := t.run(context.Background(), folder)
			if err != nil {
				summary, status = "FAILED: "+err.Error(), 1
			}
			fmt.Printf("%-18s %-4s dirtied=%-5t %s\n", filepath.Base(folder), t.end, t.dirtied, summary)
		}
	}
	os.Exit(status)
}

// trial formats one copy of a repository by Apply, and another by its patch.
type trial struct {
	end     string
	dirtied bool
}

func (t trial) run(ctx context.Context, folder string) (string, error) {
	scratch, err := os.MkdirTemp("", "verify-formatting-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	written, patched := filepath.Join(scratch, "written"), filepath.Join(scratch, "patched")
	if err := errors.Join(t.copy(folder, written), t.copy(folder, patched)); err != nil {
		return "", err
	}
	plan, err := apply(ctx, written)
	if err != nil {
		return "", err
	}
	trees, err := compareSyntaxTrees(plan.Changes)
	err = errors.Join(err, compareWithGit(plan, written, patched), compareTokens(plan.Changes))
	return fmt.Sprintf("ok: %d files, %d changed, %d left alone, %d Python trees equal",
		plan.Files, len(plan.Changes), leftAlone(plan), trees), err
}

// apply formats root, and checks that nothing is then left to do.
func apply(ctx context.Context, root string) (*format.GuidelineReport, error) {
	selected, err := workspace.ParseLanguages(*languages...)
	if err != nil {
		return nil, err
	}
	g, err := format.Open(ctx, root,
		format.Options{NoNative: true, Workspace: workspace.Options{Languages: selected, Cache: "off"}})
	if err != nil {
		return nil, err
	}
	defer g.Close()
	plan, err := g.Plan(ctx, workspace.Filter{})
	if err != nil {
		return nil, err
	}
	if _, err := g.Apply(ctx, plan, format.ApplyOptions{Write: true}); err != nil {
		return nil, err
	}
	return plan, settled(ctx, g)
}

func settled(ctx context.Context, g *format.CodingGuidelines) error {
	again, err := g.Plan(ctx, workspace.Filter{})
	if err != nil {
		return err
	}
	if len(again.Changes) > 0 {
		return fmt.Errorf("a second run changes %s", again.Changes[0].Path)
	}
	audit, err := g.Audit(ctx, workspace.Filter{})
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(audit.Findings, func(f format.GuidelineFinding) bool { return f.Fixable }); at >= 0 {
		return fmt.Errorf("%s is still fixable at %s", audit.Findings[at].Rule, audit.Findings[at].Citation)
	}
	return nil
}

func leftAlone(plan *format.GuidelineReport) int {
	count := plan.LeftAlone
	for _, finding := range plan.Findings {
		if finding.Rule == format.RuleNotFormatted {
			count++
		}
	}
	return count
}

func compareWithGit(plan *format.GuidelineReport, written, patched string) error {
	for _, args := range [][]string{
		{"-C", patched, "apply", "--whitespace=nowarn", "--allow-empty"},
		{"diff", "--no-index", "--exit-code", "--name-only", written, patched},
	} {
		git := exec.Command("git", append([]string{"-c", "core.autocrlf=false"}, args...)...)
		git.Stdin = bytes.NewReader(plan.Patch())
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("the patch does not give what Apply wrote: %w: %.500s", err, output)
		}
	}
	return nil
}
