package framework

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// This file has .NET's dependency injection, and the messages of MediatR.

var (
	dependencyInjection = wiring{
		kind: Service, language: tree.CSharp, libraries: []string{"DependencyInjection"},
		isSite: mentioning(addsService...), provides: readServices,
		mention: func(s core.Symbol) []string { return nameIf(s, s.Kind() == tree.Constructor || s.Kind().IsType()) },
		isUser:  func(*core.File) bool { return true }, consumes: readAsking,
	}
	mediatR = wiring{
		kind: Message, language: tree.CSharp, libraries: []string{"MediatR", "Mediator"},
		isSite: mentioning("Handle"), provides: readMessageHandlers,
		mention: func(s core.Symbol) []string { return nameIf(s, s.Text() == "Handle") },
		isUser:  mentioning(sendsMessage...), consumes: readSending,
	}
)

var (
	addsService = strings.Fields(`AddSingleton AddScoped AddTransient TryAddSingleton TryAddScoped TryAddTransient
		AddKeyedSingleton AddKeyedScoped AddKeyedTransient TryAddKeyedSingleton TryAddKeyedScoped TryAddKeyedTransient
		Singleton Scoped Transient AddHostedService AddHttpClient AddDbContext`)
	getsService     = strings.Fields("GetService GetServices GetRequiredService GetKeyedService GetRequiredKeyedService")
	holdsServices   = strings.Fields("IEnumerable Lazy Func")
	marksInjected   = strings.Fields("FromServices FromKeyedServices")
	messageHandlers = strings.Fields("IRequestHandler INotificationHandler IStreamRequestHandler")
	sendsMessage    = strings.Fields("Send Publish CreateStream")
)

func nameIf(s core.Symbol, holds bool) []string {
	if !holds {
		return nil
	}
	return []string{s.Text()}
}

// typesGiven returns the types that a call names, as generic arguments or by typeof.
func typesGiven(call value) []value {
	types := call.callee().all(role.Argument)
	for _, argument := range call.all(role.Argument) {
		if argument.Kind() == tree.Expression && argument.Text() == "typeof" {
			types = append(types, argument.at(argument.Child(role.Type)))
		}
	}
	return types
}

func (r *reader) callsLibrary(call value) bool {
	return call.method() != "" && !r.symbolOf(call.callee()).Exists()
}

// readServices gives each registered class and its public constructors under the type that it is asked for by.
func readServices(r *reader, file *core.File) {
	for call := range r.callsIn(file, addsService...) {
		types := typesGiven(call)
		if len(types) == 0 || !r.callsLibrary(call) {
			continue
		}
		service, last := r.symbolOf(types[0]), types[len(types)-1]
		made := []handler{{at: last.LastName(), symbol: r.symbolOf(last)}}
		if len(types) == 1 && hasFactory(call) {
			made = r.implementationsIn(call.Last(), service)
		}
		note := "registered as " + types[0].LastName().Text() + " by " + call.method()
		for _, h := range made {
			if class := h.symbol; class.Kind().IsType() {
				r.provideClass(h, r.keyOf(cmp.Or(service, class)), note)
			}
		}
	}
}

// hasFactory reports whether a registration ends in a factory or an instance, so that the container makes nothing.
func hasFactory(call value) bool {
	isKey := strings.Contains(call.method(), "Keyed") && call.Count(role.Argument) == 1
	onlyConfigures := endsWith(call.method(), "Client", "Context")
	return call.Last().Role() == role.Argument && call.Last().Text() != "typeof" && !isKey && !onlyConfigures
}

// implementationsIn returns the classes of a service that a factory or an instance names.
func (r *reader) implementationsIn(factory tree.Node, service core.Symbol) (classes []handler) {
	for n := range factory.Subtree() {
		if n.Kind() != tree.Ident || !service.Exists() {
			continue
		}
		class := r.Ask(tree.CSharp).TypeOf(n)
		if class.Kind() != tree.Interface && slices.Contains(r.withSubtypes(service), class) {
			classes = append(classes, handler{at: n, symbol: class, written: "(factory)"})
		}
	}
	return classes
}

func (r *reader) provideClass(h handler, key, note string) {
	r.provide(h, key, "", note)
	for _, h.symbol = range core.Keep(r.membersOf(h.symbol), isPublicConstructor) {
		r.provide(h, key, "", note)
	}
}

func isPublicConstructor(s core.Symbol) bool {
	return s.Kind() == tree.Constructor && s.Has(mod.Public)
}

// readAsking finds the parameters that the container may fill, and the calls that ask it for a service.
func readAsking(r *reader, file *core.File) {
	ask := func(asked value, how string) {
		if slices.Contains(holdsServices, asked.LastName().Text()) {
			asked = asked.argument(0)
		}
		if service := r.symbolOf(asked); service.Kind().IsType() {
			r.consume(asked.LastName(), r.keyOf(service), how+service.Text())
		}
	}
	isMarked := func(n tree.Node) bool {
		return slices.ContainsFunc(slices.Collect(n.All(role.Attribute)), func(attribute tree.Node) bool {
			return slices.Contains(marksInjected, attribute.LastName().Text())
		})
	}
	for s := range file.Symbols() {
		for parameter := range s.Node().All(role.Param) {
			if isPublicConstructor(s) || s.Kind() == tree.Class || isMarked(parameter) {
				ask(value{Node: parameter.Child(role.Type)}, "is injected with ")
			}
		}
	}
	if !mentions(file, getsService...) {
		return
	}
	for call := range r.callsIn(file, getsService...) {
		if types := typesGiven(call); len(types) > 0 && r.callsLibrary(call) {
			ask(types[0], "asks the container for ")
		}
	}
}

// matchServices proves nothing, as a test or another host may give the same service in another way.
func matchServices(f *Finder, providers []Endpoint) Matcher {
	byName := matchNames(f, providers)
	return func(consumer Endpoint) ([]Endpoint, core.Doubt) {
		found, _ := byName(consumer)
		return found, core.Dispatch
	}
}

// readMessageHandlers gives each Handle method under the message that it takes.
func readMessageHandlers(r *reader, file *core.File) {
	isHandler := func(base tree.Node) bool { return slices.Contains(messageHandlers, base.Text()) }
	for method := range file.Symbols() {
		class := method.Parent()
		if method.Text() != "Handle" || method.Has(mod.Forward) || !class.Kind().IsType() {
			continue
		}
		declared := r.DetailNode(method)
		message := r.symbolOf(value{Node: declared.Child(role.Param).Child(role.Type)})
		if message.Kind().IsType() && slices.ContainsFunc(r.lineageOf(class).outside, isHandler) {
			h := handler{at: declared.Child(role.Name), symbol: method, class: class}
			r.provide(h, r.keyOf(message), "", "handles "+message.Text())
		}
	}
}

// readSending goes by the type of the message, which may be any subtype of the declared one.
func readSending(r *reader, file *core.File) {
	for call := range r.callsIn(file, sendsMessage...) {
		sent := call.argument(0)
		if !r.callsLibrary(call) {
			continue
		}
		messages := []core.Symbol{r.symbolOf(sent.callee())}
		if sent.Kind() != tree.New && sent.LastName().Exists() {
			declared := r.Ask(tree.CSharp).TypeOf(sent.LastName())
			if declared.Exists() && !declared.IsOutside() {
				messages = r.withSubtypes(declared)
			}
		}
		for _, message := range messages {
			if message.Kind().IsType() {
				r.consume(call.callee().LastName(), r.keyOf(message), "sends "+message.Text())
			}
		}
	}
}
