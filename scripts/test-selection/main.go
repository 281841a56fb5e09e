// Test-selection breaks seeded functions of flask and rich one at a time, runs the real suite on a copy, and compares
// the tests that fail with those that impact selects. It exits with status 1 if the selected tests catch
// less than 90% of the breaks that the suite catches.
//
//	go run ./scripts/test-selection [--python PROGRAM] [--breaks N] [--seed N] [--keep FOLDER] [--show] [NAME...]
//
// The Python must have pytest and what the two suites import.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

var (
	python = pflag.String("python", "python3", "a Python that can run the suites")
	breaks = pflag.Int("breaks", 30, "the number of functions to break in each corpus")
	seed   = pflag.Uint64("seed", 1, "the seed that chooses them")
	keep   = pflag.String("keep", "", "a folder in which to keep what the suites did, and to find it again")
	show   = pflag.Bool("show", false, "list every break")
	store  = corpus.StoreFlags()
)

// sources names the package of each corpus.
var sources = map[string]string{"flask": "src/flask", "rich": "rich"}

// outcome is what a suite does, healthy and broken.
type outcome struct {
	Tests  []string // those that pass when nothing is broken
	Breaks []breakage
}

type breakage struct {
	Function function
	Failing  []string
}

func main() { script.Main(run) }

func run(ctx context.Context) error {
	pins, err := corpus.Sets(corpus.Truth)
	if err != nil {
		return err
	}
	pins = slices.DeleteFunc(pins, func(pin corpus.Pin) bool { return sources[pin.Name] == "" })
	if pins, err = corpus.Select(pins, pflag.Args()); err != nil {
		return err
	}
	var verdict error
	for _, pin := range pins {
		root, err := store.Open(ctx, pin)
		if err != nil {
			return err
		}
		observed, err := keptOutcome(ctx, pin.Name, root)
		if err != nil {
			return err
		}
		if err := compare(ctx, pin.Name, root, observed); errors.Is(err, script.ErrShort) {
			verdict = err
		} else if err != nil {
			return err
		}
	}
	return verdict
}

func keptOutcome(ctx context.Context, name, root string) (observed outcome, err error) {
	if *keep == "" {
		return observe(ctx, root, sources[name])
	}
	path := filepath.Join(*keep, fmt.Sprintf("%s-%d-%d.json", name, *seed, *breaks))
	if data, err := os.ReadFile(path); err == nil {
		return observed, json.Unmarshal(data, &observed)
	}
	if observed, err = observe(ctx, root, sources[name]); err != nil {
		return observed, err
	}
	return observed, script.WriteJSON(path, observed)
}

func observe(ctx context.Context, root, source string) (observed outcome, err error) {
	scratch, err := os.MkdirTemp("", "test-selection")
	if err != nil {
		return observed, err
	}
	defer os.RemoveAll(scratch)
	if err := script.CopyTree(root, scratch); err != nil {
		return observed, err
	}
	s := suite{scratch, source}
	functions, err := s.functions(ctx)
	if err != nil {
		return observed, err
	}
	healthy, err := s.passing(ctx)
	if err != nil || len(healthy) == 0 {
		return observed,
			errors.Join(err, fmt.Errorf("no test of %s passes: does %s have pytest and the dependencies?", source, *python))
	}
	observed.Tests = testsOf(healthy)
	order := rand.New(rand.NewPCG(*seed, 0)).Perm(len(functions))
	for _, i := range order[:min(*breaks, len(order))] {
		failing, err := s.failingWith(ctx, functions[i], healthy)
		if err != nil {
			return observed, err
		}
		fmt.Fprintf(os.Stderr, "%s %s: %d of %d fail\n",
			functions[i].citation(), functions[i].Name, len(failing), len(observed.Tests))
		observed.Breaks = append(observed.Breaks, breakage{functions[i], failing})
	}
	return observed, nil
}
