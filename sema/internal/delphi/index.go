package delphi

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// catalog knows every unit of a program, and which file a used unit's name means. All goroutines share it.
type catalog struct {
	program *core.Program
	units   map[*core.File]*unit
	byStem  map[string][]*core.File // the workspace's units, by their file's name in lower case
	models  map[string]*core.File
	system  *core.File

	libraryUnits sync.Map // *core.File -> *unit

	byLastPart  map[string][]*core.File // byStem, by what follows the last dot
	aliases     map[string][]tree.Name  // by the last part of a unit's name
	facts       func() *facts
	seekers     func() []seeker
	reflectable func() []symbol
}

// unit is one file, with what has been worked out about it.
type unit struct {
	file     *core.File
	projects func() []*project.Project // that can compile it, if it is the workspace's
	seeker   func() seeker
	folder   string
	stem     string // its key in byStem

	indexOnce sync.Once
	index

	usesOnce sync.Once
	uses     []usedUnit // in the order of lookup

	linkedOnce sync.Once
	linked     map[string][]*core.File // by stem, the units with a twin that it is or takes types from
}

func newCatalog(program *core.Program) *catalog {
	c := &catalog{
		program: program, units: map[*core.File]*unit{}, models: map[string]*core.File{},
		byStem: map[string][]*core.File{}, byLastPart: map[string][]*core.File{}, aliases: map[string][]tree.Name{},
	}
	c.facts = sync.OnceValue(c.gatherFacts)
	c.seekers = sync.OnceValue(c.findSeekers)
	c.reflectable = sync.OnceValue(c.findReflectable)
	for _, file := range program.Files(tree.Delphi) {
		u := &unit{file: file, folder: path.Dir(file.Path), seeker: sync.OnceValue(func() seeker { return seekerOf(file) })}
		u.projects = sync.OnceValue(func() []*project.Project { return c.projectsFor(file) })
		c.units[file] = u
		if stem, isUnit := unitStem(file.Path); isUnit {
			u.stem = stem
			c.byStem[stem] = append(c.byStem[stem], file)
			c.byLastPart[lastPart(stem)] = append(c.byLastPart[lastPart(stem)], file)
		}
	}
	// A unit whose file has another name is reached through "in", or is just being renamed.
	for _, file := range program.Files(tree.Delphi) {
		name := strings.ToLower(moduleOf(file).Text())
		if c.units[file].stem != "" && !slices.Contains(c.byStem[name], file) {
			c.byLastPart[lastPart(name)] = append(c.byLastPart[lastPart(name)], file)
		}
	}
	for _, file := range program.ModelFiles(tree.Delphi) {
		stem, _ := unitStem(file.Path)
		c.units[file] = &unit{file: file}
		c.models[stem] = file
	}
	for _, p := range program.Projects {
		c.addAliases(p)
	}
	c.system = c.models["system"]
	return c
}

// of returns a file's unit, with its index.
func (c *catalog) of(file *core.File) *unit {
	u := c.units[file]
	if u == nil {
		known, isKnown := c.libraryUnits.Load(file)
		if !isKnown {
			known, _ = c.libraryUnits.LoadOrStore(file, &unit{file: file})
		}
		u = known.(*unit)
	}
	u.indexOnce.Do(func() { u.index = newIndex(file) })
	return u
}

// facts are what the outlines of all units say, by name alone. They propose, and the rules confirm.
type facts struct {
	accessed    map[tree.Name][]symbol // the properties, by the names of their accessors
	defaults    []symbol               // the default properties
	delegations []symbol               // the properties that implement an interface
	operators   []symbol               // those that records declare
	events      map[tree.Name]bool     // the names of fields and properties, any of which may be one

	hasGlobalOperators bool // Free Pascal's, which can convert between any types

	exporters map[tree.Name][]*core.File // by the last part of a unit's name, the units whose interface uses it
	native    map[tree.Name]bool         // the names of the types that routines of other languages take or give
}

func (c *catalog) gatherFacts() *facts {
	f := &facts{accessed: map[tree.Name][]symbol{}, exporters: map[tree.Name][]*core.File{}, native: map[tree.Name]bool{}}
	f.events = map[tree.Name]bool{}
	for _, file := range c.program.Files(tree.Delphi) {
		for item := range importItems(file) {
			if item.Ancestor(tree.Import).Modifiers().Has(mod.Public) {
				name := nameOf(lastPart(item.Child(role.Path).Text()))
				f.exporters[name] = append(f.exporters[name], file)
			}
		}
		for s := range file.Symbols() {
			f.add(s)
		}
	}
	return f
}

func (f *facts) add(s symbol) {
	if s.Kind() == tree.Property || s.Kind() == tree.Field {
		f.events[s.Name()] = true
	}
	switch {
	case s.Kind() == tree.Operator && !s.Has(mod.Static):
		f.hasGlobalOperators = true
	case s.Kind() == tree.Property:
		f.addProperty(s)
	case isRecordOperator(s):
		f.operators = append(f.operators, s)
	case s.Has(mod.Extern), s.Kind().IsRoutine() && s.Has(delphitree.Native):
		f.addNative(s.Node())
	case s.Kind() == tree.Delegate && s.Node().Child(role.Type).Modifiers().Has(delphitree.Native):
		f.addNative(s.Node().Child(role.Type))
	}
}

func (f *facts) addProperty(s symbol) {
	if isDefaultProperty(s) {
		f.defaults = append(f.defaults, s)
	}
	for specifier := range s.Node().Children() {
		switch {
		case specifier.Kind() != tree.Directive:
		case specifier.Name() == nameImplements:
			f.delegations = append(f.delegations, s)
		case specifier.Name() == nameRead, specifier.Name() == nameWrite:
			accessor := specifier.First().LastName().Name()
			f.accessed[accessor] = append(f.accessed[accessor], s)
		}
	}
}

func (f *facts) addNative(routine tree.Node) {
	for param := range routine.All(role.Param) {
		f.native[param.Child(role.Type).LastName().Name()] = true
	}
	f.native[routine.Child(role.Type).LastName().Name()] = true
}

func isRecordOperator(s symbol) bool {
	return s.Kind() == tree.Operator && s.Parent().Kind() == tree.Record && !isHelper(s.Parent())
}

// unitsExposing returns the last parts of the names of a unit, and of the units that pass its types on.
// No file can have a value of those types without using one of them.
func (r *rules) unitsExposing(file *core.File) []tree.Name {
	return r.exposing.Get(r.Resolver, file, func() (names []tree.Name) {
		seen := map[tree.Name]bool{}
		for pending := []*core.File{file}; len(pending) > 0; pending = pending[1:] {
			for _, name := range r.units.namesFor(pending[0]) {
				if !seen[name] {
					seen[name] = true
					names = append(names, name)
					pending = append(pending, r.units.facts().exporters[name]...)
				}
			}
		}
		return names
	})
}

// hasTwin reports whether a file leads, in all its builds, to other units of the name of one, and never to that one.
// No program has two units of a name, so no name there can mean anything of that one.
func (c *catalog) hasTwin(from, to *core.File) bool {
	target := c.units[to]
	if target == nil || len(c.byStem[target.stem]) < 2 {
		return false
	}
	u := c.of(from)
	if from.Outline.Form != nil {
		u = cmp.Or(c.unitBehind(from), u)
	}
	u.linkedOnce.Do(func() { u.linked = c.findLinked(u) })
	linked := u.linked[target.stem]
	return len(linked) > 0 && !slices.Contains(linked, to)
}

// mayMeet reports whether code in a file can get hold of objects of a unit when it runs. A library has units of its
// own, and so can stand beside their twins.
func (c *catalog) mayMeet(from, to *core.File) bool {
	isInLibrary := func(file *core.File) bool {
		return slices.ContainsFunc(c.units[file].projects(), func(p *project.Project) bool { return p.Library != "" })
	}
	return !c.hasTwin(from, to) || isInLibrary(from) || isInLibrary(to)
}

// findLinked leaves out a name of which some build links no unit.
func (c *catalog) findLinked(start *unit) map[string][]*core.File {
	always, linked := c.linkedBy(start, false), c.linkedBy(start, true)
	maps.DeleteFunc(linked, func(stem string, _ []*core.File) bool { return always[stem] == nil })
	return linked
}

func (c *catalog) linkedBy(start *unit, inAnyBuild bool) map[string][]*core.File {
	linked, seen := map[string][]*core.File{}, map[*unit]bool{start: true}
	for pending := []*unit{start}; len(pending) > 0; pending = pending[1:] {
		u := pending[0]
		if len(c.byStem[u.stem]) > 1 {
			linked[u.stem] = append(linked[u.stem], u.file)
		}
		for _, used := range c.used(u) {
			isFollowed := (used.exported || u == start) && (inAnyBuild || !used.conditional && !used.inactive)
			for _, next := range used.units {
				if isFollowed && !next.file.Outside && !seen[next] {
					seen[next] = true
					pending = append(pending, next)
				}
			}
		}
	}
	return linked
}

// namesFor returns the last parts of the names under which a file can be used, and of the one that it gives itself.
func (c *catalog) namesFor(file *core.File) []tree.Name {
	stem := strings.ToLower(strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path)))
	names := append(c.aliasesOf(stem), nameOf(lastPart(stem)))
	if module := moduleOf(file); module.Exists() {
		return append(names, nameOf(lastPart(module.Text())))
	}
	return append(names, nameEnd)
}

// moduleOf returns the unit, program or package that a file declares, or none if it has no heading.
func moduleOf(file *core.File) symbol {
	if first := (symbol{File: file}); len(file.Outline.Decls) > 0 && first.Kind() == tree.Module {
		return first
	}
	return symbol{}
}
