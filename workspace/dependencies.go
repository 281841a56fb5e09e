package workspace

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Level is the size of the parts between which dependencies are drawn.
type Level string

// The levels.
const (
	LevelProjects Level = "projects"
	LevelFolders  Level = "folders"
	LevelFiles    Level = "files"
)

// Levels returns every level, the coarsest first.
func Levels() []Level { return []Level{LevelProjects, LevelFolders, LevelFiles} }

// Module is a project, the files that lie directly in a folder, or a file.
// Among projects, it may also be a folder of headers that they share.
type Module struct {
	ID           string       `json:"id"`   // a project's ID, or else the path
	Name         string       `json:"name"` // a project's name, or else the path
	Path         string       `json:"path"`
	Languages    []Language   `json:"languages"`
	Files        int          `json:"files"`
	Lines        int          `json:"lines"`
	Test         bool         `json:"test,omitempty"`  // all its files are
	Cycle        int          `json:"cycle,omitempty"` // the modules that share this number provably depend on one another
	Dependencies []Dependency `json:"dependencies,omitempty"`
}

// Dependency is all the ways in which one Module uses another.
type Dependency struct {
	On         string     `json:"on"`                 // the other's ID
	Uses       int        `json:"uses"`               // pairs of symbols, and includes; 0 if only declared
	Citation   string     `json:"citation,omitempty"` // of the first of the surest uses
	Resolution Resolution `json:"resolution"`         // of that use
	FFI        bool       `json:"ffi,omitempty"`
	Cycle      bool       `json:"cycle,omitempty"`
}

// Graph returns the modules of the files that filter keeps, by path, with the dependencies among them.
// A use counts if it has one target.
func (v *View) Graph(ctx context.Context, level Level, filter Filter) ([]Module, error) {
	if !slices.Contains(Levels(), level) {
		return nil, fmt.Errorf("unknown level %q: use one of %v", level, Levels())
	}
	s, err := v.compile(filter)
	if err != nil {
		return nil, err
	}
	g, err := v.graphs.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer g.Close()
	var shared map[*index.File]string
	if level == LevelProjects {
		shared = sharedHeaders(v.state)
	}
	return v.modules(g, s, func(f *index.File) Module {
		if folder := shared[f]; folder != "" {
			return Module{ID: folder, Name: folder, Path: folder}
		}
		return moduleOf(f, level)
	}), g.Err()
}

func moduleOf(f *index.File, level Level) Module {
	switch level {
	case LevelProjects:
		return Module{ID: projectID(f.Project()), Name: f.Project().Name, Path: f.Project().Path}
	case LevelFolders:
		return Module{ID: path.Dir(f.Path), Name: path.Dir(f.Path), Path: path.Dir(f.Path)}
	}
	return Module{ID: f.Path, Name: f.Path, Path: f.Path}
}

func (v *View) modules(g *graph.Graph, s *selection, moduleOf func(*index.File) Module) (modules []Module) {
	files := s.wholeFiles()
	slices.SortStableFunc(files, func(a, b *index.File) int {
		return strings.Compare(moduleOf(a).Path, moduleOf(b).Path)
	})
	numbers := map[string]int{}
	groups := slices.Repeat([]int{-1}, len(v.state.Files))
	for _, f := range files {
		fresh := moduleOf(f)
		if _, known := numbers[fresh.ID]; !known {
			fresh.Test = true
			numbers[fresh.ID] = len(modules)
			modules = append(modules, fresh)
		}
		groups[f.Number] = numbers[fresh.ID]
		m := &modules[groups[f.Number]]
		m.Files++
		m.Lines += f.LineCount
		m.Test = m.Test && f.Test
		if language := languageOf(f.Language); !slices.Contains(m.Languages, language) {
			m.Languages = append(m.Languages, language)
		}
	}
	ties := g.Ties(groups, v.declaredTies(numbers))
	// A guess makes no cycle, and neither does a product that names its tests, as it does its friends in C++.
	isWeak := func(tie graph.Tie) bool {
		return tie.Resolution != sema.Complete || modules[tie.To].Test && !modules[tie.From].Test
	}
	for i, cycle := range graph.Cycles(len(modules), slices.DeleteFunc(slices.Clone(ties), isWeak)) {
		modules[i].Cycle = cycle
	}
	for _, tie := range ties {
		from, to := &modules[tie.From], &modules[tie.To]
		dependency := Dependency{On: to.ID, Uses: tie.Uses, FFI: tie.FFI}
		dependency.Cycle = from.Cycle != 0 && from.Cycle == to.Cycle && !isWeak(tie)
		dependency.Resolution = Resolution(tie.Resolution.String())
		if tie.Uses > 0 {
			dependency.Citation = tie.At.Citation()
		}
		from.Dependencies = append(from.Dependencies, dependency)
	}
	return modules
}

// declaredTies returns the references that project files make between the projects that have numbers.
func (v *View) declaredTies(numbers map[string]int) (ties []graph.Tie) {
	for _, p := range v.state.Layout.Graph.Projects {
		from, shown := numbers[projectID(p)]
		for _, reference := range p.References {
			if to, alsoShown := numbers[projectID(reference.Project)]; shown && alsoShown && from != to {
				ties = append(ties, graph.Tie{From: from, To: to})
			}
		}
	}
	return ties
}
