package sema

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
)

// Entity returns all the declarations of the thing that s declares, by path and position.
// The caller must not change it.
func (r *Resolver) Entity(s Symbol) []Symbol {
	if !s.IsFile() {
		if entity := r.ask(s.File).Entity(s); len(entity) > 0 {
			return entity
		}
	}
	return []Symbol{s}
}

// Definition returns the declaration that stands for the entity of s: its first active one with a body, if any.
func (r *Resolver) Definition(s Symbol) Symbol {
	if s.IsFile() {
		return s
	}
	entity := r.ask(s.File).Entity(s)
	if len(entity) <= 1 {
		return s
	}
	// A namespace has thousands of parts, and as a rule the first will do. A class may be announced in hundreds.
	const few = 4
	if shortcomings(entity[0]) == 0 {
		return entity[0]
	}
	best := func() Symbol {
		return slices.MinFunc(entity, func(a, b Symbol) int { return cmp.Compare(shortcomings(a), shortcomings(b)) })
	}
	if len(entity) <= few {
		return best()
	}
	return r.bestParts.Get(r.core, s, best)
}

func shortcomings(part Symbol) (weight int) {
	if part.Decl().Inactive {
		weight += 4
	}
	if part.Has(mod.Forward) {
		weight += 2
	}
	if part.File.Outline.Form != nil {
		weight += 3 // A form only implies a declaration, so even a forward one in code goes first.
	}
	return weight
}

// Owner returns the named symbol that s is a member of, or none.
func (r *Resolver) Owner(s Symbol) Symbol {
	// Out-of-line declarations could name one another as owners, so the climb is bounded.
	for range maxOwners {
		s = r.ask(s.File).Owner(s)
		if !s.Exists() || s.IsFile() || s.IsOutside() {
			break
		}
		if s.Name() != 0 {
			return s
		}
	}
	return Symbol{}
}

const maxOwners = 1000

// QualifiedName returns the name of s behind those of what is written around it and of its file's namespace.
func (r *Resolver) QualifiedName(s Symbol) string {
	r.ask(s.File)
	return r.core.QualifiedName(s)
}

// Members returns the named members of a type or namespace, from all its parts and impl blocks, by path and position.
func (r *Resolver) Members(s Symbol) []Symbol {
	entity := r.Entity(s)
	var members []Symbol
	for _, part := range entity {
		members = appendMembers(members, part)
	}
	if s.Kind().IsType() {
		for block := range r.declarationsNear(s) {
			if block.Kind() == tree.Impl && slices.Contains(entity, r.ask(s.File).Owner(block)) {
				members = appendMembers(members, block)
			}
		}
	}
	slices.SortFunc(members, Symbol.Compare)
	return members
}

func appendMembers(members []Symbol, owner Symbol) []Symbol {
	for member := range owner.Children() {
		if member.Name() != 0 {
			members = append(members, member)
		} else if member.Kind() != tree.Impl || owner.Kind().IsType() {
			members = appendMembers(members, member)
		}
	}
	return members
}
