package core

import "slices"

// Fit is a truth that may be unknown. The min of two is their "and", and the max their "or".
type Fit uint8

// The truths.
const (
	No Fit = iota
	Maybe
	Yes
)

// FitIf returns Yes or No.
func FitIf(holds bool) Fit {
	if holds {
		return Yes
	}
	return No
}

// Choose returns the overloads that a call may select. Only what is certain removes one:
// that it does not fit, or that another which certainly fits is certainly better.
//
// The code is taken to compile, so one that remains alone is the choice even if it only may fit.
// If none fits, the result is empty, and the caller decides whether to look further.
func Choose[C any](candidates []C, fit func(C) Fit, better func(a, b C) bool) []C {
	var possible, certain []C
	for _, candidate := range candidates {
		switch fit(candidate) {
		case Yes:
			certain = append(certain, candidate)
			possible = append(possible, candidate)
		case Maybe:
			possible = append(possible, candidate)
		}
	}
	unbeaten := Keep(possible, func(candidate C) bool {
		return !slices.ContainsFunc(certain, func(rival C) bool { return better(rival, candidate) })
	})
	if len(unbeaten) == 0 {
		return possible
	}
	return unbeaten
}
