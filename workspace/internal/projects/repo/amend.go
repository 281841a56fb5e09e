package repo

import "github.com/codinglanguage-mapper/mapper/sema/project"

// Amend keeps a change to be made to every project once each has its Files. It is for what a build file
// says about sources that other projects may come to own.
func (r *Repo) Amend(change func(*project.Project)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.amendments = append(r.amendments, change)
}

// ApplyAmendments makes the changes that Amend kept.
func (r *Repo) ApplyAmendments(projects []*project.Project) {
	for _, change := range r.amendments {
		for _, p := range projects {
			change(p)
		}
	}
}
