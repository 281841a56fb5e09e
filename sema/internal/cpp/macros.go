package cpp

import (
	"slices"
	"strconv"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// macro returns the #define that the preprocessor had in force at a use.
func (r *rules) macro(use tree.Node) core.Answer {
	name := use.Child(role.Callee)
	if definition := r.macroInForce(use, name.Name()); definition.Exists() {
		return core.Found(definition)
	}
	at := r.viewFrom(name)
	at.reach = possibly
	if macros := r.possibleMacros(name, at); len(macros) > 0 {
		return core.Answer{Targets: macros, Doubt: doubtAbout(found{symbols: macros})}
	}
	if slices.ContainsFunc(r.Named(tree.Cpp, name.Name()), isMacro) {
		return core.Unresolved(core.NotFound)
	}
	return core.Unresolved(core.External)
}

func (r *rules) macroInForce(use tree.Node, name tree.Name) core.Symbol {
	path := use.Child(role.Path).Text()
	if path == "" {
		return core.Symbol{}
	}
	index, err := strconv.Atoi(use.Child(role.Label).Text())
	if file := r.File(path); err == nil && file != nil && index < len(file.Outline.Decls) {
		if s := (core.Symbol{File: file, Index: int32(index)}); s.Name() == name && isMacro(s) {
			return s
		}
	}
	// The macros of a fragment belong to the files that splice it.
	spliced := r.splicedMacros.Get(r.Resolver, splicedMacro{path, name}, func() []core.Symbol {
		return core.Keep(r.Named(tree.Cpp, name), func(s core.Symbol) bool {
			fragment := s.File.Outline.FragmentAt(s.Decl().NameSpan.Start)
			return isMacro(s) && fragment != nil && fragment.Path == path && !s.Decl().Inactive
		})
	})
	return found{symbols: preferFile(spliced, r.FileOf(use))}.first()
}

type splicedMacro struct {
	fragment string
	name     tree.Name
}

// possibleMacros returns the definitions of a name that another configuration or include path could bring into force.
func (r *rules) possibleMacros(name tree.Node, at view) []core.Symbol {
	return core.Keep(r.Named(tree.Cpp, name.Name()), func(s core.Symbol) bool {
		if !isMacro(s) || s.File == at.file && s.Decl().Span.Start > name.Span().Start {
			return false
		}
		return r.graph.mayInclude(at.file, s.File) && (s.Decl().Inactive || !r.graph.includes(at.file, s.File))
	})
}

func isMacro(s core.Symbol) bool { return s.Kind() == tree.Macro && !s.InModel() }
