package change

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/executable"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// git reads a repository's objects. It never lets git look at the working tree or make a diff,
// for that is when git runs the filters, monitors and drivers that a repository's configuration names.
type git struct{ program, root string }

// offline keeps a partial clone from fetching, which would run its transport's programs.
var offline = []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"}

func (g git) run(ctx context.Context, input string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, g.program, append([]string{"--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	var complaint bytes.Buffer
	command.Dir, command.Env, command.Stdin, command.Stderr = g.root, append(os.Environ(), offline...), strings.NewReader(input), &complaint
	output, err := command.Output()
	if err == nil || ctx.Err() != nil {
		return output, ctx.Err()
	}
	if line, _, _ := strings.Cut(strings.TrimPrefix(complaint.String(), "fatal: "), "\n"); line != "" {
		err = errors.New(strings.ReplaceAll(line, g.root, "."))
	}
	return nil, fmt.Errorf("%w: git says: %w", ErrUnreadable, err)
}

// blob is a file of a revision.
type blob struct{ path, id string }

// Since returns how the workspace differs from a revision, files that git does not track included.
func Since(ctx context.Context, state *index.State, revision string) (Edits, error) {
	g := git{root: state.Layout.Root.Path}
	var found bool
	if g.program, found = executable.Find(g.root, executable.SearchPath(g.root), "git"); !found {
		return Edits{}, fmt.Errorf("%w: git is not installed: name the symbols that changed, or give a diff", ErrUnreadable)
	}
	blobs, unseen, err := g.list(ctx, revision)
	if err != nil {
		return Edits{}, err
	}
	differs, err := parallel.Map(ctx, state.Layout.Threads(), blobs, func(b blob) bool { return !isUnseen(unseen, b.path) && mayDiffer(state, b) })
	if err != nil {
		return Edits{}, err
	}
	tracked := map[string]bool{}
	var suspects []blob
	for i, b := range blobs {
		if tracked[b.path] = true; differs[i] {
			suspects = append(suspects, b)
		}
	}
	edits, err := g.compare(ctx, state, suspects)
	for _, f := range state.Files {
		if !tracked[f.Path] && !isUnseen(unseen, f.Path) {
			edits.Sources = append(edits.Sources, Edit{Path: f.Path, After: f.Text()})
		}
	}
	return edits, err
}

// list returns a revision's files below the root, and the paths whose content is not this repository's to tell:
// submodules, links, and what a sparse checkout leaves out.
func (g git) list(ctx context.Context, revision string) (blobs []blob, unseen map[string]bool, err error) {
	if _, err := g.run(ctx, "", "rev-parse", "--git-dir"); err != nil && strings.Contains(err.Error(), "not a git repository") {
		return nil, nil, fmt.Errorf("%w: the root is not in a git repository: name the symbols that changed, or give a diff", ErrUnreadable)
	} else if err != nil {
		return nil, nil, err
	}
	// The revision goes in as data, so that it cannot be an option.
	answer, err := g.run(ctx, revision+"^{tree}\n", "cat-file", "--batch-check")
	fields := strings.Fields(string(answer))
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	if err != nil || len(fields) != 3 || fields[1] != "tree" || strings.ContainsAny(revision, "\r\n") {
		return nil, nil, fmt.Errorf("%w: git knows no revision %q: give a branch, a tag or a commit", ErrUnreadable, revision)
	}
	listing, err := g.run(ctx, "", "ls-tree", "-r", "-z", fields[0])
	if err != nil {
		return nil, nil, err
	}
	unseen = map[string]bool{}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		head, path, _ := strings.Cut(entry, "\t")
		if parts := strings.Fields(head); len(parts) == 3 && strings.HasPrefix(parts[0], "100") {
			blobs = append(blobs, blob{path, parts[2]})
		} else {
			unseen[path] = true
		}
	}
	listing, err = g.run(ctx, "", "ls-files", "-t", "-z")
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		if path, skipped := strings.CutPrefix(entry, "S "); skipped {
			unseen[path] = true
		}
	}
	return blobs, unseen, err
}

func isUnseen(unseen map[string]bool, path string) bool {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if unseen[path[:end]] {
			return true
		}
	}
	return false
}

func exists(state *index.State, path string) bool {
	return state.Layout.Root.Stamp(path) != disk.Stamp{}
}

// mayDiffer hashes a file as git does. Line ends can make an unchanged file differ.
func mayDiffer(state *index.State, b blob) bool {
	if f := state.File(b.path); f != nil && f.Encoding == text.UTF8 {
		return !b.holds([]byte(f.Text()))
	}
	data, err := state.Layout.Root.Read(b.path, layout.MaxSourceSize)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !b.holds(data)
}

func (b blob) holds(data []byte) bool {
	h := sha1.New()
	if len(b.id) == hex.EncodedLen(sha256.Size) {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", len(data))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil)) == b.id
}

func (g git) compare(ctx context.Context, state *index.State, suspects []blob) (edits Edits, err error) {
	const filesAtOnce = 200
	for batch := range slices.Chunk(suspects, filesAtOnce) {
		var ids strings.Builder
		for _, b := range batch {
			ids.WriteString(b.id + "\n")
		}
		output, err := g.run(ctx, ids.String(), "cat-file", "--batch")
		if err != nil {
			return edits, err
		}
		for _, b := range batch {
			header, rest, _ := bytes.Cut(output, []byte("\n"))
			size, err := strconv.Atoi(string(header[bytes.LastIndexByte(header, ' ')+1:]))
			if err != nil || size >= len(rest) {
				return edits, fmt.Errorf("%w: the repository lacks the earlier text of %s", ErrUnreadable, b.path)
			}
			if err := edits.add(state, b.path, rest[:size]); err != nil {
				return edits, err
			}
			output = rest[size+1:]
		}
	}
	return edits, nil
}

// add records a file whose earlier content was old, unless only its encoding or line ends differ.
func (e *Edits) add(state *index.State, path string, old []byte) error {
	if bytes.HasPrefix(old, []byte("version https://git-lfs.")) {
		return nil
	}
	if !isSource(state, path) {
		now, err := state.Layout.Root.Read(path, layout.MaxSourceSize)
		if err != nil || text.WithLF(string(now)) != text.WithLF(string(old)) {
			e.Others = append(e.Others, path)
		}
		return nil
	}
	after, err := textOf(state, path)
	if before, _, undecodable := text.Decode(old, state.Layout.Hints(path)); undecodable != nil || text.WithLF(before) != text.WithLF(after) {
		e.Sources = append(e.Sources, Edit{Path: path, Before: before, After: after})
	}
	return err
}
