package render_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/protocol"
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

// show takes the line to go on from in place of a cursor.
func show(desk *render.Desk, ctx context.Context, request protocol.AgentRequest) (string, error) {
	line, _ := strconv.Atoi(request.Cursor)
	return desk.Show(ctx, request, line)
}

func TestFollowingCutAnswersGivesEverythingOnceWithinTheBudget(t *testing.T) {
	hint := regexp.MustCompile(`repeat with (?:cursor|from_line)=(\w+)\n`)
	for _, test := range []struct {
		ask     func(*render.Desk, context.Context, protocol.AgentRequest) (string, error)
		request protocol.AgentRequest
		item    string
	}{
		{(*render.Desk).Find, protocol.AgentRequest{Query: "支払", MaxItems: 200}, "def 支払%d_"},
		{(*render.Desk).Trace, protocol.AgentRequest{Relation: "callers", Target: "支払0_", MaxItems: 200}, "支払%d_:"},
		{(*render.Desk).Outline, protocol.AgentRequest{FileID: "wide.py"}, " 支払%d_"},
		{show, protocol.AgentRequest{Target: "long"}, "'支払%d_"},
	} {
		for budget, count := range map[int]int{256: 30, 2000: 100, 40_000: 400} {
			ws := openWide(t, count)
			var all strings.Builder
			request := test.request
			request.MaxChars = budget
			err := render.Consult(t.Context(), ws, render.ToolCaller, func(desk *render.Desk) error {
				for {
					text, err := test.ask(desk, t.Context(), request)
					if utf8.RuneCountInString(text) > budget || len(text) >= 50_000 || strings.Contains(text, "\x1b") {
						return fmt.Errorf("not within the budget, or not plain: %q", text)
					}
					all.WriteString(text)
					next := hint.FindStringSubmatch(text)
					if next == nil {
						return err
					}
					request.Cursor = next[1]
				}
			})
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
