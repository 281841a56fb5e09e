package libraries

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// Seen is a library's file or folder as it was when it was first looked at, or looked for. It is plain data.
type Seen struct {
	Path  string
	Stamp disk.Stamp
}

// Seen returns what the answers so far rest on, by path. It leaves out the workspace's own files and folders.
func (s *Set) Seen() (seen []Seen) {
	for path, stamp := range s.stamps.Range {
		relative, inside := s.layout.Root.Relative(filepath.FromSlash(path.(string)))
		if !inside || !s.layout.Has(relative) && !s.layout.HasBelow(relative) {
			seen = append(seen, Seen{path.(string), stamp.(disk.Stamp)})
		}
	}
	slices.SortFunc(seen, func(a, b Seen) int { return strings.Compare(a.Path, b.Path) })
	return seen
}

// Confirm reports whether all that another Set has Seen is surely unchanged. If so, this one has seen it too.
func (s *Set) Confirm(seen []Seen) bool {
	for _, one := range seen {
		if !one.Stamp.Proves(disk.StampNative(filepath.FromSlash(one.Path))) {
			return false
		}
	}
	for _, one := range seen {
		s.stamps.LoadOrStore(one.Path, one.Stamp)
	}
	return true
}
