package sema

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// addImporters adds the files that may take some names from one whose imports of them have changed.
// Those whose outlines do are conduits: others may take the names from them in turn.
func (f *following) addImporters(from *File, names []tree.Name) {
	files, isImported := f.core.Files(f.language), setOf(names)
	conduits := map[*File]bool{}
	var modules []tree.Name
	namespaces := make(map[*File]string, len(files))
	for _, file := range files {
		namespaces[file] = f.ask(file).Namespace(file)
	}
	for found := []*File{from}; len(found) > 0; {
		if len(conduits)+len(found) > mostConduits {
			f.isLost = true
			return
		}
		var prefixes []string
		for _, file := range found {
			conduits[file], f.followers[file] = true, true
			f.eachUse(file, isImported, f.rebind)
			modules = append(modules, f.moduleNames(file)...)
			prefixes = append(prefixes, namespaces[file]+f.language.Separator())
		}
		isModule, namesModule := setOf(modules), fileTest(modules)
		found = core.Keep(files, func(file *File) bool {
			namespace := namespaces[file]
			isInside := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(namespace, prefix) })
			return !conduits[file] && (isInside || namesModule(file.Outline)) && takes(file, isImported, isModule, isInside)
		})
	}
	hasName, namesModule := fileTest(names), fileTest(modules)
	for _, file := range files {
		if hasName(file.Outline) && (namesModule(file.Outline) || !importsAll(file, names)) {
			f.followers[file] = true
		}
	}
}

// moduleNames returns the names under which an import can reach a file or a module in it.
func (f *following) moduleNames(file *File) []tree.Name {
	parts := strings.Split(f.ask(file).Namespace(file), f.language.Separator())
	names := f.core.WithAliases(f.language, f.language.NameOf(parts[len(parts)-1]))
	for n := range file.Outline.Root().Subtree() {
		if n.Kind() == tree.Import && n.Modifiers().Has(mod.Public) {
			names = append(names, f.core.Enclosing(n).Name())
		}
	}
	return slices.DeleteFunc(names, func(name tree.Name) bool { return name == 0 })
}

// takes reports whether an outline may take one of some names, or all, from one of some modules.
// Inside such a module, a keyword can stand for it.
func takes(file *File, names, modules nameSet, isInside bool) bool {
	for n := range file.Outline.Root().Subtree() {
		if !names[n.Name()] && !isWildcard(n) {
			continue
		}
		for part := range cmp.Or(n.Ancestor(tree.Import), n.Whole()).Subtree() {
			if modules[part.Name()] || isInside && part.Kind() == tree.Keyword {
				return true
			}
		}
	}
	return false
}

// importsAll reports whether a file has an import of its own for each of some names that it mentions.
func importsAll(file *File, names []tree.Name) bool {
	lacking := core.Keep(names, file.Outline.Lists)
	for n := range file.Outline.Root().Subtree() {
		if n.Kind() == tree.ImportItem {
			lacking = core.Keep(lacking, func(name tree.Name) bool { return name != n.Child(role.Path).LastName().Name() })
		}
	}
	return len(lacking) == 0
}

func (f *following) hasTwinModules() bool {
	seen := nameSet{}
	return slices.ContainsFunc(f.core.Files(f.language), func(file *File) bool {
		name := f.language.NameOf(path.Base(file.Path))
		isTwin := seen[name] && file.Outline.Form == nil
		seen[name] = true
		return isTwin
	})
}
