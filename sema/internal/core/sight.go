package core

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// sight holds the other projects whose code a project can use.
type sight struct {
	possible map[*project.Project]bool // in some build
	certain  map[*project.Project]bool // in the configuration that was read
}

// Sees reports whether the project from is to, or reaches it in some build through references that make
// code visible: its own Public and Private ones, and beyond those the Public ones.
func (p *Program) Sees(from, to *project.Project) bool {
	return from == to || p.sightOf(from).possible[to]
}

// SeesOnlyInOtherBuilds reports whether it takes a Conditional reference for one file to see another.
func (p *Program) SeesOnlyInOtherBuilds(from, to *File) bool {
	owner := from.Project()
	if slices.Contains(to.Projects, owner) {
		return false
	}
	s := p.sightOf(owner)
	return len(s.possible) > len(s.certain) &&
		slices.ContainsFunc(to.Projects, func(other *project.Project) bool { return s.possible[other] }) &&
		!slices.ContainsFunc(to.Projects, func(other *project.Project) bool { return s.certain[other] })
}

func (p *Program) sightOf(from *project.Project) *sight {
	known, ok := p.visible.Load(from)
	if !ok {
		known, _ = p.visible.LoadOrStore(from, &sight{possible: reach(from, true), certain: reach(from, false)})
	}
	return known.(*sight)
}

func reach(from *project.Project, conditional bool) map[*project.Project]bool {
	reached := map[*project.Project]bool{}
	var follow func(p *project.Project, narrowest project.Scope)
	follow = func(p *project.Project, narrowest project.Scope) {
		for _, reference := range p.References {
			if reference.Scope > narrowest || reference.Conditional && !conditional || reached[reference.Project] {
				continue
			}
			reached[reference.Project] = true
			if !from.DirectOnly {
				follow(reference.Project, project.Public)
			}
		}
	}
	if from != nil {
		follow(from, project.Private)
	}
	return reached
}
