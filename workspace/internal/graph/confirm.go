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

// flow is the part of the graph that leads to some roots, turned to run from the tests. It has a stop for each node
// in that, and a hub for each bundle of leads and for the calls of each base member.
type flow struct {
	*Graph
	stops   map[Node]stop
	hubs    map[any]stop
	out     [][]passage // by stop
	guarded [][]passage // by the stop that they need
	pending []Node
	roots   stop   // they are the stops before this one
	isSure  []bool // by stop: any test that gets there goes on to a root

	hasRegistrations bool
	// isStrict leaves out the faintest ways, which are worth a test's time only if no other leads to one.
	isStrict bool
}

type stop int32

const nowhere stop = -1

// passage is an edge that a test can take only if it also reaches the type that it needs, if any.
type passage struct {
	from, to, needs stop
	registers       bool // it is closed to the tests that make requests
	isKept          bool
	isDeferred      bool // To is handed on, to be run later if at all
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
	refuted := g.flowTo(roots, true).refute(doubtful)
	isLeft := func(reached Reached) bool { return g.cases[reached.Node] && !refuted[reached.Node] }
	if !slices.ContainsFunc(all, isLeft) {
		return g.flowTo(roots, false).refute(doubtful)
	}
	return refuted
}

func (f *flow) refute(doubtful []Node) map[Node]bool {
	var makesRequests map[Node]bool
	if f.hasRegistrations {
		makesRequests = f.requesters()
	}
	f.isSure = f.leadToRoots(func(p passage) bool { return p.needs == nowhere && !p.registers })
	isSure := func(test Node) bool {
		at, isKnown := f.stops[test]
		return isKnown && f.isSure[at]
	}
	refuted := map[Node]bool{}
	for tests := range slices.Chunk(slices.DeleteFunc(slices.Clone(doubtful), isSure), 64) {
		if !f.goesOn() {
			break
		}
		arrived := f.run(tests, makesRequests)
		for i, test := range tests {
			refuted[test] = arrived&(1<<i) == 0
		}
	}
	return refuted
}

func (g *Graph) flowTo(roots []Root, isStrict bool) *flow {
	f := &flow{Graph: g, stops: map[Node]stop{}, hubs: map[any]stop{}, isStrict: isStrict}
	for _, root := range roots {
		f.visit(root.Node)
	}
	f.roots = stop(len(f.pending))
	for i, described := 0, 0; i < len(f.pending) && g.goesOn(); i++ {
		if i == described {
			g.describeAll(f.pending[i:])
			described = len(f.pending)
		}
		f.addPassagesTo(f.pending[i], i < int(f.roots))
	}
	if isStrict {
		f.closeKept()
	}
	return f
}

func (f *flow) addPassagesTo(n Node, isRoot bool) {
	addAll := func(edges []Edge) {
		for _, e := range edges {
			if needs := f.neededBy(e, n); f.carriesChange(e, isRoot) && (!f.isStrict || !isFaint(e, needs)) {
				f.addEdge(e, f.stops[n], needs)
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
					f.addEdge(e, hub, None)
				}
			}
		}
	}
	for _, b := range f.bundlesFor(in.target) {
		if !slices.ContainsFunc(b.leads, func(l lead) bool { return in.target.Admits(l.pattern) }) {
			continue
		}
		if hub, isNew := f.hub(b, n); isNew {
			for _, l := range b.leads {
				f.addEdge(l.Edge, hub, None)
			}
		}
	}
}

// isFaint reports whether an edge is to one of the many members of an object that is handed to outside code,
// or from a string that has nothing but its spelling in common with the target.
func isFaint(e Edge, needs Node) bool {
	return e.way.IsOpen() && (e.Reason == sema.UsedOutside || e.Reason == sema.NamedInString && needs == None)
}

// isHook reports whether a member is one that a duck-typed language or its tools may call on any object,
// as __repr__ is. The uses that the workspace is seen to make of it are edges.
func (g *Graph) isHook(n Node) bool {
	s := g.symbol(n)
	isSpecial := strings.HasPrefix(s.Text(), "_") && strings.HasSuffix(s.Text(), "_")
	return isSpecial && s.Kind() == tree.Method && sema.TraitsOf(s.File.Language()).DuckTyped
}

// closeKept lets a module's import run what makes the value of a variable, but not what that value only holds.
func (f *flow) closeKept() {
	runsRoot := f.leadToRoots(func(p passage) bool { return !p.isDeferred })
	isClosed := func(p passage) bool { return p.isKept && !runsRoot[p.to] }
	for n := range f.out {
		f.out[n], f.guarded[n] = slices.DeleteFunc(f.out[n], isClosed), slices.DeleteFunc(f.guarded[n], isClosed)
	}
}

// leadToRoots marks the stops from which some passages alone lead to a root.
func (f *flow) leadToRoots(isOpen func(passage) bool) []bool {
	before := make([][]stop, len(f.out))
	for _, passages := range f.out {
		for _, p := range passages {
			if isOpen(p) {
				before[p.to] = append(before[p.to], p.from)
			}
		}
	}
	leads := make([]bool, len(f.out))
	var pending []stop
	for root := range f.roots {
		pending = append(pending, root)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if n := pending[0]; !leads[n] {
			leads[n] = true
			pending = append(pending, before[n]...)
		}
	}
	return leads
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

func (f *flow) newStop() stop {
	f.out, f.guarded = append(f.out, nil), append(f.guarded, nil)
	return stop(len(f.out) - 1)
}

func (f *flow) visit(n Node) stop {
	if n == None {
		return nowhere
	}
	at, isKnown := f.stops[n]
	if !isKnown {
		at = f.newStop()
		f.stops[n], f.pending = at, append(f.pending, n)
	}
	return at
}

func (f *flow) addEdge(e Edge, to stop, needs Node) {
	isDeferred := e.way.IsOpen() || e.Via == Implicit && slices.Contains(openDoubts[via.Value:], e.Reason)
	f.hasRegistrations = f.hasRegistrations || e.registers
	f.add(passage{f.visit(e.From), to, f.visit(needs), e.registers, e.isKept, isDeferred})
}

func (f *flow) add(p passage) {
	f.out[p.from] = append(f.out[p.from], p)
	if p.needs != nowhere {
		f.guarded[p.needs] = append(f.guarded[p.needs], p)
	}
}

// hub returns the hub that has a key, and leads it to a member.
func (f *flow) hub(key any, member Node) (hub stop, isNew bool) {
	hub, isKnown := f.hubs[key]
	if !isKnown {
		hub = f.newStop()
		f.hubs[key] = hub
	}
	f.add(passage{from: hub, to: f.stops[member], needs: f.visit(f.typeNeeded(member))})
	return hub, !isKnown
}

// run passes each test's bit on to all that it reaches, and returns those that get to a root.
func (f *flow) run(tests []Node, makesRequests map[Node]bool) (arrived uint64) {
	bits, isQueued := make([]uint64, len(f.out)), make([]bool, len(f.out))
	var requesting uint64
	var queue []stop
	for i, test := range tests {
		if at, isKnown := f.stops[test]; isKnown {
			bits[at], queue = 1<<i, append(queue, at)
		}
		if makesRequests[test] {
			requesting |= 1 << i
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		isQueued[at] = false
		if f.isSure[at] {
			arrived |= bits[at]
		}
		for _, passages := range [...][]passage{f.out[at], f.guarded[at]} {
			for _, p := range passages {
				fresh := p.passing(bits, requesting) &^ arrived
				bits[p.to] |= fresh
				if fresh != 0 && !isQueued[p.to] {
					isQueued[p.to], queue = true, append(queue, p.to)
				}
			}
		}
	}
	return arrived
}

// passing returns the bits that a passage lets through, and that are new at its end.
func (p passage) passing(bits []uint64, requesting uint64) uint64 {
	fresh := bits[p.from] &^ bits[p.to]
	if p.needs != nowhere {
		fresh &= bits[p.needs]
	}
	if p.registers {
		fresh &^= requesting
	}
	return fresh
}
