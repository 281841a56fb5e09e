package change

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// FromDiff reads a unified diff, which the workspace may already hold or not.
func FromDiff(state *index.State, diff string) (Edits, error) {
	files, err := parse(diff)
	if err != nil {
		return Edits{}, err
	}
	place := placement(state, files)
	p := patcher{state: state}
	for _, file := range files {
		file.OldName, file.NewName = place(file.OldName), place(file.NewName)
	}
	edits, unapplied := p.patch(files, true)
	if unapplied == "" {
		return edits, nil
	}
	edits, misfit := p.patch(files, false)
	if misfit == "" {
		return edits, nil
	}
	return Edits{}, fmt.Errorf("%w: the diff fits %s neither as it is nor as it was: make it again from this workspace", ErrUnreadable, unapplied)
}

// parse takes a diff in UTF-16 or with CRLF too, as Windows' shells save one.
func parse(diff string) ([]*gitdiff.File, error) {
	if decoded, encoding, err := text.Decode([]byte(diff), text.Hints{}); err == nil && (encoding.BOM || encoding.Name == text.UTF16LE) {
		diff = decoded
	}
	diff = strings.ReplaceAll(diff, "\r\n", "\n")
	if !strings.HasSuffix(diff, "\n") {
		diff += "\n"
	}
	files, _, err := gitdiff.Parse(strings.NewReader(diff))
	if err != nil {
		return nil, fmt.Errorf("%w: the diff is malformed: %s", ErrUnreadable, strings.TrimPrefix(err.Error(), "gitdiff: "))
	}
	if len(files) == 0 && strings.TrimSpace(diff) != "" {
		return nil, fmt.Errorf("%w: this is not a unified diff: make one with git diff or diff -u, without colour", ErrUnreadable)
	}
	return files, nil
}

// outside marks the names that lie beyond the root.
const outside = "../"

// placement returns how a diff's names become the workspace's. They may begin with a/ or b/,
// and at the top of a repository that holds the root. The reading under which most of them exist wins.
func placement(state *index.State, files []*gitdiff.File) func(name string) string {
	var best func(string) string
	most := -1
	for _, prefix := range []string{repositoryPrefix(state.Layout.Root.Path), ""} {
		for _, dropsFolder := range []bool{false, true} {
			place := func(name string) string {
				if relative, inside := state.Layout.Root.Relative(name); name == "" || inside {
					return relative
				}
				if _, rest, found := strings.Cut(name, "/"); found && dropsFolder {
					name = rest
				}
				if inner, inside := strings.CutPrefix(path.Clean(name), prefix); inside && filepath.IsLocal(inner) {
					return inner
				}
				return outside + name
			}
			found := 0
			for _, file := range files {
				if name := place(cmp.Or(file.NewName, file.OldName)); !strings.HasPrefix(name, outside) && exists(state, name) {
					found += 2
				} else if !strings.HasPrefix(name, outside) && exists(state, path.Dir(name)) && (!dropsFolder || hasSidePrefix(file)) {
					found++
				}
			}
			if found > most {
				best, most = place, found
			}
		}
	}
	return best
}

func hasSidePrefix(file *gitdiff.File) bool {
	return strings.HasPrefix(file.OldName, "a/") || strings.HasPrefix(file.NewName, "b/")
}

// repositoryPrefix returns the path from the top of the repository to the root, ending in a slash, or "".
func repositoryPrefix(root string) (prefix string) {
	for folder := root; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return prefix
		}
		prefix = filepath.Base(folder) + "/" + prefix
	}
	return ""
}

type patcher struct {
	state *index.State
	texts map[string]string // the other side, so far
}

// patch applies a diff, or takes it back. It returns the path of the first file that does not fit, or "".
func (p *patcher) patch(files []*gitdiff.File, backward bool) (edits Edits, misfit string) {
	p.texts, files = map[string]string{}, slices.Clone(files)
	if backward {
		slices.Reverse(files)
	}
	opaque := map[string]bool{}
	for _, file := range files {
		from, to := file.OldName, file.NewName
		if backward {
			from, to = to, from
		}
		name := cmp.Or(from, to)
		switch {
		case strings.HasPrefix(name, outside):
			edits.Others = append(edits.Others, strings.TrimPrefix(name, outside))
		case !isSource(p.state, name):
			edits.Others = append(edits.Others, name)
		case file.IsBinary:
			p.texts[name], opaque[name] = p.text(name), true
		case !p.patchFile(file, from, to, backward):
			return Edits{}, name
		}
	}
	for name, other := range p.texts {
		edit := Edit{Path: name, After: other, Opaque: opaque[name]}
		if edit.Before, _ = textOf(p.state, name); backward {
			edit.Before, edit.After = edit.After, edit.Before
		}
		edits.Sources = append(edits.Sources, edit)
	}
	edits.Others = slices.Compact(slices.Sorted(slices.Values(edits.Others)))
	return edits, ""
}

func (p *patcher) text(name string) string {
	content, known := p.texts[name]
	if !known {
		content, _ = textOf(p.state, name)
	}
	return content
}

func (p *patcher) patchFile(file *gitdiff.File, from, to string, backward bool) bool {
	if _, known := p.texts[from]; from != "" && !known && p.state.File(from) == nil || from == "" && p.text(to) != "" {
		return false
	}
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(p.text(from), "\r\n", "\n")))
	var patched []string
	done := 0
	for _, hunk := range file.TextFragments {
		old, now, line := p.sides(hunk, cmp.Or(from, to), backward)
		at := locate(lines, old, max(line, done), done)
		if at < 0 {
			return false
		}
		patched, done = append(append(patched, lines[done:at]...), now...), at+len(old)
	}
	if from != "" && (!file.IsCopy || backward) {
		p.texts[from] = ""
	}
	if to != "" && !strings.HasPrefix(to, outside) && (!file.IsCopy || !backward) {
		p.texts[to] = strings.Join(append(patched, lines[done:]...), "")
	}
	return true
}

// sides returns the lines that a hunk expects and those that it leaves, and the index at which it expects them.
func (p *patcher) sides(hunk *gitdiff.TextFragment, name string, backward bool) (old, now []string, at int) {
	for _, line := range hunk.Lines {
		content := strings.TrimPrefix(line.Line, "\uFEFF")
		if !utf8.ValidString(content) {
			hints := p.state.Layout.Hints(name)
			if f := p.state.File(name); f != nil && !text.IsUnicode(f.Encoding) {
				hints.Legacy = func() string { return f.Encoding }
			}
			content, _, _ = text.Decode([]byte(content), hints)
		}
		if line.Old() {
			old = append(old, content)
		}
		if line.New() {
			now = append(now, content)
		}
	}
	if at = int(hunk.OldPosition); backward {
		old, now, at = now, old, int(hunk.NewPosition)
	}
	// A hunk with no lines on a side names the line before it.
	return old, now, at - min(len(old), 1)
}

// locate finds some lines nearest to where they are expected, but not before first. It returns -1 if they are nowhere.
func locate(lines, wanted []string, expected, first int) int {
	expected = min(expected, len(lines))
	for distance := range len(lines) + 1 {
		for _, at := range [...]int{expected + distance, expected - distance} {
			if at >= first && at+len(wanted) <= len(lines) && slices.EqualFunc(lines[at:at+len(wanted)], wanted, sameLine) {
				return at
			}
		}
	}
	return -1
}

func sameLine(a, b string) bool { return strings.TrimRight(a, "\r\n") == strings.TrimRight(b, "\r\n") }
