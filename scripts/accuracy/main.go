// Accuracy scores the outline, the references and the recovery from errors against what compilers say
// about pinned repositories, and exits with status 1 when a figure is below its bar.
//
//	go run ./scripts/accuracy [--fetch] [--corpora FOLDER] [--show wrong] [--output FILE] [SET...]
//
// docs/accuracy.md explains the figures.
package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

var (
	store  = corpus.StoreFlags()
	show   = pflag.String("show", "", "list the rows that are wrong, missed, listed or guessed, or the symbols that are lost or extra")
	output = pflag.String("output", "", "also write the figures to this file as JSON")
)

// result is one truth set's figures, in per cent.
type result struct {
	Set      string             `json:"set"`
	Language workspace.Language `json:"language"`
	Outline  float64            `json:"outline"`
	Extra    float64            `json:"extra"`
	Nonlocal figures            `json:"nonlocal"`
	Calls    figures            `json:"calls"`
	Local    figures            `json:"local"`
	Reported float64            `json:"reported"`
	Kept     float64            `json:"kept"`
}

// bar is the least that a language's sets must reach.
type bar struct{ precision, nonlocalProven, callsProven, callsFound, localProven float64 }

var bars = map[workspace.Language]bar{
	"csharp": {99.5, 95, 92, 97, 99.5},
	"delphi": {99.5, 95, 92, 97, 99.5},
	"cpp":    {99.5, 92, 90, 95, 99},
	"python": {99, 92, 90, 93, 99},
	"rust":   {99.5, 92, 88, 92, 99},
}

// lowerBars are for sets in which most calls pass through associated types and macros.
var lowerBars = map[string]bar{"rayon": {99.5, 88, 75, 85, 99}}

func main() { script.Main(run) }

func run(ctx context.Context) error {
	sets, err := corpus.Truth()
	if err != nil {
		return err
	}
	if sets, err = corpus.Select(sets, pflag.Args()); err != nil {
		return err
	}
	var results []result
	for _, set := range sets {
		root, err := store.Open(ctx, set)
		if err != nil {
			return err
		}
		scored, err := score(ctx, set, root)
		if err != nil {
			return fmt.Errorf("%s: %w", set.Name, err)
		}
		results = append(results, scored)
	}
	short := printResults(results)
	if err := script.WriteJSON(*output, results); err != nil || len(short) == 0 {
		return err
	}
	return fmt.Errorf("%w: %s", script.ErrShort, strings.Join(short, ", "))
}

func printResults(results []result) (short []string) {
	fmt.Println("| Set | Language | Outline | Extra | Nonlocal precision | Nonlocal proven | Call precision | Calls proven | Calls found | Local proven | Guessed | Errors reported | Declarations kept |")
	fmt.Println("|---|---|" + strings.Repeat("--:|", 11))
	for _, r := range results {
		least, lower := lowerBars[r.Set]
		if !lower {
			least = bars[r.Language]
		}
		fmt.Printf("| %s | %s |", r.Set, r.Language)
		for _, column := range []struct {
			name               string
			value, least, most float64
		}{
			{"outline", r.Outline, 99.5, 100}, {"extra", r.Extra, 0, 5},
			{"nonlocal precision", r.Nonlocal.Precision, least.precision, 100}, {"nonlocal proven", r.Nonlocal.Proven, least.nonlocalProven, 100},
			{"call precision", r.Calls.Precision, least.precision, 100}, {"calls proven", r.Calls.Proven, least.callsProven, 100},
			{"calls found", r.Calls.Found, least.callsFound, 100}, {"local proven", r.Local.Proven, least.localProven, 100},
			{"guessed", max(r.Nonlocal.Guessed, r.Calls.Guessed), 0, 3}, {"errors reported", r.Reported, 95, 100}, {"declarations kept", r.Kept, 99, 100},
		} {
			fmt.Printf(" %.2f |", column.value)
			if column.value < column.least || column.value > column.most {
				short = append(short, r.Set+" "+column.name)
			}
		}
		fmt.Println()
	}
	return short
}
