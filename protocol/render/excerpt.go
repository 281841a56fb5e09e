package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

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

func excerptOf(source workspace.Excerpt, err error) (excerpt, error) {
	e := excerpt{symbol: source.Symbol, first: source.Range.Start.Line + 1}
	lines := text.NewLines(source.Text)
	for i := range text.CountLines(source.Text) {
		e.lines = append(e.lines, strings.TrimRight(lines.Line(i), " \t"))
	}
	e.dedent()
	return e, err
}

// from leaves out the lines before a line, counted as first is.
func (e excerpt) from(line int) excerpt { return excerpt{e.symbol, line, e.lines[line-e.first:]} }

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
	words = strings.TrimSpace(words)
	return slices.IndexFunc(e.lines, func(line string) bool { return strings.Contains(line, words) })
}

// numbered gives the first count lines, or all. The numbers also keep source apart from the answer's own words.
func (e excerpt) numbered(count int) string {
	const longLine = 400
	var out strings.Builder
	for i, line := range e.lines[:min(count, len(e.lines))] {
		if line != "" {
			fmt.Fprintf(&out, "%d| %s\n", e.first+i, plain.Clip(plain.Line(line), longLine))
		}
	}
	return out.String()
}

var docMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`</?(?:summary|remarks|para|c|code|b|i|example|value|returns|see|seealso|` +
		`(?:type)?param(?:ref)?|exception)(?: +\w+="([^"]*)")? *(/?)>`)
})

// withoutMarkup drops the XML tags of a doc comment, and keeps the names that they refer to.
func withoutMarkup(doc string) string {
	if !strings.Contains(doc, "<summary>") {
		return doc
	}
	return docMarkup().ReplaceAllStringFunc(doc, func(tag string) string {
		switch parts := docMarkup().FindStringSubmatch(tag); {
		case tag == "<returns>":
			return "Returns: "
		case strings.HasPrefix(tag, "<seealso") && parts[2] != "":
			return "See " + parts[1] + "."
		case parts[1] != "" && parts[2] == "":
			return parts[1] + ": "
		default:
			return parts[1]
		}
	})
}
