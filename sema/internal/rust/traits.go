package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// source is the ground on which a type implements a trait.
type source uint8

const (
	undecided source = iota // it hangs on a type that is not known, or not yet
	nowhere
	assumed // a bound says so
	builtIn
	byImpl
)

// selection is the outcome of looking for the ground of one predicate.
type selection struct {
	source     source
	assumption *core.Type
	impls      []*impl // the one that is selected, or those that remain while it is undecided
}

// maxSearch bounds the predicates that are tried for one, and maxNesting how far they rest on one another.
// More impls than maxRivals are not tried while the argument of their trait is unknown.
const (
	maxRivals  = 200
	maxSearch  = 2000
	maxNesting = 64
)

// assumptionsOn returns the predicates that hold without an impl and may be about subject.
func (b *body) assumptionsOn(subject *core.Type) []*core.Type {
	var own []*core.Type
	switch {
	case subject.Is(opaque), subject.Is(object):
		for _, bound := range subject.Args {
			own = append(own, withSubject(bound, subject))
		}
	case subject.Is(projection):
		for _, bound := range b.predicatesOf(subject.Symbol) {
			own = append(own, bound.Substitute(subject.Symbol.Parent(), subject.Args))
		}
	default:
		return b.assumptions
	}
	return append(slices.Clip(b.assumptions), b.elaborate(core.Keep(own, func(p *core.Type) bool { return p != nil }))...)
}

// matches reports whether an assumption can be about the same types as a trait or projection.
func (b *body) matches(assumption, wanted *core.Type) bool {
	if assumption == nil || headOf(assumption) != headOf(wanted) {
		return false
	}
	subject := b.shallow(assumption.Arg(0))
	if b.isOpen(subject) || headOf(subject) != headOf(b.shallow(wanted.Arg(0))) {
		return false
	}
	defer b.rollBack(b.snapshot())
	return b.unify(assumption, wanted) != core.No
}

// choose finds the ground on which a trait predicate holds. The code is taken to compile, so an impl
// that alone can apply is the one.
func (b *body) choose(goal *core.Type) selection {
	subject := b.shallow(goal.Arg(0))
	if b.isOpen(subject) || !goal.Is(core.Named) {
		return selection{}
	}
	if chosen := b.chooseAssumption(goal, subject); chosen.source != nowhere {
		return chosen
	}
	if b.holdsByLanguage(goal.Symbol, subject) == core.Yes {
		return selection{source: builtIn}
	}
	impls := b.implsFor(goal)
	if len(impls) > maxRivals && len(goal.Args) > 1 && b.isOpen(b.shallow(goal.Arg(1))) {
		return selection{impls: impls}
	}
	b.fuel = maxSearch
	impls = core.Keep(impls, func(i *impl) bool { return b.applies(i, goal, -1) != core.No })
	if active := core.Keep(impls, func(i *impl) bool { return !i.inactive }); len(active) > 0 {
		impls = active
	}
	if len(impls) > 1 || len(impls) == 1 && (impls[0].head() == head{} || subject.Is(core.Outside)) {
		return b.chooseAmong(impls, goal, subject)
	}
	if len(impls) == 0 {
		return selection{source: nowhere}
	}
	return b.soleImpl(impls, goal, subject)
}

func (b *body) chooseAssumption(goal, subject *core.Type) selection {
	chosen := selection{source: nowhere}
	for _, assumption := range b.assumptionsOn(subject) {
		switch {
		case !b.matches(assumption, goal):
		case chosen.source == nowhere:
			chosen = selection{source: assumed, assumption: assumption}
		case len(goal.Args) > 1 && !core.Equal(b.deep(assumption), b.deep(chosen.assumption)):
			chosen.assumption = nil
		}
	}
	return chosen
}

// chooseAmong tells impls apart by their where clauses. No two can both apply (the Reference,
// "Trait implementation coherence"), so one that certainly does is the one.
func (b *body) chooseAmong(impls []*impl, goal, subject *core.Type) selection {
	var possible, certain []*impl
	for _, i := range impls {
		fit := b.applies(i, goal, 0)
		if fit != core.No {
			possible = append(possible, i)
		}
		if fit == core.Yes {
			certain = append(certain, i)
		}
	}
	switch {
	case len(possible) == 0:
		return selection{source: nowhere}
	case len(certain) == 1 && (len(possible) == 1 || !b.anyFree(goal, b.isOpen) && !b.hasUnknown(goal)):
		return b.soleImpl(certain, goal, subject)
	case len(possible) == 1 && !b.mayBeGenerated(goal.Symbol) && (!subject.Is(core.Outside) || !goal.Symbol.IsOutside()):
		return b.soleImpl(possible, goal, subject)
	}
	return selection{impls: possible}
}

// soleImpl does not let the only impl in sight decide an argument of the trait where others may be out of sight.
func (b *body) soleImpl(impls []*impl, goal, subject *core.Type) selection {
	unseen := goal.Symbol.IsOutside() && !isWorkspaceType(subject) && !impls[0].symbol.IsOutside() ||
		!impls[0].symbol.IsOutside() && b.mayBeGenerated(goal.Symbol)
	for i, arg := range goal.Args {
		arg = b.shallow(arg)
		if unseen && (arg == nil || isVariable(arg)) && !impls[0].trait.Arg(i).Is(core.Parameter) {
			return selection{impls: impls}
		}
	}
	return selection{source: byImpl, impls: impls}
}

func (b *body) hasUnknown(t *core.Type) bool {
	t = b.shallow(t)
	return t == nil || !t.Is(object) && !t.Is(opaque) && slices.ContainsFunc(t.Args, b.hasUnknown)
}

// implsFor returns the impls that can prove a trait predicate, going by the heads of its types.
// They stand in the workspace, or in the library of the trait or of its subject (the Reference, "Orphan rules").
func (b *body) implsFor(goal *core.Type) []*impl {
	subject := b.shallow(goal.Arg(0))
	for subject.Is(core.Reference) {
		subject = b.shallow(subject.Arg(0))
	}
	ofTrait, ofSubject := b.libraryOf(goal.Symbol.File), b.libraryOf(declarationOf(subject).File)
	impls := b.implsWithin(nil, goal)
	if ofTrait != nil {
		impls = slices.Concat(impls, b.implsWithin(ofTrait, goal))
	}
	if ofSubject != nil && ofSubject != ofTrait && goal.Symbol.IsOutside() {
		impls = slices.Concat(impls, b.implsWithin(ofSubject, goal))
	}
	return impls
}

func (b *body) implsWithin(l *library, goal *core.Type) []*impl {
	trait, subject := goal.Symbol, b.shallow(goal.Arg(0))
	if isVariable(subject) {
		return core.Keep(b.implsInSight(b.indexOf(l, 0).unnamed[trait]), func(i *impl) bool {
			return i.head() == head{} || b.classOf(i.self) == b.classOf(subject)
		})
	}
	own := b.implsInSight(b.implsIn(l, headOf(subject)).byTrait[trait])
	blanket := b.implsInSight(b.implsIn(l, head{}).byTrait[trait])
	if argument := b.shallow(goal.Arg(1)); argument.Is(core.Named) {
		own = b.sift(own, traitArgument, argument)
	} else {
		own = b.sift(own, selfArgument, b.shallow(subject.Arg(0)))
	}
	if len(own) == 0 {
		return blanket
	}
	return append(slices.Clip(own), blanket...)
}

// applies tells whether an impl is for goal, which for an inherent one is just a type.
// At a negative depth its where clauses are not looked at.
func (b *body) applies(i *impl, goal *core.Type, depth int) core.Fit {
	defer b.rollBack(b.snapshot())
	in, fit := b.match(i, goal)
	if fit == core.No || depth < 0 || i.generics == 0 || i.isDerived() {
		return fit
	}
	// What an impl for one named type demands of unknown arguments is taken to hold.
	lenient := i.self.Is(core.Named) || i.self.Is(core.Array) || i.self.Is(core.Tuple)
	for _, demanded := range b.predicatesOf(i.symbol) {
		if demanded.Is(equality) || lenient && b.isCallable(demanded.Symbol) {
			continue
		}
		bound := b.substitute(demanded, in, false)
		if subject := demanded.Arg(0); subject.Is(projection) {
			bound = withSubject(bound, b.reduce(subject, in))
			if b.isOpen(b.shallow(bound.Arg(0))) {
				continue
			}
		}
		switch holds := b.holds(bound, depth+1); {
		case holds == core.No:
			return core.No
		// That a macro may write an impl is no proof that it does.
		case !lenient, isWorkspaceType(bound) && b.isKnown(bound.Arg(0)) && b.macros().mayBeWritten(bound.Symbol.Name()):
			fit = min(fit, holds)
		}
	}
	return fit
}

// reduce returns the type that a projection stands for in an instance, if one impl alone can tell it, or nil.
func (b *body) reduce(associated *core.Type, in *instance) *core.Type {
	trait := b.substitute(traitOf(associated), in, false)
	subject := b.shallow(trait.Arg(0))
	if b.isOpen(subject) || isAbstract(subject) {
		return nil
	}
	impls := core.Keep(b.implsFor(trait), func(i *impl) bool { return b.applies(i, trait, -1) != core.No })
	if len(impls) != 1 || impls[0].head() != headOf(subject) {
		return nil
	}
	chosen, _ := b.match(impls[0], trait)
	return b.substitute(b.declaredType(impls[0].member(associated.Symbol.Name(), types)), chosen, false)
}

// match binds the generic parameters of an impl so that it is for goal.
func (b *body) match(i *impl, goal *core.Type) (*instance, core.Fit) {
	pattern := i.trait
	if !pattern.Is(core.Named) {
		pattern = i.self
	}
	if b.clashes(pattern, goal) {
		return nil, core.No
	}
	in := instanceOf(i.symbol, b.freshList(i.generics))
	return in, b.unify(b.substitute(pattern, in, false), goal)
}

// holds tells whether a trait predicate is true, and binds nothing. Only below the top
// does it allow for the impls that macros write.
func (b *body) holds(goal *core.Type, depth int) core.Fit {
	if depth == 0 {
		b.fuel = maxSearch
	}
	subject := b.shallow(goal.Arg(0))
	b.fuel--
	if b.isOpen(subject) || depth > maxNesting || b.fuel < 0 {
		return core.Maybe
	}
	isGoal := func(assumption *core.Type) bool { return b.matches(assumption, goal) }
	if slices.ContainsFunc(b.assumptionsOn(subject), isGoal) {
		return core.Yes
	}
	if goal.Is(core.Outside) {
		return max(core.Maybe, core.FitIf(b.hasImplOf(goal.Name, subject)))
	}
	if depth > 0 && goal.Symbol.IsOutside() && isAbstract(subject) && b.hasOutsideBound(subject) {
		return core.Maybe
	}
	best := b.holdsByLanguage(goal.Symbol, subject)
	for _, i := range b.implsFor(goal) {
		if best == core.Yes {
			break
		}
		if !i.inactive || b.inactive {
			best = max(best, b.applies(i, goal, depth))
		}
	}
	switch {
	case best == core.Yes || isAbstract(subject) && !isVariable(subject):
		return best
	case goal.Symbol.IsBuiltIn() && usualTraits[goal.Symbol.Name()] &&
		!isWorkspaceType(subject) && !subject.Is(core.Reference):
		return core.Yes
	case goal.Symbol.IsOutside() && subject.Is(core.Outside), depth > 0 && b.mayBeGenerated(goal.Symbol),
		depth > 0 && subject.Is(core.Named) && b.hasUnknownMacro(subject.Symbol),
		depth > 0 && goal.Symbol.IsBuiltIn() && unlistedTraits[goal.Symbol.Name()] && !isWorkspaceType(subject):
		return core.Maybe
	}
	return best
}

// hasImplOf reports whether the workspace implements an outside trait for a type that it declares, or refers to.
func (b *body) hasImplOf(trait tree.Name, subject *core.Type) bool {
	declared := declarationOf(b.deep(subject))
	return slices.ContainsFunc(b.traitImplsOf(declared), func(block core.Symbol) bool {
		return b.implOf(block).trait.Name == trait
	})
}

// hasOutsideBound reports whether a type is bound by a trait whose supertraits we do not know.
func (b *body) hasOutsideBound(subject *core.Type) bool {
	return slices.ContainsFunc(b.assumptionsOn(subject), func(assumption *core.Type) bool {
		return assumption.Is(core.Outside) && headOf(b.shallow(assumption.Arg(0))) == headOf(subject)
	})
}

func (b *body) isCallable(trait core.Symbol) bool {
	return trait == b.std.fnOnce || trait == b.std.fnMut || trait == b.std.fn
}

// holdsByLanguage knows the impls that the compiler supplies.
func (b *body) holdsByLanguage(trait core.Symbol, subject *core.Type) core.Fit {
	switch {
	case !trait.IsBuiltIn():
		return core.No
	case trait == b.std.integer:
		return core.FitIf(b.classOf(subject) == anyInteger)
	case trait == b.std.float:
		return core.FitIf(b.classOf(subject) == anyFloat)
	case trait == b.std.library:
		return core.FitIf(subject.Is(core.Named) && subject.Symbol.IsOutside())
	case b.isCallable(trait):
		return core.FitIf(subject.Is(core.Function))
	case trait == b.std.clone:
		return core.FitIf(b.classOf(subject) != anyType || subject.Is(core.Function) || subject.Is(core.Tuple) ||
			subject.Is(core.Pointer) || subject.Is(core.Builtin) && subject.Name != strType.Name)
	}
	return core.FitIf(markerTraits[trait.Name()])
}
