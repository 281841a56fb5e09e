package framework

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// Kind is a sort of wiring. Only endpoints of one Kind are linked.
type Kind uint8

// The kinds.
const (
	Native  Kind = iota // a library's export, and an import of it
	Route               // a handler, and a test's request
	Command             // a command of a program, and where it is run by its name
	Signal              // a receiver, and where its signal is sent
	Task                // a task, and where it is queued
	Event               // a method that subscribes to an event of the language, and where that is raised
	Service             // a constructor that is registered with a container, and where its service is asked for
	Message             // a handler, and where its message is sent
	Binding             // what an extension module has, and where Python uses it
	Bridge              // a function that cxx gives to the other language, and its use there
	Plugin              // the entry point of a package, and a string that has its name
	KindCount
)

// Matcher returns the providers that a consumer reaches, and what keeps that from being proven.
// With core.Dynamic they are only those that it could not rule out.
type Matcher func(consumer Endpoint) ([]Endpoint, core.Doubt)

var kinds = [KindCount]struct {
	via     via.Kind // of the way that a consumer makes
	matcher func(f *Finder, providers []Endpoint) Matcher
}{
	Native:  {via.FFI, matchNative},
	Route:   {via.String, matchRequests},
	Command: {via.String, matchNames},
	Signal:  {via.Event, matchNames},
	Plugin:  {via.String, matchPlugins},
	Task:    {via.Event, matchNames},
	Event:   {via.Event, matchNames},
	Service: {via.Framework, matchServices},
	Message: {via.Event, matchNames},
	Binding: {via.FFI, matchBindings},
	Bridge:  {via.FFI, matchNative},
}

// Via returns the way that a consumer makes to its providers.
func (k Kind) Via() via.Kind { return kinds[k].via }

// SiteLanguage returns the language in which a provider is registered. A bridge declares both of its sides in Rust.
func (k Kind) SiteLanguage(provider core.Symbol) tree.Language {
	if k == Bridge && provider.File.Language() == tree.Cpp {
		return tree.Rust
	}
	return provider.File.Language()
}

// Endpoint is one end of a call that a linker or a framework makes. A provider Exports a Name, and a consumer asks
// for one. The Symbol of a consumer is the declaration around it; a provider from outside the workspace has none.
type Endpoint struct {
	core.Endpoint
	Kind  Kind
	File  *core.File  // in which the Span lies
	Alias string      // another Name that a provider answers to
	Class core.Symbol // is made in order to run a provider
	Note  string
	// Written names a provider that has no declaration: a lambda inside its Symbol, or outside code.
	Written string
	IsTrial bool // it is a route to a handler of the product, in an application that a test makes

	boundClass core.Symbol // that has it in an extension module
	path       pattern     // of a route or a request
	app        site        // the application that serves or gets it, if that is known
}

// site tells an expression from all others, for longer than its tree lives.
type site struct {
	file *core.File
	span tree.Span
}

// wiring is what one framework does for one Kind.
type wiring struct {
	kind         Kind
	language     tree.Language
	userLanguage tree.Language // that of the consumers, if it is another
	// libraries has the words of which some file has one if the workspace uses the framework, or is nil.
	libraries []string
	// provides and consumes read the files that isSite and isUser accept by their outlines.
	isSite, isUser     func(*core.File) bool
	provides, consumes func(*reader, *core.File)
	// mention returns the word that a site has if s is a provider, or none. The wiring must have its Kind to itself.
	mention func(s core.Symbol) []string
}

var wirings = []*wiring{
	&django, &flask, &fastAPI, &aspNet, &axum, &actix, &dmvc,
	&djangoCommands, &click, &argparse, &djangoSignals, &celery, &entryPoints,
	&csharpEvents, &dependencyInjection, &mediatR, &pyO3, &pybind, &cxx, &qtSignals,
}

// Sites are the files of one language that may provide a Kind.
type Sites map[*wiring][]*core.File

// Has reports whether a file may provide a Kind.
func (s Sites) Has(kind Kind, file *core.File) bool {
	return slices.ContainsFunc(wirings, func(w *wiring) bool { return w.kind == kind && slices.Contains(s[w], file) })
}

// Sites finds them by outlines alone.
func (f *Finder) Sites(language tree.Language) Sites {
	sites := Sites{}
	files := f.Files(language)
	isUsed := memo[string, bool]{}
	for _, w := range wirings {
		uses := func(library string) bool {
			return isUsed.get(library, func() bool { return f.usesAnywhere(language, library) })
		}
		if w.language == language && (w.libraries == nil || slices.ContainsFunc(w.libraries, uses)) {
			sites[w] = core.Keep(files, w.isSite)
		}
	}
	return sites
}

func (f *Finder) usesAnywhere(language tree.Language, library string) bool {
	name := language.NameOf(library)
	hasUsing := func(p *project.Project) bool {
		return slices.ContainsFunc(p.Usings, func(using project.Using) bool { return tree.HasWord(using.Name, library) })
	}
	hasName := func(file *core.File) bool { return file.Outline.MayMention(name) }
	return slices.ContainsFunc(f.Files(language), hasName) || slices.ContainsFunc(f.Projects, hasUsing)
}

// MayProvide reports whether a routine or type can be a provider of a Kind: a site names it, or a class that has it.
func (f *Finder) MayProvide(kind Kind, s core.Symbol, sites Sites) bool {
	for w, files := range sites {
		isNamed := func(s core.Symbol) bool {
			return slices.ContainsFunc(files, func(file *core.File) bool { return file.Outline.MayMention(s.Name()) })
		}
		if w.kind != kind || len(files) == 0 {
			continue
		}
		if w.mention != nil {
			return slices.ContainsFunc(files, mentioning(w.mention(s)...))
		}
		if isNamed(s) || s.Parent().Kind().IsType() && slices.ContainsFunc(f.withSubtypes(s.Parent()), isNamed) {
			return true
		}
	}
	return false
}

func (f *Finder) withSubtypes(class core.Symbol) []core.Symbol {
	f.Ask(class.File.Language())
	return append(f.AllSubtypes(class), class)
}

// Providers returns those of a Kind, by language, framework and place. The imports from native libraries, which are
// declared as their exports are, come with them.
func (f *Finder) Providers(kind Kind, sitesOf func(tree.Language) Sites) []Endpoint {
	if kind == Native {
		return f.nativeEndpoints()
	}
	r := &reader{Finder: f, kind: kind, followsCallers: true, routers: map[site]*router{}}
	for _, w := range wirings {
		if w.kind == kind {
			r.read(sitesOf(w.language)[w], w.provides)
		}
	}
	return append(r.found, r.joinedRoutes()...)
}

// Consumers returns those that the frameworks of some providers have.
func (f *Finder) Consumers(kind Kind, providers []Endpoint, sitesOf func(tree.Language) Sites) []Endpoint {
	r := &reader{Finder: f, kind: kind, providers: providers}
	for _, w := range wirings {
		// The uses of all extensions are read in one pass.
		isRead := kind == Binding && r.exported != nil
		if w.kind == kind && w.consumes != nil && !isRead && len(sitesOf(w.language)[w]) > 0 {
			r.read(core.Keep(f.Files(cmp.Or(w.userLanguage, w.language)), w.isUser), w.consumes)
		}
	}
	return r.found
}

// Matcher returns that for some providers of a Kind.
func (f *Finder) Matcher(kind Kind, providers []Endpoint) Matcher {
	return kinds[kind].matcher(f, providers)
}

// matchNames joins the ends that have one Name. A consumer whose Name is not known may reach any provider.
func matchNames(_ *Finder, providers []Endpoint) Matcher {
	byName := map[string][]Endpoint{}
	for _, provider := range providers {
		byName[provider.Name] = append(byName[provider.Name], provider)
		if provider.Alias != "" && provider.Alias != provider.Name {
			byName[provider.Alias] = append(byName[provider.Alias], provider)
		}
	}
	return func(consumer Endpoint) ([]Endpoint, core.Doubt) {
		if !isKnown(consumer.Name) {
			return providers, core.Dynamic
		}
		return byName[consumer.Name], core.NoDoubt
	}
}

// mentioning returns the test for a file that has one of some words.
func mentioning(words ...string) func(*core.File) bool {
	return func(file *core.File) bool { return mentions(file, words...) }
}
