package graph

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/semaphore"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/libraries"
)

// kept is the records of one State.
type kept struct {
	summary
	records []record // by a file's number
}

type summary struct {
	setting   uint64
	libraries []libraries.Seen
	counted   [tree.LanguageCount][]uint32 // sorted: the names that rules have counted in all files
	declared  Node                         // how many nodes the files have
	links     links
}

// Keeper passes records from each Graph to the next, and to later processes.
type Keeper struct {
	store     *cache.Store
	inUse     *semaphore.Weighted
	last      *kept
	libraries *libraries.Set // those of the last
	unsaved   time.Duration  // what it took to make the records that the store lacks
}

// NewKeeper returns a Keeper that starts from what a store has.
func NewKeeper(store *cache.Store) *Keeper {
	return &Keeper{store: store, inUse: semaphore.NewWeighted(1)}
}

// Source makes the graphs of one State. It is safe for concurrent use.
type Source struct {
	Keeper *Keeper
	State  *index.State
	inlets []atomic.Pointer[inlet]
}

// Open returns a Graph once the Keeper's last one is closed. Its answers are the same whatever was kept.
func (s *Source) Open(ctx context.Context) (*Graph, error) {
	k := s.Keeper
	if err := k.inUse.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	isOpen := false
	defer func() {
		if !isOpen {
			k.inUse.Release(1)
		}
	}()
	loaded := make(chan *kept, 1)
	go func() { loaded <- k.load() }()
	g := newGraph(ctx, s.State, k)
	last := <-loaded
	if last.setting != g.setting || s.State.Libraries != k.libraries && !s.State.Libraries.Confirm(last.libraries) {
		last = new(kept)
	}
	start := time.Now()
	if err := g.takeOver(last); err != nil {
		return nil, err
	}
	k.unsaved += time.Since(start)
	if s.inlets == nil {
		s.inlets = make([]atomic.Pointer[inlet], g.declared)
	}
	g.inlets, isOpen = s.inlets, true
	return g, nil
}

// Close keeps what has been resolved, even if the question was given up.
func (g *Graph) Close() {
	// It is written once making it again would take about as long as to write it a few times.
	const perByte = 12 * time.Nanosecond
	k := g.keeper
	defer k.inUse.Release(1)
	g.libraries = g.State.Libraries.Seen()
	k.last, k.libraries = g.kept, g.State.Libraries
	size := 0
	for i := range g.records {
		size += g.records[i].size()
	}
	if g.isChanged && k.unsaved > time.Duration(size)*perByte && g.ctx.Err() == nil {
		cache.SaveGraph(k.store, &g.summary, g.records)
		k.unsaved = 0
	}
}

func (k *Keeper) load() *kept {
	if k.last != nil {
		return k.last
	}
	last := new(kept)
	last.records = cache.LoadGraph[record](k.store, &last.summary)
	return last
}

// wordsAsked digests those of a file's words that rules have asked about, in any order.
func wordsAsked(f *index.File, asked *tree.Asked, counted []uint32) (digest uint64) {
	if f.Outline == nil || *asked == (tree.Asked{}) && len(counted) == 0 {
		return 0
	}
	for list, names := range [...][]uint32{f.Outline.Mentions, f.Outline.Quoted} {
		for _, name := range names {
			if _, isCounted := slices.BinarySearch(counted, name); isCounted || asked.MayHave(name) {
				digest += xxh3.HashSeed(nil, uint64(list)<<32|uint64(name))
			}
		}
	}
	return digest
}

// noteQuestions adds to the bases of a language's files what the rules have asked so far.
func (g *Graph) noteQuestions(language tree.Language) {
	files, before := g.parts[language].files, g.counted[language]
	if len(files) == 0 {
		return
	}
	g.isChanged = true
	counted := slices.Clone(before)
	_ = files[0].Ask(func(r *sema.Resolver) { counted = append(counted, r.Counted(language)...) })
	if g.State.Stage() != g.stage {
		g.setting = 0 // What was counted is lost, so the records serve only this question.
	}
	slices.Sort(counted)
	counted = slices.Compact(counted)
	g.counted[language] = counted
	_ = g.State.Layout.Threads().For(context.WithoutCancel(g.ctx), len(files), func(i int) {
		f, b := files[i], &g.records[files[i].Number].basis
		asked := b.asked
		if f.Outline != nil {
			b.asked.Add(f.Outline.Asked())
		}
		if b.asked != asked || len(counted) > len(before) {
			b.words = wordsAsked(f, &b.asked, counted)
		}
	})
}
