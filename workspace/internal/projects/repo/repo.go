// Package repo is the workspace as the readers of project files see it. It finds paths as people write them,
// and gathers the projects, claims and problems that the readers come up with. It knows no build system.
package repo

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// Input is what a scan found. Paths are relative to the root, with "/"; the root itself is ".".
type Input struct {
	Sources      []Source // sorted by path, bytewise
	ProjectFiles []string // sorted likewise
	RootName     string
	RootPath     string // absolute; it serves only to make absolute paths relative
	Disk         Disk
}

// Source is a source file.
type Source struct {
	Path     string
	Language tree.Language
}

// Disk reads below the root, ignored folders included, and never outside it. It is called concurrently.
type Disk interface {
	// Text returns a file's decoded text, with no byte order mark.
	Text(path string) (string, error)
	// Head returns the start of a file's decoded text, or "" if it cannot be read.
	Head(path string) string
	// Open returns a file's bytes as they are, whatever their size.
	Open(path string) (io.ReadCloser, error)
	// List returns what a folder holds, in any order.
	List(folder string) ([]Entry, error)
}

// Entry is a name in a folder. For a symbolic link, it describes what the link leads to.
type Entry struct {
	Name    string
	Folder  bool
	Outside bool // a link that leaves the root
}

// The refusals of a Disk. Any other error makes a file unreadable.
var (
	ErrOutside  = errors.New("it lies outside the workspace")
	ErrTooLarge = errors.New("it is larger than 16 MiB")
	ErrBinary   = errors.New("it is not text")
)

// Repo is one discovery in progress. It is safe for concurrent use.
type Repo struct {
	Input
	files   map[string]int // the index in Sources, or notSource
	folders map[string][]Source

	listings Memo[string, listing]

	mu       sync.Mutex
	projects []*project.Project
	claims   [][]Claim
	problems []Problem
	bases    []basis

	amendments []func(*project.Project)
}

const notSource = -1

// New indexes a scan.
func New(in Input) *Repo {
	r := &Repo{
		Input:   in,
		files:   make(map[string]int, len(in.Sources)+len(in.ProjectFiles)),
		folders: map[string][]Source{".": nil},
		claims:  make([][]Claim, len(in.Sources)),
	}
	for _, file := range in.ProjectFiles {
		r.files[file] = notSource
		r.addFolder(path.Dir(file))
	}
	for i, source := range in.Sources {
		r.files[source.Path] = i
		folder := path.Dir(source.Path)
		r.addFolder(folder)
		r.folders[folder] = append(r.folders[folder], source)
	}
	return r
}

func (r *Repo) addFolder(folder string) {
	if _, known := r.folders[folder]; !known {
		r.folders[folder] = nil
		r.addFolder(path.Dir(folder))
	}
}

// Named returns the project files whose path ends with one of the endings, in any letter case.
// An ending that starts with "/" is a whole name.
func (r *Repo) Named(endings ...string) []string {
	var found []string
	for _, file := range r.ProjectFiles {
		endsWith := func(ending string) bool {
			return strings.EqualFold(file[max(len(file)-len(ending), 0):], ending) ||
				ending[0] == '/' && strings.EqualFold(file, ending[1:])
		}
		if slices.ContainsFunc(endings, endsWith) {
			found = append(found, file)
		}
	}
	return found
}

// Scanned reports whether the scan found a source or project file at exactly this path.
func (r *Repo) Scanned(file string) bool {
	_, found := r.files[file]
	return found
}

// LanguageOf returns the language of a source, and NoLanguage for any other path.
func (r *Repo) LanguageOf(file string) tree.Language {
	if i, found := r.files[file]; found && i != notSource {
		return r.Sources[i].Language
	}
	return tree.NoLanguage
}

// In returns the sources of a language that lie directly in a folder.
func (r *Repo) In(folder string, language tree.Language) []string {
	return pathsOf(r.folders[folder], language)
}

// Below returns the sources of a language that lie at any depth in a folder.
func (r *Repo) Below(folder string, language tree.Language) []string {
	if folder == "." {
		return pathsOf(r.Sources, language)
	}
	byPath := func(s Source, p string) int { return strings.Compare(s.Path, p) }
	start, _ := slices.BinarySearchFunc(r.Sources, folder+"/", byPath)
	end, _ := slices.BinarySearchFunc(r.Sources, folder+string('/'+1), byPath)
	return pathsOf(r.Sources[start:end], language)
}

func pathsOf(sources []Source, language tree.Language) []string {
	var paths []string
	for _, source := range sources {
		if source.Language == language {
			paths = append(paths, source.Path)
		}
	}
	return paths
}

// FolderName names a project that has no name but its folder's.
func (r *Repo) FolderName(folder string) string {
	if folder == "." {
		return r.RootName
	}
	return path.Base(folder)
}

// Read returns the text of a project file with LF line ends, or reports why it cannot.
func (r *Repo) Read(file string) (string, bool) {
	text, err := r.Disk.Text(file)
	if err != nil {
		r.ReportUnread(file, err)
	}
	return WithLineFeeds(text), err == nil
}

// WithLineFeeds turns CRLF and CR into LF.
func WithLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Strength says why a project claims a source.
type Strength uint8

// The strengths of a claim.
const (
	Listed  Strength = iota // the project file names it
	Implied                 // a convention of the build system takes it in
	Reached                 // the project can find it; this counts only when nothing else claims it
)

// Claim is a project's claim to a source.
type Claim struct {
	Project  *project.Project
	Strength Strength
}

// Add puts a project in the graph.
func (r *Repo) Add(p *project.Project) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.projects = append(r.projects, p)
}

// Claim claims files for a project. Paths that are not sources are passed over.
func (r *Repo) Claim(p *project.Project, strength Strength, files ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, file := range files {
		if i, found := r.files[file]; found && i != notSource {
			r.claims[i] = append(r.claims[i], Claim{p, strength})
		}
	}
}

// Findings returns, in no set order, what the readers came up with. Claims are indexed like Sources.
func (r *Repo) Findings() ([]*project.Project, [][]Claim, []Problem) {
	return r.projects, r.claims, r.problems
}
