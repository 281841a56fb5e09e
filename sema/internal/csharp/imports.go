package csharp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// imports is what the usings of one file or namespace declaration bring into scope.
type imports struct {
	spaces  []*namespace
	statics []*core.Type
	aliases map[tree.Name]func() *binding
	outside bool // one of them names a namespace that is not in sight

	inactive     []*imports   // those of each branch that the configuration leaves out
	unreferenced []*namespace // the workspace's namespaces that they name, but cannot see
}

var noImports = &imports{}

func (r *rules) importsOf(container core.Symbol) *imports {
	return cmp.Or(r.imports.Get(r.Resolver, container, func() *imports {
		found := &imports{}
		list := container.Node()
		if !container.IsFile() {
			list = list.Child(role.Members)
		} else if owner := r.projectOf(container.File); owner != nil {
			r.addGlobalUsings(found, owner, container)
		}
		for n := range list.Children() {
			if !isGlobalUsing(n) {
				r.addUsing(found, n)
			}
		}
		return found
	}), noImports)
}

// importsAround returns those of the containers around a declaration, nearest first.
func (r *rules) importsAround(scope core.Symbol) (all []*imports) {
	for ; scope.Exists(); scope = scope.Parent() {
		if isContainer(scope) {
			all = append(all, r.importsOf(scope))
		}
	}
	return all
}

func (r *rules) staticsAround(scope core.Symbol) (types []*core.Type) {
	for _, around := range r.importsAround(scope) {
		types = append(types, around.statics...)
	}
	return types
}

func (r *rules) addGlobalUsings(to *imports, owner *project.Project, file core.Symbol) {
	for _, n := range slices.Concat(r.assemblies[owner].usings, r.assemblies[owner].inactive) {
		r.addUsing(to, n)
	}
	for _, using := range owner.Usings {
		if using.Alias != "" {
			to.alias(tree.NameOf(using.Alias), func() *binding { return r.dottedName(using.Name, file) })
		} else {
			to.add(r.dottedName(using.Name, file), using.Static)
		}
	}
}

// addUsing adds a directive, or those of an inactive branch. It passes over any other node.
func (r *rules) addUsing(to *imports, n tree.Node) {
	switch first := n.First(); {
	case n.Kind() == tree.Inactive && (first.Kind() == tree.Import || first.Kind() == tree.Inactive):
		branch := &imports{}
		for inner := range n.Children() {
			r.addUsing(branch, inner)
		}
		to.inactive = append(append(to.inactive, branch), branch.inactive...)
	case n.Kind() != tree.Import, first.Role() == role.Name:
	case first.Kind() == tree.Alias:
		to.alias(first.Name(), func() *binding { return r.binding(first.Child(role.Type)) })
	default:
		path := n.Child(role.Path)
		to.add(r.binding(path), n.Modifiers().Has(mod.Static))
		if space := r.spelledNamespace(path); space != nil && r.binding(path).sort == anOutsideName {
			to.unreferenced = append(to.unreferenced, space)
		}
	}
}

func (i *imports) add(m *binding, static bool) {
	switch {
	case static:
		i.statics = append(i.statics, cmp.Or(m.typ, unnamedOutside))
	case m.sort != aNamespace:
		i.outside = true
	case !slices.Contains(i.spaces, m.space):
		i.spaces = append(i.spaces, m.space)
	}
}

func (i *imports) alias(name tree.Name, target func() *binding) {
	if i.aliases == nil {
		i.aliases = map[tree.Name]func() *binding{}
	}
	i.aliases[name] = target
}

// dottedName looks up a name that a project file gives.
func (r *rules) dottedName(dotted string, file core.Symbol) *binding {
	m := &binding{sort: aNamespace, space: r.global}
	for part := range strings.SplitSeq(strings.TrimPrefix(dotted, "global::"), ".") {
		name := tree.NameOf(part)
		if m != nil && m.sort == aNamespace {
			m = r.inNamespace(m.space, scopeKey{scopedName: scopedName{file, name}})
		} else {
			m = nil
		}
		if m == nil {
			m = outsideName(lookup{name: name})
		}
	}
	return m
}

// imported returns what usings give a name, or nil. The members of static usings come as a group,
// whatever they are, since only the place of use tells which of them count.
func (r *rules) imported(from *imports, key scopeKey) *binding {
	if target := from.aliases[key.name]; target != nil && key.arity == 0 {
		return target()
	}
	var types []core.Symbol
	for _, space := range from.spaces {
		types = append(types, r.typesIn(space, key)...)
	}
	statics := core.Keep(from.statics, func(t *core.Type) bool {
		return t.Is(core.Named) && slices.ContainsFunc(r.declared(t.Symbol, key.name), func(s core.Symbol) bool {
			return s.Kind().IsType() && arityOf(s) == key.arity || !key.typesOnly && s.Has(mod.Static) && !s.Has(mod.Private)
		})
	})
	switch {
	case len(types) > 0 && (key.typesOnly || len(statics) == 0):
		return r.oneType(types, key.scope.File)
	case len(statics) > 0:
		return groupBinding(&group{imported: statics})
	case key.inactive:
		for _, branch := range from.inactive {
			if m := r.imported(branch, key); m != nil {
				return m
			}
		}
	}
	return nil
}

// importedMembers returns the static members of the given types that a simple name means, or nil.
func (r *rules) importedMembers(types []*core.Type, q lookup) *binding {
	var members []member
	for _, t := range types {
		members = append(members, core.Keep(r.membersOf(t, q), func(m member) bool { return m.in.Names(t.Symbol) })...)
	}
	if len(members) == 0 {
		return nil
	}
	return r.bindMembers(group{lookup: q, members: members, filter: staticMember})
}

// importsOutsideMembers reports whether a static using may bring in members that we cannot see.
func (r *rules) importsOutsideMembers(container core.Symbol) bool {
	return slices.ContainsFunc(r.staticsAround(container), func(t *core.Type) bool { return !isOwn(t) })
}

// Problems implements core.Rules. Any namespace may have more parts outside the workspace, so a using is only
// taken to lead nowhere when no package of the project is named like it.
func (r *rules) Problems(file *core.File) (problems []core.Problem) {
	file.Outline.Root().Walk(func(n tree.Node) bool {
		if n.Kind() != tree.Import {
			return n.Kind() == tree.Namespace || n.Role() == role.Members
		}
		for path := range n.Subtree() {
			if path.Kind() == tree.Member && r.leadsNowhere(path, file) {
				before, name := path.First().LastName(), path.Child(role.Member)
				message := fmt.Sprintf("%s has no type or namespace %s that this file can see", before.Text(), name.Text())
				problems = append(problems, core.Problem{Code: core.UnresolvedImport, Span: name.Span(), Message: message})
			}
		}
		return false
	})
	return problems
}

func (r *rules) leadsNowhere(path tree.Node, file *core.File) bool {
	if path.Role() == role.Receiver && path.Parent().Kind() == tree.Generic {
		return false
	}
	// What is spelled in full, or leads outside, needs no lookup, which would open the libraries.
	root, name := path.First(), path.LastName().Name()
	for root.Kind() == tree.Member {
		root = root.First()
	}
	top := r.global.children[root.Name()]
	if top == nil && !r.Declares(tree.CSharp, root.Name()) || top != nil && top.inModel {
		return false
	}
	if space := r.spelledNamespace(path.First()); space != nil {
		child, isSeen := space.children[name], func(s core.Symbol) bool { return r.canSeeType(file, s) }
		if child != nil && r.seesNamespace(file, child) || slices.ContainsFunc(space.types[name], isSeen) {
			return false
		}
	}
	before, after := r.binding(path.First()), r.binding(path)
	if before.sort == aType {
		return after.Doubt == core.NotFound
	}
	return before.sort == aNamespace && after.sort == anOutsideName && before.space != r.global && !before.space.inModel &&
		!r.mayComeFromPackage(before.space, file.Project()) && !r.sightOf(file).opaque
}

// mayComeFromPackage reports whether a package that the project uses is named like the outermost part of a namespace.
func (r *rules) mayComeFromPackage(space *namespace, from *project.Project) bool {
	for space.parent != r.global {
		space = space.parent
	}
	return from == nil || from.Kind == project.Workspace || slices.ContainsFunc(r.Projects, func(p *project.Project) bool {
		return r.Sees(from, p) && slices.ContainsFunc(p.Packages, func(name string) bool {
			return strings.Contains(name, space.name)
		})
	})
}
