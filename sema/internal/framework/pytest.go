package framework

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// pytestSettings returns the nearest configuration above a file, with pytest's defaults.
func pytestSettings(file *core.File) (settings project.Pytest) {
	for _, other := range file.Project().Testing.Pytest {
		folder := path.Dir(other.Path)
		if holds(folder, file.Path) && (settings.Path == "" || holds(path.Dir(settings.Path), other.Path)) {
			settings = other
		}
	}
	if settings.Files == nil {
		// The last two are not in the defaults, but are run when they are named.
		settings.Files = []string{"test_*.py", "*_test.py", "tests.py", "test.py"}
	}
	if settings.Classes == nil {
		settings.Classes = []string{"Test"}
	}
	if settings.Functions == nil {
		settings.Functions = []string{"test"}
	}
	return settings
}

// fnmatch is Python's, whose * also stands for slashes.
func fnmatch(pattern, name string) bool {
	flatten := strings.NewReplacer("/", "\x00", "[!", "[^").Replace
	matches, _ := path.Match(flatten(pattern), flatten(name))
	return matches
}

// matchesName takes each of python_classes or python_functions as a prefix or a pattern.
func matchesName(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return strings.HasPrefix(name, pattern) || strings.ContainsAny(pattern, "*?[") && fnmatch(pattern, name)
	})
}

// isCollected reports whether pytest looks for tests in the file. A folder of tests that testpaths
// leaves out counts too, as such a suite is run by its name.
func (m *module) isCollected() bool {
	file := relative(path.Dir(m.settings.Path), m.file.Path)
	inSuite := len(m.settings.TestPaths) == 0 || isNamedForTests(path.Dir(file))
	for _, written := range m.settings.TestPaths {
		pattern := path.Clean(written)
		if path.Ext(pattern) == ".py" && fnmatch(pattern, file) {
			return true
		}
		inSuite = inSuite || pattern == "." || fnmatch(strings.ReplaceAll(pattern, "**/", "*")+"/*", file)
	}
	return inSuite && slices.ContainsFunc(m.settings.Files, func(pattern string) bool {
		if strings.Contains(pattern, "/") {
			return fnmatch("*/"+pattern, "/"+m.file.Path)
		}
		return fnmatch(pattern, path.Base(file))
	})
}

// usesPytest reports whether the file's project is set up for pytest, or has tests that unittest cannot run.
func (m *module) usesPytest() bool {
	owner := m.file.Project()
	return m.settings.Path != "" || m.python.usesPytest.get(owner, func() bool {
		return slices.ContainsFunc(owner.Files, func(name string) bool {
			file := m.File(name)
			return file != nil && file.Language() == tree.Python && needsPytest(file)
		})
	})
}

func needsPytest(file *core.File) bool {
	if path.Base(file.Path) == "conftest.py" || isNamedForTests(file.Path) && mentions(file, "pytest") {
		return true
	}
	if !strings.HasPrefix(path.Base(file.Path), "test_") {
		return false
	}
	for s := range file.Top().Children() {
		if s.Kind() == tree.Function && strings.HasPrefix(s.Text(), "test_") {
			return true
		}
	}
	return false
}

func (m *module) pytest(at place) Invocation {
	folder := projectFolder(m.file)
	call := Invocation{
		Framework: "pytest",
		Folder:    folder,
		Words:     []string{"python", "-m", "pytest"},
		Selectors: at.selectors(asArgument(relative(folder, m.file.Path)), "::"),
	}
	// pytest looks for settings above all the files that it is given, and so would miss those of some.
	if settings := m.settings.Path; settings != "" && holds(folder, settings) && path.Dir(settings) != folder {
		call.Words = append(call.Words, "-c", asArgument(relative(folder, settings)))
	}
	return call
}
