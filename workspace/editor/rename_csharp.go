package editor

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// attributeSuffix may be left off where a C# class is used as an attribute.
const attributeSuffix = "Attribute"

// checkCSharp refuses over the members that the resolver takes to be outside the workspace, and that may hang on the name all the same.
func (r *renaming) checkCSharp(namesakes []*mention) {
	inTuple := false
	for _, m := range namesakes {
		if !m.reaches(r.places...) {
			continue
		}
		element := m.node.Whole()
		holder := element.Parent()
		inTuple = inTuple || holder.Kind() == tree.Tuple
		if holder.Kind() == tree.Initializer && holder.Parent().Kind() == tree.New && holder.Parent().Op() == token.LBrace {
			r.refuse("a member of an anonymous type takes its name from it", m.At)
		}
	}
	isExtension := slices.ContainsFunc(r.symbols, func(decl index.Decl) bool {
		return decl.Node().Child(role.Param).Modifiers().Has(mod.This) || decl.Symbol().Parent().Kind() == tree.Impl
	})
	for _, m := range namesakes {
		switch {
		case m.node.Role() != role.Member || len(m.targets) > 0:
		case inTuple && m.node.Whole().Role() != role.Callee:
			r.refuse("an element of a tuple may take its name from it", m.At)
		case isExtension && m.isExternal():
			r.refuse("it may extend a type outside the workspace that is used with this name", m.At)
		}
	}
}
