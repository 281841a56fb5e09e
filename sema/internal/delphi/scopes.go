package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// search makes the lookup of a written name again, for that name or for another in its place.
func (r *rules) search(at tree.Node, name tree.Name) lookup {
	l := r.newLookup(at)
	l.name = name
	if at.Role() == role.Member {
		r.searchReceiver(&l, at.Parent().Child(role.Receiver))
	} else {
		r.searchScopes(&l)
	}
	return l
}

// searchScopes looks an unqualified name up everywhere.
func (r *rules) searchScopes(l *lookup) {
	if !r.searchFile(l) {
		r.searchUsedUnits(l)
	}
}

// searchFile looks outward from the name to the top of its unit ("Blocks and Scope").
func (r *rules) searchFile(l *lookup) bool {
	var local tree.Node
	if !l.typesOnly && l.arity == 0 {
		local = r.local(l)
	}
	for scope := l.site.scopeAround(l.at); scope.Exists(); scope = l.site.scopeAround(scope) {
		if scope.Holds(local) {
			break
		}
		switch kind := scope.Kind(); {
		case kind == tree.With:
			r.searchSubjects(l, scope)
		case kind.IsRoutine():
			r.searchRoutine(l, scope)
		case !l.takeTypeParam(scope) && scope.Child(role.Members).Holds(l.at) && kind != tree.Enum:
			r.searchOwnType(l, r.SymbolOf(scope))
		}
		if l.over() {
			return true
		}
	}
	if local.Exists() {
		l.local = local
		return true
	}
	return r.searchDeclared(l, l.site.module)
}

// searchSubjects tries the subjects of a "with" from last to first. Each is in the scope of those before it
// ("With Statements").
func (r *rules) searchSubjects(l *lookup, with tree.Node) {
	precedes := func(subject tree.Node) bool { return subject.End() <= l.at.Index() }
	subjects := core.Keep(slices.Collect(with.All(role.Value)), precedes)
	for _, subject := range slices.Backward(subjects) {
		t := r.typeOf(subject)
		if t == nil {
			l.doubting(core.UnknownReceiver)
			continue
		}
		unseen := r.searchType(l, t)
		if l.over() {
			l.doubting(r.doubtOf(subject))
			l.receiver = r.receiverOf(subject)
			return
		}
		if unseen && !l.typesOnly && r.mayHide(t, l.name) {
			l.doubting(core.UnseenBase)
		}
	}
}

// mayHide reports whether the unknown part of a subject of "with" may have a member called name. As for Self,
// the outside base of a workspace class is taken to have only such names as members have in the model.
func (r *rules) mayHide(subject *typ, name tree.Name) bool {
	if t := r.underlying(subject); !t.Is(core.Named) || t.Symbol.Kind() != tree.Class {
		return true
	}
	return slices.ContainsFunc(r.Named(tree.Delphi, name), func(s symbol) bool {
		return s.IsOutside() && s.Parent().Kind() == tree.Class
	})
}

func (r *rules) searchRoutine(l *lookup, routine tree.Node) {
	s := r.SymbolOf(routine)
	if l.takeTypeParam(routine) || l.takeOmittedParam(s) {
		return
	}
	r.searchDeclared(l, s)
	if l.over() {
		return
	}
	inQualifier := routine.Child(role.Qualifier).Holds(l.at)
	for owner := l.site.owners[s.Index]; isStructure(owner) && !l.over(); owner = owner.Parent() {
		if !l.takeTypeParam(l.site.nodeOf(owner)) && !inQualifier {
			r.searchOwnType(l, owner)
		}
	}
}

func (l *lookup) takeTypeParam(declaration tree.Node) bool {
	return l.arity == 0 && l.takeChild(declaration, role.TypeParam)
}

// takeOmittedParam finds a parameter that only the header of a routine lists.
func (l *lookup) takeOmittedParam(body symbol) bool {
	omits := body.Has(mod.Implementation) && !body.Node().Child(role.Param).Exists()
	return omits && !l.typesOnly && l.site.tree.Detailed && l.takeChild(l.site.nodeOf(l.site.first(body)), role.Param)
}

func (l *lookup) takeChild(declaration tree.Node, as role.Role) bool {
	for child := range declaration.All(as) {
		if child.Name() == l.name {
			l.local = child
			return true
		}
	}
	return false
}

// searchOwnType looks in a type from inside. A helper comes before the type that it extends.
func (r *rules) searchOwnType(l *lookup, owner symbol) {
	if isHelper(owner) {
		r.searchType(l, genericInstance(owner))
		if l.over() {
			return
		}
	}
	r.searchType(l, r.selfType(owner))
	if l.exists() && !isHelper(owner) {
		l.receiver = r.selfType(owner)
	}
}

// searchDeclared offers what a routine or the unit itself has declared so far.
func (r *rules) searchDeclared(l *lookup, owner symbol) bool {
	declared := core.Keep(l.site.declared(owner, l.name), l.follows)
	if len(declared) == 0 && owner == l.site.module && l.site.skipped[l.name] {
		l.doubting(core.DamagedFile)
	}
	return r.offer(l, declared, nil)
}

// follows reports whether the name stands after a declaration of its own file.
// Only "^T" and "class of T" may look ahead, to the end of their type section ("Pointer Types").
func (l *lookup) follows(s symbol) bool {
	declaration := l.site.nodeOf(l.site.first(s))
	if declaration.Index() < l.at.Index() {
		return s.Kind() != tree.Constant || !declaration.Holds(l.at)
	}
	holder := l.at.Parent()
	isClassReference := holder.Kind() == tree.OtherType && holder.Name() == nameClass
	if holder.Kind() != tree.PointerType && holder.Kind() != tree.Attribute && !isClassReference {
		return false
	}
	decls := l.site.tree.Decls
	for i := s.Index - 1; i >= 0 && int(decls[i].Node) > l.at.Index(); i-- {
		if decls[i].Owner == s.Decl().Owner && !decls[i].Kind.IsType() && !decls[i].Inactive {
			return false
		}
	}
	return true
}
