package csharp

import (
	"cmp"
	"iter"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// The generic parameters of a declaration are numbered after those of the declarations around it, and a Named type
// lists the arguments of its outer types before its own. A member of an extension block counts that block's too.

// anonymous is the form of "new { A = 1 }". Like a Tuple, it has the key of its labels as its Name.
const anonymous = core.FirstPrivateForm

// label is the name of an element of a tuple or anonymous type.
type label struct {
	name     tree.Name
	text     string
	file     *core.File
	declared tree.Span // empty when the name is taken from the element's expression
}

// outerArity counts the generic parameters that s takes over from what is around it.
func outerArity(s core.Symbol) (count int) {
	if !s.Kind().IsType() {
		if s.Parent().Kind() == tree.Impl {
			return arityOf(s.Parent())
		}
		return 0
	}
	for s = s.Parent(); s.Kind().IsType(); s = s.Parent() {
		count += arityOf(s)
	}
	return count
}

// selfType returns a declared type as its own members see it.
func (r *rules) selfType(s core.Symbol) *core.Type {
	return r.selfTypes.Get(r.Resolver, s, func() *core.Type {
		s := r.canonical(s)
		var args []*core.Type
		if s.Parent().Kind().IsType() {
			if outer := r.selfType(s.Parent()); outer != nil {
				args = slices.Clip(outer.Args)
			}
		}
		for range arityOf(s) {
			args = append(args, core.ParameterType(s, len(args)))
		}
		return core.NamedType(s, args...)
	})
}

// enclosingType returns the type whose code holds n, or none.
func (r *rules) enclosingType(n tree.Node) core.Symbol {
	around := r.Enclosing(n)
	if around.Kind().IsType() {
		return around
	}
	return declaringType(around)
}

// within returns t, which is written in a declared type, as it is seen in an instance of that type.
func within(t, instance *core.Type) *core.Type {
	if !t.IsGeneric() || instance == nil {
		return t
	}
	return t.Rewrite(func(parameter *core.Type) *core.Type {
		if parameter.Symbol.Kind().IsType() {
			return instance.Arg(int(parameter.Index))
		}
		return parameter
	})
}

// writtenType returns the type that n spells, or nil.
func (r *rules) writtenType(n tree.Node) *core.Type {
	if n.Kind() == tree.Keyword {
		return r.keywords[n.Name()]
	}
	if m := r.binding(n); m.sort == aType || m.sort == anOutsideName {
		return m.typ
	}
	return nil
}

// composedType returns the type that a node of a type's own shape spells.
func (r *rules) composedType(n tree.Node) *core.Type {
	element := r.writtenType(n.Child(role.Type))
	switch n.Kind() {
	case tree.OptionalType:
		return r.nullableOf(element)
	case tree.PointerType:
		return core.TypeOf(core.Pointer, element)
	case tree.ArrayType:
		return arrayOf(element, len(n.Text())-1)
	case tree.Tuple:
		return r.labeledType(core.Tuple, n, func(element tree.Node) *core.Type {
			return r.writtenType(cmp.Or(elementPart(element, tree.Local, role.Type), element))
		})
	}
	return nil
}

// elementPart returns the child in a role of an element of the given kind, or none.
func elementPart(element tree.Node, kind tree.Kind, part role.Role) tree.Node {
	if element.Kind() != kind {
		return tree.Node{}
	}
	return element.Child(part)
}

func arrayOf(element *core.Type, rank int) *core.Type {
	return core.NewType(core.Type{Form: core.Array, Index: int32(rank), Args: []*core.Type{element}})
}

// nullableOf returns "t?", which is t itself unless that is a value type.
func (r *rules) nullableOf(t *core.Type) *core.Type {
	if r.isValueType(t) == core.Yes && !r.isNullable(t) && !r.isVoid(t) {
		return core.NamedType(r.nullable, t)
	}
	return t
}

// labeledType returns the tuple or anonymous type whose elements are the children of n.
func (r *rules) labeledType(form core.Form, n tree.Node, typeOf func(tree.Node) *core.Type) *core.Type {
	t := core.Type{Form: form}
	var labels []label
	file := r.FileOf(n)
	for element := range n.Children() {
		t.Args = append(t.Args, typeOf(element))
		var found label
		if name := element.Child(role.Name); name.Exists() {
			found = label{name.Name(), name.Text(), file, name.Span()}
		} else if !n.Is(cstree.InType) && (element.Kind() == tree.Ident || element.Kind() == tree.Member) {
			found = label{name: element.LastName().Name(), text: element.LastName().Text()}
		}
		labels = append(labels, found)
	}
	t.Name = tree.NameOf(file.Path) + tree.Name(n.Span().Start)
	if r.labels == nil {
		r.labels = map[tree.Name][]label{}
	}
	r.labels[t.Name] = labels
	return core.NewType(t)
}

// same tells whether a and b are one type. The names of a tuple's elements do not count.
func (r *rules) same(a, b *core.Type) core.Fit {
	switch {
	case a == nil || b == nil:
		return core.Maybe
	case a == b:
		return core.Yes
	case a.Form != b.Form || a.Symbol != b.Symbol || a.Index != b.Index || len(a.Args) != len(b.Args):
		return core.FitIf(r.isObject(a) && r.isObject(b))
	case a.Is(core.Outside) && a.Name != b.Name:
		return core.No
	}
	same := core.Yes
	for i := range a.Args {
		same = min(same, r.same(a.Args[i], b.Args[i]))
	}
	return same
}

func containsType(types []*core.Type, t *core.Type) bool {
	return slices.ContainsFunc(types, func(known *core.Type) bool { return core.Equal(known, t) })
}

func kindOf(t *core.Type) tree.Kind {
	if !t.Is(core.Named) {
		return tree.NoKind
	}
	return t.Symbol.Kind()
}

func isStruct(s core.Symbol) bool {
	return s.Kind() == tree.Struct || s.Kind() == tree.Record && s.Node().Child(role.Modifier).Name() == wordStruct
}

func (r *rules) isValueType(t *core.Type) core.Fit {
	switch {
	case t == nil, t.Is(core.Outside):
		return core.Maybe
	case t.Is(core.Named):
		return core.FitIf(isStruct(t.Symbol) || t.Symbol.Kind() == tree.Enum)
	case t.Is(core.Parameter):
		return core.FitIf(r.hasConstraint(t, wordStruct, wordUnmanaged))
	}
	return core.FitIf(t.Is(core.Tuple))
}

func (r *rules) isReferenceType(t *core.Type) core.Fit {
	if !t.Is(core.Parameter) {
		return core.Yes - r.isValueType(t)
	}
	if r.isValueType(t) == core.Yes {
		return core.No
	}
	reference := core.FitIf(r.hasConstraint(t, wordClass))
	for _, root := range r.roots(t) {
		if root.Is(core.Outside) {
			reference = max(reference, core.Maybe)
		} else if (kindOf(root) == tree.Class || kindOf(root) == tree.Record) && !r.isObject(root) {
			return core.Yes
		}
	}
	return reference
}

// typeVariable is a generic parameter.
type typeVariable struct {
	owner core.Symbol
	index int32
}

// declaration returns where a generic parameter is written.
func (v typeVariable) declaration() tree.Node {
	position := outerArity(v.owner)
	for declared := range v.owner.Node().All(role.TypeParam) {
		if position == int(v.index) {
			return declared
		}
		position++
	}
	return tree.Node{}
}

// writtenBounds yields what the where clauses of all its owner's parts say of a generic parameter.
func (r *rules) writtenBounds(v typeVariable) iter.Seq[tree.Node] {
	return func(yield func(tree.Node) bool) {
		name := v.declaration().Name()
		for _, part := range r.parts(v.owner) {
			for clause := range part.Node().All(role.Constraint) {
				if clause.Child(role.Target).Name() != name {
					continue
				}
				for bound := range clause.All(role.Type) {
					if !yield(bound) {
						return
					}
				}
			}
		}
	}
}

// hasConstraint reads the written words alone, since the meaning of "T?" in a signature hangs on it.
func (r *rules) hasConstraint(parameter *core.Type, words ...tree.Name) bool {
	for bound := range r.writtenBounds(typeVariable{parameter.Symbol, parameter.Index}) {
		if bound.Kind() == tree.Keyword && slices.Contains(words, bound.Name()) {
			return true
		}
	}
	return false
}

// bounds is what a generic parameter is constrained to.
type bounds struct {
	types            []*core.Type
	value, reference bool
}

var unbounded = &bounds{}

func (r *rules) boundsOf(parameter *core.Type) *bounds {
	v := typeVariable{parameter.Symbol, parameter.Index}
	return cmp.Or(r.bounds.Get(r.Resolver, v, func() *bounds {
		found := &bounds{
			value:     r.hasConstraint(parameter, wordStruct, wordUnmanaged),
			reference: r.hasConstraint(parameter, wordClass),
		}
		for bound := range r.writtenBounds(v) {
			if bound.Kind() != tree.Keyword {
				found.types = append(found.types, r.writtenType(bound))
			}
		}
		if v.owner.Kind() == tree.Method && v.owner.Has(mod.Override|cstree.OfInterface) {
			found.types = r.inheritedBounds(v)
		}
		return found
	}), unbounded)
}

// inheritedBounds gives the generic parameter of an override the bounds that it may not repeat.
func (r *rules) inheritedBounds(v typeVariable) (types []*core.Type) {
	overridden, outside := r.overridden(v.owner)
	if len(overridden) == 0 {
		if outside {
			return []*core.Type{nil}
		}
		return nil
	}
	base := overridden[0]
	for _, bound := range r.boundsOf(core.ParameterType(r.canonical(base.Symbol), int(v.index))).types {
		types = append(types, renumbered(within(bound, base.in), v.owner))
	}
	return types
}

// renumbered puts the generic parameters of owner in the place of those of any other method.
func renumbered(t *core.Type, owner core.Symbol) *core.Type {
	return t.Rewrite(func(parameter *core.Type) *core.Type {
		if parameter.Symbol.Kind() == tree.Method {
			return core.ParameterType(owner, int(parameter.Index))
		}
		return parameter
	})
}
