package sema

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Base is the reference by which a type names one of its direct bases. Its Span lies in File.
type Base struct {
	Reference
	File       *File
	Implements bool // an interface or trait that a concrete type implements, rather than inherits
}

// Bases returns the direct bases of a type, from all its parts.
func (r *Resolver) Bases(s Symbol) []Base {
	if !s.Kind().IsType() && s.Kind() != tree.Impl {
		return nil
	}
	var bases []Base
	for _, base := range r.ask(s.File).Bases(s) {
		if file := r.core.FileOf(base.Name); file != nil && !file.Outside {
			reference := r.settle(base.Answer.As(Inherit), base.Name)
			reference.Source = s
			bases = append(bases, Base{reference, file, base.Implements})
		}
	}
	return bases
}

// Subtypes returns the Definitions of the types that name s as a direct base, by path and position.
func (r *Resolver) Subtypes(s Symbol) []Symbol {
	r.ask(s.File)
	subtypes, _ := r.definitions(nil, r.core.Subtypes(r.Definition(s)))
	slices.SortFunc(subtypes, Symbol.Compare)
	return subtypes
}

// AllSubtypes returns Subtypes, then theirs, and so on.
func (r *Resolver) AllSubtypes(s Symbol) []Symbol { return core.Closure(r.Definition(s), r.Subtypes) }

// Overridden returns the Definitions of all the members that s overrides or implements, nearest first,
// and whether it may also override one outside the workspace.
func (r *Resolver) Overridden(s Symbol) (members []Symbol, outside bool) {
	if !s.Kind().CanOverride() {
		return nil, false
	}
	members = core.Closure(r.Definition(s), func(member Symbol) []Symbol {
		nearest, beyond := r.ask(s.File).Overridden(member)
		outside = outside || beyond || slices.ContainsFunc(nearest, Symbol.IsOutside)
		own := slices.DeleteFunc(slices.Clone(nearest), Symbol.IsOutside)
		for i := range own {
			own[i] = r.Definition(own[i])
		}
		return own
	})
	return members, outside
}

// Overrides returns the Definitions of the members that override or implement s, by path and position.
func (r *Resolver) Overrides(s Symbol) []Symbol {
	if !s.Kind().CanOverride() {
		return nil
	}
	s = r.Definition(s)
	var overrides []Symbol
	for _, namesake := range r.possibleOverrides(s) {
		if namesake.IsOutside() {
			continue
		}
		if overridden, _ := r.Overridden(namesake); slices.Contains(overridden, s) {
			overrides = append(overrides, r.Definition(namesake))
		}
	}
	slices.SortFunc(overrides, Symbol.Compare)
	return slices.Compact(overrides)
}

// possibleOverrides goes by name, except for destructors, which may each be named for their own class,
// and for the methods of an interface, where a class may implement them under other names.
func (r *Resolver) possibleOverrides(s Symbol) []Symbol {
	owner := r.Owner(s)
	isMapped := TraitsOf(s.File.Language()).MapsMethods && owner.Kind() == tree.Interface
	mayBeRenamed := s.Kind() == tree.Destructor || isMapped
	if !mayBeRenamed || !owner.Exists() {
		return r.core.Named(s.File.Language(), s.Name())
	}
	members := slices.Clone(r.core.Named(s.File.Language(), s.Name()))
	for _, subtype := range r.AllSubtypes(owner) {
		members = append(members, core.Keep(r.Members(subtype), func(m Symbol) bool { return m.Kind() == s.Kind() })...)
	}
	return members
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
