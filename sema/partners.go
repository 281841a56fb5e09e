package sema

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Partners returns the namesakes of a member that a subtype of its owner inherits from another base, and whether
// there may be one outside the workspace. In that subtype, one of the two overrides or implements the other.
func (r *Resolver) Partners(s Symbol) (members []Symbol, outside bool) {
	owner := r.Owner(s)
	if !owner.Kind().IsType() || !s.Kind().CanOverride() {
		return nil, false
	}
	owner = r.Definition(owner)
	subtypes := r.AllSubtypes(owner)
	settled := append(core.Closure(owner, r.seenBases), owner)
	for _, override := range r.Overrides(s) {
		settled = append(settled, r.Definition(r.Owner(override)))
	}
	for _, subtype := range subtypes {
		core.Closure(subtype, func(t Symbol) []Symbol {
			if slices.Contains(settled, t) || subtype.Kind() == tree.Interface {
				return nil
			}
			if namesakes := r.declaredIn(t, s.Name()); len(namesakes) > 0 && !slices.Contains(subtypes, t) {
				members, outside = append(members, namesakes...), outside || t.InModel()
				return nil
			}
			outside = outside || r.namesUnseenBase(t)
			return r.seenBases(t)
		})
	}
	return members, outside
}

// HasUnseenAncestor reports whether a type descends from one of which nothing is known.
func (r *Resolver) HasUnseenAncestor(s Symbol) bool {
	return r.namesUnseenBase(s) || slices.ContainsFunc(core.Closure(s, r.seenBases), r.namesUnseenBase)
}

// seenBases returns the direct bases that the workspace or a library model declares.
func (r *Resolver) seenBases(s Symbol) (bases []Symbol) {
	for _, base := range r.ask(s.File).Bases(s) {
		for _, target := range base.Answer.Targets {
			bases = append(bases, r.Definition(target))
		}
	}
	return bases
}

func (r *Resolver) namesUnseenBase(s Symbol) bool {
	for _, base := range r.ask(s.File).Bases(s) {
		if len(base.Answer.Targets) == 0 {
			return true
		}
	}
	return false
}

func (r *Resolver) declaredIn(owner Symbol, name tree.Name) (members []Symbol) {
	for _, part := range r.Entity(owner) {
		members = append(members, part.Declared(name)...)
	}
	return members
}

// Namesakes returns the workspace's symbols that have the language and the name of s.
func (r *Resolver) Namesakes(s Symbol) []Symbol {
	return slices.DeleteFunc(slices.Clone(r.core.Named(s.File.Language(), s.Name())), Symbol.InModel)
}
