package cpp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// C++/WinRT generates a projection of each runtime class from its .idl file, under the name of the class that
// implements it. A call on a projection, or on an interface, goes through a table to the member of that name.

// isProjected reports whether a class implements a runtime class or an interface of the Windows Runtime.
func (r *rules) isProjected(class core.Symbol) bool {
	return class.File.Outline.MayMention(nameWinRT) && r.isGivenToOutsideBase(class)
}

// isInProjection reports whether s is declared in a namespace that holds projections.
func isInProjection(s core.Symbol) bool { return outermost(s).Name() == nameWinRT }

// isInterfaceName reports whether a type is named as the Windows Runtime demands of an interface.
func isInterfaceName(name string) bool {
	return len(name) > 2 && name[0] == 'I' && 'A' <= name[1] && name[1] <= 'Z'
}

// implementationsOf returns the members at which a call on a value of outside origin can arrive.
func (r *rules) implementationsOf(name tree.Node, provider origin) []core.Symbol {
	call := callOf(name.Whole())
	isOwn := isAccessed(name) && isDefinedClass(r.objectOf(name.Parent()).t)
	if !provider.isOutside || name.Role() != role.Member || !call.Exists() || isOwn {
		return nil
	}
	all := core.Keep(r.Named(tree.Cpp, name.Name()), func(s core.Symbol) bool {
		class := classOf(s)
		return !s.IsOutside() && class.Exists() && s.Has(mod.Public) && !s.Kind().IsType() && r.isProjected(class)
	})
	if named := provider.named; named != nil && len(all) > 0 {
		classes := r.implementersOf(named)
		if len(classes) == 0 && named.Index != interfaceIndex {
			return nil
		}
		// A runtime class may also have a member from another, which the .idl file names as its base.
		all = prefer(all, func(s core.Symbol) bool {
			return slices.ContainsFunc(classes, func(class core.Symbol) bool {
				return slices.Contains(r.memberNamed(r.self(class), name.Name()).symbols, s)
			})
		})
	} else if !r.FileOf(name).Outline.MayMention(nameWinRT) {
		return nil
	}
	return prefer(all, func(s core.Symbol) bool { return !isRoutine(s) || r.takes(s, call.Count(role.Argument)) })
}

// implementersOf returns the classes that may implement the runtime class of which t is the projection.
func (r *rules) implementersOf(t *core.Type) []core.Symbol {
	return core.Keep(r.Named(tree.Cpp, cmp.Or(t.Name, t.Symbol.Name())), func(class core.Symbol) bool {
		return isClass(class.Kind()) && !class.IsOutside() && r.isProjected(class)
	})
}

// projectedResult returns the origin of what a call on a projection gives, which is a projection again.
func (r *rules) projectedResult(name tree.Node, provider origin) (o origin, isProjected bool) {
	members := r.implementationsOf(name, provider)
	if len(members) == 0 || len(r.reachedMembers(name, provider)) > 0 {
		return o, false
	}
	o = plainOutside
	for i, member := range members {
		t := withoutReference(r.typeOf(member.Node().Child(role.Type)))
		if !t.Is(core.Outside) || len(t.Args) > 0 || i > 0 && t.Name != o.named.Name {
			return plainOutside, true
		}
		o.named = t
	}
	return o, true
}
