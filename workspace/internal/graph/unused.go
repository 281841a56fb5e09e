package graph

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// liveness marks what cannot be deleted. A lead counts as a use, so whatever stays unmarked is surely dead.
type liveness struct {
	*Graph
	live  []bool
	keeps [][]Node // by Node, what is live if it is
}

// Unused returns the entities that no live code can reach, by path and position, less the members of those among them.
// Unless public is set, a library's public API is live. The doubts say where code was not seen, which keeps all of
// its language live.
func (g *Graph) Unused(public bool) (unused []Node, doubts []Doubt) {
	g.completeAll()
	var edges [][]Edge
	for language := range tree.LanguageCount {
		edges = append(edges, g.sorted(language).edges.items)
	}
	if g.err != nil {
		return nil, nil
	}
	l := &liveness{g, make([]bool, len(g.nodes)), make([][]Node, len(g.nodes))}
	for _, list := range edges {
		for _, e := range list {
			l.keep(e.From, e.To)
		}
	}
	l.markRoots(public)
	// The account of an entity costs more than its edges, so it is read only for what those leave unmarked.
	var overrides []Node
	for n := range g.entities {
		if !l.live[n] && l.addOtherWays(n) {
			overrides = append(overrides, n)
		}
	}
	l.markOverrides(overrides)
	for n := range g.entities {
		if !l.live[n] && l.live[g.container(n)] {
			unused = append(unused, n)
		}
	}
	for language := range tree.LanguageCount {
		for _, gap := range uses.GapsOf(g.State, language) {
			doubts = append(doubts, doubtOf(gap))
		}
	}
	return unused, doubts
}

func (l *liveness) mark(n Node) {
	for pending := []Node{n}; len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !l.live[next] {
			l.live[next] = true
			pending = append(pending, l.keeps[next]...)
		}
	}
}

// keep notes that one node is live if another is.
func (l *liveness) keep(user, used Node) {
	if l.live[user] {
		l.mark(used)
	} else {
		l.keeps[user] = append(l.keeps[user], used)
	}
}

// container returns the type, routine or file that an entity belongs to.
func (g *Graph) container(n Node) Node {
	if owner := g.nodes[n].owner; owner != None {
		return owner
	}
	return g.nodeOf(g.symbol(n).Parent())
}

func (l *liveness) markRoots(public bool) {
	programs := l.programs()
	isLibrary := func(p *project.Project) bool { return !programs[p] }
	isKept := make([]bool, len(l.State.Files))
	for i, f := range l.State.Files {
		isKept[i] = f.Outline == nil || f.Outline.Damaged() || l.WeightOf(f) == foreign
	}
	for n := range Node(len(l.nodes)) {
		f, entity := l.file(n), l.nodes[n].entity
		if l.isFile(n) || l.isCopy(n) || l.cases[n] || isKept[f.Number] || l.symbol(n).Decl().Inactive {
			l.mark(entity)
			continue
		}
		// To delete a type would strand a member that is written apart from it.
		if owner := l.nodes[n].owner; owner != None && owner != l.nodeOf(l.symbol(n).Parent()) {
			l.mark(owner)
		}
		if entity != n {
			continue
		}
		l.keep(n, l.container(n))
		isAPI := !public && !l.isTestCode(n) && slices.ContainsFunc(f.Sema.Projects, isLibrary) && l.isVisibleOutside(n)
		if isAPI {
			l.mark(n)
		} else if !l.standsAlone(n) {
			l.keep(l.container(n), n)
		}
	}
}

// programs returns the projects that are run, and that no other code can build on.
func (g *Graph) programs() map[*project.Project]bool {
	programs := map[*project.Project]bool{}
	for _, entry := range g.EntryPoints() {
		for _, p := range g.file(entry.Node).Sema.Projects {
			programs[p] = programs[p] || entry.Kind != Script && !p.CanBeLinked()
		}
	}
	return programs
}

func (g *Graph) isVisibleOutside(n Node) bool {
	for ; !g.isFile(n); n = g.container(n) {
		d := g.Decl(n)
		isHidden := d.Is(mod.Private|mod.Internal) && !d.Is(mod.Public|mod.Protected)
		if isHidden || g.symbol(n).Decl().InBody {
			return false
		}
		if g.container(n) == n {
			break
		}
	}
	return true
}

// standsAlone reports whether deleting an entity that nothing names leaves all else as it was. That is not so for
// a field, a property or an interface's member, which may have a place in a layout, nor for a variable, whose
// initializer runs, nor for a constructor or an operator, for which the language may supply another.
func (g *Graph) standsAlone(n Node) bool {
	s := g.symbol(n)
	kind, around := s.Kind(), g.kind(g.container(n))
	if s.Decl().InBody || s.Has(mod.Abstract) && !kind.IsType() || around == tree.Interface || around == tree.Trait {
		return false
	}
	// A use of an alias may resolve to what that stands for, and a name that a macro makes has no text to delete.
	if kind == tree.Alias || g.Decl(n).NamePlace().Text() != s.Text() {
		return false
	}
	return kind.IsType() || kind == tree.Function || kind == tree.Method || kind == tree.Constant
}

// addOtherWays adds the ways to an entity that are no edge to it. It reports whether the entity overrides another.
func (l *liveness) addOtherWays(n Node) (overrides bool) {
	in := l.inletOf(n)
	if in.target == nil || in.isReachedUnseen {
		l.mark(n)
		return false
	}
	for _, e := range l.frontier(sema.Unresolved).edges(n, true) {
		l.keep(e.From, n)
	}
	return slices.ContainsFunc(in.target.Proxies, func(proxy sema.Proxy) bool { return proxy.Via == via.Dispatch })
}

// markOverrides keeps a live type's override of a live member, which may be required, or called from outside.
func (l *liveness) markOverrides(overrides []Node) {
	isLive := func(proxy sema.Proxy) bool { return proxy.Via == via.Dispatch && l.live[l.nodeOf(proxy.Symbol)] }
	for changed := true; changed; {
		changed = false
		for _, n := range overrides {
			if !l.live[n] && l.live[l.container(n)] && slices.ContainsFunc(l.inletOf(n).target.Proxies, isLive) {
				l.mark(n)
				changed = true
			}
		}
	}
}
