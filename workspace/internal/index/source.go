package index

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/libraries"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Source is the content that one path had. States share it for as long as the content stays the same.
type Source struct {
	Path string
	cache.Content
	Err error // why it could not be read

	stamp   disk.Stamp // only a refresh changes it, while it holds reading
	overlay bool
	root    disk.Root

	text      atomic.Pointer[string] // nil until it is read
	reading   sync.Mutex
	spoilt    atomic.Bool
	linesOnce sync.Once
	lines     *text.Lines

	occurrencesOnce sync.Once
	occurrences     map[uint32][]uint32 // by wordKey
}

func readSource(l *layout.Layout, path string) *Source {
	s := &Source{Path: path, root: l.Root, stamp: l.Root.Stamp(path)}
	content, encoding, err := s.decode(s.notingHints(l))
	s.Encoding, s.IsGuessed = encoding.String(), encoding.Guessed
	s.setText(content)
	s.Err = err
	return s
}

// notingHints returns the Hints for the first reading, which note what a later one needs.
func (s *Source) notingHints(l *layout.Layout) text.Hints {
	hints := l.Hints(s.Path)
	configured := hints.Legacy
	hints.Legacy = func() string {
		s.Legacy, s.IsLegacy = configured(), true
		return s.Legacy
	}
	return hints
}

func overlaySource(path, content string) *Source {
	s := &Source{Path: path, overlay: true, Content: cache.Content{Encoding: text.UTF8}}
	s.setText(content)
	if len(content) > layout.MaxSourceSize {
		s.Err = disk.ErrTooLarge
	}
	return s
}

func (s *Source) decode(hints text.Hints) (string, text.Encoding, error) {
	data, err := s.root.Read(s.Path, layout.MaxSourceSize)
	if err != nil {
		return "", text.Encoding{}, err
	}
	content, encoding, err := text.Decode(data, hints)
	if errors.Is(err, text.ErrBinary) && scan.IsMarkup(s.Path) {
		// A form that is saved as binary still spells out the names of its handlers.
		return string(data), encoding, nil
	}
	return content, encoding, err
}

func (s *Source) setText(content string) {
	s.text.Store(&content)
	s.noteMacros(content)
	s.Digest = s.digestOf(content)
	s.LineCount = text.CountLines(content)
	s.Words = indexWords(s.Path, content)
}

// digestOf tells a guessed text from the same text in a known encoding, whose outline can differ.
func (s *Source) digestOf(content string) uint64 {
	if s.IsGuessed {
		return ^xxh3.HashString(content)
	}
	return xxh3.HashString(content)
}

// Text returns the decoded text. A Source that came from the cache reads it when it is first asked for.
func (s *Source) Text() string {
	if content := s.text.Load(); content != nil {
		return *content
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.text.Load() == nil {
		content, _, _ := s.decode(text.Hints{Python: scan.MayBePython(s.Path), Legacy: func() string { return s.Legacy }})
		s.spoilt.Store(s.digestOf(content) != s.Digest)
		s.text.Store(&content)
	}
	return *s.text.Load()
}

var rooms = sync.Pool{New: func() any { return new([]byte) }}

// Skim lends the text to a function that keeps no part of it. Where no later question would gain, it is not kept.
func (f *File) Skim(use func(text string)) {
	if f.text.Load() != nil || !f.state.Layout.IsOneShot() {
		use(f.Text())
		return
	}
	room := rooms.Get().(*[]byte)
	defer rooms.Put(room)
	data, _ := f.root.ReadInto(room, f.Path, layout.MaxSourceSize)
	content := strings.TrimPrefix(unsafe.String(unsafe.SliceData(data), len(data)), "\uFEFF")
	if f.digestOf(content) != f.Digest {
		content = f.Text() // It has another encoding, or has changed.
	}
	use(content)
}

// release lets go of the text until it is asked for again.
func (s *Source) release() {
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.Err == nil && !s.overlay && !s.spoilt.Load() {
		s.text.Store(nil)
	}
}

// Outdated reports whether the file changed before its text was read, so that the text does not fit the outline.
func (s *Source) Outdated() bool {
	s.Text()
	return s.spoilt.Load()
}

// digestRead returns the digest under which to remember work done on the text.
// An Outdated text gets one that matches nothing.
func (s *Source) digestRead() uint64 {
	if s.Outdated() {
		return 0
	}
	return s.Digest
}

// Check returns ErrOutdated if the text is Outdated.
func (s *Source) Check() error {
	s.Text()
	return s.CheckIfRead()
}

// CheckIfRead is Check, but passes a text that has not been asked for.
func (s *Source) CheckIfRead() error {
	if s.spoilt.Load() {
		return fmt.Errorf("%s: %w", s.Path, ErrOutdated)
	}
	return nil
}

// Lines returns the line table of the text.
func (s *Source) Lines() *text.Lines {
	s.linesOnce.Do(func() { s.lines = text.NewLines(s.Text()) })
	return s.lines
}

// Slice returns the text of a span.
func (s *Source) Slice(span tree.Span) string {
	content := s.Text()
	end := min(int(span.End), len(content))
	return content[min(int(span.Start), end):end]
}

// current returns what the path holds now, which is s itself if that is the same.
func (s *Source) current(next *store, sameLayout bool) *Source {
	content, overlaid := next.overlays[s.Path]
	switch {
	case overlaid && s.overlay && content == s.Text():
		return s
	case overlaid || s.overlay || s.spoilt.Load():
		return next.read(s.Path)
	}
	sameHints := sameLayout || !s.IsLegacy || s.Legacy == next.layout.Hints(s.Path).Legacy()
	if sameHints && s.stamp.Proves(next.layout.Root.Stamp(s.Path)) {
		return s
	}
	fresh := next.read(s.Path)
	if fresh.Content != s.Content || !errors.Is(fresh.Err, s.Err) {
		return fresh
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	s.stamp = fresh.stamp
	return s
}

// store holds the Sources of one State, and reads each when it is first asked for.
type store struct {
	layout    *layout.Layout
	libraries *libraries.Set
	overlays  map[string]string
	learnt    atomic.Bool // a file was read that the past knew nothing sure of

	mu       sync.RWMutex
	sources  map[string]*Source
	listed   []*Source // the same
	unsorted bool
}

// fill gives a new store the Sources that are known already, which are sorted by path. A nil one is passed over.
func (s *store) fill(known []*Source) {
	s.listed = slices.DeleteFunc(slices.Clone(known), func(source *Source) bool { return source == nil })
	s.sources = make(map[string]*Source, max(len(s.layout.Sources), len(known)))
	for _, source := range s.listed {
		s.sources[source.Path] = source
	}
}

func (s *store) read(path string) *Source {
	if content, overlaid := s.overlays[path]; overlaid {
		return overlaySource(path, content)
	}
	source := readSource(s.layout, path)
	if source.Err == nil {
		s.learnt.Store(true)
	}
	return source
}

func (s *store) get(path string) *Source {
	s.mu.RLock()
	source := s.sources[path]
	s.mu.RUnlock()
	if source != nil {
		return source
	}
	source = s.read(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	if first := s.sources[path]; first != nil {
		return first
	}
	s.sources[path], s.listed, s.unsorted = source, append(s.listed, source), true
	return source
}

// all returns the Sources by path, the order in which the system finds their files fastest.
func (s *store) all() []*Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unsorted {
		slices.SortFunc(s.listed, func(a, b *Source) int { return strings.Compare(a.Path, b.Path) })
		s.unsorted = false
	}
	return slices.Clone(s.listed)
}
