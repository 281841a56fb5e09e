// Package index holds a workspace at one revision: its texts, outlines and resolver. It keeps that state
// fresh, and answers questions in the engine's own terms; package workspace turns the answers into records.
package index

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/libraries"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// State is a workspace at one revision. It never changes, and is safe for concurrent use.
type State struct {
	Layout      *layout.Layout
	Libraries   *libraries.Set
	Revision    string
	Files       []*File // sorted by path
	Refused     []*File // the sources that could not be read, sorted likewise
	Texts       []*File // the files that are not parsed and can name code, sorted likewise
	NeedsSaving bool    // files were read or parsed for it, so that its Pack is worth saving

	store  *store
	byPath map[string]*File
	parses map[string]*parse
	units  map[uint64]*unit

	splicedPaths map[string]bool // of the files whose text is a part of another's parse

	libraryFiles sync.Map // libraryText -> *File

	details  *detailCache
	program  atomic.Pointer[func() *sema.Program]
	stage    atomic.Uint64
	failures sync.Map // *File -> the panic that a question about it met

	gapsOnce [tree.LanguageCount]sync.Once
	gaps     [tree.LanguageCount][]Gap

	wordsOnce sync.Once
	words     []uint64 // a bit for each word of the Texts

	idsOnce sync.Once
	byID    map[ID][]*File // by the leading digits of the file's ID
}

// File is a source file of one State.
type File struct {
	*Source
	Number   int // its place in State.Files
	Language tree.Language
	Projects []*project.Project // those that compile it; the first one's configuration reads it
	Test     bool
	Outline  *tree.File // nil for a fragment, which is parsed only as a part of its Hosts
	Hosts    []*File    // the files into which it is spliced, sorted by path
	Sema     *sema.File // the resolver's name for it; nil when Outline is

	state        *State
	unit         *unit
	parse        *parse
	revision     uint64
	fragmentOnly bool
	splicedOnce  sync.Once
	spliced      splicedSymbols
	semanticOnce sync.Once
	semantic     []sema.Problem
}

// State returns the State that the file belongs to.
func (f *File) State() *State { return f.state }

// Trees returns the files whose trees hold its text: itself, unless it is a fragment, and its Hosts.
func (f *File) Trees() []*File {
	if f.Outline == nil {
		return f.Hosts
	}
	return slices.Concat([]*File{f}, f.Hosts)
}

// FilesMentioning returns the files of a language whose trees may hold a name.
func (s *State) FilesMentioning(language tree.Language, name tree.Name) (files []*File) {
	for _, f := range s.Files {
		if f.Language == language && f.Outline != nil && f.Outline.Lists(name) {
			files = append(files, f)
		}
	}
	return files
}

// Project returns the project whose configuration reads the file.
func (f *File) Project() *project.Project { return f.Projects[0] }

// Version returns the language version under which the file is read, or "" if none is declared.
func (f *File) Version() string { return f.state.Layout.Settings(f.Project(), f.Language).Version }

// File returns the file at a path, or nil.
func (s *State) File(path string) *File { return s.byPath[path] }

// Knows reports whether a path is among the Files or the Refused.
func (s *State) Knows(path string) bool {
	_, known := s.byPath[path]
	return known
}

// revision digests everything on which an answer can depend.
func (s *State) revision() string {
	digest := s.Layout.Digest() + s.Libraries.Changes()
	for _, f := range s.Files {
		digest = mix(digest, f.revision)
	}
	for _, f := range s.Refused {
		digest = mix(digest, xxh3.HashString(f.Path), xxh3.HashString(f.Err.Error()))
	}
	for _, f := range s.Texts {
		if f.Words != "" || f.Err != nil {
			digest = mix(digest, xxh3.HashString(f.Path), f.Digest)
		}
	}
	return ID(digest).String()
}

// Handle lets the engine's other packages reach the State behind a workspace.View, which embeds it,
// without any engine type in the library's signatures.
type Handle struct{ held *State }

// NewHandle returns the Handle of a State.
func NewHandle(s *State) Handle { return Handle{s} }

func (h Handle) unwrap() *State { return h.held }

// View is a *workspace.View, to the packages that lie below it.
type View interface{ unwrap() *State }

// Of returns the State behind a View.
func Of(view View) *State { return view.unwrap() }

// StampOf returns the stamp of any path: for a source, that of the text which the State has. A buffer has none.
func (s *State) StampOf(path string) disk.Stamp {
	f := s.File(path)
	if f == nil {
		return s.Layout.Root.Stamp(path)
	}
	f.reading.Lock()
	defer f.reading.Unlock()
	return f.stamp
}
