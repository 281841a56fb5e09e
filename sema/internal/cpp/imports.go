package cpp

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// includeGraph tells which files a file sees. All goroutines share it, and each part is built on first use.
type includeGraph struct {
	*core.Program
	units         map[*core.File]*unit
	surveys       sync.Map // *project.Project, or nil for all -> func() map[*unit]*unit
	usings        func() usingIndex
	libraryUsings func() usingIndex
	includers     func() map[*unit][]*unit // the direct ones, under any configuration
}

// unit is a file in the graph.
type unit struct {
	*core.File
	number int

	edgesOnce, closureOnce, sightOnce, possibleOnce, companionsOnce sync.Once

	edges    []edge
	outside  bool // it includes a file that the workspace lacks
	unseen   bool // it has a cpptree.UnseenInclude
	closure  fileSet
	possible fileSet
	sight    sight

	companions  fileSet // all that shares a translation unit with it, under any configuration
	meetsUnseen bool    // one of them is unseen
}

// edge is an include or an import of a module.
type edge struct {
	to      *unit
	offset  uint32
	certain bool // it is active, and names one file
}

// sight is what is in view in a file: what it includes and, in a header, what stood before it in a source.
type sight struct {
	whole     fileSet
	includers map[*core.File]uint32 // the files through which that source reaches it, each seen up to an offset
	outside   bool
}

type fileSet []uint64

func (s fileSet) has(u *unit) bool { return s[u.number/64]&(1<<(u.number%64)) != 0 }

// add reports whether u is new to s.
func (s fileSet) add(u *unit) bool {
	fresh := !s.has(u)
	s[u.number/64] |= 1 << (u.number % 64)
	return fresh
}

func newIncludeGraph(program *core.Program) *includeGraph {
	files := program.Files(tree.Cpp)
	g := &includeGraph{Program: program, units: make(map[*core.File]*unit, len(files))}
	units := make([]unit, len(files))
	for i, file := range files {
		units[i].File, units[i].number = file, i
		g.units[file] = &units[i]
	}
	g.usings = sync.OnceValue(func() usingIndex { return indexUsings(slices.Concat(files, program.ModelFiles(tree.Cpp))) })
	g.libraryUsings = sync.OnceValue(func() usingIndex { return indexUsings(program.Headers(tree.Cpp)) })
	g.includers = sync.OnceValue(func() map[*unit][]*unit {
		includers := map[*unit][]*unit{}
		for i := range units {
			for _, e := range g.edgesOf(&units[i]) {
				includers[e.to] = append(includers[e.to], &units[i])
			}
		}
		return includers
	})
	return g
}

func (g *includeGraph) newSet() fileSet { return make(fileSet, len(g.units)/64+1) }

func (g *includeGraph) edgesOf(u *unit) []edge {
	u.edgesOnce.Do(func() {
		link := func(file *core.File, offset uint32, certain bool) {
			if to := g.units[file]; to != nil {
				u.edges = append(u.edges, edge{to, offset, certain})
			}
		}
		u.unseen = cpptree.UnseenInclude.In(u.Outline)
		if u.Project() != nil && isSource(u.File) {
			for _, forced := range u.Project().ForcedIncludes {
				link(g.File(forced), 0, true)
			}
		}
		for _, include := range u.Outline.Includes {
			u.outside = u.outside || include.Path == ""
			if !slices.ContainsFunc(u.Outline.Fragments, func(f tree.Fragment) bool { return f.Path == include.Path }) {
				link(g.File(include.Path), include.Span.Start, !include.Inactive)
			}
			for _, candidate := range include.Candidates {
				link(g.File(candidate), include.Span.Start, false)
			}
		}
		for _, name := range importedModules(u.File) {
			interfaces := moduleInterfaces(g.Program, u.File, name.Text())
			u.outside = u.outside || len(interfaces) == 0
			for _, module := range interfaces {
				link(module.File, name.Span().Start, len(interfaces) == 1)
			}
		}
	})
	return u.edges
}

// flood adds from and all that it includes to reached, and calls visit for it and for each that is new.
func (g *includeGraph) flood(reached fileSet, from *unit, uncertainToo bool, visit func(*unit)) fileSet {
	reached.add(from)
	for pending := []*unit{from}; len(pending) > 0; {
		u := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, e := range g.edgesOf(u) {
			if (e.certain || uncertainToo) && reached.add(e.to) {
				pending = append(pending, e.to)
			}
		}
		visit(u)
	}
	return reached
}

// includes reports whether from is file, or includes it directly or not.
func (g *includeGraph) includes(from, file *core.File) bool {
	if from.Outside || file.Outside {
		return from == file
	}
	u := g.units[from]
	u.closureOnce.Do(func() { u.closure = g.flood(g.newSet(), u, false, func(*unit) {}) })
	return u.closure.has(g.units[file])
}

// meet reports whether some file includes both a and b, or is one and includes the other.
func (g *includeGraph) meet(a, b *core.File) bool {
	if g.includes(a, b) || g.includes(b, a) {
		return true
	}
	return !isSource(a) && !isSource(b) && slices.ContainsFunc(g.Files(tree.Cpp), func(file *core.File) bool {
		return isSource(file) && g.includes(file, a) && g.includes(file, b)
	})
}

// mayInclude is includes under any configuration, and for any meaning of an ambiguous include.
func (g *includeGraph) mayInclude(from, file *core.File) bool {
	return g.mayBeIncludedBy(from).has(g.units[file])
}

func (g *includeGraph) mayBeIncludedBy(file *core.File) fileSet {
	u := g.units[file]
	u.possibleOnce.Do(func() { u.possible = g.flood(g.newSet(), u, true, func(*unit) {}) })
	return u.possible
}

// mayMeet is meet under any configuration.
func (g *includeGraph) mayMeet(a, b *core.File) bool {
	return a.Outside || b.Outside || g.withCompanions(a).companions.has(g.units[b])
}

// mayMeetUnseen reports whether a file may be compiled with an include that leads to any header of the workspace.
func (g *includeGraph) mayMeetUnseen(file *core.File) bool {
	return !file.Outside && g.withCompanions(file).meetsUnseen
}

func (g *includeGraph) withCompanions(file *core.File) *unit {
	u := g.units[file]
	u.companionsOnce.Do(func() {
		u.companions = g.newSet()
		above := g.newSet()
		above.add(u)
		for pending := []*unit{u}; len(pending) > 0; pending = pending[1:] {
			g.flood(u.companions, pending[0], true, func(other *unit) { u.meetsUnseen = u.meetsUnseen || other.unseen })
			pending = append(pending, core.Keep(g.includers()[pending[0]], above.add)...)
		}
	})
	return u
}

// The model sees only itself.
var modelSight = &sight{outside: true}

func (g *includeGraph) sightOf(file *core.File) *sight {
	if file.Outside {
		return modelSight
	}
	u := g.units[file]
	u.sightOnce.Do(func() {
		s := &u.sight
		s.whole = g.flood(g.newSet(), u, false, func(included *unit) { s.outside = s.outside || included.outside })
		if source := g.firstSource(u); source != nil {
			g.addContext(s, source, u)
		}
	})
	return &u.sight
}

// addContext follows the includes of source as a compiler would, until they reach header.
func (g *includeGraph) addContext(s *sight, source, header *unit) {
	type frame struct {
		*unit
		next int
	}
	entered := g.newSet()
	entered.add(source)
	for stack := []frame{{unit: source}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		edges := g.edgesOf(top.unit)
		s.outside = s.outside || top.outside
		if top.next == len(edges) {
			s.whole.add(top.unit)
			stack = stack[:len(stack)-1]
			continue
		}
		e := edges[top.next]
		top.next++
		switch {
		case e.certain && e.to == header:
			s.includers = make(map[*core.File]uint32, len(stack))
			for _, open := range stack {
				s.includers[open.File] = open.edges[open.next-1].offset
			}
			return
		case e.certain && entered.add(e.to):
			stack = append(stack, frame{unit: e.to})
		}
	}
}

// firstSource returns the first source that includes a header: one of its own project, if there is one.
func (g *includeGraph) firstSource(header *unit) *unit {
	if isSource(header.File) {
		return nil
	}
	if source := g.survey(header.Project())[header]; source != nil {
		return source
	}
	return g.survey(nil)[header]
}

func (g *includeGraph) survey(owner *project.Project) map[*unit]*unit {
	once, _ := g.surveys.LoadOrStore(owner, sync.OnceValue(func() map[*unit]*unit {
		first, reached := map[*unit]*unit{}, g.newSet()
		for _, file := range g.Files(tree.Cpp) {
			if (owner == nil || slices.Contains(file.Projects, owner)) && isSource(file) {
				g.flood(reached, g.units[file], false, func(u *unit) { first[u] = g.units[file] })
			}
		}
		return first
	}))
	return once.(func() map[*unit]*unit)()
}

// extent returns the offset up to which file is in sight; zero if it is not.
func (g *includeGraph) extent(s *sight, file *core.File) uint32 {
	if file.Outside || s.whole != nil && s.whole.has(g.units[file]) {
		return math.MaxUint32
	}
	return s.includers[file]
}

func isSource(file *core.File) bool {
	switch strings.ToLower(path.Ext(file.Path)) {
	case ".c", ".cc", ".cpp", ".cxx", ".c++", ".cp", ".ixx", ".cppm", ".ccm", ".cxxm", ".mpp":
		return true
	}
	return false
}

func isC(file *core.File) bool { return strings.HasSuffix(file.Path, ".c") }

// Problems reports the includes that name several files, and those that name none though
// they lead into a folder of sources beside the file. Any other may be a library's.
func (r *rules) Problems(file *core.File) (problems []core.Problem) {
	for _, include := range file.Outline.Includes {
		if include.Path != "" || include.Inactive {
			continue
		}
		name := strings.ReplaceAll(include.Name, `\`, "/")
		relative := strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
		switch {
		case len(include.Candidates) > 1:
			message := fmt.Sprintf("%s may be any of %d files; declare an include path", include.Name, len(include.Candidates))
			problems = append(problems, core.Problem{Code: core.UnresolvedImport, Span: include.Span, Message: message})
		case relative && r.holdsSources(path.Dir(path.Join(path.Dir(file.Path), name))):
			message := "there is no file " + include.Name
			problems = append(problems, core.Problem{Code: core.UnresolvedImport, Span: include.Span, Message: message})
		}
	}
	return problems
}

func (r *rules) holdsSources(folder string) bool {
	files := r.Files(tree.Cpp)
	at, _ := slices.BinarySearchFunc(files, folder+"/", func(f *core.File, prefix string) int {
		return strings.Compare(f.Path, prefix)
	})
	return folder == "." || at < len(files) && strings.HasPrefix(files[at].Path, folder+"/")
}

func isModuleImport(n tree.Node) bool {
	return n.Kind() == tree.Import && n.Op() == cpptree.ModuleImport
}

// importedModules returns the names of the modules that a file imports. A unit of a module imports its interface.
func importedModules(file *core.File) (names []tree.Node) {
	for n := range file.Outline.Root().Children() {
		if isModuleImport(n) || n.Kind() == tree.Module {
			names = append(names, cmp.Or(n.Child(role.Path), n.Child(role.Name)))
		}
	}
	return names
}

// moduleInterfaces returns the declarations of the module or partition that from calls name.
func moduleInterfaces(program *core.Program, from *core.File, name string) []core.Symbol {
	if strings.HasPrefix(name, ":") {
		for n := range from.Outline.Root().Children() {
			if n.Kind() == tree.Module {
				primary, _, _ := strings.Cut(n.Text(), ":")
				name = primary + name
			}
		}
	}
	units := core.Keep(program.Named(tree.Cpp, tree.NameOf(name)), func(s core.Symbol) bool {
		return s.Kind() == tree.Module
	})
	return prefer(units, func(unit core.Symbol) bool { return unit.File.Outline.MayMention(nameExport) })
}

func (r *rules) module(name tree.Node) core.Answer {
	if interfaces := moduleInterfaces(r.Program, r.FileOf(name), name.Text()); len(interfaces) > 0 {
		return core.Found(interfaces...)
	}
	return core.Unresolved(core.External)
}
