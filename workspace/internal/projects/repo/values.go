package repo

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// CompareVersions orders dotted versions such as "v4.7.2". A part that is missing or no number counts as zero.
func CompareVersions(a, b string) int {
	a, b = strings.TrimPrefix(a, "v"), strings.TrimPrefix(b, "v")
	for a != "" || b != "" {
		var left, right string
		left, a, _ = strings.Cut(a, ".")
		right, b, _ = strings.Cut(b, ".")
		x, _ := strconv.Atoi(left)
		y, _ := strconv.Atoi(right)
		if x != y {
			return cmp.Compare(x, y)
		}
	}
	return 0
}

// Symbols makes conditional symbols of names.
func Symbols(names []string) []frontend.Define {
	var defines []frontend.Define
	for _, name := range Unique(names) {
		defines = append(defines, frontend.Define{Name: name})
	}
	return defines
}

// Macros makes macros of what a C compiler takes after -D: NAME, which stands for 1, or NAME=VALUE.
func Macros(written []string) []frontend.Define {
	var defines []frontend.Define
	for _, text := range Unique(written) {
		name, value, valued := strings.Cut(text, "=")
		if !valued {
			value = "1"
		}
		if name != "" {
			defines = append(defines, frontend.Define{Name: name, Value: value})
		}
	}
	return defines
}

var cppStandards = map[string]string{
	"98": "98", "03": "98", "0x": "11", "11": "11", "1y": "14", "14": "14", "1z": "17", "17": "17", "2a": "20",
	"20": "20", "2b": "23", "23": "23",
}

// CppVersion names the standard that a build writes as "17" or "2a".
// It is "" for one that is unknown or too new to limit anything.
func CppVersion(written string) string { return cppStandards[written] }

// Except gives a source its own settings, unless they come to the usual ones of its project.
func Except(p *project.Project, usual project.Compilation, file string, own project.Compilation) {
	if reflect.DeepEqual(usual, own) {
		return
	}
	if p.Exceptions == nil {
		p.Exceptions = map[string]project.Compilation{}
	}
	p.Exceptions[file] = own
}
