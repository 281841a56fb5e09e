package render

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// relationsOf returns what a reader wants to know beside a symbol's source.
func relationsOf(symbol workspace.Symbol) []workspace.RelationKind {
	switch {
	case isRoutine(symbol.Kind):
		return []workspace.RelationKind{workspace.Callers, workspace.Callees, workspace.FFI}
	case isNamespace(symbol.Kind):
		return nil
	case symbol.Language == workspace.Rust && hasMembers(symbol.Kind):
		// Its declaration does not name the traits that it implements.
		return []workspace.RelationKind{workspace.Implements, workspace.References}
	}
	return []workspace.RelationKind{workspace.References}
}

// neighbours words the relations of a symbol whose source is in the file home.
func (s showing) neighbours(ctx context.Context, home string) (all string, err error) {
	const incomingItems = 5
	if all, err = s.implementers(ctx); err != nil {
		return "", err
	}
	for _, relation := range relationsOf(s.target.Symbol) {
		request := protocol.AgentRequest{Action: protocol.ActionTrace, TargetID: s.target.ID, Relation: relation}
		traced, err := gather[workspace.Relation](ctx, s.Desk, request, protocol.MaxItemsLimit)
		if err != nil {
			return "", err
		}
		if traced.Total == 0 && (relation == workspace.FFI || isOutgoing(relation)) {
			continue
		}
		// Whoever reads a body needs all that it calls, but only a sample of its callers.
		items, room := traced.Items, s.room/6
		if !isOutgoing(relation) {
			items, room = s.mostTellingFirst(items)[:min(len(items), incomingItems)], s.room/10
		}
		word := func(n int) string {
			return fmt.Sprintf("%s: %s\n", relation, verdict(request, traced)) + evidenceLines(relation, items[:n], home) +
				more(traced.Total-n, "trace "+string(relation)) + doubtLines(traced.Result)
		}
		all += word(room.most(len(items), word))
	}
	return all, nil
}

// mostTellingFirst puts off the undecided uses most, then imports, tests, further uses by the same symbol, and other projects.
func (s showing) mostTellingFirst(uses []workspace.Relation) []workspace.Relation {
	ranks, firstUse := make([][]workspace.Relation, 1<<5), map[string]string{}
	for _, use := range uses {
		rank := 0
		firstUse[use.SourceID] = cmp.Or(firstUse[use.SourceID], use.Citation)
		source, _ := s.view.Symbol(use.SourceID) // A use may stand outside any symbol.
		for _, isLess := range []bool{
			use.Resolution == workspace.Unresolved, use.Use == workspace.UseImport, source.Test,
			use.SourceID != "" && firstUse[use.SourceID] != use.Citation, source.ProjectID != s.target.ProjectID,
		} {
			if rank *= 2; isLess {
				rank++
			}
		}
		ranks[rank] = append(ranks[rank], use)
	}
	return slices.Concat(ranks...)
}

// implementers lists overrides or subtypes.
func (s showing) implementers(ctx context.Context) (string, error) {
	if !isMember(s.target.Kind) && !hasMembers(s.target.Kind) || isNamespace(s.target.Kind) {
		return "", nil
	}
	found, err := s.related(ctx, protocol.DetailImplementations)
	var others []workspace.Symbol
	for _, same := range byEntity(found.Items) {
		if same[0].EntityID != s.target.EntityID {
			others = append(others, same[0])
		}
	}
	if len(others) == 0 {
		return "", err
	}
	word := func(n int) string {
		return fmt.Sprintf("implementations: %d\n", len(others)+found.left()) + nameLines(others[:n]) +
			more(len(others)+found.left()-n, "trace implementations")
	}
	return word((s.room / 10).most(len(others), word)), err
}
