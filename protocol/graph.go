package protocol

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// keptImpact spares the later pages of an impact the work of the first.
type keptImpact struct {
	view     *workspace.View
	question uint32
	workspace.Impact
}

func impact(ctx context.Context, c *call) (answer, error) {
	kept := &c.session.impact
	if kept.view != c.view || kept.question != c.question() || c.Cursor == "" {
		ids, err := c.lookUpAll(ctx, nil)
		if err != nil {
			return answer{}, err
		}
		found, err := c.view.Impact(ctx, workspace.Change{IDs: ids, Base: c.Base, Diff: c.Diff}, c.filter())
		if err != nil {
			return answer{}, err
		}
		*kept = keptImpact{c.view, c.question(), found}
	}
	head := Result{Resolution: kept.Resolution, Reasons: kept.Reasons, Doubts: kept.Doubts, Counts: kept.Counts}
	return listed(head, kept.Items), nil
}

func callChains(ctx context.Context, c *call) (answer, error) {
	if len(c.Targets) != 2 || c.namesTarget() {
		return answer{}, fail(CodeMissingField, "send two targets: where the chain starts, and where it ends")
	}
	ids, err := c.lookUpAll(ctx, nil)
	if err != nil {
		return answer{}, err
	}
	found, err := c.view.Path(ctx, ids[0], ids[1])
	head := Result{Resolution: found.Resolution, Reasons: found.Reasons, Doubts: found.Doubts}
	return sliced(head, found.Items...), err
}

func landmarks(ctx context.Context, c *call) (answer, error) {
	centre, err := c.lookUpAll(ctx, c.isPath)
	if err != nil {
		return answer{}, err
	}
	found, err := c.view.Map(ctx, centre, c.filter())
	return listed(Result{}, found), err
}

// isPath tells a file or folder from a target. A bare name is a folder only if one has sources.
func (c *call) isPath(written string) bool {
	if _, err := c.view.File(written); err == nil || written == "." {
		return true
	}
	files, err := c.view.Files(workspace.Filter{Paths: []string{"/" + written + "/"}})
	return err == nil && files.Len() > 0 || strings.ContainsAny(written, `/\`) && !strings.Contains(written, ":")
}

func graph(ctx context.Context, c *call) (answer, error) {
	modules, err := c.view.Graph(ctx, cmp.Or(c.Level, workspace.LevelProjects), c.filter())
	return sliced(Result{}, modules...), err
}

func unused(ctx context.Context, c *call) (answer, error) {
	found, err := c.view.Unused(ctx, c.Public, c.filter())
	return listed(Result{Doubts: found.Doubts}, found.Items), err
}

// lookUpAll returns the IDs of all the request's targets, but leaves as they are those that keep accepts.
// The filter narrows the answer, and is used here only to choose among several things of one name.
func (c *call) lookUpAll(ctx context.Context, keep func(string) bool) ([]string, error) {
	ids := slices.Clone(c.Targets)
	if c.namesTarget() {
		ids = append(ids, cmp.Or(c.TargetID, c.Target))
	}
	for i, target := range ids {
		if keep != nil && keep(target) {
			continue
		}
		symbol, err := c.view.Lookup(ctx, target, workspace.Filter{})
		if errors.Is(err, workspace.ErrAmbiguousTarget) && c.Tests != workspace.OnlyTests {
			if chosen, failure := c.view.Lookup(ctx, target, c.filter()); failure == nil {
				symbol, err = chosen, nil
			}
		}
		if err != nil {
			return nil, err
		}
		ids[i] = symbol.ID
	}
	return ids, nil
}
