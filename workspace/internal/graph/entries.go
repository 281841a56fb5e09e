package graph

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// EntryPoints returns where programs start, and the exports that other languages call: the product's own first,
// and then those that set more code in motion.
func (g *Graph) EntryPoints() (entries []Node) {
	type weight struct {
		standing float64
		entry    sema.Entry
	}
	weights := map[Node]weight{}
	for _, f := range g.State.Files {
		for n, entry := range g.entriesIn(f) {
			entries = append(entries, n)
			weights[n] = weight{WeightOf(f), entry}
		}
	}
	slices.Sort(entries)
	reach := make([]int, len(g.State.Files))
	for _, e := range g.edges {
		if e.Via <= Inherit && g.nodes[e.To].File.Number != int(e.file) {
			reach[e.file]++
		}
	}
	slices.SortStableFunc(entries, func(a, b Node) int {
		return cmp.Or(
			cmp.Compare(weights[b].standing, weights[a].standing),
			cmp.Compare(weights[b].entry, weights[a].entry),
			cmp.Compare(reach[g.nodes[b].File.Number], reach[g.nodes[a].File.Number]),
		)
	})
	return entries
}

func (g *Graph) entriesIn(f *index.File) map[Node]sema.Entry {
	if f.Outline == nil || f.Test {
		return nil
	}
	entries := map[Node]sema.Entry{}
	_ = f.Ask(func(r *sema.Resolver) {
		for n := g.files[f.Number]; n < g.scriptOf(f); n++ {
			entry := r.Entry(g.symbol(n))
			if slices.ContainsFunc(g.edgesTo(n), func(e Edge) bool { return e.Via == FFI }) {
				entry = sema.Main
			}
			if entry > sema.Helper && g.nodes[n].entity == n && !g.isTestCode(n) && !g.symbol(n).Decl().Inactive {
				entries[n] = entry
			}
		}
	})
	return entries
}
