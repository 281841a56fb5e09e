package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// wayNouns name the open ways, in the order in which a verdict counts them.
var wayNouns = [][2]string{
	{"route", "route"}, {"request", "request"}, {"value", "value use"}, {"string", "string"}, {"markup", "binding"},
	{"framework", "registration"}, {"injection", "injection"}, {"outside", "outside use"}, {"ffi", "native import"},
}

// verdict counts the items of a trace, its open ways and leads apart, and says whether that is all.
func verdict(request protocol.AgentRequest, traced evidence) string {
	result := traced.Result
	written := traced.Total
	var counts []string
	for _, way := range wayNouns {
		if count := result.OpenWays[way[0]]; count > 0 {
			counts = append(counts, plain.Count(count, way[1]))
			written -= count
		}
	}
	if result.Leads > 0 && request.ProvenOnly {
		counts = append(counts, plain.Count(result.Leads, "lead")+" left out")
	} else if result.Leads > 0 {
		counts = append(counts, plain.Count(result.Leads, "lead"))
		written -= result.Leads
	}
	targets := len(grouped(traced.Items, func(item workspace.Relation) string {
		return cmp.Or(item.EntityID, item.Target, item.Name)
	}))
	switch {
	case counts == nil && isOutgoing(request.Relation) && len(traced.Items) == written && targets < written:
		counts = []string{fmt.Sprintf("%s, %d times", plain.Count(targets, "target"), written)}
	case counts == nil:
		counts = []string{countOf(written)}
	case request.Relation == workspace.Callers || request.Relation == workspace.Callees:
		counts = slices.Insert(counts, 0, plain.Count(written, "call"))
	default:
		counts = slices.Insert(counts, 0, plain.Count(written, "use"))
	}
	text := strings.Join(append(counts, certainty(result)), ", ")
	if traced.Total == 0 && result.Others > 0 {
		text += "; but it has " + plain.Count(result.Others, "other reference")
	}
	return text
}

func certainty(result protocol.Result) string {
	if result.Resolution == workspace.Complete {
		return "complete"
	}
	return "may be incomplete (" + strings.Join(result.Reasons, ", ") + ")"
}

// doubtLines gives each reason for doubt in words, with its first place.
func doubtLines(result protocol.Result) string {
	var text strings.Builder
	for _, doubt := range result.Doubts {
		places := cmp.Or(plain.Line(doubt.Citation), "no place")
		if doubt.Places > 1 {
			places += fmt.Sprintf(" and %d more", doubt.Places-1)
		}
		fmt.Fprintf(&text, "%s at %s: %s\n", doubt.Reason, places, plain.Line(doubt.Note))
	}
	return text.String()
}
