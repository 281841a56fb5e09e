package repo

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// basis is the project files that settings come from.
type basis struct {
	project  *project.Project // nil for the sources of a language that no project owns
	language tree.Language
	files    []string
}

// BaseOn notes that a project's settings come from these files, besides its own.
func (r *Repo) BaseOn(p *project.Project, files ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bases = append(r.bases, basis{p, p.Language, files})
}

// BaseOwnershipOn notes files that could have declared more projects of a language, had they been read in full.
func (r *Repo) BaseOwnershipOn(language tree.Language, files ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bases = append(r.bases, basis{nil, language, files})
}

// MarkUnread marks each project that has a spoilt file at its base, and then those that build on a marked one.
// The project rest is marked if it holds a source that one of them could have lost. The problems are sorted.
func (r *Repo) MarkUnread(projects []*project.Project, rest *project.Project, problems []Problem) {
	spoilt := map[string]string{}
	for _, problem := range slices.Backward(problems) {
		if problem.Code.spoilsFile() {
			spoilt[problem.Path] = problem.Citation()
		}
	}
	var lost [tree.LanguageCount]string
	for _, b := range r.bases {
		if len(spoilt) == 0 {
			break
		}
		for _, file := range b.files {
			if b.project != nil {
				b.project.Unread = earliest(b.project.Unread, spoilt[file])
			}
			lost[b.language] = earliest(lost[b.language], spoilt[file])
		}
	}
	for _, p := range projects {
		p.Unread = cmp.Or(spoilt[p.Path], p.Unread)
		lost[p.Language] = earliest(lost[p.Language], p.Unread)
	}
	markUsers(projects)
	for _, file := range rest.Files {
		rest.Unread = cmp.Or(rest.Unread, lost[r.LanguageOf(file)])
	}
}

// earliest chooses between citations, of which either may be "", whatever the order in which readers ran.
func earliest(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return min(a, b)
}

// markUsers follows references backward, as a project passes on references, folders and names.
func markUsers(projects []*project.Project) {
	users := map[*project.Project][]*project.Project{}
	var marked []*project.Project
	for _, p := range projects {
		for _, reference := range p.References {
			if reference.Scope != project.Ordering {
				users[reference.Project] = append(users[reference.Project], p)
			}
		}
		if p.Unread != "" {
			marked = append(marked, p)
		}
	}
	for i := 0; i < len(marked); i++ {
		for _, user := range users[marked[i]] {
			if user.Unread == "" {
				user.Unread = marked[i].Unread
				marked = append(marked, user)
			}
		}
	}
}
