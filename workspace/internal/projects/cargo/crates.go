package cargo

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// targetKind is a sort of target of which a package may have many.
type targetKind struct {
	kind      project.CrateKind
	folder    string
	automatic string // the key that turns discovery on or off
}

var targetKinds = []targetKind{
	{project.Bin, "src/bin", "autobins"},
	{project.Example, "examples", "autoexamples"},
	{project.Test, "tests", "autotests"},
	{project.Bench, "benches", "autobenches"},
}

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

func (c reader) findCrates(p *pkg) {
	c.findLibrary(p)
	for _, kind := range targetKinds {
		c.findTargets(p, kind)
	}
	if script := p.String("package", "build"); script != "" {
		c.addWritten(p, project.BuildScript, "build-script-"+repo.Stem(repo.Slashed(script)), script)
	} else if root, found := c.FindFile(p.folder, "build.rs"); found && p.Value("package", "build") != false {
		c.add(p, project.Crate{Name: "build_script_build", Kind: project.BuildScript, Root: root})
	}
}

func (c reader) findLibrary(p *pkg) {
	lib := p.Sub("lib")
	if lib == nil && (p.Value("package", "autolib") == false || !c.Scanned(path.Join(p.folder, "src/lib.rs"))) {
		return
	}
	name := crateName(cmp.Or(lib.String("name"), p.project.Name))
	types := append(lib.Strings("crate-type"), lib.Strings("crate_type")...)
	kind := project.Lib
	if lib["proc-macro"] == true || lib["proc_macro"] == true || slices.Contains(types, "proc-macro") {
		kind = project.ProcMacro
	}
	if slices.Contains(types, "cdylib") || slices.Contains(types, "dylib") {
		p.project.Library = name
	}
	c.addWritten(p, kind, name, cmp.Or(lib.String("path"), "src/lib.rs"))
}

// findTargets joins the targets that a manifest lists with those that lie in the usual places.
func (c reader) findTargets(p *pkg, k targetKind) {
	discovered := c.discover(p, k)
	listed := p.Subs(string(k.kind))
	for _, target := range listed {
		name, written := target.String("name"), target.String("path")
		if written == "" {
			written = path.Join(k.folder, name+".rs")
			if i := slices.IndexFunc(discovered, func(d project.Crate) bool { return d.Name == crateName(name) }); i >= 0 {
				written = repo.Absolute(discovered[i].Root)
			} else if k.kind == project.Bin && c.Scanned(path.Join(p.folder, "src/main.rs")) {
				written = "src/main.rs"
			}
		}
		c.addWritten(p, k.kind, name, written)
	}
	// In the 2015 edition, listing one target turns discovery off.
	automatic := p.Value("package", k.automatic)
	if automatic == false || automatic == nil && len(listed) > 0 && p.project.Version == "2015" {
		return
	}
	known := p.project.Crates
	for _, crate := range discovered {
		isSame := func(l project.Crate) bool { return l.Kind == k.kind && (l.Name == crate.Name || l.Root == crate.Root) }
		if !slices.ContainsFunc(known, isSame) {
			c.add(p, crate)
		}
	}
}

func (c reader) discover(p *pkg, k targetKind) []project.Crate {
	var crates []project.Crate
	if main := path.Join(p.folder, "src/main.rs"); k.kind == project.Bin && c.Scanned(main) {
		crates = append(crates, project.Crate{Name: crateName(p.project.Name), Kind: k.kind, Root: main})
	}
	folder := path.Join(p.folder, k.folder)
	for _, file := range c.Below(folder, tree.Rust) {
		name, rest, nested := strings.Cut(file[len(folder)+1:], "/")
		if !nested || rest == "main.rs" {
			crates = append(crates, project.Crate{Name: crateName(strings.TrimSuffix(name, ".rs")), Kind: k.kind, Root: file})
		}
	}
	return crates
}

func (c reader) addWritten(p *pkg, kind project.CrateKind, name, written string) {
	if root, found := c.Require(p, repo.SourceFile, p.folder, written); found {
		c.add(p, project.Crate{Name: crateName(name), Kind: kind, Root: root})
	}
}

func (c reader) add(p *pkg, crate project.Crate) {
	p.project.Crates = append(p.project.Crates, crate)
	c.Claim(p.project, repo.Listed, crate.Root)
	if !repo.Holds(p.folder, crate.Root) {
		c.Claim(p.project, repo.Reached, c.Below(path.Dir(crate.Root), tree.Rust)...)
	}
}

func (p *pkg) libraryName() string {
	return crateName(cmp.Or(p.String("lib", "name"), p.project.Name))
}
