package csharp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// candidate is one member as a candidate for one list of arguments.
type candidate struct {
	member
	*signature
	arguments []argument
	targets   []int        // by argument: its parameter
	types     []*core.Type // by argument: the type that it converts to
	slots     []slot       // its generic arguments
	fits      []core.Fit   // by argument
	result    *core.Type
	fit       core.Fit
	expanded  bool // its params collection is made from the arguments
	defaults  bool // some parameter takes its default value
}

func (o *candidate) isCertain() bool { return o.fit == core.Yes }

// best returns the overloads that a call may select ("Overload resolution"). An unknown argument leaves several.
func (r *rules) best(members []member, arguments []argument, typeArgs []*core.Type) []*candidate {
	var applicable []*candidate
	for _, m := range members {
		normal := r.apply(m, arguments, typeArgs, false)
		if normal != nil {
			applicable = append(applicable, normal)
		}
		if normal == nil || !normal.isCertain() {
			if expanded := r.apply(m, arguments, typeArgs, true); expanded != nil {
				applicable = append(applicable, expanded)
			}
		}
	}
	if len(applicable) <= 1 {
		return applicable
	}
	// Uncertainty is weighed argument by argument in beats.
	chosen := core.Choose(applicable, func(*candidate) core.Fit { return core.Yes }, r.beats)
	chosen = preferring(chosen, func(o *candidate) bool { return !o.Decl().Inactive })
	if len(chosen) == 2 && chosen[0].Symbol == chosen[1].Symbol {
		return chosen[1:]
	}
	return chosen
}

// apply returns m as a candidate in its normal or expanded form, or nil if it does not fit ("Applicable function
// member").
func (r *rules) apply(m member, arguments []argument, typeArgs []*core.Type, expanded bool) *candidate {
	declared := r.signature(m.Symbol)
	params := declared.params
	if expanded && !declared.isVariadic() || !expanded && len(arguments) > len(params) {
		return nil
	}
	if len(arguments) < declared.required || len(typeArgs) > len(declared.variables) {
		return nil
	}
	o := &candidate{member: m, signature: declared, arguments: arguments, expanded: expanded}
	if !o.matchParams() {
		return nil
	}
	o.types, o.fits = make([]*core.Type, len(arguments)), make([]core.Fit, len(arguments))
	for i, target := range o.targets {
		o.types[i] = params[target].typ
		if expanded && target == len(params)-1 {
			o.types[i] = r.collectedType(o.types[i])
		}
	}
	in := r.infer(o, typeArgs)
	if in == nil {
		return nil
	}
	o.slots = in.slots
	o.fit, o.result = in.constraintsFit(), in.apply(declared.result)
	for i := 0; i < len(arguments) && o.fit != core.No; i++ {
		o.types[i] = in.apply(o.types[i])
		o.fits[i] = r.passes(arguments[i], params[o.targets[i]].modifiers, o.types[i])
		o.fit = min(o.fit, o.fits[i])
	}
	if o.fit == core.No {
		return nil
	}
	return o
}

// matchParams finds the parameter of each argument, and reports whether every parameter gets a value ("Corresponding
// parameters").
func (o *candidate) matchParams() bool {
	last := len(o.params) - 1
	o.targets = make([]int, len(o.arguments))
	given := make([]bool, len(o.params))
	for i, a := range o.arguments {
		target := min(i, last)
		if a.label != 0 {
			target = slices.IndexFunc(o.params, func(p param) bool { return p.name == a.label })
		}
		if target < 0 || given[target] && (!o.expanded || target != last) {
			return false
		}
		o.targets[i], given[target] = target, true
	}
	for i, p := range o.params {
		if given[i] || o.expanded && i == last {
			continue
		}
		o.defaults = true
		if !p.optional {
			return false
		}
	}
	return true
}

// passes tells whether an argument can be passed for a parameter with the given modifiers and type.
func (r *rules) passes(a argument, modifiers mod.Set, t *core.Type) core.Fit {
	mode := modifiers & passingModes
	switch {
	case a.extends:
		return r.receiverConverts(a.typ, t)
	case a.passing == 0 && (mode == 0 || mode == mod.In || isInterpolated(a.node) && isHandler(t)):
		return r.converts(a, t)
	case a.passing != mode && (a.passing != mod.Ref || mode != mod.In):
		return core.No
	case takesAnyType(a.node):
		return core.Yes
	}
	return r.same(a.typ, t)
}

// preference is how two types compare as the target of one argument.
type preference uint8

const (
	neither preference = iota
	first
	second
	undecided
)

func prefer(a, b bool) preference {
	switch {
	case a && !b:
		return first
	case b && !a:
		return second
	}
	return neither
}

// beats reports whether b cannot be the choice because of a: wherever b fits, a fits too, and hides it or is better.
func (r *rules) beats(a, b *candidate) bool {
	if a == b || len(a.fits) != len(b.fits) {
		return false
	}
	identical := true
	for i := range a.fits {
		same := r.sameTarget(a, b, i)
		identical = identical && same
		if a.fits[i] != core.Yes && !same && !a.takesAnything(i) {
			return false
		}
	}
	if a.declarer != b.declarer && a.declarer.Exists() && b.declarer.Exists() {
		if r.derives(a.declarer, b.declarer) {
			return true
		}
		if r.derives(b.declarer, a.declarer) {
			return false
		}
	}
	if rank := cmp.Compare(r.priority(a.Symbol), r.priority(b.Symbol)); rank != 0 && a.Parent() == b.Parent() {
		return rank > 0
	}
	return r.isBetter(a, b, identical)
}

// sameTarget reports whether two overloads convert an argument to one type, even where that is not known.
func (r *rules) sameTarget(a, b *candidate, i int) bool {
	declared := func(o *candidate) *core.Type { return renumbered(o.params[o.targets[i]].typ, a.Symbol) }
	return r.same(a.types[i], b.types[i]) == core.Yes ||
		core.Equal(a.types[i], b.types[i]) && core.Equal(declared(a), declared(b)) && a.expanded == b.expanded
}

// takesAnything reports whether an argument goes to a bare generic parameter with no constraints.
func (o *candidate) takesAnything(i int) bool {
	t := o.params[o.targets[i]].typ
	return o.types[i] == nil && t.Is(core.Parameter) && t.Symbol == o.Symbol && !o.Node().Child(role.Constraint).Exists()
}

var namePriority = tree.NameOf("OverloadResolutionPriority")

func (r *rules) priority(s core.Symbol) int64 {
	return r.integerConstant(findAttribute(s.Node(), namePriority).Child(role.Argument)).value
}

func (r *rules) isBetter(a, b *candidate, identical bool) bool {
	better := false
	for i, passed := range a.arguments {
		if r.sameTarget(a, b, i) {
			continue
		}
		switch r.compareConversions(passed, a.types[i], b.types[i]) {
		case first:
			better = true
		case second, undecided:
			return false
		}
	}
	if better {
		return true
	}
	if uneven := a.filledParams() != b.filledParams(); uneven || !identical {
		var simpler preference
		if uneven {
			simpler = cmp.Or(prefer(!a.expanded, !b.expanded), prefer(!a.defaults, !b.defaults))
		}
		return cmp.Or(simpler, prefer(!a.takesIn(), !b.takesIn())) == first
	}
	return r.breakTie(a, b) == first
}

// filledParams counts the parameters that get a value, with each element of an expanded collection as one.
func (o *candidate) filledParams() int {
	if o.expanded {
		return max(len(o.arguments), len(o.params)-1)
	}
	return len(o.params)
}

// breakTie orders overloads that take the same types ("Better function member").
func (r *rules) breakTie(a, b *candidate) preference {
	bothExpanded := a.expanded && b.expanded
	collectsSpan := func(o *candidate) bool { return bothExpanded && r.isSpan(o.params[len(o.params)-1].typ) }
	return cmp.Or(
		prefer(len(a.variables) == 0, len(b.variables) == 0),
		prefer(!a.expanded, !b.expanded),
		prefer(bothExpanded && len(a.params) > len(b.params), bothExpanded && len(b.params) > len(a.params)),
		prefer(!a.defaults, !b.defaults),
		moreSpecific(a.declaredTypes(), b.declaredTypes()),
		prefer(!a.takesIn(), !b.takesIn()),
		prefer(collectsSpan(a), collectsSpan(b)),
	)
}

func (o *candidate) declaredTypes() []*core.Type {
	types := make([]*core.Type, len(o.targets))
	for i, target := range o.targets {
		types[i] = o.params[target].typ
	}
	return types
}

func (o *candidate) takesIn() bool {
	return slices.ContainsFunc(o.params, func(p param) bool { return p.modifiers.Has(mod.In) })
}

// moreSpecific prefers declared types to generic parameters, at any depth.
func moreSpecific(a, b []*core.Type) preference {
	var wins [undecided]bool
	for i := range min(len(a), len(b)) {
		found := prefer(b[i].Is(core.Parameter), a[i].Is(core.Parameter))
		if found == neither && a[i] != nil && b[i] != nil {
			found = moreSpecific(a[i].Args, b[i].Args)
		}
		wins[found] = true
	}
	return prefer(wins[first], wins[second])
}

// compareConversions tells which of two different types an argument converts to better ("Better conversion from
// expression").
func (r *rules) compareConversions(a argument, t1, t2 *core.Type) preference {
	if t1 == nil || t2 == nil {
		return undecided
	}
	switch {
	case a.passing == mod.Out:
		return neither
	case a.node.Kind() == tree.Lambda, r.isMethodGroup(a.node):
		return r.compareDelegates(a, t1, t2)
	case a.node.Kind() == tree.List:
		return r.compareCollections(a.node, t1, t2)
	case isInterpolated(a.node) && isHandler(t1) != isHandler(t2):
		return prefer(isHandler(t1), isHandler(t2))
	case a.typ == nil && !isTargetTyped(a.node):
		// If it fits the more specific type at all, that one wins, whatever it is.
		if found := r.compareTargets(t1, t2); found != neither {
			return found
		}
		return undecided
	}
	return r.compareFrom(a.typ, t1, t2)
}

// compareFrom is compareConversions for a value of a type, or of none.
func (r *rules) compareFrom(from, t1, t2 *core.Type) preference {
	if from == nil {
		return r.compareTargets(t1, t2)
	}
	exact1, exact2 := r.same(from, t1), r.same(from, t2)
	switch {
	case exact1 == core.Yes || exact2 == core.Yes:
		return prefer(exact1 == core.Yes, exact2 == core.Yes)
	case exact1 == core.Maybe || exact2 == core.Maybe:
		return undecided
	case from.Is(core.Array) || from.Names(r.str.Symbol) || r.isSpan(from):
		if found := r.preferSpan(t1, t2); found != neither {
			return found
		}
	}
	return r.compareTargets(t1, t2)
}

// preferSpan puts a read-only span before a span, and that before any other type.
func (r *rules) preferSpan(t1, t2 *core.Type) preference {
	return cmp.Or(prefer(t1.Names(r.readOnlySpan), t2.Names(r.readOnlySpan)), prefer(r.isSpan(t1), r.isSpan(t2)))
}

// compareTargets prefers the type that converts to the other, and a signed integer to an unsigned one ("Better
// conversion target").
func (r *rules) compareTargets(t1, t2 *core.Type) preference {
	forth, back := r.typeConverts(t1, t2), r.typeConverts(t2, t1)
	n1, n2 := r.numberOf(r.underlying(t1)), r.numberOf(r.underlying(t2))
	switch {
	case forth == core.Yes || back == core.Yes:
		return prefer(forth == core.Yes, back == core.Yes)
	case forth == core.Maybe || back == core.Maybe:
		return undecided
	case n1 != notNumeric && n2 != notNumeric:
		return prefer(n2.isUnsigned(), n1.isUnsigned())
	case t1.Names(r.task) && t2.Names(r.task):
		return r.compareTargets(t1.Arg(0), t2.Arg(0))
	}
	return neither
}

// compareDelegates goes by what a lambda or method returns, where both delegates take the same.
func (r *rules) compareDelegates(a argument, t1, t2 *core.Type) preference {
	d1, d2 := r.delegateSignature(t1), r.delegateSignature(t2)
	switch {
	case d1 == nil || d2 == nil:
		return cmp.Or(prefer(d1 != nil && !isOutside(t2), d2 != nil && !isOutside(t1)), r.compareTargets(t1, t2))
	case !slices.EqualFunc(d1.params, d2.params, func(p, q param) bool { return core.Equal(p.typ, q.typ) }):
		return r.compareTargets(t1, t2)
	case r.isVoid(d1.result) || r.isVoid(d2.result):
		return prefer(r.isVoid(d2.result), r.isVoid(d1.result))
	case r.same(d1.result, d2.result) == core.Yes:
		return neither
	}
	return r.compareConversions(argument{typ: r.resultOf(a.node, d1)}, d1.result, d2.result)
}

// compareCollections goes by the elements, then prefers a read-only span, a span, and the more specific type.
func (r *rules) compareCollections(list tree.Node, t1, t2 *core.Type) preference {
	e1, e2 := r.collectedType(t1), r.collectedType(t2)
	if r.same(e1, e2) == core.Yes {
		return cmp.Or(r.preferSpan(t1, t2), r.compareTargets(t1, t2))
	}
	var wins [undecided + 1]bool
	for element := range list.Children() {
		wins[r.compareConversions(r.collectionElement(element), e1, e2)] = true
	}
	if wins[undecided] {
		return undecided
	}
	return cmp.Or(prefer(wins[first], wins[second]), r.compareTargets(t1, t2))
}
