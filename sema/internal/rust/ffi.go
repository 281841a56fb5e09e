package rust

import (
	"cmp"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Endpoints lists the items of extern blocks, and what no_mangle or export_name exports.
func (r *rules) Endpoints(file *core.File) (endpoints []core.Endpoint) {
	for s := range file.Symbols() {
		if !s.Kind().IsRoutine() && s.Kind() != tree.Variable {
			continue
		}
		endpoint := core.Endpoint{Symbol: s, Span: s.Decl().NameSpan}
		switch {
		case s.Has(mod.Extern) && s.Has(mod.Forward) && !s.Has(mod.Abstract):
			endpoint.Name = cmp.Or(valueOf(attribute(s.Node(), words.linkName)), s.Text())
			endpoint.Library = linkedLibrary(s.Node().Ancestor(tree.Section))
		case s.Has(mod.Exported):
			endpoint.Name, endpoint.Exports = cmp.Or(valueOf(attribute(s.Node(), words.exportName)), s.Text()), true
		default:
			continue
		}
		endpoints = append(endpoints, endpoint)
	}
	return endpoints
}

// linkedLibrary returns the name in the one #[link] of an extern block, unless that links statically.
func linkedLibrary(block tree.Node) (library string) {
	links := 0
	for link := range directives(block) {
		if link.Name() != words.link {
			continue
		}
		for setting := range link.All(role.Argument) {
			if setting.Name() == words.name {
				library, links = valueOf(setting), links+1
			} else if valueOf(setting) == "static" {
				return ""
			}
		}
	}
	if links != 1 {
		return ""
	}
	return library
}
