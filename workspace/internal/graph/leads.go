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

// word is the key of the leads that have one name, or that know the same of a name which is made at run time.
type word struct {
	language tree.Language
	name     tree.Name
	affixes
}

type affixes struct {
	prefix, suffix string
	isMember       bool
}

func (a affixes) fit(name string) bool {
	return strings.HasPrefix(name, a.prefix) && strings.HasSuffix(name, a.suffix)
}

// leadIndex finds the leads of a language. Most questions need few, so their patterns are read only then.
type leadIndex struct {
	places   groups[leadPlace]
	byWord   map[word][]lead
	nameless []word
}

type leadPlace struct{ file, lead int32 }

// wordsOf returns the keys of the leads that may mean a target.
func (g *Graph) wordsOf(target *uses.Target) (words []word) {
	language := target.Symbol.File.Language()
	for _, w := range g.leadsIn(language).nameless {
		if slices.ContainsFunc(target.Proxies, func(proxy sema.Proxy) bool { return w.fit(proxy.Symbol.Text()) }) {
			words = append(words, w)
		}
	}
	for _, name := range target.Names {
		words = append(words, word{language: language, name: name})
	}
	return words
}

// leadsOf returns the uses that are known only by a pattern. The caller must not change them.
func (g *Graph) leadsOf(w word) []lead {
	index := g.leadsIn(w.language)
	if _, isKnown := index.byWord[w]; !isKnown && w.name != 0 {
		index.byWord[w] = append(g.readLeads(index, w.name), g.parts[w.language].testLeads[w.name]...)
	}
	return index.byWord[w]
}

func (g *Graph) leadsIn(language tree.Language) *leadIndex {
	p := g.sorted(language)
	if p.leads != nil {
		return p.leads
	}
	p.leads = &leadIndex{places: g.placeLeads(p), byWord: map[word][]lead{}}
	for _, l := range g.readLeads(p.leads, 0) {
		w := word{language: language, affixes: affixes{l.pattern.Prefix, l.pattern.Suffix, l.pattern.IsMember}}
		if p.leads.byWord[w] == nil {
			p.leads.nameless = append(p.leads.nameless, w)
		}
		p.leads.byWord[w] = append(p.leads.byWord[w], l)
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
