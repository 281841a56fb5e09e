package core

import (
	"cmp"
	"slices"
	"sort"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Reach is the nodes, by Index, from which a binding can be seen: From up to but not including To.
type Reach struct{ From, To int }

// Throughout returns the Reach of a binding that is seen in all of scope.
func Throughout(scope tree.Node) Reach { return Reach{scope.Index(), scope.End()} }

// From returns the Reach of a binding that is seen from the start of n to the end of scope.
func From(n, scope tree.Node) Reach { return Reach{n.Index(), scope.End()} }

// After returns the Reach of a binding that is seen from the end of n to the end of scope.
func After(n, scope tree.Node) Reach { return Reach{n.End(), scope.End()} }

// Locals finds the binding that a name in a tree refers to. A language says how far each binding reaches;
// where reaches overlap, the one that starts later hides the other. Build it once per tree, in a NodeMemo on the root.
type Locals struct {
	byName map[tree.Name][]local
}

type local struct {
	Reach
	node  tree.Node
	hides int // the index of the latest earlier binding that still reaches this one's start, or -1
}

// NewLocals calls collect, which declares every binding with bind, in any order.
func NewLocals(collect func(bind func(name tree.Name, binding tree.Node, reach Reach))) *Locals {
	l := &Locals{byName: map[tree.Name][]local{}}
	collect(func(name tree.Name, binding tree.Node, reach Reach) {
		if name != 0 {
			l.byName[name] = append(l.byName[name], local{Reach: reach, node: binding})
		}
	})
	for _, namesakes := range l.byName {
		slices.SortStableFunc(namesakes, func(a, b local) int { return cmp.Or(a.From-b.From, b.To-a.To) })
		for i := range namesakes {
			namesakes[i].hides = reaching(namesakes, i-1, namesakes[i].From)
		}
	}
	return l
}

func reaching(namesakes []local, latest, at int) int {
	for latest >= 0 && namesakes[latest].To <= at {
		latest = namesakes[latest].hides
	}
	return latest
}

// Find returns the binding of name that is seen from at, or none.
func (l *Locals) Find(name tree.Name, at tree.Node) (binding tree.Node) {
	for binding = range l.All(name, at) {
		break
	}
	return binding
}

// All yields the binding that Find returns, then those that it hides.
func (l *Locals) All(name tree.Name, at tree.Node) func(yield func(tree.Node) bool) {
	return func(yield func(tree.Node) bool) {
		namesakes := l.byName[name]
		latest := sort.Search(len(namesakes), func(i int) bool { return namesakes[i].From > at.Index() }) - 1
		for latest = reaching(namesakes, latest, at.Index()); latest >= 0 && yield(namesakes[latest].node); {
			latest = reaching(namesakes, namesakes[latest].hides, at.Index())
		}
	}
}

// Candidates returns the bindings that are seen from at, latest first.
func (l *Locals) Candidates(at tree.Node) []Candidate {
	var seen []tree.Node
	for name := range l.byName {
		if binding := l.Find(name, at); binding.Exists() {
			seen = append(seen, binding)
		}
	}
	slices.SortFunc(seen, func(a, b tree.Node) int { return b.Index() - a.Index() })
	candidates := make([]Candidate, len(seen))
	for i, binding := range seen {
		candidates[i].Name = binding.Text()
	}
	return candidates
}
