package sema

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/framework"
)

// MayHaveRoutes reports whether the routes of some framework are read in a language.
func MayHaveRoutes(language tree.Language) bool { return framework.Wires(Route, language) }

// RouteDoubts returns the places that keep Routes from being complete.
func (r *Resolver) RouteDoubts() []framework.RouteDoubt {
	return r.finder().RouteDoubts(r.Providers(Route))
}
