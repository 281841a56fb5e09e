package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// testFolders has the packages whose tests count. They run with -short, and with no outside tool on the PATH.
var testFolders = []string{"workspace", "lsp"}

// leftOut matches the tests that are slow, wait for a clock, draw at random or test the tests.
// Nearly all compare the product with itself, so that no wrong answer fails them.
var leftOut = regexp.MustCompile(`^Test(` + strings.Join([]string{
	"AnswersDependOnNeitherThreadsNorOrder", "LiveAndCachedWorkspacesEqualAFreshOne", "FilesChangeWhileOthersAsk",
	"EditsLeaveNothingBehind", "SettledFilesAreTrustedByTheirStamps", "RefusedFilesCostOnlyThemselves", ".*Cache.*",
	"DiagnosticsFollowBuffersAndTheDisk", "ProgressBeginsAndEnds", "Soak", "Account.*", "Runner.*",
}, "|") + `)$`)

// suite is the compiled tests, and what is true in each.
type suite struct {
	root, scratch, overlay string
	folders                []string
	only                   string // if set, the one test to run, with its subtests

	trueIn  map[string][]test // by the ID of each chosen condition, cheapest first
	failing []string          // the tests that fail with no mutant
}

// test is a test that has no subtests.
type test struct {
	folder, name string
	cost         time.Duration // of the processor
}

// outcome is how a process of tests ended.
type outcome struct {
	passed bool
	output string
	cost   time.Duration
	err    error // it could not be run
}

var (
	startedTest   = regexp.MustCompile(`(?m)^=== RUN +(\S+)$`)
	failedTest    = regexp.MustCompile(`(?m)^ *--- FAIL: (\S+)`)
	trueCondition = regexp.MustCompile(`(?m)^true: (\S+)$`)
)

func captures(pattern *regexp.Regexp, output string) []string {
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(output, -1) {
		found = append(found, match[1])
	}
	return found
}

func (s *suite) binary(folder string) string { return filepath.Join(s.scratch, folder+".test") }

// record compiles the tests, and runs each with no mutant.
func (s *suite) record(ctx context.Context, chosen []condition) error {
	s.trueIn = map[string][]test{}
	for _, c := range chosen {
		s.trueIn[c.id()] = []test{}
	}
	for _, folder := range s.folders {
		_, err := script.Run(ctx, s.root, "go", "test", "-c", "-vet=off", "-ldflags=-s -w",
			"-overlay", s.overlay, "-o", s.binary(folder), "./"+folder)
		if err != nil {
			return err
		}
		names, err := s.list(ctx, folder)
		if err != nil {
			return err
		}
		if err := s.recordTests(ctx, folder, names); err != nil {
			return err
		}
	}
	for _, tests := range s.trueIn {
		slices.SortStableFunc(tests, func(a, b test) int { return cmp.Compare(a.cost, b.cost) })
	}
	return nil
}

func (s *suite) list(ctx context.Context, folder string) ([]string, error) {
	if s.only != "" {
		return []string{s.only}, nil
	}
	listing := s.execute(ctx, folder, "", time.Minute, "-test.list=^(Test|Example)")
	if !listing.passed {
		return nil, cmp.Or(listing.err, fmt.Errorf("the tests of %s do not start: %s", folder, listing.output))
	}
	return slices.DeleteFunc(strings.Split(listing.output, "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "Test") && !strings.HasPrefix(line, "Example") || leftOut.MatchString(line)
	}), nil
}

// recordTests runs each test in a process of its own, so that none finds what another has worked out.
// Where one has subtests and makes a chosen condition true, they take its place.
func (s *suite) recordTests(ctx context.Context, folder string, names []string) error {
	outcomes, err := parallel.Map(ctx, parallel.Threads(*jobs), names, func(name string) outcome {
		return s.execute(ctx, folder, "", time.Minute, "-test.v", "-test.run="+patternOf(name))
	})
	if err != nil {
		return err
	}
	for i, o := range outcomes {
		ids := slices.DeleteFunc(captures(trueCondition, o.output), func(id string) bool { return s.trueIn[id] == nil })
		started := captures(startedTest, o.output)
		subtests := childrenOf(names[i], started)
		switch {
		case o.err != nil:
			return o.err
		case names[i] == s.only && len(subtests) == 0 && !slices.Contains(started, s.only):
			return fmt.Errorf("there is no test %s", s.only)
		case o.passed && len(ids) == 0:
			continue
		case len(subtests) > 0:
			err = cmp.Or(err, s.recordTests(ctx, folder, subtests))
		case !o.passed:
			s.failing = append(s.failing, names[i])
		default:
			for _, id := range ids {
				s.trueIn[id] = append(s.trueIn[id], test{folder, names[i], o.cost})
			}
		}
	}
	return err
}

// childrenOf returns the names that lie one level below a parent, as -test.run counts levels.
func childrenOf(parent string, names []string) []string {
	var children []string
	for _, name := range names {
		if rest, isBelow := strings.CutPrefix(name, parent+"/"); isBelow {
			child, _, _ := strings.Cut(rest, "/")
			children = append(children, parent+"/"+child)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(children)))
}

func patternOf(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// execute runs a package's tests, with a mutant or none, for at most some time of the processor.
func (s *suite) execute(ctx context.Context, folder, mutant string, limit time.Duration, flags ...string) outcome {
	// A test that is killed does not clear up, so each process has a folder of its own.
	home, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return outcome{err: err}
	}
	defer os.RemoveAll(home)

	// The clock only ends a deadlock. On a busy machine it is no measure of a test.
	patience, cancel := context.WithTimeout(ctx, 30*limit)
	defer cancel()
	command := exec.CommandContext(patience, s.binary(folder), append(flags, "-test.short", "-test.parallel=1")...)
	command.Dir = filepath.Join(s.root, folder)
	command.Env = []string{
		"HOME=" + home, "TMPDIR=" + home, "GOMAXPROCS=1", "GOGC=800", "GOMEMLIMIT=500MiB", "GOTRACEBACK=none",
		"MUTANT=" + mutant, fmt.Sprint("MUTANT_SECONDS=", int(limit.Seconds())),
	}
	output, err := command.CombinedOutput()
	if _, ended := errors.AsType[*exec.ExitError](err); err != nil && !ended || ctx.Err() != nil {
		return outcome{err: cmp.Or(ctx.Err(), err)}
	}
	cost := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	return outcome{passed: err == nil, output: string(output), cost: cost}
}

type fate string

const (
	fateKilled    fate = "killed"
	fateNeverTrue fate = "never true"
	fateUnnoticed fate = "unnoticed"
)

// verdict is what became of a mutant.
type verdict struct {
	condition
	fate fate
	note string
	err  error
}

func (v verdict) String() string {
	return fmt.Sprintf("%s:%d: %s%s: %s", v.path, v.line, v.fate, v.note, v.text)
}

// judge runs the tests in which a condition is true, until one fails. A process costs more than a test does,
// so they run in growing batches.
func (s *suite) judge(ctx context.Context, c condition) verdict {
	const growth = 6
	tests := s.trueIn[c.id()]
	if len(tests) == 0 {
		return verdict{condition: c, fate: fateNeverTrue}
	}
	for done, size := 0, 2; done < len(tests); done, size = done+size, size*growth {
		batch := tests[done:min(done+size, len(tests))]
		for _, folder := range s.folders {
			if o := s.runBatch(ctx, c, folder, batch); !o.passed {
				return verdict{c, fateKilled, " by " + killerIn(o.output), o.err}
			}
		}
	}
	note := " in " + tests[0].name
	if len(tests) > 1 {
		note += fmt.Sprintf(" +%d", len(tests)-1)
	}
	return verdict{condition: c, fate: fateUnnoticed, note: note}
}

// runBatch runs those of the tests that belong to one package.
func (s *suite) runBatch(ctx context.Context, c condition, folder string, tests []test) outcome {
	var patterns []string
	var cost time.Duration
	for _, t := range tests {
		if t.folder == folder {
			patterns = append(patterns, patternOf(t.name))
			cost += t.cost
		}
	}
	if len(patterns) == 0 {
		return outcome{passed: true}
	}
	limit := time.Second + 4*cost
	return s.execute(ctx, folder, c.id(), limit, "-test.failfast", "-test.run="+strings.Join(patterns, "|"))
}

func killerIn(output string) string {
	failed := captures(failedTest, output)
	if len(failed) == 0 {
		return "a crash or a limit"
	}
	return failed[len(failed)-1]
}
