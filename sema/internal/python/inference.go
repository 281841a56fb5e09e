package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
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
			t, _ := r.narrowed(r.storedOrMemberType(n), n, tree.Node{}, nil)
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
		if len(types) == maxBindings {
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
		if n.Name() == nameNone {
			return noneType
		}
		return r.builtin("int")
	case tree.Literal:
		if n.Op() == token.Number {
			return r.builtin("int")
		}
		return r.builtin("str")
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

func (r *rules) tupleType(n tree.Node) *core.Type {
	var items []*core.Type
	for item := range n.Children() {
		if item.Kind() == tree.Spread || len(items) == maxBindings {
			return r.builtin("tuple", r.unionOver(n, tree.Node.Exists))
		}
		items = append(items, r.typeOf(item))
	}
	return core.TypeOf(core.Tuple, items...)
}

func (r *rules) collectionType(n tree.Node) *core.Type {
	first := n.First()
	if first.Kind() == tree.Pair || first.Op() == token.StarStar && first.Kind() == tree.Spread || n.Kind() == tree.Initializer && !first.Exists() {
		var keys, values []*core.Type
		for entry := range n.Children() {
			if entry.Kind() == tree.Spread || len(keys) == maxBindings {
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

// nameType joins the values of the bindings that reach a use, each narrowed by the tests on its way.
func (r *rules) nameType(use tree.Node) *core.Type {
	if use.Is(tree.Written) && use.Parent().Op() == token.Assign {
		return r.boundType(use)
	}
	seen := r.sight(use)
	origins := r.origins(use, seen)
	var types []*core.Type
	for _, o := range origins {
		binding := o.binding
		if binding.File() != use.File() {
			binding = tree.Node{}
		}
		rebindings := seen.bindings[:min(len(seen.bindings), maxBindings)]
		if t, arrives := r.narrowed(r.originType(o, use), use, binding, rebindings); arrives {
			types = append(types, t)
		}
	}
	return unionOf(types...)
}

func (r *rules) originsType(origins []origin, use tree.Node) *core.Type {
	types := make([]*core.Type, len(origins))
	for i, o := range origins {
		types[i] = r.originType(o, use)
	}
	return unionOf(types...)
}

// originType gives code that runs later the declared type of a variable, whatever was assigned last.
func (r *rules) originType(o origin, use tree.Node) *core.Type {
	switch {
	case o.module != nil:
		return core.NewType(core.Type{Form: moduleForm, Index: o.module.index})
	case o.doubt == core.External:
		return outsideName
	case o.binding.Kind() == tree.Ident && !r.isSpecialForm(o.binding) && (o.binding.File() != use.File() || scopeOf(o.binding) != scopeOf(use)):
		if declared := r.declaredType(o.binding); declared != nil {
			return declared
		}
	}
	return r.boundType(o.binding)
}

// boundType returns the type that a binding gives its name.
func (r *rules) boundType(binding tree.Node) *core.Type {
	return r.boundTypes.Get(r.Resolver, binding, func() *core.Type {
		s := r.SymbolOf(binding)
		switch {
		case binding.Kind() == tree.Param:
			return r.parameterType(binding)
		case binding.Kind() == tree.TypeParam:
			index := slices.Index(slices.Collect(binding.Parent().All(role.TypeParam)), binding)
			return core.TypeOf(core.Meta, core.ParameterType(r.SymbolOf(binding.Parent()), index))
		case binding.Kind() == tree.Alias:
			return core.TypeOf(core.Meta, r.annotation(binding.Child(role.Type)))
		case isClass(binding):
			return core.TypeOf(core.Meta, core.NamedType(s))
		case isFunction(binding):
			return r.decorated(s, core.NewType(core.Type{Form: routineForm, Symbol: s}))
		case r.isSpecialForm(binding):
			return core.NewType(core.Type{Form: specialForm, Symbol: s, Name: s.Name()})
		}
		return r.variableType(binding)
	})
}

func (r *rules) isSpecialForm(binding tree.Node) bool {
	return binding.Next().Name() == nameSpecialForm && r.FileOf(binding).Model
}

// variableType narrows a declared type to what is assigned, where that is known.
func (r *rules) variableType(binding tree.Node) *core.Type {
	declared := r.declaredType(binding)
	if declared != nil && (isClass(scopeOf(binding)) || isBareAnnotation(binding)) {
		return declared
	}
	assigned := r.assignedType(binding)
	if declared == nil {
		if annotation := r.annotationOf(binding); r.isSpecial(annotation, nameAny) {
			return nil
		}
		return assigned
	}
	return r.narrowOnAssignment(declared, assigned)
}

func (r *rules) narrowOnAssignment(declared, assigned *core.Type) *core.Type {
	vague := func(t *core.Type) bool {
		return t == nil || t.Is(core.Outside) || t.Is(core.Named) && t.Symbol.InModel() && len(t.Args) > 0
	}
	if assigned.Is(core.Null) || slices.ContainsFunc(r.alternatives(assigned), vague) || assigned.Is(core.Tuple) {
		return declared
	}
	if assigned.Is(core.Named) {
		// The declaration knows the type arguments better than a bare constructor does.
		if same := slices.IndexFunc(r.alternatives(declared), func(t *core.Type) bool { return t.Names(assigned.Symbol) }); same >= 0 {
			return r.alternatives(declared)[same]
		}
	}
	return assigned
}

func (r *rules) declaredType(binding tree.Node) *core.Type {
	annotation := r.annotationOf(binding)
	if annotation.Parent().Kind() == tree.Param {
		return r.boundType(annotation.Parent())
	}
	return r.annotation(annotation)
}

// annotationOf returns the annotation that a variable has at this or an earlier binding in its scope.
func (r *rules) annotationOf(binding tree.Node) (annotation tree.Node) {
	all := r.sight(binding).bindings
	for _, other := range all[:min(len(all), maxBindings)] {
		if other.Index() > binding.Index() {
			break
		}
		if other.Kind() == tree.Param && other.Child(role.Type).Exists() {
			annotation = other.Child(role.Type)
		} else if other.Role() == role.Target && other.Next().Role() == role.Type {
			annotation = other.Next()
		}
	}
	return annotation
}

// assignedType returns the value that a statement gives to one of its targets.
func (r *rules) assignedType(target tree.Node) *core.Type {
	holder := target.Parent()
	value := holder.Child(role.Value)
	if value.Is(tree.Pruned) {
		if detailed := r.DetailNode(r.SymbolOf(target)); detailed.Exists() {
			return r.assignedType(detailed)
		}
		return nil
	}
	switch holder.Kind() {
	case tree.Assign:
		if holder.Op() != token.Assign && holder.Op() != token.ColonAssign {
			return r.augmented(target, holder)
		}
		return r.typeOf(value)
	case tree.ForEach:
		return r.element(r.typeOf(value), holder.Name() != 0)
	case tree.Pair:
		return r.entered(r.typeOf(value), holder.Parent().Name() != 0)
	case tree.Catch:
		return r.caught(holder.Child(role.Type))
	case tree.Paren:
		return r.assignedType(holder)
	case tree.Spread:
		return r.builtin("list", r.element(r.assignedType(holder.Parent()), false))
	case tree.Tuple, tree.List:
		return r.unpacked(r.assignedType(holder), target)
	case tree.Pattern:
		if holder.Name() != 0 {
			return r.annotation(holder.First().Child(role.Type))
		}
	case tree.Labeled:
		return r.memberType(r.annotation(holder.Parent().First()), holder.Child(role.Label))
	}
	return nil
}

// augmented takes "x += y" to keep the type that x had, as nearly every class has it.
func (r *rules) augmented(target, statement tree.Node) *core.Type {
	seen := r.sight(target)
	plain := core.Keep(r.reaching(seen.scope, seen.bindings, statement), func(b tree.Node) bool {
		return b.Index() < statement.Index() && b.Kind() != tree.ImportItem
	})
	if len(plain) == 0 {
		return nil
	}
	return r.boundType(plain[0])
}

func (r *rules) unpacked(whole *core.Type, target tree.Node) *core.Type {
	targets := slices.Collect(target.Parent().Children())
	position := slices.Index(targets, target)
	if slices.ContainsFunc(targets[:position], func(n tree.Node) bool { return n.Kind() == tree.Spread }) {
		position -= len(targets)
	}
	return r.overEach(whole, func(t *core.Type) *core.Type {
		if item, ok := r.itemAt(t, position); ok {
			return item
		}
		return r.element(t, false)
	})
}

// itemAt returns an item of a tuple or named tuple. A negative position counts from the end.
func (r *rules) itemAt(t *core.Type, position int) (_ *core.Type, ok bool) {
	var items []*core.Type
	if t = r.upperBoundOfVariable(t); t.Is(core.Tuple) {
		items = t.Args
	} else if t.Is(core.Named) && t.Symbol.Node().Child(role.Base).LastName().Text() == "NamedTuple" {
		for field := range t.Symbol.Children() {
			if isDeclaredWithType(field) {
				items = append(items, r.fieldType(field))
			}
		}
	}
	if position < 0 {
		position += len(items)
	}
	if position < 0 || position >= len(items) {
		return nil, false
	}
	return items[position], true
}

func (r *rules) upperBoundOfVariable(t *core.Type) *core.Type {
	if t.Is(core.Parameter) {
		return r.upperBound(t)
	}
	return t
}

// parameterType gives a method's first parameter its class. Any other needs an annotation, or a fixture of its name.
func (r *rules) parameterType(parameter tree.Node) *core.Type {
	function, annotation := parameter.Parent(), parameter.Child(role.Type)
	switch modifiers := parameter.Modifiers(); {
	case modifiers.Has(mod.Variadic) && modifiers.Has(mod.Named):
		return r.builtin("dict", r.builtin("str"), r.annotation(annotation))
	case modifiers.Has(mod.Variadic):
		return r.builtin("tuple", r.annotation(annotation))
	case annotation.Exists():
		return r.annotation(annotation)
	case function.Kind() == tree.Lambda:
		return r.expectedCallable(function).Arg(0).Arg(slices.Index(slices.Collect(function.All(role.Param)), parameter))
	case function.Kind() == tree.Function || function.Child(role.Param) != parameter || function.Modifiers().Has(mod.Static):
		return r.fixtureType(parameter)
	}
	self := core.ParameterType(r.SymbolOf(function).Parent(), selfIndex)
	if takesClass(function) {
		return core.TypeOf(core.Meta, self)
	}
	return self
}

func takesClass(method tree.Node) bool {
	return method.Name() == nameNew || method.Name() == nameInitSubclass || hasDecorator(method, nameClassMethod)
}

// storedOrMemberType prefers what the same block has just assigned to an attribute whose own type says less.
func (r *rules) storedOrMemberType(n tree.Node) *core.Type {
	name := n.Last()
	t := r.memberType(r.typeOf(n.First()), name)
	if t != nil && !t.Is(core.Union) {
		return t
	}
	stores := r.table(n).stores[name.Name()]
	for _, store := range slices.Backward(stores[:min(len(stores), maxBindings)]) {
		if sameReference(store.Parent(), n) && isBoundBefore(store, n) && scopeOf(store) == scopeOf(n) {
			if territory(store).Holds(n) && store.Parent().Parent().Op() == token.Assign {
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
	case receiver == outsideName:
		return outsideName
	case receiver.Is(specialForm), r.isGenericClass(receiver), receiver.Is(core.Meta) && receiver.Arg(0).Is(core.Named) && receiver.Arg(0).Symbol.Kind() != tree.Enum:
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
		getter := r.attributeIn(t, nameGetItem)
		if subscript.Kind() == tree.Range && getter.symbol.InModel() {
			return r.upperBound(t)
		}
		return r.called(r.attributeType(getter), n)
	})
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
		if reflected := r.attributeIn(right, tree.NameOf("__r"+method+"__")); reflected.symbol.Exists() && !reflected.symbol.InModel() &&
			(!forward.symbol.Exists() || forward.symbol.InModel()) {
			forward = reflected
		}
		return r.called(r.attributeType(forward), tree.Node{})
	})
}

func isTypeExpression(t *core.Type) bool {
	return t.Is(core.Meta) || t.Is(core.Null) || t.Is(specialForm)
}

func (r *rules) unaryType(n tree.Node) *core.Type {
	switch n.Name() {
	case nameNot:
		return r.builtin("bool")
	case nameAwait:
		return r.awaited(r.typeOf(n.First()))
	}
	return r.overEach(r.typeOf(n.First()), func(t *core.Type) *core.Type {
		if t.Is(core.Named) && t.Symbol.InModel() {
			return t
		}
		return r.callMethod(t, map[token.Kind]string{token.Minus: "__neg__", token.Plus: "__pos__", token.Tilde: "__invert__"}[n.Op()])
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
