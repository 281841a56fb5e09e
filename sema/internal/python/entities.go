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
	namesakes := s.Parent().Declared(s.Name())
	if len(namesakes) == 1 {
		return namesakes
	}
	at, _ := slices.BinarySearchFunc(namesakes, s, core.Symbol.Compare)
	first, end := at, at+1
	for first > 0 && continues(namesakes[first-1], namesakes[first]) {
		first--
	}
	for end < len(namesakes) && continues(namesakes[end-1], namesakes[end]) {
		end++
	}
	return namesakes[first:end:end]
}

func continues(earlier, later core.Symbol) bool {
	return earlier.Has(mod.Overload) || earlier.Kind() == tree.Property && later.Kind() == tree.Property ||
		later.Decl().InBody && later.Parent().Kind().IsRoutine() || !isUnconditional(later.Node())
}

// lastEntity returns the declaration that stands for what the last of a scope's namesakes declares.
func (r *rules) lastEntity(namesakes []core.Symbol) core.Symbol {
	if len(namesakes) == 0 {
		return core.Symbol{}
	}
	entity := r.Entity(namesakes[len(namesakes)-1])
	return entity[max(0, slices.IndexFunc(entity, func(s core.Symbol) bool { return !s.Has(mod.Forward) }))]
}

func (r *rules) Owner(s core.Symbol) core.Symbol { return s.Parent() }
