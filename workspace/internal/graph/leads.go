package graph

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// lead is an edge that lacks its To.
type lead struct {
	Edge
	pattern *sema.Pattern
}

// bundle is the leads that have one name, or that know the same of a name which is made at run time.
// It never changes: once more files are read, there are new bundles.
type bundle struct {
	leads []lead
	affixes
}

type affixes struct {
	prefix, suffix string
	isMember       bool
}

func (a affixes) fit(proxy sema.Proxy) bool {
	return strings.HasPrefix(proxy.Symbol.Text(), a.prefix) && strings.HasSuffix(proxy.Symbol.Text(), a.suffix)
}

// leadIndex finds the leads of a language. Most questions need few, so their patterns are read only then.
type leadIndex struct {
	places   groups[leadPlace]
	named    map[tree.Name]*bundle
	nameless []*bundle
}

type leadPlace struct{ file, lead int32 }

// bundlesFor returns those whose leads may mean a target.
func (g *Graph) bundlesFor(target *uses.Target) (bundles []*bundle) {
	language := target.Symbol.File.Language()
	for _, b := range g.leadsIn(language).nameless {
		if slices.ContainsFunc(target.Proxies, b.fit) {
			bundles = append(bundles, b)
		}
	}
	for _, name := range target.Names {
		bundles = append(bundles, g.bundleNamed(language, name))
	}
	return bundles
}

func (g *Graph) bundleNamed(language tree.Language, name tree.Name) *bundle {
	index := g.leadsIn(language)
	if index.named[name] == nil {
		index.named[name] = &bundle{leads: append(g.readLeads(index, name), g.parts[language].testLeads[name]...)}
	}
	return index.named[name]
}

func (g *Graph) leadsIn(language tree.Language) *leadIndex {
	p := g.sorted(language)
	if p.leads != nil {
		return p.leads
	}
	// A declaration with no name has only the leads with none.
	p.leads = &leadIndex{places: g.placeLeads(p), named: map[tree.Name]*bundle{0: {}}}
	byAffixes := map[affixes]*bundle{}
	for _, l := range g.readLeads(p.leads, 0) {
		key := affixes{l.pattern.Prefix, l.pattern.Suffix, l.pattern.IsMember}
		if byAffixes[key] == nil {
			byAffixes[key] = &bundle{affixes: key}
			p.leads.nameless = append(p.leads.nameless, byAffixes[key])
		}
		byAffixes[key].leads = append(byAffixes[key].leads, l)
	}
	return p.leads
}

func (g *Graph) readLeads(index *leadIndex, name tree.Name) (leads []lead) {
	for _, place := range index.places.of(bucketOf(name)) {
		r := &g.records[place.file]
		if kept := r.leads[place.lead]; kept.name == name {
			pattern := new(sema.Pattern)
			g.decode(g.State.Files[place.file], r.patterns[kept.offset:], pattern)
			leads = append(leads, lead{kept.Edge, pattern})
		}
	}
	return leads
}

const buckets = 1 << 14

func bucketOf(name tree.Name) Node { return Node(name % buckets) }

func (g *Graph) placeLeads(p *part) groups[leadPlace] {
	var lists [][]leadPlace
	for _, f := range p.files {
		places := make([]leadPlace, len(g.records[f.Number].leads))
		for i := range places {
			places[i] = leadPlace{int32(f.Number), int32(i)}
		}
		lists = append(lists, places)
	}
	return groupBy(buckets, lists, func(at *leadPlace) Node { return bucketOf(g.records[at.file].leads[at.lead].name) })
}
