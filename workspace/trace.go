package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/trace"
)

// Trace is the evidence for one relation of an entity.
type Trace struct {
	Items List[Relation]
	// Resolution is Complete when every item is settled and none can be missing, and otherwise SoundPartial.
	// It speaks of the whole workspace, whatever a filter keeps.
	Resolution Resolution
	Reasons    []string // why it is not Complete
	Undecided  int      // the number of Items, at the end, whose target could not be decided
}

// Trace follows a relation from the whole entity of a symbol, and keeps the items that stand where filter allows.
//
// References, UsedBy (which leaves out imports) and Callers list proven uses, then doubtful ones, then those
// that may arrive through a base or interface member, then uses of the same name that could not be decided.
// Uses and Callees list what the entity and its members name. Inherits and Implements point to its bases.
// FFI lists the links to or from native libraries of which it is one end.
func (v *View) Trace(ctx context.Context, id string, relation RelationKind, filter Filter) (Trace, error) {
	s, err := v.compile(filter)
	if err != nil {
		return Trace{}, err
	}
	result, err := aboutSymbol(v, id, func(d index.Decl) (*trace.Result, error) { return v.follow(ctx, d, relation) })
	if err != nil {
		return Trace{}, err
	}
	t := Trace{Resolution: Complete, Reasons: result.Reasons}
	if len(t.Reasons) > 0 {
		t.Resolution = SoundPartial
	}
	items := slices.DeleteFunc(result.Items, func(item trace.Item) bool {
		kept := s.keepsFile(item.At.File) || relation == FFI && item.Target.Exists() && s.keepsFile(v.state.FileOf(item.Target.File))
		return !kept || !s.keepsUse(&item.Use)
	})
	for i := range items {
		if items[i].IsUndecided() {
			t.Undecided++
		}
	}
	t.Items = listOf(items, func(item trace.Item) Relation { return v.relationRecord(relation, &item) })
	return t, nil
}

func (v *View) follow(ctx context.Context, d index.Decl, relation RelationKind) (*trace.Result, error) {
	switch relation {
	case References:
		return trace.Incoming(ctx, v.state, d, trace.AllUses)
	case UsedBy:
		return trace.Incoming(ctx, v.state, d, trace.NoImports)
	case Callers:
		return trace.Incoming(ctx, v.state, d, trace.OnlyCalls)
	case Uses:
		return trace.Outgoing(ctx, v.state, d, trace.AllUses)
	case Callees:
		return trace.Outgoing(ctx, v.state, d, trace.OnlyCalls)
	case Inherits, Implements:
		return trace.Bases(v.state, d, relation == Implements)
	case FFI:
		return trace.FFI(v.state, d)
	}
	return nil, fmt.Errorf("unknown relation %q: use one of %v", relation, RelationKinds())
}

func (v *View) relationRecord(relation RelationKind, item *trace.Item) Relation {
	record := Relation{
		Reference: newRecorder(v.state).record(&item.Use), Relation: relation, Text: lineAround(item.At),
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
	if record.TargetSymbol = new(symbolRecord(target)); source.Exists() {
		record.SourceSymbol = new(symbolRecord(source))
	}
	return record
}

// lineAround returns the line of a place, without its indentation. Of a very long line it returns the part around the place.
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
	return before + strings.TrimSpace(strings.ToValidUTF8(place.File.Slice(tree.Span{Start: start, End: end}), "")) + after
}
