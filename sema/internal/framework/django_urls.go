package framework

import (
	"cmp"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/internal/python"
)

var django = wiring{
	kind: Route, language: tree.Python, libraries: []string{"django", "rest_framework", "urlpatterns"},
	isSite: func(file *core.File) bool {
		return mentions(file, "urlpatterns", "ROOT_URLCONF") || mentions(file, "register") && mayHaveRESTRouter(file)
	},
	provides: readDjango, isUser: mayRequest, consumes: readRequests,
}

// urls is where the patterns of a list are found.
type urls struct {
	router    *router
	prefixes  []string
	namespace string
}

func readDjango(r *reader, file *core.File) {
	for _, setting := range r.global(file, "ROOT_URLCONF") {
		for _, module := range r.modulesNamed(setting) {
			r.urlModule(module).isApp = true
		}
	}
	for call := range r.callsIn(file, "register") {
		r.addViewSet(call)
	}
	r.addModule(urls{router: r.urlModule(file), prefixes: noPrefix}, file)
}

// global returns what a module assigns to one of its variables.
func (r *reader) global(file *core.File, name string) []value {
	declared := file.Top().Declared(tree.NameOf(name))
	return flatMap(declared[:min(len(declared), 1)], r.held)
}

// modulesNamed returns the workspace's modules that a dotted path or a name means.
func (r *reader) modulesNamed(v value) (modules []*core.File) {
	if module := r.symbolOf(v); module.IsFile() {
		return []*core.File{module.File}
	}
	for _, name := range r.texts(v) {
		if module := python.Import(r.Resolver, r.FileOf(v.Node), name); module != nil {
			modules = append(modules, module)
		}
	}
	return modules
}

func (r *reader) urlModule(file *core.File) *router {
	return r.routerAt(file.Outline.Root(), func(rt *router) {
		for _, name := range r.global(file, "app_name") {
			rt.namespace = r.text(name) + ":"
		}
	})
}

// addModule adds what a module assigns, adds or appends to its urlpatterns.
func (r *reader) addModule(in urls, file *core.File) {
	lists := r.global(file, "urlpatterns")
	for call := range r.callsIn(file, "append", "extend", "insert") {
		if call.receiver().Text() == "urlpatterns" {
			lists = append(lists, call.at(call.Last()))
		}
	}
	if lists == nil && mentions(file, "urlpatterns") && !mentions(file, "ROOT_URLCONF") {
		r.addImportedPatterns(in, file)
	}
	for _, list := range lists {
		r.addPatterns(in, list)
	}
}

// addImportedPatterns serves a module that takes its urlpatterns from another.
func (r *reader) addImportedPatterns(in urls, file *core.File) {
	for name, s := range python.Globals(r.Resolver, file) {
		if name == "urlpatterns" && path.Base(file.Path) == "urls.py" {
			in.mount(r.urlModule(s.File))
		}
	}
}

// addPatterns adds those of a list, and reports whether it had any.
func (r *reader) addPatterns(in urls, list value) bool {
	return len(guarded(r, job{list.Node, "patterns"}, func() []value {
		return core.Keep(r.elements(list), func(element value) bool { return r.addPattern(in, element) })
	})) > 0
}

// addUnseen adds one route for patterns that are not seen. It takes all under their prefix, and may have any name.
func (r *reader) addUnseen(in urls, at value, written string) {
	name := hole
	if written == "admin.site.urls" {
		name = "" // Its names are in a namespace of their own.
	}
	h := handler{at: at.Node, written: cmp.Or(written, "(patterns)")}
	r.addRoutes([]*router{in.router}, anyMethods, joined(in.prefixes, []string{"{*rest}"}), h, name)
}

func (r *reader) addPattern(in urls, element value) (isPattern bool) {
	route, view := element.argument(0, "route", "regex"), element.argument(1, "view")
	switch {
	case element.Kind() == tree.Member && element.Last().Text() == "urls":
		routers := r.restRouters(element.at(element.First()))
		in.mount(routers...)
		if len(routers) == 0 {
			r.addUnseen(in, element, dotted(element.Node))
		}
		return true
	case element.Kind() == tree.Literal, r.calls(element, "django", "static", "staticfiles_urlpatterns"):
		return false
	case r.calls(element, "django", "path"):
		in.prefixes = joined(in.prefixes, r.texts(route))
	case r.calls(element, "django", "re_path", "url"):
		in.prefixes = joined(in.prefixes, flatMap(r.texts(route), pathsOfRegexp))
	case r.calls(element, "django", "i18n_patterns"):
		if element.argument(byLabel, "prefix_default_language").Text() != "False" {
			in.prefixes = joined(in.prefixes, []string{"{language}/"})
		}
		fallthrough
	default:
		// A function such as format_suffix_patterns gives back the patterns that it gets.
		for _, inner := range element.all(role.Argument) {
			isPattern = inner.Kind() != tree.Labeled && r.addPatterns(in, inner) || isPattern
		}
		if !isPattern {
			r.addUnseen(in, element, dotted(element.Node))
		}
		return true
	}
	if !r.addIncluded(in, view) {
		for _, h := range r.handlers(view) {
			r.addDjangoView(in, h, r.text(element.argument(byLabel, "name")))
		}
	}
	return true
}

func (in urls) mount(routers ...*router) {
	mountAll([]*router{in.router}, routers, mount{prefixes: in.prefixes, namespace: in.namespace})
}

// addIncluded reports whether a view is a list of patterns, and adds those.
func (r *reader) addIncluded(in urls, view value) (isList bool) {
	for _, include := range r.values(view) {
		if !r.calls(include, "django", "include") {
			continue
		}
		isList = true
		inner, list, namespace := in, include.argument(0), include.argument(1, "namespace")
		if list.Kind() == tree.Tuple {
			if !namespace.Exists() {
				namespace = list.at(list.Last())
			}
			list = list.at(list.First())
		}
		if namespace.Exists() {
			inner.namespace += r.text(namespace) + ":"
		}
		r.addList(inner, list)
	}
	if !isList && view.Kind() == tree.Member && view.Last().Text() == "urls" {
		r.addList(in, view)
		return true
	}
	return isList
}

// addList adds the patterns of a module or a list.
func (r *reader) addList(in urls, list value) {
	modules := r.modulesNamed(list)
	if variable := r.symbolOf(list); variable.Text() == "urlpatterns" {
		modules = []*core.File{variable.File}
	}
	for _, module := range modules {
		in.mount(r.urlModule(module))
	}
	outside := r.text(list)
	switch {
	case len(modules) > 0:
	case isKnown(outside):
		r.addUnseen(in, list, outside)
	default:
		r.addPatterns(in, list)
	}
}

func (r *reader) addDjangoView(in urls, h handler, name string) {
	if name != "" {
		name = in.namespace + name
	}
	add := func(h handler, methods ...string) { r.addRoutes([]*router{in.router}, methods, in.prefixes, h, name) }
	if !h.symbol.Kind().IsType() {
		add(h, r.allowedMethods(h.symbol)...)
		return
	}
	if actions := r.elements(h.view.argument(0, "actions")); len(actions) > 0 {
		for _, pair := range actions {
			action := r.member(h.symbol, r.text(pair.at(pair.Last())))
			add(h.serving(action), r.methodsIn(pair.at(pair.First()))...)
		}
		return
	}
	inherited := r.inheritedMethods(h.symbol)
	isServed := false
	for _, verb := range httpVerbs {
		member := r.member(h.symbol, verb)
		action, isInherited := inherited[verb]
		if !member.Exists() && isInherited {
			member = r.member(h.symbol, action)
		}
		if (member.Exists() || isInherited) && r.allows(h.symbol, verb) {
			add(h.serving(member), strings.ToUpper(verb))
			isServed = true
		}
	}
	if !isServed {
		add(h.serving(r.member(h.symbol, "dispatch")), anyMethod)
	}
}

// allows reports whether a view's http_method_names leave a method in.
func (r *reader) allows(view core.Symbol, verb string) bool {
	allowed := flatMap(r.held(r.member(view, "http_method_names")), r.methodsIn)
	return allowed == nil || slices.Contains(allowed, strings.ToUpper(verb)) || slices.Contains(allowed, anyMethod)
}

var (
	showsPage = regexp.MustCompile(`(Template|List|Detail|Archive|Index|Done|Complete)View$`)
	takesForm = regexp.MustCompile(`(Form|Create|Update|Delete|Login|Change|Reset|Confirm)View$`)
)

// inheritedMethods returns the verbs that a view has from its library bases, each with the action that it calls.
func (r *reader) inheritedMethods(view core.Symbol) map[string]string {
	methods := r.restMethods(view)
	for _, base := range r.basesIn("django", view) {
		if showsPage.MatchString(base) || takesForm.MatchString(base) || base == "RedirectView" {
			methods["get"] = ""
		}
		if takesForm.MatchString(base) || base == "LogoutView" {
			methods["post"] = ""
		}
		if base == "DeleteView" {
			methods["delete"] = ""
		}
	}
	return methods
}

// allowedMethods returns those that the decorators of a function leave it.
func (r *reader) allowedMethods(view core.Symbol) []string {
	switch api := r.decorator(view, "rest_framework", "api_view"); {
	case api.Exists():
		return r.methodsOr(api.argument(0, "http_method_names"), "GET")
	case r.decorator(view, "django", "require_GET", "require_safe").Exists():
		return []string{"GET"}
	case r.decorator(view, "django", "require_POST").Exists():
		return []string{"POST"}
	}
	return r.methodsOr(r.decorator(view, "django", "require_http_methods").argument(0), anyMethod)
}

// pathsOfRegexp spells a regular expression as paths, one for each choice of its optional parts.
func pathsOfRegexp(text string) []string {
	parsed, err := syntax.Parse(strings.ReplaceAll(text, `\Z`, "$"), syntax.Perl)
	if err != nil {
		return []string{"{*rest}"}
	}
	return pathsOf(parsed)
}

func pathsOf(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{string(re.Rune)}
	case syntax.OpAnyCharNotNL:
		return []string{"."}
	case syntax.OpBeginText, syntax.OpEndText, syntax.OpEmptyMatch:
		return noPrefix
	case syntax.OpAlternate:
		return flatMap(re.Sub, pathsOf)
	case syntax.OpQuest:
		if re.Sub[0].String() == "/" {
			return []string{"/"}
		}
		return append(pathsOf(re.Sub[0]), "")
	case syntax.OpConcat:
		paths := noPrefix
		for _, part := range re.Sub {
			paths = joined(paths, pathsOf(part))
		}
		return paths
	}
	takes := func(text string) bool {
		matches, _ := regexp.MatchString("^(?:"+re.String()+")$", text)
		return matches
	}
	switch {
	case takes("a/b"):
		return []string{"{*" + re.Name + "}"}
	case takes("1") && !takes("a"):
		return []string{"{" + re.Name + ":int}"}
	}
	return []string{"{" + re.Name + "}"}
}
