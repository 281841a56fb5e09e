package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// besidePeers works on a copy, because it edits files. Cold runs come first: a child's peak memory
// is never reported below that of this process when it started the child.
func (b *bench) besidePeers(ctx context.Context) error {
	copied := filepath.Join(b.scratch, "workspace")
	if err := script.CopyTree(*root, copied); err != nil {
		return err
	}
	flushDisks()
	// A file that was written in the last two seconds is read again on every request.
	time.Sleep(2 * time.Second)
	steps := []func(context.Context, string) error{b.cold, b.python, b.scale, b.warm, b.kept, b.retained, b.frontends}
	for _, step := range steps {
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

func (b *bench) memoryRatio(work string, ours, theirs float64, peer string, most float64) {
	if theirs > 0 {
		b.report(figure{work, ours / theirs, "× " + peer, most, fmt.Sprintf("%.0f MB against %.0f MB", ours, theirs)})
	}
}

func (b *bench) cold(ctx context.Context, root string) error {
	programs := []program{
		b.overview(root),
		{[]string{b.mapper, "doctor", "--resolve", "--root", root}, "off"},
		{[]string{b.mapper, "map", "--root", root}, "off"},
	}
	if installed("ctags") {
		programs = append(programs,
			program{words: []string{"ctags", "--options=NONE", "-R", "--languages=Python,Rust,C#,Pascal,C,C++",
				"--kinds-C++=+p", "--fields=+n", "--sort=no", "-f", filepath.Join(b.scratch, "tags"), root}})
	}
	costs, err := race(ctx, *samples, programs...)
	if err != nil {
		return err
	}
	if len(costs) > 3 {
		b.ratio("cold overview", costs[0].median(), costs[3].median(), "Ctags", 0.5)
		b.ratio("doctor --resolve", costs[1].median(), costs[3].median(), "Ctags", 3)
		b.ratio("cold map", costs[2].median(), costs[3].median(), "Ctags", 3.5)
	}
	b.report(figure{Work: "cold overview, peak memory", Value: costs[0].megabytes, Unit: "MB", Most: 300})
	b.report(figure{Work: "doctor --resolve, peak memory", Value: costs[1].megabytes, Unit: "MB", Most: 900})
	b.report(figure{Work: "cold map, peak memory", Value: costs[2].megabytes, Unit: "MB", Most: 900})
	return nil
}

func (b *bench) python(ctx context.Context, root string) error {
	folder := filepath.Join(root, "python")
	if matches, _ := filepath.Glob(folder); len(matches) == 0 || !installed("ruff") {
		return nil
	}
	costs, err := race(ctx, *samples, b.overview(folder),
		program{words: []string{"ruff", "check", "--isolated", "--no-cache", "--select", "F704", folder}})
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
	flushDisks()
	costs, err := race(ctx, *samples, b.overview(root), b.overview(many))
	if err != nil {
		return err
	}
	b.reportScale("cold overview", costs[0], costs[1])
	if err := b.scaleGraph(ctx, root, many); err != nil {
		return err
	}
	return os.RemoveAll(many)
}

// scaleGraph times one map into an empty cache, as that takes minutes for the copies, and then impacts from the cache.
func (b *bench) scaleGraph(ctx context.Context, root, many string) error {
	const routines = 5
	view, err := openView(ctx, root)
	if err != nil {
		return err
	}
	symbols, err := symbolsToAsk(view, routines)
	if err != nil {
		return err
	}
	// In one cache folder, the copies would leave no room for the original.
	in := func(folder string, words ...string) program {
		cache := filepath.Join(b.scratch, filepath.Base(folder)+"-cache")
		return program{append([]string{b.mapper}, append(words, "--root", folder)...), cache}
	}
	maps, err := race(ctx, 1, in(root, "map"), in(many, "map"))
	if err != nil {
		return err
	}
	b.reportScale("cold map", maps[0], maps[1])
	var one, all cost
	for _, symbol := range symbols {
		place := fmt.Sprintf("%s:%d", symbol.path, symbol.firstLine+1)
		costs, err := race(ctx, 1, in(root, "impact", place), in(many, "impact", "0/"+place))
		if err != nil {
			return err
		}
		one = cost{seconds: append(one.seconds, costs[0].seconds...), megabytes: max(one.megabytes, costs[0].megabytes)}
		all = cost{seconds: append(all.seconds, costs[1].seconds...), megabytes: max(all.megabytes, costs[1].megabytes)}
	}
	b.reportScale("cached impact", one, all)
	return nil
}

func (b *bench) reportScale(work string, one, all cost) {
	work = fmt.Sprintf("%s of %d copies", work, *copies)
	b.ratio(work, all.median(), one.median(), "one", 1.2*float64(*copies))
	b.memoryRatio(work+", peak memory", all.megabytes, one.megabytes, "one", float64(*copies))
}

// retained compares the live heaps of the library's two ways in.
func (b *bench) retained(ctx context.Context, root string) error {
	options := workspace.Options{Cache: "off"}
	indexed, indexErr := heapHeldBy(func() (any, error) { return workspace.Index(ctx, root, options) })
	opened, openErr := heapHeldBy(func() (any, error) { return workspace.Open(ctx, root, options) })
	b.memoryRatio("memory kept by workspace.Index", indexed, opened, "Open", 0.5)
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
