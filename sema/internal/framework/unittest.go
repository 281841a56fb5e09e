package framework

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// unittest starts in the folder from which the file is imported.
func (m *module) unittest(at place) Invocation {
	call := Invocation{Framework: "unittest", Folder: m.importRoot(projectFolder(m.file))}
	call.Words = []string{"python", "-m", "unittest"}
	top := m.packageParent()
	if top == call.Folder || !holds(call.Folder, top) || !m.importsFrom(top) {
		call.Selectors = at.selectors(moduleName(call.Folder, m.file), ".")
		return call
	}
	// Discovery puts its top folder on the path, beside the current one. It takes files, and no names of tests.
	call.Words = append(call.Words, "discover", "-s", relative(call.Folder, path.Dir(m.file.Path)))
	call.Words = append(call.Words, "-t", relative(call.Folder, top), "-p", path.Base(m.file.Path))
	return call
}

// importRoot returns the innermost of a folder and the project's import roots in it that holds the file.
func (m *module) importRoot(folder string) string {
	for _, root := range m.file.Project().SearchPaths {
		if holds(root, m.file.Path) && holds(folder, root) {
			folder = root
		}
	}
	return folder
}

// packageParent returns the nearest folder above the file that is no package.
func (m *module) packageParent() string {
	for folder := range foldersAbove(m.file.Path) {
		if m.File(path.Join(folder, "__init__.py")) == nil {
			return folder
		}
	}
	return "."
}

// importsFrom reports whether the file imports a module that lies directly in a folder.
func (m *module) importsFrom(folder string) bool {
	for _, imported := range m.importsOf(m.file) {
		name, _, _ := strings.Cut(imported, ".")
		files := []*core.File{m.File(path.Join(folder, name+".py")), m.File(path.Join(folder, name, "__init__.py"))}
		if name != "" && slices.ContainsFunc(files, func(file *core.File) bool { return file != nil }) {
			return true
		}
	}
	return false
}
