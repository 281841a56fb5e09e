package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Problems returns the problems that filter keeps: those of discovery, then each file's, by path.
func (v *View) Problems(ctx context.Context, filter Filter) (List[Problem], error) {
	s, err := v.compile(filter)
	if err != nil {
		return List[Problem]{}, err
	}
	files := slices.DeleteFunc(s.files(), func(f *index.File) bool { return !s.keepsTest(f.Test) })
	perFile, err := parallel.Map(ctx, v.state.Layout.Threads(), files, func(f *index.File) []index.Problem {
		return append(f.SyntaxProblems(), f.SemanticProblems()...)
	})
	if err != nil {
		return List[Problem]{}, err
	}
	discovery := slices.DeleteFunc(v.discoveryProblems(), func(p Problem) bool { return !s.keepsDiscovery(p) })
	inFiles := slices.Concat(perFile...)
	return List[Problem]{len(discovery) + len(inFiles), func(i int) Problem {
		if i < len(discovery) {
			return discovery[i]
		}
		return problemRecord(inFiles[i-len(discovery)])
	}}, nil
}

func (s *selection) keepsDiscovery(p Problem) bool {
	ofProject := s.projects == nil || slices.ContainsFunc(s.state.Layout.Graph.Owners[p.Path], s.hasProject)
	for selected := range s.projects {
		ofProject = ofProject || selected.Path == p.Path
	}
	ofLanguage := p.Language == "" || s.keepsLanguage(p.Language)
	return ofProject && ofLanguage && s.keepsPath(p.Path) && s.keepsTest(scan.IsTestPath(p.Path))
}

func problemRecord(p index.Problem) Problem {
	record := Problem{
		Code: p.Code, Category: CategorySyntax, Severity: SeverityWarning, Message: p.Message,
		Path: p.At.File.Path, Range: new(rangeOf(p.At)), Citation: p.At.Citation(),
		Language: languageOf(p.At.File.Language),
	}
	if p.Semantic {
		record.Category = CategorySemantic
	}
	switch p.Code {
	case tree.SyntaxError.String(), index.InternalError:
		record.Severity = SeverityError
	case tree.PreviewSyntax.String():
		record.Severity = SeverityInfo
	}
	return record
}

func (v *View) discoveryProblems() (problems []Problem) {
	l := v.state.Layout
	for _, p := range l.Graph.Problems {
		if language := l.LanguageOf(p.Path); language == tree.NoLanguage || l.Selects(language) {
			problems = append(problems, buildProblem(p, language))
		}
	}
	for _, skip := range l.Faults() {
		if language := scan.LanguageOf(skip.Path); language == tree.NoLanguage || l.Selects(language) {
			cause := disk.ErrOutside
			if skip.Reason == scan.Unreadable {
				cause = errors.New(skip.Cause)
			}
			problems = append(problems, refusal(strings.TrimSuffix(skip.Path, "/"), language, cause))
		}
	}
	for _, f := range v.state.Refused {
		problems = append(problems, refusal(f.Path, f.Language, f.Err))
	}
	for _, cut := range l.Cuts() {
		problems = append(problems, Problem{
			Code: sema.PartialRoot.String(), Category: CategoryDiscovery, Severity: SeverityWarning,
			Message: cut.Advice, Path: cut.File, Citation: fmt.Sprintf("%s:%d", cut.File, cut.Line),
			Language: languageOf(cut.Language),
		})
	}
	for _, f := range v.state.Files {
		if f.IsGuessed {
			problems = append(problems, guessedEncoding(f))
		}
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return strings.Compare(a.Path, b.Path) })
	return problems
}

func guessedEncoding(f *index.File) Problem {
	return Problem{
		Code: tree.GuessedEncoding.String(), Category: CategoryDiscovery, Severity: SeverityInfo,
		Path: f.Path, Language: languageOf(f.Language),
		Message: fmt.Sprintf("the file is not Unicode, so it is read as %s. If its text looks garbled, %s",
			f.Encoding, index.NameTheEncoding),
	}
}

func buildProblem(p projects.Problem, language tree.Language) Problem {
	record := Problem{
		Code: string(p.Code), Category: CategoryDiscovery, Severity: Severity(p.Code.Severity()), Message: p.Message,
		Path: p.Path, Language: languageOf(language), Candidates: slices.Clone(p.Candidates),
	}
	if p.Line > 0 {
		record.Range = &SourceRange{Position{Line: p.Line - 1}, Position{Line: p.Line}}
		record.Citation = fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
	return record
}

// refusal is the problem of a file or folder that was not read.
func refusal(path string, language tree.Language, cause error) Problem {
	code, why := "unreadable-file", cause.Error()
	switch {
	case errors.Is(cause, disk.ErrOutside):
		code, why = "outside-workspace", "it is a link that leaves the workspace"
	case errors.Is(cause, disk.ErrTooLarge):
		code, why = "file-too-large", fmt.Sprintf("it is larger than %d MiB", layout.MaxSourceSize>>20)
	case errors.Is(cause, text.ErrBinary):
		code = "binary-file"
	}
	return Problem{
		Code: code, Category: CategoryDiscovery, Severity: SeverityWarning, Path: path, Language: languageOf(language),
		Message: path + " is not indexed: " + why + ". If that is as it should be, exclude it in .mapper.toml",
	}
}
