package trace

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Outgoing lists what an entity and its members use: first what has a target, then the rest, each by place.
func Outgoing(ctx context.Context, state *index.State, d index.Decl, wanted Uses) ([]Item, error) {
	parts := map[*index.File][]index.Decl{}
	err := d.File.Ask(func(r *sema.Resolver) {
		for symbol := range partsOf(r, d.Symbol()) {
			if part := state.DeclOf(symbol); part.Exists() {
				parts[part.File] = append(parts[part.File], part)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	files := slices.SortedFunc(maps.Keys(parts), func(f, g *index.File) int { return cmp.Compare(f.Number, g.Number) })
	found, err := parallel.Gather(ctx, state.Layout.Threads(), files, func(f *index.File) ([]index.Use, error) {
		return usesWithin(f, parts[f], wanted)
	})
	if err != nil {
		return nil, err
	}
	var items []Item
	for _, use := range index.OncePerPlace(found) {
		item := ItemOf(use)
		if item.IsCall() || !use.IsLocal && (wanted != OnlyCalls || len(use.Invokes) > 0) {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int {
		return cmp.Compare(a.Resolution/sema.Unresolved, b.Resolution/sema.Unresolved)
	})
	// What seems to lie outside the workspace may lie in the rest of its project.
	if len(items) > 0 && items[len(items)-1].Resolution == sema.Unresolved {
		for _, gap := range uses.GapsOf(state, d.File.Language) {
			if gap.Reason == sema.PartialRoot {
				items = append(items, Item{Way: gap})
			}
		}
	}
	return items, nil
}

// partsOf returns the declarations of an entity and, for a type, those of its members, which may lie elsewhere.
func partsOf(r *sema.Resolver, start sema.Symbol) map[sema.Symbol]bool {
	parts := map[sema.Symbol]bool{}
	for pending := []sema.Symbol{start}; len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !parts[next] {
			for _, part := range r.Entity(next) {
				parts[part] = true
			}
			if next.Kind().IsType() {
				pending = append(pending, r.Members(next)...)
			}
		}
	}
	return parts
}

// isInAttribute reports whether a name stands in an attribute or decorator of one of some declarations,
// which their own code does not run.
func isInAttribute(name tree.Node, declarations map[int32]bool) bool {
	for n := name; n.Exists(); n = n.Parent() {
		if n.Role() == role.Attribute {
			return declarations[int32(n.File().DeclAround(n))]
		}
	}
	return false
}

func usesWithin(f *index.File, parts []index.Decl, wanted Uses) ([]index.Use, error) {
	inside := make(map[int32]bool, len(parts))
	var shared []tree.Span // the groups and assignments, which lie around the nodes of what they declare
	for _, part := range parts {
		if inside[part.Index] = true; part.Raw().Span != part.Node().Span() && !part.Enclosing().Exists() || len(parts) == 1 {
			shared = append(shared, part.Raw().Span)
		}
	}
	found, err := f.Uses(func(name tree.Node) bool {
		if wanted == OnlyCalls && isInAttribute(name, inside) {
			return false
		}
		detail := name.File()
		for at := int32(detail.DeclAround(name)); at != tree.NoDecl; at = detail.Decls[at].Owner {
			if inside[at] {
				return true
			}
		}
		return slices.ContainsFunc(shared, func(span tree.Span) bool {
			return span.Start <= name.Span().Start && name.Span().End <= span.End
		})
	})
	if errors.Is(err, index.ErrOutdated) {
		return nil, err
	}
	damage := func(place index.Place) {
		lead := sema.Reference{
			Source: parts[0].Symbol(), Use: sema.Call, Resolution: sema.Unresolved, Reason: sema.DamagedFile,
		}
		found = append(found, index.Use{Reference: lead, Host: f, At: place})
	}
	if err != nil {
		damage(parts[0].NamePlace())
	}
	for _, p := range f.Outline.Problems {
		isInside := slices.ContainsFunc(parts, func(part index.Decl) bool { return part.Raw().Span.Contains(p.Span.Start) })
		if p.Code == tree.LimitReached || p.Code.IsDamage() && isInside {
			damage(f.Locate(tree.Span{Start: p.Span.Start, End: p.Span.Start}))
		}
	}
	return found, nil
}
