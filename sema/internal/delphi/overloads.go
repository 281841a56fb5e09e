package delphi

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// signature is the parameters and result of a routine or array property.
type signature struct {
	params   []parameter
	required int
	result   *typ
}

type parameter struct {
	typ         *typ
	written     tree.Name // the name of its type, which tells unknown types alike
	byReference bool
}

func (r *rules) signatureOf(s symbol) signature {
	return r.signatures.Get(r.Resolver, s, func() signature {
		sig := signature{result: r.resultType(s.Node())}
		for param := range s.Node().All(role.Param) {
			written := delphitree.HolderOfType(param).Child(role.Type).Name()
			sig.params = append(sig.params, parameter{r.localType(param), written, param.Modifiers().Has(mod.Ref | mod.Out)})
			if !param.Child(role.Value).Exists() {
				sig.required = len(sig.params)
			}
		}
		return sig
	})
}

// sameSignature reports whether two routines take the same parameters, so that the nearer hides or overrides the other.
func (r *rules) sameSignature(a, b member) bool {
	a, b = r.fullProperty(a), r.fullProperty(b)
	first, second := r.signatureOf(a.symbol).params, r.signatureOf(b.symbol).params
	if len(first) != len(second) || arity(a.symbol) != arity(b.symbol) {
		return false
	}
	same := core.Yes
	for i := range first {
		other := within(second[i].typ, b.in)
		if arity(b.symbol) > 0 {
			other = other.Substitute(b.symbol, typeParameters(a.symbol)[outerArity(a.symbol):])
		}
		same = min(same, core.Same(within(first[i].typ, a.in), other))
	}
	return same == core.Yes || same == core.Maybe && writtenSignature(a.symbol) == writtenSignature(b.symbol)
}

// argument is a value that is passed.
type argument struct {
	typ      *typ
	routines []member // what it names, if it may be passed uncalled
}

func (r *rules) argumentsAt(nodes []tree.Node) []argument {
	arguments := make([]argument, len(nodes))
	for i, n := range nodes {
		arguments[i].typ = r.typeOf(n)
		if b := r.bind(nameIn(n)); b.isRoutine() {
			arguments[i].routines = b.members
		}
	}
	return arguments
}

// choose makes the binding of a name from the declarations that a search found for it.
func (r *rules) choose(l *lookup) binding {
	first, typeArguments := l.found[0], r.typesAt(delphitree.TypeArguments(l.at))
	b := binding{members: l.found, doubt: l.doubt, receiver: l.receiver}
	switch kind := first.Kind(); {
	case kind.IsRoutine(), kind == tree.Property && len(l.found) > 1:
		return r.chooseRoutine(l, b, typeArguments)
	case len(l.found) > 1:
	case kind.IsType():
		b.typ = core.TypeOf(core.Meta, r.declaredType(first, typeArguments))
	default:
		b.typ = r.valueOf(first)
	}
	return b
}

func (r *rules) chooseRoutine(l *lookup, b binding, typeArguments []*typ) binding {
	first, whole := l.found[0], l.at.Whole()
	mayHaveRivals := l.outside && l.isOverloaded()
	if first.File == r.units.system && first.in == nil && intrinsics[l.name] != 0 && whole.Role() == role.Callee {
		b.typ = r.intrinsicResult(intrinsics[l.name], r.typeOf(whole.Parent().Child(role.Argument)))
		return b
	}
	if len(l.found) == 1 && !mayHaveRivals && arity(first.symbol) == 0 {
		b.typ = r.valueOf(first)
		return b
	}
	if named, isNoCall := r.chooseUncalled(l, whole); isNoCall {
		b.members = named
		return b
	}
	if whole.Role() == role.Callee && hasInactiveArguments(whole.Parent()) {
		if r.build > 0 {
			return b
		}
		r.vary()
	}
	var arguments []argument
	holder := whole.Parent()
	if whole.Role() == role.Callee || holder.Kind() == tree.Index && first.Kind() == tree.Property {
		arguments = r.argumentsAt(slices.Collect(holder.All(role.Argument)))
	}
	chosen := r.best(l.found, arguments, typeArguments)
	b.typ = r.commonType(chosen)
	isDeclared := func(c *candidate) bool { return !c.IsOutside() }
	switch {
	case slices.ContainsFunc(chosen, isDeclared), len(chosen) > 0 && !slices.ContainsFunc(chosen, r.isUnchecked):
		b.members = membersOf(chosen)
	case len(chosen) > 0:
		// The model cannot show that it takes these arguments, so the call may be meant for the others.
		b.members = core.Keep(l.found, func(m member) bool { return !m.IsOutside() || m == chosen[0].member })
	case whole.Role() != role.Callee:
	case mayHaveRivals:
		b.doubt = cmp.Or(b.doubt, core.ExternalOverload)
	case len(l.found) > 1:
		b.doubt = cmp.Or(b.doubt, core.Misfit)
	}
	return b
}

// hasInactiveArguments reports whether other builds pass other arguments, and so may select any overload.
func hasInactiveArguments(call tree.Node) bool {
	for child := range call.Children() {
		if child.Kind() == tree.Inactive {
			return true
		}
	}
	return false
}

func (r *rules) isUnchecked(c *candidate) bool { return r.omitsParameters(c.symbol) }

// omitsParameters reports whether s is one of the many routines whose parameters the model leaves out.
func (r *rules) omitsParameters(s symbol) bool {
	return s.IsBuiltIn() && s.Kind() == tree.Function && s.File != r.units.system && !s.Node().Child(role.Param).Exists()
}

func membersOf(candidates []*candidate) []member {
	members := make([]member, len(candidates))
	for i, c := range candidates {
		members[i] = c.member
	}
	return members
}

// chooseUncalled settles the places that name a routine without calling it.
func (r *rules) chooseUncalled(l *lookup, whole tree.Node) (named []member, isNoCall bool) {
	var wanted func(member) bool
	switch holder := whole.Parent(); {
	case l.at.Is(tree.Written):
		wanted = func(m member) bool {
			holdsName := func(part symbol) bool { return l.site.nodeOf(part).Holds(l.at) }
			return m.File == l.site.file && (holdsName(m.symbol) || slices.ContainsFunc(r.Entity(m.symbol), holdsName))
		}
	case holder.Kind() == tree.Directive && holder.Name() == nameExports:
		wanted = func(m member) bool { return r.takes(m, r.functionType(holder).Args, false) }
	case holder.Kind() == tree.Directive && holder.Parent().Kind() == tree.Property:
		wanted = func(m member) bool { return r.isAccessor(m, holder) }
	case holder.Kind() == tree.Pair, holder.Op() == token.At:
		return l.found, true
	default:
		return nil, false
	}
	named = core.Keep(l.found, wanted)
	if len(named) == 0 {
		named = l.found
	}
	return named, true
}

// isAccessor reports whether a method has the parameters that a property's "read" or "write" passes.
func (r *rules) isAccessor(m member, specifier tree.Node) bool {
	property := specifier.Parent()
	shape := r.functionType(property)
	if shape == nil {
		return false
	}
	parts := slices.Clone(shape.Args)
	if delphitree.Directive(property, nameIndex).Exists() {
		parts = slices.Insert(parts, len(parts)-1, nil)
	}
	if specifier.Name() == nameWrite {
		parts = append(parts, noValue)
	}
	return r.takes(m, parts, true)
}

// takes reports whether a routine may have the given parameters, which its result follows.
func (r *rules) takes(m member, parts []*typ, checksResult bool) bool {
	sig := r.signatureOf(m.symbol)
	if len(sig.params) != len(parts)-1 {
		return false
	}
	for i, param := range sig.params {
		if core.Same(within(param.typ, m.in), parts[i]) == core.No {
			return false
		}
	}
	return !checksResult || core.Same(within(sig.result, m.in), parts[len(parts)-1]) != core.No
}

// chooseForType picks the overload that a procedural type asks for.
func (r *rules) chooseForType(name tree.Node, b binding, procedural *typ) binding {
	if !b.members[0].Has(mod.Overload | mod.Override) {
		return b
	}
	l := r.search(name, name.Name())
	if fitting := core.Keep(l.found, func(m member) bool { return r.takes(m, procedural.Args, true) }); len(fitting) > 0 {
		b.members = fitting
	}
	return b
}

// candidate is one overload, measured against the arguments of a call.
type candidate struct {
	member
	order  int // in the search
	fit    core.Fit
	params []parameter
	costs  []cost
	result *typ
}

// best returns the overloads that a call may select ("Overloading Procedures and Functions").
func (r *rules) best(overloads []member, arguments []argument, typeArguments []*typ) []*candidate {
	var candidates []*candidate
	for order, m := range overloads {
		sig := r.signatureOf(r.fullProperty(m).symbol)
		if r.omitsParameters(m.symbol) {
			sig.params = make([]parameter, len(arguments))
		}
		if len(arguments) >= sig.required && len(arguments) <= len(sig.params) {
			candidates = append(candidates, r.measure(m, sig, arguments, typeArguments))
			candidates[len(candidates)-1].order = order
		}
	}
	// An argument that is not known rules out no comparison between overloads that take it alike.
	return core.Choose(candidates, func(c *candidate) core.Fit { return core.FitIf(c.fit != core.No) }, isBetter)
}

func (r *rules) measure(m member, sig signature, arguments []argument, typeArguments []*typ) *candidate {
	inference := core.Inference{Owner: m.symbol, Args: make([]*typ, arity(m.symbol)), View: r.viewAs}
	copy(inference.Args, typeArguments)
	c := &candidate{member: m, fit: core.Yes, costs: make([]cost, len(arguments))}
	c.params = slices.Clone(sig.params[:len(arguments)])
	for i, passed := range arguments {
		c.params[i].typ = within(c.params[i].typ, m.in)
		inference.Match(r.underlying(c.params[i].typ), variableType(passed.typ))
	}
	for i := 0; i < len(arguments) && c.fit != core.No; i++ {
		c.params[i].typ = inference.Apply(c.params[i].typ)
		c.costs[i] = r.pass(arguments[i], c.params[i])
		c.fit = min(c.fit, c.costs[i].fit)
	}
	c.result = inference.Apply(r.valueOf(m))
	return c
}

// isBetter compares the arguments that two overloads take differently. One is better if none of those converts
// worse, or else if its worst conversions are of a lesser kind.
// Among equals, one that is not generic wins, then the nearer.
func isBetter(a, b *candidate) bool {
	var better, worse bool
	var kinds [unranked/rankWidth + 1]int // how many more conversions of each kind a needs
	for i := range a.costs {
		first, second := a.costs[i], b.costs[i]
		if a.takesAlike(b, i) {
			continue
		}
		if first.fit != core.Yes || second.fit != core.Yes && first.rank != exact {
			return false
		}
		better = better || first.rank < second.rank
		worse = worse || first.rank > second.rank
		kinds[first.rank/rankWidth]++
		kinds[second.rank/rankWidth]--
	}
	switch generic := arity(a.symbol) > 0; {
	case better != worse:
		return better
	case !better && generic != (arity(b.symbol) > 0):
		return !generic
	case !better:
		return a.order < b.order && a.Parent() != b.Parent()
	}
	for _, surplus := range slices.Backward(kinds[:]) {
		if surplus != 0 {
			return surplus < 0
		}
	}
	return false
}

func (c *candidate) takesAlike(other *candidate, index int) bool {
	a, b := c.params[index], other.params[index]
	same := core.Same(a.typ, b.typ)
	isSpelledAlike := a.written == b.written && a.written != 0
	return a.byReference == b.byReference && (same == core.Yes || same == core.Maybe && isSpelledAlike)
}

// commonType returns the result of a call if every overload that it may select has the same.
func (r *rules) commonType(chosen []*candidate) *typ {
	differs := func(c *candidate) bool { return !core.Equal(c.result, chosen[0].result) }
	if len(chosen) == 0 || slices.ContainsFunc(chosen, differs) {
		return nil
	}
	return chosen[0].result
}
