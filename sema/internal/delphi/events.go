package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// subscription is a routine that code or a form assigns to an event ("Events").
type subscription struct{ event, handler symbol }

// mention is a name in a file.
type mention struct {
	file *core.File
	name tree.Name
}

// eventOf returns the field that keeps the handler of a procedural property, or else that property or field, or none.
func (r *rules) eventOf(name tree.Node) symbol {
	b := r.bind(name)
	if len(b.members) != 1 || b.isRoutine() || !r.underlying(b.typ).Is(core.Function) {
		return symbol{}
	}
	event := r.fullProperty(b.members[0])
	if event.IsOutside() || !isStructure(event.Parent()) {
		return symbol{}
	}
	if read := delphitree.Directive(event.Node(), nameRead); read.Exists() {
		if field := r.bind(read.First().LastName()).members; len(field) == 1 && field[0].Kind() == tree.Field {
			return field[0].symbol
		}
	}
	return event.symbol
}

// withProperties returns an event and the properties that stand for it.
func (r *rules) withProperties(event symbol) []symbol {
	isOwn := func(property symbol) bool { return property.File == event.File }
	return append([]symbol{event}, core.Keep(r.units.facts().accessed[event.Name()], isOwn)...)
}

// subscriptionsIn returns those of a file in which the event or the handler has a name.
func (r *rules) subscriptionsIn(file *core.File, name tree.Name) []subscription {
	return r.subscriptions.Get(r.Resolver, mention{file, name}, func() (found []subscription) {
		for n := range r.Detail(file).Root().Subtree() {
			if n.Kind() != tree.Assign {
				continue
			}
			target, value := nameIn(n.Child(role.Target)), n.Child(role.Value)
			if value.Kind() == tree.Unary {
				value = value.First()
			}
			value = nameIn(value)
			if !value.Exists() || target.Name() != name && value.Name() != name {
				continue
			}
			event, b := r.eventOf(target), r.bind(value)
			if event.Exists() && b.isRoutine() && !r.underlying(b.typ).Is(core.Function) {
				for _, handler := range b.members {
					found = append(found, subscription{event, handler.symbol})
				}
			}
		}
		return found
	})
}

// eventKeys returns the names under which the events that a routine handles are raised.
func (r *rules) eventKeys(handler symbol) (keys []tree.Name) {
	if !handler.Kind().IsRoutine() {
		return nil
	}
	for _, file := range r.Mentioning(tree.Delphi, handler.Name()) {
		for _, s := range r.subscriptionsIn(file, handler.Name()) {
			for _, named := range r.withProperties(s.event) {
				keys = append(keys, named.Name())
			}
		}
	}
	return keys
}

// raise reports the handlers of an event that is called. Which of them this object has is not known.
func (f finder) raise(name tree.Node) {
	event := f.eventOf(name)
	if !event.Exists() || f.build > 0 {
		return
	}
	handlers := core.Regardless(f.Resolver, func() []symbol { return f.handlersOf(event) })
	way := core.Way{At: name, Via: via.Event, Doubt: core.Dispatch, Note: "raises " + name.Text(), IgnoresName: true}
	f.reach(way, handlers)
}

func (r *rules) handlersOf(event symbol) []symbol {
	return r.handlers.Get(r.Resolver, event, func() (handlers []symbol) {
		for _, named := range r.withProperties(event) {
			for _, file := range r.Mentioning(tree.Delphi, nameOf(delphitree.Assigned(named.Text()))) {
				if !r.mayReach(file, named) {
					continue
				}
				for _, s := range r.subscriptionsIn(file, named.Name()) {
					if s.event == event && !slices.Contains(handlers, s.handler) {
						handlers = append(handlers, s.handler)
					}
				}
			}
		}
		return handlers
	})
}

// mayRaise reports whether a name is called, and some field or property has it.
func (r *rules) mayRaise(name tree.Node) bool {
	whole := name.Whole()
	return (whole.Role() == role.Callee || isStatement(whole)) && r.units.facts().events[name.Name()]
}
