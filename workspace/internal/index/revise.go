package index

import (
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// maxRevised is the most edited files that are parsed on one thread, to spare the assembly of a whole State.
const maxRevised = 4

// revise returns last with new texts for some files, under the same layout. That is the usual edit, and far cheaper
// than assemble. It returns nil if the edits can change another file's outline, or which files there are.
func (a *assembler) revise(last *State, edited []string) *State {
	standsAlone := func(path string) bool {
		f := last.byPath[path]
		if f == nil || f.Outline == nil || last.splicedPaths[path] {
			return false
		}
		now := a.store.get(path)
		return now.Err == nil && now.HasMacros == f.HasMacros && now.HasExports == f.HasExports
	}
	if len(edited) > maxRevised || slices.ContainsFunc(edited, func(path string) bool { return !standsAlone(path) }) {
		return nil
	}
	for key, old := range last.units {
		a.units[key] = a.succeed(old, old.recipe, key)
	}
	if len(a.inherited) < len(a.units) {
		return nil
	}
	a.parses = maps.Clone(last.parses)
	for _, path := range edited {
		old := last.parses[path]
		if a.parses[path] = a.units[old.Unit].outline(a.store.get(path)); !includeAlike(old.Tree, a.parses[path].Tree) {
			return nil
		}
	}
	if a.dropStaleParses() {
		return nil
	}
	a.copyFiles(last)
	for _, path := range edited {
		f := a.byPath[path]
		f.Source, f.parse = a.store.get(path), a.parses[path]
		f.Outline, f.Sema, f.revision = f.parse.Tree, f.parse.serve(f), f.digest()
	}
	if a.total = len(edited); a.progress != nil {
		a.progress(a.total, a.total)
	}
	a.seal()
	for _, path := range edited {
		a.details.drop(last.parses[path].serial)
	}
	return a.State
}

// includeAlike reports whether two outlines of a file bring in the same other files, in the same way.
func includeAlike(a, b *tree.File) bool {
	if a.Language.Syntax().MacroWord != "" && a.Directives != b.Directives {
		return false
	}
	return slices.EqualFunc(a.Fragments, b.Fragments, func(f, g tree.Fragment) bool { return f.Path == g.Path }) &&
		slices.EqualFunc(a.Includes, b.Includes, func(i, j tree.Include) bool {
			return i.Path == j.Path && i.Inactive == j.Inactive
		})
}

// copyFiles gives the State files of its own that are like last's, without what questions have left on those.
func (a *assembler) copyFiles(last *State) {
	copies := make([]File, len(last.Files))
	a.Files, a.byPath = make([]*File, len(copies)), maps.Clone(last.byPath)
	a.Refused, a.splicedPaths = last.Refused, last.splicedPaths
	for _, f := range last.Texts {
		a.Texts = append(a.Texts, &File{Source: f.Source, Number: f.Number, Test: f.Test, state: a.State})
	}
	for i, f := range last.Files {
		copies[i] = File{
			Source: f.Source, Number: i, Language: f.Language, Projects: f.Projects, Test: f.Test,
			Outline: f.Outline, Sema: f.Sema,
			state: a.State, parse: f.parse, revision: f.revision, fragmentOnly: f.fragmentOnly,
		}
		if f.unit != nil {
			copies[i].unit = a.units[f.unit.key]
		}
		for _, host := range f.Hosts {
			copies[i].Hosts = append(copies[i].Hosts, &copies[host.Number])
		}
		a.Files[i], a.byPath[f.Path] = &copies[i], &copies[i]
	}
}
