package cmake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// The properties that commands add to. With the prefix "INTERFACE_", each passes to the targets that link its holder.
const (
	sources         = "SOURCES"
	includeFolders  = "INCLUDE_DIRECTORIES"
	systemFolders   = "SYSTEM_INCLUDE_DIRECTORIES" // those among the include folders that are searched last
	flagDefinitions = "DEFINITIONS"
	definitions     = "COMPILE_DEFINITIONS"
	options         = "COMPILE_OPTIONS"
	features        = "COMPILE_FEATURES"
	precompiled     = "PRECOMPILE_HEADERS"
	links           = "LINK_LIBRARIES"
	dependencies    = "MANUALLY_ADDED_DEPENDENCIES"
	passed          = "INTERFACE_"
)

// entry is what one command added to a property: a list that may hold generator expressions.
type entry struct {
	list     string
	from     *command
	folder   string // where its relative paths start
	doubtful bool   // its command used a variable that has no value
}

type properties map[string][]entry

func (p properties) clone() properties {
	copied := make(properties, len(p))
	for name, entries := range p {
		copied[name] = slices.Clone(entries)
	}
	return copied
}

func (p properties) get(name string) string {
	var lists []string
	for _, e := range p[name] {
		lists = append(lists, e.list)
	}
	return strings.Join(lists, ";")
}

type target struct {
	name       string
	kind       string // as the TYPE property spells it
	loadable   bool   // declared SHARED or MODULE
	imported   bool
	test       bool
	directory  *directory
	properties properties
	project    *project.Project // nil if it is imported
}

func (b *build) entry(c *command, w words) entry {
	return entry{strings.Join(w, ";"), c, b.directory.folder(), b.metUnset}
}

var libraryKinds = words{"STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE", "UNKNOWN"}

func (b *build) addTarget(c *command, w words) {
	b.checkVariables(c)
	name := w.at(0)
	if name == "" || b.targets[name] != nil {
		return
	}
	if w.at(1) == "ALIAS" {
		b.targets[name] = b.targets[w.at(2)]
		return
	}
	t := &target{
		name: name, kind: "STATIC_LIBRARY", imported: w.has("IMPORTED"), directory: b.directory, properties: properties{},
	}
	switch {
	case strings.HasSuffix(c.name, "executable"):
		t.kind = "EXECUTABLE"
	case libraryKinds.has(w.at(1)):
		t.kind, t.loadable = w.at(1)+"_LIBRARY", w.at(1) == "SHARED" || w.at(1) == "MODULE"
	case isTrue(b.get("BUILD_SHARED_LIBS")):
		t.kind = "SHARED_LIBRARY"
	}
	// Words such as SHARED and WIN32 stay among the sources, where a name with no extension counts for nothing.
	t.properties[sources] = []entry{b.entry(c, w.from(1))}
	for _, property := range []string{links, options, includeFolders, systemFolders} {
		t.properties[property] = slices.Clone(b.directory.properties[property])
	}
	if t.imported || b.directory.system {
		t.properties["SYSTEM"] = []entry{b.entry(c, words{"ON"})}
	}
	t.properties["NO_SYSTEM_FROM_IMPORTED"] = []entry{b.entry(c, words{b.get("CMAKE_NO_SYSTEM_FROM_IMPORTED")})}
	b.directory.targets = append(b.directory.targets, t)
	t.properties["CXX_STANDARD"] = []entry{b.entry(c, words{b.get("CMAKE_CXX_STANDARD")})}
	b.initOutput(t)
	b.targets[name], b.order = t, append(b.order, t)
}

// targetCommand makes a command whose PRIVATE, PUBLIC and INTERFACE sections add to a property.
func targetCommand(property string) func(*build, *command, words) {
	return func(b *build, c *command, w words) {
		t := b.targets[w.at(0)]
		if t == nil {
			return
		}
		if property == sources || property == includeFolders {
			b.checkVariables(c)
		}
		first := w.from(1).has("BEFORE")
		for _, s := range sections(w.from(1).without("SYSTEM", "BEFORE", "AFTER")) {
			for _, prefix := range s.prefixes {
				b.addSection(t.properties, prefix, property, c, s.items, first)
				if property == includeFolders && w.from(1).has("SYSTEM") {
					t.properties.add(prefix+systemFolders, b.entry(c, s.items), false)
				}
			}
		}
	}
}

type section struct {
	prefixes []string
	items    words
}

var visibilities = map[string][]string{
	"PRIVATE": {""}, "LINK_PRIVATE": {""}, "PUBLIC": {"", passed}, "LINK_PUBLIC": {"", passed}, "INTERFACE": {passed},
}

func sections(w words) []section {
	all := []section{{prefixes: visibilities["PUBLIC"]}}
	for _, word := range w {
		if prefixes := visibilities[word]; prefixes != nil {
			all = append(all, section{prefixes: prefixes})
		} else {
			last := &all[len(all)-1]
			last.items = append(last.items, word)
		}
	}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.items) == 0 })
}

// addSection also knows file sets, whose base folders are include folders and whose files stay with their target.
func (b *build) addSection(p properties, prefix, property string, c *command, items words, first bool) {
	if property == sources && items.at(0) == "FILE_SET" {
		settings, files := items.cut("FILES")
		if _, bases := settings.cut("BASE_DIRS"); settings.has("HEADERS") {
			p.add(prefix+includeFolders, b.entry(c, words{cmp.Or(strings.Join(bases, ";"), ".")}), false)
		}
		prefix, items = "", files
	}
	p.add(prefix+property, b.entry(c, items), first)
}

func (p properties) add(name string, e entry, first bool) {
	if first {
		p[name] = slices.Insert(p[name], 0, e)
	} else {
		p[name] = append(p[name], e)
	}
}

func directoryCommand(property string) func(*build, *command, words) {
	return func(b *build, c *command, w words) { b.directory.properties.add(property, b.entry(c, w), false) }
}

func (b *build) removeDefinitions(_ *command, w words) {
	entries := b.directory.properties[flagDefinitions]
	for i, e := range entries {
		entries[i].list = strings.Join(words(splitList(e.list)).without(w...), ";")
	}
}

// includeDirectories also reaches the targets that the directory has already.
func (b *build) includeDirectories(c *command, w words) {
	b.checkVariables(c)
	folders := w.without("SYSTEM", "BEFORE", "AFTER")
	first := w.has("BEFORE") || !w.has("AFTER") && isTrue(b.get("CMAKE_INCLUDE_DIRECTORIES_BEFORE"))
	if first {
		slices.Reverse(folders) // each is put before the last
	}
	holders := []properties{b.directory.properties}
	for _, t := range b.directory.targets {
		holders = append(holders, t.properties)
	}
	b.work += len(holders) * commandWork
	e := b.entry(c, folders)
	for _, p := range holders {
		p.add(includeFolders, e, first)
		if w.has("SYSTEM") {
			p.add(systemFolders, e, false)
		}
	}
}

func (t *target) isSystem() bool {
	return isTrue(t.property("SYSTEM")) && !isTrue(t.property("IMPORTED_NO_SYSTEM"))
}

func (b *build) addDependencies(c *command, w words) {
	if t := b.targets[w.at(0)]; t != nil {
		t.properties.add(dependencies, b.entry(c, w.from(1)), false)
	}
}

func (b *build) addTest(c *command, w words) {
	program := w.at(0)
	if c.name == "add_test" {
		program = cmp.Or(w.after("COMMAND"), w.at(1))
	}
	if t := b.targets[strings.TrimSuffix(strings.TrimPrefix(program, "$<TARGET_FILE:"), ">")]; t != nil {
		t.test = true
	}
}
