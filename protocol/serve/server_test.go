package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

var sample, _ = filepath.Abs("../../testdata/sample")

func openSample(ctx context.Context, _ string) (*workspace.Workspace, error) {
	return workspace.Open(ctx, sample, workspace.Options{Cache: "off"})
}

// connect joins the SDK's client to a server.
func connect(t *testing.T, options Options) *sdk.ClientSession {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	go func() { out.CloseWithError(MCP(t.Context(), options, in, out)) }()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &sdk.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func expect(t *testing.T, session *sdk.ClientSession, name, arguments string, isError bool, want string) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	if text := result.Content[0].(*sdk.TextContent).Text; result.IsError != isError || !strings.Contains(text, want) {
		t.Errorf("%s %s: error %v, %q; want %q", name, arguments, result.IsError, text, want)
	}
}

func TestToolsAreListedBeforeTheIndexIsReadyAndCostLittle(t *testing.T) {
	ready := make(chan struct{})
	session := connect(t, Options{Root: sample, Folder: sample, Open: func(ctx context.Context, _ string) (*workspace.Workspace, error) {
		<-ready
		return openSample(ctx, "")
	}})
	listed, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	schemas, _ := json.Marshal(listed.Tools)
	cost := len(schemas) + len(session.InitializeResult().Instructions)
	t.Logf("%d characters", cost)
	if cost >= 6500 {
		t.Error("the schemas and instructions must stay under 6500")
	}
	close(ready)
	expect(t, session, "find", `{"query":"Ledger"}`, false, "ledger/src/lib.rs:11")
}

func TestBadCallsAreToolErrors(t *testing.T) {
	session := connect(t, Options{Root: sample, Folder: sample, Open: openSample})
	expect(t, session, "find", `{}`, true, "query is missing")
	expect(t, session, "find", `{"qurey":"a"}`, true, "did you mean query?")
	expect(t, session, "find", `{"query":"a","paths":"src"}`, true, "paths must be of type array")
	expect(t, session, "show", `{"target":"book","max_chars":10}`, true, "at least 256")
	expect(t, session, "show", `{"target":"score"}`, true, "ledger/src/risk.rs:6")
	expect(t, session, "guidelines", `{"operation":"apply"}`, true, "use detect, audit or patch")
	expect(t, session, "guidelines", `{"operation":"audit","write":true}`, true, `unknown argument "write"`)
	expect(t, session, "find", `{"query":"Ledger","path":"src"}`, true, "did you mean paths?")
	expect(t, session, "find", `{"query":"e"}`, false, "more: repeat with cursor=")
}

func TestAPanicIsAToolError(t *testing.T) {
	s := newServer(t.Context(), Options{Root: sample, Folder: sample, Open: openSample})
	answerless := render.Verb{Name: "faulty", Action: protocol.ActionFind}
	if text, err := s.call(t.Context(), answerless, nil); err == nil || !strings.Contains(text, "internal error in faulty") {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestToolsTakeTheUsualFiltersAndBudgets(t *testing.T) {
	session := connect(t, Options{Root: sample, Folder: sample, Open: openSample})
	expect(t, session, "show", `{"target":"score","paths":["ledger/"]}`, false, "score  ledger/src/risk.rs:6\n")
	expect(t, session, "trace", `{"relation":"references","target":"review/src/review/queue.py:7","max_chars":256.0}`,
		false, "more: repeat with cursor=")
	expect(t, session, "find", `{"query":"risk","tests":"only","max_items":1}`, false, "test")
}

func TestArgumentsThatAClientAddsAreIgnored(t *testing.T) {
	session := connect(t, Options{Root: sample, Folder: sample, Open: openSample})
	expect(t, session, "find", `{"query":"Ledger","wait_for_previous":true}`, false, "ledger/src/lib.rs:11")
	expect(t, session, "graph", `{"action":7,"toolCallId":"x"}`, false, "\nignored unknown arguments: action, toolCallId\n")
	expect(t, session, "guidelines_apply", `{"plan_id":"x","write":false,"wait_for_previous":true}`, true, `"write":true`)
	expect(t, session, "guidelines_apply", `{"plan_id":"x","write":true,"dry_run":true}`, true, `unknown argument "dry_run"`)
}

func TestABatchGetsOneLineWithAResponseForEachCall(t *testing.T) {
	const notice = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	call := func(id int, method string) string {
		const params = `{"name":"find","arguments":{"query":"Ledger"}}`
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
	}
	for _, test := range []struct{ members, want []string }{
		{[]string{notice}, nil},
		{[]string{call(2, "ping")}, []string{"2: 0"}},
		{[]string{"1", "[]"}, []string{"0: -32600", "0: -32600"}},
		{[]string{call(2, "ping"), call(2, "ping")}, []string{"0: -32600", "2: 0"}},
		{
			[]string{notice, call(2, "tools/call"), "{}", call(3, "no/such"), call(4, "ping")},
			[]string{"0: -32600", "2: 0", "3: -32601", "4: 0"},
		},
	} {
		in := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26"}}` +
			"\n[" + strings.Join(test.members, ",") + "]\n"
		var out strings.Builder
		options := Options{Root: sample, Folder: sample, Open: openSample}
		if err := MCP(t.Context(), options, strings.NewReader(in), &out); err != nil {
			t.Fatal(err)
		}
		var got []string
		for line := range strings.Lines(out.String()) {
			var batch []struct {
				ID    int
				Error struct{ Code int }
			}
			if json.Unmarshal([]byte(line), &batch) == nil {
				for _, response := range batch {
					got = append(got, fmt.Sprint(response.ID, ": ", response.Error.Code))
				}
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, test.want) || strings.Count(out.String(), "\n") != 1+min(1, len(got)) {
			t.Errorf("%s gives %v:\n%s", test.members, got, out.String())
		}
	}
}

func TestOnlyTheLastUsedWorkTreesStayOpen(t *testing.T) {
	opened := ""
	workspaces := newPool(t.Context(), "o", func(ctx context.Context, root string) (*workspace.Workspace, error) {
		opened += root
		return workspace.Open(ctx, t.TempDir(), workspace.Options{Cache: "off"})
	})
	for _, root := range "oabcadabo" {
		if _, err := workspaces.get(string(root)); err != nil {
			t.Fatal(err)
		}
	}
	if opened != "oabcdb" {
		t.Errorf("opened %s", opened)
	}
}

func TestBadLinesAreAnsweredAndSoAreCallsInFlightAtTheEnd(t *testing.T) {
	in := strings.Join([]string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		`{"jsonrpc":`, ``, `[]`, strings.Repeat(" ", 2<<20),
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`,
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"show","arguments":{"target":"Split"}}}`,
	}, "\r\n")
	var out strings.Builder
	if err := MCP(t.Context(), Options{Root: sample, Folder: sample, Open: openSample}, strings.NewReader(in), &out); err != nil {
		t.Fatal(err)
	}
	for want, count := range map[string]int{"\n": 5, "-32700": 1, "-32600": 2, `"id":2,"result"`: 1} {
		if strings.Count(out.String(), want) != count {
			t.Errorf("%q is not there %d times:\n%s", want, count, out.String())
		}
	}
}

func TestAWorkspaceThatCannotBeOpenedEndsTheServer(t *testing.T) {
	failure := errors.New("no such folder")
	silent, _ := io.Pipe()
	open := func(context.Context, string) (*workspace.Workspace, error) { return nil, failure }
	if err := MCP(t.Context(), Options{Root: sample, Folder: sample, Open: open}, silent, io.Discard); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
