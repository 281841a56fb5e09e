package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

const (
	tracedRoutines = 200
	mostUndecided  = 5 // in a trace that is not noisy
)

// scoreApplication traces the callers of seeded routines of the product.
func scoreApplication(ctx context.Context, set corpus.Pin, root string) ([]figure, error) {
	view, symbols, err := open(ctx, root)
	if err != nil {
		return nil, err
	}
	routines := slices.DeleteFunc(symbols, func(s workspace.Symbol) bool {
		isRoutine := s.Kind == workspace.KindFunction || s.Kind == workspace.KindMethod
		return !isRoutine || s.Language != set.Language || s.Role == workspace.RoleDeclaration || s.Test || s.Inactive
	})
	routines = sample(routines, tracedRoutines)
	count := tally{}
	for _, routine := range routines {
		trace, err := view.Trace(ctx, routine.ID, workspace.Callers, workspace.Filter{})
		if err != nil {
			return nil, err
		}
		count.note("settled", trace.Resolution == workspace.Complete)
		count.note("closed", isClosed(trace))
		count.note("noisy", trace.Undecided > mostUndecided)
		if *show == "unsettled" && trace.Resolution != workspace.Complete {
			fmt.Println(routine.Citation, routine.Name, trace.Reasons)
		}
	}
	return []figure{
		atLeast("Settled", script.Percent(count["settled"], len(routines)), 60),
		atLeast("Closed", script.Percent(count["closed"], len(routines)), 25),
		atMost("Noisy", script.Percent(count["noisy"], len(routines)), 5),
	}, nil
}

// isClosed reports whether a trace says that the places which it cites are the only ways in.
func isClosed(trace workspace.Trace) bool {
	return trace.Resolution == workspace.Complete && len(trace.OpenWays) == 0
}

func (t tally) note(verdict string, holds bool) {
	if holds {
		t[verdict]++
	}
}

// sample returns the same few of a list in every run.
func sample[T any](all []T, size int) []T {
	all = slices.Clone(all)
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(size, len(all))]
}
