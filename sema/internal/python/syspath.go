package python

import (
	"path"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/pyscript"
)

// pathChange is a statement that puts folders on sys.path.
type pathChange struct {
	folders []string // those in the workspace
	end     uint32   // its offset
	first   bool     // it puts them first, as soon as its module is loaded
	unknown bool     // it may add others
}

var (
	nameSys     = tree.NameOf("sys")
	namePath    = tree.NameOf("path")
	listChanges = namesOf("insert append extend")
	pathHelpers = namesOf("addsitedir syspath_prepend")
	changesPath = append(slices.Clip(pathHelpers), tree.NameOf(pytree.ChangesPath))
)

// pathChanges returns the last first.
func (r *rules) pathChanges(file *core.File) []pathChange {
	return r.changes.Get(r.Resolver, file, func() []pathChange {
		if file.Outside || !slices.ContainsFunc(changesPath, file.Outline.MayMention) {
			return nil
		}
		return readPathChanges(file, r.Detail(file))
	})
}

func readPathChanges(file *core.File, detail *tree.File) []pathChange {
	var changes []pathChange
	var script *pyscript.Script
	for n := range detail.Root().Subtree() {
		added, first := addedToPath(n)
		if !added.Exists() {
			continue
		}
		if script == nil {
			script = pyscript.New(file.Path, detail)
		}
		values, known := script.Strings(added)
		atOnce := !n.Ancestor(tree.Function, tree.Method).Exists()
		change := pathChange{end: n.Span().End, first: first && atOnce, unknown: !known}
		for _, value := range values {
			// A relative path starts in the working folder, which is mostly one of these.
			for _, start := range []string{path.Dir(file.Path), path.Dir(file.Project().Path), "."} {
				if folder, inside := pyscript.Locate(value, start); inside && !slices.Contains(change.folders, folder) {
					change.folders = append(change.folders, folder)
				}
			}
		}
		changes = append(changes, change)
	}
	slices.Reverse(changes)
	return changes
}

// addedToPath returns the expression that a call or an assignment adds to sys.path, and whether it goes first.
func addedToPath(n tree.Node) (added tree.Node, first bool) {
	switch n.Kind() {
	case tree.Call:
		callee := n.Child(role.Callee)
		method := callee.LastName()
		if slices.Contains(pathHelpers, method.Name()) {
			return n.Child(role.Argument), false
		}
		if slices.Contains(listChanges, method.Name()) && isSysPath(callee.Child(role.Receiver)) {
			return n.Last(), method.Text() == "insert"
		}
	case tree.Assign:
		target, value := n.Child(role.Target), n.Child(role.Value)
		if target.Kind() == tree.Index && pyscript.IsSysPath(target.First()) {
			return value, true
		}
		if pyscript.IsSysPath(target) {
			return value, pyscript.IsSysPath(value.Last())
		}
	}
	return tree.Node{}, false
}

// isSysPath also takes the name that "from sys import path" gives.
func isSysPath(n tree.Node) bool {
	if n.Kind() != tree.Ident || n.Name() != namePath {
		return pyscript.IsSysPath(n)
	}
	for statement := range n.File().Root().Children() {
		if statement.Kind() == tree.Import && statement.Child(role.Path).Name() == nameSys {
			for item := range statement.Children() {
				if item.Child(role.Path).Name() == namePath {
					return true
				}
			}
		}
	}
	return false
}

// inheritedChanges returns those of what is loaded before a file, nearest first: its packages and conftest.py.
func (r *rules) inheritedChanges(file *core.File) []pathChange {
	var changes []pathChange
	for folder := path.Dir(file.Path); ; folder = path.Dir(folder) {
		for _, key := range []string{path.Join(folder, "conftest"), folder} {
			if before := r.byKey[key]; before != nil && before.file != nil && before.file != file {
				changes = append(changes, r.pathChanges(before.file)...)
			}
		}
		if folder == "." {
			return changes
		}
	}
}

// onChangedPath seeks a module that no import root has, though some folder of the workspace could give it.
// All of a program shares sys.path, so any file may have added that folder. One that did
// proves the import if the importer's own folder is on the same path.
func (r *rules) onChangedPath(file *core.File, name string) binding {
	result := outside[0]
	if len(r.topFolders[name]) == 0 {
		return result
	}
	isUnknown := func(change pathChange) bool { return change.unknown }
	if slices.ContainsFunc(slices.Concat(r.pathChanges(file), r.inheritedChanges(file)), isUnknown) {
		result.doubt = core.Dynamic
	}
	own := r.packageRoot(path.Dir(file.Path))
	for _, added := range r.addedPaths(name) {
		if own == added.root || slices.Contains(added.folders, own) {
			return binding{module: added.module}
		}
		result.doubt = core.Dynamic
	}
	return result
}

// addedPath is all the folders that one file adds, and a module that is found in them.
type addedPath struct {
	root    string // that of the file's package
	folders []string
	module  *module
}

// addedPaths returns those that give a module. It reads only the files that lie below its folder, or spell that.
func (r *rules) addedPaths(module string) []addedPath {
	return r.changers.Get(r.Resolver, module, func() (paths []addedPath) {
		for _, file := range r.pathChangers() {
			mayAdd := func(folder string) bool {
				_, isAbove := cutRoot(file.Path, folder)
				for _, word := range tree.Words(path.Base(folder)) {
					return isAbove || file.Outline.MayQuote(tree.NameOf(word))
				}
				return true
			}
			if !slices.ContainsFunc(r.topFolders[module], mayAdd) {
				continue
			}
			var folders []string
			for _, change := range r.pathChanges(file) {
				folders = append(folders, change.folders...)
			}
			if found := r.moduleIn(folders, module); found != nil {
				paths = append(paths, addedPath{r.packageRoot(path.Dir(file.Path)), folders, found})
			}
		}
		return paths
	})
}
