package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// maxUsingFiles is the most files that may hold a name for it to count as rare.
const maxUsingFiles = 49

// besidePeers works on a copy, because it edits files. Cold runs come first: a child's peak memory
// is never reported below that of this process when it started the child.
func (b *bench) besidePeers(ctx context.Context) error {
	copied := filepath.Join(b.scratch, "workspace")
	if err := script.CopyTree(*root, copied); err != nil {
		return err
	}
	// A file that was written in the last two seconds is read again on every request.
	time.Sleep(2 * time.Second)
	for _, step := range []func(context.Context, string) error{b.cold, b.python, b.scale, b.warm, b.retained} {
		if err := step(ctx, copied); err != nil {
			return err
		}
	}
	return nil
}

func installed(peer string) bool {
	_, err := exec.LookPath(peer)
	if err != nil {
		fmt.Printf("| (%s is not installed, so nothing is compared with it) | | | |\n", peer)
	}
	return err == nil
}

func (b *bench) ratio(work string, ours, theirs float64, peer string, most float64) {
	b.report(figure{work, ours / theirs, "× " + peer, most, fmt.Sprintf("%.3f s against %.3f s", ours, theirs)})
}

func (b *bench) cold(ctx context.Context, root string) error {
	programs := []program{b.overview(root), {[]string{b.mapper, "doctor", "--resolve", "--root", root}, "off"}}
	if installed("ctags") {
		programs = append(programs, program{words: []string{"ctags", "--options=NONE", "-R", "--languages=Python,Rust,C#,Pascal,C,C++",
			"--kinds-C++=+p", "--fields=+n", "--sort=no", "-f", filepath.Join(b.scratch, "tags"), root}})
	}
	costs, err := race(ctx, programs...)
	if err != nil {
		return err
	}
	if len(costs) > 2 {
		b.ratio("cold overview", costs[0].median(), costs[2].median(), "Ctags", 0.6)
		b.ratio("doctor --resolve", costs[1].median(), costs[2].median(), "Ctags", 3)
	}
	b.report(figure{Work: "cold overview, peak memory", Value: costs[0].megabytes, Unit: "MB", Most: 500})
	b.report(figure{Work: "doctor --resolve, peak memory", Value: costs[1].megabytes, Unit: "MB", Most: 900})
	return nil
}

func (b *bench) python(ctx context.Context, root string) error {
	folder := filepath.Join(root, "python")
	if matches, _ := filepath.Glob(folder); len(matches) == 0 || !installed("ruff") {
		return nil
	}
	costs, err := race(ctx, b.overview(folder), program{words: []string{"ruff", "check", "--isolated", "--no-cache", "--select", "F704", folder}})
	if err == nil {
		b.ratio("cold overview of python/", costs[0].median(), costs[1].median(), "Ruff", 1)
	}
	return err
}

func (b *bench) scale(ctx context.Context, root string) error {
	if *copies < 2 {
		return nil
	}
	many := filepath.Join(b.scratch, "copies")
	for i := range *copies {
		if err := script.CopyTree(root, filepath.Join(many, strconv.Itoa(i))); err != nil {
			return err
		}
	}
	costs, err := race(ctx, b.overview(many), b.overview(root))
	if err != nil {
		return err
	}
	work := fmt.Sprintf("cold overview of %d copies", *copies)
	b.ratio(work, costs[0].median(), costs[1].median(), "one", 1.2*float64(*copies))
	if costs[1].megabytes > 0 {
		b.report(figure{work + ", peak memory", costs[0].megabytes / costs[1].megabytes, "× one", float64(*copies), fmt.Sprintf("%.0f MB", costs[0].megabytes)})
	}
	return os.RemoveAll(many)
}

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
	rare := rarelyUsed(ctx, root, symbols, 4**samples)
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
	seconds, err := timeEach(len(rare), func(run int) error { return editThenTrace(w, root, rare[run]) })
	if err == nil {
		b.ratio("edit a body, then trace callers, P95", percentile(seconds, 0.95), floor, "ripgrep", 2)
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
	var find, trace, ripgrep []float64
	for _, symbol := range symbols {
		costs, err := race(ctx,
			program{[]string{b.mapper, "find", "--root", root, symbol.name}, cache},
			program{[]string{b.mapper, "trace", "--root", root, "callers", symbol.id}, cache},
			program{words: []string{"rg", "-c", "-w", "-F", "-e", symbol.name, root}})
		if err != nil {
			return 0, err
		}
		find, trace, ripgrep = append(find, costs[0].median()), append(trace, costs[1].median()), append(ripgrep, costs[2].median())
	}
	floor = percentile(ripgrep, 0.5)
	b.ratio("one-shot find from the cache", percentile(find, 0.5), floor, "ripgrep", 2)
	b.ratio("one-shot trace callers from the cache", percentile(trace, 0.5), floor, "ripgrep", 4)
	b.ratio("the same, for the slowest name", slices.Max(trace), floor, "ripgrep", 4)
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

// retained compares the live heaps of the library's two ways in.
func (b *bench) retained(ctx context.Context, root string) error {
	options := workspace.Options{Cache: "off"}
	indexed, indexErr := heapHeldBy(func() (any, error) { return workspace.Index(ctx, root, options) })
	opened, openErr := heapHeldBy(func() (any, error) { return workspace.Open(ctx, root, options) })
	b.report(figure{"memory kept by workspace.Index", indexed / opened, "× Open", 0.5, fmt.Sprintf("%.0f MB against %.0f MB", indexed, opened)})
	return errors.Join(indexErr, openErr)
}

func heapHeldBy(build func() (any, error)) (megabytes float64, err error) {
	before := liveHeap()
	built, err := build()
	megabytes = liveHeap() - before
	runtime.KeepAlive(built)
	return megabytes, err
}

func liveHeap() float64 {
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}
