package csharp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// loadable returns the declarations of a name that code in a file can meet when it runs, with or without a reference.
func (r *rules) loadable(from *core.File, name tree.Name) []core.Symbol {
	return r.loadableOf(from, r.Named(tree.CSharp, name))
}

func (r *rules) loadableOf(from *core.File, all []core.Symbol) []core.Symbol {
	if len(all) == 0 {
		return nil
	}
	rivals := r.rivalsOf(r.projectOf(from))
	isLoaded := func(p *project.Project) bool { return !rivals[p] }
	return core.Keep(all, func(s core.Symbol) bool {
		return s.IsOutside() || slices.ContainsFunc(s.File.Projects, isLoaded)
	})
}

// rivalsOf returns the projects that no program loads beside one: it has another assembly of their name.
func (r *rules) rivalsOf(user *project.Project) map[*project.Project]bool {
	return r.rivals.Get(r.Resolver, user, func() map[*project.Project]bool {
		isHost := func(p *project.Project) bool { return p.Kind != project.Workspace && r.Sees(p, user) }
		hosts, paths := core.Keep(r.Projects, isHost), map[string][]string{}
		for _, p := range r.Projects {
			if slices.ContainsFunc(hosts, func(host *project.Project) bool { return r.Sees(host, p) }) {
				paths[assemblyName(p)] = append(paths[assemblyName(p)], p.Path)
			}
		}
		rivals := map[*project.Project]bool{}
		for _, p := range r.Projects {
			loaded := paths[assemblyName(p)]
			if len(loaded) > 0 && !slices.Contains(loaded, p.Path) && !r.isLoadedBeside(p, loaded) {
				rivals[p] = true
			}
		}
		return rivals
	})
}

var (
	pathLoaders = tree.CSharp.NamesOf("LoadFile LoadFrom LoadFromAssemblyPath LoadFromStream ReadAllBytes")
	loaderTypes = tree.CSharp.NamesOf("Assembly AssemblyLoadContext")
)

// isLoadedBeside reports whether some code may load a project's assembly from a file, beside one of its namesakes.
func (r *rules) isLoadedBeside(p *project.Project, namesakes []string) bool {
	isNamesake := func(path string) bool { return slices.Contains(namesakes, path) }
	return slices.ContainsFunc(r.loadedByPath(assemblyName(p)), func(together []string) bool {
		return slices.Contains(together, p.Path) && slices.ContainsFunc(together, isNamesake)
	})
}

// loadedByPath returns, for each file that loads assemblies, the projects of one name that it may load.
// Each of several copies of a program loads its own.
func (r *rules) loadedByPath(assembly string) [][]string {
	return r.loaded.Get(r.Resolver, assembly, func() (loaded [][]string) {
		var namesakes []string
		for _, p := range core.Keep(r.Projects, func(p *project.Project) bool { return assemblyName(p) == assembly }) {
			namesakes = append(namesakes, p.Path)
		}
		exists := func(path string) bool { return r.File(path) != nil }
		for _, file := range r.Mentioning(tree.CSharp, pathLoaders...) {
			if slices.ContainsFunc(loaderTypes, file.Outline.MayMention) {
				loaded = append(loaded, project.WithoutCopies(slices.Clone(namesakes), file.Path, exists))
			}
		}
		return loaded
	})
}

func assemblyName(p *project.Project) string { return cmp.Or(p.Assembly, p.Name) }
