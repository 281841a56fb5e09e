package graph

import (
	"slices"
	"time"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// linkVias are the edges that consumers make.
var linkVias = map[via.Kind]Via{via.FFI: FFI, via.String: Request, via.Event: Event, via.Framework: Construct}

// links is what the linker adds to the graph. It is plain data, and has the nodes of declarations, not of entities.
// It holds while no interface changes, nor a file that it has read or cites.
type links struct {
	isKnown bool
	read    keys

	edges         []Edge // from consumers to providers
	registrations []Edge // to the methods of which only the class is named where they are registered
	handovers     []handover
	served        []Node // the handlers of routes and commands
	senders       []Node // those that ask for one
	loadedByName  []Node
	hasRoutes     bool
}

// handover is where a handler is handed to its framework. To do that does not run it.
type handover struct {
	spot
	kind sema.Wiring
}

// spot is where an edge is written.
type spot struct {
	file   int32
	offset uint32
}

// linking finds the links.
type linking struct {
	*Graph
	links
}

func (g *Graph) linked() *links {
	if g.links.isKnown || g.err != nil || len(g.State.Files) == 0 {
		return &g.links
	}
	start := time.Now()
	l := &linking{Graph: g}
	g.err = g.State.Files[0].Ask(l.find)
	for i := 0; g.err == nil && i < len(l.read); i++ {
		g.err = g.byKey[l.read[i]].Check()
	}
	if g.err == nil {
		g.links = l.links
	}
	for language := range tree.LanguageCount {
		g.noteQuestions(language)
	}
	g.keeper.unsaved += time.Since(start)
	return &g.links
}

// HasRoutes reports whether the workspace serves any.
func (g *Graph) HasRoutes() bool { return g.linked().hasRoutes }

func (l *linking) find(r *sema.Resolver) {
	for _, kind := range [...]sema.Wiring{sema.Route, sema.Command} {
		for _, end := range r.Providers(kind) {
			if end.Written == "" {
				l.addHandler(end)
			}
		}
	}
	for kind := range sema.WiringCount {
		for _, link := range r.LinksOf(kind) {
			l.addLink(link)
		}
	}
	for _, f := range r.BodiesLinked() {
		l.read.add(keyOf(f.Path))
	}
	l.isKnown, l.hasRoutes = true, len(r.Providers(sema.Route)) > 0
}

// edgeAt returns an edge that is cited at an endpoint.
func (l *linking) edgeAt(end sema.Endpoint) Edge {
	place := uses.PlaceOf(l.State, end)
	l.read.add(keyOf(place.File.Path))
	return Edge{receiver: None, direct: true}.at(place)
}

func (l *linking) addHandler(end sema.Endpoint) {
	e, place := l.edgeAt(end), uses.PlaceOf(l.State, end)
	e.From, e.To, e.Via = l.slotOf(place.File.SymbolAt(place.Start)), l.slotOf(end.Symbol), Implicit
	l.handovers = append(l.handovers, handover{spot{e.file, e.offset}, end.Kind})
	l.links.served = append(l.links.served, e.To)
	if end.Class.Exists() {
		l.registrations = append(l.registrations, e.doubting(sema.Registered))
	}
}

func (l *linking) addLink(link sema.Link) {
	kind, from := link.Import.Kind, l.slotOf(link.Import.Symbol)
	way := linkVias[kind.Via()]
	if kind == sema.Plugin {
		way = Implicit
	} else if way == Request {
		l.senders = append(l.senders, from)
	}
	for _, export := range link.Exports {
		e := l.edgeAt(link.Import)
		e.From, e.Via, e.Resolution, e.Reason = from, way, link.Resolution, link.Reason
		e.isLead = link.Resolution != sema.Complete && (way == FFI || link.Resolution == sema.Unresolved)
		for _, run := range [...]sema.Symbol{export.Symbol, export.Class} {
			if run.Exists() {
				e.To = l.slotOf(run)
				l.edges = append(l.edges, e)
			}
		}
		if kind == sema.Plugin {
			l.loadedByName = append(l.loadedByName, l.slotOf(export.Symbol))
		}
		if kind == sema.Signal && export.Written == "" {
			at := l.edgeAt(export)
			l.handovers = append(l.handovers, handover{spot{at.file, at.offset}, kind})
		}
	}
}

// linksTo returns the edges from consumers to the providers of a language.
func (g *Graph) linksTo(language tree.Language) []Edge {
	return distinct(g.betweenEntities(g.linked().edges, language))
}

func (g *Graph) betweenEntities(all []Edge, to tree.Language) (edges []Edge) {
	for _, e := range all {
		if g.language(e.To) == to {
			e.From, e.To = g.entityAt(e.From), g.entityAt(e.To)
			edges = append(edges, e)
		}
	}
	return edges
}

// register notes what frameworks run in a language, and returns the edges of its registrations.
func (g *Graph) register(language tree.Language) []Edge {
	mark := func(slots []Node, set map[Node]bool) {
		for _, slot := range slots {
			if g.language(slot) == language {
				set[g.entityAt(slot)] = true
			}
		}
	}
	l := g.linked()
	mark(l.served, g.served)
	mark(l.loadedByName, g.isLoadedByName)
	return slices.DeleteFunc(g.betweenEntities(l.registrations, language), func(e Edge) bool { return e.From == e.To })
}

// markRegistrations marks those of some edges that are handovers.
func (g *Graph) markRegistrations(edges []Edge) {
	kinds, hasAny := map[spot]sema.Wiring{}, make([]bool, len(g.State.Files))
	for _, h := range g.links.handovers {
		kinds[h.spot], hasAny[h.file] = h.kind, true
	}
	for i := range edges {
		e := &edges[i]
		isNested := e.Via == Implicit && e.Reason == sema.UsedAsValue && g.served[e.To]
		if !isNested && !hasAny[e.file] {
			continue
		}
		kind, isHandover := kinds[spot{e.file, e.offset}]
		if kind == sema.Signal {
			e.Via = Subscription
		} else if isHandover || isNested {
			*e = e.doubting(sema.Registered)
			e.registers = true
		}
	}
}

// requesters returns the test code that asks for a route or a command, itself or through other test code.
// It gets to handlers by those requests, and not by setting up the application that has them all.
func (g *Graph) requesters() map[Node]bool {
	found := map[Node]bool{}
	var pending []Node
	for _, slot := range g.links.senders {
		pending = append(pending, g.entityAt(slot))
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if n := pending[0]; !found[n] && g.isTestCode(n) {
			found[n] = true
			for _, e := range g.edgesTo(n) {
				pending = append(pending, e.From)
			}
		}
	}
	return found
}
