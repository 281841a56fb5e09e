package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// typeOf returns the type of an expression's value.
func (r *rules) typeOf(n tree.Node) *core.Type {
	return r.types.Get(r.Resolver, n, func() *core.Type {
		switch n.Kind() {
		case tree.Ident:
			return r.nameType(n)
		case tree.Member:
			t, _ := r.narrowed(r.storedOrMemberType(n), n, 0, nil)
			return t
		case tree.Call:
			return r.callType(n)
		case tree.Index:
			return r.subscriptType(n)
		case tree.Paren:
			return r.typeOf(n.First())
		case tree.Assign:
			return r.typeOf(n.Child(role.Value))
		case tree.Binary:
			return r.binaryType(n)
		case tree.Unary:
			return r.unaryType(n)
		case tree.Conditional:
			return r.unionOver(n, func(branch tree.Node) bool { return branch.Role() != role.Condition })
		}
		return r.displayType(n)
	})
}

func (r *rules) unionOver(n tree.Node, wanted func(tree.Node) bool) *core.Type {
	var types []*core.Type
	for child := range n.Children() {
		if len(types) == maxBinders {
			return nil
		}
		if wanted(child) {
			types = append(types, r.typeOf(child))
		}
	}
	return unionOf(types...)
}

// displayType covers literals, displays and comprehensions.
func (r *rules) displayType(n tree.Node) *core.Type {
	switch n.Kind() {
	case tree.Keyword:
		if n.Text() == "None" {
			return noneType
		}
		return r.builtin("int")
	case tree.Literal:
		return r.literalType(n)
	case tree.Expression:
		return r.sentType(n)
	case tree.Interpolation:
		return r.builtin("str")
	case tree.Lambda:
		return core.TypeOf(core.Function, nil)
	case tree.Spread:
		return r.element(r.typeOf(n.First()), false)
	case tree.Tuple:
		return r.tupleType(n)
	case tree.List, tree.Initializer, tree.Comprehension:
		return r.collectionType(n)
	}
	return nil
}

func (r *rules) literalType(n tree.Node) *core.Type {
	switch text := n.Text(); {
	case n.Op() == token.Number:
		return r.builtin("int")
	case strings.HasPrefix(text, "b"):
		return r.builtin("bytes")
	}
	return r.builtin("str")
}

// sentType is the value of a yield: what its generator is declared to be sent,
// or what the one that it yields from returns (Expressions, "Yield expressions").
func (r *rules) sentType(yield tree.Node) *core.Type {
	generator, position := r.annotation(scopeOf(yield).Child(role.Type)), 1
	if pytree.IsYieldFrom(yield) {
		generator, position = r.typeOf(yield.First()), 2
	}
	if !isOfModel(generator) || !strings.HasSuffix(generator.Symbol.Text(), "Generator") {
		return nil
	}
	return generator.Arg(position)
}

func (r *rules) tupleType(n tree.Node) *core.Type {
	var items []*core.Type
	for item := range n.Children() {
		if item.Kind() == tree.Spread || len(items) == maxBinders {
			return r.builtin("tuple", r.unionOver(n, tree.Node.Exists))
		}
		items = append(items, r.typeOf(item))
	}
	return core.TypeOf(core.Tuple, items...)
}

func (r *rules) collectionType(n tree.Node) *core.Type {
	first := n.First()
	switch {
	case !first.Exists() && n.Kind() == tree.List:
		return emptied(r.builtin("list"))
	case !first.Exists():
		return emptied(r.builtin("dict"))
	case first.Kind() == tree.Pair || first.Op() == token.StarStar && first.Kind() == tree.Spread:
		var keys, values []*core.Type
		for entry := range n.Children() {
			if entry.Kind() == tree.Spread || len(keys) == maxBinders {
				return r.builtin("dict")
			} else if entry.Kind() == tree.Pair {
				keys, values = append(keys, r.typeOf(entry.First())), append(values, r.typeOf(entry.Last()))
			}
		}
		return r.builtin("dict", unionOf(keys...), unionOf(values...))
	}
	element := r.unionOver(n, func(child tree.Node) bool { return child.Kind() != tree.ForEach })
	switch {
	case n.Kind() == tree.List || n.Op() == token.LBracket:
		return r.builtin("list", element)
	case n.Op() == token.LParen:
		return r.modelType("typing", "Generator", element)
	}
	return r.builtin("set", element)
}

// storedOrMemberType prefers what the same block has just assigned to an attribute whose own type says less.
func (r *rules) storedOrMemberType(n tree.Node) *core.Type {
	name := n.Last()
	t := r.memberType(r.typeOf(n.First()), name)
	if t != nil && !t.Is(core.Union) {
		return t
	}
	for _, store := range slices.Backward(firstFew(r.table(n).stores[name.Name()])) {
		if sameReference(store.Parent(), n) && isBoundBefore(store, n) && scopeOf(store) == scopeOf(n) {
			if extent(store).Holds(n) && store.Parent().Parent().Op() == token.Assign {
				return r.narrowOnAssignment(t, r.assignedType(store.Parent()))
			}
			break
		}
	}
	return t
}

func (r *rules) subscriptType(n tree.Node) *core.Type {
	receiver, subscript := r.typeOf(n.First()), n.Last()
	switch {
	case receiver == outsideName && len(r.classesIn(r.annotation(subscript))) > 0:
		// It may be a descriptor or a proxy for its argument, as Mapped[User] is.
		return nil
	case receiver == outsideName:
		return outsideName
	case receiver.Is(specialForm), r.isGenericClass(receiver),
		receiver.Is(core.Meta) && receiver.Arg(0).Is(core.Named) && receiver.Arg(0).Symbol.Kind() != tree.Enum:
		return core.TypeOf(core.Meta, r.specialised(receiver, n))
	}
	return r.overEach(receiver, func(t *core.Type) *core.Type {
		if t.Is(core.Meta) {
			return t.Arg(0)
		}
		if position, constant := smallInteger(subscript); constant {
			if item, ok := r.itemAt(t, position); ok {
				return item
			}
		}
		if item := r.typedDictItem(t, subscript); item != nil {
			return item
		}
		getter := r.attributeIn(t, nameGetItem)
		if subscript.Kind() == tree.Range && getter.symbol.IsBuiltIn() {
			return r.upperBound(t)
		}
		return r.called(r.attributeType(getter), n)
	})
}

// typedDictItem returns the declared type of a written key of a TypedDict, or nil.
func (r *rules) typedDictItem(t *core.Type, key tree.Node) *core.Type {
	text, isString := stringValue(key)
	if !isString || !r.isTypedDict(t) {
		return nil
	}
	return r.attributeType(r.attributeIn(t, tree.NameOf(text)))
}

func (r *rules) isTypedDict(t *core.Type) bool {
	return t.Is(core.Named) && !t.Symbol.IsBuiltIn() && r.isSubtype(t, r.modelType("typing", "TypedDict"))
}

func smallInteger(n tree.Node) (value int, ok bool) {
	sign := 1
	if n.Kind() == tree.Unary && n.Op() == token.Minus {
		n, sign = n.First(), -1
	}
	if n.Kind() != tree.Literal || len(n.Text()) != 1 {
		return 0, false
	}
	return sign * strings.Index("0123456789", n.Text()), true
}

var operatorMethods = map[token.Kind]string{
	token.Plus: "add", token.Minus: "sub", token.Star: "mul", token.Slash: "truediv", token.SlashSlash: "floordiv",
	token.Percent: "mod", token.At: "matmul", token.StarStar: "pow", token.Shl: "lshift", token.Shr: "rshift",
	token.Amp: "and", token.Pipe: "or", token.Caret: "xor",
}

func (r *rules) binaryType(n tree.Node) *core.Type {
	method, arithmetic := operatorMethods[n.Op()]
	if !arithmetic && n.Name() != nameOr && n.Name() != nameAnd {
		return r.builtin("bool")
	}
	left, right := r.typeOf(n.First()), r.typeOf(n.First().Next())
	switch {
	case !arithmetic:
		return unionOf(left, right)
	case n.Op() == token.Pipe && (isTypeExpression(left) || isTypeExpression(right)):
		return core.TypeOf(core.Meta, unionOf(r.described(left, n), r.described(right, n)))
	}
	return r.overEach(left, func(t *core.Type) *core.Type {
		forward := r.attributeIn(t, tree.NameOf("__"+method+"__"))
		reflected := r.attributeIn(right, tree.NameOf("__r"+method+"__"))
		if isOwn(reflected.symbol) && !isOwn(forward.symbol) {
			forward = reflected
		}
		return r.called(r.attributeType(forward), tree.Node{})
	})
}

func isTypeExpression(t *core.Type) bool {
	return t.Is(core.Meta) || t.Is(core.Null) || t.Is(specialForm)
}

var unaryMethods = map[token.Kind]string{token.Minus: "__neg__", token.Plus: "__pos__", token.Tilde: "__invert__"}

func (r *rules) unaryType(n tree.Node) *core.Type {
	switch n.Name() {
	case nameNot:
		return r.builtin("bool")
	case nameAwait:
		return r.awaited(r.typeOf(n.First()))
	}
	return r.overEach(r.typeOf(n.First()), func(t *core.Type) *core.Type {
		if isOfModel(t) {
			return t
		}
		return r.callMethod(t, unaryMethods[n.Op()])
	})
}

func (r *rules) callMethod(receiver *core.Type, name string) *core.Type {
	return r.overEach(receiver, func(t *core.Type) *core.Type {
		return r.called(r.attributeType(r.attributeIn(t, tree.NameOf(name))), tree.Node{})
	})
}

// element returns what a loop over t gives.
func (r *rules) element(t *core.Type, async bool) *core.Type {
	switch {
	case async:
		return r.awaited(r.callMethod(r.callMethod(t, "__aiter__"), "__anext__"))
	case t.Is(core.Meta) && t.Arg(0).Is(core.Named) && t.Arg(0).Symbol.Kind() == tree.Enum:
		return t.Arg(0)
	}
	return r.callMethod(r.callMethod(t, "__iter__"), "__next__")
}

// entered returns what "with" binds.
func (r *rules) entered(manager *core.Type, async bool) *core.Type {
	if async {
		return r.awaited(r.callMethod(manager, "__aenter__"))
	}
	return r.callMethod(manager, "__enter__")
}

func (r *rules) awaited(t *core.Type) *core.Type {
	return r.overEach(r.callMethod(t, "__await__"), func(generator *core.Type) *core.Type { return generator.Arg(2) })
}
