package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// decorated returns what a function's decorators make of it, or else function, which may be bound to a receiver.
func (r *rules) decorated(s core.Symbol, function *core.Type) *core.Type {
	if !s.Node().Child(role.Attribute).Exists() {
		return function
	}
	for decorator := range s.Node().All(role.Attribute) {
		switch decorator.LastName().Text() {
		case "contextmanager":
			yielded := r.element(r.called(function, tree.Node{}), false)
			return core.TypeOf(core.Function, r.modelType("typing", "ContextManager", yielded))
		case "asynccontextmanager":
			yielded := r.element(r.called(function, tree.Node{}), true)
			return core.TypeOf(core.Function, r.modelType("typing", "AsyncContextManager", yielded))
		}
	}
	if replaced := r.replacement(s); replaced != nil {
		return replaced
	}
	return function
}

// replacement returns the value that takes a function's place, if its decorators are known to make one.
func (r *rules) replacement(s core.Symbol) *core.Type {
	if s.IsOutside() || s.Kind() == tree.Property {
		return nil
	}
	return r.replacements.Get(r.Resolver, s, func() *core.Type {
		function := core.NewType(core.Type{Form: routineForm, Symbol: s})
		value := function
		for _, decorator := range slices.Backward(slices.Collect(s.Node().All(role.Attribute))) {
			if made := r.decoratorResult(r.typeOf(decorator.First()), value); r.isReplacement(made, value) {
				value = made
			} else if r.mayChangeResult(decorator) {
				r.Assume(core.Inferred)
			}
		}
		if value == function {
			return nil
		}
		return value
	})
}

// isReplacement takes a decorator to keep the signature, as a checker does, unless it gives
// an object of the workspace or a callable with another result.
func (r *rules) isReplacement(made, of *core.Type) bool {
	if made.Is(core.Function) {
		return made.Result() != nil && !core.Equal(made.Result(), r.called(of, tree.Node{}))
	}
	return made.Is(core.Named) && !made.Symbol.IsOutside()
}

// decoratorResult returns what calling a decorator gives for one argument.
func (r *rules) decoratorResult(decorator, argument *core.Type) *core.Type {
	result, skipped := decorator.Arg(0), 1
	var signature core.Symbol
	switch {
	case decorator.Is(core.Function):
		return decorator.Result()
	case decorator.Is(core.Meta) && result.Is(core.Named) && !result.Symbol.IsOutside():
		result = r.openInstance(result.Symbol)
		signature = r.attributeIn(result, nameInit).symbol
	case decorator.Is(routineForm):
		signature = r.signatures(decorator.Symbol)[0]
		result = r.result(signature)
		if !isBound(decorator) {
			skipped = 0
		}
	default:
		return nil
	}
	var inferred substitution
	if parameters := slices.Collect(signature.Node().All(role.Param)); skipped < len(parameters) {
		inferred = r.infer(nil, r.annotation(parameters[skipped].Child(role.Type)), argument)
	}
	return inferred.apply(result)
}

// hasPropertyDecorator takes a decorator such as classproperty or hybrid_property to work as its name says.
func hasPropertyDecorator(method core.Symbol) bool {
	isProperty := func(n tree.Node) bool { return strings.HasSuffix(strings.ToLower(n.LastName().Text()), "property") }
	return decoratorWhere(method.Node(), isProperty).Exists()
}

func isDecorator(n tree.Node) bool { return n.Parent().Kind() == tree.Attribute }

// decoratorWhere returns the expression of a definition's first decorator that passes a test, or none.
func decoratorWhere(definition tree.Node, test func(tree.Node) bool) tree.Node {
	for decorator := range definition.All(role.Attribute) {
		if test(decorator.First()) {
			return decorator.First()
		}
	}
	return tree.Node{}
}

func hasDecorator(definition tree.Node, name tree.Name) bool {
	return decoratorWhere(definition, func(n tree.Node) bool { return n.LastName().Name() == name }).Exists()
}

func hasOnlyDecorators(s core.Symbol, names map[string]bool) bool {
	return !decoratorWhere(s.Node(), func(n tree.Node) bool { return !names[n.LastName().Text()] }).Exists()
}

// standardDecorator returns a definition's decorator of a name if the standard library gives that, or none.
func (r *rules) standardDecorator(definition tree.Node, name tree.Name) tree.Node {
	return decoratorWhere(definition, func(n tree.Node) bool { return n.LastName().Name() == name && r.isPassive(n) })
}

// passiveDecorators change what a definition is, but hand it to nobody.
var passiveDecorators = setOf(`staticmethod classmethod property cached_property abstractproperty setter getter deleter
	overload abstractmethod final override wraps cache lru_cache contextmanager asynccontextmanager dataclass
	total_ordering runtime_checkable unique deprecated no_type_check`)

func (r *rules) decoratorExposure(s core.Symbol) core.Exposure {
	var exposure core.Exposure
	for decorator := range s.Node().All(role.Attribute) {
		name := decorator.LastName()
		switch {
		case passiveDecorators[name.Text()], isClassSymbol(s) && isAttrs[r.libraryAt(decorator.First())]:
		case s.Kind().HasCode() && r.onlyWraps(r.decoratorIn(decorator.First())):
			// The wrapper takes its name, and so runs only for the uses of that.
			exposure = core.Exposure{Via: via.Value, Note: "is wrapped by " + name.Text(), Holder: s}
		default:
			exposure = byName(via.Framework, "is decorated with "+name.Text())
			exposure.Holder = r.registry(name)
			return exposure
		}
	}
	return exposure
}

var (
	copiesMetadata = setOf("wraps update_wrapper cast")
	// isAttrs holds the modules whose decorators write the methods of a class, as dataclass does.
	isAttrs = setOf("attr attrs")
)

// decoratorIn returns the type of a decorator. What a factory returns says more than its annotation.
func (r *rules) decoratorIn(written tree.Node) *core.Type {
	factory := r.typeOf(written.Child(role.Callee))
	if !factory.Is(routineForm) || factory.Symbol.IsOutside() {
		return r.typeOf(written)
	}
	return r.inferredResult(factory.Symbol)
}

// onlyWraps reports whether a decorator is a function of the workspace that keeps nothing: it only calls what it gets,
// from a function that it only returns.
func (r *rules) onlyWraps(decorator *core.Type) bool {
	if !decorator.Is(routineForm) || decorator.Symbol.IsOutside() || decorator.Symbol.Kind() != tree.Function {
		return false
	}
	return r.wrappers.Get(r.Resolver, decorator.Symbol, func() bool {
		function := r.DetailNode(decorator.Symbol)
		held := []tree.Name{function.Child(role.Param).Name()}
		for inner := range decorator.Symbol.Children() {
			if inner.Kind() != tree.Function || r.decoratorExposure(inner).Exists() {
				return false
			}
			held = append(held, inner.Name())
		}
		for _, name := range held {
			for _, use := range r.readsOf(name, function.Child(role.Body)) {
				if !isWrapped(use, function) {
					return false
				}
			}
		}
		return len(held) > 1
	})
}

// isWrapped reports whether a decorator's use of a function keeps it from all but the decorator's result.
func isWrapped(use, decorator tree.Node) bool {
	if use.Role() == role.Callee {
		return scopeOf(use) != decorator
	}
	for use.Role() == role.Argument && copiesMetadata[use.Parent().LastName().Text()] {
		use = use.Parent()
	}
	holder := use.Parent().Kind()
	return holder == tree.Return || holder == tree.Attribute || holder == tree.Block || isOnlyNamed(use)
}

// registry returns the variable whose method a decorator is: the app of "@app.route".
func (r *rules) registry(decorator tree.Node) core.Symbol {
	receiver := decorator.Whole().Child(role.Receiver).LastName()
	if !receiver.Exists() {
		return core.Symbol{}
	}
	if holder := r.resolve(receiver).First(); holder.Kind() == tree.Variable {
		return holder
	}
	return core.Symbol{}
}

// outsideDecorator returns the name of an outside decorator that gets a definition, or "".
func (r *rules) outsideDecorator(s core.Symbol) string {
	return decoratorWhere(s.Node(), func(n tree.Node) bool {
		name := n.LastName()
		return name.Exists() && !passiveDecorators[name.Text()] && !r.isPassive(n) && r.isOutsideCallee(name)
	}).LastName().Text()
}

// reflectingDecorator returns the name of a class's decorator or metaclass whose file can reflect on a member, or "".
func (r *rules) reflectingDecorator(member core.Symbol) string {
	for n := range member.Parent().Node().Children() {
		name := n.LastName()
		if n.Child(role.Label).Name() == nameMetaclass {
			name = n.Last().LastName()
		} else if n.Role() != role.Attribute {
			continue
		}
		if !name.Exists() {
			continue
		}
		taker := r.resolve(name).First()
		if isOwn(taker) && n.Role() != role.Attribute && r.readsNamespace(taker, member.Text()) {
			return name.Text()
		}
		if !isOwn(taker) || !mayReflect(taker.File) {
			continue
		}
		if !member.Kind().IsRoutine() || r.takesMethodsByName(taker.File) || r.isAlsoField(member) {
			return name.Text()
		}
	}
	return ""
}

// readsNamespace reports whether a metaclass lists the namespace of a class's body, or takes a name from it
// (Data model, "Creating the class object").
func (r *rules) readsNamespace(metaclass core.Symbol, name string) bool {
	return slices.ContainsFunc(slices.Concat(metaclass.Declared(nameNew), metaclass.Declared(nameInit)),
		func(maker core.Symbol) bool {
			const namespaceAt = 3
			if maker.Node().Count(role.Param) <= namespaceAt {
				return false
			}
			namespace := slices.Collect(maker.Node().All(role.Param))[namespaceAt]
			return slices.ContainsFunc(r.readsOf(namespace.Name(), r.DetailNode(maker)), func(use tree.Node) bool {
				key, _ := stringValue(keyOf(use))
				return key == name || viewsTable[use.Next().Text()] || use.Parent().Kind() == tree.ForEach
			})
		})
}
