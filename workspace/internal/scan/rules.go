package scan

import (
	"path"
	"slices"
	"strings"
)

// judge returns the reason for leaving a path out, given any that its place or name already gives.
func (s *scanner) judge(path string, isFolder bool, rules *ignores, reason Reason) Reason {
	switch {
	case s.exclude.MatchPath(path, isFolder):
		return Excluded
	case s.include.MatchPath(path, isFolder):
		return ""
	case !isFolder && s.isTrackedDespite(reason, path, rules):
		return ""
	case reason == "" && rules.ignore(s.prefix+path, isFolder):
		return Ignored
	}
	return reason
}

// isTrackedDespite reports whether git tracks what only looks like a tool's output.
func (s *scanner) isTrackedDespite(reason Reason, path string, rules *ignores) bool {
	return (reason == BuildOutput || reason == ToolCache) && rules.tracks(s.prefix+path)
}

// mayIncludeBelow reports whether an include pattern can match something inside a folder that is left out.
func (s *scanner) mayIncludeBelow(folder string) bool {
	return slices.ContainsFunc(s.Include, func(pattern string) bool {
		pattern = strings.TrimSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			return true
		}
		wanted := strings.Split(strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"), "/")
		for i, name := range strings.Split(folder, "/") {
			if i == len(wanted) || wanted[i] == "**" {
				return true
			}
			if matched, err := path.Match(strings.ReplaceAll(wanted[i], "[!", "[^"), name); err == nil && !matched {
				return false
			}
		}
		return true
	})
}
