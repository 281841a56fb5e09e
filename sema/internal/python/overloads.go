package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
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
		if pair(open[at], argument); !open[at].Modifiers().Has(mod.Variadic) {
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
	if overloads := core.Keep(r.Entity(s), func(part core.Symbol) bool { return part.Has(mod.Overload) }); len(overloads) > 0 {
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
	for _, signature := range signatures {
		fit := core.Yes
		counted := matchArguments(signature.Node(), site, bound, func(parameter, value tree.Node) {
			fit = min(fit, r.fit(parameter.Child(role.Type), value))
		})
		if counted && fit != core.No {
			if possible = append(possible, signature); fit == core.Yes {
				break
			}
		}
	}
	if len(possible) == 0 {
		return signatures[len(signatures)-1:]
	}
	return possible
}

// fit tells whether a value suits an annotation. Only classes and literals are compared; all else is taken to suit.
func (r *rules) fit(annotation, value tree.Node) core.Fit {
	if annotation.Kind() == tree.Index && r.isSpecial(annotation.First(), nameLiteral) {
		return literalFit(annotation, value)
	}
	declared := r.annotation(annotation)
	switch {
	case declared == nil:
		return core.Yes
	case value.Kind() == tree.Range:
		return core.FitIf(r.mayAccept(declared, r.builtin("slice")))
	}
	actual := r.typeOf(value)
	if (actual == nil || actual == plainValue) && !declared.Is(core.Parameter) {
		return core.Maybe
	}
	return core.FitIf(r.mayAccept(declared, actual))
}

func (r *rules) mayAccept(declared, actual *core.Type) bool {
	isCallable := actual.Is(core.Function) || actual.Is(routineForm)
	if !actual.Is(core.Named) && !actual.Is(core.Null) && !isCallable {
		return true
	}
	return slices.ContainsFunc(r.alternatives(declared), func(t *core.Type) bool {
		switch {
		case t.Is(core.Null), actual.Is(core.Null) && (t.Is(core.Named) || t.Is(core.Function) || t.Is(core.Meta)):
			return t.Is(core.Null) == actual.Is(core.Null)
		case t.Is(core.Function) && actual.Is(core.Named):
			return r.attributeIn(actual, nameCall).doubt != core.NotFound
		}
		return !t.Is(core.Named) || t.Symbol.Name() == nameObject || r.class(t.Symbol).protocol || r.isSubtype(actual, t)
	})
}

func literalFit(annotation, value tree.Node) (fit core.Fit) {
	passed := literalText(value)
	for allowed := range annotation.All(role.Argument) {
		switch text := literalText(allowed); {
		case text == "" || passed == "":
			fit = core.Maybe
		case text == passed:
			return core.Yes
		}
	}
	return fit
}

// literalText spells a constant, a string with one quote before it, or returns "".
func literalText(n tree.Node) string {
	if text, isString := stringValue(n); isString {
		return `"` + text
	}
	switch {
	case n.Kind() == tree.Paren && n.Op() == token.String && n.First().Kind() == tree.Ident:
		return `"` + n.First().Text()
	case n.Kind() == tree.Literal, n.Kind() == tree.Keyword:
		return n.Text()
	}
	return ""
}
