package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Python's own forms of type. An instance is core.Named, a class or any other type expression is core.Meta,
// and a core.Function is a Callable: a tuple of its parameters if they are known, then its result.
const (
	moduleForm  = core.FirstPrivateForm + iota // Index is its place in modules.all
	routineForm                                // the function Symbol; as a method, Args are the receiver and its view as the class that has it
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
		return !isEmptied(t) || !slices.ContainsFunc(distinct, func(other *core.Type) bool { return other != t && other.Names(t.Symbol) })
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
	if bound.Is(core.Parameter) || bound.Is(core.Union) && slices.ContainsFunc(bound.Args, func(t *core.Type) bool { return t.Is(core.Parameter) }) {
		return nil
	}
	return bound
}

// boundOf returns the bound of a type variable, or the union of its constraints: from its list, or the call of TypeVar.
func (r *rules) boundOf(variable *core.Type) *core.Type {
	declaration := variable.Symbol.Node()
	if declaration.Kind() != tree.Ident {
		return r.caught(slices.Collect(declaration.All(role.TypeParam))[variable.Index].Child(role.Constraint))
	}
	var constraints []*core.Type
	for argument := declaration.Parent().Child(role.Value).Child(role.Argument).Next(); argument.Exists(); argument = argument.Next() {
		if argument.Kind() != tree.Labeled {
			constraints = append(constraints, r.annotation(argument))
		} else if argument.Child(role.Label).Name() == nameBound {
			return r.annotation(argument.Child(role.Value))
		}
	}
	return unionOf(constraints...)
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

func (r *rules) isGenericClass(t *core.Type) bool {
	if !t.Is(core.Meta) {
		return false
	}
	instance := t.Arg(0)
	return instance.IsGeneric() || instance.Is(core.Named) && (len(r.typeVariables(instance.Symbol)) > 0 || instance.Symbol.Name() == nameType)
}

// specialised returns the type that a subscript makes of a generic class, alias or typing construct.
func (r *rules) specialised(generic *core.Type, subscript tree.Node) *core.Type {
	var args []*core.Type
	for argument := range subscript.All(role.Argument) {
		args = append(args, r.typeArgument(argument))
	}
	if len(args) == 0 {
		return nil
	}
	if generic.Is(specialForm) {
		return specialType(generic.Symbol.Text(), args)
	}
	switch class := generic.Arg(0); {
	case class.IsGeneric():
		return bindVariables(freeVariables(nil, class), args).apply(class)
	case !class.Is(core.Named):
		return class
	case class.Symbol.InModel() && class.Symbol.Name() == nameType:
		return core.TypeOf(core.Meta, args[0])
	case class.Symbol.InModel() && class.Symbol.Name() == nameTuple && subscript.Last().Op() != token.Ellipsis:
		return core.TypeOf(core.Tuple, args...)
	default:
		return core.NamedType(class.Symbol, args...)
	}
}

// typeArgument reads the parameter list of a Callable as a tuple.
func (r *rules) typeArgument(n tree.Node) *core.Type {
	if n.Kind() != tree.List {
		return r.annotation(n)
	}
	var parameters []*core.Type
	for parameter := range n.Children() {
		parameters = append(parameters, r.annotation(parameter))
	}
	return core.TypeOf(core.Tuple, parameters...)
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

// substitution gives type variables their values.
type substitution []variableValue

type variableValue struct{ variable, value *core.Type }

func bindVariables(variables, values []*core.Type) (s substitution) {
	for i, variable := range variables {
		var value *core.Type
		if i < len(values) {
			value = values[i]
		}
		s = s.with(variable, value)
	}
	return s
}

func (s substitution) with(variable, value *core.Type) substitution {
	return append(s, variableValue{variable, value})
}

func (s substitution) find(variable *core.Type) (value *core.Type, bound bool) {
	for _, entry := range s {
		if core.Equal(entry.variable, variable) || entry.variable.Index == selfIndex && variable.Index == selfIndex {
			return entry.value, true
		}
	}
	return nil, false
}

// apply makes a variable with no value unknown.
func (s substitution) apply(t *core.Type) *core.Type {
	t = t.Rewrite(func(variable *core.Type) *core.Type {
		value, _ := s.find(variable)
		return value
	})
	if t.Is(core.Union) {
		return unionOf(t.Args...)
	}
	return t
}

func freeVariables(found []*core.Type, t *core.Type) []*core.Type {
	t.Rewrite(func(variable *core.Type) *core.Type {
		if !slices.ContainsFunc(found, func(other *core.Type) bool { return core.Equal(other, variable) }) {
			found = append(found, variable)
		}
		return variable
	})
	return found
}

// infer extends s from passing actual where pattern is declared.
func (r *rules) infer(s substitution, pattern, actual *core.Type) substitution {
	switch {
	case !pattern.IsGeneric() || actual == nil:
		return s
	case pattern.Is(core.Parameter):
		if _, bound := s.find(pattern); !bound {
			s = s.with(pattern, actual)
		}
		return s
	case pattern.Is(core.Union):
		present := r.overEach(actual, func(t *core.Type) *core.Type { return t })
		for _, alternative := range pattern.Args {
			s = r.infer(s, alternative, present)
		}
		return s
	case pattern.Is(core.Function):
		return r.infer(s, pattern.Result(), r.called(actual, tree.Node{}))
	case pattern.Is(core.Named):
		actual = r.overEach(actual, func(t *core.Type) *core.Type { return r.viewAs(t, pattern.Symbol) })
	}
	for i, arg := range pattern.Args {
		s = r.infer(s, arg, r.overEach(actual, func(t *core.Type) *core.Type {
			if t.Form != pattern.Form {
				return nil
			}
			return t.Arg(i)
		}))
	}
	return s
}
