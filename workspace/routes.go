package workspace

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// Route is a route of a web application, and its handler. A lambda, or a handler from outside the workspace,
// has no ID, and is cited where it is registered.
type Route struct {
	Symbol
	// Route is a method and a path, as in "POST /users/{id}". ANY stands for every method, {*rest} for any number of
	// segments, and … for a part that could not be worked out.
	Route string `json:"route"`
}

// Routes lists the routes by path, those of tests last. A query keeps those whose route or handler has all its words,
// or else those that it means as a request.
func (v *View) Routes(ctx context.Context, query string, filter Filter) (List[Route], error) {
	s, err := v.compile(filter)
	if err != nil {
		return List[Route]{}, err
	}
	var all, meant []sema.Endpoint
	err = v.ask(func(r *sema.Resolver) {
		all = r.Routes()
		meant, _ = r.RoutesNamed(query)
	})
	routes := slices.DeleteFunc(s.routeRecords(all), func(route Route) bool {
		text := strings.ToLower(route.Route + " " + cmp.Or(route.QualifiedName, route.Name))
		isMissing := func(word string) bool { return !strings.Contains(text, word) }
		return slices.ContainsFunc(strings.Fields(strings.ToLower(query)), isMissing)
	})
	if len(routes) == 0 {
		routes = s.routeRecords(meant)
	}
	return listOf(routes, func(route Route) Route { return route }), cmp.Or(err, ctx.Err())
}

// RouteDoubts tells whether Routes lists all that filter keeps, and if not, why.
func (v *View) RouteDoubts(ctx context.Context, filter Filter) (_ Resolution, reasons []string, _ []Doubt, _ error) {
	s, err := v.compile(filter)
	if err != nil {
		return "", nil, nil, err
	}
	var all verdict
	err = v.ask(func(r *sema.Resolver) {
		for _, doubt := range r.RouteDoubts() {
			if s.keepsEndpoint(doubt.Endpoint) {
				all.add(graph.Doubt{Reason: doubt.Reason, At: uses.PlaceOf(v.state, doubt.Endpoint), Note: doubt.Note})
			}
		}
	})
	isAsked := map[tree.Language]bool{}
	for _, f := range s.wholeFiles() {
		if f.Outline != nil && f.Outline.Damaged() && sema.MayHaveRoutes(f.Language) {
			all.add(graph.Doubt{Reason: sema.DamagedFile, At: index.Place{File: f}})
		}
		if !isAsked[f.Language] && sema.MayHaveRoutes(f.Language) {
			for _, gap := range uses.GapsOf(v.state, f.Language) {
				all.add(graph.Doubt{Reason: gap.Reason, At: gap.At, Note: gap.Note})
			}
		}
		isAsked[f.Language] = true
	}
	resolution, reasons, doubts := all.result()
	return resolution, reasons, doubts, cmp.Or(err, ctx.Err())
}

func (s *selection) keepsEndpoint(end sema.Endpoint) bool {
	file := index.Decl{File: uses.PlaceOf(s.state, end).File, Index: tree.NoDecl}
	return s.keepsDecl(cmp.Or(s.state.DeclOf(end.Symbol), file))
}

// ask lends a Resolver to a question about the whole workspace, if that has a source.
func (v *View) ask(question func(*sema.Resolver)) error {
	if at := slices.IndexFunc(v.state.Files, func(f *index.File) bool { return f.Outline != nil }); at >= 0 {
		return v.state.Files[at].Ask(question)
	}
	return nil
}

func (s *selection) routeRecords(ends []sema.Endpoint) (routes []Route) {
	for _, end := range ends {
		place := uses.PlaceOf(s.state, end)
		d := s.state.DeclOf(end.Symbol)
		switch {
		case !s.keepsEndpoint(end):
		case end.Written == "":
			routes = append(routes, Route{symbolRecord(d.Definition()), end.Name})
		default:
			unnamed := Symbol{Name: end.Written, Language: languageOf(place.File.Language), Path: place.File.Path}
			unnamed.Citation, unnamed.Test = place.Citation(), place.File.Test || d.Exists() && d.IsTest()
			routes = append(routes, Route{unnamed, end.Name})
		}
	}
	key := func(route Route) string {
		method, path, _ := strings.Cut(route.Route, " ")
		return strings.Join([]string{strconv.FormatBool(route.Test), path, method, route.Citation}, " ")
	}
	slices.SortFunc(routes, func(a, b Route) int { return cmp.Compare(key(a), key(b)) })
	return slices.Compact(routes)
}

// routeLandmarks returns the one entry point that stands for the product's routes, if there are any.
func (v *View) routeLandmarks(s *selection) []func() Landmark {
	var all []sema.Endpoint
	_ = v.ask(func(r *sema.Resolver) { all = r.Routes() })
	routes := slices.DeleteFunc(s.routeRecords(all), func(route Route) bool { return route.Test })
	if len(routes) == 0 {
		return nil
	}
	first := Mention{ID: routes[0].ID, Name: routes[0].Name, Language: routes[0].Language, Citation: routes[0].Citation}
	entry := Landmark{Landmark: LandmarkEntry, Mention: first, Entry: "route", Routes: len(routes)}
	return []func() Landmark{func() Landmark { return entry }}
}

// lookUpRoute is Lookup for a target that has the form of a route. A lambda is known by the declaration around it.
func (v *View) lookUpRoute(target string, s *selection) (_ Symbol, isRoute bool, err error) {
	if !strings.Contains(target, "/") {
		return Symbol{}, false, nil
	}
	var ends []sema.Endpoint
	err = v.ask(func(r *sema.Resolver) { ends, isRoute = r.RoutesNamed(target) })
	if err != nil || !isRoute {
		return Symbol{}, isRoute, err
	}
	var handlers []Symbol
	for _, end := range ends {
		if v.state.DeclOf(end.Symbol).Exists() {
			end.Written = ""
		}
		for _, route := range s.routeRecords([]sema.Endpoint{end}) {
			if !slices.Contains(handlers, route.Symbol) {
				handlers = append(handlers, route.Symbol)
			}
		}
	}
	if product := slices.DeleteFunc(slices.Clone(handlers), func(h Symbol) bool { return h.Test }); len(product) > 0 {
		handlers = product
	}
	failure := &TargetError{Target: target, Err: ErrTargetNotFound, isRoute: true}
	switch {
	case len(handlers) > 1:
		failure.Err, failure.Total = ErrAmbiguousTarget, len(handlers)
		failure.Candidates = handlers[:min(len(handlers), maxChoices)]
	case len(handlers) == 1 && handlers[0].ID != "":
		return handlers[0], true, nil
	case len(handlers) == 1:
		failure.handler = handlers[0].Name + " at " + handlers[0].Citation
	}
	return Symbol{}, true, failure
}
