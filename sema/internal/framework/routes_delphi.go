package framework

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// The words by which the routes of Delphi's other frameworks show, in lower case.
var (
	// servedRequests are the types in which a server, and no client, hands a request to its handler.
	servedRequests = strings.Fields(`twebrequest tidhttprequestinfo trequest tfphttpconnectionrequest thorserequest
		tbrookhttprequest tendpointrequest thttpserverrequest thttpserverrequestabstract trestserveruricontext
		tsqlrestserveruricontext thttpservercontext`)
	// publishers serve the methods of a class or an interface under their own names.
	publishers = strings.Fields(`servicedefine serviceregister registerhttpmodule tresthttpserver tsqlhttpserver
		tdshttpservice tdshttpwebdispatcher thttpsoapdispatcher`)
	pathAttributes = strings.Fields("path route routeprefix resourcename resourcesuffix")
	routeVerbs     = strings.Fields(`get post put patch delete head all any map route addroute registerroute handle
		addhandler registerhandler addendpoint`)
	delphiRouteWords = slices.Concat(servedRequests, publishers, pathAttributes, routeVerbs,
		[]string{"addcontroller", "pathinfo"})
)

// doubtDelphiRoutes notes what serves requests, and gives no route.
func doubtDelphiRoutes(r *reader, file *core.File) {
	for n := range r.Detail(file).Root().Subtree() {
		if n.Kind() == tree.Ident && r.mayServe(n, file) {
			r.consume(n, "", unknownRouter)
		}
	}
}

func (r *reader) mayServe(name tree.Node, file *core.File) bool {
	word, whole := strings.ToLower(name.Text()), name.Whole()
	call := value{Node: whole.Parent()}
	isCalled := whole.Role() == role.Callee && call.argument(0).Exists()
	switch {
	case word == "pathinfo": // An action of a web module.
		return file.Outline.Form != nil
	case slices.Contains(servedRequests, word):
		// A program may well have a TRequest of its own.
		return call.Kind() == tree.Param && (word != "trequest" || !r.symbolOf(call.at(whole)).Exists())
	case slices.Contains(publishers, word):
		return name.Role() != role.Name
	case !isCalled:
		return false
	case word == "addcontroller":
		return !r.isDMVCController(r.symbolOf(call.argument(0)))
	case call.Parent().Kind() == tree.Attribute:
		return slices.Contains(pathAttributes, word)
	case !slices.Contains(routeVerbs, word) || !call.argument(1).Exists():
		return false
	case mentions(file, "THorse"):
		return true
	}
	isOwn := r.symbolOf(call.callee()).Exists()
	isPath := func(text string) bool { return strings.HasPrefix(text, "/") }
	hasPath := slices.ContainsFunc(r.texts(call.argument(0)), isPath)
	hasHandler := slices.ContainsFunc(call.all(role.Argument)[1:], r.isDelphiHandler)
	return !isOwn && hasHandler && (hasPath || strings.HasSuffix(word, "route"))
}

// isDelphiHandler reports whether an argument is a procedure or a class. A function's name is mostly its call.
func (r *reader) isDelphiHandler(argument value) bool {
	if argument.Kind() == tree.Unary {
		argument = argument.at(argument.First())
	}
	s := r.symbolOf(argument)
	return argument.Kind() == tree.Lambda || s.Kind() == tree.Class ||
		s.Kind().IsRoutine() && (argument.Parent().Kind() == tree.Unary || !s.Node().Child(role.Type).Exists())
}
