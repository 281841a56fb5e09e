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
	case hasMembers(symbol.Kind):
		return []workspace.RelationKind{workspace.Implements, workspace.References}
	}
	return []workspace.RelationKind{workspace.References}
}

// neighbours words the relations of the symbol whose source is shown.
func (s showing) neighbours(ctx context.Context, shown workspace.Symbol) (string, error) {
	const incomingItems = 5
	all, err := s.implementers(ctx)
	if err != nil {
		return "", err
	}
	isElsewhere := func(base workspace.Relation) bool {
		return base.Path != shown.Path || !shown.Range.Contains(base.Range.Start)
	}
	for _, relation := range relationsOf(s.target.Symbol) {
		request := protocol.AgentRequest{Action: protocol.ActionTrace, TargetID: s.target.ID, Relation: relation}
		traced, err := protocol.List[workspace.Relation](ctx, s.session, request, protocol.MaxItemsLimit)
		if err != nil {
			return "", err
		}
		if relation == workspace.Implements && !slices.ContainsFunc(traced.Items, isElsewhere) {
			continue // The declaration names them.
		}
		if traced.Total == 0 && (relation == workspace.FFI || isOutgoing(relation)) {
			continue
		}
		// Whoever reads a body needs all that it calls, but only a sample of its callers.
		items, room := traced.Items, s.room/6
		if !isOutgoing(relation) {
			items = s.mostTellingFirst(items)[:min(len(items), incomingItems)]
			room = s.room / 10
		}
		all += room.longest(len(items), func(n int) string {
			return fmt.Sprintf("%s: %s\n", relation, verdict(request, traced)) +
				evidenceLines(relation, items[:n], shown.Path) +
				more(traced.Total-n, "trace "+string(relation)) +
				doubtLines(traced.Result)
		})
	}
	return all, nil
}

// mostTellingFirst puts the undecided uses last. Before them come imports, tests, further uses by the same symbol,
// and uses in other projects.
func (s showing) mostTellingFirst(uses []workspace.Relation) []workspace.Relation {
	ranks := make([][]workspace.Relation, 1<<5)
	firstUse := map[string]string{}
	for _, use := range uses {
		rank := 0
		firstUse[use.SourceID] = cmp.Or(firstUse[use.SourceID], use.Citation)
		source, _ := s.view.Symbol(use.SourceID) // A use may stand outside any symbol.
		for _, isLess := range []bool{
			use.Resolution == workspace.Unresolved, use.Use == workspace.UseImport, source.Test,
			use.SourceID != "" && firstUse[use.SourceID] != use.Citation, source.ProjectID != s.target.ProjectID,
		} {
			rank *= 2
			if isLess {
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
	found, err := s.view.Implementations(ctx, s.target.ID)
	var others []workspace.Symbol
	for _, same := range byEntity(found.Collect()) {
		if same[0].EntityID != s.target.EntityID {
			others = append(others, same[0])
		}
	}
	if len(others) == 0 {
		return "", err
	}
	return (s.room / 10).longest(len(others), func(n int) string {
		return fmt.Sprintf("implementations: %d\n", len(others)) + nameLines(others[:n]) +
			more(len(others)-n, "trace implementations")
	}), err
}
