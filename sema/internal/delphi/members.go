package delphi

import (
	"iter"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// searchReceiver looks up the name after a dot or after "inherited".
func (r *rules) searchReceiver(l *lookup, receiver tree.Node) {
	if receiver.Kind() == tree.Keyword && receiver.Name() == nameInherited {
		r.searchInherited(l)
		return
	}
	if t := r.typeOf(receiver); t.Is(unitForm) {
		r.searchUnit(l, t)
	} else {
		r.searchType(l, t)
	}
	if l.exists() {
		l.doubting(r.doubtOf(receiver))
		l.receiver = r.receiverOf(receiver)
	}
}

// receiverOf returns the class or interface that a value is sure to have, or nil. A hard cast proves nothing:
// it is the usual way to get at the protected members of another class.
func (r *rules) receiverOf(value tree.Node) *typ {
	t := r.instanceOf(r.typeOf(value))
	isCast := value.Kind() == tree.Call && r.typeOf(value.Child(role.Callee)).Is(core.Meta)
	switch {
	case !t.Is(core.Named) || isCast || value.Kind() == tree.Paren && value.First().Kind() != tree.Cast:
		return nil
	case t.Symbol.Kind() == tree.Class, isInterface(t) && len(r.units.facts().delegations) == 0:
		return t
	}
	return nil
}

// searchInherited starts at the parent of the method's class, or in a helper at the type that it extends.
func (r *rules) searchInherited(l *lookup) {
	owner := l.site.owners[r.methodAround(l.at).Index]
	self := r.selfType(owner)
	if !isHelper(owner) || !self.Is(core.Named) || !r.searchMembers(l, self, true) {
		r.searchAncestors(l, r.parentOf(self), true)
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
func (r *rules) searchType(l *lookup, t *typ) (unseen bool) {
	if t.Is(core.Meta) {
		t = t.Arg(0)
	}
	if !t.Is(core.Parameter) {
		return r.searchAncestors(l, t, false)
	}
	for _, constraint := range r.constraints(t) {
		unseen = r.searchAncestors(l, constraint, false) || unseen
		if l.over() {
			return false
		}
	}
	unseen = r.searchAncestors(l, r.systemType(nameObjectType), false) || unseen
	if !l.exists() && len(r.constraints(t)) == 0 {
		// Free Pascal looks for the member in each type that the generic is specialized for.
		l.doubting(core.UnknownReceiver)
	}
	return unseen
}

// searchAncestors tries each type's helper and then its members. A descendant that is
// declared in the unit of the search opens the protected members above it.
func (r *rules) searchAncestors(l *lookup, t *typ, protected bool) (unseen bool) {
	for ancestor := range r.ancestors(t) {
		if ancestor == nil {
			l.outside = true
			if !l.exists() {
				l.doubting(core.UnknownReceiver)
			}
			return true
		}
		protected = protected || ancestor.Symbol.File == l.site.file
		if r.searchHelper(l, ancestor) || ancestor.Is(core.Named) && r.searchMembers(l, ancestor, protected) {
			return false
		}
		r.noteHelpers(l, t, ancestor)
		if ancestor.Is(core.Outside) {
			l.outside = true
			return true
		}
	}
	return false
}

func (r *rules) searchMembers(l *lookup, t *typ, protected bool) bool {
	owner := t.Symbol
	u := l.site.unit
	if owner.File != u.file {
		u = r.units.of(owner.File)
	}
	declared := u.declared(owner, l.name)
	if len(declared) == 0 {
		if u.skipped[l.name] {
			l.doubting(core.DamagedFile)
		}
		return false
	}
	visible := core.Keep(declared, func(s symbol) bool { return r.isVisible(l, s, protected) })
	if len(visible) == 0 && l.hidden == nil && !owner.IsOutside() && slices.ContainsFunc(declared, l.accepts) {
		l.hidden = new(declared)
	}
	return r.offer(l, visible, t)
}

// isVisible leaves out members that the name may not reach, since those hide nothing either
// ("Visibility of Class Members").
func (r *rules) isVisible(l *lookup, s symbol, protected bool) bool {
	owner, isNear := s.Parent(), s.File == l.site.file
	switch {
	case isNear && !s.Kind().IsRoutine() && !l.follows(s) && l.site.nodeOf(owner).Holds(l.at):
		return false
	case s.Has(mod.Public), s.Kind() == tree.EnumMember, isNear && s.Has(mod.Internal):
		return true
	}
	for around := range r.typesAround(l) {
		if around == owner || s.Has(mod.Protected) && r.descendsFrom(r.selfType(around), owner) {
			return true
		}
	}
	return s.Has(mod.Protected) && s.Has(mod.Internal) && protected
}

// typesAround yields the types whose declarations or methods hold the name, innermost first.
func (r *rules) typesAround(l *lookup) iter.Seq[symbol] {
	return func(yield func(symbol) bool) {
		for s := r.Enclosing(l.at); !s.IsFile(); s = l.site.ownerOf(s) {
			if isStructure(s) && !yield(s) {
				return
			}
		}
	}
}

// memberOf returns the members of t that the language uses at a place without their being written.
func (r *rules) memberOf(at tree.Node, t *typ, name tree.Name) []member {
	l := r.lookupAt(at, name)
	r.searchType(&l, t)
	if !l.exists() {
		return append(l.skipped, l.helped...)
	}
	return l.found
}

// inheritedMembers yields the members called name of the ancestors of t, nearest first.
func (r *rules) inheritedMembers(t *typ, name tree.Name) iter.Seq[member] {
	return func(yield func(member) bool) {
		for ancestor := range r.ancestors(r.parentOf(t)) {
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

// mayHaveUnseenMembers holds unless t is a type of the workspace whose ancestors are there too, or are TObject.
func (r *rules) mayHaveUnseenMembers(t *typ) bool {
	if t.Is(core.Meta) {
		t = t.Arg(0)
	}
	last := t
	for ancestor := range r.ancestors(t) {
		last = ancestor
		if ancestor.Is(core.Named) && ancestor.Symbol.IsOutside() {
			return ancestor == t || ancestor.Symbol.Name() != nameObjectType
		}
	}
	return last != nil && !last.Is(core.Named) && !last.Is(unitForm)
}

// outsideValue is the type of an outside name. A member of an outside generic may have a type of the workspace,
// so only what does not come from one is known to be outside too.
func (r *rules) outsideValue(l *lookup) *typ {
	if generic := delphitree.TypeArguments(l.at); generic.Exists() {
		if l.at.Role() == role.Member {
			return nil
		}
		return core.TypeOf(core.Meta, core.NewType(typ{Form: core.Outside, Name: l.name, Args: r.typesAt(generic)}))
	}
	var receiver *typ
	if l.at.Role() == role.Member {
		receiver = r.instanceOf(r.typeOf(l.at.Parent().Child(role.Receiver)))
	} else if method := r.methodAround(l.at); !method.IsFile() {
		receiver = r.selfType(l.site.ownerOf(method))
	}
	return r.outsideMemberOf(receiver)
}

// outsideMemberOf returns the type of a member that a value has from outside the workspace.
func (r *rules) outsideMemberOf(receiver *typ) *typ {
	for ancestor := range r.ancestors(receiver) {
		if ancestor != nil && len(ancestor.Args) > 0 {
			return nil
		}
	}
	return anyOutside
}
