package disk

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// The reasons, beside ErrNotRegular, for which a file is not replaced.
var (
	ErrReadOnly = errors.New("it is read-only")

	errSymbolicLink = errors.New("it is a symbolic link")
	errHardLinks    = errors.New("it has other hard links, which would keep the old content")
)

// Replaceable returns nil if a new file can take the place of one, with nothing lost but the old content.
func Replaceable(root *os.Root, name string) error {
	info, err := root.Lstat(name)
	switch {
	case err != nil:
		return Cause(err)
	case info.Mode()&fs.ModeSymlink != 0:
		return errSymbolicLink
	case typeOf(info.Mode()) != 0:
		return ErrNotRegular
	case info.Mode()&0o200 == 0:
		return ErrReadOnly
	}
	return Cause(canKeepRights(root, name, info))
}

// Content is what a file is to hold.
type Content struct {
	Write func(io.Writer) error
	// Disposable content is private, and can be made again. It replaces anything, and is not synced.
	Disposable bool
}

// Bytes returns the Content that is data.
func Bytes(data []byte) Content {
	return Content{Write: func(file io.Writer) error {
		_, err := file.Write(data)
		return err
	}}
}

// Replace is ReplaceIn for a native path.
func Replace(native string, content Content) error {
	root, err := os.OpenRoot(filepath.Dir(native))
	if err != nil {
		return Cause(err)
	}
	defer root.Close()
	return ReplaceIn(root, filepath.Base(native), content)
}

// ReplaceIn makes or replaces a file, so that readers see all of the old content or all of the new.
func ReplaceIn(root *os.Root, name string, content Content) error {
	staged, err := Stage(root, name, content)
	if err != nil {
		return err
	}
	defer staged.Discard()
	return staged.Swap()
}

// Staged is new content that waits beside its file, where a rename cannot cross file systems.
type Staged struct {
	root      *os.Root
	name      string
	temporary string
}

// Stage writes content to a temporary file. If the named file exists, it must be Replaceable, and lends its rights.
func Stage(root *os.Root, name string, content Content) (*Staged, error) {
	var original *os.File
	mode := fs.FileMode(0o600)
	if !content.Disposable {
		var err error
		original, err = openOriginal(root, name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			mode = 0o666
		case err != nil:
			return nil, Cause(err)
		default:
			defer original.Close()
		}
	}
	s := &Staged{root, name, temporaryPrefix(name) + rand.Text()[:randomLength] + temporarySuffix}
	file, err := root.OpenFile(s.temporary, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, Cause(err)
	}
	if err := cmp.Or(content.fill(file, original), file.Close()); err != nil {
		s.Discard()
		return nil, Cause(err)
	}
	return s, nil
}

func openOriginal(root *os.Root, name string) (*os.File, error) {
	if err := Replaceable(root, name); err != nil {
		return nil, err
	}
	return root.Open(name)
}

func (c Content) fill(file, original *os.File) error {
	if err := c.Write(file); err != nil || c.Disposable {
		return err
	}
	if original != nil {
		if err := copyRights(file, original); err != nil {
			return err
		}
	}
	return file.Sync()
}

// Swap puts the new content in the file's place.
func (s *Staged) Swap() error { return Cause(s.root.Rename(s.temporary, s.name)) }

// Discard removes the new content, unless it was swapped in.
func (s *Staged) Discard() { _ = s.root.Remove(s.temporary) }

const (
	randomLength    = 16
	temporarySuffix = ".tmp"
	// longestStem leaves room for the rest of a temporary name within 255 bytes.
	longestStem = 200
)

func temporaryPrefix(name string) string {
	folder, stem := path.Split(name)
	return folder + strings.ToValidUTF8(stem[:min(len(stem), longestStem)], "") + ".mapper_"
}

// RemoveLeftovers clears away what a killed process staged for some files.
func RemoveLeftovers(root *os.Root, names []string) {
	folders := map[string]bool{}
	prefixes := map[string]bool{}
	for _, name := range names {
		folders[path.Dir(name)] = true
		prefixes[temporaryPrefix(name)] = true
	}
	for folder := range folders {
		entries, _ := fs.ReadDir(root.FS(), folder) // a leftover that stays does no harm
		for _, entry := range entries {
			stem, temporary := strings.CutSuffix(Join(folder, entry.Name()), temporarySuffix)
			if temporary && prefixes[stem[:max(0, len(stem)-randomLength)]] {
				_ = root.Remove(stem + temporarySuffix)
			}
		}
	}
}

// Cause returns the system's reason for err, without the absolute or temporary paths around it.
func Cause(err error) error {
	if onLink, is := errors.AsType[*os.LinkError](err); is {
		return onLink.Err
	}
	return withoutPath(err)
}
