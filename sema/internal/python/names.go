package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// binding is where a name leads once imports are followed: a binder, a module, or only a doubt.
type binding struct {
	binder tree.Node
	module *module
	doubt  core.Doubt
	// isFallback says that it holds only on another version, or where an import fails. A checker passes over it.
	isFallback bool
}

var outside = []binding{{doubt: core.External}}

// lookup is the scope that has a name, as seen from one use.
type lookup struct {
	scope   tree.Node
	binders []tree.Node // all that the scope has; none when the scope is the module and it lacks the name
	at      tree.Node   // the use, or none if it runs later than the scope's own code
}

// lookUp finds the scope of a name. Functions do not see the class around them, and a class that has not bound
// a name yet falls back on the scopes outside it (Execution model, "Resolution of names").
func (r *rules) lookUp(use tree.Node) lookup {
	table, name, at := r.table(use), use.Name(), use
	if use.Is(tree.Written) {
		scope := table.redirected(boundScope(use), name)
		return lookup{scope, table.in(scope, name), at}
	}
	if parameter := typeParameter(use); parameter.Exists() {
		return lookup{parameter.Parent(), []tree.Node{parameter}, tree.Node{}}
	}
	for scope, innermost := scopeOf(use), true; ; scope, innermost = scopeOf(scope), false {
		if target := table.redirected(scope, name); target != scope {
			scope, at = target, tree.Node{}
		}
		found := table.in(scope, name)
		isClassVariable := isClass(scope) && len(found) > 0 && found[0].Kind() != tree.TypeParam
		if isClassVariable && (!innermost || !isBoundBefore(found[0], use)) {
			found = nil
		}
		if len(found) > 0 || scope.Kind() == tree.Root {
			return lookup{scope, found, at}
		}
		if isFunction(scope) || scope.Kind() == tree.Lambda {
			at = tree.Node{}
		}
	}
}

// typeParameter finds a name among the type parameters of the definition whose header holds it.
func typeParameter(use tree.Node) tree.Node {
	for n, steps := use, 0; n.Exists() && !isSuite(n) && steps < 12; n, steps = n.Parent(), steps+1 {
		if !n.Kind().IsDeclaration() {
			continue
		}
		for parameter := range n.All(role.TypeParam) {
			if parameter.Name() == use.Name() {
				return parameter
			}
		}
	}
	return tree.Node{}
}

// bindingsOf returns where a plain name leads: its scope, then the builtins.
func (r *rules) bindingsOf(use tree.Node, seen lookup) []binding {
	if seen.scope.Kind() != tree.Root {
		return r.follow(r.reaching(seen.scope, seen.binders, seen.at))
	}
	bindings := r.atModuleLevel(seen.scope, use.Name(), seen.at)
	isBound := len(seen.binders) > 0 && isBoundBefore(seen.binders[0], use)
	// An annotation with no value gives nothing that flows to a use, and yet declares the name, as in a stub.
	if len(bindings) > 0 && bindings[0] != outside[0] || isBound && !isBareAnnotation(seen.binders[0]) {
		return bindings
	}
	if builtin := r.global(r.builtins, use.Name()); len(builtin) > 0 && (len(bindings) == 0 || len(seen.binders) == 0) {
		return builtin
	}
	// An annotation may name what is defined further down.
	if len(bindings) == 0 && seen.at.Exists() {
		return r.atModuleLevel(seen.scope, use.Name(), tree.Node{})
	}
	return bindings
}

// variable answers for a name that has no receiver.
func (r *rules) variable(use tree.Node) core.Answer {
	seen := r.lookUp(use)
	isLocal := seen.scope.Kind() != tree.Root && !isClass(seen.scope) && len(seen.binders) > 0
	if isLocal && !slices.ContainsFunc(firstFew(seen.binders), func(b tree.Node) bool { return !isVariable(b) }) {
		return core.Answer{Local: seen.binders[0]}
	}
	if use.Is(tree.Written) {
		return r.answer([]binding{{binder: use}})
	}
	return r.answer(r.bindingsOf(use, seen))
}

func isVariable(binder tree.Node) bool {
	return binder.Kind() == tree.Ident || binder.Kind() == tree.Param || binder.Kind() == tree.TypeParam
}

// symbolAt returns the symbol that a binding binds, or none for a local. Every assignment to a name
// belongs to the declaration that its scope has for it.
func (r *rules) symbolAt(bound binding) core.Symbol {
	if bound.module != nil && bound.module.file != nil {
		return bound.module.file.Top()
	}
	if declared := r.SymbolOf(bound.binder); declared.Exists() || bound.binder.Kind() != tree.Ident {
		return declared
	}
	scope := r.table(bound.binder).redirected(boundScope(bound.binder), bound.binder.Name())
	if scope.Kind() == tree.Lambda || scope.Kind() == tree.Comprehension {
		return core.Symbol{}
	}
	return r.lastEntity(r.Enclosing(scope).Declared(bound.binder.Name()))
}

// answer gathers the places that a name leads to. Several mean that the program's flow decides.
func (r *rules) answer(bindings []binding) (answer core.Answer) {
	isSure := true
	for _, bound := range bindings {
		target := r.symbolAt(bound)
		if bound.isFallback {
			if target.Exists() {
				answer.Others = append(answer.Others, target)
			}
			continue
		}
		answer = answer.Doubting(bound.doubt)
		isSure = isSure && (bound.doubt == core.NoDoubt || bound.doubt == core.External)
		switch {
		case target.Exists():
			answer.Targets = append(answer.Targets, target)
		case bound.binder.Exists():
			answer.Local = bound.binder
		case bound.module != nil && bound.module.isInLibrary():
			answer = answer.Doubting(core.External)
		case bound.module != nil:
			// A namespace package has no file to point at.
			answer.Use = core.NoUse
		}
	}
	if answer.Exists() && (answer.Doubt == core.External || len(answer.Targets) > 0 && answer.Local.Exists()) {
		answer.Doubt = core.Dynamic
	}
	answer = r.dynamicIfSeveral(answer)
	if isSure && answer.Doubt == core.Dynamic && !answer.Local.Exists() {
		answer.Dispatched = answer.Targets
	}
	return answer
}

func (r *rules) dynamicIfSeveral(answer core.Answer) core.Answer {
	if len(answer.Targets) > 1 && slices.ContainsFunc(answer.Targets, func(target core.Symbol) bool {
		return target != answer.First() && (target.IsFile() || !slices.Contains(r.Entity(target), answer.First()))
	}) {
		return answer.Doubting(core.Dynamic)
	}
	return answer
}
