package index

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
)

// HasUnread reports whether some of a language's code may lie in a file or folder that could not be read or parsed.
func (s *State) HasUnread(language tree.Language) bool {
	return slices.ContainsFunc(s.Refused, func(f *File) bool { return f.Language == language }) ||
		slices.ContainsFunc(s.Files, func(f *File) bool { return f.Language == language && f.Outline != nil && f.parse.failure != "" }) ||
		slices.ContainsFunc(s.Markup, func(form *Source) bool { return form.Err != nil && scan.MarkupOf(form.Path) == language }) ||
		slices.ContainsFunc(s.Layout.Skips, func(skip scan.Skip) bool {
			return skip.Reason == scan.Unreadable && (strings.HasSuffix(skip.Path, "/") || scan.LanguageOf(skip.Path) == language)
		})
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
