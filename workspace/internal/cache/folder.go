package cache

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

const (
	variable = "CODINGLANGUAGE_MAPPER_CACHE"
	off      = "off"

	maxBytes  = 2 << 30 // of the whole folder
	maxStores = 2000
)

// ownName matches the files that this package makes, finished or not. A user may name a folder that holds others.
var ownName = regexp.MustCompile(`^([0-9a-f]{16})\.(outlines|journal|graph|cs)(?:\.seal)?(\.\w+\.tmp)?$`)

// Folder returns the cache folder, given the one that the caller chose, if any. It is "" when the cache is off.
func Folder(chosen string) string {
	switch named := cmp.Or(chosen, os.Getenv(variable)); {
	case strings.EqualFold(named, off):
		return ""
	case named == "":
		return defaultFolder()
	default:
		absolute, _ := filepath.Abs(named)
		return absolute
	}
}

func defaultFolder() string {
	user, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(user, "codinglanguage-mapper")
}

// build identifies the running program, whose parsers and memory layout the stored trees depend on.
// Size and time of writing would not do: package managers give every version the same time.
var build = sync.OnceValue(func() string {
	program, err := os.Executable()
	if stamp := disk.StampNative(program); err == nil && stamp.Size > 0 {
		return fmt.Sprint(program, stamp.Size, stamp.Modified, stamp.Changed, stamp.Inode)
	}
	return ""
})

// Open returns the Store of a root that is read with some options, or nil when the cache is off.
func Open(chosen string, root disk.Root, options string) *Store {
	return OpenShared(chosen, root, root.Path+"\x00"+options)
}

// OpenShared is Open for a Store that serves every root, such as that of a library.
func OpenShared(chosen string, root disk.Root, name string) *Store {
	folder := Folder(chosen)
	if _, inside := root.Relative(folder); folder == "" || build() == "" || inside && folder == defaultFolder() {
		return nil
	}
	key := xxh3.HashString(build() + "\x00" + name)
	return &Store{folder: folder, stem: filepath.Join(folder, fmt.Sprintf("%016x", key))}
}

// Keep puts C# text into the cache for an editor to open, and returns its path, or "" if that cannot be done.
func Keep(chosen string, root disk.Root, text string) string {
	s := OpenShared(chosen, root, text)
	if s == nil || os.MkdirAll(s.folder, 0o700) != nil {
		return ""
	}
	err := write(s.stem+".cs", func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	})
	if err != nil {
		return ""
	}
	return s.stem + ".cs"
}

// usage is what one workspace has in the folder.
type usage struct {
	paths []string
	bytes int64
	used  time.Time
}

func survey(folder string) (map[string]*usage, error) {
	entries, err := os.ReadDir(folder)
	stores := map[string]*usage{}
	for _, entry := range entries {
		name := ownName.FindStringSubmatch(entry.Name())
		info, statErr := entry.Info()
		if name == nil || statErr != nil {
			continue
		}
		// What a killed process left unfinished ages by itself.
		stem := filepath.Join(folder, name[1]+name[3])
		u := cmp.Or(stores[stem], new(usage))
		stores[stem], u.paths, u.bytes = u, append(u.paths, filepath.Join(folder, entry.Name())), u.bytes+info.Size()
		if info.ModTime().After(u.used) {
			u.used = info.ModTime()
		}
	}
	return stores, err
}

func (u *usage) remove() (err error) {
	for _, path := range u.paths {
		if failure := os.Remove(path); !errors.Is(failure, fs.ErrNotExist) {
			err = cmp.Or(err, failure)
		}
	}
	return err
}

// trim removes the Stores that were used longest ago, until the folder is within its bounds.
func (s *Store) trim() {
	stores, _ := survey(s.folder)
	var bytes int64
	for i, u := range slices.SortedFunc(maps.Values(stores), func(a, b *usage) int { return b.used.Compare(a.used) }) {
		// A workspace that fills the folder by itself must not take turns with its libraries at being dropped.
		bytes += min(u.bytes, maxBytes/2)
		if (bytes > maxBytes || i >= maxStores) && u != stores[s.stem] {
			_ = u.remove()
		}
	}
}

// Clean removes every Store from a folder, and nothing else.
func Clean(folder string) error {
	stores, err := survey(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, u := range stores {
		err = cmp.Or(err, u.remove())
	}
	return err
}
