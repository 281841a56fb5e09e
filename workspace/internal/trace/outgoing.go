package trace

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Outgoing lists what an entity and its members use: first what has a target, then the rest, each by place.
func Outgoing(ctx context.Context, state *index.State, d index.Decl, wanted Uses) (*Result, error) {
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
	findings, err := parallel.Map(ctx, state.Layout.Threads(), files, func(f *index.File) finding { return usesWithin(f, parts[f]) })
	if err != nil {
		return nil, err
	}
	result, uses := join(findings)
	uses = slices.DeleteFunc(uses, func(use index.Use) bool {
		return !isCall(&use) && (use.IsLocal || wanted == OnlyCalls && len(use.Invokes) == 0)
	})
	slices.SortStableFunc(uses, func(a, b index.Use) int {
		return cmp.Compare(a.Resolution/sema.Unresolved, b.Resolution/sema.Unresolved)
	})
	result.add(uses...)
	// What seems to lie outside the workspace may lie in the rest of its project.
	if slices.ContainsFunc(uses, func(use index.Use) bool { return use.Resolution == sema.Unresolved }) {
		for _, gap := range state.Gaps(d.File.Language) {
			if gap.Reason == index.PartialRoot {
				result.doubt(gap.Reason)
			}
		}
	}
	return result, nil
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

func usesWithin(f *index.File, parts []index.Decl) (found finding) {
	inside := make(map[int32]bool, len(parts))
	var shared []tree.Span // the groups and assignments, which lie around the nodes of what they declare
	for _, part := range parts {
		if inside[part.Index] = true; part.Raw().Span != part.Node().Span() && !part.Enclosing().Exists() || len(parts) == 1 {
			shared = append(shared, part.Raw().Span)
		}
	}
	uses, err := f.Uses(func(name tree.Node) bool {
		detail := name.File()
		for at := int32(detail.DeclAround(name)); at != tree.NoDecl; at = detail.Decls[at].Owner {
			if inside[at] {
				return true
			}
		}
		return slices.ContainsFunc(shared, func(span tree.Span) bool { return span.Start <= name.Span().Start && name.Span().End <= span.End })
	})
	damaged := slices.ContainsFunc(f.Outline.Problems, func(p tree.Problem) bool {
		return p.Code == tree.LimitReached || p.Code.IsDamage() &&
			slices.ContainsFunc(parts, func(part index.Decl) bool { return part.Raw().Span.Contains(p.Span.Start) })
	})
	if err != nil || damaged {
		found.doubts = append(found.doubts, sema.DamagedFile)
	}
	found.uses = uses
	return found
}
