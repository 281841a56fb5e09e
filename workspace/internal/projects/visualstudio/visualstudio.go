// Package visualstudio reads C# and Visual C++ projects, and the solutions that gather them.
package visualstudio

import (
	"path"
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// draft is a project whose references are still paths.
type draft struct {
	*project.Project
	links        []link
	assemblies   []assemblyLink
	sources      map[string]repo.Strength
	otherSources map[string]bool // that other builds may compile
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
	v.NoteSwitches(r.Named(".csproj"))
	managed := repo.Map(r.Named(".csproj"), v.csharp)
	owned := map[string]bool{}
	for _, d := range managed {
		for file := range d.sources {
			owned[file] = true
		}
	}
	managed = append(managed, v.fileBasedApps(owned)...)
	drafts := slices.Concat(managed, repo.Map(r.Named(".vcxproj"), v.visualCpp), repo.Map(solutions, v.solution))
	byPath := map[string]draft{}
	var projects []*project.Project
	for _, d := range drafts {
		byPath[d.Path] = d
		projects = append(projects, d.Project)
		r.Add(d.Project)
		v.claim(d.Project, d.sources)
	}
	for _, d := range drafts {
		for _, l := range d.links {
			if l.Project = byPath[l.file].Project; l.Project != nil {
				d.References = append(d.References, l.Reference)
			}
		}
	}
	r.ReportCycles(projects, func(from, to *project.Project) repo.Place {
		links := byPath[from.Path].links
		return links[slices.IndexFunc(links, func(l link) bool { return l.file == to.Path })].at
	})
	linkAssemblies(managed)
	for _, d := range drafts {
		d.References = withoutRepeats(d.References)
	}
	for _, d := range managed {
		v.addOtherBuilds(d, owned)
	}
}

// withoutRepeats also drops a conditional reference that the project has in any case.
func withoutRepeats(references []project.Reference) []project.Reference {
	return slices.DeleteFunc(repo.Unique(references), func(reference project.Reference) bool {
		certain := reference
		certain.Conditional = false
		return reference.Conditional && slices.Contains(references, certain)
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

// addReferences reads ProjectReference items.
func (d *draft) addReferences(e *msbuild.Evaluation, items []msbuild.Item) {
	for _, item := range items {
		l := link{Reference: project.Reference{Conditional: item.Conditional}, at: item.Of(item.String())}
		hides := func(name string) bool {
			isCode := func(assets msbuild.Value) bool { return assets.Is("all", "compile") }
			return slices.ContainsFunc(e.Metadata(item, name).Entries(), isCode)
		}
		if e.Metadata(item, "ReferenceOutputAssembly").Is("false") {
			l.Scope = project.Ordering
		} else if hides("PrivateAssets") {
			l.Scope = project.Private
		}
		for _, l.file = range referencedFiles(e, item) {
			for _, l.Alias = range aliases(e.Metadata(item, "Aliases").String()) {
				d.links = append(d.links, l)
			}
		}
	}
}

// referencedFiles has nothing to say of a project that only other builds ask for.
func referencedFiles(e *msbuild.Evaluation, item msbuild.Item) []string {
	written := item.String()
	if repo.IsPattern(written) && item.Known() {
		folder, rest, _ := e.FindFixedPart(e.Folder, written)
		return repo.Matching(folder, rest, e.ProjectFiles)
	}
	if item.Conditional {
		return e.FindIn([]string{e.Folder}, []string{written})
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
