package index

import (
	"fmt"
	"iter"
	"regexp"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// NameTheEncoding is the advice for a file whose encoding is guessed.
const NameTheEncoding = "name its code page with encoding in .mapper.toml"

// doubtGuess marks an outline as damaged on each line that would be code in another code page, and is a comment
// or a literal under our guess. The text of source begins at an offset of the outline.
func doubtGuess(outline *tree.File, source *Source, offset uint32) {
	if !source.IsGuessed {
		return
	}
	for _, reading := range text.OtherReadings(source.Text()) {
		seen := map[wordOnLine]bool{}
		for word := range wordsOf(outline.Language, source.Lines()) {
			seen[word] = true
		}
		message := fmt.Sprintf("the file is read as %s, but in %s this line has other code: %s",
			text.Windows1252, reading.Encoding, NameTheEncoding)
		lastLine := -1
		for word := range wordsOf(outline.Language, text.NewLines(reading.Text)) {
			if seen[word] {
				continue
			}
			outline.Mentions = append(outline.Mentions, uint32(word.name))
			if word.line != lastLine {
				span := tree.Span{
					Start: offset + uint32(source.Lines().Start(word.line)),
					End:   offset + uint32(source.Lines().End(word.line)),
				}
				outline.Problems = append(outline.Problems, tree.Problem{Code: tree.GuessedEncoding, Span: span, Message: message})
			}
			lastLine = word.line
		}
		if lastLine >= 0 {
			return
		}
	}
}

type wordOnLine struct {
	name tree.Name
	line int
}

var asciiName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// wordsOf yields the names in a text that every code page spells alike.
func wordsOf(language tree.Language, lines *text.Lines) iter.Seq[wordOnLine] {
	return func(yield func(wordOnLine) bool) {
		for _, lexeme := range frontend.Scan(language, lines.Text()) {
			word := lines.Text()[lexeme.Start:lexeme.End]
			if asciiName.MatchString(word) && !yield(wordOnLine{language.NameOf(word), lines.LineOf(int(lexeme.Start))}) {
				return
			}
		}
	}
}
