package cargo

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/manifest"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

const cratesIO = "crates-io"

// override puts a package of the workspace in the place of a published one (Cargo book, "Overriding Dependencies").
type override struct {
	target *pkg
	name   string
	source string // "" for any
	always bool   // whatever version is required
}

// sourceName gives one spelling to the addresses of a registry or repository.
func sourceName(written string) string {
	name := strings.TrimSuffix(strings.TrimRight(strings.ToLower(written), "/"), ".git")
	if strings.HasSuffix(name, "github.com/rust-lang/crates.io-index") {
		return cratesIO
	}
	return name
}

// patches reads the [patch] of a manifest or a configuration file, whose paths start at base.
func (c reader) patches(file manifest.File, base string) []override {
	var found []override
	for _, source := range file.Sub("patch").Keys() {
		entries := file.Sub("patch", source)
		for _, key := range entries.Keys() {
			if target := c.overriding(file, base, entries.Sub(key)); target != nil {
				name := cmp.Or(entries.String(key, "package"), key)
				found = append(found, override{target: target, name: name, source: sourceName(source)})
			}
		}
	}
	return found
}

// packageID matches "name:1.0.0" and "name@1.0.0", with or without "source#" before them.
var packageID = regexp.MustCompile(`^(?:(?:\w+\+)?(.*)#)?([\w-]+)[:@]`)

// replacements reads [replace], where a package stands for the one of its own name and version.
func (c reader) replacements(root *pkg) []override {
	var found []override
	for _, key := range root.Sub("replace").Keys() {
		id := packageID.FindStringSubmatch(key)
		if target := c.overriding(root.File, root.folder, root.Sub("replace", key)); target != nil && id != nil {
			found = append(found, override{target: target, name: id[2], source: sourceName(id[1])})
		}
	}
	return found
}

// pathOverrides reads a configuration's paths, each of which offers all the packages below it.
func (c reader) pathOverrides(config manifest.File, base string, packages []*pkg) []override {
	var found []override
	for _, written := range config.Strings("paths") {
		folder, exists := c.Require(config, repo.ProjectFolder, base, written)
		for _, p := range packages {
			if exists && p.isPackage() && repo.Holds(folder, p.folder) {
				found = append(found, override{target: p, name: p.project.Name, always: true})
			}
		}
	}
	return found
}

func (c reader) overriding(file manifest.File, base string, entry manifest.Table) *pkg {
	written := entry.String("path")
	if written == "" {
		return nil
	}
	manifestPath := path.Join(repo.Slashed(written), manifestName)
	if found, exists := c.Require(file.Of(written), repo.ProjectFile, base, manifestPath); exists {
		return c.byFolder[path.Dir(found)]
	}
	return nil
}

// applyOverrides changes the dependencies of members, and of all the packages that they lead to.
func applyOverrides(members []*pkg, overrides []override) {
	queue := slices.Clone(members)
	seen := map[*pkg]bool{}
	for i := 0; i < len(queue) && len(overrides) > 0; i++ {
		p := queue[i]
		if p == nil || seen[p] {
			continue
		}
		seen[p] = true
		for j := range p.dependencies {
			d := &p.dependencies[j]
			if at := slices.IndexFunc(overrides, d.isOverriddenBy); at >= 0 && d.target == nil && overrides[at].target != p {
				d.target = overrides[at].target
			}
			queue = append(queue, d.target)
		}
	}
}

func (d *dependency) isOverriddenBy(o override) bool {
	if d.source == "" || d.name != o.name || o.source != "" && o.source != d.source {
		return false
	}
	return o.always || o.target.Table == nil || meets(o.target.version(), d.requirement)
}

func (p *pkg) version() string {
	if p.Value("package", "version", "workspace") == true && p.root != nil {
		return p.root.String("workspace", "package", "version")
	}
	return cmp.Or(p.String("package", "version"), "0.0.0")
}

// meets takes a requirement with no operator or wildcard for a caret requirement, as Cargo does.
func meets(version, requirement string) bool {
	if requirement == "*" {
		return true
	}
	parts := strings.Split(requirement, ",")
	for i, part := range parts {
		part = strings.TrimSpace(part)
		if strings.IndexAny(part, "0123456789") == 0 && !strings.Contains(part, "*") {
			parts[i] = "^" + part
		}
	}
	constraint, err := semver.NewConstraint(strings.Join(parts, ","))
	if err != nil {
		return false
	}
	parsed, err := semver.NewVersion(version)
	return err == nil && constraint.Check(parsed)
}
