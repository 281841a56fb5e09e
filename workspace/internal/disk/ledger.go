package disk

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/git"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

const (
	// MaxSmallFile is the size of the largest file that a Ledger reads whole.
	MaxSmallFile = 16 << 20
	// headLength is enough to get past the licence at the top of a file.
	headLength = 4096
)

// Ledger remembers what was learnt from the disk, so that it can tell whether all of it is still true.
// It is safe for concurrent use.
type Ledger struct {
	Root Root

	mu        sync.Mutex
	facts     []*Fact
	known     map[Question]bool
	restamped atomic.Bool
}

// Fact is the answer to a Question, as a digest.
type Fact struct {
	Question
	Stamp  Stamp
	Digest uint64
}

// Question is something that is asked about one path.
type Question struct {
	Path  string
	Topic Topic
}

// Topic is what is asked about a path.
type Topic uint8

const (
	content Topic = iota
	head
	listing
	destination
	anything

	fromTop // the content of a file, which is named from the Root's Top
	tracked // the paths that git tracks below the root, in a work tree that is named likewise
	setting // the content of one of git's own files, which has a native path
)

// NewLedger returns a Ledger that starts with the Facts of an earlier one.
func NewLedger(root Root, facts []Fact) *Ledger {
	l := &Ledger{Root: root, known: make(map[Question]bool, len(facts))}
	for i := range facts {
		l.enter(&facts[i])
	}
	return l
}

func (l *Ledger) enter(f *Fact) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.known[f.Question] {
		l.known[f.Question], l.facts = true, append(l.facts, f)
	}
}

func (l *Ledger) entered() []*Fact {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.facts)
}

// Facts returns what has been learnt. It must not overlap with Holds.
func (l *Ledger) Facts() (facts []Fact) {
	for _, f := range l.entered() {
		facts = append(facts, *f)
	}
	return facts
}

// answer is what the disk says to a Question.
type answer struct {
	data    []byte
	entries []Entry
	err     error
}

func (r Root) ask(q Question) (a answer) {
	switch q.Topic {
	case content, destination:
		var real string
		if real, a.err = r.Resolve(q.Path); a.err == nil && q.Topic == content {
			a.data, a.err = r.Read(real, MaxSmallFile)
		} else {
			a.data = []byte(real)
		}
	case head:
		a.data, a.err = r.Head(q.Path, headLength)
	case listing:
		a.entries, a.err = r.List(q.Path)
	case fromTop:
		return r.Top().ask(Question{q.Path, content})
	case tracked:
		a.data, a.err = r.tracked(q.Path)
	case setting:
		a.data, a.err = ReadNative(q.Path)
	}
	return a
}

func (r Root) tracked(folder string) ([]byte, error) {
	below := "."
	if folder == "." {
		below = path.Clean(r.Prefix)
	}
	tree, _ := r.WorkTree(folder)
	paths, err := tree.Tracked(context.Background(), below)
	return []byte(strings.Join(paths, "\x00")), err
}

// stamp returns the stamp that changes when the answer to a question may have.
func (r Root) stamp(q Question) Stamp {
	switch q.Topic {
	case fromTop:
		return r.Top().Stamp(q.Path)
	case tracked:
		tree, _ := r.WorkTree(q.Path)
		return StampNative(tree.IndexFile())
	case setting:
		return StampNative(q.Path)
	}
	return r.Stamp(q.Path)
}

func (a answer) digest() uint64 {
	if a.err != nil {
		return ^xxh3.HashString(a.err.Error())
	}
	all := slices.Clip(a.data)
	for _, entry := range a.entries {
		all = append(append(all, entry.Name...), 0, byte(entry.Type>>24), byte(entry.Type>>16))
		if entry.Link {
			all = append(all, '/')
		}
	}
	return xxh3.Hash(all)
}

func (l *Ledger) learn(path string, topic Topic) answer {
	f := &Fact{Question: Question{path, topic}}
	f.Stamp = l.Root.stamp(f.Question)
	a := l.Root.ask(f.Question)
	f.Digest = a.digest()
	l.enter(f)
	return a
}

// Read is Root.Read for a small file, whose path may lead through links.
func (l *Ledger) Read(path string) ([]byte, error) {
	a := l.learn(path, content)
	return a.data, a.err
}

// ReadFromTop is Read for a path that begins at the Root's Top.
func (l *Ledger) ReadFromTop(path string) ([]byte, error) {
	a := l.learn(path, fromTop)
	return a.data, a.err
}

// ReadSetting is ReadNative, for the files that configure git.
func (l *Ledger) ReadSetting(native string) ([]byte, error) {
	a := l.learn(native, setting)
	return a.data, a.err
}

// Tracked returns the sorted paths that the Root's WorkTree at folder tracks below the root. They begin at that folder.
func (l *Ledger) Tracked(folder string) ([]string, error) {
	a := l.learn(folder, tracked)
	return git.Records(a.data), a.err
}

// Head returns the first few thousand bytes of a file.
func (l *Ledger) Head(path string) ([]byte, error) {
	a := l.learn(path, head)
	return a.data, a.err
}

// List is Root.List.
func (l *Ledger) List(folder string) ([]Entry, error) {
	a := l.learn(folder, listing)
	for _, entry := range a.entries {
		// What a link leads to can come and go with no change to the folder.
		if entry.Link {
			l.learn(Join(folder, entry.Name), destination)
		}
	}
	return a.entries, a.err
}

// Resolve is Root.Resolve.
func (l *Ledger) Resolve(path string) (string, error) {
	a := l.learn(path, destination)
	return string(a.data), a.err
}

// Watch takes any new stamp of path for a change. It serves files that are too large to read twice.
func (l *Ledger) Watch(path string) { l.learn(path, anything) }

// Holds reports whether everything that was learnt is still true. Calls must not overlap.
func (l *Ledger) Holds(ctx context.Context, threads parallel.Threads) (bool, error) {
	facts := l.entered()
	var broken atomic.Bool
	err := threads.For(ctx, len(facts), func(i int) {
		if !broken.Load() && !l.holds(facts[i]) {
			broken.Store(true)
		}
	})
	return !broken.Load(), err
}

func (l *Ledger) holds(f *Fact) bool {
	now := l.Root.stamp(f.Question)
	if f.Stamp.Proves(now) {
		return true
	}
	if f.Topic == anything || l.Root.ask(f.Question).digest() != f.Digest {
		return false
	}
	f.Stamp = now
	l.restamped.Store(true)
	return true
}

// Restamped reports whether Holds has had to ask any question again.
func (l *Ledger) Restamped() bool { return l.restamped.Load() }
