package csharp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// This file tells from outlines alone which types hold a type, and which files can have its values.

// typeMention is a declaration whose header names a type.
type typeMention struct {
	core.Symbol
	// passesOn says that a value of the declared type, or of the member's owner, gives one of the named type
	// with no other name written: as its subtype, or in a loop or an index.
	passesOn bool
}

func indexTypeMentions(files []*core.File) map[tree.Name][]typeMention {
	mentions := map[tree.Name][]typeMention{}
	for _, file := range files {
		for s := range file.Symbols() {
			parts := slices.Collect(s.Node().Children())
			if s.Node().Parent().Kind() == tree.Group {
				parts = append(parts, s.Node().Shared(role.Type))
			}
			for _, part := range parts {
				if part.Role() == role.Members || part.Role() == role.Body || part.Role() == role.Value {
					continue
				}
				passesOn := part.Role() == role.Base || s.Kind() == tree.Delegate || s.Kind() == tree.Alias || isUsedUnnamed(s)
				for n := range part.Subtree() {
					if n.Kind() == tree.Ident && n.Role() != role.Name {
						mentions[n.Name()] = append(mentions[n.Name()], typeMention{s, passesOn})
					}
				}
			}
		}
	}
	return mentions
}

// mentionsOf proposes the declarations that name a type, going by its name.
func (r *rules) mentionsOf(class core.Symbol) []typeMention {
	mentions := r.typeMentions()[class.Name()]
	for _, alias := range r.aliases[class.Name()] {
		mentions = slices.Concat(mentions, r.typeMentions()[alias])
	}
	return mentions
}

// keysOfValues returns the words of which a file has one if it can have a value of one of some types:
// it names the type, or something whose header does.
func (r *rules) keysOfValues(types ...core.Symbol) (keys []tree.Name) {
	core.ClosureOf(types, func(s core.Symbol) (next []core.Symbol) {
		keys = append(keys, s.Name())
		for _, mention := range r.mentionsOf(s) {
			switch {
			case !mention.passesOn:
				keys = append(keys, mention.Name())
			case mention.Kind().IsType():
				next = append(next, mention.Symbol)
			default:
				receiver, words := r.receiverOfUnnamed(mention.Symbol)
				next = append(next, receiver)
				keys = append(keys, words...)
			}
		}
		return next
	})
	return keys
}

// isData reports whether a serializer reads or writes s.
func isData(s core.Symbol) bool {
	isValue := s.Kind() == tree.Field || s.Kind() == tree.Property && s.Name() != wordThis
	isPublic := s.Has(mod.Public) || s.Node().Role() == role.Param
	return s.Kind() == tree.EnumMember || isValue && isPublic && !s.Has(mod.Static) && s.Parent().Kind().IsType()
}

// contentsOf returns the types that the data of a type has, and theirs.
func (r *rules) contentsOf(class core.Symbol) []core.Symbol {
	return r.contents.Get(r.Resolver, class, func() []core.Symbol {
		return core.Closure(class, func(s core.Symbol) (types []core.Symbol) {
			for _, data := range core.Keep(r.allMembers(s), isData) {
				types = append(types, ownSymbols(r.ownTypesIn(r.signature(data).result).types)...)
			}
			return types
		})
	})
}

// allMembers returns what a type and its bases in the workspace declare.
func (r *rules) allMembers(s core.Symbol) (members []core.Symbol) {
	h := r.ancestors(r.canonical(s))
	for _, t := range core.Keep(h.types[:h.classes], isOwn) {
		members = append(members, r.ownMembers(t.Symbol)...)
	}
	return members
}

// ownMembers returns what the parts of a type declare.
func (r *rules) ownMembers(s core.Symbol) (members []core.Symbol) {
	for _, part := range r.parts(s) {
		members = slices.AppendSeq(members, part.Children())
	}
	return members
}

// isHeld reports whether the data of some type has a class.
func (r *rules) isHeld(class core.Symbol) bool {
	return slices.ContainsFunc(r.mentionsOf(class), func(mention typeMention) bool { return isData(mention.Symbol) })
}

// holdersOf returns the types through whose values the data of a class can be reached: itself, its ancestors,
// its subtypes, and the types whose own data has one of those. It returns none if they are too widely used to follow.
func (r *rules) holdersOf(class core.Symbol) []core.Symbol {
	return r.holders.Get(r.Resolver, class, func() []core.Symbol {
		ancestors, count := r.ownAncestors(class), 0
		all := core.ClosureOf(ancestors, func(s core.Symbol) (holders []core.Symbol) {
			count++
			if count > maxHolders {
				return nil
			}
			if s == class || !slices.Contains(ancestors, s) {
				holders = slices.Clone(r.Subtypes(s))
			}
			for _, mention := range r.mentionsOf(s) {
				if isData(mention.Symbol) {
					holders = append(holders, r.canonical(mention.Parent()))
				}
			}
			return holders
		})
		if len(all) > maxHolders || r.countMentions(r.keysOfValues(all...)) > maxHolderFiles {
			return nil
		}
		return all
	})
}

// These keep a trace from reading most of a large workspace.
const (
	maxHolders     = 50
	maxHolderFiles = 1000
)

// countMentions returns at least the number of the files that have one of some names.
func (r *rules) countMentions(names []tree.Name) (count int) {
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		count += r.CountListing(tree.CSharp, name)
	}
	return min(count, len(r.Files(tree.CSharp)))
}
