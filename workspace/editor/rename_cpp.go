package editor

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
)

// isTemplate reports whether a C++ declaration has a template header, even an empty one.
func isTemplate(s sema.Symbol) bool {
	return s.Exists() && !s.IsFile() && s.Node().Is(cpptree.Templated)
}

func isSpecialization(s sema.Symbol) bool {
	return isTemplate(s) && (s.Node().Child(role.Argument).Exists() || !s.Node().Child(role.TypeParam).Exists())
}

// templateKin returns the templates and specialisations that share a name and a scope with s, if there is a specialisation among them.
// Which of several function templates one belongs to is not worked out, so they all keep one name.
func templateKin(r *sema.Resolver, s sema.Symbol) []sema.Symbol {
	if s.File.Language() != tree.Cpp || !isTemplate(s) {
		return nil
	}
	name := r.QualifiedName(s)
	kin := slices.DeleteFunc(r.Namesakes(s), func(other sema.Symbol) bool { return !isTemplate(other) || r.QualifiedName(other) != name })
	if !slices.ContainsFunc(kin, isSpecialization) {
		return nil
	}
	return kin
}

// The names by which templates of the standard library reach into the types that they are given.
var (
	requiredTypes = strings.Fields(`value_type difference_type size_type pointer const_pointer reference const_reference element_type iterator
		const_iterator iterator_category iterator_concept allocator_type char_type traits_type is_transparent promise_type result_type rebind rep period
		duration time_point`)
	requiredMethods  = strings.Fields(`lock unlock try_lock lock_shared unlock_shared try_lock_shared allocate deallocate push_back push_front`)
	containerMethods = strings.Fields(`size empty data insert back front pop_back pop_front emplace_back cbegin cend rbegin rend`)
)

// isForOutsideTemplate reports whether a symbol specialises a template outside the workspace,
// is a member of such a specialisation, or has a name that the standard library looks for.
func isForOutsideTemplate(r *sema.Resolver, s sema.Symbol) bool {
	specializesOutside := func(s sema.Symbol) bool {
		isPrimary := func(other sema.Symbol) bool { return !isSpecialization(other) }
		return isSpecialization(s) && !slices.ContainsFunc(templateKin(r, s), isPrimary) && !slices.ContainsFunc(r.Entity(s), isPrimary)
	}
	owner := r.Owner(s)
	switch {
	case specializesOutside(s) || specializesOutside(owner):
		return true
	case s.Text() == "get" && isTemplate(s): // A structured binding calls it.
		return true
	case !owner.Kind().IsType():
		return false
	case s.Kind().IsType():
		return slices.Contains(requiredTypes, s.Text())
	}
	isContainer := len(owner.Declared(tree.NameOf("begin"))) > 0
	return s.Kind().IsRoutine() && (slices.Contains(requiredMethods, s.Text()) || isContainer && slices.Contains(containerMethods, s.Text()))
}
