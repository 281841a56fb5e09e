package cargo

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/manifest"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

type dependency struct {
	key         string
	name        string // of the package
	renamed     bool
	source      string // a registry's name or an address; "" for a path
	requirement string
	scope       project.Scope
	target      *pkg // nil outside the workspace
	features    []string
	optional    bool
	applies     bool // to our platform
}

var dependencyTables = []struct {
	key   string
	scope project.Scope
}{
	{"dependencies", project.Public},
	{"dev-dependencies", project.Development},
	{"dev_dependencies", project.Development},
	{"build-dependencies", project.Build},
	{"build_dependencies", project.Build},
}

// readDependencies takes those of every platform, as inactive code is resolved too.
func (c reader) readDependencies(p *pkg) {
	read := func(holder manifest.Table, applies bool) {
		for _, tables := range dependencyTables {
			table := holder.Sub(tables.key)
			for _, key := range table.Keys() {
				d := c.dependency(p, table, key)
				d.scope = tables.scope
				d.applies = applies
				p.dependencies = append(p.dependencies, d)
			}
		}
	}
	read(p.Table, true)
	for _, platform := range p.Sub("target").Keys() {
		read(p.Sub("target", platform), isOurPlatform(platform))
	}
}

func (c reader) dependency(p *pkg, table manifest.Table, key string) dependency {
	d := dependency{key: key, features: table.Strings(key, "features"), optional: table.Value(key, "optional") == true}
	declarer := p
	if table.Value(key, "workspace") == true {
		if p.root == nil || p.root.Value("workspace", "dependencies", key) == nil {
			c.reportUninherited(p, key)
		} else {
			declarer = p.root
			table = p.root.Sub("workspace", "dependencies")
			d.features = append(d.features, table.Strings(key, "features")...)
		}
	}
	entry := table.Sub(key)
	d.name = cmp.Or(entry.String("package"), key)
	d.renamed = entry["package"] != nil
	d.requirement = cmp.Or(table.String(key), entry.String("version"), "*")
	if written := entry.String("path"); written != "" {
		d.target = c.follow(declarer, written)
	} else {
		d.source = sourceName(cmp.Or(entry.String("git"), entry.String("registry"), cratesIO))
	}
	return d
}

func (p *pkg) addReferences() {
	for _, d := range p.dependencies {
		alias := crateName(d.key)
		if d.target == nil {
			p.project.Packages = append(p.project.Packages, alias)
			continue
		}
		if !d.renamed && d.target.Table != nil {
			alias = d.target.libraryName()
		}
		reference := project.Reference{Project: d.target.project, Alias: alias, Scope: d.scope}
		p.project.References = append(p.project.References, reference)
	}
	p.project.References = repo.Unique(p.project.References)
	p.project.Packages = repo.Unique(p.project.Packages)
}

// unifyFeatures enables what a build of each whole workspace would: every package's
// default features, and those that the packages of one workspace ask of each other.
func unifyFeatures(packages []*pkg) {
	for _, p := range packages {
		p.enable("default")
		for _, d := range p.dependencies {
			if !d.optional {
				p.request(d, d.features...)
			}
		}
	}
	for _, p := range packages {
		for _, feature := range slices.Sorted(maps.Keys(p.features)) {
			if p.declares(feature) {
				p.project.Defines = append(p.project.Defines, frontend.Define{Name: "feature", Value: feature})
			}
		}
	}
}

// enable takes any entry of a feature's list: "name", "dep:name", "name/feature" or "name?/feature".
func (p *pkg) enable(entry string) {
	if p.features[entry] {
		return
	}
	p.features[entry] = true
	name, feature, forwarded := strings.Cut(entry, "/")
	key, isDependency := strings.CutPrefix(name, "dep:")
	key, weak := strings.CutSuffix(key, "?")
	switch {
	case isDependency:
		p.activate(key)
	case forwarded:
		p.forward(key, feature, weak)
	case p.Value("features", name) == nil:
		p.enable("dep:" + name)
	default:
		for _, implied := range p.Strings("features", name) {
			p.enable(implied)
		}
	}
}

// activate turns an optional dependency on, with the features that waited for that.
func (p *pkg) activate(key string) {
	for _, d := range p.dependencies {
		if d.key != key {
			continue
		}
		p.request(d, d.features...)
		for entry := range p.features {
			if feature, waiting := strings.CutPrefix(entry, key+"?/"); waiting {
				p.request(d, feature)
			}
		}
	}
}

func (p *pkg) forward(key, feature string, weak bool) {
	for _, d := range p.dependencies {
		if d.key != key || weak && d.optional && !p.features["dep:"+key] {
			continue
		}
		if d.optional && !weak {
			p.enable(key)
			p.enable("dep:" + key)
		}
		p.request(d, feature)
	}
}

func (p *pkg) request(d dependency, features ...string) {
	if d.applies && d.target != nil && (d.target.root == p.root || d.target.root == nil) {
		for _, feature := range features {
			d.target.enable(feature)
		}
	}
}

// declares reports whether a name is a feature. An optional dependency is one unless some list says "dep:name".
func (p *pkg) declares(name string) bool {
	if p.Value("features", name) != nil {
		return true
	}
	hides := func(feature string) bool { return slices.Contains(p.Strings("features", feature), "dep:"+name) }
	return slices.ContainsFunc(p.dependencies, func(d dependency) bool { return d.key == name && d.optional }) &&
		!slices.ContainsFunc(p.Sub("features").Keys(), hides)
}
