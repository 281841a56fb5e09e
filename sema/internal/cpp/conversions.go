package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// cost ranks an implicit conversion; less is better.
type cost uint8

const (
	exact         cost = 0
	qualification cost = 1
	toUnderlying  cost = 2
	promotion     cost = 3
	standard      cost = 4 // a base costs more the further it is
	derivedToBase cost = 90
	toVoidPointer cost = 91
	pointerToBool cost = 92
	userDefined   cost = 100
	ellipsis      cost = 200
	impossible    cost = 255
)

// conversion is the passing of one argument. Where a type is not known, its cost is known only within bounds.
type conversion struct {
	best, worst cost
	to          *core.Type // the parameter
	from        value
}

var unknownConversion = conversion{best: exact, worst: impossible}

func costing(c cost) conversion { return conversion{best: c, worst: c} }

// atBest returns a conversion that may not exist.
func atBest(c cost) conversion { return conversion{best: c, worst: impossible} }

func costingIf(fit core.Fit, c cost) conversion {
	return [...]conversion{core.No: costing(impossible), core.Maybe: atBest(c), core.Yes: costing(c)}[fit]
}

type verdict uint8

const (
	worse verdict = iota // or not known
	noWorse
	superior
)

func compare(a, b conversion) verdict {
	x, y := withoutReference(a.to), withoutReference(b.to)
	if x != nil && core.Equal(x.WithModifiers(0), y.WithModifiers(0)) && wellFormed(x) == core.Yes {
		return compareBindings(a, b)
	}
	switch {
	case a.worst < b.best:
		return superior
	case a.worst == b.best:
		return noWorse
	}
	return worse
}

// compareBindings ranks two ways to take one type: an rvalue prefers "&&", and any value
// the fewest qualifiers ([over.ics.rank]).
func compareBindings(a, b conversion) verdict {
	x, y := qualifiersOf(a.to.Arg(0)), qualifiersOf(b.to.Arg(0))
	switch {
	case !a.to.Is(core.Reference) || !b.to.Is(core.Reference), a.to.Index == b.to.Index && x == y:
		return noWorse
	case a.from.t == nil || isDependent(a.from.t):
		return worse
	case a.to.Index != b.to.Index && isRValueReference(a.to), a.to.Index == b.to.Index && x&y == x:
		return superior
	}
	return worse
}

// objectConversion passes the object of a call to a member function. Its type is the same
// for every overload ([over.match.funcs]).
func objectConversion(object value, member overload) conversion {
	if object.t == nil || member.in == nil || member.Has(mod.Static|mod.Friend) || member.Kind() == tree.Constructor {
		return costing(exact)
	}
	allowed := member.Decl().Modifiers & qualifiers
	if member.Node().Child(role.Param).Modifiers().Has(mod.This) {
		return atBest(exact)
	}
	if qualifiersOf(object.t)&^allowed != 0 || member.Has(mod.RValue) && object.lvalue ||
		member.Has(mod.Ref) && !object.lvalue && allowed == 0 {
		return costing(impossible)
	}
	return conversion{to: referenceTo(voidType.WithModifiers(allowed), member.Has(mod.RValue)), from: object}
}

// convert ranks the passing of a value for a parameter. Constructors and conversion
// functions count only if user is set.
func (r *rules) convert(v value, param *core.Type, user bool) conversion {
	c := r.convertValue(v, withoutReference(param), user)
	c.to, c.from = param, v
	if !param.Is(core.Reference) || v.t == nil || isDependent(v.t) || param.Arg(0) == nil || isDependent(param.Arg(0)) {
		return c
	}
	to := param.Arg(0)
	direct := r.same(v.t.WithModifiers(0), to.WithModifiers(0)) == core.Yes || v.t.Is(core.Array) && to.Is(core.Array) ||
		isClassType(v.t) && c.worst <= derivedToBase
	switch {
	case direct && qualifiersOf(v.t)&^qualifiersOf(to) != 0,
		direct && isRValueReference(param) && v.lvalue && !v.t.Is(core.Function):
		return costing(impossible)
	case isRValueReference(param) || qualifiersOf(to).Has(mod.Const) || direct && v.lvalue:
		return c
	case !v.lvalue && !isClassType(v.t), direct:
		return costing(impossible)
	case c.worst == impossible, isClassType(v.t) && r.convertible(v.t, to.WithModifiers(0)) != core.No:
		c.worst = impossible
		return c
	}
	return costing(impossible)
}

func (r *rules) convertValue(v value, to *core.Type, user bool) conversion {
	from := v.t
	if !to.Is(core.Array) && !to.Is(core.Function) {
		from = decay(from)
	}
	to = to.WithModifiers(0)
	switch {
	case hasPlaceholder(to) && to.Is(core.Parameter):
		return costing(exact)
	case from.Is(bracesForm):
		return r.convertList(from, to)
	case to.Is(core.Array) && from.Is(core.Array):
		return costingIf(r.same(from.Arg(0).WithModifiers(0), to.Arg(0).WithModifiers(0)), exact)
	}
	switch r.same(from, to) {
	case core.Yes:
		return costing(exact)
	case core.Maybe:
		return unknownConversion
	}
	c := r.standardConversion(from, to, v.zero)
	if c.worst == impossible && user {
		if by := r.userConversion(v, from, to); by != core.No {
			return conversion{best: min(c.best, userDefined), worst: costingIf(by, userDefined).worst}
		}
	}
	return c
}

// convertList ranks a list in braces. Whether it fits a class is not worked out ([over.ics.list]).
func (r *rules) convertList(list, to *core.Type) conversion {
	switch {
	case isInitializerList(to) || to.Is(core.Array):
		c := costing(exact)
		for _, element := range list.Args {
			each := r.convertValue(value{t: element, zero: isArithmetic(element) && to.Arg(0).Is(core.Pointer)}, to.Arg(0), true)
			c = conversion{best: max(c.best, each.best), worst: max(c.worst, each.worst)}
		}
		// A conversion to an initializer_list beats any other.
		if c.worst < impossible {
			return costing(exact)
		}
		return c
	case isClassType(to):
		return atBest(userDefined)
	case to == nil || isDependent(to) || to.Is(core.Outside):
		return unknownConversion
	case len(list.Args) == 0:
		return costing(qualification)
	case len(list.Args) == 1:
		return atBest(r.convertValue(value{t: list.Args[0]}, to, true).best)
	}
	return costing(impossible)
}

func (r *rules) standardConversion(from, to *core.Type, zero bool) conversion {
	isPointer := func(t *core.Type) bool { return t.Is(core.Pointer) || t.Is(memberPointerForm) }
	switch {
	case (from.Is(core.Null) || zero) && (isPointer(to) || to.Is(core.Null)):
		return costing(standard)
	case isArithmetic(to) && r.promoted(from) != nil:
		return costing(r.arithmeticCost(from, to))
	case isPointer(from) && to.Name == boolType.Name && isArithmetic(to):
		return costing(pointerToBool)
	case from.Is(core.Pointer) && to.Is(core.Pointer):
		return r.pointerConversion(from.Arg(0), to.Arg(0))
	case from.Is(memberPointerForm) && to.Is(memberPointerForm):
		return atBest(standard)
	case isClassType(from) && isClassType(to):
		return r.baseConversion(from, to)
	}
	return costing(impossible)
}

func (r *rules) arithmeticCost(from, to *core.Type) cost {
	switch {
	case isEnum(from) && core.Equal(r.typeOf(from.Symbol.Node().Child(role.Type)), to):
		return toUnderlying
	case core.Equal(r.promoted(from), to), core.Equal(from, floatType) && core.Equal(to, doubleType):
		return promotion
	}
	return standard
}

func (r *rules) pointerConversion(from, to *core.Type) conversion {
	if from == nil || to == nil {
		return unknownConversion
	}
	if qualifiersOf(from)&^qualifiersOf(to) != 0 {
		return costing(impossible)
	}
	bareFrom, bareTo := from.WithModifiers(0), to.WithModifiers(0)
	if bareFrom.Is(core.Pointer) && bareTo.Is(core.Pointer) {
		if c := r.pointerConversion(bareFrom.Arg(0), bareTo.Arg(0)); c.best <= qualification {
			return conversion{best: qualification, worst: max(c.worst, qualification)}
		}
	}
	switch same := r.same(bareFrom, bareTo); {
	case same == core.Yes:
		return costing(qualification)
	case isVoid(to) && !from.Is(core.Function):
		return costing(toVoidPointer)
	case same == core.Maybe:
		return unknownConversion
	case isClassType(from) && (isClassType(to) || to.Is(core.Outside)):
		return r.baseConversion(bareFrom, bareTo)
	}
	return costing(impossible)
}

func (r *rules) baseConversion(from, to *core.Type) conversion {
	base := r.instantiation().asBase(from, symbolOf(to))
	switch {
	case base.Type != nil:
		return costingIf(r.same(base.WithModifiers(0), to), standard+cost(min(base.distance, int(derivedToBase-standard))))
	case base.unseen:
		return atBest(standard)
	}
	return costing(impossible)
}

// userConversion tells whether a constructor of to, or a conversion function of from, leads
// from one to the other ([over.ics.user]).
func (r *rules) userConversion(v value, from, to *core.Type) core.Fit {
	switch {
	case to.Is(core.Outside), from.Is(core.Outside) && !isClassType(to), from.Is(closureForm) && to.Is(core.Pointer):
		return core.Maybe
	case isSmartPointer(from) && isSmartPointer(to):
		c := r.pointerConversion(from.Arg(0), to.Arg(0))
		converts := from.Symbol == to.Symbol || from.Symbol.Text() != "weak_ptr" && to.Symbol.Text() != "unique_ptr"
		return min(fitOf(c), core.FitIf(converts))
	}
	fit := core.No
	if isClassType(to) {
		fit = r.constructible(to, v)
	}
	if fit != core.Yes && isClassType(from) {
		fit = max(fit, r.convertible(from, to))
	}
	return fit
}

var smartPointers = []string{"unique_ptr", "shared_ptr", "weak_ptr"}

func isSmartPointer(t *core.Type) bool {
	return symbolOf(t).IsBuiltIn() && slices.Contains(smartPointers, t.Symbol.Text())
}

func fitOf(c conversion) core.Fit {
	switch {
	case c.best == impossible:
		return core.No
	case c.worst == impossible:
		return core.Maybe
	}
	return core.Yes
}

func (r *rules) constructible(class *core.Type, v value) core.Fit {
	if fit, decided := r.wraps(class, v); decided {
		return fit
	}
	constructors, unseen := r.instantiation().constructorsOf(class)
	fit := core.No
	if unseen {
		fit = core.Maybe
	}
	for _, constructor := range constructors {
		if constructor.Has(mod.Explicit) {
			continue
		}
		a := r.try(constructor, invocation{args: []value{v}, standardOnly: true})
		if a.fit == core.No {
			continue
		}
		// A deleted one takes part in the choice of an overload, and yet makes no object ([dcl.fct.def.delete]).
		if isDeleted(constructor.Symbol) {
			a.fit = min(a.fit, core.Maybe)
		}
		fit = max(fit, min(a.fit, fitOf(a.conversions[1])))
	}
	return fit
}

// wraps tells whether std::function or std::optional can hold a value, where the model's constructors cannot.
func (r *rules) wraps(class *core.Type, v value) (fit core.Fit, decided bool) {
	if !class.Symbol.IsBuiltIn() || v.t == nil {
		return fit, false
	}
	switch held := class.Arg(0); class.Symbol.Text() {
	case "optional":
		return fitOf(r.convert(v, held, true)), !symbolOf(v.t).IsBuiltIn() || isString(v.t)
	case "function":
		if v.t.Is(closureForm) && held.Is(core.Function) && v.t.Arg(0) != nil && len(v.t.Arg(0).Args) == len(held.Args) {
			return r.isInvocable(v.t.Arg(0), held), true
		}
		return core.No, !isCallable(v.t)
	}
	return fit, false
}

// isInvocable tells whether a function can stand in for a signature that has as many parameters.
func (r *rules) isInvocable(function, signature *core.Type) core.Fit {
	fit := core.Yes
	for i, passed := range signature.Args[:len(signature.Args)-1] {
		fit = min(fit, fitOf(r.convert(resultValue(passed), function.Arg(i), true)))
	}
	if !isVoid(signature.Result()) {
		fit = min(fit, fitOf(r.convert(resultValue(function.Result()), signature.Result(), true)))
	}
	return fit
}

// isCallable reports whether a value may be stored in a std::function.
func isCallable(t *core.Type) bool {
	return !t.Is(core.Builtin) && !t.Is(core.Array) && !isEnum(t) && !isString(t) &&
		(!t.Is(core.Pointer) || t.Arg(0) == nil || t.Arg(0).Is(core.Function))
}

func (r *rules) convertible(class, to *core.Type) core.Fit {
	fit := core.No
	for _, body := range r.ancestors(class) {
		for _, function := range r.specialMembersOf(body.Symbol).conversions {
			switch {
			case function.Has(mod.Explicit):
			case len(r.templateParameters(function)) > 0:
				fit = max(fit, core.Maybe)
			default:
				fit = max(fit, fitOf(r.convertValue(resultValue(r.substitute(r.resultOf(function), body)), to, false)))
			}
		}
	}
	if fit == core.No && !isClassType(to) && r.instantiation().asBase(class, core.Symbol{}).unseen {
		return core.Maybe
	}
	return fit
}
