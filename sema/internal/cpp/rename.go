package cpp

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r *rules) Scoping() core.Scoping {
	return core.Scoping{ValuesHideTypes: true, OpenEnums: true, TextualMacros: true}
}

func (r *rules) Tied(s core.Symbol) []core.Symbol {
	var isTied func(other core.Symbol) bool
	switch {
	case isSpecialization(s):
		// Which of several function templates it belongs to is not worked out, so they all keep one name.
		name := r.QualifiedName(s)
		isTied = func(other core.Symbol) bool {
			isBefriended := s.Has(mod.Friend) && r.home(other) == r.home(s)
			return hasTemplateHead(other) && (isBefriended || r.QualifiedName(other) == name)
		}
	case s.Kind() == tree.Method && hasTemplateHead(s.Parent()) && r.mayOverrideSilently(s):
		// A dependent base may turn out to be any class ([temp.dep]).
		isTied = func(other core.Symbol) bool { return other.Has(mod.Virtual) }
	case isRoutine(s):
		isTied = func(other core.Symbol) bool { return slices.Contains(r.routinesDeclaredBy(other), s) }
	default:
		return r.routinesDeclaredBy(s)
	}
	return core.Keep(r.Named(tree.Cpp, s.Name()), isTied)
}

func hasTemplateHead(s core.Symbol) bool { return s.Node().Is(cpptree.Templated) }

func (r *rules) FixedName(s core.Symbol) string {
	hasBody := func(part core.Symbol) bool { return !part.Has(mod.Forward) || part.Has(mod.Default) }
	switch {
	case s.Kind() == tree.Module:
		return core.NamedForFile
	case s.Kind() == tree.Function && loaderHooks[s.Name()]:
		return "a loader finds it by its name"
	case isClass(s.Kind()) && len(r.specializationsOf(r.definition(s))) > 0 && !s.Parent().IsFile() &&
		!r.mayBeOpenedOutside(blockAround(s), s.File):
		// A template of the workspace's own may have nothing but specializations.
	case s.Has(mod.Friend) && isSpecialization(s) && len(r.Tied(s)) > 1:
		// Its template has the body.
	case s.Kind() != tree.Method && !hasBody(s) && !slices.ContainsFunc(r.Entity(s), hasBody):
		return "it is defined outside the workspace"
	case s.Kind() == tree.Method && r.mayOverrideSilently(r.declarationOf(s)):
		return "it may override a member of an outside base"
	}
	return ""
}

// mayOverrideSilently reports whether a method may override one of an unseen base. An override need not say that
// it is one ([class.virtual]), and the program would still compile without it.
func (r *rules) mayOverrideSilently(method core.Symbol) bool {
	if method.Has(mod.Static|mod.Friend) || hasTemplateHead(method) || !isClass(method.Parent().Kind()) {
		return false
	}
	search := overrideSearch{instantiation: r.instantiation(), function: method}
	return len(search.inBases(r.ownInstance(method.Parent()))) == 0 && search.unseenBase
}

// AdaptRename respells the name in the bodies of the macros that use it. The check of the renamed code then
// refuses if another expansion means something else by it.
func (r *rules) AdaptRename(rename *core.Rename) {
	edit := macroEdit{rules: r, rename: rename, isWriter: map[expansion]bool{}}
	for _, use := range rename.Uses {
		text, site := use.File().Text, use.Span()
		if len(rename.Symbols) == 0 || !use.Is(tree.Synthetic) || int(site.End) > len(text) {
			continue
		}
		for _, macro := range tree.Words(text[site.Start:site.End]) {
			if macro != use.Text() && edit.respell(expansion{tree.NameOf(macro), r.FileOf(use), isAccessed(use)}) {
				rename.Leave(use)
			}
			break
		}
	}
}

type macroEdit struct {
	*rules
	rename   *core.Rename
	isWriter map[expansion]bool
}

// expansion is the use of a macro in a file, which puts the name there after a dot or an arrow, or after neither.
type expansion struct {
	macro      tree.Name
	file       *core.File
	isAccessed bool
}

// respell edits a macro and those that it uses, and reports whether any of them has the name.
func (e macroEdit) respell(x expansion) bool {
	if _, isKnown := e.isWriter[x]; isKnown {
		return e.isWriter[x]
	}
	e.isWriter[x] = false
	for _, macro := range core.Keep(e.Named(tree.Cpp, x.macro), isMacro) {
		if macro.Decl().Inactive || e.graph.extent(e.graph.sightOf(x.file), macro.File) == 0 {
			continue
		}
		definition := e.DetailNode(macro)
		for _, word := range wordsOfMacro(definition) {
			before := strings.TrimSpace(word.before)
			isAccessed := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "->")
			switch {
			case word.isQuoted:
			case word.text == e.rename.Old && isAccessed == x.isAccessed:
				e.rename.Respell(definition, word.Span, e.rename.New)
				e.isWriter[x] = true
			case e.respell(expansion{tree.NameOf(word.text), x.file, x.isAccessed}):
				e.isWriter[x] = true
			}
		}
	}
	return e.isWriter[x]
}
