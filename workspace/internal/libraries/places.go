package libraries

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/config"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// maxTextSize is the size in bytes of the largest source, manifest or documentation file that is read.
const maxTextSize = 32 << 20

// places is where one ecosystem may read: in the root, and in its stores. All reading goes through it.
type places struct {
	*Set
	root, top string   // of the workspace and of its repository, with no link in them
	stores    []string // likewise. A finder adds them before it is first asked.
	given     []string // the stores that flags name
	entries   memo[string, entry]
	listings  memo[string, listing]
}

func (s *Set) newPlaces() *places {
	p := &places{Set: s, root: realPath(s.layout.Root.Path), top: realPath(s.layout.Root.Top().Path)}
	p.given = p.allow(s.layout.LibraryFolders()...)
	return p
}

// allow makes stores of the folders that the user has named, and returns those that exist.
func (p *places) allow(folders ...string) (allowed []string) {
	for _, folder := range folders {
		if real := realPath(folder); real != "" && !slices.Contains(allowed, real) {
			allowed = append(allowed, real)
		}
	}
	p.stores = append(p.stores, allowed...)
	return allowed
}

// installed is allow for places of the machine, which may be patterns. Of those that match one, the newest comes first.
func (p *places) installed(patterns ...string) (allowed []string) {
	if p.layout.Libraries() != config.LibrariesOn {
		return nil
	}
	for _, pattern := range patterns {
		matches := []string{pattern}
		if strings.Contains(pattern, "*") {
			matches, _ = filepath.Glob(pattern)
		}
		for _, match := range newestFirst(matches) {
			if filepath.IsAbs(match) {
				allowed = append(allowed, p.allow(match)...)
			}
		}
	}
	return repo.Unique(allowed)
}

// below returns a path in a folder, or "" if that is not known.
func below(folder string, rest ...string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(append([]string{folder}, rest...)...)
}

func inHome(rest string) string {
	home, _ := os.UserHomeDir()
	return below(home, rest)
}

// besideProgram returns a path from the folder that a program on the PATH really lies in, or "".
func (p *places) besideProgram(name, rest string) string {
	found, err := exec.LookPath(name)
	// The repository could have made that a link to anywhere.
	if err != nil || isIn(realPath(filepath.Dir(found)), p.top) {
		return ""
	}
	return below(path.Dir(realPath(found)), rest)
}

func realPath(native string) string {
	real, err := filepath.EvalSymlinks(native)
	if native == "" || err != nil {
		return ""
	}
	real, _ = filepath.Abs(real)
	return filepath.ToSlash(real)
}

func isIn(inner, folder string) bool {
	rest, found := strings.CutPrefix(disk.FoldCase(inner), strings.TrimSuffix(disk.FoldCase(folder), "/"))
	return found && (rest == "" || rest[0] == '/')
}

// admits reports whether a path may be read. A link in the repository must end in the root or in a store.
// One in a store is the user's own.
func (p *places) admits(wanted string) bool {
	wanted = path.Clean(wanted)
	if isIn(wanted, p.top) {
		wanted = realPath(wanted)
	}
	return wanted != "" && (isIn(wanted, p.root) || p.isInStore(wanted))
}

func (p *places) isInStore(wanted string) bool {
	return slices.ContainsFunc(p.stores, func(store string) bool { return isIn(wanted, store) })
}

// entry is what lies at a path that may be read.
type entry uint8

const (
	nothing entry = iota
	aFile
	aFolder
)

// look tells what is at a path. It touches none that the repository has made up: that could be on another machine.
func (p *places) look(wanted string) entry {
	wanted = path.Clean(wanted)
	return p.entries.get(wanted, func() entry {
		if !isIn(wanted, p.top) && !p.isInStore(wanted) {
			return nothing
		}
		p.watch(wanted)
		switch info, err := os.Stat(wanted); {
		case err != nil || !p.admits(wanted):
			return nothing
		case info.IsDir():
			return aFolder
		}
		return aFile
	})
}

func (p *places) isFile(file string) bool { return p.look(file) == aFile }

// isOwn reports whether a file belongs to the workspace, and so to no library.
func (p *places) isOwn(file string) bool {
	if !isIn(file, p.top) {
		return false
	}
	relative, inside := p.layout.Root.Relative(filepath.FromSlash(realPath(file)))
	return inside && p.layout.Has(relative)
}

func stampOf(path string) disk.Stamp {
	stamp := disk.StampNative(filepath.FromSlash(path))
	stamp.Recent = false
	return stamp
}

func (s *Set) watch(path string) {
	if _, known := s.stamps.Load(path); !known {
		s.stamps.LoadOrStore(path, disk.StampNative(filepath.FromSlash(path)))
	}
}

// listing says for each name in a folder whether it is a folder too.
type listing map[string]bool

func (l listing) has(name string) bool {
	_, found := l[name]
	return found
}

func (l listing) names() []string { return slices.Sorted(maps.Keys(l)) }

// list returns what a folder holds, or nothing if it may not be read.
func (p *places) list(folder string) listing {
	folder = path.Clean(folder)
	return p.listings.get(folder, func() listing {
		if p.look(folder) != aFolder {
			return nil
		}
		entries, _ := os.ReadDir(folder)
		found := make(listing, len(entries))
		for _, entry := range entries {
			found[entry.Name()] = entry.IsDir()
			if entry.Type()&os.ModeSymlink != 0 {
				info, err := os.Stat(folder + "/" + entry.Name())
				found[entry.Name()] = err == nil && info.IsDir()
			}
		}
		return found
	})
}

// glob returns what matches a pattern in a folder, the newest first.
func (p *places) glob(folder, pattern string) (matches []string) {
	first, rest, goesOn := strings.Cut(pattern, "/")
	names := []string{first}
	if strings.Contains(first, "*") {
		names = newestFirst(slices.DeleteFunc(p.list(folder).names(), func(name string) bool {
			matched, _ := path.Match(first, name)
			return !matched
		}))
	}
	for _, name := range names {
		if found := p.look(folder + "/" + name); goesOn && found == aFolder {
			matches = append(matches, p.glob(folder+"/"+name, rest)...)
		} else if !goesOn && found != nothing {
			matches = append(matches, folder+"/"+name)
		}
	}
	return matches
}

func (p *places) holds(folder, pattern string) bool { return len(p.glob(folder, pattern)) > 0 }

// leftOut returns the folders of the root that are no part of the workspace, the outermost first.
func (p *places) leftOut() (folders []string) {
	for _, skip := range p.layout.Skips {
		if folder, isFolder := strings.CutSuffix(skip.Path, "/"); isFolder && path.Base(folder) != "__pycache__" {
			folders = append(folders, path.Join(p.root, folder))
		}
	}
	slices.SortStableFunc(folders, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return folders
}

// read returns the bytes of a file. One that is there and cannot be read is a problem.
func (p *places) read(file string, limit int64) ([]byte, bool) {
	file = path.Clean(file)
	if !p.isFile(file) {
		return nil, false
	}
	data, err := disk.ReadNativeUpTo(filepath.FromSlash(file), limit)
	if err != nil {
		p.report(file, err)
	}
	return data, err == nil
}

func (p *places) text(file string) (string, bool) {
	data, ok := p.read(file, maxTextSize)
	content, _, err := text.Decode(data, text.Hints{Python: strings.HasPrefix(path.Ext(file), ".py")})
	if err != nil {
		p.report(file, err)
	}
	return content, ok && err == nil
}

func (s *Set) report(file string, problem any) { s.problems.LoadOrStore(file, fmt.Sprint(problem)) }

// newestFirst sorts names by the numbers in them.
func newestFirst(names []string) []string {
	slices.SortStableFunc(names, func(a, b string) int { return compareNumbers(b, a) })
	return names
}

func compareNumbers(a, b string) int {
	numbers := func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' }), ".")
	}
	return repo.CompareVersions(numbers(a), numbers(b))
}

// maxFolders is the number of folders that one walk reads. It also ends a cycle of links.
const maxFolders = 5000

// walk visits the files below a folder, the outermost first, and enters the folders whose names pass a test.
func (p *places) walk(folder string, enters func(name string) bool, visit func(file string)) {
	for i, pending := 0, []string{folder}; i < min(len(pending), maxFolders); i++ {
		held := p.list(pending[i])
		for _, name := range held.names() {
			if !held[name] {
				visit(pending[i] + "/" + name)
			} else if enters(name) {
				pending = append(pending, pending[i]+"/"+name)
			}
		}
	}
}
