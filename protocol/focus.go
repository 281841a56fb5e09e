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

// holdsIn reports whether the focused file is unchanged, and all that is focused is still there.
func (s selection) holdsIn(view *workspace.View) bool {
	if s.FileID != "" {
		if digest, err := view.Digest(s.FileID); err != nil || digest != s.digest {
			return false
		}
	}
	var err error
	if s.ProjectID != "" {
		_, err = view.Project(s.ProjectID)
	}
	if s.TargetID != "" && err == nil {
		_, err = view.Symbol(s.TargetID)
	}
	return err == nil
}

// focus leaves the earlier focus as it was if it fails.
func focus(ctx context.Context, c *call) (AgentResponse, error) {
	earlier := c.session.focused
	chosen, items, err := c.choose(ctx, earlier.Focus)
	if err != nil {
		return AgentResponse{}, err
	}
	c.session.focused = chosen
	response, err := paged(c, Result{}, listOf(items...))
	if err != nil {
		c.session.focused = earlier
	}
	return response, err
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
		chosen.TargetID, chosen.FileID, items = target.ID, cmp.Or(c.FileID, target.FileID), append(items, target)
	}
	if chosen.FileID == "" {
		return chosen, items, nil
	}
	file, err := c.view.File(chosen.FileID)
	if err != nil {
		return chosen, nil, err
	}
	chosen.FileID = file.ID
	if chosen.ProjectID == "" {
		chosen.ProjectID = keptIfAmong(earlier.ProjectID, file.ProjectIDs, file.ProjectID)
	}
	if len(chosen.Languages) == 0 {
		chosen.Languages = []workspace.Language{file.Language}
		if slices.Contains(earlier.Languages, file.Language) {
			chosen.Languages = earlier.Languages
		}
	}
	chosen.digest, err = c.view.Digest(file.ID)
	return chosen, items, err
}

func keptIfAmong(earlier string, possible []string, otherwise string) string {
	if slices.Contains(possible, earlier) {
		return earlier
	}
	return otherwise
}
