package cpp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// overload is a function, and the instance of the class that declares it.
type overload struct {
	core.Symbol
	in *core.Type
}

// invocation is what a call passes.
type invocation struct {
	object     value
	args       []value
	explicit   []*core.Type // written template arguments
	isTemplate bool         // they are written, though there may be none
	isOperator bool         // a function that is not a member takes the object as its first argument

	standardOnly bool // it is a conversion already, so its argument may not be converted by another
}

// selection is the functions among which a call chooses; one, if all is known.
type selection struct {
	overloads []overload
	doubt     core.Doubt
	misfits   []overload // all that it may have been meant for, if none is sure to fit
}

func (s selection) symbols() []core.Symbol {
	symbols := make([]core.Symbol, len(s.overloads))
	for i, o := range s.overloads {
		symbols[i] = o.Symbol
	}
	return symbols
}

func (s selection) doubting(doubt core.Doubt) selection {
	s.doubt = cmp.Or(s.doubt, doubt)
	return s
}

// signature is what overload resolution needs of one declaration.
type signature struct {
	params  []*core.Type
	open    bool  // it ends in a pack or an ellipsis
	passive []int // the positions of the parameters from which nothing is deduced
}

func (r *rules) signatureOf(s core.Symbol) *signature {
	known := r.signatures.Get(r.Resolver, s, func() *signature {
		declared := &signature{params: r.parameterTypes(s.Node())}
		_, declared.open = arityOf(s)
		if s.Node().Is(cpptree.Templated) {
			for i, param := range slices.Collect(s.Node().All(role.Param)) {
				if r.deducesNothing(param.Child(role.Type), 0) {
					declared.passive = append(declared.passive, i)
				}
			}
		}
		return declared
	})
	if known == nil {
		return &signature{open: true}
	}
	return known
}

// deducesNothing reports whether a type holds template parameters only within names such
// as "X<T>::name" ([temp.deduct.type]).
func (r *rules) deducesNothing(written tree.Node, aliases int) bool {
	const mostAliases = 8
	if written.Kind() == tree.Spread {
		written = written.First()
	}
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
	for argument := range name.Whole().All(role.Argument) {
		if !r.deducesNothing(argument, aliases) {
			return false
		}
	}
	return true
}

func arityOf(s core.Symbol) (required int, open bool) {
	defaulted := false
	for param := range s.Node().All(role.Param) {
		defaulted, open = defaulted || param.Child(role.Value).Exists(), open || isPack(param)
		if !defaulted && !param.Modifiers().Has(mod.Variadic|mod.This) {
			required++
		}
	}
	return required, open
}

// takes reports whether a function can be called with count arguments. Any of its declarations may give defaults.
func (r *rules) takes(s core.Symbol, count int) bool {
	required, open := arityOf(s)
	if count >= required {
		return open || count <= s.Node().Count(role.Param)
	}
	return slices.ContainsFunc(r.Entity(s), func(other core.Symbol) bool {
		required, _ := arityOf(other)
		return count >= required
	})
}

// overloadsIn adds the functions that lookup found, each entity once.
func (r *rules) overloadsIn(overloads []overload, found binding) []overload {
	for _, s := range found.symbols {
		switch {
		case !isRoutine(s):
		case found.in != nil:
			overloads = append(overloads, overload{s, r.holderOf(s, found.in)})
		case !r.isAmong(overloads, s):
			overloads = append(overloads, overload{Symbol: s})
		}
	}
	return overloads
}

func (r *rules) isAmong(overloads []overload, s core.Symbol) bool {
	if len(overloads) == 0 {
		return false
	}
	entity := r.Entity(s)
	return slices.ContainsFunc(overloads, func(o overload) bool {
		return o.Symbol == s || slices.Contains(entity, o.Symbol)
	})
}

// candidate is the outcome of trying one overload.
type candidate struct {
	overload
	instance    *core.Type   // with the deduced arguments
	conversions []conversion // of the object, then of each argument
	fit         core.Fit     // apart from the conversions that are not known
}

func (a candidate) isExact() bool {
	return !slices.ContainsFunc(a.conversions, func(c conversion) bool { return c.worst > qualification })
}

func selectionOf(candidates []candidate) (s selection) {
	for _, a := range candidates {
		s.overloads = append(s.overloads, a.overload)
	}
	if len(candidates) > 1 {
		s.doubt = core.UnknownArgument
	}
	return s
}

// choose selects among overloads. If none fits, the call means one that is not seen, or its types were misjudged.
func (r *rules) choose(overloads []overload, call invocation) selection {
	if len(overloads) == 1 && overloads[0].in != nil {
		return selection{overloads: overloads}
	}
	if viable := r.rank(overloads, call); len(viable) > 0 {
		return selectionOf(viable)
	}
	callable := core.Keep(overloads, func(o overload) bool { return r.takes(o.Symbol, len(call.args)) })
	chosen := selection{overloads: callable, doubt: core.Misfit, misfits: overloads}
	if len(callable) > 0 && callable[0].in == nil {
		chosen.doubt = core.ExternalOverload
	}
	return chosen
}

// rank returns the overloads that may fit a call, without those that another certainly beats.
func (r *rules) rank(overloads []overload, call invocation) []candidate {
	candidates := make([]candidate, 0, len(overloads))
	for _, o := range overloads {
		if a := r.try(o, call); a.fit != core.No {
			candidates = append(candidates, a)
		}
	}
	if len(candidates) <= 1 {
		return candidates
	}
	best := core.Choose(candidates, func(a candidate) core.Fit { return a.fit }, r.better)
	// The code compiles, so it does not call a deleted function.
	return prefer(best, func(a candidate) bool { return !isDeleted(a.Symbol) })
}

func isDeleted(s core.Symbol) bool { return cpptree.Deleted.On(s.Node()) }

func (r *rules) try(o overload, call invocation) candidate {
	a, args := candidate{overload: o, instance: o.in}, call.args
	isMember := o.in != nil && !o.Has(mod.Friend)
	if call.isOperator && !isMember {
		args = append([]value{call.object}, args...)
	}
	expands := slices.ContainsFunc(args, func(v value) bool { return v.t.Is(expansionForm) })
	isTemplate := len(r.templateParameters(o.Symbol)) > 0
	if !expands && !r.takes(o.Symbol, len(args)) || call.isTemplate && !isTemplate {
		return a
	}
	a.fit, a.conversions = core.Yes, make([]conversion, 0, len(args)+1)
	if isMember || !call.isOperator {
		a.conversions = append(a.conversions, objectConversion(call.object, o))
	}
	if takesConstrainedAuto(o.Symbol) {
		a.fit = core.Maybe
	}
	in := r.instantiation()
	written := in.substituteAll(r.signatureOf(o.Symbol).params, o.in)
	params := written
	if isTemplate {
		a.instance, a.fit = in.deduce(o, written, args, call.explicit)
		if a.fit == core.No {
			return a
		}
		params = in.substituteAll(written, a.instance)
	}
	for i, arg := range args {
		c := conversion{best: ellipsis, worst: ellipsis}
		switch {
		case expands:
			c = unknownConversion
		case i < len(written) && takesAnything(written[i], o.Symbol, len(call.explicit)) &&
			!slices.Contains(r.signatureOf(o.Symbol).passive, i) && (arg.t == nil || isDependent(arg.t)):
			c = conversion{best: exact, worst: exact}
		case i < len(params):
			c = r.convert(arg, params[i], !call.standardOnly)
		case len(params) > 0 && params[len(params)-1].Is(expansionForm):
			c = unknownConversion
		}
		a.conversions = append(a.conversions, c)
	}
	if slices.ContainsFunc(a.conversions, func(c conversion) bool { return c.best == impossible }) {
		a.fit = core.No
	}
	return a
}

func takesConstrainedAuto(function core.Symbol) bool {
	for param := range function.Node().All(role.Param) {
		written := param.Child(role.Type)
		for written.Child(role.Type).Exists() {
			written = written.Child(role.Type)
		}
		if written.Child(role.Constraint).Exists() {
			return true
		}
	}
	return false
}

// takesAnything reports whether a parameter's type is just one that is deduced for it.
func takesAnything(param *core.Type, function core.Symbol, explicit int) bool {
	t := withoutReference(param)
	return hasPlaceholder(t) && t.Is(core.Parameter) ||
		t.Is(core.Parameter) && t.Symbol == function && int(t.Index) >= explicit
}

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
		}
	}
	instance := nested(o.Symbol, d.args, o.in)
	return instance, min(fit, in.enabled(o.Symbol, instance))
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
	if isConstrained(function.Node()) {
		fit = core.Maybe
	}
	check := func(written tree.Node) {
		if t := in.typeOf(written); written.Exists() && wellFormed(t) != core.Yes {
			fit = min(fit, wellFormed(in.substitute(t, instance)))
		}
	}
	check(function.Node().Child(role.Type))
	for _, param := range in.templateParameters(function) {
		check(param.Child(role.Type))
		// It may be a concept, as in "template <std::integral T>".
		if in.typeOf(param.Child(role.Type)).Is(core.Outside) {
			fit = min(fit, core.Maybe)
		}
	}
	for param := range function.Node().All(role.Param) {
		check(param.Child(role.Type))
	}
	return fit
}

// better reports whether a call certainly prefers a to b ([over.match.best]).
func (r *rules) better(a, b candidate) bool {
	if a.Symbol == b.Symbol || len(a.conversions) != len(b.conversions) {
		return false
	}
	wins := false
	for i, c := range a.conversions {
		switch compare(c, b.conversions[i]) {
		case worse:
			return false
		case superior:
			wins = true
		}
	}
	return wins || r.breaksTie(a.overload, b.overload)
}

func (r *rules) breaksTie(a, b overload) bool {
	aIsTemplate, bIsTemplate := len(r.templateParameters(a.Symbol)) > 0, len(r.templateParameters(b.Symbol)) > 0
	switch {
	case aIsTemplate != bIsTemplate:
		return bIsTemplate
	case aIsTemplate && r.atLeastAsSpecialized(a, b) != r.atLeastAsSpecialized(b, a):
		return r.atLeastAsSpecialized(a, b)
	case a.in != nil && b.in != nil && a.in.Symbol != b.in.Symbol:
		// A class's own member hides the one with the same parameters that a using-declaration brings in.
		return r.instantiation().asBase(a.in, b.in.Symbol).Type != nil
	case a.InModel() != b.InModel():
		return b.InModel()
	}
	// A prototype that several programs define gives way to the definition that is in view.
	return b.Has(mod.Forward) && slices.Contains(r.linkage(b.Symbol).rivals, a.Symbol)
}

func (r *rules) atLeastAsSpecialized(a, b overload) bool {
	own, others := r.bareParameters(a), r.bareParameters(b)
	if !r.signatureOf(a.Symbol).open && !r.signatureOf(b.Symbol).open {
		shared := min(len(own), len(others))
		own, others = own[:shared], others[:shared]
	}
	return r.covers(b.Symbol, others, own)
}

// bareParameters returns the types of the parameters without references and qualifiers.
func (r *rules) bareParameters(o overload) (bare []*core.Type) {
	for _, t := range r.instantiation().substituteAll(r.signatureOf(o.Symbol).params, o.in) {
		if t.Is(expansionForm) {
			bare = append(bare, core.TypeOf(expansionForm, withoutReference(t.Arg(0)).WithModifiers(0)))
		} else {
			bare = append(bare, withoutReference(t).WithModifiers(0))
		}
	}
	return bare
}
