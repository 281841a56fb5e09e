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
	binding
	isOther bool // the build that is read does not lead to it
}

func appendAlternatives(list, more []alternative, isOther bool) []alternative {
	for _, next := range more {
		next.isOther = next.isOther || isOther
		isKnown := func(known alternative) bool { return known.symbol == next.symbol && known.outside == next.outside }
		if next.exists() && !slices.ContainsFunc(list, isKnown) {
			list = append(list, next)
		}
	}
	return list
}

// withOthers adds what a segment of a path means in other builds.
func (r *rules) withOthers(answer core.Answer, name tree.Node) core.Answer {
	if !r.SeeksWays {
		return answer
	}
	namesakes := core.Keep(r.Named(tree.Rust, name.Name()), func(s core.Symbol) bool { return !s.IsOutside() })
	isAlone := len(namesakes) == 0 || len(namesakes) == 1 && namesakes[0] == answer.First()
	if answer.Local.Exists() || name.Role() == role.Alias || isAlone && len(r.catalog().aliases[name.Name()]) == 0 {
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
			all = appendAlternatives(all, []alternative{{binding: binding{symbol: at.crate.root.Top()}}}, i > 0)
		}
		return all
	case first.Kind() == tree.Keyword && first.Name() == words.super:
		return r.alternativeSteps([]alternative{{binding: binding{symbol: moduleOf(from)}}}, first, ns)
	case first.Kind() == tree.Keyword:
		return appendAlternatives(nil, []alternative{{binding: r.moduleByKeyword(first)}}, false)
	case first.Kind() != tree.Ident:
		return nil
	}
	isImport := importItemAround(first).Exists()
	if isImport && r.crateOf(from).edition() == "2015" {
		from = r.crateOf(from).root.Top()
	}
	for s := from; s.Exists() && !path.global && !path.extern; s = around(s) {
		if holdsItems(s) {
			all = appendAlternatives(all, r.alternativesIn(lookup{scope: s, name: first.Name(), ns: ns}), false)
		}
		if slices.ContainsFunc(all, func(a alternative) bool { return !a.isOther }) {
			return all
		}
	}
	if ns == types {
		all = appendAlternatives(all, []alternative{{binding: r.crateNamed(r.crateOf(from), first.Name())}}, false)
	}
	return all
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
			all = appendAlternatives(all, []alternative{{binding: r.step(container.binding, segment, ns)}}, container.isOther)
			continue
		}
		for i, at := range r.placements(module.File) {
			parent := alternative{binding{symbol: moduleOf(cmp.Or(at.mounting.Parent(), at.mounting))}, i > 0}
			all = appendAlternatives(all, []alternative{parent}, container.isOther)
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
			found = []alternative{{binding: r.member(container.binding, name, ns)}}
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
		container.symbol = r.contents(s)
		all = appendAlternatives(all, []alternative{container}, false)
		for _, file := range r.graph.swapped[s] {
			all = appendAlternatives(all, []alternative{{binding: binding{symbol: file.Top()}}}, true)
		}
	}
	return all
}

// alternativesIn returns what a name means inside one scope in each build.
func (r *rules) alternativesIn(q lookup) []alternative {
	if scope := r.scopeOf(q.scope); len(scope.globs)+len(scope.named[q.name])+len(q.scope.Declared(q.name)) == 0 {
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
			all = append(all, alternative{binding{symbol: s}, isExcluded(s)})
		}
	}
	if !holdsItems(q.scope) {
		return all
	}
	isOffered := func(leaf *imported) bool {
		return importer == q.scope || r.isVisible(leaf.item, leaf.item.Modifiers(), q.scope, moduleOf(importer))
	}
	for _, leaf := range core.Keep(r.scopeOf(q.scope).named[q.name], isOffered) {
		found := []alternative{{binding: r.importTarget(leaf, q.ns)}}
		found = appendAlternatives(appendAlternatives(nil, found, false), r.alternativesOf(leaf.usePath, q.ns), false)
		all = appendAlternatives(all, found, leaf.inactive)
	}
	hidesGlobs := slices.ContainsFunc(all, func(a alternative) bool { return !a.isOther })
	for _, glob := range r.scopeOf(q.scope).globs {
		if hidesGlobs && !glob.inactive || !isOffered(glob) {
			continue
		}
		for _, source := range r.globSources(glob) {
			found := r.gatherAlternatives(lookup{scope: source.symbol, name: q.name, ns: q.ns}, q.scope, seen)
			all = appendAlternatives(all, found, glob.inactive || source.isOther)
		}
	}
	return all
}

// globSources returns the workspace's modules and enums that a glob opens in each build.
func (r *rules) globSources(glob *imported) []alternative {
	return r.globs.Get(r.Resolver, glob, func() []alternative {
		sources := []alternative{{binding: r.importTarget(glob, types)}}
		sources = r.opened(appendAlternatives(sources, r.alternativesOf(glob.usePath, types), false))
		return core.Keep(sources, func(a alternative) bool { return a.symbol.Exists() && !a.symbol.IsOutside() })
	})
}
