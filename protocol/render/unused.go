package render

import (
	"context"
	"fmt"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func (r *renderer) unused(ctx context.Context, args Arguments) (string, error) {
	return list(ctx, r, args, protocol.MaxItemsLimit, func(found protocol.Listing[workspace.Symbol]) string {
		heading := "unused: none\n"
		if found.Total > 0 {
			heading = fmt.Sprintf("unused: %d, to delete together, since some may use others\n", found.Total)
		}
		return heading + symbolLines(found.Items) + doubtLines(found.Result)
	})
}
