package python

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// module is a source file or a package folder that an import can name.
type module struct {
	key   string     // its path without extension or "/__init__"
	file  *core.File // nil for a namespace package
	index int32      // in modules.all, so that a Type can name it
}

// modelRoot is the import root of the library model. No path of the workspace can start with it.
const modelRoot = "\x00"

// modules holds every module of the workspace and of the model.
type modules struct {
	all          []*module
	byKey        map[string]*module
	builtins     *module
	topNames     map[string]bool // of the workspace's modules and folders that lie in no package
	mountedNames map[string]bool // the last parts of the names that projects give to folders

	changes     sync.Map // *core.File -> []pathChange
	vocabulary  func() core.Vocabulary
	importItems func() map[tree.Name][]tree.Node // by the last name of their path
}

func indexModules(program *core.Program) *modules {
	m := &modules{byKey: map[string]*module{}, topNames: map[string]bool{}, mountedNames: map[string]bool{}}
	for _, file := range slices.Concat(program.Files(tree.Python), program.ModelFiles(tree.Python)) {
		key := moduleKey(file)
		if found := m.add(key); found.file == nil || precedence(file) > precedence(found.file) {
			found.file = file
		}
		for folder := path.Dir(key); m.byKey[folder] == nil; folder = path.Dir(folder) {
			m.add(folder)
		}
	}
	m.vocabulary = sync.OnceValue(func() core.Vocabulary { return core.VocabularyOf(program.Files(tree.Python)) })
	m.importItems = sync.OnceValue(func() map[tree.Name][]tree.Node { return indexImports(program) })
	m.builtins = m.byKey[modelRoot+"/builtins"]
	for _, found := range m.all {
		if !strings.HasPrefix(found.key, modelRoot) && !m.isPackage(path.Dir(found.key)) {
			m.topNames[path.Base(found.key)] = true
		}
	}
	for _, p := range program.Projects {
		m.mount(p)
	}
	return m
}

func indexImports(program *core.Program) map[tree.Name][]tree.Node {
	items := map[tree.Name][]tree.Node{}
	for _, file := range program.Files(tree.Python) {
		for n := range file.Outline.Root().Subtree() {
			if n.Kind() == tree.ImportItem {
				name := n.First().LastName().Name()
				items[name] = append(items[name], n)
			}
		}
	}
	return items
}

// mountRoot is the import root under which a project's Mounts have their names. No real path starts with it.
func mountRoot(p *project.Project) string { return "\x01" + p.Path }

func (m *modules) mount(p *project.Project) {
	for _, name := range slices.Sorted(maps.Keys(p.Mounts)) {
		target := m.byKey[p.Mounts[name]]
		if target == nil {
			continue
		}
		key := path.Join(mountRoot(p), strings.ReplaceAll(name, ".", "/"))
		m.byKey[key] = target
		m.mountedNames[path.Base(key)] = true
		for outer := path.Dir(key); len(outer) > len(mountRoot(p)); outer = path.Dir(outer) {
			m.add(outer)
		}
	}
}

func rootsOf(p *project.Project) []string {
	if len(p.Mounts) == 0 {
		return p.SearchPaths
	}
	return append([]string{mountRoot(p)}, p.SearchPaths...)
}

func (m *modules) add(key string) *module {
	if m.byKey[key] == nil {
		m.byKey[key] = &module{key: key, index: int32(len(m.all))}
		m.all = append(m.all, m.byKey[key])
	}
	return m.byKey[key]
}

func moduleKey(file *core.File) string {
	key := strings.TrimSuffix(file.Path, path.Ext(file.Path))
	if file.Model {
		// A name that starts with an underscore cannot be embedded by a pattern, so model packages say "init".
		return path.Join(modelRoot, strings.TrimSuffix(key, "/init"))
	}
	if isPackageFile(file) {
		return path.Dir(key)
	}
	return key
}

func isPackageFile(file *core.File) bool { return strings.HasPrefix(path.Base(file.Path), "__init__.") }

// precedence ranks the files that claim one module: a package over a plain file, and code over its stub.
func precedence(file *core.File) (rank int) {
	if isPackageFile(file) {
		rank += 2
	}
	if !strings.EqualFold(path.Ext(file.Path), ".pyi") {
		rank++
	}
	return rank
}

func (m *modules) child(parent *module, name string) *module {
	if parent.file != nil && !parent.file.Model && !isPackageFile(parent.file) {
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
		if file.Model {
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

// moduleIn takes a namespace package as the last resort.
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

// subModule also looks in the other portions of a namespace package, which may lie under several roots.
func (r *rules) subModule(file *core.File, parent *module, name string) *module {
	if r.mountedNames[name] && parent.file != nil && !parent.file.Model {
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

// extendsPath reports whether a package takes in its namesakes under the other roots, as those did before PEP 420.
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
