// Package libraries finds the packages that a workspace depends on, and reads their files when they are asked for.
// It never runs or writes them, and reads only in the root and in the places that the user's environment names.
// Its paths are absolute, with "/".
package libraries

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/config"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// Set is the libraries of one Layout, and implements sema.Libraries. It is safe for concurrent use.
type Set struct {
	layout  *layout.Layout
	cache   string // the folder that the caller chose
	changes uint64
	finders [tree.LanguageCount]func() finder

	stamps   sync.Map // path -> the disk.Stamp that it had when it was first looked at
	trees    sync.Map // *tree.File -> *file
	problems sync.Map // path -> what is wrong with it

	mu    sync.Mutex
	units []*unit
}

// finder knows where one ecosystem keeps its packages.
type finder interface {
	// module is Set.Module. From is a file of the workspace unless it has a Library.
	module(from *sema.File, name string) (_ *file, exists bool)
	// survey tells which of the workspace's dependencies are at hand.
	survey(files []*sema.File) Survey
	// inputs returns the files and folders that change when a package is installed, removed or replaced.
	inputs() []string
}

// New returns the libraries of a layout. It reads nothing yet.
func New(l *layout.Layout, cache string) *Set {
	s := &Set{layout: l, cache: cache}
	for language, find := range map[tree.Language]func(*Set) finder{
		tree.Python: newPython, tree.Rust: newCargo, tree.CSharp: newDotnet,
		tree.Delphi: newPascal, tree.Cpp: newHeaders,
	} {
		s.finders[language] = sync.OnceValue(func() finder { return find(s) })
	}
	return s
}

// For returns the libraries of another Layout of the same workspace.
func (s *Set) For(l *layout.Layout) *Set {
	if l == s.layout {
		return s
	}
	next := New(l, s.cache)
	next.changes = s.changes
	return next
}

// Current is For, and starts afresh if anything that has been looked at has changed.
func (s *Set) Current(l *layout.Layout) *Set {
	isStale, changes := l != s.layout, s.changes
	for path, stamp := range s.stamps.Range {
		first := stamp.(disk.Stamp)
		first.Recent = false
		if stampOf(path.(string)) == first {
			continue
		}
		isStale = true
		// Where no library has been read, an edit to a manifest leaves the revision that of the content.
		if relative, _ := l.Root.Relative(path.(string)); s.hasRead() || !l.Has(relative) && !s.layout.Has(relative) {
			changes = s.changes + 1
		}
	}
	if !isStale {
		return s
	}
	s.Save()
	next := New(l, s.cache)
	next.changes = changes
	return next
}

func (s *Set) hasRead() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.units) > 0
}

// Changes returns how often Current has found a change.
func (s *Set) Changes() uint64 { return s.changes }

// Served returns the Set for the resolver, or nil if libraries are off.
func (s *Set) Served() sema.Libraries {
	if s.layout.Libraries() == config.LibrariesOff {
		return nil
	}
	return s
}

// Module is sema.Libraries'.
func (s *Set) Module(from *sema.File, name string) (*sema.File, bool) {
	f, exists := s.finders[from.Language()]().module(from, name)
	return f.served(), exists
}

// File is sema.Libraries'.
func (s *Set) File(from *sema.File, path string) *sema.File {
	if f := s.own(from); f != nil {
		return f.unit.file(path).served()
	}
	return nil
}

// Namespace is sema.Libraries'.
func (s *Set) Namespace() sema.Namespace {
	if global := s.dotnet().global(); len(global.children)+len(global.types) > 0 {
		return global
	}
	return nil
}

// HasAll is sema.Libraries'.
func (s *Set) HasAll(p *project.Project) bool { return s.dotnet().hasAll(p) }

func (s *Set) dotnet() *dotnet { return s.finders[tree.CSharp]().(*dotnet) }

// Detail is sema.Libraries'.
func (s *Set) Detail(f *sema.File) *tree.File { return s.own(f).detail() }

// FileOf is sema.Libraries'.
func (s *Set) FileOf(t *tree.File) *sema.File { return s.holding(t).served() }

func (s *Set) own(f *sema.File) *file { return s.holding(f.Outline) }

func (s *Set) holding(t *tree.File) *file {
	known, _ := s.trees.Load(t)
	f, _ := known.(*file)
	return f
}

// Text returns the text of a library's file, or of one that is spliced into it.
func (s *Set) Text(of *sema.File, path string) string {
	f := s.own(of)
	if path == f.Path {
		return f.text()
	}
	text, _ := f.unit.Text(path)
	return text
}

// Save puts the new outlines into the cache.
func (s *Set) Save() {
	s.mu.Lock()
	units := slices.Clone(s.units)
	s.mu.Unlock()
	for _, u := range units {
		u.save()
	}
}

// Survey tells which of a workspace's dependencies in one language are at hand.
type Survey struct {
	Found   []Found
	Missing []string
	Install string // the command that would bring the Missing
}

// Found is a library at hand.
type Found struct{ Name, Version, Folder string }

// Problem is a library's file that could not be read in full.
type Problem struct{ Path, Message string }

// Survey looks for what some files of one language, and their projects, depend on.
func (s *Set) Survey(files []*sema.File) Survey {
	survey := s.finders[files[0].Language()]().survey(files)
	slices.SortFunc(survey.Found, func(a, b Found) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Folder, b.Folder))
	})
	slices.Sort(survey.Missing)
	survey.Found, survey.Missing = slices.Compact(survey.Found), slices.Compact(survey.Missing)
	return survey
}

// Problems returns those of the files that have been read so far, by path.
func (s *Set) Problems() (problems []Problem) {
	for path, message := range s.problems.Range {
		problems = append(problems, Problem{path.(string), message.(string)})
	}
	slices.SortFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Path, b.Path) })
	return problems
}

// projectsOf returns the projects of some files, by path.
func projectsOf(files []*sema.File) []*project.Project {
	all := map[*project.Project]bool{}
	for _, f := range files {
		for _, p := range f.Projects {
			all[p] = true
		}
	}
	return slices.SortedFunc(maps.Keys(all), func(a, b *project.Project) int { return cmp.Compare(a.Path, b.Path) })
}

// memo computes one value for each key, however many goroutines ask.
type memo[K comparable, V any] struct{ entries sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	known, found := m.entries.Load(key)
	if !found {
		known, _ = m.entries.LoadOrStore(key, sync.OnceValue(compute))
	}
	return known.(func() V)()
}
