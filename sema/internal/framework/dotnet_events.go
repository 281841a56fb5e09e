package framework

import (
	"slices"
	"strconv"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// This file has the events that C# code declares. Only the type that has one can raise it.

var csharpEvents = wiring{
	kind: Event, language: tree.CSharp, libraries: []string{"event"},
	isSite: mentioning(cstree.Added("")), provides: readSubscriptions,
	mention: subscribingWords, isUser: mentioning("event", "partial"), consumes: readRaising,
}

// subscribingWords allows for a lambda in s, which subscribes with no name.
func subscribingWords(s core.Symbol) []string {
	if lambda := cstree.Added("=>"); mentions(s.File, lambda) {
		return []string{lambda}
	}
	return []string{cstree.Added(s.Text())}
}

// keyOf names a declaration for the linker.
func (r *reader) keyOf(s core.Symbol) string {
	s = r.partsOf(s)[0]
	return s.File.Path + "#" + strconv.Itoa(int(s.Index))
}

// subscribed returns the names of the events to which some code may subscribe.
func (r *reader) subscribed() []string {
	return r.events.get(tree.CSharp, func() (names []string) {
		for _, file := range r.Files(tree.CSharp) {
			for s := range file.Symbols() {
				if s.Kind() == tree.Event && r.CountMentioning(tree.CSharp, tree.NameOf(cstree.AddedTo(s.Text()))) > 0 {
					names = append(names, s.Text())
				}
			}
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
}

func readSubscriptions(r *reader, file *core.File) {
	if !slices.ContainsFunc(r.subscribed(), func(event string) bool { return mentions(file, cstree.AddedTo(event)) }) {
		return
	}
	for n := range r.Detail(file).Root().Subtree() {
		if n.Kind() != tree.Assign || n.Op() != token.PlusAssign {
			continue
		}
		event, given := r.symbolOf(value{Node: n.First()}), value{Node: n.Last()}
		if given.Kind() == tree.New {
			given = given.argument(0)
		}
		if event.Kind() == tree.Event && (given.Kind() == tree.Lambda || r.symbolOf(given).Kind().IsRoutine()) {
			r.provide(r.handlers(given)[0], r.keyOf(event), "", "")
		}
	}
}

// readRaising takes each use of an event's delegate for its raising, since code often copies it or hands it on.
func readRaising(r *reader, file *core.File) {
	raised := map[tree.Name]bool{}
	for class := range file.Symbols() {
		if !class.Kind().IsType() {
			continue
		}
		for _, s := range r.membersOf(class) {
			if s.Kind() == tree.Event && !s.Has(mod.Abstract) && slices.Contains(r.subscribed(), s.Text()) {
				raised[s.Name()] = class.Kind() != tree.Interface
			}
		}
	}
	if len(raised) == 0 {
		return
	}
	overridden := func(s core.Symbol) []core.Symbol {
		members, _ := r.Ask(tree.CSharp).Overridden(s)
		return core.Keep(members, func(member core.Symbol) bool { return !member.IsOutside() })
	}
	for n := range r.Detail(file).Root().Subtree() {
		if n.Kind() != tree.Ident || !raised[n.Name()] || !mayRaise(n) {
			continue
		}
		if event := r.symbolOf(value{Node: n}); event.Kind() == tree.Event {
			for _, s := range append(core.Closure(event, overridden), event) {
				r.consume(n, r.keyOf(s), "raises "+event.Text())
			}
		}
	}
}

func mayRaise(name tree.Node) bool {
	holder := name.Whole().Parent()
	isTested := holder.Kind() == tree.TypeTest || holder.Op() == token.Equal || holder.Op() == token.NotEqual
	return name.Role() != role.Name && !name.Is(tree.Written) && !isTested && holder.Text() != "nameof"
}
