package server

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func (s *snapshot) hierarchyItemOf(symbol workspace.Symbol) wire.HierarchyItem {
	return wire.HierarchyItem{Item: s.itemOf(symbol), URI: s.uriOf(symbol.Path), Data: symbol.ID}
}

func prepareHierarchy(_ context.Context, c cursor) (any, error) {
	ids, err := c.document.SymbolIDs(c.offset)
	if len(ids) == 0 {
		return nil, err
	}
	return c.itemsOf(ids)
}

func (s *snapshot) itemsOf(ids []string) ([]wire.HierarchyItem, error) {
	items := []wire.HierarchyItem{}
	for _, id := range ids {
		symbol, err := s.view.Symbol(id)
		if err != nil {
			return nil, err
		}
		items = append(items, s.hierarchyItemOf(symbol))
	}
	return items, nil
}

// aboutItem gives a handler the ID of the symbol that an earlier answer put in an item.
func aboutItem(answer func(ctx context.Context, s *snapshot, id string) (any, error)) handler {
	return func(ctx context.Context, r *request) (any, error) {
		switch {
		case r.Item == nil:
			return nil, wire.Errorf(jsonrpc2.CodeInvalidParams, "item is missing")
		case r.Item.Data == "" || len(r.snapshots) == 0:
			return nil, nil
		}
		// An ID holds only in the root that gave it.
		i := slices.IndexFunc(r.snapshots, func(s *snapshot) bool {
			_, err := s.view.Symbol(r.Item.Data)
			return err == nil
		})
		return answer(ctx, r.snapshots[max(i, 0)], r.Item.Data)
	}
}

// callGroup is the calls that one symbol, or the top level of one file, makes or receives.
type callGroup struct {
	item   wire.HierarchyItem
	ranges []wire.Range
}

// groupCalls gathers the calls that have a target by the symbol at their other end.
func (s *snapshot) groupCalls(ctx context.Context, id string, relation workspace.RelationKind) ([]*callGroup, error) {
	trace, err := s.view.Trace(ctx, id, relation, workspace.Filter{})
	if err != nil {
		return nil, err
	}
	var groups []*callGroup
	byEnd := map[[2]string]*callGroup{}
	for call := range trace.Items.All() {
		end := [2]string{call.SourceID, call.Path}
		if relation == workspace.Callees {
			end[0] = call.TargetID
		}
		if call.Resolution == workspace.Unresolved || relation == workspace.Callees && call.TargetID == "" {
			continue
		}
		if byEnd[end] == nil {
			item, err := s.itemAt(end[0], call.Path)
			if err != nil {
				return nil, err
			}
			if call.Via != "" {
				item.Detail = strings.TrimSuffix(call.Via+": "+call.Note, ": ")
			}
			byEnd[end] = &callGroup{item: item}
			groups = append(groups, byEnd[end])
		}
		byEnd[end].ranges = append(byEnd[end].ranges, s.rangeOf(call.Path, call.Range))
	}
	return groups, nil
}

// itemAt returns the symbol that has an ID, or the file if there is no ID.
func (s *snapshot) itemAt(id, file string) (wire.HierarchyItem, error) {
	if id == "" {
		item := wire.Item{Name: path.Base(file), Detail: file, Kind: symbolKindFile}
		return wire.HierarchyItem{Item: item, URI: s.uriOf(file)}, nil
	}
	symbol, err := s.view.Symbol(id)
	if err != nil {
		return wire.HierarchyItem{}, err
	}
	return s.hierarchyItemOf(symbol), nil
}

func incomingCalls(ctx context.Context, s *snapshot, id string) (any, error) {
	groups, err := s.groupCalls(ctx, id, workspace.Callers)
	return each(groups, func(g *callGroup) wire.Call { return wire.Call{From: &g.item, FromRanges: g.ranges} }), err
}

func outgoingCalls(ctx context.Context, s *snapshot, id string) (any, error) {
	groups, err := s.groupCalls(ctx, id, workspace.Callees)
	return each(groups, func(g *callGroup) wire.Call { return wire.Call{To: &g.item, FromRanges: g.ranges} }), err
}

func supertypes(ctx context.Context, s *snapshot, id string) (any, error) {
	var ids []string
	for _, relation := range []workspace.RelationKind{workspace.Inherits, workspace.Implements} {
		trace, err := s.view.Trace(ctx, id, relation, workspace.Filter{})
		if err != nil {
			return nil, err
		}
		for base := range trace.Items.All() {
			if base.TargetID != "" {
				ids = append(ids, base.TargetID)
			}
		}
	}
	return s.itemsOf(ids)
}

func subtypes(_ context.Context, s *snapshot, id string) (any, error) {
	base, err := s.view.Symbol(id)
	if err != nil {
		return nil, err
	}
	document, err := s.view.Document(base.Path)
	if err != nil {
		return nil, err
	}
	ids, err := document.SubtypeIDs(id)
	if err != nil {
		return nil, err
	}
	return s.itemsOf(ids)
}
