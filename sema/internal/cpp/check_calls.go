package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// checkCall reports arguments that fit none of the functions of a name.
func (r *rules) checkCall(name tree.Node, found binding) core.Finding {
	call := callOf(name.Whole())
	switch {
	case !call.Exists() || len(found.symbols) > maxOverloads || found.namesType() || call.Role() == role.Init,
		found.first().Kind() == tree.Operator:
		return core.Finding{}
	case !r.callsByName(name.Whole(), found):
		return r.checkObjectCall(name, call)
	}
	overloads, in := r.overloadsIn(nil, found), r.invocationOf(call)
	at := r.lookupAt(name)
	if found.in == nil && isUnqualified(name.Whole()) {
		overloads = r.associated(overloads, name.Name(), in.args, &at)
	}
	finding := r.checkArguments(name, call, overloads, in)
	if !finding.Exists() || found.in != nil && !r.isWhole(found.in.Symbol) ||
		found.in == nil && r.mayHaveUnseenOverloads(name, overloads, in.args) {
		return core.Finding{}
	}
	return finding
}

// checkObjectCall does so for an object that has call operators ([over.call.object]).
func (r *rules) checkObjectCall(name, call tree.Node) core.Finding {
	object := r.valueOf(name.Whole())
	converts := func(body *core.Type) bool { return len(r.specialMembersOf(body.Symbol).conversions) > 0 }
	if !r.isClosed(object.t) || slices.ContainsFunc(r.ancestors(object.t), converts) {
		return core.Finding{}
	}
	overloads := r.overloadsIn(nil, r.memberNamed(object.t, nameCall))
	return r.checkArguments(name, call, overloads, invocation{object: object, args: r.argumentsOf(call)})
}

// checkResult reports a call whose result cannot be what its place needs: a variable's value, a result or a condition.
func (r *rules) checkResult(name tree.Node, answer core.Answer) core.Finding {
	call := callOf(name.Whole())
	if !call.Exists() || !isProvenOwn(answer) || !isRoutine(answer.First()) || isC(r.FileOf(name)) {
		return core.Finding{}
	}
	holder := call.Parent()
	isCondition := holder.Op() == token.Bang || holder.Kind() == tree.If && call.Role() == role.Condition
	var wanted *core.Type
	switch {
	case holder.Kind() == tree.Local && call.Role() == role.Value, holder.Kind() == tree.Return:
		wanted = r.expected(call)
	case isCondition && isVoid(r.valueOf(call).t):
		wanted = boolType
	}
	if wanted == nil || isVoid(wanted) || !r.isMisfit(r.valueOf(call), wanted, call) || isInTemplate(name) {
		return core.Finding{}
	}
	spell := core.Notation(r.notation).Spell
	return core.Findingf(core.SignatureMismatch, name, "%s gives %s, not %s", name.Text(), spell(r.valueOf(call).t),
		spell(wanted)).Against(answer.First())
}

// checkAssignment reports a value that a variable cannot be given, unless its class has operators for that.
func (r *rules) checkAssignment(name tree.Node, found binding) core.Finding {
	target := name.Whole()
	assignment := target.Parent()
	if assignment.Op() != token.Assign || assignment.Kind() != tree.Assign || target.Role() != role.Target ||
		isC(r.FileOf(name)) || isInTemplate(name) {
		return core.Finding{}
	}
	t, v := r.valueOf(target).t, r.valueOf(assignment.Child(role.Value))
	if !r.isPlain(t) || r.memberNamed(t, nameAssign).exists() || isString(t) || !r.isMisfit(v, t, name) {
		return core.Finding{}
	}
	spell := core.Notation(r.notation).Spell
	return core.Findingf(core.SignatureMismatch, name, "%s takes %s, not %s", name.Text(), spell(t), spell(v.t)).
		Against(found.first())
}

// mayHaveUnseenOverloads reports whether a call of a free function may mean one that is not among those found.
// Outside headers add to the global namespace, and to those of their own types.
func (r *rules) mayHaveUnseenOverloads(name tree.Node, overloads []overload, args []value) bool {
	at, isPlain := r.lookupAt(name), isUnqualified(name.Whole())
	absent, inner := r.absenceAt(at.file), r.enclosingNamespace(at.inside)
	isRooted := name.Role() == role.Member && !name.Parent().Child(role.Receiver).Exists()
	isGlobal := slices.ContainsFunc(overloads, func(o overload) bool {
		home := r.home(o.Symbol)
		return home == r.global || isPlain && !home.encloses(inner) || isRooted
	})
	leadsOutside := isPlain && slices.ContainsFunc(args, func(v value) bool { return mayBeOutside(v.t) })
	isOpen := isGlobal && len(absent.libraries) > 0 ||
		isPlain && absent.isForeign() && slices.ContainsFunc(args, r.mayLeadToUnseen)
	isTaken := at.sight.outside && r.mayBeStandardFunction(name.Name()) ||
		len(absent.libraries) > 0 && customizationPoints[name.Name()]
	block := blockAround(overloads[0].Symbol)
	switch {
	case isOpen, isTaken && (isGlobal || leadsOutside),
		isPlain && slices.ContainsFunc(args, isGenericValue):
		return true
	case !isGlobal && (r.isLibraryNamespace(block, at.file) || !isPlain && r.mayBeOpenedOutside(block, at.file)):
		return true
	case absent.isForeign() || !r.isSelfContained(at.file):
		at.reach = anywhere
	case !leadsOutside:
		return false
	}
	return r.mayBeAssociated(name, overloads, len(args), &at)
}

// mayLeadToUnseen reports whether an argument may bring in a namespace to which unseen headers add
// ([basic.lookup.argdep]). A template there can take any type.
func (r *rules) mayLeadToUnseen(v value) bool {
	isOpen := func(class *core.Type) bool {
		return r.enclosingNamespace(class.Symbol) == r.global || len(r.outsideBases(class)) > 0
	}
	return v.t == nil || isUnseen(v.t) || slices.ContainsFunc(r.associatedClasses(nil, v.t), isOpen)
}

func isUnseen(t *core.Type) bool {
	return t.Is(core.Outside) || t != nil && slices.ContainsFunc(t.Args, isUnseen)
}

func isGenericValue(v value) bool { return v.t.IsGeneric() }

func mayBeOutside(t *core.Type) bool {
	return t == nil || t.Is(core.Outside) || symbolOf(t).IsOutside() || slices.ContainsFunc(t.Args, mayBeOutside)
}

// checkConstruction reports an object of an abstract class, and arguments that fit no constructor.
func (r *rules) checkConstruction(name tree.Node, found binding) core.Finding {
	var t *core.Type
	arguments, constructs := r.constructionAt(name.Whole())
	isInitializer := arguments.Role() == role.Init && arguments.Parent().Kind() == tree.Constructor
	switch {
	case !constructs, arguments.Role() == role.Argument && arguments.Parent().Kind() == tree.Generic:
		// As a template's argument, "T(U)" is the type of a function.
	case found.namesType():
		t = r.typeOf(name.Whole())
	case isInitializer:
		t = r.variableType(found)
	}
	if !isDefinedClass(t) {
		return core.Finding{}
	}
	if pure := r.unimplemented(t); pure.Exists() && !isInitializer && !name.Ancestor(tree.OtherType).Exists() {
		return core.Findingf(core.MissingMember, name, "%s is abstract: it does not implement %s", t.Symbol.Text(),
			pure.Text()).Against(pure)
	}
	chosen, args := r.construct(t, arguments), r.argumentsOf(arguments)
	isBraced := arguments.Kind() == tree.Initializer || arguments.Op() == token.LBrace
	switch {
	case chosen.doubt != core.Misfit || !r.isWhole(t.Symbol) || len(r.specialMembersOf(t.Symbol).inheritsFrom) > 0,
		isBraced && slices.ContainsFunc(chosen.misfits, r.takesList),
		len(args) == 1 && fitOf(r.convert(args[0], t, true)) != core.No,
		len(args) == 1 && isClassType(args[0].t) && r.convertsExplicitly(args[0].t):
		return core.Finding{}
	}
	return r.checkArguments(name, arguments, chosen.misfits, invocation{args: args})
}

// unimplemented returns a pure virtual function that nothing in a class overrides, or none ([class.abstract]).
func (r *rules) unimplemented(t *core.Type) core.Symbol {
	bodies := r.ancestors(t)
	for _, base := range bodies {
		for pure := range base.Symbol.Children() {
			// Every class has a destructor, and a conversion or a pack may be spelled in another way.
			if !pure.Has(mod.Abstract) || !isRoutine(pure) || pure.Decl().Inactive || isUndecided(pure.Node()) ||
				pure.Kind() == tree.Destructor && base != bodies[0] || isConversion(pure) || r.signatureOf(pure).open {
				continue
			}
			search := overrideSearch{instantiation: r.instantiation(), function: pure}
			overrides := func(body *core.Type) bool {
				return search.matchIn(body).Exists() && search.asBase(base, body.Symbol).Type == nil
			}
			if !slices.ContainsFunc(bodies, overrides) && !t.IsGeneric() && r.isClosed(t) {
				return pure
			}
		}
	}
	return core.Symbol{}
}
