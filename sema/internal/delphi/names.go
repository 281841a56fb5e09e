package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// binding is what one written name means. Every name has one, so it is kept small.
type binding struct {
	members  []member
	local    tree.Node
	doubt    core.Doubt
	isFixed  bool      // its members are the same in every build, though its type may not be
	typ      *typ      // of a routine, its result; of a type, Meta
	receiver *typ      // the class or interface through which a member is named, if that is sure
	hidden   *[]symbol // what a name that has no members would mean if it were visible
}

func (b *binding) isRoutine() bool { return len(b.members) > 0 && b.members[0].Kind().IsRoutine() }

func (b *binding) answer() core.Answer {
	answer := core.Answer{Targets: symbolsOf(b.members), Local: b.local, Doubt: b.doubt}
	if b.receiver != nil {
		answer.Receiver = b.receiver.Symbol
	}
	if b.hidden != nil {
		answer.Among = *b.hidden
	}
	if b.hidden != nil && b.doubt == core.External {
		answer.Doubt = core.UnseenBase
	}
	return answer
}

// Resolve answers for a name in the configured build, and adds what it means in the others.
func (r *rules) Resolve(name tree.Node) core.Answer {
	if name.File().Form != nil {
		return r.resolveInForm(name)
	}
	if name.Role() == role.Path && name.Parent().Kind() == tree.ImportItem {
		file := r.FileOf(name)
		answer := r.units.answerForUnits(r.units.find(file, name.Parent()))
		if r.SeeksWays {
			answer.Others = r.units.answerForUnits(r.units.findElsewhere(file, name.Parent())).Targets
		}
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
	if answer.Doubt == core.External && !answer.Exists() && isInStrayBody(name) {
		return core.Unresolved(core.NotFound)
	}
	return answer
}

// isInStrayBody reports whether a name stands in an inactive body whose heading is not known, and may be a method's.
func isInStrayBody(name tree.Node) bool {
	branch := name.Ancestor(tree.Inactive)
	if !branch.Exists() || name.Role() == role.Member || name.Ancestor(routineKinds...).Exists() {
		return false
	}
	for body := range branch.All(role.Body) {
		if body.Holds(name) {
			return true
		}
	}
	return false
}

var routineKinds = []tree.Kind{tree.Function, tree.Method, tree.Constructor, tree.Destructor, tree.Operator}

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

// isIdleWord reports whether a word in inactive text that did not parse can be no use of a declaration:
// none has its name, or it lies in a file that is included several times, each for another of its parts.
func (r *rules) isIdleWord(word tree.Node) bool {
	if !r.layoutOf(word).inactive[word.Index()] {
		return false
	}
	if fragment := word.File().FragmentAt(word.Span().Start); fragment != nil {
		splices := func(i tree.Include) bool { return i.Path == fragment.Path && !i.Inactive }
		if len(core.Keep(word.File().Includes, splices)) > 1 {
			return true
		}
	}
	return len(r.Named(tree.Delphi, word.Name())) == 0
}

func (r *rules) bind(name tree.Node) binding {
	return r.bindings.Get(r.Resolver, name, func() binding {
		parent := name.Parent()
		switch {
		case name.Kind() != tree.Ident, parent.Kind() == tree.Error:
			return binding{doubt: core.UnknownReceiver}
		case name.File().Form != nil:
			return r.bindInForm(name)
		case name.Role() == role.Member:
			return r.bindMember(name)
		case name.Role() == role.Label && parent.Child(role.Value).Exists():
			return r.bindIn(r.expectedType(parent.Parent()), name)
		case name.Name() == nameInherited:
			return r.bindInherited(name)
		case r.allocatedBy(name).Exists():
			return r.bindIn(r.typeOf(r.allocatedBy(name)), name)
		}
		return r.bindUnqualified(name)
	})
}

// bindUnqualified takes the names of used units to be declared in the unit that uses them.
func (r *rules) bindUnqualified(name tree.Node) binding {
	l := r.newLookup(name)
	if isAttribute(name) {
		if suffixed, found := r.bindAttribute(l, r.searchScopes); found {
			return suffixed
		}
	}
	if !r.searchFile(&l) {
		if name.Role() == role.Receiver && !l.exists() {
			if prefix := r.unitPrefix(&l); prefix != nil {
				return binding{typ: prefix}
			}
		}
		r.searchUsedUnits(&l)
	}
	if l.name == nameResult && !l.typesOnly && (!l.exists() || len(l.found) > 0 && l.found[0].in == nil) {
		if function := functionAround(name); function.Exists() {
			return binding{local: function, doubt: l.doubt, typ: r.resultType(function)}
		}
	}
	return r.bindingOf(&l, r.searchScopes)
}

func (r *rules) bindMember(name tree.Node) binding {
	receiver := name.Parent().Child(role.Receiver)
	t := r.typeOf(receiver)
	if t.Is(unitForm) && t.Index > 1 {
		return binding{typ: core.NewType(typ{Form: unitForm, Index: t.Index - 1, Name: t.Name})}
	}
	l := r.newLookup(name)
	search := func(l *lookup) { r.searchReceiver(l, receiver) }
	if isAttribute(name) {
		if suffixed, found := r.bindAttribute(l, search); found {
			return suffixed
		}
	}
	search(&l)
	l.outside = l.outside || r.mayHaveUnseenMembers(t)
	b := r.bindingOf(&l, search)
	// A dynamic array has a constructor that nothing declares, and an unknown class is likely to have one.
	isOutsideCreate := b.doubt == core.External && l.name == nameCreate
	if t != nil && (isOutsideCreate || len(b.members) > 0 && isConstructor(b.members[0].symbol)) {
		b.typ = r.instanceOf(t)
	}
	return b
}

func isAttribute(name tree.Node) bool {
	whole := name.Whole()
	if whole.Role() == role.Callee {
		whole = whole.Parent()
	}
	return whole.Parent().Kind() == tree.Attribute
}

// bindAttribute tries the name with the suffix that an attribute may leave out.
func (r *rules) bindAttribute(l lookup, search func(*lookup)) (binding, bool) {
	l.name = nameOf(l.at.Text() + attributeSuffix)
	l.typesOnly = true
	search(&l)
	if !l.exists() {
		return binding{}, false
	}
	return r.bindingOf(&l, search), true
}

const attributeSuffix = "Attribute"

// bindIn finds a member that is named with no receiver: a field in a record constant, or the constructor or destructor
// of the object that a pointer points to ("Object Types").
func (r *rules) bindIn(t *typ, name tree.Node) binding {
	l := r.newLookup(name)
	search := func(l *lookup) { r.searchType(l, t) }
	search(&l)
	return r.bindingOf(&l, search)
}

// bindingOf turns what a search found into a binding. If it found nothing, search is made again in inactive code.
func (r *rules) bindingOf(l *lookup, search func(*lookup)) binding {
	switch {
	case l.exists() && len(l.helped) > 0:
		l.doubting(core.UnknownReceiver)
	case l.exists():
	case len(l.skipped) > 0:
		l.found = l.skipped
	case len(l.helped) > 0:
		l.found = l.helped
		l.doubting(core.UnseenBase)
	case !l.inactive && (!l.outside || l.site.lacksInclude()):
		l.inactive = true
		search(l)
		if l.exists() {
			l.doubting(core.InactiveCode)
		}
	}
	switch {
	case l.local.Exists():
		return binding{local: l.local, doubt: l.doubt, typ: r.localType(l.local)}
	case len(l.found) > 0:
		isFixed := len(l.found) == 1 && r.Assumed() != core.OtherBuild
		b := r.choose(l)
		b.isFixed = isFixed
		return b
	case l.doubt == core.UnknownReceiver:
		return binding{doubt: l.doubt}
	case l.outside && l.typesOnly:
		outside := core.NewType(typ{Form: core.Outside, Name: l.name, Args: r.typesAt(delphitree.TypeArguments(l.at))})
		return binding{doubt: core.External, typ: core.TypeOf(core.Meta, outside)}
	case l.outside:
		return binding{doubt: core.External, typ: r.outsideValue(l), hidden: l.hidden}
	}
	return binding{doubt: core.NotFound, hidden: l.hidden}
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

// functionAround returns the nearest routine or anonymous method around n that has a result.
func functionAround(n tree.Node) tree.Node {
	for {
		n = n.TopOfChain().Ancestor(tree.Function, tree.Method, tree.Operator, tree.Lambda)
		if !n.Exists() || n.Child(role.Type).Exists() || n.Modifiers().Has(mod.Implementation) {
			return n
		}
	}
}
