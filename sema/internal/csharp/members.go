package csharp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// member is a declaration as it is seen in one type.
type member struct {
	core.Symbol
	in       *core.Type  // the type that declares it, with its arguments
	declarer core.Symbol // the type that first declares it: an override counts as a member of that one
}

func membersIn(t *core.Type, symbols []core.Symbol) []member {
	members := make([]member, len(symbols))
	for i, s := range symbols {
		members[i] = member{Symbol: s, in: t}
	}
	return members
}

func symbolsOf(members []member) []core.Symbol {
	symbols := make([]core.Symbol, len(members))
	for i, m := range members {
		symbols[i] = m.Symbol
	}
	return symbols
}

// filter tells which members a receiver gives access to.
type filter uint8

const (
	anyMember filter = iota
	staticMember
	instanceMember
)

// group is the members that a name may mean, before a call or a delegate type chooses among them.
type group struct {
	lookup
	members  []member
	filter   filter
	receiver *argument    // nil where no extension can apply
	unseen   bool         // an unseen base may declare more
	imported []*core.Type // in place of all else: the types of the static usings that have the name
}

func groupBinding(g *group) *binding {
	return &binding{Answer: unknown.Answer, sort: aMethodGroup, group: g}
}

// usable returns the members that the receiver gives access to.
func (g *group) usable() []member {
	return slices.Clip(core.Keep(g.members, func(m member) bool {
		static := m.Has(mod.Static) || m.Parent().Kind() == tree.Impl
		return g.filter == anyMember || static == (g.filter == staticMember)
	}))
}

func (g *group) all() core.Answer {
	answer := core.Found(symbolsOf(g.members)...)
	if !answer.Exists() {
		answer.Doubt = core.External
	}
	return answer
}

// declared returns the members called name that a type declares itself, in any of its parts.
func (r *rules) declared(s core.Symbol, name tree.Name) []core.Symbol {
	found := s.Declared(name)
	if s.Has(mod.Partial | mod.Static) {
		found = r.declaredInParts(s, name)
	}
	return core.Keep(found, func(m core.Symbol) bool {
		return m.Kind() != tree.Constructor && !m.Has(cstree.OfInterface) && r.canonical(m) == m
	})
}

func (r *rules) declaredInParts(s core.Symbol, name tree.Name) (found []core.Symbol) {
	for _, part := range r.parts(s) {
		found = append(found, part.Declared(name)...)
		for _, block := range part.Declared(0) {
			// The methods of an extension block can be called as static members of its class.
			found = append(found, core.Keep(block.Declared(name), isMethod)...)
		}
	}
	return found
}

func isMethod(s core.Symbol) bool { return s.Kind() == tree.Method }

// memberList returns the members called name of a declared type and its bases, nearest first.
// What is overridden is left out, and so is a positional parameter whose property is declared elsewhere.
func (r *rules) memberList(s core.Symbol, name tree.Name) []member {
	return r.memberLists.Get(r.Resolver, scopedName{s, name}, func() (list []member) {
		h := r.ancestors(s)
		for _, t := range h.types[:h.classes] {
			if !t.Is(core.Named) {
				continue
			}
			nearer := len(list)
			for _, declared := range r.declared(t.Symbol, name) {
				m := member{declared, t, t.Symbol}
				if at := slices.IndexFunc(list[:nearer], func(derived member) bool { return r.overrides(derived, m) }); at >= 0 {
					list[at].declarer = t.Symbol
				} else {
					list = append(list, m)
				}
			}
		}
		for len(list) > 1 && list[0].Node().Role() == role.Param && !list[1].Has(mod.Abstract) {
			list = list[1:]
		}
		return list
	})
}

func (r *rules) overrides(derived, base member) bool {
	return derived.Has(mod.Override) && !derived.Decl().Inactive && derived.Kind() == base.Kind() &&
		r.sameSignature(derived, base)
}

// membersOf returns the members of t that a lookup can mean, nearest first ("Member lookup").
func (r *rules) membersOf(t *core.Type, q lookup) (members []member) {
	if t.Is(core.Named) && len(t.Args) == 0 {
		return slices.Clip(core.Keep(r.memberList(t.Symbol, q.name), func(m member) bool { return r.suits(m, q) }))
	}
	for _, root := range r.roots(t) {
		if !root.Is(core.Named) {
			continue
		}
		for _, m := range r.memberList(root.Symbol, q.name) {
			// The bounds of a generic parameter may share a base.
			repeats := func(known member) bool { return known.Symbol == m.Symbol || r.overrides(known, m) }
			if r.suits(m, q) && (!t.Is(core.Parameter) || !slices.ContainsFunc(members, repeats)) {
				m.in = within(m.in, root)
				members = append(members, m)
			}
		}
	}
	return members
}

func (r *rules) suits(m member, q lookup) bool {
	arity := len(q.typeArgs)
	switch kind := m.Kind(); {
	case kind == tree.Method:
		if arity > 0 && arity != arityOf(m.Symbol) && arity != arityOf(m.Symbol)+outerArity(m.Symbol) {
			return false
		}
	case kind.IsType():
		if q.invoked || arity != arityOf(m.Symbol) {
			return false
		}
	case arity > 0, q.invoked && !r.isInvocable(within(r.signature(m.Symbol).result, m.in)):
		return false
	}
	return r.canSeeMember(q.site, m)
}

// canSeeMember lets an override have the access of its first declaration, which may be "protected internal".
func (r *rules) canSeeMember(site tree.Node, m member) bool {
	return r.canSee(site, m.Symbol) || m.Has(mod.Override) && !m.Decl().Inactive &&
		slices.ContainsFunc(r.declared(m.declarer, m.Name()), func(first core.Symbol) bool {
			return first.Has(mod.Internal) && first.Has(mod.Virtual|mod.Abstract) && r.canSee(site, first)
		})
}

func (r *rules) isInvocable(t *core.Type) bool {
	return t == nil || kindOf(t) == tree.Delegate || t.Is(core.Outside) || t.Is(core.Builtin)
}

// nestedType finds a type in t, its base classes or, for an interface, its base interfaces.
// It asks for a base only when it must, as in "class A : B<A.C>" the base is known only once C is found.
func (r *rules) nestedType(t *core.Type, q lookup) *binding {
	if !r.nestedNames[q.name] && (t == nil || !t.Symbol.InLibrary()) {
		return nil
	}
	for steps, pending := 0, []*core.Type{t}; steps < min(len(pending), maxAncestors); steps++ {
		t = pending[steps]
		if !t.Is(core.Named) {
			continue
		}
		for _, s := range core.PreferActive(r.declared(t.Symbol, q.name)) {
			if s.Kind().IsType() && arityOf(s) == len(q.typeArgs) && r.canSee(q.site, s) {
				return nestedTypeBinding(member{Symbol: s, in: t}, q)
			}
		}
		if kindOf(t) != tree.Interface {
			pending = append(pending, within(r.baseClass(t.Symbol), t))
			continue
		}
		for _, base := range r.bases(t.Symbol) {
			pending = append(pending, within(base, t))
		}
	}
	return nil
}

func nestedTypeBinding(m member, q lookup) *binding {
	named := &binding{Answer: core.Found(m.Symbol), sort: aType}
	if m.in != nil {
		named.typ = core.NamedType(m.Symbol, slices.Concat(m.in.Args, q.typeArgs)...)
	}
	return named
}

// bindMember returns what a name means in t, or nil.
func (r *rules) bindMember(t *core.Type, q lookup, only filter) *binding {
	if q.typesOnly {
		return r.nestedType(t, q)
	}
	members := r.membersOf(t, q)
	if len(members) == 0 {
		return nil
	}
	r.assumeActiveTwin(members[0])
	return r.bindMembers(group{lookup: q, members: members, filter: only, unseen: r.hasUnseenMembers(t)})
}

// bindMembers lets the nearest member decide. Only methods gather with those further away.
func (r *rules) bindMembers(g group) *binding {
	first := g.members[0]
	for _, m := range g.members[1:] {
		hides := kindOf(m.in) == tree.Interface && m.declarer != first.declarer && r.derives(m.declarer, first.declarer)
		if hides || first.Decl().Inactive && !m.Decl().Inactive {
			first = m
		}
	}
	switch {
	case first.Kind() == tree.Method:
		g.members = core.Keep(g.members, func(m member) bool { return m.Kind() == tree.Method })
		return groupBinding(new(g))
	case first.Kind().IsType():
		return nestedTypeBinding(first, g.lookup)
	}
	m := &binding{Answer: core.Found(first.Symbol), typ: within(r.signature(first.Symbol).result, first.in)}
	if first.IsOutside() && g.unseen {
		m.typ = nil
	}
	return m
}

// mayHaveMore reports whether t may have members that are not declared in sight: the model lists only the usual ones,
// and the build may generate another part of a partial type.
func (r *rules) mayHaveMore(t *core.Type) bool {
	return r.hasUnseenMembers(t) || slices.ContainsFunc(r.roots(t), func(root *core.Type) bool {
		h := r.ancestors(root.Symbol)
		return slices.ContainsFunc(h.types[:h.classes], func(class *core.Type) bool {
			isRoot := r.isObject(class) || class.Names(r.valueType.Symbol)
			return class.Is(core.Named) && (class.Symbol.Has(mod.Partial) || class.Symbol.IsOutside() && !isRoot)
		})
	})
}

// memberAccess returns the binding of "receiver.name" ("Member access").
func (r *rules) memberAccess(n tree.Node, q lookup) *binding {
	left := n.Child(role.Receiver)
	receiver := r.binding(left)
	switch receiver.sort {
	case aNamespace:
		return r.qualifiedName(receiver.space, q)
	case anOutsideName:
		return cmp.Or(r.staticExtension(receiver.typ, q), r.afterOutsideName(n, q))
	case aType:
		return r.staticAccess(receiver.typ, q)
	}
	t, only := receiver.typ, instanceMember
	switch n.Op() {
	case token.QuestionDot:
		t = r.underlying(t)
	case token.Arrow:
		t = t.Arg(0)
	}
	if left.Kind() == tree.Ident && r.typeOfSameName(left, receiver) != nil || n.Parent().Name() == wordNameof {
		only = anyMember
	}
	m := r.instanceAccess(t, q, only)
	if receiver.lifted || n.Op() == token.QuestionDot {
		lifted := *m
		lifted.lifted = true
		return &lifted
	}
	return m
}

// afterOutsideName takes "A.B" for a type or namespace only where one may stand. Otherwise it is a value of unknown
// type.
func (r *rules) afterOutsideName(n tree.Node, q lookup) *binding {
	if q.typesOnly || isPattern(n) {
		return outsideName(q)
	}
	return external
}

func (r *rules) staticAccess(t *core.Type, q lookup) *binding {
	if t == nil {
		return unknown
	}
	if m := r.bindMember(t, q, staticMember); m != nil {
		if m.sort == aMethodGroup {
			m.group.receiver = &argument{typ: t, isType: true}
		}
		return m
	}
	if m := r.staticExtension(t, q); m != nil {
		return m
	}
	switch {
	case q.typesOnly && r.mayHaveMore(t):
		return outsideName(q)
	case kindOf(t) == tree.Enum && t.Symbol.IsOutside():
		return &binding{Answer: external.Answer, typ: t}
	}
	return r.missingMember(t)
}

func (r *rules) missingMember(t *core.Type) *binding {
	if r.mayHaveMore(t) {
		return external
	}
	return notFound
}

// staticExtension returns the static member that an extension block gives t, or nil.
func (r *rules) staticExtension(t *core.Type, q lookup) *binding {
	if q.typesOnly || !slices.ContainsFunc(slices.Concat(r.extensionsNamed(q, t)...), isStaticExtension) {
		return nil
	}
	return r.extensionAccess(&argument{typ: t, isType: true}, q)
}

func isStaticExtension(s core.Symbol) bool {
	return s.Parent().Kind() == tree.Impl && s.Has(mod.Static)
}

func (r *rules) extendsInstances(s core.Symbol) bool { return isExtension(s) && !isStaticExtension(s) }

func (r *rules) instanceAccess(t *core.Type, q lookup, only filter) *binding {
	switch {
	case t == nil:
		return unknown
	case t.Is(core.Builtin):
		return &binding{Answer: core.Unresolved(core.Dynamic), typ: t}
	case kindOf(t) == tree.Delegate && q.name == nameInvoke:
		return &binding{Answer: external.Answer, typ: t}
	}
	if m := r.element(t, q); m != nil {
		return m
	}
	receiver := &argument{typ: t}
	m := r.bindMember(t, q, only)
	if m == nil {
		return r.extensionAccess(receiver, q)
	}
	if m.sort == aMethodGroup {
		m.group.receiver = receiver
	}
	return m
}

// extensionAccess returns the binding of a name that the receiver's type does not declare.
func (r *rules) extensionAccess(receiver *argument, q lookup) *binding {
	g := &group{lookup: q, receiver: receiver, unseen: r.hasUnseenMembers(receiver.typ)}
	if q.invoked {
		return groupBinding(g)
	}
	if property := r.selectExtension(g, nil, tree.Property); property != nil {
		return property
	}
	for _, set := range r.extensionsNamed(q, receiver.typ) {
		if !g.unseen && slices.ContainsFunc(set, func(s core.Symbol) bool { return isMethod(s) && !s.IsOutside() }) {
			return groupBinding(g)
		}
	}
	return r.missingMember(receiver.typ)
}

// element returns the element of a tuple or anonymous type that a name means, or nil.
func (r *rules) element(t *core.Type, q lookup) *binding {
	if !t.Is(core.Tuple) && !t.Is(anonymous) {
		return nil
	}
	for i, known := range r.labels[t.Name] {
		if known.name != q.name {
			continue
		}
		return &binding{Answer: r.labelAnswer(known, q.site), typ: t.Arg(i)}
	}
	if number, found := strings.CutPrefix(q.site.Text(), "Item"); found && t.Is(core.Tuple) {
		if index, err := strconv.Atoi(number); err == nil {
			return &binding{Answer: external.Answer, typ: t.Arg(index - 1)}
		}
	}
	return nil
}

// labelAnswer returns the name that declares a label. One that is only implied is a member of an outside type.
func (r *rules) labelAnswer(known label, site tree.Node) core.Answer {
	if known.file == nil {
		return external.Answer
	}
	holder := known.file.Outline
	if known.file == r.FileOf(site) {
		holder = site.File()
	}
	if name := nameAt(holder, known.declared); name.Exists() {
		return core.Answer{Local: name}
	}
	return external.Answer
}

// nameAt returns the declared name that is written at span.
func nameAt(file *tree.File, span tree.Span) (name tree.Node) {
	file.Root().Walk(func(n tree.Node) bool {
		if n.Span() == span && n.Role() == role.Name {
			name = n
		}
		return !name.Exists() && n.Span().Contains(span.Start)
	})
	return name
}

// patternCall calls a method by which t takes part in a statement or expression that does not name it.
func (r *rules) patternCall(t *core.Type, name tree.Name, site tree.Node, arguments ...argument) *binding {
	m := r.instanceAccess(t, lookup{site: site, name: name, invoked: true}, instanceMember)
	if m.sort != aMethodGroup {
		return unknown
	}
	return r.selectMethod(m.group, arguments)
}
