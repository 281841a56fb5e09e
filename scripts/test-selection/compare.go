package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

const neededPercent = 90

// tally sums up the breaks that the suite catches.
type tally struct{ breaks, caught, failing, failingSelected, selected int }

func (t *tally) add(b breakage, selected []string) (hits int) {
	for _, test := range b.Failing {
		if slices.Contains(selected, test) {
			hits++
		}
	}
	t.breaks, t.caught = t.breaks+1, t.caught+min(hits, 1)
	t.failing, t.failingSelected, t.selected = t.failing+len(b.Failing), t.failingSelected+hits, t.selected+len(selected)
	return hits
}

func (t tally) words(suite int) string {
	return fmt.Sprintf("catch %d of %d (%.1f%%), hold %.1f%% of the failing tests, and are %.1f%% of the suite",
		t.caught, t.breaks, script.Percent(t.caught, t.breaks), script.Percent(t.failingSelected, t.failing),
		script.Percent(t.selected, t.breaks*suite))
}

// compare gives the mapper each break as a diff, and sets the tests that it selects against those that failed.
func compare(ctx context.Context, name, root string, observed outcome) error {
	ws, err := workspace.Open(ctx, root, workspace.Options{Libraries: "off"})
	if err != nil {
		return err
	}
	var all, proven tally
	for _, b := range observed.Breaks {
		if len(b.Failing) == 0 {
			continue
		}
		selected, sure, err := selection(ctx, ws.Latest(), b.Function, observed.Tests)
		if err != nil {
			return err
		}
		proven.add(b, sure)
		if hits := all.add(b, selected); *show || hits == 0 {
			fmt.Printf("  %s %s: %d selected, with %d of the %d that fail\n",
				b.Function.citation(), b.Function.Name, len(selected), hits, len(b.Failing))
		}
	}
	suite := len(observed.Tests)
	fmt.Printf("%s: its %d tests catch %d of %d breaks, and %.1f%% of them fail for each\n"+
		"  the selected tests %s\n  the proven ones alone %s\n",
		name, suite, all.breaks, len(observed.Breaks), script.Percent(all.failing, all.breaks*suite), all.words(suite),
		proven.words(suite))
	if script.Percent(all.caught, all.breaks) < neededPercent {
		return script.ErrShort
	}
	return nil
}

// selection returns the tests of the suite that impact selects for a break, by pytest's names, and the proven
// ones among them.
func selection(
	ctx context.Context, view *workspace.View, broken function, suite []string,
) (selected, proven []string, err error) {
	text, err := view.Text(broken.Path)
	if err != nil {
		return nil, nil, err
	}
	lines := strings.SplitAfter(text, "\n")
	diff := fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -%d,2 +%[2]d,3 @@\n %s+%s %s",
		broken.Path, broken.Body-1, lines[broken.Body-2], broken.raise(), lines[broken.Body-1])
	impact, err := view.Impact(ctx, workspace.Change{Diff: diff}, workspace.Filter{Tests: workspace.OnlyTests})
	for effect := range impact.Items.All() {
		path, _, _ := strings.Cut(effect.Citation, ":")
		module := strings.TrimSuffix(path[strings.LastIndexByte(path, '/')+1:], "py")
		_, name, _ := strings.Cut(effect.Name, module)
		test := path + "::" + strings.ReplaceAll(name, ".", "::")
		if slices.Contains(suite, test) && !slices.Contains(selected, test) {
			if selected = append(selected, test); effect.Resolution == workspace.Complete {
				proven = append(proven, test)
			}
		}
	}
	return selected, proven, err
}
