package format

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Patch returns a plan's Changes as a unified diff that "git apply" and "patch --binary -p1" accept in the root.
// It compares the files' own bytes, so it is valid UTF-8 only if they all are.
func (r *GuidelineReport) Patch() []byte {
	var patch []byte
	for _, change := range r.Changes {
		patch = append(patch, unifiedDiff(change.Path, change.Original, change.Content)...)
	}
	return patch
}

// Diff returns the change as a unified diff of the decoded text, for reading. It is valid UTF-8 whatever the Encoding.
func (c GuidelineChange) Diff() string {
	return strings.ToValidUTF8(string(unifiedDiff(c.Path, []byte(c.before), []byte(c.after))), "\uFFFD")
}

// unifiedDiff has no "diff --git" line: with one, git would take the path from the top of the repository, which the root may not be.
func unifiedDiff(path string, before, after []byte) []byte {
	_, body, _ := bytes.Cut(diff.Diff(label("a/"+path), before, label("b/"+path), after), []byte("\n"))
	return body
}

// label writes a path as git does: C-quoted if it has odd characters, and ended by a tab if it has a space.
func label(path string) string {
	var escaped strings.Builder
	for _, b := range []byte(path) {
		switch {
		case b == '"' || b == '\\':
			escaped.Write([]byte{'\\', b})
		case b < ' ' || b == 0x7f:
			fmt.Fprintf(&escaped, `\%03o`, b)
		default:
			escaped.WriteByte(b)
		}
	}
	switch {
	case escaped.String() != path:
		return `"` + escaped.String() + `"`
	case strings.Contains(path, " "):
		return path + "\t"
	}
	return path
}
