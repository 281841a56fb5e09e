package change

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/git"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Since returns how the workspace differs from a revision, files that git does not track included.
func Since(ctx context.Context, state *index.State, revision string) (Edits, error) {
	s := &survey{state: state, known: map[string]bool{}}
	err := s.compareAll(ctx, revision)
	switch {
	case ctx.Err() != nil:
		return Edits{}, ctx.Err()
	case errors.Is(err, git.ErrMissing):
		return Edits{}, fmt.Errorf("%w: %w", ErrUnreadable, noHistory{err})
	case errors.Is(err, index.ErrOutdated):
		return Edits{}, err
	case err != nil:
		return Edits{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	s.addNewFiles()
	return s.edits.completed(state), nil
}

// ErrNoHistory says that there is no revision at all to compare with.
var ErrNoHistory = errors.New("there is no history")

// noHistory is a cause of ErrNoHistory.
type noHistory struct{ error }

func (noHistory) Is(target error) bool { return target == ErrNoHistory }

// survey is the comparison of the workspace with a revision.
type survey struct {
	state *index.State
	edits Edits
	known map[string]bool // the files that were compared, and with a final "/" the submodules that cannot be
}

func (s *survey) compareAll(ctx context.Context, revision string) error {
	root := s.state.Layout.Root.Real()
	workTree, found := git.Around(root)
	if !found {
		return noHistory{errors.New("the root is not in a git repository")}
	}
	main := checkout{WorkTree: workTree, above: wayDown(workTree.Top, root)}
	compared, err := s.compareCheckout(ctx, main, revision)
	if err != nil || compared {
		return err
	}
	if revision == "HEAD" {
		return noHistory{errors.New("the repository has no commit yet")}
	}
	return fmt.Errorf("git knows no revision %q: give a branch, a tag or a commit", revision)
}

// wayDown returns the path from a folder to one inside it: "" or ending in "/".
func wayDown(outer, inner string) string {
	way, err := filepath.Rel(outer, inner)
	if err != nil || way == "." || !filepath.IsLocal(way) {
		return ""
	}
	return filepath.ToSlash(way) + "/"
}

// compareCheckout reports false if the repository lacks the revision.
func (s *survey) compareCheckout(ctx context.Context, c checkout, revision string) (bool, error) {
	tree, err := c.treeOf(ctx, revision)
	if tree == "" {
		return false, err
	}
	var staged staging
	var reading errgroup.Group
	reading.Go(func() (err error) {
		staged, err = c.staging(ctx)
		return err
	})
	entries, err := c.entries(ctx, tree)
	if err := cmp.Or(err, reading.Wait()); err != nil {
		return false, err
	}
	var files []entry
	submodules := map[string]string{}
	for _, e := range entries {
		absent, isSparse := staged.sparse[e.path]
		switch {
		case e.mode == submoduleMode:
			submodules[e.path] = e.id
			continue
		case s.known[e.path]:
		case isSparse && !exists(s.state, e.path):
			s.unmappedIf(absent != e.id, e.path)
		case e.mode == linkMode:
			s.compareLink(e)
		default:
			files = append(files, e)
		}
		s.known[e.path] = true
	}
	files = slices.DeleteFunc(files, func(e entry) bool { return staged.proves(e, s.state.StampOf(e.path)) })
	if err := s.compareFiles(ctx, c, tree, files); err != nil {
		return false, err
	}
	return true, s.compareNested(ctx, c, submodules, staged.submodules)
}

func (s *survey) unmappedIf(changed bool, path string) {
	if changed {
		s.edits.Others = append(s.edits.Others, path)
	}
}

// compareNested compares each submodule with the commit that the revision has for it,
// and any other repository in the checkout with its own HEAD.
func (s *survey) compareNested(ctx context.Context, c checkout, before, now map[string]string) error {
	folders := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(now)), s.clonesIn(c))
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		workTree, present := git.Inside(s.state.Layout.Root.Real(), folder)
		if !present {
			s.unmappedIf(before[folder] != now[folder], folder)
			continue
		}
		if before[folder] == "" && now[folder] != "" {
			continue // all its files are new
		}
		nested := checkout{WorkTree: workTree, below: folder + "/"}
		compared, err := s.compareCheckout(ctx, nested, cmp.Or(before[folder], "HEAD"))
		if ctx.Err() != nil || errors.Is(err, index.ErrOutdated) {
			return err
		}
		if !compared && before[folder] != "" {
			s.known[folder+"/"] = true
			s.unmappedIf(true, folder)
		}
	}
	return nil
}

// clonesIn returns the repositories that lie in a checkout, and in no other between.
func (s *survey) clonesIn(c checkout) (folders []string) {
	for _, folder := range s.state.Layout.Repositories() {
		isInside := func(outer string) bool { return strings.HasPrefix(folder, outer+"/") }
		if strings.HasPrefix(folder, c.below) && !slices.ContainsFunc(folders, isInside) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// compareLink notices a link that leads elsewhere now. An edit behind a link is found at its target.
func (s *survey) compareLink(e entry) {
	native := filepath.Join(s.state.Layout.Root.Real(), e.path)
	target, err := os.Readlink(native)
	if err != nil {
		// Where links cannot be made, git writes the target into a plain file.
		data, _ := s.state.Layout.Root.Read(e.path, disk.MaxSmallFile)
		target = string(data)
	}
	if !e.holds([]byte(filepath.ToSlash(target))) {
		s.addUnknown(e.path)
	}
}

// addUnknown records a file that has changed, and whose earlier text cannot be had.
func (s *survey) addUnknown(path string) {
	s.unmappedIf(true, path)
	if f := s.state.File(path); f != nil {
		s.edits.Sources = append(s.edits.Sources, Edit{Path: path, Before: f.Text(), After: f.Text(), Opaque: true})
	}
}

func (s *survey) compareFiles(ctx context.Context, c checkout, tree string, files []entry) error {
	const filesAtOnce = 200
	differs, err := parallel.Map(ctx, s.state.Layout.Threads(), files, s.mayDiffer)
	if err != nil || !slices.Contains(differs, true) {
		return err
	}
	lacking, err := c.lacking(ctx, tree)
	if err != nil {
		return err
	}
	var suspects []entry
	for i, file := range files {
		if differs[i] && lacking[file.id] {
			s.addUnknown(file.path)
		} else if differs[i] {
			suspects = append(suspects, file)
		}
	}
	for batch := range slices.Chunk(suspects, filesAtOnce) {
		blobs, err := c.blobs(ctx, batch)
		for i := 0; err == nil && i < len(blobs); i++ {
			err = s.compareBlob(blobs[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mayDiffer compares bytes. Line ends and attributes can make an unchanged file differ.
func (s *survey) mayDiffer(e entry) bool {
	if f := s.state.File(e.path); f != nil && f.Encoding == text.UTF8 {
		return !e.holds([]byte(f.Text()))
	}
	data, err := s.state.Layout.Root.Read(e.path, layout.MaxSourceSize)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !e.holds(data)
}

var (
	lfsPointer = regexp.MustCompile(`\Aversion https://git-lfs\.[^\n]*\n(?:[^\n]*\n)*?oid sha256:(\w+)`)
	expandedID = regexp.MustCompile(`\$Id:[^$\n]*\$`)
)

// compareBlob records a file whose earlier content was old, unless only the way in which it is stored differs.
func (s *survey) compareBlob(old blob) error {
	path := old.path
	now, readErr := s.state.Layout.Root.Read(path, layout.MaxSourceSize)
	if pointer := lfsPointer.FindSubmatch(old.data); pointer != nil {
		if digest := sha256.Sum256(now); hex.EncodeToString(digest[:]) != string(pointer[1]) {
			s.addUnknown(path)
		}
		return nil
	}
	if old.encoding != "" {
		if encoded, err := (text.Encoding{Name: old.encoding}).Encode(string(old.data)); err == nil {
			old.data = encoded
		}
	}
	hints := s.state.Layout.Hints(path)
	before, _, undecodable := text.Decode(old.data, hints)
	after, _, _ := text.Decode(now, hints)
	isCode := isSource(s.state, path)
	var err error
	if isCode {
		after, err = textOf(s.state, path)
	}
	switch {
	case undecodable == nil && readErr == nil && old.stored(before) == old.stored(after):
	case isCode:
		s.edits.Sources = append(s.edits.Sources, Edit{Path: path, Before: before, After: after})
	default:
		s.unmappedIf(true, path)
	}
	return err
}

// stored returns a text without what checking it out may have changed.
func (b blob) stored(content string) string {
	if b.ident {
		content = expandedID.ReplaceAllLiteralString(content, "$Id$")
	}
	return text.WithLF(content)
}

// addNewFiles records what no revision had. A file that git ignores has no history, and so no change.
func (s *survey) addNewFiles() {
	l := s.state.Layout
	for _, f := range s.state.Files {
		if s.isNew(f.Path) {
			s.edits.Sources = append(s.edits.Sources, Edit{Path: f.Path, After: f.Text()})
		}
	}
	others := slices.Concat(l.ProjectFiles(), l.Others, l.Unselected)
	for _, f := range s.state.Refused {
		others = append(others, f.Path)
	}
	for _, path := range others {
		s.unmappedIf(s.state.File(path) == nil && s.isNew(path), path)
	}
}

func (s *survey) isNew(path string) bool {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if s.known[path[:end]+"/"] {
			return false
		}
	}
	return !s.known[path] && !s.state.Layout.IsIgnored(path)
}
