package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/refactor"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/search"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
	"github.com/codinglanguage-mapper/mapper/workspace/patch"
)

// ErrRefused is the error of a rename that is not proven safe. Its message cites the places.
var ErrRefused = refactor.ErrRefused

// RenamePlan is a rename that is proven to change the meaning of no name, and is not yet written.
type RenamePlan struct {
	ID    string   // the same for the same changes to the same files
	Paths []string // the files that it changes
	Diff  string   // a unified diff of their decoded texts
	Left  []string // citations of the comments, strings and documents that keep the old name

	view    *View
	changes []patch.Change
}

// Rename plans to give a new name to the symbol that a target names, as for Lookup. It changes no file.
// A path:line must have the symbol's name, and a path:line:column may be that of a parameter or a local.
// Unless the rename is safe, the error is ErrRefused.
func (v *View) Rename(ctx context.Context, target, name string, filter Filter) (*RenamePlan, error) {
	rename, err := v.renameOf(ctx, target, filter)
	if err != nil {
		return nil, err
	}
	return v.planRename(ctx, rename, name)
}

func (v *View) renameOf(ctx context.Context, target string, filter Filter) (*refactor.Rename, error) {
	place, isPlace := search.ParsePlace(target)
	if cursors := place.Cursors(v.state); len(cursors) == 1 {
		written, err := uses.NameAt(cursors[0].File, cursors[0].Start)
		if err != nil {
			return nil, err
		}
		if written != nil && written.IsLocal {
			return refactor.RenameAt(written)
		}
	}
	symbol, err := v.Lookup(ctx, target, filter)
	if err != nil {
		return nil, err
	}
	d, _ := v.state.DeclByID(symbol.ID)
	if isPlace && !place.HasName(v.state, d) {
		refusal := &refactor.Refusal{Name: target}
		refusal.Add("no symbol is named there: give the line of a declaration, or the column of a name")
		return nil, refusal
	}
	return refactor.RenameOf(d)
}

func (v *View) planRename(ctx context.Context, rename *refactor.Rename, name string) (*RenamePlan, error) {
	edits, err := rename.Plan(ctx, name)
	if err != nil {
		return nil, err
	}
	plan := &RenamePlan{view: v}
	if plan.changes, err = v.changesOf(rename.OldName(), edits); err != nil || len(edits) == 0 {
		return plan, err
	}
	var diff strings.Builder
	texts := edits.Texts()
	for _, change := range plan.changes {
		plan.Paths = append(plan.Paths, change.Path)
		diff.Write(patch.Diff(change.Path, []byte(v.state.File(change.Path).Text()), []byte(texts[change.Path])))
	}
	plan.ID, plan.Diff, plan.Left = patch.PlanID("rename", plan.changes), diff.String(), rename.Left()
	return plan, nil
}

// changesOf refuses the edits unless every file is ours to change, since a part of a rename would break the code.
func (v *View) changesOf(oldName string, edits refactor.Edits) ([]patch.Change, error) {
	files, err := patch.Open(v)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	refusal := &refactor.Refusal{Name: oldName}
	for i, edit := range edits {
		f := edit.File
		if i > 0 && edits[i-1].File == f {
			continue
		}
		if files.IsGenerated(f.Path, f.Language) {
			refusal.Add("a generated file has it: change what that is made from", edit.Citation())
		} else if err := errors.Join(files.Foreign(f.Path), files.Writable(f.Path)); err != nil {
			refusal.Add(fmt.Sprintf("a file cannot be changed, as %v", err), edit.Citation())
		}
	}
	changes, err := edits.Changes()
	if errors.Is(err, patch.ErrStale) {
		return nil, ErrOutdated
	} else if err != nil {
		refusal.Add(err.Error())
	}
	return changes, refusal.OrNil()
}

// Write replaces the files. If one has changed since the plan was made, or cannot be written, none is changed.
func (p *RenamePlan) Write(ctx context.Context) error {
	files, err := patch.Open(p.view)
	if err != nil {
		return err
	}
	defer files.Close()
	batch, err := files.Prepare(p.changes)
	if err != nil {
		return err
	}
	_, err = batch.Commit(ctx)
	return err
}
