package index

import (
	"bytes"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// SkimOther is Skim for a file that is not parsed, as it is now. It returns the File, or nil for one that is binary,
// cannot be read or has more bytes than the limit.
func (s *State) SkimOther(path string, limit int64, use func(text string)) *File {
	f := &File{Source: &Source{Path: path, root: s.Layout.Root}, Test: scan.IsTestPath(path), state: s}
	if content, overlaid := s.store.overlays[path]; overlaid {
		f.text.Store(&content)
		use(content)
		return f
	}
	room := rooms.Get().(*[]byte)
	defer rooms.Put(room)
	data, err := s.Layout.Root.ReadInto(room, path, limit)
	// No encoding has four zero bytes in a row, and this spares a binary file the guessing of one.
	if err != nil || bytes.Contains(data[:min(len(data), 4096)], []byte{0, 0, 0, 0}) {
		return nil
	}
	content, _, err := text.Decode(data, f.notingHints(s.Layout))
	if err != nil {
		return nil
	}
	f.Digest = f.digestOf(content)
	use(content)
	return f
}

// IsBundled reports whether the file belongs to someone else's component.
func (f *File) IsBundled() bool { return f.state.Layout.IsBundled(f.Path) }
