package cpp

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Constants matter only as template arguments, where they select specialisations. They are held as types,
// so that substitution carries them. One that cannot be worked out is unknown, like any other type.

func constantOf(number int64) *core.Type {
	if number < math.MinInt32 || number > math.MaxInt32 {
		return nil
	}
	return core.NewType(core.Type{Form: constantForm, Index: int32(number)})
}

func truthOf(holds bool) *core.Type {
	if holds {
		return constantOf(1)
	}
	return constantOf(0)
}

func (r *rules) constant(n tree.Node) *core.Type {
	switch n.Kind() {
	case tree.Keyword:
		if text := n.Text(); text == "true" || text == "false" {
			return truthOf(text == "true")
		}
	case tree.Literal:
		if number, err := strconv.ParseInt(strings.TrimRight(n.Text(), "uUlLzZ"), 0, 64); err == nil {
			return constantOf(number)
		}
	case tree.Paren:
		return r.typeOf(n.First())
	case tree.Expression:
		if n.Name() == nameSizeof {
			return r.sizeofConstant(n)
		}
	case tree.Conditional:
		if condition := r.typeOf(n.Child(role.Condition)); condition.Is(constantForm) && condition.Index != 0 {
			return r.typeOf(n.Child(role.Then))
		} else if condition.Is(constantForm) {
			return r.typeOf(n.Child(role.Else))
		}
	case tree.Call:
		// "trait<T>()" and "trait<T>{}" convert to their value.
		if callee := calleeOf(n); callee.Kind() == tree.Generic && !n.Child(role.Argument).Exists() &&
			r.typeOf(callee).IsGeneric() && isClassType(r.typeOf(callee)) {
			return core.NewType(core.Type{Form: memberForm, Name: nameValue, Args: []*core.Type{r.typeOf(callee)}})
		}
	case tree.Unary:
		operand := r.typeOf(n.First())
		if n.Op() == token.Minus && operand.Is(constantForm) && !isUnsignedLiteral(n.First()) {
			return constantOf(-int64(operand.Index))
		}
		return operation(n.Op(), constantOf(0), operand)
	case tree.Binary:
		return operation(n.Op(), r.typeOf(n.First()), r.typeOf(n.First().Next()))
	}
	return nil
}

func isUnsignedLiteral(n tree.Node) bool {
	return n.Kind() == tree.Literal && strings.ContainsAny(n.Text(), "uU")
}

func (r *rules) sizeofConstant(n tree.Node) *core.Type {
	operand := n.Child(role.Value)
	name, args := nameSizeof, make([]*core.Type, 1)
	switch {
	case n.Op() == token.Ellipsis:
		name, args = nameSizeofPack, []*core.Type{voidType, core.TypeOf(expansionForm, r.typeOf(operand))}
	case r.bindingOf(writtenName(operand)).namesType(), builtins[operand.Name()] != nil, isTypeSyntax(operand):
		args[0] = r.typeOf(operand)
	case r.mayWait(operand):
		args[0] = r.waitingDecltype(operand)
	default:
		args[0] = r.valueOf(operand).t
	}
	return r.answerWaiting(&core.Type{Form: memberForm, Name: name, Args: args})
}

// operation applies an operator now, or keeps it for when a template has its arguments.
func operation(op token.Kind, left, right *core.Type) *core.Type {
	if left.IsGeneric() || right.IsGeneric() {
		return core.NewType(core.Type{Form: memberForm, Index: int32(op), Args: []*core.Type{left, right}})
	}
	for _, operand := range []*core.Type{left, right} {
		if operand.Is(constantForm) &&
			(op == token.AmpAmp && operand.Index == 0 || op == token.PipePipe && operand.Index != 0) {
			return truthOf(operand.Index != 0)
		}
	}
	if !left.Is(constantForm) || !right.Is(constantForm) {
		return nil
	}
	switch a, b := int64(left.Index), int64(right.Index); op {
	case token.Plus:
		return constantOf(a + b)
	case token.Minus:
		// A constant does not keep its type, and an unsigned one would wrap around ([basic.fundamental]).
		if a >= b || a < 0 {
			return constantOf(a - b)
		}
	case token.Star:
		return constantOf(a * b)
	case token.Bang, token.Equal:
		return truthOf(a == b)
	case token.NotEqual:
		return truthOf(a != b)
	case token.Less:
		return truthOf(a < b)
	case token.LessEqual:
		return truthOf(a <= b)
	case token.Greater:
		return truthOf(a > b)
	case token.GreaterEqual:
		return truthOf(a >= b)
	case token.AmpAmp, token.PipePipe:
		return truthOf(b != 0)
	}
	return nil
}

// constantNamed returns the value of the constant or enumerator that lookup found.
func (in *instantiation) constantNamed(found binding, args []*core.Type) *core.Type {
	s := found.first()
	switch {
	case found.local.Kind() == tree.Local:
		if t := in.declaredType(found.local); qualifiersOf(t) == 0 || isClassType(t) {
			return nil
		}
		return in.initialValue(found.local)
	case s.Kind() == tree.EnumMember:
		return in.substitute(in.enumerator(s), found.in)
	case s.Kind() != tree.Constant || len(args) > 0 && len(in.specializationsOf(s)) > 0:
		return nil
	}
	return in.substitute(in.initialValue(s.Node()), in.instance(s, args, in.holderOf(s, found.in)))
}

// initialValue returns that of a constant, unless the conversion to its type may change it ([conv.integral]).
func (r *rules) initialValue(declaration tree.Node) *core.Type {
	v, t := r.typeOf(declaration.Child(role.Value)), r.typeOf(declaration.Child(role.Type))
	switch {
	case !v.Is(constantForm) || !isArithmetic(t):
	case t.Name == boolType.Name:
		return truthOf(v.Index != 0)
	case v.Index < 0 && t.Name != intType.Name, v.Index > math.MaxInt8 && t.Index < intType.Index:
		return nil
	}
	return v
}

// enumerator counts on from the nearest value that is written.
func (r *rules) enumerator(s core.Symbol) *core.Type {
	steps := int64(0)
	for earlier := s; earlier.Kind() == tree.EnumMember; earlier.Index-- {
		if earlier.Decl().Inactive != s.Decl().Inactive {
			continue
		}
		if written := earlier.Node().Child(role.Value); written.Exists() {
			return operation(token.Plus, r.typeOf(written), constantOf(steps))
		}
		steps++
	}
	return constantOf(steps - 1)
}

// argumentsFor returns the template arguments written in n. One for an "auto" parameter comes with its type,
// since V<1> and V<1L> differ ([temp.type]).
func (r *rules) argumentsFor(template core.Symbol, n tree.Node) []*core.Type {
	args := r.templateArguments(n)
	if !takesAnyConstant(template) {
		return args
	}
	params := r.templateParameters(template)
	for i, written := range slices.Collect(n.All(role.Argument)) {
		if len(params) == 0 || !infersResult(params[min(i, len(params)-1)]) || args[i].Is(expansionForm) {
			continue
		}
		if t := decay(r.valueOf(written).t); !hasPlaceholder(t) {
			args[i] = core.TypeOf(typedForm, args[i], t)
		}
	}
	return args
}

func takesAnyConstant(template core.Symbol) bool {
	for param := range template.Node().All(role.TypeParam) {
		if infersResult(param) {
			return true
		}
	}
	return false
}

// untyped returns a template argument without the type that argumentsFor gave it.
func untyped(arg *core.Type) *core.Type {
	if arg.Is(typedForm) {
		return arg.Arg(0)
	}
	return arg
}
