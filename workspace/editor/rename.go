package editor

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/refactor"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// Edit replaces a span of a file.
type Edit struct {
	Location
	Text string
}

// PrepareRename returns the name at a cursor and its span, unless its declaration rules out any rename.
func (d *Document) PrepareRename(offset uint32) (Edit, error) {
	rename, name, err := d.renameAt(offset)
	if err != nil {
		return Edit{}, err
	}
	place, _ := rename.Spelling(name.At)
	return Edit{locationOf(place), rename.OldName()}, nil
}

// Rename returns the edits that give the thing named at a cursor another name, by path and position.
// Unless they are proven to change the meaning of no name, the error cites what stands in the way.
func (d *Document) Rename(ctx context.Context, offset uint32, newName string) (edits []Edit, _ error) {
	rename, name, err := d.renameAt(offset)
	if err != nil {
		return nil, err
	}
	planned, err := rename.Plan(ctx, newName)
	for _, edit := range planned {
		edits = append(edits, Edit{locationOf(edit.Place), edit.NewText})
	}
	return edits, cmp.Or(err, checkPositions(name.At.Text(), planned))
}

func (d *Document) renameAt(offset uint32) (*refactor.Rename, *uses.Name, error) {
	name, err := uses.NameAt(d.file, offset)
	if name == nil || err != nil {
		return nil, nil, cmp.Or(err, errors.New("cannot rename this: there is no name at the cursor"))
	}
	rename, err := refactor.RenameAt(name)
	return rename, name, err
}

// checkPositions refuses the edits that an editor could misplace, because it may count lines or columns in another way.
func checkPositions(name string, edits refactor.Edits) error {
	refusal := refactor.Refusal{Name: name}
	for i, edit := range edits {
		content := edit.File.Text()
		before := content[edit.File.Lines().Start(edit.Line()):edit.Start]
		if !strings.HasPrefix(edit.File.Encoding, "utf") && utf8.RuneCountInString(before) < len(before) {
			refusal.Add("the editor may read a file in another code page: open that file first", edit.Citation())
		}
		isFirst := i == 0 || edits[i-1].File != edit.File
		if isFirst && strings.Contains(content, "\n") && strings.Count(content, "\r") > strings.Count(content, "\r\n") {
			refusal.Add("a file has a stray carriage return, which not all editors count as a line end",
				edit.Citation())
		}
	}
	return refusal.OrNil()
}
