package libraries

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// recipe says how the files of a unit are read.
type recipe struct {
	language tree.Language
	// key names the outlines in the cache: a library and its version, and all else that its parse depends on.
	key       string
	folder    string // the cache knows a file by its path from here, so that copies share their outlines
	configure func(*unit) frontend.Config
	find      func(from, name string, angled bool) string // an included file, or ""
	describe  func(*sema.File)                            // sets the Library, and what else is known by the Path
}

// unit parses the files that have one recipe, and keeps their outlines in the cache. It is their Includer.
type unit struct {
	recipe
	*places
	files  memo[string, *file]
	reader func() *frontend.Reader

	mu       sync.Mutex
	store    *cache.Store
	outlines map[string]*cache.Outline // each with the stamp of its file for a Unit; nil until the store is read
	included map[string]uint64         // the stamps of the other files that parses have read
	isDirty  bool
}

// file is a library's file.
type file struct {
	sema.File
	unit   *unit
	text   func() string
	detail func() *tree.File
	doc    func(line int) string // where the documentation is not in the text
}

func (f *file) served() *sema.File {
	if f == nil {
		return nil
	}
	return &f.File
}

func (p *places) newUnit(r recipe) *unit {
	u := &unit{recipe: r, places: p}
	u.reader = sync.OnceValue(func() *frontend.Reader {
		var config frontend.Config
		if r.configure != nil {
			config = r.configure(u)
		}
		config.Includer = u
		return frontend.NewReader(r.language, config)
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.units = append(p.units, u)
	return u
}

// Find is the Includer's.
func (u *unit) Find(from, name string, angled bool) []string {
	if u.find == nil {
		return nil
	}
	return slices.DeleteFunc([]string{u.find(from, name, angled)}, func(found string) bool { return found == "" })
}

// Text is the Includer's.
func (u *unit) Text(path string) (string, bool) {
	stamp := digestStamp(path)
	u.mu.Lock()
	defer u.mu.Unlock()
	u.load()
	u.included[path] = stamp
	return u.text(path)
}

// digestStamp is different every time for a file that has changed too recently for its stamp to prove anything.
func digestStamp(path string) uint64 {
	stamp := disk.StampNative(filepath.FromSlash(path))
	if stamp.Recent {
		return rand.Uint64()
	}
	return xxh3.Hash(fmt.Append(nil, stamp.Size, stamp.Modified, stamp.Changed, stamp.Inode))
}

// file returns the file at a path, or nil.
func (u *unit) file(at string) *file {
	at = path.Clean(at)
	return u.files.get(at, func() *file {
		if !u.isFile(at) || u.isOwn(at) {
			return nil
		}
		return u.parse(at, digestStamp(at), func() (string, bool) { return u.text(at) })
	})
}

// parse reads the text only if the cache has no outline under the stamp. A text that is not whole makes a partial file.
func (u *unit) parse(at string, stamp uint64, read func() (text string, isWhole bool)) *file {
	read = sync.OnceValues(read)
	f := &file{unit: u, text: func() string {
		text, _ := read()
		return text
	}}
	f.Path, f.Outside, f.Origin = at, true, sema.FromLibrary
	f.Outline, f.Partial = u.outline(at, stamp, read)
	f.Partial = f.Partial || f.Outline.Damaged()
	u.describe(&f.File)
	u.trees.Store(f.Outline, f)
	f.detail = sync.OnceValue(func() *tree.File {
		detail := u.attempt(at, f.text(), u.reader().Detail)
		if len(detail.Decls) != len(f.Outline.Decls) {
			return f.Outline
		}
		u.trees.Store(detail, f)
		return detail
	})
	return f
}

// attempt turns a panic into a problem and a damaged tree.
func (u *unit) attempt(at, text string, read func(path, text string) *tree.File) (t *tree.File) {
	defer func() {
		if cause := recover(); cause != nil {
			u.report(at, cause)
			t = read(at, "")
			t.Problems = []tree.Problem{{Code: tree.LimitReached}}
		}
	}()
	return read(at, text)
}

func (u *unit) outline(at string, stamp uint64, read func() (string, bool)) (_ *tree.File, isPartial bool) {
	name := strings.TrimPrefix(at, u.folder)
	u.mu.Lock()
	u.load()
	known := u.outlines[name]
	u.mu.Unlock()
	if known != nil && known.Unit == stamp {
		return known.Tree, false
	}
	text, isWhole := read()
	made := &cache.Outline{Path: name, Unit: stamp, Text: xxh3.HashString(text)}
	if known != nil && known.Text == made.Text {
		made.Tree = known.Tree
	} else {
		made.Tree = u.attempt(at, text, u.reader().Outline)
	}
	if isWhole {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.outlines[name], u.isDirty = made, true
	}
	return made.Tree, !isWhole
}

// load takes the saved outlines, unless a file that they include has changed.
func (u *unit) load() {
	if u.outlines != nil {
		return
	}
	u.outlines, u.included = map[string]*cache.Outline{}, map[string]uint64{}
	u.store = cache.OpenShared(u.cache, u.layout.Root, u.language.String()+" "+u.key)
	if u.layout.IsOneShot() {
		u.store.Map()
	}
	_, rest := u.store.Load(context.Background(), 1)
	saved := rest()
	for _, inputs := range saved.Units {
		for path, stamp := range inputs.Texts {
			if !u.isFile(path) || digestStamp(path) != stamp {
				return
			}
		}
		maps.Copy(u.included, inputs.Texts)
	}
	for _, outline := range saved.Outlines {
		u.outlines[outline.Path] = outline
	}
}

func (u *unit) save() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.isDirty {
		inputs := []cache.Unit{{Inputs: cache.Inputs{Texts: u.included}}}
		u.store.Save(cache.Pack{Outlines: slices.Collect(maps.Values(u.outlines)), Units: inputs})
		u.isDirty = false
	}
}

// digestFolders changes when one of them gains or loses a file.
func digestFolders(folders []string) string {
	var stamps []byte
	for _, folder := range folders {
		stamps = fmt.Append(stamps, folder, digestStamp(folder))
	}
	return fmt.Sprint(xxh3.Hash(stamps))
}

func (f *file) found(folder string) Found { return Found{f.Library.Name, f.Library.Version, folder} }
