package protocol

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

// Operation is what ActionGuidelines does. Only OperationApply writes.
type Operation string

// The operations.
const (
	OperationDetect Operation = "detect" // format.GuidelineProfiles
	OperationAudit  Operation = "audit"  // format.GuidelineFindings
	OperationPatch  Operation = "patch"  // PatchChunks
	OperationApply  Operation = "apply"  // the format.GuidelineChanges that were written
)

// Operations returns every operation.
func Operations() []Operation {
	return []Operation{OperationDetect, OperationAudit, OperationPatch, OperationApply}
}

// PatchChunk is a piece of a plan's unified diff. The chunks of one answer join to the diff of the decoded texts.
type PatchChunk struct {
	Text   string `json:"text"`
	Chunk  int    `json:"chunk"` // counting from one
	Chunks int    `json:"chunks"`
}

// SetFormatOptions says how ActionGuidelines treats native formatters. Call it before the first request.
func (s *Session) SetFormatOptions(options format.Options) { s.formatOptions = options }

// keptReport is the last report, from which later pages come: making it again would run every formatter again.
type keptReport struct {
	revision string
	question uint32
	*format.GuidelineReport
}

func guidelines(ctx context.Context, c *call) (answer, error) {
	g := format.New(c.session.workspace, c.session.formatOptions)
	switch c.Operation {
	case "":
		return answer{}, fail(CodeMissingField, "operation is missing: send %s", plain.Either(Operations()))
	case OperationApply:
		return c.applyPlan(ctx, g)
	}
	report, err := c.report(ctx, g)
	if err != nil {
		return answer{}, err
	}
	// Configuration is no part of the workspace's revision, so cursors are tied to it through the request.
	c.PlanID = cmp.Or(report.PlanID, report.ConfigRevision)
	switch c.Operation {
	case OperationDetect:
		return sliced(Result{Reasons: rulesOf(report)}, report.Profiles...), nil
	case OperationAudit:
		return sliced(Result{Reasons: passedOver(report)}, report.Findings...), nil
	}
	return patch(report), nil
}

func (c *call) report(ctx context.Context, g *format.CodingGuidelines) (*format.GuidelineReport, error) {
	kept := c.session.kept
	if c.Cursor != "" && kept.revision == c.view.Revision() && kept.question == c.question() {
		return kept.GuidelineReport, nil
	}
	ask := g.Plan
	switch c.Operation {
	case OperationDetect:
		ask = g.Detect
	case OperationAudit:
		ask = g.Audit
	}
	report, err := ask(ctx, c.filter())
	if err == nil {
		c.session.kept = keptReport{c.view.Revision(), c.question(), report}
	}
	return report, err
}

// rulesOf names the kinds of finding that an answer has no items for. An audit lists them.
func rulesOf(report *format.GuidelineReport) (rules []string) {
	for _, finding := range report.Findings {
		rules = append(rules, string(finding.Rule))
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// passedOver gives the reason of an answer that leaves files alone. Their profiles say why.
func passedOver(report *format.GuidelineReport) []string {
	if report.LeftAlone == 0 {
		return nil
	}
	return []string{"left-alone"}
}

func headOf(plan *format.GuidelineReport) Result {
	return Result{PlanID: plan.PlanID, Reasons: append(rulesOf(plan), passedOver(plan)...)}
}

func patch(plan *format.GuidelineReport) answer {
	if len(plan.Changes) == 0 {
		return answer{head: headOf(plan)}
	}
	var diff strings.Builder
	for _, change := range plan.Changes {
		diff.WriteString(change.Diff())
	}
	return patchOf(headOf(plan), diff.String())
}

func patchOf(head Result, diff string) answer {
	return answer{head: head, text: diff, chunk: func(p piece) any { return PatchChunk{p.text, p.number, p.count} }}
}

func (c *call) applyPlan(ctx context.Context, g *format.CodingGuidelines) (answer, error) {
	switch {
	case !c.Write:
		return answer{}, fail(CodeWriteRequired,
			`apply changes files: read the patch, then send "write":true with its plan_id`)
	case c.Cursor != "":
		return answer{}, fail(CodeCursorMismatch, "apply has only one page: send no cursor")
	}
	plan, err := g.Plan(ctx, c.filter())
	if err == nil {
		plan, err = g.Apply(ctx, plan, format.ApplyOptions{Write: true, PlanID: c.PlanID})
	}
	switch {
	case errors.Is(err, format.ErrStalePlan):
		return answer{}, fail(CodeStalePlan,
			"%v: ask for the patch again, and send its plan_id with the same paths", err)
	case errors.Is(err, format.ErrUnsafePath):
		return answer{}, fail(CodeUnsafePath, "%v: send paths that leave it out", err)
	case err != nil:
		return answer{}, err
	}
	return c.written(ctx, sliced(headOf(plan), plan.Changes...)), nil
}

// written makes an answer that of a call which has changed files, so that nothing may fail any more.
func (c *call) written(ctx context.Context, files answer) answer {
	if view, err := c.session.workspace.View(ctx); err == nil {
		c.view = view
	}
	c.focused = c.focused.keptIn(c.view)
	files.wrote = true
	return files
}
