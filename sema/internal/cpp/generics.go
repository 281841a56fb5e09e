package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// deduction finds the arguments of one template by matching the types in which its parameters occur.
type deduction struct {
	*rules
	owner core.Symbol
	args  []*core.Type

	rigid        bool // the parameters of other templates are types like any other
	skipsWaiting bool // what cannot be deduced from matches anything, and is checked after substitution
	skipped      bool
}

func (r *rules) newDeduction(owner core.Symbol, count int) deduction {
	return deduction{rules: r, owner: owner, args: make([]*core.Type, count)}
}

// same tells whether a and b are one type.
func (r *rules) same(a, b *core.Type) core.Fit {
	d := deduction{rules: r}
	return d.match(a, b)
}

func (r *rules) mayBeSame(a, b *core.Type) bool { return r.same(a, b) != core.No }

// covers reports whether the patterns of a template accept whatever the others do ([temp.deduct.partial]).
func (r *rules) covers(template core.Symbol, patterns, others []*core.Type) bool {
	d := r.newDeduction(template, len(r.templateParameters(template)))
	d.rigid, d.skipsWaiting = true, true
	return d.matchAll(patterns, others) == core.Yes
}

func (d *deduction) owns(t *core.Type) bool {
	return t.Is(core.Parameter) && t.Symbol == d.owner && int(t.Index) < len(d.args)
}

// isOpaque reports whether t could turn out to be other.
func (d *deduction) isOpaque(t, other *core.Type) bool {
	if t.Is(core.Outside) {
		return len(t.Args) > 0 || !other.Is(core.Named) || other.Symbol.IsOutside()
	}
	// A class that is only declared may be any of the definitions that several programs have.
	// So may one of the model, in the workspace of a standard library.
	class, namesake := symbolOf(t), symbolOf(other)
	isStandIn := class.Exists() && class.Name() == namesake.Name() &&
		(class.Has(mod.Forward) || class.IsBuiltIn() && !namesake.IsOutside() && d.home(class) == d.home(namesake))
	return t == nil || isDependent(t) && !d.rigid || isStandIn
}

func (d *deduction) match(pattern, actual *core.Type) core.Fit {
	switch {
	case d.owns(pattern):
		return d.bind(pattern, actual)
	case pattern.Is(memberForm) && d.skipsWaiting:
		d.skipped = true
		return core.Yes
	case pattern == nil || actual == nil:
		return core.Maybe
	case pattern.Is(typedForm) != actual.Is(typedForm):
		return min(core.Maybe, d.match(untyped(pattern), untyped(actual)))
	case pattern.Is(core.Array) && actual.Is(core.Array) && (pattern.Index == 0 || actual.Index == 0):
		return d.match(pattern.Arg(0), actual.Arg(0))
	case pattern.Form == actual.Form && pattern.Symbol == actual.Symbol && pattern.Name == actual.Name &&
		pattern.Index == actual.Index:
		if pattern.Modifiers != actual.Modifiers {
			return core.No
		}
		if pattern.Is(core.Function) && len(pattern.Args) > 0 && len(actual.Args) > 0 {
			return min(d.match(pattern.Result(), actual.Result()),
				d.matchAll(pattern.Args[:len(pattern.Args)-1], actual.Args[:len(actual.Args)-1]))
		}
		return d.matchAll(pattern.Args, actual.Args)
	case d.isOpaque(pattern, actual) || d.isOpaque(actual, pattern):
		return core.Maybe
	}
	return core.No
}

func (d *deduction) bind(parameter, actual *core.Type) core.Fit {
	if actual == nil {
		return core.Maybe
	}
	if qualifiersOf(actual)&parameter.Modifiers != parameter.Modifiers {
		if d.isOpaque(actual, nil) {
			return core.Maybe
		}
		return core.No
	}
	actual = actual.WithModifiers(actual.Modifiers &^ parameter.Modifiers)
	if earlier := d.args[parameter.Index]; earlier != nil {
		comparison := deduction{rules: d.rules, rigid: d.rigid}
		return comparison.match(earlier, actual)
	}
	d.args[parameter.Index] = actual
	return core.Yes
}

func (d *deduction) matchAll(patterns, actuals []*core.Type) core.Fit {
	fit := core.Yes
	for i, pattern := range patterns {
		switch {
		case pattern.Is(expansionForm) && d.packOf(pattern.Arg(0)) >= 0:
			rest := actuals[min(i, len(actuals)):]
			return min(fit, d.expand(pattern.Arg(0), len(rest), func(j int) core.Fit {
				return d.match(pattern.Arg(0), rest[j])
			}))
		case i < len(actuals) && pattern.Is(expansionForm) != actuals[i].Is(expansionForm),
			i >= len(actuals) && pattern.Is(expansionForm):
			return min(fit, core.Maybe)
		case i >= len(actuals):
			return core.No
		}
		fit = min(fit, d.match(pattern, actuals[i]))
	}
	if len(actuals) > len(patterns) {
		if actuals[len(patterns)].Is(expansionForm) {
			return min(fit, core.Maybe)
		}
		return core.No
	}
	return fit
}

// packOf returns the position of the template's first pack that occurs in a pattern, or -1.
func (d *deduction) packOf(pattern *core.Type) int {
	if !pattern.IsGeneric() {
		return -1
	}
	if params := d.templateParameters(d.owner); d.owns(pattern) && int(pattern.Index) < len(params) &&
		isPack(params[pattern.Index]) {
		return int(pattern.Index)
	}
	for _, part := range pattern.Args {
		if index := d.packOf(part); index >= 0 {
			return index
		}
	}
	return -1
}

// expand deduces the pack in a pattern from count elements, each of which deduce matches.
func (d *deduction) expand(pattern *core.Type, count int, deduce func(element int) core.Fit) core.Fit {
	index, fit := d.packOf(pattern), core.Yes
	elements := make([]*core.Type, count)
	for i := range elements {
		d.args[index] = nil
		fit = min(fit, deduce(i))
		elements[i] = d.args[index]
	}
	d.args[index] = core.TypeOf(core.Tuple, elements...)
	return fit
}

// argument deduces from passing a value for a parameter of a function ([temp.deduct.call]).
func (d *deduction) argument(parameter *core.Type, argument value) core.Fit {
	pattern, actual := withoutReference(parameter), argument.t
	switch {
	case !d.occursIn(pattern):
		return core.Yes
	case actual.Is(bracesForm):
		if isInitializerList(pattern) || pattern.Is(core.Array) {
			return d.argument(pattern.Arg(0), value{t: actual.Arg(0)})
		}
		return core.Maybe
	case !parameter.Is(core.Reference):
		pattern, actual = pattern.WithModifiers(0), decay(actual)
	case isRValueReference(parameter) && d.owns(pattern) && pattern.Modifiers == 0 && argument.lvalue && actual != nil:
		actual = referenceTo(actual, false)
	}
	return d.match(pattern, d.adapted(pattern, actual))
}

// adapted gives actual the qualifiers of pattern, and takes it as the base that pattern names.
func (d *deduction) adapted(pattern, actual *core.Type) *core.Type {
	switch {
	case pattern.Is(core.Pointer) && actual.Is(core.Pointer):
		return pointerTo(d.adapted(pattern.Arg(0), actual.Arg(0))).WithModifiers(pattern.Modifiers)
	case pattern.Is(core.Named) && actual.Is(core.Named) && pattern.Symbol != actual.Symbol:
		if base := d.instantiation().asBase(actual, pattern.Symbol); base.Type != nil || base.unseen {
			return base.WithModifiers(actual.Modifiers | pattern.Modifiers)
		}
	}
	return qualify(actual, qualifiersOf(pattern))
}

func (d *deduction) occursIn(t *core.Type) bool {
	return t.IsGeneric() && (d.owns(t) || slices.ContainsFunc(t.Args, d.occursIn))
}

func isInitializerList(t *core.Type) bool { return symbolOf(t).Name() == nameInitializerList }

func (r *rules) substitute(t, instance *core.Type) *core.Type {
	return r.instantiation().substitute(t, instance)
}

// argumentFor returns what an instance, or one that it is nested in, gives a parameter.
func argumentFor(parameter, instance *core.Type) (arg *core.Type, bound bool) {
	for ; instance != nil; instance = outerOf(instance) {
		if instance.Symbol == parameter.Symbol {
			return instance.Arg(int(parameter.Index)), true
		}
	}
	return nil, false
}

// substitute returns t, which is written inside a template, as it is in an instance of that template.
func (in *instantiation) substitute(t, instance *core.Type) *core.Type {
	return in.substituteAt(t, instance, -1)
}

// substituteAt takes one element of each pack, unless that is negative.
func (in *instantiation) substituteAt(t, instance *core.Type, element int) *core.Type {
	if !t.IsGeneric() || instance == nil {
		return t
	}
	switch t.Form {
	case core.Parameter:
		arg, bound := argumentFor(t, instance)
		if !bound {
			return t
		}
		if arg.Is(core.Tuple) {
			arg = arg.Arg(element)
			if arg.Is(expansionForm) {
				arg = arg.Arg(0)
			}
		}
		return qualify(untyped(arg), t.Modifiers)
	case core.Reference:
		return referenceTo(in.substituteAt(t.Arg(0), instance, element), isRValueReference(t))
	}
	rewritten := *t
	rewritten.Args = in.substituteList(t.Args, instance, element)
	if t.Form == memberForm {
		return qualify(in.evaluate(&rewritten), t.Modifiers)
	}
	return core.NewType(rewritten)
}

func (in *instantiation) substituteAll(list []*core.Type, instance *core.Type) []*core.Type {
	if !slices.ContainsFunc(list, (*core.Type).IsGeneric) {
		return list
	}
	return in.substituteList(list, instance, -1)
}

func (in *instantiation) substituteList(list []*core.Type, instance *core.Type, element int) []*core.Type {
	result := make([]*core.Type, 0, len(list))
	for _, t := range list {
		if !t.Is(expansionForm) {
			result = append(result, in.substituteAt(t, instance, element))
			continue
		}
		pack := packIn(t.Arg(0), instance)
		if pack == nil {
			result = append(result, core.TypeOf(expansionForm, in.substituteAt(t.Arg(0), instance, -1)))
			continue
		}
		for i, arg := range pack.Args {
			expanded := in.substituteAt(t.Arg(0), instance, i)
			if arg.Is(expansionForm) {
				expanded = core.TypeOf(expansionForm, expanded)
			}
			result = append(result, expanded)
		}
	}
	return result
}

// packIn returns the arguments of the first pack in a pattern, or nil.
func packIn(pattern, instance *core.Type) *core.Type {
	if !pattern.IsGeneric() || pattern.Is(expansionForm) {
		return nil
	}
	if arg, _ := argumentFor(pattern, instance); pattern.Is(core.Parameter) && arg.Is(core.Tuple) {
		return arg
	}
	for _, part := range pattern.Args {
		if pack := packIn(part, instance); pack != nil {
			return pack
		}
	}
	return nil
}
