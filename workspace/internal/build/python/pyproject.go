package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/manifest"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/repo"
)

func readPyproject(r *repo.Repo, file string) *distribution {
	m := manifest.Read(r, file)
	tool := m.Sub("tool")
	d := &distribution{
		Document: m.Document,
		name:     cmp.Or(m.String("project", "name"), tool.String("poetry", "name"), tool.String("flit", "metadata", "module")),
		python: cmp.Or(m.String("project", "requires-python"), tool.String("poetry", "dependencies", "python"),
			tool.String("flit", "metadata", "requires-python")),
	}
	d.buildable = m.Table == nil || d.name != "" || m.Sub("build-system") != nil
	for _, written := range declaredRoots(tool) {
		d.addRoot(r, written)
	}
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
	return d
}

// declaredRoots returns the folders from which each build back end takes top-level packages.
func declaredRoots(tool manifest.Table) []string {
	roots := tool.Strings("setuptools", "packages", "find", "where")
	folders := tool.Sub("setuptools", "package-dir")
	for _, name := range folders.Keys() {
		roots = append(roots, rootOfPackage(name, folders.String(name))...)
	}
	for _, entry := range tool.Subs("poetry", "packages") {
		roots = append(roots, entry.Strings("from")...)
	}
	for _, hatch := range []manifest.Table{tool.Sub("hatch", "build", "targets", "wheel"), tool.Sub("hatch", "build")} {
		for _, folder := range hatch.Strings("packages") {
			roots = append(roots, path.Dir(strings.Trim(repo.Slashed(folder), "/")))
		}
		roots = append(roots, hatch.Strings("sources")...)
	}
	return slices.Concat(roots,
		tool.Strings("pdm", "build", "package-dir"),
		tool.Strings("uv", "build-backend", "module-root"),
		tool.Strings("maturin", "python-source"))
}

// rootOfPackage returns the root under which an entry of package_dir has its own name, if there is one.
func rootOfPackage(name, folder string) []string {
	if name == "" {
		return []string{folder}
	}
	root, named := strings.CutSuffix("./"+path.Clean(repo.Slashed(folder)), "/"+strings.ReplaceAll(name, ".", "/"))
	if !named {
		return nil
	}
	return []string{root}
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
