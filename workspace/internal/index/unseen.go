package index

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
)

// The reasons for which code can be missing from a State.
const (
	SkippedFile = "skipped-file"
	PartialRoot = "partial-root"
)

// Gap is a place where there may be code that the State lacks.
type Gap struct {
	Reason string
	Path   string
	Line   int // from one
	Note   string
}

// Gaps returns where some of a language's code may lie unseen.
func (s *State) Gaps(language tree.Language) (gaps []Gap) {
	unread := func(path string) {
		gaps = append(gaps, Gap{SkippedFile, path, 1, "it could not be read: doctor says why"})
	}
	for _, f := range s.Refused {
		if f.Language == language {
			unread(f.Path)
		}
	}
	for _, f := range s.Files {
		if f.Language == language && f.Outline != nil && f.parse.failure != "" {
			unread(f.Path)
		}
	}
	for _, form := range s.Markup {
		if form.Err != nil && scan.MarkupOf(form.Path) == language {
			unread(form.Path)
		}
	}
	for _, skip := range s.Layout.Skips {
		mayHoldCode := strings.HasSuffix(skip.Path, "/") || scan.LanguageOf(skip.Path) == language
		if skip.Reason == scan.Unreadable && mayHoldCode {
			unread(skip.Path)
		}
	}
	for _, cut := range s.Layout.Cuts() {
		if cut.Language == language {
			gaps = append(gaps, Gap{PartialRoot, cut.File, cut.Line, cut.Advice})
		}
	}
	return gaps
}

// MarkupNaming returns the citations of the forms and pages that hold a name of a language, each at its first mention.
func (s *State) MarkupNaming(language tree.Language, name string) (citations []string) {
	for _, form := range s.Markup {
		if scan.MarkupOf(form.Path) != language {
			continue
		}
		if at := indexWord(form.Text(), name, language == tree.Delphi); at >= 0 {
			citations = append(citations, form.citation(uint32(at)))
		}
	}
	return citations
}

func indexWord(content, word string, ignoreCase bool) int {
	for at := 0; word != "" && at+len(word) <= len(content); at++ {
		found := content[at : at+len(word)]
		if found[0]|0x20 != word[0]|0x20 || found != word && (!ignoreCase || !strings.EqualFold(found, word)) {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(content[:at])
		after, _ := utf8.DecodeRuneInString(content[at+len(word):])
		// In a binary form, the length of a name comes before it, and may look like a letter.
		if (!isNamePart(before) || int(before) == len(word)) && !isNamePart(after) {
			return at
		}
	}
	return -1
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
