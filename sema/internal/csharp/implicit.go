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
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// operand is a value on which the language calls something: its type, or else what that can be made of.
type operand struct {
	typ      *core.Type
	possible typeSet
}

func (f *finder) operandOf(n tree.Node) operand { return operand{f.typeOf(n), f.ownTypesOf(n)} }

// findImplicit reports the members that a statement or expression uses without naming them.
func (f *finder) findImplicit(n tree.Node) {
	switch n.Kind() {
	case tree.ForEach:
		f.enumerate(n, n.Child(role.Value))
	case tree.Spread:
		f.enumerate(n, n.First())
	case tree.Statement, tree.Local, tree.Group:
		f.findResources(n)
	case tree.Tuple:
		f.deconstruct(n)
	case tree.Initializer:
		f.addEntries(n)
	case tree.List:
		f.addElements(n)
	case tree.Index:
		f.index(n)
	case tree.Comprehension:
		f.translateQuery(n)
	case tree.Unary:
		if n.Name() == wordAwait {
			f.await(n)
		}
	}
}

// use reports the member of a receiver that the language calls or reads, and returns what that gives.
func (f *finder) use(at tree.Node, note string, receiver operand, name tree.Name, arguments ...argument) operand {
	q := lookup{site: at, name: name}
	result := operand{possible: f.through(receiver.possible, name)}
	t := f.underlying(receiver.typ)
	if t == nil || t.Is(core.Builtin) {
		f.lead(at, note, receiver.possible, q)
		return result
	}
	m := f.instanceAccess(t, q, instanceMember)
	if m.sort == aMethodGroup || !m.Exists() {
		m = f.patternCall(t, name, at, arguments...)
	}
	if m.Doubt != core.Misfit {
		f.run(at, note, m.Doubt, m.Targets...)
	}
	result.typ = m.typ
	return result
}

// run reports that the language runs the wanted ones among some members.
func (f *finder) run(at tree.Node, note string, doubt core.Doubt, targets ...core.Symbol) {
	f.reach(core.Way{At: at, Via: via.Implicit, Note: note, Doubt: doubt}, targets...)
}

// lead reports that the language runs a member of a type that is not known.
func (f *finder) lead(at tree.Node, note string, o typeSet, q lookup) {
	pattern := core.Pattern{Name: q.name, IsMember: true}
	if o.known {
		pattern.Among = slices.Concat(f.membersAmong(o, q, false), f.membersAmong(o, q, true))
	}
	if f.seeks(q.name) && (!o.known || len(pattern.Among) > 0) {
		f.report(core.Way{At: at, Via: via.Implicit, Note: note, Doubt: core.UnknownReceiver, Pattern: pattern})
	}
}

// enumerate follows "The foreach statement".
func (f *finder) enumerate(loop, source tree.Node) {
	start, next, end := nameGetEnumerator, nameMoveNext, nameDispose
	if loop.Is(cstree.Awaited) {
		start, next, end = nameGetAsyncEnumerator, nameMoveNextAsync, nameDisposeAsync
	}
	if !source.Exists() || loop.Parent().Parent().Kind() == tree.Pattern || !f.seeks(start, next, end, nameCurrent) {
		return
	}
	const note = "a loop runs it"
	enumerator := f.use(source, note, f.operandOf(source), start)
	if enumerator.typ == nil && f.typeOf(source) != nil && !f.hasUnseenMembers(f.typeOf(source)) {
		return // The model leaves out the enumerators of the library.
	}
	for _, name := range []tree.Name{next, nameCurrent, end} {
		f.use(source, note, enumerator, name)
	}
}

// await follows "Awaitable expressions".
func (f *finder) await(n tree.Node) {
	members := []tree.Name{nameIsCompleted, nameGetResult, nameOnCompleted, nameUnsafeOnCompleted}
	if !f.seeks(nameGetAwaiter) && !f.seeks(members...) {
		return
	}
	const note = "await runs it"
	awaiter := f.use(n, note, f.operandOf(n.First()), nameGetAwaiter)
	f.use(n, note, awaiter, nameIsCompleted)
	f.use(n, note, awaiter, nameGetResult)
	f.use(n, note, awaiter, nameOnCompleted, argument{})
	f.use(n, note, awaiter, nameUnsafeOnCompleted, argument{})
}

// findResources follows "The using statement" and "The fixed statement".
func (f *finder) findResources(n tree.Node) {
	name, note := nameDispose, "using runs it"
	switch {
	case n.Is(cstree.Awaited):
		name = nameDisposeAsync
	case n.Kind() == tree.Statement && n.Name() == wordFixed:
		name, note = nameGetPinnable, "fixed runs it"
	case !n.Is(cstree.Disposed):
		return
	}
	if !f.seeks(name) {
		return
	}
	resources := []tree.Node{cmp.Or(n.Child(role.Init), n)}
	if resources[0].Kind() == tree.Group {
		resources = slices.Collect(resources[0].All(role.None))
	}
	for _, resource := range resources {
		if name == nameGetPinnable {
			resource = resource.Child(role.Value)
		}
		if resource.Exists() {
			f.use(resource, note, f.operandOf(resource), name)
		}
	}
}

// deconstruct covers the targets of an assignment or a loop, and positional patterns.
func (f *finder) deconstruct(targets tree.Node) {
	outer := targets
	for outer.Parent().Kind() == tree.Tuple {
		outer = outer.Parent()
	}
	isPositional := targets.Parent().Kind() == tree.Pattern
	if !isPositional && outer.Role() != role.Target || !f.seeks(nameDeconstruct) {
		return
	}
	value := operand{f.inputType(targets), f.ownTypesOfMatched(targets)}
	if !value.typ.Is(core.Tuple) {
		parts := slices.Repeat([]argument{{passing: mod.Out}}, targets.Count(role.None))
		f.use(targets, "a deconstruction runs it", value, nameDeconstruct, parts...)
	}
}

// addEntries follows "Collection initializers".
func (f *finder) addEntries(initializer tree.Node) {
	parent := initializer.Parent()
	isCollection := parent.Kind() == tree.Labeled || parent.Kind() == tree.New && parent.Op() == token.None
	if !isCollection || !f.seeks(nameAdd) {
		return
	}
	collection := operand{f.initializedType(initializer), f.ownTypesOfInitialized(initializer)}
	for entry := range initializer.Children() {
		if entry.Kind() != tree.Labeled && entry.Kind() != tree.Inactive {
			f.use(entry, "a collection initializer runs it", collection, nameAdd, f.entryArguments(entry)...)
		}
	}
}

// addElements covers collection expressions, which make a collection and add to it, and list patterns.
func (f *finder) addElements(list tree.Node) {
	if list.Parent().Kind() == tree.Pattern {
		if f.seeks(wordThis, nameLength, nameCount, nameSlice) {
			f.count(list, operand{f.inputType(list), f.ownTypesOfMatched(list)}, true)
		}
		return
	}
	if !f.seeks(nameAdd, wordCollecting) {
		return
	}
	t := f.underlying(f.expectedType(list))
	if !isOwn(t) {
		return
	}
	const note = "a collection expression runs it"
	f.runBest(list, note, f.best(f.constructorsAt(list, t), nil, nil))
	for element := range list.Children() {
		f.use(element, note, operand{t, f.ownTypesIn(t)}, nameAdd, f.collectionElement(element))
	}
}

// runBest reports the overloads that a choice has left.
func (f *finder) runBest(at tree.Node, note string, chosen []*candidate) {
	m := f.bindChosen(chosen)
	f.run(at, note, m.Doubt, m.Targets...)
}

func (f *finder) index(n tree.Node) {
	if !f.seeks(wordThis, nameLength, nameCount, nameSlice) {
		return
	}
	var receiver operand
	if n.Role() == role.Label {
		receiver = operand{f.initializedType(n.Parent().Parent()), f.ownTypesOfInitialized(n.Parent().Parent())}
	} else {
		receiver = f.operandOf(n.Child(role.Receiver))
	}
	const note = "an index runs it"
	chosen := f.binding(n).chosen
	switch {
	case receiver.typ == nil || receiver.typ.Is(core.Builtin):
		f.lead(n, note, receiver.possible, lookup{site: n, name: wordThis})
	case len(chosen) == 0 && isOwn(receiver.typ) && !f.hasUnseenMembers(receiver.typ):
		f.run(n, note, core.Misfit, symbolsOf(f.memberList(receiver.typ.Symbol, wordThis))...)
	default:
		f.runBest(n, note, chosen)
	}
	t := f.typeOf(n.Child(role.Argument))
	isTakenAsIs := len(chosen) > 0 && containsType(chosen[0].types, t)
	if (t.Names(f.fromEnd.Symbol) || t.Names(f.slice.Symbol)) && !isTakenAsIs {
		f.count(n, receiver, false)
	}
}

// count reports the members by which a type takes an Index or a Range, and for a pattern also its elements.
func (f *finder) count(at tree.Node, receiver operand, isPattern bool) {
	const note = "an index, range or list pattern runs it"
	f.use(at, note, receiver, nameLength)
	f.use(at, note, receiver, nameCount)
	if isPattern && receiver.typ != nil {
		whole := argument{typ: f.integer}
		f.runBest(at, note, f.indexInto(receiver.typ, []argument{{typ: f.fromEnd}}, at).chosen)
		f.use(at, note, receiver, nameSlice, whole, whole)
	}
}

// queryMethods has the methods that each clause may call ("Query expression translation").
var queryMethods = map[tree.Name][]tree.Name{
	tree.NameOf("from"):    namesOf("SelectMany Cast"),
	tree.NameOf("where"):   namesOf("Where"),
	tree.NameOf("select"):  namesOf("Select"),
	tree.NameOf("orderby"): namesOf("OrderBy OrderByDescending ThenBy ThenByDescending"),
	wordLet:                namesOf("Select"),
	wordJoin:               namesOf("Join GroupJoin Cast"),
	wordGroup:              namesOf("GroupBy"),
}

// translateQuery does not follow the types from clause to clause, so it takes each method that one of them may have.
func (f *finder) translateQuery(n tree.Node) {
	source := f.ownTypesOf(n.First().Child(role.Value))
	for clause := range n.Children() {
		for _, name := range queryMethods[clause.Name()] {
			q := lookup{site: clause, name: name}
			if !source.known {
				f.lead(clause, "a query may run it", source, q)
				continue
			}
			f.run(clause, "a query may run it", core.NoDoubt, f.membersAmong(source, q, false)...)
			source = f.through(source, name)
		}
	}
}
