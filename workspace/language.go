package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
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

var languageAliases = map[string]Language{"c#": CSharp, "c++": Cpp, "c": Cpp, "pascal": Delphi}

// ParseLanguage reads a language's name, or one of c#, c++, c and pascal, in any letter case.
func ParseLanguage(name string) (Language, error) {
	folded := strings.ToLower(strings.TrimSpace(name))
	if language, found := languageAliases[folded]; found {
		return language, nil
	}
	if slices.Contains(Languages(), Language(folded)) {
		return Language(folded), nil
	}
	return "", fmt.Errorf("unknown language %q: use python, rust, csharp, delphi or cpp", name)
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
