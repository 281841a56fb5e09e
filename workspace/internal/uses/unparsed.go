package uses

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
)

// UnparsedWays returns the ways in that are no use in a tree: those that lie in the entity's declarations,
// in other languages, in text that is not parsed, and in what could not be read.
func (t *Target) UnparsedWays() ([]Way, error) {
	ways, err := t.waysInTexts()
	return slices.Concat(t.declaredWays(), ways, GapsOf(t.state, t.file.Language)), err
}

// wayAt returns a way to the entity that is proven unless it has a doubt.
func (t *Target) wayAt(place index.Place, kind via.Kind, doubt sema.Doubt) Way {
	way := Way{Host: place.File, At: place}
	way.Via, way.To, way.Unnamed = kind, t.Symbol, true
	way.Reference = sema.Reference{Name: t.Symbol.Text(), Use: sema.Read, Target: t.Symbol, Reason: doubt}
	if doubt != sema.NoDoubt {
		way.Resolution = sema.SoundPartial
	}
	return way
}

func (t *Target) declaredWays() (ways []Way) {
	ways = t.linkWays(sema.Native)
	isImported := len(ways) > 0
	isExported := isImported
	registrations := t.registrations()
	ways = append(ways, registrations...)
	for _, exposure := range t.Exposures {
		place := t.state.PlaceOf(exposure.Symbol)
		if exposure.At.Exists() {
			place = t.state.FileOf(exposure.Symbol.File).Locate(exposure.At.Span())
		}
		way := t.wayAt(place, exposure.Via, exposure.Doubt)
		way.Source, way.Note, way.IsDeclared = exposure.Symbol, exposure.Note, true
		if exposure.Via == via.FFI {
			isExported = true
			way.Via, way.Note = via.Outside, "is exported to the linker"
		}
		// An import, or a route, says more than the attribute that allows it.
		isExplained := exposure.Via == via.FFI && isImported ||
			exposure.Via == via.Framework && exposure.Doubt == sema.NoDoubt && len(registrations) > 0
		if !isExplained {
			ways = append(ways, way)
		}
	}
	if len(t.state.Layout.Unselected) > 0 && (isExported || t.Symbol.Has(mod.Exported)) {
		ways = append(ways, Unselected(t.state))
	}
	return ways
}

// Unselected returns the lead that stands for the languages which were not asked for. There must be some.
func Unselected(state *index.State) Way {
	note := "--language leaves it out, and it may be linked with this"
	return gapWay(state, index.Gap{Reason: sema.SkippedFile, Path: state.Layout.Unselected[0], Line: 1, Note: note})
}

// GapsOf returns a lead for each place where code of a language may lie unseen.
func GapsOf(state *index.State, language tree.Language) (ways []Way) {
	for _, gap := range state.Gaps(language) {
		ways = append(ways, gapWay(state, gap))
	}
	return ways
}

func gapWay(state *index.State, gap index.Gap) Way {
	place := state.Place(gap)
	way := Way{Host: place.File, At: place}
	way.Reference = sema.Reference{Use: sema.Read, Resolution: sema.Unresolved, Reason: gap.Reason}
	way.Note, way.Unnamed = gap.Note, true
	return way
}

// IsGap reports whether the way stands for code that was not seen at all.
func (w *Way) IsGap() bool { return w.Reason == sema.SkippedFile || w.Reason == sema.PartialRoot }

func (t *Target) waysInTexts() ([]Way, error) {
	if t.Symbol.Decl().InBody && !t.owner.Kind().IsType() {
		return nil, nil
	}
	ways, err := t.waysNaming(t.Symbol.Text(), t.wayInText)
	if err != nil || t.Symbol.Kind() != tree.Constructor || !t.owner.Exists() {
		return ways, err
	}
	loads, err := t.waysNaming(t.owner.Text(), t.wayToOwnerInText)
	return append(ways, loads...), err
}

// wayToOwnerInText returns the way to a constructor that a setting makes by naming its type.
func (t *Target) wayToOwnerInText(kind *scan.TextKind, place index.Place) (_ Way, found bool) {
	qualifier := scan.Qualifier(place.File.Text(), int(place.Start))
	found = kind.Role == scan.Settings && qualifier == t.qualifierOf(t.owner)
	return t.wayAt(place, via.String, sema.NamedInString), found
}

// waysNaming returns what wayOf makes of each mention of a name in a file that is not parsed.
func (t *Target) waysNaming(name string, wayOf func(*scan.TextKind, index.Place) (Way, bool)) (ways []Way, _ error) {
	for _, f := range t.state.TextsNaming(name) {
		kind := scan.TextKindOf(f.Path)
		if !kind.Names(t.file.Language) {
			continue
		}
		for offset, word := range f.Occurrences(name) {
			place := index.Place{File: f, Span: tree.Span{Start: offset, End: offset + uint32(len(word))}}
			isSame := word == name || kind.Role == scan.Foreign && t.file.Language.NameOf(word) == t.file.Language.NameOf(name)
			if way, found := wayOf(kind, place); found && (isSame || kind.IgnoreCase) {
				ways = append(ways, way)
			}
		}
		if err := f.Check(); err != nil {
			return nil, err
		}
	}
	return ways, nil
}

// wayInText returns what a mention of the entity's name makes in a file that is not parsed.
func (t *Target) wayInText(kind *scan.TextKind, place index.Place) (_ Way, found bool) {
	lead := t.wayAt(place, via.Name, sema.UnreadSource)
	lead.Resolution, lead.Target = sema.Unresolved, sema.Symbol{}
	qualifier := scan.Qualifier(place.File.Text(), int(place.Start))
	isMember := t.owner.Kind().IsType()
	// Where there is no checker of types, there is no privacy either.
	isVisible := !t.Symbol.Has(mod.Private) || sema.TraitsOf(t.file.Language).DuckTyped
	switch kind.Role {
	case scan.Markup:
		markup := sema.MaybeBound
		_ = t.file.Ask(func(r *sema.Resolver) { markup = r.Markup(t.Symbol) })
		if markup != sema.NeverBound && (!isMember || markup == sema.BoundByName || t.isOwnerNamedIn(place.File)) {
			return t.wayAt(place, via.Markup, sema.NamedInMarkup), true
		}
		lead.Reason = sema.NamedInMarkup
		return lead, markup == sema.MaybeBound
	case scan.Template:
		lead.Reason = sema.NamedInMarkup
		return lead, isVisible && isMember == strings.HasSuffix(place.File.Text()[:place.Start], ".")
	case scan.Settings:
		// A name in backquotes is part of a message.
		isProse := strings.HasPrefix(place.File.Text()[place.End:], "`")
		return t.wayAt(place, via.String, sema.NamedInString), !isProse && qualifier == t.qualifierOf(t.Symbol)
	case scan.DocTests:
		lead.Reason = sema.Unparsed
	}
	return lead, isVisible
}

// isOwnerNamedIn reports whether a form or page is bound to a type that has the member.
func (t *Target) isOwnerNamedIn(f *index.File) bool {
	isNamed := func(owner sema.Symbol) bool {
		return f.MayName(owner.Text()) || strings.HasPrefix(path.Base(f.Path), owner.Text()+".")
	}
	if isNamed(t.owner) {
		return true
	}
	var subtypes []sema.Symbol
	_ = t.file.Ask(func(r *sema.Resolver) { subtypes = r.AllSubtypes(t.owner) })
	return slices.ContainsFunc(subtypes, isNamed)
}

// qualifierOf returns the name that stands before a symbol's own in its qualified name.
func (t *Target) qualifierOf(s sema.Symbol) string {
	qualified := t.state.DeclOf(s).QualifiedName()
	return scan.Qualifier(qualified, len(qualified)-len(s.Text()))
}
