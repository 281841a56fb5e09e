package trace

import (
	"context"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Writes lists the ways to an entity that can change it, and counts the others.
func Writes(ctx context.Context, state *index.State, d index.Decl) (items []Item, others int, _ error) {
	all, _, err := Incoming(ctx, state, d, NoImports)
	if err != nil {
		return nil, 0, err
	}
	changes, err := changesOf(all)
	if err != nil {
		return nil, 0, err
	}
	for _, item := range all {
		change, isParsed := changes[item.Host][item.Span]
		switch {
		case item.Use == sema.Write, item.Via.IsOpen(), !isParsed && item.IsLead():
		case change == sema.PartChange:
			item.Via, item.Note = via.Implicit, "a part of it is assigned"
		case change == sema.Lent:
			item.Via, item.Note = via.Value, "it can be changed through this reference"
		default:
			continue
		}
		items = append(items, item)
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.rankAsWrite() - b.rankAsWrite() })
	return items, len(all) - len(items), nil
}

func (i *Item) rankAsWrite() int {
	if i.IsLead() {
		return int(via.FFI) + 1
	}
	return int(i.Via)
}

// changesOf asks about the items that are names in a tree, once for each file.
func changesOf(items []Item) (map[*index.File]map[tree.Span]sema.Change, error) {
	spans := map[*index.File]map[tree.Span]bool{}
	for _, item := range items {
		isInTree := item.Host != nil && item.Host.Sema != nil && (item.Pattern == nil || !item.Pattern.Unparsed)
		if item.Use == sema.Write || !isInTree {
			continue
		}
		if spans[item.Host] == nil {
			spans[item.Host] = map[tree.Span]bool{}
		}
		spans[item.Host][item.Span] = true
	}
	changes := map[*index.File]map[tree.Span]sema.Change{}
	for f, wanted := range spans {
		if err := f.Ask(func(r *sema.Resolver) { changes[f] = r.Changes(f.Sema, wanted) }); err != nil {
			return nil, err
		}
	}
	return changes, nil
}
