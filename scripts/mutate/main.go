// Mutate measures how well the tests hold the resolvers. It forces their conditions to false, one at a time,
// and lists the survivors: those with which every test still passes.
//
//	go run ./scripts/mutate [--package NAME]... [--file NAME[:FIRST[-LAST]]]... [--retry FILE] [--count N] [--seed N]
//
// A condition is that of an "if", or of a case in a "switch" with no tag. It is still evaluated, for its side effects.
// A survivor is "never true" if no test makes it true, and "unnoticed" if some do and pass without it.
// A crash kills it as a failure does, and so does running out of time or memory.
//
// The tests are compiled once, with a probe around every condition, and no source file changes. Each test runs alone
// first, to find the conditions that are true in it. A mutant then meets only those tests. It needs Unix.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

var (
	packages = pflag.StringSlice("package", []string{"python", "rust", "csharp", "delphi", "cpp"},
		"a package in sema/internal, or the path of any other: ./sema")
	files   = pflag.StringSlice("file", nil, "only this file of the packages, or these lines of it: calls.go:40-90")
	retry   = pflag.String("retry", "", "only the survivors in this earlier output, even if their lines have moved")
	count   = pflag.Int("count", 0, "the number of conditions to choose; 0 for all")
	seed    = pflag.Uint64("seed", 1, "the seed that chooses them")
	killed  = pflag.Bool("killed", false, "list the killed conditions too, each with its killer")
	markers = pflag.String("markers", "", "run only these marker tests, which is quicker: rust, or rust/macros")
	jobs    = pflag.Int("jobs", runtime.NumCPU(), "the number of tests to run at once")
)

func main() { script.Main(run) }

func run(ctx context.Context) error {
	if pflag.NArg() > 0 || *count < 0 || *jobs < 1 {
		return errors.New("give only flags, with no negative --count and at least one job")
	}
	root, err := script.Run(ctx, "", "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	all, overlay, err := instrument(root, scratch, packageFolders(*packages))
	if err != nil {
		return err
	}
	chosen, err := choose(all)
	if err != nil {
		return err
	}
	s := &suite{root: root, scratch: scratch, overlay: overlay, folders: testFolders}
	if *markers != "" {
		s.folders = []string{"workspace"}
		s.only = "TestMarkers/" + *markers
	}
	if err := s.record(ctx, chosen); err != nil {
		return err
	}
	verdicts, err := judgeAll(ctx, s, chosen)
	if err != nil {
		return err
	}
	summarize(all, verdicts)
	if len(s.failing) > 0 {
		return fmt.Errorf("these tests fail with no mutant, and were left out: %s", strings.Join(s.failing, " "))
	}
	return nil
}

func packageFolders(names []string) []string {
	var folders []string
	for _, name := range names {
		if !strings.Contains(name, "/") {
			name = "sema/internal/" + name
		}
		folders = append(folders, path.Clean(name))
	}
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}

// choose returns the conditions that the flags ask for, in written order.
func choose(all []condition) ([]condition, error) {
	chosen := slices.Clone(all)
	if len(*files) > 0 {
		chosen = nil
	}
	for _, file := range *files {
		found, err := conditionsIn(all, file)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, found...)
	}
	if *retry != "" {
		report, err := os.ReadFile(*retry)
		if err != nil {
			return nil, err
		}
		chosen = survivorsIn(string(report), chosen)
	}
	slices.SortFunc(chosen, condition.compare)
	chosen = slices.Compact(chosen)
	if *count > 0 && *count < len(chosen) {
		random := rand.New(rand.NewPCG(*seed, 0))
		random.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
		chosen = slices.SortedFunc(slices.Values(chosen[:*count]), condition.compare)
	}
	return chosen, nil
}

var survivorLine = regexp.MustCompile(`(?m)^(\S+):\d+: (?:never true|unnoticed in .*?): (.*)$`)

// survivorsIn returns the conditions that a report lists as survivors. It knows them by their file and text.
func survivorsIn(report string, all []condition) []condition {
	listed := map[condition]bool{}
	for _, match := range survivorLine.FindAllStringSubmatch(report, -1) {
		listed[condition{path: match[1], text: match[2]}] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(c condition) bool {
		return !listed[condition{path: c.path, text: c.text}]
	})
}

// conditionsIn returns the conditions of NAME[:FIRST[-LAST]].
func conditionsIn(all []condition, file string) ([]condition, error) {
	name, lines, hasLines := strings.Cut(file, ":")
	from, to, isRange := strings.Cut(lines, "-")
	if !isRange {
		to = from
	}
	first, badFirst := strconv.Atoi(from)
	last, badLast := strconv.Atoi(to)
	if hasLines && (badFirst != nil || badLast != nil) {
		return nil, fmt.Errorf("%s is not NAME:FIRST-LAST", file)
	}
	found := slices.DeleteFunc(slices.Clone(all), func(c condition) bool {
		return !strings.HasSuffix("/"+c.path, "/"+name) || hasLines && (c.line < first || c.line > last)
	})
	if len(found) == 0 {
		return nil, fmt.Errorf("the packages have no condition in %s", file)
	}
	return found, nil
}

// judgeAll prints the verdicts as they come.
func judgeAll(ctx context.Context, s *suite, chosen []condition) ([]verdict, error) {
	var verdicts []verdict
	judge := func(c condition) verdict { return s.judge(ctx, c) }
	var failure error
	err := parallel.Stream(ctx, parallel.Threads(*jobs), chosen, judge, func(v verdict) bool {
		failure = v.err
		if failure == nil && (v.fate != fateKilled || *killed) {
			fmt.Println(v)
		}
		verdicts = append(verdicts, v)
		return failure == nil
	})
	return verdicts, cmp.Or(failure, err)
}

func summarize(all []condition, verdicts []verdict) {
	const total = "total"
	conditions := map[string]int{total: len(all)}
	fates := map[string]map[fate]int{total: {}}
	for _, c := range all {
		conditions[c.folder()]++
		fates[c.folder()] = map[fate]int{}
	}
	for _, v := range verdicts {
		fates[v.folder()][v.fate]++
		fates[total][v.fate]++
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\npackage\tconditions\ttried\tnever true\tunnoticed\tsurvive")
	rows := slices.DeleteFunc(slices.Sorted(maps.Keys(fates)), func(row string) bool { return row == total })
	for _, row := range append(rows, total) {
		neverTrue, unnoticed := fates[row][fateNeverTrue], fates[row][fateUnnoticed]
		tried := neverTrue + unnoticed + fates[row][fateKilled]
		share := script.Percent(neverTrue+unnoticed, tried)
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%.1f%%\n", row, conditions[row], tried, neverTrue, unnoticed, share)
	}
	table.Flush()
}
