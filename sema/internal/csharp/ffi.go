package csharp

import (
	"cmp"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

var (
	nameDllImport     = tree.NameOf("DllImport")
	nameLibraryImport = tree.NameOf("LibraryImport")
	nameUnmanaged     = tree.NameOf("UnmanagedCallersOnly")
	nameEntryPoint    = tree.NameOf("EntryPoint")
)

// Endpoints implements core.Rules.
func (r *rules) Endpoints(file *core.File) (endpoints []core.Endpoint) {
	for s := range file.Symbols() {
		if !s.Kind().IsRoutine() || !s.Has(mod.Static) {
			continue
		}
		n := s.Node()
		endpoint := core.Endpoint{Symbol: s, Span: s.Decl().NameSpan}
		if imported := cmp.Or(findAttribute(n, nameDllImport), findAttribute(n, nameLibraryImport)); imported.Exists() {
			endpoint.Name = cmp.Or(r.entryPoint(imported), s.Text())
			if passed := passedNodes(imported); len(passed) > 0 {
				endpoint.Library = r.stringConstant(cmp.Or(elementPart(passed[0], tree.Labeled, role.Value), passed[0]))
			}
		} else {
			endpoint.Name, endpoint.Exports = r.entryPoint(findAttribute(n, nameUnmanaged)), true
		}
		if endpoint.Name != "" {
			endpoints = append(endpoints, endpoint)
		}
	}
	return endpoints
}

// unreadName stands for an entry point that is not a constant we can read. It matches no export.
const unreadName = "?"

func (r *rules) entryPoint(attribute tree.Node) string {
	for argument := range attribute.All(role.Argument) {
		if argument.Child(role.Label).Name() == nameEntryPoint {
			return cmp.Or(r.stringConstant(argument.Child(role.Value)), unreadName)
		}
	}
	return ""
}
