package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Python's own forms of type. An instance is core.Named, a class or any other type expression is core.Meta,
// and a core.Function is a Callable: a tuple of its parameters if they are known, then its result.
const (
	moduleForm  = core.FirstPrivateForm + iota // see moduleOf
	routineForm                                // the function Symbol; a method has the receiver and its owner in Args
	superForm                                  // what super() gives in the class Symbol, for the receiver in Args
	specialForm                                // one of typing's constructs, by Name
	libraryForm                                // a loaded native library, by Name
)

// selfIndex is the Index of the Parameter that stands for the receiver's own class.
const selfIndex = -1

var (
	noneType = core.TypeOf(core.Null)
	// What is imported from outside has outside attributes. An outside object's attributes may hold anything.
	outsideName   = core.TypeOf(core.Outside)
	outsideObject = core.NewType(core.Type{Form: core.Outside, Index: 1})
	// All that is made of one of the plainModules is outside, however it is taken apart.
	plainValue = core.NewType(core.Type{Form: core.Outside, Index: -1})
)

// classValue returns the type of a class as a value.
func classValue(class core.Symbol) *core.Type { return core.TypeOf(core.Meta, core.NamedType(class)) }

// emptied marks the type of "[]" or "{}", which adds nothing to a union with another list or dict.
func emptied(t *core.Type) *core.Type {
	return core.NewType(core.Type{Form: core.Named, Symbol: t.Symbol, Index: 1})
}

func isEmptied(t *core.Type) bool { return t.Is(core.Named) && t.Index == 1 }

// unionOf keeps an unknown alternative as nil, so that it casts doubt on every member that is found.
func unionOf(types ...*core.Type) *core.Type {
	if len(types) == 1 {
		return types[0]
	}
	var distinct []*core.Type
	for _, t := range types {
		parts := []*core.Type{t}
		if t.Is(core.Union) {
			parts = t.Args
		}
		for _, part := range parts {
			if !slices.ContainsFunc(distinct, func(other *core.Type) bool { return core.Equal(part, other) }) {
				distinct = append(distinct, part)
			}
		}
	}
	distinct = core.Keep(distinct, func(t *core.Type) bool {
		isRival := func(other *core.Type) bool { return other != t && other.Names(t.Symbol) }
		return !isEmptied(t) || !slices.ContainsFunc(distinct, isRival)
	})
	switch len(distinct) {
	case 0:
		return nil
	case 1:
		return distinct[0]
	}
	return core.TypeOf(core.Union, distinct...)
}

// alternatives lists the types that a value of type t may have, with type variables at their bounds.
func (r *rules) alternatives(t *core.Type) []*core.Type {
	switch {
	case t.Is(core.Union):
		return t.Args
	case t.Is(core.Meta) && t.Arg(0).Is(core.Union):
		classes := make([]*core.Type, len(t.Arg(0).Args))
		for i, instance := range t.Arg(0).Args {
			classes[i] = core.TypeOf(core.Meta, instance)
		}
		return classes
	case t.Is(core.Parameter) && r.upperBound(t).Is(core.Union):
		return r.upperBound(t).Args
	}
	return []*core.Type{t}
}

// overEach applies an operation to each alternative but None, which the code is taken to have ruled out.
func (r *rules) overEach(t *core.Type, operation func(*core.Type) *core.Type) *core.Type {
	var results []*core.Type
	for _, alternative := range r.alternatives(t) {
		if alternative == nil {
			results = append(results, nil)
		} else if !alternative.Is(core.Null) {
			results = append(results, operation(alternative))
		}
	}
	return unionOf(results...)
}

func (r *rules) withoutNone(t *core.Type) *core.Type {
	return r.overEach(t, func(alternative *core.Type) *core.Type { return alternative })
}

// upperBound returns the class of a value of type t, where t is a type variable or a tuple.
func (r *rules) upperBound(t *core.Type) *core.Type {
	switch {
	case t.Is(core.Tuple):
		return r.builtin("tuple", unionOf(t.Args...))
	case !t.Is(core.Parameter):
		return t
	case t.Index == selfIndex:
		return core.NamedType(t.Symbol, r.typeVariables(t.Symbol)...)
	}
	bound := r.boundOf(t)
	isVariable := func(t *core.Type) bool { return t.Is(core.Parameter) }
	if isVariable(bound) || bound.Is(core.Union) && slices.ContainsFunc(bound.Args, isVariable) {
		return nil
	}
	return bound
}

func (r *rules) builtin(name string, args ...*core.Type) *core.Type {
	return r.modelType("builtins", name, args...)
}

func (r *rules) modelType(module, name string, args ...*core.Type) *core.Type {
	plain := r.modelTypes[modelName{module, name}]
	if plain == nil {
		plain = core.NamedType(r.ModelFile(tree.Python, module+".pyi").Top().Declared(tree.NameOf(name))[0])
		r.modelTypes[modelName{module, name}] = plain
	}
	if len(args) == 0 {
		return plain
	}
	return core.NamedType(plain.Symbol, args...)
}

type modelName struct{ module, name string }

// annotation returns the type of the values that a type expression describes.
func (r *rules) annotation(n tree.Node) *core.Type { return r.described(r.typeOf(n), n) }

// described is instanceOf for a type that is written at n, where Self means the class around it.
func (r *rules) described(t *core.Type, n tree.Node) *core.Type {
	if t.Is(specialForm) && t.Name == nameSelf {
		if class := r.SymbolOf(n.Ancestor(tree.Class, tree.Enum)); class.Exists() {
			return core.ParameterType(class, selfIndex)
		}
	}
	return r.instanceOf(t)
}

func (r *rules) instanceOf(t *core.Type) *core.Type {
	switch {
	case t.Is(core.Meta):
		return t.Arg(0)
	case t.Is(core.Null), t == plainValue:
		return t
	case t.Is(core.Outside):
		return outsideObject
	case r.isExtension(t):
		return r.called(t, tree.Node{})
	case t.Is(core.Union):
		return r.overEach(t, r.instanceOf)
	}
	return nil
}

// caught returns the instances of a class, or of a tuple or union of classes.
func (r *rules) caught(classes tree.Node) *core.Type {
	t := r.typeOf(classes)
	if t.Is(core.Tuple) {
		t = unionOf(t.Args...)
	}
	return r.instanceOf(t)
}

func (r *rules) isSpecial(n tree.Node, name tree.Name) bool {
	t := r.typeOf(n)
	return t.Is(specialForm) && t.Name == name
}

func specialType(construct string, args []*core.Type) *core.Type {
	switch construct {
	case "Optional":
		return unionOf(args[0], noneType)
	case "Union":
		return unionOf(args...)
	case "Callable":
		return core.TypeOf(core.Function, args[0], args[len(args)-1])
	case "Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar":
		return args[0]
	case "Literal", "TypeGuard", "TypeIs":
		return outsideObject
	}
	return nil
}

// inOrdinaryString reports whether the frontend's guess that a string holds a type was wrong.
func (r *rules) inOrdinaryString(name tree.Node) bool {
	// A quoted type is short; the bound keeps a long chain of operators linear.
	for n, steps := name.Parent(), 0; steps < 12; n, steps = n.Parent(), steps+1 {
		switch n.Kind() {
		case tree.Paren:
			if pytree.IsQuotedType(n) && !r.holdsType(n) {
				return true
			}
		case tree.Member, tree.Index, tree.Binary, tree.List, tree.Tuple:
		default:
			return false
		}
	}
	return false
}

// holdsType reports whether a string stands where the language takes it for a type.
func (r *rules) holdsType(quoted tree.Node) bool {
	for n := quoted; n.Role() != role.Type && n.Role() != role.Constraint; n = n.Parent() {
		switch holder := n.Parent(); holder.Kind() {
		case tree.Index:
			if generic := r.typeOf(holder.First()); generic.Is(specialForm) || r.isGenericClass(generic) {
				return true
			}
		case tree.Call:
			return r.isSpecial(holder.First(), nameCast) || r.isSpecial(holder.First(), nameTypeVar)
		case tree.Binary, tree.List, tree.Tuple, tree.Paren, tree.Labeled:
		default:
			return false
		}
	}
	return true
}

// isOfModel reports whether a type is an instance of a class of the library model.
func isOfModel(t *core.Type) bool { return t.Is(core.Named) && t.Symbol.IsBuiltIn() }

// isOwn reports whether a symbol is one of the workspace.
func isOwn(s core.Symbol) bool { return s.Exists() && !s.IsOutside() }
