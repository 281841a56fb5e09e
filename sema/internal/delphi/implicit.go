package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// hasUnnamedWays rules out the names that lead to nothing but what they mean.
func (r *rules) hasUnnamedWays(name tree.Node) bool {
	if name.Role() == role.Path && name.Parent().Kind() == tree.ImportItem {
		return false
	}
	return reflectors[name.Name()].finds != 0 || r.unnamedWays.Get(r.Resolver, name.Name(), func() bool {
		return slices.ContainsFunc(r.Named(tree.Delphi, name.Name()), func(s symbol) bool {
			isCalled := s.Kind().IsRoutine() && !isConstructor(s)
			return !s.IsOutside() &&
				(s.Kind() == tree.Property || s.Kind().IsType() || isCalled && r.units.units[s.File].seeker().mayWrap)
		})
	})
}

// name reports what a use of a property, a type or a routine of reflection gets to besides that.
func (f finder) name(name tree.Node) {
	b := f.bind(name)
	switch {
	case b.typ.Is(core.Meta) && len(b.members) > 0:
		f.typeUse(name, b.typ.Arg(0))
		whole := name.Whole()
		if whole.Role() == role.Receiver && f.wrappersBeside(b.members[0].symbol).keys[name.Name()] != 0 {
			constructor := whole.Parent().Child(role.Member)
			f.reflect(constructor, f.bind(constructor))
		}
	case f.build > 0:
		f.reach(core.Way{At: name}, f.accessorsAt(name, b.members))
	case b.doubt == core.UnknownReceiver:
		for _, s := range f.Named(tree.Delphi, name.Name()) {
			if s.Kind() == tree.Property && !s.IsOutside() && f.mayReach(f.FileOf(name), s) {
				f.reach(core.Way{At: name, Doubt: b.doubt}, f.accessorsAt(name, []member{{symbol: s}}))
			}
		}
	}
	f.reflect(name, b)
}

// typeUse reports the class that is handed on under an alias, the constructor that a generic can call,
// and the values that come from an enumeration as a whole.
func (f finder) typeUse(name tree.Node, t *typ) {
	t = f.underlying(t)
	if !isOwn(t) {
		return
	}
	whole := name.Whole()
	isTypeArgument := whole.Role() == role.Argument && whole.Parent().Kind() == tree.Generic
	switch kind := t.Symbol.Kind(); {
	case kind == tree.Enum && f.takesAllValues(whole):
		values := core.Keep(slices.Collect(t.Symbol.Children()), func(s symbol) bool { return f.wanted(s.Name()) })
		way := core.Way{At: name, Via: via.Implicit, Note: "takes in every value of " + t.Symbol.Text()}
		if f.asksForNames(whole) {
			way.NeedsName = true
			way.Note = "RTTI knows the values of " + t.Symbol.Text() + " by name"
		}
		f.reach(way, values)
	case kind != tree.Class:
	case isTypeArgument && f.mayConstruct(whole):
		way := core.Way{At: name, Via: via.Value, Note: "the generic can construct " + t.Symbol.Text(), NeedsName: true}
		f.reach(way, symbolsOf(membersOf(f.best(f.memberOf(name, t, nameCreate), nil, nil))))
	case f.isValue(whole) && name.Name() != t.Symbol.Name():
		f.reach(core.Way{At: name, Via: via.Value}, []symbol{t.Symbol})
	}
}

// isValue reports whether the name of a class stands for a class reference ("Class References").
func (r *rules) isValue(written tree.Node) bool {
	switch holder := written.Parent().Kind(); written.Role() {
	case role.Argument:
		return holder != tree.Generic && holder != tree.ArrayType && intrinsics[r.intrinsicTaking(written)] == 0
	case role.Value:
		return true
	default:
		return holder == tree.List || holder == tree.Tuple || holder == tree.Conditional
	}
}

// takesAllValues reports whether an enumeration is cast to, run through, or the index of an array.
func (r *rules) takesAllValues(written tree.Node) bool {
	switch holder := written.Parent().Kind(); written.Role() {
	case role.Callee, role.Value:
		return true
	case role.Argument:
		if holder == tree.Generic {
			return written.Parent().First().Kind() == tree.Member && !namesType(written.Parent())
		}
		return intrinsics[r.intrinsicTaking(written)] != sizeOfType
	}
	return false
}

// asksForNames reports whether an enumeration is given to RTTI, which knows its values by their names.
func (r *rules) asksForNames(written tree.Node) bool {
	return written.Parent().Kind() == tree.Generic || r.intrinsicTaking(written) == nameTypeInfo
}

// mayConstruct reports whether a type argument is for a parameter that has, or may have,
// the constraint "constructor" ("Constraints in Generics").
func (r *rules) mayConstruct(argument tree.Node) bool {
	generic := r.bind(argument.Parent().LastName())
	position := positionOf(argument)
	for _, m := range generic.members {
		parameters := slices.Collect(m.Node().All(role.TypeParam))
		if position >= len(parameters) {
			continue
		}
		for constraint := range delphitree.HolderOfType(parameters[position]).All(role.Constraint) {
			if constraint.Name() == nameConstructor {
				return true
			}
		}
	}
	return len(generic.members) == 0
}

var enumeratorNames = []tree.Name{nameGetEnumerator, nameMoveNext, nameCurrent}

func actsUnnamed(s symbol) bool {
	delegates := s.Kind() == tree.Property && delphitree.Directive(s.Node(), nameImplements).Exists()
	return delegates || isDefaultProperty(s) || slices.Contains(enumeratorNames, s.Name())
}

// loop reports the enumerator that "for ... in" runs.
func (f finder) loop(collection tree.Node) {
	way := core.Way{At: collection, Via: via.Implicit, Note: "a for-in loop uses it"}
	element, called := f.enumeration(collection)
	for _, m := range called {
		f.reachMember(way, m, nameRead)
	}
	if _, isContainer := f.elementOf(f.typeOf(collection)); element != nil || isContainer {
		return
	}
	names := enumeratorNames
	switch {
	case f.typeOf(collection) == nil:
	case len(called) == 1 && f.valueOf(called[0]) == nil:
		names = names[1:]
	default:
		return
	}
	for _, name := range names {
		members := core.Keep(f.Named(tree.Delphi, name), func(s symbol) bool { return isStructure(s.Parent()) })
		f.lead(way, members, nameRead)
	}
}

// index reports the default property behind "X[I]", and its accessor.
func (f finder) index(n tree.Node) {
	way := core.Way{At: n.Child(role.Argument), Via: via.Implicit, Note: "indexing uses the default property"}
	way.IgnoresName = true
	if !way.At.Exists() {
		return
	}
	if f.typeOf(n.Child(role.Receiver)) == nil {
		f.lead(way, f.units.facts().defaults, specifiersAt(n)...)
		return
	}
	_, properties := f.indexing(n)
	if len(properties) > 1 {
		way.Doubt = core.Overloaded
	}
	for _, property := range properties {
		f.reachMember(way, property, specifiersAt(n)...)
	}
}
