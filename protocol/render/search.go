package render

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// search lists the hits, the best with their source if the budget has room for that.
func (r *renderer) search(ctx context.Context, args Arguments) (string, error) {
	limit := cmp.Or(args.MaxItems, protocol.DefaultMaxItems)
	found, err := protocol.List[workspace.Hit](ctx, r.session, args.AgentRequest, limit)
	if err != nil {
		return "", err
	}
	if found.Total == 0 {
		return "", noHits(args.Query)
	}
	room := budgetOf(args)
	for i := range slices.Backward(found.Items) {
		if !(room * 3 / 4).holds(hitLines(first(found, i+1))) {
			found.Items[i].Source = ""
		}
	}
	return fit(r, found, room, hitLines), nil
}

func noHits(query string) error {
	if strings.HasPrefix(query, `"`) {
		return refusal(protocol.CodeTargetNotFound, "No text has that phrase. Without quotes, search takes its words.")
	}
	return refusal(protocol.CodeTargetNotFound, "No text has the words %s.", plain.Quote(query))
}

func hitLines(found protocol.Listing[workspace.Hit]) string {
	var text strings.Builder
	for _, hit := range found.Items {
		text.WriteString(plain.Line(hit.Citation))
		if hit.Symbol != nil {
			text.WriteString(" " + oneLine(ownName(*hit.Symbol), lineChars))
		}
		if hit.Match != "words" {
			text.WriteString(" (" + hit.Match + ")")
		}
		if hit.Source == "" {
			text.WriteString(": " + oneLine(hit.Text, lineChars) + "\n")
			continue
		}
		source := linesOf(hit.Source, hit.StartLine)
		text.WriteString("\n" + source.numbered(len(source.lines)))
	}
	return text.String()
}
