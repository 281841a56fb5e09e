package scan

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// Reason is why something is left out.
type Reason string

// The reasons that a scan gives.
const (
	Ignored      Reason = "gitignore"
	Excluded     Reason = "excluded"
	BuildOutput  Reason = "build-output"
	ToolCache    Reason = "tool-cache"
	Dependencies Reason = "dependencies"
	WorkTree     Reason = "worktree"
	FolderLink   Reason = "folder-symlink"
	Outside      Reason = "outside-workspace"
	Unreadable   Reason = "unreadable-file"
)

var versionControl = []string{".git", ".hg", ".svn", ".bzr", ".jj"}

// toolFolders have names that only a tool gives.
var toolFolders = map[string]Reason{
	"__pycache__": ToolCache, ".mypy_cache": ToolCache, ".pytest_cache": ToolCache, ".ruff_cache": ToolCache,
	".ipynb_checkpoints": ToolCache, ".vs": ToolCache, ".idea": ToolCache, ".cache": ToolCache,
	"__history": ToolCache, "__recovery": ToolCache, "CMakeFiles": BuildOutput,
	"node_modules": Dependencies, ".venv": Dependencies, ".tox": Dependencies, ".nox": Dependencies,
	".eggs": Dependencies, "__pypackages__": Dependencies, "vcpkg_installed": Dependencies,
}

type listing []disk.Entry

func (l listing) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := l.find(name)
		return found
	})
}

func (l listing) find(name string) (int, bool) {
	return slices.BinarySearchFunc(l, name, func(e disk.Entry, name string) int { return strings.Compare(e.Name, name) })
}

func (l listing) any(matches func(name string) bool) bool {
	return slices.ContainsFunc(l, func(e disk.Entry) bool { return matches(e.Name) })
}

// judgeByName tells a tool's folder by its name and what stands beside it.
func judgeByName(name string, beside listing) Reason {
	switch {
	case name == "target" && beside.has("Cargo.toml"),
		strings.HasSuffix(name, ".egg-info"),
		(strings.EqualFold(name, "bin") || strings.EqualFold(name, "obj")) && beside.any(isDotNetProject):
		return BuildOutput
	}
	return toolFolders[name]
}

// judgeByContent tells a tool's folder by what it holds.
func judgeByContent(name string, inside, beside listing) Reason {
	switch {
	case inside.has("pyvenv.cfg", "conda-meta", ".cargo-checksum.json"):
		return Dependencies
	case inside.has("CMakeCache.txt") && !inside.has("CMakeLists.txt"),
		inside.has("meson-private", "project.assets.json", ".rustc_info.json"),
		name == "build" && beside.has("pyproject.toml", "setup.py", "setup.cfg") && !inside.has("__init__.py") &&
			inside.any(isSetuptoolsOutput):
		return BuildOutput
	case inside.has("CACHEDIR.TAG"):
		return ToolCache
	}
	return ""
}

func isDotNetProject(name string) bool {
	return slices.Contains([]string{".csproj", ".fsproj", ".vbproj"}, extension(name))
}

func isSetuptoolsOutput(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	return stem == "lib" || stem == "bdist" || stem == "temp"
}
