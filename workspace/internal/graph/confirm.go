package graph

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// A call that only may arrive at a member cannot do so in a test that never meets the member's type.
// This is rapid type analysis, done for 64 tests at a time with a bit for each.

// flow is the part of the graph that leads to some roots, turned to run from the tests.
// Beyond the graph's nodes it has a hub for the leads of each name, and for the calls of each base member.
type flow struct {
	*Graph
	out           [][]passage // by Node
	guarded       [][]passage // by the type that they need
	seen          []bool
	pending       []Node
	hubs          map[any]Node
	makesRequests map[Node]bool

	bits     []uint64 // by Node, the tests of one run that have got there
	isQueued []bool
	// isStrict leaves out the faintest ways, which are worth a test's time only if no other leads to one.
	isStrict bool
}

// passage is an edge that a test can take only if it also reaches the type that it needs, if any.
type passage struct {
	from, to, needs Node
	registers       bool // it is closed to the tests that make requests
	isKept          bool
	isDeferred      bool // To is handed on, to be run later if at all
}

func passageOf(e Edge, to, needs Node) passage {
	isDeferred := e.way.IsOpen() || e.Via == Implicit && slices.Contains(openDoubts[via.Value:], e.Reason)
	return passage{e.From, to, needs, e.registers, e.isKept, isDeferred}
}

// refute returns the tests that are not proven, and that reach no root by the passages open to them.
func (g *Graph) refute(all []Reached, roots []Root) map[Node]bool {
	var doubtful []Node
	for _, reached := range all {
		if g.cases[reached.Node] && reached.Resolution != sema.Complete && reached.Distance > 1 {
			doubtful = append(doubtful, reached.Node)
		}
	}
	if len(doubtful) == 0 {
		return nil
	}
	refuted := g.flowTo(roots, true).refute(doubtful, roots)
	isLeft := func(reached Reached) bool { return g.cases[reached.Node] && !refuted[reached.Node] }
	if !slices.ContainsFunc(all, isLeft) {
		return g.flowTo(roots, false).refute(doubtful, roots)
	}
	return refuted
}

func (f *flow) refute(doubtful []Node, roots []Root) map[Node]bool {
	refuted := map[Node]bool{}
	isRoot := make([]bool, len(f.out))
	for _, root := range roots {
		isRoot[root.Node] = true
	}
	for tests := range slices.Chunk(doubtful, 64) {
		arrived := f.run(tests, isRoot)
		for i, test := range tests {
			refuted[test] = arrived&(1<<i) == 0
		}
	}
	return refuted
}

func (g *Graph) flowTo(roots []Root, isStrict bool) *flow {
	count := len(g.nodes)
	f := &flow{
		Graph: g, out: make([][]passage, count), guarded: make([][]passage, count), seen: make([]bool, count),
		hubs: map[any]Node{}, makesRequests: g.requesters(), isStrict: isStrict,
	}
	for _, root := range roots {
		f.visit(root.Node)
	}
	for i, rootCount := 0, len(f.pending); i < len(f.pending); i++ {
		f.addPassagesTo(f.pending[i], i < rootCount)
	}
	if isStrict {
		f.closeKept(roots)
	}
	f.bits, f.isQueued = make([]uint64, len(f.out)), make([]bool, len(f.out))
	return f
}

func (f *flow) addPassagesTo(n Node, isRoot bool) {
	addAll := func(edges []Edge) {
		for _, e := range edges {
			if f.carriesChange(e, isRoot) {
				f.add(passageOf(e, n, f.neededBy(e, n)))
			}
		}
	}
	addAll(f.edgesTo(n))
	in := f.inletOf(n)
	if in.target == nil {
		return
	}
	if isRoot || !f.isStrict || !f.isHook(n) {
		addAll(in.holders)
	}
	for _, proxy := range in.target.Proxies[1:] {
		other := f.nodeOf(proxy.Symbol)
		if proxy.Via != via.Dispatch {
			addAll(slices.DeleteFunc(slices.Clone(f.edgesTo(other)), func(e Edge) bool { return !proxy.Passes(e.way) }))
		} else if hub, isNew := f.hub(other, n); isNew {
			for _, e := range f.edgesTo(other) {
				if !isStatic(e) {
					f.add(passageOf(e, hub, None))
				}
			}
		}
	}
	for _, name := range wordsOf(in.target) {
		if !slices.ContainsFunc(f.leadsOf(name), func(l lead) bool { return in.target.Admits(l.pattern) }) {
			continue
		}
		if hub, isNew := f.hub(name, n); isNew {
			for _, l := range f.leadsOf(name) {
				f.add(passageOf(l.Edge, hub, None))
			}
		}
	}
}

// isHook reports whether a member is one that a duck-typed language or its tools may call on any object,
// as __repr__ is. The uses that the workspace is seen to make of it are edges.
func (g *Graph) isHook(n Node) bool {
	s := g.symbol(n)
	isSpecial := strings.HasPrefix(s.Text(), "_") && strings.HasSuffix(s.Text(), "_")
	return isSpecial && s.Kind() == tree.Method && sema.TraitsOf(s.File.Language()).DuckTyped
}

// closeKept lets a module's import run what makes the value of a variable, but not what that value only holds.
func (f *flow) closeKept(roots []Root) {
	callers := make([][]Node, len(f.out))
	for _, passages := range f.out {
		for _, p := range passages {
			if !p.isDeferred {
				callers[p.to] = append(callers[p.to], p.from)
			}
		}
	}
	runsRoot := make([]bool, len(f.out))
	var pending []Node
	for _, root := range roots {
		pending = append(pending, root.Node)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if n := pending[0]; !runsRoot[n] {
			runsRoot[n] = true
			pending = append(pending, callers[n]...)
		}
	}
	isClosed := func(p passage) bool { return p.isKept && !runsRoot[p.to] }
	for n := range f.out {
		f.out[n], f.guarded[n] = slices.DeleteFunc(f.out[n], isClosed), slices.DeleteFunc(f.guarded[n], isClosed)
	}
}

// neededBy returns what a test must meet in order to take an edge whose target is chosen at run time.
func (g *Graph) neededBy(e Edge, to Node) Node {
	isChosen := e.Reason == sema.NamedInString || e.Reason == sema.Dynamic || e.Reason == sema.Dispatch
	// A container gives a service only to the tests that register it.
	if isChosen && e.Via == Construct && e.way == via.Name && g.kind(to).IsType() {
		return to
	}
	if !isChosen || e.Via == Request || g.isLoadedByName[to] || g.isFile(to) || g.kind(to).IsType() {
		return None
	}
	return g.typeNeeded(to)
}

// typeNeeded returns a member's type or a function's module, unless that can be had where no edge shows it.
func (g *Graph) typeNeeded(member Node) Node {
	owner := g.nodes[member].owner
	if s := g.symbol(member); s.Parent().IsFile() && sema.TraitsOf(s.File.Language()).RunsOnImport {
		owner = g.nodeOf(s.Parent())
	}
	if owner == None || len(g.inletOf(owner).doubts) > 0 && !g.isLoadedByName[owner] {
		return None
	}
	isNamed := slices.ContainsFunc(g.edgesTo(owner), func(e Edge) bool {
		return g.carriesChange(e, false) && g.nodes[e.From].owner != owner
	})
	if !isNamed {
		return None
	}
	return owner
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

// hub returns the hub that has a key, and leads it to a member.
func (f *flow) hub(key any, member Node) (hub Node, isNew bool) {
	hub, known := f.hubs[key]
	if !known {
		hub = Node(len(f.out))
		f.hubs[key] = hub
		f.out, f.guarded = append(f.out, nil), append(f.guarded, nil)
	}
	f.add(passage{from: hub, to: member, needs: f.typeNeeded(member)})
	return hub, !known
}

// run passes each test's bit on to all that it reaches, and returns those that get to a root.
func (f *flow) run(tests []Node, isRoot []bool) (arrived uint64) {
	clear(f.bits)
	var requesting uint64
	for i, test := range tests {
		f.bits[test] = 1 << i
		if f.makesRequests[test] {
			requesting |= 1 << i
		}
	}
	queue := append(f.pending[:0], tests...)
	for next := 0; next < len(queue); next++ {
		n := queue[next]
		f.isQueued[n] = false
		if isRoot[n] {
			arrived |= f.bits[n]
		}
		for _, passages := range [...][]passage{f.out[n], f.guarded[n]} {
			for _, p := range passages {
				fresh := f.passing(p, requesting) &^ arrived
				f.bits[p.to] |= fresh
				if fresh != 0 && !f.isQueued[p.to] {
					f.isQueued[p.to], queue = true, append(queue, p.to)
				}
			}
		}
	}
	f.pending = queue
	return arrived
}

// passing returns the bits that a passage lets through, and that are new at its end.
func (f *flow) passing(p passage, requesting uint64) uint64 {
	fresh := f.bits[p.from] &^ f.bits[p.to]
	if p.needs != None {
		fresh &= f.bits[p.needs]
	}
	if p.registers {
		fresh &^= requesting
	}
	return fresh
}
