package csharp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// trial is a lambda's body read under the parameter types of one candidate, while its call is still being resolved.
type trial struct {
	lambda   tree.Node
	params   []*core.Type
	outer    *trial
	depth    int
	bindings core.Memo[tree.Node, *binding]
}

// maxTrials bounds trials within trials, whose cost multiplies.
const maxTrials = 5

// trials remembers the outcome for each list of parameter types that a lambda has been tried with.
type trials struct {
	params   [][]*core.Type
	outcomes core.Memo[int, outcome]
}

// outcome is what a lambda's body gives in a trial.
type outcome struct {
	trial  *trial // nil if it could not be read
	result *core.Type
	misfit bool // it does with a parameter what that type does not allow
}

// results returns the expressions whose values a lambda returns.
func results(lambda tree.Node) (values []tree.Node) {
	body := lambda.Child(role.Body)
	if body.Kind() != tree.Block {
		return []tree.Node{body}
	}
	body.Walk(func(n tree.Node) bool {
		if n.Kind() == tree.Return && n.First().Exists() {
			values = append(values, n.First())
		}
		return n.Kind().IsStatement()
	})
	return values
}

func (r *rules) try(lambda tree.Node, params []*core.Type) outcome {
	known := r.binding(lambda).trials
	if known == nil {
		return outcome{}
	}
	at := slices.IndexFunc(known.params, func(tried []*core.Type) bool {
		return slices.EqualFunc(tried, params, core.Equal)
	})
	if at < 0 {
		at, known.params = len(known.params), append(known.params, params)
	}
	return known.outcomes.Get(r.Resolver, at, func() outcome {
		current := r.trial
		defer func() { r.trial = current }()
		next := &trial{lambda: lambda, params: params, outer: current}
		for next.outer != nil && (next.outer.lambda == lambda || !next.outer.lambda.Holds(lambda)) {
			next.outer = next.outer.outer
		}
		if next.outer != nil {
			next.depth = next.outer.depth + 1
		}
		r.trial = next
		if next.depth >= maxTrials {
			return outcome{}
		}
		return r.readBody(lambda)
	})
}

func (r *rules) readBody(lambda tree.Node) outcome {
	found := outcome{trial: r.trial, result: r.commonType(results(lambda))}
	for p := range lambda.All(role.Param) {
		name := p.Name()
		for n := range lambda.Child(role.Body).Subtree() {
			if n.Kind() == tree.Ident && n.Name() == name && !found.misfit {
				found.misfit = r.isMisused(n, p)
			}
		}
	}
	return found
}

// isMisused reports whether n names the parameter p, which lacks the member after it or fits no overload that it is
// passed to.
func (r *rules) isMisused(n, p tree.Node) bool {
	switch parent := n.Parent(); {
	case n.Role() == role.Receiver && parent.Kind() == tree.Member:
		return r.binding(n).Local == p && (r.binding(parent).Doubt == core.NotFound || r.isAbsentFromLibrary(parent))
	case n.Role() == role.Argument && parent.Kind() == tree.Call && functionAround(parent) == p.Parent():
		m := r.binding(n)
		return m.Local == p && m.typ.Is(core.Named) && r.binding(parent).refused
	}
	return false
}

// resultOf returns the type that a lambda or method group gives when it is called through a delegate.
func (r *rules) resultOf(function tree.Node, invoke *signature) *core.Type {
	switch {
	case invoke == nil:
		return nil
	case function.Kind() != tree.Lambda:
		if methods := r.binding(function).group; methods != nil {
			return r.selectMethod(methods, invoke.arguments()).typ
		}
		return nil
	case function.Child(role.Type).Exists():
		return r.writtenType(function.Child(role.Type))
	}
	result := r.void
	if len(results(function)) > 0 {
		result = r.try(function, invoke.paramTypes()).result
	}
	switch {
	case !function.Modifiers().Has(mod.Async):
		return result
	case r.isVoid(result):
		return core.NamedType(r.plainTask)
	case invoke.result.Names(r.valueTask):
		return core.NamedType(r.valueTask, result)
	}
	return core.NamedType(r.task, result)
}

// lambdaConverts follows "Anonymous function conversions".
func (r *rules) lambdaConverts(lambda tree.Node, to *core.Type) core.Fit {
	invoke := r.delegateSignature(to)
	if invoke == nil {
		return r.functionConverts(to, core.FitIf(hasWrittenParams(lambda)))
	}
	written := slices.Collect(lambda.All(role.Param))
	fit := core.FitIf(len(written) == len(invoke.params) || lambda.Modifiers().Has(cstree.AnyParams))
	for i := 0; i < len(written) && fit != core.No; i++ {
		if t := written[i].Child(role.Type); t.Exists() {
			fit = min(fit, r.same(r.writtenType(t), invoke.params[i].typ))
		}
	}
	if fit == core.No {
		return fit
	}
	return min(fit, r.bodyConverts(lambda, invoke))
}

// functionConverts tells whether a lambda or method converts to a type that is not known as a delegate.
func (r *rules) functionConverts(to *core.Type, hasNaturalType core.Fit) core.Fit {
	switch {
	case isOutside(to), to.Names(r.expression):
		return core.Maybe
	case r.isObject(to), to.Names(r.delegate.Symbol), to.Names(r.multicastDelegate.Symbol),
		r.derives(r.expression, to.Symbol):
		return hasNaturalType
	}
	return core.No
}

func hasWrittenParams(lambda tree.Node) bool {
	first := lambda.Child(role.Param)
	return !first.Exists() || first.Child(role.Type).Exists()
}

func (r *rules) bodyConverts(lambda tree.Node, invoke *signature) core.Fit {
	wanted, body := invoke.result, lambda.Child(role.Body)
	if lambda.Modifiers().Has(mod.Async) && !r.isVoid(wanted) && wanted != nil {
		if r.view(wanted, r.plainTask) == nil && !isOutside(wanted) && wanted.Symbol.Name() != r.valueTask.Name() {
			return core.No
		}
		wanted = r.asyncResult(wanted)
	}
	values := results(lambda)
	switch {
	case len(values) == 0 && !r.isVoid(wanted):
		return neverEnds(body)
	case r.isVoid(wanted) && len(values) > 0 && !isStatement(body):
		return core.No
	case r.isVoid(wanted) && len(invoke.params) == 0:
		return core.Yes
	}
	found := r.try(lambda, invoke.paramTypes())
	switch {
	case found.misfit:
		return core.No
	case r.isVoid(wanted), !slices.ContainsFunc(values, func(n tree.Node) bool { return !isTargetTyped(n) }):
		return core.Yes
	}
	if found.trial == nil {
		return core.Maybe
	}
	current := r.trial
	defer func() { r.trial = current }()
	r.trial = found.trial
	return r.allConvert(values, wanted)
}

// asyncResult returns what an async function of type t returns in its body.
func (r *rules) asyncResult(t *core.Type) *core.Type {
	if t != nil && len(t.Args) == 0 {
		return r.void
	}
	return t.Arg(0)
}

// neverEnds tells whether the end of a statement cannot be reached ("End points and reachability"). A block with no
// return may then stand for any function.
func neverEnds(statement tree.Node) (never core.Fit) {
	switch statement.Kind() {
	case tree.Throw:
		return core.Yes
	case tree.Block:
		for inner := range statement.Children() {
			never = max(never, neverEnds(inner))
		}
	case tree.If:
		never = neverEnds(statement.Child(role.Else))
		for branch := range statement.All(role.Then) {
			never = min(never, neverEnds(branch))
		}
	case tree.Statement:
		return neverEnds(statement.Child(role.Then))
	case tree.Try:
		return min(neverEnds(statement.First()), core.Maybe)
	case tree.Loop:
		if condition := statement.Child(role.Condition); !condition.Exists() || condition.Name() == wordTrue {
			return core.Maybe
		}
	}
	return never
}

// isStatement reports whether an expression can stand as a statement.
func isStatement(n tree.Node) bool {
	switch n.Kind() {
	case tree.Call, tree.Assign, tree.New, tree.Throw:
		return true
	case tree.Unary, tree.Postfix:
		return n.Op() == token.PlusPlus || n.Op() == token.MinusMinus || n.Name() == wordAwait
	}
	return false
}

// groupConverts follows "Method group conversions".
func (r *rules) groupConverts(methods *group, to *core.Type) core.Fit {
	invoke := r.delegateSignature(to)
	if invoke == nil {
		return r.functionConverts(to, core.FitIf(len(methods.members) == 1))
	}
	fit := core.No
	if methods.unseen || r.mayLackOverload(methods, len(invoke.params)) {
		fit = core.Maybe
	}
	for _, o := range r.selectMethod(methods, invoke.arguments()).chosen {
		if !o.expanded && !o.defaults {
			fit = max(fit, min(o.fit, r.isCovariant(o.result, invoke.result)))
		}
	}
	return fit
}

func (r *rules) lambdaParamType(p tree.Node) *core.Type {
	lambda, index := p.Parent(), position(p)
	var params []*core.Type
	if r.trial != nil && r.trial.lambda == lambda {
		params = r.trial.params
	} else {
		params = r.agreedParams(lambda)
	}
	if index >= len(params) {
		return nil
	}
	return params[index]
}

// agreedParams returns the parameter types on which all the delegates that a lambda may become agree.
func (r *rules) agreedParams(lambda tree.Node) (params []*core.Type) {
	for i, t := range r.expectedTypes(lambda) {
		invoke := r.delegateSignature(t)
		if invoke == nil || i > 0 && len(params) != len(invoke.params) {
			return nil
		}
		if i == 0 {
			params = invoke.paramTypes()
		}
		for j, p := range invoke.params {
			if !core.Equal(params[j], p.typ) {
				params[j] = nil
			}
		}
	}
	return params
}

// naturalType is typeOf, but also gives a lambda or method group the Func or Action that it makes by itself.
func (r *rules) naturalType(n tree.Node) *core.Type {
	if n.Kind() == tree.Lambda && hasWrittenParams(n) {
		invoke := &signature{}
		for p := range n.All(role.Param) {
			invoke.params = append(invoke.params, param{typ: r.writtenType(p.Child(role.Type))})
		}
		return r.delegateOver(invoke.paramTypes(), r.resultOf(n, invoke))
	}
	if methods := r.binding(n).group; methods != nil && len(methods.members) == 1 {
		only := methods.members[0]
		declared := r.signature(only.Symbol)
		return within(r.delegateOver(declared.paramTypes(), declared.result), only.in)
	}
	return r.typeOf(n)
}
