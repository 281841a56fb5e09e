package python

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// callType covers the calls that typing and the builtins give a meaning of their own, then ordinary ones.
func (r *rules) callType(call tree.Node) *core.Type {
	callee, first := r.typeOf(call.First()), call.Child(role.Argument)
	switch {
	case callee.Is(specialForm):
		return r.specialCall(callee.Name, call)
	case callee == outsideName:
		return outsideResult(call)
	case r.startsPatch(call):
		return r.patchedType()
	case callee == plainValue && takesHook(call):
		return nil
	case loadsLibrary(callee):
		return r.library(r.libraryName(first))
	case callee.Is(core.Meta) && isOfModel(callee.Arg(0)):
		if name := callee.Arg(0).Symbol.Name(); name == nameSuper {
			return r.superType(call)
		} else if name == nameType && call.Count(role.Argument) == 1 {
			return r.classOfValue(r.typeOf(first))
		}
	}
	if callee.Is(routineForm) && callee.Symbol.Text() == "get" {
		if item := r.typedDictItem(callee.Arg(0), first); item != nil {
			return item
		}
	}
	return r.called(callee, call)
}

// classOfValue returns what type() gives. For a class that is its metaclass.
func (r *rules) classOfValue(t *core.Type) *core.Type {
	if class := r.classOf(t); t.Is(core.Meta) && class.Exists() {
		t = r.metaclass(r.class(class).order)
	}
	return core.TypeOf(core.Meta, t)
}

func (r *rules) specialCall(construct tree.Name, call tree.Node) *core.Type {
	first := call.Child(role.Argument)
	switch variable := r.SymbolOf(call.Parent().Child(role.Target)); {
	case construct == nameCast:
		return r.annotation(first)
	case construct == nameNewType:
		return r.typeOf(first.Next())
	case construct == nameTypeVar && variable.Exists():
		return core.TypeOf(core.Meta, core.ParameterType(variable, 0))
	}
	return nil
}

func (r *rules) superType(call tree.Node) *core.Type {
	class := r.SymbolOf(call.Ancestor(tree.Class, tree.Enum))
	own := class
	if written := call.Child(role.Argument); written.Exists() {
		named := r.upperBound(r.annotation(written))
		if !named.Is(core.Named) {
			return nil
		}
		class, own = named.Symbol, named.Symbol
		if receiver := r.classOf(r.typeOf(written.Next())); receiver.Exists() && r.placeIn(receiver, class) > 0 {
			own = receiver
		}
	}
	if !class.Exists() {
		return nil
	}
	return core.NewType(core.Type{Form: superForm, Symbol: class, Args: []*core.Type{core.ParameterType(own, selfIndex)}})
}

// called returns what calling a value gives. The role.Argument children of site are the arguments, if it exists.
func (r *rules) called(callee *core.Type, site tree.Node) *core.Type {
	return r.overEach(callee, func(t *core.Type) *core.Type {
		return core.Deeper(r.Resolver, func() *core.Type {
			switch {
			case t == plainValue:
				return t
			case r.isExtension(t):
				return r.moduleType(r.inExtension(r.moduleOf(t), Called))
			case t.Is(core.Function):
				return t.Result()
			case t.Is(core.Meta):
				return r.constructed(t.Arg(0), site)
			case t.Is(routineForm):
				return r.returned(t, site)
			}
			if method := r.attributeType(r.attributeIn(t, nameCall)); method.Is(routineForm) {
				return r.returned(method, site)
			}
			return nil
		})
	})
}

// constructed infers the type arguments of a generic class from those of its constructor.
func (r *rules) constructed(instance *core.Type, site tree.Node) *core.Type {
	if !instance.Is(core.Named) {
		return instance
	}
	if other := r.madeInstead(instance, site); other != nil {
		return other
	}
	switch class := instance.Symbol; {
	case class.InLibrary() && isProxyName(class.Text()):
		return nil
	case isDjango(instance, relations...) && len(instance.Args) == 0 && r.relatedByName(site) != nil:
		return core.NamedType(class, r.relatedByName(site))
	case len(instance.Args) > 0, len(r.class(class).variables) == 0:
		return instance
	}
	open := r.openInstance(instance.Symbol)
	return r.inferFromArguments(nil, r.attributeIn(open, nameInit).symbol, site, true).apply(open)
}

// openInstance returns an instance of a class whose type variables are still to be inferred.
func (r *rules) openInstance(class core.Symbol) *core.Type {
	return core.NamedType(class, r.class(class).variables...)
}

// madeInstead returns what a metaclass's __call__ or a __new__ gives,
// if that is no mere instance of the class (Data model, "Basic customization").
func (r *rules) madeInstead(instance *core.Type, site tree.Node) *core.Type {
	if instance.Symbol.IsOutside() {
		return nil
	}
	order := r.class(instance.Symbol).order
	for _, found := range [...]memberBinding{r.attributeIn(r.metaclass(order), nameCall), r.search(order, nameNew)} {
		if found.symbol.IsOutside() || !found.symbol.Kind().IsRoutine() {
			continue
		}
		made := r.result(r.overloads(found.symbol, site, true)[0])
		if !found.symbol.Node().Child(role.Type).Exists() {
			made = r.withStrangers(instance, made)
		} else if made.IsGeneric() || made.Is(core.Null) || r.isSubtype(instance, made) {
			continue
		}
		if made != nil {
			return made
		}
	}
	return nil
}

// withStrangers joins an instance to those alternatives of a value that are of the workspace's unrelated classes.
// It returns nil if there are none.
func (r *rules) withStrangers(instance, value *core.Type) *core.Type {
	strangers := core.Keep(r.alternatives(value), func(t *core.Type) bool {
		return t.Is(core.Named) && !t.Symbol.IsOutside() && !r.isSubtype(t, instance) && !r.isSubtype(instance, t)
	})
	if len(strangers) == 0 {
		return nil
	}
	return unionOf(append([]*core.Type{instance}, strangers...)...)
}

func (r *rules) returned(routine *core.Type, site tree.Node) *core.Type {
	if r.leavesFile(site, routine.Symbol) {
		return nil
	}
	var results []*core.Type
	for _, signature := range r.overloads(routine.Symbol, site, isBound(routine)) {
		results = append(results, r.instantiated(r.result(signature), routine, signature, site))
	}
	result := unionOf(results...)
	if isFromMocker(routine.Symbol, result) {
		return r.patchedType()
	}
	if result != nil && routine.Arg(0) != nil {
		r.assumeUnlessOverridden(routine.Symbol)
	}
	return result
}

// isBound reports whether a call passes the receiver as the first argument.
func isBound(routine *core.Type) bool { return binds(routine.Arg(0), routine.Symbol) }

func binds(receiver *core.Type, method core.Symbol) bool {
	return receiver != nil && !method.Has(mod.Static) && (!receiver.Is(core.Meta) || takesClass(method.Node()))
}

// expectedCallable returns the Callable that is declared for the parameter to which a lambda is passed.
func (r *rules) expectedCallable(lambda tree.Node) (expected *core.Type) {
	site := lambda.Parent()
	if site.Kind() == tree.Labeled {
		site = site.Parent()
	}
	if site.Kind() != tree.Call || lambda.Role() == role.Callee {
		return nil
	}
	routine := r.typeOf(site.First())
	if routine.Is(core.Meta) && routine.Arg(0).Is(core.Named) {
		routine = r.attributeType(r.attributeIn(r.openInstance(routine.Arg(0).Symbol), nameInit))
	}
	if !routine.Is(routineForm) {
		return nil
	}
	signature := r.overloads(routine.Symbol, site, isBound(routine))[0]
	matchArguments(signature.Node(), site, isBound(routine), func(parameter, value tree.Node) {
		if value == lambda {
			expected = r.withoutNone(r.annotation(parameter.Child(role.Type)))
		}
	})
	if !expected.Is(core.Function) {
		return nil
	}
	return r.instantiated(expected, routine, signature, site)
}

// result is a function's declared result, else the union of what it returns.
func (r *rules) result(s core.Symbol) *core.Type {
	return r.results.Get(r.Resolver, s, func() *core.Type {
		written := s.Node().Child(role.Type)
		if !written.Exists() && !s.IsBuiltIn() {
			// A library may give what its settings name, or what it was handed.
			if s.InLibrary() {
				r.Assume(core.Inferred)
			}
			return r.inferredResult(s)
		}
		result := r.annotation(written)
		if s.Has(mod.Async) && !isAsyncIterator(result) {
			return r.modelType("typing", "Coroutine", nil, nil, result)
		}
		return result
	})
}

// isAsyncIterator tells an asynchronous generator, whose call is not awaited, by its annotation.
func isAsyncIterator(t *core.Type) bool {
	return isOfModel(t) && strings.HasPrefix(t.Symbol.Text(), "Async")
}

func (r *rules) inferredResult(s core.Symbol) *core.Type {
	var returned, yielded []*core.Type
	r.DetailNode(s).Child(role.Body).Walk(func(n tree.Node) bool {
		switch {
		case n.Kind() == tree.Return && n.First().Exists():
			returned = append(returned, r.typeOf(n.First()))
		case pytree.IsYieldFrom(n):
			yielded = append(yielded, r.element(r.typeOf(n.First()), false))
		case n.Kind() == tree.Expression && n.Text() == "yield":
			yielded = append(yielded, r.typeOf(n.First()))
		}
		return !n.Kind().IsDeclaration() && n.Kind() != tree.Lambda
	})
	switch {
	case len(returned)+len(yielded) > maxBinders:
		return nil
	case len(yielded) > 0 && s.Has(mod.Async):
		return r.modelType("typing", "AsyncGenerator", unionOf(yielded...))
	case len(yielded) > 0:
		return r.modelType("typing", "Generator", unionOf(yielded...))
	case s.Has(mod.Async):
		return r.modelType("typing", "Coroutine", nil, nil, unionOf(returned...))
	}
	return unionOf(returned...)
}

// invoked returns what calling a class or a callable object runs.
func (r *rules) invoked(callee *core.Type) (routines []core.Symbol) {
	for _, t := range r.alternatives(callee) {
		names := []tree.Name{nameCall}
		if t.Is(core.Meta) {
			names = []tree.Name{nameInit, nameNew}
		}
		for _, name := range names {
			if found := r.attributeIn(t, name); isOwn(found.symbol) && found.doubt == core.NoDoubt {
				routines = append(routines, found.symbol)
			}
		}
	}
	return routines
}

// keyword answers for the name of a keyword argument: a parameter,
// or a field of a class that has no constructor of its own.
func (r *rules) keyword(label tree.Node) core.Answer {
	site := label.Parent().Parent()
	var callee *core.Type
	switch site.Kind() {
	case tree.Call:
		callee = r.typeOf(site.First())
	case tree.Pattern:
		return r.member(r.annotation(site.First()), label)
	}
	if field := r.attributeIn(r.queriedModel(label.Parent(), takesLookups), label.Name()); isOwnField(field.symbol) {
		use := core.Read
		if method := site.LastName().Text(); method == "create" || method == "update" {
			use = core.Write
		}
		return core.Found(field.symbol).Doubting(field.doubt).As(use)
	}
	if copied := r.copiedWithChanges(callee, site); copied != nil {
		callee = core.TypeOf(core.Meta, copied)
		if field := r.attributeIn(callee, label.Name()); field.symbol.Kind() == tree.Field {
			return core.Found(field.symbol).Doubting(field.doubt).As(core.Write)
		}
		return core.Answer{Use: core.NoUse}
	}
	function := core.Symbol{}
	if callee.Is(routineForm) {
		function = callee.Symbol
	} else if routines := r.invoked(callee); len(routines) > 0 && !callee.Is(core.Union) {
		function = routines[0]
	} else if field := r.attributeIn(callee, label.Name()); callee.Is(core.Meta) && isOwnField(field.symbol) {
		return core.Found(field.symbol).Doubting(field.doubt).As(core.Write)
	}
	for parameter := range function.Node().All(role.Param) {
		if parameter.Name() == label.Name() && !parameter.Modifiers().Has(mod.Variadic) && !function.IsOutside() {
			return core.Answer{Local: parameter, Use: core.Write}
		}
	}
	return core.Answer{Use: core.NoUse}
}

func isOwnField(s core.Symbol) bool { return s.Kind() == tree.Field && !s.IsOutside() }

// copiedWithChanges returns the type of the value that a call of replace or _replace copies, or nil.
func (r *rules) copiedWithChanges(callee *core.Type, call tree.Node) *core.Type {
	switch {
	case !callee.Is(routineForm) || !callee.Symbol.IsBuiltIn():
	case callee.Symbol.Text() == "_replace":
		return callee.Arg(0)
	case callee.Symbol.Text() == "replace" && callee.Symbol.Parent().IsFile():
		return r.typeOf(call.Child(role.Argument))
	}
	return nil
}
