package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// FoldCase returns the form in which paths are compared: on Windows, letter case does not count.
func FoldCase(path string) string {
	if runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}

// TrueCase gives a path below a folder the letter case that it has on disk, as far as it exists.
func TrueCase(folder, path string) string {
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" || !filepath.IsLocal(path) {
		return path
	}
	names := strings.Split(path, "/")
	for i, name := range names {
		if _, err := os.Lstat(filepath.Join(folder, name)); err != nil {
			break
		}
		names[i] = listedName(folder, name)
		folder = filepath.Join(folder, name)
	}
	return strings.Join(names, "/")
}

func listedName(folder, name string) string {
	entries, _ := os.ReadDir(folder) // In a folder that cannot be listed, the name stays as it is.
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name }) {
		return name
	}
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			return entry.Name()
		}
	}
	return name
}
