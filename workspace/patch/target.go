package patch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/generated"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// ErrReadOnly is one of the answers of Writable.
var ErrReadOnly = disk.ErrReadOnly

// Target is the files of a workspace, as things to be changed. It reads the disk, and never an editor's buffer.
type Target struct {
	Layout *layout.Layout
	root   *os.Root
}

// Open returns the Target of a *workspace.View.
func Open(view index.View) (*Target, error) {
	l := index.Of(view).Layout
	root, err := os.OpenRoot(l.Root.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the root: %w", disk.Cause(err))
	}
	return &Target{l, root}, nil
}

// Close ends the use of the Target and of its batches.
func (t *Target) Close() { _ = t.root.Close() }

// IsGenerated reports whether a file's name or first comments say that a program wrote it.
func (t *Target) IsGenerated(file string, language tree.Language) bool {
	// Whoever goes on to change the file has to read it, and meets the errors then.
	data, _ := t.Layout.Root.Head(file, 2*generated.HeadSize) // UTF-16 takes twice the room
	head, _, _ := text.Decode(data, text.Hints{})
	return generated.Is(language, file, head)
}

// Foreign says why git could not take back a change to a file, or returns nil if the file is the repository's own.
func (t *Target) Foreign(file string) error {
	if t.Layout.IsIgnored(file) {
		return errors.New("git ignores it")
	}
	for folder := path.Dir(file); folder != path.Dir(folder); folder = path.Dir(folder) {
		if _, found := slices.BinarySearch(t.Layout.Repositories(), folder); found {
			return fmt.Errorf("%s is another repository", folder)
		}
	}
	return nil
}

// Writable says why a file cannot be written with its rights and links kept, or returns nil if it can.
func (t *Target) Writable(file string) error {
	if path.Clean(file) != file || !filepath.IsLocal(file) || filepath.ToSlash(file) != file {
		return errors.New("it is not inside the root")
	}
	// A Root follows links that stay inside it, so every folder needs a look of its own.
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if info, err := t.root.Lstat(folder); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%q is a symbolic link", folder)
		}
	}
	return disk.Replaceable(t.root, file)
}
