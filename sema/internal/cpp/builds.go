package cpp

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// A file is read under one configuration, and a header in the context of one source. These rules add the other builds.

// inOtherBuilds adds to an answer what its name means where other headers are in sight.
func (r *rules) inOtherBuilds(answer core.Answer, name tree.Node) core.Answer {
	if isUndecided(cmp.Or(answer.Local, answer.First().Node())) && !isUndecided(r.Enclosing(name).Node()) {
		answer = answer.Doubting(core.InactiveCode)
	}
	if !r.SeeksWays {
		return answer
	}
	file := r.FileOf(name)
	for _, target := range answer.Targets {
		answer.Others = append(answer.Others, r.routinesDeclaredBy(target)...)
		if target.File == file || target.IsOutside() || target.Kind() == tree.Namespace {
			continue
		}
		answer.Others = append(answer.Others, r.standInsFor(target, file)...)
	}
	return answer
}

func isUndecided(declaration tree.Node) bool {
	return (declaration.Kind().IsDeclaration() || declaration.Kind() == tree.Local) && declaration.Is(cpptree.Undecided)
}

// rival is a twin that declares another entity, with its file.
type rival struct {
	core.Symbol
	unit *unit
	// searchers are the projects that have its file on their include path, if that has the name of the other's.
	searchers []*project.Project
}

func (r *rules) rivalsOf(s core.Symbol) []rival {
	if len(r.Named(tree.Cpp, s.Name())) == 1 {
		return nil
	}
	return r.rivals.Get(r.Resolver, s, func() (rivals []rival) {
		entity := r.Entity(s)
		for _, twin := range r.twinsOf(s) {
			if _, isPart := slices.BinarySearchFunc(entity, twin, core.Symbol.Compare); !isPart && twin.File != s.File {
				rivals = append(rivals, r.rivalOf(s, twin))
			}
		}
		return rivals
	})
}

func (r *rules) rivalOf(s, twin core.Symbol) rival {
	found := rival{Symbol: twin, unit: r.graph.units[twin.File]}
	if path.Base(twin.File.Path) == path.Base(s.File.Path) {
		found.searchers = r.searchersOf(twin.File)
	}
	return found
}

// standInsFor returns the rivals that some build of a file has in sight in the place of target.
func (r *rules) standInsFor(target core.Symbol, file *core.File) (found []core.Symbol) {
	rivals := r.rivalsOf(target)
	if len(rivals) == 0 {
		return nil
	}
	inReach, isIncluded := r.graph.mayBeIncludedBy(file), r.graph.includes(file, target.File)
	if !isIncluded {
		// The header takes it from its includer, and another includer may supply another.
		inReach = r.graph.withCompanions(file).companions
	}
	for _, twin := range rivals {
		isPossible := inReach.has(twin.unit) || isIncluded && twin.isOnOtherPath(target, file)
		if isPossible && !r.graph.includes(file, twin.File) {
			found = append(found, twin.Symbol)
		}
	}
	return found
}

// isOnOtherPath reports whether the include that gives a file target leads to twin, under the include path of
// another project that compiles the file.
func (twin rival) isOnOtherPath(target core.Symbol, file *core.File) bool {
	compilesFile := func(p *project.Project) bool {
		return p != file.Project() && (!isSource(file) || slices.Contains(file.Projects, p))
	}
	return slices.ContainsFunc(twin.searchers, compilesFile) && path.Dir(target.File.Path) != path.Dir(file.Path)
}

// searchersOf returns the projects that have a file on their include path.
func (r *rules) searchersOf(file *core.File) []*project.Project {
	holdsFile := func(folder string) bool {
		rest, isBelow := strings.CutPrefix(file.Path, folder)
		return isBelow && strings.HasPrefix(rest, "/")
	}
	return r.searchers.Get(r.Resolver, file, func() []*project.Project {
		return core.Keep(r.Projects, func(p *project.Project) bool { return slices.ContainsFunc(p.IncludePaths, holdsFile) })
	})
}

// twinsOf returns the declarations, s among them, that have its qualified name and as many parameters.
func (r *rules) twinsOf(s core.Symbol) []core.Symbol {
	return r.twins.Get(r.Resolver, s.Name(), func() map[digest][]core.Symbol {
		return groupBy(core.Keep(r.Named(tree.Cpp, s.Name()), func(other core.Symbol) bool {
			return !other.IsOutside() && !other.Decl().InBody && (introducesName(other) || isMacro(other))
		}), placeOf)
	})[placeOf(s)]
}

// placeOf digests the names of the scopes around s, and the shape of its parameters.
func placeOf(s core.Symbol) (d digest) {
	d = d.with(uint64(s.Node().Count(role.Param))).with(uint64(core.FitIf(isMacro(s))))
	for around := s.Parent(); !around.IsFile(); around = around.Parent() {
		if around.Name() != 0 {
			d = d.with(uint64(around.Name()))
		}
	}
	return d
}

// assumeBuild notes that a type rests on the configuration, if another branch declares s with a class of the workspace.
func (r *rules) assumeBuild(s core.Symbol) {
	if !s.IsOutside() {
		for _, twin := range s.Parent().Declared(s.Name()) {
			if twin.Decl().Inactive != s.Decl().Inactive {
				r.assumeSameType(s.Node(), twin.Node())
			}
		}
	}
}

// assumeLocalBuild is assumeBuild for a local.
func (r *rules) assumeLocalBuild(local, use tree.Node) {
	blocks := r.blocksOf(local.File())
	if len(blocks.inactive) == 0 || local.Kind() != tree.Local {
		return
	}
	for twin := range blocks.All(local.Name(), use) {
		if blocks.isInactive(twin) != blocks.isInactive(local) && blockOf(twin) == blockOf(local) {
			r.assumeSameType(local, twin)
		}
	}
}

func (r *rules) assumeSameType(declaration, twin tree.Node) {
	for n := range twin.Child(role.Type).Subtree() {
		isOwnClass := func(s core.Symbol) bool { return isClass(s.Kind()) && !s.IsOutside() }
		isNew := n.Kind() == tree.Ident && !holdsName(declaration.Child(role.Type), n.Name())
		if isNew && slices.ContainsFunc(r.Named(tree.Cpp, n.Name()), isOwnClass) {
			r.Assume(core.OtherBuild)
		}
	}
}
