package settings

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// entry is one key and its value, in any of the configuration formats. The zero entry is an absent key.
type entry struct {
	key, value string
	items      []string // of an array
	Place
}

func (e entry) present() bool { return e.Path != "" }

// maxColumns bounds every width, far above any real one.
const maxColumns = 65535

// setNumber gives a rule the entry's value if that is a whole number from least, and else reports it.
func (r *Rules) setNumber(rule *Value[int], e entry, least int) bool {
	if !e.present() {
		return false
	}
	n, err := strconv.Atoi(e.value)
	if err != nil || n < least || n > maxColumns {
		r.invalid(e.Place, "%s is %q, but must be a whole number from %d to %d", e.key, e.value, least, maxColumns)
		return false
	}
	*rule = Value[int]{n, e.Place}
	return true
}

// setChoice gives a rule what the entry's value stands for among choices, and else reports it.
// A choice that stands for "" is valid and decides nothing.
func setChoice[T comparable](r *Rules, rule *Value[T], e entry, choices map[string]T) bool {
	if !e.present() {
		return false
	}
	value, valid := choices[strings.ToLower(e.value)]
	if !valid {
		r.invalid(e.Place, "%s is %q, but must be one of: %s",
			e.key, e.value, strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
	} else if any(value) != "" {
		*rule = Value[T]{value, e.Place}
	}
	return valid
}

var (
	booleans     = map[string]bool{"true": true, "false": false}
	indentStyles = map[string]string{"space": Space, "tab": Tab}
)

// document is the text of a configuration file, with LF line ends.
type document struct {
	path, text string
	lines      []string
}

func (l *Loader) document(path string) document {
	content, _ := l.text(path)
	content = text.WithLF(content)
	return document{path, content, strings.Split(content, "\n")}
}

// place returns the Place of a line that is counted from 1, as parsers do.
func (d document) place(line int) Place {
	line = min(max(line, 1), len(d.lines)) - 1
	return Place{Path: d.path, Line: line, Width: utf8.RuneCountInString(d.lines[line])}
}
