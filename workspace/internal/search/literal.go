package search

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// maxMessageSize is the size in bytes of the longest question whose format string is looked for.
const maxMessageSize = 4096

// gap stands for what a literal does not spell out.
const gap = "\x00"

// unspelled matches placeholders, as in {name}, {{ name }}, %-5d, %(name)s, %0:s and %1, and then escapes.
var unspelled = regexp.MustCompile(`\{\{ [^{}]*\}\}|\{\{|\}\}|\$?\{([^{}\s"'][^{}]*|["'][^{}:]*)?\}|` +
	`%(\(\w+\)|\d+[:$])?[-+#]?[\d*]*(\.[\d*]*)?(hh|ll|[hlzjw]|I64)?[a-zA-Z%]|%\d+|` +
	`\\(x[[:xdigit:]]{2}|u\{\w+\}|u[[:xdigit:]]{4}|.|$)|''|""|&\w+;`)

// printer is a line with a literal that can have printed the question.
type printer struct {
	at      uint32
	own     int // the bytes of the question that the line spells
	spelled int // and that it spells with the lines around it, over which a literal may go on
}

// printers returns the lines of a text that can have printed the question.
func (q *question) printers(text string, occurrences []occurrence) (found []printer) {
	const linesAround = 2
	var line tree.Span
	for _, o := range occurrences {
		if o.Start < line.End || !q.sharesContext(text, o) {
			continue
		}
		line = lineAround(text, o.Start)
		c := cover{message: q.written}
		c.addLine(text[line.Start:line.End])
		own := c.size()
		if own == 0 {
			continue
		}
		window := widen(text, line, linesAround)
		for around := range strings.FieldsFuncSeq(text[window.Start:window.End], isLineEnd) {
			c.addLine(around)
		}
		switch last := len(found) - 1; {
		case !c.isTelling():
		case last < 0 || found[last].at < window.Start:
			found = append(found, printer{o.Start, own, c.size()})
		case own > found[last].own:
			found[last] = printer{o.Start, own, c.size()}
		}
	}
	return found
}

// sharesContext rules out most occurrences: a message has the word as it is spelled, and what stands on one side of it.
func (q *question) sharesContext(text string, o occurrence) bool {
	const side = 2
	start, end := int(o.Start), int(o.End)
	return strings.Contains(q.written, text[start:min(end+side, len(text))]) ||
		strings.Contains(q.written, text[max(start-side, 0):end])
}

// cover is the part of a message that some literals spell.
type cover struct {
	message string
	spelled []bool
	isOpen  bool // a literal leaves room for a value
}

// addLine tries all that stands between two delimiters of a kind, or between one and an end of the line.
// Code is never a part of a message, so it need not be told from literals, and no language's rules are needed.
func (c *cover) addLine(line string) {
	line = strings.TrimSpace(line)
	if strings.ContainsAny(line, `{%\&`) || strings.Contains(line, `''`) || strings.Contains(line, `""`) {
		line = unspelled.ReplaceAllLiteralString(line, gap)
	}
	for _, delimiters := range []string{`"`, `'`, "`", "<>"} {
		isDelimiter := func(r rune) bool { return r == rune(delimiters[0]) || r == rune(delimiters[len(delimiters)-1]) }
		for literal := range strings.FieldsFuncSeq(line, isDelimiter) {
			c.addLiteral(literal)
		}
	}
}

// addLiteral takes a literal if the message has all its pieces, in order.
func (c *cover) addLiteral(literal string) {
	if !strings.Contains(literal, " ") || !strings.ContainsFunc(literal, isWordPart) {
		return
	}
	var places [][2]int
	end := 0
	for piece := range strings.SplitSeq(literal, gap) {
		piece = strings.TrimSpace(piece)
		at := strings.Index(c.message[end:], piece)
		if at < 0 {
			return
		}
		end += at + len(piece)
		places = append(places, [2]int{end - len(piece), end})
	}
	if c.spelled == nil {
		c.spelled = make([]bool, len(c.message))
	}
	c.isOpen = c.isOpen || len(places) > 1 || strings.HasSuffix(literal, " ")
	for _, place := range places {
		copy(c.spelled[place[0]:place[1]], slices.Repeat([]bool{true}, place[1]-place[0]))
	}
}

func (c *cover) size() (bytes int) {
	for _, isSpelled := range c.spelled {
		if isSpelled {
			bytes++
		}
	}
	return bytes
}

// isTelling reports whether too much is spelled for it to be chance.
func (c *cover) isTelling() bool {
	const manyWords, fewBytes = 5, 12
	words := 0
	for at, word := range tree.Words(c.message) {
		if !slices.Contains(c.spelled[at:at+len(word)], false) {
			words++
		}
	}
	isMost := 3*c.size() >= 2*len(c.message)
	return words >= manyWords || words >= 2 && (isMost || c.isOpen && c.size() >= fewBytes)
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// lineAround returns the line that holds an offset, without its end. Of a very long one it returns the part nearby.
func lineAround(text string, offset uint32) tree.Span {
	const reach = 1000
	line := tree.Span{Start: offset, End: offset}
	for line.Start > 0 && offset-line.Start < reach && !isLineEnd(rune(text[line.Start-1])) {
		line.Start--
	}
	for int(line.End) < len(text) && line.End-offset < reach && !isLineEnd(rune(text[line.End])) {
		line.End++
	}
	return line
}

// widen adds some lines that are not empty on either side.
func widen(text string, span tree.Span, lines int) tree.Span {
	for range lines {
		span.Start = lineAround(text, uint32(len(strings.TrimRight(text[:span.Start], "\r\n")))).Start
		span.End = lineAround(text, uint32(len(text)-len(strings.TrimLeft(text[span.End:], "\r\n")))).End
	}
	return span
}
