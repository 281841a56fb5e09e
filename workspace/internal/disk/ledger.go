package disk

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Ledger remembers what was learnt from the disk, so that it can tell whether all of it is still true.
// It is safe for concurrent use.
type Ledger struct {
	Root Root

	mu    sync.Mutex
	facts []*fact
}

// fact is something learnt from one path.
type fact struct {
	path   string
	stamp  Stamp
	digest uint64
	learn  func() uint64 // finds the digest anew
}

// Learn asks a question of one path, and remembers a digest of the answer.
func Learn[T any](l *Ledger, path string, ask func() (T, error), digest func(T) uint64) (T, error) {
	sum := func(answer T, err error) uint64 {
		if err != nil {
			return xxh3.HashString(err.Error())
		}
		return digest(answer)
	}
	f := &fact{path: path, stamp: l.Root.Stamp(path), learn: func() uint64 { return sum(ask()) }}
	answer, err := ask()
	f.digest = sum(answer, err)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.facts = append(l.facts, f)
	return answer, err
}

// Read is Root.Read for a path that may lead through links.
func (l *Ledger) Read(path string, limit int64) ([]byte, error) {
	return Learn(l, path, func() ([]byte, error) {
		real, err := l.Root.Resolve(path)
		if err != nil {
			return nil, err
		}
		return l.Root.Read(real, limit)
	}, xxh3.Hash)
}

// List is Root.List.
func (l *Ledger) List(folder string) ([]Entry, error) {
	entries, err := Learn(l, folder, func() ([]Entry, error) { return l.Root.List(folder) }, digestEntries)
	for _, entry := range entries {
		// What a link leads to can come and go with no change to the folder.
		if path := Join(folder, entry.Name); entry.Link {
			_, _ = l.Resolve(path)
		}
	}
	return entries, err
}

// Resolve is Root.Resolve.
func (l *Ledger) Resolve(path string) (string, error) {
	return Learn(l, path, func() (string, error) { return l.Root.Resolve(path) }, xxh3.HashString)
}

// Watch takes any new stamp of path for a change. It serves files that are too large to read twice.
func (l *Ledger) Watch(path string) {
	var looks uint64
	_, _ = Learn(l, path, func() (uint64, error) { looks++; return looks, nil }, func(n uint64) uint64 { return n })
}

func digestEntries(entries []Entry) uint64 {
	var all []byte
	for _, entry := range entries {
		all = append(append(all, entry.Name...), 0, byte(entry.Type>>24), byte(entry.Type>>16))
		if entry.Link {
			all = append(all, '/')
		}
	}
	return xxh3.Hash(all)
}

// Holds reports whether everything that was learnt is still true. Calls must not overlap.
func (l *Ledger) Holds(ctx context.Context, threads parallel.Threads) (bool, error) {
	l.mu.Lock()
	facts := l.facts
	l.mu.Unlock()

	var broken atomic.Bool
	err := threads.For(ctx, len(facts), func(i int) {
		if !broken.Load() && !facts[i].holds(l.Root) {
			broken.Store(true)
		}
	})
	return !broken.Load(), err
}

func (f *fact) holds(root Root) bool {
	now := root.Stamp(f.path)
	if !f.stamp.Proves(now) && f.learn() != f.digest {
		return false
	}
	f.stamp = now
	return true
}
