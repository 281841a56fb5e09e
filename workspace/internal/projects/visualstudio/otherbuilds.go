package visualstudio

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// addOtherBuilds gives a project of their own to the sources that only other frameworks or configurations compile.
// Among the project's sources they would clash with their twins, and with no project they would see nothing.
func (v reader) addOtherBuilds(d draft, owned map[string]bool) {
	var files []string
	for file := range d.otherSources {
		if !owned[file] {
			owned[file] = true
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return
	}
	other := new(*d.Project)
	other.Name += " (other builds)"
	other.InternalsVisible = append(slices.Clone(d.InternalsVisible), d.Assembly)
	other.References = append(slices.Clone(d.References), project.Reference{Project: d.Project})
	d.References = append(d.References, project.Reference{Project: other, Conditional: true})
	v.Add(other)
	v.Claim(other, repo.Listed, files...)
	v.claim(other, d.sources)
}
