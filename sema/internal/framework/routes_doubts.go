package framework

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// RouteDoubt is a place that keeps a list of routes from being complete.
type RouteDoubt struct {
	Endpoint
	Reason core.Doubt
}

var (
	// routeCalls are the methods that register a handler under a path, or the routes of one router with another.
	routeCalls = [tree.LanguageCount][]string{
		tree.Python: strings.Fields(`add_url_rule register_blueprint include_router add_route add_api_route
			add_api_websocket_route`),
		tree.CSharp: strings.Fields("MapGet MapPost MapPut MapPatch MapDelete MapMethods"),
		tree.Rust:   {"route"},
	}
	handlerLabels = strings.Fields("endpoint handler view view_func callback")
)

const unknownRouter = "it may register a route, with a router or framework that is not known"

// Wires reports whether a language has a framework for a Kind.
func Wires(kind Kind, language tree.Language) bool {
	return slices.ContainsFunc(wirings, func(w *wiring) bool { return w.kind == kind && w.language == language })
}

// RouteDoubts returns the routes that are known only in part, and what looks like a registration but gave none.
func (f *Finder) RouteDoubts(routes []Endpoint) (doubts []RouteDoubt) {
	spans := map[*core.File][]tree.Span{}
	isServed := map[core.Symbol]bool{}
	for _, route := range routes {
		isServed[route.Symbol], isServed[route.Class] = true, true
		spans[route.File] = append(spans[route.File], route.Span)
		switch {
		case route.IsTrial:
		case strings.Contains(route.Name, unknownPart):
			route.Note = "a part of the path is not a constant, or nothing is seen to mount the router"
			doubts = append(doubts, RouteDoubt{route, core.Dynamic})
		case !isKnown(route.Alias) && strings.Contains(route.Name, "{*rest}"):
			route.Note = "the routes under this prefix are made where they cannot be read"
			doubts = append(doubts, RouteDoubt{route, core.External})
		}
	}
	r := &reader{Finder: f, kind: Route, followsCallers: true, routers: map[site]*router{}}
	r.read(core.Keep(f.Files(tree.Delphi), mentioning(delphiRouteWords...)), doubtDelphiRoutes)
	for language, names := range routeCalls {
		mayRegister := func(file *core.File) bool {
			return mentions(file, names...) || file.Language() == tree.Python && decoratedWith(fastAPIDecorators...)(file)
		}
		r.read(core.Keep(f.Files(tree.Language(language)), mayRegister), func(r *reader, file *core.File) {
			for call := range r.callsIn(file) {
				if r.looksRegistered(call, names) && !r.isRead(call, spans[file]) {
					r.consume(call.LastName(), "", unknownRouter)
				}
			}
		})
	}
	r.read(core.Keep(f.Files(tree.Python), mentioning(pytree.HasURLPath)), func(r *reader, file *core.File) {
		for n := range r.Detail(file).Root().Subtree() {
			if slices.ContainsFunc(r.handlersBeside(n), func(h handler) bool { return !isServed[h.symbol] }) {
				r.consume(n, "", unknownRouter)
			}
		}
	})
	for _, unread := range r.found {
		doubts = append(doubts, RouteDoubt{unread, core.UnknownReceiver})
	}
	return doubts
}

// handlersBeside returns the functions and classes that stand next to a written path, in a pair, a table or a call of
// outside code. That is how most of Python's frameworks take a route.
func (r *reader) handlersBeside(path tree.Node) []handler {
	if path.Kind() != tree.Literal || !pytree.IsURLPath(pytree.Unquoted(path.Text())) || isTestCode(r.Enclosing(path)) {
		return nil
	}
	if path.Parent().Kind() == tree.Labeled {
		path = path.Parent()
	}
	holder := value{Node: path.Parent()}
	var others []value
	switch holder.Kind() {
	case tree.Tuple, tree.Pair:
		others = []value{holder.at(path.Next())}
	case tree.Call:
		if !slices.Contains(routeCalls[tree.Python], holder.method()) && !r.symbolOf(holder.callee()).Exists() {
			others = []value{holder.argument(0), holder.argument(1, handlerLabels...), holder.argument(2)}
		}
	}
	return core.Keep(flatMap(others, r.handlers), handler.isFound)
}

// looksRegistered reports whether a call has the name of a registration, and a path if other calls share that name.
func (r *reader) looksRegistered(call value, names []string) bool {
	name := call.callee().LastName().Text()
	hasPath := func() bool {
		return slices.ContainsFunc(r.texts(call.argument(0, "path", "rule")), func(path string) bool {
			return path == "" || path[0] == '/' || !isKnown(path) && (name != "patch" || r.mayBeRouter(call))
		})
	}
	if _, isDecorator := r.decorated(call); isDecorator {
		return slices.Contains(fastAPIDecorators, name) && call.argument(0, "path", "rule").Exists() && hasPath()
	}
	return slices.Contains(names, call.method()) && (name != "route" || call.argument(1).Exists() && hasPath())
}

// mayBeRouter tells the patch of a router from that of a mock.
func (r *reader) mayBeRouter(call value) bool {
	return call.method() != "" && !strings.Contains(r.origin(call.callee().Node), "mock")
}

// isRead reports whether a framework has taken a registration, given the places of its file's routes.
func (r *reader) isRead(call value, routes []tree.Span) bool {
	if call.File().Language != tree.Python {
		return slices.ContainsFunc(routes, func(route tree.Span) bool { return call.Span().Contains(route.Start) })
	}
	router := call.receiver()
	if name := call.method(); name == "register_blueprint" || name == "include_router" {
		router = call.argument(0, "blueprint", "router")
	}
	return len(r.flaskRouters(router))+len(r.fastAPIRouters(router)) > 0
}
