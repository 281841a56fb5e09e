package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/manifest"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

func readPyproject(r *repo.Repo, file string) *distribution {
	m := manifest.Read(r, file)
	tool := m.Sub("tool")
	d := &distribution{
		Document: m.Document,
		name: cmp.Or(m.String("project", "name"), tool.String("poetry", "name"),
			tool.String("flit", "metadata", "module")),
		python: cmp.Or(m.String("project", "requires-python"), tool.String("poetry", "dependencies", "python"),
			tool.String("flit", "metadata", "requires-python")),
	}
	d.buildable = m.Table == nil || d.name != "" || m.Sub("build-system") != nil
	for _, written := range declaredRoots(tool) {
		d.addRoot(r, written)
	}
	d.addPackages(r, tool)
	d.nameless = m.Table == nil
	d.requirements = m.Strings("project", "dependencies")
	for _, groups := range []manifest.Table{m.Sub("project", "optional-dependencies"), m.Sub("dependency-groups")} {
		for _, group := range groups.Keys() {
			d.requirements = append(d.requirements, groups.Strings(group)...)
		}
	}
	d.addSources(r, tool.Sub("uv", "sources"))
	d.addSources(r, tool.Sub("poetry", "dependencies"))
	d.addSources(r, tool.Sub("poetry", "dev-dependencies"))
	for _, group := range tool.Sub("poetry", "group").Keys() {
		d.addSources(r, tool.Sub("poetry", "group", group, "dependencies"))
	}
	d.addMembers(r, tool.Sub("uv", "workspace"))
	d.addEntryPoints(m.Sub("project", "scripts"), m.Sub("project", "gui-scripts"), m.Sub("project", "entry-points"),
		tool.Sub("poetry", "scripts"), tool.Sub("poetry", "plugins"))
	return d
}

// addEntryPoints takes tables of entry points, or of groups of them.
func (d *distribution) addEntryPoints(tables ...manifest.Table) {
	for _, table := range tables {
		for _, name := range table.Keys() {
			if object := table.String(name); object != "" {
				d.entryPoints = append(d.entryPoints, name+" = "+object)
			}
			d.addEntryPoints(table.Sub(name))
		}
	}
}

// declaredRoots returns the folders from which each build back end takes top-level packages.
func declaredRoots(tool manifest.Table) []string {
	roots := tool.Strings("setuptools", "packages", "find", "where")
	for _, entry := range tool.Subs("poetry", "packages") {
		if entry.String("to") == "" {
			roots = append(roots, entry.Strings("from")...)
		}
	}
	for _, hatch := range hatchTables(tool) {
		roots = slices.Concat(roots, hatch.Strings("sources"), hatch.Strings("dev-mode-dirs"))
	}
	return slices.Concat(roots,
		tool.Strings("pdm", "build", "package-dir"),
		tool.Strings("uv", "build-backend", "module-root"),
		tool.Strings("maturin", "python-source"))
}

func hatchTables(tool manifest.Table) []manifest.Table {
	return []manifest.Table{tool.Sub("hatch", "build", "targets", "wheel"), tool.Sub("hatch", "build")}
}

// addPackages takes the settings by which each back end says where a folder is installed.
func (d *distribution) addPackages(r *repo.Repo, tool manifest.Table) {
	// Some of these settings also place data, and what the build generates.
	install := func(written, destination string) {
		found, presence := r.Find(d.folder(), written)
		if r.LanguageOf(found) == tree.Python || presence == repo.Folder && len(r.Below(found, tree.Python)) > 0 {
			d.addPackage(r, strings.ReplaceAll(strings.Trim(repo.Slashed(destination), "/."), "/", "."), written)
		}
	}
	folders := tool.Sub("setuptools", "package-dir")
	for _, name := range folders.Keys() {
		d.addPackage(r, name, folders.String(name))
	}
	for _, entry := range tool.Subs("poetry", "packages") {
		if to, included := entry.String("to"), entry.String("include"); to != "" {
			install(path.Join(entry.String("from"), included), path.Join(to, included))
		}
	}
	whole := tool.Strings("scikit-build", "wheel", "packages")
	for _, hatch := range hatchTables(tool) {
		for _, moves := range []manifest.Table{hatch.Sub("sources"), hatch.Sub("force-include")} {
			for _, written := range moves.Keys() {
				install(written, moves.String(written))
			}
		}
		whole = append(whole, hatch.Strings("packages")...)
	}
	for _, written := range whole {
		d.addRoot(r, path.Dir(strings.Trim(repo.Slashed(written), "/")))
	}
	placed := tool.Sub("scikit-build", "wheel", "packages")
	for _, destination := range placed.Keys() {
		install(placed.String(destination), destination)
	}
}

// addSources takes a table of dependencies, some of which may give a path.
func (d *distribution) addSources(r *repo.Repo, sources manifest.Table) {
	for _, name := range sources.Keys() {
		d.requirements = append(d.requirements, name)
		for _, source := range sources.Subs(name) {
			if written := source.String("path"); written != "" && !repo.HasExtension(written, ".whl", ".gz", ".zip") {
				d.local = append(d.local, d.projectFolder(r, written)...)
			}
		}
	}
}

func (d *distribution) addMembers(r *repo.Repo, workspace manifest.Table) {
	var excluded []string
	for _, pattern := range workspace.Strings("exclude") {
		excluded = append(excluded, r.Folders(d.folder(), pattern, "/pyproject.toml")...)
	}
	for _, written := range workspace.Strings("members") {
		if repo.IsPattern(written) {
			d.members = append(d.members, r.Folders(d.folder(), written, "/pyproject.toml")...)
		} else {
			d.members = append(d.members, d.projectFolder(r, written)...)
		}
	}
	d.members = slices.DeleteFunc(d.members, func(folder string) bool { return slices.Contains(excluded, folder) })
}

func (d *distribution) projectFolder(r *repo.Repo, written string) []string {
	if folder, found := r.Require(d, repo.ProjectFolder, d.folder(), written); found {
		return []string{folder}
	}
	return nil
}
