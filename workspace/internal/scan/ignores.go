package scan

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// ignores are the ignore files that govern a folder. Paths here begin at the root's Top.
// The nil *ignores ignores nothing.
type ignores struct {
	repository
	outer    *ignores
	folder   string
	patterns string
	matcher  *gitignore.Matcher // of this file and the outer ones
}

// repository is what git adds to the ignore files. The zero repository stands for a folder that is in none.
type repository struct {
	top        string // "" or ending in "/"
	tracked    func() []string
	ignoreCase bool
}

// ignoresAbove returns the rules that the root inherits from the repository around it.
func (s *scanner) ignoresAbove() *ignores {
	if s.prefix == "" {
		return nil
	}
	rules := s.enterRepository(".")
	folder := "."
	for name := range strings.SplitSeq(path.Clean(s.prefix), "/") {
		rules = s.withGitignore(rules, folder)
		folder = disk.Join(folder, name)
	}
	return rules
}

// ignoresOf adds a folder's own ignore files. A repository inside another does not inherit its rules.
func (s *scanner) ignoresOf(v visit, entries listing) *ignores {
	rules := v.ignores
	folder := path.Clean(s.prefix + v.path)
	if entries.has(".git") {
		rules = s.enterRepository(folder)
	}
	if entries.has(".gitignore") {
		rules = s.withGitignore(rules, folder)
	}
	return rules
}

func (s *scanner) enterRepository(folder string) *ignores {
	tree, found := s.Ledger.Root.WorkTree(folder)
	if !found {
		return nil
	}
	settings := tree.Ignoring(context.Background())
	rules := &ignores{matcher: gitignore.New("")}
	rules.top = strings.TrimPrefix(folder+"/", "./")
	rules.ignoreCase = settings.IgnoreCase
	rules.tracked = sync.OnceValue(func() []string {
		// With no git to ask, the ignore files alone decide.
		paths, _ := s.Ledger.Tracked(folder)
		return paths
	})
	for _, file := range settings.Configs {
		_, _ = s.Ledger.ReadSetting(file) // so that a change to one is noticed
	}
	for _, file := range settings.Files {
		data, _ := s.Ledger.ReadSetting(file)
		rules = rules.with(folder, data)
	}
	return rules
}

func (s *scanner) withGitignore(outer *ignores, folder string) *ignores {
	data, _ := s.Ledger.ReadFromTop(disk.Join(folder, ".gitignore"))
	return outer.with(folder, data)
}

// with adds an ignore file whose patterns are relative to folder.
func (i *ignores) with(folder string, data []byte) *ignores {
	content, _, _ := text.Decode(data, text.Hints{})
	if content == "" {
		return i
	}
	inner := &ignores{outer: i, matcher: gitignore.New("")}
	if i != nil {
		inner.repository = i.repository
	}
	if folder != "." {
		inner.folder = inner.folded(folder)
	}
	inner.patterns = inner.folded(patternLines(content))
	inner.addTo(inner.matcher)
	return inner
}

// patternLines ends each line in LF. To git, any further CR is a part of the pattern, as in macOS's "Icon\r".
func patternLines(content string) string {
	if !strings.Contains(content, "\n") {
		return text.WithLF(content)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "[\r]").Replace(content)
}

func (i *ignores) addTo(matcher *gitignore.Matcher) {
	if i != nil {
		i.outer.addTo(matcher)
		matcher.AddPatterns([]byte(i.patterns), i.folder)
	}
}

func (r repository) folded(name string) string {
	if r.ignoreCase {
		return strings.ToLower(name)
	}
	return name
}

// ignore reports whether git leaves a path out. It never does so with one that it tracks (gitignore(5)).
func (i *ignores) ignore(path string, isFolder bool) bool {
	return i != nil && i.matcher.MatchPath(i.folded(path), isFolder) && !i.tracks(path)
}

// tracks reports whether git tracks a file, or something in a folder.
func (i *ignores) tracks(path string) bool {
	if i == nil || i.tracked == nil {
		return false
	}
	tracked := i.tracked()
	path = strings.TrimPrefix(path, i.top)
	if _, found := slices.BinarySearch(tracked, path); found {
		return true
	}
	next, _ := slices.BinarySearch(tracked, path+"/")
	return next < len(tracked) && strings.HasPrefix(tracked[next], path+"/")
}
