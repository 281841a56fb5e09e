package format

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/format/internal/native"
	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
	"github.com/codinglanguage-mapper/mapper/workspace/patch"
)

const (
	// mapperConfig has no rules, but chooses files and their encoding.
	mapperConfig = ".mapper.toml"
	// filesAtOnce bounds memory. It is large because each batch costs a start of dotnet.
	filesAtOnce = 1000
)

// pass is one look at some files and their configuration.
type pass struct {
	target     *patch.Target
	repository repository
	loader     *settings.Loader
	toolbox    *native.Toolbox
	threads    parallel.Threads
	files      []*file
}

// file is a selected source file and its rules.
type file struct {
	workspace.SourceFile
	language  tree.Language
	version   string
	rules     *settings.Rules
	leftAlone string // why it is not the project's to format, if it is not
}

func (g *CodingGuidelines) newPass(
	ctx context.Context, view *workspace.View, sources []workspace.SourceFile,
) (*pass, error) {
	target, err := patch.Open(view)
	if err != nil {
		return nil, err
	}
	p := &pass{target: target, repository: repository{target.Layout}}
	p.toolbox = g.toolbox(target.Layout.Root.Top().Path)
	p.threads = parallel.Threads(g.options.Workspace.Threads)
	p.loader = settings.NewLoader(p.repository)
	for _, source := range sources {
		f := &file{SourceFile: source, language: engineLanguage(source.Language)}
		f.version = view.LanguageVersion(source.Path)
		if err := target.Foreign(f.Path); err != nil {
			// Its settings are not read, because what is wrong with them is not this project's concern.
			f.rules = settings.Defaults(f.language)
			f.leftAlone = err.Error()
		} else {
			f.rules = p.loader.Rules(p.repository.fromTop(f.Path), f.language)
			f.leftAlone = p.repository.explain(f.rules.LeftAlone)
		}
		p.files = append(p.files, f)
	}
	err = p.threads.For(ctx, len(p.files), func(i int) {
		if f := p.files[i]; f.leftAlone == "" && target.IsGenerated(f.Path, f.language) {
			f.leftAlone = "its name or its first comments mark it as generated"
		}
	})
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *pass) close() { p.target.Close() }

func engineLanguage(language workspace.Language) tree.Language {
	for candidate := range tree.LanguageCount {
		if candidate.String() == string(language) {
			return candidate
		}
	}
	return tree.NoLanguage
}

// report starts a report with what is known of the configuration.
func (p *pass) report() *GuidelineReport {
	texts, unreadable := p.loader.Seen()
	texts[mapperConfig], _ = p.repository.Text(p.repository.fromTop(mapperConfig)) // the workspace reports its faults
	var revision []byte
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		revision = fmt.Appendf(revision, "%q %q\n", path, texts[path])
	}
	report := &GuidelineReport{Files: len(p.files), Findings: []GuidelineFinding{}}
	report.ConfigRevision = patch.Digest(revision)
	for _, problem := range slices.Concat(unreadable, p.configurationProblems()) {
		report.Findings = append(report.Findings, p.configurationFinding(problem))
	}
	for _, f := range p.files {
		if f.leftAlone != "" {
			report.LeftAlone++
		}
	}
	sortFindings(report.Findings)
	return report
}

// configurationProblems lists each problem once, however many files it touches.
func (p *pass) configurationProblems() []settings.Problem {
	distinct := map[settings.Problem]bool{}
	for _, f := range p.files {
		for _, problem := range f.rules.Problems {
			if f.leftAlone == "" || problem.Excludes {
				distinct[problem] = true
			}
		}
	}
	return slices.Collect(maps.Keys(distinct))
}

func (p *pass) configurationFinding(problem settings.Problem) GuidelineFinding {
	rule := RuleInvalidConfiguration
	if problem.Unsupported {
		rule = RuleUnsupportedProperty
	}
	return newFinding(rule, problem.Message, p.repository.fromRoot(problem.Path), workspace.SourceRange{
		Start: workspace.Position{Line: problem.Line},
		End:   workspace.Position{Line: problem.Line, Character: problem.Width},
	})
}

func newFinding(rule Rule, message, path string, at workspace.SourceRange) GuidelineFinding {
	return GuidelineFinding{Rule: rule, Message: message, Path: path, Range: at, Citation: citation(path, at.Start.Line)}
}

func citation(path string, line int) string { return fmt.Sprintf("%s:%d", path, line+1) }

func sortFindings(findings []GuidelineFinding) {
	slices.SortFunc(findings, func(a, b GuidelineFinding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Range.Start.Line-b.Range.Start.Line,
			a.Range.Start.Character-b.Range.Start.Character, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
}

// outcome is what a report keeps of one draft.
type outcome struct {
	findings []GuidelineFinding
	changes  []GuidelineChange
}

// formatAll formats the selected files in memory, and reports what keep takes from each.
func (g *CodingGuidelines) formatAll(
	ctx context.Context, filter workspace.Filter, keep func(*draft) outcome,
) (*GuidelineReport, error) {
	p, err := g.begin(ctx, filter)
	if err != nil {
		return nil, err
	}
	defer p.close()
	report := p.report()
	taken := slices.DeleteFunc(slices.Clone(p.files), func(f *file) bool { return f.leftAlone != "" })
	for files := range slices.Chunk(taken, filesAtOnce) {
		outcomes, err := p.formatFiles(ctx, files, keep)
		if err != nil {
			return nil, err
		}
		for _, o := range outcomes {
			report.Findings, report.Changes = append(report.Findings, o.findings...), append(report.Changes, o.changes...)
		}
	}
	sortFindings(report.Findings)
	return report, nil
}

func (p *pass) formatFiles(ctx context.Context, files []*file, keep func(*draft) outcome) ([]outcome, error) {
	drafts, err := parallel.Map(ctx, p.threads, files, p.read)
	if err != nil {
		return nil, err
	}
	if err := p.format(ctx, drafts); err != nil {
		return nil, err
	}
	return parallel.Map(ctx, p.threads, drafts, keep)
}
