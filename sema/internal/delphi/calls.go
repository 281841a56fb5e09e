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

// routineUse tells a call without parentheses from a routine that is taken as a value, or assigned its result
// ("Procedural Types in Statements and Expressions").
func (r *rules) routineUse(name tree.Node, b binding) (binding, core.Use) {
	whole := name.Whole()
	switch holder := whole.Parent(); {
	case name.Is(tree.Written):
		return b, core.Write
	case r.allocatedBy(name).Exists():
	case holder.Kind() == tree.Directive, holder.Kind() == tree.Pair, holder.Op() == token.At:
		return b, core.Read
	case whole.Role() != role.Callee && name.Name() != nameInherited:
		expected := r.underlying(r.expectedType(whole))
		if expected.Is(core.Function) && !r.underlying(b.typ).Is(core.Function) {
			return r.chooseForType(name, b, expected), core.Read
		}
		needsResult := whole.Role() == role.Value || whole.Role() == role.Argument
		isCallable := func(m member) bool {
			sig := r.signatureOf(m.symbol)
			return sig.required == 0 && (!needsResult || sig.result != noValue || m.Kind() == tree.Constructor || m.IsBuiltIn())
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

// passedTo returns the arguments of the call of a name.
func passedTo(name tree.Node) []tree.Node {
	if whole := name.Whole(); whole.Role() == role.Callee {
		return slices.Collect(whole.Parent().All(role.Argument))
	}
	return nil
}

// attributeConstructors returns the constructors that an attribute's arguments select.
func (r *rules) attributeConstructors(name tree.Node, class *typ) []symbol {
	arguments := passedTo(name)
	var constructors []member
	for ancestor := range r.ancestors(class) {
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

// allocatedBy returns the P of "New(P, Init)" or "Dispose(P, Done)" for the name of the method, or else none.
func (r *rules) allocatedBy(name tree.Node) tree.Node {
	if name.Role() == role.Callee {
		name = name.Parent()
	}
	callee := name.Parent().First()
	if name.Role() != role.Argument || callee.Name() != nameNew && callee.Name() != nameDispose || name == callee.Next() {
		return tree.Node{}
	}
	if b := r.bind(callee); len(b.members) == 0 || !b.members[0].IsOutside() {
		return tree.Node{}
	}
	return callee.Next()
}

// bindInherited gives a bare "inherited" the ancestor's method that has the name and parameters of the one around it
// ("Inherited").
func (r *rules) bindInherited(word tree.Node) binding {
	method := r.methodAround(word)
	l := r.newLookup(word)
	l.name = method.Name()
	method = l.site.header(method)
	if delphitree.Directive(method.Node(), nameMessage).Exists() {
		return r.bindInheritedHandler(method)
	}
	r.searchInherited(&l)
	for _, found := range l.found {
		if found.Kind().IsRoutine() && r.sameSignature(member{symbol: method}, found) {
			return binding{members: []member{found}, doubt: l.doubt, typ: r.valueOf(found)}
		}
	}
	switch found := core.Keep(append(l.found, l.skipped...), func(m member) bool { return !m.IsOutside() }); {
	case len(found) == 0:
		return binding{doubt: core.External}
	case len(l.found) == 1 && !l.outside:
		return binding{members: found, doubt: l.doubt}
	default:
		return binding{members: found, doubt: core.Misfit}
	}
}

// bindInheritedHandler goes by the message that a method handles, whatever the ancestor calls its handler
// ("Message Methods").
func (r *rules) bindInheritedHandler(method symbol) binding {
	messageOf := func(s symbol) tree.Name {
		message := delphitree.Directive(s.Node(), nameMessage).First()
		return max(message.Name(), message.LastName().Name())
	}
	for ancestor := range r.ancestors(r.parentOf(genericInstance(method.Parent()))) {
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

// callType tells a call of a routine from a cast, and from a call of a procedural value.
func (r *rules) callType(call tree.Node) *typ {
	callee := call.Child(role.Callee)
	t, b := r.typeOf(callee), r.bind(nameIn(callee))
	if b.isRoutine() && (len(r.signatureOf(b.members[0].symbol).params) > 0 || !call.Child(role.Argument).Exists()) {
		return t
	}
	switch structure := r.underlying(t); {
	case t.Is(core.Meta):
		return t.Arg(0)
	case structure.Is(core.Function):
		return structure.Result()
	case b.doubt == core.External && r.mayInferOwnType(call):
		return nil
	case b.isRoutine(), b.doubt == core.External, builtinOf(structure).class == variants:
		return t
	}
	return nil
}

// mayInferOwnType reports whether an outside method takes a value of the workspace, and its result's members are used.
// The method may be generic, and give that value's type.
func (r *rules) mayInferOwnType(call tree.Node) bool {
	holder := call.Parent().Kind()
	usesMembers := holder == tree.Member || holder == tree.With || holder == tree.Local
	if !usesMembers || call.Child(role.Callee).Kind() != tree.Member {
		return false
	}
	for argument := range call.All(role.Argument) {
		if t := r.underlying(r.typeOf(argument)); isOwn(t) && isStructure(t.Symbol) {
			return true
		}
	}
	return false
}

// parameterFor returns the type of the parameter that takes an argument, or the type that it is cast to.
func (r *rules) parameterFor(argument tree.Node) *typ {
	call := argument.Parent()
	b := r.bind(nameIn(call.Child(role.Callee)))
	if b.typ.Is(core.Meta) {
		return b.typ.Arg(0)
	}
	if len(b.members) != 1 || !b.isRoutine() {
		return nil
	}
	if b.members[0].IsBuiltIn() && b.members[0].Name() == nameExit {
		return r.resultType(functionAround(call))
	}
	params := r.signatureOf(b.members[0].symbol).params
	for candidate := range call.All(role.Argument) {
		if len(params) == 0 {
			break
		}
		if candidate == argument {
			written := r.typesAt(delphitree.TypeArguments(nameIn(call.Child(role.Callee))))
			return within(params[0].typ, b.members[0].in).Substitute(b.members[0].symbol, written)
		}
		params = params[1:]
	}
	return nil
}

// intrinsicTaking returns the name of the routine of System that has an argument, or zero.
func (r *rules) intrinsicTaking(argument tree.Node) tree.Name {
	if argument.Role() != role.Argument || argument.Parent().Kind() != tree.Call {
		return 0
	}
	b := r.bind(nameIn(argument.Parent().Child(role.Callee)))
	if !b.isRoutine() || b.members[0].File != r.units.system || b.members[0].Kind() != tree.Function {
		return 0
	}
	return b.members[0].Name()
}
