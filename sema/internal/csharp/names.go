package csharp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// query is a name as it is written at one place.
type query struct {
	site      tree.Node
	name      tree.Name
	typeArgs  []*core.Type
	typesOnly bool // only a type or namespace may stand there
	invoked   bool
}

// lookup is a query as far as namespaces and usings can tell it from others.
type lookup struct {
	scopedName
	arity              int
	typesOnly          bool
	inactive, inUsings bool
}

// nameMeaning looks up an Ident or Member, which whole is or gives type arguments to.
func (r *rules) nameMeaning(n, whole tree.Node) *meaning {
	last := n.LastName()
	if !last.Exists() {
		return unknown
	}
	q := query{site: last, name: last.Name(), typesOnly: n.Is(cstree.InType), invoked: whole.Role() == role.Callee}
	for argument := range whole.All(role.Argument) {
		q.typeArgs = append(q.typeArgs, r.writtenType(argument))
	}
	if whole.Role() == role.Type && whole.Parent().Kind() == tree.Attribute && !isVerbatim(last) {
		// Either spelling counts only if it names an attribute class. Both would be an error.
		suffixed := q
		suffixed.name = tree.NameOf(last.Text() + "Attribute")
		if m := r.lookUp(n, suffixed); m.sort == aType && r.mayBeAttribute(m.typ) {
			return m
		}
		if m := r.lookUp(n, q); m.sort != aType || r.mayBeAttribute(m.typ) {
			return m
		}
		return outsideName(suffixed)
	}
	return r.lookUp(n, q)
}

// isVerbatim reports whether a name is written with "@", which takes no suffix.
func isVerbatim(name tree.Node) bool {
	return int(name.Span().End-name.Span().Start) > len(name.Text())
}

func (r *rules) mayBeAttribute(t *core.Type) bool {
	return r.hasUnseenMembers(t) || r.view(t, modelType(r.system, "Attribute", 0)) != nil
}

func (r *rules) lookUp(n tree.Node, q query) *meaning {
	if n.Kind() == tree.Member {
		return r.memberAccess(n, q)
	}
	m := r.simpleName(q)
	if m.sort != aType && !q.typesOnly && isPattern(n) && !isConstant(m) {
		q.typesOnly = true
		if named := r.simpleName(q); named.sort == aType || m.Exists() {
			return named
		}
	}
	return m
}

func isConstant(m *meaning) bool {
	return m.First().Has(mod.Const) || m.Local.Modifiers().Has(mod.Const)
}

// typeOfSameName returns the type that a name such as the second in "Color Color" may also mean, or nil.
func (r *rules) typeOfSameName(name tree.Node, value *meaning) *meaning {
	if t := value.typ; t.Is(core.Named) && t.Symbol.Name() == name.Name() || isOutside(t) && t.Name == name.Name() {
		if named := r.simpleName(query{site: name, name: name.Name(), typesOnly: true}); core.Equal(named.typ, t) {
			return named
		}
	}
	return nil
}

// simpleName searches the locals, then each declaration around the name, then the namespaces around those.
func (r *rules) simpleName(q query) *meaning {
	if q.typesOnly {
		return r.nonLocalName(q)
	}
	m := r.localName(q)
	if m == nil {
		m = r.nonLocalName(q)
	}
	return r.orInactiveLocal(m, q)
}

func (r *rules) nonLocalName(q query) *meaning {
	around := r.Enclosing(q.site)
	if m := r.sharedName(around, q); m != nil {
		return m
	}
	if m := r.declaredName(around, q); m != nil {
		return m
	}
	return r.undeclaredName(around, q)
}

// sharedName remembers what a name means in all the members of a type alike. It returns nil for any other name.
func (r *rules) sharedName(member core.Symbol, q query) *meaning {
	if q.invoked || len(q.typeArgs) > 0 || member.Kind().IsType() || !member.Parent().Kind().IsType() ||
		r.typeParameter(member, q) != nil || isInactive(q.site) {
		return nil
	}
	key := lookup{scopedName: scopedName{member.Parent(), q.name}, typesOnly: q.typesOnly}
	return r.sharedNames.Get(r.Resolver, key, func() *meaning {
		// Groups and generic parameters hold nodes, which must not outlive their tree.
		if m := r.declaredName(member.Parent(), q); m != nil && m.sort != aMethodGroup && !m.Local.Exists() {
			return m
		}
		return nil
	})
}

func (r *rules) declaredName(scope core.Symbol, q query) *meaning {
	for ; !isContainer(scope); scope = scope.Parent() {
		if m := r.typeParameter(scope, q); m != nil {
			return m
		}
		if !scope.Kind().IsType() || scope.Kind() == tree.Alias || q.typesOnly && !r.nestedNames[q.name] || namesBase(scope, q.site) {
			continue
		}
		if m := r.memberMeaning(r.selfType(scope), q, anyMember); m != nil {
			return m
		}
	}
	return r.globalName(scope, q)
}

// namesBase reports whether site is part of a base's name in the declaration of s, where its members are not in scope.
func namesBase(s core.Symbol, site tree.Node) bool {
	for base := range nodeIn(site.File(), s).All(role.Base) {
		if base.Holds(site) {
			return base.Kind() != tree.BaseType || base.Child(role.Type).Holds(site)
		}
	}
	return false
}

// nodeIn returns the declaration of s in a tree of its own file.
func nodeIn(file *tree.File, s core.Symbol) tree.Node {
	return file.Node(int(file.Decls[s.Index].Node))
}

func (r *rules) typeParameter(scope core.Symbol, q query) *meaning {
	if len(q.typeArgs) > 0 || q.invoked {
		return nil
	}
	for declared := range nodeIn(q.site.File(), scope).All(role.TypeParam) {
		if declared.Name() == q.name {
			t := core.ParameterType(r.canonical(scope), outerArity(scope)+position(declared))
			return &meaning{Answer: core.Answer{Local: declared}, sort: aType, typ: t}
		}
	}
	return nil
}

// undeclaredName answers for a simple name that nothing in sight declares.
func (r *rules) undeclaredName(around core.Symbol, q query) *meaning {
	switch {
	case q.name == wordDiscard:
		return &meaning{Answer: core.Answer{Use: core.NoUse}}
	case q.name == wordField && around.Kind() == tree.Property:
		return &meaning{Answer: core.Answer{Use: core.NoUse}, typ: r.signature(around).result}
	case q.name == wordArgs && !r.enclosingType(q.site).Exists():
		return &meaning{Answer: core.Answer{Use: core.NoUse}, typ: arrayOf(r.str, 1)}
	case r.keywords[q.name] != nil:
		return &meaning{Answer: core.Answer{Use: core.NoUse}, sort: aType, typ: r.keywords[q.name]}
	}
	r.assumeUnreferenced(r.unreferencedHome(around, q.name), q.site)
	whole := q.site.Whole()
	if q.typesOnly || whole.Role() == role.Receiver || isPattern(whole) || whole.Parent().Name() == wordNameof {
		return outsideName(q)
	}
	for ; !isContainer(around); around = around.Parent() {
		if around.Kind().IsType() && r.mayHaveMore(r.selfType(around)) {
			return external
		}
	}
	if r.importsOutsideMembers(around) {
		return external
	}
	return notFound
}

func outsideName(q query) *meaning {
	t := core.NewType(core.Type{Form: core.Outside, Name: q.name, Args: q.typeArgs})
	return &meaning{Answer: external.Answer, sort: anOutsideName, typ: t}
}

// globalName searches the namespaces around a container and their usings. It returns nil if none has the name.
func (r *rules) globalName(container core.Symbol, q query) *meaning {
	key := lookup{scopedName: scopedName{container, q.name}, arity: len(q.typeArgs), typesOnly: q.typesOnly}
	key.inUsings = isInUsing(q.site)
	found := r.globalNames.Get(r.Resolver, key, func() *meaning { return r.searchNamespaces(key) })
	if found == nil && isInactive(q.site) {
		key.inactive = true
		found = r.globalNames.Get(r.Resolver, key, func() *meaning { return r.searchNamespaces(key) })
	}
	r.assumeActiveUsings(key, found)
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
func instantiated(m *meaning, typeArgs []*core.Type) *meaning {
	if m == nil || len(typeArgs) == 0 || !m.typ.Is(core.Named) {
		return m
	}
	with := *m
	with.typ = core.NamedType(m.typ.Symbol, slices.Concat(m.typ.Args, typeArgs)...)
	return &with
}

func (r *rules) searchNamespaces(key lookup) *meaning {
	for container := key.scope; container.Exists(); container = container.Parent() {
		if !isContainer(container) {
			continue
		}
		space := r.space(container)
		if m := r.inNamespace(space, key); m != nil {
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
func (r *rules) inNamespace(space *namespace, key lookup) *meaning {
	from := key.scope.File
	if types := r.typesIn(space, key); len(types) > 0 {
		return r.oneType(types, from)
	}
	child := space.children[key.name]
	if child == nil || key.arity > 0 || !r.seesNamespace(from, child) {
		return nil
	}
	return namespaceMeaning(child)
}

func (r *rules) seesNamespace(from *core.File, space *namespace) bool {
	return space.inModel || slices.ContainsFunc(space.projects, func(owner *project.Project) bool { return r.Sees(r.projectOf(from), owner) })
}

// namespaceMeaning makes no reference to a namespace that is only ever written as a prefix of others.
func namespaceMeaning(space *namespace) *meaning {
	m := &meaning{sort: aNamespace, space: space}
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

func (r *rules) typesIn(space *namespace, key lookup) []core.Symbol {
	return core.Keep(space.types[key.name], func(s core.Symbol) bool {
		isThere := (key.inactive || !s.Decl().Inactive) && (space.aliased || !r.needsAlias(key.scope.File, s))
		return isThere && arityOf(s) == key.arity && r.canSeeType(key.scope.File, s)
	})
}

// oneType chooses among types of one name. The file's own comes first, then its project's, then the workspace's.
func (r *rules) oneType(types []core.Symbol, from *core.File) *meaning {
	for _, preferred := range []func(core.Symbol) bool{
		func(s core.Symbol) bool { return !s.Decl().Inactive },
		func(s core.Symbol) bool { return s.File == from && isFileLocal(s) },
		func(s core.Symbol) bool { return slices.Contains(s.File.Projects, r.projectOf(from)) },
		func(s core.Symbol) bool { return r.build != nil && s.File.Project() == r.build },
		func(s core.Symbol) bool { return !s.InModel() },
	} {
		types = preferring(types, preferred)
	}
	first := r.canonical(types[0])
	if slices.ContainsFunc(types, func(s core.Symbol) bool { return r.canonical(s) != first }) {
		return &meaning{Answer: core.Found(types...), sort: aType}
	}
	return &meaning{Answer: core.Found(first), sort: aType, typ: core.NamedType(first)}
}

// preferring returns the elements that pass a test, or all if none does.
func preferring[T any](all []T, test func(T) bool) []T {
	if kept := core.Keep(all, test); len(kept) > 0 {
		return kept
	}
	return all
}

// qualifiedName returns what follows a namespace and a dot.
func (r *rules) qualifiedName(space *namespace, q query) *meaning {
	key := lookup{scopedName: scopedName{r.FileOf(q.site).Top(), q.name}, arity: len(q.typeArgs)}
	m := r.inNamespace(space, key)
	if key.inactive = true; m == nil && isInactive(q.site) {
		m = r.inNamespace(space, key)
	}
	if m == nil {
		r.assumeUnreferenced(space.children[q.name], q.site)
		return outsideName(q)
	}
	return instantiated(m, q.typeArgs)
}

// aliasQualifier returns the namespace before "::".
func (r *rules) aliasQualifier(name tree.Node) *meaning {
	if name.Kind() == tree.Ident {
		if m := r.simpleName(query{site: name, name: name.Name(), typesOnly: true}); m.sort == aNamespace {
			return m
		}
	}
	return &meaning{Answer: external.Answer, sort: aNamespace, space: r.global}
}

// declaredQualifier returns the namespace that a part of the "A.B" of "namespace A.B.C" names, or nil for any other name.
func (r *rules) declaredQualifier(name tree.Node) *meaning {
	declared := r.Enclosing(name)
	if declared.Kind() != tree.Namespace || !nodeIn(name.File(), declared).Child(role.Qualifier).Holds(name) {
		return nil
	}
	if space := r.space(declared.Parent()).children[name.Name()]; space != nil {
		return namespaceMeaning(space)
	}
	return unknown
}
