package csharp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Overridden implements core.Rules.
func (r *rules) Overridden(s core.Symbol) (symbols []core.Symbol, outside bool) {
	for _, build := range r.buildsOf(s.File) {
		members, beyond := build.overriddenOrLent(s)
		symbols = append(symbols, members...)
		outside = outside || beyond
	}
	return symbols, outside
}

func (r *rules) overriddenOrLent(s core.Symbol) (symbols []core.Symbol, outside bool) {
	members, outside := r.overridden(s)
	for _, m := range members {
		symbols = append(symbols, m.Symbol)
	}
	if !s.Has(mod.Public) || !isClass(s.Parent()) || !isImplementing(s) {
		return symbols, outside
	}
	// A derived class may name an interface and leave its members to the base.
	owner := r.canonical(s.Parent())
	for _, heir := range r.AllSubtypes(owner) {
		heir = r.canonical(heir)
		inherited := slices.IndexFunc(r.memberList(heir, s.Name()), func(m member) bool { return m.Symbol == s })
		if inherited < 0 {
			continue
		}
		self, h := r.memberList(heir, s.Name())[inherited], r.hierarchy(heir)
		added := core.Keep(h.types[h.classes:], func(t *core.Type) bool {
			return isOutside(t) || t.Is(core.Named) && !r.derives(owner, t.Symbol)
		})
		if len(r.matchingMembers(r.selfType(heir), self)) == 0 {
			members, beyond := r.implemented(heir, added, self)
			for _, m := range members {
				symbols = append(symbols, m.Symbol)
			}
			outside = outside || beyond
		}
	}
	return symbols, outside
}

func isClass(s core.Symbol) bool { return s.Kind() == tree.Class || s.Kind() == tree.Record }

func isImplementing(s core.Symbol) bool {
	return s.Kind() == tree.Method || s.Kind() == tree.Property || s.Kind() == tree.Event || s.Kind() == tree.Operator
}

func (r *rules) overridden(s core.Symbol) (members []member, outside bool) {
	if !s.Parent().Kind().IsType() || !isImplementing(s) {
		return nil, false
	}
	owner := r.canonical(s.Parent())
	self, h := member{Symbol: s, in: r.selfType(owner)}, r.hierarchy(owner)
	if s.Has(cstree.OfInterface) {
		members = r.matchingMembers(r.writtenType(s.Node().Child(role.Base)), self)
		return members, len(members) == 0
	}
	if s.Has(mod.Override) && h.classes > 0 {
		for _, class := range h.types[1:h.classes] {
			if members = r.matchingMembers(class, self); len(members) > 0 {
				break
			}
		}
		outside = len(members) == 0
	}
	if !s.Has(mod.Public) {
		return members, outside
	}
	implemented, beyond := r.implemented(owner, slices.Concat(h.types[h.classes:], r.inactiveBases(owner)), self)
	return append(members, implemented...), outside || beyond
}

// implemented returns the members of some interfaces of owner for which a public member stands, and whether one may lie outside.
func (r *rules) implemented(owner core.Symbol, interfaces []*core.Type, self member) (members []member, outside bool) {
	for _, t := range interfaces {
		// An interface with static members takes the type that implements it, as IParsable<T> does.
		mayRequire := !self.Has(mod.Static) || t.Arg(0).Names(owner)
		outside = outside || mayRequire && (isOutside(t) || t.Symbol.InModel() && r.realCounts(t.Symbol, self.Text()) != "")
		members = append(members, core.Keep(r.matchingMembers(t, self), func(m member) bool { return !r.implementsExplicitly(owner, m) })...)
	}
	return members, outside
}

// matchingMembers returns the members that t itself declares with the name and signature of model.
func (r *rules) matchingMembers(t *core.Type, model member) (matching []member) {
	if !t.Is(core.Named) {
		return nil
	}
	for _, s := range core.PreferActive(r.declared(t.Symbol, model.Name())) {
		if m := (member{Symbol: s, in: t}); s.Kind() == model.Kind() && s.Has(mod.Static) == model.Has(mod.Static) && r.sameSignature(m, model) {
			matching = append(matching, m)
		}
	}
	return matching
}

func (r *rules) implementsExplicitly(owner core.Symbol, wanted member) bool {
	for _, part := range r.parts(owner) {
		for _, s := range part.Declared(wanted.Name()) {
			if s.Has(cstree.OfInterface) && core.Equal(r.writtenType(s.Node().Child(role.Base)), wanted.in) &&
				r.sameSignature(member{Symbol: s, in: r.selfType(owner)}, wanted) {
				return true
			}
		}
	}
	return false
}

// unmatchedBases returns the members that s was written to override or implement, if its signature no longer fits.
func (r *rules) unmatchedBases(s core.Symbol) (unmatched []core.Symbol) {
	if members, _ := r.overridden(s); len(members) > 0 || !s.Parent().Kind().IsType() || !isImplementing(s) {
		return nil
	}
	owner := r.canonical(s.Parent())
	h := r.hierarchy(owner)
	for _, t := range core.Keep(h.types[min(1, len(h.types)):], isOwn) {
		for _, declared := range r.declared(t.Symbol, s.Name()) {
			wanted := member{Symbol: declared, in: t}
			isRequired := kindOf(t) == tree.Interface && declared.Has(mod.Forward) && owner.Kind() != tree.Interface
			isOverridable := s.Has(mod.Override) && declared.Has(mod.Virtual|mod.Abstract)
			if (isRequired || isOverridable) && !declared.Decl().Inactive && !r.provides(h, wanted) {
				unmatched = append(unmatched, declared)
			}
		}
	}
	return unmatched
}

// provides reports whether some class of a hierarchy, other than its own, has a member in the place of wanted.
func (r *rules) provides(h *hierarchy, wanted member) bool {
	return h.unseen || slices.ContainsFunc(h.types[:h.classes], func(class *core.Type) bool {
		return !class.Names(wanted.in.Symbol) &&
			(len(r.matchingMembers(class, wanted)) > 0 || r.implementsExplicitly(class.Symbol, wanted))
	})
}

// overridesNothing reports whether s is an override for whose parameters .NET has no method of that name.
func (r *rules) overridesNothing(s core.Symbol) bool {
	if s.Kind() != tree.Method || !s.Has(mod.Override) || !s.Parent().Kind().IsType() {
		return false
	}
	self := r.selfType(s.Parent())
	members, _ := r.overridden(s)
	counts := r.inheritedCounts(self, s.Text())
	return len(members) == 0 && !r.hasUnseenMembers(self) && counts != "" && overloadsTaking(counts, len(r.signature(s).params)) == 0
}
