// Package executable finds the user's programs, and never one that a workspace brings along.
//
// It is engine, not library: nothing here is promised to other modules.
package executable

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// SearchPath returns the folders of PATH that the workspace cannot have filled.
func SearchPath(root string) []string { return Outside(root, os.Getenv("PATH")) }

// Outside is SearchPath for any list of folders that is written as PATH is.
func Outside(root, list string) []string {
	var folders []string
	for _, folder := range filepath.SplitList(list) {
		if filepath.IsAbs(folder) && !inside(root, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// inside reports whether path leads into root, by whatever links.
func inside(root, path string) bool {
	path, err := filepath.EvalSymlinks(path)
	for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		if SameFolder(root, path) {
			return true
		}
	}
	return false
}

// SameFolder reports whether two paths lead to one folder.
func SameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Find returns the first program of a name in some folders that starts with no shell and lies outside root.
func Find(root string, folders []string, name string) (string, bool) {
	for _, folder := range folders {
		executable, err := exec.LookPath(filepath.Join(folder, name))
		extension := strings.ToLower(filepath.Ext(executable))
		// Windows hands a batch file's arguments to a shell.
		if err == nil && extension != ".bat" && extension != ".cmd" && !inside(root, executable) {
			return executable, true
		}
	}
	return "", false
}
