package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Find lists the symbols that match request.Query, best first. When none does, it fails with near names.
func (d *Desk) Find(ctx context.Context, request protocol.AgentRequest) (string, error) {
	request.Action = protocol.ActionFind
	if err := request.Validate(); err != nil {
		return "", err
	}
	if name := withoutGrepHabits(request.Query); name != request.Query && name != "" {
		asWritten := request
		asWritten.Cursor = ""
		if response, err := d.Request(ctx, asWritten); err == nil && response.Page.Total == 0 {
			request.Query = name
		}
	}
	found, err := d.matches(ctx, request)
	switch {
	case err != nil:
		return "", err
	case found.Total == 0:
		return d.unmatched(ctx, request)
	}
	return fit(ctx, d, found, budgetOf(request), func(shown Gathered[workspace.Symbol]) string { return foldedLines(shown.Items) })
}

// matches gathers request.MaxItems symbols, or else as many as make a dozen lines.
func (d *Desk) matches(ctx context.Context, request protocol.AgentRequest) (Gathered[workspace.Symbol], error) {
	found, err := gather[workspace.Symbol](ctx, d, request, cmp.Or(request.MaxItems, 5*protocol.DefaultMaxItems))
	if request.MaxItems != 0 {
		return found, err
	}
	return found.first(sort.Search(len(found.Items), func(n int) bool {
		return strings.Count(foldedLines(found.Items[:n+1]), "\n") > protocol.DefaultMaxItems
	})), err
}

// withoutGrepHabits makes a name of "class Ledger", "def book(" or "*Ledger*".
func withoutGrepHabits(query string) string {
	habits := `^\^?((pub|public|async|class|struct|enum|trait|interface|record|type|def|fn|function|procedure)\s+)+|^\^|\.?\*|\\b|[$(]$`
	return strings.TrimSpace(regexp.MustCompile(habits).ReplaceAllString(query, " "))
}

// foldedLines is symbolLines with one line for a long row of overloads, which would crowd out the other matches.
func foldedLines(symbols []workspace.Symbol) string {
	const fewOverloads = 3
	var text strings.Builder
	for _, overloads := range grouped(byEntity(symbols), func(same []workspace.Symbol) string { return same[0].Path + " " + same[0].QualifiedName }) {
		if len(overloads) <= fewOverloads || !isRoutine(overloads[0][0].Kind) {
			for _, same := range overloads {
				text.WriteString(symbolLines(same))
			}
			continue
		}
		var lines []string
		for _, same := range overloads[1:] {
			lines = append(lines, strconv.Itoa(same[0].NameRange.Start.Line+1))
		}
		fmt.Fprintf(&text, "%s (overloads at %s)\n", strings.TrimSuffix(symbolLines(overloads[0]), "\n"), strings.Join(lines, ","))
	}
	return text.String()
}

// unmatched still answers a query that is a target, such as a signature or path:line.
func (d *Desk) unmatched(ctx context.Context, request protocol.AgentRequest) (string, error) {
	miss := &protocol.Error{Code: protocol.CodeTargetNotFound, Message: "No symbol matches " + quote(request.Query) + "."}
	if request.Query == "" {
		return "", miss
	}
	if file, found := d.file(request.Query); found {
		miss.Message += " outline lists what the file " + quote(file.Path) + " declares."
		return "", miss
	}
	request.Target = request.Query
	named, err := d.target(ctx, request)
	if near, ok := errors.AsType[*protocol.Error](err); ok {
		miss.Candidates = near.Candidates
	} else if err == nil {
		return budgetOf(request).force(symbolLines([]workspace.Symbol{named.Symbol}), ""), nil
	}
	return "", miss
}
