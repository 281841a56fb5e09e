package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

const (
	selections = 60 // the routines whose selections of tests are measured
	slack      = 4  // a recorder may cite a routine this many lines below its name
)

// recording is what ran in a repository's tests, beside our map of it.
type recording struct {
	view     *workspace.View
	routines map[string][]workspace.Symbol // by path
	count    tally
}

// scoreRuntime compares traces with the recorded callers, and selections of tests with the tests that ran each routine.
func scoreRuntime(ctx context.Context, set corpus.Pin, root string) ([]figure, error) {
	view, symbols, err := open(ctx, root)
	if err != nil {
		return nil, err
	}
	r := &recording{view, map[string][]workspace.Symbol{}, tally{}}
	for _, s := range symbols {
		routines := []workspace.Kind{"function", "method", "constructor", "destructor", "operator", "property"}
		if slices.Contains(routines, s.Kind) {
			r.routines[s.Path] = append(r.routines[s.Path], s)
		}
	}
	callers, callersErr := r.sitesByRoutine(set.Name, "edges", "caller")
	tests, testsErr := r.sitesByRoutine(set.Name, "tests", "test")
	err = errors.Join(callersErr, testsErr)
	for routine, sites := range callers {
		err = errors.Join(err, r.checkTrace(ctx, routine, sites, set.Excused[routine.Citation] != ""))
	}
	err = errors.Join(err, r.checkSelections(ctx, tests))
	return []figure{
		atLeast("Settled", script.Percent(r.count["settled"], len(callers)), 0),
		atMost("False traces", float64(r.count["false trace"]), 0),
		atMost("False impacts", float64(r.count["false impact"]), 0),
		atLeast("Tests found", script.Percent(r.count["found"], r.count["needed"]), 90),
		atLeast("Tests useful", script.Percent(r.count["found"], r.count["selected"]), 0),
	}, err
}

// sitesByRoutine reads a table: for each routine of the product, the places in the columns that begin with a word.
func (r *recording) sitesByRoutine(set, table, word string) (map[workspace.Symbol][]place, error) {
	records, err := readRecords(corpus.Runtime, set, table)
	sites := map[workspace.Symbol][]place{}
	for _, cells := range records {
		entered := placeAt(cells["callee_path"] + ":" + cells["callee_line"])
		routine := r.routineAround(entered)
		below := entered.line - placeAt(routine.Citation).line
		if routine.ID != "" && !routine.Test && 0 <= below && below <= slack {
			sites[routine] = append(sites[routine], placeAt(cells[word+"_path"]+":"+cells[word+"_line"]))
		}
	}
	return sites, err
}

func placeAt(citation string) place {
	path, number, _ := strings.Cut(citation, ":")
	line, _ := strconv.Atoi(number)
	return place{path: path, line: line}
}

// routineAround returns the innermost routine that holds a line. A file stands for its other code, with no ID.
func (r *recording) routineAround(at place) workspace.Symbol {
	for _, routine := range slices.Backward(r.routines[at.path]) {
		if holds(routine, at) {
			return routine
		}
	}
	return workspace.Symbol{EntityID: at.path}
}

func holds(s workspace.Symbol, at place) bool {
	return s.Path == at.path && s.Range.Start.Line < at.line && at.line <= s.Range.End.Line+1
}

func (r *recording) checkTrace(ctx context.Context, routine workspace.Symbol, callers []place, excused bool) error {
	trace, err := r.view.Trace(ctx, routine.ID, workspace.Callers, workspace.Filter{})
	r.count.note("settled", trace.Resolution == workspace.Complete)
	if err != nil || excused || !isClosed(trace) {
		return err
	}
	listed := map[string]bool{}
	for item := range trace.Items.All() {
		listed[r.routineAround(placeAt(item.Citation)).EntityID] = true
	}
	r.noteMissing("false trace", routine, callers, func(at place) bool { return listed[r.routineAround(at).EntityID] })
	return nil
}

func (r *recording) noteMissing(fault string, routine workspace.Symbol, wanted []place, has func(place) bool) {
	at := slices.IndexFunc(wanted, func(site place) bool { return !has(site) })
	r.count.note(fault, at >= 0)
	if at >= 0 && *show == "wrong" {
		fmt.Println(fault, routine.Citation, routine.Name, "lacks", wanted[at])
	}
}

func (r *recording) checkSelections(ctx context.Context, tests map[workspace.Symbol][]place) error {
	suite := map[place]bool{}
	for _, ran := range tests {
		for _, test := range ran {
			suite[test] = true
		}
	}
	routines := slices.SortedFunc(maps.Keys(tests), func(a, b workspace.Symbol) int { return strings.Compare(a.ID, b.ID) })
	measured := sample(routines, selections)
	for _, routine := range routines {
		change := workspace.Change{IDs: []string{routine.ID}}
		impact, err := r.view.Impact(ctx, change, workspace.Filter{Tests: workspace.OnlyTests})
		if err != nil {
			return err
		}
		isMeasured := slices.Contains(measured, routine)
		if impact.Resolution != workspace.Complete && !isMeasured {
			continue
		}
		selected := r.selectedBy(impact, suite)
		if impact.Resolution == workspace.Complete {
			r.noteMissing("false impact", routine, tests[routine], func(test place) bool { return selected[test] })
		}
		if isMeasured {
			r.measure(selected, tests[routine])
		}
	}
	return nil
}

// selectedBy returns the recorded tests that an impact lists, each by itself or by what holds it.
func (r *recording) selectedBy(impact workspace.Impact, suite map[place]bool) map[place]bool {
	selected := map[place]bool{}
	for item := range impact.Items.All() {
		listed, err := r.view.Symbol(item.ID)
		if err != nil {
			continue // It is a command or a file.
		}
		for test := range suite {
			if holds(listed, test) {
				selected[test] = true
			}
		}
	}
	return selected
}

func (r *recording) measure(selected map[place]bool, needed []place) {
	r.count["selected"] += len(selected)
	r.count["needed"] += len(needed)
	for _, test := range needed {
		r.count.note("found", selected[test])
	}
}
