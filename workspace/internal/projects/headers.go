package projects

import (
	"cmp"
	"path"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// targets holds, for each key, the most basic of the C++ targets offered for it.
type targets map[string]*project.Project

// offer puts a library before the programs that link it, and to which it passes its include paths.
func (t targets) offer(key string, p *project.Project) {
	held := t[key]
	if held == nil ||
		cmp.Or(falseFirst(p.Test, held.Test), len(p.References)-len(held.References), compareProjects(p, held)) < 0 {
		t[key] = p
	}
}

// claimHeaders gives each header that no project lists to one target: the one that compiles the source
// of the same name, or else a source beside it, or else has it in the nearest include path.
func claimHeaders(sources []Source, projects []*project.Project, claims [][]repo.Claim) {
	byStem, byFolder, byIncludePath := targets{}, targets{}, targets{}
	for i, source := range sources {
		if source.Language == tree.Cpp {
			for _, claim := range claims[i] {
				byStem.offer(repo.WithoutExtension(source.Path), claim.Project)
				byFolder.offer(path.Dir(source.Path), claim.Project)
			}
		}
	}
	for _, p := range projects {
		if p.Language == tree.Cpp {
			for _, folder := range p.IncludePaths {
				byIncludePath.offer(folder, p)
			}
		}
	}
	for i, source := range sources {
		if source.Language != tree.Cpp || len(claims[i]) > 0 || repo.IsTranslationUnit(source.Path) {
			continue
		}
		owner := cmp.Or(byStem[repo.WithoutExtension(source.Path)], byFolder[path.Dir(source.Path)])
		for folder := source.Path; owner == nil && folder != "."; owner = byIncludePath[folder] {
			folder = path.Dir(folder)
		}
		if owner != nil {
			claims[i] = []repo.Claim{{Project: owner, Strength: repo.Reached}}
		}
	}
}
