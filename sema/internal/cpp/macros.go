package cpp

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend"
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
	at := r.lookupAt(name)
	at.reach = possibly
	// A condition may ask for a macro that another includer defines, or that is defined later, as an include guard is.
	others := core.Keep(r.Named(tree.Cpp, name.Name()), func(s core.Symbol) bool {
		return isMacro(s) && r.graph.mayMeet(at.file, s.File)
	})
	if macros := r.possibleMacros(name, at); len(macros) > 0 {
		others = core.Keep(others, func(s core.Symbol) bool { return !slices.Contains(macros, s) })
		return core.Answer{Targets: macros, Doubt: doubtAbout(binding{symbols: macros}), Others: others}
	}
	if len(others) > 0 {
		return core.Answer{Doubt: core.InactiveCode, Others: others}
	}
	if slices.ContainsFunc(r.Named(tree.Cpp, name.Name()), isMacro) {
		return core.Unresolved(core.NotFound)
	}
	return core.Unresolved(core.External)
}

func (r *rules) macroInForce(use tree.Node, name tree.Name) core.Symbol {
	path := use.Child(role.Path).Text()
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
	return binding{symbols: preferFile(spliced, r.FileOf(use))}.first()
}

type splicedMacro struct {
	fragment string
	name     tree.Name
}

// possibleMacros returns the definitions of a name that another configuration or include path could bring into force.
func (r *rules) possibleMacros(name tree.Node, at lookup) []core.Symbol {
	return core.Keep(r.Named(tree.Cpp, name.Name()), func(s core.Symbol) bool {
		if !isMacro(s) || s.File == at.file && s.Decl().Span.Start > name.Span().Start {
			return false
		}
		return r.graph.mayInclude(at.file, s.File) && (s.Decl().Inactive || !r.graph.includes(at.file, s.File))
	})
}

func isMacro(s core.Symbol) bool { return s.Kind() == tree.Macro && !s.IsOutside() }

// macroBody reports what the body of a macro names and no expansion shows: other macros, the targets of aliases,
// and, if nothing expands it, whatever else a word there may mean.
func (w wayFinder) macroBody(definition tree.Node) {
	isUnused := sync.OnceValue(func() bool { return w.isUnused(definition) })
	for _, word := range wordsOfMacro(definition) {
		name := tree.NameOf(word.text)
		if !w.wanted(name) {
			continue
		}
		way := core.Way{At: definition, Span: word.Span, Use: core.Call}
		way.Targets = core.Keep(w.Named(tree.Cpp, name), func(s core.Symbol) bool {
			return isMacro(s) && w.graph.mayMeet(w.file, s.File)
		})
		switch {
		case strings.HasSuffix(word.before, `("`) && strings.Contains(word.before, "alias"):
			w.linkerName(definition, way.Span, word.text)
		case word.isQuoted:
		case len(way.Targets) > 0:
			w.report(way)
		case isUnused():
			way.Doubt, way.Pattern = core.UnknownMacro, core.Pattern{Name: name, Unparsed: true}
			w.report(way)
		}
	}
}

// macroWord is a word in the body of a macro.
type macroWord struct {
	tree.Span
	text, before string
	isQuoted     bool // it stands in a literal or a comment
}

// wordsOfMacro returns the words in the body of a definition in a detail tree, apart from its parameters.
func wordsOfMacro(definition tree.Node) (words []macroWord) {
	text, body := definition.File().Text, definition.Child(role.Body).Span()
	if body.End == 0 || int(body.End) > len(text) {
		return nil
	}
	var params []string
	for _, word := range tree.Words(text[definition.Child(role.Name).Span().Start:body.Start]) {
		params = append(params, word)
	}
	text = text[body.Start:body.End]
	isName := map[int]bool{}
	for _, lexeme := range frontend.Scan(tree.Cpp, text) {
		isName[int(lexeme.Start)] = lexeme.Name != 0
	}
	for offset, word := range tree.Words(text) {
		start := body.Start + uint32(offset)
		span := tree.Span{Start: start, End: start + uint32(len(word))}
		if !slices.Contains(params, word) {
			words = append(words, macroWord{span, word, text[:offset], !isName[offset]})
		}
	}
	return words
}

// isUnused reports whether the name of a macro stands nowhere but in its definition.
func (w wayFinder) isUnused(definition tree.Node) bool {
	mentioning := w.CountMentioning(tree.Cpp, definition.Name())
	return mentioning <= 1 && strings.Count(definition.File().Text, definition.Text()) == 1
}
