package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

func rootsOf(p *project.Project) []string {
	if len(p.Mounts) == 0 {
		return p.SearchPaths
	}
	return append([]string{mountRoot(p)}, p.SearchPaths...)
}

func (m *modules) child(parent *module, name string) *module {
	if parent.file != nil && !isPackageFile(parent.file) {
		return nil
	}
	return m.byKey[path.Join(parent.key, name)]
}

func (m *modules) isPackage(folder string) bool {
	found := m.byKey[folder]
	return found != nil && found.file != nil && isPackageFile(found.file)
}

// packageRoot returns the folder that holds the outermost package around folder, or folder itself.
func (m *modules) packageRoot(folder string) string {
	for folder != "." && m.isPackage(folder) {
		folder = path.Dir(folder)
	}
	return folder
}

// importRoots lists where a file's absolute imports are sought, in the order of sys.path.
func (r *rules) importRoots(file *core.File) []string {
	return r.roots.Get(r.Resolver, file, func() (roots []string) {
		if file.Outside {
			return []string{modelRoot}
		}
		folder, owner := path.Dir(file.Path), file.Project()
		if owner.Version == "2.7" {
			roots = append(roots, folder)
		}
		// A script sees its own folder. A module of a namespace package is no script.
		if own := r.packageRoot(folder); !r.insidePackage(own) {
			roots = append(roots, own)
		}
		var last []string
		for _, change := range r.inheritedChanges(file) {
			if change.first {
				roots = append(roots, change.folders...)
			} else {
				last = append(last, change.folders...)
			}
		}
		for _, change := range slices.Backward(r.pathChanges(file)) {
			last = append(last, change.folders...)
		}
		roots = append(roots, rootsOf(owner)...)
		for _, other := range r.Projects {
			if other != owner && r.Sees(owner, other) {
				roots = append(roots, rootsOf(other)...)
			}
		}
		roots = append(roots, r.conventionalRoots(folder, owner)...)
		return slices.Concat(roots, []string{modelRoot}, last)
	})
}

// insidePackage reports whether a folder with no __init__.py lies directly in a package.
func (m *modules) insidePackage(folder string) bool {
	return folder != "." && path.Dir(folder) != "." && m.isPackage(path.Dir(folder))
}

// conventionalRoots adds the folders that pytest puts on the path and, with no project file, the usual layouts.
func (r *rules) conventionalRoots(folder string, owner *project.Project) (roots []string) {
	for ; ; folder = path.Dir(folder) {
		if r.byKey[path.Join(folder, "conftest")] != nil || r.isPackage(folder) {
			roots = append(roots, r.packageRoot(folder))
		}
		if folder == "." {
			break
		}
	}
	if owner.Language != tree.Python {
		roots = append(roots, ".", "src")
	}
	return roots
}

// topModule finds the module that an absolute import starts with.
// The folders that its own file has put first by then come before the import roots.
func (r *rules) topModule(file *core.File, name tree.Node) *module {
	for _, change := range r.pathChanges(file) {
		if change.first && (change.end <= name.Span().Start || name.Ancestor(tree.Function, tree.Method).Exists()) {
			if found := r.moduleIn(change.folders, name.Text()); found != nil && found.file != nil {
				return found
			}
		}
	}
	return r.moduleIn(r.importRoots(file), name.Text())
}

// moduleIn takes a namespace package as the last resort (PEP 420).
func (m *modules) moduleIn(roots []string, name string) (namespace *module) {
	for _, root := range roots {
		found := m.byKey[path.Join(root, name)]
		if found != nil && found.file != nil {
			return found
		}
		if namespace == nil {
			namespace = found
		}
	}
	return namespace
}

func (r *rules) subModule(file *core.File, parent *module, name string) *module {
	if found := r.writtenSubModule(file, parent, name); found != nil || r.extensions == nil {
		return found
	}
	return r.inExtension(parent, name)
}

// writtenSubModule also looks in the other portions of a namespace package, which may lie under several roots.
func (r *rules) writtenSubModule(file *core.File, parent *module, name string) *module {
	if parent.isInLibrary() || parent.isInModel() {
		return r.outsideModule(dottedName(parent.key) + "." + name)
	}
	if r.mountedNames[name] && parent.file != nil {
		if folder, mounted := parent.file.Project().Mounts[r.Namespace(parent.file)+"."+name]; mounted {
			return r.byKey[folder]
		}
	}
	if found := r.child(parent, name); found != nil || parent.file != nil && !extendsPath(parent.file) {
		return found
	}
	roots := r.importRoots(file)
	for _, root := range roots {
		if dotted, below := cutRoot(parent.key, root); below {
			for _, other := range roots {
				if found := r.byKey[path.Join(other, dotted, name)]; found != nil {
					return found
				}
			}
		}
	}
	return nil
}

// extendsPath reports whether a package takes in those of its name under the other roots, as before PEP 420.
func extendsPath(file *core.File) bool {
	return file.Outline.MayMention(nameExtendPath) || file.Outline.MayMention(nameDeclareNamespace)
}

func cutRoot(key, root string) (rest string, below bool) {
	if root == "." {
		return key, true
	}
	return strings.CutPrefix(key, root+"/")
}

// Namespace is the dotted name under which the file is imported from the nearest root above it.
func (r *rules) Namespace(file *core.File) string {
	key := moduleKey(file)
	if file.Outside {
		return dottedName(key)
	}
	if name := mountedName(file.Project(), key); name != "" {
		return name
	}
	root := r.packageRoot(path.Dir(file.Path))
	for r.insidePackage(root) {
		root = r.packageRoot(path.Dir(root))
	}
	if owner := file.Project(); owner != nil {
		for _, declared := range owner.SearchPaths {
			// A namespace package lies below a source root, but a folder of scripts beside the project file is none.
			if _, below := cutRoot(root, declared); below && declared != path.Dir(owner.Path) {
				root = declared
			}
		}
	}
	dotted, _ := cutRoot(key, root)
	return strings.Trim(strings.ReplaceAll(dotted, "/", "."), ".")
}

// mountedName returns the dotted name that a module has from the innermost of a project's Mounts around it, or "".
func mountedName(owner *project.Project, key string) string {
	if owner == nil || len(owner.Mounts) == 0 {
		return ""
	}
	names := slices.Sorted(maps.Keys(owner.Mounts))
	for folder := key; ; folder = path.Dir(folder) {
		if at := slices.IndexFunc(names, func(name string) bool { return owner.Mounts[name] == folder }); at >= 0 {
			below, _ := cutRoot(key+"/", folder)
			return strings.Trim(names[at]+"."+strings.ReplaceAll(below, "/", "."), ".")
		}
		if folder == "." {
			return ""
		}
	}
}
