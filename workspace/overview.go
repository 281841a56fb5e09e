package workspace

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Overview sums up a workspace. It resolves nothing, so its counts of problems leave out the semantic ones.
type Overview struct {
	Projects  int               `json:"projects"`
	Files     int               `json:"files"`
	Lines     int               `json:"lines"`
	Symbols   int               `json:"symbols"`
	Problems  int               `json:"problems"`
	Languages []LanguageSummary `json:"languages"`
	Unread    map[string]int    `json:"unread_languages,omitempty"` // files, by language
}

// LanguageSummary sums up one language's files.
type LanguageSummary struct {
	Language Language `json:"language"`
	Files    int      `json:"files"`
	Lines    int      `json:"lines"`
	Symbols  int      `json:"symbols"`
	Problems int      `json:"problems"`
}

// Overview returns the workspace in figures.
func (v *View) Overview() Overview {
	o := Overview{Projects: len(v.projects()), Files: len(v.state.Files), Problems: len(v.discoveryProblems())}
	o.Unread = map[string]int{}
	summaries := map[Language]*LanguageSummary{}
	symbols, _ := parallel.Map(context.Background(), v.state.Layout.Threads(), v.state.Files, countSymbols)
	for i, f := range v.state.Files {
		language := languageOf(f.Language)
		if summaries[language] == nil {
			summaries[language] = &LanguageSummary{Language: language}
		}
		summary := summaries[language]
		summary.Files++
		summary.Lines += f.LineCount
		summary.Problems += len(f.SyntaxProblems())
		summary.Symbols += symbols[i]
	}
	o.Languages = inLanguageOrder(summaries)
	for _, summary := range o.Languages {
		o.Lines, o.Symbols, o.Problems = o.Lines+summary.Lines, o.Symbols+summary.Symbols, o.Problems+summary.Problems
	}
	for _, path := range v.state.Layout.Others {
		if language := scan.UnreadLanguageOf(path); language != "" && v.state.File(path) == nil {
			o.Unread[language]++
		}
	}
	return o
}

func countSymbols(f *index.File) (count int) {
	for range f.Symbols() {
		count++
	}
	return count
}

// Skipped lists the source files, project files and folders that were left out for one reason.
// A folder's path ends in "/".
type Skipped struct {
	Reason string   `json:"reason"`
	Paths  []string `json:"paths"`
}

// Skipped accounts for everything that was left out, by reason.
func (v *View) Skipped() []Skipped {
	l, byReason := v.state.Layout, map[string][]string{}
	add := func(reason, path string) { byReason[reason] = append(byReason[reason], path) }
	for _, skip := range l.Skips {
		add(string(skip.Reason), skip.Path)
	}
	for _, f := range v.state.Refused {
		add(refusal(f.Path, f.Language, f.Err).Code, f.Path)
	}
	for _, path := range l.Unselected {
		add("language-not-selected", path)
	}
	for _, path := range l.Others {
		if scan.IsFragmentName(path) && !v.state.Knows(path) {
			add("not-included", path)
		}
	}
	skipped := []Skipped{}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		skipped = append(skipped, Skipped{reason, slices.Sorted(slices.Values(byReason[reason]))})
	}
	return skipped
}

// whyNotIndexed returns a remark on a path that was left out, or "".
func (v *View) whyNotIndexed(path string) string {
	for _, skipped := range v.Skipped() {
		if slices.ContainsFunc(skipped.Paths, func(left string) bool {
			return left == path || strings.HasSuffix(left, "/") && strings.HasPrefix(path, left)
		}) {
			return " (left out: " + skipped.Reason + ")"
		}
	}
	return ""
}
