package csharp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// crowded is the number of namesakes from which extensions are sought by the type that they extend.
const crowded = 16

// extensionKey is a search for extensions from one container, or in one namespace.
type extensionKey struct {
	scope    core.Symbol
	space    *namespace
	name     tree.Name
	receiver core.Symbol // none stands for any type
}

// extensionsNamed returns the extension members that are in scope at a name, in sets from the nearest outwards.
// It may leave out those that cannot extend the receiver, if that is known.
func (r *rules) extensionsNamed(q lookup, receiver *core.Type) [][]core.Symbol {
	key := extensionKey{scope: r.Enclosing(q.site), name: q.name}
	for !isContainer(key.scope) {
		key.scope = key.scope.Parent()
	}
	if receiver = r.underlying(receiver); receiver.Is(core.Named) && len(r.Named(tree.CSharp, q.name)) >= crowded {
		key.receiver = receiver.Symbol
	}
	return r.extensions.Get(r.Resolver, key, func() (sets [][]core.Symbol) {
		add := func(set []core.Symbol) {
			set = core.Keep(set, func(s core.Symbol) bool { return r.canSeeType(key.scope.File, declaringType(s)) })
			if len(set) > 0 {
				sets = append(sets, set)
			}
		}
		for scope := key.scope; scope.Exists(); scope = scope.Parent() {
			space := r.space(scope)
			add(slices.Concat(r.extensionsIn(space, key), r.importedExtensions(r.importsOf(scope), key, space)))
			for space = space.parent; space != nil && space != r.space(scope.Parent()); space = space.parent {
				add(r.extensionsIn(space, key))
			}
		}
		return sets
	})
}

// extensionsIn is extensionsNamed for one namespace. What extends a type of the workspace serves only its subtypes.
func (r *rules) extensionsIn(space *namespace, key extensionKey) []core.Symbol {
	if !key.receiver.Exists() || len(space.extensions[key.name]) == 0 {
		return space.extensionsNamed(key.name)
	}
	index := extensionKey{space: space, name: key.name}
	byType := r.extensionsByType.Get(r.Resolver, index, func() map[core.Symbol][]core.Symbol {
		byType := map[core.Symbol][]core.Symbol{}
		for _, s := range space.extensionsNamed(key.name) {
			var extended core.Symbol
			if t := r.signature(s).params[0].typ; isOwn(t) {
				extended = t.Symbol
			}
			byType[extended] = append(byType[extended], s)
		}
		return byType
	})
	found := slices.Clone(byType[core.Symbol{}])
	for _, s := range r.ownAncestors(key.receiver) {
		found = append(found, byType[s]...)
	}
	slices.SortFunc(found, core.Symbol.Compare)
	return slices.Compact(found)
}

func (r *rules) importedExtensions(from *imports, key extensionKey, own *namespace) (set []core.Symbol) {
	for _, space := range from.spaces {
		if space != own {
			set = append(set, r.extensionsIn(space, key)...)
		}
	}
	for _, t := range from.statics {
		if !t.Is(core.Named) || !isContainer(t.Symbol.Parent()) {
			continue
		}
		if space := r.space(t.Symbol.Parent()); space != own {
			set = append(set, core.Keep(r.extensionsIn(space, key), func(s core.Symbol) bool {
				return r.canonical(declaringType(s)) == t.Symbol && !slices.Contains(set, s)
			})...)
		}
	}
	return set
}

// withExtensions answers for a method group that nothing narrows. The workspace's extensions may be in it too
// ("Method group conversions").
func (r *rules) withExtensions(g *group) core.Answer {
	if g.receiver == nil || g.receiver.isType {
		return g.all()
	}
	extensions := core.Keep(slices.Concat(r.extensionsNamed(g.lookup, g.receiver.typ)...), func(s core.Symbol) bool {
		return !s.IsOutside() && s.Kind() == tree.Method && r.canSee(g.site, s) && r.mayExtend(s, g.receiver.typ)
	})
	if len(extensions) == 0 {
		return g.all()
	}
	answer := core.Found(slices.Concat(symbolsOf(g.members), extensions)...)
	switch {
	case g.unseen:
		return answer.Doubting(core.UnseenBase)
	case r.extensionFit(extensions[0], g.receiver.typ) != core.Yes:
		return answer.Doubting(core.UnknownArgument)
	}
	return answer
}
