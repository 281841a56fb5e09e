package layout

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Here is the folder in which the user stands. It rewrites the paths that are typed there as paths from the root,
// and leaves alone what names nothing from there. The zero Here stands at no root, and changes nothing.
type Here struct{ root, folder string }

// HereOf returns the Here of a folder, which may lie outside the root. A root may also be one file.
func HereOf(root, folder string) Here {
	root, rootErr := realPath(root)
	folder, folderErr := realPath(folder)
	if rootErr != nil || folderErr != nil {
		return Here{}
	}
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		root = filepath.Dir(root)
	}
	return Here{root, folder}
}

// WayUp returns the path from the folder to the root, if the root lies above it, and else "".
func (h Here) WayUp() string {
	if below, _ := h.locate("."); below == "" || below == "." {
		return ""
	}
	way, _ := filepath.Rel(h.folder, h.root)
	return filepath.ToSlash(way)
}

// Below returns the patterns for what lies below the folder. They are nil unless the root lies above it.
func (h Here) Below() []string {
	if h.WayUp() == "" {
		return nil
	}
	return h.Selection([]string{"."})
}

// locate returns the path from the root of something that exists inside it, or "".
func (h Here) locate(written string) (string, fs.FileInfo) {
	if h.root == "" || written == "" {
		return "", nil
	}
	if !filepath.IsAbs(written) {
		written = filepath.Join(h.folder, written)
	}
	info, err := os.Lstat(written)
	if err != nil {
		return "", nil
	}
	// A link to a file is a source in its own right. This also gives the letter case that a name has on disk.
	resolved, name := written, ""
	if target, err := os.Stat(written); info.Mode()&fs.ModeSymlink != 0 && (err != nil || !target.IsDir()) {
		resolved, name = filepath.Split(written)
	}
	resolved, err = filepath.EvalSymlinks(resolved)
	path, relErr := filepath.Rel(h.root, filepath.Join(resolved, name))
	if err != nil || relErr != nil || !filepath.IsLocal(path) {
		return "", nil
	}
	return filepath.ToSlash(path), info
}

// Path rewrites the path of a file or folder.
func (h Here) Path(written string) string {
	path, _ := h.locate(written)
	return cmp.Or(path, written)
}

// Target rewrites path:line and the path of a file. A bare word is left to be a symbol's name.
func (h Here) Target(written string) string {
	if !strings.ContainsAny(written, `./\:`) {
		return written
	}
	position := lineAndColumn.FindString(written)
	if path, info := h.locate(strings.TrimSuffix(written, position)); path != "" && !info.IsDir() {
		return path + position
	}
	return written
}

var lineAndColumn = regexp.MustCompile(`(:\d+){1,2}:?$`)

// Patterns rewrites the gitignore patterns that begin at a folder. The others match everywhere.
func (h Here) Patterns(written []string) []string {
	return convert(written, func(pattern string) string {
		if exception, found := strings.CutPrefix(pattern, "!"); found {
			return "!" + h.pattern(exception)
		}
		return h.pattern(pattern)
	})
}

func (h Here) pattern(written string) string {
	slashed := filepath.ToSlash(written)
	if !strings.Contains(strings.TrimSuffix(slashed, "/"), "/") && strings.Trim(slashed, "./") != "" {
		return written
	}
	if path, _ := h.locate(written); path != "" && written != "/" {
		return Exactly(path)
	}
	start := strings.LastIndex(slashed[:max(0, strings.IndexAny(slashed, "*?["))], "/")
	if folder, _ := h.locate(slashed[:max(0, start)]); folder != "" {
		return strings.TrimSuffix(Exactly(folder), "/*") + slashed[start:]
	}
	return written
}

// Selection is Patterns for arguments that are mostly paths. One that names a file or folder, from here
// or else from the root, matches only that: as a pattern, "a.py" would select every a.py.
func (h Here) Selection(written []string) []string {
	return convert(written, func(argument string) string {
		for _, from := range []Here{h, {h.root, h.root}} {
			if path, _ := from.locate(argument); path != "" {
				return Exactly(path)
			}
		}
		return h.Patterns([]string{argument})[0]
	})
}

var literally = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `)

// Exactly returns the pattern that matches one path from the root, and what lies below it.
func Exactly(path string) string {
	if path == "." {
		return "/*"
	}
	return "/" + literally.Replace(path)
}
