// Accuracy scores single references against what compilers say about pinned repositories, and whole answers against
// the calls that really ran. It exits with status 1 when a figure misses its bar.
//
//	go run ./scripts/accuracy [--fetch] [--corpora FOLDER] [--table NAME] [--show wrong] [--output FILE] [SET...]
//
// docs/accuracy.md explains the figures.
package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

var (
	store  = corpus.StoreFlags()
	tables = pflag.StringSlice("table", []string{corpus.Truth, corpus.Runtime, corpus.Applications}, "the tables to make")
	output = pflag.String("output", "", "also write the figures to this file as JSON")
	show   = pflag.String("show", "", "list what is wrong, missed, listed, guessed, lost, extra or unsettled")
)

// scorers make a set's row of each table.
var scorers = map[string]func(context.Context, corpus.Pin, string) ([]figure, error){
	corpus.Truth:        scoreTruth,
	corpus.Runtime:      scoreRuntime,
	corpus.Applications: scoreApplication,
	searchTable:         scoreSearch,
}

// figure is one cell of a table.
type figure struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Short bool    `json:"short,omitempty"` // it misses its bar
}

func atLeast(name string, value, bar float64) figure { return figure{name, value, value < bar} }

func atMost(name string, value, bar float64) figure { return figure{name, value, value > bar} }

type tableRow struct {
	Table   string   `json:"table"`
	Set     string   `json:"set"`
	Figures []figure `json:"figures"`
}

func main() { script.Main(run) }

func run(ctx context.Context) error {
	var rows []tableRow
	for _, table := range *tables {
		made, err := makeTable(ctx, table)
		if err != nil {
			return err
		}
		rows = append(rows, made...)
	}
	for _, name := range pflag.Args() {
		if !slices.ContainsFunc(rows, func(row tableRow) bool { return row.Set == name }) {
			return fmt.Errorf("no set is called %q", name)
		}
	}
	if err := script.WriteJSON(*output, rows); err != nil {
		return err
	}
	return shortfall(rows)
}

// makeTable scores the sets that were asked for, and prints each row as it comes.
func makeTable(ctx context.Context, table string) (rows []tableRow, _ error) {
	if scorers[table] == nil {
		return nil, fmt.Errorf("no table is called %q", table)
	}
	folder := table
	if table == searchTable {
		folder = corpus.Applications
	}
	sets, err := corpus.Sets(folder)
	if err != nil {
		return nil, err
	}
	for _, set := range sets {
		if pflag.NArg() > 0 && !slices.Contains(pflag.Args(), set.Name) {
			continue
		}
		root, err := store.Open(ctx, set)
		if err != nil {
			return nil, err
		}
		figures, err := scorers[table](ctx, set, root)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", set.Name, err)
		}
		printRow(set, figures, len(rows) == 0)
		rows = append(rows, tableRow{table, set.Name, figures})
	}
	return rows, nil
}

func printRow(set corpus.Pin, figures []figure, isFirst bool) {
	names, values := "", ""
	for _, f := range figures {
		names += " " + f.Name + " |"
		values += " " + strings.TrimSuffix(fmt.Sprintf("%.2f", f.Value), ".00") + " |"
	}
	if isFirst {
		fmt.Printf("\n| Set | Language |%s\n|---|---|%s\n", names, strings.Repeat("--:|", len(figures)))
	}
	fmt.Printf("| %s | %s |%s\n", set.Name, set.Language, values)
}

func shortfall(rows []tableRow) error {
	var short []string
	for _, row := range rows {
		for _, f := range row.Figures {
			if f.Short {
				short = append(short, row.Set+" "+strings.ToLower(f.Name))
			}
		}
	}
	if len(short) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %s", script.ErrShort, strings.Join(short, ", "))
}
