package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// fieldType is the declared type of an attribute, in its class or a base,
// else the union of all that its class assigns to it.
func (r *rules) fieldType(s core.Symbol) *core.Type {
	return r.fields.Get(r.Resolver, s, func() *core.Type {
		if isDeclaredWithType(s) {
			return r.boundType(s.Node())
		}
		assignments := r.assignmentsTo(s.Parent(), s.Name())
		for _, target := range assignments {
			if annotation := target.Parent().Child(role.Type); annotation.Exists() {
				return r.annotation(annotation)
			}
		}
		for _, ancestor := range r.class(s.Parent()).order[1:] {
			inherited := r.attributeIn(ancestor, s.Name())
			if isDeclaredWithType(inherited.symbol) && !isForeign(inherited.symbol) {
				return r.attributeType(inherited)
			}
		}
		var types []*core.Type
		for _, target := range assignments {
			switch statement := statementOf(target.LastName()); {
			case sameReference(statement.Child(role.Value).Child(role.Callee), target):
				types = append(types, nil)
			// "self.x = self.x.next" tells nothing new, and would be a cycle.
			case !readsAttribute(statement, target, s.Name()) && !r.copiesAttribute(target, s):
				types = append(types, r.assignedType(target))
			}
		}
		if slices.ContainsFunc(types, holdsObjects) {
			r.Assume(core.Inferred)
		}
		return unionOf(types...)
	})
}

// copiesAttribute reports whether a target is given the same attribute of another instance.
func (r *rules) copiesAttribute(target tree.Node, s core.Symbol) bool {
	value := target.Parent().Child(role.Value)
	isAlike := value.Kind() == tree.Member && value.Last().Name() == s.Name()
	return isAlike && r.member(r.typeOf(value.First()), value.Last()).First() == s
}

// assignmentsTo returns the targets in a class that name one of its attributes.
func (r *rules) assignmentsTo(owner core.Symbol, attribute tree.Name) (targets []tree.Node) {
	class := r.DetailNode(owner)
	for _, name := range r.table(class).stores[attribute] {
		if class.Holds(name) && name.Ancestor(tree.Class, tree.Enum) == class && isReceiverParameter(name.Parent().First()) {
			targets = append(targets, name.Parent())
		}
	}
	targets = append(targets, core.Keep(r.table(class).in(class, attribute), isVariable)...)
	return firstFew(targets)
}

func isReceiverParameter(n tree.Node) bool {
	method := n.Ancestor(tree.Method, tree.Constructor, tree.Property)
	return n.Kind() == tree.Ident && n.Name() == method.Child(role.Param).Name()
}

func readsAttribute(statement, target tree.Node, name tree.Name) bool {
	if statement.Kind() == tree.Assign && statement.Op() != token.Assign {
		return true
	}
	return statement.Child(role.Value).Any(func(n tree.Node) bool {
		return n.Role() == role.Member && n.Name() == name && sameReference(n.Parent(), target)
	})
}
