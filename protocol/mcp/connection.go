package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/stdio"
)

// connection stands in for the SDK's own, which ends at a malformed line and drops the calls in flight at end of input.
type connection struct {
	lines  *stdio.Lines
	closed context.Context
	close  context.CancelFunc

	mu       sync.Mutex
	out      io.Writer
	owed     map[jsonrpc.ID]bool // the calls not yet answered
	answered chan struct{}
}

func newConnection(ctx context.Context, in io.Reader, out io.Writer) *connection {
	c := &connection{out: out, owed: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}
	c.closed, c.close = context.WithCancel(ctx)
	c.lines = stdio.ReadLines(c.closed, in, protocol.MaxRequestBytes)
	return c
}

func (c *connection) Connect(context.Context) (sdk.Connection, error) { return c, nil }
func (c *connection) SessionID() string                               { return "" }

func (c *connection) Close() error {
	c.close()
	return nil
}

func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, err := c.lines.Next(c.closed)
		if errors.Is(err, io.EOF) {
			c.awaitAnswers()
		}
		if err != nil {
			return nil, err
		}
		message, fault := decode(line)
		if fault == nil {
			c.expectAnswer(message)
			return message, nil
		}
		const format = `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`
		if err := c.send(fmt.Appendf(nil, format, fault.Code, fault.Message)); err != nil {
			return nil, err
		}
	}
}

func decode(line []byte) (jsonrpc.Message, *jsonrpc.Error) {
	if len(line) > protocol.MaxRequestBytes {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the message is longer than 1 MiB"}
	}
	if !json.Valid(line) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON"}
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the line is not one JSON-RPC 2.0 message"}
	}
	return message, nil
}

// expectAnswer passes over a subscription, which is answered only when the connection ends.
func (c *connection) expectAnswer(message jsonrpc.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.owed[request.ID] = true
	}
}

func (c *connection) awaitAnswers() {
	for c.owesAnswers() && c.closed.Err() == nil {
		select {
		case <-c.answered:
		case <-c.closed.Done():
		}
	}
}

func (c *connection) owesAnswers() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.owed) > 0
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer c.settle(response.ID)
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return c.send(line)
}

func (c *connection) settle(id jsonrpc.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.owed, id)
	select {
	case c.answered <- struct{}{}:
	default:
	}
}

func (c *connection) send(line []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := c.out.Write(append(line, '\n'))
	return err
}
