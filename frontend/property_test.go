package frontend_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/matrix"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// checkParse demands what holds for any text at all.
func checkParse(t *testing.T, script *matrix.Script, name, text string) {
	t.Helper()
	defer func() {
		if cause := recover(); cause != nil {
			t.Errorf("panic on:\n%s", text)
			panic(cause)
		}
	}()
	reader := script.Reader(script.Version)
	outline, detail := reader.Outline(name, text), reader.Detail(name, text)
	if symbolsOf(outline) != symbolsOf(detail) {
		t.Fatalf("the outline has\n%sbut the detail has\n%sin:\n%s", symbolsOf(outline), symbolsOf(detail), text)
	}
	for n := range detail.Root().Subtree() {
		span, outer := n.Span(), n.Parent().Span()
		if detail.FragmentAt(max(span.Start, span.End, outer.Start, outer.End)) != nil {
			continue
		}
		if span.Start > span.End || span.End > detail.Size || n.Parent().Exists() && (span.Start < outer.Start || span.End > outer.End) {
			t.Fatalf("a %s at %v does not nest in a %s at %v in:\n%s", n.Kind(), span, n.Parent().Kind(), outer, text)
		}
	}
	for _, problem := range detail.Problems {
		if path, span := detail.Locate(problem.Span); path == "" && span.End > detail.Size || problem.Message == "" {
			t.Fatalf("the problem %v lies outside the file or says nothing, in:\n%s", problem, text)
		}
	}
	end := uint32(0)
	for _, lexeme := range frontend.Scan(script.Language, text) {
		if lexeme.Start < end || lexeme.End < lexeme.Start || int(lexeme.End) > len(text) {
			t.Fatalf("the lexeme at %v is out of order in:\n%s", lexeme.Span, text)
		}
		end = lexeme.End
	}
}

func eachFixture(t *testing.T, test func(t *testing.T, script *matrix.Script, name, text string)) {
	scripts := loadMatrix(t)
	for language := tree.Python; language < tree.LanguageCount; language++ {
		t.Run(language.String(), func(t *testing.T) {
			t.Parallel()
			for _, script := range scripts {
				for _, f := range script.Fixtures {
					if script.Language == language {
						test(t, script, f.Name, script.Files[f.Name])
					}
				}
			}
		})
	}
}

func TestEveryPrefixParses(t *testing.T) {
	eachFixture(t, func(t *testing.T, script *matrix.Script, name, text string) {
		for end := range text {
			checkParse(t, script, name, text[:end])
		}
	})
}

func TestOneTokenEditsParse(t *testing.T) {
	eachFixture(t, func(t *testing.T, script *matrix.Script, name, text string) {
		lexemes := frontend.Scan(script.Language, text)
		random := rand.New(rand.NewPCG(1, uint64(len(text))))
		for _, edited := range lexemes {
			other := lexemes[random.IntN(len(lexemes))]
			inserted := text[other.Start:other.End]
			checkParse(t, script, name, text[:edited.Start]+text[edited.End:])
			checkParse(t, script, name, text[:edited.Start]+inserted+text[edited.End:])
			checkParse(t, script, name, text[:edited.Start]+inserted+" "+text[edited.Start:])
		}
	})
}

func TestLineEndsDoNotChangeTheOutline(t *testing.T) {
	eachFixture(t, func(t *testing.T, script *matrix.Script, name, text string) {
		reader := script.Reader(script.Version)
		want := reader.Outline(name, text)
		mixed := ""
		for i, line := range strings.SplitAfter(text, "\n") {
			mixed += strings.Replace(line, "\n", []string{"\n", "\r\n"}[i%2], 1)
		}
		for _, saved := range []string{strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), mixed, strings.TrimSuffix(text, "\n")} {
			if got := reader.Outline(name, saved); symbolsOf(got) != symbolsOf(want) || len(got.Problems) != len(want.Problems) {
				t.Errorf("%s as %q gives\n%s%v\nnot\n%s%v", name, saved, symbolsOf(got), got.Problems, symbolsOf(want), want.Problems)
			}
		}
	})
}

// fuzz drives a language's lexer, preprocessor and parser, with the matrix as seeds and as files to include.
func fuzz(f *testing.F, language tree.Language) {
	var scripts []*matrix.Script
	for _, script := range loadMatrix(f) {
		if script.Language == language {
			for _, fixture := range script.Fixtures {
				f.Add(uint8(len(scripts)), script.Files[fixture.Name])
			}
			scripts = append(scripts, script)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		if !utf8.ValidString(text) {
			t.Skip("text is decoded before it is parsed")
		}
		script := scripts[int(which)%len(scripts)]
		checkParse(t, script, script.Fixtures[0].Name, text)
	})
}

func FuzzPython(f *testing.F) { fuzz(f, tree.Python) }
func FuzzRust(f *testing.F)   { fuzz(f, tree.Rust) }
func FuzzCSharp(f *testing.F) { fuzz(f, tree.CSharp) }
func FuzzDelphi(f *testing.F) { fuzz(f, tree.Delphi) }
func FuzzCpp(f *testing.F)    { fuzz(f, tree.Cpp) }
