package python

import (
	"slices"
	"strings"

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
	protocol  bool // it is one, and not of the model
}

// nameComputedBase marks an unseen base that the workspace's own code chooses, and which may be any of its classes.
var nameComputedBase = tree.NameOf("<computed base>")

var cyclicClass = &class{order: []*core.Type{nil}}

func (r *rules) class(s core.Symbol) *class {
	found := r.classes.Get(r.Resolver, s, func() *class {
		c := &class{variables: r.typeVariables(s)}
		var bases []*core.Type
		var orders [][]*core.Type
		for written := range s.Node().All(role.Base) {
			if construct := r.typeOf(genericPart(written)); construct.Is(specialForm) && construct.Symbol.Text() != "Any" {
				c.protocol = c.protocol || construct.Name == nameProtocol && !s.IsBuiltIn()
				continue
			}
			base := r.upperBound(r.annotation(written))
			if !base.Is(core.Named) {
				// Each unseen base needs an identity of its own in the merge.
				unseen := core.Type{Form: core.Outside, Symbol: s, Index: int32(len(bases)) + 2}
				name := genericPart(written).LastName()
				isChosen := !s.IsOutside() && (base == nil || base.Is(core.Union))
				if isChosen && (!name.Exists() || !r.isOutsideCallee(name)) {
					unseen.Name = nameComputedBase
				}
				base = core.NewType(unseen)
			}
			c.protocol = c.protocol || isCopyOfProtocol(base) && !s.IsOutside()
			bases, orders = append(bases, base), append(orders, r.resolutionOrder(base))
		}
		if twin := r.twin(s); isClassSymbol(twin) {
			bases, orders = append(bases, core.NamedType(twin)), append(orders, r.class(twin).order)
		}
		if object := r.builtin("object"); len(bases) != 1 && s != object.Symbol {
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

// resolutionOrder returns the order of an instance's class, with its type arguments carried through.
func (r *rules) resolutionOrder(instance *core.Type) []*core.Type {
	if !instance.Is(core.Named) {
		return []*core.Type{instance, r.builtin("object")}
	}
	c := r.class(instance.Symbol)
	if len(c.variables) == 0 && len(instance.Args) == 1 {
		return managing(c.order, instance.Arg(0))
	}
	if len(c.variables) == 0 {
		return c.order
	}
	s := bindVariables(c.variables, instance)
	order := make([]*core.Type, len(c.order))
	for i, ancestor := range c.order {
		order[i] = s.apply(ancestor)
	}
	return order
}

// linearize is the C3 merge ("The Python 2.3 Method Resolution Order").
// Where the bases allow no order, the first one's stands.
func linearize(orders [][]*core.Type) (merged []*core.Type) {
	same := func(a, b *core.Type) bool {
		return a == b || a != nil && b != nil && a.Symbol == b.Symbol && a.Index == b.Index
	}
	for {
		orders = slices.DeleteFunc(orders, func(order []*core.Type) bool { return len(order) == 0 })
		if len(orders) <= 1 {
			return append(merged, slices.Concat(orders...)...)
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

func (r *rules) Bases(s core.Symbol) []core.Base {
	return r.bases.Get(r.Resolver, s, func() (bases []core.Base) {
		for written := range s.Node().All(role.Base) {
			if name := genericPart(written).LastName(); name.Exists() {
				bases = append(bases, core.Base{Name: name, Answer: r.resolve(name)})
			}
		}
		return bases
	})
}

// withSubtypes returns a class and those that descend from it.
func (r *rules) withSubtypes(class core.Symbol) []core.Symbol {
	return r.subtypes.Get(r.Resolver, class, func() []core.Symbol {
		return core.Keep(append([]core.Symbol{class}, r.AllSubtypes(class)...), func(subtype core.Symbol) bool {
			return r.placeIn(subtype, class) >= 0
		})
	})
}

// placeIn returns where an ancestor stands in the method resolution order of a class, or -1.
func (r *rules) placeIn(class, ancestor core.Symbol) int {
	return slices.IndexFunc(r.class(class).order, func(t *core.Type) bool { return t.Names(ancestor) })
}

// classesAfter looks past a class in the order of each class that inherits it,
// since a mixin overrides members of classes that it does not know.
func (r *rules) classesAfter(owner core.Symbol) []*core.Type {
	return r.successors.Get(r.Resolver, owner, func() (after []*core.Type) {
		isListed := map[core.Symbol]bool{}
		for _, class := range r.withSubtypes(owner) {
			if class != owner && class.Node().Count(role.Base) == 1 {
				continue
			}
			for _, ancestor := range r.class(class).order[r.placeIn(class, owner)+1:] {
				if !ancestor.Is(core.Named) || !isListed[ancestor.Symbol] {
					after = append(after, ancestor)
				}
				if ancestor.Is(core.Named) {
					isListed[ancestor.Symbol] = true
				}
			}
		}
		return after
	})
}

// Overridden implements core.Rules.
func (r *rules) Overridden(s core.Symbol) (members []core.Symbol, outside bool) {
	owner := s.Parent()
	if !isClass(owner.Node()) || isMangled(s.Text()) {
		return nil, false
	}
	for _, ancestor := range r.classesAfter(owner) {
		declared := r.declaredBy(ancestor, s.Name())
		isNew := !slices.Contains(members, declared)
		if !declared.Exists() {
			outside = outside || isUnseen(ancestor)
		} else if isNew && (s.Kind() != tree.Constructor || !declared.IsOutside()) {
			members = append(members, declared)
		}
	}
	// Outside code runs a constructor only if it gets hold of the class.
	outside = outside && s.Kind() != tree.Constructor && !r.isOwnHelper(s)
	if outside && !slices.ContainsFunc(members, core.Symbol.InLibrary) {
		reader := r.thorough()
		if member := reader.declaration(reader.searchAfter(owner, owner, s.Name()).symbol); member.InLibrary() {
			members = append(members, member)
		}
	}
	return append(members, r.protocolMembers(s)...), outside
}

// isUnseen reports whether a class in a method resolution order has code whose uses we do not list,
// and which may ask its subclasses for any name.
func isUnseen(class *core.Type) bool { return !class.Is(core.Named) || isForeign(class.Symbol) }

func (r *rules) hasUnseenBase(class core.Symbol) bool {
	return slices.ContainsFunc(r.class(class).order, isUnseen)
}

// isOwnHelper takes a private member to override nothing unseen if its own class reads it, and never on super().
func (r *rules) isOwnHelper(s core.Symbol) (isRead bool) {
	if !strings.HasPrefix(s.Text(), "_") || isSpecialName(s.Text()) {
		return false
	}
	for _, use := range r.readings(reading{s.Name(), true}, r.DetailNode(s.Parent())) {
		receiver := use.Parent().First()
		if receiver.Kind() == tree.Call && receiver.First().Name() == nameSuper {
			return false
		}
		isRead = true
	}
	return isRead
}

func (r *rules) declaredBy(class *core.Type, name tree.Name) core.Symbol {
	if !class.Is(core.Named) {
		return core.Symbol{}
	}
	return r.lastEntity(class.Symbol.Declared(name))
}

// SearchKeys gives a constructor the names of the classes that run it.
func (r *rules) SearchKeys(s core.Symbol) (keys []tree.Name) {
	switch {
	case isMangled(s.Text()):
		return []tree.Name{tree.NameOf(mangled(s.Parent(), s.Text()))}
	case s.Name() != nameInit && s.Name() != nameNew || !isClass(s.Parent().Node()):
		return nil
	}
	for _, class := range r.withSubtypes(s.Parent()) {
		keys = append(keys, class.Name())
	}
	return append(keys, nameCls, nameClass)
}
