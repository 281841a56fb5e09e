package graph

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// inlet is what the account of uses says about the ways to one node, beyond the edges that name it.
type inlet struct {
	target  *uses.Target // nil for a file, and for a test that a class inherits
	holders []Edge       // from the types and variables whose users may run it
	doubts  []Doubt      // about its ways that lie in no tree
	// isReachedUnseen says that one of those can be taken though no code in the workspace uses its type.
	isReachedUnseen bool
}

func (g *Graph) inletOf(n Node) *inlet {
	if g.isFile(n) || g.isCopy(n) {
		return &inlet{}
	}
	if known := g.inlets[n].Load(); known != nil {
		return known
	}
	g.entered(g.language(n))
	in := new(inlet)
	if g.err == nil {
		g.describe(n, in)
		g.inlets[n].Store(in)
	}
	return in
}

// describeAll seeks many nodes, and makes their inlets side by side. For a few, a second resolver costs more than
// it saves.
func (g *Graph) describeAll(nodes []Node) {
	const many = 200
	g.seek(nodes...)
	if len(nodes) >= many {
		_ = g.State.Layout.Threads().For(g.ctx, len(nodes), func(i int) { g.inletOf(nodes[i]) })
	}
}

func (g *Graph) describe(n Node, in *inlet) {
	target, err := uses.TargetOf(g.State, g.Decl(n))
	var ways []uses.Way
	if err == nil {
		in.target = target
		ways, err = target.UnparsedWays()
	}
	if err != nil {
		in.doubts = append(in.doubts, Doubt{Reason: sema.DamagedFile, At: g.Decl(n).NamePlace()})
		in.isReachedUnseen = true
		return
	}
	if g.cases[n] {
		return
	}
	for _, way := range ways {
		needsInstance := way.IsDeclared && g.nodes[n].owner != None && !g.symbol(n).Has(mod.Static) &&
			(way.Via == via.Outside || way.Via == via.Implicit)
		in.isReachedUnseen = in.isReachedUnseen || !needsInstance
		// An import is an edge, as are a proven link, a service's registration and what is run around a test.
		isEdge := way.Via == via.FFI || way.Wiring == sema.Service || way.Via == via.Framework && g.isTestCode(n)
		if doubt := doubtOf(way); !isEdge && (way.IsDeclared || doubt.Reason != sema.NoDoubt) {
			doubt.Reason = cmp.Or(doubt.Reason, sema.InvokedImplicitly)
			in.doubts = append(in.doubts, doubt)
		}
	}
	g.findHolders(n, in)
}

func (g *Graph) findHolders(n Node, in *inlet) {
	add := func(holder Node, reason sema.Doubt) {
		if holder != None && !slices.ContainsFunc(in.holders, func(e Edge) bool { return e.From == holder }) {
			e := g.imply(holder, n, Implicit, reason, n)
			e.registers = g.served[n]
			in.holders = append(in.holders, e)
		}
	}
	owner := g.nodes[n].owner
	for _, exposure := range in.target.Exposures {
		reason := cmp.Or(exposure.Doubt, openDoubts[exposure.Via])
		if exposure.Holder.Exists() {
			add(g.nodeOf(exposure.Holder), reason)
		} else if exposure.Via != via.FFI && !in.target.IsBound() {
			add(owner, reason)
		}
	}
	if g.isTestDouble(n, in.target) {
		add(owner, sema.Dispatch)
	}
}

// isTestDouble reports whether a member of test code may be called by product code. That meets it only in the tests
// which use its type, so a change is better followed to those.
func (g *Graph) isTestDouble(n Node, target *uses.Target) bool {
	owner := g.nodes[n].owner
	if owner == None || !g.isTestCode(n) || !g.kind(n).HasCode() {
		return false
	}
	if sema.TraitsOf(g.language(n)).DuckTyped {
		return !slices.ContainsFunc(g.membersOf(owner), func(member Node) bool { return g.cases[member] })
	}
	return slices.ContainsFunc(target.Proxies, func(proxy sema.Proxy) bool {
		return !g.isTestCode(g.nodeOf(proxy.Symbol))
	})
}

// frontier yields the edges to nodes for one walk. Many nodes may share the calls of a base or the leads of a name,
// and each of those is given out only once.
type frontier struct {
	*Graph
	limit sema.Resolution // of the least sure edge that is wanted
	calls map[Node][]Edge
	leads map[*bundle][]lead
}

func (g *Graph) frontier(limit sema.Resolution) *frontier {
	return &frontier{g, limit, map[Node][]Edge{}, map[*bundle][]lead{}}
}

// edges returns what a trace of a node lists, and the holders. Unless it is a root, a test double is spared
// the product's code that may call it.
func (f *frontier) edges(n Node, isRoot bool) []Edge {
	edges := slices.Clone(f.edgesTo(n))
	if in := f.inletOf(n); in.target != nil {
		reaches := func(e Edge) bool { return isRoot || !f.isTestCode(n) || f.isTestCode(e.From) }
		edges = append(edges, in.holders...)
		edges = f.appendProxies(edges, in.target, reaches)
		edges = f.appendLeads(edges, in.target, reaches)
	}
	for i := range edges {
		edges[i].To = n
	}
	return slices.DeleteFunc(edges, func(e Edge) bool { return e.Resolution > f.limit })
}

func (f *frontier) appendProxies(edges []Edge, target *uses.Target, reaches func(Edge) bool) []Edge {
	for _, proxy := range target.Proxies[1:] {
		other := f.nodeOf(proxy.Symbol)
		if proxy.Via != via.Dispatch {
			for _, e := range f.edgesTo(other) {
				if target.Symbol.Kind().IsType() && e.Via == Call {
					e.Via = TypeUse // It is the constructor that runs.
				}
				if e.Via != Override && proxy.Passes(e.way) {
					edges = append(edges, e.doubting(proxy.Doubt))
				}
			}
			continue
		}
		if f.limit == sema.Complete {
			continue
		}
		if _, known := f.calls[other]; !known {
			f.calls[other] = slices.DeleteFunc(slices.Clone(f.edgesTo(other)), isStatic)
		}
		f.calls[other] = slices.DeleteFunc(f.calls[other], func(e Edge) bool {
			arrives := reaches(e) && target.Dispatches(e.direct, f.symbolOrNone(e.receiver))
			if arrives {
				e.Via = Dispatch
				edges = append(edges, e.doubting(sema.Dispatch))
			}
			return arrives
		})
	}
	return edges
}

// isStatic reports whether an edge to a member can lead to no override of it.
func isStatic(e Edge) bool { return e.direct || e.Via == Import }

func (g *Graph) symbolOrNone(n Node) sema.Symbol {
	if n == None {
		return sema.Symbol{}
	}
	return g.symbol(n)
}

func (f *frontier) appendLeads(edges []Edge, target *uses.Target, reaches func(Edge) bool) []Edge {
	if f.limit < sema.Unresolved {
		return edges
	}
	for _, b := range f.bundlesFor(target) {
		if _, known := f.leads[b]; !known {
			f.leads[b] = slices.Clone(b.leads)
		}
		f.leads[b] = slices.DeleteFunc(f.leads[b], func(l lead) bool {
			arrives := reaches(l.Edge) && target.Admits(l.pattern)
			if arrives {
				edges = append(edges, l.Edge)
			}
			return arrives
		})
	}
	return edges
}
