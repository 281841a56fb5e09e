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
	e := excerpt{source.Symbol, source.Range.Start.Line + 1, splitLines(source.Text)}
	e.dedent(e.symbol.Range.Start.Character, 1)
	return e, err
}

// linesOf is excerptOf for whole lines that are no symbol.
func linesOf(source string, first int) excerpt {
	e := excerpt{first: first, lines: splitLines(source)}
	e.dedent(len(source), 0)
	return e
}

// splitLines also takes out the padding before a backslash that continues a macro.
func splitLines(source string) (trimmed []string) {
	lines := text.NewLines(source)
	for i := range text.CountLines(source) {
		line := strings.TrimRight(lines.Line(i), " \t")
		if code, isPadded := strings.CutSuffix(line, `  \`); isPadded {
			line = strings.TrimRight(code, " \t") + ` \`
		}
		trimmed = append(trimmed, line)
	}
	return trimmed
}

// from leaves out the lines before a line, counted as first is.
func (e excerpt) from(line int) excerpt { return excerpt{e.symbol, line, e.lines[line-e.first:]} }

// dedent removes up to some indentation. It passes over the first lines, which may have lost theirs already.
func (e excerpt) dedent(indent, passedOver int) {
	width := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	for _, line := range e.lines[min(passedOver, len(e.lines)):] {
		if line != "" && !strings.HasPrefix(line, "#") {
			indent = min(indent, width(line))
		}
	}
	for i, line := range e.lines {
		e.lines[i] = line[min(indent, width(line)):]
	}
}

// between numbers those of the lines from first to last that the excerpt has.
func (e excerpt) between(first, last int) string {
	first = min(max(first, e.first), e.first+len(e.lines))
	return e.from(first).numbered(max(0, last-first+1))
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
	if !strings.Contains(doc, "<summary>") && !strings.Contains(doc, "<remarks>") {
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
