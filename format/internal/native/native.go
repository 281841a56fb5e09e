// Package native runs a language's established formatter on texts, and accepts only results that are
// still the same program. It downloads nothing, uses no shell, and runs nothing from the workspace.
package native

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/codinglanguage-mapper/mapper/format/internal/layout"
	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/executable"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Job is one text to format.
type Job struct {
	Path    string         // from the top of the repository, with "/"
	Source  *layout.Source // with LF line ends, except where one is part of a value
	Version string         // of the language, or "" if none is declared
	Rules   *settings.Rules

	// Format sets Tool, and one of the other two.
	Tool   string
	Result *layout.Source
	Err    error
}

// tool is a native formatter. It is either a filter, or formats many files in one run.
type tool struct {
	name     string
	language tree.Language
	suits    func(*settings.Rules) bool // nil if it suits every file
	filter   func(*run, *Job) (string, error)
	batch    func(*run, []*Job) ([]string, error)
}

// tools are in order of preference, for a project that has chosen none.
var tools = []*tool{
	{name: settings.Ruff, language: tree.Python, filter: ruff},
	{name: settings.Black, language: tree.Python, filter: black, suits: suitsBlack},
	{name: settings.Rustfmt, language: tree.Rust, filter: rustfmt},
	{name: settings.DotnetFormat, language: tree.CSharp, batch: dotnet},
	{name: settings.ClangFormat, language: tree.Cpp, filter: clangFormat},
}

// Toolbox holds the formatters that were installed when it was made. The zero Toolbox is empty.
type Toolbox struct {
	top       string
	timeout   time.Duration
	folders   []string // of PATH, without those in the repository
	installed []*program
}

type program struct {
	*tool
	executable string
	timeouts   atomic.Int32

	askedDefaults sync.Once
	defaults      string // rustfmt's own configuration
}

// Find looks for the formatters on PATH, outside the top of the repository. The timeout bounds each run of one.
func Find(top string, timeout time.Duration) *Toolbox {
	box := &Toolbox{top: top, timeout: timeout, folders: executable.SearchPath(top)}
	if top == filepath.Dir(top) {
		return box // no folder is outside it
	}
	for _, t := range tools {
		if path, found := executable.Find(top, box.folders, t.name); found {
			box.installed = append(box.installed, &program{tool: t, executable: path})
		}
	}
	return box
}

// Each visits every formatter that can be used, in order of preference.
func (box *Toolbox) Each(visit func(name string, language tree.Language, installed bool)) {
	for _, t := range tools {
		visit(t.name, t.language, slices.ContainsFunc(box.installed, func(p *program) bool { return p.tool == t }))
	}
}

// Name returns the formatter that Format would use, or "" if there is none.
func (box *Toolbox) Name(language tree.Language, rules *settings.Rules) string {
	if p := box.choose(language, rules); p != nil {
		return p.name
	}
	return ""
}

func (box *Toolbox) choose(language tree.Language, rules *settings.Rules) *program {
	for _, p := range box.installed {
		wanted := !rules.BuiltInOnly && (rules.Formatter == "" || rules.Formatter == p.name)
		if wanted && p.language == language && (p.suits == nil || p.suits(rules)) {
			return p
		}
	}
	return nil
}

// Format does the jobs, for each of which Name must find a formatter. It skips nil ones.
func (box *Toolbox) Format(ctx context.Context, threads parallel.Threads, jobs []*Job) error {
	var runs []*run
	latest := map[*program]*run{}
	for _, job := range jobs {
		if job == nil {
			continue
		}
		p := box.choose(job.Source.Language, job.Rules)
		if p.batch == nil || latest[p] == nil {
			latest[p] = &run{Toolbox: box, program: p, ctx: ctx}
			runs = append(runs, latest[p])
		}
		latest[p].jobs = append(latest[p].jobs, job)
	}
	return threads.For(ctx, len(runs), func(i int) { runs[i].attempt() })
}

// attempt starts the program, and judges what it gives for each job.
func (r *run) attempt() {
	outputs, err := r.outputs()
	for i, job := range r.jobs {
		if job.Tool, job.Err = r.name, err; err == nil {
			job.Result, job.Err = accept(job, outputs[i])
		}
	}
}

func (r *run) outputs() (outputs []string, err error) {
	temporary, _ := filepath.Abs(os.TempDir())
	r.scratch, err = os.MkdirTemp(temporary, "codinglanguage-mapper-")
	if err != nil {
		return nil, errNoScratch
	}
	defer os.RemoveAll(r.scratch)
	if r.batch != nil {
		return r.batch(r, r.jobs)
	}
	output, err := r.filter(r, r.jobs[0])
	return []string{output}, err
}

var errNoScratch = errors.New("the temporary folder cannot be written")

func (box *Toolbox) absolute(path string) string {
	return filepath.Join(box.top, filepath.FromSlash(path))
}
