package core

import "github.com/codinglanguage-mapper/mapper/frontend/tree"

// maxDepth bounds memoised computations within one another. A rule that recurses through memos cannot overflow
// the stack.
const maxDepth = 2500

// guard keeps answers independent of the order of questions.
//
// A computation that meets itself gets the zero value, which must mean "unknown". What is computed from such
// a cut depends on where the cycle was entered, so it is tainted, and is reused only within the same question.
// A computation that asks directly for itself is cut at the same place every time, and stays clean.
// Tainted results cost time, so rules should avoid cycles that the language does not really have.
type guard struct {
	question uint32
	depth    int16
	tainted  bool
	assumed  Doubt   // the greatest that the computation under way rests on
	read     *bodies // that it has looked into
}

// Assume notes that what is being worked out rests on something that need not hold when the program runs, or in
// another build. The answer keeps its resolution, but does not rule out the other entities of its name.
// Memos pass the note on to all that uses their value.
func (g *guard) Assume(doubt Doubt) { g.assumed = max(g.assumed, doubt) }

// Assumed returns what the current question has assumed.
func (g *guard) Assumed() Doubt { return g.assumed }

type entry[V any] struct {
	value    V
	state    int16 // absent, done, or the depth of the computation under way
	assumed  Doubt
	read     *bodies
	question uint32 // the only question for which a tainted value holds
}

const (
	absent = 0
	done   = -1
)

// recall reports whether e answers for now.
func recall[V any](g *guard, e *entry[V]) bool {
	switch {
	case e.state == done && e.question == 0:
		g.Assume(e.assumed)
		g.read = g.read.with(e.read)
		return true
	case e.state > 0:
		g.tainted = g.tainted || e.state != g.depth
		return true
	case e.state == done && e.question == g.question:
		g.Assume(e.assumed)
		g.read = g.read.with(e.read)
		g.tainted = true
		return true
	}
	*e = entry[V]{}
	if g.depth >= maxDepth {
		g.tainted = true
		return true
	}
	return false
}

func compute[V any](g *guard, work func() V) entry[V] {
	outer := *g
	g.depth++
	g.tainted = false
	g.assumed = NoDoubt
	g.read = nil
	result := entry[V]{value: work(), state: done}
	result.assumed, result.read = g.assumed, g.read
	if g.tainted {
		result.question = g.question
	}
	g.depth--
	g.tainted = g.tainted || outer.tainted
	g.Assume(outer.assumed)
	g.read = outer.read.with(g.read)
	return result
}

// Memo remembers a value for each key, as long as its Resolver lives. The zero Memo is ready for use.
type Memo[K comparable, V any] struct{ entries map[K]entry[V] }

// Get returns the value for key, from work if it is not known yet, or the zero value in a cycle.
func (m *Memo[K, V]) Get(r *Resolver, key K, work func() V) V {
	if known := m.entries[key]; recall(&r.guard, &known) {
		return known.value
	}
	if m.entries == nil {
		m.entries = map[K]entry[V]{}
	}
	m.entries[key] = entry[V]{state: r.depth + 1}
	result := compute(&r.guard, work)
	m.entries[key] = result
	return result.value
}

// Shed drops the values once they are many, if no computation is under way. It suits those that are cheap to get again.
func (m *Memo[K, V]) Shed(r *Resolver) {
	const many = 1 << 13
	if len(m.entries) > many && r.depth == 0 {
		clear(m.entries)
	}
}

// NodeMemo remembers a value for each node: those of outlines as long as its Resolver lives,
// and those of details until it forgets them.
type NodeMemo[V any] struct {
	outlines Memo[tree.Node, V]

	generation int
	slots      map[*tree.File][]int32 // by node: its place in entries, from 1
	room       []int32                // for the slots of each generation's first tree
	entries    []entry[V]
	lastTree   *tree.File
	lastSlots  []int32
}

// Get is Memo.Get for a node.
func (m *NodeMemo[V]) Get(r *Resolver, n tree.Node, work func() V) (value V) {
	if !n.Exists() {
		return value
	}
	if t := n.File(); t != m.lastTree || m.generation != r.generation {
		if !t.Detailed || r.FileOf(n).Outside {
			return m.outlines.Get(r, n, work)
		}
		m.turnTo(t, r.generation)
	}
	slot := &m.lastSlots[n.Index()]
	if *slot == absent {
		m.entries = append(m.entries, entry[V]{})
		*slot = int32(len(m.entries))
	}
	at := *slot - 1
	if known := &m.entries[at]; recall(&r.guard, known) {
		return known.value
	}
	m.entries[at].state = r.depth + 1
	result := compute(&r.guard, work)
	m.entries[at] = result
	return result.value
}

// Shed is Memo.Shed for the nodes of outlines.
func (m *NodeMemo[V]) Shed(r *Resolver) { m.outlines.Shed(r) }

func (m *NodeMemo[V]) turnTo(t *tree.File, generation int) {
	if m.slots == nil || m.generation != generation {
		clear(m.entries)
		m.room = append(m.room[:0], make([]int32, len(t.Nodes))...)
		m.generation, m.slots, m.entries = generation, map[*tree.File][]int32{t: m.room}, m.entries[:0]
	}
	if m.slots[t] == nil {
		m.slots[t] = make([]int32, len(t.Nodes))
	}
	m.lastTree, m.lastSlots = t, m.slots[t]
}

// Deeper runs work one level down, for recursion that passes through no memo. Past the bound it gives the zero value.
func Deeper[V any](r *Resolver, work func() V) (value V) {
	if r.depth >= maxDepth {
		r.tainted = true
		return value
	}
	r.depth++
	value = work()
	r.depth--
	return value
}

// Apart runs work as a question of its own. Work must not depend on any computation that is under way;
// its result is then the same whatever was asked before, and may be kept even if it met a cycle.
func Apart[V any](r *Resolver, work func() V) V {
	tainted := r.tainted
	r.question++
	value := work()
	r.question++
	r.tainted = tainted
	return value
}

// Regardless runs work whose assumptions do not bear on what is being worked out.
func Regardless[V any](r *Resolver, work func() V) V {
	assumed := r.assumed
	value := work()
	r.assumed = assumed
	return value
}
