package delphi

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// searchScopes looks an unqualified name up everywhere.
func (r *rules) searchScopes(q *query) {
	if !r.searchFile(q) {
		r.searchUsedUnits(q)
	}
}

// searchFile looks outward from the name to the top of its unit.
func (r *rules) searchFile(q *query) bool {
	var local tree.Node
	if !q.typesOnly && q.arity == 0 {
		local = r.local(q)
	}
	for scope := q.site.scopeAround(q.at); scope.Exists(); scope = q.site.scopeAround(scope) {
		if scope.Holds(local) {
			break
		}
		switch kind := scope.Kind(); {
		case kind == tree.With:
			r.searchSubjects(q, scope)
		case kind.IsRoutine():
			r.searchRoutine(q, scope)
		case !q.takeTypeParam(scope) && scope.Child(role.Members).Holds(q.at) && kind != tree.Enum:
			r.searchOwnType(q, r.SymbolOf(scope))
		}
		if q.over() {
			return true
		}
	}
	if local.Exists() {
		q.local = local
		return true
	}
	return r.searchDeclared(q, q.site.module)
}

// searchSubjects tries the subjects of a "with" from last to first. Each is in the scope of those before it.
func (r *rules) searchSubjects(q *query, with tree.Node) {
	subjects := core.Keep(slices.Collect(with.All(role.Value)), func(subject tree.Node) bool { return subject.End() <= q.at.Index() })
	for _, subject := range slices.Backward(subjects) {
		t := r.typeOf(subject)
		if t == nil {
			q.doubting(core.UnknownReceiver)
			continue
		}
		unseen := r.searchType(q, t)
		if q.over() {
			q.doubting(r.doubtOf(subject))
			q.receiver = r.receiverOf(subject)
			return
		}
		if unseen && !q.typesOnly && r.mayHide(t, q.name) {
			q.doubting(core.UnseenBase)
		}
	}
}

// mayHide reports whether the unknown part of a subject of "with" may have a member called name. As for Self,
// the outside base of a workspace class is taken to have only such names as members have in the model.
func (r *rules) mayHide(subject *typ, name tree.Name) bool {
	if t := r.underlying(subject); !t.Is(core.Named) || t.Symbol.Kind() != tree.Class {
		return true
	}
	return slices.ContainsFunc(r.Named(tree.Delphi, name), func(s symbol) bool { return s.InModel() && s.Parent().Kind() == tree.Class })
}

func (r *rules) searchRoutine(q *query, routine tree.Node) {
	s := r.SymbolOf(routine)
	if q.takeTypeParam(routine) || q.takeOmittedParam(s) {
		return
	}
	if r.searchDeclared(q, s); q.over() {
		return
	}
	inQualifier := routine.Child(role.Qualifier).Holds(q.at)
	for owner := q.site.owners[s.Index]; isStructure(owner) && !q.over(); owner = owner.Parent() {
		if !q.takeTypeParam(q.site.nodeOf(owner)) && !inQualifier {
			r.searchOwnType(q, owner)
		}
	}
}

func (q *query) takeTypeParam(declaration tree.Node) bool {
	return q.arity == 0 && q.takeChild(declaration, role.TypeParam)
}

// takeOmittedParam finds a parameter that only the header of a routine lists.
func (q *query) takeOmittedParam(body symbol) bool {
	return !q.typesOnly && body.Has(mod.Implementation) && q.site.tree.Detailed && !body.Node().Child(role.Param).Exists() &&
		q.takeChild(q.site.nodeOf(q.site.first(body)), role.Param)
}

func (q *query) takeChild(declaration tree.Node, as role.Role) bool {
	for child := range declaration.All(as) {
		if child.Name() == q.name {
			q.local = child
			return true
		}
	}
	return false
}

// searchOwnType looks in a type from inside. A helper comes before the type that it extends.
func (r *rules) searchOwnType(q *query, owner symbol) {
	if isHelper(owner) {
		if r.searchType(q, genericInstance(owner)); q.over() {
			return
		}
	}
	r.searchType(q, r.selfType(owner))
	if q.exists() && !isHelper(owner) {
		q.receiver = owner
	}
}

// searchDeclared offers what a routine or the unit itself has declared so far.
func (r *rules) searchDeclared(q *query, owner symbol) bool {
	declared := core.Keep(q.site.declared(owner, q.name), q.follows)
	if len(declared) == 0 && owner == q.site.module && q.site.skipped[q.name] {
		q.doubting(core.DamagedFile)
	}
	return r.offer(q, declared, nil)
}

// follows reports whether the name stands after a declaration of its own file.
// Only "^T" and "class of T" may look ahead, to the end of their type section.
func (q *query) follows(s symbol) bool {
	declaration := q.site.nodeOf(q.site.first(s))
	if declaration.Index() < q.at.Index() {
		return s.Kind() != tree.Constant || !declaration.Holds(q.at)
	}
	holder := q.at.Parent()
	if holder.Kind() != tree.PointerType && holder.Kind() != tree.Attribute && (holder.Kind() != tree.OtherType || holder.Name() != nameClass) {
		return false
	}
	decls := q.site.tree.Decls
	for i := s.Index - 1; i >= 0 && int(decls[i].Node) > q.at.Index(); i-- {
		if decls[i].Owner == s.Decl().Owner && !decls[i].Kind.IsType() && !decls[i].Inactive {
			return false
		}
	}
	return true
}

// export is what one used unit has to say about a name.
type export struct {
	*usedUnit
	declared []symbol
	doubt    core.Doubt
}

// exportsOf lists the used units that declare name, in the order of lookup.
func (r *rules) exportsOf(site *layout, name tree.Name) []export {
	exports, known := site.imported[name]
	if known {
		return exports
	}
	uses := r.units.used(site.unit)
	for i := range uses {
		e := export{usedUnit: &uses[i]}
		for _, u := range e.units {
			e.declared = append(e.declared, core.Keep(u.declared(u.module, name), isExported)...)
			if len(e.declared) == 0 && u.skipped[name] {
				e.doubt = core.DamagedFile
			}
		}
		if len(e.declared) > 0 || e.doubt != core.NoDoubt {
			exports = append(exports, e)
		}
	}
	site.imported[name] = exports
	return exports
}

func (q *query) sees(used *usedUnit) bool {
	return q.isInScopeOf(used) && (!used.inactive || q.inactive)
}

func (q *query) isInScopeOf(used *usedUnit) bool {
	return used.exported || q.at.Index() > q.site.privateUses
}

func (r *rules) searchUsedUnits(q *query) {
	for _, e := range r.exportsOf(q.site, q.name) {
		if r.offerExports(q, e) {
			return
		}
	}
	// The model of System is taken to be whole; those of other units are not.
	q.outside = q.outside || slices.ContainsFunc(r.units.used(q.site.unit), func(used usedUnit) bool {
		return q.sees(&used) && (len(used.files) == 0 || used.files[0].Model && used.files[0] != r.units.system)
	})
}

// offerExports takes what each of the files behind an ambiguous unit name declares.
func (r *rules) offerExports(q *query, e export) bool {
	if !q.sees(e.usedUnit) {
		if q.isInScopeOf(e.usedUnit) {
			r.vary()
		}
		return false
	}
	q.doubting(e.doubt)
	q.inBranch = e.conditional
	defer func() { q.inBranch = false }()
	if len(e.files) == 1 || q.name == everyName {
		return r.offer(q, e.declared, nil)
	}
	declared := core.Keep(e.declared, q.accepts)
	if !q.inactive {
		declared = r.activeAmong(declared)
	}
	if len(declared) > 0 {
		q.found = append(q.found, membersIn(nil, declared)...)
		q.doubting(core.UnseenImport)
	}
	return len(declared) > 0
}

// unitPrefix finds the unit whose name starts at the first name of a qualified one, preferring the longest.
// It returns the type that stands for the unit, or nil.
func (r *rules) unitPrefix(q *query) *typ {
	var prefix *typ
	consider := func(name string, position int) {
		if parts := spellsUnit(q.at, name); parts > 0 && (prefix == nil || parts > int(prefix.Index)) {
			prefix = core.NewType(typ{Form: unitForm, Index: int32(parts), Name: tree.Name(position)})
		}
	}
	consider(q.site.module.Text(), 0)
	uses := r.units.used(q.site.unit)
	for i := range uses {
		if used := &uses[i]; q.sees(used) {
			consider(used.name, i+1)
			if len(used.files) == 1 {
				consider(used.units[0].module.Text(), i+1)
			}
		}
	}
	return prefix
}

// spellsUnit returns the number of parts in a unit's name if the names from first on spell it, with more to follow.
func spellsUnit(first tree.Node, unitName string) (parts int) {
	if size := len(first.Text()); len(unitName) < size || len(unitName) > size && unitName[size] != '.' {
		return 0
	}
	name, whole := first, first
	for more := true; more; parts++ {
		var part string
		part, unitName, more = strings.Cut(unitName, ".")
		if !strings.EqualFold(part, name.Text()) || whole.Role() != role.Receiver || whole.Parent().Kind() != tree.Member {
			return 0
		}
		whole = whole.Parent()
		name = whole.Child(role.Member)
	}
	return parts
}

// filesOf returns the files of the unit that a prefix stands for.
func (r *rules) filesOf(site *layout, prefix *typ) []*core.File {
	if prefix.Name == 0 {
		return []*core.File{site.file}
	}
	return r.units.used(site.unit)[prefix.Name-1].files
}

// searchUnit looks in the unit that stands before a dot.
func (r *rules) searchUnit(q *query, prefix *typ) {
	if prefix.Name == 0 {
		r.searchDeclared(q, q.site.module)
		return
	}
	used := &r.units.used(q.site.unit)[prefix.Name-1]
	q.outside = len(used.files) == 0 || used.files[0].Model
	for _, e := range r.exportsOf(q.site, q.name) {
		if e.name == used.name && r.offerExports(q, e) {
			return
		}
	}
}
