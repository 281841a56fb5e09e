package delphi

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// layout is where the nodes of one tree stand, so that no lookup has to climb a long chain of operands.
type layout struct {
	*unit
	tree *tree.File

	scopes   []int32 // by node: the nearest routine, type or "with" around it, or 0
	inactive []bool  // by node

	privateUses int // the node from which on the units of the implementation part are seen

	locals, inactiveLocals *core.Locals
	imported               map[tree.Name][]export
}

func (r *rules) layoutOf(n tree.Node) *layout {
	if r.lastLayout == nil || r.lastLayout.tree != n.File() {
		root := n.File().Root()
		r.lastLayout = r.layouts.Get(r.Resolver, root, func() *layout { return newLayout(r.units.of(r.FileOf(root)), root) })
	}
	return r.lastLayout
}

func newLayout(u *unit, root tree.Node) *layout {
	count := root.End()
	l := &layout{
		unit: u, tree: root.File(), scopes: make([]int32, count), inactive: make([]bool, count),
		privateUses: count, imported: map[tree.Name][]export{},
	}
	var bindings []tree.Node
	for n := range root.Subtree() {
		at, parent := n.Index(), n.Parent()
		l.scopes[at], l.inactive[at] = l.scopes[parent.Index()], l.inactive[parent.Index()] || n.Kind() == tree.Inactive
		if opensScope(parent.Kind()) {
			l.scopes[at] = int32(parent.Index())
		}
		switch {
		case n.Kind() == tree.Import && !n.Modifiers().Has(mod.Public):
			l.privateUses = min(l.privateUses, at)
		case l.tree.Detailed && (n.Kind() == tree.Local || n.Kind() == tree.Param):
			bindings = append(bindings, n)
		}
	}
	l.locals, l.inactiveLocals = l.localsOf(bindings, false), l.localsOf(bindings, true)
	return l
}

func opensScope(kind tree.Kind) bool {
	return kind.IsType() || kind.IsRoutine() || kind == tree.With
}

// scopeAround returns the nearest routine, type or "with" around n, or none.
func (l *layout) scopeAround(n tree.Node) tree.Node {
	if at := l.scopes[n.Index()]; at != 0 {
		return l.tree.Node(int(at))
	}
	return tree.Node{}
}

func (l *layout) localsOf(bindings []tree.Node, inactive bool) *core.Locals {
	return core.NewLocals(func(bind func(tree.Name, tree.Node, core.Reach)) {
		for _, n := range bindings {
			if l.inactive[n.Index()] != inactive {
				continue
			}
			holder := n.Parent()
			for holder.Kind() == tree.Group || holder.Kind() == tree.Inactive {
				holder = holder.Parent()
			}
			switch {
			case n.Kind() == tree.Local && holder.Kind() == tree.ForEach:
				bind(n.Name(), n, core.After(holder.Child(role.Value), holder))
			case n.Kind() == tree.Local:
				bind(n.Name(), n, core.After(n, holder))
			case holder.Last().Role() == role.Body:
				bind(n.Name(), n, core.Throughout(holder.Last()))
			}
		}
	})
}

// local returns the variable, constant, label or parameter that a search sees, or none.
func (r *rules) local(q *query) tree.Node {
	found, other := q.site.locals.Find(q.name, q.at), q.site.inactiveLocals.Find(q.name, q.at)
	switch {
	case !other.Exists(), found.Exists() && !q.site.scopeAround(found).Holds(other):
		return found
	case q.site.inactive[q.at.Index()]:
		found, other = other, found
	}
	if !found.Exists() || !other.Exists() {
		return found
	}
	return r.alternativeTo(found, []tree.Node{other})
}

// nodeOf returns a declaration of the same file in this tree.
func (l *layout) nodeOf(s symbol) tree.Node { return l.tree.Node(int(l.tree.Decls[s.Index].Node)) }
