package csharp

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// Exposure counts a constructor as unlisted because of "new()" and of its derived types.
func (r *rules) Exposure(s core.Symbol) core.Exposure {
	kind := s.Kind()
	if kind == tree.Operator || kind == tree.Destructor || kind == tree.Constructor ||
		(kind == tree.Method || kind == tree.Property) && slices.Contains(implicitlyCalled, s.Text()) {
		return core.Unlisted
	}
	holder := s.Node()
	if holder.Parent().Kind() == tree.Group {
		holder = holder.Parent()
	}
	for attribute := range holder.All(role.Attribute) {
		name := attribute.LastName().Text()
		if !slices.Contains(inertAttributes, strings.TrimSuffix(name, "Attribute")) {
			return core.Exposure{Via: via.Framework, Note: "has the attribute " + name}
		}
	}
	if s.Parent().Kind().IsType() && (kind == tree.Method && r.isCalledByConvention(s) || r.isNamedByAttribute(s)) {
		return core.Exposure{Via: via.Framework}
	}
	return core.Exposure{}
}

func (r *rules) Entry(s core.Symbol) core.Entry {
	hasStatements := s.IsFile() && s.Node().Child(role.Body).Exists()
	if hasStatements || s.Kind() == tree.Method && s.Text() == "Main" && s.Has(mod.Static) {
		return core.Main
	}
	return core.NoEntry
}

// isBaseAccess reports whether a name binds to the base's implementation, with no dispatch ("Base access").
func isBaseAccess(name tree.Node) bool {
	receiver := name.Whole().Child(role.Receiver)
	if name.Whole().Kind() == tree.Generic {
		receiver = receiver.Child(role.Receiver)
	}
	return receiver.Kind() == tree.Keyword && receiver.Name() == wordBase
}
