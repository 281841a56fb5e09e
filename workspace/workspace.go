// Package workspace maps a folder of Python, Rust, C#, Delphi and C++ source, and answers questions about it
// as a compiler would, with no toolchain.
//
// [Open] gives a live [Workspace]. Each call of [Workspace.View] notices what has changed and returns an immutable
// [View], whose methods answer the questions. [Index] gives the complete outline once, and keeps no source text.
//
// Paths are relative to the root, with "/". Answers are the same on every run and thread count and,
// with libraries off, on every machine.
package workspace

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/libraries"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// Options configure a workspace. They are laid over the root's .mapper.toml. The zero value reads everything.
type Options struct {
	Languages []Language          // the languages to read; all when empty
	Excludes  []string            // gitignore patterns, relative to the root
	Defines   []string            // each [LANG:]NAME[=VALUE]
	Undefines []string            // each [LANG:]NAME
	Versions  map[Language]string // language versions, in place of those that projects declare
	Cache     string              // the cache folder, or "off"; when empty, as CacheDir says
	Threads   int                 // one for each processor when zero

	// Libraries is "on", "off", or "local" for only those in the root and in the LibraryFolders.
	// When it is empty, .mapper.toml and CODINGLANGUAGE_MAPPER_LIBRARIES decide, and by default they are on.
	Libraries      string
	LibraryFolders []string // further places of libraries, such as an environment or a folder of headers

	// OneShot says that the process ends after one question. The cache is then mapped into memory and never
	// unmapped, and every text is read when it is needed, as View describes for those of the cache.
	OneShot bool

	// Progress is told how many files have been parsed. Its calls do not overlap.
	Progress func(done, total int)
}

func (o Options) layout() (layout.Options, error) {
	converted := layout.Options{
		Excludes: slices.Clone(o.Excludes), Defines: slices.Clone(o.Defines), Undefines: slices.Clone(o.Undefines),
		Versions: map[string]string{}, Threads: o.Threads, OneShot: o.OneShot, Libraries: o.Libraries,
	}
	for _, folder := range o.LibraryFolders {
		absolute, err := filepath.Abs(folder)
		if err != nil {
			return converted, err
		}
		converted.LibraryFolders = append(converted.LibraryFolders, absolute)
	}
	for language, version := range o.Versions {
		converted.Versions[string(language)] = version
	}
	selected, err := ParseLanguages(names(o.Languages)...)
	converted.Languages = names(selected)
	return converted, err
}

// Workspace is a live map of a folder. It is safe for concurrent use, and runs nothing between calls.
type Workspace struct {
	progress   index.Progress
	cache      *cache.Store
	saved      string // the revision that the cache has
	refreshing *semaphore.Weighted
	latest     atomic.Pointer[View]

	mu       sync.Mutex
	overlays map[string]string
}

// Open indexes root, which is a folder or a single source file.
func Open(ctx context.Context, root string, options Options) (*Workspace, error) {
	layoutOptions, err := options.layout()
	if err != nil {
		return nil, err
	}
	l, err := layout.Locate(root, layoutOptions)
	if err != nil {
		return nil, err
	}
	w := &Workspace{
		progress: options.Progress, cache: cache.Open(options.Cache, l.Root, l.Key()),
		refreshing: semaphore.NewWeighted(1), overlays: map[string]string{},
	}
	if options.OneShot {
		w.cache.Map()
	}
	savedLayout, rest := w.cache.Load(ctx, l.Threads())
	l, err = l.Restore(ctx, savedLayout)
	cached := rest()
	if err != nil {
		return nil, err
	}
	state, err := index.Build(ctx, l, libraries.New(l, options.Cache), cached, w.progress)
	if err != nil {
		return nil, err
	}
	w.latest.Store(newView(state, graph.NewKeeper(w.cache)))
	w.saved = state.Revision
	if state.NeedsSaving {
		w.save(state)
	}
	return w, nil
}

// Root returns the absolute path of the folder to which all other paths are relative.
func (w *Workspace) Root() string { return w.Latest().state.Layout.Root.Path }

// View notices what has changed on disk and in overlays, and returns the workspace as it is now.
func (w *Workspace) View(ctx context.Context) (*View, error) {
	if err := w.refreshing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer w.refreshing.Release(1)

	w.mu.Lock()
	overlays := maps.Clone(w.overlays)
	w.mu.Unlock()

	last := w.Latest().state
	state, err := last.Refresh(ctx, overlays, w.progress)
	if err != nil {
		return nil, err
	}
	if state != last {
		w.latest.Store(newView(state, w.Latest().graphs.Keeper))
	}
	return w.Latest(), nil
}

// Latest returns the View that Open or the last call of View made, without looking at the disk again.
func (w *Workspace) Latest() *View { return w.latest.Load() }

// SetOverlay makes later Views read text in place of the file at path, which need not exist.
// A path outside the root has no effect.
func (w *Workspace) SetOverlay(path, text string) {
	if path, inside := w.Latest().relative(path); inside {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.overlays[path] = strings.TrimPrefix(text, "\uFEFF")
	}
}

// RemoveOverlay makes later Views read the file at path from disk again.
func (w *Workspace) RemoveOverlay(path string) {
	path, _ = w.Latest().relative(path)
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.overlays, path)
}

// Close saves what has changed since Open to the cache. Views stay usable.
func (w *Workspace) Close() error {
	if err := w.refreshing.Acquire(context.Background(), 1); err != nil {
		return err
	}
	defer w.refreshing.Release(1)
	w.Latest().state.Libraries.Save()
	if state := w.Latest().state; state.Revision != w.saved {
		w.save(state)
	}
	return nil
}

func (w *Workspace) save(state *index.State) {
	w.saved = state.Revision
	if w.cache != nil {
		w.cache.Save(state.Pack())
	}
}

// relative returns the workspace's spelling of a relative or absolute path.
func (v *View) relative(written string) (_ string, inside bool) {
	root := v.state.Layout.Root
	if filepath.IsAbs(written) {
		relative, inside := root.Relative(written)
		return disk.TrueCase(root.Path, relative), inside
	}
	return disk.TrueCase(root.Path, path.Clean(filepath.ToSlash(written))), filepath.IsLocal(written)
}

func names[T ~string](values []T) (plain []string) {
	for _, value := range values {
		plain = append(plain, string(value))
	}
	return plain
}
