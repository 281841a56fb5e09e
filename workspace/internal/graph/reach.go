package graph

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema"
)

// Root is where a search for dependents starts, and how sure that start is.
type Root struct {
	Node       Node
	Resolution sema.Resolution
	Reason     sema.Doubt
}

// Reached is a node that depends on a Root, or is one.
type Reached struct {
	Node       Node
	Distance   int
	Resolution sema.Resolution // that of the weakest link in its surest chain

	search *search
}

// search is one walk against the edges, over those that are at least so sure.
type search struct {
	roots    map[Node]Root
	order    []Node
	distance map[Node]int
	toward   map[Node][]Edge // the edges that lead one step nearer to a root
	open     []Doubt         // about the open ways that it has met
}

func (g *Graph) search(roots []Root, limit sema.Resolution, follows func(e Edge, first bool) bool) *search {
	s := &search{roots: map[Node]Root{}, distance: map[Node]int{}, toward: map[Node][]Edge{}}
	for _, root := range roots {
		if _, known := s.roots[root.Node]; !known && root.Resolution <= limit {
			s.roots[root.Node], s.distance[root.Node], s.order = root, 0, append(s.order, root.Node)
		}
	}
	frontier := g.frontier(limit)
	for i, described := 0, 0; i < len(s.order) && g.goesOn(); i++ {
		if i == described {
			g.describeAll(s.order[i:])
			described = len(s.order)
		}
		next := s.distance[s.order[i]] + 1
		for _, e := range frontier.edges(s.order[i], next == 1) {
			if !follows(e, next == 1) {
				continue
			}
			if e.way.IsOpen() {
				s.open = append(s.open, Doubt{Reason: openDoubts[e.way], At: g.Place(e)})
			}
			s.reach(e, next)
		}
	}
	return s
}

func (s *search) reach(e Edge, next int) {
	distance, known := s.distance[e.From]
	others := s.toward[e.From]
	switch {
	case !known:
		s.distance[e.From] = next
		s.order = append(s.order, e.From)
	case distance != next || others[len(others)-1].To == e.To:
		return
	}
	s.toward[e.From] = append(others, e)
}

// Dependents returns the roots and all that depends on them: the proven, then the less and less sure,
// each nearest first. With no Doubt, none can be missing.
func (g *Graph) Dependents(roots []Root) (all []Reached, doubts []Doubt) {
	seen := map[Node]bool{}
	var s *search
	for limit := sema.Complete; limit <= sema.Unresolved; limit++ {
		s = g.search(roots, limit, g.carriesChange)
		start := len(all)
		for _, n := range s.order {
			if seen[n] {
				continue
			}
			seen[n] = true
			all = append(all, Reached{n, s.distance[n], limit, s})
			if last := s.toward[n]; len(last) > 0 && last[0].isLead {
				doubts = append(doubts, Doubt{Reason: last[0].Reason, At: g.Place(last[0])})
			}
		}
		slices.SortFunc(all[start:], func(a, b Reached) int {
			return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Node, b.Node))
		})
	}
	refuted := g.refute(all, roots)
	for _, reached := range all {
		if refuted[reached.Node] {
			note := "tests that never meet the type of an override, or that ask for other routes, are left out"
			doubts = append(doubts, Doubt{sema.Dispatch, g.State.PlaceOf(g.symbol(reached.Node)), note})
			break
		}
	}
	all = slices.DeleteFunc(all, func(reached Reached) bool { return refuted[reached.Node] })
	return all, append(doubts, s.doubts(g)...)
}

// carriesChange reports whether a change to an edge's target matters to its source.
// An override or a hint must fit the declaration that changed, but does not run it.
func (g *Graph) carriesChange(e Edge, first bool) bool {
	// What a module keeps in a variable runs for the users of that, and not for all who import the module.
	if e.isKept && e.way.IsOpen() {
		return false
	}
	switch e.Via {
	case Override:
		return first
	case Annotation:
		// A framework reads the hints of what it calls, and runs what they hold, as in Annotated[User, Depends(log_in)].
		return first || g.holdsRoutine[e.To]
	case Subscription:
		return false
	case Import:
		return g.isFile(e.To) && sema.TraitsOf(g.language(e.To)).RunsOnImport
	}
	return true
}

// Chain returns the edges from the node to a Root, and the doubt of the weakest link.
func (r Reached) Chain() (chain []Edge, reason sema.Doubt) {
	at := r.Node
	for range r.Distance {
		e := slices.MinFunc(r.search.toward[at], func(a, b Edge) int { return cmp.Compare(a.Resolution, b.Resolution) })
		if chain, at = append(chain, e), e.To; e.Resolution == r.Resolution {
			reason = cmp.Or(reason, e.Reason)
		}
	}
	return chain, cmp.Or(reason, r.search.roots[at].Reason)
}

// Chains returns up to most of the shortest chains of calls from one of some nodes to one of some others.
// A surer chain goes before a shorter one. If there is none, it returns why one may have been missed.
func (g *Graph) Chains(from, to []Node, most int) (chains [][]Edge, doubts []Doubt) {
	var roots []Root
	for _, n := range to {
		// From a member to its own type, the chain must end at another part of that.
		if n != from[0] {
			roots = append(roots, Root{Node: n})
		}
	}
	var s *search
	for limit := sema.Complete; limit <= sema.Unresolved; limit++ {
		s = g.search(roots, limit, g.runs)
		starts := slices.DeleteFunc(slices.Clone(from), func(n Node) bool { return s.distance[n] == 0 })
		slices.SortStableFunc(starts, func(a, b Node) int { return cmp.Compare(s.distance[a], s.distance[b]) })
		for _, start := range starts {
			if s.distance[start] == s.distance[starts[0]] {
				chains = s.extend(chains, nil, start, most)
			}
		}
		if len(chains) > 0 {
			return chains, nil
		}
	}
	return nil, s.doubts(g)
}

// runs reports whether following an edge can run its target.
func (g *Graph) runs(e Edge, _ bool) bool {
	switch e.Via {
	case Call, Construct, FFI, Dispatch, Implicit, Fixture, Request, Event:
		return true
	case Read, Write:
		return g.kind(e.To).HasCode()
	}
	return false
}

// extend adds the chains that begin with prefix, which has led to a node.
func (s *search) extend(chains [][]Edge, prefix []Edge, at Node, most int) [][]Edge {
	if s.distance[at] == 0 {
		return append(chains, slices.Clone(prefix))
	}
	for _, e := range s.toward[at] {
		if len(chains) < most {
			chains = s.extend(chains, append(prefix, e), e.To, most)
		}
	}
	return chains
}
