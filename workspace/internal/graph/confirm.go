package graph

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema"
)

// A call that only may arrive at a member cannot do so in a test that never meets the member's type.
// This is rapid type analysis, done for 64 tests at a time with a bit for each.

// flow is the part of the graph that leads to some roots, turned to run from the tests.
// Beyond the graph's nodes it has one for each name that undecided uses share.
type flow struct {
	*Graph
	out     [][]passage // by Node
	guarded [][]passage // by the type that they need
	seen    []bool
	pending []Node
	hubs    map[namesake]Node
}

// passage is an edge that a test can take only if it also reaches the type that it needs, if any.
type passage struct{ from, to, needs Node }

// confirm leaves out the tests that are not proven, and that reach no root by the passages open to them.
func (g *Graph) confirm(all []Reached, roots []Root) []Reached {
	var doubtful []Node
	for _, reached := range all {
		if g.cases[reached.Node] && reached.Resolution != sema.Complete {
			doubtful = append(doubtful, reached.Node)
		}
	}
	if len(doubtful) == 0 {
		return all
	}
	f, refuted := g.flowTo(roots), map[Node]bool{}
	bits := make([]uint64, len(f.out))
	for tests := range slices.Chunk(doubtful, 64) {
		clear(bits)
		f.run(tests, bits)
		var arrived uint64
		for _, root := range roots {
			arrived |= bits[root.Node]
		}
		for i, test := range tests {
			refuted[test] = arrived&(1<<i) == 0
		}
	}
	return slices.DeleteFunc(all, func(reached Reached) bool { return refuted[reached.Node] })
}

func (g *Graph) flowTo(roots []Root) *flow {
	count := len(g.nodes)
	f := &flow{Graph: g, out: make([][]passage, count), guarded: make([][]passage, count), seen: make([]bool, count), hubs: map[namesake]Node{}}
	for _, root := range roots {
		f.visit(root.Node)
	}
	for i, rootCount := 0, len(f.pending); i < len(f.pending); i++ {
		n := f.pending[i]
		for _, e := range g.edgesTo(n) {
			if e.Via == Dispatch {
				f.add(passage{e.From, n, g.typeNeeded(n)})
			} else if g.carriesChange(e, i < rootCount) {
				f.add(passage{e.From, n, None})
			}
		}
		if name, found := g.namesakeOf(n); found {
			f.add(passage{f.hub(name), n, g.typeNeeded(n)})
		}
	}
	return f
}

// typeNeeded returns a member's type, unless no other product code names that, so that reflection may be what makes one.
func (g *Graph) typeNeeded(member Node) Node {
	owner := g.nodes[member].owner
	if owner != None && slices.ContainsFunc(g.edgesTo(owner), func(e Edge) bool {
		return g.carriesChange(e, false) && g.nodes[e.From].owner != owner && !g.isTestCode(e.From)
	}) {
		return owner
	}
	return None
}

func (f *flow) visit(n Node) {
	if int(n) < len(f.seen) && !f.seen[n] {
		f.seen[n], f.pending = true, append(f.pending, n)
	}
}

func (f *flow) add(p passage) {
	f.out[p.from] = append(f.out[p.from], p)
	if f.visit(p.from); p.needs != None {
		f.guarded[p.needs] = append(f.guarded[p.needs], p)
		f.visit(p.needs)
	}
}

func (f *flow) hub(name namesake) Node {
	hub, known := f.hubs[name]
	if !known {
		hub = Node(len(f.out))
		f.hubs[name], f.out, f.guarded = hub, append(f.out, nil), append(f.guarded, nil)
		for e := range f.undecidedUses(name) {
			f.add(passage{e.From, hub, None})
		}
	}
	return hub
}

// run sets each test's bit in all that it reaches.
func (f *flow) run(tests []Node, bits []uint64) {
	queue, queued := slices.Clone(tests), map[Node]bool{}
	for i, test := range tests {
		bits[test] = 1 << i
	}
	for ; len(queue) > 0; queue = queue[1:] {
		delete(queued, queue[0])
		for _, passages := range [...][]passage{f.out[queue[0]], f.guarded[queue[0]]} {
			for _, p := range passages {
				fresh := bits[p.from] &^ bits[p.to]
				if p.needs != None {
					fresh &= bits[p.needs]
				}
				if bits[p.to] |= fresh; fresh != 0 && !queued[p.to] {
					queued[p.to], queue = true, append(queue, p.to)
				}
			}
		}
	}
}
