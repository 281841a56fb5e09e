package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// crate is a tree of modules that is compiled as one.
type crate struct {
	project.Crate
	root    *core.File
	project *project.Project
	isStray bool // no manifest leads to its root, which may in truth be a module of another
}

// placement is where a file stands in its crate.
type placement struct {
	crate     *crate
	mounting  core.Symbol // the "mod name;" that brings it in, or the parent's file if none is written; none for a root
	namespace string
	folder    string // where the files of its modules lie
	inactive  bool
	further   []*placement // of a file that is mounted more than once; it is resolved in this, the first
}

func (at *placement) some(test func(*placement) bool) bool {
	return test(at) || slices.ContainsFunc(at.further, test)
}

// crateGraph is the module tree of every crate. It is made from outlines alone.
type crateGraph struct {
	find         func(path string) *core.File
	places       map[*core.File]*placement
	mounted      map[core.Symbol]*core.File
	swapped      map[core.Symbol][]*core.File // what a cfg_attr mounts in other builds
	libraries    map[*project.Project]*crate
	libraryNames map[tree.Name]bool
	adopted      map[lookup]*core.File // the modules whose "mod" a macro writes
	postponed    []func()              // mountings under a cfg that does not hold, which yield to all others

	standard []*project.Project                      // the packages of the standard library
	sharing  map[*project.Project][]*project.Project // the packages that mount a file in common
}

func newCrateGraph(files []*core.File, find func(string) *core.File) *crateGraph {
	return &crateGraph{
		find: find, places: make(map[*core.File]*placement, len(files)),
		mounted: map[core.Symbol]*core.File{}, libraries: map[*project.Project]*crate{}, adopted: map[lookup]*core.File{},
		libraryNames: map[tree.Name]bool{},
	}
}

// graphOfWorkspace gives a file that several crates mount to the first, and libraries come first.
func graphOfWorkspace(p *core.Program) *crateGraph {
	files := p.Files(tree.Rust)
	g := newCrateGraph(files, func(path string) *core.File {
		if file := p.File(path); file != nil && file.Language() == tree.Rust {
			return file
		}
		return nil
	})
	for _, libraries := range []bool{true, false} {
		for _, owner := range p.Projects {
			for _, target := range owner.Crates {
				root := g.find(target.Root)
				if root != nil && libraries == (target.Kind == project.Lib || target.Kind == project.ProcMacro) {
					if added := g.addCrate(target, root, owner); libraries {
						g.libraries[owner] = added
						g.libraryNames[nameOf(target.Name)] = true
					}
				}
			}
		}
	}
	g.standard = core.Keep(p.Projects, func(owner *project.Project) bool {
		return g.libraries[owner] != nil && standardCrates[nameOf(g.libraries[owner].Name)]
	})
	g.mountPostponed()
	g.placeStrays(files)
	return g
}

func (g *crateGraph) addCrate(target project.Crate, root *core.File, owner *project.Project) *crate {
	added := &crate{Crate: target, root: root, project: owner}
	g.place(root, &placement{crate: added, namespace: target.Name, folder: path.Dir(root.Path)})
	return added
}

func (g *crateGraph) place(file *core.File, at *placement) {
	isKnown := func(other *placement) bool { return other.crate == at.crate && other.mounting == at.mounting }
	switch first := g.places[file]; {
	case first == nil:
		g.places[file] = at
	case first.some(isKnown):
		return
	default:
		first.further = append(first.further, at)
		enlist(&g.sharing, at.crate.project, first.crate.project)
		enlist(&g.sharing, first.crate.project, at.crate.project)
	}
	for declaration := range file.Symbols() {
		if isMounting(declaration) {
			g.mount(declaration, at)
		}
	}
}

// mount places the file of "mod name;", and those that a cfg_attr gives it in other builds.
func (g *crateGraph) mount(declaration core.Symbol, at *placement) {
	placeBelow := func(child *core.File, folder string, inactive bool) {
		below := &placement{at.crate, declaration, at.qualify(declaration), folder, inactive, nil}
		if inactive {
			g.postponed = append(g.postponed, func() { g.place(child, below) })
		} else {
			g.place(child, below)
		}
	}
	chosen := attribute(declaration.Node(), words.path)
	if child, folder := g.locate(declaration, at.folder, chosen); child != nil {
		g.mounted[declaration] = cmp.Or(g.mounted[declaration], child)
		placeBelow(child, folder, at.inactive || declaration.Decl().Inactive)
	}
	for _, directive := range everyDirective(declaration.Node()) {
		if directive.Name() != words.path || directive == chosen {
			continue
		}
		if child, folder := g.locate(declaration, at.folder, directive); child != nil {
			enlist(&g.swapped, declaration, child)
			placeBelow(child, folder, true)
		}
	}
}

func (g *crateGraph) mountPostponed() {
	for ; len(g.postponed) > 0; g.postponed = g.postponed[1:] {
		g.postponed[0]()
	}
}

func isMounting(s core.Symbol) bool { return s.Kind() == tree.Module && s.Has(mod.Forward) }

func (at *placement) qualify(module core.Symbol) string {
	if module.IsFile() {
		return at.namespace
	}
	return joinNames(at.qualify(module.Parent()), module.Text())
}

func joinNames(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "::" + inner
}

// locate returns the file of "mod name;" under a path attribute or none, and the folder of that file's own modules.
func (g *crateGraph) locate(declaration core.Symbol, folder string, directive tree.Node) (*core.File, string) {
	stem, explicit := modulePath(declaration, folder, directive)
	if explicit {
		return g.find(stem), path.Dir(stem)
	}
	if file := g.find(stem + ".rs"); file != nil {
		return file, stem
	}
	return g.find(stem + "/mod.rs"), stem
}

// modulePath follows the inline modules around a module. A path attribute outside any of them
// is relative to the file's own folder (the Reference, "The path attribute").
func modulePath(module core.Symbol, folder string, directive tree.Node) (_ string, explicit bool) {
	around := moduleOf(module.Parent())
	if !around.IsFile() {
		folder, _ = modulePath(around, folder, attribute(around.Node(), words.path))
	}
	written := valueOf(directive)
	if written == "" {
		return path.Join(folder, module.Text()), false
	}
	if around.IsFile() {
		folder = path.Dir(module.File.Path)
	}
	return path.Join(folder, strings.ReplaceAll(written, `\`, "/")), true
}

// placeStrays places the files that no manifest leads to: those that no other mounts are roots.
func (g *crateGraph) placeStrays(files []*core.File) {
	strays := core.Keep(files, func(file *core.File) bool { return g.places[file] == nil })
	claimed := map[*core.File]bool{}
	for _, file := range strays {
		for declaration := range file.Symbols() {
			if isMounting(declaration) {
				for _, folder := range []string{path.Dir(file.Path), strings.TrimSuffix(file.Path, ".rs")} {
					child, _ := g.locate(declaration, folder, attribute(declaration.Node(), words.path))
					claimed[child] = true
				}
			}
		}
	}
	// Parents come before their children, and the usual roots before their siblings.
	rank := func(file *core.File) int {
		order := 2 * strings.Count(file.Path, "/")
		if !slices.Contains(folderOwners, path.Base(file.Path)) {
			order++
		}
		if claimed[file] {
			order += 1 << 20
		}
		return order
	}
	byRank := func(a, b *core.File) int { return rank(a) - rank(b) }
	for _, file := range slices.SortedStableFunc(slices.Values(strays), byRank) {
		if g.places[file] == nil {
			g.placeStray(file)
			g.mountPostponed()
		}
	}
}

var folderOwners = []string{"lib.rs", "main.rs", "mod.rs"}

func (g *crateGraph) placeStray(file *core.File) {
	stem := strings.TrimSuffix(strings.TrimSuffix(file.Path, "/mod.rs"), ".rs")
	name := path.Base(stem)
	if slices.Contains(folderOwners, name+".rs") {
		name = ""
	} else if parent := g.parentByMacro(stem); parent != nil {
		at := g.places[parent]
		g.adopted[lookup{scope: parent.Top(), name: tree.NameOf(name)}] = file
		g.place(file, &placement{at.crate, parent.Top(), joinNames(at.namespace, name), stem, at.inactive, nil})
		return
	}
	owner := file.Project()
	added := g.addCrate(project.Crate{Name: name, Kind: project.Bin, Root: file.Path}, file, owner)
	added.isStray = name != "" || owner != nil && len(owner.Crates) > 0
}

// parentByMacro returns the file that would mount the module at stem, if it names it: a macro may write the "mod".
func (g *crateGraph) parentByMacro(stem string) *core.File {
	folder := path.Dir(stem)
	for _, candidate := range []string{folder + "/mod.rs", folder + ".rs", folder + "/lib.rs", folder + "/main.rs"} {
		parent := g.find(path.Clean(candidate))
		if at := g.places[parent]; at != nil && at.crate.project != nil && at.crate.project.Kind == project.Cargo &&
			(parent.Outline.MayMention(tree.NameOf(path.Base(stem))) || parent.Outline.MayMention(words.automod)) {
			return parent
		}
	}
	return nil
}

// moduleOf returns the inline module or file that holds or is s.
func moduleOf(s core.Symbol) core.Symbol {
	for s.Exists() && !s.IsFile() && (s.Kind() != tree.Module || s.Has(mod.Forward)) {
		s = s.Parent()
	}
	return s
}

func (r *rules) graphOf(file *core.File) *crateGraph {
	if file.Outside {
		return r.model().crateGraph
	}
	return r.graph
}

func (r *rules) placeOf(file *core.File) *placement {
	if l := r.libraryOf(file); l != nil {
		return l.placeOf(file)
	}
	if at := r.graphOf(file).places[file]; at != nil {
		return at
	}
	return r.guests[file]
}

// placements returns each place of a file.
func (r *rules) placements(file *core.File) []*placement {
	return append([]*placement{r.placeOf(file)}, r.placeOf(file).further...)
}

// isShared reports whether a file has several places.
func (r *rules) isShared(file *core.File) bool { return len(r.placeOf(file).further) > 0 }

func (r *rules) crateOf(s core.Symbol) *crate { return r.placeOf(s.File).crate }

// mountingOf returns the declaration by which a module stands in its parent.
func (r *rules) mountingOf(module core.Symbol) core.Symbol {
	if module.IsFile() {
		return r.placeOf(module.File).mounting
	}
	return module
}

// parentModule returns what "super" means in a module, or none in a root.
func (r *rules) parentModule(module core.Symbol) core.Symbol {
	mounting := r.mountingOf(module)
	if mounting.IsFile() {
		return mounting
	}
	return moduleOf(mounting.Parent())
}

// contents returns the symbol whose children are the members of s: for "mod name;" its file, if there is one.
func (r *rules) contents(s core.Symbol) core.Symbol {
	if !isMounting(s) {
		return s
	}
	file := r.graphOf(s.File).mounted[s]
	if l := r.libraryOf(s.File); l != nil {
		file = l.mount(s)
	}
	if file == nil {
		return core.Symbol{}
	}
	return file.Top()
}

// isInactive reports whether cfg leaves out s or the module that it is in.
func (r *rules) isInactive(s core.Symbol) bool {
	return s.Exists() && !s.IsBuiltIn() && (isExcluded(s) || r.placeOf(s.File).inactive)
}

// isExcluded is isInactive as the code in the same file sees it.
func isExcluded(s core.Symbol) bool { return s.Decl().Inactive }

// isWithin reports whether module is outer or lies below it.
func (r *rules) isWithin(module, outer core.Symbol) bool {
	for module.Exists() && module != outer {
		module = r.parentModule(module)
	}
	return module.Exists()
}

// externCrate returns what a name means among the crates that from can use.
func (r *rules) externCrate(from *crate, name tree.Name) binding {
	if owner := from.project; owner != nil {
		if own := r.graph.libraries[owner]; own != nil && own != from && tree.NameOf(own.Name) == name {
			return binding{symbol: own.root.Top()}
		}
		for _, reference := range owner.References {
			library := r.graph.libraries[reference.Project]
			if library != nil && from.uses(reference) && tree.NameOf(reference.Alias) == name {
				return binding{symbol: library.root.Top()}
			}
		}
	}
	root := r.model().crates[name]
	if root != r.model().std {
		if library := r.dependency(from, name); library != nil {
			return binding{symbol: library.Top()}
		}
	}
	if root.Exists() && (root == r.model().std || from.root.Origin == core.BuiltIn || from.dependsOn(name)) {
		return binding{symbol: root}
	}
	if name == words.procMacro || from.dependsOn(name) {
		return binding{outside: name}
	}
	return binding{}
}

// uses reports whether a dependency of its package serves the crate.
func (c *crate) uses(reference project.Reference) bool {
	return reference.Scope != project.Ordering && (reference.Scope == project.Build) == (c.Kind == project.BuildScript)
}

func (c *crate) dependsOn(name tree.Name) bool {
	isNamed := func(used string) bool { return nameOf(used) == name }
	return c.project != nil && slices.ContainsFunc(c.project.Packages, isNamed)
}

func (c *crate) edition() string {
	if c.project == nil {
		return ""
	}
	return c.project.Version
}
