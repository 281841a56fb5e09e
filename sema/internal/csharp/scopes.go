package csharp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// globalName searches the namespaces around a container and their usings ("Namespace and type names"). It returns nil
// if none has the name.
func (r *rules) globalName(container core.Symbol, q lookup) *binding {
	key := scopeKey{scopedName: scopedName{container, q.name}, arity: len(q.typeArgs), typesOnly: q.typesOnly}
	key.inUsings = isInUsing(q.site)
	found := r.globalNames.Get(r.Resolver, key, func() *binding {
		active := r.searchNamespaces(key)
		r.assumeActiveUsings(key, active)
		return active
	})
	if found == nil && isInactive(q.site) {
		key.inactive = true
		found = r.globalNames.Get(r.Resolver, key, func() *binding { return r.searchNamespaces(key) })
	}
	if found != nil && found.sort == aMethodGroup {
		return r.importedMembers(found.group.imported, q)
	}
	return instantiated(found, q.typeArgs)
}

// isInUsing reports whether a name is part of a using directive, which the usings beside it do not affect.
func isInUsing(name tree.Node) bool {
	if !name.Is(cstree.InType) && name.Parent().Op() != token.ColonColon {
		return false
	}
	for name.Exists() && !name.Kind().HasModifiers() || name.Kind() == tree.Local {
		name = name.TopOfChain().Parent()
	}
	return name.Kind() == tree.Import || name.Kind() == tree.Alias
}

// instantiated gives a generic type its own arguments, after those of its outer types.
func instantiated(m *binding, typeArgs []*core.Type) *binding {
	if m == nil || len(typeArgs) == 0 || !m.typ.Is(core.Named) {
		return m
	}
	with := *m
	with.typ = core.NamedType(m.typ.Symbol, slices.Concat(m.typ.Args, typeArgs)...)
	if m.typ.Symbol.InLibrary() && m.typ.Symbol.Name() == nameValueTuple {
		const rest = 7 // the place of the tuple that has all further elements
		if len(typeArgs) > rest && typeArgs[rest].Is(core.Tuple) {
			typeArgs = slices.Concat(typeArgs[:rest], typeArgs[rest].Args)
		}
		with.typ = core.TypeOf(core.Tuple, typeArgs...)
	}
	return &with
}

func (r *rules) searchNamespaces(key scopeKey) *binding {
	for container := key.scope; container.Exists(); container = container.Parent() {
		space := r.space(container)
		if m := r.inNamespace(space, key); m != nil {
			return m
		}
		if m := r.externAliasIn(container, key.name); m != nil {
			return m
		}
		if !key.inUsings || container != key.scope {
			if m := r.imported(r.importsOf(container), key); m != nil {
				return m
			}
		}
		// "namespace A.B" opens A too.
		for space = space.parent; space != nil && space != r.space(container.Parent()); space = space.parent {
			if m := r.inNamespace(space, key); m != nil {
				return m
			}
		}
	}
	return nil
}

// inNamespace returns the type or namespace that space holds under a name, or nil.
func (r *rules) inNamespace(space *namespace, key scopeKey) *binding {
	from := key.scope.File
	if types := r.typesIn(space, key); len(types) > 0 {
		return r.oneType(types, from)
	}
	child := space.child(key.name)
	if child == nil || key.arity > 0 || !r.seesNamespace(from, child) {
		return nil
	}
	return namespaceBinding(child)
}

func (r *rules) seesNamespace(from *core.File, space *namespace) bool {
	return space.inModel || slices.ContainsFunc(space.projects, func(owner *project.Project) bool {
		return from.Origin == core.FromLibrary || r.Sees(r.projectOf(from), owner)
	}) || space.inLibraries() != nil
}

// namespaceBinding makes no reference to a namespace that is only ever written as a prefix of others.
func namespaceBinding(space *namespace) *binding {
	m := &binding{sort: aNamespace, space: space}
	switch {
	case space.inModel:
		m.Answer = external.Answer
	case len(space.parts) == 0:
		m.Use = core.NoUse
	default:
		m.Targets = space.parts[:1:1]
	}
	return m
}

func (r *rules) typesIn(space *namespace, key scopeKey) []core.Symbol {
	return core.Keep(space.typesNamed(key.name), func(s core.Symbol) bool {
		isThere := (key.inactive || !s.Decl().Inactive) && (space.aliased || !r.needsAlias(key.scope.File, s))
		return isThere && arityOf(s) == key.arity && r.canSeeType(key.scope.File, s)
	})
}

// oneType chooses among types of one name. The file's own comes first, then its project's, then the workspace's.
func (r *rules) oneType(types []core.Symbol, from *core.File) *binding {
	for _, preferred := range []func(core.Symbol) bool{
		func(s core.Symbol) bool { return !s.Decl().Inactive },
		func(s core.Symbol) bool { return s.File == from && isFileLocal(s) },
		func(s core.Symbol) bool { return slices.Contains(s.File.Projects, r.projectOf(from)) },
		func(s core.Symbol) bool { return r.build != nil && s.File.Project() == r.build },
		func(s core.Symbol) bool { return s.InLibrary() && s.File.Library == from.Library },
		func(s core.Symbol) bool { return s.IsOutside() == from.Outside },
		func(s core.Symbol) bool { return s.InLibrary() && s.File.Library.Serves(r.projectOf(from)) },
	} {
		types = preferring(types, preferred)
	}
	first := r.canonical(types[0])
	if slices.ContainsFunc(types, func(s core.Symbol) bool { return r.canonical(s) != first }) {
		return &binding{Answer: core.Found(types...), sort: aType}
	}
	return &binding{Answer: core.Found(first), sort: aType, typ: core.NamedType(first)}
}

// preferring returns the elements that pass a test, or all if none does.
func preferring[T any](all []T, test func(T) bool) []T {
	if kept := core.Keep(all, test); len(kept) > 0 {
		return kept
	}
	return all
}

// qualifiedName returns what follows a namespace and a dot.
func (r *rules) qualifiedName(space *namespace, q lookup) *binding {
	key := scopeKey{scopedName: scopedName{r.FileOf(q.site).Top(), q.name}, arity: len(q.typeArgs)}
	m := r.inNamespace(space, key)
	key.inactive = true
	if m == nil && isInactive(q.site) {
		m = r.inNamespace(space, key)
	}
	if m == nil {
		r.assumeUnreferenced(space.children[q.name], q.site)
		return outsideName(q)
	}
	return instantiated(m, q.typeArgs)
}

// aliasQualifier returns the namespace before "::".
func (r *rules) aliasQualifier(name tree.Node) *binding {
	if name.Kind() == tree.Ident {
		if m := r.simpleName(lookup{site: name, name: name.Name(), typesOnly: true}); m.sort == aNamespace {
			return m
		}
	}
	return &binding{Answer: external.Answer, sort: aNamespace, space: r.global}
}

// declaredQualifier returns the namespace that a part of the "A.B" of "namespace A.B.C" names, or nil for any other
// name.
func (r *rules) declaredQualifier(name tree.Node) *binding {
	declared := r.Enclosing(name)
	if declared.Kind() != tree.Namespace || !nodeIn(name.File(), declared).Child(role.Qualifier).Holds(name) {
		return nil
	}
	if space := r.space(declared.Parent()).children[name.Name()]; space != nil {
		return namespaceBinding(space)
	}
	return unknown
}
