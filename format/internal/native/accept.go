package native

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/format/internal/layout"
	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// The reasons to turn down a formatter's output.
var (
	errNotText      = errors.New("it printed something that is not text")
	errEmpty        = errors.New("it printed nothing")
	errNoParse      = errors.New("its output does not parse")
	errOtherSymbols = errors.New("its output declares other symbols")
	errOtherCode    = errors.New("its output has other names or literals")
)

// accept returns output if it is the job's program in another layout.
func accept(job *Job, output string) (*layout.Source, error) {
	before := job.Source
	switch output = strings.TrimPrefix(output, "\uFEFF"); {
	case output == before.Text():
		return before, nil
	case !utf8.ValidString(output) || strings.ContainsRune(output, 0):
		return nil, errNotText
	case strings.TrimSpace(output) == "" && strings.TrimSpace(before.Text()) != "":
		return nil, errEmpty
	}
	reader := frontend.NewReader(before.Language, frontend.Config{Version: job.Version})
	outline := reader.Outline(job.Path, output)
	after := layout.Read(before.Language, output)
	switch {
	case outline.Damaged():
		return nil, errNoParse
	case !maps.Equal(symbols(reader.Outline(job.Path, before.Text())), symbols(outline)):
		return nil, errOtherSymbols
	case !sameCode(before, after):
		return nil, errOtherCode
	}
	return after, nil
}

// symbols counts the declarations by owners, kind and name. Their order is free: rustfmt sorts modules.
func symbols(outline *tree.File) map[string]int {
	counts := map[string]int{}
	paths := make([]string, len(outline.Decls))
	for i, decl := range outline.Decls {
		paths[i] = decl.Kind.String() + " " + outline.Spelling(decl.Word)
		if decl.Owner != tree.NoDecl {
			paths[i] = paths[decl.Owner] + "/" + paths[i]
		}
		counts[paths[i]]++
	}
	return counts
}

// sameCode catches what the symbols miss, such as a body that was cut short.
// The C# formatter moves white space only; the others also change quotes, brackets and commas.
func sameCode(before, after *layout.Source) bool {
	if before.Language == tree.CSharp {
		return before.SameLexemes(after)
	}
	return maps.Equal(substance(before), substance(after))
}

// substance counts what no formatter adds or drops: names, and the letters and digits inside literals.
func substance(source *layout.Source) map[string]int {
	counts := map[string]int{}
	keywords := frontend.Keywords(source.Language)
	previous := ""
	for _, lexeme := range source.Lexemes {
		spelling := source.Spelling(lexeme)
		first, _ := utf8.DecodeRuneInString(spelling)
		_, keyword := slices.BinarySearch(keywords, spelling)
		switch {
		case lexeme.Literal && previous == "extern": // rustfmt spells out the default "C"
		case lexeme.Literal:
			countLetters(counts, spelling[max(0, strings.IndexAny(spelling, `"'`)):])
		case first != '_' && !unicode.IsLetter(first):
		case source.Language != tree.Rust:
			counts[spelling]++
		case !keyword: // rustfmt merges derives and imports, and shortens "x: x" and "pub(in crate)"
			counts[spelling] = 1
		}
		previous = spelling
	}
	return counts
}

// countLetters ignores letter case, which formatters change in escapes.
func countLetters(counts map[string]int, literal string) {
	for _, r := range literal {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			counts[`"`+string(unicode.ToLower(r))]++
		}
	}
}
