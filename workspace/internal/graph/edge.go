package graph

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Via is the way in which one node depends on another.
type Via uint8

// The ways. The first are written references.
const (
	Call      = Via(sema.Call)
	Construct = Via(sema.Construct)
	Read      = Via(sema.Read)
	Write     = Via(sema.Write)
	TypeUse   = Via(sema.TypeUse)
	Import    = Via(sema.Import)
	Inherit   = Via(sema.Inherit)
)

// The ways that a reference alone does not tell.
const (
	Annotation   = Inherit + 1 + iota // a type hint, which runs nothing
	FFI                               // an import from a native library, to the export
	Override                          // a member, to the one that it overrides
	Dispatch                          // a call of a member, to one that overrides it
	Implicit                          // something, to code that it may run without naming it
	Fixture                           // a test, to what prepares it
	Request                           // a request or a command line, to its handler
	Event                             // where a signal is sent or a task is queued, to what runs then
	Subscription                      // where a receiver is connected, which runs nothing
)

func (v Via) String() string {
	if v <= Inherit {
		return sema.Use(v).String()
	}
	names := [...]string{"type", "ffi", "override", "dispatch", "implicit", "fixture", "request", "event", "read"}
	return names[v-Annotation]
}

// Edge says that From depends on To.
type Edge struct {
	From, To   Node
	receiver   Node // the type through which it names a member, or None
	file       int32
	offset     uint32
	Via        Via
	Resolution sema.Resolution // Unresolved when only the name matches
	Reason     sema.Doubt
	way        via.Kind
	direct     bool // it gets to no override of To
	isLead     bool
	isKept     bool // it is part of the value that a module gives a variable, which has an edge of its own
	registers  bool // it hands a handler to the framework that serves it
}

// Place returns where an edge is written.
func (g *Graph) Place(e Edge) index.Place {
	return index.Place{File: g.State.Files[e.file], Span: tree.Span{Start: e.offset, End: e.offset}}
}

func (e Edge) at(place index.Place) Edge {
	e.file, e.offset = int32(place.File.Number), place.Start
	return e
}

// doubting returns the edge with a doubt, unless it has one already.
func (e Edge) doubting(doubt sema.Doubt) Edge {
	if e.Resolution == sema.Complete && doubt != sema.NoDoubt {
		e.Resolution, e.Reason = sema.SoundPartial, doubt
	}
	return e
}

// imply returns an edge that no name shows, cited at a declaration.
func (g *Graph) imply(from, to Node, way Via, reason sema.Doubt, cited Node) Edge {
	e := Edge{From: from, To: to, Via: way, receiver: None, direct: true}
	return e.doubting(reason).at(g.State.PlaceOf(g.symbol(cited)))
}

// groups are items that are sorted by a Node, and else as they came.
type groups[T any] struct {
	items  []T
	starts []int32 // by Node
}

// groupBy sorts by counting. Every key is less than count.
func groupBy[T any](count int, lists [][]T, key func(*T) Node) groups[T] {
	next := make([]int32, count+2)
	for _, list := range lists {
		for i := range list {
			next[key(&list[i])+2]++
		}
	}
	for n := range count {
		next[n+2] += next[n+1]
	}
	items := make([]T, next[count+1])
	for _, list := range lists {
		for i := range list {
			at := &next[key(&list[i])+1]
			items[*at] = list[i]
			*at++
		}
	}
	return groups[T]{items, next[:count+1]}
}

// of returns the items of a node. The caller must not change them.
func (g groups[T]) of(n Node) []T {
	if int(n)+1 >= len(g.starts) {
		return nil
	}
	return g.items[g.starts[n]:g.starts[n+1]:g.starts[n+1]]
}

// distinct keeps, of the edges that join the same nodes in the same way, the first of the surest.
func distinct(edges []Edge) []Edge {
	slices.SortStableFunc(edges, func(a, b Edge) int {
		if a.From != b.From {
			return int(a.From - b.From)
		}
		return cmp.Or(int(a.To-b.To), int(a.Via)-int(b.Via), int(a.Resolution)-int(b.Resolution))
	})
	return slices.Clone(slices.CompactFunc(edges, func(a, b Edge) bool {
		isAlike := a.Via == b.Via && a.way == b.way && a.direct == b.direct && a.isKept == b.isKept
		return a.From == b.From && a.To == b.To && a.receiver == b.receiver && isAlike
	}))
}
