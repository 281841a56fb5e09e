package tree

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// Words yields each run of letters, digits and underscores in a text that could be a name, with its offset.
func Words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && isWordByte[text[end]] {
				end++
			}
			if end > start && text[start] > '9' && !yield(start, text[start:end]) {
				return
			}
			start = end
		}
	}
}

var isWordByte = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || c >= utf8.RuneSelf || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return table
}()

// IsInWord reports whether a text has a part of a word at an offset, which may lie outside it.
func IsInWord(text string, offset int) bool {
	return offset >= 0 && offset < len(text) && isWordByte[text[offset]]
}

// HasWord reports whether one of the Words of a text is word.
func HasWord(text, word string) bool {
	for _, written := range Words(text) {
		if written == word {
			return true
		}
	}
	return false
}
