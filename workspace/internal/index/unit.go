package index

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// recipe is everything, but for the files themselves, on which the parse of a project's files depends.
type recipe struct {
	language   tree.Language
	config     frontend.Config
	searchPath []string
	quotePath  []string // for "..." includes
}

func recipeOf(l *layout.Layout, owner ownership) recipe {
	p, language := owner.project, owner.language
	settings := l.SourceSettings(p, language, owner.exception)
	config := frontend.Config{Version: settings.Version, Defines: settings.Defines, Undefines: settings.Undefines}
	r := recipe{language: language, config: config}
	switch syntax := language.Syntax(); {
	case syntax.HasHeaders:
		r.searchPath = settings.IncludePaths
		r.config.ForcedIncludes = settings.ForcedIncludes
		r.config.MicrosoftCompiler = settings.MicrosoftCompiler
		r.config.Undecided = settings.Undecided
		if owner.exception == "" {
			r.addSources(l, p)
		}
	case syntax.Splices:
		r.searchPath = slices.Concat(settings.IncludePaths, []string{path.Dir(p.Path)}, settings.SearchPaths)
	}
	if owner.isForm {
		r.config = frontend.Config{ProjectFolder: path.Dir(p.Path), RootNamespace: p.RootNamespace}
	}
	r.quotePath = slices.Concat(settings.QuotePaths, r.searchPath)
	return r
}

// addSources lists the sources that give headers their context, with the macros of those that have their own.
func (r *recipe) addSources(l *layout.Layout, p *project.Project) {
	r.config.SourceMacros = map[string]frontend.Macros{}
	for _, file := range p.Files {
		if scan.IsTranslationUnit(file) {
			r.config.Sources = append(r.config.Sources, file)
		}
	}
	for file := range p.Exceptions {
		own := l.SourceSettings(p, r.language, file)
		r.config.SourceMacros[file] = frontend.Macros{Defines: own.Defines, Undefines: own.Undefines}
	}
}

// key digests every field, those that frontends may add included.
func (r recipe) key() uint64 { return xxh3.Hash(cache.Encode(nil, &r, nil)) }

// unit parses all the files that have one recipe. It is their Includer, and so knows what they depend on.
// States share it for as long as its inputs stay the same.
type unit struct {
	recipe
	key    uint64
	store  atomic.Pointer[store]
	reader func() *frontend.Reader

	mu     sync.Mutex
	inputs cache.Inputs
}

func newUnit(r recipe, key uint64, files *store, inputs cache.Inputs) *unit {
	u := &unit{recipe: r, key: key, inputs: cache.Inputs{Names: map[string]uint64{}, Texts: map[string]uint64{}}}
	maps.Copy(u.inputs.Names, inputs.Names)
	maps.Copy(u.inputs.Texts, inputs.Texts)
	u.store.Store(files)
	u.reader = sync.OnceValue(func() *frontend.Reader {
		config := r.config
		config.Includer = u
		return frontend.NewReader(r.language, config)
	})
	return u
}

// Find is the Includer's.
func (u *unit) Find(from, name string, angled bool) []string {
	l, key := u.store.Load().layout, layout.NameKey(name)
	u.noteName(l, key)
	if len(l.FilesNamed(key)) > 1 {
		u.noteName(l, layout.NameKey(from)) // Its own copies can decide among those.
	}
	include := layout.Include{Language: u.language, From: from, Name: name, Angled: angled}
	if angled {
		return l.Find(include, u.searchPath)
	}
	return l.Find(include, u.quotePath)
}

func (u *unit) noteName(l *layout.Layout, key string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if _, known := u.inputs.Names[key]; !known {
		// The name may be a slice of a whole file, which it should not keep alive.
		u.inputs.Names[strings.Clone(key)] = digestFilesNamed(l, key)
	}
}

// Text is the Includer's.
func (u *unit) Text(path string) (string, bool) {
	files := u.store.Load()
	if !files.layout.Has(path) {
		return "", false
	}
	source := files.get(path)
	digest := source.digestRead()
	u.mu.Lock()
	u.inputs.Texts[source.Path] = digest
	u.mu.Unlock()
	return source.Text(), source.Err == nil
}

func (u *unit) learnt() cache.Inputs {
	u.mu.Lock()
	defer u.mu.Unlock()
	return cache.Inputs{Names: maps.Clone(u.inputs.Names), Texts: maps.Clone(u.inputs.Texts)}
}

func digestFilesNamed(l *layout.Layout, key string) uint64 {
	return xxh3.HashString(strings.Join(l.FilesNamed(key), "\x00"))
}

// findsAlike reports whether every include would find the same files in a layout.
func findsAlike(in cache.Inputs, l *layout.Layout) bool {
	for key, digest := range in.Names {
		if digestFilesNamed(l, key) != digest {
			return false
		}
	}
	for path := range in.Texts {
		if !l.Has(path) {
			return false
		}
	}
	return true
}

// editedSince returns the files whose texts are not those that were read.
func editedSince(in cache.Inputs, files *store) (edited []string) {
	for path, digest := range in.Texts {
		if files.get(path).Digest != digest {
			edited = append(edited, path)
		}
	}
	return edited
}
