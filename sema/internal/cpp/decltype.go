package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// A decltype in the head of a template waits for the template's arguments, and removes the template if its expression
// then makes no sense. Only the forms that such tests use are worked out; any other leaves the template possible.

// isDependentExpression reports whether any name in n has to do with a template parameter.
func (r *rules) isDependentExpression(n tree.Node) bool {
	for name := range n.Subtree() {
		if name.Kind() != tree.Ident || name.Role() == role.Member || name.Role() == role.Name {
			continue
		}
		switch found := r.bindingOf(name); {
		case found.local.Kind() == tree.TypeParam:
			return true
		case found.namesType() && name.Parent().Kind() != tree.Generic && r.typeOf(name).IsGeneric():
			return true
		case !found.namesType() && !isRoutine(found.first()) && r.variableType(found).IsGeneric():
			return true
		}
	}
	return false
}

// mayWait reports whether an expression depends on a template's arguments, and is in a tree that outlives the question.
func (r *rules) mayWait(n tree.Node) bool {
	return n.File() == r.FileOf(n).Outline && r.isDependentExpression(n)
}

func (r *rules) waitingDecltype(operand tree.Node) *core.Type {
	owner := r.Enclosing(operand)
	return core.NewType(core.Type{
		Form: memberForm, Name: nameDecltype, Symbol: owner, Index: int32(operand.Index()),
		Args: []*core.Type{r.ownInstance(owner)},
	})
}

func (r *rules) decltypeIn(operand tree.Node, instance *core.Type) *core.Type {
	return substitution{r.instantiation(), instance}.value(operand).declared()
}

// substitution evaluates expressions as they are in one instance of their template.
type substitution struct {
	*instantiation
	of *core.Type
}

var failed = value{t: illFormed}

// isSettled reports whether a value is known, and is no failure.
func isSettled(v value) bool { return v.t != nil && !v.t.Is(illFormed.Form) && !v.t.IsGeneric() }

// unsettled passes on a failure, and makes anything else unknown.
func unsettled(values ...value) value {
	if slices.ContainsFunc(values, func(v value) bool { return wellFormed(v.t) == core.No }) {
		return failed
	}
	return value{}
}

func (s substitution) typed(t *core.Type) value {
	t = s.substitute(t, s.of)
	if wellFormed(t) == core.No {
		return failed
	}
	return resultValue(t)
}

func (s substitution) value(n tree.Node) value {
	switch {
	case !s.step() || n.Is(tree.Pruned):
		return value{}
	case !s.isDependentExpression(n):
		return s.valueOf(n)
	}
	switch n.Kind() {
	case tree.Paren:
		return s.value(n.First())
	case tree.Ident:
		if s.bindingOf(n).namesType() {
			return s.typed(s.typeOf(n))
		}
		return s.typed(referenceTo(s.variableType(s.bindingOf(n)), false))
	case tree.Member:
		return s.field(n)
	case tree.Call:
		return s.call(n)
	case tree.Unary, tree.Postfix:
		return s.unary(n.Op(), n.Kind() == tree.Postfix, s.value(n.First()))
	case tree.Binary:
		return s.binary(n.Op(), s.value(n.First()), s.value(n.First().Next()))
	case tree.Cast:
		return s.cast(s.typed(s.typeOf(n.Child(role.Type))), s.value(n.Child(role.Value)))
	case tree.Expression:
		if operand := s.value(n.Child(role.Value)); !isSettled(operand) {
			return unsettled(operand)
		}
		return s.valueOf(n)
	}
	return value{}
}

func (s substitution) unary(op token.Kind, isPostfix bool, v value) value {
	switch {
	case !isSettled(v):
		return unsettled(v)
	case op == token.Star && isArithmetic(v.t):
		return failed
	case op == token.Star && !isClassType(v.t):
		return s.element(nameStar, v)
	case (op == token.PlusPlus || op == token.MinusMinus) && v.t.Is(core.Pointer) && v.lvalue && v.t.Modifiers == 0:
		return value{t: v.t, lvalue: !isPostfix}
	}
	call := invocation{object: v}
	if isPostfix {
		call.args = []value{{t: intType}}
	}
	found := s.memberNamed(v.t, operatorNames[op])
	if viable := s.rank(s.overloadsIn(nil, found), call); found.doubt == core.NoDoubt && viability(viable) == core.Yes {
		return s.resultOfCall(selectionOf(viable), func() invocation { return call })
	}
	return value{}
}

func (s substitution) binary(op token.Kind, left, right value) value {
	switch {
	case !isSettled(left) || !isSettled(right):
		return unsettled(left, right)
	case op == token.Comma:
		return right
	case isComparison(op) && isArithmetic(left.t) && isArithmetic(right.t):
		return value{t: boolType}
	}
	return value{}
}

// cast is sure only of a cast to void, and of one that converts implicitly.
func (s substitution) cast(made, operand value) value {
	switch {
	case !isSettled(made) || !isSettled(operand):
		return unsettled(made, operand)
	case isVoid(made.t) || !made.lvalue && fitOf(s.convert(operand, made.t, true)) == core.Yes:
		return made
	}
	return value{}
}

// members looks up the name in "x.name", "x->name" or "T::name". If that decides the outcome, it finds nothing.
func (s substitution) members(access tree.Node) (found binding, object, outcome value) {
	if receiver := access.Child(role.Receiver); access.Op() == token.ColonColon {
		object = s.typed(s.typeOf(receiver))
	} else {
		object = s.value(receiver)
	}
	if isSettled(object) && access.Op() == token.Arrow {
		object = value{t: s.arrowTarget(object), lvalue: true}
	}
	switch {
	case !isSettled(object), object.t.Is(core.Outside), object.t.Is(closureForm), access.Child(role.Qualifier).Exists():
		return found, object, unsettled(object)
	case !object.t.Is(core.Named):
		return found, object, failed
	}
	found = s.member(object.t, memberLookup{name: access.LastName().Name()})
	switch {
	case lacks(object.t, access.LastName().Name(), found):
		return found, object, failed
	case found.doubt != core.NoDoubt, found.first().Has(mod.Private|mod.Protected) && !found.first().IsOutside():
		return binding{}, object, value{}
	}
	return found, object, value{}
}

func (s substitution) field(access tree.Node) value {
	found, object, outcome := s.members(access)
	if !found.exists() || isRoutine(found.first()) {
		return outcome
	}
	return value{t: qualify(withoutReference(s.variableType(found)), qualifiersOf(object.t)), lvalue: object.lvalue}
}

func (s substitution) call(n tree.Node) value {
	var call invocation
	for argument := range n.All(role.Argument) {
		call.args = append(call.args, s.value(argument))
	}
	if slices.ContainsFunc(call.args, func(v value) bool { return !isSettled(v) }) {
		return unsettled(call.args...)
	}
	callee := calleeOf(n)
	name, found := callee, s.bindingOf(writtenName(callee))
	if found.namesType() || callee.Kind() == tree.Keyword {
		return s.construction(s.typed(s.typeOf(callee)), call.args, n.Op() == token.LBrace)
	}
	if callee.Kind() == tree.Generic {
		name, call.isTemplate, call.explicit = callee.First(), true, s.substituteAll(s.templateArguments(callee), s.of)
		if allWellFormed(call.explicit) == core.No {
			return failed
		}
	}
	if name.Kind() == tree.Member && (name.Op() != token.ColonColon || found.doubt == core.Dependent) {
		var outcome value
		found, call.object, outcome = s.members(name)
		if !found.exists() {
			return outcome
		}
	}
	found.in = s.substitute(found.in, s.of)
	if found.doubt != core.NoDoubt || found.exists() && !isRoutine(found.first()) || !writtenName(callee).Exists() {
		return value{}
	}
	return s.callAmong(found, callee, call)
}

func (s substitution) callAmong(found binding, callee tree.Node, call invocation) value {
	name := callee.LastName().Name()
	overloads := s.overloadsIn(nil, found)
	// The model does not list every overload, and the namespaces of its types may hold any function.
	open := slices.ContainsFunc(overloads, overload.IsOutside)
	if isUnqualified(callee) && found.in == nil {
		overloads = s.associated(overloads, name, call.args, nil)
		open = open || slices.ContainsFunc(call.args, func(v value) bool {
			return v.t.Is(core.Outside) || symbolOf(v.t).IsOutside() && s.mayBeStandardFunction(name)
		})
	}
	// A name that the workspace has only out of sight is one that it means arguments to find.
	isHook := len(s.indexOf(name).namespaces) > 0 && !s.mayBeStandardFunction(name)
	viable := s.rank(overloads, call)
	switch fit := viability(viable); {
	case fit == core.Yes:
		return s.resultOfCall(selectionOf(viable), func() invocation { return call })
	case fit == core.No && !open && (len(overloads) > 0 || isHook):
		return failed
	}
	return value{}
}

// construction leaves arguments in braces alone, since they may not narrow and may fill an aggregate.
func (s substitution) construction(made value, args []value, braced bool) value {
	switch {
	case !isSettled(made):
		return unsettled(made)
	case isVoid(made.t), len(args) == 0 && (!isClassType(made.t) || made.t.Symbol.IsOutside()):
		return made
	case !braced && s.constructs(made.t, args) == core.Yes:
		return made
	}
	return value{}
}
