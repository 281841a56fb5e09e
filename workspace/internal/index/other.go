package index

import (
	"bytes"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// ReadOther reads a file that is not parsed, as it is now, and keeps nothing of it.
// It returns nil for one that is binary, cannot be read or has more bytes than the limit.
func (s *State) ReadOther(path string, limit int64) *File {
	content, overlaid := s.store.overlays[path]
	if !overlaid {
		data, err := s.Layout.Root.Read(path, limit)
		// No encoding has four zero bytes in a row, and this spares a binary file the guessing of one.
		if bytes.Contains(data[:min(len(data), 4096)], []byte{0, 0, 0, 0}) {
			return nil
		}
		if err == nil {
			content, _, err = text.Decode(data, s.Layout.Hints(path))
		}
		if err != nil {
			return nil
		}
	}
	source := &Source{Path: path}
	source.text.Store(&content)
	return &File{Source: source, Test: scan.IsTestPath(path), state: s}
}

// IsBundled reports whether the file belongs to someone else's component.
func (f *File) IsBundled() bool { return f.state.Layout.IsBundled(f.Path) }
