package protocol

import (
	"cmp"
	"context"
	"errors"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// keptRename spares the later pages of a diff the work of the first.
type keptRename struct {
	view     *workspace.View
	question uint32
	plan     *workspace.RenamePlan
}

// RenamedFile is a file that ActionRename has written.
type RenamedFile struct {
	Path string `json:"path"`
}

func rename(ctx context.Context, c *call) (answer, error) {
	const mostCited = 20
	switch {
	case !c.namesTarget() || c.Name == "":
		return answer{}, fail(CodeMissingField, "send a target and its new name")
	case c.Write && c.Cursor != "":
		return answer{}, fail(CodeCursorMismatch, "a write has only one page: send no cursor")
	}
	plan, err := c.renamePlan(ctx)
	if err != nil {
		return answer{}, err
	}
	if c.PlanID != "" && c.PlanID != plan.ID {
		return answer{}, fail(CodeStalePlan, "the plan has changed: ask for the diff again, and send its plan_id")
	}
	head := Result{PlanID: plan.ID, Left: plan.Left[:min(len(plan.Left), mostCited)], LeftCount: len(plan.Left)}
	switch {
	case len(plan.Paths) == 0:
		return answer{head: head}, nil
	case c.Write:
		return c.writeRename(ctx, plan, head)
	}
	return patchOf(head, plan.Diff), nil
}

func (c *call) renamePlan(ctx context.Context) (*workspace.RenamePlan, error) {
	kept := &c.session.rename
	if c.Cursor != "" && kept.view == c.view && kept.question == c.question() {
		return kept.plan, nil
	}
	plan, err := c.view.Rename(ctx, cmp.Or(c.TargetID, c.Target), c.Name, c.filter())
	if err == nil {
		*kept = keptRename{c.view, c.question(), plan}
	}
	return plan, err
}

func (c *call) writeRename(ctx context.Context, plan *workspace.RenamePlan, head Result) (answer, error) {
	switch err := plan.Write(ctx); {
	case errors.Is(err, format.ErrStalePlan):
		return answer{}, fail(CodeStalePlan, "%v: ask again", err)
	case errors.Is(err, format.ErrUnsafePath):
		return answer{}, fail(CodeUnsafePath, "%v", err)
	case err != nil:
		return answer{}, err
	}
	var files []RenamedFile
	for _, path := range plan.Paths {
		files = append(files, RenamedFile{path})
	}
	return c.written(ctx, sliced(head, files...)), nil
}
