package core

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// subtypeIndex proposes subtypes by the names that are written. It resolves nothing, so all goroutines share it.
type subtypeIndex struct {
	byBase  map[tree.Name][]Symbol    // the types and impls that name a base so
	aliases map[tree.Name][]tree.Name // the names that an import or an alias gives to a name
}

func (part *languagePart) indexSubtypes() *subtypeIndex {
	index := &subtypeIndex{map[tree.Name][]Symbol{}, map[tree.Name][]tree.Name{}}
	for _, file := range part.files {
		for n := range file.Outline.Root().Subtree() {
			switch {
			case n.Role() == role.Alias:
				index.addAlias(n.Parent().Child(role.Path), n.Name())
			case n.Kind() == tree.Alias:
				index.addAlias(n.Last(), n.Name())
				// Conditional branches may give it several types.
				n.Walk(func(written tree.Node) bool {
					if written.Role() == role.Type {
						index.addAlias(written, n.Name())
					}
					return written.Kind() == tree.Inactive
				})
			case n.Role() == role.Base:
				name := baseName(n)
				index.byBase[name] = append(index.byBase[name], Symbol{file, int32(file.Outline.DeclAround(n))})
			}
		}
	}
	return index
}

func baseName(written tree.Node) tree.Name {
	if written.Kind() == tree.Index {
		written = written.First()
	}
	return written.LastName().Name()
}

func (index *subtypeIndex) addAlias(written tree.Node, alias tree.Name) {
	if name := baseName(written); name != 0 && name != alias && !slices.Contains(index.aliases[name], alias) {
		index.aliases[name] = append(index.aliases[name], alias)
	}
}

// WithAliases returns a name, and those that imports and aliases give it. Like Named, this only proposes.
func (p *Program) WithAliases(language tree.Language, name tree.Name) []tree.Name {
	const mostAliases = 100
	index := p.languages[language].subtypes()
	names := []tree.Name{name}
	for i := 0; i < len(names) && i < mostAliases; i++ {
		for _, alias := range index.aliases[names[i]] {
			if !slices.Contains(names, alias) {
				names = append(names, alias)
			}
		}
	}
	return names
}

// NamingAsBase returns the workspace's types and impls that write a name, or an alias of it, as a base.
func (p *Program) NamingAsBase(language tree.Language, name tree.Name) (proposed []Symbol) {
	for _, alias := range p.WithAliases(language, name) {
		proposed = append(proposed, p.languages[language].subtypes().byBase[alias]...)
	}
	return proposed
}

// Subtypes returns the workspace's types that have s as a direct base, by path and position.
func (r *Resolver) Subtypes(s Symbol) []Symbol {
	return r.subtypes.Get(r, s, func() []Symbol {
		key := languageName{s.File.Language(), s.Name()}
		byBase := r.namesakeSubtypes.Get(r, key, func() map[Symbol][]Symbol { return r.subtypesByBase(key) })
		subtypes := slices.Concat(byBase[r.firstPart(s)], byBase[Symbol{}])
		slices.SortFunc(subtypes, Symbol.Compare)
		return slices.Compact(subtypes)
	})
}

type languageName struct {
	language tree.Language
	name     tree.Name
}

// subtypesByBase serves all the types of one name at once, by their first parts.
// An alias that was proposed for the name is taken to mean each of them, and stands under none.
func (r *Resolver) subtypesByBase(base languageName) map[Symbol][]Symbol {
	rules, byBase := r.rulesOf(base.language), map[Symbol][]Symbol{}
	for _, candidate := range r.NamingAsBase(base.language, base.name) {
		if !candidate.Kind().IsType() && candidate.Kind() != tree.Impl {
			continue
		}
		subtype := candidate
		if candidate.Kind() == tree.Impl {
			subtype = rules.Owner(candidate)
		}
		if !subtype.Kind().IsType() || subtype.IsOutside() {
			continue
		}
		for _, written := range rules.Bases(candidate) {
			for _, target := range written.Answer.Targets {
				key := Symbol{}
				if target.Kind() != tree.Alias {
					key = r.firstPart(target)
				}
				byBase[key] = append(byBase[key], subtype)
			}
		}
	}
	return byBase
}

func (r *Resolver) firstPart(s Symbol) Symbol {
	if parts := r.rulesOf(s.File.Language()).Entity(s); len(parts) > 0 {
		return parts[0]
	}
	return s
}

// AllSubtypes returns Subtypes, then theirs, and so on.
func (r *Resolver) AllSubtypes(s Symbol) []Symbol { return Closure(s, r.Subtypes) }

// Closure returns what next reaches from start in one step or more, nearest first, without start.
func Closure(start Symbol, next func(Symbol) []Symbol) []Symbol {
	reached := []Symbol{start}
	seen := map[Symbol]bool{start: true}
	for i := 0; i < len(reached); i++ {
		for _, symbol := range next(reached[i]) {
			if !seen[symbol] {
				seen[symbol] = true
				reached = append(reached, symbol)
			}
		}
	}
	return reached[1:]
}

// ClosureOf returns some symbols, and what next reaches from them.
func ClosureOf(symbols []Symbol, next func(Symbol) []Symbol) []Symbol {
	return Closure(Symbol{}, func(s Symbol) []Symbol {
		if !s.Exists() {
			return symbols
		}
		return next(s)
	})
}
