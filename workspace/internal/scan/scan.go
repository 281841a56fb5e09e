// Package scan walks a workspace as git would, and leaves out what tools have made.
// It follows no link to a folder, and reads no source file that its name identifies.
package scan

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/config"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Input says what to scan.
type Input struct {
	Ledger  *disk.Ledger
	Threads parallel.Threads
	Exclude []string
	Include []string
	Only    string   // the one file at the root that is a source, if the workspace is a single file
	Unsaved []string // files that exist only in an editor
}

// Result is what a scan found. Every list is sorted by path.
type Result struct {
	Sources      []projects.Source
	ProjectFiles []string
	Others       []string // every other file that is not left out
	Skips        []Skip

	Ignored      []string // the files that are read although git ignores them
	Repositories []string // the folders below the root that are the top of a repository
	Links        []string // the files that are symbolic links
}

func (r *Result) add(other Result) {
	r.Sources = append(r.Sources, other.Sources...)
	r.ProjectFiles = append(r.ProjectFiles, other.ProjectFiles...)
	r.Others = append(r.Others, other.Others...)
	r.Skips = append(r.Skips, other.Skips...)
	r.Ignored = append(r.Ignored, other.Ignored...)
	r.Repositories = append(r.Repositories, other.Repositories...)
	r.Links = append(r.Links, other.Links...)
}

func (r *Result) sort() {
	slices.SortFunc(r.Sources, func(a, b projects.Source) int { return strings.Compare(a.Path, b.Path) })
	slices.SortFunc(r.Skips, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	for _, paths := range [][]string{r.ProjectFiles, r.Others, r.Ignored, r.Repositories, r.Links} {
		slices.Sort(paths)
	}
}

// Skip is a source file, project file or folder that is left out. A folder's path ends in "/".
type Skip struct {
	Path   string
	Reason Reason
	Cause  string // for Unreadable
}

type scanner struct {
	Input
	prefix           string // the root's
	allIgnored       bool   // git ignores the root itself
	exclude, include *config.Matcher
	unsaved          map[string]listing // by folder
}

// visit is a folder to be read.
type visit struct {
	path    string
	beside  listing
	ignores *ignores
	reason  Reason // why it is left out, but for what an include pattern matches
}

// finding is what one folder holds.
type finding struct {
	Result
	below []visit
}

// Scan walks the workspace, one depth at a time.
func Scan(ctx context.Context, in Input) (*Result, error) {
	s, err := newScanner(in)
	if err != nil {
		return nil, err
	}
	top := visit{path: ".", ignores: s.ignoresAbove()}
	// Whoever names such a root wants what is in it.
	if top.ignores.ignore(path.Clean(s.prefix), true) {
		top.ignores = nil
		s.allIgnored = true
	}
	all := new(Result)
	for level := []visit{top}; len(level) > 0; {
		findings, err := parallel.Map(ctx, in.Threads, level, s.read)
		if err != nil {
			return nil, err
		}
		level = nil
		for _, f := range findings {
			level = append(level, f.below...)
			all.add(f.Result)
		}
	}
	if len(all.Skips) > 0 && all.Skips[0].Path == "./" {
		return nil, fmt.Errorf("cannot read the root: %s", all.Skips[0].Cause)
	}
	all.sort()
	return all, nil
}

func newScanner(in Input) (s *scanner, err error) {
	s = &scanner{Input: in, prefix: in.Ledger.Root.Prefix, unsaved: map[string]listing{}}
	if s.exclude, err = config.Patterns(in.Exclude); err != nil {
		return nil, err
	}
	if s.include, err = config.Patterns(in.Include); err != nil {
		return nil, err
	}
	for _, file := range in.Unsaved {
		for kind := fs.FileMode(0); file != "."; file, kind = path.Dir(file), fs.ModeDir {
			s.unsaved[path.Dir(file)] = append(s.unsaved[path.Dir(file)], disk.Entry{Name: path.Base(file), Type: kind})
		}
	}
	return s, nil
}

func (s *scanner) list(folder string) (listing, error) {
	found, err := s.Ledger.List(folder)
	entries := listing(found)
	for _, entry := range s.unsaved[folder] {
		if at, exists := entries.find(entry.Name); !exists {
			entries, err = slices.Insert(entries, at, entry), nil
		}
	}
	return entries, err
}

func (s *scanner) read(v visit) (f finding) {
	entries, err := s.list(v.path)
	if err != nil {
		f.Skips = append(f.Skips, Skip{v.path + "/", cmp.Or(v.reason, Unreadable), err.Error()})
		return f
	}
	if v.path != "." && !s.admits(&f, &v, entries) {
		return f
	}
	v.ignores = s.ignoresOf(v, entries)
	if s.Only != "" {
		s.addOnly(&f, v, entries)
		return f
	}
	for _, entry := range entries {
		switch {
		case slices.Contains(versionControl, entry.Name):
		case entry.Type.IsDir():
			s.addFolder(&f, v, entry, entries)
		default:
			s.addFile(&f, v, entry)
		}
	}
	return f
}

// admits judges a folder by what it holds, and reports whether it has to be read.
func (s *scanner) admits(f *finding, v *visit, entries listing) bool {
	if entries.has(".git") {
		if tree, found := s.Ledger.Root.WorkTree(s.prefix + v.path); found && tree.IsLinked() {
			f.Skips = append(f.Skips, Skip{Path: v.path + "/", Reason: WorkTree})
			return false
		}
		f.Repositories = append(f.Repositories, v.path)
	}
	if v.reason == "" {
		v.reason = s.judge(v.path, true, nil, judgeByContent(path.Base(v.path), entries, v.beside))
	}
	return s.enters(f, *v)
}

// enters reports whether a folder has to be read, and accounts for it if not.
func (s *scanner) enters(f *finding, v visit) bool {
	switch {
	case v.reason == "", s.isTrackedDespite(v.reason, v.path, v.ignores):
		return true
	case v.reason != Excluded && s.mayIncludeBelow(v.path):
		return true
	}
	f.Skips = append(f.Skips, Skip{Path: v.path + "/", Reason: v.reason})
	return false
}

func (s *scanner) addFolder(f *finding, parent visit, entry disk.Entry, beside listing) {
	v := visit{path: disk.Join(parent.path, entry.Name), beside: beside, ignores: parent.ignores}
	v.reason = s.judge(v.path, !entry.Link, v.ignores, cmp.Or(parent.reason, judgeByName(entry.Name, beside)))
	switch {
	case entry.Outside:
		f.Skips = append(f.Skips, Skip{Path: v.path + "/", Reason: cmp.Or(v.reason, Outside)})
	case entry.Link:
		f.Skips = append(f.Skips, Skip{Path: v.path + "/", Reason: cmp.Or(v.reason, FolderLink)})
	case s.enters(f, v):
		f.below = append(f.below, v)
	}
}

func (s *scanner) addFile(f *finding, v visit, entry disk.Entry) {
	file := disk.Join(v.path, entry.Name)
	language, isProjectFile := LanguageOf(file), projects.IsProjectFile(entry.Name)
	skip := Skip{Path: file, Reason: s.judge(file, false, v.ignores, v.reason)}
	switch {
	case skip.Reason != "":
	case entry.Outside:
		skip.Reason = Outside
	case !entry.Type.IsRegular():
		skip.Reason, skip.Cause = Unreadable, disk.ErrNotRegular.Error()
	case !utf8.ValidString(file):
		skip = Skip{strings.ToValidUTF8(file, "\uFFFD"), Unreadable, "its path is not valid UTF-8"}
	}
	if skip.Reason != "" {
		if language != tree.NoLanguage || isProjectFile {
			f.Skips = append(f.Skips, skip)
		}
		return
	}
	s.describe(f, v, entry)
	if isProjectFile {
		f.ProjectFiles = append(f.ProjectFiles, file)
	}
	if language = s.identify(file); language != tree.NoLanguage {
		f.Sources = append(f.Sources, projects.Source{Path: file, Language: language})
	} else if !isProjectFile {
		f.Others = append(f.Others, file)
	}
}

// describe notes what is unusual about a file that is taken.
func (s *scanner) describe(f *finding, v visit, entry disk.Entry) {
	file := disk.Join(v.path, entry.Name)
	mayBeIgnored := s.Only != "" || len(s.Include) > 0
	if s.allIgnored || mayBeIgnored && v.ignores.ignore(s.prefix+file, false) {
		f.Ignored = append(f.Ignored, file)
	}
	if entry.Link {
		f.Links = append(f.Links, file)
	}
}

// addOnly takes one file whatever the rules say, and leaves it its neighbours to include.
func (s *scanner) addOnly(f *finding, v visit, entries listing) {
	for _, entry := range entries {
		switch {
		case entry.Name == s.Only:
			f.Sources = append(f.Sources, projects.Source{Path: entry.Name, Language: s.identify(entry.Name)})
		case entry.Type.IsRegular() && !entry.Outside:
			f.Others = append(f.Others, entry.Name)
		default:
			continue
		}
		s.describe(f, v, entry)
	}
}

// identify returns the language of a file, looking inside one whose name does not settle that.
func (s *scanner) identify(file string) tree.Language {
	if !NeedsLook(file) {
		return LanguageOf(file)
	}
	head, _ := s.Ledger.Head(file)
	return Identify(file, head)
}
