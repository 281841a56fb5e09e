package framework

import (
	"path"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// manager returns the manage.py that runs the file's tests, or nil: the nearest above it,
// or for a file that imports Django, one of its project.
func (m *module) manager() *core.File {
	managers := m.python.managers.get(tree.Python, func() []*core.File {
		return core.Keep(m.Files(tree.Python), func(file *core.File) bool {
			return path.Base(file.Path) == "manage.py" && mentions(file, "django", "execute_from_command_line")
		})
	})
	for folder := range foldersAbove(m.file.Path) {
		if above := m.File(path.Join(folder, "manage.py")); slices.Contains(managers, above) {
			return above
		}
	}
	for _, manager := range managers {
		if manager.Project() == m.file.Project() && mentions(m.file, "django", "rest_framework") {
			return manager
		}
	}
	return nil
}

// pytestSetsUpDjango reports whether pytest knows the settings. Without them, pytest-django skips Django's tests.
func (m *module) pytestSetsUpDjango() bool {
	return m.settings.Django || slices.ContainsFunc(m.scopesOf(m.file)[1:], func(conftest core.Symbol) bool {
		return mentions(conftest.File, "django")
	})
}

func (m *module) django(at place) Invocation {
	manager := m.manager().Path
	call := Invocation{Framework: "django", Folder: path.Dir(manager), Words: []string{"python", "manage.py", "test"}}
	if holds(call.Folder, m.file.Path) {
		call.Selectors = at.selectors(moduleName(m.importRoot(call.Folder), m.file), ".")
		return call
	}
	// A folder is the one kind of label that need not be importable beforehand.
	call.Words = append(call.Words, relative(call.Folder, path.Dir(m.file.Path)), "--pattern", path.Base(m.file.Path))
	return call
}
