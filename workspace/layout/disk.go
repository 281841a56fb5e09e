package layout

import (
	"errors"
	"io"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// projectDisk serves project files, and enters everything that it is asked in a ledger.
type projectDisk struct{ ledger *disk.Ledger }

func (d projectDisk) Text(path string) (string, error) {
	data, err := d.ledger.Read(path)
	if err != nil {
		return "", refusal(err)
	}
	content, _, err := text.Decode(data, text.Hints{})
	return content, refusal(err)
}

func (d projectDisk) Head(path string) string {
	data, _ := d.ledger.Head(path)
	content, _, _ := text.Decode(data, text.Hints{})
	return content
}

func (d projectDisk) Open(path string) (io.ReadCloser, error) {
	d.ledger.Watch(path)
	real, err := d.ledger.Root.Resolve(path)
	if err != nil {
		return nil, refusal(err)
	}
	file, _, err := d.ledger.Root.Open(real)
	if err != nil {
		return nil, refusal(err)
	}
	return file, nil
}

func (d projectDisk) List(folder string) ([]projects.Entry, error) {
	real, err := d.ledger.Resolve(folder)
	if err != nil {
		return nil, refusal(err)
	}
	found, err := d.ledger.List(real)
	entries := make([]projects.Entry, len(found))
	for i, entry := range found {
		entries[i] = projects.Entry{Name: entry.Name, Folder: entry.Type.IsDir(), Outside: entry.Outside}
	}
	return entries, err
}

func refusal(err error) error {
	switch {
	case errors.Is(err, disk.ErrOutside):
		return projects.ErrOutside
	case errors.Is(err, disk.ErrTooLarge):
		return projects.ErrTooLarge
	case errors.Is(err, text.ErrBinary):
		return projects.ErrBinary
	}
	return err
}
