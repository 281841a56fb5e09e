package visualstudio

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// assemblyLink is a Reference item, which may name what a project of the workspace builds.
type assemblyLink struct {
	project.Reference
	name string // in lower case
	file string // where it is sought, if that is in the workspace
}

func (d *draft) addAssemblies(e *msbuild.Evaluation, items []msbuild.Item) {
	for _, item := range items {
		name, _, _ := strings.Cut(item.String(), ",")
		written := repo.Slashed(cmp.Or(e.Metadata(item, "HintPath").String(), name))
		l := assemblyLink{Reference: project.Reference{Scope: project.Private, Conditional: item.Conditional}}
		if repo.HasExtension(written, ".dll", ".exe") {
			name = repo.Stem(written)
			var inside bool
			l.file, inside = e.Join(e.Folder, written)
			// A restored package, or a copy elsewhere, may have been built from another version of the sources.
			l.Conditional = l.Conditional || !inside || repo.Match("**/packages/*/lib/**", l.file)
		}
		l.name = strings.ToLower(strings.TrimSpace(name))
		for _, l.Alias = range aliases(e.Metadata(item, "Aliases").String()) {
			d.assemblies = append(d.assemblies, l)
		}
	}
}

// linkAssemblies takes an assembly for the project that builds one of its name. Among several,
// it is the one in whose folder the file lies, or else it may be any.
func linkAssemblies(drafts []draft) {
	byName := map[string][]*project.Project{}
	for _, d := range drafts {
		if !isFileBased(d.Path) {
			name := strings.ToLower(d.Assembly)
			byName[name] = append(byName[name], d.Project)
		}
	}
	for _, d := range drafts {
		for _, l := range d.assemblies {
			builders := slices.DeleteFunc(slices.Clone(byName[l.name]), func(p *project.Project) bool { return p == d.Project })
			holder := slices.IndexFunc(builders, func(p *project.Project) bool {
				return repo.Holds(strings.ToLower(path.Dir(p.Path)), strings.ToLower(l.file))
			})
			if holder >= 0 {
				builders = builders[holder : holder+1]
			}
			l.Conditional = l.Conditional || len(builders) > 1
			for _, l.Project = range builders {
				d.References = append(d.References, l.Reference)
			}
		}
	}
}
