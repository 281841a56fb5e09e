package cpp

import (
	"cmp"
	"slices"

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

func (s selection) symbols() (symbols []core.Symbol) {
	for _, o := range s.overloads {
		symbols = append(symbols, o.Symbol)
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

// parametersOf returns the types of the parameters as they are in the instance of the class.
func (r *rules) parametersOf(o overload) []*core.Type {
	return r.instantiation().substituteAll(r.signatureOf(o.Symbol).params, o.in)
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
	const few = 16
	isNew := func(s core.Symbol) bool { return !r.isAmong(overloads, s) }
	if len(found.symbols) > few && found.in == nil {
		seen := map[core.Symbol]bool{}
		isNew = func(s core.Symbol) bool {
			first := cmp.Or(binding{symbols: r.Entity(s)}.first(), s)
			wasSeen := seen[first]
			seen[first] = true
			return !wasSeen
		}
		overloads = core.Keep(overloads, func(o overload) bool { return isNew(o.Symbol) })
	}
	for _, s := range found.symbols {
		switch {
		case !isRoutine(s):
		case found.in != nil:
			overloads = append(overloads, overload{s, r.holderOf(s, found.in)})
		case isNew(s):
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

// maxOverloads bounds the declarations among which one call is judged. With more, it stays in doubt.
const maxOverloads = 512

// rank returns the overloads that may fit a call, without those that another certainly beats.
func (r *rules) rank(overloads []overload, call invocation) []candidate {
	candidates := make([]candidate, 0, len(overloads))
	for _, o := range overloads {
		a := candidate{overload: o, fit: core.Maybe}
		if len(overloads) <= maxOverloads {
			a = r.try(o, call)
		}
		if a.fit != core.No {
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
	isTemplate := len(r.templateParameters(o.Symbol)) > 0
	if !r.mayTake(o.Symbol, args) || call.isTemplate && !isTemplate {
		return a
	}
	a.fit, a.conversions = core.Yes, make([]conversion, 0, len(args)+1)
	if isMember || !call.isOperator {
		a.conversions = append(a.conversions, objectConversion(call.object, o))
		if a.conversions[0].best == impossible {
			return candidate{overload: o}
		}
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
	a.fit = min(a.fit, in.meetsConstraints(o.Symbol, a.instance))
	if takesConstrainedAuto(o.Symbol) {
		a.fit = min(a.fit, core.Maybe)
	}
	for i, arg := range args {
		c := conversion{best: ellipsis, worst: ellipsis}
		switch {
		case slices.ContainsFunc(args[:i+1], isExpansion):
			c = unknownConversion
		case (arg.t == nil || isDependent(arg.t)) && r.takesAnything(o.Symbol, written, i, len(call.explicit)):
			c = costing(exact)
		case i < len(params):
			c = r.convert(arg, params[i], !call.standardOnly)
		case len(params) > 0 && params[len(params)-1].Is(expansionForm):
			c = unknownConversion
		}
		if c.best == impossible {
			return candidate{overload: o}
		}
		a.conversions = append(a.conversions, c)
	}
	return a
}

func isExpansion(v value) bool { return v.t.Is(expansionForm) }

// mayTake is takes for arguments among which a pack may stand for any number.
func (r *rules) mayTake(s core.Symbol, args []value) bool {
	single := core.Keep(args, func(v value) bool { return !isExpansion(v) })
	return r.takes(s, len(single)) || len(single) < len(args) && len(single) < s.Node().Count(role.Param)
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

// takesAnything reports whether the parameter for an argument has just the type that is deduced for it.
func (r *rules) takesAnything(function core.Symbol, params []*core.Type, position, explicit int) bool {
	var t *core.Type
	switch last := len(params) - 1; {
	case last >= 0 && position >= last && params[last].Is(expansionForm):
		position, t = last, params[last].Arg(0)
	case position <= last:
		t = params[position]
	}
	t = withoutReference(t)
	return t.Is(core.Parameter) && !slices.Contains(r.signatureOf(function).passive, position) &&
		(hasPlaceholder(t) || t.Symbol == function && int(t.Index) >= explicit)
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
	case r.isConstrained(a.Symbol) != r.isConstrained(b.Symbol) && r.digestOf(a.Symbol) == r.digestOf(b.Symbol):
		return r.isConstrained(a.Symbol)
	case a.in != nil && b.in != nil && a.in.Symbol != b.in.Symbol:
		// A class's own member hides the one with the same parameters that a using-declaration brings in.
		return r.instantiation().asBase(a.in, b.in.Symbol).Type != nil
	case a.IsOutside() != b.IsOutside():
		return b.IsOutside()
	case a.IsBuiltIn() && a.Parent().IsFile() != b.Parent().IsFile():
		// The model declares the C library twice.
		return b.Parent().IsFile()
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
	for _, t := range r.parametersOf(o) {
		if t.Is(expansionForm) {
			bare = append(bare, core.TypeOf(expansionForm, withoutReference(t.Arg(0)).WithModifiers(0)))
		} else {
			bare = append(bare, withoutReference(t).WithModifiers(0))
		}
	}
	return bare
}
