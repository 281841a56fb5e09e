// Package projects works out the project graph from project files, which it reads as data and never runs.
// Each build system has a reader in a sub-package; this package settles who owns each source.
//
// It knows nothing of ignore rules, encodings, .mapper.toml or the command line.
package projects

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/cargo"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/cmake"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/compilecommands"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/delphi"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/python"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/visualstudio"
)

// The inputs and outputs that the readers share.
type (
	// Input is what a scan found.
	Input = repo.Input
	// Source is a source file.
	Source = repo.Source
	// Disk reads below the root.
	Disk = repo.Disk
	// Entry is a name in a folder.
	Entry = repo.Entry
	// Problem is something that discovery could not follow.
	Problem = repo.Problem
)

// The refusals of a Disk.
var (
	ErrOutside  = repo.ErrOutside
	ErrTooLarge = repo.ErrTooLarge
	ErrBinary   = repo.ErrBinary
)

// Graph is the outcome of a discovery. The caller may change it.
type Graph struct {
	// Projects are sorted by path and name, and no two share both. The synthetic workspace project
	// comes first; it is left out when other projects own every source.
	Projects []*project.Project
	// Owners has the projects that compile each source. The first one's configuration reads it.
	Owners map[string][]*project.Project
	// Problems are sorted by place.
	Problems []Problem
}

var readers = []func(*repo.Repo){
	cargo.Read, python.Read, visualstudio.Read, cmake.Read, compilecommands.Read, delphi.Read,
}

// IsProjectFile reports whether discovery starts from files of this name. Some of them are sources too.
func IsProjectFile(name string) bool {
	switch strings.ToLower(name) {
	case "pyproject.toml", "setup.cfg", "setup.py", "cargo.toml", "cmakelists.txt", "compile_commands.json":
		return true
	}
	return slices.Contains(python.PytestFiles, name) ||
		repo.HasExtension(name, ".sln", ".slnx", ".csproj", ".vcxproj", ".dpr", ".lpr", ".dpk", ".dproj", ".groupproj")
}

// Discover reads the project files. Its result depends only on the input and on what it asked the Disk.
func Discover(in Input) *Graph {
	r := repo.New(in)
	repo.Map(readers, func(read func(*repo.Repo)) struct{} {
		read(r)
		return struct{}{}
	})
	projects, claims, problems := r.Findings()
	slices.SortFunc(projects, compareProjects)
	claimHeaders(in.Sources, projects, claims)
	g := &Graph{Projects: projects, Owners: make(map[string][]*project.Project, len(in.Sources)), Problems: problems}

	roots := python.ConventionalRoots(r, ".")
	rest := &project.Project{Name: in.RootName, Kind: project.Workspace, Path: ".", SearchPaths: roots}
	for i, source := range in.Sources {
		g.assign(source.Path, claims[i], rest)
	}
	if len(rest.Files) > 0 || len(projects) == 0 {
		g.Projects = slices.Insert(g.Projects, 0, rest)
	}
	r.ApplyAmendments(g.Projects)
	g.Problems = tidy(g.Problems)
	r.MarkUnread(projects, rest, g.Problems)
	return g
}

func compareProjects(a, b *project.Project) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Name, b.Name))
}

// mostAlike is how many problems of one code a file gives, as more of them mostly share a cause.
const mostAlike = 5

// tidy sorts problems, drops those of a file that say the same, and counts those past mostAlike in the last one kept.
func tidy(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.Message, b.Message))
	})
	type key struct{ path, text string }
	said, alike, last := map[key]bool{}, map[key]int{}, map[key]int{}
	var kept []Problem
	for _, p := range problems {
		message, code := key{p.Path, p.Message}, key{p.Path, string(p.Code)}
		if said[message] {
			continue
		}
		said[message] = true
		if alike[code]++; alike[code] <= mostAlike {
			last[code], kept = len(kept), append(kept, p)
		}
	}
	for code, count := range alike {
		if count > mostAlike {
			kept[last[code]].Message += fmt.Sprintf(" (this file has %d more like it)", count-mostAlike)
		}
	}
	return kept
}

func folderOf(p *project.Project) string { return path.Dir(p.Path) }
