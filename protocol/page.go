package protocol

import (
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// answer is all that a handler found, before it is cut into pages. It has items, or else a text.
type answer struct {
	head  Result // the result's fields beside the items
	total int
	item  func(i int) any // is called only for the items of one page
	wrote bool            // files have changed, so the call may neither fail nor be repeated for a further page

	text  string
	chunk func(piece) any // makes an item of a piece of the text
}

func listed[T any](head Result, items workspace.List[T]) answer {
	return answer{head: head, total: items.Len(), item: func(i int) any { return items.At(i) }}
}

func sliced[T any](head Result, items ...T) answer {
	return answer{head: head, total: len(items), item: func(i int) any { return items[i] }}
}

// size measures JSON in both of the units that are bounded.
type size struct{ chars, bytes int }

func sizeOf(value any) size {
	encoded := plain.JSON(value)
	return size{utf8.RuneCount(encoded), len(encoded)}
}

func (s size) minus(other size) size { return size{s.chars - other.chars, s.bytes - other.bytes} }
func (s size) within(room size) bool { return s.chars <= room.chars && s.bytes <= room.bytes }
func (s size) isNegative() bool      { return s.chars < 0 || s.bytes < 0 }

// room returns what is left for the items beside the result's other fields.
func (c *call) room(head Result) size {
	const envelopeBytes = maxIDBytes + 1024
	head.Items = []any{}
	return size{c.MaxChars, maxResponseBytes - envelopeBytes}.minus(sizeOf(head))
}

// page answers with the page that the cursor points to.
func (c *call) page(whole answer) (AgentResponse, error) {
	if whole.chunk != nil {
		return c.pageOfText(whole)
	}
	if err := c.checkCursor(whole.total, 0); err != nil {
		return AgentResponse{}, err
	}
	result := whole.head
	if sizeOf(result).chars > c.MaxChars/3 {
		result.Doubts = nil
	}
	fits := c.fill(&result, whole.total-c.from.item, func(i int) any { return whole.item(c.from.item + i) })
	response := c.respond(result, whole.total, 0)
	if whole.wrote {
		response.Page.NextCursor = ""
	} else if !fits {
		return AgentResponse{}, c.tooSmall()
	}
	return response, nil
}

// checkCursor sees that the cursor was made for this request, whose answer has so many items or bytes of text.
func (c *call) checkCursor(items, bytes int) error {
	if c.Cursor != "" && (c.from.question != c.question() || c.from.item > items || c.from.offset > bytes) {
		return fail(CodeCursorMismatch, "this cursor belongs to another request: repeat that one, or send no cursor")
	}
	return nil
}

func (c *call) tooSmall() error {
	return fail(CodeMaxCharsOutOfRange,
		"not even the summary of one item fits in %d characters: raise max_chars", c.MaxChars)
}

// fill takes as many of the items as fit. The first is cut down if need be, so that every page makes progress.
func (c *call) fill(result *Result, remaining int, at func(int) any) bool {
	room := c.room(*result)
	result.Items = []any{}
	for i := range min(remaining, c.MaxItems) {
		item := at(i)
		cost := sizeOf(item)
		if !cost.within(room) && i == 0 {
			item = shrink(item, room)
			cost = sizeOf(item)
		}
		if !cost.within(room) {
			return i > 0
		}
		result.Items = append(result.Items, item)
		room = room.minus(cost).minus(size{1, 1}) // the comma
	}
	return remaining > 0 || !room.isNegative()
}

// respond puts a filled result in its envelope. offset is where the text of the next page begins.
func (c *call) respond(result Result, total, offset int) AgentResponse {
	const charsPerToken = 4
	chars := sizeOf(result).chars
	response := AgentResponse{
		Schema:            Schema,
		ID:                c.ID,
		WorkspaceRevision: c.view.Revision(),
		Focus:             c.focused.Focus,
		Result:            result,
		Page:              Page{Returned: len(result.Items), Total: total, Offset: c.from.item},
		Context:           Cost{Chars: chars, ApproxTokens: (chars + charsPerToken - 1) / charsPerToken},
	}
	response.Focus.Languages = append([]workspace.Language{}, response.Focus.Languages...)
	if next := c.from.item + len(result.Items); next < total {
		response.Page.Truncated = true
		response.Page.NextCursor = cursor{c.from.revision, c.question(), next, offset}.String()
	}
	return response
}

// piece is a part of a text that is too long for one item.
type piece struct {
	text          string
	line          int // the line ends before it
	number, count int // counting from one
}

// pageOfText answers with pieces of a text, each made into an item. The cursor holds a place in the text,
// so the pieces join exactly even when the budget changes between pages.
func (c *call) pageOfText(whole answer) (AgentResponse, error) {
	if err := c.checkCursor(len(whole.text), len(whole.text)); err != nil {
		return AgentResponse{}, err
	}
	result, offset := whole.head, c.from.offset
	widest := len(whole.text) + 1
	emptyItem := whole.chunk(piece{"", widest, widest, widest})
	texts := split(whole.text[offset:], c.room(result).minus(sizeOf(emptyItem)))
	if texts == nil {
		return AgentResponse{}, c.tooSmall()
	}
	total := c.from.item + len(texts)
	line := countLineEnds(whole.text[:offset])
	var items []any
	for i, text := range texts[:min(len(texts), c.MaxItems)] {
		items = append(items, whole.chunk(piece{text, line, c.from.item + i + 1, total}))
		line += countLineEnds(text)
	}
	c.fill(&result, len(items), func(i int) any { return items[i] })
	for _, text := range texts[:len(result.Items)] {
		offset += len(text)
	}
	return c.respond(result, total, offset), nil
}

func countLineEnds(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// split cuts text into pieces that each fit room as a JSON string. It returns nil if room is too small for any.
func split(text string, room size) (pieces []string) {
	if room.isNegative() {
		return nil
	}
	for {
		end := pieceEnd(text, room)
		if end == len(text) {
			return append(pieces, text)
		}
		if end == 0 {
			return nil
		}
		pieces = append(pieces, text[:end])
		text = text[end:]
	}
}

// pieceEnd ends a piece after a line if that wastes less than half of it, and never between CR and LF.
func pieceEnd(text string, room size) int {
	end, chars := 0, 0
	for end < len(text) && chars < maxChunkChars {
		r, width := utf8.DecodeRuneInString(text[end:])
		room = room.minus(escapedSize(r, width))
		if room.isNegative() {
			break
		}
		end += width
		chars++
	}
	if end == len(text) {
		return end
	}
	if end > 0 && text[end-1:end+1] == "\r\n" {
		end--
	}
	if lineEnd := strings.LastIndexAny(text[:end], "\r\n") + 1; lineEnd > end/2 {
		return lineEnd
	}
	return end
}

// escapedSize is the most that a character takes in a JSON string.
func escapedSize(r rune, width int) size {
	switch {
	case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
		return size{2, 2}
	case r < ' ' || r == '\u2028' || r == '\u2029' || r == utf8.RuneError:
		return size{6, 6}
	}
	return size{1, width}
}
