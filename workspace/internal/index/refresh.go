package index

import (
	"context"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/libraries"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Progress is told how many files have been parsed. Calls do not overlap.
type Progress func(done, total int)

// past is what earlier work left behind: the last State's, or the cache's.
type past struct {
	sources []*Source
	parses  map[string]*parse
	units   map[uint64]*unit
	details *detailCache

	sparesTexts bool // a text is let go once it is parsed, as if its outline had come from the cache
	sameLayout  bool // so every include finds what it did
	borrowed    bool // its units go on serving the State that they came from
}

// Build indexes a layout, taking from the cache what is still true.
func Build(
	ctx context.Context, l *layout.Layout, installed *libraries.Set, cached cache.Pack, progress Progress,
) (*State, error) {
	files, before := &store{layout: l, libraries: installed}, unpack(cached, l.Root)
	before.sparesTexts, before.sameLayout = l.IsOneShot(), l.IsRestored()
	current, err := sweep(ctx, before, files)
	if err != nil {
		return nil, err
	}
	files.fill(current)
	return assemble(ctx, files, before, progress)
}

// Refresh returns the State that the disk and the overlays give now, which is s itself when nothing has changed.
// Calls must not overlap, and overlays must not change afterwards.
func (s *State) Refresh(ctx context.Context, overlays map[string]string, progress Progress) (*State, error) {
	l, err := currentLayout(ctx, s.Layout, overlays)
	if err != nil {
		return nil, err
	}
	files := &store{layout: l, libraries: s.Libraries.Current(l), overlays: overlays}
	before := past{sources: s.store.all(), parses: s.parses, units: s.units, details: s.details}
	before.sameLayout = l == s.Layout
	current, err := sweep(ctx, before, files)
	if err != nil {
		return nil, err
	}
	if l == s.Layout && files.libraries == s.Libraries && slices.Equal(current, before.sources) {
		return s, nil
	}
	files.fill(current)
	if l == s.Layout {
		var edited []string
		for i, source := range current {
			if source != before.sources[i] {
				edited = append(edited, source.Path)
			}
		}
		if revised := newAssembler(files, before, progress).revise(s, edited); revised != nil {
			return revised, nil
		}
	}
	return assemble(ctx, files, before, progress)
}

func currentLayout(ctx context.Context, l *layout.Layout, overlays map[string]string) (*layout.Layout, error) {
	unsaved := slices.DeleteFunc(slices.Sorted(maps.Keys(overlays)), func(path string) bool {
		return l.Root.Stamp(path) != disk.Stamp{}
	})
	holds, err := l.Holds(ctx)
	if err != nil || holds && slices.Equal(unsaved, l.Unsaved) {
		return l, err
	}
	return l.Reread(ctx, unsaved)
}

// sweep returns what each earlier source is now, or nil if it has left the layout.
func sweep(ctx context.Context, before past, next *store) ([]*Source, error) {
	return parallel.Map(ctx, next.layout.Threads(), before.sources, func(s *Source) *Source {
		if !before.sameLayout && !next.layout.Has(s.Path) {
			return nil
		}
		return s.current(next, before.sameLayout)
	})
}
