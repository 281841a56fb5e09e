package repo

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Presence says what a path leads to.
type Presence uint8

// What a path may lead to.
const (
	Missing Presence = iota
	File
	Folder
	Outside
)

const maxPath = 4096

// Find follows a path that is written in a project file, starting at the folder base. It may have backslashes
// and the wrong letter case, or be absolute. The result is spelled as on disk, as far as it exists.
func (r *Repo) Find(base, written string) (string, Presence) {
	wanted, inside := r.Join(base, written)
	if !inside {
		return "", Outside
	}
	if len(wanted) > maxPath {
		return wanted, Missing
	}
	return r.locate(wanted)
}

// FindFile is Find for a caller that has nothing to say about a file that is not there.
func (r *Repo) FindFile(base, written string) (string, bool) {
	file, presence := r.Find(base, written)
	return file, presence == File
}

// FindAbove returns the nearest file of a name in a folder or the folders above it.
func (r *Repo) FindAbove(folder, name string) (string, bool) {
	for {
		if file, found := r.FindFile(folder, name); found {
			return file, true
		}
		if folder == "." {
			return "", false
		}
		folder = path.Dir(folder)
	}
}

// Anchor stands for the root in the absolute paths that build variables hold. Unlike the root's real path,
// it is the same on every machine and holds nothing that a build language would split at.
const Anchor = "/<root>"

// Absolute returns a path as a build variable holds it.
func Absolute(file string) string { return path.Join(Anchor, file) }

// Join makes a written path relative to the root without looking at the disk, if it stays inside.
func (r *Repo) Join(base, written string) (joined string, inside bool) {
	written = Slashed(written)
	if !IsAbsolute(written) {
		joined = path.Clean(cmp.Or(base, ".") + "/" + written)
		return joined, joined != ".." && !strings.HasPrefix(joined, "../")
	}
	written = path.Clean(written)
	if joined, inside = CutFolder(written, Anchor); inside || r.RootPath == "" {
		return joined, inside
	}
	return CutFolder(written, Slashed(r.RootPath))
}

// Slashed turns backslashes into slashes.
func Slashed(written string) string { return strings.ReplaceAll(written, `\`, "/") }

// IsAbsolute reports whether a path with slashes is absolute on any system.
func IsAbsolute(written string) bool {
	return strings.HasPrefix(written, "/") || len(written) > 1 && written[1] == ':'
}

// CutFolder returns a clean path relative to a folder, if it is that folder or lies in it.
func CutFolder(file, folder string) (string, bool) {
	switch {
	case file == folder:
		return ".", true
	case folder == ".":
		return file, true
	}
	return strings.CutPrefix(file, strings.TrimSuffix(folder, "/")+"/")
}

// Holds reports whether a path is a folder or lies in it.
func Holds(folder, file string) bool {
	return folder == "." || strings.HasPrefix(file, folder) && (len(file) == len(folder) || file[len(folder)] == '/')
}

// Stem returns a file's name without its extension.
func Stem(file string) string { return WithoutExtension(path.Base(file)) }

// WithoutExtension returns a file's path without its extension.
func WithoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// IsTranslationUnit reports whether a C or C++ file is compiled by itself.
func IsTranslationUnit(file string) bool {
	return HasExtension(file, ".c", ".cc", ".cpp", ".cxx", ".c++", ".cp", ".cppm", ".ixx", ".ccm", ".cxxm")
}

// HasExtension reports whether a file has one of the lower-case extensions, in any letter case.
func HasExtension(file string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(file)))
}

// locate asks the disk only for what the scan did not find.
func (r *Repo) locate(wanted string) (string, Presence) {
	if r.Scanned(wanted) {
		return wanted, File
	}
	if _, scanned := r.folders[wanted]; scanned {
		return wanted, Folder
	}
	parent, presence := r.locate(path.Dir(wanted))
	name := path.Base(wanted)
	if presence == Outside {
		return "", Outside
	}
	if presence != Folder {
		return path.Join(parent, name), Missing
	}
	entry, found := r.list(parent).find(name)
	switch {
	case !found:
		return path.Join(parent, name), Missing
	case entry.Outside:
		return "", Outside
	case entry.Folder:
		return path.Join(parent, entry.Name), Folder
	}
	return path.Join(parent, entry.Name), File
}

// listing is a folder's entries, sorted by name.
type listing struct {
	entries []Entry
	folded  map[string]Entry
}

func (l listing) find(name string) (Entry, bool) {
	byName := func(e Entry, name string) int { return strings.Compare(e.Name, name) }
	i, exact := slices.BinarySearchFunc(l.entries, name, byName)
	if exact {
		return l.entries[i], true
	}
	entry, found := l.folded[strings.ToLower(name)]
	return entry, found
}

func (r *Repo) list(folder string) listing {
	return r.listings.Get(folder, func() listing {
		// A folder that cannot be listed holds nothing for us, and the caller reports what it misses there.
		entries, _ := r.Disk.List(folder)
		l := listing{entries: slices.Clone(entries), folded: make(map[string]Entry, len(entries))}
		slices.SortFunc(l.entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
		for _, entry := range slices.Backward(l.entries) {
			l.folded[strings.ToLower(entry.Name)] = entry
		}
		return l
	})
}

// IsPattern reports whether a written path has wildcards.
func IsPattern(written string) bool { return strings.ContainsAny(written, "*?[") }

// Match reports whether a path fits a pattern, in any letter case. The part "**" stands for any number of folders.
func Match(pattern, file string) bool {
	if file == "." {
		return pattern == "."
	}
	parts := strings.Split(strings.ToLower(file), "/")
	// fits[i] says that the pattern so far takes exactly i parts.
	fits := make([]bool, len(parts)+1)
	fits[0] = true
	for wanted := range strings.SplitSeq(strings.ToLower(pattern), "/") {
		if wanted == "**" {
			for i := range parts {
				fits[i+1] = fits[i+1] || fits[i]
			}
			continue
		}
		for i := len(parts); i > 0; i-- {
			fits[i] = fits[i-1] && matchName(wanted, parts[i-1])
		}
		fits[0] = false
	}
	return fits[len(parts)]
}

func matchName(pattern, name string) bool {
	matched, err := path.Match(pattern, name)
	return pattern == name || err == nil && matched
}

// FindFixedPart returns the folder in which a pattern's wildcards start, and the rest of the pattern.
func (r *Repo) FindFixedPart(base, pattern string) (folder, rest string, presence Presence) {
	pattern = Slashed(pattern)
	end := len(pattern)
	if wildcard := strings.IndexAny(pattern, "*?["); wildcard >= 0 {
		end = wildcard
	}
	end = strings.LastIndexByte(pattern[:end], '/') + 1
	folder, presence = r.Find(base, pattern[:end])
	return folder, path.Clean(pattern[end:]), presence
}

// Matching returns those of the files in a folder whose path from there fits a pattern.
func Matching(folder, pattern string, files []string) []string {
	var matching []string
	for _, file := range files {
		if rest, inside := CutFolder(file, folder); inside && Match(pattern, rest) {
			matching = append(matching, file)
		}
	}
	return matching
}

// Folders returns the folders that fit a pattern and hold a project file of one of the names.
func (r *Repo) Folders(base, pattern string, names ...string) []string {
	folder, rest, presence := r.FindFixedPart(base, pattern)
	if presence != Folder {
		return nil
	}
	var folders []string
	for _, file := range r.Named(names...) {
		folders = append(folders, path.Dir(file))
	}
	return Unique(Matching(folder, rest, folders))
}

// PathsLike returns the files and folders, ignored or not, that fit a pattern part for part.
func (r *Repo) PathsLike(base, pattern string) []string {
	start, rest, presence := r.FindFixedPart(base, pattern)
	if presence != Folder {
		return nil
	}
	paths, parts := []string{start}, strings.Split(rest, "/")
	for i, part := range parts {
		var next []string
		for _, folder := range paths {
			for _, entry := range r.list(folder).entries {
				if !entry.Outside && (entry.Folder || i == len(parts)-1) && Match(part, entry.Name) {
					next = append(next, path.Join(folder, entry.Name))
				}
			}
		}
		paths = next
	}
	return paths
}

// Glob returns the sources that fit a pattern. It reports a pattern that starts outside the workspace.
func (r *Repo) Glob(at Place, base, pattern string, language tree.Language) []string {
	folder, rest, presence := r.FindFixedPart(base, pattern)
	if presence == Outside {
		r.reportAbsent(at, SourceFile, pattern, folder, presence)
	}
	if presence != Folder {
		return nil
	}
	return Matching(folder, rest, r.Below(folder, language))
}

// FindIn returns each of the written files from the first of the folders that has it.
func (r *Repo) FindIn(folders, written []string) []string {
	var files []string
	for _, name := range written {
		for _, folder := range folders {
			if file, found := r.FindFile(folder, name); found {
				files = append(files, file)
				break
			}
		}
	}
	return Unique(files)
}
