package delphi

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func arity(s symbol) int { return s.Node().Count(role.TypeParam) }

// outerArity counts the type parameters of the types around s.
func outerArity(s symbol) (count int) {
	for s = s.Parent(); isStructure(s); s = s.Parent() {
		count += arity(s)
	}
	return count
}

// genericInstance returns a declared type as it is seen from inside.
func genericInstance(s symbol) *typ {
	return core.NamedType(s, typeParameters(s)...)
}

func typeParameters(s symbol) (parameters []*typ) {
	if outer := s.Parent(); isStructure(outer) {
		parameters = typeParameters(outer)
	}
	for i := range arity(s) {
		parameters = append(parameters, core.ParameterType(s, i))
	}
	return parameters
}

// within returns t, which is written inside a declared type, as seen in an instance of that type.
func within(t, instance *typ) *typ {
	if !t.IsGeneric() || !instance.Is(core.Named) {
		return t
	}
	return t.Rewrite(func(parameter *typ) *typ {
		for s := instance.Symbol; s.Kind().IsType(); s = s.Parent() {
			if s == parameter.Symbol {
				return instance.Arg(outerArity(s) + int(parameter.Index))
			}
		}
		return parameter
	})
}

// constraints returns the classes and interfaces that a type parameter must have.
func (r *rules) constraints(parameter *typ) (types []*typ) {
	for declared := range parameter.Symbol.Node().All(role.TypeParam) {
		for constraint := range delphitree.HolderOfType(declared).All(role.Constraint) {
			if constraint.Kind() != tree.Keyword && positionOf(declared) == int(parameter.Index) {
				types = append(types, r.typeAt(constraint))
			}
		}
	}
	return types
}

// parameterType gives the type parameters of a routine's body to its header.
func (r *rules) parameterType(parameter tree.Node) *typ {
	owner := r.SymbolOf(parameter.Parent())
	if owner.Kind().IsRoutine() {
		owner = r.units.of(owner.File).header(owner)
	}
	return core.ParameterType(owner, positionOf(parameter))
}

// viewAs returns actual as the generic type that pattern names, or as the array that it is.
func (r *rules) viewAs(actual, pattern *typ) *typ {
	if !pattern.Is(core.Named) || !isStructure(pattern.Symbol) {
		if structure := r.underlying(actual); structure.Is(listLiteral) {
			return arrayOf(dynamicArray, variableType(structure.Arg(0)))
		} else if structure.Is(core.Array) || pattern.Is(core.Function) {
			return structure
		}
		return nil
	}
	ancestor, _ := r.findAncestor(actual, pattern.Symbol)
	return ancestor
}
