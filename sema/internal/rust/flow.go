package rust

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Outside code cannot name the workspace's types. So a value whose type we cannot infer has one of them only if
// code here hands it over: as an argument, a generic argument or an expected result. To find out which, the
// expressions of unknown type are joined into groups, along operations and variables, and each group gathers the
// types that touch it.

// record is a type that was met at a node of a body.
type record struct {
	node tree.Node
	t    *core.Type
	kind recordKind
}

type recordKind uint8

const (
	isValue    recordKind = iota // the node is an expression, a pattern or a parameter of this type
	isExpected                   // its place wants this type
	isWritten                    // it spells this type, in which an unknown part may be anything
)

func (b *body) record(n tree.Node, t *core.Type, kind recordKind) {
	if n.Exists() {
		b.records = append(b.records, record{n, t, kind})
	}
}

// group is a set of expressions whose types may depend on one another.
type group struct {
	joined  *group // the one that it has become a part of
	types   []*core.Type
	unknown bool // any type may be among them

	isPinned bool // the place of its first node alone decides that node's type
}

func (g *group) root() *group {
	for g.joined != nil {
		g.joined = cmp.Or(g.joined.joined, g.joined)
		g = g.joined
	}
	return g
}

func (g *group) join(other *group) {
	g, other = g.root(), other.root()
	if len(g.types) > len(other.types) {
		g, other = other, g
	}
	if g != other {
		g.joined = other
		other.types = append(other.types, g.types...)
		other.unknown = other.unknown || g.unknown
	}
}

func (g *group) add(t *core.Type) { g.root().types = append(g.root().types, t) }

// flow has the groups of one body, by the index of each node that has a value.
type flow struct {
	*body
	groups map[int]*group
}

func (b *body) newFlow() *flow {
	f, room := &flow{b, make(map[int]*group, len(b.records))}, make([]group, len(b.records))
	for i, met := range b.records {
		if met.kind == isValue {
			f.groups[met.node.Index()] = &room[i]
		}
	}
	for _, met := range b.records {
		if met.kind == isExpected && f.groups[met.node.Index()] != nil && b.isKnown(met.t) {
			f.groups[met.node.Index()].isPinned = true
		}
	}
	for _, met := range b.records {
		switch own := f.around(met.node); met.kind {
		case isValue:
			f.addValue(met)
		case isExpected:
			own.add(met.t)
		case isWritten:
			f.addDeclared(own, met.t)
		}
	}
	return f
}

// around returns the group of the nearest node with a value that is or holds n.
func (f *flow) around(n tree.Node) *group {
	for ; n.Exists() && !n.Kind().IsDeclaration(); n = n.Parent() {
		if found := f.groups[n.Index()]; found != nil {
			return found.root()
		}
	}
	return &group{}
}

// addValue ties a node to the operation that it is a part of, unless its place alone decides its type.
func (f *flow) addValue(met record) {
	n, own := met.node, f.around(met.node)
	isKnown := f.isKnown(met.t)
	own.add(met.t)
	f.addNamed(n, isKnown)
	if f.groups[n.Index()].isPinned {
		return
	}
	for _, taker := range takersOf(n) {
		if isKnown {
			f.around(taker).add(met.t)
		} else {
			own.join(f.around(taker))
		}
	}
}

// takersOf returns the nodes to which the value of n may go.
func takersOf(n tree.Node) (takers []tree.Node) {
	holder := n.Parent()
	switch {
	case n.Role() == role.Condition:
	case holder.Kind() == tree.Block && n.Role() == role.None && !isArgumentList(holder):
	case holder.Kind() == tree.Return || holder.Kind() == tree.Statement && holder.Name() != words.let:
		for ; holder.Exists() && !holder.Kind().IsDeclaration(); holder = holder.TopOfChain().Parent() {
			if holder.Kind() == tree.Lambda || holder.Kind() == tree.Loop || holder.Kind() == tree.Block {
				takers = append(takers, holder)
			}
		}
	default:
		return []tree.Node{holder}
	}
	return takers
}

func isArgumentList(block tree.Node) bool {
	return block.Role() == role.Body && block.Parent().Kind() == tree.MacroCall
}

// addNamed adds what the names in a node bring: variables, declarations and generic arguments.
func (f *flow) addNamed(n tree.Node, isKnown bool) {
	own := f.around(n)
	path := n
	if n.Kind() == tree.Call {
		path = n.First()
	}
	if path.Kind() == tree.Generic {
		for argument := range path.All(role.Argument) {
			f.addDeclared(own, f.lowerHere().typ(argument))
		}
	}
	name := path.LastName()
	if answer, isInferred := f.answers[name.Index()]; name.Exists() && isInferred {
		f.addAnswer(own, name, answer)
		return
	}
	switch n.Kind() {
	case tree.Ident, tree.Member, tree.Generic:
		f.addPath(n, isKnown)
	case tree.New:
		for argument := range n.All(role.Argument) {
			f.addDeclaration(own, f.answers[argument.Child(role.Label).Index()].First())
		}
	case tree.MacroCall:
		own.unknown = own.unknown || !isKnown && !rusttree.IsExpanded(n) && len(f.macrosCalledBy(n)) > 0
	case tree.Keyword:
		own.unknown = own.unknown || !isKnown && n.Name() == words.self
	}
}

func (f *flow) addPath(n tree.Node, isKnown bool) {
	own := f.around(n)
	if n.Kind() == tree.Member && n.Op() == token.Dot {
		return
	}
	if local := f.localNamed(n); n.Kind() == tree.Ident && local.Exists() {
		bound := f.groups[local.Index()]
		own.unknown = own.unknown || bound == nil
		if bound != nil && !isKnown {
			own.join(bound)
		}
		return
	}
	f.addAnswer(own, tree.Node{}, f.path(n, values).answer())
}

// addAnswer adds what a name means. What a member with no target may mean is added when it is narrowed.
func (f *flow) addAnswer(g *group, member tree.Node, answer core.Answer) {
	for _, target := range answer.Targets {
		f.addDeclaration(g, target)
	}
	if len(answer.Targets) == 0 && answer.Doubt != core.External {
		g.unknown = g.unknown || !member.Exists() || f.macros().mayBeWritten(member.Name())
	}
}

// addDeclaration adds the types that a declaration of the workspace is written with.
func (f *flow) addDeclaration(g *group, s core.Symbol) {
	switch {
	case !s.Exists() || s.IsOutside():
	case s.Kind() == tree.Variable && unknownMacroAround(s).Exists():
		g.root().unknown = true
	default:
		declared := f.signatureOf(s)
		f.addDeclared(g, declared.result)
		for _, t := range slices.Concat(declared.params, f.predicatesOf(s)) {
			f.addDeclared(g, t)
		}
	}
}

func (f *flow) addDeclared(g *group, t *core.Type) {
	g.add(t)
	g.root().unknown = g.root().unknown || mayBeAnyType(t)
}

// mayBeAnyType reports whether a written type has a part that was not found, or that a trait of the workspace chooses.
func mayBeAnyType(t *core.Type) bool {
	return t == nil || t.Is(projection) && !t.Symbol.IsOutside() || slices.ContainsFunc(partsOf(t), mayBeAnyType)
}

// partsOf returns the types that t is made from. The bounds of an impl or dyn type lack their subject.
func partsOf(t *core.Type) (parts []*core.Type) {
	if !t.Is(object) && !t.Is(opaque) {
		return t.Args
	}
	for _, bound := range t.Args {
		if bound != nil {
			parts = append(parts, bound.Args[1:]...)
		}
	}
	return parts
}

func (b *body) isKnown(t *core.Type) bool {
	t = b.shallow(t)
	return !b.isOpen(t) && !slices.ContainsFunc(partsOf(t), func(part *core.Type) bool { return !b.isKnown(part) })
}

// narrow works out which members of the workspace each unproven name may mean.
func (b *body) narrow() {
	open := core.Keep(b.memberUses, b.isUnproven)
	if len(open) == 0 {
		return
	}
	f := &flow{body: b}
	if slices.ContainsFunc(open, func(use memberUse) bool { return !b.isExact(use) }) {
		f = b.newFlow()
	}
	among := map[int][]core.Symbol{}
	for pending := open; len(pending) > 0; {
		held, grown := map[*group]*typeSet{}, map[*group]bool{}
		for _, use := range pending {
			g := f.around(use.name)
			if held[g] == nil {
				held[g] = b.closureOf(g)
			}
			if g.unknown && !b.isExact(use) && b.answers[use.name.Index()].Doubt != core.External {
				continue
			}
			for _, member := range b.membersAmong(use, held[g]) {
				if !slices.Contains(among[use.name.Index()], member) {
					enlist(&among, use.name.Index(), member)
					f.addDeclaration(g, member)
					grown[g] = true
				}
			}
		}
		pending = core.Keep(open, func(use memberUse) bool { return grown[f.around(use.name)] })
	}
	b.among = map[int][]core.Symbol{}
	for _, use := range open {
		b.conclude(use.name, among[use.name.Index()], f.around(use.name).unknown && !b.isExact(use))
	}
}

// isUnproven reports whether a name may mean other members of the workspace than its answer has.
func (b *body) isUnproven(use memberUse) bool {
	if use.name.Kind() != tree.Ident || !b.catalog().declares(use.name.Name()) {
		return false
	}
	switch answer := b.answers[use.name.Index()]; answer.Doubt {
	case core.NoDoubt, core.InactiveCode:
		return false
	case core.External:
		// An outside type may be an alias of, or dereference to, one for which a trait is implemented here.
		return len(b.catalog().traitMembers[use.name.Name()]) > 0 && b.endsOutside(use.receiver)
	}
	return true
}

func (b *body) endsOutside(receiver *core.Type) (isOutside bool) {
	for step := range b.autoderef(receiver) {
		isOutside = step.Is(core.Outside)
	}
	return isOutside
}

func (b *body) conclude(name tree.Node, among []core.Symbol, isUnknown bool) {
	answer := b.answers[name.Index()]
	switch {
	case answer.Doubt == core.External && len(among) > 0:
		answer.Doubt = core.UnknownReceiver
	case isUnknown && answer.Doubt != core.External:
		return
	case answer.Doubt == core.UnknownReceiver && !answer.Exists() && len(among) == 0:
		answer.Doubt = core.External
	}
	b.among[name.Index()] = among
	b.note(name, answer)
}

// membersAmong returns the workspace's members that a name may mean on a value of one of some types, or an outside one.
func (b *body) membersAmong(use memberUse, held *typeSet) (members []core.Symbol) {
	isExact := b.isExact(use)
	if isExact {
		held = b.closureOf(&group{types: []*core.Type{use.receiver}})
	} else if b.answers[use.name.Index()].Doubt == core.External {
		held = &typeSet{}
	}
	fits := func(member fitting) bool {
		switch {
		case member.impl == nil:
			return b.mayHave(held, member.Symbol)
		case isExact:
			return b.isFor(member.impl, use.receiver)
		}
		return b.mayServe(held, member.impl)
	}
	for _, member := range b.membersFitting(use.name) {
		if fits(member) {
			members = append(members, member.Symbol)
		}
	}
	return members
}

// isExact reports whether a name follows the path of a known type, which is not dereferenced.
func (b *body) isExact(use memberUse) bool {
	return !isDotted(use.name) && !b.isOpen(b.shallow(use.receiver))
}

// isFor reports whether an impl can be for a type, whatever its trait's arguments and its bounds.
func (b *body) isFor(i *impl, t *core.Type) bool {
	if b.clashes(i.self, t) {
		return false
	}
	defer b.rollBack(b.snapshot())
	return b.unify(b.substitute(i.self, instanceOf(i.symbol, b.freshList(i.generics)), false), t) != core.No
}

func (b *body) mayHave(held *typeSet, member core.Symbol) bool {
	switch owner := member.Parent(); owner.Kind() {
	case tree.Trait:
		if held.has[owner] || !b.inScope(owner) {
			return held.has[owner]
		}
		inherits := func(block core.Symbol) bool {
			return block.Kind() == tree.Impl && len(block.Declared(member.Name())) == 0 &&
				b.implOf(block).trait.Names(owner) && b.mayServe(held, b.implOf(block))
		}
		return held.hasMacros || b.mayBeGenerated(owner) ||
			slices.ContainsFunc(b.NamingAsBase(tree.Rust, owner.Name()), inherits)
	default:
		// Only a macro's arguments can hold a method outside an impl.
		return held.has[owner] || member.Kind().IsRoutine()
	}
}

// mayServe reports whether an impl can be for one of some types, or for an outside one.
func (b *body) mayServe(held *typeSet, i *impl) bool {
	isOwnTrait := isWorkspaceType(i.trait)
	switch {
	case i.self == nil:
		return true
	case isMadeFrom(i.self, func(core.Symbol) bool { return true }):
		return isMadeFrom(i.self, held.holds)
	case isOwnTrait:
		return b.inScope(i.trait.Symbol)
	}
	// The orphan rule wants a type of the workspace among the trait's arguments (the Reference, "Orphan rules").
	return isMadeFrom(i.trait, held.holds)
}

// isMadeFrom reports whether a part of t is a type or trait of the workspace that passes a test.
func isMadeFrom(t *core.Type, passes func(core.Symbol) bool) bool {
	return t != nil && (isWorkspaceType(t) && passes(t.Symbol) ||
		slices.ContainsFunc(t.Args, func(arg *core.Type) bool { return isMadeFrom(arg, passes) }))
}

// typeSet is the workspace's types that values may have, and the traits by which they may be bound.
type typeSet struct {
	has       map[core.Symbol]bool
	hasMacros bool // a macro may implement any trait for one of them
}

func (set *typeSet) holds(s core.Symbol) bool { return set.has[s] }

// closureOf returns the types of a group, and those that outside code can get from them.
func (b *body) closureOf(g *group) *typeSet {
	set := &typeSet{has: map[core.Symbol]bool{}}
	seen := map[head]bool{}
	pending := slices.Clone(g.types)
	for len(pending) > 0 && !g.unknown {
		t := b.shallow(pending[len(pending)-1])
		pending = pending[:len(pending)-1]
		if t == nil || isVariable(t) {
			continue
		}
		pending = append(pending, t.Args...)
		if seen[headOf(t)] {
			continue
		}
		seen[headOf(t)] = true
		switch {
		case t.Is(core.Parameter), t.Is(projection):
			pending = append(pending, b.boundsOf(t)...)
		case isWorkspaceType(t):
			set.has[t.Symbol] = true
			set.hasMacros = set.hasMacros || b.hasUnknownMacro(t.Symbol)
			yielded := b.yieldedBy(t.Symbol)
			g.unknown = slices.ContainsFunc(yielded, mayBeAnyType)
			pending = append(pending, yielded...)
		}
	}
	return set
}

func (b *body) boundsOf(t *core.Type) []*core.Type {
	return core.Keep(b.assumptionsOn(t), func(bound *core.Type) bool {
		return headOf(b.shallow(subjectOf(bound))) == headOf(t)
	})
}

// yieldedBy returns the types that can be got from a value of a type without naming a member that is written:
// through associated types, numbered fields and what macros add.
func (b *body) yieldedBy(s core.Symbol) (yielded []*core.Type) {
	if s.Kind() == tree.Trait {
		return b.predicatesOf(s)
	}
	yielded = slices.Clone(b.signatureOf(s).params)
	for _, block := range b.traitImplsOf(s) {
		for member := range block.Children() {
			if member.Kind() == tree.Alias {
				yielded = append(yielded, b.declaredType(member))
			}
		}
		if trait := b.implOf(block).trait; trait.Symbol.Text() != "From" && trait.Symbol.Text() != "TryFrom" {
			yielded = append(yielded, trait.Args...)
		}
	}
	if !b.hasUnknownMacro(s) && !b.macros().mayBeWritten(b.std.derefTarget.Parent().Name()) {
		return yielded
	}
	return append(yielded, b.fieldTypes(s)...)
}
