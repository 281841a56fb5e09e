package workspace_test

import (
	"slices"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

func TestNoProofRestsOnAGuessedEncoding(t *testing.T) {
	const callee = "void pay() {}\nvoid go() {\n"
	for name, c := range map[string]struct {
		source, settings string
		callers          int
		want             workspace.Resolution
	}{
		"Windows-1252": {source: "// caf\xe9\nauto s = \"caf\xe9\\n\"; pay(); }\n", callers: 1, want: workspace.Complete},
		// The second byte of this Shift-JIS character is a backslash, which would continue the comment.
		"guessed": {source: "// \x94\x5c\npay();\n}\n", want: workspace.SoundPartial},
		"named":   {source: "// \x94\x5c\npay();\n}\n", settings: `encoding = "shift_jis"`, callers: 1, want: workspace.Complete},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			write(root, "a.cpp", callee+c.source)
			write(root, ".mapper.toml", c.settings)
			v := viewOf(root)
			trace := must(v.Trace(ctx, idOf(v, "pay"), workspace.Callers, everything))
			if proven := trace.Items.Len() - trace.Undecided; proven != c.callers || trace.Resolution != c.want {
				t.Errorf("%d callers, %s; want %d, %s", proven, trace.Resolution, c.callers, c.want)
			}
			if reported := slices.Contains(problems(v), "guessed-encoding a.cpp"); reported != (c.settings == "") {
				t.Errorf("the problems are %v", problems(v))
			}
		})
	}
}
