package rust

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// library is a crate that the workspace depends on. A module's file is read when a path leads into it,
// and all of them only for the crate's impls or macros.
type library struct {
	root    *placement
	places  sync.Map // *core.File -> *placement
	find    func(path string) *core.File
	catalog func() *catalog
	macros  func() *macroIndex

	everyFile func() []*core.File // of any build; nil stands for those that are not at hand
}

// maxLibraryFiles bounds the files of one crate that are searched for impls and macros.
const maxLibraryFiles = 2000

// libraryOf returns the library that has a file, or nil.
func (r *rules) libraryOf(file *core.File) *library {
	if file == nil || file.Origin != core.FromLibrary {
		return nil
	}
	known, isKnown := r.libraries.Load(file.Library)
	if !isKnown {
		known, _ = r.libraries.LoadOrStore(file.Library, newLibrary(r.Libraries, file))
	}
	return known.(*library)
}

func newLibrary(all core.Libraries, file *core.File) *library {
	l := &library{find: func(path string) *core.File { return all.File(file, path) }}
	owner := file.Library.Project
	target := owner.Crates[0]
	root := cmp.Or(l.find(target.Root), file)
	own := &crate{Crate: target, root: root, project: owner}
	l.root = &placement{crate: own, namespace: target.Name, folder: path.Dir(root.Path)}
	l.places.Store(root, l.root)
	files := sync.OnceValue(func() []*core.File {
		return core.Keep(l.files(isExcluded), func(file *core.File) bool { return file != nil })
	})
	l.everyFile = sync.OnceValue(func() []*core.File { return l.files(func(core.Symbol) bool { return false }) })
	l.catalog = sync.OnceValue(func() *catalog { return newCatalog(files()) })
	l.macros = sync.OnceValue(func() *macroIndex { return newMacroIndex(files()) })
	return l
}

func (l *library) placeOf(file *core.File) *placement {
	if at, isPlaced := l.places.Load(file); isPlaced {
		return at.(*placement)
	}
	return l.root
}

// mount returns the file of "mod name;", or nil.
func (l *library) mount(declaration core.Symbol) *core.File {
	at := l.placeOf(declaration.File)
	graph := crateGraph{find: l.find}
	child, folder := graph.locate(declaration, at.folder, attribute(declaration.Node(), words.path))
	if child != nil {
		l.places.LoadOrStore(child, &placement{at.crate, declaration, at.qualify(declaration), folder, false, nil})
	}
	return child
}

// files returns those of the modules that are not skipped, with nil for one that is not read.
func (l *library) files(skips func(core.Symbol) bool) []*core.File {
	files := []*core.File{l.root.crate.root}
	for i := 0; i < len(files); i++ {
		if files[i] == nil {
			continue
		}
		for s := range files[i].Symbols() {
			if !isMounting(s) || skips(s) || s.Has(mod.Test) {
				continue
			}
			if len(files) >= maxLibraryFiles {
				return append(files, nil)
			}
			if child := l.mount(s); !slices.Contains(files, child) {
				files = append(files, child)
			}
		}
	}
	return files
}

// dependency returns the root of the library that a crate calls by a name, or nil if it is not at hand.
func (r *rules) dependency(from *crate, name tree.Name) *core.File {
	if from.project == nil {
		return nil
	}
	at := slices.IndexFunc(from.project.Packages, func(used string) bool { return nameOf(used) == name })
	if at < 0 {
		return nil
	}
	root, _ := r.Libraries.Module(from.root, from.project.Packages[at])
	return root
}

// macrosOf returns the macros of the workspace, or of the library that has a file.
func (r *rules) macrosOf(file *core.File) *macroIndex {
	if l := r.libraryOf(file); l != nil {
		return l.macros()
	}
	return r.macros()
}
