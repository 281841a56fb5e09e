package layout

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Habits are what most of a text does. A field is zero where the text gives no evidence.
type Habits struct {
	IndentStyle   string
	IndentSize    int
	EndOfLine     string // or Mixed
	TypeNames     string
	FunctionNames string
}

// Mixed is the EndOfLine of a text that has several kinds.
const Mixed = "mixed"

// Habits observes the text, whose declarations are in outline.
func (s *Source) Habits(outline *tree.File) Habits {
	h := Habits{TypeNames: naming(outline, tree.Kind.IsType), FunctionNames: naming(outline, isFreelyNamed)}
	styles, steps := map[string]int{}, map[int]int{}
	for at := range s.statements() {
		if strings.HasPrefix(at.indent, "\t") {
			styles[settings.Tab]++
		} else if at.indent != "" {
			styles[settings.Space]++
		}
		if at.step() > 0 {
			steps[at.step()]++
		}
	}
	if h.IndentStyle = commonest(styles); h.IndentStyle == settings.Space {
		h.IndentSize = commonest(steps)
	}
	endings := s.countEndings()
	if h.EndOfLine = commonest(endings); len(endings) > 1 {
		h.EndOfLine = Mixed
	}
	return h
}

// commonest returns the key with the highest count, and of equals the least.
func commonest[K cmp.Ordered](counts map[K]int) (best K) {
	most := 0
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] > most {
			best, most = key, counts[key]
		}
	}
	return best
}

func isFreelyNamed(kind tree.Kind) bool { return kind == tree.Function || kind == tree.Method }

// oneWord fits both snake_case and camelCase, so it is the answer only where no name shows more.
const oneWord = "lowercase"

type namingStyle struct {
	name    string
	pattern *regexp.Regexp
	only    tree.Language
}

// namingStyles waits until it is needed, as these classes of letters would slow the start of every command.
var namingStyles = sync.OnceValue(func() []namingStyle {
	return []namingStyle{
		{name: oneWord, pattern: regexp.MustCompile(`^\p{Ll}[\p{Ll}\d]*$`)},
		{name: "snake_case", pattern: regexp.MustCompile(`^\p{Ll}[\p{Ll}\d_]*$`)},
		{name: "camelCase", pattern: regexp.MustCompile(`^\p{Ll}[\pL\d]*$`)},
		{name: "UPPER_CASE", pattern: regexp.MustCompile(`^\p{Lu}[\p{Lu}\d]*_[\p{Lu}\d_]*$`)},
		{name: "TPascalCase", pattern: regexp.MustCompile(`^[TIEP]\p{Lu}[\pL\d]*\p{Ll}[\pL\d]*$`), only: tree.Delphi},
		{name: "PascalCase", pattern: regexp.MustCompile(`^\p{Lu}[\pL\d]*$`)},
	}
})

func naming(outline *tree.File, counted func(tree.Kind) bool) string {
	votes := map[string]int{}
	for _, decl := range outline.Decls {
		if !counted(decl.Kind) || decl.Synthetic {
			continue
		}
		name := strings.Trim(outline.Spelling(decl.Word), "_")
		for _, style := range namingStyles() {
			if (style.only == tree.NoLanguage || style.only == outline.Language) && style.pattern.MatchString(name) {
				votes[style.name]++
				break
			}
		}
	}
	if len(votes) > 1 {
		delete(votes, oneWord)
	}
	return commonest(votes)
}
