package workspace

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/config"
)

// Language is a programming language that the mapper reads.
type Language string

// The languages. Cpp covers C too.
const (
	Python Language = "python"
	Rust   Language = "rust"
	CSharp Language = "csharp"
	Delphi Language = "delphi"
	Cpp    Language = "cpp"
)

// Languages returns every language, in the order in which reports list them.
func Languages() []Language { return []Language{Python, Rust, CSharp, Delphi, Cpp} }

// ParseLanguage reads a language's name, or one of c#, c++, c and pascal, in any letter case.
func ParseLanguage(name string) (Language, error) {
	language, err := config.ParseLanguage(name)
	return languageOf(language), err
}

// ParseLanguages reads a selection of languages and drops repeats. "auto" selects all, which is nil.
func ParseLanguages(names ...string) ([]Language, error) {
	var languages []Language
	auto := false
	for _, name := range names {
		if strings.EqualFold(strings.TrimSpace(name), "auto") {
			auto = true
			continue
		}
		language, err := ParseLanguage(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(languages, language) {
			languages = append(languages, language)
		}
	}
	if auto {
		return nil, nil
	}
	return languages, nil
}

func languageOf(l tree.Language) Language { return Language(l.String()) }

func (l Language) engine() tree.Language {
	language, _ := config.ParseLanguage(string(l))
	return language
}
