package layout

import (
	"regexp"
	"slices"
	"sort"
)

// toggle matches a comment that turns a formatter off or on.
var toggle = regexp.MustCompile(`^[ \t]*(?:#|//|/\*|\{)[ \t]*` +
	`(?:(?:clang-format|pasfmt|fmt:|yapf:) ?(off|on|disable|enable)|csharpier-ignore-(start|end))\b`)

// outsideKeptParts drops the issues where a comment has turned formatting off.
// Line ends stay a matter of the whole file.
func (s *Source) outsideKeptParts(issues []Issue) []Issue {
	if len(issues) == 0 {
		return issues
	}
	var switches []int // where formatting goes off, and on again, by turns
	for line := range s.Len() {
		match := toggle.FindStringSubmatch(s.Line(line))
		if match == nil || s.inLiteral(s.Start(line)) {
			continue
		}
		off := slices.Contains([]string{"off", "disable", "start"}, match[1]+match[2])
		if isOn := len(switches)%2 == 0; off == isOn {
			switches = append(switches, s.Start(line))
		}
	}
	return slices.DeleteFunc(issues, func(issue Issue) bool {
		return issue.Rule != LineEnding && sort.SearchInts(switches, issue.Start+1)%2 == 1
	})
}
