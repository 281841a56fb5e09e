// Evaluate-external-corpora parses the pinned outside corpora, and prints the share of their valid files
// that have no syntax error. It exits with status 1 when a corpus is below its bar.
//
//	go run ./scripts/evaluate-external-corpora [--fetch [--mirror FOLDER]] [--max-files N]
//		[--output FILE] [--show] [CORPUS...]
//
// Only --fetch uses the network. Every run refuses a corpus that has changed or is at another revision.
package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

var (
	store    = corpus.StoreFlags()
	maxFiles = pflag.Int("max-files", 0, "judge at most this many files of each corpus, evenly spread; 0 for all")
	output   = pflag.String("output", "", "also write the figures to this file as JSON")
	show     = pflag.Bool("show", false, "list the first error of each valid file")
)

type result struct {
	Corpus   string             `json:"corpus"`
	Language workspace.Language `json:"language"`
	Valid    int                `json:"valid_files"`
	Invalid  int                `json:"invalid_files"`
	Clean    float64            `json:"clean_percent"`
	Failures []string           `json:"failures"`
}

// verdicts holds the first error of each file, or "" for a clean one.
type verdicts map[string]string

func main() { script.Main(run) }

func run(ctx context.Context) error {
	pins, err := corpus.External()
	if err != nil {
		return err
	}
	if pins, err = corpus.Select(pins, pflag.Args()); err != nil {
		return err
	}
	var results []result
	var short []string
	fmt.Println("| Corpus | Language | Valid files | With a syntax error | Clean | Listed as invalid |")
	fmt.Println("|---|---|--:|--:|--:|--:|")
	for _, pin := range pins {
		root, err := store.Open(ctx, pin)
		if err != nil {
			return err
		}
		// A corpus with no language serves another program, and is only fetched here.
		if pin.Language == "" {
			continue
		}
		r, err := evaluate(ctx, pin, root)
		if err != nil {
			return fmt.Errorf("%s: %w", pin.Name, err)
		}
		fmt.Printf("| %s | %s | %d | %d | %.2f%% | %d |\n",
			r.Corpus, r.Language, r.Valid, len(r.Failures), r.Clean, r.Invalid)
		if *show {
			fmt.Println(strings.Join(r.Failures, "\n"))
		}
		if results = append(results, r); r.Clean < pin.Bar {
			short = append(short, pin.Name)
		}
	}
	if err := script.WriteJSON(*output, results); err != nil || len(short) == 0 {
		return err
	}
	return fmt.Errorf("%w: %s", script.ErrShort, strings.Join(short, ", "))
}

func evaluate(ctx context.Context, pin corpus.Pin, root string) (result, error) {
	judge := judgeFiles
	if pin.GrammarTests != "" {
		judge = judgeGrammarCases
	}
	all, err := judge(ctx, pin, root)
	invalid := gitignore.New("")
	for _, listed := range pin.Invalid {
		invalid.AddPatterns([]byte(strings.Join(listed.Paths, "\n")), "")
	}
	r := result{Corpus: pin.Name, Language: pin.Language, Failures: []string{}}
	for _, path := range spread(slices.Sorted(maps.Keys(all)), *maxFiles) {
		if invalid.MatchPath(path, false) {
			r.Invalid++
		} else if r.Valid++; all[path] != "" {
			r.Failures = append(r.Failures, all[path])
		}
	}
	r.Clean = script.Percent(r.Valid-len(r.Failures), r.Valid)
	return r, err
}

func spread(paths []string, most int) []string {
	if most <= 0 || most >= len(paths) {
		return paths
	}
	chosen := make([]string, most)
	for i := range chosen {
		chosen[i] = paths[i*len(paths)/most]
	}
	return chosen
}

func judgeFiles(ctx context.Context, pin corpus.Pin, root string) (verdicts, error) {
	snapshot, err := workspace.Index(ctx, root,
		workspace.Options{Cache: "off", Languages: []workspace.Language{pin.Language}})
	if err != nil {
		return nil, err
	}
	all := verdicts{}
	for file := range snapshot.Files() {
		all[file.Path] = ""
	}
	for problem := range snapshot.Problems() {
		unread := problem.Code == "syntax-error" ||
			problem.Category == workspace.CategorySyntax && problem.Severity == workspace.SeverityError
		if unread && all[problem.Path] == "" {
			all[problem.Path] = problem.Citation + ": " + problem.Message
		}
	}
	return all, nil
}
