package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// class is what a class's bases say about it.
type class struct {
	// order is the method resolution order, in terms of the class's own type variables.
	// An unseen base stands in it as nil or as an Outside type.
	order     []*core.Type
	variables []*core.Type
	protocol  bool // it is one of the workspace
}

var cyclicClass = &class{order: []*core.Type{nil}}

func (r *rules) class(s core.Symbol) *class {
	found := r.classes.Get(r.Resolver, s, func() *class {
		c := &class{variables: r.typeVariables(s)}
		var bases []*core.Type
		var orders [][]*core.Type
		for written := range s.Node().All(role.Base) {
			if construct := r.typeOf(genericPart(written)); construct.Is(specialForm) && construct.Symbol.Text() != "Any" {
				c.protocol = c.protocol || construct.Name == nameProtocol && !s.InModel()
				continue
			}
			base := r.upperBound(r.annotation(written))
			if !base.Is(core.Named) {
				// Each unseen base needs an identity of its own in the merge.
				base = core.NewType(core.Type{Form: core.Outside, Symbol: s, Index: int32(len(bases)) + 2})
			}
			bases, orders = append(bases, base), append(orders, r.resolutionOrder(base))
		}
		if len(bases) == 1 {
			c.order = append([]*core.Type{core.NamedType(s, c.variables...)}, orders[0]...)
			return c
		}
		if object := r.builtin("object"); s != object.Symbol {
			orders = append(orders, append(bases, object))
		}
		c.order = append([]*core.Type{core.NamedType(s, c.variables...)}, linearize(orders)...)
		return c
	})
	if found == nil {
		return cyclicClass
	}
	return found
}

func genericPart(written tree.Node) tree.Node {
	if written.Kind() == tree.Index {
		return written.First()
	}
	return written
}

// typeVariables returns a class's own: its list, else those of Generic[...], else those of its bases in order.
func (r *rules) typeVariables(s core.Symbol) (variables []*core.Type) {
	for range s.Node().All(role.TypeParam) {
		variables = append(variables, core.ParameterType(s, len(variables)))
	}
	if len(variables) > 0 {
		return variables
	}
	for written := range s.Node().All(role.Base) {
		listed := written.Kind() == tree.Index && (written.First().LastName().Name() == nameGeneric || written.First().LastName().Name() == nameProtocol)
		if listed {
			variables = nil
		}
		for name := range written.Subtree() {
			// A quoted argument may be the class itself, and is never a variable.
			if name.Role() == role.Argument && (name.Kind() == tree.Ident || name.Kind() == tree.Member) && name.Name() != s.Name() {
				variables = freeVariables(variables, r.annotation(name))
			}
		}
		if listed {
			break
		}
	}
	return variables
}

// resolutionOrder returns the order of an instance's class, with its type arguments carried through.
func (r *rules) resolutionOrder(instance *core.Type) []*core.Type {
	if !instance.Is(core.Named) {
		return []*core.Type{instance, r.builtin("object")}
	}
	c := r.class(instance.Symbol)
	if len(c.variables) == 0 {
		return c.order
	}
	s := bindVariables(c.variables, instance.Args)
	order := make([]*core.Type, len(c.order))
	for i, ancestor := range c.order {
		order[i] = s.apply(ancestor)
	}
	return order
}

// linearize is the C3 merge. Where the bases allow no order, the first one's stands.
func linearize(orders [][]*core.Type) (merged []*core.Type) {
	same := func(a, b *core.Type) bool {
		return a == b || a != nil && b != nil && a.Symbol == b.Symbol && a.Index == b.Index
	}
	for {
		orders = slices.DeleteFunc(orders, func(order []*core.Type) bool { return len(order) == 0 })
		if len(orders) == 0 {
			return merged
		}
		free := slices.IndexFunc(orders, func(order []*core.Type) bool {
			return !slices.ContainsFunc(orders, func(other []*core.Type) bool {
				return slices.ContainsFunc(other[1:], func(t *core.Type) bool { return same(t, order[0]) })
			})
		})
		next := orders[max(free, 0)][0]
		merged = append(merged, next)
		for i, order := range orders {
			orders[i] = core.Keep(order, func(t *core.Type) bool { return !same(t, next) })
		}
	}
}

// viewAs returns t as an instance of the class ancestor, or nil. Anything that iterates is an Iterable.
func (r *rules) viewAs(t *core.Type, ancestor core.Symbol) *core.Type {
	if instance := r.upperBound(t); instance.Is(core.Named) {
		for _, candidate := range r.resolutionOrder(instance) {
			if candidate.Names(ancestor) {
				return candidate
			}
		}
	}
	if ancestor.InModel() && ancestor.Text() == "Iterable" {
		if element := r.element(t, false); element != nil {
			return core.NamedType(ancestor, element)
		}
	}
	return nil
}

func (r *rules) isSubtype(t, of *core.Type) bool {
	if t.Is(core.Meta) && of.Is(core.Meta) {
		t, of = t.Arg(0), of.Arg(0)
	}
	return of.Is(core.Named) && r.viewAs(t, of.Symbol) != nil
}
