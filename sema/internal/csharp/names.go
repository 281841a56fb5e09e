package csharp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// lookup is a name as it is written at one place.
type lookup struct {
	site      tree.Node
	name      tree.Name
	typeArgs  []*core.Type
	typesOnly bool // only a type or namespace may stand there
	invoked   bool
}

// scopeKey is a lookup as far as namespaces and usings can tell it from others.
type scopeKey struct {
	scopedName
	arity              int
	typesOnly          bool
	inactive, inUsings bool
}

// bindName looks up an Ident or Member, which whole is or gives type arguments to.
func (r *rules) bindName(n, whole tree.Node) *binding {
	last := n.LastName()
	if !last.Exists() {
		return unknown
	}
	q := lookup{site: last, name: last.Name(), typesOnly: n.Is(cstree.InType), invoked: whole.Role() == role.Callee}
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

func (r *rules) lookUp(n tree.Node, q lookup) *binding {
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

func isConstant(m *binding) bool {
	return m.First().Has(mod.Const) || m.Local.Modifiers().Has(mod.Const)
}

// typeOfSameName returns the type that a name such as the second in "Color Color" may also mean, or nil ("Identical
// simple names and type names").
func (r *rules) typeOfSameName(name tree.Node, value *binding) *binding {
	if t := value.typ; t.Is(core.Named) && t.Symbol.Name() == name.Name() || isOutside(t) && t.Name == name.Name() {
		if named := r.simpleName(lookup{site: name, name: name.Name(), typesOnly: true}); core.Equal(named.typ, t) {
			return named
		}
	}
	return nil
}

// simpleName searches the locals, then each declaration around the name, then the namespaces around those ("Simple
// names").
func (r *rules) simpleName(q lookup) *binding {
	if q.typesOnly {
		return r.nonLocalName(q)
	}
	m := r.localName(q)
	if m == nil {
		m = r.nonLocalName(q)
	}
	return r.orInactiveLocal(m, q)
}

func (r *rules) nonLocalName(q lookup) *binding {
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
func (r *rules) sharedName(member core.Symbol, q lookup) *binding {
	if q.invoked || len(q.typeArgs) > 0 || member.Kind().IsType() || !member.Parent().Kind().IsType() ||
		r.typeParameter(member, q) != nil || isInactive(q.site) {
		return nil
	}
	key := scopeKey{scopedName: scopedName{member.Parent(), q.name}, typesOnly: q.typesOnly}
	return r.sharedNames.Get(r.Resolver, key, func() *binding {
		// Groups and generic parameters hold nodes, which must not outlive their tree.
		if m := r.declaredName(member.Parent(), q); m != nil && m.sort != aMethodGroup && !m.Local.Exists() {
			return m
		}
		return nil
	})
}

func (r *rules) declaredName(scope core.Symbol, q lookup) *binding {
	for ; !isContainer(scope); scope = scope.Parent() {
		if m := r.typeParameter(scope, q); m != nil {
			return m
		}
		hasMembers := scope.Kind().IsType() && scope.Kind() != tree.Alias
		if !hasMembers || q.typesOnly && !r.nestedNames[q.name] || namesBase(scope, q.site) {
			continue
		}
		if m := r.bindMember(r.selfType(scope), q, anyMember); m != nil {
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

func (r *rules) typeParameter(scope core.Symbol, q lookup) *binding {
	if len(q.typeArgs) > 0 || q.invoked {
		return nil
	}
	for declared := range nodeIn(q.site.File(), scope).All(role.TypeParam) {
		if declared.Name() == q.name {
			t := core.ParameterType(r.canonical(scope), outerArity(scope)+position(declared))
			return &binding{Answer: core.Answer{Local: declared}, sort: aType, typ: t}
		}
	}
	return nil
}

// undeclaredName answers for a simple name that nothing in sight declares.
func (r *rules) undeclaredName(around core.Symbol, q lookup) *binding {
	switch {
	case q.name == wordDiscard:
		return &binding{Answer: core.Answer{Use: core.NoUse}}
	case q.name == wordField && around.Kind() == tree.Property:
		return &binding{Answer: core.Answer{Use: core.NoUse}, typ: r.signature(around).result}
	case q.name == wordArgs && !r.enclosingType(q.site).Exists():
		return &binding{Answer: core.Answer{Use: core.NoUse}, typ: arrayOf(r.str, 1)}
	case r.keywords[q.name] != nil:
		return &binding{Answer: core.Answer{Use: core.NoUse}, sort: aType, typ: r.keywords[q.name]}
	}
	if !isInUsing(q.site) {
		r.assumeUnreferenced(r.unreferencedHome(around, q.name), q.site)
	}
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

func outsideName(q lookup) *binding {
	t := core.NewType(core.Type{Form: core.Outside, Name: q.name, Args: q.typeArgs})
	return &binding{Answer: external.Answer, sort: anOutsideName, typ: t}
}
