package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// specialized replaces the template that a call selects with its explicit specialisation for that call, if it has one.
func (r *rules) specialized(chosen selection, call tree.Node) selection {
	if len(chosen.overloads) != 1 || chosen.overloads[0].InModel() {
		return chosen
	}
	o := chosen.overloads[0]
	variants := core.Keep(r.indexOf(o.Name()).specializations, func(s core.Symbol) bool { return r.specializes(s, o) })
	if len(variants) == 0 {
		return chosen
	}
	instance, at := r.try(o, r.invocationOf(call)).instance, r.lookupAt(call)
	at.wanted = anything
	possible := chosen.overloads
	for _, s := range variants {
		switch fit := r.isSpecializedFor(s, o.Symbol, instance); {
		case fit == core.Yes && (r.sees(&at, s) || !s.Has(mod.Forward|mod.Inline)):
			return selection{overloads: []overload{{s, o.in}}, doubt: chosen.doubt}
		case fit == core.Maybe && r.sees(&at, s) && !r.isAmong(possible, s):
			possible = append(slices.Clip(possible), overload{s, o.in})
		}
	}
	if len(possible) > 1 {
		return selection{overloads: possible, doubt: core.UnknownArgument}
	}
	return chosen
}

// lateSpecializations returns the explicit specializations that a call may come to mean, though they are not in sight.
func (r *rules) lateSpecializations(call tree.Node) (late []core.Symbol) {
	chosen := r.selected(call)
	taken := r.specialized(chosen, call).overloads
	for _, o := range chosen.overloads {
		for _, s := range r.indexOf(o.Name()).specializations {
			if o.InModel() || !r.specializes(s, o) || r.isAmong(taken, s) {
				continue
			}
			if r.isSpecializedFor(s, o.Symbol, r.try(o, r.invocationOf(call)).instance) != core.No {
				late = append(late, s)
			}
		}
	}
	return late
}

// specializes reports whether s, which starts with "template <>", may stand for a function template or a member of a class template.
func (r *rules) specializes(s core.Symbol, o overload) bool {
	return r.home(s) == r.home(o.Symbol) && s.Node().Count(role.Param) == o.Node().Count(role.Param) &&
		s.Decl().Modifiers&objectQualifiers == o.Decl().Modifiers&objectQualifiers &&
		(len(r.templateParameters(o.Symbol)) > 0 || o.in != nil && len(o.in.Args) > 0)
}

func (r *rules) isSpecializedFor(s, template core.Symbol, instance *core.Type) core.Fit {
	if instance == nil {
		return core.Maybe
	}
	d := deduction{rules: r}
	fit := d.matchAll(r.signatureOf(s).params, r.instantiation().substituteAll(r.signatureOf(template).params, instance))
	for i, written := range r.templateArguments(s.Node()) {
		fit = min(fit, r.same(written, instance.Arg(i)))
	}
	if result := r.typeOf(template.Node().Child(role.Type)); result.IsGeneric() && !hasPlaceholder(result) && !s.Node().Child(role.Argument).Exists() {
		fit = min(fit, r.same(r.typeOf(s.Node().Child(role.Type)), r.substitute(result, instance)))
	}
	if instance.Symbol == template {
		instance = outerOf(instance)
	}
	if class := r.typeOf(qualifierOf(s)); instance != nil && class.Is(core.Named) {
		fit = min(fit, r.same(class, instance.WithModifiers(0)))
	}
	return fit
}
