// Package disk reads below one folder and never outside it, and notices when what it read has changed.
// Paths are relative to that folder, with "/"; the folder itself is ".".
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/git"
)

// The reasons, beside the system's own, for which a file is not read.
var (
	ErrOutside    = errors.New("it lies outside the workspace")
	ErrTooLarge   = errors.New("it is too large")
	ErrNotRegular = errors.New("it is not a regular file")
)

// Root is the folder below which everything is read.
type Root struct {
	Path string // absolute, as the user spelled it
	// Prefix leads from the Top to the root. It is "" or ends in "/".
	Prefix string

	real string // with no symbolic link in it, and ending in a separator
}

// OpenRoot opens a folder. Given a file, it opens the folder around it and also returns the file's name.
func OpenRoot(path string) (root Root, file string, err error) {
	if root.Path, err = filepath.Abs(path); err != nil {
		return Root{}, "", fmt.Errorf("cannot open the root %s: %w", path, err)
	}
	info, err := os.Stat(root.Path)
	if err == nil {
		if !info.IsDir() {
			root.Path, file = filepath.Dir(root.Path), filepath.Base(root.Path)
			file = TrueCase(root.Path, file)
		}
		root.real, err = filepath.EvalSymlinks(root.Path)
	}
	if err != nil {
		return Root{}, "", fmt.Errorf("cannot open the root %s: %w", path, withoutPath(err))
	}
	if tree, found := git.Around(root.real); found && tree.Top != root.real && !tree.IsHome() {
		prefix, _ := filepath.Rel(tree.Top, root.real)
		root.Prefix = filepath.ToSlash(prefix) + "/"
	}
	root.real = strings.TrimSuffix(root.real, string(filepath.Separator)) + string(filepath.Separator)
	return root, file, nil
}

// Top returns the top of the git work tree that the root lies in, or else the root.
// Ignore rules and formatter settings apply from there.
func (r Root) Top() Root {
	if r.Prefix == "" {
		return r
	}
	real := r.real[:len(r.real)-len(r.Prefix)]
	return Root{Path: filepath.Clean(real), real: real}
}

// Real returns the absolute path of the root, with no symbolic link in it.
func (r Root) Real() string { return filepath.Clean(r.real) }

// WorkTree returns the git work tree whose top is a folder, which is given from the Top.
func (r Root) WorkTree(folder string) (git.WorkTree, bool) { return git.Inside(r.Top().Real(), folder) }

// Relative returns the workspace path of an absolute one.
func (r Root) Relative(absolute string) (path string, inside bool) {
	for _, base := range []string{r.Path, r.real} {
		if relative, err := filepath.Rel(base, absolute); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative), true
		}
	}
	return "", false
}

func (r Root) native(path string) string { return r.real + filepath.FromSlash(path) }

// Resolve returns the path that remains when every symbolic link in path is followed.
func (r Root) Resolve(path string) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(path)) {
		return "", ErrOutside
	}
	real, err := filepath.EvalSymlinks(r.native(path))
	if err != nil {
		return "", withoutPath(err)
	}
	if relative, inside := r.Relative(real); inside {
		return relative, nil
	}
	return "", ErrOutside
}

// Open opens a regular file, which may be a link to one inside the root. The folders above it must not be links.
func (r Root) Open(path string) (file *os.File, size int64, err error) {
	file, size, err = OpenNative(r.native(path))
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return file, size, err
	}
	if path, err = r.Resolve(path); err != nil {
		return nil, 0, err
	}
	return OpenNative(r.native(path))
}

// OpenNative opens a regular file that is not a link, given by a path of the system's own.
func OpenNative(native string) (*os.File, int64, error) {
	file, err := openPlain(native)
	if err != nil {
		return nil, 0, withoutPath(err)
	}
	info, err := file.Stat()
	if err != nil || typeOf(info.Mode()) != 0 {
		file.Close()
		return nil, 0, ErrNotRegular
	}
	return file, info.Size(), nil
}

// ReadNative returns the bytes of a small regular file,
// given by a path of the system's own that may lead through links.
func ReadNative(native string) ([]byte, error) { return ReadNativeUpTo(native, MaxSmallFile) }

// ReadNativeUpTo is ReadNative for a file with no more bytes than a limit.
func ReadNativeUpTo(native string, limit int64) ([]byte, error) {
	real, err := filepath.EvalSymlinks(native)
	if err != nil {
		return nil, withoutPath(err)
	}
	folder := Root{real: filepath.Dir(real) + string(filepath.Separator)}
	return folder.Read(filepath.Base(real), limit)
}

// Read returns the bytes of a file that Open accepts and that has no more than limit of them.
func (r Root) Read(path string, limit int64) ([]byte, error) {
	return r.ReadInto(new([]byte), path, limit)
}

// ReadInto is Read, into a room that it replaces if the bytes do not fit.
func (r Root) ReadInto(room *[]byte, path string, limit int64) ([]byte, error) {
	return r.read(room, path, func(size int64) (int64, error) {
		if size > limit {
			return 0, ErrTooLarge
		}
		return size, nil
	})
}

// Head returns up to length bytes from the start of a file that Open accepts.
func (r Root) Head(path string, length int64) ([]byte, error) {
	return r.read(new([]byte), path, func(size int64) (int64, error) { return min(size, length), nil })
}

func (r Root) read(room *[]byte, path string, wanted func(size int64) (int64, error)) ([]byte, error) {
	file, size, err := openQuickly(r.native(path))
	if err != nil {
		file, size, err = r.Open(path)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size, err = wanted(size); err != nil {
		return nil, err
	}
	if *room == nil || int64(len(*room)) < size {
		*room = make([]byte, size)
	}
	// A file that grows or shrinks meanwhile gets a new stamp, and is read again next time.
	data := (*room)[:size]
	count, err := io.ReadFull(file, data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return nil, withoutPath(err)
	}
	return data[:count], nil
}

// Entry is a name in a folder.
type Entry struct {
	Name    string
	Type    fs.FileMode // of the thing itself or, for a link, of what it leads to
	Link    bool
	Outside bool // a link that leaves the root
}

// List returns what a folder holds, sorted by name. Neither it nor the folders above it may be links.
// A link that leads nowhere has the type fs.ModeSymlink.
func (r Root) List(folder string) ([]Entry, error) {
	file, err := openPlain(r.native(folder))
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	found, err := file.ReadDir(-1)
	if err != nil {
		return nil, withoutPath(err)
	}
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: entry.Name(), Type: typeOf(entry.Type())}
		if entry.Type()&fs.ModeSymlink != 0 {
			r.describeLink(Join(folder, entry.Name()), &entries[i])
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

func (r Root) describeLink(path string, entry *Entry) {
	_, err := r.Resolve(path)
	entry.Link, entry.Outside = true, errors.Is(err, ErrOutside)
	if info, err := os.Stat(r.native(path)); err == nil {
		entry.Type = typeOf(info.Mode())
	}
}

// typeOf takes an irregular file for a regular one: Windows calls so every file in a folder that syncs with a cloud.
func typeOf(mode fs.FileMode) fs.FileMode { return mode.Type() &^ fs.ModeIrregular }

// Join returns the path of a name in a folder.
func Join(folder, name string) string {
	if folder == "." {
		return name
	}
	return folder + "/" + name
}

// withoutPath strips the absolute path from a system error, since messages must not hold one.
func withoutPath(err error) error {
	if wrapped, is := errors.AsType[*fs.PathError](err); is {
		return wrapped.Err
	}
	return err
}
