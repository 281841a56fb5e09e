package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/config"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/search"
)

// Tests selects test code: what is marked as a test, named as one, or kept in a test folder or project.
type Tests string

// The selections of test code.
const (
	IncludeTests Tests = "include"
	ExcludeTests Tests = "exclude"
	OnlyTests    Tests = "only"
)

// Filter narrows an answer. The zero Filter keeps everything.
type Filter struct {
	ProjectID string // a solution, group or build workspace stands for the projects that it gathers
	File      string // a file's ID or path
	Languages []Language
	Kinds     []Kind   // of symbols; it does not narrow other records
	Paths     []string // gitignore patterns; the last that matches decides, and one that starts with "!" drops
	Tests     Tests
	// ProvenOnly leaves the leads out of a Trace, which still counts them.
	ProvenOnly bool
}

// selection is a Filter that has been checked against a View.
type selection struct {
	Filter
	state    *index.State
	projects map[*project.Project]bool
	file     *index.File
	paths    []pathRule
}

func (v *View) compile(filter Filter) (s *selection, err error) {
	s = &selection{Filter: filter, state: v.state}
	if filter.ProjectID != "" {
		p, err := v.project(filter.ProjectID)
		if err != nil {
			return nil, err
		}
		s.projects = map[*project.Project]bool{}
		s.addProject(p.Project)
	}
	if filter.File != "" {
		s.file, err = v.file(filter.File)
		if err != nil {
			return nil, err
		}
	}
	if err := s.checkValues(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalidFilter, err)
	}
	return s, nil
}

func (s *selection) addProject(p *project.Project) {
	if s.projects[p] {
		return
	}
	s.projects[p] = true
	for _, reference := range p.References {
		if len(p.Files) == 0 {
			s.addProject(reference.Project)
		}
	}
}

func (s *selection) checkValues() (err error) {
	s.Languages, err = ParseLanguages(names(s.Languages)...)
	if err != nil {
		return err
	}
	for _, kind := range s.Kinds {
		if !slices.Contains(Kinds(), kind) {
			return fmt.Errorf("unknown kind %q: use one of %v", kind, Kinds())
		}
	}
	s.Tests = cmp.Or(s.Tests, IncludeTests)
	if !slices.Contains([]Tests{IncludeTests, ExcludeTests, OnlyTests}, s.Tests) {
		return fmt.Errorf("unknown choice of tests %q: use include, exclude or only", s.Tests)
	}
	for _, written := range s.Paths {
		pattern, isException := strings.CutPrefix(written, "!")
		matcher, err := config.Patterns([]string{pattern})
		if err != nil {
			return err
		}
		s.paths = append(s.paths, pathRule{matcher, !isException})
	}
	return nil
}

// pathRule is one of a Filter's Paths. Unlike in git, an exception can reach inside a folder that another rule names.
type pathRule struct {
	*config.Matcher
	keeps bool
}

func (s *selection) keepsPath(path string) bool {
	if s.file != nil && s.file.Path != path {
		return false
	}
	for _, rule := range slices.Backward(s.paths) {
		if rule.MatchPath(path, false) {
			return rule.keeps
		}
	}
	// A list that starts with an exception makes it from everything.
	return len(s.paths) == 0 || !s.paths[0].keeps
}

func (s *selection) keepsLanguage(language Language) bool {
	return len(s.Languages) == 0 || slices.Contains(s.Languages, language)
}

func (s *selection) keepsTest(isTest bool) bool {
	return s.Tests == IncludeTests || isTest == (s.Tests == OnlyTests)
}

// keepsFile does not ask whether the file is a test, since a product's file may hold some.
func (s *selection) keepsFile(f *index.File) bool {
	return s.keepsLanguage(languageOf(f.Language)) && s.keepsPath(f.Path) &&
		(s.projects == nil || slices.ContainsFunc(f.Projects, s.hasProject))
}

func (s *selection) hasProject(p *project.Project) bool { return s.projects[p] }

func (s *selection) keepsSymbol(d index.Decl) bool {
	return s.keepsTest(d.IsTest()) && (len(s.Kinds) == 0 || slices.Contains(s.Kinds, Kind(d.Kind().String())))
}

func (s *selection) keepsUse(use *index.Use) bool {
	return s.keepsTest(use.Host.Test || use.Source.Has(mod.Test))
}

func (s *selection) files() []*index.File {
	candidates := s.state.Files
	if s.file != nil {
		candidates = []*index.File{s.file}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(f *index.File) bool { return !s.keepsFile(f) })
}

// wholeFiles is files for an answer that lists no part of one, so that each counts as a test or not.
func (s *selection) wholeFiles() []*index.File {
	return slices.DeleteFunc(s.files(), func(f *index.File) bool { return !s.keepsTest(f.Test) })
}

func (s *selection) scope() search.Scope {
	return search.Scope{Files: s.files(), Keep: s.keepsSymbol, Threads: s.state.Layout.Threads()}
}
