package graph

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/trace"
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
}

func (g *Graph) search(roots []Root, limit sema.Resolution, follows func(e Edge, first bool) bool) *search {
	s := &search{roots: map[Node]Root{}, distance: map[Node]int{}, toward: map[Node][]Edge{}}
	for _, root := range roots {
		if _, known := s.roots[root.Node]; !known && root.Resolution <= limit {
			s.roots[root.Node], s.distance[root.Node], s.order = root, 0, append(s.order, root.Node)
		}
	}
	followed := map[namesake]bool{}
	for i := 0; i < len(s.order); i++ {
		next := s.distance[s.order[i]] + 1
		for e := range g.uses(s.order[i], limit, followed) {
			distance, known := s.distance[e.From]
			if known && distance != next || !follows(e, next == 1) {
				continue
			}
			if !known {
				s.distance[e.From], s.order = next, append(s.order, e.From)
			}
			if others := s.toward[e.From]; !known || others[len(others)-1].To != e.To {
				s.toward[e.From] = append(others, e)
			}
		}
	}
	return s
}

// namesake stands for the entities that the same undecided uses may mean.
type namesake struct {
	word
	isMember, isTestCode bool
}

func (g *Graph) namesakeOf(n Node) (_ namesake, found bool) {
	d := g.nodes[n]
	if g.isFile(n) || g.cases[n] || d.owner == None && d.Raw().InBody || g.isSpecial(n) {
		return namesake{}, false
	}
	name := namesake{word{d.File.Language, d.Key()}, d.owner != None, g.isTestCode(n)}
	return name, len(g.undecided[name.word]) > 0
}

// undecidedUses yields edges that lack their To. Product code is not taken to name test code.
func (g *Graph) undecidedUses(name namesake) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for _, e := range g.undecided[name.word] {
			if (name.isMember || e.Reason != sema.UnknownReceiver) && (!name.isTestCode || g.isTestCode(e.From)) && !yield(e) {
				return
			}
		}
	}
}

// uses yields the edges to a node that are at least so sure. The least sure are the undecided uses of its name,
// which lead to nothing new once they have been followed.
func (g *Graph) uses(n Node, limit sema.Resolution, followed map[namesake]bool) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for _, e := range g.edgesTo(n) {
			if e.Resolution <= limit && !yield(e) {
				return
			}
		}
		if name, found := g.namesakeOf(n); found && limit == sema.Unresolved && !followed[name] {
			followed[name] = true
			for e := range g.undecidedUses(name) {
				if e.To = n; !yield(e) {
					return
				}
			}
		}
	}
}

// Dependents returns the roots and all that depends on them: the proven, then the less and less sure, each nearest first.
func (g *Graph) Dependents(roots []Root) []Reached {
	var all []Reached
	seen := map[Node]bool{}
	for limit := sema.Complete; limit <= sema.Unresolved; limit++ {
		s, start := g.search(roots, limit, g.carriesChange), len(all)
		for _, n := range s.order {
			if !seen[n] {
				seen[n], all = true, append(all, Reached{n, s.distance[n], limit, s})
			}
		}
		slices.SortFunc(all[start:], func(a, b Reached) int {
			return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Node, b.Node))
		})
	}
	return g.confirm(all, roots)
}

// carriesChange reports whether a change to an edge's target matters to its source.
// An override or a hint must fit the declaration that changed, but does not run it.
func (g *Graph) carriesChange(e Edge, first bool) bool {
	switch e.Via {
	case Override, Annotation:
		return first
	case Import:
		return g.isFile(e.To) && runsOnImport(g.nodes[e.To].File.Language)
	}
	return true
}

func runsOnImport(language tree.Language) bool {
	return language == tree.Python || language == tree.Delphi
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

// Doubts returns the reasons why some nodes may have dependents that no edge shows.
func (g *Graph) Doubts(nodes []Node) []string {
	var hidden uint32
	decls := make([]index.Decl, len(nodes))
	for i, n := range nodes {
		decls[i], hidden = g.Decl(n), hidden|g.nodes[n].hidden
		if g.kind(n).IsRoutine() && slices.ContainsFunc(g.edgesTo(n), func(e Edge) bool { return e.Via == Read }) {
			hidden |= 1 << sema.UsedAsValue
		}
	}
	reasons := g.UnseenText(decls)
	for doubt := range sema.Doubt(32) {
		if hidden&(1<<doubt) != 0 {
			reasons = append(reasons, doubt.String())
		}
	}
	return reasons
}

// UnseenText returns the reasons why text that was not resolved may use some declarations, which may be of an earlier State.
func (g *Graph) UnseenText(decls []index.Decl) []string {
	// Each name costs a pass over the markup, so after a while any markup at all counts.
	const mostSought = 100
	reasons, sought := map[string]bool{}, 0
	var languages [tree.LanguageCount]bool
	mentioned := g.mentionsInDamage()
	for _, d := range decls {
		if languages[d.File.Language] = true; d.Index == tree.NoDecl {
			continue
		}
		if mentioned[uint32(d.Key())] {
			reasons[sema.DamagedFile.String()] = true
		}
		if len(g.State.Markup) > 0 && !reasons[trace.NamedInMarkup] && (d.File.Language == tree.CSharp || d.File.Language == tree.Delphi) {
			if sought++; sought > mostSought || len(g.State.MarkupNaming(d.File.Language, d.Name())) > 0 {
				reasons[trace.NamedInMarkup] = true
			}
		}
	}
	for language, present := range languages {
		if !present {
			continue
		}
		for _, gap := range g.State.Gaps(tree.Language(language)) {
			reasons[gap.Reason] = true
		}
	}
	return slices.Collect(maps.Keys(reasons))
}

func (g *Graph) mentionsInDamage() map[uint32]bool {
	mentioned := map[uint32]bool{}
	for _, f := range g.damaged {
		for _, name := range f.Outline.Mentions {
			mentioned[name] = true
		}
	}
	return mentioned
}

// Chains returns up to most of the shortest chains of calls from one of some nodes to one of some others.
// A surer chain goes before a shorter one. If there is none, it returns the reasons why one may have been missed.
func (g *Graph) Chains(from, to []Node, most int) (chains [][]Edge, reasons []string) {
	if from[0] == to[0] {
		return nil, []string{"same-symbol"}
	}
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
	return nil, g.Doubts(s.order)
}

// runs reports whether following an edge can run its target.
func (g *Graph) runs(e Edge, _ bool) bool {
	switch e.Via {
	case Call, Construct, FFI, Dispatch, Implicit, Fixture:
		return true
	case Read, Write:
		return hasCode(g.symbol(e.To))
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
