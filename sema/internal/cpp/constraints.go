package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// isConstrained reports whether a declaration has a requires-clause, or a template parameter that a concept constrains.
func (r *rules) isConstrained(s core.Symbol) bool {
	return s.Node().Child(role.Constraint).Exists() || slices.ContainsFunc(r.templateParameters(s), r.hasTypeConstraint)
}

// hasTypeConstraint takes a name from outside for a concept, as in "template <std::ranges::range R>".
func (r *rules) hasTypeConstraint(param tree.Node) bool {
	written := param.Child(role.Type)
	return r.namesConcept(written) || r.typeOf(written).Is(core.Outside)
}

// meetsConstraints tells whether an instance satisfies what its declaration requires ([temp.constr.decl]).
func (in *instantiation) meetsConstraints(s core.Symbol, instance *core.Type) core.Fit {
	fit, sub := core.Yes, substitution{in, instance}
	for i, param := range in.templateParameters(s) {
		switch {
		case !in.hasTypeConstraint(param):
		case isPack(param):
			fit = min(fit, core.Maybe)
		default:
			fit = min(fit, sub.concept(param.Child(role.Type), instance.Arg(i)))
		}
	}
	for constraint := range s.Node().All(role.Constraint) {
		fit = min(fit, sub.satisfies(constraint))
	}
	return fit
}

// satisfies is No also where the substitution into an atomic constraint fails ([temp.constr.atomic]).
func (s substitution) satisfies(n tree.Node) core.Fit {
	switch {
	case !s.step() || !n.Exists() || n.Is(tree.Pruned):
		return core.Maybe
	case n.Kind() == tree.Paren:
		return s.satisfies(n.First())
	case n.Kind() == tree.Binary && n.Op() == token.AmpAmp:
		return min(s.satisfies(n.First()), s.satisfies(n.First().Next()))
	case n.Kind() == tree.Binary && n.Op() == token.PipePipe:
		return max(s.satisfies(n.First()), s.satisfies(n.First().Next()))
	case n.Kind() == tree.Unary && n.Op() == token.Bang && s.namesConcept(n.First()):
		return core.Yes - s.satisfies(n.First())
	case n.Kind() == tree.Expression && n.Name() == nameRequires:
		return s.requirements(n.Child(role.Then))
	case s.namesConcept(n):
		return s.concept(n)
	}
	truth := s.substitute(s.typeOf(n), s.of)
	if truth.Is(constantForm) {
		return core.FitIf(truth.Index != 0)
	}
	return min(wellFormed(truth), core.Maybe)
}

func (r *rules) namesConcept(n tree.Node) bool {
	return r.bindingOf(writtenName(n)).first().Kind() == tree.Interface
}

// concept tells whether a concept holds for the leading arguments and the written ones.
func (s substitution) concept(written tree.Node, leading ...*core.Type) core.Fit {
	concept := s.bindingOf(written.LastName()).first()
	args := slices.Concat(leading, s.substituteAll(s.templateArguments(written), s.of))
	if fit := allWellFormed(args); fit != core.Yes {
		return fit
	}
	return substitution{s.instantiation, s.instance(concept, args, nil)}.satisfies(concept.Node().Child(role.Value))
}

// requirements tells whether those in the body of a requires-expression are met ([expr.prim.req]).
func (s substitution) requirements(body tree.Node) core.Fit {
	fit := core.Yes
	var last value
	for n := range body.Children() {
		switch n.Role() {
		case role.Constraint:
			fit = min(fit, s.satisfies(n))
		case role.Type:
			fit = min(fit, settledFit(s.typed(s.typeOf(n))))
		case role.Target:
			fit = min(fit, s.concept(n, last.declared()))
		case role.Modifier:
			// Whether it throws is not worked out.
			last = s.value(n)
			fit = min(fit, settledFit(last), core.Maybe)
		default:
			last = s.value(n)
			fit = min(fit, settledFit(last))
		}
	}
	return fit
}

func settledFit(v value) core.Fit {
	if isSettled(v) {
		return core.Yes
	}
	return min(wellFormed(v.t), core.Maybe)
}
