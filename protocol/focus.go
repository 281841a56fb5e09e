package protocol

import (
	"cmp"
	"context"
	"slices"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// selection is a Focus, with the content of its file at the time it was chosen.
type selection struct {
	Focus
	digest string
}

// keptIn returns no selection if the focused file has changed, or something that is focused has gone.
func (s selection) keptIn(view *workspace.View) selection {
	if s.FileID != "" {
		if digest, err := view.Digest(s.FileID); err != nil || digest != s.digest {
			return selection{}
		}
	}
	var err error
	if s.ProjectID != "" {
		_, err = view.Project(s.ProjectID)
	}
	if s.TargetID != "" && err == nil {
		_, err = view.Symbol(s.TargetID)
	}
	if err != nil {
		return selection{}
	}
	return s
}

func focus(ctx context.Context, c *call) (answer, error) {
	chosen, items, err := c.choose(ctx, c.focused.Focus)
	c.focused = chosen
	return sliced(Result{}, items...), err
}

// choose returns the new focus and its target, if it has one. A target brings its file, and a file its project.
// They keep the earlier project and languages if they lie within them.
func (c *call) choose(ctx context.Context, earlier Focus) (chosen selection, items []workspace.Symbol, err error) {
	chosen.Focus = Focus{ProjectID: c.ProjectID, FileID: c.FileID, Languages: c.Languages}
	if c.ProjectID != "" {
		if _, err := c.view.Project(c.ProjectID); err != nil {
			return chosen, nil, err
		}
	}
	if c.namesTarget() {
		target, err := c.lookUp(ctx, c.filter())
		if err != nil {
			return chosen, nil, err
		}
		chosen.TargetID = target.ID
		chosen.FileID = cmp.Or(c.FileID, target.FileID)
		items = append(items, target)
	}
	if chosen.FileID == "" {
		return chosen, items, nil
	}
	file, err := c.view.File(chosen.FileID)
	if err != nil {
		return chosen, nil, err
	}
	chosen.FileID = file.ID
	if chosen.ProjectID == "" && slices.Contains(file.ProjectIDs, earlier.ProjectID) {
		chosen.ProjectID = earlier.ProjectID
	}
	chosen.ProjectID = cmp.Or(chosen.ProjectID, file.ProjectID)
	if len(chosen.Languages) == 0 {
		chosen.Languages = []workspace.Language{file.Language}
		if slices.Contains(earlier.Languages, file.Language) {
			chosen.Languages = earlier.Languages
		}
	}
	chosen.digest, err = c.view.Digest(file.ID)
	return chosen, items, err
}
