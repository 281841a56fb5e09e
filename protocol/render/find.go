package render

import (
	"context"
	"errors"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Find lists the symbols that match request.Query, best first. When none does, it fails with near names.
func (d *Desk) Find(ctx context.Context, request protocol.AgentRequest) (string, error) {
	request.Action = protocol.ActionFind
	text, err := List(ctx, d, request, protocol.DefaultMaxItems, func(found Gathered[workspace.Symbol]) string {
		return symbolLines(found.Items)
	})
	if err != nil || text != "" {
		return text, err
	}
	miss := &protocol.Error{Code: protocol.CodeTargetNotFound, Message: "No symbol matches " + quote(request.Query) + "."}
	if request.Query != "" {
		request.Target = request.Query
		named, err := d.target(ctx, request)
		if near, ok := errors.AsType[*protocol.Error](err); ok {
			miss.Candidates = near.Candidates
		} else if err == nil {
			return budgetOf(request).force(symbolLines([]workspace.Symbol{named.Symbol}), ""), nil
		}
	}
	return "", miss
}
