package layout

import (
	"path/filepath"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// FoldCase returns the form in which paths are compared: on Windows, letter case does not count.
func FoldCase(path string) string { return disk.FoldCase(path) }

// PathFrom returns the workspace's path for an absolute one, which need not exist.
// That may reach the root through other links, and in another letter case where the disk allows it.
func PathFrom(root, absolute string) (path string, inside bool) {
	relative, err := filepath.Rel(root, absolute)
	if err != nil || !filepath.IsLocal(relative) {
		relative, err = filepath.Rel(withoutLinks(root), withoutLinks(absolute))
	}
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return disk.TrueCase(root, filepath.ToSlash(relative)), true
}

// withoutLinks follows the symbolic links in as much of a path as exists.
func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if folder := filepath.Dir(path); folder != path {
		return filepath.Join(withoutLinks(folder), filepath.Base(path))
	}
	return path
}
