package delphi

import (
	"iter"
	"slices"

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
	}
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
		if ancestor == nil || ancestor.Is(core.Outside) {
			q.outside = true
			if ancestor == nil && !q.exists() {
				q.doubting(core.UnknownReceiver)
			}
			return true
		}
		protected = protected || ancestor.Symbol.File == q.site.file
		if r.searchHelper(q, ancestor) || ancestor.Is(core.Named) && r.searchMembers(q, ancestor, protected) {
			return false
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
	return r.offer(q, core.Keep(declared, func(s symbol) bool { return r.isVisible(q, s, protected) }), t)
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

// typeHead identifies a type to which a helper can be attached.
type typeHead struct {
	symbol symbol
	name   tree.Name
}

// searchHelper tries the one helper of t that applies, the nearest in scope, and the helpers that it inherits from.
func (r *rules) searchHelper(q *query, t *typ) bool {
	if q.typesOnly || !t.Is(core.Named) && !t.Is(core.Builtin) {
		return false
	}
	head := typeHead{t.Symbol, t.Name}
	if t.Is(core.Builtin) {
		head.name = builtinOf(t).declaredAs
	}
	for _, helper := range r.helpersOf(q.site.unit)[head] {
		if helper.File == q.site.file && !q.follows(helper) || len(t.Args) > 0 && core.Same(r.selfType(helper), t) == core.No {
			continue
		}
		for ancestor := range r.lineage(genericInstance(helper)) {
			if ancestor.Is(core.Named) && r.searchMembers(q, ancestor, false) {
				return true
			}
		}
		break
	}
	return false
}

// helpersOf returns the helpers that a unit can see, nearest first, by the type that they extend.
func (r *rules) helpersOf(u *unit) map[typeHead][]symbol {
	return r.helpers.Get(r.Resolver, u, func() map[typeHead][]symbol {
		byType := map[typeHead][]symbol{}
		add := func(helpers []symbol) {
			for _, helper := range slices.Backward(helpers) {
				if t := r.selfType(helper); t != nil {
					head := typeHead{t.Symbol, t.Name}
					byType[head] = append(byType[head], helper)
				}
			}
		}
		add(u.helpers)
		for _, used := range r.units.used(u) {
			if !used.inactive && len(used.files) == 1 {
				add(core.Keep(used.units[0].helpers, isExported))
			}
		}
		return byType
	})
}

// memberOf returns the members of t that the language uses at a place without their being written.
func (r *rules) memberOf(at tree.Node, t *typ, name tree.Name) []member {
	q := r.queryAt(at, name)
	r.searchType(&q, t)
	return q.found
}

// defaultProperties returns the properties that indexing a value of t reaches.
func (r *rules) defaultProperties(t *typ) []member {
	if t.Is(core.Meta) {
		t = t.Arg(0)
	}
	if t.Is(core.Parameter) && len(r.constraints(t)) > 0 {
		t = r.constraints(t)[0]
	}
	for ancestor := range r.lineage(t) {
		if !ancestor.Is(core.Named) {
			continue
		}
		var found []member
		for s := range ancestor.Symbol.Children() {
			if s.Has(mod.Default) && !s.Decl().Inactive {
				found = append(found, member{s, ancestor})
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// fullProperty returns the declaration that a bare "property Name;" publishes again, or else property itself.
func (r *rules) fullProperty(property member) member {
	if property.Node().Child(role.Type).Exists() {
		return property
	}
	instance := property.in
	if instance == nil {
		instance = genericInstance(property.Parent())
	}
	for inherited := range r.namesakesAbove(instance, property.Name()) {
		if inherited.Kind() == tree.Property && inherited.Node().Child(role.Type).Exists() {
			return inherited
		}
	}
	return property
}

// namesakesAbove yields the active members called name of the ancestors of t, nearest first.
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

// ownMembers returns the active members called name that t itself declares.
func (r *rules) ownMembers(t *typ, name tree.Name) []symbol {
	if !t.Is(core.Named) {
		return nil
	}
	return core.Keep(r.units.of(t.Symbol.File).declared(t.Symbol, name), func(s symbol) bool { return !s.Decl().Inactive })
}
