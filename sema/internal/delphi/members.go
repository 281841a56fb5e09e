package delphi

import (
	"iter"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// maxAncestors ends a walk through types that inherit from, or point to, one another.
const maxAncestors = 200

// searchReceiver looks up the name after a dot or after "inherited".
func (r *rules) searchReceiver(q *query, receiver tree.Node) {
	if receiver.Kind() == tree.Keyword && receiver.Name() == nameInherited {
		r.searchInherited(q)
		return
	}
	switch t := r.typeOf(receiver); {
	case t == nil:
		q.doubting(core.UnknownReceiver)
	case t.Is(unitForm):
		r.searchUnit(q, t)
	default:
		r.searchType(q, t)
	}
	if q.exists() {
		q.doubting(r.doubtOf(receiver))
		q.receiver = r.receiverOf(receiver)
	}
}

// receiverOf returns the class or interface that a value is sure to have, or none. A hard cast proves nothing:
// it is the usual way to get at the protected members of another class.
func (r *rules) receiverOf(value tree.Node) symbol {
	t := r.instanceOf(r.typeOf(value))
	isCast := value.Kind() == tree.Call && r.typeOf(value.Child(role.Callee)).Is(core.Meta)
	switch {
	case !t.Is(core.Named) || isCast || value.Kind() == tree.Paren && value.First().Kind() != tree.Cast:
		return symbol{}
	case t.Symbol.Kind() == tree.Class, isInterface(t) && len(r.units.facts().delegations) == 0:
		return t.Symbol
	}
	return symbol{}
}

// searchInherited starts at the parent of the method's class, or in a helper at the type that it extends.
func (r *rules) searchInherited(q *query) {
	owner := q.site.owners[r.methodAround(q.at).Index]
	switch self := r.selfType(owner); {
	case self == nil:
		q.doubting(core.UnknownReceiver)
	case isHelper(owner) && self.Is(core.Named):
		if !r.searchMembers(q, self, true) {
			r.searchLineage(q, r.parentOf(self), true)
		}
	default:
		r.searchLineage(q, r.parentOf(self), true)
	}
}

// methodAround returns the body of the method that holds n, or else its file.
func (r *rules) methodAround(n tree.Node) symbol {
	site := r.layoutOf(n)
	for scope := site.scopeAround(n); scope.Exists(); scope = site.scopeAround(scope) {
		if scope.Kind().IsRoutine() && scope.Child(role.Qualifier).Exists() {
			return r.SymbolOf(scope)
		}
	}
	return site.file.Top()
}

// searchType looks for a member of a value or type. It reports whether it ended at a type that is not known.
func (r *rules) searchType(q *query, t *typ) (unseen bool) {
	if t.Is(core.Meta) {
		t = t.Arg(0)
	}
	if !t.Is(core.Parameter) {
		return r.searchLineage(q, t, false)
	}
	for _, constraint := range r.constraints(t) {
		if unseen = r.searchLineage(q, constraint, false) || unseen; q.over() {
			return false
		}
	}
	return r.searchLineage(q, r.systemType(nameObjectType), false) || unseen
}

// searchLineage tries each type's helper and then its members. A descendant that is
// declared in the unit of the search opens the protected members above it.
func (r *rules) searchLineage(q *query, t *typ, protected bool) (unseen bool) {
	for ancestor := range r.lineage(t) {
		if ancestor == nil {
			q.outside = true
			if !q.exists() {
				q.doubting(core.UnknownReceiver)
			}
			return true
		}
		protected = protected || ancestor.Symbol.File == q.site.file
		if r.searchHelper(q, ancestor) || ancestor.Is(core.Named) && r.searchMembers(q, ancestor, protected) {
			return false
		}
		r.noteHelpers(q, t, ancestor)
		if ancestor.Is(core.Outside) {
			q.outside = true
			return true
		}
	}
	return false
}

// lineage yields t and then the types whose members it has too, with nil for one that is not known.
// Besides ancestors, those are what a pointer points to and what a function without parameters returns.
func (r *rules) lineage(t *typ) iter.Seq[*typ] {
	return func(yield func(*typ) bool) {
		for range maxAncestors {
			if !yield(t) || t == nil {
				return
			}
			switch {
			case t.Is(core.Named) && isStructure(t.Symbol):
				if t = r.parentOf(t); t == nil {
					return
				}
			case t.Is(core.Named) && t.Symbol.Kind() != tree.Enum:
				t = r.structureOf(t)
			case t.Is(core.Pointer), t.Is(classReference), t.Is(core.Function) && len(t.Args) == 1:
				t = t.Arg(0)
			default:
				return
			}
		}
	}
}

func (r *rules) searchMembers(q *query, t *typ, protected bool) bool {
	owner := t.Symbol
	u := q.site.unit
	if owner.File != u.file {
		u = r.units.of(owner.File)
	}
	declared := u.declared(owner, q.name)
	if len(declared) == 0 {
		if u.skipped[q.name] {
			q.doubting(core.DamagedFile)
		}
		return false
	}
	visible := core.Keep(declared, func(s symbol) bool { return r.isVisible(q, s, protected) })
	if len(visible) == 0 && !owner.InModel() && owner.File != q.site.file {
		q.hidden = append(q.hidden, core.Keep(declared, q.accepts)...)
	}
	return r.offer(q, visible, t)
}

// isVisible leaves out members that the name may not reach, since those hide nothing either.
func (r *rules) isVisible(q *query, s symbol, protected bool) bool {
	owner, isNear := s.Parent(), s.File == q.site.file
	switch {
	case isNear && !s.Kind().IsRoutine() && !q.follows(s) && q.site.nodeOf(owner).Holds(q.at):
		return false
	case s.Has(mod.Public), s.Kind() == tree.EnumMember, isNear && s.Has(mod.Internal):
		return true
	}
	for around := range r.typesAround(q) {
		if around == owner || s.Has(mod.Protected) && r.descendsFrom(r.selfType(around), owner) {
			return true
		}
	}
	return s.Has(mod.Protected) && s.Has(mod.Internal) && protected
}

// typesAround yields the types whose declarations or methods hold the name, innermost first.
func (r *rules) typesAround(q *query) iter.Seq[symbol] {
	return func(yield func(symbol) bool) {
		for s := r.Enclosing(q.at); !s.IsFile(); s = q.site.ownerOf(s) {
			if isStructure(s) && !yield(s) {
				return
			}
		}
	}
}

// memberOf returns the members of t that the language uses at a place without their being written.
func (r *rules) memberOf(at tree.Node, t *typ, name tree.Name) []member {
	q := r.queryAt(at, name)
	r.searchType(&q, t)
	if !q.exists() {
		return append(q.skipped, q.helped...)
	}
	return q.found
}

// namesakesAbove yields the members called name of the ancestors of t, nearest first.
func (r *rules) namesakesAbove(t *typ, name tree.Name) iter.Seq[member] {
	return func(yield func(member) bool) {
		for ancestor := range r.lineage(r.parentOf(t)) {
			for _, s := range r.ownMembers(ancestor, name) {
				if !yield(member{s, ancestor}) {
					return
				}
			}
		}
	}
}

// ownMembers returns the members called name that t itself declares.
func (r *rules) ownMembers(t *typ, name tree.Name) []symbol {
	if !t.Is(core.Named) {
		return nil
	}
	return r.seenIn(t.Symbol, r.units.of(t.Symbol.File).declared(t.Symbol, name))
}
