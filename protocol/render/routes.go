package render

import (
	"context"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func (r *renderer) routes(ctx context.Context, args Arguments) (string, error) {
	return list(ctx, r, args, protocol.MaxItemsLimit, func(found protocol.Listing[workspace.Route]) string {
		text := "routes: " + countOf(found.Total) + ", " + certainty(found.Result) + "\n"
		for _, route := range found.Items {
			name := plain.Line(route.Name)
			if route.ID != "" {
				name = shortName(route.QualifiedName, route.Citation)
			}
			text += "  " + plain.Line(route.Route) + "  " + plain.Line(route.Citation) + " " + name + "\n"
		}
		return text + doubtLines(found.Result)
	})
}
