package render

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// excerpt is source text in lines.
type excerpt struct {
	symbol workspace.Symbol
	first  int // the number of lines[0]
	lines  []string
}

func (d *Desk) source(ctx context.Context, id string, detail protocol.Detail) (excerpt, error) {
	request := protocol.AgentRequest{Action: protocol.ActionInspect, TargetID: id, Detail: detail}
	chunks, err := gather[protocol.Chunk](ctx, d, request, math.MaxInt)
	if err != nil {
		return excerpt{}, err
	}
	var joined strings.Builder
	for _, chunk := range chunks.Items {
		joined.WriteString(chunk.Text)
	}
	e, table := excerpt{symbol: chunks.Items[0].Symbol, first: chunks.Items[0].StartLine}, text.NewLines(joined.String())
	for i := range text.CountLines(table.Text()) {
		e.lines = append(e.lines, strings.TrimRight(table.Line(i), " \t"))
	}
	e.dedent()
	return e, nil
}

// dedent removes the indentation of the symbol itself, which its first line may have lost already.
func (e excerpt) dedent() {
	width := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	indent := e.symbol.Range.Start.Character
	for _, line := range e.lines[min(1, len(e.lines)):] {
		if line != "" && !strings.HasPrefix(line, "#") {
			indent = min(indent, width(line))
		}
	}
	for i, line := range e.lines {
		e.lines[i] = line[min(indent, width(line)):]
	}
}

// find returns the index of the first line that holds some words, or -1.
func (e excerpt) find(words string) int {
	return slices.IndexFunc(e.lines, func(line string) bool { return strings.Contains(line, strings.TrimSpace(words)) })
}

// numbered gives the first count lines. The numbers also keep source apart from the answer's own words.
func (e excerpt) numbered(count int) string {
	const longLine = 400
	var out strings.Builder
	for i, line := range e.lines[:count] {
		if line != "" {
			fmt.Fprintf(&out, "%d| %s\n", e.first+i, plain.Clip(plain.Line(line), longLine))
		}
	}
	return out.String()
}
