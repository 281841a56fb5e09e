package scan

import (
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// ignores are the ignore files that govern a folder. The nil *ignores ignores nothing.
type ignores struct {
	outer    *ignores
	folder   string
	patterns string
	matcher  *gitignore.Matcher // of this file and the outer ones
}

// with adds the ignore file at a path, whose patterns are relative to folder.
func (s *scanner) with(outer *ignores, folder, file string) *ignores {
	data, err := s.Ledger.Read(file)
	if err != nil {
		return outer
	}
	patterns, _, err := text.Decode(data, text.Hints{})
	if err != nil {
		return outer
	}
	if folder == "." {
		folder = ""
	}
	inner := &ignores{outer, folder, strings.ReplaceAll(patterns, "\r", "\n"), gitignore.New("")}
	inner.addTo(inner.matcher)
	return inner
}

func (i *ignores) addTo(matcher *gitignore.Matcher) {
	if i != nil {
		i.outer.addTo(matcher)
		matcher.AddPatterns([]byte(i.patterns), i.folder)
	}
}

func (i *ignores) match(path string, isFolder bool) bool {
	return i != nil && i.matcher.MatchPath(path, isFolder)
}

// judge returns the reason for leaving a path out, given any that its place or name already gives.
func (s *scanner) judge(path string, isFolder bool, rules *ignores, reason Reason) Reason {
	switch {
	case s.exclude.MatchPath(path, isFolder):
		return Excluded
	case s.include.MatchPath(path, isFolder):
		return ""
	case reason == "" && rules.match(path, isFolder):
		return Ignored
	}
	return reason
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
