package delphi

import (
	"path"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// Exposure names what the compiler calls by itself, and what attributes and test runners hand to other code.
func (r *rules) Exposure(s symbol) core.Exposure {
	kind, name := s.Kind(), s.Name()
	isEnumeration := isStructure(s.Parent()) && (name == nameGetEnumerator || name == nameMoveNext || name == nameCurrent)
	switch {
	case isEnumeration:
		return core.Unlisted
	case kind == tree.Operator, kind == tree.Destructor, kind == tree.Constructor && s.Has(mod.Static),
		s.Has(mod.Default), kind == tree.Method && directive(s.Node(), nameMessage).Exists(),
		kind == tree.Constructor && strings.HasSuffix(s.Parent().Text(), attributeSuffix):
		return core.Exposure{Via: via.Implicit, Doubt: core.InvokedImplicitly}
	case s.Node().Child(role.Attribute).Exists():
		return core.Exposure{Via: via.Framework}
	case kind == tree.Method && s.Has(mod.Test) && s.Has(mod.Public):
		return core.Exposure{Via: via.Framework, Note: "may be a test", Holder: s}
	}
	return core.Exposure{}
}

func (r *rules) Entry(s symbol) core.Entry {
	if extension := strings.ToLower(path.Ext(s.File.Path)); s.IsFile() && (extension == ".dpr" || extension == ".lpr") {
		return core.Main
	}
	return core.NoEntry
}

// isInherited reports whether a name is "inherited" or follows it, and so calls the ancestor's method statically.
func isInherited(name tree.Node) bool {
	return name.Name() == nameInherited || name.Role() == role.Member && name.Parent().First().Name() == nameInherited
}
