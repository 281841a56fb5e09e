package index

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strconv"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema"
)

// Place is a span of one file's own text.
type Place struct {
	File *File
	tree.Span
}

// Locate returns the place at which a span of f's tree is written, which may be in a fragment.
func (f *File) Locate(span tree.Span) Place {
	path, local := f.Outline.Locate(span)
	if path == "" {
		return Place{f, local}
	}
	if f.InLibrary() {
		return Place{f.state.libraryText(f.Sema, path), local}
	}
	return Place{cmp.Or(f.state.byPath[path], f), local}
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

// declaredIn yields the symbols of f's outline that are written in one file.
func (f *File) declaredIn(written *File) iter.Seq[Decl] {
	return func(yield func(Decl) bool) {
		for i := 0; f.Outline != nil && i < len(f.Outline.Decls); i++ {
			if d := (Decl{f, int32(i)}); d.isSymbolOf(written) && !yield(d) {
				return
			}
		}
	}
}

func (d Decl) isSymbolOf(written *File) bool {
	raw := d.Raw()
	if raw.Word == 0 || raw.NameSpan.End <= d.File.Outline.Size && raw.NameSpan.Start <= raw.NameSpan.End {
		return raw.Word != 0 && d.File == written
	}
	path, _ := d.File.Outline.Locate(raw.NameSpan)
	return cmp.Or(path, d.File.Path) == written.Path
}

// Symbols yields the symbols that are written in the file, once each.
func (f *File) Symbols() iter.Seq[Decl] {
	if len(f.Hosts) > 0 {
		return slices.Values(f.splicedSymbols().inOrder)
	}
	return f.declaredIn(f)
}

// SymbolAt returns the innermost declaration whose text holds an offset of the outline, or else the file.
func (f *File) SymbolAt(offset uint32) sema.Symbol {
	decls := f.Outline.Decls
	latest := func(from, to int) int32 {
		return int32(from + sort.Search(to-from, func(i int) bool { return decls[from+i].Span.Start > offset }) - 1)
	}
	// A preprocessor's macros come first, wherever they are written.
	macros := 0
	for macros < len(decls) && decls[macros].Kind == tree.Macro {
		macros++
	}
	at := latest(0, macros)
	if at == tree.NoDecl || !decls[at].Span.Contains(offset) {
		at = latest(macros, len(decls))
	}
	for at != tree.NoDecl && (decls[at].Word == 0 || !decls[at].Span.Contains(offset)) {
		at = decls[at].Owner
	}
	return sema.Symbol{File: f.Sema, Index: at}
}

// SymbolAround returns the innermost symbol whose text touches a span.
func (f *File) SymbolAround(span tree.Span) (innermost Decl) {
	var least uint32
	for d := range f.Symbols() {
		place := d.Place()
		size := place.End - place.Start
		if place.Start <= span.End && span.Start <= place.End && (!innermost.Exists() || size < least) {
			innermost, least = d, size
		}
	}
	return innermost
}
