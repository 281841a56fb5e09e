package render_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// openWide opens a file with many functions that call the first, and a long one, all in three-byte characters.
func openWide(t *testing.T, count int) *workspace.Workspace {
	var source strings.Builder
	for i := range count {
		fmt.Fprintf(&source, "def 支払%d_(%s=0): 支払0_()\n", i, strings.Repeat("金", 40))
	}
	source.WriteString("def long():\n")
	for i := range count {
		fmt.Fprintf(&source, "    x = '支払%d_ \x1b[2J ``` %s'\n", i, strings.Repeat("語", 60))
	}
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "wide.py"), []byte(source.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	ws, err := workspace.Open(t.Context(), root, workspace.Options{Cache: "off"})
	if err != nil {
		t.Fatal(err)
	}
	return ws
}

func verbNamed(name string) render.Verb {
	verbs := render.Verbs()
	return verbs[slices.IndexFunc(verbs, func(verb render.Verb) bool { return verb.Name == name })]
}

func TestFollowingCutAnswersGivesEverythingOnceWithinTheBudget(t *testing.T) {
	hint := regexp.MustCompile(`repeat with (?:cursor|from_line)=(\w+)\n`)
	for _, test := range []struct {
		verb, arguments, item string
	}{
		{"find", `{"query":"支払","max_items":200}`, "def 支払%d_"},
		{"trace", `{"relation":"callers","target":"支払0_","max_items":200}`, "支払%d_:"},
		{"outline", `{"path":"wide.py"}`, " 支払%d_"},
		{"show", `{"target":"long"}`, "'支払%d_"},
	} {
		for budget, count := range map[int]int{256: 30, 2000: 100, 40_000: 400} {
			ws := openWide(t, count)
			var all strings.Builder
			var args render.Arguments
			err := json.Unmarshal([]byte(test.arguments), &args)
			args.MaxChars = budget
			for err == nil {
				var text string
				text, err = verbNamed(test.verb).Answer(t.Context(), ws, render.Client{Folder: ws.Root()}, args)
				if utf8.RuneCountInString(text) > budget || len(text) >= 50_000 || strings.Contains(text, "\x1b") {
					err = fmt.Errorf("not within the budget, or not plain: %q", text)
				}
				all.WriteString(text)
				next := hint.FindStringSubmatch(text)
				if next == nil {
					break
				}
				if test.verb == "show" {
					args.FromLine, _ = strconv.Atoi(next[1])
				} else {
					args.Cursor = next[1]
				}
			}
			for i := 0; i < count && err == nil; i++ {
				if times := strings.Count(all.String(), fmt.Sprintf(test.item, i)); times != 1 {
					err = fmt.Errorf("item %d came %d times", i, times)
				}
			}
			if err != nil {
				t.Errorf("%q in %d characters: %v", test.item, budget, err)
			}
		}
	}
}
