// Package graph joins the references of a workspace into a graph of what depends on what, and answers the questions
// that need one: what a change reaches, how calls connect, and what matters most.
package graph

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Node is an entity, a test that a class inherits, or a file, which stands for its code outside any declaration.
type Node int32

// None is no node.
const None Node = -1

// Graph is the graph of one State for one question, on one goroutine. It resolves only the files that the question
// needs and that have no record yet. Once it is closed, only what describes a Node or an Edge may be asked.
type Graph struct {
	State *index.State
	Tests []Test // of the languages that a walk has entered

	ctx    context.Context
	err    error // the first in resolving, after which nothing more is resolved
	keeper *Keeper
	stage  uint64 // of the State, unless another question has made it forget
	*kept
	isChanged bool // since it was opened

	files   []Node // by a file's number; the nodes of its declarations follow its own
	nodes   []node
	byKey   map[uint64]*index.File
	parts   [tree.LanguageCount]part
	weights []float64               // by a file's number, or zero until it is asked for
	inlets  []atomic.Pointer[inlet] // by Node, each made when it is first needed

	// These know the languages that a walk has entered.
	testNames      map[Node]string // of the tests that have nodes of their own
	cases          map[Node]bool   // the routines that are tests
	served         map[Node]bool   // the handlers of routes and commands
	isLoadedByName map[Node]bool   // the entry points that some string names
	holdsRoutine   map[Node]bool   // the variables whose value hands one on
	unlisted       []Doubt         // about the files whose tests are not known
}

// node is a declaration, or a file if its index is tree.NoDecl.
type node struct {
	file, index int32
	join        // once its language is joined
}

func newGraph(ctx context.Context, state *index.State, keeper *Keeper) *Graph {
	g := &Graph{
		State: state, ctx: ctx, keeper: keeper, stage: state.Stage(),
		byKey:     make(map[uint64]*index.File, len(state.Files)),
		testNames: map[Node]string{}, cases: map[Node]bool{},
		served: map[Node]bool{}, holdsRoutine: map[Node]bool{}, isLoadedByName: map[Node]bool{},
	}
	g.number()
	g.kept = &kept{records: make([]record, len(state.Files))}
	g.setting, g.declared = state.Setting(), Node(len(g.nodes))
	return g
}

// Err returns what has kept some file from being resolved. If there is such an error, no answer holds.
func (g *Graph) Err() error { return g.err }

// goesOn reports whether the question is still asked, and can be answered.
func (g *Graph) goesOn() bool {
	g.err = cmp.Or(g.err, g.ctx.Err())
	return g.err == nil
}

func (g *Graph) number() {
	count := 0
	for _, f := range g.State.Files {
		if f.Outline != nil {
			count += len(f.Outline.Decls)
		}
	}
	g.nodes = make([]node, 0, count+count/8+2*len(g.State.Files))
	for _, f := range g.State.Files {
		top := Node(len(g.nodes))
		g.files, g.byKey[keyOf(f.Path)] = append(g.files, top), f
		g.parts[f.Language].files = append(g.parts[f.Language].files, f)
		whole := node{int32(f.Number), tree.NoDecl, join{top, None}}
		g.nodes = append(g.nodes, whole)
		for i := 0; f.Outline != nil && i < len(f.Outline.Decls); i++ {
			g.nodes = append(g.nodes, node{whole.file, int32(i), whole.join})
		}
		if f.Outline != nil {
			whole.entity = g.scriptOf(f)
			g.nodes = append(g.nodes, whole)
		}
	}
}

// scriptOf returns the node for the code that a file runs only as a program, or as a doc test.
func (g *Graph) scriptOf(f *index.File) Node {
	return g.files[f.Number] + 1 + Node(len(f.Outline.Decls))
}

func (g *Graph) slot(d index.Decl) Node { return g.files[d.File.Number] + 1 + Node(d.Index) }

func (g *Graph) slotOf(s sema.Symbol) Node {
	return g.slot(index.Decl{File: g.State.FileOf(s.File), Index: s.Index})
}

func (g *Graph) entityAt(slot Node) Node {
	g.joined(g.language(slot))
	return g.nodes[slot].entity
}

// NodeOf returns the node that stands for a declaration, or for its file if its Index is tree.NoDecl.
func (g *Graph) NodeOf(d index.Decl) Node { return g.entityAt(g.slot(d)) }

func (g *Graph) nodeOf(s sema.Symbol) Node { return g.entityAt(g.slotOf(s)) }

// Decl returns the definition of a node. That of a file has the Index tree.NoDecl.
func (g *Graph) Decl(n Node) index.Decl { return index.Decl{File: g.file(n), Index: g.nodes[n].index} }

func (g *Graph) file(n Node) *index.File { return g.State.Files[g.nodes[n].file] }

func (g *Graph) language(n Node) tree.Language { return g.file(n).Language }

func (g *Graph) isFile(n Node) bool { return g.nodes[n].index == tree.NoDecl }

func (g *Graph) symbol(n Node) sema.Symbol { return g.Decl(n).Symbol() }

func (g *Graph) kind(n Node) tree.Kind { return g.symbol(n).Kind() }

func (g *Graph) isTestCode(n Node) bool { return g.file(n).Test || !g.isFile(n) && g.Decl(n).IsTest() }

// isCopy reports whether a node shares its declaration with another: an inherited test, or a module as a program.
func (g *Graph) isCopy(n Node) bool { return g.files[g.nodes[n].file]+1+Node(g.nodes[n].index) != n }

// entities yields the nodes that stand for declarations, in the languages that are joined.
func (g *Graph) entities(yield func(Node) bool) {
	for n := range g.declared {
		if g.nodes[n].entity == n && !g.isFile(n) && !yield(n) {
			return
		}
	}
}

func (g *Graph) membersOf(owner Node) []Node { return g.joined(g.language(owner)).members().of(owner) }

// Parts returns the node of a declaration, with the members of a type and all that is in a namespace or module.
func (g *Graph) Parts(d index.Decl) []Node {
	n := g.NodeOf(d)
	all := []Node{n}
	if g.isFile(n) {
		prefix := d.QualifiedName() + d.File.Language.Separator()
		for inner := range g.entities {
			if g.language(inner) == d.File.Language && strings.HasPrefix(g.Decl(inner).QualifiedName(), prefix) {
				all = append(all, inner)
			}
		}
		return all
	}
	for i := 0; i < len(all); i++ {
		// Only a circle of owners could lead back to the start.
		isStart := func(member Node) bool { return member == n }
		all = append(all, slices.DeleteFunc(slices.Clone(g.membersOf(all[i])), isStart)...)
	}
	return all
}
