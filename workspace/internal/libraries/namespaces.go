package libraries

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/libraries/assembly"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// maxAssemblySize is the size in bytes of the largest assembly that is read.
const maxAssemblySize = 128 << 20

// namespace implements sema.Namespace.
type namespace struct {
	children   map[tree.Name]*namespace
	types      map[tree.Name][]definedType
	extensions map[tree.Name][]definedType
}

// definedType is an outermost public type of an assembly.
type definedType struct {
	*assembly.Type
	in *loaded
}

// loaded is an assembly that the workspace references. It is opened when one of its types has to be printed.
type loaded struct {
	summary
	path     string
	stamp    uint64
	library  *sema.Library
	metadata func() *assembly.Assembly // nil if it cannot be read
	unit     func() *unit
	docs     func() []byte
}

// summary is what the cache keeps of an assembly.
type summary struct {
	Version, Problem string
	Types            []assembly.Type
}

// choose returns the newest assembly of each name, so that a type is the same one in all projects.
func (d *dotnet) choose() map[string]*loaded {
	chosen, own := map[string]*loaded{}, map[string]bool{}
	for _, p := range d.projects() {
		own[strings.ToLower(p.Assembly)] = true
	}
	seen := map[packageKey]bool{}
	for _, p := range d.projects() {
		for _, found := range d.referencesOf(p).packages {
			if seen[found.key()] {
				continue
			}
			seen[found.key()] = true
			for _, file := range found.assemblies {
				name := assemblyName(file)
				isNewer := chosen[name] == nil || compareNumbers(found.Version, chosen[name].library.Version) > 0
				if isNewer && !own[name] {
					library := &sema.Library{Name: repo.Stem(file), Version: found.Version}
					chosen[name] = &loaded{path: file, library: library}
				}
			}
		}
	}
	return chosen
}

func assemblyName(file string) string { return strings.ToLower(repo.Stem(file)) }

func (d *dotnet) index() *namespace {
	var all []*loaded
	for _, name := range slices.Sorted(maps.Keys(d.chosen())) {
		all = append(all, d.prepare(d.chosen()[name]))
	}
	global := &namespace{}
	spaces := map[string]*namespace{"": global}
	for i, summary := range d.summarize(all) {
		a := all[i]
		a.summary, a.library.Version = summary, cmp.Or(a.library.Version, summary.Version)
		if a.Problem != "" {
			d.report(a.path, a.Problem)
		}
		for at := range a.Types {
			t := definedType{&a.Types[at], a}
			if spaces[t.Namespace] == nil {
				spaces[t.Namespace] = global.enter(t.Namespace)
			}
			enlist(&spaces[t.Namespace].types, t.Name, t)
			for _, method := range t.Extensions {
				enlist(&spaces[t.Namespace].extensions, method, t)
			}
		}
	}
	d.whole = map[*project.Project]bool{}
	members := map[packageKey][]*loaded{}
	for _, p := range d.projects() {
		d.whole[p] = d.serve(p, members)
	}
	return global
}

func enlist(table *map[tree.Name][]definedType, name string, t definedType) {
	if *table == nil {
		*table = map[tree.Name][]definedType{}
	}
	key := tree.NameOf(name)
	(*table)[key] = append((*table)[key], t)
}

// summarize opens the assemblies only if the cache does not know this very set of them.
func (d *dotnet) summarize(all []*loaded) (summaries []summary) {
	key := "assemblies"
	for _, a := range all {
		key += strconv.FormatUint(a.stamp, 36)
	}
	store := cache.OpenShared(d.cache, d.layout.Root, key)
	saved, rest := store.Load(context.Background(), 1)
	rest()
	if len(saved) > 0 {
		cache.Decode(saved, &summaries, nil)
	}
	if len(summaries) == len(all) {
		return summaries
	}
	summaries, _ = parallel.Map(context.Background(), d.layout.Threads(), all, func(a *loaded) summary {
		if metadata := a.metadata(); metadata != nil {
			return summary{Version: metadata.Version(), Types: metadata.Types()}
		}
		problem, _ := d.problems.LoadOrStore(a.path, "it is missing")
		return summary{Problem: problem.(string)}
	})
	store.Save(cache.Pack{Layout: cache.Encode(nil, &summaries, nil)})
	return summaries
}

// serve enters a project among the users of its assemblies, and reports whether it has them all.
// Members keeps, for each package, the assemblies that were chosen under the names of its own.
func (d *dotnet) serve(p *project.Project, members map[packageKey][]*loaded) bool {
	hasAll, seen := true, map[string]bool{}
	var needed []*loaded
	for _, source := range withReferenced(p) {
		r := d.referencesOf(source)
		hasAll = hasAll && len(r.missing) == 0
		for _, found := range r.packages {
			if seen[found.Name] {
				continue
			}
			seen[found.Name] = true
			for _, file := range found.assemblies[len(members[found.key()]):] {
				members[found.key()] = append(members[found.key()], d.chosen()[assemblyName(file)])
			}
			for i, a := range members[found.key()] {
				if a != nil && a.path == found.assemblies[i] && !found.isGuess {
					a.library.Users = append(a.library.Users, p)
				}
			}
			needed = append(needed, members[found.key()]...)
		}
	}
	// An assembly of one package may stand for its namesake in another, as a newer one does for the framework's.
	return hasAll && !slices.ContainsFunc(needed, func(a *loaded) bool {
		return a != nil && (a.Problem != "" || !a.library.Serves(p))
	})
}

func (d *dotnet) prepare(a *loaded) *loaded {
	a.stamp = digestStamp(a.path)
	a.metadata = sync.OnceValue(func() *assembly.Assembly {
		data, isRead := d.read(a.path, maxAssemblySize)
		metadata, err := assembly.Open(data)
		if isRead && err != nil {
			d.report(a.path, err)
		}
		return metadata
	})
	a.unit = sync.OnceValue(func() *unit {
		return d.newUnit(recipe{
			language: tree.CSharp, key: a.library.Name + " " + a.library.Version, folder: a.path,
			describe: func(f *sema.File) { f.Library, f.Partial = a.library, f.Partial || len(a.library.Users) == 0 },
		})
	})
	a.docs = sync.OnceValue(func() []byte {
		docs, _ := d.read(strings.TrimSuffix(a.path, path.Ext(a.path))+".xml", maxTextSize)
		return docs
	})
	return a
}

func (n *namespace) enter(dotted string) *namespace {
	for part := range strings.SplitSeq(dotted, ".") {
		name := tree.NameOf(part)
		if n.children == nil {
			n.children = map[tree.Name]*namespace{}
		}
		if n.children[name] == nil {
			n.children[name] = &namespace{}
		}
		n = n.children[name]
	}
	return n
}

// symbol prints the type as C#, and parses that.
func (t definedType) symbol() sema.Symbol {
	u, at := t.in.unit(), t.in.path+"/"+t.FileName()
	f := u.files.get(at, func() *file {
		printed := sync.OnceValues(func() (assembly.Printed, error) {
			if t.in.metadata() == nil {
				return assembly.Printed{}, assembly.ErrDamaged
			}
			return t.in.metadata().Print(*t.Type)
		})
		f := u.parse(at, t.in.stamp, func() (string, bool) {
			whole, err := printed()
			if err != nil {
				u.report(t.in.path, err)
			}
			return whole.Text, err == nil
		})
		f.Module = t.Namespace
		f.doc = func(line int) string {
			whole, _ := printed()
			return whole.Doc(t.in.docs(), line)
		}
		return f
	})
	for s := range f.Symbols() {
		if s.Kind().IsType() {
			return s
		}
	}
	return sema.Symbol{}
}

// Child is sema.Namespace's.
func (n *namespace) Child(name tree.Name) sema.Namespace {
	if child := n.children[name]; child != nil {
		return child
	}
	return nil
}

// Types is sema.Namespace's.
func (n *namespace) Types(name tree.Name) (types []sema.Symbol) {
	for _, t := range n.types[name] {
		if s := t.symbol(); s.Exists() {
			types = append(types, s)
		}
	}
	return types
}

// Extensions is sema.Namespace's.
func (n *namespace) Extensions(name tree.Name) (methods []sema.Symbol) {
	for _, t := range n.extensions[name] {
		for _, method := range t.symbol().Declared(name) {
			if method.Node().Child(role.Param).Modifiers().Has(mod.This) {
				methods = append(methods, method)
			}
		}
	}
	return methods
}

// Names is sema.Namespace's.
func (n *namespace) Names() (names []string) {
	for _, types := range n.types {
		names = append(names, types[0].Name)
	}
	slices.Sort(names)
	return names
}
