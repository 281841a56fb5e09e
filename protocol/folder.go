package protocol

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// SetFolder names the folder in which the client stands. The paths in later requests are tried from there first,
// and a patch or apply that names no files keeps below it. Answers still give paths from the root.
func (s *Session) SetFolder(folder string) {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	s.here = layout.Standing(s.workspace.Root(), folder)
}

// from returns the request with the paths that were typed in a folder as paths from the root.
func (r AgentRequest) from(here layout.Here) AgentRequest {
	r.Target = here.Target(r.Target)
	r.FileID = here.Path(r.FileID)
	r.Paths = here.Patterns(r.Paths)
	r.Targets = slices.Clone(r.Targets)
	for i, target := range r.Targets {
		if r.Action == ActionMap && here.Path(target) != target {
			r.Targets[i] = here.Path(target)
		} else {
			r.Targets[i] = here.Target(target)
		}
	}
	changesFiles := r.Operation == OperationPatch || r.Operation == OperationApply
	if changesFiles && len(r.Paths) == 0 && r.FileID == "" && r.ProjectID == "" {
		r.Paths = here.Below()
	}
	return r
}
