// Package editor answers the questions that an editor asks about a cursor in a file, once for all five languages.
// It knows nothing of any wire format: a cursor is an offset in the file's text.
//
// It is engine, not library: nothing here is promised to other modules.
package editor

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/outside"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Document is one file of a workspace at one revision.
type Document struct {
	state *index.State
	file  *index.File
}

// New returns the Document of a file.
func New(file *index.File) *Document { return &Document{file.State(), file} }

// Path returns the document's path in the workspace.
func (d *Document) Path() string { return d.file.Path }

// Language returns the language that it is written in.
func (d *Document) Language() tree.Language { return d.file.Language }

// Lines returns the document's text and line table.
func (d *Document) Lines() *text.Lines { return d.file.Lines() }

// Location is a span of one file.
type Location struct {
	Path string
	tree.Span
	Outside *text.Lines // the text of a library's file, whose Path is absolute
}

func locationOf(place index.Place) Location { return Location{Path: place.File.Path, Span: place.Span} }

// libraryLocations returns where a library declares something, if an editor can open that.
func (d *Document) libraryLocations(symbol sema.Symbol) []Location {
	place := index.Place{File: d.state.LibraryFile(symbol.File)}
	if !symbol.IsFile() {
		place = d.state.LibraryDecl(symbol).NamePlace()
	}
	path := d.state.Libraries.OnDisk(symbol.File, place.File.Path)
	if path == "" {
		return nil
	}
	return []Location{{path, place.Span, place.File.Lines()}}
}

// inLibrary returns what a name reaches in a library, if that is at hand.
func inLibrary(name *uses.Name) (outside.Target, bool) {
	target, isOutside := outside.At(&name.Use)
	return target, isOutside && len(target.Symbols) > 0
}

// locationsOf gives each of places once, in the same order.
func locationsOf(places []index.Place) (locations []Location) {
	seen := map[index.Place]bool{}
	for _, place := range places {
		if !seen[place] {
			seen[place] = true
			locations = append(locations, locationOf(place))
		}
	}
	return locations
}

func namePlaces(decls []index.Decl) (places []index.Place) {
	for _, decl := range decls {
		places = append(places, decl.NamePlace())
	}
	return places
}

func idsOf(decls []index.Decl) (ids []string) {
	for _, decl := range decls {
		ids = append(ids, decl.ID().With(index.SymbolPrefix))
	}
	return ids
}

// aboutName answers a question about the name at a cursor. Where there is no name, there is no answer and no error.
func aboutName[T any](d *Document, offset uint32, answer func(*uses.Name) (T, error)) (none T, _ error) {
	name, err := uses.NameAt(d.file, offset)
	if name == nil || err != nil {
		return none, err
	}
	return answer(name)
}
