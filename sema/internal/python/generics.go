package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// substitution gives type variables their values.
type substitution []variableValue

type variableValue struct{ variable, value *core.Type }

// bindVariables gives variables the arguments of a type.
func bindVariables(variables []*core.Type, to *core.Type) (s substitution) {
	for i, variable := range variables {
		s = append(s, variableValue{variable, to.Arg(i)})
	}
	return s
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
			s = append(s, variableValue{pattern, actual})
		}
		return s
	case pattern.Is(core.Union):
		for _, alternative := range pattern.Args {
			s = r.infer(s, alternative, r.withoutNone(actual))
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

// boundOf returns the bound of a type variable, or the union of its constraints: from its list, or the call of TypeVar.
func (r *rules) boundOf(variable *core.Type) *core.Type {
	declaration := variable.Symbol.Node()
	if declaration.Kind() != tree.Ident {
		return r.caught(slices.Collect(declaration.All(role.TypeParam))[variable.Index].Child(role.Constraint))
	}
	var constraints []*core.Type
	name := declaration.Parent().Child(role.Value).Child(role.Argument)
	for argument := name.Next(); argument.Exists(); argument = argument.Next() {
		if argument.Kind() != tree.Labeled {
			constraints = append(constraints, r.annotation(argument))
		} else if argument.Child(role.Label).Text() == "bound" {
			return r.annotation(argument.Child(role.Value))
		}
	}
	return unionOf(constraints...)
}

func (r *rules) isGenericClass(t *core.Type) bool {
	if !t.Is(core.Meta) {
		return false
	}
	instance := t.Arg(0)
	if instance.IsGeneric() {
		return true
	}
	return instance.Is(core.Named) && (len(r.typeVariables(instance.Symbol)) > 0 || instance.Symbol.Name() == nameType)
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
		return bindVariables(freeVariables(nil, class), core.TypeOf(core.Tuple, args...)).apply(class)
	case isOfModel(class) && class.Symbol.Name() == nameType:
		return core.TypeOf(core.Meta, args[0])
	case isOfModel(class) && class.Symbol.Text() == "tuple" && subscript.Last().Op() != token.Ellipsis:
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

// typeVariables returns a class's own: its list, else those of Generic[...], else those of its bases in order.
func (r *rules) typeVariables(s core.Symbol) (variables []*core.Type) {
	for range s.Node().All(role.TypeParam) {
		variables = append(variables, core.ParameterType(s, len(variables)))
	}
	if len(variables) > 0 {
		return variables
	}
	for written := range s.Node().All(role.Base) {
		generic := written.First().LastName().Name()
		if written.Kind() == tree.Index && (generic == nameGeneric || generic == nameProtocol) {
			variables = nil
		}
		for name := range written.Subtree() {
			// A quoted argument may be the class itself, and is never a variable.
			isName := name.Kind() == tree.Ident || name.Kind() == tree.Member
			if isName && name.Role() == role.Argument && name.Name() != s.Name() {
				variables = freeVariables(variables, r.annotation(name))
			}
		}
	}
	return variables
}

// substitutionOf gives the type variables of the class that declares an attribute, and Self, their values.
func (r *rules) substitutionOf(found memberBinding) substitution {
	if !found.owner.Is(core.Named) {
		return nil
	}
	self := found.receiver
	if self.Is(core.Meta) {
		self = self.Arg(0)
	}
	s := bindVariables(r.class(found.owner.Symbol).variables, found.owner)
	return append(s, variableValue{core.ParameterType(found.owner.Symbol, selfIndex), self})
}

// instantiated gives the type variables in t, a part of signature, the values that a call implies.
func (r *rules) instantiated(t, routine *core.Type, signature core.Symbol, site tree.Node) *core.Type {
	if !t.IsGeneric() {
		return t
	}
	receiver, bound := routine.Arg(0), isBound(routine)
	// A variable that the receiver leaves open is still to be inferred.
	s := core.Keep(r.substitutionOf(memberBinding{receiver: receiver, owner: routine.Arg(1)}), func(b variableValue) bool {
		return signature.Kind() != tree.Constructor || !core.Equal(b.variable, b.value)
	})
	if bound {
		self := r.annotation(signature.Node().Child(role.Param).Child(role.Type))
		if self.Is(core.Meta) && !receiver.Is(core.Meta) {
			self = self.Arg(0)
		}
		s = r.infer(s, self, receiver)
	}
	return r.inferFromArguments(s, signature, site, bound).apply(t)
}

// inferFromArguments gives each variable that s leaves open all that the arguments pass for it.
func (r *rules) inferFromArguments(s substitution, signature core.Symbol, site tree.Node, bound bool) substitution {
	settled := len(s)
	matchArguments(signature.Node(), site, bound, func(parameter, value tree.Node) {
		declared := r.annotation(parameter.Child(role.Type))
		if !declared.IsGeneric() {
			return
		}
		for _, passed := range r.infer(nil, declared, r.typeOf(value)) {
			switch at := slices.IndexFunc(s, func(v variableValue) bool { return core.Equal(v.variable, passed.variable) }); {
			case at < 0:
				s = append(slices.Clip(s), passed)
			case at >= settled:
				s[at].value = r.joined(s[at].value, passed.value)
			}
		}
	})
	return s
}

// joined is the union of two types, or the one that is a base of the other.
func (r *rules) joined(a, b *core.Type) *core.Type {
	switch {
	case r.isSubtype(b, a):
		return a
	case r.isSubtype(a, b):
		return b
	}
	return unionOf(a, b)
}
