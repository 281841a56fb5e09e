package workspace

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/trace"
)

// Trace is the evidence for one relation of an entity.
type Trace struct {
	Items List[Relation]
	// Resolution is Complete when no way can be missing and no item is a lead, and otherwise SoundPartial.
	// It speaks of the whole workspace, whatever a filter keeps.
	Resolution Resolution
	Reasons    []string // why it is not Complete
	Doubts     []Doubt  // and where

	Leads     int            // the number of Items, at the end, that may or may not arrive
	Undecided int            // of those, the ones with no target at all
	OpenWays  map[string]int // the Items whose last step cannot be cited: by Via, or as a route, request or injection
	Others    int            // the uses that are not of the relation's kind, such as the imports of a routine's Callers
}

// Trace follows a relation from the whole entity of a symbol, and keeps the items that stand where filter allows.
//
// References, UsedBy (which leaves out imports) and Callers list the written uses, then the other ways in by their Via,
// then the leads. Uses and Callees list what the entity and its members name.
// Writes lists the References that assign to it or to a part of it, or through which other code can.
// Inherits and Implements point to its bases. FFI lists the links to or from native libraries of which it is one end.
func (v *View) Trace(ctx context.Context, id string, relation RelationKind, filter Filter) (Trace, error) {
	s, err := v.compile(filter)
	if err != nil {
		return Trace{}, err
	}
	if t, isOutside := v.outsideOf(id); isOutside {
		return v.traceOutside(ctx, t, relation, s)
	}
	d, err := aboutSymbol(v, id, func(d index.Decl) (index.Decl, error) { return d, nil })
	if err != nil {
		return Trace{}, err
	}
	all, others, err := v.follow(ctx, d, relation)
	if err != nil {
		return Trace{}, err
	}
	t := Trace{Others: others}
	var doubts verdict
	var items []trace.Item
	for _, item := range all {
		if item.IsLead() {
			doubts.add(doubtOf(&item))
		}
		if !s.keepsItem(&item, relation) {
			continue
		}
		t.count(&item)
		if !filter.ProvenOnly || !item.IsLead() {
			items = append(items, item)
		}
	}
	t.Resolution, t.Reasons, t.Doubts = doubts.result()
	t.Items = listOf(items, func(item trace.Item) Relation { return v.relationRecord(relation, &item) })
	return t, nil
}

func doubtOf(item *trace.Item) graph.Doubt {
	doubt := graph.Doubt{Reason: item.Reason, At: item.At}
	if item.IsGap() {
		doubt.Note = item.Note
	}
	return doubt
}

func (t *Trace) count(item *trace.Item) {
	switch {
	case item.IsUndecided():
		t.Undecided++
		t.Leads++
	case item.IsLead():
		t.Leads++
	case item.Via.IsOpen() && t.OpenWays == nil:
		t.OpenWays = map[string]int{openWayOf(item): 1}
	case item.Via.IsOpen():
		t.OpenWays[openWayOf(item)]++
	}
}

func openWayOf(item *trace.Item) string {
	switch {
	case item.Wiring == sema.Service && item.Reason == sema.Dispatch:
		return "injection"
	case item.Wiring != sema.Route:
		return item.Via.String()
	case item.Via == via.Framework:
		return "route"
	}
	return "request"
}

func (s *selection) keepsItem(item *trace.Item, relation RelationKind) bool {
	place := item.At.File
	switch {
	case item.IsGap():
		return true
	case !s.keepsUse(item.Written()):
		return false
	case place.Language == tree.NoLanguage:
		return s.keepsPath(place.Path)
	}
	isLink := relation == FFI && item.Target.Exists()
	return s.keepsFile(place) || isLink && s.keepsFile(s.state.FileOf(item.Target.File))
}

func (v *View) follow(
	ctx context.Context, d index.Decl, relation RelationKind,
) (items []trace.Item, others int, err error) {
	switch relation {
	case References:
		return trace.Incoming(ctx, v.state, d, trace.AllUses)
	case UsedBy:
		return trace.Incoming(ctx, v.state, d, trace.NoImports)
	case Callers:
		return trace.Incoming(ctx, v.state, d, trace.OnlyCalls)
	case Writes:
		return trace.Writes(ctx, v.state, d)
	case Uses:
		items, err = trace.Outgoing(ctx, v.state, d, trace.AllUses)
	case Callees:
		items, err = trace.Outgoing(ctx, v.state, d, trace.OnlyCalls)
	case Inherits, Implements:
		items, err = trace.Bases(v.state, d, relation == Implements)
	case FFI:
		items, err = trace.FFI(v.state, d)
	default:
		err = fmt.Errorf("unknown relation %q: use one of %v", relation, RelationKinds())
	}
	return items, 0, err
}

func (v *View) relationRecord(relation RelationKind, item *trace.Item) Relation {
	record := Relation{
		Reference: newRecorder(v.state).record(item.Written()), Relation: relation, Text: lineAround(item.At),
		Via: item.Via.String(), Note: item.Note,
		SourceName: item.Host.Path, TargetName: cmp.Or(item.Imported, item.Name), TargetLibrary: item.Library,
	}
	source, target := v.state.DeclOf(item.Source), v.state.DeclOf(item.Target)
	if source.Exists() {
		record.SourceName = source.QualifiedName()
	}
	if !target.Exists() {
		return record
	}
	if relation != FFI {
		record.TargetName = target.QualifiedName()
		return record
	}
	record.TargetSymbol = new(symbolRecord(target))
	if source.Exists() {
		record.SourceSymbol = new(symbolRecord(source))
	}
	return record
}

// lineAround returns the line of a place, without its indentation.
// Of a very long line it returns the part around the place.
func lineAround(place index.Place) string {
	const reach = 160
	lines, line := place.File.Lines(), place.Line()
	start, end := uint32(lines.Start(line)), uint32(lines.End(line))
	before, after := "", ""
	if place.Start > start+reach {
		before, start = "…", place.Start-reach
	}
	if end > place.End+reach {
		after, end = "…", place.End+reach
	}
	shown := strings.ToValidUTF8(place.File.Slice(tree.Span{Start: start, End: end}), "")
	return before + strings.TrimSpace(shown) + after
}
