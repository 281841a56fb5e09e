package search

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// indexFold returns the offset in name of a text in lower case, ignoring name's own case, or -1.
func indexFold(name, lower string) int {
	if lower == "" {
		return 0
	}
	first := lower[0]
	for at := 0; at+len(lower) <= len(name); at++ {
		if (name[at]|0x20 == first|0x20 || first >= utf8.RuneSelf) && hasPrefixFold(name[at:], lower) {
			return at
		}
	}
	return -1
}

func hasPrefixFold(name, lower string) bool {
	if len(name) < len(lower) {
		return false
	}
	for i := range len(lower) {
		switch c := name[i]; {
		case c >= utf8.RuneSelf:
			return strings.EqualFold(name[:len(lower)], lower)
		case c != lower[i] && (c < 'A' || c > 'Z' || c|0x20 != lower[i]):
			return false
		}
	}
	return true
}

// startsWord reports whether a word of a name in any of the usual styles begins at an offset:
// the P, S and H of paymentP, payment_s and XMLHttp.
func startsWord(name string, at int) bool {
	if at > 0 && isLower(name[at]) && isLower(name[at-1]) {
		return false
	}
	r, size := utf8.DecodeRuneInString(name[at:])
	before, _ := utf8.DecodeLastRuneInString(name[:at])
	after, _ := utf8.DecodeRuneInString(name[at+size:])
	switch {
	case !isWordPart(r):
		return false
	case !isWordPart(before), unicode.IsDigit(r) != unicode.IsDigit(before):
		return true
	}
	return unicode.IsUpper(r) && (!unicode.IsUpper(before) || unicode.IsLower(after))
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func splitWords(name string) (words []string) {
	for _, run := range strings.FieldsFunc(name, func(r rune) bool { return !isWordPart(r) }) {
		start := 0
		for at := range run {
			if at > 0 && startsWord(run, at) {
				words = append(words, run[start:at])
				start = at
			}
		}
		words = append(words, run[start:])
	}
	return words
}

// splitName splits a name at the separators of every language.
func splitName(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' })
}
