package cmake

import (
	"iter"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// declareTargets makes a project of each target. One that an earlier build declared keeps that build's settings.
func (b *build) declareTargets() {
	b.BaseOwnershipOn(tree.Cpp, b.read...)
	var fresh []*target
	for _, t := range b.order {
		if t.imported {
			continue
		}
		key := [2]string{t.directory.listFile, t.name}
		if b.projects[key] == nil {
			b.projects[key] = &project.Project{
				Name: t.name, Kind: project.CMake, Path: t.directory.listFile, Language: tree.Cpp, Test: t.test,
			}
			b.Add(b.projects[key])
			fresh = append(fresh, t)
		}
		t.project = b.projects[key]
	}
	for _, t := range fresh {
		b.scope = t.directory.scope
		u := usage{build: b, target: t}
		u.follow(t.properties[links], map[*target]bool{t: true})
		u.addReferences()
		u.configure(u.claimSources())
		t.project.Unread = b.unread
		t.project.Undecided = repo.Unique(b.undecidedMacros)
		b.BaseOn(t.project, b.read...)
		t.project.Testing.Program = b.programOf(t)
	}
}

// usage is a target with all those that pass their requirements on to it.
type usage struct {
	*build
	*target
	linked []*target
}

func (u *usage) each(entries []entry) iter.Seq2[entry, string] {
	return func(yield func(entry, string) bool) {
		for _, e := range entries {
			for _, value := range u.values(u.target, e) {
				if !yield(e, value) {
					return
				}
			}
		}
	}
}

func (u *usage) follow(entries []entry, seen map[*target]bool) {
	for _, name := range u.each(entries) {
		if t := u.targets[name]; t != nil && !seen[t] {
			seen[t], u.linked = true, append(u.linked, t)
			u.follow(t.properties[passed+links], seen)
		}
	}
}

// all yields a property's values in CMake's order: the target's, then the linked targets'.
// A header-only library has only what it passes on, and its headers are read with that.
func (u *usage) all(property string) iter.Seq2[entry, string] { return u.each(u.entries(property)) }

func (u *usage) entries(property string) []entry {
	entries := slices.Clone(u.properties[property])
	if property == definitions {
		entries = slices.Concat(u.target.directory.properties[property], entries)
	}
	if u.kind == "INTERFACE_LIBRARY" {
		entries = append(entries, u.properties[passed+property]...)
	}
	inherited := passed + property
	for _, t := range u.linked {
		entries = append(entries, t.properties[inherited]...)
	}
	return entries
}

func valuesOf(all iter.Seq2[entry, string]) words {
	var values words
	for _, value := range all {
		values = append(values, value)
	}
	return values
}

func (u *usage) addReferences() {
	p, seen := u.target.project, map[*target]bool{u.target: true}
	refer := func(name string, scope project.Scope) {
		if t := u.targets[name]; t != nil && t.project != nil && !seen[t] {
			seen[t], p.References = true, append(p.References, project.Reference{Project: t.project, Scope: scope})
		}
	}
	public := valuesOf(u.each(u.properties[passed+links]))
	for _, name := range u.each(slices.Concat(u.properties[links], u.properties[passed+links])) {
		switch t := u.targets[name]; {
		case t == nil || t.imported:
			if !strings.ContainsAny(name, "/ ") && name[0] != '-' && !(words{"debug", "optimized", "general"}).has(name) {
				p.Packages = append(p.Packages, name)
			}
		case public.has(name):
			refer(name, project.Public)
		default:
			refer(name, project.Private)
		}
	}
	p.Packages = repo.Unique(p.Packages)
	for _, source := range u.all(sources) {
		if name, isObjects := strings.CutPrefix(source, objectsOf); isObjects {
			refer(name, project.Private)
		}
	}
	for _, name := range u.each(u.properties[dependencies]) {
		refer(name, project.Ordering)
	}
}

func (u *usage) claimSources() []string {
	var files []string
	for e, written := range u.all(sources) {
		isCode := repo.IsTranslationUnit(written) || repo.HasExtension(written, ".h", ".hh", ".hpp", ".hxx")
		file, found := u.FindFile(e.folder, written)
		if generated, inBuild := strings.CutPrefix(written, buildAnchor+"/"); inBuild && isCode {
			u.Report(e.from.Of(written), repo.MissingFile, "the build generates %q outside the sources, "+
				"so what it declares is unknown; "+
				"if it defines macros, give them as defines in .mapper.toml", generated)
		} else if !found && isCode {
			file, found = u.locate(e.from, repo.SourceFile, e.folder, written)
		}
		if found && u.LanguageOf(file) == tree.Cpp {
			files = append(files, file)
		}
	}
	u.Claim(u.target.project, repo.Listed, files...)
	return files
}

// libraryName returns "" unless the name of the loadable file is certain.
func (u *usage) libraryName() string {
	if !u.loadable {
		return ""
	}
	name := u.name
	for _, property := range []string{"OUTPUT_NAME", "LIBRARY_OUTPUT_NAME"} {
		for _, e := range u.properties[property] {
			if name = e.list; strings.Contains(name, "$<") || e.doubtful {
				return ""
			}
		}
	}
	if prefix := u.property("PREFIX"); prefix != "lib" {
		return prefix + name
	}
	return name
}
