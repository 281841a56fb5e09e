package index

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
)

// attachFragments tells each spliced file its hosts. One that is never read in any other way loses its own outline.
func (s *State) attachFragments() {
	parsed := slices.DeleteFunc(slices.Clone(s.Files), isFragment)
	s.splicedPaths = map[string]bool{}
	for _, host := range parsed {
		for _, fragment := range host.Outline.Fragments {
			s.splicedPaths[fragment.Path] = true
			if f := s.byPath[fragment.Path]; f != nil && f != host && !f.hasLastHost(host) {
				f.Hosts = append(f.Hosts, host)
			}
		}
	}
	standsAlone := map[*File]bool{}
	for _, host := range parsed {
		for _, include := range host.Outline.Includes {
			f := s.byPath[include.Path]
			if f != nil && len(f.Hosts) > 0 && !include.Inactive && !slices.Contains(f.Hosts, host) {
				standsAlone[f] = true
			}
		}
	}
	for _, f := range parsed {
		isSpliced := slices.ContainsFunc(f.Hosts, func(host *File) bool { return !isFragment(host) })
		if isSpliced && !standsAlone[f] && !isWhole(f) {
			f.Outline = nil
		}
	}
	for _, f := range s.Files {
		f.Hosts = slices.DeleteFunc(f.Hosts, isFragment)
	}
}

func (f *File) hasLastHost(host *File) bool {
	return len(f.Hosts) > 0 && f.Hosts[len(f.Hosts)-1] == host
}

func isFragment(f *File) bool { return f.Outline == nil }

// isWhole reports whether a file is compiled by itself, whatever else includes it.
func isWhole(f *File) bool {
	isUnit := f.Language.Syntax().Splices && len(f.Outline.Decls) > 0
	return !f.Outline.Damaged() && (isUnit || scan.IsTranslationUnit(f.Path))
}

// splicedSymbols are the symbols of a file that has hosts. Each host has a copy, and the first one counts.
type splicedSymbols struct {
	inOrder []Decl
	first   map[spelling]Decl
}

// spelling tells the symbols of one file apart. A list of macro calls can declare other things for each host.
type spelling struct {
	offset uint32
	name   tree.Name
	kind   tree.Kind
}

func (d Decl) spelling() spelling {
	_, name := d.File.Outline.Locate(d.Raw().NameSpan)
	return spelling{name.Start, d.Key(), d.Kind()}
}

func (f *File) splicedSymbols() *splicedSymbols {
	f.splicedOnce.Do(func() {
		var written []spelling
		first := map[spelling]Decl{}
		for _, host := range slices.Concat([]*File{f}, f.Hosts) {
			for d := range host.declaredIn(f) {
				key := d.spelling()
				if known, found := first[key]; !found {
					first[key], written = d, append(written, key)
				} else if known.Raw().Inactive && !d.Raw().Inactive {
					first[key] = d
				}
			}
		}
		slices.SortStableFunc(written, func(a, b spelling) int { return cmp.Compare(a.offset, b.offset) })
		f.spliced = splicedSymbols{make([]Decl, len(written)), first}
		for i, key := range written {
			f.spliced.inOrder[i] = first[key]
		}
	})
	return &f.spliced
}

// Canonical returns the copy of a spliced symbol that Symbols yields; for any other, the symbol itself.
func (d Decl) Canonical() Decl {
	if written := d.Written(); len(written.Hosts) > 0 {
		if first, found := written.splicedSymbols().first[d.spelling()]; found {
			return first
		}
	}
	return d
}

// Copies returns the same written symbol as the other trees that hold its text have it.
func (d Decl) Copies() (copies []Decl) {
	written := d.Written()
	if len(written.Hosts) == 0 {
		return nil
	}
	for _, host := range slices.Concat([]*File{written}, written.Hosts) {
		for other := range host.declaredIn(written) {
			if other != d && other.spelling() == d.spelling() {
				copies = append(copies, other)
			}
		}
	}
	return copies
}
