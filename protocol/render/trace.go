package render

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

type evidence = Gathered[workspace.Relation]

// Trace lists the evidence for request.Relation. A line that is not proven begins with "?" and ends with the reason.
func (d *Desk) Trace(ctx context.Context, request protocol.AgentRequest) (string, error) {
	request = Tracing(request)
	if err := request.Validate(); err != nil {
		return "", err
	}
	target, err := d.target(ctx, protocol.AgentRequest{
		Action: request.Action, Relation: request.Relation, Target: request.Target, TargetID: request.TargetID,
	})
	if err != nil {
		return "", err
	}
	request.Target, request.TargetID = "", target.ID
	limit := 30
	heading := func(relation string) string {
		return fmt.Sprintf("%s of %s (%s): ", relation, oneLine(ownName(target.Symbol), lineChars), plain.Line(target.Citation))
	}
	if request.Action == protocol.ActionInspect {
		return d.implementations(ctx, request, heading(string(request.Detail)))
	}
	if isOutgoing(request.Relation) {
		limit = protocol.MaxItemsLimit // They fold into few lines.
	}
	return List(ctx, d, request, limit, func(traced evidence) string {
		return heading(string(request.Relation)) + verdict(request, traced) + "\n" +
			evidenceLines(request.Relation, traced.Items, target.Path) + doubtLines(traced.Result)
	})
}

// Relations returns what Trace follows: the relations of Protocol 3, and the way from a base to what implements it.
func Relations() []workspace.RelationKind {
	return append(workspace.RelationKinds(), workspace.RelationKind(protocol.DetailImplementations))
}

// Tracing returns the Protocol 3 request for one of Relations.
func Tracing(request protocol.AgentRequest) protocol.AgentRequest {
	request.Action = protocol.ActionTrace
	if protocol.Detail(request.Relation) == protocol.DetailImplementations || request.Detail == protocol.DetailImplementations {
		request.Action, request.Detail, request.Relation = protocol.ActionInspect, protocol.DetailImplementations, ""
	}
	return request
}

func (d *Desk) implementations(ctx context.Context, request protocol.AgentRequest, heading string) (string, error) {
	return List(ctx, d, request, protocol.MaxItemsLimit, func(found Gathered[workspace.Symbol]) string {
		return heading + countOf(found.Total) + "\n" + nameLines(found.Items)
	})
}

func nameLines(symbols []workspace.Symbol) string {
	var text strings.Builder
	for _, symbol := range symbols {
		text.WriteString("  " + plain.Line(symbol.Citation) + " " + oneLine(ownName(symbol), lineChars) + inactiveMark(symbol) + "\n")
	}
	return text.String()
}

func countOf(items int) string {
	if items == 0 {
		return "none"
	}
	return strconv.Itoa(items)
}

func isOutgoing(relation workspace.RelationKind) bool {
	return slices.Contains([]workspace.RelationKind{workspace.Callees, workspace.Uses, workspace.Inherits, workspace.Implements}, relation)
}

// evidenceLines words the items of a trace whose target is in the file home.
func evidenceLines(relation workspace.RelationKind, items []workspace.Relation, home string) string {
	if isOutgoing(relation) {
		return outgoingLines(items, home)
	}
	var text strings.Builder
	for _, group := range grouped(items, func(item workspace.Relation) string { return item.Citation + item.Via + doubtful(item, "") }) {
		if relation == workspace.FFI {
			text.WriteString(linkLine(group[0]))
		} else {
			text.WriteString(incomingLine(group[0], len(group)))
		}
	}
	return text.String()
}

// doubtful finishes a line, which looks different unless its item is proven.
func doubtful(item workspace.Relation, line string) string {
	return marked(line, item.Resolution, item.Reason)
}

func marked(line string, resolution workspace.Resolution, reason string) string {
	if resolution == workspace.Complete {
		return "  " + line + "\n"
	}
	return "? " + line + " [" + cmp.Or(reason, string(resolution)) + "]\n"
}

func incomingLine(item workspace.Relation, count int) string {
	line := strings.TrimSpace(plain.Line(item.Citation) + " " + times(count))
	if item.SourceID != "" {
		line += " " + ShortName(item.SourceName, item.Citation)
	}
	if item.Text != "" {
		line += ": " + oneLine(item.Text, lineChars)
	}
	if item.Via == "" {
		return doubtful(item, line)
	}
	way := item.Via
	if item.Note != "" {
		way += ": " + oneLine(item.Note, lineChars)
	}
	return doubtful(item, line+" ("+way+")")
}

func times(count int) string {
	if count == 1 {
		return ""
	}
	return "×" + strconv.Itoa(count)
}

func linkLine(item workspace.Relation) string {
	end := func(symbol *workspace.Symbol) string {
		return fmt.Sprintf("%s %s %s", symbol.Language, oneLine(ownName(*symbol), lineChars), plain.Line(symbol.Citation))
	}
	from, to := plain.Line(item.Citation), oneLine(cmp.Or(item.TargetName, item.Name), lineChars)
	if item.SourceSymbol != nil {
		from = end(item.SourceSymbol)
	}
	if item.TargetSymbol != nil {
		to = end(item.TargetSymbol)
	}
	if len(item.Candidates) > 0 {
		to += " " + someOf(item.Candidates, " or ")
	}
	if item.TargetLibrary != "" {
		to += " in library " + oneLine(item.TargetLibrary, lineChars)
	}
	return doubtful(item, from+" -> "+to)
}

// outgoingLines gives each target a line. Variables that are called share one, as do names with no target for the same reason.
func outgoingLines(items []workspace.Relation, home string) string {
	var reached, unreached strings.Builder
	destination := func(item workspace.Relation) string {
		if isCalledVariable(item) {
			return ""
		}
		return doubtful(item, item.EntityID+item.Target+strings.Join(item.Candidates, " "))
	}
	for _, group := range grouped(items, destination) {
		switch first := group[0]; {
		case first.Name == "": // The doubts cite it.
		case isCalledVariable(first):
			unreached.WriteString("  through variables: " + distinctNames(group) + "\n")
		case first.Target != "":
			name := ShortName(cmp.Or(first.TargetName, first.Name), first.Target)
			reached.WriteString(doubtful(first, plain.Line(first.Target)+" "+name+usedOn(group, home)))
		case len(first.Candidates) > 0:
			reached.WriteString(doubtful(first, someOf(first.Candidates, " or ")+" "+oneLine(first.Name, lineChars)+usedOn(group, home)))
		case first.Reason == "external":
			unreached.WriteString("  external: " + distinctNames(group) + "\n")
		default:
			unreached.WriteString(doubtful(first, distinctNames(group)))
		}
	}
	return reached.String() + unreached.String()
}

func isCalledVariable(item workspace.Relation) bool {
	return item.Relation == workspace.Callees && item.Resolution == workspace.Complete && item.TargetID == ""
}

// someOf joins the first few citations.
func someOf(citations []string, separator string) string {
	return plain.Line(firstOf(citations, 3, separator))
}

func usedOn(uses []workspace.Relation, home string) string {
	var lines []string
	for _, use := range uses {
		lines = append(lines, plain.Line(strings.TrimPrefix(use.Citation, home+":")))
	}
	return " (at " + strings.Join(slices.Compact(lines), ",") + ")"
}

func distinctNames(items []workspace.Relation) string {
	var names []string
	for _, group := range grouped(items, func(item workspace.Relation) string { return item.Name }) {
		names = append(names, oneLine(group[0].Name, lineChars))
	}
	return strings.Join(names, ", ")
}
