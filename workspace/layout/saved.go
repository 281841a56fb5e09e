package layout

import (
	"context"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
)

// saved is a Layout with no pointers in it: projects and sources are known by their numbers.
type saved struct {
	Facts    []disk.Fact
	Found    scan.Result
	Projects []savedProject
	Owners   [][]int // by source
	Problems []projects.Problem
	Digest   uint64
}

type savedProject struct {
	project.Project       // as it is declared, with no Files, and no Project in its References
	Referenced      []int // by reference
	Sources         []int
}

// Save returns what Restore needs, or nil if there is nothing worth keeping. It must not overlap with Holds.
func (l *Layout) Save() []byte {
	if len(l.Unsaved) > 0 {
		return nil
	}
	s := saved{Facts: l.ledger.Facts(), Found: *l.found, Problems: l.Graph.Problems, Digest: l.Digest()}
	numbers, sources := map[*project.Project]int{}, make(map[string]int, len(l.found.Sources))
	for i, p := range l.Graph.Projects {
		numbers[p] = i
	}
	for i, source := range l.found.Sources {
		sources[source.Path] = i
		owners := convert(l.Graph.Owners[source.Path], func(p *project.Project) int { return numbers[p] })
		s.Owners = append(s.Owners, owners)
	}
	for _, p := range l.Graph.Projects {
		plain := savedProject{Project: *l.declared[p]}
		plain.Files, plain.Sources = nil, convert(p.Files, func(path string) int { return sources[path] })
		plain.References = convert(p.References, func(r project.Reference) project.Reference {
			plain.Referenced = append(plain.Referenced, numbers[r.Project])
			r.Project = nil
			return r
		})
		s.Projects = append(s.Projects, plain)
	}
	return cache.Encode(nil, &s, nil)
}

// Restore is Reread, but takes the Layout that the same build saved if the disk still agrees with it.
func (l *Layout) Restore(ctx context.Context, data []byte) (*Layout, error) {
	if len(data) == 0 {
		return l.Reread(ctx, nil)
	}
	var s saved
	cache.Decode(data, &s, nil)
	next, err := l.successor(s.Facts)
	if err != nil {
		return nil, err
	}
	if holds, err := next.Holds(ctx); err != nil || !holds {
		return l.Reread(ctx, nil)
	}
	next.adopt(&s.Found, s.graph())
	next.restored, next.digest = true, func() uint64 { return s.Digest }
	return next, nil
}

// IsRestored reports whether it is the Layout that was saved.
func (l *Layout) IsRestored() bool { return l.restored }

// NeedsSaving reports whether saving the Layout would spare the next run some work.
func (l *Layout) NeedsSaving() bool { return !l.restored || l.ledger.Restamped() }

func (s *saved) graph() *projects.Graph {
	sources := s.Found.Sources
	numbered := func(i int) *project.Project { return &s.Projects[i].Project }
	g := &projects.Graph{Owners: make(map[string][]*project.Project, len(sources)), Problems: s.Problems}
	for i := range s.Projects {
		p := &s.Projects[i]
		p.Files = convert(p.Sources, func(i int) string { return sources[i].Path })
		for at, referenced := range p.Referenced {
			p.References[at].Project = numbered(referenced)
		}
		g.Projects = append(g.Projects, &p.Project)
	}
	for i, source := range sources {
		g.Owners[source.Path] = convert(s.Owners[i], numbered)
	}
	return g
}

func convert[T, R any](values []T, one func(T) R) []R {
	if values == nil {
		return nil
	}
	converted := make([]R, len(values))
	for i, value := range values {
		converted[i] = one(value)
	}
	return converted
}
