package refactor

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/patch"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Edit replaces the text at a place.
type Edit struct {
	index.Place
	NewText string
}

// Edits are ordered by path and position, and do not overlap.
type Edits []Edit

// Texts returns the edited text of each file, by path.
func (edits Edits) Texts() map[string]string {
	texts := map[string]string{}
	for len(edits) > 0 {
		var edited strings.Builder
		f, copied := edits[0].File, uint32(0)
		for ; len(edits) > 0 && edits[0].File == f; edits = edits[1:] {
			edited.WriteString(f.Text()[copied:edits[0].Start] + edits[0].NewText)
			copied = edits[0].End
		}
		texts[f.Path] = edited.String() + f.Text()[copied:]
	}
	return texts
}

// Changes returns the edits as changes to the files on the disk, by path, each in its file's own encoding.
func (edits Edits) Changes() (changes []patch.Change, _ error) {
	texts := edits.Texts()
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		change, err := changeOf(edits[0].File.State().File(path), texts[path])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func changeOf(f *index.File, edited string) (patch.Change, error) {
	l := f.State().Layout
	data, err := l.Root.Read(f.Path, layout.MaxSourceSize)
	if err != nil {
		return patch.Change{}, err
	}
	saved, encoding, err := text.Decode(data, l.Hints(f.Path))
	if err != nil || saved != f.Text() {
		return patch.Change{}, patch.ErrStale
	}
	// Only ASCII is the same in every code page.
	if encoding.Guessed && nonASCII(edited) != nonASCII(saved) {
		return patch.Change{}, errors.New("its encoding is only a guess: name its own with encoding in .mapper.toml")
	}
	content, err := encoding.Encode(edited)
	return patch.Change{Path: f.Path, OldHash: patch.Hash(data), Content: content}, err
}

func nonASCII(content string) string {
	return strings.Join(strings.FieldsFunc(content, func(r rune) bool { return r < utf8.RuneSelf }), "")
}
