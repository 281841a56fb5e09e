package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// deduce finds the template arguments of a function for a call, and tells whether substituting them succeeds.
func (in *instantiation) deduce(
	o overload, params []*core.Type, args []value, explicit []*core.Type,
) (*core.Type, core.Fit) {
	declared := in.templateParameters(o.Symbol)
	if len(explicit) > len(declared) && !slices.ContainsFunc(declared, isPack) {
		return nil, core.No
	}
	d, fit := in.newDeduction(o.Symbol, len(declared)), core.Yes
	d.skipsWaiting = true
	if len(explicit) > 0 {
		params = in.substituteAll(params, in.partialInstance(o.Symbol, explicit))
	}
	for i, param := range params {
		if pattern := param.Arg(0); param.Is(expansionForm) && d.packOf(pattern) >= 0 {
			rest := args[min(i, len(args)):]
			fit = min(fit, d.expand(pattern, len(rest), func(j int) core.Fit { return d.argument(pattern, rest[j]) }))
		} else if i < len(args) && !slices.Contains(in.signatureOf(o.Symbol).passive, i) {
			fit = min(fit, d.argument(param, args[i]))
		}
	}
	if fit == core.No {
		return nil, fit
	}
	fit = core.Yes
	for i, param := range declared {
		switch {
		case i < len(explicit) && isPack(param):
			d.args[i] = core.TypeOf(core.Tuple, explicit[i:]...)
		case i < len(explicit):
			d.args[i] = explicit[i]
			fit = min(fit, in.accepts(param, explicit[i]))
		case d.args[i] != nil:
		case isPack(param):
			d.args[i] = core.TypeOf(core.Tuple)
		case param.Child(role.Value).Exists():
			d.args[i] = in.defaultArgument(o.Symbol, i, d.args, o.in)
			if !param.Child(role.Type).Exists() {
				fit = min(fit, wellFormed(d.args[i]))
			}
		case !in.mayDeduce(o.Symbol, i, args):
			return nil, core.No
		}
	}
	instance := nested(o.Symbol, d.args, o.in)
	return instance, min(fit, in.enabled(o.Symbol, instance))
}

// mayDeduce reports whether a call could give a value to a template parameter that has no default in this
// declaration. A list in braces gives none to a plain T ([temp.deduct.call]).
func (r *rules) mayDeduce(function core.Symbol, index int, args []value) bool {
	name, params := r.templateParameters(function)[index].Name(), r.signatureOf(function).params
	for i, param := range slices.Collect(function.Node().All(role.Param)) {
		isBraced := i < min(len(args), len(params)) && args[i].t.Is(bracesForm) &&
			withoutReference(params[i]).Is(core.Parameter)
		if holdsName(param, name) && !isBraced {
			return true
		}
	}
	// The type of one template parameter may be deduced from the value of another.
	isNamed := func(other tree.Node) bool { return other.Child(role.Type).Name() == name }
	return name == 0 || function.IsOutside() || len(r.Entity(function)) > 1 ||
		slices.ContainsFunc(r.templateParameters(function), isNamed)
}

// partialInstance binds the first parameters of a function template, and leaves the others as they are.
func (r *rules) partialInstance(function core.Symbol, explicit []*core.Type) *core.Type {
	args := r.ownArguments(function)
	for i, param := range r.templateParameters(function) {
		if i < len(explicit) && !isPack(param) {
			args[i] = explicit[i]
		}
	}
	return core.NamedType(function, args...)
}

// accepts tells whether a written template argument is a type where a type is wanted, and a value where a value is.
func (r *rules) accepts(param tree.Node, arg *core.Type) core.Fit {
	wantsType := !param.Child(role.Type).Exists()
	if wantsType && arg.Is(constantForm) ||
		isArithmetic(r.typeOf(param.Child(role.Type))) && (arg.Is(core.Named) || arg.Is(core.Builtin)) {
		return core.No
	}
	return core.Yes
}

// enabled tells whether the conditions in the head of a function template hold in an instance ([temp.deduct.general]).
func (in *instantiation) enabled(function core.Symbol, instance *core.Type) core.Fit {
	fit := core.Yes
	check := func(written tree.Node) {
		if t := in.typeOf(written); written.Exists() && wellFormed(t) != core.Yes {
			fit = min(fit, wellFormed(in.substitute(t, instance)))
		}
	}
	check(function.Node().Child(role.Type))
	for _, param := range in.templateParameters(function) {
		if !in.hasTypeConstraint(param) {
			check(param.Child(role.Type))
		}
	}
	for param := range function.Node().All(role.Param) {
		check(param.Child(role.Type))
	}
	return fit
}

// deducesNothing reports whether a type holds template parameters only within names such
// as "X<T>::name" ([temp.deduct.type]).
func (r *rules) deducesNothing(written tree.Node, aliases int) bool {
	const mostAliases = 8
	name := written.LastName()
	found := r.bindingOf(name)
	switch {
	case name.Role() == role.Member && found.in.IsGeneric(), !r.typeOf(written).IsGeneric():
		return true
	case found.first().Kind() == tree.Alias && found.first().Node().Is(cpptree.Templated):
		return aliases < mostAliases && r.deducesNothing(found.first().Node().Child(role.Type), aliases+1)
	case name.Whole().Kind() != tree.Generic || found.local.Exists():
		return false
	}
	deduces := func(argument tree.Node) bool { return !r.deducesNothing(argument, aliases) }
	return !slices.ContainsFunc(slices.Collect(name.Whole().All(role.Argument)), deduces)
}
