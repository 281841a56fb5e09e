package guidelines

import (
	"os"
	"path/filepath"
	"strings"
)

var literally = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `)

// Patterns turns a command's arguments into gitignore patterns. One that names a file or folder, from the root
// or else from the working folder, matches only that: as a pattern, "a.py" would select every a.py.
func Patterns(root string, args []string) []string {
	var patterns []string
	for _, arg := range args {
		switch path, exists := locate(root, arg); {
		case !exists:
			patterns = append(patterns, arg)
		case path == ".":
			patterns = append(patterns, "*")
		default:
			patterns = append(patterns, "/"+literally.Replace(filepath.ToSlash(path)))
		}
	}
	return patterns
}

func locate(root, arg string) (relative string, exists bool) {
	if _, err := os.Lstat(filepath.Join(root, arg)); err == nil && filepath.IsLocal(arg) {
		return filepath.Clean(arg), true
	}
	realRoot, rootErr := filepath.EvalSymlinks(root)
	path, err := filepath.Abs(arg)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		path, err = filepath.Rel(realRoot, path)
	}
	return path, rootErr == nil && err == nil && filepath.IsLocal(path)
}
