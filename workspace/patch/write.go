package patch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// The reasons to refuse a change.
var (
	ErrStale  = errors.New("the plan is stale")
	ErrUnsafe = errors.New("the path is not safe to write")
)

// WriteFile makes or replaces one file that is no part of a plan, with the same care for its rights and links.
func WriteFile(root *os.Root, name string, content []byte) error {
	return disk.ReplaceIn(root, name, disk.Bytes(content))
}

// Batch is a list of changes that were found to be safe and current.
type Batch struct {
	target  *Target
	changes []Change
}

// Prepare checks every change, and touches nothing.
func (t *Target) Prepare(changes []Change) (*Batch, error) {
	for _, change := range changes {
		if err := t.verify(change); err != nil {
			return nil, err
		}
	}
	return &Batch{t, changes}, nil
}

func (t *Target) verify(change Change) error {
	switch err := cmp.Or(t.Writable(change.Path), t.Foreign(change.Path)); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w: %q no longer exists", ErrStale, change.Path)
	case err != nil:
		return fmt.Errorf("%w: %q: %w", ErrUnsafe, change.Path, err)
	}
	data, err := t.root.ReadFile(change.Path)
	if err != nil {
		return failure(change.Path, err)
	}
	if Hash(data) != change.OldHash {
		return fmt.Errorf("%w: %q has changed", ErrStale, change.Path)
	}
	return nil
}

// Commit replaces the files in order, and returns the paths of those that it replaced, which an error names too.
// All new contents are on the disk before the first rename, so a full disk or a read-only folder changes no file.
func (b *Batch) Commit(ctx context.Context) ([]string, error) {
	paths := make([]string, len(b.changes))
	for i, change := range b.changes {
		paths[i] = change.Path
	}
	disk.RemoveLeftovers(b.target.root, paths)
	count, err := b.replace(ctx)
	replaced := paths[:count]
	switch {
	case err == nil:
		return replaced, nil
	case count == 0:
		return replaced, fmt.Errorf("%w; no file was changed", err)
	}
	return replaced, fmt.Errorf("%w; only these files were changed: %q", err, replaced)
}

func (b *Batch) replace(ctx context.Context) (count int, _ error) {
	var waiting []*disk.Staged
	defer func() {
		for _, staged := range waiting[count:] {
			staged.Discard()
		}
	}()
	for _, change := range b.changes {
		if err := context.Cause(ctx); err != nil {
			return 0, err
		}
		staged, err := disk.Stage(b.target.root, change.Path, disk.Bytes(change.Content))
		if err != nil {
			return 0, failure(change.Path, err)
		}
		waiting = append(waiting, staged)
	}
	for i, change := range b.changes {
		if err := context.Cause(ctx); err != nil {
			return i, err
		}
		// Staging many files leaves time for an edit.
		if err := b.target.verify(change); err != nil {
			return i, err
		}
		if err := waiting[i].Swap(); err != nil {
			return i, failure(change.Path, err)
		}
	}
	return len(b.changes), nil
}

func failure(file string, err error) error {
	return fmt.Errorf("cannot replace %q: %w", file, disk.Cause(err))
}
