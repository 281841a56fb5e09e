package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// class is what a variable may turn out to be.
type class uint8

const (
	anyType class = iota
	anyInteger
	anyFloat
)

// variable is a type that is still to be inferred. As a Type it is a Parameter that no declaration owns.
// One that meets an unknown type is bound to nil, so that no later coercion can pass for its type.
type variable struct {
	value   *core.Type
	bound   bool
	class   class
	waiting []int32 // the obligations that cannot go on without it
}

// table holds the variables of one body.
type table struct {
	variables []variable
	trail     []int32      // the variables that were bound, in order
	names     []*core.Type // by index; shared by all bodies
}

func isVariable(t *core.Type) bool { return t.Is(core.Parameter) && !t.Symbol.Exists() }

func (tb *table) fresh(c class) *core.Type {
	index := len(tb.variables)
	tb.variables = append(tb.variables, variable{class: c})
	if index == len(tb.names) {
		tb.names = append(tb.names, core.ParameterType(core.Symbol{}, index))
	}
	return tb.names[index]
}

func (tb *table) freshList(count int) []*core.Type {
	list := make([]*core.Type, count)
	for i := range list {
		list[i] = tb.fresh(anyType)
	}
	return list
}

// shallow follows a variable to what it is bound to.
func (tb *table) shallow(t *core.Type) *core.Type {
	for isVariable(t) && tb.variables[t.Index].bound {
		t = tb.variables[t.Index].value
	}
	return t
}

// deep replaces every bound variable in t.
func (tb *table) deep(t *core.Type) *core.Type {
	t = tb.shallow(t)
	if !t.IsGeneric() || len(t.Args) == 0 {
		return t
	}
	return mapArgs(t, tb.deep)
}

// classOf returns the class of a free variable or a numeric type.
func (tb *table) classOf(t *core.Type) class {
	switch {
	case isVariable(t):
		return tb.variables[t.Index].class
	case t.Is(core.Builtin) && integers[t.Name]:
		return anyInteger
	case t.Is(core.Builtin) && floats[t.Name]:
		return anyFloat
	}
	return anyType
}

// isOpen reports whether nothing is known of a type that shallow gave.
func (tb *table) isOpen(t *core.Type) bool {
	return t == nil || isVariable(t) && tb.classOf(t) == anyType
}

// anyFree reports whether test holds for some free variable in t.
func (tb *table) anyFree(t *core.Type, test func(*core.Type) bool) bool {
	t = tb.shallow(t)
	if isVariable(t) {
		return test(t)
	}
	return t.IsGeneric() && slices.ContainsFunc(t.Args, func(arg *core.Type) bool { return tb.anyFree(arg, test) })
}

func (tb *table) bind(v, t *core.Type) {
	tb.variables[v.Index].value, tb.variables[v.Index].bound = t, true
	tb.trail = append(tb.trail, v.Index)
}

// forget makes the free variables in t unknown.
func (tb *table) forget(t *core.Type) {
	tb.anyFree(t, func(v *core.Type) bool {
		if tb.isOpen(v) {
			tb.bind(v, nil)
		}
		return false
	})
}

// snapshot is a state to which the table can return.
type snapshot struct{ variables, trail int }

func (tb *table) snapshot() snapshot { return snapshot{len(tb.variables), len(tb.trail)} }

func (tb *table) rollBack(to snapshot) {
	for _, index := range tb.trail[to.trail:] {
		tb.variables[index].bound = false
	}
	tb.variables, tb.trail = tb.variables[:to.variables], tb.trail[:to.trail]
}

// equate makes two types one, and changes nothing if they cannot be.
func (tb *table) equate(a, b *core.Type) bool {
	before := tb.snapshot()
	if tb.unify(a, b) == core.No {
		tb.rollBack(before)
		return false
	}
	return true
}

// unify may leave some variables bound when it fails.
func (tb *table) unify(a, b *core.Type) core.Fit {
	a, b = tb.shallow(a), tb.shallow(b)
	switch {
	case a == b && a != nil:
		return core.Yes
	case isVariable(a) && isVariable(b):
		return tb.unifyVariables(a, b)
	case isVariable(a):
		return tb.assign(a, b)
	case isVariable(b):
		return tb.assign(b, a)
	case a == nil || b == nil:
		tb.forget(a)
		tb.forget(b)
		return core.Maybe
	case headOf(a) != headOf(b):
		return mayBeAliases(a, b)
	case a.Is(object) || a.Is(opaque):
		return tb.unifyBounds(a, b)
	}
	fit := core.Yes
	for i := 0; i < min(len(a.Args), len(b.Args)) && fit != core.No; i++ {
		fit = min(fit, tb.unify(a.Args[i], b.Args[i]))
	}
	return fit
}

// clashes reports whether two types differ in a head that is known of both. It spares most impls a trial.
func (tb *table) clashes(a, b *core.Type) bool {
	isPlain := func(t *core.Type) bool { return t.Is(core.Named) || t.Is(core.Builtin) || t.Is(core.Reference) }
	b = tb.shallow(b)
	if !isPlain(a) || !isPlain(b) {
		return false
	}
	for i, arg := range a.Args {
		if tb.clashes(arg, b.Arg(i)) {
			return true
		}
	}
	return headOf(a) != headOf(b)
}

// mayBeAliases allows for an outside name that stands for another outside type.
func mayBeAliases(a, b *core.Type) core.Fit {
	if a.Is(core.Outside) && mayBeOutside(b) || b.Is(core.Outside) && mayBeOutside(a) {
		return core.Maybe
	}
	return core.No
}

func mayBeOutside(t *core.Type) bool {
	return t.Is(core.Outside) || t.Is(core.Builtin) || t.Is(core.Named) && t.Symbol.IsOutside()
}

// unifyBounds joins the arguments of the predicates that two impl or dyn types share.
func (tb *table) unifyBounds(a, b *core.Type) core.Fit {
	fit := core.Yes
	for _, own := range a.Args {
		for _, other := range b.Args {
			if own == nil || headOf(own) != headOf(other) || own.Is(equality) && headOf(own.Arg(0)) != headOf(other.Arg(0)) {
				continue
			}
			for i := 1; i < len(own.Args) && fit != core.No; i++ {
				fit = min(fit, tb.unify(own.Arg(i), other.Arg(i)))
			}
		}
	}
	return fit
}

// unifyVariables binds the younger to the older where it can, which keeps chains short.
func (tb *table) unifyVariables(a, b *core.Type) core.Fit {
	if tb.isOpen(b) && (!tb.isOpen(a) || b.Index > a.Index) || tb.classOf(a) == tb.classOf(b) && b.Index > a.Index {
		a, b = b, a
	}
	if !tb.isOpen(a) && tb.classOf(a) != tb.classOf(b) {
		return core.No
	}
	tb.bind(a, b)
	return core.Yes
}

func (tb *table) assign(v, t *core.Type) core.Fit {
	switch {
	case tb.isOpen(v):
		t = tb.deep(t)
		if tb.anyFree(t, func(inner *core.Type) bool { return inner.Index == v.Index }) {
			return core.No
		}
	case t == nil || t.Is(core.Outside):
		return core.Maybe
	case tb.classOf(v) != tb.classOf(t):
		return core.No
	}
	tb.bind(v, t)
	return core.Yes
}

// instance gives the generic parameters of an item and of the impl, trait or enum around it.
type instance struct {
	outer, inner         core.Symbol
	outerArgs, innerArgs []*core.Type
}

func instanceOf(owner core.Symbol, args []*core.Type) *instance {
	return &instance{outer: owner, outerArgs: args}
}

func (in *instance) argument(parameter *core.Type) *core.Type {
	var args []*core.Type
	switch {
	case in == nil || isVariable(parameter):
		return parameter
	case parameter.Symbol == in.outer:
		args = in.outerArgs
	case parameter.Symbol == in.inner:
		args = in.innerArgs
	case parameter.Symbol.Kind() != tree.Alias:
		return parameter
	}
	if int(parameter.Index) < len(args) {
		return args[parameter.Index]
	}
	return nil
}
