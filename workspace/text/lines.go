package text

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unit is what a column counts.
type Unit uint8

// The units of a column.
const (
	CodePoints Unit = iota
	UTF16Units
	Bytes
)

// stride is the distance in bytes between running counts. It bounds the cost of a column, however long the line.
const stride = 128

// Lines is the line table of a text. LF, CRLF and CR each end a line. Lines and columns count from zero,
// and every method clamps its arguments to the text. It is safe for concurrent use.
type Lines struct {
	text   string
	starts []uint32
	counts [][2]uint32 // by Unit, before each multiple of stride; nil when the text is ASCII
}

// NewLines builds the table for text.
func NewLines(text string) *Lines {
	l := &Lines{text: text, starts: make([]uint32, 1, strings.Count(text, "\n")+1)}
	ends := "\n"
	if hasLoneCR(text) {
		ends = "\r\n"
	}
	for at := 0; ; {
		length := strings.IndexAny(text[at:], ends)
		if length < 0 {
			break
		}
		if at += length + 1; text[at-1] == '\n' || !strings.HasPrefix(text[at:], "\n") {
			l.starts = append(l.starts, uint32(at))
		}
	}
	if !isASCII(text) {
		l.counts = make([][2]uint32, len(text)/stride+1)
		for i := 1; i < len(l.counts); i++ {
			block, before := text[(i-1)*stride:i*stride], l.counts[i-1]
			l.counts[i] = [2]uint32{before[0] + uint32(Width(block, CodePoints)), before[1] + uint32(Width(block, UTF16Units))}
		}
	}
	return l
}

// CountLines returns the number of lines in text as people count them: nothing after the last line end is no line.
func CountLines(text string) int {
	count := strings.Count(text, "\n")
	if strings.Contains(text, "\r") {
		count += strings.Count(text, "\r") - strings.Count(text, "\r\n")
	}
	if text != "" && !strings.HasSuffix(text, "\n") && !strings.HasSuffix(text, "\r") {
		count++
	}
	return count
}

// WithLF returns text with LF for every line end.
func WithLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Width returns the length of text in a unit.
func Width(text string, unit Unit) (width int) {
	if unit == Bytes {
		return len(text)
	}
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			width++
		}
		if unit == UTF16Units && text[i] >= 0xf0 {
			width++
		}
	}
	return width
}

func hasLoneCR(text string) bool {
	return strings.Contains(text, "\r") && strings.Count(text, "\r") != strings.Count(text, "\r\n")
}

func isASCII(text string) bool {
	var seen byte
	for ; len(text) >= 8; text = text[8:] {
		seen |= text[0] | text[1] | text[2] | text[3] | text[4] | text[5] | text[6] | text[7]
	}
	for i := range len(text) {
		seen |= text[i]
	}
	return seen < utf8.RuneSelf
}

// Text returns the whole text.
func (l *Lines) Text() string { return l.text }

// Len returns the number of lines that a cursor can be on, which includes an empty one after the last line end.
func (l *Lines) Len() int { return len(l.starts) }

// Start returns the offset of a line's first byte; past the last line, the length of the text.
func (l *Lines) Start(line int) int {
	if line >= len(l.starts) {
		return len(l.text)
	}
	return int(l.starts[max(line, 0)])
}

// End returns the offset at which a line's line end begins.
func (l *Lines) End(line int) int { return l.Start(line) + len(l.Line(line)) }

// Line returns a line without its line end.
func (l *Lines) Line(line int) string {
	return strings.TrimRight(l.text[l.Start(line):l.Start(line+1)], "\r\n")
}

// LineOf returns the line that holds offset.
func (l *Lines) LineOf(offset int) int {
	line, found := slices.BinarySearch(l.starts, uint32(l.clamp(offset)))
	if !found {
		line--
	}
	return line
}

// Position returns the line and column of offset.
func (l *Lines) Position(offset int, unit Unit) (line, column int) {
	line = l.LineOf(offset)
	return line, l.widthBefore(l.clamp(offset), unit) - l.widthBefore(l.Start(line), unit)
}

// Offset is the inverse of Position. A column past the line gives its End; one inside a character, the next character.
func (l *Lines) Offset(line, column int, unit Unit) int {
	start, end := l.Start(line), l.End(line)
	before := l.widthBefore(start, unit)
	offset := start + sort.Search(end-start, func(i int) bool { return l.widthBefore(start+i, unit)-before >= column })
	for offset > start && offset < end && !utf8.RuneStart(l.text[offset]) {
		offset++
	}
	return offset
}

func (l *Lines) clamp(offset int) int { return min(max(offset, 0), len(l.text)) }

func (l *Lines) widthBefore(offset int, unit Unit) int {
	if l.counts == nil || unit == Bytes {
		return offset
	}
	block := offset / stride
	return int(l.counts[block][unit]) + Width(l.text[block*stride:offset], unit)
}

// IsNamePart reports whether a character can stand in a name.
func IsNamePart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}
