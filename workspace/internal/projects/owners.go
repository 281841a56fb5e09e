package projects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// rankedClaim is a claim with the project's closeness to the file.
type rankedClaim struct {
	repo.Claim
	home int // the length of the project's folder if the file lies in it, or else -1
}

// assign settles who owns a source. The project rest takes what no other has a clear right to.
func (g *Graph) assign(file string, claims []repo.Claim, rest *project.Project) {
	ranked := rank(file, claims)
	var owners []*project.Project
	if rivals := rivalsOf(ranked); len(rivals) > 1 {
		g.Problems = append(g.Problems, Problem{
			Place: repo.Start(file), Code: repo.AmbiguousOwnership, Candidates: rivals,
			Message: "no project lists this file and " + strings.Join(rivals[:2], " and ") + " have an equal right to it, " +
				"so it is read with no project's settings; list it in one project, or give each project its own folder",
		})
		owners = append(owners, rest)
	}
	for _, claim := range ranked {
		if claim.Strength != repo.Reached || len(owners) == 0 {
			owners = append(owners, claim.Project)
		}
	}
	switch {
	case len(owners) == 0:
		owners = append(owners, rest)
	case len(owners) > 1:
		owners = repo.Unique(owners)
	}
	for _, owner := range owners {
		owner.Files = append(owner.Files, file)
		// A compilation database knows the flags of a target's sources, but not what they are linked into.
		if first := owners[0]; first.Kind == project.CompileCommands && first.Name == owner.Name {
			first.Library = cmp.Or(first.Library, owner.Library)
		}
	}
	g.Owners[file] = owners
}

// rank puts first the claim whose configuration suits a file best: that of the project in whose folder
// it lies, then of one that lists it, then of product code, then of one that limits it least.
func rank(file string, claims []repo.Claim) []rankedClaim {
	ranked := make([]rankedClaim, len(claims))
	for i, claim := range claims {
		ranked[i] = rankedClaim{claim, -1}
		if folder := folderOf(claim.Project); repo.Holds(folder, file) {
			ranked[i].home = len(strings.TrimPrefix(folder, "."))
		}
	}
	slices.SortFunc(ranked, func(a, b rankedClaim) int {
		return cmp.Or(
			falseFirst(a.Strength == repo.Reached, b.Strength == repo.Reached),
			falseFirst(a.Project.Kind != project.CompileCommands, b.Project.Kind != project.CompileCommands),
			b.home-a.home,
			cmp.Compare(a.Strength, b.Strength),
			falseFirst(a.Project.Test, b.Project.Test),
			falseFirst(a.Project.Version != "", b.Project.Version != ""),
			len(a.Project.References)-len(b.Project.References),
			compareProjects(a.Project, b.Project))
	})
	return ranked
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// rivalsOf returns the project files with the best implied claim, unless some project lists the file.
func rivalsOf(ranked []rankedClaim) []string {
	var rivals []string
	for _, claim := range ranked {
		if claim.Strength == repo.Listed {
			return nil
		}
		if claim.Strength == repo.Implied && claim.home == ranked[0].home {
			rivals = append(rivals, claim.Project.Path)
		}
	}
	slices.Sort(rivals)
	return slices.Compact(rivals)
}
