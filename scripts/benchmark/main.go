// Benchmark times the product, and exits with status 1 when a figure is past its budget.
//
//	go run ./scripts/benchmark [--lines N] [--samples N] [--output FILE] [--report-only]
//	go run ./scripts/benchmark --root FOLDER [--copies N] [--samples N] [--output FILE] [--report-only]
//	go run ./scripts/benchmark --root FOLDER --profile FILE
//
// The first form generates a file in each language, and holds the 95th percentiles to budgets in seconds.
// The second times a copy of a real workspace beside Universal Ctags, Ruff and ripgrep, where they are installed,
// holds the ratios of wall time to bars, and times each frontend beside go/parser. docs/performance.md has the figures.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

var (
	lines      = pflag.Int("lines", 100_000, "the lines of each generated file")
	samples    = pflag.Int("samples", 5, "the runs of each measurement")
	output     = pflag.String("output", "", "also write the figures to this file as JSON")
	reportOnly = pflag.Bool("report-only", false, "exit with status 0 even past a budget")
	root       = pflag.String("root", "", "time this workspace beside the peers, in place of the generated one")
	profile    = pflag.String("profile", "",
		"with --root, only write to this file a CPU profile of indexing and resolving it")
	copies = pflag.Int("copies", 10, "with --root, also time this many copies side by side; 0 for none")
)

// figure is one measurement, and the most that it may be.
type figure struct {
	Work  string  `json:"work"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
	Most  float64 `json:"most"`
	Note  string  `json:"note,omitempty"`
}

// bench is a run: a scratch folder, the binary under test, and the figures so far.
type bench struct {
	scratch, mapper string

	Figures   []figure `json:"figures"`
	Frontends []speed  `json:"frontends,omitempty"`
}

func main() { script.Main(run) }

func run(ctx context.Context) (err error) {
	if *lines < 1 || *samples < 1 {
		return errors.New("--lines and --samples must be at least 1")
	}
	if *profile != "" {
		return writeProfile(ctx)
	}
	var b bench
	if b.scratch, err = os.MkdirTemp("", "benchmark"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.mapper, err = script.BuildMapper(ctx, b.scratch); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d processors, %d samples\n\n| Work | Measured | At most | Detail |\n|---|--:|--:|---|\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), *samples)
	measure := b.generated
	if *root != "" {
		measure = b.besidePeers
	}
	if err := errors.Join(measure(ctx), script.WriteJSON(*output, &b)); err != nil {
		return err
	}
	var past []string
	for _, f := range b.Figures {
		if f.Value > f.Most {
			past = append(past, f.Work)
		}
	}
	if len(past) == 0 || *reportOnly {
		return nil
	}
	return fmt.Errorf("%w: %s", script.ErrShort, strings.Join(past, "; "))
}

func (b *bench) report(f figure) {
	b.Figures = append(b.Figures, f)
	fmt.Printf("| %s | %s %s | %g | %s |\n", f.Work, rounded(f.Value), f.Unit, f.Most, f.Note)
}

// rounded keeps three digits, and never writes an exponent.
func rounded(value float64) string {
	return strconv.FormatFloat(value, 'f', max(0, 2-int(math.Floor(math.Log10(max(value, 1e-3))))), 64)
}
