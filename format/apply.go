package format

import (
	"context"
	"errors"
	"fmt"

	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/patch"
)

// ApplyOptions give Apply its permission.
type ApplyOptions struct {
	Write  bool   // must be true
	PlanID string // when set, any other plan is refused as stale
}

// Apply writes the Changes of a plan, and reports it with Applied filled in. Before it touches any file it
// refuses with ErrWriteRequired, ErrStalePlan or ErrUnsafePath. Each file is replaced whole and keeps its rights.
// If writing fails midway, both the error and the report that comes with it say which files changed.
func (g *CodingGuidelines) Apply(
	ctx context.Context, plan *GuidelineReport, options ApplyOptions,
) (*GuidelineReport, error) {
	switch {
	case !options.Write:
		return nil, ErrWriteRequired
	case plan == nil || plan.PlanID == "":
		return nil, errors.New("only a report from Plan can be applied")
	case options.PlanID != "" && options.PlanID != plan.PlanID:
		return nil, fmt.Errorf("%w: files, configuration or options differ from those of %q; no file was changed",
			ErrStalePlan, options.PlanID)
	}
	p, err := g.begin(ctx, plan.filter)
	if errors.Is(err, workspace.ErrFileNotFound) {
		return nil, fmt.Errorf("%w: its files are no longer part of the workspace; no file was changed", ErrStalePlan)
	} else if err != nil {
		return nil, err
	}
	defer p.close()
	batch, err := p.prepare(plan)
	if err != nil {
		return nil, fmt.Errorf("%w; no file was changed", err)
	}
	report := *plan
	report.Applied, err = batch.Commit(ctx)
	return &report, err
}

// prepare checks the plan's files, the plan itself and its configuration.
func (p *pass) prepare(plan *GuidelineReport) (*patch.Batch, error) {
	batch, err := p.target.Prepare(plan.changes())
	switch {
	case err != nil:
		return nil, err
	case plan.planID() != plan.PlanID:
		return nil, fmt.Errorf("%w: it was altered after it was made", ErrStalePlan)
	case p.report().ConfigRevision != plan.ConfigRevision:
		return nil, fmt.Errorf("%w: the configuration has changed", ErrStalePlan)
	}
	leftAlone := map[string]string{}
	for _, f := range p.files {
		leftAlone[f.Path] = f.leftAlone
	}
	for _, change := range plan.Changes {
		if reason := leftAlone[change.Path]; reason != "" {
			return nil, fmt.Errorf("%w: %q is now left alone: %s", ErrStalePlan, change.Path, reason)
		}
	}
	return batch, nil
}
