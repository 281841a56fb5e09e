package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema"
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
	reach, isImported := make([]int, len(g.State.Files)), map[Node]bool{}
	for _, edges := range g.written() {
		for i := range edges {
			if e := &edges[i]; e.Via == FFI {
				isImported[e.To] = true
			} else if e.Via <= Inherit && g.nodes[e.To].file != e.file {
				reach[e.file]++
			}
		}
	}
	kinds := map[Node]EntryKind{}
	for n := range isImported {
		kinds[n] = Export
	}
	for i := range g.records {
		for _, e := range g.records[i].entries {
			if !isImported[e.node] || e.kind < Export {
				kinds[e.node] = e.kind
			}
		}
	}
	for _, n := range slices.Sorted(maps.Keys(kinds)) {
		if g.nodes[n].entity == n && !g.isTestCode(n) && !g.symbol(n).Decl().Inactive {
			entries = append(entries, EntryPoint{n, kinds[n], g.WeightOf(g.file(n))})
		}
	}
	slices.SortStableFunc(entries, func(a, b EntryPoint) int {
		return cmp.Or(
			cmp.Compare(b.Standing, a.Standing),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(reach[g.nodes[b.Node].file], reach[g.nodes[a.Node].file]),
		)
	})
	return entries
}

// entry is a node at which its language says that a program starts.
type entry struct {
	node Node
	kind EntryKind
}

func (r *reading) findEntries(resolver *sema.Resolver) {
	for n := r.first; n < r.scriptOf(r.file) && !r.file.Test; n++ {
		switch found := resolver.Entry(r.symbol(n)); {
		case found == sema.Main:
			r.entries = append(r.entries, entry{n, Program})
		case found > sema.Helper:
			r.entries = append(r.entries, entry{n, Script})
		}
	}
}
