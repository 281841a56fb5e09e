package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// PlaceOf returns the crate that compiles a file, and the module declarations that lead to it, the nearest first.
func PlaceOf(resolver *core.Resolver, file *core.File) (_ project.Crate, mountings []core.Symbol) {
	r := resolver.Ask(tree.Rust).(*rules)
	for at := r.placeOf(file); at.mounting.Exists(); at = r.placeOf(at.mounting.File) {
		mountings = append(mountings, at.mounting)
	}
	return r.placeOf(file).crate.Crate, mountings
}
