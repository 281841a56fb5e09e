package refactor

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// editInMacro edits a name that the body of a macro declares, if all that it declares there is of the family.
func (r *Rename) editInMacro(place index.Place) {
	if r.isEdited(place) {
		return
	}
	isStranger := func(s sema.Symbol) bool {
		return !s.IsOutside() && !slices.Contains(r.symbols, s) && r.state.Cited(s) == place
	}
	isShared := true
	_ = r.hosts[0].Ask(func(resolver *sema.Resolver) {
		isShared = slices.ContainsFunc(resolver.Named(r.hosts[0].Sema, r.keys[0]), isStranger)
	})
	if isShared {
		r.refuse("a macro gives this name to other declarations too", place)
	}
	spelling, _ := r.Spelling(place)
	r.edit(spelling, r.newName)
}
