package render

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/guidelines"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

// Guidelines carries out request.Operation.
func (d *Desk) Guidelines(ctx context.Context, request protocol.AgentRequest) (string, error) {
	const items = 50
	request.Action = protocol.ActionGuidelines
	switch request.Operation {
	case protocol.OperationDetect:
		return List(ctx, d, request, items, func(g Gathered[format.GuidelineProfile]) string {
			return cmp.Or(guidelines.Profiles(g.Items), "No files.\n") + obstacles(g.Result)
		})
	case protocol.OperationAudit:
		return List(ctx, d, request, items, func(g Gathered[format.GuidelineFinding]) string {
			return cmp.Or(guidelines.Findings(g.Items), "No findings.\n") + obstacles(g.Result)
		})
	}
	// A patch must not be clipped, nor an apply repeated, so each is one page that is small enough as it is.
	request.MaxItems, request.MaxChars = protocol.MaxItemsLimit, 8000
	response, err := d.Request(ctx, request)
	if err != nil {
		return "", err
	} else if request.Operation == protocol.OperationApply {
		return applied(response)
	}
	return d.patch(response)
}

func obstacles(result protocol.Result) (text string) {
	rules := slices.DeleteFunc(slices.Clone(result.Reasons), func(r string) bool { return r == guidelines.LeftAlone })
	if len(rules) > 0 {
		text = "The audit explains: " + strings.Join(rules, ", ") + "\n"
	}
	if len(rules) < len(result.Reasons) {
		text += "Some files are left alone; detect says why.\n"
	}
	return text
}

func (d *Desk) patch(response protocol.AgentResponse) (string, error) {
	chunks, err := protocol.Items[protocol.PatchChunk](response)
	if len(chunks) == 0 {
		return "Nothing to change.\n" + obstacles(response.Result), err
	}
	var diff strings.Builder
	for _, chunk := range chunks {
		diff.WriteString(chunk.Text)
	}
	left := response.Page.Total - response.Page.Offset - response.Page.Returned
	return d.Option("plan_id", response.Result.PlanID) + "\n" + obstacles(response.Result) + plain.Fenced("diff", diff.String()) +
		more(left, "repeat with "+d.Option("cursor", response.Page.NextCursor)), err
}

func applied(response protocol.AgentResponse) (string, error) {
	changes, err := protocol.Items[format.GuidelineChange](response)
	text := fmt.Sprintf("Files formatted: %d\n", response.Page.Total)
	for _, change := range changes {
		text += plain.Line(change.Path) + "\n"
	}
	return text + more(response.Page.Total-len(changes), "the patch named them") + obstacles(response.Result), err
}
