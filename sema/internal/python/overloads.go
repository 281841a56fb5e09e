package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// matchArguments pairs arguments with parameters, and reports whether their number and names fit.
func matchArguments(function, site tree.Node, bound bool, pair func(parameter, value tree.Node)) bool {
	open := slices.Collect(function.All(role.Param))
	if bound && len(open) > 0 && !open[0].Modifiers().Has(mod.Variadic) {
		open = open[1:]
	}
	for argument := range site.All(role.Argument) {
		if argument.Kind() == tree.Spread {
			return true
		}
		at := slices.IndexFunc(open, func(parameter tree.Node) bool { return accepts(parameter, argument) })
		if at < 0 {
			return false
		}
		if argument.Kind() == tree.Labeled {
			argument = argument.Child(role.Value)
		}
		pair(open[at], argument)
		if !open[at].Modifiers().Has(mod.Variadic) {
			open = slices.Delete(open, at, at+1)
		}
	}
	return !site.Exists() || !slices.ContainsFunc(open, func(parameter tree.Node) bool {
		return !parameter.Child(role.Value).Exists() && !parameter.Modifiers().Has(mod.Variadic)
	})
}

func accepts(parameter, argument tree.Node) bool {
	modifiers := parameter.Modifiers()
	switch {
	case argument.Kind() != tree.Labeled:
		return !modifiers.Has(mod.Named)
	case modifiers.Has(mod.Variadic):
		return modifiers.Has(mod.Named)
	}
	return parameter.Name() == argument.Child(role.Label).Name()
}

// signatures returns a function's @overload declarations, or else the function.
func (r *rules) signatures(s core.Symbol) []core.Symbol {
	overloads := core.Keep(r.Entity(s), func(part core.Symbol) bool { return part.Has(mod.Overload) })
	if len(overloads) > 0 {
		return overloads
	}
	return []core.Symbol{s}
}

// overloads returns the first signature that the arguments fit, as a checker does,
// after those that an argument of unknown type or value may fit.
func (r *rules) overloads(s core.Symbol, site tree.Node, bound bool) (possible []core.Symbol) {
	signatures := r.signatures(s)
	if len(signatures) == 1 {
		return signatures
	}
	for _, candidate := range signatures {
		fit := core.Yes
		counted := matchArguments(candidate.Node(), site, bound, func(parameter, value tree.Node) {
			fit = min(fit, r.fit(parameter.Child(role.Type), value))
		})
		if counted && fit != core.No {
			possible = append(possible, candidate)
			if fit == core.Yes {
				break
			}
		}
	}
	if len(possible) == 0 {
		return signatures[len(signatures)-1:]
	}
	return possible
}
