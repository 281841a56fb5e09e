package python

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// nameType joins the values of the binders that reach a use, each narrowed by the tests on its way.
func (r *rules) nameType(use tree.Node) *core.Type {
	if use.Is(tree.Written) && use.Parent().Op() == token.Assign {
		return r.boundType(use)
	}
	seen := r.lookUp(use)
	bindings := r.bindingsOf(use, seen)
	var types []*core.Type
	var steps []tree.Node
	for _, bound := range r.withoutFallbacks(bindings, use) {
		binder := bound.binder
		if isLoopStep(binder, use) {
			steps = append(steps, binder)
			continue
		}
		since := 0
		if binder.File() == use.File() {
			since = takesEffect(binder)
		}
		t := r.typeOfBinding(bound, use)
		if t == outsideName && plainModules[libraryOf(seen.binders)] {
			t = plainValue
		}
		if t, arrives := r.narrowed(t, use, since, firstFew(seen.binders)); arrives {
			types = append(types, t)
		}
	}
	if len(steps) == 0 {
		return unionOf(types...)
	}
	loop := commonLoop(steps[0], use, seen.scope)
	t, _ := r.narrowed(r.afterLoopSteps(unionOf(types...), steps), use, loop.Index(), nil)
	return t
}

// isLoopStep reports whether a binder is a "node = node.next" that a loop brings round to a use.
func isLoopStep(binder, use tree.Node) bool {
	statement := binder.Parent()
	if binder.File() != use.File() || binder.Role() != role.Target || statement.Op() != token.Assign ||
		isBoundBefore(binder, use) || !commonLoop(binder, use, scopeOf(use)).Exists() {
		return false
	}
	root := statement.Child(role.Value)
	for depth := 0; (root.Kind() == tree.Member || root.Kind() == tree.Call) && depth < maxBinders; depth++ {
		root = root.First()
	}
	return root.Kind() == tree.Ident && root.Name() == binder.Name()
}

// afterLoopSteps adds to t what any number of steps make of it. If that does not settle, the rest is unknown.
func (r *rules) afterLoopSteps(t *core.Type, steps []tree.Node) *core.Type {
	const rounds = 4
	for range rounds {
		before := t
		for _, step := range steps {
			next := r.chained(step.Parent().Child(role.Value), before)
			if declared := r.declaredType(step); declared != nil {
				next = r.narrowOnAssignment(declared, next)
			}
			t = unionOf(t, next)
		}
		if core.Equal(t, before) {
			return t
		}
	}
	return unionOf(t, nil)
}

// chained returns the type of a chain of members and calls whose first name has the type root.
func (r *rules) chained(n tree.Node, root *core.Type) *core.Type {
	switch n.Kind() {
	case tree.Member:
		return r.memberType(r.chained(n.First(), root), n.Last())
	case tree.Call:
		return r.called(r.chained(n.First(), root), n)
	}
	return root
}

func (r *rules) typeOfBindings(bindings []binding, use tree.Node) *core.Type {
	var types []*core.Type
	for _, bound := range r.withoutFallbacks(bindings, use) {
		types = append(types, r.typeOfBinding(bound, use))
	}
	return unionOf(types...)
}

// typeOfBinding gives code that runs later the declared type of a variable, whatever was assigned last.
func (r *rules) typeOfBinding(bound binding, use tree.Node) *core.Type {
	switch {
	case bound.module != nil:
		return r.moduleType(bound.module)
	case bound.doubt == core.External:
		return outsideName
	case bound.binder.Kind() == tree.Ident && !r.isSpecialForm(bound.binder) && !sharesScope(bound.binder, use):
		if declared := r.declaredType(bound.binder); declared != nil {
			return declared
		}
		r.assumeUnlessStored(bound.binder)
		// What a library's variable holds is the library's own, as it is when the library is not at hand.
		if t := r.boundType(bound.binder); t == nil && r.SymbolOf(bound.binder).InLibrary() {
			return outsideName
		}
	}
	return r.boundType(bound.binder)
}

// boundType returns the type that a binder gives its name.
func (r *rules) boundType(binder tree.Node) *core.Type {
	return r.boundTypes.Get(r.Resolver, binder, func() *core.Type {
		s := r.SymbolOf(binder)
		switch modelled := r.modelled(s); {
		case modelled != s:
			return r.boundType(modelled.Node())
		case binder.Kind() == tree.Param:
			return r.parameterType(binder)
		case binder.Kind() == tree.TypeParam:
			index := slices.Index(slices.Collect(binder.Parent().All(role.TypeParam)), binder)
			return core.TypeOf(core.Meta, core.ParameterType(r.SymbolOf(binder.Parent()), index))
		case binder.Kind() == tree.Alias:
			return core.TypeOf(core.Meta, r.annotation(binder.Child(role.Type)))
		case isClass(binder):
			return core.TypeOf(core.Meta, core.NamedType(s))
		case isFunction(binder):
			return r.decorated(s, core.NewType(core.Type{Form: routineForm, Symbol: s}))
		case r.isSpecialForm(binder):
			return core.NewType(core.Type{Form: specialForm, Symbol: s, Name: s.Name()})
		}
		return r.variableType(binder)
	})
}

func (r *rules) isSpecialForm(binder tree.Node) bool {
	return binder.Next().Text() == "_SpecialForm" && r.FileOf(binder).Origin == core.BuiltIn
}

// variableType narrows a declared type to what is assigned, where that is known.
func (r *rules) variableType(binder tree.Node) *core.Type {
	declared := r.declaredType(binder)
	if declared != nil && (isClass(scopeOf(binder)) || isBareAnnotation(binder)) {
		return declared
	}
	assigned := r.assignedType(binder)
	if declared == nil {
		if annotation := r.annotationOf(binder); r.isSpecial(annotation, nameAny) {
			return nil
		}
		if holdsObjects(assigned) && r.mayGrow(binder) {
			r.Assume(core.Inferred)
		}
		return assigned
	}
	return r.narrowOnAssignment(declared, assigned)
}

func (r *rules) narrowOnAssignment(declared, assigned *core.Type) *core.Type {
	vague := func(t *core.Type) bool {
		return t == nil || t.Is(core.Outside) || t.Is(core.Named) && t.Symbol.IsOutside() && (len(t.Args) > 0 || isEmptied(t))
	}
	if assigned.Is(core.Null) || slices.ContainsFunc(r.alternatives(assigned), vague) || assigned.Is(core.Tuple) {
		return declared
	}
	if assigned.Is(core.Named) {
		// The declaration knows the type arguments better than a bare constructor does.
		same := slices.IndexFunc(r.alternatives(declared), func(t *core.Type) bool { return t.Names(assigned.Symbol) })
		if same >= 0 {
			return r.alternatives(declared)[same]
		}
	}
	return assigned
}

func (r *rules) declaredType(binder tree.Node) *core.Type {
	annotation := r.annotationOf(binder)
	if annotation.Parent().Kind() == tree.Param {
		return r.boundType(annotation.Parent())
	}
	return r.annotation(annotation)
}

// annotationOf returns the annotation that a variable has at this or an earlier binder in its scope.
func (r *rules) annotationOf(binder tree.Node) (annotation tree.Node) {
	for _, other := range firstFew(r.lookUp(binder).binders) {
		if other.Index() > binder.Index() {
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
		return r.assignedType(r.DetailNode(r.SymbolOf(target)))
	}
	switch holder.Kind() {
	case tree.Assign:
		if holder.Op() != token.Assign && holder.Op() != token.ColonAssign {
			return r.augmented(target, holder)
		}
		return r.typeOf(value)
	case tree.ForEach:
		return r.element(r.typeOf(value), pytree.IsAsync(holder))
	case tree.Pair:
		if r.makesMock(value) {
			return r.patchedType()
		}
		return r.entered(r.typeOf(value), pytree.IsAsync(holder.Parent()))
	case tree.Catch:
		return r.caught(holder.Child(role.Type))
	case tree.Paren:
		return r.assignedType(holder)
	case tree.Spread:
		return r.builtin("list", r.element(r.assignedType(holder.Parent()), false))
	case tree.Tuple, tree.List:
		return r.unpacked(r.assignedType(holder), target)
	case tree.Pattern:
		if !pytree.IsClassPattern(holder) {
			return r.annotation(holder.First().Child(role.Type))
		}
	case tree.Labeled:
		return r.memberType(r.annotation(holder.Parent().First()), holder.Child(role.Label))
	}
	return nil
}

// augmented takes "x += y" to keep the type that x had, as nearly every class has it.
func (r *rules) augmented(target, statement tree.Node) *core.Type {
	seen := r.lookUp(target)
	plain := core.Keep(r.reaching(seen.scope, seen.binders, statement), func(b tree.Node) bool {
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
	if t.Is(core.Parameter) {
		t = r.upperBound(t)
	}
	if t.Is(core.Tuple) {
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

// parameterType gives a method's first parameter its class.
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
	case function.Kind() == tree.Function, function.Child(role.Param) != parameter, function.Modifiers().Has(mod.Static):
		return r.unannotatedType(parameter)
	}
	self := core.ParameterType(r.SymbolOf(function).Parent(), selfIndex)
	if takesClass(function) {
		return core.TypeOf(core.Meta, self)
	}
	return self
}

// unannotatedType takes the annotation that a parameter has in the method that is overridden.
// A default is only one of the values that callers may pass.
func (r *rules) unannotatedType(parameter tree.Node) *core.Type {
	if method := r.SymbolOf(parameter.Parent()); method.Kind() == tree.Method {
		inherited := r.search(r.class(method.Parent()).order[1:], method.Name())
		if inherited.doubt == core.NoDoubt && !inherited.symbol.IsBuiltIn() {
			for same := range inherited.symbol.Node().All(role.Param) {
				if same.Name() == parameter.Name() && same.Child(role.Type).Exists() {
					return r.substitutionOf(inherited).apply(r.parameterType(same))
				}
			}
		}
	}
	if value := r.typeOf(parameter.Child(role.Value)); value.Is(core.Meta) || value.Is(core.Named) && !isOfModel(value) {
		return unionOf(value, nil)
	}
	if r.isPatchedIn(parameter) {
		return r.patchedType()
	}
	return cmp.Or(r.requestType(parameter), r.fixtureType(parameter))
}

// getClass are the methods that get their class with no decorator.
var getClass = specialNames("new init_subclass class_getitem")

func takesClass(method tree.Node) bool {
	return slices.Contains(getClass, method.Name()) || hasDecorator(method, nameClassMethod)
}
