package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// decorated returns what a function's decorators make of it, or else function, which may be bound to a receiver.
func (r *rules) decorated(s core.Symbol, function *core.Type) *core.Type {
	if !s.Node().Child(role.Attribute).Exists() {
		return function
	}
	for decorator := range s.Node().All(role.Attribute) {
		switch decorator.LastName().Text() {
		case "contextmanager":
			return core.TypeOf(core.Function, r.modelType("typing", "ContextManager", r.element(r.called(function, tree.Node{}), false)))
		case "asynccontextmanager":
			return core.TypeOf(core.Function, r.modelType("typing", "AsyncContextManager", r.element(r.called(function, tree.Node{}), true)))
		}
	}
	if replaced := r.replacement(s); replaced != nil {
		return replaced
	}
	return function
}

// replacement returns the value that takes a function's place, if its decorators are known to make one.
func (r *rules) replacement(s core.Symbol) *core.Type {
	if s.InModel() || s.Kind() == tree.Property {
		return nil
	}
	return r.replacements.Get(r.Resolver, s, func() *core.Type {
		function := core.NewType(core.Type{Form: routineForm, Symbol: s})
		value := function
		for _, decorator := range slices.Backward(slices.Collect(s.Node().All(role.Attribute))) {
			if made := r.decoratorResult(r.typeOf(decorator.First()), value); r.isReplacement(made, value) {
				value = made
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
	return made.Is(core.Named) && !made.Symbol.InModel()
}

// decoratorResult returns what calling a decorator gives for one argument.
func (r *rules) decoratorResult(decorator, argument *core.Type) *core.Type {
	result, skipped := decorator.Arg(0), 1
	var signature core.Symbol
	switch {
	case decorator.Is(core.Function):
		return decorator.Result()
	case decorator.Is(core.Meta) && result.Is(core.Named) && !result.Symbol.InModel():
		result = core.NamedType(result.Symbol, r.class(result.Symbol).variables...)
		signature = r.attributeIn(result, nameInit).symbol
	case decorator.Is(routineForm):
		signature = r.signatures(decorator.Symbol)[0]
		if result = r.result(signature); !isBound(decorator) {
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

func hasDecorator(definition tree.Node, name tree.Name) bool {
	for decorator := range definition.All(role.Attribute) {
		if decorator.LastName().Name() == name {
			return true
		}
	}
	return false
}
