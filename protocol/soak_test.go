package protocol_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/serve"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

var soakRequests = flag.Int("requests", 500, "the number of requests to each server in TestSoak")

// A dialect is how to talk to one server. In a request, NAME stands for some symbol.
type dialect struct {
	serve    func(c *client, in io.Reader, out io.Writer) error
	opening  []string
	requests []string
}

func (c *client) serverOptions() serve.Options {
	open := func(context.Context, string) (*workspace.Workspace, error) { return c.workspace, nil }
	return serve.Options{Root: c.workspace.Root(), Folder: c.workspace.Root(), Open: open}
}

func workerDialect() dialect {
	return dialect{
		serve: func(c *client, in io.Reader, out io.Writer) error {
			return serve.Worker(c.Context(), c.serverOptions(), in, out)
		},
		requests: []string{
			`{"action":"open"}`, `{"action":"problems"}`, `{"action":"find","query":"NAME"}`, `{"action":"focus","target":"NAME"}`,
			`{"action":"inspect","detail":"body"}`, `{"action":"inspect","detail":"implementations","target":"NAME"}`,
			`{"action":"trace","relation":"callers","target":"NAME"}`, `{"action":"trace","relation":"uses"}`, `{"action":NAME}`,
		},
	}
}

func mcpDialect() dialect {
	call := func(tool, arguments string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":SERIAL,"method":"tools/call","params":{"name":%q,"arguments":{%s}}}`, tool, arguments)
	}
	return dialect{
		serve: func(c *client, in io.Reader, out io.Writer) error {
			return serve.MCP(c.Context(), c.serverOptions(), in, out)
		},
		opening: []string{`{"jsonrpc":"2.0","id":"first","method":"initialize","params":{"protocolVersion":"2025-11-25"}}`},
		requests: []string{
			call("find", `"query":"NAME"`), call("show", `"target":"NAME"`), call("trace", `"relation":"references","target":"NAME"`),
			call("outline", `"path":"edited.py"`), call("NAME", ""), `NAME`,
		},
	}
}

// TestSoak sends mixed requests with edits in between. The first fifth fills the caches; then nothing may grow.
func TestSoak(t *testing.T) {
	for name, d := range map[string]dialect{"worker": workerDialect(), "mcp": mcpDialect()} {
		t.Run(name, func(t *testing.T) {
			c, random := newClient(t), rand.New(rand.NewPCG(1, 2))
			exchange := c.connect(d)
			names := []string{"Charge", "risk_score", "NeedsPin", "Ledger", "riskiest", "score", "edited", "missing"}
			var warm footprint
			for i := range *soakRequests {
				if i%20 == 0 {
					c.save("edited.py", fmt.Sprintf("def edited(): name%d()\ndef name%[1]d(): pass\n", i))
				}
				request := d.requests[random.IntN(len(d.requests))]
				answer := exchange(strings.NewReplacer("NAME", names[random.IntN(len(names))], "SERIAL", fmt.Sprint(i)).Replace(request))
				if strings.Contains(answer, string(protocol.CodeInternalError)) || strings.Contains(answer, "internal error") {
					t.Fatal(answer)
				}
				if i == *soakRequests/5 {
					warm = measure()
				}
			}
			const spareBytes, spareGoroutines = 4 << 20, 3
			end := measure()
			t.Logf("warm %+v, at the end %+v", warm, end)
			if end.bytes > warm.bytes+spareBytes || end.goroutines > warm.goroutines+spareGoroutines {
				t.Error("the server grew")
			}
		})
	}
}

// connect starts a server, and returns a function that sends it a line and reads one.
func (c *client) connect(d dialect) func(line string) string {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	go func() { out.CloseWithError(d.serve(c, in, out)) }()
	c.Cleanup(func() { toServer.Close() })
	answers := bufio.NewReader(fromServer)
	exchange := func(line string) string {
		fmt.Fprintln(toServer, line)
		answer, err := answers.ReadString('\n')
		c.check(err)
		return answer
	}
	for _, line := range d.opening {
		exchange(line)
	}
	return exchange
}

type footprint struct {
	bytes      uint64
	goroutines int
}

func measure() footprint {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties the pools.
	runtime.ReadMemStats(&stats)
	return footprint{stats.HeapAlloc, runtime.NumGoroutine()}
}

func TestRequestSizeLimit(t *testing.T) {
	exchange := newClient(t).connect(workerDialect())
	padded := func(size int) string { return `{"action":"open"}` + strings.Repeat(" ", size-len(`{"action":"open"}`)) }
	for line, want := range map[string]string{
		padded(protocol.MaxRequestBytes):        `"result"`,
		padded(protocol.MaxRequestBytes) + "\r": `"result"`,
		padded(protocol.MaxRequestBytes + 1):    `"request_too_large"`,
		padded(protocol.MaxRequestBytes * 20):   `"request_too_large"`,
	} {
		if answer := exchange(line); !strings.Contains(answer, want) {
			t.Errorf("%d bytes: %.200s", len(line), answer)
		}
	}
}
