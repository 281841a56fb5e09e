package workspace

import (
	"context"
	"slices"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
)

// Unused is the answer of View.Unused.
type Unused struct {
	Items List[Symbol]
	// Doubts say where code could not be read. Nothing in its language is listed then.
	Doubts []Doubt
}

// Unused lists the types, routines and constants that no live code can reach, by path and position. Entry points,
// tests and whatever has an open way or a lead are live, and so is a library's public API unless public is set.
// The members of a listed type are not listed again.
func (v *View) Unused(ctx context.Context, public bool, filter Filter) (Unused, error) {
	s, err := v.compile(filter)
	if err != nil {
		return Unused{}, err
	}
	g, err := v.graphs.Open(ctx)
	if err != nil {
		return Unused{}, err
	}
	defer g.Close()
	nodes, gaps := g.Unused(public)
	nodes = slices.DeleteFunc(nodes, func(n graph.Node) bool { return !s.keepsDecl(g.Decl(n)) })
	var doubts verdict
	doubts.add(gaps...)
	unused := Unused{Items: listOf(nodes, func(n graph.Node) Symbol { return symbolRecord(g.Decl(n)) })}
	_, _, unused.Doubts = doubts.result()
	return unused, g.Err()
}
