// Package editor answers the questions that an editor asks about a place in a file, once for all five languages.
// It knows nothing of any wire format. Positions count code points, as everywhere in package workspace.
//
// It is engine, not library: nothing here is promised to other modules.
package editor

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Document is one file of a View.
type Document struct {
	view  *workspace.View
	state *index.State
	file  *index.File
}

// Open returns the document at a path, or workspace.ErrFileNotFound.
func Open(view *workspace.View, path string) (*Document, error) {
	record, err := view.File(path)
	if err != nil {
		return nil, err
	}
	state := index.Of(view)
	file := state.File(record.Path)
	return &Document{view, state, file}, file.Check()
}

// Path returns the document's path in the workspace.
func (d *Document) Path() string { return d.file.Path }

// Lines returns the document's text and line table.
func (d *Document) Lines() *text.Lines { return d.file.Lines() }

func (d *Document) offsetOf(p workspace.Position) uint32 {
	return uint32(d.Lines().Offset(p.Line, p.Character, text.CodePoints))
}

// Location is a range of one file.
type Location struct {
	Path  string
	Range workspace.SourceRange
}

func locationOf(place index.Place) Location {
	lines, location := place.File.Lines(), Location{Path: place.File.Path}
	location.Range.Start.Line, location.Range.Start.Character = lines.Position(int(place.Start), text.CodePoints)
	location.Range.End.Line, location.Range.End.Character = lines.Position(int(place.End), text.CodePoints)
	return location
}

// locationsOf gives each of places once, in the same order.
func locationsOf(places []index.Place) (locations []Location) {
	seen := map[index.Place]bool{}
	for _, place := range places {
		if !seen[place] {
			seen[place], locations = true, append(locations, locationOf(place))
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

// hostsOf returns the files whose trees hold the text of f.
func hostsOf(f *index.File) []*index.File {
	if f.Outline == nil {
		return f.Hosts
	}
	return slices.Concat([]*index.File{f}, f.Hosts)
}

// filesMentioning returns the files of a language whose trees may hold a name.
func filesMentioning(state *index.State, language tree.Language, key tree.Name) (files []*index.File) {
	for _, f := range state.Files {
		if f.Language == language && f.Outline != nil && f.Outline.MayMention(key) {
			files = append(files, f)
		}
	}
	return files
}

func symbolsOf(view *workspace.View, decls []index.Decl) (symbols []workspace.Symbol, _ error) {
	for _, decl := range decls {
		symbol, err := view.Symbol(decl.ID().With(index.SymbolPrefix))
		if err != nil {
			return nil, err
		}
		symbols = append(symbols, symbol)
	}
	return symbols, nil
}
