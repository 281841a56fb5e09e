package cpp

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Endpoints lists the functions and variables that a file defines under their plain C names.
func (r *rules) Endpoints(file *core.File) (endpoints []core.Endpoint) {
	for s := range file.Symbols() {
		if isLinked(s) && !s.Has(mod.Forward|mod.Test) && !s.Decl().InBody && s.Text() != "main" && r.hasCLinkage(s) {
			endpoints = append(endpoints, core.Endpoint{Symbol: s, Span: s.Decl().NameSpan, Name: s.Text(), Exports: true})
		}
	}
	return endpoints
}

// hasCLinkage takes extern "C" from any declaration of the entity, and so too "static" ([dcl.link]).
func (r *rules) hasCLinkage(s core.Symbol) bool {
	isExported := func(declaration core.Symbol) bool { return declaration.Has(mod.Exported) }
	if !isC(s.File) && !slices.ContainsFunc(r.Named(tree.Cpp, s.Name()), isExported) {
		return false
	}
	declarations := append([]core.Symbol{s}, r.Entity(s)...)
	return (isC(s.File) || slices.ContainsFunc(declarations, isExported)) && !slices.ContainsFunc(declarations, isInternal)
}

// definesForC reports whether a definition is that of a declaration in another namespace: a C name has none
// ([dcl.link]).
func (r *rules) definesForC(definition, declaration core.Symbol) bool {
	isDefinition := func(s core.Symbol) bool { return !s.Has(mod.Forward) }
	return !isDefinition(declaration) && !declaration.IsOutside() && isLinked(declaration) && isLinked(definition) &&
		r.home(declaration) != r.home(definition) && r.hasCLinkage(declaration) && r.hasCLinkage(definition) &&
		!slices.ContainsFunc(r.Entity(declaration), isDefinition) && r.affinity(declaration, definition) > 0
}

// isExported reports whether a function with a C name is there for code outside the workspace.
func (r *rules) isExported(s core.Symbol) bool {
	isVisible := func(part core.Symbol) bool { return cpptree.Visible.On(part.Node()) }
	replacesLibrary := slices.ContainsFunc(r.Named(tree.Cpp, s.Name()), func(other core.Symbol) bool {
		return other.IsOutside() && other.Parent().IsFile()
	})
	// With no prototype in the workspace, only a caller outside it can need the C name.
	isUndeclared := !isC(s.File) && isSource(s.File) && len(r.Entity(s)) <= 1
	return isVisible(s) || slices.ContainsFunc(r.Entity(s), isVisible) || replacesLibrary || isUndeclared ||
		strings.HasPrefix(s.Text(), "Java_") || strings.HasPrefix(s.Text(), "PyInit_")
}

// isLinked reports whether s is of a kind that the linker can know by a plain name.
func isLinked(s core.Symbol) bool {
	return s.Kind() == tree.Function || s.Kind() == tree.Variable || s.Kind() == tree.Constant
}
