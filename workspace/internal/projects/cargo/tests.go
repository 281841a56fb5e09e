package cargo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/manifest"
)

// describeTests notes what "cargo test" has to be told. The features must have been unified.
func (p *pkg) describeTests() {
	p.project.Testing.DefaultMembers = p.Value("workspace", "default-members") != nil
	defaults := []string{"default"}
	for i := 0; i < len(defaults); i++ {
		for _, implied := range p.Strings("features", defaults[i]) {
			if !slices.Contains(defaults, implied) {
				defaults = append(defaults, implied)
			}
		}
	}
	p.project.Testing.DefaultFeatures = defaults
	if p.root != nil {
		p.project.Testing.WorkspaceFeatures = p.leadingFeatures()
	}
	for i := range p.project.Crates {
		crate := &p.project.Crates[i]
		target := p.targetOf(crate)
		crate.Testing = project.CrateTesting{
			Target:           cmp.Or(target.String("name"), p.discoveredName(crate)),
			RequiredFeatures: target.Strings("required-features"),
			NoHarness:        target["harness"] == false,
			NoDocTests:       target["doctest"] == false || !isLinkable(target),
		}
	}
}

// leadingFeatures returns the enabled features that no other enabled one turns on.
func (p *pkg) leadingFeatures() []string {
	var enabled []string
	implied := map[string]bool{}
	for _, define := range p.project.Defines {
		if define.Name != "feature" {
			continue
		}
		enabled = append(enabled, define.Value)
		for _, entry := range p.Strings("features", define.Value) {
			name, _, _ := strings.Cut(entry, "/")
			implied[name] = implied[name] || name != define.Value
		}
	}
	return slices.DeleteFunc(enabled, func(name string) bool { return implied[name] })
}

// targetOf returns the table that describes a crate, or nil.
func (p *pkg) targetOf(crate *project.Crate) manifest.Table {
	if crate.Kind == project.Lib || crate.Kind == project.ProcMacro {
		return p.Sub("lib")
	}
	for _, target := range p.Subs(string(crate.Kind)) {
		if crateName(target.String("name")) == crate.Name {
			return target
		}
	}
	return nil
}

// discoveredName returns the name, with its hyphens, that a target takes from its file, its folder or its package.
func (p *pkg) discoveredName(crate *project.Crate) string {
	for _, part := range slices.Backward(strings.Split(strings.TrimSuffix(crate.Root, ".rs"), "/")) {
		if crateName(part) == crate.Name && !strings.HasSuffix("/"+crate.Root, "/src/main.rs") {
			return part
		}
	}
	return p.project.Name
}

// isLinkable reports whether Rust code, such as a documentation test, can use a library.
func isLinkable(lib manifest.Table) bool {
	types := lib.Strings("crate-type")
	return len(types) == 0 || slices.ContainsFunc(types, func(t string) bool {
		return t == "lib" || t == "rlib" || t == "proc-macro"
	})
}
