package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// A Tree-sitter case is a title between rules of "=", the input, a rule of "-", and the tree that the grammar gives.
var (
	caseTitle   = regexp.MustCompile(`(?m)^={3,}\r?\n((?:[^=\r\n].*\n)+)={3,}\r?\n`)
	caseDivider = regexp.MustCompile(`(?m)^-{3,}\r?$`)
	expectsFail = regexp.MustCompile(`\((ERROR|MISSING)\b|(?m)^:(error|skip)\b`)
	notInName   = regexp.MustCompile(`[^a-z0-9]+`)
)

var extensions = map[workspace.Language]string{
	"python": ".py", "rust": ".rs", "csharp": ".cs", "delphi": ".pas", "cpp": ".cpp",
}

// functionBodies holds the text around a case of bare statements, which these grammars allow at the top of a file.
var functionBodies = map[workspace.Language]string{"rust": "fn case() {%s\n}", "cpp": "void test_case() {%s\n}"}

// judgeGrammarCases counts a case as clean if it is a valid file, or the valid body of a function.
func judgeGrammarCases(ctx context.Context, pin corpus.Pin, root string) (verdicts, error) {
	all, err := judgeCasesAs(ctx, pin, root, "%s")
	if err != nil || functionBodies[pin.Language] == "" {
		return all, err
	}
	asBodies, err := judgeCasesAs(ctx, pin, root, functionBodies[pin.Language])
	for path, failure := range asBodies {
		if failure == "" {
			all[path] = ""
		} else if all[path] != "" {
			all[path] += "; as a body, " + strings.TrimPrefix(failure, path)
		}
	}
	return all, err
}

// judgeCasesAs writes each case that its grammar accepts as FILE/TITLE.EXT, in a frame, and judges those files.
func judgeCasesAs(ctx context.Context, pin corpus.Pin, root, frame string) (verdicts, error) {
	scratch, err := os.MkdirTemp("", "grammar-cases")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	cases := os.DirFS(filepath.Join(root, pin.GrammarTests))
	err = fs.WalkDir(cases, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(cases, name)
		for title, input := range inputsOf(string(data)) {
			extension := extensions[pin.Language]
			if path.Dir(name) == "c" {
				extension = ".c"
			}
			if err == nil {
				err = script.WriteFile(filepath.Join(scratch, strings.TrimSuffix(name, ".txt"), title+extension),
					fmt.Appendf(nil, frame, input))
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return judgeFiles(ctx, pin, scratch)
}

func inputsOf(text string) map[string]string {
	inputs := map[string]string{}
	bodies := caseTitle.Split(text, -1)[1:]
	for i, heading := range caseTitle.FindAllStringSubmatch(text, -1) {
		dividers := caseDivider.FindAllStringIndex(bodies[i], -1)
		if len(dividers) == 0 {
			continue
		}
		end := dividers[len(dividers)-1][0]
		if expectsFail.MatchString(heading[1] + bodies[i][end:]) {
			continue
		}
		title, _, _ := strings.Cut(heading[1], "\n")
		title = strings.Trim(notInName.ReplaceAllString(strings.ToLower(title), "-"), "-")
		for inputs[title] != "" {
			title += "-again"
		}
		inputs[title] = bodies[i][:end]
	}
	return inputs
}
