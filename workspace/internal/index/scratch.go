package index

import (
	"context"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Scratch returns the State that s would be if some of its files had other texts. It looks at the disk only to place
// new files, and changes nothing that s shares with other States, so it may run beside a Refresh.
func (s *State) Scratch(ctx context.Context, texts map[string]string) (*State, error) {
	l := s.Layout
	if fresh := slices.DeleteFunc(slices.Collect(maps.Keys(texts)), l.Has); len(fresh) > 0 {
		var err error
		if l, err = l.Reread(ctx, slices.Sorted(slices.Values(append(fresh, l.Unsaved...)))); err != nil {
			return nil, err
		}
	}
	files := &store{layout: l, libraries: s.Libraries.For(l), overlays: map[string]string{}}
	maps.Copy(files.overlays, s.store.overlays)
	maps.Copy(files.overlays, texts)
	files.fill(slices.DeleteFunc(s.store.all(), func(source *Source) bool {
		_, edited := texts[source.Path]
		return edited
	}))
	before := past{parses: s.parses, units: s.units, borrowed: true, sameLayout: l == s.Layout}
	if l == s.Layout {
		if revised := newAssembler(files, before, nil).revise(s, slices.Collect(maps.Keys(texts))); revised != nil {
			return revised, nil
		}
	}
	before.parses = make(map[string]*parse, len(s.parses))
	for path, p := range s.parses {
		before.parses[path] = &parse{Outline: p.Outline, serial: p.serial, failure: p.failure, served: s.byPath[path].Sema}
	}
	return assemble(ctx, files, before, nil)
}

// Trial returns the outline that a file with an Outline would have with another text.
func (f *File) Trial(text string) *tree.File { return f.unit.reader().Outline(f.Path, text) }
