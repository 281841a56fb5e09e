package csharp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// This file has the references between projects that are not plain: those with an alias, and those that seem missing.

// externAlias is a name that one project gives to some of its references.
type externAlias struct {
	user *project.Project
	name string
}

// externAliasIn returns the binding of a name that a container declares as an extern alias, or nil.
// Those directives come first, and hold in the usings beside them too.
func (r *rules) externAliasIn(container core.Symbol, name tree.Name) *binding {
	list := container.Node()
	if !container.IsFile() {
		list = list.Child(role.Members)
	}
	for n := list.First(); n.Kind() == tree.Import && n.Modifiers().Has(mod.Extern); n = n.Next() {
		if n.Name() == name {
			return r.externAlias(n.First())
		}
	}
	return nil
}

// externAlias returns the root namespace that a directive declares ("Extern alias directives").
// Where no project file tells what is behind it, that may be anything.
func (r *rules) externAlias(name tree.Node) *binding {
	alias := externAlias{r.projectOf(r.FileOf(name)), name.Text()}
	root := r.aliasRoots.Get(r.Resolver, alias, func() *namespace {
		var named []*project.Project
		for _, reference := range alias.user.References {
			if reference.Alias == alias.name {
				named = append(named, reference.Project)
			}
		}
		if len(named) == 0 {
			return r.global
		}
		return r.global.only(named)
	})
	return &binding{Answer: external.Answer, sort: aNamespace, space: root}
}

// only returns a copy of a namespace with what some projects declare.
func (n *namespace) only(projects []*project.Project) *namespace {
	isNamed := func(owner *project.Project) bool { return slices.Contains(projects, owner) }
	isDeclared := func(s core.Symbol) bool { return slices.ContainsFunc(s.File.Projects, isNamed) }
	kept := &namespace{
		parent: n.parent, name: n.name, parts: n.parts, projects: n.projects, aliased: true,
		inLibraries: func() core.Namespace { return nil },
		children:    map[tree.Name]*namespace{},
		types:       map[tree.Name][]core.Symbol{},
		extensions:  map[tree.Name][]core.Symbol{},
	}
	for name, child := range n.children {
		if slices.ContainsFunc(child.projects, isNamed) {
			kept.children[name] = child.only(projects)
		}
	}
	for name, types := range n.types {
		kept.types[name] = core.Keep(types, isDeclared)
	}
	for name, extensions := range n.extensions {
		kept.extensions[name] = core.Keep(extensions, isDeclared)
	}
	return kept
}

// needsAlias reports whether a file's project references that of s under extern aliases alone.
func (r *rules) needsAlias(from *core.File, s core.Symbol) (needs bool) {
	user := r.projectOf(from)
	if user == nil || s.IsOutside() || slices.Contains(s.File.Projects, user) {
		return false
	}
	for _, reference := range user.References {
		if !slices.Contains(s.File.Projects, reference.Project) {
			continue
		}
		if reference.Alias == "" {
			return false
		}
		needs = true
	}
	return needs
}

// spelledNamespace returns the namespace that a dotted name spells from the root, whoever can see it, or nil.
func (r *rules) spelledNamespace(path tree.Node) *namespace {
	space := r.global
	for n := range path.Subtree() {
		if n.Kind() == tree.Ident && space != nil {
			space = space.children[n.Name()]
		}
	}
	return space
}

// unreferencedHome returns the namespace that a name is, or in which a using would find it, if a project were
// referenced.
func (r *rules) unreferencedHome(scope core.Symbol, name tree.Name) *namespace {
	for _, around := range r.importsAround(scope) {
		for _, space := range around.unreferenced {
			if len(space.types[name]) > 0 {
				return space
			}
		}
	}
	return r.global.children[name]
}

// assumeUnreferenced notes that a name is taken for an outside one, though only the workspace is known to have
// the namespace that it leads to. The build may well have a reference that we did not find.
func (r *rules) assumeUnreferenced(space *namespace, site tree.Node) {
	file := r.FileOf(site)
	if space == nil || isInUsing(site) || r.seesNamespace(file, space) || r.mayComeFromPackage(space, r.projectOf(file)) {
		return
	}
	r.Assume(core.UnreadProject)
}
