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

// fileTest returns the test for a file that mentions or quotes a key. It reads each list once, however many they are.
func (s *Search) fileTest() func(*tree.File) bool {
	const bits = 1 << 16
	var mayBeKey [bits]bool
	keys := map[uint32]bool{}
	for _, key := range s.Keys {
		mayBeKey[key%bits], keys[uint32(key)] = true, true
	}
	isKey := func(name uint32) bool { return mayBeKey[name%bits] && keys[name] }
	return func(outline *tree.File) bool {
		return slices.ContainsFunc(outline.Mentions, isKey) || slices.ContainsFunc(outline.Quoted, isKey)
	}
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

// Followers returns the files whose ways can change when the routines of a language that have some names come, go
// or get another heading, and whether that can be told. Those that had a way to one are given as users.
// A file is marked if what its code means can change too.
func (r *Resolver) Followers(language tree.Language, names []tree.Name, users []*File) (_ map[*File]bool, ok bool) {
	const mostNames = 64
	followers := map[*File]bool{}
	for _, file := range users {
		followers[file] = true
	}
	for next := 0; next < len(names); next++ {
		search := r.search(language, Search{Keys: []tree.Name{names[next]}})
		if symbols := core.Keep(r.core.Named(language, names[next]), isOwn); len(symbols) > 0 {
			search.Files = append(search.Files, r.Search(symbols...).Files...)
			isRunUnnamed := slices.ContainsFunc(symbols, mayRunUnnamed)
			for _, file := range r.SearchWays(symbols...).Files {
				followers[file] = followers[file] || isRunUnnamed
			}
		}
		for _, file := range search.Files {
			followers[file] = true
		}
		// A declaration that names one, as the value of a constant may, passes the change on to its own users.
		for file := range followers {
			for holder := range holdersOf(file, search.Keys) {
				if holder.Name() == 0 || !holder.Kind().IsData() && !holder.Kind().HasCode() {
					return nil, false
				}
				if !slices.Contains(names, holder.Name()) {
					names = append(names, holder.Name())
				}
			}
		}
		if len(names) > mostNames {
			return nil, false
		}
	}
	return followers, true
}

func mayRunUnnamed(s Symbol) bool {
	isReachedByValue := TraitsOf(s.File.Language()).IsReachedByValue
	return isReachedByValue == nil || isReachedByValue(s)
}

func isOwn(s Symbol) bool { return !s.IsOutside() }

// holdersOf yields the declaration or file around each use of some names in an outline, but for imports.
func holdersOf(file *File, names []tree.Name) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for n := range file.Outline.Root().Subtree() {
			isUse := slices.Contains(names, n.Name()) && IsUse(n) && !n.Ancestor(tree.Import).Exists()
			if isUse && !yield(Symbol{File: file, Index: int32(file.Outline.DeclAround(n))}) {
				return
			}
		}
	}
}
