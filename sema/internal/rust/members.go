package rust

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// candidate is an associated item, and the type whose item it is.
type candidate struct {
	member  core.Symbol // in an impl, or in a trait if the impl is still to be selected
	self    *core.Type
	rivals  []core.Symbol
	doubt   core.Doubt
	isGuess bool // it may not apply
}

// probe searches for the associated item that a name means for some type.
type probe struct {
	*body
	name     tree.Name
	isMethod bool // the item must take a receiver, and the type is that of the receiver

	possible  []candidate // the items that may apply, and come before any that certainly does
	generated []candidate // those of traits that a macro may implement for the type
	hidden    []candidate // those that would apply if they were visible and active
	unmet     []candidate // those of impls whose bounds we cannot see the type meet
	passed    bool        // a macro may write the item for a type that was tried before
	isWrapped bool        // a smart pointer was tried before
}

func (b *body) newProbe(name tree.Name, isMethod bool) *probe {
	return &probe{body: b, name: name, isMethod: isMethod}
}

// findMethod tries each type that the receiver dereferences to: as it is, then borrowed, then borrowed mutably
// (the Reference, "Method-call expressions").
func (b *body) findMethod(receiver *core.Type, name tree.Name) candidate {
	p := b.newProbe(name, true)
	var last *core.Type
	for last = range b.autoderef(receiver) {
		if b.isOpen(last) || last.Is(core.Reference) && b.isOpen(b.known(last.Arg(0))) {
			return candidate{doubt: b.whyNoMember(nil, name)}
		}
		for _, adjusted := range [...]*core.Type{last, referenceTo(last, 0), referenceTo(last, mod.Mutable)} {
			if found := p.try(adjusted); found.member.Exists() {
				return p.conclude(found)
			}
		}
		p.passed = p.passed || last.Is(core.Named) && !last.Symbol.IsBuiltIn() &&
			(b.hasUnknownMacro(last.Symbol) || b.mayWriteMember(last, name))
		p.isWrapped = p.isWrapped || last.Symbol.IsBuiltIn() && smartPointers[last.Symbol.Name()]
	}
	return p.fallBack(last)
}

// findAssociated returns what Type::name means.
func (b *body) findAssociated(t *core.Type, name tree.Name) candidate {
	t = b.known(t)
	if b.isOpen(t) {
		return candidate{doubt: b.whyNoMember(nil, name)}
	}
	if isWorkspaceType(t) && t.Symbol.Kind() == tree.Struct {
		// The flags of bitflags! are written inside their type.
		if flag := memberOf(t.Symbol, name, values); flag.Exists() {
			return candidate{member: flag, self: t}
		}
	}
	p := b.newProbe(name, false)
	if found := p.try(t); found.member.Exists() {
		return p.conclude(found)
	}
	return p.fallBack(t)
}

// try searches inherent impls, then bounds, then the traits in scope.
func (p *probe) try(t *core.Type) candidate {
	found := p.inImpls(func(on *implsOfHead) []*impl { return on.inherent[p.name] }, t)
	if !found.member.Exists() {
		found = p.inTraits(t)
	}
	if !found.member.Exists() {
		found = p.inImpls(func(on *implsOfHead) []*impl { return on.foreign[p.name] }, t)
	}
	return found
}

// selfFor returns the type that Self is if an item is to take t as its receiver.
func (p *probe) selfFor(member core.Symbol, t *core.Type) (self *core.Type, fits bool) {
	if !p.isMethod {
		return t, true
	}
	if member.Kind() != tree.Method || !p.signatureOf(member).isMethod {
		return nil, false
	}
	for _, wrapper := range p.signatureOf(member).wrappers {
		if headOf(t) != wrapper {
			return nil, false
		}
		t = p.known(t.Arg(0))
	}
	return t, !p.isOpen(t)
}

// maxWrappers is the depth of Self in the receiver Pin<&mut Self>.
const maxWrappers = 2

func (p *probe) inImpls(declaring func(*implsOfHead) []*impl, t *core.Type) (found candidate) {
	candidates := p.implsInSight(declaring(p.implsOn(head{})))
	var tried []head
	for inner, depth := t, 0; inner != nil && depth <= maxWrappers; inner, depth = p.shallow(inner.Arg(0)), depth+1 {
		impls := p.implsInSight(declaring(p.implsOn(headOf(inner))))
		if len(impls) == 0 || slices.Contains(tried, headOf(inner)) {
			continue
		}
		if headOf(p.shallow(inner.Arg(0))) != headOf(inner) {
			impls = p.sift(impls, selfArgument, p.shallow(inner.Arg(0)))
		}
		tried = append(tried, headOf(inner))
		candidates = append(slices.Clip(candidates), impls...)
	}
	for _, i := range candidates {
		member := i.member(p.name, values)
		self, fits := p.selfFor(member, t)
		p.fuel = maxSearch
		if !fits || !member.Exists() || i.head() != (head{}) && i.head() != headOf(self) {
			continue
		}
		switch fit := p.applies(i, self, 0); {
		case fit == core.No:
			if i.head() != (head{}) && p.applies(i, self, -1) != core.No {
				p.unmet = append(p.unmet, candidate{member: member, self: self})
			}
		case p.isInactive(member) && !p.inactive || !p.canSee(p.module, member):
			p.hidden = append(p.hidden, candidate{member: member, self: self})
		case fit == core.Maybe && i.head() == head{}:
			p.possible = append(p.possible, candidate{member: member, self: self})
		default:
			found = found.or(member, self)
		}
	}
	return found
}

func (found candidate) or(member core.Symbol, self *core.Type) candidate {
	if !found.member.Exists() {
		return candidate{member: member, self: self}
	}
	found.rivals = append(found.rivals, member)
	return found
}

func (p *probe) inTraits(t *core.Type) candidate {
	var bound, found candidate
	for _, member := range p.traitMembers(t) {
		self, fits := p.selfFor(member, t)
		if !fits || isExcluded(member) && !p.inactive {
			continue
		}
		trait := member.Parent()
		if isAbstract(self) && p.isBound(self, trait) {
			bound = bound.or(member, self)
			continue
		}
		if bound.member.Exists() || !p.inScope(trait) {
			continue
		}
		switch tried := (candidate{member: member, self: self}); p.implements(self, trait) {
		case core.Yes:
			found = found.or(member, self)
		case core.Maybe:
			p.possible = append(p.possible, tried)
		default:
			p.noteUnseen(tried)
		}
	}
	if bound.member.Exists() {
		return bound
	}
	return found
}

// noteUnseen keeps an item whose trait the type lacks as far as we can see under this configuration.
func (p *probe) noteUnseen(tried candidate) {
	trait := tried.member.Parent()
	isConcrete := !isAbstract(tried.self) || isVariable(tried.self)
	if p.mayBeGenerated(trait) && isConcrete && !tried.self.Is(core.Reference) {
		p.generated = append(p.generated, tried)
	}
	isInactive := func(i *impl) bool { return i.inactive }
	if slices.ContainsFunc(p.implsIn(nil, headOf(tried.self)).byTrait[trait], isInactive) {
		p.hidden = append(p.hidden, tried)
	}
}

// isBound reports whether the bounds of an abstract type name a trait, which then need not be in scope.
func (b *body) isBound(self *core.Type, trait core.Symbol) bool {
	return slices.ContainsFunc(b.assumptionsOn(self), func(assumption *core.Type) bool {
		return assumption.Names(trait) && b.matches(core.NamedType(trait, assumption.Arg(0)), core.NamedType(trait, self))
	})
}

func (b *body) implements(self *core.Type, trait core.Symbol) core.Fit {
	defer b.rollBack(b.snapshot())
	args := b.freshList(genericCount(trait))
	args[0] = self
	return b.holds(core.NamedType(trait, args...), 0)
}

func (b *body) inScope(trait core.Symbol) bool {
	seen, known := b.traitsSeen[trait]
	if !known {
		seen = b.traitInScope(trait, b.owner)
		b.traitsSeen[trait] = seen
	}
	return seen
}

// conclude doubts an item that certainly applies if another may come before it.
func (p *probe) conclude(found candidate) candidate {
	earlier := func(other candidate) bool {
		bothExternal := other.member.IsOutside() && found.member.IsOutside()
		return other.member != found.member && headOf(other.self) != headOf(found.self) && !bothExternal
	}
	switch {
	case slices.ContainsFunc(p.possible, earlier):
		found.doubt = core.UnknownReceiver
	case !found.member.IsOutside() && (p.passed || p.mayBeHidden(found) || slices.ContainsFunc(p.generated, earlier)):
		found.doubt = core.UnknownMacro
	case found.self.Is(core.Outside):
		found.doubt = core.UnseenBase
	case p.isWrapped && isTraitImpl(found.member.Parent()):
		found.doubt = core.ExternalOverload
	case p.isMethod && p.restsOnLength(found):
		found.doubt = core.UnknownReceiver
	}
	return found
}

// restsOnLength reports whether only arrays of some lengths have a method, and the others get one from their slice.
func (p *probe) restsOnLength(found candidate) bool {
	if !found.self.Is(core.Array) || found.self.Index == 0 || found.member.IsOutside() {
		return false
	}
	impls := p.implsOn(headOf(found.self)).byTrait[found.member.Parent()]
	return len(impls) > 0 && !slices.ContainsFunc(impls, isForAnyLength) &&
		p.findMethod(sliceOf(found.self.Arg(0)), p.name).member.Exists()
}

func isForAnyLength(i *impl) bool {
	length := i.symbol.Node().Child(role.Qualifier).Child(role.Value).LastName().Name()
	return i.symbol.Node().Any(func(n tree.Node) bool { return n.Kind() == tree.TypeParam && n.Name() == length })
}

// mayBeHidden reports whether a macro may write an inherent item, which comes before that of a trait.
func (p *probe) mayBeHidden(found candidate) bool {
	isOfTrait := found.member.Parent().Kind() == tree.Trait
	return isOfTrait && isWorkspaceType(found.self) && p.mayWriteMember(found.self, p.name)
}

// smartPointers are those for which an outside trait often has an impl of its own, which comes first.
var smartPointers = nameSet("Box Pin Rc Arc")

// fallBack settles for an item that may apply, since the code is taken to compile.
func (p *probe) fallBack(last *core.Type) candidate {
	for i, candidates := range [][]candidate{p.possible, p.hidden, p.unmet, p.generated} {
		if len(candidates) == 0 {
			continue
		}
		found := candidates[0]
		found.isGuess = true
		if i == 0 {
			// Nothing certainly applies, so a bound that seemed unmet may hold after all.
			candidates = slices.Concat(candidates, p.unmet)
		}
		for _, other := range candidates {
			if other.member != found.member && !slices.Contains(found.rivals, other.member) {
				found.rivals = append(found.rivals, other.member)
			}
		}
		switch {
		case last.Is(core.Outside) && !found.member.IsOutside() && i > 0:
			return candidate{doubt: p.whyNoMember(last, p.name)}
		case last.Is(core.Outside), i == 0 && !found.member.IsOutside() && p.mayHaveOutsideRival(found):
			found.doubt = core.UnseenBase
		case i == 1:
			found.doubt = cmp.Or(p.doubtOf(found.member), core.InactiveCode)
		}
		return found
	}
	if member := p.derivedMember(last, p.name); member.Exists() && (!p.isMethod || takesReceiver(member)) {
		return candidate{member: member, self: last}
	}
	return p.misfit(last)
}

// mayHaveOutsideRival reports whether an outside trait may have the item, for a type that may not meet the bounds.
func (p *probe) mayHaveOutsideRival(found candidate) bool {
	return found.member.Parent().Kind() == tree.Trait && isWorkspaceType(found.self) && p.importsOutsideTrait(p.owner)
}

// misfit returns the function of a type that is called as a method, although it takes no receiver.
func (p *probe) misfit(last *core.Type) candidate {
	if p.isMethod && isWorkspaceType(last) {
		for _, i := range p.implsOn(headOf(last)).inherent[p.name] {
			if member := i.member(p.name, values); member.Kind() == tree.Method && member.Has(mod.Static) {
				return candidate{member: member, self: last, doubt: core.Misfit}
			}
		}
	}
	return candidate{doubt: p.whyNoMember(last, p.name)}
}

// instanceFor gives fresh arguments to a picked item and its owner, and notes what the name at hand refers to.
func (b *body) instanceFor(found candidate, name tree.Node) *instance {
	owner := found.member.Parent()
	if !found.member.Exists() || len(found.rivals) > 0 {
		b.note(name, found.answer())
		return nil
	}
	if found.isGuess || found.doubt != core.NoDoubt {
		b.guess(name)
	}
	in := instanceOf(owner, b.freshList(genericCount(owner)))
	if owner.Kind() == tree.Trait {
		in.outerArgs[0] = found.self
		b.useTraitItem(found, name, core.NamedType(owner, in.outerArgs...))
	} else {
		b.equate(b.instantiate(b.lower().selfType(owner), in), found.self)
		b.requireAll(owner, in)
		b.note(name, found.answer().Doubting(b.doubtOf(found.member)))
	}
	if found.doubt == core.UnknownReceiver || found.doubt == core.Misfit {
		return nil
	}
	return in
}

func (found candidate) answer() core.Answer {
	if !found.member.Exists() {
		return core.Unresolved(found.doubt)
	}
	return core.Answer{Targets: append([]core.Symbol{found.member}, found.rivals...), Doubt: found.doubt}
}

// traitsAround returns the traits that the scopes around a declaration declare, import or implement.
func (r *rules) traitsAround(from core.Symbol) []core.Symbol {
	return r.scopeTraits.Get(r.Resolver, from, func() (traits []core.Symbol) {
		if outer := around(from); outer.Exists() {
			traits = slices.Clip(r.traitsAround(outer))
		}
		switch {
		case from.Kind() == tree.Impl && r.implOf(from).trait.Is(core.Named):
			traits = append(traits, r.implOf(from).trait.Symbol)
		case from.Kind() == tree.Trait:
			traits = append(traits, from)
		case isModule(from) || holdsItems(from) && r.scopeOf(from).hasCodeItems:
			traits = slices.AppendSeq(traits, maps.Keys(r.traitsOf(from)))
		default:
			return traits
		}
		return slices.Compact(slices.SortedFunc(slices.Values(traits), core.Symbol.Compare))
	})
}

// traitMembers returns the members of the probe's name in the traits that may serve a receiver. Those of libraries
// are in no catalog: they are in scope, or among its bounds. So are those that matter of very many namesakes.
func (p *probe) traitMembers(receiver *core.Type) []core.Symbol {
	members := p.inSight(p.sight, p.catalog().traitMembers[p.name])
	isMany := len(members) > maxRivals
	if isMany {
		members = members[sort.Search(len(members), func(i int) bool { return members[i].IsOutside() }):]
	}
	add := func(trait core.Symbol) {
		if !trait.InLibrary() && !isMany {
			return
		}
		if member := memberOf(trait, p.name, values); member.Exists() && !slices.Contains(members, member) {
			members = append(slices.Clip(members), member)
		}
	}
	for _, trait := range p.traitsAround(p.owner) {
		add(trait)
	}
	for t, depth := receiver, 0; t != nil && depth <= maxWrappers; t, depth = p.shallow(t.Arg(0)), depth+1 {
		if !isAbstract(t) {
			continue
		}
		for _, bound := range p.assumptionsOn(t) {
			if bound.Is(core.Named) {
				add(bound.Symbol)
			}
		}
	}
	return members
}
