// Package git finds work trees, and asks git about their index and objects.
package git

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/executable"
)

// WorkTree is a checkout of a repository. Its paths are the system's own, and absolute.
type WorkTree struct {
	Top    string
	Dir    string // holds its HEAD and index
	Common string // holds what all work trees of the repository share

	outermost string // no program below this folder is run
}

// At returns the work tree whose top is folder.
func At(folder string) (WorkTree, bool) {
	dir := filepath.Join(folder, ".git")
	info, err := os.Stat(dir)
	if err != nil {
		return WorkTree{}, false
	}
	if !info.IsDir() {
		dir = follow(dir, "gitdir: ")
	}
	tree := WorkTree{Top: folder, Dir: dir, Common: dir, outermost: folder}
	if common := follow(filepath.Join(dir, "commondir"), ""); common != "" {
		tree.Common = common
	}
	return tree, dir != ""
}

// Inside returns the work tree whose top is a folder below root.
func Inside(root, folder string) (WorkTree, bool) {
	tree, found := At(filepath.Join(root, filepath.FromSlash(folder)))
	tree.outermost = root
	return tree, found
}

// Around returns the innermost work tree that holds folder.
func Around(folder string) (WorkTree, bool) {
	for ; ; folder = filepath.Dir(folder) {
		if tree, found := At(folder); found || folder == filepath.Dir(folder) {
			return tree, found
		}
	}
}

// follow returns the folder that a file names after a prefix (gitrepository-layout(5)), or "".
func follow(file, prefix string) string {
	const longestPath = 4096
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > longestPath {
		return ""
	}
	data, _ := os.ReadFile(file)
	folder, found := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if !found {
		return ""
	}
	if filepath.IsAbs(folder) {
		return filepath.Clean(folder)
	}
	return filepath.Join(filepath.Dir(file), folder)
}

// IsLinked reports whether "git worktree add" made it. One whose repository has moved is known by its path.
func (w WorkTree) IsLinked() bool {
	return w.Common != w.Dir || filepath.Base(filepath.Dir(w.Dir)) == "worktrees"
}

// IsHome reports whether its top is the user's home folder, where a repository keeps settings and no project.
func (w WorkTree) IsHome() bool {
	home, err := os.UserHomeDir()
	return err == nil && executable.SameFolder(home, w.Top)
}

// BelongsTo reports whether the repository with a Common folder knows the work tree as one of its own.
// Any folder can claim that in its .git file, as a copy of a work tree does.
func (w WorkTree) BelongsTo(common string) bool {
	registered := w.Dir
	if w.IsLinked() {
		registered = follow(filepath.Join(w.Dir, "gitdir"), "")
	}
	registered, err := filepath.EvalSymlinks(registered)
	return err == nil && executable.SameFolder(filepath.Dir(registered), w.Top) && executable.SameFolder(w.Common, common)
}
