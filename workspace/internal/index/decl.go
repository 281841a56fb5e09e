package index

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
)

// Place is a span of one file's own text.
type Place struct {
	File *File
	tree.Span
}

// Locate returns the place at which a span of f's tree is written, which may be in a fragment.
func (f *File) Locate(span tree.Span) Place {
	path, local := f.Outline.Locate(span)
	if written := f.state.byPath[path]; written != nil {
		return Place{written, local}
	}
	return Place{f, local}
}

// Text returns the text at the place.
func (p Place) Text() string { return p.File.Slice(p.Span) }

// Line returns the line, from zero, on which the place starts.
func (p Place) Line() int { return p.File.Lines().LineOf(int(p.Start)) }

// Citation returns path:line, counting lines from one.
func (p Place) Citation() string { return p.File.citation(p.Start) }

func (s *Source) citation(offset uint32) string {
	return s.Path + ":" + strconv.Itoa(s.Lines().LineOf(int(offset))+1)
}

// Compare orders places by path and position.
func (p Place) Compare(other Place) int {
	return cmp.Or(cmp.Compare(p.File.Number, other.File.Number), cmp.Compare(p.Start, other.Start))
}

// Decl is one written declaration. The zero Decl is none.
type Decl struct {
	File  *File // the file whose outline holds it; see Written
	Index int32
}

// Exists reports whether d is a declaration rather than none.
func (d Decl) Exists() bool { return d.File != nil }

// Raw returns what the outline says about it.
func (d Decl) Raw() *tree.Decl { return &d.File.Outline.Decls[d.Index] }

// Node returns its node in the outline.
func (d Decl) Node() tree.Node { return d.File.Outline.Node(int(d.Raw().Node)) }

// Kind returns what it declares.
func (d Decl) Kind() tree.Kind { return d.Raw().Kind }

// Name returns its name as it is spelled. A declaration with no name is not a symbol.
func (d Decl) Name() string { return d.File.Outline.Spelling(d.Raw().Word) }

// Key returns its name as the language compares names.
func (d Decl) Key() tree.Name { return d.File.Outline.Names[d.Raw().Word] }

// Is reports whether it has any of modifiers.
func (d Decl) Is(modifiers mod.Set) bool { return d.Raw().Modifiers.Has(modifiers) }

// IsTest reports whether it is a test or stands in a file of tests.
func (d Decl) IsTest() bool { return d.File.Test || d.Is(mod.Test) }

// NamePlace returns the place of its name.
func (d Decl) NamePlace() Place { return d.File.Locate(d.Raw().NameSpan) }

// Place returns the place of the whole declaration, as far as that is in the same file as the name.
func (d Decl) Place() Place {
	whole, name := d.File.Locate(d.Raw().Span), d.NamePlace()
	if whole.File != name.File {
		return name
	}
	whole.Start, whole.End = min(whole.Start, name.Start), max(whole.End, name.End)
	return whole
}

// Written returns the file in which its name is written.
func (d Decl) Written() *File {
	if len(d.File.Outline.Fragments) == 0 {
		return d.File
	}
	return d.NamePlace().File
}

// Enclosing returns the symbol that is written around it.
func (d Decl) Enclosing() Decl { return d.File.symbolFrom(d.Raw().Owner) }

// symbolFrom returns the first named declaration among a Decl and those written around it.
func (f *File) symbolFrom(index int32) Decl {
	for ; index != tree.NoDecl; index = f.Outline.Decls[index].Owner {
		if f.Outline.Decls[index].Word != 0 {
			return Decl{f, index}
		}
	}
	return Decl{}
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

func (d Decl) spelling() spelling { return spelling{d.NamePlace().Start, d.Key(), d.Kind()} }

func (f *File) splicedSymbols() *splicedSymbols {
	f.splicedOnce.Do(func() {
		first := map[spelling]Decl{}
		for _, host := range slices.Concat([]*File{f}, f.Hosts) {
			for d := range host.declaredIn(f) {
				if known, found := first[d.spelling()]; !found || known.Raw().Inactive && !d.Raw().Inactive {
					first[d.spelling()] = d
				}
			}
		}
		f.spliced = splicedSymbols{slices.SortedFunc(maps.Values(first), Decl.Compare), first}
	})
	return &f.spliced
}

// declaredIn yields the symbols of f's outline that are written in one file.
func (f *File) declaredIn(written *File) iter.Seq[Decl] {
	return func(yield func(Decl) bool) {
		for i := 0; f.Outline != nil && i < len(f.Outline.Decls); i++ {
			if d := (Decl{f, int32(i)}); d.Raw().Word != 0 && d.Written() == written && !yield(d) {
				return
			}
		}
	}
}

// Symbols yields the symbols that are written in the file, once each.
func (f *File) Symbols() iter.Seq[Decl] {
	if len(f.Hosts) > 0 {
		return slices.Values(f.splicedSymbols().inOrder)
	}
	return f.declaredIn(f)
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

// Compare orders declarations by the place of their names.
func (d Decl) Compare(other Decl) int {
	return cmp.Or(d.NamePlace().Compare(other.NamePlace()), cmp.Compare(d.File.Number, other.File.Number), cmp.Compare(d.Index, other.Index))
}

// SymbolNamedAt returns the symbol whose name touches an offset.
func (f *File) SymbolNamedAt(offset uint32) Decl {
	for d := range f.Symbols() {
		if d.NamePlace().Contains(offset) {
			return d
		}
	}
	return Decl{}
}

// SymbolAround returns the innermost symbol whose text touches a span.
func (f *File) SymbolAround(span tree.Span) (innermost Decl) {
	var least uint32
	for d := range f.Symbols() {
		place := d.Place()
		if size := place.End - place.Start; place.Start <= span.End && span.Start <= place.End && (!innermost.Exists() || size < least) {
			innermost, least = d, size
		}
	}
	return innermost
}
