// Package safewrite replaces the contents of files so that, whatever happens meanwhile, each file is
// either as it was or whole and new. It knows nothing of what the files hold.
package safewrite

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// The reasons to refuse a replacement.
var (
	ErrStale  = errors.New("the plan is stale")
	ErrUnsafe = errors.New("the path is not safe to write")
)

// Replacement is the new content for a file that must still have the old.
type Replacement struct {
	Path    string // relative to the root, with "/"
	OldHash string
	Content []byte
}

// Hash returns the SHA-256 of data in hexadecimal.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Inspect returns the facts about a regular file inside root that no symbolic link leads to.
func Inspect(root *os.Root, file string) (fs.FileInfo, error) {
	if path.Clean(file) != file || !filepath.IsLocal(file) || filepath.ToSlash(file) != file {
		return nil, fmt.Errorf("%w: %q is not a path inside the root", ErrUnsafe, file)
	}
	// A Root follows links that stay inside it, so every component needs a look of its own.
	var info fs.FileInfo
	var walked string
	for name := range strings.SplitSeq(file, "/") {
		walked = path.Join(walked, name)
		var err error
		switch info, err = root.Lstat(walked); {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%w: %q no longer exists", ErrStale, file)
		case err != nil:
			return nil, failure(file, err)
		case info.Mode()&fs.ModeSymlink != 0:
			return nil, fmt.Errorf("%w: %q is a symbolic link", ErrUnsafe, walked)
		}
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%w: %q is not a regular file", ErrUnsafe, file)
	}
	return info, nil
}

// verify is Inspect for a file that must also be unchanged.
func (r Replacement) verify(root *os.Root) (fs.FileInfo, error) {
	info, err := Inspect(root, r.Path)
	if err != nil {
		return nil, err
	}
	data, err := root.ReadFile(r.Path)
	if err != nil {
		return nil, failure(r.Path, err)
	}
	if Hash(data) != r.OldHash {
		return nil, fmt.Errorf("%w: %q has changed", ErrStale, r.Path)
	}
	return info, nil
}

// Batch is a list of replacements that were found to be safe and current.
type Batch struct {
	root  *os.Root
	files []pending
}

type pending struct {
	Replacement
	info fs.FileInfo
	temp string
}

// Prepare checks every replacement, and touches nothing.
func Prepare(root *os.Root, replacements []Replacement) (*Batch, error) {
	b := &Batch{root: root}
	for _, r := range replacements {
		info, err := r.verify(root)
		if err != nil {
			return nil, err
		}
		b.files = append(b.files, pending{Replacement: r, info: info})
	}
	return b, nil
}

// Commit replaces the files in order, and returns how many it replaced. All new contents are on the disk
// before the first rename, so a full disk or a read-only folder changes no file at all.
func (b *Batch) Commit(ctx context.Context) (replaced int, err error) {
	b.removeLeftovers()
	defer b.removeTemporaries()
	for i := range b.files {
		if err := context.Cause(ctx); err != nil {
			return 0, err
		}
		if err := b.stage(&b.files[i]); err != nil {
			return 0, failure(b.files[i].Path, err)
		}
	}
	for i := range b.files {
		if err := b.swap(ctx, &b.files[i]); err != nil {
			return i, err
		}
	}
	return len(b.files), nil
}

// stage writes the new content beside the file, where a rename cannot cross file systems.
func (b *Batch) stage(p *pending) error {
	name := temporaryPrefix(p.Path) + rand.Text()[:randomLength] + temporarySuffix
	temp, err := b.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	p.temp = name
	return errors.Join(fill(temp, p), temp.Close())
}

func fill(temp *os.File, p *pending) error {
	if _, err := temp.Write(p.Content); err != nil {
		return err
	}
	keepOwner(temp, p.info)
	if err := temp.Chmod(p.info.Mode()); err != nil {
		return err
	}
	return temp.Sync()
}

// swap looks at the file once more, because staging many files leaves time for an edit.
func (b *Batch) swap(ctx context.Context, p *pending) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if _, err := p.verify(b.root); err != nil {
		return err
	}
	if err := b.root.Rename(p.temp, p.Path); err != nil {
		return failure(p.Path, err)
	}
	p.temp = ""
	return nil
}

func (b *Batch) removeTemporaries() {
	for _, p := range b.files {
		if p.temp != "" {
			_ = b.root.Remove(p.temp) // the next commit of this file tries again
		}
	}
}

const (
	randomLength    = 16
	temporarySuffix = ".tmp"
)

// temporaryPrefix starts the path of every temporary file that stands for file. Its length is fixed, whatever the name's.
func temporaryPrefix(file string) string {
	return path.Join(path.Dir(file), ".mapper-"+Hash([]byte(path.Base(file)))[:16]+"-")
}

// removeLeftovers clears away what a killed run staged for these same files.
func (b *Batch) removeLeftovers() {
	folders, prefixes := map[string]bool{}, map[string]bool{}
	for _, p := range b.files {
		folders[path.Dir(p.Path)], prefixes[temporaryPrefix(p.Path)] = true, true
	}
	for folder := range folders {
		entries, _ := fs.ReadDir(b.root.FS(), folder) // a leftover that stays does no harm
		for _, entry := range entries {
			stem, temporary := strings.CutSuffix(path.Join(folder, entry.Name()), temporarySuffix)
			if temporary && prefixes[stem[:max(0, len(stem)-randomLength)]] {
				_ = b.root.Remove(stem + temporarySuffix)
			}
		}
	}
}

func failure(file string, err error) error {
	return fmt.Errorf("cannot replace %q: %w", file, Reason(err))
}

// Reason returns the system's reason for err, without the absolute or temporary paths around it.
func Reason(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	if onLink, ok := errors.AsType[*os.LinkError](err); ok {
		return onLink.Err
	}
	return err
}
