package core

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// vocabulary finds the files of one language that mention a name.
type vocabulary struct {
	asked sync.Map // the names, as in Mentions
	scans atomic.Int32

	once     sync.Once
	chains   map[uint32]chain
	postings []posting
}

// chain is the list of the files that mention a name, from the last one back.
type chain struct{ last, count int32 }

type posting struct{ file, previous int32 }

// mostScans of all the files cost about as much as an index, which a one-shot command can mostly do without.
const mostScans = 32

func (v *vocabulary) note(name tree.Name) {
	if _, isKnown := v.asked.Load(uint32(name)); !isKnown {
		v.asked.Store(uint32(name), true)
	}
}

func (v *vocabulary) chainOf(files []*File, name tree.Name) chain {
	v.once.Do(func() {
		v.chains = map[uint32]chain{}
		for i, file := range files {
			for _, mention := range file.Outline.Mentions {
				known := v.chains[mention]
				v.chains[mention] = chain{int32(len(v.postings)), known.count + 1}
				v.postings = append(v.postings, posting{int32(i), known.last})
			}
		}
	})
	return v.chains[uint32(name)]
}

// Mentioning returns the workspace's files in a language that may have one of some names, by path.
func (p *Program) Mentioning(language tree.Language, names ...tree.Name) []*File {
	for _, name := range names {
		p.languages[language].vocabulary.note(name)
	}
	return p.Listing(language, names...)
}

// Listing is Mentioning for an answer that is not kept, and so it notes nothing.
func (p *Program) Listing(language tree.Language, names ...tree.Name) (found []*File) {
	v, files := &p.languages[language].vocabulary, p.Files(language)
	if v.scans.Load() < mostScans {
		v.scans.Add(1)
		hasName := AnyOf(names)
		return Keep(files, func(file *File) bool { return hasName(file.Outline.Mentions) })
	}
	for _, name := range names {
		list := v.chainOf(files, name)
		for at := list.last; list.count > 0; at, list.count = v.postings[at].previous, list.count-1 {
			found = append(found, files[v.postings[at].file])
		}
	}
	slices.SortFunc(found, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Compact(found)
}

// AnyOf returns the test for a list, such as Mentions, that has one of some names. It reads the list once.
func AnyOf(names []tree.Name) func(list []uint32) bool {
	const size = 1 << 15
	var mayBeSought [size]bool
	isSought := map[uint32]bool{}
	for _, name := range names {
		mayBeSought[name%size], isSought[uint32(name)] = true, true
	}
	return func(list []uint32) bool {
		return slices.ContainsFunc(list, func(name uint32) bool { return mayBeSought[name%size] && isSought[name] })
	}
}

// CountMentioning returns the number of a language's files that may mention a name.
func (p *Program) CountMentioning(language tree.Language, name tree.Name) int {
	p.languages[language].vocabulary.note(name)
	return p.CountListing(language, name)
}

// CountListing is CountMentioning for an answer that is not kept.
func (p *Program) CountListing(language tree.Language, name tree.Name) int {
	return int(p.languages[language].vocabulary.chainOf(p.Files(language), name).count)
}

// Counted returns the names, as in Mentions, for which Mentioning or CountMentioning has been asked.
func (p *Program) Counted(language tree.Language) (names []uint32) {
	for name := range p.languages[language].vocabulary.asked.Range {
		names = append(names, name.(uint32))
	}
	return names
}
