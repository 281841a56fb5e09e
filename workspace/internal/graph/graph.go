// Package graph joins all the references of a workspace into one graph of what depends on what, and answers
// the questions that need the whole of it: what a change reaches, how calls connect, and what matters most.
package graph

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Node is an entity, a test that a class inherits, or a file, which stands for its code outside any declaration.
type Node int32

// None is no node.
const None Node = -1

// Via is the way in which one node depends on another.
type Via uint8

// The ways. The first are written references.
const (
	Call      = Via(sema.Call)
	Construct = Via(sema.Construct)
	Read      = Via(sema.Read)
	Write     = Via(sema.Write)
	TypeUse   = Via(sema.TypeUse)
	Import    = Via(sema.Import)
	Inherit   = Via(sema.Inherit)
)

// The ways that a reference alone does not tell.
const (
	Annotation = Inherit + 1 + iota // a Python type hint, which runs nothing
	FFI                             // an import from a native library, to the export
	Override                        // a member, to the one that it overrides
	Dispatch                        // a member, to one that overrides it
	Implicit                        // something, to code that it may run without naming it
	Fixture                         // a test, to what prepares it
)

func (v Via) String() string {
	if v <= Inherit {
		return sema.Use(v).String()
	}
	return [...]string{"type", "ffi", "override", "dispatch", "implicit", "fixture"}[v-Annotation]
}

// Edge says that From depends on To.
type Edge struct {
	From, To   Node
	file       int32
	offset     uint32
	Via        Via
	Resolution sema.Resolution // Unresolved when only the name matches
	Reason     sema.Doubt
}

// Graph is the graph of one State. It never changes, and is safe for concurrent use.
type Graph struct {
	State *index.State
	Tests []Test // by path and position

	files     []Node // by a file's number; the nodes of its declarations follow its own
	nodes     []node
	edges     []Edge             // by To
	starts    []int32            // by Node, where the edges to it begin
	undecided map[word][]Edge    // the uses that have no target, by what they name
	inherited map[Node]Test      // the tests that have nodes of their own
	damaged   []*index.File      // those in which a use may have been missed
	members   map[Node][]Node    // by owner
	cases     map[Node]bool      // the routines that are tests
	provided  map[Node]*fixtures // by class or file; under None, those of all files
}

type node struct {
	index.Decl
	entity Node   // the node that stands for this declaration
	owner  Node   // the type that it is a member of, or None
	hidden uint32 // a bit for each sema.Doubt about uses that no reference shows
}

type word struct {
	language tree.Language
	name     tree.Name
}

// Build resolves the whole workspace.
func Build(ctx context.Context, state *index.State) (*Graph, error) {
	g := &Graph{
		State: state, undecided: map[word][]Edge{}, inherited: map[Node]Test{}, members: map[Node][]Node{},
		cases: map[Node]bool{}, provided: map[Node]*fixtures{},
	}
	g.number()
	threads := state.Layout.Threads()
	parsed := slices.DeleteFunc(slices.Clone(state.Files), func(f *index.File) bool { return f.Outline == nil })
	if err := threads.For(ctx, len(parsed), func(i int) { g.join(parsed[i]) }); err != nil {
		return nil, err
	}
	for n := range g.entities {
		if owner := g.nodes[n].owner; owner != None {
			g.members[owner] = append(g.members[owner], n)
		}
	}
	g.findTests()
	readings, err := parallel.Map(ctx, threads, parsed, g.read)
	if err != nil {
		return nil, err
	}
	for _, r := range readings {
		if errors.Is(r.err, index.ErrOutdated) {
			return nil, r.err
		}
		if r.err != nil || r.file.Outline.Damaged() {
			g.damaged = append(g.damaged, r.file)
		}
		g.edges = append(g.edges, r.edges...)
		for _, use := range r.undecided {
			g.undecided[use.word] = append(g.undecided[use.word], use.Edge)
		}
	}
	if err := g.linkLibraries(parsed); err != nil {
		return nil, err
	}
	g.linkTests()
	g.sortEdges()
	return g, nil
}

func (g *Graph) number() {
	for _, f := range g.State.Files {
		top := Node(len(g.nodes))
		g.files, g.nodes = append(g.files, top), append(g.nodes, node{Decl: index.Decl{File: f, Index: tree.NoDecl}, entity: top, owner: None})
		for i := 0; f.Outline != nil && i < len(f.Outline.Decls); i++ {
			g.nodes = append(g.nodes, node{Decl: index.Decl{File: f, Index: int32(i)}, entity: top, owner: None})
		}
		if f.Language == tree.Python && f.Outline != nil {
			g.nodes = append(g.nodes, node{Decl: g.Decl(top), entity: g.scriptOf(f), owner: None})
		}
	}
}

// join finds the entity and the owner of each of a file's declarations. Should the resolver fail, the file stands for them.
func (g *Graph) join(f *index.File) {
	definitionOf := func(r *sema.Resolver, s sema.Symbol) Node {
		return g.slot(g.State.DeclOf(r.Definition(s)).Canonical())
	}
	_ = f.Ask(func(r *sema.Resolver) {
		for s := range f.Sema.Symbols() {
			n := &g.nodes[g.slot(g.State.DeclOf(s))]
			if owner := r.Owner(s); owner.Kind().IsType() {
				n.owner = definitionOf(r, owner)
			}
			switch {
			case s.Kind() == tree.Namespace || s.Kind() == tree.Module:
			case s.Name() != 0:
				n.entity = definitionOf(r, s)
			case n.owner != None:
				n.entity = n.owner
			}
		}
	})
}

func (g *Graph) slot(d index.Decl) Node { return g.files[d.File.Number] + 1 + Node(d.Index) }

// NodeOf returns the node that stands for a declaration, or for its file if its Index is tree.NoDecl.
func (g *Graph) NodeOf(d index.Decl) Node { return g.nodes[g.slot(d)].entity }

func (g *Graph) nodeOf(s sema.Symbol) Node {
	return g.NodeOf(index.Decl{File: g.State.FileOf(s.File), Index: s.Index})
}

// Decl returns the definition of a node. That of a file has the Index tree.NoDecl.
func (g *Graph) Decl(n Node) index.Decl { return g.nodes[n].Decl }

func (g *Graph) isFile(n Node) bool { return g.nodes[n].Index == tree.NoDecl }

func (g *Graph) symbol(n Node) sema.Symbol { return g.nodes[n].Symbol() }

func (g *Graph) kind(n Node) tree.Kind { return g.symbol(n).Kind() }

func (g *Graph) isTestCode(n Node) bool {
	return g.nodes[n].File.Test || !g.isFile(n) && g.nodes[n].IsTest()
}

// isCopy reports whether a node shares its declaration with another: an inherited test, or a Python file as a program.
func (g *Graph) isCopy(n Node) bool { return g.slot(g.nodes[n].Decl) != n }

// entities yields the nodes that stand for declarations.
func (g *Graph) entities(yield func(Node) bool) {
	for n := range Node(len(g.nodes)) {
		if g.nodes[n].entity == n && !g.isFile(n) && !g.isCopy(n) && !yield(n) {
			return
		}
	}
}

// Parts returns the node of a declaration, with the members of a type and all that is in a namespace or module.
func (g *Graph) Parts(d index.Decl) []Node {
	n := g.NodeOf(d)
	all := []Node{n}
	if g.isFile(n) {
		prefix := d.QualifiedName() + d.File.Language.Separator()
		for inner := range g.entities {
			if other := g.Decl(inner); other.File.Language == d.File.Language && strings.HasPrefix(other.QualifiedName(), prefix) {
				all = append(all, inner)
			}
		}
		return all
	}
	for i := 0; i < len(all); i++ {
		// Only a circle of owners could lead back to the start.
		all = append(all, slices.DeleteFunc(slices.Clone(g.members[all[i]]), func(member Node) bool { return member == n })...)
	}
	return all
}

// Place returns where an edge is written.
func (g *Graph) Place(e Edge) index.Place {
	return index.Place{File: g.State.Files[e.file], Span: tree.Span{Start: e.offset, End: e.offset}}
}

func (e Edge) at(place index.Place) Edge {
	e.file, e.offset = int32(place.File.Number), place.Start
	return e
}

// implied returns an edge that no name shows, cited at a declaration.
func (g *Graph) implied(from, to Node, via Via, reason sema.Doubt, cited Node) Edge {
	e := Edge{From: from, To: to, Via: via, Reason: reason}
	if reason != sema.NoDoubt {
		e.Resolution = sema.SoundPartial
	}
	return e.at(g.State.PlaceOf(g.symbol(cited)))
}

// linkLibraries joins each import from a native library to its export.
func (g *Graph) linkLibraries(parsed []*index.File) error {
	if len(parsed) == 0 {
		return nil
	}
	return parsed[0].Ask(func(r *sema.Resolver) {
		for _, link := range r.Links() {
			for _, export := range link.Exports {
				e := Edge{From: g.nodeOf(link.Import.Symbol), To: g.nodeOf(export.Symbol), Via: FFI, Resolution: link.Resolution, Reason: link.Reason}
				g.edges = append(g.edges, e.at(g.State.FileOf(link.Import.Symbol.File).Locate(link.Import.Span)))
			}
		}
	})
}

func (g *Graph) sortEdges() {
	g.starts = make([]int32, len(g.nodes)+1)
	for _, e := range g.edges {
		g.starts[e.To+1]++
	}
	for n := range g.nodes {
		g.starts[n+1] += g.starts[n]
	}
	sorted, next := make([]Edge, len(g.edges)), slices.Clone(g.starts)
	for _, e := range g.edges {
		sorted[next[e.To]] = e
		next[e.To]++
	}
	g.edges = sorted
}

func (g *Graph) edgesTo(n Node) []Edge { return g.edges[g.starts[n]:g.starts[n+1]] }

// distinct keeps, of the edges that join the same nodes in the same way, the first of the surest.
func distinct(edges []Edge) []Edge {
	slices.SortStableFunc(edges, func(a, b Edge) int {
		if a.From != b.From {
			return int(a.From - b.From)
		}
		return cmp.Or(int(a.To-b.To), int(a.Via)-int(b.Via), int(a.Resolution)-int(b.Resolution))
	})
	return slices.Clone(slices.CompactFunc(edges, func(a, b Edge) bool { return a.From == b.From && a.To == b.To && a.Via == b.Via }))
}
