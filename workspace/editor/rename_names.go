package editor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

func (r *renaming) checkDeclarations(cursor *mention) error {
	if !slices.Contains(r.keys, cursor.node.Name()) {
		r.refuse(fmt.Sprintf("it is another name for %s, which can be renamed where it is declared", r.name), r.places[0])
	}
	for _, place := range r.places {
		if _, spelled := r.nameIn(place); r.isLocal() && (!spelled || !isIdentifier(r.name)) {
			r.refuse("its name is not written in a declaration", place)
		}
	}
	if r.isLocal() {
		return r.checkParameterDuties()
	}
	return r.symbols[0].File.Ask(func(resolver *sema.Resolver) {
		for _, decl := range r.symbols {
			if reason := r.fixedName(resolver, decl); reason != "" {
				r.refuse(reason, decl.NamePlace())
			}
		}
		r.checkLinks(resolver)
	})
}

// fixedName says why a symbol has to keep its name, if it has to.
func (r *renaming) fixedName(resolver *sema.Resolver, decl index.Decl) string {
	symbol := decl.Symbol()
	_, spelled := r.nameIn(decl.NamePlace())
	switch {
	case decl.Kind() == tree.Module && (r.language != tree.Rust || decl.Is(mod.Forward)):
		return namedForFile
	case decl.Raw().Synthetic || !spelled && r.language == tree.Cpp && decl.Kind() != tree.Operator:
		return madeByMacro
	case isNamedForType(symbol) && resolver.Owner(symbol).Exists():
		return ""
	case !spelled || !isIdentifier(r.name) || decl.Kind() == tree.Operator || isEntryPoint(decl):
		return "the language gives it its name"
	case r.language == tree.Cpp && decl.Kind() != tree.Method && resolver.Definition(symbol).Has(mod.Forward) && !decl.Is(mod.Default):
		return "it is defined outside the workspace"
	}
	if mayOverrideOutside(resolver, symbol) {
		return "it may override something outside the workspace"
	}
	if r.language == tree.Cpp && isForOutsideTemplate(resolver, symbol) {
		return "a template outside the workspace may use it by this name"
	}
	return ""
}

// checkWays refuses over each way in that goes by the name and is not edited. It comes after the search for
// written uses, whose refusals can say more.
func (r *renaming) checkWays(ctx context.Context) error {
	for _, decl := range r.symbols {
		if decl != decl.Definition() || isNamedForType(decl.Symbol()) {
			continue
		}
		target, err := uses.TargetOf(r.state, decl)
		if err != nil {
			return err
		}
		for _, exposure := range target.Exposures {
			if exposure.ByName {
				r.refuse(cmp.Or(exposure.Note, exposure.Doubt.Meaning(), "a framework finds it by its name"), decl.NamePlace())
			}
		}
		ways, err := target.Ways(ctx)
		if err != nil {
			return err
		}
		for _, way := range ways {
			goesByName := way.Via == via.String || way.Via == via.Markup
			if way.IsLead() || goesByName && !r.isEdited(way.At) {
				r.refuse(cmp.Or(way.Note, way.Reason.Meaning(), "a string stands for it"), way.At)
			}
		}
	}
	return nil
}

func (r *renaming) isEdited(place index.Place) bool {
	name, spelled := r.nameIn(place)
	return spelled && r.edits[name] != ""
}

func mayOverrideOutside(r *sema.Resolver, s sema.Symbol) bool {
	overridden, outside := r.Overridden(s)
	if outside {
		return true
	}
	if s.File.Language() == tree.Cpp {
		// An override need not say that it is one.
		owner := r.Owner(s)
		return s.Kind() == tree.Method && len(overridden) == 0 && !declarationOf(r, s).Has(mod.Static) && owner.Kind().IsType() && r.HasUnseenAncestor(owner)
	}
	_, outside = partnersOf(r, s)
	return outside
}

func isEntryPoint(decl index.Decl) bool {
	switch decl.File.Language {
	case tree.CSharp:
		return decl.Name() == "Main" && decl.Is(mod.Static)
	case tree.Delphi:
		// The IDE calls it when it loads a package.
		return decl.Kind() == tree.Function && decl.Name() == "Register"
	case tree.Rust, tree.Cpp:
		return decl.Kind() == tree.Function && !decl.Enclosing().Exists() &&
			slices.Contains([]string{"main", "wmain", "WinMain", "wWinMain", "DllMain"}, decl.Name())
	}
	return false
}

// checkLinks keeps the names that the linker sees. An end that spells out another name for the linker is free.
func (r *renaming) checkLinks(resolver *sema.Resolver) {
	if r.language == tree.Python {
		return
	}
	isOurs := func(end sema.Endpoint) bool {
		return strings.EqualFold(end.Name, r.name) && slices.Contains(r.symbols, r.state.DeclOf(end.Symbol))
	}
	for _, link := range resolver.Links() {
		ends := slices.Concat([]sema.Endpoint{link.Import}, link.Exports)
		if !slices.ContainsFunc(ends, isOurs) {
			continue
		}
		for _, end := range ends {
			r.refuse("a native library is linked by this name", r.state.FileOf(end.Symbol.File).Locate(end.Span))
		}
	}
}

func isIdentifier(name string) bool {
	return strings.Trim(name, "_") != "" && strings.IndexFunc(name, func(r rune) bool { return r == '_' || unicode.IsLetter(r) }) == 0 &&
		!strings.ContainsFunc(name, func(r rune) bool { return !isNamePart(r) })
}

// nearKeywords are names to the parsers, but cannot be declared in some places or versions.
var nearKeywords = [tree.LanguageCount][]string{
	tree.Python: {"None", "True", "False", "async", "await", "nonlocal"},
	tree.Rust:   {"async", "await", "dyn", "try", "gen", "Self", "abstract", "become", "box", "do", "final", "macro", "override", "priv", "typeof", "unsized", "virtual", "yield"},
	tree.CSharp: {"var", "dynamic", "await", "record", "required", "scoped", "file", "extension", "field", "value"},
	tree.Delphi: {"self", "result", "private", "protected", "public", "published", "strict"},
}

func (r *renaming) checkNewName(context.Context) error {
	isNew := func(word string) bool { return r.language.NameOf(word) == r.language.NameOf(r.newName) }
	switch {
	case !isIdentifier(r.newName):
		r.refusal.add(fmt.Sprintf("%q is not a valid name", r.newName))
	case slices.ContainsFunc(slices.Concat(frontend.Keywords(r.language), nearKeywords[r.language]), isNew):
		r.refusal.add(fmt.Sprintf("%q is a reserved word", r.newName))
	case r.language == tree.Python && strings.HasPrefix(r.newName, "__") && !strings.HasPrefix(r.name, "__"):
		r.refusal.add(fmt.Sprintf("%q starts with two underscores, which Python gives a meaning", r.newName))
	}
	return nil
}
