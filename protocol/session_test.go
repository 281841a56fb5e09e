package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func TestEachFaultHasItsCodeAndSaysWhatToSend(t *testing.T) {
	c := newClient(t)
	for _, test := range []struct {
		code       protocol.Code
		line, hint string
	}{
		{"invalid_json", `{"action":`, "one JSON object"},
		{"invalid_json", `{"action":"open"} {}`, "one JSON object"},
		{"invalid_json", "{\"action\":\"find\",\"query\":\"caf\xe9\"}", "UTF-8"},
		{"invalid_json", strings.Repeat("[", 100_000), "depth"},
		{"invalid_request", `null`, "JSON object"},
		{"invalid_request", `["open"]`, "JSON object"},
		{"invalid_request", `{"action":"find","kinds":["klass"]}`, "did you mean class?"},
		{"invalid_request", `{"action":"find","tests":"never"}`, "include, exclude or only"},
		{"invalid_request", `{"action":"inspect","target":"a","target_id":"b"}`, "not both"},
		{"invalid_request", `{"action":"open","id":"` + strings.Repeat("x", 60_000) + `"}`, "1024 bytes"},
		{"unknown_field", `{"action":"find","qeury":"a"}`, "did you mean query?"},
		{"unknown_field", `{"Action":"open"}`, "did you mean action?"},
		{"missing_field", `{}`, "find"},
		{"missing_field", `{"action":"trace","target":"Ledger"}`, "callers"},
		{"invalid_type", `{"action":"find","query":1}`, "query must be a string"},
		{"invalid_type", `{"action":"find","languages":"rust"}`, "array of strings"},
		{"invalid_type", `{"action":"find","max_items":"5"}`, "whole number"},
		{"invalid_type", `{"action":"find","max_items":1.5}`, "whole number"},
		{"invalid_action", `{"action":"fnid"}`, "did you mean find?"},
		{"invalid_detail", `{"action":"inspect","detail":"source"}`, "body"},
		{"invalid_relation", `{"action":"trace","relation":"used-by"}`, "did you mean used_by?"},
		{"invalid_language", `{"action":"find","languages":["java"]}`, "python"},
		{"max_items_out_of_range", `{"action":"find","max_items":0}`, "1 to 200"},
		{"max_items_out_of_range", `{"action":"find","max_items":201}`, "1 to 200"},
		{"max_items_out_of_range", `{"action":"find","max_items":1e400}`, "1 to 200"},
		{"max_chars_out_of_range", `{"action":"find","max_chars":0}`, "256"},
		{"max_chars_out_of_range", `{"action":"find","max_chars":255}`, "256"},
		{"malformed_cursor", `{"action":"find","cursor":"12"}`, "next_cursor"},
		{"project_not_found", `{"action":"find","project_id":"project:0000000000000000"}`, "open"},
		{"project_not_found", `{"action":"focus","project_id":"ledger"}`, "open"},
		{"file_not_found", `{"action":"problems","file_id":"../lib.rs"}`, "root"},
		{"target_not_found", `{"action":"inspect","target_id":"symbol:0000000000000000"}`, "find"},
		{"target_not_found", `{"action":"inspect","target":"` + strings.Repeat("名", 200_000) + `"}`, "名"},
		{"ambiguous_target", `{"action":"trace","relation":"callers","target":"score"}`, "path:line"},
	} {
		if failure := c.refused(test.code, test.line); !strings.Contains(failure.Message, test.hint) {
			t.Errorf("%.100s: %q does not mention %q", test.line, failure.Message, test.hint)
		}
	}
}

func TestLenientInput(t *testing.T) {
	c := newClient(t)
	want := c.citations(`{"action":"find","query":"score","languages":["csharp"]}`)
	got := c.citations("\ufeff" + `{"action":"find","query":"score","languages":["C#"],"max_items":200.0,"max_chars":1e9,"cursor":null,"tests":""}`)
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEnvelopeRepeatsTheID(t *testing.T) {
	c := newClient(t)
	for line, want := range map[string]string{
		`{"id":12345678901234567890,"action":"inspect"}`: `{"schema":3,"id":12345678901234567890,"workspace_revision":"` + c.workspace.Latest().Revision() +
			`","focus":{"project_id":"","file_id":"","target_id":"","languages":[]},"result":{"items":[]},` +
			`"page":{"returned":0,"total":0,"truncated":false,"next_cursor":""},"context":{"chars":12,"approx_tokens":3}}`,
		`{"id":{"a": "<"},"action":1}`: `{"schema":3,"id":{"a":"<"},"error":{"code":"invalid_type","message":"action must be a string"}}`,
	} {
		if got := string(c.session.RequestJSON(t.Context(), []byte(line))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAMissSaysWhyItMissed(t *testing.T) {
	c := newClient(t)
	for request, words := range map[string]string{
		`{"action":"inspect","target_id":"Ledger"}`:                   "send a name as target",
		`{"action":"focus","target":"Ledger","languages":["python"]}`: "the filters leave it out",
		`{"action":"focus","target":"Ledgr","languages":["rust"]}`:    "nothing in the workspace is named",
	} {
		if message := c.refused("target_not_found", request).Message; !strings.Contains(message, words) {
			t.Errorf("%s gives %q", request, message)
		}
	}
}

func TestCandidatesKeepToTheBudget(t *testing.T) {
	c := newClient(t)
	if near := c.refused("target_not_found", `{"action":"inspect","target":"ReviewQeue"}`).Candidates; near[0].Name != "ReviewQueue" {
		t.Errorf("near names: %+v", near)
	}
	if choices := c.refused("ambiguous_target", `{"action":"inspect","target":"Model::score","max_items":1}`).Candidates; len(choices) != 2 {
		t.Errorf("max_items left %d of the 2 choices", len(choices))
	}
	brief := c.refused("ambiguous_target", `{"action":"inspect","target":"score","max_chars":256}`).Candidates
	if len(brief) != 1 || !brief[0].Truncated || brief[0].ID == "" || brief[0].Citation == "" {
		t.Errorf("choices in 256 characters: %+v", brief)
	}
}

func TestPagesYieldEveryItemOnce(t *testing.T) {
	var wide strings.Builder
	for i := range 90 {
		fmt.Fprintf(&wide, "def 支払%d(%s): 支払0()\n", i, strings.Repeat("金額=0, ", 2*i))
	}
	c := newClient(t, "wide.py", wide.String())
	for _, request := range []string{`{"action":"open"`, `{"action":"find"`, `{"action":"trace","relation":"callers","target":"支払0"`} {
		type identity struct {
			Name, Citation string
		}
		want := allPages[identity](c, request, 1_000_000)
		for _, budgets := range [][]int{{256}, {300, 700, 12_000}} {
			if diff := cmp.Diff(want, allPages[identity](c, request, budgets...)); diff != "" {
				t.Errorf("%s in %v characters: %s", request, budgets, diff)
			}
		}
	}
}

func TestALargeSummaryIsCutDown(t *testing.T) {
	long := strings.Repeat("n", 300)
	c := newClient(t, "big.py", strings.Repeat("import os\n", 3)+"def wide("+strings.Repeat("a=0, ", 200)+"):\n    '''"+
		strings.Repeat("文", 60_000)+"'''\ndef "+long+"(): pass\n")
	cut := itemsOf[workspace.Symbol](c, c.ask(`{"action":"find","query":"wide","max_chars":256}`))[0]
	if !cut.Truncated || cut.Name != "wide" || cut.Language != "python" || cut.Citation != "big.py:4" {
		t.Errorf("summary: %+v", cut)
	}
	around := itemsOf[protocol.SymbolContext](c, c.ask(`{"action":"inspect","detail":"context","target_id":%q,"max_chars":40000}`, cut.ID))[0]
	if !around.Truncated || len(around.Doc) < 40_000 || len(around.Imports) == 0 {
		t.Errorf("context: truncated %v, %d bytes of doc, imports %v", around.Truncated, len(around.Doc), around.Imports)
	}
	c.refused("max_chars_out_of_range", `{"action":"find","max_chars":256,"query":"`+long+`"}`)
}

func TestChunksJoinToTheExactText(t *testing.T) {
	body := "def long():\r\n" + strings.Repeat("    x = '支払い \\ \" \x1b \u2028 😀'\r\n", 300) + "    return '" + strings.Repeat("語", 20_000) + "'"
	c := newClient(t, "long.py", "\r\n"+body+"\r\n")
	for _, budgets := range [][]int{{40_000}, {12_000}, {256, 9000, 1000}} {
		var joined strings.Builder
		chunks := allPages[protocol.Chunk](c, `{"action":"inspect","detail":"body","target":"long"`, budgets...)
		for i, chunk := range chunks {
			line := 2 + strings.Count(joined.String(), "\n")
			if chunk.Chunk != i+1 || chunk.StartLine != line || len([]rune(chunk.Text)) > 6000 || chunk.Citation != "long.py:2" {
				t.Fatalf("%v: chunk %d is numbered %d, and begins on line %d, not %d", budgets, i+1, chunk.Chunk, chunk.StartLine, line)
			}
			joined.WriteString(chunk.Text)
		}
		if joined.String() != body || chunks[len(chunks)-1].Chunks != len(chunks) {
			t.Errorf("%v: %d chunks do not join to the body", budgets, len(chunks))
		}
	}
}

func TestCursors(t *testing.T) {
	c := newClient(t)
	all := c.citations(`{"action":"find","query":"score"}`)
	cursor := c.ask(`{"action":"find","query":"score","max_items":2}`).Page.NextCursor
	next := `{"action":"find","query":"score","cursor":"` + cursor + `"}`
	if rest := c.another().citations("%s", next); !slices.Equal(rest, all[2:]) {
		t.Errorf("another process goes on with %v, want %v", rest, all[2:])
	}
	c.refused("cursor_mismatch", strings.Replace(next, "score", "risk", 1))
	c.refused("malformed_cursor", strings.Replace(next, cursor, cursor[1:], 1))
	c.refused("malformed_cursor", strings.Replace(next, cursor, cursor[1:]+cursor[:1], 1))
	c.save("new.py", "def score(): pass\n")
	c.refused("stale_cursor", next)
}

func TestFindInheritsTheFocus(t *testing.T) {
	c := newClient(t)
	everywhere := c.citations(`{"action":"find","query":"score"}`)
	focus := c.ask(`{"action":"focus","target":"Ledger.book"}`).Focus
	if focus.ProjectID == "" || focus.FileID == "" || focus.TargetID == "" || !slices.Equal(focus.Languages, []workspace.Language{"rust"}) {
		t.Fatalf("focus: %+v", focus)
	}
	inRust := []string{"ledger/src/risk.rs:6", "ledger/src/risk.rs:3"}
	for filter, want := range map[string][]string{
		`"kinds":["function"]`:                               nil,
		`"file_id":"review/src/review/risk.py"`:              {"review/src/review/risk.py:6"},
		`"project_id":"` + focus.ProjectID + `"`:             inRust,
		`"languages":["rust"]`:                               inRust,
		`"languages":["python"]`:                             {"review/src/review/risk.py:6"},
		`"languages":["auto"]`:                               everywhere,
		`"paths":["review/"]`:                                {"review/src/review/risk.py:6"},
		`"languages":["rust"],"file_id":"ledger/src/lib.rs"`: nil,
	} {
		if got := c.citations(`{"action":"find","query":"score",%s}`, filter); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", filter, got, want)
		}
	}
	if got := c.citations(`{"action":"inspect"}`); !slices.Equal(got, []string{"ledger/src/lib.rs:17"}) {
		t.Errorf("inspect with no target: %v", got)
	}
	c.session = protocol.NewSession(c.workspace)
	if c.ask(`{"action":"trace","relation":"callers"}`).Page.Total != 0 {
		t.Error("the focus crossed to another session")
	}
}

func TestWhatKeepsAndClearsTheFocus(t *testing.T) {
	c := newClient(t)
	focused := func() bool { return c.ask(`{"action":"open"}`).Focus.TargetID != "" }
	c.ask(`{"action":"focus","languages":["rust","python"]}`)
	if kept := c.ask(`{"action":"focus","target":"Ledger.book"}`).Focus.Languages; len(kept) != 2 {
		t.Errorf("the target did not keep the languages: %v", kept)
	}
	c.refused("target_not_found", `{"action":"focus","target":"missing"}`)
	c.save("ledger/src/risk.rs", "pub fn score() {}\n")
	if !focused() {
		t.Error("a failed request, or a change to another file, cleared the focus")
	}
	c.ask(`{"action":"focus"}`)
	if focused() {
		t.Error("focus with no arguments did not clear it")
	}
	c.ask(`{"action":"focus","target":"ledger/src/risk.rs:1"}`)
	c.save("ledger/src/risk.rs", "pub fn score() { }\n")
	if focused() {
		t.Error("a change to the focused file did not clear it")
	}
	c.ask(`{"action":"focus","target":"ledger/src/risk.rs:1"}`)
	c.check(os.Remove(filepath.Join(c.root, "ledger/src/risk.rs")))
	if focused() {
		t.Error("the removal of the focused file did not clear it")
	}
}

func TestConcurrentAndCancelledRequests(t *testing.T) {
	c := newClient(t)
	var requests sync.WaitGroup
	for _, action := range slices.Repeat([]protocol.Action{"focus", "inspect", "trace", "find"}, 5) {
		requests.Go(func() {
			if _, err := c.session.Request(t.Context(), protocol.AgentRequest{Action: action, Target: "riskiest", Relation: "callees"}); err != nil {
				t.Error(err)
			}
		})
	}
	requests.Wait()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.session.Request(ctx, protocol.AgentRequest{Action: "open"}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled request gave %v", err)
	}
}

func TestListAndRequestTakeEachOthersCursors(t *testing.T) {
	c := newClient(t)
	request := protocol.AgentRequest{Action: protocol.ActionFind, Query: "risk", MaxItems: 1}
	all, err := protocol.List[workspace.Symbol](t.Context(), c.session, request, 100)
	c.check(err)
	if all.Total < 4 || len(all.Items) != all.Total {
		t.Fatalf("got %d of %d", len(all.Items), all.Total)
	}
	start := all
	start.Items = all.Items[:2]
	third := c.ask(`{"action":"find","query":"risk","max_items":1,"cursor":%q}`, start.Cursor())
	request.Cursor = third.Page.NextCursor
	rest, err := protocol.List[workspace.Symbol](t.Context(), c.session, request, 100)
	c.check(err)
	if itemsOf[workspace.Symbol](c, third)[0].ID != all.Items[2].ID || rest.Items[0].ID != all.Items[3].ID {
		t.Errorf("got %v, then %v", third.Result.Items, rest.Items[0])
	}
	request.Query = "other"
	_, err = protocol.List[workspace.Symbol](t.Context(), c.session, request, 100)
	if err == nil || protocol.ErrorOf(err).Code != protocol.CodeCursorMismatch {
		t.Errorf("a cursor of another request gives %v", err)
	}
}
