package index

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
)

// macrosIn asks for the files of a project that may define macros.
type macrosIn struct {
	project  *project.Project
	exported bool
}

// addLibraries tells a recipe where the macros are defined that its files can call without including them.
func (a *assembler) addLibraries(r *recipe, p *project.Project) {
	if r.language.Syntax().MacroWord == "" {
		return
	}
	add := func(of *project.Project, name string) {
		files := a.filesWith(macrosIn{of, of != p}, r.language)
		if len(files) > 0 || name != "" || of == p {
			settings := a.Layout.SourceSettings(of, r.language, "")
			macros := frontend.Macros{Defines: settings.Defines, Undefines: settings.Undefines}
			r.config.Libraries = append(r.config.Libraries, frontend.Library{Name: name, Files: files, Macros: macros})
		}
	}
	name := ""
	if at := slices.IndexFunc(p.Crates, func(c project.Crate) bool { return c.Kind == project.Lib }); at >= 0 {
		name = p.Crates[at].Name
	}
	add(p, name)
	seen := map[*project.Project]bool{p: true}
	for pending := []*project.Project{p}; len(pending) > 0; pending = pending[1:] {
		for _, reference := range pending[0].References {
			name, farthest := "", project.Private
			if pending[0] == p {
				name, farthest = reference.Alias, project.Build
			}
			if reference.Scope <= farthest && !seen[reference.Project] {
				seen[reference.Project] = true
				pending = append(pending, reference.Project)
				add(reference.Project, name)
			}
		}
	}
	r.config.Packages = p.Packages
}

func (a *assembler) filesWith(wanted macrosIn, language tree.Language) []string {
	files, isKnown := a.macroFiles[wanted]
	if isKnown {
		return files
	}
	for _, path := range wanted.project.Files {
		if f := a.byPath[path]; f != nil && f.Language == language && f.HasMacros && (f.HasExports || !wanted.exported) {
			files = append(files, path)
		}
	}
	a.macroFiles[wanted] = files
	return files
}

// noteMacros says whether a text may define macros that other files call without including it.
func (s *Source) noteMacros(content string) {
	syntax := scan.LanguageOf(s.Path).Syntax()
	s.HasMacros = syntax.MacroWord != "" && strings.Contains(content, syntax.MacroWord)
	s.HasExports = s.HasMacros && strings.Contains(content, syntax.ExportWord)
}
