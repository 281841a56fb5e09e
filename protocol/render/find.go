package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// find lists the symbols that match the query, best first: args.MaxItems, or else as many as make a dozen lines.
// When none does, it fails with near names.
func (r *renderer) find(ctx context.Context, args Arguments) (string, error) {
	if name := withoutGrepHabits(args.Query); name != args.Query && name != "" {
		asWritten := args.AgentRequest
		asWritten.Cursor = ""
		if found, err := protocol.List[workspace.Symbol](ctx, r.session, asWritten, 0); err == nil && found.Total == 0 {
			args.Query = name
		}
	}
	limit := cmp.Or(args.MaxItems, 5*protocol.DefaultMaxItems)
	found, err := protocol.List[workspace.Symbol](ctx, r.session, args.AgentRequest, limit)
	switch {
	case err != nil:
		return "", err
	case found.Total == 0:
		return r.unmatched(ctx, args)
	case args.MaxItems == 0:
		found = first(found, sort.Search(len(found.Items), func(n int) bool {
			return strings.Count(foldedLines(first(found, n+1)), "\n") > protocol.DefaultMaxItems
		}))
	}
	return fit(r, found, budgetOf(args), foldedLines), nil
}

// withoutGrepHabits makes a name of "class Ledger", "def book(" or "*Ledger*".
func withoutGrepHabits(query string) string {
	const keywords = `pub|public|async|class|struct|enum|trait|interface|record|type|def|fn|function|procedure`
	const habits = `^\^?((` + keywords + `)\s+)+|^\^|\.?\*|\\b|[$(]$`
	return strings.TrimSpace(regexp.MustCompile(habits).ReplaceAllString(query, " "))
}

// foldedLines is symbolLines with one line for a long row of overloads, which would crowd out the other matches.
func foldedLines(found protocol.Listing[workspace.Symbol]) string {
	const fewOverloads = 3
	var text strings.Builder
	fileAndName := func(same []workspace.Symbol) string { return same[0].Path + " " + same[0].QualifiedName }
	for _, overloads := range grouped(byEntity(found.Items), fileAndName) {
		if len(overloads) <= fewOverloads || !isRoutine(overloads[0][0].Kind) {
			text.WriteString(symbolLines(slices.Concat(overloads...)))
			continue
		}
		var lines []string
		for _, same := range overloads[1:] {
			lines = append(lines, strconv.Itoa(same[0].NameRange.Start.Line+1))
		}
		line := strings.TrimSuffix(symbolLines(overloads[0]), "\n")
		fmt.Fprintf(&text, "%s (overloads at %s)\n", line, strings.Join(lines, ","))
	}
	return text.String()
}

// unmatched still answers a query that is a target, such as a signature or path:line.
func (r *renderer) unmatched(ctx context.Context, args Arguments) (string, error) {
	miss := refusal(protocol.CodeTargetNotFound, "No symbol matches %s.", plain.Quote(args.Query))
	if args.Query == "" {
		return "", miss
	}
	if file, found := r.file(args.Query); found {
		miss.Message += " outline lists what the file " + plain.Quote(file.Path) + " declares."
		return "", miss
	}
	args.Target = args.Query
	miss.Message += " search looks for words in all text."
	named, err := r.target(ctx, args.AgentRequest)
	if near, ok := errors.AsType[*protocol.Error](err); ok {
		miss.Candidates = near.Candidates
	} else if err == nil {
		return budgetOf(args).force(symbolLines([]workspace.Symbol{named.Symbol}), ""), nil
	}
	return "", miss
}
