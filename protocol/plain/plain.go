// Package plain words messages, and keeps users' text from acting on a terminal or a Markdown page.
// It is engine, not library.
package plain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text spells out control characters, except for tabs and line feeds.
func Text(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, acts) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		switch {
		case !acts(r):
			safe.WriteRune(r)
		case r < utf8.RuneSelf:
			fmt.Fprintf(&safe, `\x%02x`, r)
		default:
			fmt.Fprintf(&safe, `\u%04x`, r)
		}
	}
	return safe.String()
}

func acts(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\t' && r != '\n' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line is Text for something that must stay on one line.
func Line(text string) string { return strings.ReplaceAll(Text(text), "\n", `\n`) }

// Clip cuts text to at most limit characters, of which the last is then an ellipsis.
func Clip(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	end := 0
	for range limit - 1 {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return text[:end] + "…"
}

// Code makes a Markdown code span of text.
func Code(text string) string {
	if text == "" {
		return ""
	}
	ticks := strings.Repeat("`", longestTickRun(text)+1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + Line(text) + ticks
}

// Fenced makes a Markdown code block that no line of text can close.
func Fenced(language, text string) string {
	fence := strings.Repeat("`", max(3, longestTickRun(text)+1))
	return fence + language + "\n" + Text(strings.TrimSuffix(text, "\n")) + "\n" + fence + "\n"
}

// Prose escapes what Markdown would take for markup in a line of text.
func Prose(text string) string {
	var safe strings.Builder
	for _, r := range Line(text) {
		if strings.ContainsRune("\\`*_[]<>&~", r) {
			safe.WriteByte('\\')
		}
		safe.WriteRune(r)
	}
	return safe.String()
}

func longestTickRun(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

// JSON encodes one of our own records, which cannot fail, on one line.
// Escaping < and > would cost a model tokens and gain nothing.
func JSON(record any) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
