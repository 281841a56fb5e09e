// Package trace follows one relation from an entity, and says how sure it is that nothing is missing.
package trace

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// The reasons, beside the resolver's doubts, for which a trace may be incomplete.
const (
	Undecided     = "undecided"
	NamedInMarkup = "named-in-markup"
	ImportedByFFI = "imported-by-ffi"
)

// Item is one piece of evidence.
type Item struct {
	index.Use
	Library  string // for FFI, as the import writes it
	Imported string // and the name that it asks for
}

// IsUndecided reports whether nothing is known about the use's target, not even that it lies outside the workspace.
func (i *Item) IsUndecided() bool {
	return i.Resolution == sema.Unresolved && i.Reason != sema.External
}

// Result is a trace. It is complete when it has no Reasons.
type Result struct {
	Items   []Item
	Reasons []string // sorted
}

func (r *Result) doubt(reason string) {
	if at, known := slices.BinarySearch(r.Reasons, reason); !known {
		r.Reasons = slices.Insert(r.Reasons, at, reason)
	}
}

// add appends uses, and takes on their doubts.
func (r *Result) add(uses ...index.Use) {
	for _, use := range uses {
		r.addItem(Item{Use: use})
	}
}

func (r *Result) addItem(item Item) {
	r.Items = append(r.Items, item)
	if item.IsUndecided() {
		r.doubt(Undecided)
	} else if item.Resolution != sema.Complete && item.Resolution != sema.Unresolved {
		r.doubt(item.Reason.String())
	}
}

// finding is what one file adds to a trace.
type finding struct {
	uses   []index.Use
	doubts []sema.Doubt
}

// join returns a Result with the doubts of findings, and their uses by place.
func join(findings []finding) (*Result, []index.Use) {
	result := new(Result)
	var uses []index.Use
	for _, found := range findings {
		uses = append(uses, found.uses...)
		for _, doubt := range found.doubts {
			result.doubt(doubt.String())
		}
	}
	return result, index.OncePerPlace(uses)
}

func isCall(use *index.Use) bool { return use.Use == sema.Call || use.Use == sema.Construct }
