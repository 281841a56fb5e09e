package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// maxUsingFiles is the most files that may hold a name for it to count as rare.
const maxUsingFiles = 49

// warm times the answers that come from the cache or from a running worker.
func (b *bench) warm(ctx context.Context, root string) error {
	if !installed("rg") {
		return nil
	}
	view, err := openView(ctx, root)
	if err != nil {
		return err
	}
	symbols, err := symbolsToAsk(view, 20**samples)
	if err != nil {
		return err
	}
	debug.FreeOSMemory()
	rare := rarelyUsed(ctx, root, symbols, 8**samples)
	if len(rare) == 0 {
		return errors.New("no routine is used in few enough files")
	}
	floor, err := b.oneShot(ctx, root, rare[:min(len(rare), 10)])
	if err != nil {
		return err
	}
	w, err := b.startWorker(ctx, root)
	if err != nil {
		return err
	}
	for _, action := range warmRequests {
		seconds, err := w.timeWarm(action, symbols)
		if err != nil {
			return err
		}
		b.ratio("warm worker "+string(action)+", P95", seconds, floor, "ripgrep", 0.5)
	}
	seconds, err := script.TimeEach(len(rare), func(run int) error { return editThenTrace(w, root, rare[run]) })
	if err == nil {
		b.ratio("edit a body, then trace callers, P95", script.Percentile(seconds, 0.95), floor, "ripgrep", 2)
	}
	return errors.Join(err, w.stop())
}

// rarelyUsed returns up to count of the symbols whose names stand in more than one file but not in many, evenly spread.
func rarelyUsed(ctx context.Context, root string, symbols []sampled, count int) (rare []sampled) {
	for _, symbol := range symbols {
		files, _ := script.Run(ctx, root, "rg", "-l", "-w", "-F", "-e", symbol.name, ".")
		if others := strings.Count(files, "\n"); others > 0 && others < maxUsingFiles {
			rare = append(rare, symbol)
		}
	}
	spread := make([]sampled, min(count, len(rare)))
	for i := range spread {
		spread[i] = rare[i*len(rare)/len(spread)]
	}
	// Alternating ends keeps the languages mixed in any prefix.
	for i := 1; i < len(spread)/2; i += 2 {
		spread[i], spread[len(spread)-i] = spread[len(spread)-i], spread[i]
	}
	return spread
}

// oneShot reports the median over symbols of each command's median, and returns ripgrep's.
func (b *bench) oneShot(ctx context.Context, root string, symbols []sampled) (floor float64, err error) {
	cache := filepath.Join(b.scratch, "cache")
	if _, err := race(ctx, 1, program{b.overview(root).words, cache}); err != nil {
		return 0, err
	}
	flushDisks()
	var find, trace, ripgrep []float64
	for _, symbol := range symbols {
		costs, err := race(ctx, *samples,
			program{[]string{b.mapper, "find", "--root", root, symbol.name}, cache},
			program{[]string{b.mapper, "trace", "--root", root, "callers", symbol.id}, cache},
			program{words: []string{"rg", "-c", "-w", "-F", "-e", symbol.name, root}})
		if err != nil {
			return 0, err
		}
		find = append(find, costs[0].median())
		trace = append(trace, costs[1].median())
		ripgrep = append(ripgrep, costs[2].median())
	}
	floor = script.Percentile(ripgrep, 0.5)
	b.ratio("one-shot find from the cache", script.Percentile(find, 0.5), floor, "ripgrep", 1.2)
	b.ratio("one-shot trace callers from the cache", script.Percentile(trace, 0.5), floor, "ripgrep", 4)
	b.ratio("the same for the slowest name, `"+symbols[slices.Index(trace, slices.Max(trace))].name+"`", slices.Max(trace),
		floor, "ripgrep", 4)
	return floor, nil
}

// editThenTrace adds an empty line before the last line of a routine.
func editThenTrace(w *worker, root string, symbol sampled) error {
	path := filepath.Join(root, symbol.path)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	lines := bytes.SplitAfter(data, []byte("\n"))
	lines = slices.Insert(lines, min(symbol.lastLine, len(lines)), []byte("\n"))
	if err := os.WriteFile(path, bytes.Join(lines, nil), 0o644); err != nil {
		return err
	}
	_, err = w.ask(protocol.AgentRequest{Action: protocol.ActionTrace, Relation: workspace.Callers, TargetID: symbol.id})
	return err
}
