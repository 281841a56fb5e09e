package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// binding is what one written name means.
type binding struct {
	members []member
	local   tree.Node
	doubt   core.Doubt
	typ     *typ // of a routine, its result; of a type, Meta

	receiver symbol   // the class or interface through which a member is named, if that is sure
	hidden   []symbol // the members that a name which means nothing of the workspace would mean if they were visible
}

func (b *binding) isRoutine() bool { return len(b.members) > 0 && b.members[0].Kind().IsRoutine() }

func (b *binding) answer() core.Answer {
	answer := core.Answer{Targets: symbolsOf(b.members), Local: b.local, Doubt: b.doubt, Receiver: b.receiver}
	answer.Among = b.hidden
	if len(b.hidden) > 0 && b.doubt == core.External {
		answer.Doubt = core.UnseenBase
	}
	return answer
}

// Resolve answers for a name in the configured build, and adds what it means in the others.
func (r *rules) Resolve(name tree.Node) core.Answer {
	if name.Role() == role.Path && name.Parent().Kind() == tree.ImportItem {
		file := r.FileOf(name)
		answer := r.units.answerForUnits(r.units.find(file, name.Parent()))
		answer.Others = r.units.answerForUnits(r.units.findElsewhere(file, name.Parent())).Targets
		return answer
	}
	if name.Parent().Kind() == tree.Error && r.isIdleWord(name) {
		return core.Answer{Use: core.NoUse}
	}
	answer := r.answerInAllBuilds(name)
	if answer.Doubt == core.UnknownReceiver && answer.Exists() {
		// A subject of "with" that is not known may have a member of that name.
		r.Assume(core.UnknownReceiver)
	}
	if name.Is(delphitree.Requalified) {
		r.Assume(core.OtherBuild)
	}
	return answer
}

// answerFor binds a name, and says what is done with it where the shape of the tree does not.
func (r *rules) answerFor(name tree.Node) core.Answer {
	b := r.bind(name)
	if b.typ.Is(unitForm) {
		return r.unitAnswer(name, b.typ)
	}
	use := core.UseFromSyntax
	switch {
	case b.isRoutine():
		b, use = r.routineUse(name, b)
	case len(b.members) > 0:
		use = r.useOf(name, b)
	}
	answer := b.answer().As(use)
	if r.SeeksWays {
		answer.Direct = b.isRoutine() && r.isBoundStatically(name)
		answer.Inert = isOnlyNamed(name)
		answer.HandedOn = answer.First().Kind() == tree.Class && r.isValue(name.Whole())
	}
	answer.Invokes = r.accessorsAt(name, b.members)
	if isAttribute(name) {
		answer.Invokes = r.attributeConstructors(name, b.typ.Arg(0))
	}
	if name.Is(tree.Doubtful) {
		// In assembler, the name may be one of the assembler's own.
		answer = answer.Doubting(core.Dynamic)
		if answer.Doubt == core.NotFound {
			answer.Use = core.NoUse
		}
	}
	return answer
}

// useOf tells what is done with a property or class.
func (r *rules) useOf(name tree.Node, b binding) core.Use {
	switch first := b.members[0]; {
	case first.Kind() == tree.Property && slices.Contains(specifiersAt(r.accessOf(name, first)), nameWrite):
		return core.Write
	case first.Kind() == tree.Class && r.callsInheritedConstructor(name.Whole(), first.symbol):
		return core.Construct
	}
	return core.UseFromSyntax
}

// callsInheritedConstructor reports whether a class is made there, with no use of a constructor of its own.
func (r *rules) callsInheritedConstructor(written tree.Node, class symbol) bool {
	if written.Role() != role.Receiver || written.Parent().Kind() != tree.Member || namesType(written) {
		return false
	}
	callee := written.Parent().Child(role.Member)
	if b := r.bind(callee); len(b.members) > 0 {
		return b.members[0].Kind() == tree.Constructor && b.members[0].Parent() != class
	}
	return callee.Name() == nameCreate
}

// isBoundStatically reports whether a method is named after "inherited" or a class's name, so that no override runs.
func (r *rules) isBoundStatically(name tree.Node) bool {
	if name.Role() != role.Member {
		return name.Name() == nameInherited
	}
	receiver := name.Parent().First()
	t := r.typeOf(receiver)
	return receiver.Name() == nameInherited || t.Is(core.Meta) && t.Arg(0).Is(core.Named)
}

// isOnlyNamed reports whether a name is the accessor of a property, or a side of a method resolution clause.
func isOnlyNamed(name tree.Node) bool {
	holder := name.Whole().Parent()
	isAccessor := holder.Kind() == tree.Directive && (holder.Name() == nameRead || holder.Name() == nameWrite)
	return isAccessor || holder.Kind() == tree.Pair
}

// attributeConstructors returns the constructors that an attribute's arguments select.
func (r *rules) attributeConstructors(name tree.Node, class *typ) []symbol {
	if !class.Is(core.Named) {
		return nil
	}
	var arguments []tree.Node
	if whole := name.Whole(); whole.Role() == role.Callee {
		arguments = slices.Collect(whole.Parent().All(role.Argument))
	}
	var constructors []member
	for ancestor := range r.lineage(class) {
		if !isOwn(ancestor) {
			break
		}
		for s := range ancestor.Symbol.Children() {
			if s.Kind() == tree.Constructor && !s.Has(mod.Static) {
				constructors = append(constructors, member{s, ancestor})
			}
		}
	}
	chosen := r.best(constructors, r.argumentsAt(arguments), nil)
	if len(chosen) == 0 && len(arguments) > 0 {
		return symbolsOf(constructors)
	}
	return symbolsOf(membersOf(chosen))
}

// isIdleWord reports whether a word in inactive text that did not parse can be no use of a declaration: none has its name,
// or it lies in a file that is included several times, each for another of its parts.
func (r *rules) isIdleWord(word tree.Node) bool {
	if !r.layoutOf(word).inactive[word.Index()] {
		return false
	}
	if fragment := word.File().FragmentAt(word.Span().Start); fragment != nil {
		splices := core.Keep(word.File().Includes, func(i tree.Include) bool { return i.Path == fragment.Path && !i.Inactive })
		if len(splices) > 1 {
			return true
		}
	}
	return len(r.Named(tree.Delphi, word.Name())) == 0
}

// unitAnswer gives a unit to the last part of its name. The parts before it name nothing.
func (r *rules) unitAnswer(name tree.Node, prefix *typ) core.Answer {
	if prefix.Index > 1 {
		return core.Answer{Use: core.NoUse}
	}
	return r.units.answerForUnits(r.filesOf(r.layoutOf(name), prefix)).As(core.Read)
}

func (r *rules) bind(name tree.Node) binding {
	return r.bindings.Get(r.Resolver, name, func() binding {
		parent := name.Parent()
		switch {
		case name.Kind() != tree.Ident, parent.Kind() == tree.Error:
			return binding{doubt: core.UnknownReceiver}
		case name.Role() == role.Member:
			return r.bindMember(name)
		case name.Role() == role.Label && parent.Child(role.Value).Exists():
			return r.bindField(name)
		case name.Name() == nameInherited:
			return r.bindInherited(name)
		case r.allocatedBy(name).Exists():
			return r.bindAllocator(name)
		}
		return r.bindUnqualified(name)
	})
}

// bindUnqualified takes the names of used units to be declared in the unit that uses them.
func (r *rules) bindUnqualified(name tree.Node) binding {
	q := r.newQuery(name)
	if isAttribute(name) {
		if suffixed, found := r.bindAttribute(q, r.searchScopes); found {
			return suffixed
		}
	}
	if !r.searchFile(&q) {
		if name.Role() == role.Receiver && !q.exists() {
			if prefix := r.unitPrefix(&q); prefix != nil {
				return binding{typ: prefix}
			}
		}
		r.searchUsedUnits(&q)
	}
	if q.name == nameResult && !q.typesOnly && (!q.exists() || len(q.found) > 0 && q.found[0].in == nil) {
		if function := functionAround(name); function.Exists() {
			return binding{local: function, doubt: q.doubt, typ: r.resultType(function)}
		}
	}
	return r.settle(&q, r.searchScopes)
}

func (r *rules) bindMember(name tree.Node) binding {
	receiver := name.Parent().Child(role.Receiver)
	t := r.typeOf(receiver)
	if t.Is(unitForm) && t.Index > 1 {
		return binding{typ: core.NewType(typ{Form: unitForm, Index: t.Index - 1, Name: t.Name})}
	}
	q := r.newQuery(name)
	search := func(q *query) { r.searchReceiver(q, receiver) }
	if isAttribute(name) {
		if suffixed, found := r.bindAttribute(q, search); found {
			return suffixed
		}
	}
	search(&q)
	q.outside = q.outside || r.mayHaveUnseenMembers(t)
	b := r.settle(&q, search)
	// A dynamic array has a constructor that nothing declares, and an unknown class is likely to have one.
	isConstructor := len(b.members) > 0 && b.members[0].Kind() == tree.Constructor || b.doubt == core.External && q.name == nameCreate
	if isConstructor && t != nil {
		b.typ = r.instanceOf(t)
	}
	return b
}

// mayHaveUnseenMembers holds unless t is a type of the workspace whose ancestors are there too, or are TObject.
func (r *rules) mayHaveUnseenMembers(t *typ) bool {
	if t.Is(core.Meta) {
		t = t.Arg(0)
	}
	last := t
	for ancestor := range r.lineage(t) {
		if last = ancestor; ancestor.Is(core.Named) && ancestor.Symbol.InModel() {
			return ancestor == t || ancestor.Symbol.Name() != nameObjectType
		}
	}
	return last != nil && !last.Is(core.Named) && !last.Is(unitForm)
}

func (r *rules) instanceOf(receiver *typ) *typ {
	if t := r.underlying(receiver); t.Is(core.Meta) || t.Is(classReference) {
		return t.Arg(0)
	}
	return receiver
}

func isAttribute(name tree.Node) bool {
	whole := name.Whole()
	if whole.Role() == role.Callee {
		whole = whole.Parent()
	}
	return whole.Parent().Kind() == tree.Attribute
}

// bindAttribute tries the name with the suffix that an attribute may leave out.
func (r *rules) bindAttribute(q query, search func(*query)) (binding, bool) {
	q.name, q.typesOnly = nameOf(q.at.Text()+attributeSuffix), true
	if search(&q); !q.exists() {
		return binding{}, false
	}
	return r.settle(&q, search), true
}

const attributeSuffix = "Attribute"

// allocatedBy returns the P of "New(P, Init)" or "Dispose(P, Done)" for the name of the method, or else none.
func (r *rules) allocatedBy(name tree.Node) tree.Node {
	if name.Role() == role.Callee {
		name = name.Parent()
	}
	callee := name.Parent().First()
	if name.Role() != role.Argument || callee.Name() != nameNew && callee.Name() != nameDispose || name == callee.Next() {
		return tree.Node{}
	}
	if b := r.bind(callee); len(b.members) == 0 || !b.members[0].InModel() {
		return tree.Node{}
	}
	return callee.Next()
}

// bindAllocator finds the constructor or destructor of the object that a pointer points to ("Object Types").
func (r *rules) bindAllocator(name tree.Node) binding {
	q := r.newQuery(name)
	search := func(q *query) { r.searchType(q, r.typeOf(r.allocatedBy(name))) }
	search(&q)
	return r.settle(&q, search)
}

// bindField finds the field that a record constant names.
func (r *rules) bindField(label tree.Node) binding {
	q := r.newQuery(label)
	search := func(q *query) { r.searchType(q, r.expectedType(label.Parent().Parent())) }
	search(&q)
	return r.settle(&q, search)
}

// bindInherited gives a bare "inherited" the ancestor's method that has the name and parameters of the one around it.
func (r *rules) bindInherited(word tree.Node) binding {
	method := r.methodAround(word)
	q := r.newQuery(word)
	q.name, method = method.Name(), q.site.header(method)
	if delphitree.Directive(method.Node(), nameMessage).Exists() {
		return r.bindInheritedHandler(method)
	}
	r.searchInherited(&q)
	for _, found := range q.found {
		if found.Kind().IsRoutine() && r.sameSignature(member{symbol: method}, found) {
			return binding{members: []member{found}, doubt: q.doubt, typ: r.valueOf(found)}
		}
	}
	switch found := core.Keep(append(q.found, q.skipped...), func(m member) bool { return !m.InModel() }); {
	case len(found) == 0:
		return binding{doubt: core.External}
	case len(q.found) == 1 && !q.outside:
		return binding{members: found, doubt: q.doubt}
	default:
		return binding{members: found, doubt: core.Misfit}
	}
}

// bindInheritedHandler goes by the message that a method handles, whatever the ancestor calls its handler.
func (r *rules) bindInheritedHandler(method symbol) binding {
	messageOf := func(s symbol) tree.Name {
		message := delphitree.Directive(s.Node(), nameMessage).First()
		return max(message.Name(), message.LastName().Name())
	}
	for ancestor := range r.lineage(r.parentOf(genericInstance(method.Parent()))) {
		if !ancestor.Is(core.Named) {
			break
		}
		for s := range ancestor.Symbol.Children() {
			if message := messageOf(s); message != 0 && message == messageOf(method) && !s.Decl().Inactive {
				return binding{members: []member{{s, ancestor}}}
			}
		}
	}
	return binding{doubt: core.External}
}

// settle turns what a search found into a binding. If it found nothing, search is made again in inactive code.
func (r *rules) settle(q *query, search func(*query)) binding {
	switch {
	case q.exists() && len(q.helped) > 0:
		q.doubting(core.UnknownReceiver)
	case q.exists():
	case len(q.skipped) > 0:
		q.found = q.skipped
	case len(q.helped) > 0:
		q.found = q.helped
		q.doubting(core.UnseenBase)
	case !q.inactive && (!q.outside || q.site.lacksInclude()):
		q.inactive = true
		search(q)
		if q.exists() {
			q.doubting(core.InactiveCode)
		}
	}
	switch {
	case q.local.Exists():
		return binding{local: q.local, doubt: q.doubt, typ: r.localType(q.local)}
	case len(q.found) > 0:
		return r.choose(q)
	case q.doubt == core.UnknownReceiver:
		return binding{doubt: q.doubt}
	case q.outside && q.typesOnly:
		outside := core.NewType(typ{Form: core.Outside, Name: q.name, Args: r.typesAt(delphitree.TypeArguments(q.at))})
		return binding{doubt: core.External, typ: core.TypeOf(core.Meta, outside)}
	case q.outside:
		return binding{doubt: core.External, typ: r.outsideValue(q), hidden: q.hidden}
	}
	return binding{doubt: core.NotFound, hidden: q.hidden}
}

// outsideValue is the type of an outside name. A member of an outside generic may have a type of the workspace,
// so only what does not come from one is known to be outside too.
func (r *rules) outsideValue(q *query) *typ {
	if generic := delphitree.TypeArguments(q.at); generic.Exists() {
		if q.at.Role() == role.Member {
			return nil
		}
		return core.TypeOf(core.Meta, core.NewType(typ{Form: core.Outside, Name: q.name, Args: r.typesAt(generic)}))
	}
	var receiver *typ
	if q.at.Role() == role.Member {
		receiver = r.instanceOf(r.typeOf(q.at.Parent().Child(role.Receiver)))
	} else if method := r.methodAround(q.at); !method.IsFile() {
		receiver = r.selfType(q.site.ownerOf(method))
	}
	return r.outsideMemberOf(receiver)
}

// outsideMemberOf returns the type of a member that a value has from outside the workspace.
func (r *rules) outsideMemberOf(receiver *typ) *typ {
	for ancestor := range r.lineage(receiver) {
		if ancestor != nil && len(ancestor.Args) > 0 {
			return nil
		}
	}
	return anyOutside
}

func (u *unit) lacksInclude() bool {
	return slices.ContainsFunc(u.file.Outline.Includes, func(i tree.Include) bool { return i.Path == "" && !i.Inactive })
}

// header returns the declaration that stands for a routine in its scope.
func (x *index) header(routine symbol) symbol {
	if routine.IsFile() {
		return routine
	}
	for _, entry := range x.declared(x.ownerOf(routine), routine.Name()) {
		if x.first(entry) == x.first(routine) {
			return entry
		}
	}
	return routine
}

// doubtOf returns the doubt about the last name in a designator, which passes to the members reached through it.
func (r *rules) doubtOf(designator tree.Node) core.Doubt {
	for range maxQualifiers {
		if name := designator.LastName(); name.Exists() {
			if b := r.bind(name); b.doubt != core.External && !b.isRoutine() || b.doubt == core.InactiveCode {
				return b.doubt
			}
			break
		}
		designator = designator.First()
	}
	return core.NoDoubt
}

// routineUse tells a call without parentheses from a routine that is taken as a value, or assigned its result.
func (r *rules) routineUse(name tree.Node, b binding) (binding, core.Use) {
	whole := name.Whole()
	switch holder := whole.Parent(); {
	case name.Is(tree.Written):
		return b, core.Write
	case r.allocatedBy(name).Exists():
	case holder.Kind() == tree.Directive, holder.Kind() == tree.Pair, holder.Op() == token.At:
		return b, core.Read
	case whole.Role() != role.Callee && name.Name() != nameInherited:
		if expected := r.underlying(r.expectedType(whole)); expected.Is(core.Function) && !r.underlying(b.typ).Is(core.Function) {
			return r.chooseForType(name, b, expected), core.Read
		}
		needsResult := whole.Role() == role.Value || whole.Role() == role.Argument
		isCallable := func(m member) bool {
			sig := r.signatureOf(m.symbol)
			return sig.required == 0 && (!needsResult || sig.result != noValue || m.Kind() == tree.Constructor || m.InModel())
		}
		if !slices.ContainsFunc(b.members, isCallable) {
			return b, core.Read
		}
	}
	if b.members[0].Kind() == tree.Constructor {
		return b, core.Construct
	}
	return b, core.Call
}

// functionAround returns the nearest routine or anonymous method around n that has a result.
func functionAround(n tree.Node) tree.Node {
	for {
		n = n.TopOfChain().Ancestor(tree.Function, tree.Method, tree.Operator, tree.Lambda)
		if !n.Exists() || n.Child(role.Type).Exists() || n.Modifiers().Has(mod.Implementation) {
			return n
		}
	}
}
