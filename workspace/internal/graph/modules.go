package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Tie is all the ways in which one group of files depends on another.
type Tie struct {
	From, To   int
	Uses       int
	FFI        bool
	Resolution sema.Resolution // of the surest use
	At         index.Place     // of that use; it has no File if only a project file declares the tie
}

// Ties sums the references, includes and FFI links between groups.
// groups has a number for each file, or -1 to leave it out.
// declared are ties that hold whatever the code says.
func (g *Graph) Ties(groups []int, declared []Tie) []Tie {
	ties := map[[2]int]*Tie{}
	for _, tie := range declared {
		ties[[2]int{tie.From, tie.To}] = &tie
	}
	add := func(at index.Place, target *index.File, resolution sema.Resolution, native bool) {
		key := [2]int{groups[at.File.Number], groups[target.Number]}
		if key[0] < 0 || key[1] < 0 || key[0] == key[1] {
			return
		}
		if ties[key] == nil {
			ties[key] = &Tie{From: key[0], To: key[1]}
		}
		tie := ties[key]
		if tie.Uses == 0 || cmp.Or(cmp.Compare(resolution, tie.Resolution), at.Compare(tie.At)) < 0 {
			tie.Resolution, tie.At = resolution, at
		}
		tie.Uses, tie.FFI = tie.Uses+1, tie.FFI || native
	}
	for _, edges := range g.written() {
		for i := range edges {
			e := &edges[i]
			isBetween := groups[e.file] != groups[g.nodes[e.To].file]
			if isBetween && e.Via <= FFI && e.Resolution <= sema.SoundPartial && !isOnlyNamed(g.Decl(e.To)) {
				add(g.Place(*e), g.file(e.To), e.Resolution, e.Via == FFI)
			}
		}
	}
	for _, f := range g.State.Files {
		for i := 0; f.Outline != nil && i < len(f.Outline.Includes); i++ {
			include := f.Outline.Includes[i]
			if target := g.State.File(include.Path); target != nil && !include.Inactive {
				add(f.Locate(include.Span), target, sema.Complete, false)
			}
		}
	}
	var sorted []Tie
	for _, key := range slices.SortedFunc(maps.Keys(ties), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		sorted = append(sorted, *ties[key])
	}
	return sorted
}

// isOnlyNamed reports whether a type has no definition in the workspace. Any header may say that such a type exists,
// so a use does not depend on the one that happens to stand for it.
func isOnlyNamed(d index.Decl) bool {
	return d.File.Language.Syntax().HasHeaders && d.Index != tree.NoDecl && d.Kind().IsType() && d.Is(mod.Forward)
}

// Cycles numbers, from one, the sets of groups that all reach one another. A group that is in none gets zero.
func Cycles(count int, ties []Tie) []int {
	forward, backward := make([][]int, count), make([][]int, count)
	for _, tie := range ties {
		forward[tie.From], backward[tie.To] = append(forward[tie.From], tie.To), append(backward[tie.To], tie.From)
	}
	// This is Kosaraju's algorithm: what finishes last going forward reaches only its own set going backward.
	var finished []int
	seen := make([]bool, count)
	for group := range count {
		finished = finish(forward, group, seen, finished)
	}
	clear(seen)
	cycles, number := make([]int, count), 0
	for _, group := range slices.Backward(finished) {
		if set := finish(backward, group, seen, nil); len(set) > 1 {
			number++
			for _, member := range set {
				cycles[member] = number
			}
		}
	}
	return cycles
}

// finish appends what a walk from a group newly reaches, each after all that it leads to.
func finish(next [][]int, group int, seen []bool, order []int) []int {
	if seen[group] {
		return order
	}
	seen[group] = true
	for _, other := range next[group] {
		order = finish(next, other, seen, order)
	}
	return append(order, group)
}
