package render

import (
	"context"
	"fmt"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

func (r *renderer) rename(ctx context.Context, args Arguments) (string, error) {
	// A diff must not be clipped, nor a write repeated, so each is one page that is small enough as it is.
	args.MaxItems, args.MaxChars = protocol.MaxItemsLimit, 8000
	response, err := r.session.Request(ctx, args.AgentRequest)
	if err != nil {
		return "", err
	}
	var text string
	switch {
	case response.Page.Total == 0:
		text = "Nothing to change.\n"
	case args.Write:
		text, err = renamed(response)
	case r.client.IsCommand:
		text, err = r.wholeDiff(ctx, args.AgentRequest, response)
	default:
		text, err = r.patch(response)
	}
	return text + leftLines(response.Result), err
}

// wholeDiff joins all the pages, so that the output can be applied.
func (r *renderer) wholeDiff(
	ctx context.Context, request protocol.AgentRequest, page protocol.AgentResponse,
) (string, error) {
	var diff strings.Builder
	diff.WriteString("To make these changes, add --write " + r.option("plan_id", page.Result.PlanID) + "\n")
	for {
		chunks, err := protocol.Items[protocol.PatchChunk](page)
		for _, chunk := range chunks {
			diff.WriteString(chunk.Text)
		}
		if err != nil || page.Page.NextCursor == "" {
			return diff.String(), err
		}
		request.Cursor = page.Page.NextCursor
		if page, err = r.session.Request(ctx, request); err != nil {
			return "", err
		}
	}
}

func renamed(response protocol.AgentResponse) (string, error) {
	files, err := protocol.Items[protocol.RenamedFile](response)
	text := fmt.Sprintf("Files changed: %d\n", response.Page.Total)
	for _, file := range files {
		text += plain.Line(file.Path) + "\n"
	}
	return text + more(response.Page.Total-len(files), "git status names them"), err
}

func leftLines(result protocol.Result) string {
	if result.LeftCount == 0 {
		return ""
	}
	text := "The old name stays in comments, strings and documents: " + plain.Line(strings.Join(result.Left, " ")) + "\n"
	return text + more(result.LeftCount-len(result.Left), "search finds them")
}
