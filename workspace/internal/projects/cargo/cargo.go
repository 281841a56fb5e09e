// Package cargo reads Cargo packages and workspaces.
package cargo

import (
	"cmp"
	"path"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/manifest"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

const manifestName = "Cargo.toml"

// pkg is a Cargo.toml: a package, a workspace root, or both.
type pkg struct {
	manifest.File
	folder       string
	project      *project.Project
	root         *pkg   // of its workspace, or nil
	members      []*pkg // of the build that starts here, if it is a root or in no workspace
	dependencies []dependency
	features     map[string]bool // the enabled ones
}

type reader struct {
	*repo.Repo
	byFolder map[string]*pkg
	configs  *repo.Memo[string, manifest.File]
}

// Read adds every Cargo package and workspace.
func Read(r *repo.Repo) {
	c := reader{r, map[string]*pkg{}, new(repo.Memo[string, manifest.File])}
	packages := repo.Map(r.Named("/cargo.toml"), c.open)
	var projects []*project.Project
	for _, p := range packages {
		c.byFolder[p.folder] = p
		projects = append(projects, p.project)
		r.Add(p.project)
	}
	for _, p := range packages {
		p.root = c.workspaceOf(p)
		top := cmp.Or(p.root, p)
		top.members = append(top.members, p)
		c.gatherMembers(p)
		c.baseOnRoot(p)
		if p.isPackage() {
			p.project.Version = c.edition(p)
			c.findCrates(p)
		}
	}
	for _, p := range packages {
		c.readDependencies(p)
	}
	for _, p := range packages {
		if len(p.members) > 0 {
			c.configure(p, packages)
		}
	}
	for _, p := range packages {
		p.addReferences()
	}
	r.ReportCycles(projects, func(from, to *project.Project) repo.Place {
		return c.byFolder[path.Dir(from.Path)].Of(to.Name)
	})
	unifyFeatures(packages)
	for _, p := range packages {
		p.describeTests()
	}
	c.claimSources()
}

func (c reader) open(file string) *pkg {
	p := &pkg{File: manifest.Read(c.Repo, file), folder: path.Dir(file), features: map[string]bool{}}
	name := p.String("package", "name")
	title := cmp.Or(name, c.FolderName(p.folder))
	p.project = &project.Project{Name: title, Kind: project.Cargo, Path: file, Language: tree.Rust}
	switch {
	case p.Sub("package") == nil && p.Sub("workspace") != nil:
		p.project.Kind, p.project.Language = project.CargoWorkspace, tree.NoLanguage
	case p.Table != nil && name == "":
		c.ReportInvalid(p.Of("[package]"), "the manifest has neither a [package] with a name nor a [workspace]")
	}
	return p
}

func (p *pkg) isPackage() bool { return p.project.Kind == project.Cargo }

// workspaceOf returns the root that a package names, or else the nearest one above that does not exclude it.
func (c reader) workspaceOf(p *pkg) *pkg {
	if written := p.String("package", "workspace"); written != "" {
		return c.follow(p, written)
	}
	for folder := p.folder; ; folder = path.Dir(folder) {
		root := c.byFolder[folder]
		if root != nil && root.Sub("workspace") != nil && (root == p || !c.excludes(root, p.folder)) {
			return root
		}
		if folder == "." {
			return nil
		}
	}
}

// baseOnRoot takes any broken manifest above a package for what may be the root of its workspace.
func (c reader) baseOnRoot(p *pkg) {
	if p.root != nil {
		c.BaseOn(p.project, p.root.Path)
	}
	for folder := p.folder; folder != "." && (p.root == nil || folder != p.root.folder); {
		folder = path.Dir(folder)
		if above := c.byFolder[folder]; above != nil && above.Table == nil {
			c.BaseOn(p.project, above.Path)
		}
	}
}

// excludes follows Cargo: a member that is written out beats an exclusion.
func (c reader) excludes(root *pkg, folder string) bool {
	holds := func(written string) bool {
		above, inside := c.Join(root.folder, written)
		return inside && repo.Holds(above, folder)
	}
	names := func(written string) bool { return path.Clean(written) != "." && holds(written) }
	return slices.ContainsFunc(root.Strings("workspace", "exclude"), holds) &&
		!slices.ContainsFunc(root.Strings("workspace", "members"), names)
}

// gatherMembers gives references only to a virtual workspace, as a root package's are its dependencies.
func (c reader) gatherMembers(root *pkg) {
	var members []*pkg
	for _, written := range root.Strings("workspace", "members") {
		if !repo.IsPattern(written) {
			members = append(members, c.follow(root, written))
			continue
		}
		for _, folder := range c.Folders(root.folder, written, "/cargo.toml") {
			if !c.excludes(root, folder) {
				members = append(members, c.byFolder[folder])
			}
		}
	}
	for _, member := range repo.Unique(members) {
		if member != nil && member != root && !root.isPackage() {
			reference := project.Reference{Project: member.project, Scope: project.Ordering}
			root.project.References = append(root.project.References, reference)
		}
	}
}

// follow returns the package in a folder that a manifest names, or nil.
func (c reader) follow(from *pkg, written string) *pkg {
	manifest := path.Join(repo.Slashed(written), manifestName)
	file, found := c.Require(from.Of(written), repo.ProjectFile, from.folder, manifest)
	if !found {
		return nil
	}
	return c.byFolder[path.Dir(file)]
}

func (c reader) edition(p *pkg) string {
	edition := p.String("package", "edition")
	switch {
	case p.Table == nil:
		return ""
	case p.Value("package", "edition") == nil:
		return "2015"
	case edition == "" && p.root != nil:
		edition = p.root.String("workspace", "package", "edition")
	}
	if edition == "" {
		c.reportUninherited(p, "edition")
	}
	if !frontend.IsVersion(tree.Rust, edition) {
		return ""
	}
	return edition
}

func (c reader) reportUninherited(p *pkg, key string) {
	if p.root == nil || p.root.Table != nil {
		p.project.Unread = cmp.Or(p.project.Unread, p.Of(key).Citation())
		c.Report(p.Of(key), repo.UnresolvedVariable,
			"%q is inherited, but no Cargo workspace here declares it; declare it there, or open the workspace's root", key)
	}
}

// claimSources gives each file to the nearest package above it.
func (c reader) claimSources() {
	for _, file := range c.Below(".", tree.Rust) {
		for folder := file; folder != "."; {
			folder = path.Dir(folder)
			if p := c.byFolder[folder]; p != nil && p.isPackage() {
				c.Claim(p.project, repo.Implied, file)
				break
			}
		}
	}
}
