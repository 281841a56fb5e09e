package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func openSample(ctx context.Context) (*workspace.Workspace, error) {
	return workspace.Open(ctx, "../../testdata/sample", workspace.Options{Cache: "off"})
}

// connect joins the SDK's client to a server.
func connect(t *testing.T, options Options, tools []tool) *sdk.ClientSession {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	go func() { out.CloseWithError(serve(t.Context(), options, tools, in, out)) }()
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
	session := connect(t, Options{Open: func(ctx context.Context) (*workspace.Workspace, error) {
		<-ready
		return openSample(ctx)
	}}, tools())
	listed, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	schemas, _ := json.Marshal(listed.Tools)
	cost := len(schemas) + len(session.InitializeResult().Instructions)
	if t.Logf("%d characters", cost); cost >= 5000 {
		t.Error("the schemas and instructions must stay under 5000")
	}
	close(ready)
	expect(t, session, "find", `{"query":"Ledger"}`, false, "ledger/src/lib.rs:11")
}

func TestBadCallsAndPanicsAreToolErrors(t *testing.T) {
	faulty := tool{name: "faulty", run: func(context.Context, *render.Desk, arguments) (string, error) { panic("a bug") }}
	session := connect(t, Options{Open: openSample}, append(tools(), faulty))
	expect(t, session, "faulty", `{}`, true, "internal error in faulty: a bug")
	expect(t, session, "find", `{}`, true, "query is missing")
	expect(t, session, "find", `{"qurey":"a"}`, true, "did you mean query?")
	expect(t, session, "find", `{"query":"a","paths":"src"}`, true, "paths must be of type array")
	expect(t, session, "show", `{"target":"book","max_chars":10}`, true, "at least 256")
	expect(t, session, "show", `{"target":"score"}`, true, "ledger/src/risk.rs:6")
	expect(t, session, "guidelines", `{"operation":"apply"}`, true, "use detect, audit or patch")
	expect(t, session, "guidelines", `{"operation":"audit","write":true}`, true, `unknown argument "write"`)
	expect(t, session, "find", `{"query":"e"}`, false, "more: repeat with cursor=")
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
	if err := Serve(t.Context(), Options{Open: openSample}, strings.NewReader(in), &out); err != nil {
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
	open := func(context.Context) (*workspace.Workspace, error) { return nil, failure }
	if err := Serve(t.Context(), Options{Open: open}, silent, io.Discard); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
