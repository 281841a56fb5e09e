package cpp

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// designated returns the type that the designators before a part of ".x[0].y = 1" lead to.
func (r *rules) designated(part tree.Node) *core.Type {
	t := r.initialized(part.Parent().Parent())
	for earlier := part.Parent().First(); earlier != part; earlier = earlier.Next() {
		if earlier.Role() == role.Label {
			t = r.variableType(r.bindingOf(earlier))
		} else {
			t = elementOf(t)
		}
	}
	return t
}

func elementOf(t *core.Type) *core.Type {
	if t.Is(core.Array) || t.Is(core.Named) && t.Symbol.IsBuiltIn() {
		return t.Arg(0)
	}
	return nil
}

// initialized returns the type of what a list in braces initialises.
func (r *rules) initialized(list tree.Node) *core.Type {
	if list.Kind() == tree.Call && list.Op() == token.LBrace {
		return r.typeOf(list.Child(role.Callee))
	}
	if list.Kind() == tree.New {
		return r.typeOf(list.Child(role.Type))
	}
	return core.Deeper(r.Resolver, func() *core.Type { return withoutReference(r.expected(list)) })
}

// expected returns the type that the place of an expression asks for, or nil.
func (r *rules) expected(n tree.Node) *core.Type {
	switch holder := n.Parent(); holder.Kind() {
	case tree.Local, tree.Variable, tree.Constant, tree.Field, tree.Param, tree.Cast:
		return r.typeOf(holder.Child(role.Type))
	case tree.Assign:
		return r.valueOf(holder.Child(role.Target)).t
	case tree.Return:
		return r.typeOf(holder.Ancestor(tree.Lambda, tree.Function, tree.Method, tree.Operator).Child(role.Type))
	case tree.Labeled:
		return r.designated(n)
	case tree.Initializer:
		return r.elementAt(holder, n)
	case tree.Call:
		if holder.Op() == token.LBrace && n.Kind() == tree.Initializer {
			if t := r.elementAt(holder, n); t != nil {
				return t
			}
		}
		if name := writtenName(calleeOf(holder)); isAccessed(name) && inserters[name.Name()] {
			if container := r.objectOf(name.Parent()).t; symbolOf(container).IsOutside() {
				return elementOf(container)
			}
		}
		if n.Role() == role.Argument {
			return r.parameterFor(holder, n)
		}
	}
	return nil
}

// inserters are the members of the standard containers that take an element.
var inserters = nameSet(`push_back push_front push`)

// elementAt returns the type of the element or field that one entry of a list in braces initializes.
func (r *rules) elementAt(list, entry tree.Node) *core.Type {
	t := r.initialized(list)
	switch {
	case symbolOf(t).IsBuiltIn() && t.Symbol.Text() == "pair" && list.Child(role.Argument) != entry:
		return t.Arg(1)
	case symbolOf(t).IsBuiltIn() && strings.HasSuffix(t.Symbol.Text(), "map"):
		return r.instantiation().named(r.memberNamed(t, nameValueType), nil, false)
	case !isDefinedClass(t):
		return elementOf(t)
	}
	var parts []*core.Type
	if r.isAggregate(t) {
		parts = r.partsOf(t)
	} else {
		parts = r.constructorParameters(t, list.Count(role.Argument))
	}
	return typeAt(parts, entry)
}

// typeAt returns the type at the position that a node has among its siblings of the same role, or nil.
func typeAt(types []*core.Type, n tree.Node) *core.Type {
	if position := positionOf(n); position < len(types) {
		return types[position]
	}
	return nil
}

func positionOf(n tree.Node) int { return slices.Index(slices.Collect(n.Parent().All(n.Role())), n) }

func (r *rules) isAggregate(t *core.Type) bool {
	return isDefinedClass(t) && !t.Symbol.IsOutside() && len(r.specialMembersOf(t.Symbol).constructors) == 0
}

// partsOf returns the types of an aggregate's elements: its bases, and then its fields ([dcl.init.aggr]).
func (r *rules) partsOf(t *core.Type) []*core.Type {
	parts := slices.Clone(r.instantiation().basesOf(t))
	for _, field := range fieldsOf(t.Symbol) {
		parts = append(parts, r.variableType(binding{symbols: []core.Symbol{field}, in: t}))
	}
	return parts
}

// constructorParameters returns the parameters' types, if just one constructor takes so many arguments.
func (r *rules) constructorParameters(t *core.Type, count int) []*core.Type {
	constructors, _ := r.instantiation().constructorsOf(t)
	constructors = core.Keep(constructors, func(o overload) bool { return r.takes(o.Symbol, count) })
	if len(constructors) != 1 {
		return nil
	}
	return r.parametersOf(constructors[0])
}

// elidesBraces tells whether an entry is only the first of the values for an aggregate, as in "Line l{1, 2, 3, 4}".
func (r *rules) elidesBraces(list, entry tree.Node) core.Fit {
	if entry.Kind() == tree.Initializer || entry.Kind() == tree.Labeled {
		return core.No
	}
	wanted := r.elementAt(list, entry)
	if wanted.Is(core.Array) {
		return core.FitIf(entry.Op() != token.String)
	}
	if !r.isAggregate(wanted) {
		return core.No
	}
	given := r.valueOf(entry).t
	if given == nil || isDependent(given) {
		return core.Maybe
	}
	return core.FitIf(!isClassType(given))
}

// fieldsWithin returns the fields of an aggregate, and those of the aggregates that it is made of.
func (r *rules) fieldsWithin(t *core.Type) []core.Symbol {
	for t.Is(core.Array) {
		t = t.Arg(0)
	}
	if !r.isAggregate(t) {
		return nil
	}
	fields := fieldsOf(t.Symbol)
	for _, part := range r.partsOf(t) {
		if symbolOf(part) != t.Symbol {
			fields = append(fields, core.Deeper(r.Resolver, func() []core.Symbol { return r.fieldsWithin(part) })...)
		}
	}
	return fields
}
