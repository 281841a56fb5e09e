package text

import (
	"strings"
	"unicode/utf8"
)

// doubleByte are the code pages in which the second byte of a character can look like a backslash or a brace.
var doubleByte = []string{"shift_jis", "gbk", "big5"}

// Reading is the text that a file has in one encoding.
type Reading struct {
	Encoding string
	Text     string
}

// OtherReadings takes the text of a file whose encoding is Guessed, and returns what else its bytes may mean, as far as
// that can move the end of a literal or a comment. With none, the file's code is the same in every code page.
func OtherReadings(guessed string) (readings []Reading) {
	if !hasPunctuationAfterHighByte(guessed) {
		return nil
	}
	data, err := Encoding{Name: Windows1252}.Encode(guessed)
	if err != nil {
		return nil
	}
	for _, name := range doubleByte {
		if other := codePage(name).decode(data); !strings.ContainsRune(other, utf8.RuneError) {
			readings = append(readings, Reading{name, other})
		}
	}
	return readings
}

func hasPunctuationAfterHighByte(text string) bool {
	for i := 1; i < len(text); i++ {
		if c := text[i]; text[i-1] >= utf8.RuneSelf && (c == '\\' || c == '{' || c == '}' || c == '@') {
			return true
		}
	}
	return false
}
