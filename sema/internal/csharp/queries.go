package csharp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// queryType returns the type of a query. Over a sequence its clauses are taken to be those of LINQ;
// over anything else, such as an option or a parser, it gives what the source's own Select does.
func (r *rules) queryType(n tree.Node) *core.Type {
	first, selected := n.First(), r.selectedType(n.Last())
	source := r.typeOf(first.Child(role.Value))
	switch {
	case r.view(source, r.queryable) != nil:
		return core.NamedType(r.queryable, selected)
	case r.hasOwnClauses(source):
		selector := r.delegateOver([]*core.Type{r.binding(first.Child(role.Target)).typ}, selected)
		return r.patternCall(source, nameSelect, n, argument{typ: selector}).typ
	}
	return core.NamedType(r.sequence, selected)
}

func (r *rules) hasOwnClauses(source *core.Type) bool {
	return source.Is(core.Named) && !r.hasUnseenMembers(source) && r.view(source, r.untypedSequence.Symbol) == nil &&
		r.view(source, r.asyncSequence) == nil
}

// selectedType returns what a select or group clause yields.
func (r *rules) selectedType(clause tree.Node) *core.Type {
	selected := r.typeOf(clause.Child(role.Value))
	if clause.Name() == wordGroup {
		return core.NamedType(r.grouping, r.typeOf(clause.Child(role.Condition)), selected)
	}
	return selected
}

func (r *rules) rangeVariableType(clause tree.Node) *core.Type {
	source := r.typeOf(clause.Child(role.Value))
	switch {
	case clause.Name() == wordLet:
		return source
	case clause.Name() == wordInto:
		return r.continuationType(clause)
	case r.hasOwnClauses(source):
		for _, selector := range argumentTypes(r.patternCall(source, nameSelect, clause, argument{}).chosen, 1) {
			if invoke := r.delegateSignature(selector); invoke != nil && len(invoke.params) == 1 {
				return invoke.params[0].typ
			}
		}
	}
	return r.elementType(source, clause)
}

// continuationType returns the type of the variable after "into".
func (r *rules) continuationType(clause tree.Node) *core.Type {
	var previous tree.Node
	for sibling := range clause.Parent().Children() {
		if sibling == clause {
			break
		}
		previous = sibling
	}
	if previous.Name() == wordJoin {
		return core.NamedType(r.sequence, r.binding(previous.Child(role.Target)).typ)
	}
	return r.selectedType(previous)
}
