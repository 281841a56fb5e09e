// Package format finds a workspace's coding guidelines, audits its source files against them, and fixes what
// it safely can.
//
// Only [CodingGuidelines.Apply] writes, and only when told to. Every call looks at the disk afresh.
package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/codinglanguage-mapper/mapper/format/internal/native"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
	"github.com/codinglanguage-mapper/mapper/workspace/patch"
)

// The reasons for a refusal, to be tested with errors.Is.
var (
	ErrWriteRequired = errors.New("applying a plan changes files, so it needs the explicit write option")
	ErrStalePlan     = patch.ErrStale
	ErrUnsafePath    = patch.ErrUnsafe
)

// DefaultNativeTimeout is how long a native formatter may take for one file, unless Options say otherwise.
const DefaultNativeTimeout = 20 * time.Second

// Options configure CodingGuidelines. The zero value uses the native formatters that are installed.
type Options struct {
	Workspace     workspace.Options // for Open; New uses only its Threads
	NoNative      bool              // use the built-in formatter alone
	NativeTimeout time.Duration     // DefaultNativeTimeout when zero
}

// CodingGuidelines are the guidelines of one workspace. They are safe for concurrent use.
//
// A filter selects the files for a call, and the zero Filter takes them all.
// One whose Paths match no source file fails with workspace.ErrFileNotFound.
type CodingGuidelines struct {
	workspace *workspace.Workspace
	options   Options
	owned     bool
}

// Open discovers the source files under root.
func Open(ctx context.Context, root string, options Options) (*CodingGuidelines, error) {
	ws, err := workspace.Open(ctx, root, options.Workspace)
	if err != nil {
		return nil, err
	}
	g := New(ws, options)
	g.owned = true
	return g, nil
}

// New returns the guidelines of a workspace that is already open. It does no work, and leaves closing ws to the caller.
func New(ws *workspace.Workspace, options Options) *CodingGuidelines {
	options.NativeTimeout = cmp.Or(options.NativeTimeout, DefaultNativeTimeout)
	return &CodingGuidelines{workspace: ws, options: options}
}

// Close closes the workspace, if Open made it.
func (g *CodingGuidelines) Close() error {
	if !g.owned {
		return nil
	}
	return g.workspace.Close()
}

// NativeFormatters tells which of the native formatters are available. It runs none.
func (g *CodingGuidelines) NativeFormatters() (formatters []NativeFormatter) {
	located, err := layout.Locate(g.workspace.Root(), layout.Options{})
	top := g.workspace.Root()
	if err == nil {
		top = located.Root.Top().Path
	}
	g.toolbox(top).Each(func(name string, language tree.Language, installed bool) {
		formatters = append(formatters, NativeFormatter{name, workspace.Language(language.String()), installed})
	})
	return formatters
}

func (g *CodingGuidelines) toolbox(top string) *native.Toolbox {
	if g.options.NoNative {
		return new(native.Toolbox)
	}
	return native.Find(top, g.options.NativeTimeout)
}

// Detect reports the Profiles of the selected files, and the Findings about their configuration.
func (g *CodingGuidelines) Detect(ctx context.Context, filter workspace.Filter) (*GuidelineReport, error) {
	p, err := g.begin(ctx, filter)
	if err != nil {
		return nil, err
	}
	defer p.close()
	report := p.report()
	if report.Profiles, err = parallel.Map(ctx, p.threads, p.files, p.profile); err != nil {
		return nil, err
	}
	return report, nil
}

// Audit reports the Findings of the selected files, by path and position. It runs the formatters
// too, without writing, because only their result tells whether a finding is fixable.
func (g *CodingGuidelines) Audit(ctx context.Context, filter workspace.Filter) (*GuidelineReport, error) {
	return g.formatAll(ctx, filter, func(d *draft) outcome { return outcome{findings: d.audit()} })
}

// Plan reports the Changes that formatting would make, with the Findings that kept it from doing more.
func (g *CodingGuidelines) Plan(ctx context.Context, filter workspace.Filter) (*GuidelineReport, error) {
	plan, err := g.formatAll(ctx, filter, func(d *draft) outcome { return outcome{d.obstacles, d.changes()} })
	if err != nil {
		return nil, err
	}
	plan.Changes = append([]GuidelineChange{}, plan.Changes...)
	plan.filter = filter
	plan.PlanID = plan.planID()
	return plan, nil
}

// Patch returns the Plan as a unified diff. See [GuidelineReport.Patch].
func (g *CodingGuidelines) Patch(ctx context.Context, filter workspace.Filter) ([]byte, error) {
	plan, err := g.Plan(ctx, filter)
	if err != nil {
		return nil, err
	}
	return plan.Patch(), nil
}

// FormatText formats text, which has no byte order mark, as if it were the content of the workspace's file at path.
// That file may exist as an overlay only. The findings say why a formatter could not be used,
// or why the file is left alone.
func (g *CodingGuidelines) FormatText(ctx context.Context, path, text string) (string, []GuidelineFinding, error) {
	view, err := g.workspace.View(ctx)
	if err != nil {
		return "", nil, err
	}
	file, err := view.File(path)
	if err != nil {
		return "", nil, err
	}
	p, err := g.newPass(ctx, view, []workspace.SourceFile{file})
	if err != nil {
		return "", nil, err
	}
	defer p.close()
	d := p.buffer(p.files[0], text)
	if err := p.format(ctx, []*draft{d}); err != nil {
		return "", nil, err
	}
	return d.formatted.Text(), d.obstacles, nil
}

// begin starts a pass over the selected files as they are now.
func (g *CodingGuidelines) begin(ctx context.Context, filter workspace.Filter) (*pass, error) {
	view, err := g.workspace.View(ctx)
	if err != nil {
		return nil, err
	}
	files, err := view.Files(filter)
	if err != nil {
		return nil, err
	}
	if files.Len() == 0 && len(filter.Paths) > 0 {
		return nil, fmt.Errorf("%w: no source file matches %q", workspace.ErrFileNotFound, filter.Paths)
	}
	return g.newPass(ctx, view, files.Collect())
}
