package graph

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// EntryKind is the way in which an EntryPoint is entered.
type EntryKind uint8

// The kinds of entry point, the chief first.
const (
	Program EntryKind = iota
	Export            // another language calls it
	Script            // a module that can also be run
)

func (k EntryKind) String() string { return [...]string{"program", "export", "script"}[k] }

// EntryPoint is where a program starts, or another language calls in.
type EntryPoint struct {
	Node     Node
	Kind     EntryKind
	Standing float64 // the WeightOf its file
}

// EntryPoints returns the product's own first, then by kind, and then those that set more code in motion.
func (g *Graph) EntryPoints() (entries []EntryPoint) {
	for _, f := range g.State.Files {
		entries = append(entries, g.entriesIn(f)...)
	}
	reach := make([]int, len(g.State.Files))
	for _, e := range g.edges {
		if e.Via <= Inherit && g.nodes[e.To].File.Number != int(e.file) {
			reach[e.file]++
		}
	}
	slices.SortStableFunc(entries, func(a, b EntryPoint) int {
		return cmp.Or(
			cmp.Compare(b.Standing, a.Standing),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(reach[g.nodes[b.Node].File.Number], reach[g.nodes[a.Node].File.Number]),
		)
	})
	return entries
}

func (g *Graph) entriesIn(f *index.File) (entries []EntryPoint) {
	if f.Outline == nil || f.Test {
		return nil
	}
	_ = f.Ask(func(r *sema.Resolver) {
		for n := g.files[f.Number]; n < g.scriptOf(f); n++ {
			kind := Script
			switch entry := r.Entry(g.symbol(n)); {
			case entry == sema.Main:
				kind = Program
			case slices.ContainsFunc(g.edgesTo(n), func(e Edge) bool { return e.Via == FFI }):
				kind = Export
			case entry <= sema.Helper:
				continue
			}
			if g.nodes[n].entity == n && !g.isTestCode(n) && !g.symbol(n).Decl().Inactive {
				entries = append(entries, EntryPoint{n, kind, WeightOf(f)})
			}
		}
	})
	return entries
}
