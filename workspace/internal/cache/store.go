package cache

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// A workspace has two files. The base holds trees. The journal holds the trees that are newer than the base, then the
// rest of the Pack, then a footer with that part's length and checksum; so an edit rewrites only a small file. Both
// are replaced whole. Each tree has its own checksum, so a journal that meets another process's base loses only time.
const (
	baseSuffix    = ".outlines"
	journalSuffix = ".journal"
	footerSize    = 16

	// journalShare is the part of all trees, as one in so many, from which the journal's go into a new base.
	journalShare = 16
)

// Store is the cache of one workspace. The nil Store holds nothing. Its methods must not overlap.
type Store struct {
	folder string
	stem   string // the path of its files, less their suffixes
	mapped bool
}

// Map makes the Store map its files into memory for good, which is many times faster than copying them.
// That suits only a process that ends soon: a mapped file must not be overwritten in place, which we never do.
func (s *Store) Map() {
	if s != nil {
		s.mapped = true
	}
}

// Load returns the saved Layout at once, so that the caller can check it while the trees are being read.
// Then rest waits for the Pack, less any outline that is damaged. Both are empty if nothing can be used.
func (s *Store) Load(ctx context.Context, threads parallel.Threads) (layout []byte, rest func() Pack) {
	var p Pack
	var loading sync.WaitGroup
	rest = func() Pack {
		loading.Wait()
		return p
	}
	if s == nil {
		return nil, rest
	}
	journal := s.open(journalSuffix)
	table, intact := journal.table()
	if !intact {
		journal.Close()
		return nil, rest
	}
	c := codec{data: table, reading: true}
	c.layout(&p)
	loading.Go(func() {
		defer journal.Close()
		c.pack(&p)
		p.Outlines = s.readTrees(ctx, threads, p.Outlines, journal)
		_ = os.Chtimes(s.stem+journalSuffix, time.Time{}, time.Now())
	})
	return p.Layout, rest
}

func (s *Store) readTrees(ctx context.Context, threads parallel.Threads, outlines []*Outline, journal part) []*Outline {
	base := s.openSealed(baseSuffix)
	defer base.Close()
	err := threads.For(ctx, len(outlines), func(i int) {
		if o := outlines[i]; o.isInBase {
			base.readTree(o)
		} else {
			journal.readTree(o)
		}
	})
	count := len(outlines)
	outlines = slices.DeleteFunc(outlines, func(o *Outline) bool { return o.Tree == nil })
	switch {
	case len(outlines) < count:
		// The next Save replaces the base, lest a later run seal its damage in.
		for _, o := range outlines {
			o.isInBase = false
		}
	case err == nil:
		base.seal()
	}
	return outlines
}

// readTree leaves an outline that is damaged without its Tree.
func (p part) readTree(o *Outline) {
	data, intact := p.read(o.head)
	if !intact {
		return
	}
	var place blob
	head := codec{data: data, reading: true}
	plain(&head, &place)
	if data, intact = p.readBulk(place); intact {
		o.Tree = new(tree.File)
		head.head(o, &codec{data: data, reading: true})
	}
}

// Save replaces what the Store holds.
func (s *Store) Save(p Pack) {
	if s == nil || os.MkdirAll(s.folder, 0o700) != nil {
		return
	}
	var all, newer int
	for _, o := range p.Outlines {
		if all += len(o.Tree.Nodes); !o.isInBase {
			newer += len(o.Tree.Nodes)
		}
	}
	if newer*journalShare >= all {
		defer s.trim()
		if write(s.stem+baseSuffix, func(out io.Writer) error { return writeTrees(out, p.Outlines, true) }) != nil {
			return
		}
	}
	_ = write(s.stem+journalSuffix, func(out io.Writer) error {
		newer := slices.DeleteFunc(slices.Clone(p.Outlines), func(o *Outline) bool { return o.isInBase })
		if err := writeTrees(out, newer, false); err != nil {
			return err
		}
		var table codec
		table.layout(&p)
		table.pack(&p)
		return writeTable(out, table.data)
	})
}

func write(path string, fill func(io.Writer) error) error {
	return disk.Replace(path, disk.Content{Disposable: true, Write: func(file io.Writer) error {
		out := bufio.NewWriterSize(file, 1<<20)
		return cmp.Or(fill(out), out.Flush())
	}})
}

// writeTrees writes each tree's bulk, and then all their heads together.
func writeTrees(out io.Writer, outlines []*Outline, inBase bool) error {
	var head, bulk codec
	var heads []byte
	var offset int64
	for _, o := range outlines {
		head.data, bulk.data = head.data[:0], bulk.data[:0]
		plain(&head, new(blob))
		head.head(o, &bulk)
		place := bulk.blobAt(offset)
		copy(head.data, bytesOf(&place, 1))
		o.isInBase, o.head = inBase, head.blobAt(int64(len(heads)))
		heads, offset = append(heads, head.data...), offset+place.Length
		if _, err := out.Write(bulk.data); err != nil {
			return err
		}
	}
	for _, o := range outlines {
		o.head.Offset += offset
	}
	_, err := out.Write(heads)
	return err
}

func (c *codec) blobAt(offset int64) blob {
	c.align()
	return blob{offset, int64(len(c.data)), xxh3.Hash(c.data)}
}
