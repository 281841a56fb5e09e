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
	index int32      // for moduleOf, so that a Type can name it
}

// modelRoot is the import root of the library model. No path of the workspace can start with it.
const modelRoot = "\x00"

// modules holds every module of the workspace and of the model.
type modules struct {
	all          []*module
	byKey        map[string]*module
	builtins     *module
	topFolders   map[string][]string // by name, where the workspace has a module or folder outside any package
	mountedNames map[string]bool     // the last parts of the names that projects give to folders

	importItems  func() map[tree.Name][]tree.Node // by the last name of their path
	pathChangers func() []*core.File              // those that may change sys.path
	protocols    func() map[tree.Name][]protocol  // by the name of each member
}

func indexModules(program *core.Program) *modules {
	m := &modules{byKey: map[string]*module{}, topFolders: map[string][]string{}, mountedNames: map[string]bool{}}
	for _, file := range slices.Concat(program.Files(tree.Python), program.ModelFiles(tree.Python)) {
		key := moduleKey(file)
		if found := m.add(key); found.file == nil || precedence(file) > precedence(found.file) {
			found.file = file
		}
		for folder := path.Dir(key); m.byKey[folder] == nil; folder = path.Dir(folder) {
			m.add(folder)
		}
	}
	m.importItems = sync.OnceValue(func() map[tree.Name][]tree.Node { return indexImports(program) })
	m.protocols = sync.OnceValue(func() map[tree.Name][]protocol { return indexProtocols(program) })
	m.pathChangers = sync.OnceValue(func() []*core.File { return program.Mentioning(tree.Python, changesPath...) })
	m.builtins = m.byKey[modelRoot+"/builtins"]
	for _, found := range m.all {
		if !strings.HasPrefix(found.key, modelRoot) && !m.isPackage(path.Dir(found.key)) {
			name := path.Base(found.key)
			m.topFolders[name] = append(m.topFolders[name], path.Dir(found.key))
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

func (m *modules) add(key string) *module {
	if m.byKey[key] == nil {
		m.byKey[key] = &module{key: key, index: int32(len(m.all))}
		m.all = append(m.all, m.byKey[key])
	}
	return m.byKey[key]
}

func moduleKey(file *core.File) string {
	key := strings.TrimSuffix(file.Path, path.Ext(file.Path))
	if file.Origin == core.FromLibrary {
		return path.Join(libraryRoot, strings.ReplaceAll(file.Module, ".", "/"))
	}
	if file.Outside {
		// A name that starts with an underscore cannot be embedded by a pattern, so model packages say "init".
		return path.Join(modelRoot, strings.TrimSuffix(key, "/init"))
	}
	if isPackageFile(file) {
		return path.Dir(key)
	}
	return key
}

func isPackageFile(file *core.File) bool {
	name := path.Base(file.Path)
	return strings.HasPrefix(name, "__init__.") || file.Origin == core.BuiltIn && name == "init.pyi"
}

// precedence ranks the files that claim one module: a package over a plain file, and code over its stub.
func precedence(file *core.File) (rank int) {
	if isPackageFile(file) {
		rank += 2
	}
	if !isStubFile(file) {
		rank++
	}
	return rank
}
