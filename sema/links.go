package sema

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/internal/framework"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// What the frameworks tell.
type (
	// Endpoint is one end of a call that a linker or a framework makes.
	Endpoint = framework.Endpoint
	// Wiring is the kind of an Endpoint.
	Wiring = framework.Kind
)

// The kinds of Endpoint that callers tell apart.
const (
	Native      = framework.Native
	Route       = framework.Route
	Command     = framework.Command
	Signal      = framework.Signal
	Event       = framework.Event
	Service     = framework.Service
	Plugin      = framework.Plugin
	WiringCount = framework.KindCount
)

// Link is a consumer, such as an import from a native library or a request, and the providers that it reaches.
type Link struct {
	Import     Endpoint
	Exports    []Endpoint // if it is Unresolved, those that could not be ruled out
	Resolution Resolution
	Reason     Doubt
}

// linker joins the endpoints of a Program. Each step is taken once, and only when a question needs it.
type linker struct {
	sites [tree.LanguageCount]lazy[framework.Sites]
	ends  [WiringCount]lazy[endpoints]
	links [WiringCount]lazy[links]
	read  sync.Map // the files whose bodies those rest on
}

type endpoints struct {
	providers, consumers []Endpoint
	byDefinition         map[Symbol][]Endpoint
}

type links struct {
	all          []Link
	byDefinition map[Symbol][]Link
}

// lazy is worked out on first use. Unlike a sync.Once it tries again after a panic, since an empty value would say
// that nothing is linked.
type lazy[T any] struct {
	mu     sync.Mutex
	isDone atomic.Bool
	value  T
}

func (l *lazy[T]) get(compute func() T) T {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.isDone.Load() {
		l.value = compute()
		l.isDone.Store(true)
	}
	return l.value
}

func (r *Resolver) sites(language tree.Language) framework.Sites {
	return r.program.sites[language].get(func() framework.Sites { return r.finder().Sites(language) })
}

func (r *Resolver) endpoints(kind Wiring) endpoints {
	return r.program.ends[kind].get(func() endpoints {
		defer r.noteLinked()
		ends := endpoints{byDefinition: map[Symbol][]Endpoint{}}
		for _, end := range r.finder().Providers(kind, r.sites) {
			if !end.Exports {
				ends.consumers = append(ends.consumers, end)
				continue
			}
			ends.providers = append(ends.providers, end)
			if end.Symbol.Exists() {
				definition := r.Definition(end.Symbol)
				ends.byDefinition[definition] = append(ends.byDefinition[definition], end)
			}
		}
		return ends
	})
}

func (r *Resolver) links(kind Wiring) links {
	return r.program.links[kind].get(func() links {
		defer r.noteLinked()
		ends := r.endpoints(kind)
		consumers := ends.consumers
		if len(ends.providers) > 0 {
			consumers = slices.Concat(consumers, r.finder().Consumers(kind, ends.providers, r.sites))
		}
		match := r.finder().Matcher(kind, ends.providers)
		found := links{byDefinition: map[Symbol][]Link{}}
		for _, consumer := range consumers {
			link := Link{Import: consumer}
			link.Exports, link.Reason = match(consumer)
			link.settle()
			found.all = append(found.all, link)
			for _, export := range link.Exports {
				if link.Resolution != Unresolved && export.Symbol.Exists() {
					definition := r.Definition(export.Symbol)
					found.byDefinition[definition] = append(found.byDefinition[definition], link)
				}
			}
		}
		return found
	})
}

func (l *Link) settle() {
	isActive := func(e Endpoint) bool { return !e.Symbol.Decl().Inactive }
	if active := core.Keep(l.Exports, isActive); len(active) > 0 {
		l.Exports = active
	}
	switch {
	case len(l.Exports) == 0:
		l.Resolution, l.Reason = Unresolved, External
	case l.Reason == Dynamic:
		l.Resolution = Unresolved
	case len(l.Exports) > 1 && l.Import.Kind == Native:
		l.Resolution, l.Reason = Ambiguous, max(l.Reason, core.Overloaded)
	case l.Reason != NoDoubt:
		l.Resolution = SoundPartial
	case !isActive(l.Import) || !isActive(l.Exports[0]):
		l.Resolution, l.Reason = SoundPartial, InactiveCode
	}
}

// Links returns every import from a native library, by language, path and position. The caller must not change it.
func (r *Resolver) Links() []Link { return r.LinksOf(Native) }

// LinksOf is Links for any kind.
func (r *Resolver) LinksOf(kind Wiring) []Link { return r.links(kind).all }

func (r *Resolver) noteLinked() {
	for _, file := range r.BodiesRead() {
		r.program.read.Store(file, true)
	}
}

// BodiesLinked is BodiesRead for all the endpoints and links that have been asked for, of any Resolver.
func (r *Resolver) BodiesLinked() (files []*File) {
	for file := range r.program.read.Range {
		files = append(files, file.(*File))
	}
	return files
}

// Providers returns all those of a kind. The caller must not change it.
func (r *Resolver) Providers(kind Wiring) []Endpoint { return r.endpoints(kind).providers }

// Routes returns the routes, less those of the product that tests mount once more.
func (r *Resolver) Routes() []Endpoint {
	return core.Keep(r.Providers(Route), func(e Endpoint) bool { return !e.IsTrial })
}

// RoutesIn returns the routes that a file registers. It costs little for a file that can register none.
func (r *Resolver) RoutesIn(file *File) []Endpoint {
	if !r.sites(file.Language()).Has(Route, file) {
		return nil
	}
	return core.Keep(r.Providers(Route), func(e Endpoint) bool { return e.File == file })
}

// RoutesNamed returns the Routes that a text such as "POST /users/7" means, and whether it has that form.
func (r *Resolver) RoutesNamed(text string) (routes []Endpoint, isRoute bool) {
	return framework.RoutesNamed(text, r.Routes)
}

// Wired returns the providers that the entity with a Definition is, and the Links that may reach it.
func (r *Resolver) Wired(definition Symbol) (providers []Endpoint, links []Link) {
	for kind := range WiringCount {
		// Endpoints take a pass over the workspace, which only a provider is worth.
		if !r.program.ends[kind].isDone.Load() && !r.mayProvide(kind, definition) {
			continue
		}
		if own := r.endpoints(kind).byDefinition[definition]; len(own) > 0 {
			providers = append(providers, own...)
			links = append(links, r.links(kind).byDefinition[definition]...)
		}
	}
	return providers, links
}

func (r *Resolver) mayProvide(kind Wiring, definition Symbol) bool {
	if kind == Native {
		return r.isExported(definition)
	}
	isBoundField := kind == framework.Binding && definition.Kind() == tree.Field
	if definition.IsOutside() || !definition.Kind().HasCode() && !definition.Kind().IsType() && !isBoundField {
		return false
	}
	return r.finder().MayProvide(kind, definition, r.sites(kind.SiteLanguage(definition)))
}

func (r *Resolver) isExported(definition Symbol) bool {
	isMarked := slices.ContainsFunc(r.Entity(definition), func(part Symbol) bool { return part.Has(mod.Exported) })
	inLibrary := slices.ContainsFunc(definition.File.Projects, func(p *project.Project) bool { return p.Library != "" })
	if !isMarked && (!inLibrary || definition.Kind() != tree.Function) {
		return false
	}
	exports := func(e core.Endpoint) bool { return e.Exports && r.Definition(e.Symbol) == definition }
	return slices.ContainsFunc(r.Search(definition).Files, func(file *File) bool {
		return slices.ContainsFunc(r.ask(file).Endpoints(file), exports)
	})
}

// HasNativeEndpoints reports whether a file imports from a native library, or exports to one.
func (r *Resolver) HasNativeEndpoints(file *File) bool { return len(r.ask(file).Endpoints(file)) > 0 }

// ImportsNatively reports whether a file imports anything from a native library. It costs far less than Links.
func (r *Resolver) ImportsNatively(file *File) bool {
	return slices.ContainsFunc(r.ask(file).Endpoints(file), func(e core.Endpoint) bool { return !e.Exports })
}
