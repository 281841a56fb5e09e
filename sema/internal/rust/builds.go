package rust

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// alternative is what a name means in some build: under any cfg, and in any place of its file.
type alternative struct {
	symbol  core.Symbol
	outside tree.Name
	isOther bool // the build that is read does not lead to it
}

func isOfThisBuild(a alternative) bool { return !a.isOther }

func (a alternative) binding() binding { return binding{symbol: a.symbol, outside: a.outside} }

// alone returns b as the only alternative, or none if it was not found.
func (b binding) alone() []alternative {
	if !b.exists() {
		return nil
	}
	return []alternative{{symbol: b.symbol, outside: b.outside}}
}

func appendAlternatives(list, more []alternative, isOther bool) []alternative {
	if len(list) == 0 && !isOther {
		return slices.Clip(more)
	}
	for _, next := range more {
		next.isOther = next.isOther || isOther
		isKnown := func(known alternative) bool { return known.symbol == next.symbol && known.outside == next.outside }
		if !slices.ContainsFunc(list, isKnown) {
			list = append(list, next)
		}
	}
	return list
}

// withOthers adds what a segment of a path means in other builds.
func (r *rules) withOthers(answer core.Answer, name tree.Node) core.Answer {
	if !r.SeeksWays || answer.Local.Exists() || name.Role() == role.Alias {
		return answer
	}
	namesakes := r.namesakesOf(name)
	if len(namesakes) > 0 && namesakes[0] == answer.First() {
		namesakes = namesakes[1:]
	}
	if (len(namesakes) == 0 || namesakes[0].IsOutside()) && len(r.catalog().aliases[name.Name()]) == 0 {
		return answer
	}
	for _, other := range r.alternativesAt(name) {
		if other.isOther && other.symbol.Exists() && !slices.Contains(answer.Targets, other.symbol) {
			answer.Others = append(slices.Clip(answer.Others), other.symbol)
		}
	}
	return answer
}

// alternativesAt returns what a segment of a path means in each build, as far as modules decide that.
func (r *rules) alternativesAt(name tree.Node) (all []alternative) {
	whole := name.Whole()
	if item := importItemAround(whole); item.Exists() {
		for _, ns := range namespaces {
			if ns == types || whole.Role() == role.Path && item.Op() == token.None {
				all = appendAlternatives(all, r.alternativesOf(usePathOf(item, whole), ns), false)
			}
		}
		return all
	}
	var path usePath
	for n := withoutArguments(whole); len(path.segments) < maxPathLength; n = withoutArguments(n.Child(role.Receiver)) {
		if n.Kind() != tree.Member {
			path.segments = append(path.segments, n)
			break
		}
		path.segments = append(path.segments, n.Child(role.Member))
	}
	slices.Reverse(path.segments)
	return r.alternativesOf(path, namespaceOf(whole))
}

func (r *rules) alternativesOf(path usePath, ns namespace) (all []alternative) {
	for i, segment := range path.segments {
		wanted := types
		if i == len(path.segments)-1 {
			wanted = ns
		}
		if i == 0 {
			all = r.alternativeRoots(path, wanted)
		} else {
			all = r.alternativeSteps(all, segment, wanted)
		}
	}
	return all
}

func (r *rules) alternativeRoots(path usePath, ns namespace) (all []alternative) {
	first := path.segments[0]
	from := r.Enclosing(first)
	switch {
	case first.Kind() == tree.Keyword && first.Name() == words.crate:
		for i, at := range r.placements(from.File) {
			all = appendAlternatives(all, []alternative{{symbol: at.crate.root.Top()}}, i > 0)
		}
		return all
	case first.Kind() == tree.Keyword && first.Name() == words.super:
		return r.alternativeSteps([]alternative{{symbol: moduleOf(from)}}, first, ns)
	case first.Kind() == tree.Keyword:
		return r.moduleByKeyword(first).alone()
	case first.Kind() != tree.Ident:
		return nil
	}
	own := r.crateOf(from)
	var named binding
	if ns == types {
		named = r.crateNamed(own, first.Name())
	}
	isImport := importItemAround(first).Exists()
	if isImport && own.edition() == "2015" {
		from = own.root.Top()
	}
	for s := from; s.Exists() && !path.global && !path.extern; s = around(s) {
		// No glob hides a crate from an import, which would else search the very glob that it is.
		skipsGlobs := isImport && named.exists() && own.edition() != "2015"
		if holdsItems(s) && (!skipsGlobs || r.spells(s, first.Name())) {
			all = appendAlternatives(all, r.alternativesIn(lookup{scope: s, name: first.Name(), ns: ns}), false)
		}
		if slices.ContainsFunc(all, isOfThisBuild) {
			return all
		}
	}
	return appendAlternatives(all, named.alone(), false)
}

// spells reports whether a scope declares a name, or imports it by that name.
func (r *rules) spells(scope core.Symbol, name tree.Name) bool {
	return len(r.scopeOf(scope).named[name])+len(scope.Declared(name)) > 0
}

func (r *rules) alternativeSteps(containers []alternative, segment tree.Node, ns namespace) (all []alternative) {
	if segment.Kind() == tree.Ident {
		return r.alternativeMembers(containers, segment.Name(), ns)
	}
	if segment.Name() != words.super {
		return containers
	}
	for _, container := range containers {
		module := r.contents(container.symbol)
		if !module.IsFile() || module.IsOutside() {
			all = appendAlternatives(all, r.step(container.binding(), segment, ns).alone(), container.isOther)
			continue
		}
		for i, at := range r.placements(module.File) {
			parent := binding{symbol: moduleOf(cmp.Or(at.mounting.Parent(), at.mounting))}
			all = appendAlternatives(all, parent.alone(), container.isOther || i > 0)
		}
	}
	return all
}

func (r *rules) alternativeMembers(containers []alternative, name tree.Name, ns namespace) (all []alternative) {
	for _, container := range r.opened(containers) {
		var found []alternative
		if container.symbol.Exists() && !container.symbol.IsOutside() {
			found = r.alternativesIn(lookup{scope: container.symbol, name: name, ns: ns})
		} else {
			found = r.member(container.binding(), name, ns).alone()
		}
		all = appendAlternatives(all, found, container.isOther)
	}
	return all
}

// opened returns the modules and enums among some containers, with its files in place of each "mod name;".
func (r *rules) opened(containers []alternative) (all []alternative) {
	for _, container := range containers {
		s := container.symbol
		if s.Exists() && !s.IsFile() && s.Kind() != tree.Module && s.Kind() != tree.Enum {
			continue
		}
		all = appendAlternatives(all, binding{symbol: r.contents(s), outside: container.outside}.alone(), container.isOther)
		for _, file := range r.graph.swapped[s] {
			all = appendAlternatives(all, []alternative{{symbol: file.Top()}}, true)
		}
	}
	return all
}

// alternativesIn returns what a name means inside one scope in each build.
func (r *rules) alternativesIn(q lookup) []alternative {
	if len(r.scopeOf(q.scope).globs) == 0 && !r.spells(q.scope, q.name) {
		return nil
	}
	return r.alternatives.Get(r.Resolver, q, func() []alternative {
		return r.gatherAlternatives(q, q.scope, map[core.Symbol]bool{})
	})
}

func (r *rules) gatherAlternatives(q lookup, importer core.Symbol, seen map[core.Symbol]bool) (all []alternative) {
	if seen[q.scope] {
		return nil
	}
	seen[q.scope] = true
	for _, s := range q.scope.Declared(q.name) {
		if q.ns.holds(s) && (importer == q.scope || r.canSee(moduleOf(importer), s)) {
			all = append(all, alternative{symbol: s, isOther: isExcluded(s)})
		}
	}
	isOffered := func(leaf *imported) bool {
		return importer == q.scope || r.isVisible(leaf.item, leaf.item.Modifiers(), q.scope, moduleOf(importer))
	}
	for _, leaf := range core.Keep(r.scopeOf(q.scope).named[q.name], isOffered) {
		all = appendAlternatives(all, r.importedBy(leaf, q.ns), leaf.inactive)
	}
	hidesGlobs := slices.ContainsFunc(all, isOfThisBuild)
	for _, glob := range r.scopeOf(q.scope).globs {
		if hidesGlobs && !glob.inactive || !isOffered(glob) {
			continue
		}
		for _, source := range r.importedBy(glob, types) {
			found := r.gatherAlternatives(lookup{scope: source.symbol, name: q.name, ns: q.ns}, q.scope, seen)
			all = appendAlternatives(all, found, glob.inactive || source.isOther)
		}
	}
	return all
}

// importedBy is importTarget for each build. Of what a glob opens, it returns the workspace's modules and enums.
func (r *rules) importedBy(leaf *imported, ns namespace) []alternative {
	return r.importedAlternatives.Get(r.Resolver, importKey{leaf, ns}, func() []alternative {
		all := appendAlternatives(r.importTarget(leaf, ns).alone(), r.alternativesOf(leaf.usePath, ns), false)
		if !leaf.glob {
			return all
		}
		return core.Keep(r.opened(all), func(a alternative) bool { return a.symbol.Exists() && !a.symbol.IsOutside() })
	})
}
