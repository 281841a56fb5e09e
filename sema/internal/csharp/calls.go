package csharp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// argument is what is passed for one parameter.
type argument struct {
	node    tree.Node // none if only its type is known
	typ     *core.Type
	label   tree.Name
	passing mod.Set
	isType  bool // it is the type before a static member
	extends bool // it is the receiver of an extension, which allows fewer conversions
}

func (r *rules) argumentOf(n tree.Node) (a argument) {
	if n.Kind() == tree.Labeled {
		a.label, n = n.Child(role.Label).Name(), n.Child(role.Value)
	}
	if n.Kind() == tree.Unary {
		switch n.Name() {
		case wordRef:
			a.passing, n = mod.Ref, n.First()
		case wordOut:
			a.passing, n = mod.Out, n.First()
		case wordIn:
			a.passing, n = mod.In, n.First()
		}
	}
	for n.Kind() == tree.Paren || n.Kind() == tree.Postfix && n.Op() == token.Bang {
		n = n.First()
	}
	a.node = n
	if !takesAnyType(n) {
		a.typ = r.typeOf(n)
	}
	return a
}

func isDynamic(a argument) bool { return a.typ.Is(core.Builtin) }

// takesAnyType reports whether n is "out var x" or a discard.
func takesAnyType(n tree.Node) bool {
	if n.Kind() == tree.Local {
		n = n.Child(role.Type)
	}
	return n.Kind() == tree.Keyword && (n.Name() == wordVar || n.Name() == wordDiscard)
}

// isPassed tells an argument from a property that an attribute sets.
func isPassed(n tree.Node) bool { return n.Kind() != tree.Labeled || n.Op() != token.Assign }

// passedNodes returns the arguments of a call, creation or index.
func passedNodes(n tree.Node) []tree.Node {
	return core.Keep(slices.Collect(n.All(role.Argument)), isPassed)
}

func (r *rules) argumentsOf(n tree.Node) []argument {
	arguments := make([]argument, 0, n.Count(role.Argument))
	for child := range n.All(role.Argument) {
		if isPassed(child) {
			arguments = append(arguments, r.argumentOf(child))
		}
	}
	return arguments
}

func (r *rules) call(n tree.Node) *binding {
	callee := n.Child(role.Callee)
	if callee.Kind() == tree.Keyword && n.Role() == role.Init {
		return r.construct(r.typeOf(callee), n)
	}
	called := r.binding(callee)
	m := valueOf(nil)
	switch {
	case called.sort == aMethodGroup:
		m = r.selectMethod(called.group, r.argumentsOf(n))
	case kindOf(called.typ) == tree.Delegate:
		m = r.bindChosen(r.best([]member{{Symbol: called.typ.Symbol, in: called.typ}}, r.argumentsOf(n), nil))
		m.typ, m.refused = within(r.signature(called.typ.Symbol).result, called.typ), len(m.chosen) == 0
	case called.typ.Is(core.Builtin):
		m.typ = called.typ
	}
	m.lifted = called.lifted
	return m
}

// selectMethod chooses among the methods of a group ("Method invocations"). Extensions count only if no member
// certainly fits.
func (r *rules) selectMethod(g *group, arguments []argument) *binding {
	members := g.usable()
	chosen := r.best(members, arguments, g.typeArgs)
	if m := r.contestedByExtension(g, chosen, arguments); m != nil {
		return m
	}
	if len(chosen) == 0 {
		return r.unmatched(g, members)
	}
	m := r.bindChosen(chosen)
	switch first := chosen[0]; {
	case slices.ContainsFunc(arguments, isDynamic) && first.Kind() != tree.Function:
		// The choice among all that fit is left to run time.
		fitting := core.Keep(members, func(one member) bool { return len(r.best([]member{one}, arguments, g.typeArgs)) > 0 })
		m.typ = r.dynamic
		if len(fitting) > 1 {
			m.Answer = (&group{members: fitting}).all().Doubting(core.Dynamic)
		}
	case g.unseen && first.IsOutside():
		m.typ = nil
	case g.unseen && !first.isCertain() && !first.Has(mod.Override) && first.Has(mod.Public|mod.Protected|mod.Internal):
		// A private method is not taken for an overload of what an outside base has.
		m.Doubt = core.UnseenBase
	case len(chosen) == 1 && r.mayLoseToUnlisted(first, members):
		m.Doubt = core.ExternalOverload
	}
	return m
}

// contestedByExtension returns the binding of a call that an extension may take from the chosen members, or nil.
func (r *rules) contestedByExtension(g *group, chosen []*candidate, arguments []argument) *binding {
	certain := slices.ContainsFunc(chosen, (*candidate).isCertain)
	if g.receiver == nil || certain && (!chosen[0].IsOutside() || !r.hasOwnExtension(g)) {
		return nil
	}
	extension := r.selectExtension(g, arguments, tree.Method)
	if extension == nil {
		return nil
	}
	own := extension.Exists() && !extension.First().IsOutside()
	switch {
	case len(chosen) == 0 && own && r.mayHideExtension(g, arguments):
		extension.Answer = extension.Doubting(core.ExternalOverload)
		return extension
	case len(chosen) == 0, own && chosen[0].IsOutside() && r.isOnlyExplicit(g, chosen[0].member):
		return extension
	case !certain:
		return r.bindChosen(append(chosen, extension.chosen...))
	case own && r.mayLack(r.FileOf(g.site), chosen[0].Symbol):
		m := r.bindChosen(append(chosen, extension.chosen...))
		m.Doubt = core.ExternalOverload
		return m
	}
	return nil
}

func (r *rules) hasOwnExtension(g *group) bool {
	return slices.ContainsFunc(r.extensionsNamed(g.lookup, g.receiver.typ), func(set []core.Symbol) bool {
		return slices.ContainsFunc(set, func(s core.Symbol) bool { return !s.IsOutside() })
	})
}

// unmatched answers for a call that nothing in sight fits.
func (r *rules) unmatched(g *group, members []member) *binding {
	m := &binding{Answer: external.Answer}
	for i, one := range members {
		// The model lacks some overloads, but they nearly all give what the others do.
		result := r.signature(one.Symbol).result
		if result.IsGeneric() || i > 0 && r.same(m.typ, result) != core.Yes {
			m.typ = nil
			break
		}
		m.typ = result
	}
	allInSight := !g.unseen && !slices.ContainsFunc(members, member.IsOutside) && (g.receiver == nil || g.receiver.isType)
	if len(members) > 0 && allInSight {
		m.Answer, m.refused = (&group{members: members}).all().Doubting(core.Misfit), true
	} else if meant := r.misfits(g); len(meant) > 0 {
		m.Answer = core.Answer{Doubt: core.Misfit, Among: meant}
	}
	return m
}

// misfits returns the workspace's methods for which a call that fits nothing may be meant, as in the middle of an edit.
func (r *rules) misfits(g *group) []core.Symbol {
	meant := symbolsOf(g.members)
	if g.receiver != nil {
		t := g.receiver.typ
		if len(meant) == 0 && t.Is(core.Named) && !g.unseen {
			meant = symbolsOf(r.memberList(t.Symbol, g.name))
		}
		meant = append(meant, core.Keep(slices.Concat(r.extensionsNamed(g.lookup, t)...), func(s core.Symbol) bool {
			return isStaticExtension(s) == g.receiver.isType && r.canSee(g.site, s) && r.extensionFit(s, t) == core.Yes
		})...)
	}
	return core.Keep(meant, func(s core.Symbol) bool {
		// An unseen base fixes the parameters of its overrides, so no edit can have changed them.
		overridden, _ := r.overridden(s)
		isFixed := g.unseen && s.Has(mod.Override) && len(overridden) == 0
		return !s.IsOutside() && !s.Decl().Inactive && !isFixed
	})
}

// selectExtension returns the extension members of the nearest scope that has one that fits, or nil ("Extension method
// invocations").
func (r *rules) selectExtension(g *group, arguments []argument, kind tree.Kind) *binding {
	sets := r.extensionsNamed(g.lookup, g.receiver.typ)
	if len(sets) == 0 {
		return nil
	}
	receiver := *g.receiver
	receiver.extends = true
	arguments = append([]argument{receiver}, arguments...)
	var chosen []*candidate
	for _, set := range sets {
		members := membersIn(nil, core.Keep(set, func(s core.Symbol) bool {
			return s.Kind() == kind && isStaticExtension(s) == receiver.isType && r.canSee(g.site, s)
		}))
		chosen = append(chosen, r.best(members, arguments, g.typeArgs)...)
		if slices.ContainsFunc(chosen, (*candidate).isCertain) {
			break
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	m := r.bindChosen(chosen)
	switch {
	case g.unseen && chosen[0].fits[0] != core.Yes:
		// The outside type may well have a member of this name, so nothing is built on the extension.
		m.Doubt, m.typ, m.chosen = core.UnseenBase, nil, nil
	case g.unseen:
		m.Doubt = core.UnseenBase
	case chosen[0].fits[0] != core.Yes:
		m.Doubt = core.UnknownArgument
	}
	return m
}

// bindChosen turns the overloads that remain into a binding. They have a type if they agree on it.
func (r *rules) bindChosen(chosen []*candidate) *binding {
	m := &binding{chosen: chosen}
	for i, o := range chosen {
		m.Targets = append(m.Targets, o.Symbol)
		if i == 0 {
			m.typ = o.result
		} else if !core.Equal(m.typ, o.result) {
			m.typ = nil
		}
	}
	if len(chosen) > 1 {
		m.Doubt = core.UnknownArgument
	}
	return m
}

// construct chooses the constructor of t that the arguments of n call.
func (r *rules) construct(t *core.Type, n tree.Node) *binding {
	t = r.underlying(t)
	if !t.Is(core.Named) || kindOf(t) == tree.Delegate {
		return valueOf(t)
	}
	m := r.bindChosen(r.best(r.constructorsAt(n, t), r.argumentsOf(n), nil))
	m.Answer = core.Answer{Doubt: core.UnknownReceiver, Invokes: m.Targets}
	m.typ = t
	return m
}

// constructors returns the instance constructors of a declared type. A primary one is the type itself.
func (r *rules) constructors(s core.Symbol) (found []core.Symbol) {
	for _, part := range r.parts(s) {
		if part.Kind() != tree.Delegate && part.Node().Child(role.Param).Exists() {
			found = append(found, part)
		}
		for _, declared := range part.Declared(part.Name()) {
			if declared.Kind() == tree.Constructor && !declared.Has(mod.Static) && r.canonical(declared) == declared {
				found = append(found, declared)
			}
		}
	}
	return found
}

// constructorsAt returns the constructors of t that code at a site can call.
func (r *rules) constructorsAt(site tree.Node, t *core.Type) []member {
	isSeen := func(s core.Symbol) bool { return s.Kind().IsType() || r.canSee(site, s) }
	return membersIn(t, core.Keep(r.constructors(t.Symbol), isSeen))
}

func (r *rules) indexing(n tree.Node) *binding {
	var receiver *binding
	if n.Role() == role.Label {
		receiver = valueOf(r.initializedType(n.Parent().Parent()))
	} else {
		receiver = r.binding(n.Child(role.Receiver))
	}
	t := receiver.typ
	if n.Op() == token.QuestionDot {
		t = r.underlying(t)
	}
	m := r.indexInto(t, r.argumentsOf(n), n)
	m.lifted = receiver.lifted || n.Op() == token.QuestionDot
	return m
}

// indexInto applies an indexer. A type with none for an Index or Range takes them through its int indexer and Slice.
func (r *rules) indexInto(t *core.Type, arguments []argument, site tree.Node) *binding {
	sliced := len(arguments) == 1 && arguments[0].typ.Names(r.slice.Symbol)
	switch {
	case t == nil, t.Is(core.Builtin), sliced && (t.Is(core.Array) || t.Names(r.str.Symbol)):
		return valueOf(t)
	case t.Is(core.Array), t.Is(core.Pointer):
		return valueOf(t.Arg(0))
	}
	indexers := r.membersOf(t, lookup{site: site, name: wordThis})
	chosen := r.best(indexers, arguments, nil)
	whole := argument{typ: r.integer}
	switch {
	case len(chosen) > 0:
	case sliced:
		chosen = r.best(r.membersOf(t, lookup{site: site, name: nameSlice}), []argument{whole, whole}, nil)
	case len(arguments) == 1 && arguments[0].typ.Names(r.fromEnd.Symbol):
		chosen = r.best(indexers, []argument{whole}, nil)
	}
	m := r.bindChosen(chosen)
	if slices.ContainsFunc(arguments, isDynamic) {
		m.typ = r.dynamic
	}
	return m
}

// bindLabel returns what the name before a ":" or "=" refers to: a parameter, a member or a jump label.
func (r *rules) bindLabel(name tree.Node) *binding {
	labeled := labeledBy(name)
	if labeled.Kind() == tree.Statement {
		return r.jumpTarget(name)
	}
	owner, isMember := r.labelOwner(name)
	if !isMember {
		return r.namedParameter(name, labeled.Parent())
	}
	m := r.instanceAccess(owner, lookup{site: name, name: name.Name()}, instanceMember)
	if labeled.Parent().Kind() == tree.Tuple && !m.Exists() {
		return external
	}
	return m
}

func labeledBy(name tree.Node) tree.Node {
	labeled := name.Parent()
	for labeled.Kind() == tree.Member {
		labeled = labeled.Parent()
	}
	return labeled
}

// labelOwner returns the type whose member a label names, if it names a member.
func (r *rules) labelOwner(name tree.Node) (owner *core.Type, isMember bool) {
	labeled := labeledBy(name)
	switch holder := labeled.Parent(); {
	case name.Is(cstree.MatchedMember):
		return r.underlying(r.matchedType(holder.Parent())), true
	case holder.Kind() == tree.Initializer:
		return r.underlying(r.initializedType(holder)), true
	case labeled.Op() == token.Assign:
		return r.writtenType(holder.Child(role.Type)), true
	}
	return nil, false
}

// namedParameter returns the parameter that a named argument is for.
func (r *rules) namedParameter(name, call tree.Node) *binding {
	chosen := r.invocation(call).chosen
	if len(chosen) != 1 {
		return &binding{Answer: core.Unresolved(cmp.Or(r.binding(call).Doubt, core.UnknownReceiver))}
	}
	for _, p := range chosen[0].params {
		if p.name == name.Name() && p.node.Kind() == tree.Property {
			return &binding{Answer: core.Found(r.SymbolOf(p.node))}
		} else if p.name == name.Name() {
			return &binding{Answer: core.Answer{Local: p.node, Doubt: doubtOfChoice(r.binding(call))}}
		}
	}
	return notFound
}

// doubtOfChoice returns the doubt about the member that a call names. A creation names none.
func doubtOfChoice(call *binding) core.Doubt {
	if call.Exists() {
		return call.Doubt
	}
	return core.NoDoubt
}

// invocation is the binding of what has arguments. A "new(...)" gets its own only once its place has given it a type.
func (r *rules) invocation(n tree.Node) *binding {
	if n.Kind() != tree.New || !isTargetTyped(n) {
		return r.binding(n)
	}
	return r.construct(r.expectedType(n), n)
}
