package patch

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Diff returns a unified diff of one file, which "git apply" and "patch --binary -p1" accept in the root.
// It has no "diff --git" line: with one, git would take the path from the top of the repository,
// which the root may not be.
func Diff(path string, before, after []byte) []byte {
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
