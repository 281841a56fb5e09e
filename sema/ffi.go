package sema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// Link is an import from a native library, and what it reaches.
type Link struct {
	Import     Endpoint
	Exports    []Endpoint // one, or several when it is Ambiguous
	Resolution Resolution
	Reason     Doubt
}

// Links returns every import from a native library, by language, path and position. The caller must not change it.
func (r *Resolver) Links() []Link {
	r.program.linksOnce.Do(func() {
		var imports []Endpoint
		exports := map[string][]Endpoint{}
		for _, endpoint := range r.endpoints() {
			if endpoint.Exports {
				exports[endpoint.Name] = append(exports[endpoint.Name], endpoint)
			} else {
				imports = append(imports, endpoint)
			}
		}
		for _, imported := range imports {
			r.program.links = append(r.program.links, link(imported, exports[imported.Name]))
		}
		importers := map[Symbol][]Link{}
		for _, link := range r.program.links {
			for _, export := range link.Exports {
				definition := r.Definition(export.Symbol)
				importers[definition] = append(importers[definition], link)
			}
		}
		r.program.importers.Store(&importers)
	})
	return r.program.links
}

// Importers returns the Links that may reach the entity that has a Definition.
func (r *Resolver) Importers(definition Symbol) []Link {
	// The links take a pass over the whole workspace, which only an export is worth.
	if r.program.importers.Load() == nil && !r.isExported(definition) {
		return nil
	}
	r.Links()
	return (*r.program.importers.Load())[definition]
}

func (r *Resolver) isExported(definition Symbol) bool {
	isMarked := slices.ContainsFunc(r.Entity(definition), func(part Symbol) bool { return part.Has(mod.Exported) })
	inLibrary := slices.ContainsFunc(definition.File.Projects, func(p *project.Project) bool { return p.Library != "" })
	if !isMarked && (!inLibrary || definition.Kind() != tree.Function) {
		return false
	}
	exports := func(e Endpoint) bool { return e.Exports && r.Definition(e.Symbol) == definition }
	return slices.ContainsFunc(r.Search(definition).Files, func(file *File) bool {
		return slices.ContainsFunc(r.ask(file).Endpoints(file), exports)
	})
}

// ImportsNatively reports whether a file imports anything from a native library. It costs far less than Links.
func (r *Resolver) ImportsNatively(file *File) bool {
	return slices.ContainsFunc(r.ask(file).Endpoints(file), func(e Endpoint) bool { return !e.Exports })
}

func (r *Resolver) endpoints() (all []Endpoint) {
	for language := range tree.LanguageCount {
		for _, file := range r.core.Files(language) {
			all = append(all, r.ask(file).Endpoints(file)...)
			r.core.Forget()
		}
	}
	return all
}

// link proves an import only by the identity of the library. An export whose library is not known stays
// a possibility, and one that is known to be in another library does not.
func link(imported Endpoint, exports []Endpoint) Link {
	wanted := libraryIdentity(imported.Library)
	result := Link{Import: imported}
	inLibrary := func(e Endpoint) bool { return wanted != "" && slices.Contains(librariesOf(e), wanted) }
	result.Exports = core.Keep(exports, inLibrary)
	if len(result.Exports) == 0 {
		result.Reason = core.UnverifiedLibrary
		result.Exports = core.Keep(exports, func(e Endpoint) bool { return wanted == "" || len(librariesOf(e)) == 0 })
	}
	active := core.Keep(result.Exports, func(e Endpoint) bool { return !e.Symbol.Decl().Inactive })
	if len(active) > 0 {
		result.Exports = active
	}
	switch {
	case len(result.Exports) == 0:
		result.Resolution, result.Reason = Unresolved, External
	case len(result.Exports) > 1:
		result.Resolution, result.Reason = Ambiguous, max(result.Reason, core.Overloaded)
	case result.Reason != NoDoubt:
		result.Resolution = SoundPartial
	case imported.Symbol.Decl().Inactive || result.Exports[0].Symbol.Decl().Inactive:
		result.Resolution, result.Reason = SoundPartial, InactiveCode
	}
	return result
}

func librariesOf(export Endpoint) (identities []string) {
	if export.Library != "" {
		return []string{libraryIdentity(export.Library)}
	}
	for _, owner := range export.Symbol.File.Projects {
		if owner.Library != "" {
			identities = append(identities, libraryIdentity(owner.Library))
		}
	}
	return identities
}

var librarySuffix = regexp.MustCompile(`\.(dll|dylib|so(\.\d+)*)$`)

// libraryIdentity drops what platforms add to a library's name: a folder, the "lib" prefix, a suffix, and letter case.
func libraryIdentity(written string) string {
	name := strings.ToLower(written[strings.LastIndexAny(written, `/\`)+1:])
	return strings.TrimPrefix(librarySuffix.ReplaceAllString(name, ""), "lib")
}
