package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Endpoints lists the functions and variables that a file defines under their plain C names.
func (r *rules) Endpoints(file *core.File) (endpoints []core.Endpoint) {
	for s := range file.Symbols() {
		if kind := s.Kind(); kind != tree.Function && kind != tree.Variable && kind != tree.Constant ||
			s.Has(mod.Forward|mod.Test) || s.Decl().InBody || s.Text() == "main" {
			continue
		}
		if r.hasCLinkage(s) {
			endpoints = append(endpoints, core.Endpoint{Symbol: s, Span: s.Decl().NameSpan, Name: s.Text(), Exports: true})
		}
	}
	return endpoints
}

// hasCLinkage takes extern "C" from any declaration of the entity, and so too "static".
func (r *rules) hasCLinkage(s core.Symbol) bool {
	isExported := func(declaration core.Symbol) bool { return declaration.Has(mod.Exported) }
	if !isC(s.File) && !slices.ContainsFunc(r.Named(tree.Cpp, s.Name()), isExported) {
		return false
	}
	declarations := append([]core.Symbol{s}, r.Entity(s)...)
	return (isC(s.File) || slices.ContainsFunc(declarations, isExported)) && !slices.ContainsFunc(declarations, isInternal)
}
