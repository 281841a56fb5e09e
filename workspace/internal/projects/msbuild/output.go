package msbuild

import (
	"path"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// Output returns the program that the project writes to a folder. It has no path if that lies outside the root.
func (e *Evaluation) Output(folder, name string) project.Program {
	file, inside := e.Join(e.Folder, path.Join(repo.Slashed(folder), name))
	if !inside {
		return project.Program{}
	}
	return project.Program{Path: file}
}
