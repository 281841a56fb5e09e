package plain

import (
	"fmt"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// longest bounds the names that are compared or quoted: nothing longer is a typo.
const longest = 80

// Unknown says that name is not one of choices, and what to write instead.
func Unknown[T ~string](noun, name string, choices []T) string {
	if near, found := Nearest(name, choices); found {
		return fmt.Sprintf("unknown %s %s: did you mean %s?", noun, Quote(name), near)
	}
	return fmt.Sprintf("unknown %s %s: use %s", noun, Quote(name), Either(choices))
}

// Quote quotes the beginning of a name that a user wrote.
func Quote(name string) string {
	if letters := []rune(name); len(letters) > longest {
		name = string(letters[:longest]) + "…"
	}
	return fmt.Sprintf("%q", name)
}

// Either lists choices as "a, b or c".
func Either[T ~string](choices []T) string {
	names := Strings(choices)
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// Strings converts enumerated values.
func Strings[T ~string](values []T) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return names
}

// Nearest returns the choice that name most likely misspells or abbreviates.
func Nearest[T ~string](name string, choices []T) (nearest T, found bool) {
	if name == "" || len(name) > longest {
		return "", false
	}
	name = strings.ToLower(name)
	tolerated := max(1, len(name)/3)
	best := tolerated + 1
	for _, choice := range choices {
		edits := text.EditDistance(name, string(choice), tolerated)
		if len(name) >= 3 && strings.HasPrefix(string(choice), name) {
			edits = min(edits, tolerated)
		}
		if edits < best {
			nearest, best = choice, edits
		}
	}
	return nearest, best <= tolerated
}

// Count gives a number with its noun, as in "1 file" and "2 files".
func Count(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
