package sema

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// Proxy is an entity whose uses count for another, which may be itself.
type Proxy = core.Proxy

// Exposure is a way in that lies in a declaration.
type Exposure struct {
	core.Exposure
	Symbol Symbol // the declaration
}

// Proxies returns the Definitions of the entities whose uses are uses of s: itself, a type's constructors,
// its twins in other branches, the members that it overrides, and what its language adds.
func (r *Resolver) Proxies(s Symbol) []Proxy {
	s = r.Definition(s)
	proxies := []Proxy{{Symbol: s}}
	add := func(proxy Proxy) {
		if proxy.Symbol.IsOutside() {
			return
		}
		proxy.Symbol = r.Definition(proxy.Symbol)
		if !slices.ContainsFunc(proxies, func(known Proxy) bool { return known.Symbol == proxy.Symbol }) {
			proxies = append(proxies, proxy)
		}
	}
	if s.Kind().IsType() {
		for _, part := range r.Entity(s) {
			for member := range part.Children() {
				if member.Kind() == tree.Constructor {
					add(Proxy{Symbol: member})
				}
			}
		}
	}
	for _, twin := range r.Twins(s) {
		add(Proxy{Symbol: twin, Doubt: InactiveCode})
	}
	for _, proxy := range r.ask(s.File).Proxies(s) {
		add(proxy)
	}
	overridden, _ := r.Overridden(s)
	for _, member := range overridden {
		add(Proxy{Symbol: member, Via: via.Dispatch})
	}
	return proxies
}

// Twins returns the declarations that stand in the place of s under other defines.
func (r *Resolver) Twins(s Symbol) (twins []Symbol) {
	for _, other := range r.core.InactiveRivals(s) {
		hasArity := other.Node().Count(role.Param) == s.Node().Count(role.Param)
		isAlike := other.Kind().IsType() == s.Kind().IsType() && hasArity
		if isAlike && other.File.Project() == s.File.Project() && r.QualifiedName(other) == r.QualifiedName(s) {
			twins = append(twins, other)
		}
	}
	return twins
}

// Exposures returns the ways in that lie in the declarations of an entity.
func (r *Resolver) Exposures(s Symbol) (exposures []Exposure) {
	add := func(exposure core.Exposure, part Symbol) {
		isKnown := slices.ContainsFunc(exposures, func(known Exposure) bool {
			return known.Via == exposure.Via && known.Doubt == exposure.Doubt
		})
		if exposure.Exists() && !isKnown {
			exposures = append(exposures, Exposure{exposure, part})
		}
	}
	if r.Entry(s) != core.NoEntry {
		add(core.Exposure{Via: via.Framework, Note: "the program starts here", ByName: true}, s)
	}
	for _, part := range r.Entity(s) {
		add(r.ask(s.File).Exposure(part), part)
	}
	exposures = append(exposures, r.formExposures(r.Definition(s))...)
	if _, outside := r.Overridden(s); outside {
		add(core.Exposure{Via: via.Outside, Note: r.overridesWhat(s), ByName: true}, s)
	}
	return exposures
}

// overridesWhat words the outside member that s overrides, as far as that is known.
func (r *Resolver) overridesWhat(s Symbol) string {
	overridden, _ := r.Overridden(s)
	for _, member := range append([]Symbol{s}, overridden...) {
		nearest, _ := r.ask(s.File).Overridden(member)
		if at := slices.IndexFunc(nearest, Symbol.IsOutside); at >= 0 {
			if nearest[at].InLibrary() {
				return "overrides " + r.LibraryName(nearest[at])
			}
			return "overrides " + nearest[at].Parent().Text() + s.File.Language().Separator() + nearest[at].Text()
		}
	}
	if slices.ContainsFunc(r.Entity(s), func(part Symbol) bool { return part.Has(mod.Override) }) {
		return "overrides a member of an outside base"
	}
	return "may implement a member of an outside base"
}

// Receivers returns the types whose values may run the member s: the ancestors of the types that have it.
func (r *Resolver) Receivers(s Symbol) map[Symbol]bool {
	owner := r.Owner(s)
	if !owner.Kind().IsType() {
		return nil
	}
	receivers := map[Symbol]bool{}
	for _, subtype := range append(r.AllSubtypes(owner), r.Definition(owner)) {
		receivers[subtype] = true
		for _, ancestor := range core.Closure(subtype, r.seenBases) {
			receivers[ancestor] = true
		}
	}
	return receivers
}

// SearchWays is Search for the Ways to some entities, which may stand in strings or have no name.
func (r *Resolver) SearchWays(symbols ...Symbol) Search {
	search := r.Search(symbols...)
	named := map[*File]bool{}
	for _, symbol := range symbols {
		for _, key := range r.ask(symbol.File).WayKeys(symbol) {
			search.add(key)
		}
		for _, file := range r.ask(symbol.File).WayFiles(symbol) {
			named[file] = true
		}
	}
	hasKey := fileTest(search.Keys)
	search.Files = core.Keep(r.core.Files(symbols[0].File.Language()), func(file *File) bool {
		return named[file] || hasKey(file.Outline)
	})
	return search
}
