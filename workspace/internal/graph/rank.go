package graph

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/generated"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Ranked is a type, or a function that belongs to none, with how much the rest leans on it.
type Ranked struct {
	Node    Node
	Users   int    // the other types, functions and files that use it
	Members []Node // its routines and properties that those use, most used first
	score   float64
}

// lean is all that one unit uses of another.
type lean struct {
	from, to Node
	weight   float64
}

// Rank orders the types and functions by how much of the workspace rests on them, directly or not.
// With a centre, it orders them by how closely they are tied to that, in either direction.
func (g *Graph) Rank(centre []Node) []Ranked {
	leans, units, memberUsers := g.leans()
	standing := func(n Node) float64 {
		if g.isTestCode(n) {
			return min(g.WeightOf(g.file(n)), peripheral)
		}
		return g.WeightOf(g.file(n))
	}
	users, start := make([]int, len(g.nodes)), make([]float64, len(g.nodes))
	from, weight := None, 0.0
	for i, l := range leans {
		if l.from != from {
			from, weight = l.from, standing(l.from)
		}
		users[l.to]++
		if len(centre) == 0 {
			start[l.from] += l.weight * weight
		} else {
			leans[i].weight *= weight
		}
	}
	for _, n := range centre {
		start[g.unitOf(n)] = 1
	}
	flow := spread(leans, start, len(centre) > 0)
	var ranking []Ranked
	for n := range g.entities {
		isCentral := len(centre) > 0 && start[n] > 0
		if flow[n] == 0 && !isCentral || units[n] != n || !g.kind(n).IsType() && !g.kind(n).IsRoutine() {
			continue
		}
		isIdle := func(member Node) bool { return memberUsers[member] == 0 || !g.isOffered(member) }
		members := slices.DeleteFunc(slices.Clone(g.membersOf(n)), isIdle)
		slices.SortStableFunc(members, func(a, b Node) int { return cmp.Compare(memberUsers[b], memberUsers[a]) })
		// Everything touches a small helper, but there is little to learn from it.
		score := flow[n] * math.Sqrt(float64(1+len(members))) * standing(n)
		if isCentral {
			score += float64(int(g.declared) * len(centre))
		}
		ranking = append(ranking, Ranked{n, users[n], members, score})
	}
	slices.SortFunc(ranking, func(a, b Ranked) int { return cmp.Or(cmp.Compare(b.score, a.score), int(a.Node-b.Node)) })
	return ranking
}

func (g *Graph) isOffered(member Node) bool {
	kind := g.kind(member)
	return kind == tree.Method || kind == tree.Function || kind == tree.Property
}

// unitOf returns the outermost type or routine around a node.
func (g *Graph) unitOf(n Node) Node {
	const deepest = 100
	for range deepest {
		switch d := g.Decl(n); {
		case g.nodes[n].owner != None:
			n = g.nodes[n].owner
		case !g.isFile(n) && d.Raw().InBody && d.Enclosing().Exists():
			n = g.NodeOf(d.Enclosing())
		default:
			return n
		}
	}
	return n
}

// leans sums the written uses between units, by their users. It also returns the unit of each node, and counts the
// units that use each member from outside its type.
func (g *Graph) leans() (leans []lean, units []Node, memberUsers []int32) {
	written := g.written()
	units = make([]Node, len(g.nodes))
	for n := range units {
		units[n] = g.unitOf(Node(n))
	}
	type use struct{ user, used Node }
	lists := make([][]use, len(written))
	err := g.State.Layout.Threads().For(g.ctx, len(written), func(i int) {
		lists[i] = make([]use, 0, len(written[i]))
		for _, e := range written[i] {
			isUse := e.Via <= Override && e.Via != Import && e.Resolution <= sema.SoundPartial
			if isUse && units[e.From] != units[e.To] {
				lists[i] = append(lists[i], use{units[e.From], e.To})
			}
		}
	})
	g.err = cmp.Or(g.err, err)
	byUser := groupBy(len(units), lists, func(u *use) Node { return u.user })
	memberUsers = make([]int32, len(units))
	lastUser, leanTo := slices.Repeat([]Node{None}, len(units)), make([]int32, len(units))
	leans = make([]lean, 0, len(byUser.items)/2)
	for _, u := range byUser.items {
		if lastUser[u.used] != u.user {
			lastUser[u.used] = u.user
			memberUsers[u.used]++
		}
		to := units[u.used]
		if at := int(leanTo[to]); at >= len(leans) || leans[at].from != u.user || leans[at].to != to {
			leanTo[to] = int32(len(leans))
			leans = append(leans, lean{from: u.user, to: to})
		}
		leans[leanTo[to]].weight++
	}
	for i := range leans {
		leans[i].weight = math.Sqrt(leans[i].weight)
	}
	return leans, units, memberUsers
}

// spread passes amounts along the leans, a part being lost at each step as in PageRank, and returns what each unit
// receives.
func spread(leans []lean, start []float64, bothWays bool) []float64 {
	const rounds, kept = 8, 0.5
	if bothWays {
		for _, l := range leans {
			leans = append(leans, lean{l.to, l.from, l.weight})
		}
	}
	total := make([]float64, len(start))
	for _, l := range leans {
		total[l.from] += l.weight
	}
	received, moving, next := make([]float64, len(start)), slices.Clone(start), make([]float64, len(start))
	for range rounds {
		for _, l := range leans {
			next[l.to] += kept * moving[l.from] * l.weight / total[l.from]
		}
		for n, amount := range next {
			received[n] += amount
		}
		moving, next = next, moving
		clear(next)
	}
	return received
}

const (
	peripheral = 0.2  // tests, examples and benchmarks
	foreign    = 0.02 // bundled and generated code
)

var (
	exampleFolder   = regexp.MustCompile(`(?i)(^|/)(examples?|samples?|demos?|bench(es|marks?)?|docs?)/`)
	generatedFolder = regexp.MustCompile(`(?i)(^|/)generated/`)
)

// classify notes what WeightOf needs, and is slow to tell.
func (r *reading) classify() {
	f := r.file
	r.isGenerated = generatedFolder.MatchString(f.Path) || generated.Is(f.Language, f.Path, f.Text())
	r.isExample = exampleFolder.MatchString(f.Path)
}

// WeightOf says how much a file counts beside the product's own code. All files must have been read.
func (g *Graph) WeightOf(f *index.File) float64 {
	if g.weights == nil {
		g.weights = make([]float64, len(g.State.Files))
	}
	weight := &g.weights[f.Number]
	switch r := &g.records[f.Number]; {
	case *weight != 0:
	case r.isGenerated || f.IsBundled():
		*weight = foreign
	case f.Test || r.isExample:
		*weight = peripheral
	default:
		*weight = 1
	}
	return *weight
}

// Within returns the entities of a file.
func (g *Graph) Within(f *index.File) (nodes []Node) {
	for d := range f.Symbols() {
		nodes = append(nodes, g.NodeOf(d))
	}
	return nodes
}
