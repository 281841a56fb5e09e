package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// memberCall selects among the members of an object's class that the language calls without their name being written.
func (r *rules) memberCall(name tree.Name, call invocation) selection {
	found := r.memberNamed(call.object.t, name)
	if found.doubt != core.NoDoubt || !isRoutine(found.first()) {
		return selection{doubt: found.doubt}
	}
	return r.choose(r.overloadsIn(nil, found), call)
}

func (r *rules) memberResult(name tree.Name, object value, args ...value) value {
	call := invocation{object: object, args: args}
	return r.resultOfCall(r.memberCall(name, call), func() invocation { return call })
}

// arrowTarget follows operator-> until it gives a pointer, and returns what that points to ([over.ref]).
func (r *rules) arrowTarget(v value) *core.Type {
	const longestChain = 8
	for range longestChain {
		switch {
		case v.t.Is(core.Pointer), v.t.Is(core.Array):
			return v.t.Arg(0)
		case v.t.Is(core.Outside) && len(v.t.Args) == 0, isDependent(v.t):
			return v.t
		case !v.t.Is(core.Named):
			return nil
		}
		v = r.memberResult(nameArrow, v)
	}
	return nil
}

// element returns what "*" or "[]" gives. The name is that of the operator's function.
func (r *rules) element(name tree.Name, v value, args ...value) value {
	if v.t.Is(core.Pointer) || v.t.Is(core.Array) {
		return value{t: v.t.Arg(0), lvalue: true}
	}
	return r.memberResult(name, v, args...)
}

// rangeElement returns what a range-based for takes from v ([stmt.ranged]).
func (r *rules) rangeElement(v value) value {
	switch {
	case v.t.Is(core.Array):
		return r.element(nameStar, v)
	case v.t.Is(bracesForm):
		return value{t: qualify(decay(v.t.Arg(0)), mod.Const), lvalue: true}
	}
	chosen, call := r.rangeCall(nameBegin, v)
	iterator := r.resultOfCall(chosen, func() invocation { return call })
	return r.element(nameStar, value{t: decay(iterator.t), lvalue: true})
}

// rangeCall selects the begin or the end of a range: its member, or else a function that its type leads to.
func (r *rules) rangeCall(name tree.Name, v value) (selection, invocation) {
	v.lvalue = true
	call := invocation{object: v}
	chosen := r.memberCall(name, call)
	if len(chosen.overloads) == 0 && isClassType(v.t) {
		call = invocation{args: []value{v}}
		chosen = selectionOf(r.rank(r.associated(nil, name, call.args, nil), call))
	}
	return chosen, call
}

func (r *rules) unary(n tree.Node) value {
	written := n.Child(role.Value)
	operand := r.valueOf(written)
	if n.Op() == token.Amp && written.Op() == token.ColonColon {
		found := r.bindingOf(written.LastName())
		if s := found.first(); found.in != nil && !s.Has(mod.Static) && s.Kind() != tree.EnumMember {
			return value{t: core.TypeOf(memberPointerForm, operand.t.WithModifiers(s.Decl().Modifiers&qualifiers), found.in)}
		}
	}
	if v, overloaded := r.overloadedOperator(n); overloaded {
		return v
	}
	switch op := n.Op(); {
	case op == token.Bang:
		return value{t: boolType}
	case op == token.Amp && operand.t != nil:
		return value{t: pointerTo(operand.t)}
	case op == token.Star && operand.t.Is(core.Outside) && operand.t.Index == holderIndex && isClassType(operand.t.Arg(0)):
		return value{t: operand.t.Arg(0), lvalue: true}
	case op == token.Star:
		return r.element(nameStar, operand)
	case op == token.PlusPlus || op == token.MinusMinus:
		return value{t: operand.t, lvalue: n.Kind() == tree.Unary}
	}
	return value{t: r.promoted(r.operandType(written))}
}

// operandType returns the type that an operand brings to arithmetic. A narrow bit-field is an int ([conv.prom]).
func (r *rules) operandType(n tree.Node) *core.Type {
	t := decay(r.valueOf(n).t)
	if !isArithmetic(t) || t.Index <= intType.Index {
		return t
	}
	const bitsOfInt = 32
	field := r.bindingOf(writtenName(n)).first()
	if width := r.typeOf(field.Node().Child(role.Constraint)); width.Is(constantForm) && width.Index < bitsOfInt {
		return intType
	}
	return t
}

func isComparison(op token.Kind) bool { return op == token.Equal || rewritten[op] != 0 }

func isLogical(op token.Kind) bool {
	return op == token.AmpAmp || op == token.PipePipe || op == token.Bang || isComparison(op)
}

func (r *rules) binary(n tree.Node) value {
	if v, overloaded := r.overloadedOperator(n); overloaded {
		return v
	}
	op, left, right := n.Op(), r.valueOf(n.First()), r.valueOf(n.First().Next())
	switch {
	case n.Kind() == tree.Assign:
		return value{t: left.t, lvalue: true}
	case isLogical(op):
		return value{t: boolType}
	case op == token.Comma:
		return right
	case (op == token.DotStar || op == token.ArrowStar) && right.t.Is(memberPointerForm):
		return value{t: right.t.Arg(0), lvalue: left.lvalue || op == token.ArrowStar}
	case op == token.Spaceship || op == token.DotStar || op == token.ArrowStar:
		return value{}
	}
	return value{t: r.builtinResult(op, r.operandType(n.First()), r.operandType(n.First().Next()))}
}

func (r *rules) builtinResult(op token.Kind, left, right *core.Type) *core.Type {
	switch {
	case isDependent(left) || isDependent(right):
		return placeholder
	case left.Is(core.Pointer) && right.Is(core.Pointer):
		return builtin("long")
	case left.Is(core.Pointer) &&
		(r.promoted(right) != nil || op == token.Plus && right == nil && !isArithmetic(left.Arg(0))):
		return left
	case right.Is(core.Pointer) && r.promoted(left) != nil:
		return right
	case op == token.Shl || op == token.Shr:
		return r.promoted(left)
	}
	return r.common(left, right)
}

// operandsOf returns what an operator passes to its function. A postfix one passes an int as well ([over.inc]).
func (r *rules) operandsOf(n tree.Node) invocation {
	call := invocation{object: r.valueOf(n.First()), isOperator: true}
	switch n.Kind() {
	case tree.Binary, tree.Assign, tree.Index:
		call.args = []value{r.valueOf(n.First().Next())}
	case tree.Postfix:
		call.args = []value{{t: intType}}
	}
	return call
}

// overloadedOperator returns the result of the operator function that n calls, if one fits.
// A library's types are taken to give the usual results, apart from those of arithmetic.
func (r *rules) overloadedOperator(n tree.Node) (v value, overloaded bool) {
	call, op := r.operandsOf(n), n.Op()
	isUsual := isLogical(op) || op == token.Comma || n.Kind() != tree.Binary && op != token.Minus && op != token.Tilde
	mayOverload := func(v value) bool {
		return v.t.Is(core.Named) && (!isUsual || !v.t.Symbol.IsOutside() && r.Declares(tree.Cpp, operatorNames[op]))
	}
	if !mayOverload(call.object) && !slices.ContainsFunc(call.args, mayOverload) {
		return v, false
	}
	viable, left := r.operatorCandidates(n, operatorNames[op], call), call.object.t
	if len(viable) == 0 || left == nil || left.Is(core.Outside) || isClassAhead(symbolOf(left)) {
		return v, len(viable) > 0
	}
	return r.resultOfCall(selectionOf(viable), func() invocation { return call }), true
}

// operatorCandidates returns the best of the functions called name for the operands of n ([over.match.oper]).
func (r *rules) operatorCandidates(n tree.Node, name tree.Name, call invocation) []candidate {
	if name != operatorNames[n.Op()] {
		return r.rankOperators(n, name, call)
	}
	return r.operators.Get(r.Resolver, n, func() []candidate { return r.rankOperators(n, name, call) })
}

func (r *rules) rankOperators(n tree.Node, name tree.Name, call invocation) []candidate {
	operands := append([]value{call.object}, call.args...)
	overloads := r.overloadsIn(nil, r.memberNamed(call.object.t, name))
	at := r.lookupAt(n)
	at.wanted = anything
	overloads = r.overloadsIn(overloads, r.inEnclosingNamespaces(r.enclosingNamespace(at.inside), name, &at))
	overloads = r.associated(overloads, name, operands, &at)
	viable := r.rank(overloads, call)
	// Between enums and numbers the built-in operator beats one that needs a constructor.
	hasClass := slices.ContainsFunc(operands, func(v value) bool { return isClassType(v.t) })
	if len(viable) > 0 && !hasClass && !viable[0].isExact() {
		return nil
	}
	return viable
}

// enclosingNamespace returns the namespace that s is, or is a member of directly or not.
func (r *rules) enclosingNamespace(s core.Symbol) *scope { return r.scopeOf(r.enclosingBlock(s)) }

// enclosingBlock returns a block of that namespace.
func (r *rules) enclosingBlock(s core.Symbol) core.Symbol {
	for steps := 0; !r.scopeOf(s).isNamespace() && steps < maxNesting; steps++ {
		s = r.Owner(s)
	}
	return s
}

// promoted returns the type in which arithmetic on t is done, or nil if there is none ([conv.prom]).
func (r *rules) promoted(t *core.Type) *core.Type {
	if isEnum(t) && !t.Symbol.Has(mod.Scoped) {
		t = r.typeOf(t.Symbol.Node().Child(role.Type))
		if t == nil {
			return intType
		}
	}
	switch {
	case !isArithmetic(t):
		return nil
	case t.Index == intType.Index-1:
		// It is char32_t, which no int can hold.
		return arithmetic[intType.Index]
	}
	return arithmetic[max(t.Index, intType.Index)-1]
}

func (r *rules) common(a, b *core.Type) *core.Type {
	a, b = r.promoted(a), r.promoted(b)
	if a == nil || b == nil {
		return nil
	}
	return arithmetic[max(a.Index, b.Index)-1]
}
