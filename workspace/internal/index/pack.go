package index

import (
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// Pack returns what later runs can use of the State. It must not overlap with a Refresh.
func (s *State) Pack() (p cache.Pack) {
	p.Layout = s.Layout.Save()
	for _, source := range s.store.all() {
		if source.Err == nil && !source.overlay && !source.spoilt.Load() {
			p.Sources = append(p.Sources, cache.Source{Path: source.Path, Stamp: source.stamp, Content: source.Content})
		}
	}
	for _, f := range s.Files {
		if f.parse != nil && f.parse.failure == "" {
			p.Outlines = append(p.Outlines, f.parse.Outline)
		}
	}
	for key, u := range s.units {
		p.Units = append(p.Units, cache.Unit{Key: key, Inputs: u.learnt()})
	}
	return p
}

func unpack(p cache.Pack, root disk.Root) past {
	before := past{parses: make(map[string]*parse, len(p.Outlines)), units: make(map[uint64]*unit, len(p.Units))}
	before.sources = make([]*Source, len(p.Sources))
	for i, source := range p.Sources {
		before.sources[i] = &Source{Path: source.Path, Content: source.Content, stamp: source.Stamp, root: root}
	}
	for _, outline := range p.Outlines {
		before.parses[outline.Path] = &parse{Outline: outline, serial: serials.Add(1)}
	}
	for _, u := range p.Units {
		before.units[u.Key] = &unit{inputs: u.Inputs}
	}
	return before
}
