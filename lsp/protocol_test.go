package lsp_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/codinglanguage-mapper/mapper/lsp"
	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
)

// line is a server that is spoken to in raw frames.
type line struct {
	*testing.T
	in     *io.PipeWriter
	out    *bufio.Reader
	root   string
	served chan error
}

func dial(ctx context.Context, t *testing.T, options lsp.Options) line {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	options.Root = files{"a.py": "def f(): pass\nf()\n"}.save(t, t.TempDir())
	l := line{t, in, bufio.NewReader(out), options.Root, make(chan error, 1)}
	go func() { l.served <- lsp.Serve(ctx, serverIn, serverOut, options) }()
	t.Cleanup(func() { check(t, errors.Join(in.Close(), out.Close())) })
	return l
}

func frame(content string) string {
	return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(content), content)
}

func request(id, method, params string) string {
	return frame(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":%s}`, id, method, params))
}

var (
	initialize = request("1", "initialize", `{"capabilities":{}}`)
	shutdown   = frame(`{"jsonrpc":"2.0","id":9,"method":"shutdown"}`)
	exit       = frame(`{"jsonrpc":"2.0","method":"exit"}`)
)

func (l line) definition(id string, row, column int) string {
	return request(id, "textDocument/definition",
		fmt.Sprintf(`{"textDocument":{"uri":%q},"position":{"line":%d,"character":%d}}`, wire.URIOf(l.root)+"/a.py", row, column))
}

// exchange sends bytes, and gives the next response as "ID ok" or "ID CODE".
func (l line) exchange(sent string) string {
	l.Helper()
	go io.WriteString(l.in, sent) //nolint:errcheck // The server may answer before it has read all.
	var response struct {
		ID    any
		Error *jsonrpc2.Error
	}
	check(l.T, jsonrpc2.VSCodeObjectCodec{}.ReadObject(l.out, &response))
	if response.Error != nil {
		return fmt.Sprint(response.ID, " ", response.Error.Code)
	}
	return fmt.Sprint(response.ID, " ok")
}

func TestEachFaultGetsItsErrorAndTheServerGoesOn(t *testing.T) {
	l := dial(t.Context(), t, serverOptions())
	expect(t, "a request before initialize", l.exchange(l.definition("7", 1, 0)), "7 -32002")
	expect(t, "initialize", l.exchange(initialize), "1 ok")
	for _, c := range []struct{ name, sent, want string }{
		{"bad JSON", frame(`{"id":`), "<nil> -32700"},
		{"no header", "hello\r\n", "<nil> -32700"},
		{"JSON with no header", `{"id":1}` + "\n", "<nil> -32700"},
		{"no length", "Content-Type: text\r\n\r\n", "<nil> -32700"},
		{"a length that is no number", "Content-Length: many\r\n\r\n{}", "<nil> -32700"},
		{"a length above the limit", fmt.Sprintf("Content-Length: %d\r\n\r\n{}", wire.MaxMessageBytes+1), "<nil> -32600"},
		{"an empty object", frame(`{}`), "<nil> -32600"},
		{"null", frame(`null`), "<nil> -32600"},
		{"a batch", frame(`[]`), "<nil> -32600"},
		{"a fraction as the ID", l.definition("1.5", 1, 0), "<nil> -32600"},
		{"no method", frame(`{"id":2}`), "2 -32600"},
		{"initialize again", initialize, "1 -32600"},
		{"an unknown method", request("3", "textDocument/guess", "{}"), "3 -32601"},
		{"an unknown notification", frame(`{"method":"$/whatever"}`) + l.definition("4", 1, 0), "4 ok"},
		{"no params", frame(`{"id":4,"method":"textDocument/hover"}`), "4 -32602"},
		{"params of the wrong type", request("4", "textDocument/hover", `{"position":"here"}`), "4 -32602"},
		{"no document", request("4", "textDocument/hover", `{}`), "4 -32602"},
		{"a line past the end", l.definition("5", 3, 0), "5 -32602"},
		{"a negative column", l.definition("5", 0, -1), "5 -32602"},
		{"a column past the end", l.definition("5", 1, 99), "5 ok"},
		{"a negative ID", l.definition("-1", 1, 0), "-1 ok"},
		{"a header in another form", strings.Replace(strings.ReplaceAll(l.definition(`"x"`, 1, 0), "\r", ""), "Content-Length: ", "content-length:", 1), "x ok"},
		{"a counted newline", frame(fmt.Sprintf("%-512s\n", `{"id":6,"method":"workspace/symbol","params":{}}`)), "6 ok"},
	} {
		expect(t, c.name, l.exchange(c.sent), c.want)
		expect(t, "the request after "+c.name, l.exchange(l.definition("8", 1, 0)), "8 ok")
	}
	expect(t, "shutdown", l.exchange(shutdown), "9 ok")
	expect(t, "a request after shutdown", l.exchange(l.definition("10", 1, 0)), "10 -32600")
	fmt.Fprint(l.in, exit)
	check(t, <-l.served)
}

func TestAMessageAtTheLimitIsAnswered(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads 128 MiB")
	}
	l, message := dial(t.Context(), t, serverOptions()), `{"id":2,"method":"shutdown"}`
	l.exchange(initialize)
	expect(t, "the response", l.exchange(frame(message+strings.Repeat(" ", wire.MaxMessageBytes-len(message)))), "2 ok")
}

func TestHowASessionEnds(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(line, context.CancelFunc)
		want error
	}{
		"exit without shutdown": {func(l line, _ context.CancelFunc) { fmt.Fprint(l.in, exit) }, lsp.ErrNoShutdown},
		"the end of input":      {func(l line, _ context.CancelFunc) { l.in.Close() }, nil},
		"half a frame":          {func(l line, _ context.CancelFunc) { fmt.Fprint(l.in, exit[:30]); l.in.Close() }, nil},
		"a cancelled context":   {func(_ line, cancel context.CancelFunc) { cancel() }, context.Canceled},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		l := dial(ctx, t, serverOptions())
		l.exchange(initialize)
		c.end(l, cancel)
		if !errors.Is(<-l.served, c.want) {
			t.Errorf("%s does not give %v", name, c.want)
		}
		cancel()
	}
}

func TestTheServerAnswersAndCancelsWhileItIndexes(t *testing.T) {
	options, indexed := serverOptions(), make(chan struct{})
	options.Workspace.Progress = func(int, int) { <-indexed }
	l := dial(t.Context(), t, options)
	expect(t, "initialize", l.exchange(initialize), "1 ok")
	cancel := frame(`{"method":"$/cancelRequest","params":{"id":3}}`)
	expect(t, "the cancelled request", l.exchange(l.definition("2", 1, 0)+l.definition("3", 1, 0)+cancel), "3 -32800")
	close(indexed)
	expect(t, "the other", l.exchange(""), "2 ok")
}
