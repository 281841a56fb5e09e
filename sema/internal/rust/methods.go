package rust

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// pick is an associated item, and the type whose item it is.
type pick struct {
	member core.Symbol // in an impl, or in a trait if the impl is still to be selected
	self   *core.Type
	rivals []core.Symbol
	doubt  core.Doubt
}

// probe searches for the associated item that a name means for some type.
type probe struct {
	*body
	name     tree.Name
	isMethod bool // the item must take a receiver, and the type is that of the receiver
	traits   []core.Symbol

	possible  []pick // the items that may apply, and come before any that certainly does
	generated []pick // those of traits that a macro may implement for the type
	hidden    []pick // those that would apply if they were visible and active
	unmet     []pick // those of impls whose bounds we cannot see the type meet
	passed    bool   // a macro may write the item for a type that was tried before
}

func (b *body) newProbe(name tree.Name, isMethod bool) *probe {
	return &probe{body: b, name: name, isMethod: isMethod, traits: b.catalog().traitMembers[name]}
}

// findMethod tries each type that the receiver dereferences to: as it is, then borrowed, then borrowed mutably.
func (b *body) findMethod(receiver *core.Type, name tree.Name) pick {
	p := b.newProbe(name, true)
	var last *core.Type
	for last = range b.autoderef(receiver) {
		if b.isOpen(last) || last.Is(core.Reference) && b.isOpen(b.known(last.Arg(0))) {
			return pick{doubt: b.whyNoMember(nil, name)}
		}
		for _, adjusted := range [...]*core.Type{last, referenceTo(last, 0), referenceTo(last, mod.Mutable)} {
			if found := p.try(adjusted); found.member.Exists() {
				return p.conclude(found)
			}
		}
		p.passed = p.passed || isWorkspaceType(last) && b.mayGenerateMember(last, name)
	}
	return p.fallBack(last)
}

// findAssociated returns what Type::name means.
func (b *body) findAssociated(t *core.Type, name tree.Name) pick {
	if t = b.known(t); b.isOpen(t) {
		return pick{doubt: b.whyNoMember(nil, name)}
	}
	if isWorkspaceType(t) && t.Symbol.Kind() == tree.Struct {
		// The flags of bitflags! are written inside their type.
		if flag := memberOf(t.Symbol, name, values); flag.Exists() {
			return pick{member: flag, self: t}
		}
	}
	p := b.newProbe(name, false)
	if found := p.try(t); found.member.Exists() {
		return p.conclude(found)
	}
	return p.fallBack(t)
}

// try searches inherent impls, then bounds, then the traits in scope.
func (p *probe) try(t *core.Type) pick {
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

func (p *probe) inImpls(declaring func(*implsOfHead) []*impl, t *core.Type) (found pick) {
	candidates := declaring(p.implsOn(head{}))
	for inner, depth := t, 0; inner != nil && depth <= maxWrappers; inner, depth = p.shallow(inner.Arg(0)), depth+1 {
		for _, i := range declaring(p.implsOn(headOf(inner))) {
			if !slices.Contains(candidates, i) {
				candidates = append(slices.Clip(candidates), i)
			}
		}
	}
	for _, i := range candidates {
		member := i.member(p.name, values)
		self, fits := p.selfFor(member, t)
		if p.fuel = maxSearch; !fits || !member.Exists() || i.head() != (head{}) && i.head() != headOf(self) {
			continue
		}
		switch fit := p.applies(i, self, 0); {
		case fit == core.No:
			if i.head() != (head{}) && p.applies(i, self, -1) != core.No {
				p.unmet = append(p.unmet, pick{member: member, self: self})
			}
		case p.isInactive(member) && !p.inactive || !p.canSee(p.module, member):
			p.hidden = append(p.hidden, pick{member: member, self: self})
		case fit == core.Maybe && i.head() == head{}:
			p.possible = append(p.possible, pick{member: member, self: self})
		default:
			found = found.or(member, self)
		}
	}
	return found
}

func (found pick) or(member core.Symbol, self *core.Type) pick {
	if !found.member.Exists() {
		return pick{member: member, self: self}
	}
	found.rivals = append(found.rivals, member)
	return found
}

func (p *probe) inTraits(t *core.Type) pick {
	var bound, found pick
	for _, member := range p.traits {
		self, fits := p.selfFor(member, t)
		if !fits || p.isExcluded(member) && !p.inactive {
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
		switch candidate := (pick{member: member, self: self}); p.implements(self, trait) {
		case core.Yes:
			found = found.or(member, self)
		case core.Maybe:
			p.possible = append(p.possible, candidate)
		default:
			p.noteUnseen(candidate)
		}
	}
	if bound.member.Exists() {
		return bound
	}
	return found
}

// noteUnseen keeps an item whose trait the type lacks as far as we can see under this configuration.
func (p *probe) noteUnseen(candidate pick) {
	trait := candidate.member.Parent()
	if p.mayBeGenerated(trait) && (!isAbstract(candidate.self) || isVariable(candidate.self)) && !candidate.self.Is(core.Reference) {
		p.generated = append(p.generated, candidate)
	}
	if slices.ContainsFunc(p.implsOn(headOf(candidate.self)).byTrait[trait], func(i *impl) bool { return i.inactive }) {
		p.hidden = append(p.hidden, candidate)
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
func (p *probe) conclude(found pick) pick {
	earlier := func(other pick) bool {
		bothExternal := other.member.InModel() && found.member.InModel()
		return other.member != found.member && headOf(other.self) != headOf(found.self) && !bothExternal
	}
	switch {
	case slices.ContainsFunc(p.possible, earlier):
		found.doubt = core.UnknownReceiver
	case !found.member.InModel() && (p.passed || slices.ContainsFunc(p.generated, earlier)):
		found.doubt = core.UnknownMacro
	case found.self.Is(core.Outside):
		found.doubt = core.UnseenBase
	}
	return found
}

// fallBack settles for an item that may apply, since the code is taken to compile.
func (p *probe) fallBack(last *core.Type) pick {
	for i, candidates := range [][]pick{p.possible, p.hidden, p.unmet, p.generated} {
		if len(candidates) == 0 {
			continue
		}
		found := candidates[0]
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
		case last.Is(core.Outside) && !found.member.InModel() && i > 0:
			return pick{doubt: p.whyNoMember(last, p.name)}
		case last.Is(core.Outside), i == 0 && !found.member.InModel() && p.mayHaveOutsideRival(found):
			found.doubt = core.UnseenBase
		case i == 1:
			found.doubt = cmp.Or(p.doubtOf(found.member), core.InactiveCode)
		}
		return found
	}
	return p.misfit(last)
}

// mayHaveOutsideRival reports whether an outside trait may have the item for a type whose bounds are not seen to be met.
func (p *probe) mayHaveOutsideRival(found pick) bool {
	return found.member.Parent().Kind() == tree.Trait && isWorkspaceType(found.self) && p.importsOutsideTrait(p.owner)
}

// misfit returns the function of a type that is called as a method, although it takes no receiver.
func (p *probe) misfit(last *core.Type) pick {
	if p.isMethod && isWorkspaceType(last) {
		for _, i := range p.implsOn(headOf(last)).inherent[p.name] {
			if member := i.member(p.name, values); member.Kind() == tree.Method && member.Has(mod.Static) {
				return pick{member: member, self: last, doubt: core.Misfit}
			}
		}
	}
	return pick{doubt: p.whyNoMember(last, p.name)}
}

// instanceFor gives fresh arguments to a picked item and its owner, and notes what the name at hand refers to.
func (b *body) instanceFor(found pick, name tree.Node) *instance {
	owner := found.member.Parent()
	if !found.member.Exists() || len(found.rivals) > 0 {
		b.note(name, found.answer())
		return nil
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

func (found pick) answer() core.Answer {
	if !found.member.Exists() {
		return core.Unresolved(found.doubt)
	}
	return core.Answer{Targets: append([]core.Symbol{found.member}, found.rivals...), Doubt: found.doubt}
}

// traitUse is a use of a trait's item, whose impl is selected once the whole body has been read.
type traitUse struct {
	pick
	name  tree.Node
	trait *core.Type
}

func (b *body) useTraitItem(found pick, name tree.Node, trait *core.Type) {
	b.require(trait)
	b.traitUses = append(b.traitUses, traitUse{found, name, trait})
}

// target returns the item that a use of a trait's item reaches: the impl's, or else the trait's own.
func (b *body) target(use traitUse) core.Answer {
	declared := use.member
	if declared.InModel() && !b.isOverridden(declared) {
		return core.Found(declared)
	}
	chosen := b.choose(use.trait)
	var answer core.Answer
	for _, i := range chosen.impls {
		target := cmp.Or(i.member(declared.Name(), values), declared)
		if !slices.Contains(answer.Targets, target) {
			answer.Targets = append(answer.Targets, target)
		}
	}
	generated := b.macros().items[declared.Name()] || b.catalog().derived[declared.Parent().Name()]
	switch subject := b.shallow(use.trait.Arg(0)); {
	case chosen.source == assumed || chosen.source == builtIn:
		answer = core.Found(declared)
	case chosen.source == byImpl:
		answer.Direct = true
		if block := chosen.impls[0].symbol; answer.First() == declared && generated && b.scopeOf(block).hasMacros {
			answer.Doubt = core.UnknownMacro
		}
	case declared.InModel() && chosen.source == nowhere:
		return core.Unresolved(b.whyNoImpl(subject, generated))
	case declared.InModel() && (!isWorkspaceType(subject) || !answer.Exists()):
		if !slices.ContainsFunc(answer.Targets, func(s core.Symbol) bool { return !s.InModel() }) && !b.isOpen(subject) {
			return core.Found(declared)
		}
		return core.Unresolved(core.UnknownReceiver)
	default:
		answer = b.targetOfUnknownImpl(answer, declared, generated)
	}
	return answer.Doubting(use.doubt).Doubting(b.doubtOf(answer.First()))
}

func (b *body) whyNoImpl(subject *core.Type, generated bool) core.Doubt {
	if generated && isWorkspaceType(subject) {
		return core.UnknownMacro
	}
	return core.External
}

// targetOfUnknownImpl is sure of a provided item that no impl replaces, and otherwise lists what remains.
func (b *body) targetOfUnknownImpl(remaining core.Answer, declared core.Symbol, generated bool) core.Answer {
	replaced := b.isOverridden(declared)
	switch {
	case !generated && !replaced && !declared.Has(mod.Forward):
		return core.Found(declared)
	case !remaining.Exists() && b.mayBeGenerated(declared.Parent()):
		return core.Found(declared).Doubting(core.UnknownMacro)
	case !remaining.Exists():
		return core.Found(declared).Doubting(core.UnknownReceiver)
	case len(remaining.Targets) == 1 && !generated && !declared.InModel() && !b.mayBeGenerated(declared.Parent()):
		return remaining
	}
	return remaining.Doubting(core.UnknownArgument)
}
