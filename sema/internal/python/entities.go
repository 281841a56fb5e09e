package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Entity joins a function with its @overload declarations, a property with its setter, and the definitions
// of one name in the branches of a condition. One that plainly replaces an earlier one starts anew.
func (r *rules) Entity(s core.Symbol) []core.Symbol {
	alike := s.Parent().Declared(s.Name())
	if len(alike) <= 1 {
		return alike
	}
	at, _ := slices.BinarySearchFunc(alike, s, core.Symbol.Compare)
	first, end := at, at+1
	for first > 0 && continues(alike[first-1], alike[first]) {
		first--
	}
	for end < len(alike) && continues(alike[end-1], alike[end]) {
		end++
	}
	return alike[first:end:end]
}

func continues(earlier, later core.Symbol) bool {
	return earlier.Has(mod.Overload) || earlier.Kind() == tree.Property && later.Kind() == tree.Property ||
		later.Decl().InBody && later.Parent().Kind().IsRoutine() || !isUnconditional(later.Node())
}

// lastEntity returns the declaration that stands for the last entity that a scope has of one name.
func (r *rules) lastEntity(alike []core.Symbol) core.Symbol {
	if len(alike) == 0 {
		return core.Symbol{}
	}
	entity := r.Entity(alike[len(alike)-1])
	return entity[max(0, slices.IndexFunc(entity, func(s core.Symbol) bool { return !s.Has(mod.Forward) }))]
}

func (r *rules) Owner(s core.Symbol) core.Symbol { return s.Parent() }
