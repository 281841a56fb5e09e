package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codinglanguage-mapper/mapper/protocol"
)

// connection stands in for the SDK's own, which ends at a malformed line,
// and drops the calls in flight at end of input.
type connection struct {
	lines  *lineReader
	unread []jsonrpc.Message // the rest of a batch
	closed context.Context
	close  context.CancelFunc

	mu       sync.Mutex
	out      io.Writer
	pending  map[jsonrpc.ID]*reply // by the calls not yet answered
	answered chan struct{}
}

// reply collects the responses to one line: a message, or a batch of them (JSON-RPC 2.0, section 6).
type reply struct {
	isBatch   bool
	responses [][]byte
	missing   int
}

func newConnection(ctx context.Context, in io.Reader, out io.Writer) *connection {
	c := &connection{out: out, pending: map[jsonrpc.ID]*reply{}, answered: make(chan struct{}, 1)}
	c.closed, c.close = context.WithCancel(ctx)
	c.lines = readLines(c.closed, in, protocol.MaxRequestBytes)
	return c
}

func (c *connection) Connect(context.Context) (sdk.Connection, error) { return c, nil }
func (c *connection) SessionID() string                               { return "" }

func (c *connection) Close() error {
	c.close()
	return nil
}

func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	for len(c.unread) == 0 {
		line, err := c.lines.next(c.closed)
		if errors.Is(err, io.EOF) {
			c.awaitAnswers()
		}
		if err != nil {
			return nil, err
		}
		if err := c.receive(line); err != nil {
			return nil, err
		}
	}
	message := c.unread[0]
	c.unread = c.unread[1:]
	return message, nil
}

func (c *connection) receive(line []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := &reply{}
	var batch []json.RawMessage
	switch {
	case len(line) > protocol.MaxRequestBytes:
		r.refuse(jsonrpc.CodeInvalidRequest, "the message is longer than 1 MiB")
	case !json.Valid(line):
		r.refuse(jsonrpc.CodeParseError, "the line is not JSON")
	case json.Unmarshal(line, &batch) == nil && len(batch) > 0:
		r.isBatch = true
		for _, member := range batch {
			c.accept(member, r)
		}
	default:
		c.accept(line, r)
	}
	return c.send(r)
}

func (c *connection) accept(data []byte, r *reply) {
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		r.refuse(jsonrpc.CodeInvalidRequest, "this is no JSON-RPC 2.0 message")
		return
	}
	// A subscription is answered only when the connection ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		if c.pending[request.ID] != nil {
			r.refuse(jsonrpc.CodeInvalidRequest, "a call with this id is not answered yet")
			return
		}
		c.pending[request.ID] = r
		r.missing++
	}
	c.unread = append(c.unread, message)
}

func (r *reply) refuse(code int, message string) {
	const format = `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`
	r.responses = append(r.responses, fmt.Appendf(nil, format, code, message))
}

func (c *connection) awaitAnswers() {
	for c.hasPending() && c.closed.Err() == nil {
		select {
		case <-c.answered:
		case <-c.closed.Done():
		}
	}
}

func (c *connection) hasPending() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.pending) > 0
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	r := &reply{}
	if response, ok := message.(*jsonrpc.Response); ok && c.pending[response.ID] != nil {
		r = c.pending[response.ID]
		r.missing--
		delete(c.pending, response.ID)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	r.responses = append(r.responses, line)
	return c.send(r)
}

// send writes a reply once it is whole. Notifications alone get none.
func (c *connection) send(r *reply) error {
	if r.missing > 0 || len(r.responses) == 0 {
		return nil
	}
	format := "%s\n"
	if r.isBatch {
		format = "[%s]\n"
	}
	_, err := fmt.Fprintf(c.out, format, bytes.Join(r.responses, []byte(",")))
	return err
}
