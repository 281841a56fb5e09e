package format

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/codinglanguage-mapper/mapper/format/internal/safewrite"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// ApplyOptions give Apply its permission.
type ApplyOptions struct {
	Write  bool   // must be true
	PlanID string // when set, any other plan is refused as stale
}

// Apply writes the Changes of a plan, and reports it with Applied filled in. Before it touches any file it
// refuses with ErrWriteRequired, ErrStalePlan or ErrUnsafePath. Each file is replaced whole and keeps its mode.
// If writing fails midway, both the error and the report that comes with it say which files changed.
func (g *CodingGuidelines) Apply(ctx context.Context, plan *GuidelineReport, options ApplyOptions) (*GuidelineReport, error) {
	switch {
	case !options.Write:
		return nil, ErrWriteRequired
	case plan == nil || plan.PlanID == "":
		return nil, errors.New("only a report from Plan can be applied")
	case options.PlanID != "" && options.PlanID != plan.PlanID:
		return nil, fmt.Errorf("%w: files, configuration or options differ from those of %q; no file was changed", ErrStalePlan, options.PlanID)
	}
	root, err := g.openRoot()
	if err != nil {
		return nil, err
	}
	defer root.Close()
	batch, err := g.prepare(ctx, root, plan)
	if err != nil {
		return nil, fmt.Errorf("%w; no file was changed", err)
	}
	replaced, err := batch.Commit(ctx)
	report := *plan
	report.Applied = make([]string, replaced)
	for i := range replaced {
		report.Applied[i] = plan.Changes[i].Path
	}
	switch {
	case err == nil:
		return &report, nil
	case replaced == 0:
		return &report, fmt.Errorf("%w; no file was changed", err)
	}
	return &report, fmt.Errorf("%w; only these files were changed: %q", err, report.Applied)
}

// prepare checks the plan's files, the plan itself and its configuration.
func (g *CodingGuidelines) prepare(ctx context.Context, root *os.Root, plan *GuidelineReport) (*safewrite.Batch, error) {
	replacements := make([]safewrite.Replacement, len(plan.Changes))
	for i, change := range plan.Changes {
		replacements[i] = safewrite.Replacement{Path: change.Path, OldHash: change.OriginalHash, Content: change.Content}
	}
	batch, err := safewrite.Prepare(root, replacements)
	if err != nil {
		return nil, err
	}
	if planID(plan) != plan.PlanID {
		return nil, fmt.Errorf("%w: it was altered after it was made", ErrStalePlan)
	}
	p, err := g.begin(ctx, plan.filter)
	if errors.Is(err, workspace.ErrFileNotFound) {
		return nil, fmt.Errorf("%w: its files are no longer part of the workspace", ErrStalePlan)
	} else if err != nil {
		return nil, err
	}
	defer p.close()
	if p.report().ConfigRevision != plan.ConfigRevision {
		return nil, fmt.Errorf("%w: the configuration has changed", ErrStalePlan)
	}
	return batch, nil
}

// planID hashes the new bytes themselves, so that it vouches for what Apply will write.
func planID(plan *GuidelineReport) string {
	summary := []byte(plan.ConfigRevision)
	for _, change := range plan.Changes {
		summary = fmt.Appendf(summary, "\n%q %s %s", change.Path, change.OriginalHash, safewrite.Hash(change.Content))
	}
	return "plan:" + digest(summary)
}
