package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// attributeUse answers for a name after a dot, with all else that it can reach.
func (r *rules) attributeUse(name tree.Node) core.Answer {
	written := name.Parent().First()
	receiver := core.Regardless(r.Resolver, func() *core.Type { return r.typeOf(written) })
	// What stands in for a string or a container has their methods, and is exposed by those.
	if !isBuiltin(receiver) {
		r.typeOf(written)
	}
	return core.Regardless(r.Resolver, func() core.Answer {
		answer := r.member(receiver, name)
		if receiver.Is(moduleForm) || isDjango(receiver, "LazySettings") || !r.SeeksWays {
			return answer
		}
		answer.Direct = receiver.Is(superForm) || receiver.Is(core.Meta) && r.namesClass(written)
		answer.Receiver = r.classOf(r.withoutNone(receiver))
		if !isMangled(name.Text()) {
			answer.Dispatched = r.dispatched(answer, receiver, name)
		}
		return answer
	})
}

// namesClass reports whether an expression is the name of a class, and not a variable that holds one.
func (r *rules) namesClass(n tree.Node) bool {
	switch n.Kind() {
	case tree.Ident:
		return isClassSymbol(r.variable(n).First())
	case tree.Member:
		return r.typeOf(n.First()).Is(moduleForm) && isClassSymbol(r.member(r.typeOf(n.First()), n.Last()).First())
	}
	return false
}

// classOf returns the workspace's class that a value is, or is an instance of.
func (r *rules) classOf(t *core.Type) core.Symbol {
	if class := r.writtenClass(t); !class.IsOutside() {
		return class
	}
	return core.Symbol{}
}

// writtenClass is classOf for a library's classes too.
func (r *rules) writtenClass(t *core.Type) core.Symbol {
	if t.Is(core.Meta) {
		t = t.Arg(0)
	}
	if instance := r.upperBound(t); instance.Is(core.Named) && !instance.Symbol.IsBuiltIn() {
		return instance.Symbol
	}
	return core.Symbol{}
}

// dispatched returns all that a name reaches, if that is known and more than its answer proves.
// The overrides of those are left to Overridden.
func (r *rules) dispatched(answer core.Answer, receiver *core.Type, name tree.Node) []core.Symbol {
	isProven := answer.Doubt == core.NoDoubt && !receiver.Is(core.Union)
	isOpen := answer.Doubt != core.NoDoubt && answer.Doubt != core.External && answer.Doubt != core.Dynamic
	if !receiver.Is(superForm) && (isProven || isOpen) {
		return nil
	}
	reached := slices.Clip(answer.Targets)
	for _, alternative := range r.alternatives(receiver) {
		if alternative.Is(core.Null) || alternative.Is(moduleForm) && answer.Doubt == core.NoDoubt {
			continue
		}
		found := r.attributeIn(alternative, name.Name())
		switch class := r.classOf(alternative); {
		case found.doubt == core.UnknownReceiver, found.doubt == core.Dynamic:
			return nil
		case alternative.Is(superForm):
			reached = append(reached, r.nextInSubtypes(alternative, name.Name())...)
		case !found.symbol.Exists() && class.Exists():
			supplied, _ := r.suppliedBySubtypes(class, name)
			reached = append(reached, supplied...)
		}
	}
	if answer.Doubt != core.Dynamic && len(reached) == len(answer.Targets) {
		return nil
	}
	return reached
}

// nextInSubtypes returns what super() finds when the receiver's class has more bases
// (Data model, "Invoking Descriptors").
func (r *rules) nextInSubtypes(super *core.Type, name tree.Name) (reached []core.Symbol) {
	own := super.Arg(0).Symbol
	usual := r.searchAfter(super.Symbol, own, name).symbol
	for _, class := range r.withSubtypes(own) {
		next := r.searchAfter(super.Symbol, class, name).symbol
		if next.Exists() && next != usual && !slices.Contains(reached, next) {
			reached = append(reached, next)
		}
	}
	return reached
}

// suppliedBySubtypes returns what the subclasses of a class have for a name that it lacks, as those of a mixin do,
// and why the others have nothing.
func (r *rules) suppliedBySubtypes(class core.Symbol, name tree.Node) (supplied []core.Symbol, missing core.Doubt) {
	missing = core.NotFound
	if isMangled(name.Text()) {
		return nil, missing
	}
	for _, subtype := range r.withSubtypes(class) {
		found := r.search(r.class(subtype).order, name.Name())
		if found.doubt == core.External {
			missing = core.External
		} else if found.symbol.Exists() && !slices.Contains(supplied, found.symbol) {
			supplied = append(supplied, found.symbol)
		}
	}
	return supplied, missing
}
