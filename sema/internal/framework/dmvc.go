package framework

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// dmvc is DelphiMVCFramework.
var dmvc = wiring{
	kind: Route, language: tree.Delphi, libraries: []string{"MVCFramework"},
	isSite: mentioning("MVCPath", "MVCPathAttribute", "AddController"), provides: readDMVC,
}

func readDMVC(r *reader, file *core.File) {
	for class := range file.Symbols() {
		if r.isDMVCController(class) {
			r.addDMVCController(class)
		}
	}
	for call := range r.callsIn(file, "AddController") {
		// A segment that is given here takes the place of the class's own path.
		class, segment := r.symbolOf(call.argument(0)), r.text(call.at(call.Last()))
		if class.Kind() == tree.Class && isKnown(segment) && segment != "" {
			m := mount{prefixes: asSegments([]string{segment}), replaces: true}
			mountAll([]*router{r.routerAt(call.Node, asApp)}, []*router{r.dmvcRouter(class)}, m)
		}
	}
}

func (r *reader) isDMVCController(class core.Symbol) bool {
	if class.Kind() != tree.Class {
		return false
	}
	isBase := func(base tree.Node) bool { return strings.HasPrefix(strings.ToUpper(base.Text()), "TMVC") }
	// Projects often keep the framework's source beside their own.
	isBundledBase := func(ancestor core.Symbol) bool {
		return strings.EqualFold(r.qualifiedName(ancestor), "MVCFramework.TMVCController")
	}
	l := r.lineageOf(class)
	return slices.ContainsFunc(l.outside, isBase) || slices.ContainsFunc(l.classes[1:], isBundledBase)
}

func (r *reader) dmvcAttributes(s core.Symbol, name string) (found []value) {
	for attribute := range r.DetailNode(s).All(role.Attribute) {
		written := strings.TrimSuffix(strings.ToLower(attribute.LastName().Text()), "attribute")
		if strings.EqualFold(written, name) {
			found = append(found, value{Node: attribute.First()})
		}
	}
	return found
}

func (r *reader) dmvcPaths(attribute value) []string {
	return asSegments(r.texts(attribute.argument(0)))
}

func (r *reader) dmvcRouter(class core.Symbol) *router {
	return r.routerAt(class.Node(), func(rt *router) {
		rt.isApp = true
		rt.prefixes = flatMap(r.dmvcAttributes(class, "MVCPath"), r.dmvcPaths)
	})
}

func (r *reader) addDMVCController(class core.Symbol) {
	for _, method := range r.visibleMembers(r.lineageOf(class)) {
		var methods []string
		verbs := slices.Concat(r.dmvcAttributes(method, "MVCHTTPMethod"), r.dmvcAttributes(method, "MVCHTTPMethods"))
		for _, attribute := range verbs {
			for verb := range attribute.argument(0).Children() {
				methods = append(methods, strings.TrimPrefix(strings.ToUpper(verb.LastName().Text()), "HTTP"))
			}
		}
		if methods == nil {
			methods = anyMethods
		}
		for _, path := range r.dmvcAttributes(method, "MVCPath") {
			h := handler{at: path.LastName(), symbol: method, class: class}
			r.addRoutes([]*router{r.dmvcRouter(class)}, methods, r.dmvcPaths(path), h, "")
		}
	}
}
