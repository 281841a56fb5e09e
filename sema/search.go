package sema

import (
	"iter"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Search is where the uses of some entities can be: an index proposes, and only the resolver makes a reference.
type Search struct {
	Keys  []tree.Name // the names under which they can be written
	Files []*File     // the files that may hold one of those, by path
}

// Search returns where symbols, which share a language, can be used: under their own names,
// those that their language gives them, and those that imports give to any of these.
func (r *Resolver) Search(symbols ...Symbol) Search {
	var search Search
	if len(symbols) == 0 {
		return search
	}
	for _, symbol := range symbols {
		search.add(symbol.Name())
		for _, key := range r.ask(symbol.File).SearchKeys(symbol) {
			search.add(key)
		}
	}
	return r.search(symbols[0].File.Language(), search)
}

// search adds the aliases of some keys, and the files that may mention any.
func (r *Resolver) search(language tree.Language, search Search) Search {
	files := r.core.Files(language)
	mentioning := make([]bool, len(files))
	for next := 0; next < len(search.Keys); next++ {
		for i, file := range files {
			if key := search.Keys[next]; file.Outline.Lists(key) {
				mentioning[i] = true
				search.addAliases(file, key)
			}
		}
	}
	for i, file := range files {
		if mentioning[i] {
			search.Files = append(search.Files, file)
		}
	}
	return search
}

// fileTest returns the test for a file that mentions or quotes one of some names.
func fileTest(names []tree.Name) func(*tree.File) bool {
	hasName := core.AnyOf(names)
	return func(outline *tree.File) bool { return hasName(outline.Mentions) || hasName(outline.Quoted) }
}

func (s *Search) add(key tree.Name) {
	if key != 0 && !slices.Contains(s.Keys, key) {
		s.Keys = append(s.Keys, key)
	}
}

func (s *Search) addAliases(file *File, key tree.Name) {
	for n := range file.Outline.Root().Subtree() {
		if n.Role() != role.Alias {
			continue
		}
		// In Rust's "use a::{self as b}" the renamed name stands further out.
		path := n.Parent().Child(role.Path)
		if path.Kind() == tree.Keyword {
			path = n.Parent().Ancestor(tree.ImportItem, tree.Import).Child(role.Path)
		}
		if path.LastName().Name() == key {
			s.add(n.Name())
		}
	}
}

// declarationsNear yields the declarations of the files that may name s.
func (r *Resolver) declarationsNear(s Symbol) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for _, file := range r.Search(s).Files {
			for symbol := range file.Symbols() {
				if !yield(symbol) {
					return
				}
			}
		}
	}
}
