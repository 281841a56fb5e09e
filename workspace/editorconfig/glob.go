package editorconfig

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	core "github.com/editorconfig/editorconfig-core-go/v2"
)

// glob is the pattern of a section. The zero glob matches nothing.
type glob struct {
	pattern  string   // for the whole path, from a leading "/"; empty when suffixes decide alone
	suffixes []string // every match ends in one of them
}

// maxGlob is four times the length that EditorConfig asks every reader to accept.
const maxGlob = 4096

var (
	byExtension  = regexp.MustCompile(`^\*(\.[\w+.-]+)?$`)
	byExtensions = regexp.MustCompile(`^\*\.\{([\w+-]+(?:,[\w+-]+)+)\}$`)
	literalTail  = regexp.MustCompile(`[\w.-]*$`)
	numericRange = regexp.MustCompile(`\{([+-]?\d+)\.\.([+-]?\d+)\}`)
	integer      = regexp.MustCompile(`^-?\d{1,18}`)

	errBadGlob = errors.New("the section's pattern is not a valid glob")
)

// newGlob answers the common patterns by suffix, because the library compiles a regular expression for each match.
func newGlob(written string) (glob, error) {
	if match := byExtension.FindStringSubmatch(written); match != nil {
		return glob{suffixes: match[1:]}, nil
	}
	if match := byExtensions.FindStringSubmatch(written); match != nil {
		return glob{suffixes: strings.Split("."+strings.ReplaceAll(match[1], ",", ",."), ",")}, nil
	}
	// The library reads past the end of a pattern that ends in "[".
	if len(written) > maxGlob || strings.HasSuffix(written, "[") {
		return glob{}, errBadGlob
	}
	g := glob{pattern: "/**/" + written, suffixes: []string{literalTail.FindString(written)}}
	if strings.Contains(written, "/") {
		g.pattern = "/" + strings.TrimPrefix(written, "/")
	}
	if _, err := core.FnmatchCase(narrowRanges(g.pattern, ""), ""); err != nil {
		return glob{}, errBadGlob
	}
	return g, nil
}

// matches reports whether g selects a path, given relative to the folder of its file.
func (g glob) matches(path string) bool {
	if !slices.ContainsFunc(g.suffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) }) {
		return false
	}
	if g.pattern == "" {
		return true
	}
	matched, err := core.FnmatchCase(narrowRanges(g.pattern, path), "/"+path)
	return matched && err == nil
}

// narrowRanges turns each {low..high} into a choice of low and the numbers in range that path holds,
// because the library would spell out every number in between.
func narrowRanges(pattern, path string) string {
	return numericRange.ReplaceAllStringFunc(pattern, func(written string) string {
		bounds := numericRange.FindStringSubmatch(written)
		low, _ := strconv.Atoi(bounds[1]) // too large a bound is clamped
		high, _ := strconv.Atoi(bounds[2])
		choices := []string{strconv.Itoa(low), strconv.Itoa(low)}
		for start := range path {
			digits := integer.FindString(path[start:])
			for end := range len(digits) {
				if n, err := strconv.Atoi(digits[:end+1]); err == nil && low <= n && n <= high {
					choices = append(choices, strconv.Itoa(n))
				}
			}
		}
		return "{" + strings.Join(choices, ",") + "}"
	})
}
