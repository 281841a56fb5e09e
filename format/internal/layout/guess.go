package layout

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// foreignRun matches bytes beyond ASCII, each with what may be the second byte of its character.
// After one that looks like a backslash, the letters are not the escape that they seem to be.
var foreignRun = regexp.MustCompile(`(?:[^\x00-\x7f](?:\\\w*|[0-9@-~])?)+`)

// SameInEveryCodePage takes a text that was decoded by a guess, and a new layout that is right under that guess.
// It reports whether the layout is right whatever the code page is.
func (s *Source) SameInEveryCodePage(after *Source) bool {
	if !slices.Equal(s.foreignRuns(), after.foreignRuns()) {
		return false
	}
	later := text.OtherReadings(after.Text())
	for _, reading := range text.OtherReadings(s.Text()) {
		at := slices.IndexFunc(later, func(r text.Reading) bool { return r.Encoding == reading.Encoding })
		if at < 0 {
			return false
		}
		otherBefore := Read(s.Language, reading.Text)
		otherAfter := Read(s.Language, later[at].Text)
		guessWasHarmless := s.lexesLike(otherBefore, reading.Encoding) && after.lexesLike(otherAfter, reading.Encoding)
		if !guessWasHarmless && !otherBefore.SameLexemes(otherAfter) {
			return false
		}
	}
	return true
}

// foreignRuns are sorted, because a formatter may sort imports.
func (s *Source) foreignRuns() []string {
	return slices.Sorted(slices.Values(foreignRun.FindAllString(s.Text(), -1)))
}

// lexesLike reports whether another reading cuts the same bytes into the same lexemes.
func (s *Source) lexesLike(other *Source, encoding string) bool {
	return slices.EqualFunc(s.Lexemes, other.Lexemes, func(a, b frontend.Lexeme) bool {
		ours, ourErr := text.Encoding{Name: text.Windows1252}.Encode(s.Spelling(a))
		theirs, theirErr := text.Encoding{Name: encoding}.Encode(other.Spelling(b))
		return ourErr == nil && theirErr == nil && bytes.Equal(ours, theirs)
	})
}
