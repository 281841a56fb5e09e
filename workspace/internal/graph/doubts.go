package graph

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// Doubt is a place that keeps an answer from being complete.
type Doubt struct {
	Reason sema.Doubt
	At     index.Place
	Note   string
}

// openDoubts say why an open way leaves in doubt who runs what it leads to.
var openDoubts = [...]sema.Doubt{
	via.Value: sema.UsedAsValue, via.String: sema.NamedInString, via.Markup: sema.NamedInMarkup,
	via.Framework: sema.Registered, via.Outside: sema.UsedOutside, via.FFI: sema.UsedOutside,
}

func doubtOf(way uses.Way) Doubt {
	if way.Via.IsOpen() {
		return Doubt{openDoubts[way.Via], way.At, way.Note}
	}
	return Doubt{way.Reason, way.At, way.Note}
}

// doubts returns why what a search has reached may not be all, or may be too much.
func (s *search) doubts(g *Graph) (doubts []Doubt) {
	var present [tree.LanguageCount]bool
	doubts = slices.Concat(s.open, g.unlisted)
	for _, n := range s.order {
		doubts = append(doubts, g.inletOf(n).doubts...)
		present[g.language(n)] = true
	}
	for language, isPresent := range present {
		if !isPresent {
			continue
		}
		for _, gap := range uses.GapsOf(g.State, tree.Language(language)) {
			doubts = append(doubts, doubtOf(gap))
		}
	}
	return doubts
}

// DoubtsAboutDeleted returns the places that may still name a declaration of an earlier State, and are no reference.
func (g *Graph) DoubtsAboutDeleted(before *index.State, d index.Decl) (doubts []Doubt, _ error) {
	isSilent := func(f *index.File) bool {
		return f.Outline == nil || !f.Outline.Lists(d.Key()) && !f.Outline.ListsQuoted(d.Key())
	}
	g.resolve(slices.DeleteFunc(slices.Clone(g.entered(d.File.Language).files), isSilent), wayLayer)
	for _, l := range g.bundleNamed(d.File.Language, d.Key()).leads {
		if l.pattern.Unparsed {
			doubts = append(doubts, Doubt{Reason: l.Reason, At: g.Place(l.Edge)})
		}
	}
	target, err := uses.TargetOf(before, d)
	if err != nil {
		return nil, err
	}
	ways, err := target.UnparsedWays()
	for _, way := range ways {
		if way.At.File.Outline == nil && len(way.At.File.Hosts) == 0 {
			doubts = append(doubts, doubtOf(way))
		}
	}
	return doubts, err
}
