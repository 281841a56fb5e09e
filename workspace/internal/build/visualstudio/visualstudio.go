// Package visualstudio reads C# and Visual C++ projects, and the solutions that gather them.
package visualstudio

import (
	"path"
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/repo"
)

// draft is a project whose references are still paths.
type draft struct {
	*project.Project
	links []link
}

type link struct {
	project.Reference
	file string
	at   repo.Place
}

type reader struct {
	*msbuild.Loader
	solutionFolders map[string]bool
}

// Read adds every solution, .csproj and .vcxproj.
func Read(r *repo.Repo) {
	v := reader{&msbuild.Loader{Repo: r}, map[string]bool{}}
	solutions := r.Named(".sln", ".slnx")
	for _, file := range solutions {
		v.solutionFolders[path.Dir(file)] = true
	}
	drafts := slices.Concat(repo.Map(r.Named(".csproj"), v.csharp), repo.Map(r.Named(".vcxproj"), v.visualCpp), repo.Map(solutions, v.solution))
	byPath := map[string]draft{}
	var projects []*project.Project
	for _, d := range drafts {
		byPath[d.Path] = d
		projects = append(projects, d.Project)
		r.Add(d.Project)
	}
	for _, d := range drafts {
		for _, l := range d.links {
			if l.Project = byPath[l.file].Project; l.Project != nil {
				d.References = append(d.References, l.Reference)
			}
		}
		d.References = repo.Unique(d.References)
	}
	r.ReportCycles(projects, func(from, to *project.Project) repo.Place {
		links := byPath[from.Path].links
		return links[slices.IndexFunc(links, func(l link) bool { return l.file == to.Path })].at
	})
}

// start begins an evaluation as Visual Studio would, from the nearest solution.
func (v reader) start(file string) *msbuild.Evaluation {
	e := v.Start(file)
	folder := e.Folder
	for folder != "." && !v.solutionFolders[folder] {
		folder = path.Dir(folder)
	}
	if v.solutionFolders[folder] {
		e.Set("SolutionDir", repo.Absolute(folder)+"/")
	}
	return e
}

// addReferences reads ProjectReference items. The scope is that of one which says nothing of itself.
func (d *draft) addReferences(e *msbuild.Evaluation, usual project.Scope) {
	for _, item := range e.Items("ProjectReference") {
		l := link{Reference: project.Reference{Scope: usual}, at: item.Of(item.String())}
		hides := func(assets msbuild.Value) bool { return assets.Is("all", "compile") }
		if e.Metadata(item, "ReferenceOutputAssembly").Is("false") {
			l.Scope = project.Ordering
		} else if slices.ContainsFunc(e.Metadata(item, "PrivateAssets").Entries(), hides) {
			l.Scope = project.Private
		}
		for _, l.file = range referencedFiles(e, item) {
			for _, l.Alias = range aliases(e.Metadata(item, "Aliases").String()) {
				d.links = append(d.links, l)
			}
		}
	}
}

func referencedFiles(e *msbuild.Evaluation, item msbuild.Item) []string {
	if written := item.String(); repo.IsPattern(written) {
		folder, rest, _ := e.FindFixedPart(e.Folder, written)
		return repo.Matching(folder, rest, e.ProjectFiles)
	}
	if file, found := e.Locate(item.Value, repo.ProjectFile); found {
		return []string{file}
	}
	return nil
}

func (v reader) claim(p *project.Project, sources map[string]repo.Strength) {
	for file, strength := range sources {
		v.Claim(p, strength, file)
	}
}
