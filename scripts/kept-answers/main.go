// Kept-answers edits a copy of a workspace again and again, and compares what is kept, in a running workspace and in
// the cache, with a fresh answer. It exits with status 1 if they ever differ.
//
//	go run ./scripts/kept-answers --root FOLDER [--library FOLDER] [--edits N] [--seed N]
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

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

var (
	root    = pflag.String("root", "", "the workspace, which is not changed")
	library = pflag.String("library", "", "a folder of libraries, a copy of which is edited too")
	edits   = pflag.Int("edits", 100, "how many edits to make")
	seed    = pflag.Uint64("seed", 1, "which edits to make")
)

func main() { script.Main(run) }

func run(ctx context.Context) error {
	if *root == "" {
		return errors.New("--root is needed")
	}
	scratch, err := os.MkdirTemp("", "kept-answers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := trial(ctx, *root, *library, scratch, *edits, *seed); err != nil {
		return err
	}
	fmt.Printf("After each of %d edits, the kept answers were the fresh ones.\n", *edits)
	return nil
}

func trial(ctx context.Context, original, library, scratch string, edits int, seed uint64) error {
	root := filepath.Join(scratch, "root")
	if err := script.CopyTree(original, root); err != nil {
		return err
	}
	e := &editor{root: root, Rand: rand.New(rand.NewPCG(seed, 0)), originals: map[string][]byte{}}
	uncached := workspace.Options{Cache: "off"}
	if library != "" {
		e.library = filepath.Join(scratch, "library")
		uncached.LibraryFolders = []string{e.library}
		if err := script.CopyTree(library, e.library); err != nil {
			return err
		}
	}
	withCache := uncached
	withCache.Cache = filepath.Join(scratch, "cache")
	running, err := workspace.Open(ctx, root, uncached)
	if err != nil {
		return err
	}
	for count := range edits {
		what, err := e.edit(running.Latest())
		if err != nil {
			return err
		}
		fresh, freshErr := workspace.Open(ctx, root, uncached)
		cached, cachedErr := workspace.Open(ctx, root, withCache)
		_, runningErr := running.View(ctx)
		if err := errors.Join(freshErr, cachedErr, runningErr); err != nil {
			return err
		}
		if err := compare(ctx, e.Uint64(), fresh, running, cached); err != nil {
			return fmt.Errorf("edit %d, %s: %w", count+1, what, err)
		}
	}
	return nil
}

func compare(ctx context.Context, seed uint64, fresh *workspace.Workspace, kept ...*workspace.Workspace) error {
	want, err := answers(ctx, fresh.Latest(), seed)
	if err != nil {
		return err
	}
	for _, w := range kept {
		got, err := answers(ctx, w.Latest(), seed)
		if err != nil {
			return err
		}
		for i, line := range want {
			if got[i] != line {
				return fmt.Errorf("%w:\nfresh: %s\nkept:  %s", script.ErrShort, line, got[i])
			}
		}
	}
	return nil
}

// answers returns the items of each answer that needs the graph, and a line after the last. The impacts come first,
// so that a fresh one works outward from its change.
func answers(ctx context.Context, v *workspace.View, seed uint64) ([]string, error) {
	changedSymbols := 1 + int(seed%4)
	var all workspace.Filter
	symbols, err := v.Symbols(all)
	if err != nil {
		return nil, err
	}
	var change workspace.Change
	for random := rand.New(rand.NewPCG(seed, 0)); len(change.IDs) < min(changedSymbols, symbols.Len()); {
		change.IDs = append(change.IDs, symbols.At(random.IntN(symbols.Len())).ID)
	}
	impact, impactErr := v.Impact(ctx, change, all)
	tests, testsErr := v.Impact(ctx, change, workspace.Filter{Tests: workspace.OnlyTests})
	files, graphErr := v.Graph(ctx, workspace.LevelFiles, all)
	landmarks, mapErr := v.Map(ctx, nil, all)
	unused, unusedErr := v.Unused(ctx, true, all)
	return slices.Concat(
		lines(files), lines(landmarks.Collect()), lines(unused.Items.Collect()),
		lines(impact.Items.Collect()), lines(impact.Doubts), lines(tests.Items.Collect()),
	), errors.Join(graphErr, mapErr, unusedErr, impactErr, testsErr)
}

func lines[T any](items []T) (lines []string) {
	for _, item := range items {
		line, _ := json.Marshal(item)
		lines = append(lines, string(line))
	}
	return append(lines, "no more")
}
