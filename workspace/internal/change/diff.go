package change

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// FromDiff reads a unified diff, which the workspace may already hold or not.
func FromDiff(state *index.State, diff string) (Edits, error) {
	files, err := parse(diff)
	if err != nil {
		return Edits{}, err
	}
	place := placement(state, files).place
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
	return Edits{}, fmt.Errorf("%w: the diff fits %s neither as it is nor as it was: "+
		"make it again from this workspace", ErrUnreadable, unapplied)
}

// parse takes a diff in UTF-16 or with CRLF too, as Windows' shells save one.
func parse(diff string) ([]*gitdiff.File, error) {
	decoded, encoding, err := text.Decode([]byte(diff), text.Hints{})
	if err == nil && (encoding.BOM || encoding.Name == text.UTF16LE) {
		diff = decoded
	}
	diff = strings.ReplaceAll(diff, "\r\n", "\n")
	if !strings.HasSuffix(diff, "\n") {
		diff += "\n"
	}
	files, _, err := gitdiff.Parse(strings.NewReader(withPrefixes(diff)))
	if err != nil {
		why := strings.TrimPrefix(err.Error(), "gitdiff: ")
		return nil, fmt.Errorf("%w: the diff is malformed: %s", ErrUnreadable, why)
	}
	if len(files) == 0 && strings.TrimSpace(diff) != "" {
		return nil, fmt.Errorf("%w: this is not a unified diff: make one with git diff or diff -u, without colour",
			ErrUnreadable)
	}
	return files, nil
}

// withPrefixes gives a/ and b/ to the names in a diff that git made with diff.noprefix.
func withPrefixes(diff string) string {
	return gitHeader.ReplaceAllStringFunc(diff, func(header string) string {
		names, rest, _ := strings.Cut(strings.TrimPrefix(header, "diff --git "), "\n")
		old := names[:len(names)/2]
		if source := renamedFrom.FindStringSubmatch(rest); source != nil {
			old = source[1]
		} else if names != old+" "+old {
			return header
		}
		now, unprefixed := strings.CutPrefix(names, old+" ")
		if !unprefixed {
			return header
		}
		header = "diff --git " + prefixed("a/", old) + " " + prefixed("b/", now) + "\n"
		rest = strings.Replace(rest, "\n--- "+old, "\n--- "+prefixed("a/", old), 1)
		return header + strings.Replace(rest, "\n+++ "+now, "\n+++ "+prefixed("b/", now), 1)
	})
}

var (
	gitHeader = regexp.MustCompile(
		`(?m)^diff --git .*\n((old|new|deleted|copy|rename|(dis)?similarity|index|---|\+\+\+) .*\n)*`)
	renamedFrom = regexp.MustCompile(`(?m)^(?:rename|copy) from (.*)$`)
)

func prefixed(prefix, name string) string {
	if quoted, found := strings.CutPrefix(name, `"`); found {
		return `"` + prefix + quoted
	}
	return prefix + name
}

// outside marks the names that lie beyond the root.
const outside = "../"

// reading is a way to take a diff's names.
type reading struct {
	root        disk.Root
	dropsFolder bool   // they begin with a/ or b/
	above       string // they begin so far above the root
	below       string // or so far below it
}

func (r reading) place(name string) string {
	if relative, inside := r.root.Relative(name); name == "" || inside {
		return relative
	}
	if _, rest, found := strings.Cut(name, "/"); found && r.dropsFolder {
		name = rest
	}
	inner, inside := strings.CutPrefix(path.Clean(r.below+name), r.above)
	if inside && filepath.IsLocal(inner) {
		return inner
	}
	return outside + name
}

// placement returns how a diff's names become the workspace's. They may begin at the top of the repository,
// at the root or at the current folder. The reading under which most of them exist wins.
func placement(state *index.State, files []*gitdiff.File) (best reading) {
	root := state.Layout.Root
	starts := []reading{{above: root.Prefix}, {}}
	if folder, err := os.Getwd(); err == nil {
		if below, inside := root.Relative(folder); inside {
			starts = append(starts, reading{below: below + "/"})
		}
	}
	most := -1
	for _, r := range starts {
		r.root = root
		for _, r.dropsFolder = range []bool{false, true} {
			if fit := r.fit(state, files); fit > most {
				best, most = r, fit
			}
		}
	}
	return best
}

// fit counts two for each file that is there, and one for each whose folder is.
func (r reading) fit(state *index.State, files []*gitdiff.File) (fit int) {
	for _, file := range files {
		switch name := r.place(cmp.Or(file.NewName, file.OldName)); {
		case strings.HasPrefix(name, outside):
		case exists(state, name):
			fit += 2
		case exists(state, path.Dir(name)) && (!r.dropsFolder || hasSidePrefix(file)):
			fit++
		}
	}
	return fit
}

func hasSidePrefix(file *gitdiff.File) bool {
	return strings.HasPrefix(file.OldName, "a/") || strings.HasPrefix(file.NewName, "b/")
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
		edit.Before, _ = textOf(p.state, name)
		if backward {
			edit.Before, edit.After = edit.After, edit.Before
		}
		edits.Sources = append(edits.Sources, edit)
	}
	return edits.completed(p.state), ""
}

func (p *patcher) text(name string) string {
	content, known := p.texts[name]
	if !known {
		content, _ = textOf(p.state, name)
	}
	return content
}

func (p *patcher) patchFile(file *gitdiff.File, from, to string, backward bool) bool {
	_, known := p.texts[from]
	if from != "" && !known && p.state.File(from) == nil || from == "" && p.text(to) != "" {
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
		patched = append(append(patched, lines[done:at]...), now...)
		done = at + len(old)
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
	at = int(hunk.OldPosition)
	if backward {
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
			hasRoom := at >= first && at+len(wanted) <= len(lines)
			if hasRoom && slices.EqualFunc(lines[at:at+len(wanted)], wanted, sameLine) {
				return at
			}
		}
	}
	return -1
}

func sameLine(a, b string) bool { return strings.TrimRight(a, "\r\n") == strings.TrimRight(b, "\r\n") }
