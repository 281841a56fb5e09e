package workspace

import (
	"errors"
	"fmt"
)

// The errors that questions give, to be tested with errors.Is.
var (
	ErrProjectNotFound = errors.New("project not found")
	ErrFileNotFound    = errors.New("file not found")
	ErrTargetNotFound  = errors.New("target not found")
	ErrAmbiguousTarget = errors.New("ambiguous target")
)

// TargetError says that a target names no entity, or several.
type TargetError struct {
	Target     string
	Err        error    // ErrTargetNotFound or ErrAmbiguousTarget
	Candidates []Symbol // near names, or the first of the choices
	Total      int      // the number of choices
}

func (e *TargetError) Error() string {
	if errors.Is(e.Err, ErrAmbiguousTarget) {
		return fmt.Sprintf("%q names %d different things: qualify it, or use the path:line or target_id of one", e.Target, e.Total)
	}
	return fmt.Sprintf("nothing in the workspace is named %q: search for it with find", e.Target)
}

// Unwrap returns Err.
func (e *TargetError) Unwrap() error { return e.Err }
