package cpp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// specialized replaces the template that a call selects with its explicit specialisation for
// that call, if it has one ([temp.expl.spec]).
func (r *rules) specialized(chosen selection, call tree.Node) selection {
	if len(chosen.overloads) != 1 {
		return chosen
	}
	o := chosen.overloads[0]
	variants := r.variantsOf(o)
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
		for _, s := range r.variantsOf(o) {
			if !r.isAmong(taken, s) && r.isSpecializedFor(s, o.Symbol, r.try(o, r.invocationOf(call)).instance) != core.No {
				late = append(late, s)
			}
		}
	}
	return late
}

// variantsOf returns the explicit specializations that may stand for a function template or a class template's member.
func (r *rules) variantsOf(o overload) []core.Symbol {
	return core.Keep(r.indexOf(o.Name()).specializations, func(s core.Symbol) bool {
		return !o.IsOutside() && r.home(s) == r.home(o.Symbol) && s.Node().Count(role.Param) == o.Node().Count(role.Param) &&
			s.Decl().Modifiers&objectQualifiers == o.Decl().Modifiers&objectQualifiers &&
			(len(r.templateParameters(o.Symbol)) > 0 || o.in != nil && len(o.in.Args) > 0)
	})
}

func (r *rules) isSpecializedFor(s, template core.Symbol, instance *core.Type) core.Fit {
	if instance == nil {
		return core.Maybe
	}
	d := deduction{rules: r}
	fit := d.matchAll(r.signatureOf(s).params, r.parametersOf(overload{template, instance}))
	for i, written := range r.argumentsFor(template, s.Node()) {
		fit = min(fit, r.same(written, instance.Arg(i)))
	}
	if result := r.typeOf(template.Node().Child(role.Type)); result.IsGeneric() && !hasPlaceholder(result) &&
		!s.Node().Child(role.Argument).Exists() {
		fit = min(fit, r.same(r.typeOf(s.Node().Child(role.Type)), r.substitute(result, instance)))
	}
	if instance.Symbol == template {
		instance = outerOf(instance)
	}
	if class := r.typeOf(qualifierOf(s)); instance != nil && class.Is(core.Named) {
		class, _ = r.instantiation().body(class)
		fit = min(fit, r.same(class, instance.WithModifiers(0)))
	}
	return fit
}

// specialization is a definition of a template for the arguments that match a pattern.
type specialization struct {
	core.Symbol
	pattern *core.Type
}

// primaryOf returns the template that a specialisation belongs to.
func (r *rules) primaryOf(s core.Symbol) core.Symbol {
	owner, name := r.Owner(s), s.Node().Child(role.Name)
	at := r.lookupAt(name)
	var found binding
	if space := r.scopeOf(owner); space.isNamespace() {
		found = r.inNamespace(space, s.Name(), &at)
		if !found.exists() && !s.IsBuiltIn() {
			at.inLibraries = true
			found = r.inNamespace(space, s.Name(), &at)
		}
	} else if b := r.indexFor(s.Name(), owner).buckets[space]; b != nil {
		found.symbols = b.symbols
	}
	return r.definition(binding{symbols: principal(found.symbols, &at)}.first())
}

func (r *rules) specializationsOf(template core.Symbol) []core.Symbol {
	return r.variants.Get(r.Resolver, template, func() []core.Symbol {
		return core.Keep(r.namesakesOf(template), func(s core.Symbol) bool {
			isDefined := !isRoutine(s) && !s.Has(mod.Forward) && s.Decl().Inactive == template.Decl().Inactive
			return isDefined && isSpecialization(s) && r.primaryOf(s) == template
		})
	})
}

// body returns the definition that an instance selects, with the arguments for that definition's own parameters.
// When that hangs on what is not known, it returns the primary template with a doubt.
func (in *instantiation) body(t *core.Type) (*core.Type, core.Doubt) {
	if len(t.Args) == 0 {
		return t, core.NoDoubt
	}
	t = t.WithModifiers(0)
	if len(in.specializationsOf(t.Symbol)) == 0 || core.Equal(t, in.self(t.Symbol)) {
		return t, core.NoDoubt
	}
	type match struct {
		specialization
		body *core.Type
		fit  core.Fit
	}
	var matches []match
	variants := in.withPatterns(t.Symbol)
	isEqual := func(variant specialization) bool { return core.Equal(t, variant.pattern) }
	for i, variant := range variants {
		if isEqual(variant) && (t.IsGeneric() || wellFormed(t) == core.Yes) {
			if isLossy(t) && slices.ContainsFunc(variants[i+1:], isEqual) {
				return t, core.Dependent
			}
			return in.ownInstance(variant.Symbol), core.NoDoubt
		}
		if areDistinct(variant.pattern, t) {
			continue
		}
		if body, fit := in.specialize(variant, t); fit != core.No {
			matches = append(matches, match{variant, body, fit})
		}
	}
	best := core.Choose(matches, func(m match) core.Fit { return m.fit }, func(a, b match) bool {
		return in.covers(b.Symbol, []*core.Type{b.pattern}, []*core.Type{a.pattern}) &&
			!in.covers(a.Symbol, []*core.Type{a.pattern}, []*core.Type{b.pattern})
	})
	switch {
	case len(best) == 0:
		return t, core.NoDoubt
	case len(best) == 1 && (best[0].fit == core.Yes || t.Symbol.Has(mod.Forward)):
		return cmp.Or(best[0].body, t), core.NoDoubt
	}
	return t, core.Dependent
}

// withPatterns is apart from specializationsOf because a pattern may itself need the template's specialisations.
func (r *rules) withPatterns(template core.Symbol) []specialization {
	fill := func() (filled []specialization) {
		for _, s := range r.specializationsOf(template) {
			filled = append(filled, specialization{s, r.self(s)})
		}
		return filled
	}
	if known := r.patterns.Get(r.Resolver, template, fill); known != nil {
		return known
	}
	return fill()
}

// areDistinct is a quick test that the first arguments of two instances cannot match.
func areDistinct(a, b *core.Type) bool {
	isSettled := func(t *core.Type) bool { return t.Is(core.Named) || t.Is(core.Builtin) || t.Is(core.Pointer) }
	x, y := a.Arg(0), b.Arg(0)
	return isSettled(x) && isSettled(y) && (x.Form != y.Form || x.Symbol != y.Symbol || x.Name != y.Name)
}

// specialize tells whether a specialisation applies to t ([temp.spec.partial.match]).
func (in *instantiation) specialize(variant specialization, t *core.Type) (*core.Type, core.Fit) {
	d := in.newDeduction(variant.Symbol, len(in.templateParameters(variant.Symbol)))
	d.skipsWaiting = true
	pattern := in.substitute(variant.pattern, outerOf(t))
	fit := d.match(pattern, t)
	if fit == core.No {
		return nil, fit
	}
	body := nested(variant.Symbol, d.args, outerOf(t))
	if d.skipped {
		substituted := in.substitute(pattern, body)
		fit = min(fit, wellFormed(substituted), in.same(substituted, t))
	}
	return body, min(fit, in.meetsConstraints(variant.Symbol, body))
}
