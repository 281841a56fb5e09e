// Package client drives the language server as an editor would, through the library's stock codec.
// Tests and scripts share it. It is engine, not library.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// The protocol's structures that callers need.
type (
	Object   = map[string]any
	Location = wire.Location
	Position = wire.Position
	Range    = wire.Range
	TextEdit = wire.TextEdit
)

// Options configure a Client.
type Options struct {
	Capabilities Object
	Folders      []string                                    // below the root; with none, the root is the only one
	Listen       func(method string, params json.RawMessage) // is told of what the server sends by itself
}

// Client is an editor's end of a session.
type Client struct {
	*jsonrpc2.Conn
	Initialized json.RawMessage // the result of initialize

	root    string
	version atomic.Int64
}

// Start initializes the server at the other end of a stream, with the absolute path root.
func Start(ctx context.Context, stream io.ReadWriteCloser, root string, options Options) (*Client, error) {
	c := &Client{root: root}
	listen := func(_ context.Context, _ *jsonrpc2.Conn, message *jsonrpc2.Request) (any, error) {
		if options.Listen != nil {
			options.Listen(message.Method, *message.Params)
		}
		return nil, nil
	}
	frames := jsonrpc2.NewBufferedStream(stream, jsonrpc2.VSCodeObjectCodec{})
	handler := inOrder{jsonrpc2.HandlerWithError(listen)}
	c.Conn = jsonrpc2.NewConn(ctx, frames, handler, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	params := Object{
		"rootUri":          wire.URIOf(root),
		"workspaceFolders": c.folders(options.Folders),
		"capabilities":     options.Capabilities,
	}
	if err := c.Call(ctx, "initialize", params, &c.Initialized); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, c.Notify(ctx, "initialized", Object{})
}

func (c *Client) folders(paths []string) (folders []Object) {
	for _, path := range paths {
		folders = append(folders, Object{"uri": c.URI(path), "name": path})
	}
	return folders
}

// ChangeFolders opens and closes workspace folders.
func (c *Client) ChangeFolders(ctx context.Context, added, removed []string) error {
	event := Object{"added": c.folders(added), "removed": c.folders(removed)}
	return c.Notify(ctx, "workspace/didChangeWorkspaceFolders", Object{"event": event})
}

// inOrder hears notifications in order, but answers requests aside.
// A pipe may have no buffer, so a write could block the reading.
type inOrder struct{ jsonrpc2.Handler }

func (h inOrder) Handle(ctx context.Context, conn *jsonrpc2.Conn, message *jsonrpc2.Request) {
	if message.Notif {
		h.Handler.Handle(ctx, conn, message)
	} else {
		go h.Handler.Handle(ctx, conn, message)
	}
}

// Stop shuts the server down, and tells it to exit.
func (c *Client) Stop(ctx context.Context) error {
	return errors.Join(c.Call(ctx, "shutdown", nil, nil), c.Notify(ctx, "exit", nil))
}

// URI returns the URI of a path below the root.
func (c *Client) URI(path string) wire.URI { return wire.URIOf(filepath.Join(c.root, path)) }

// Path undoes URI.
func (c *Client) Path(uri wire.URI) string {
	absolute, _ := uri.Path()
	return strings.TrimPrefix(filepath.ToSlash(absolute), filepath.ToSlash(c.root)+"/")
}

// Document returns the params of a request about a file.
func (c *Client) Document(path string) Object {
	return Object{"textDocument": Object{"uri": c.URI(path)}}
}

// At returns the params of a request about a position.
func (c *Client) At(path string, position Position) Object {
	params := c.Document(path)
	params["position"] = position
	return params
}

// Open opens a buffer.
func (c *Client) Open(ctx context.Context, path, content string) error {
	document := Object{"uri": c.URI(path), "version": c.version.Add(1), "text": content}
	return c.Notify(ctx, "textDocument/didOpen", Object{"textDocument": document})
}

// Change edits an open buffer, one edit after the other.
func (c *Client) Change(ctx context.Context, path string, edits ...TextEdit) error {
	var changes []Object
	for _, edit := range edits {
		changes = append(changes, Object{"range": edit.Range, "text": edit.NewText})
	}
	document := Object{"uri": c.URI(path), "version": c.version.Add(1)}
	return c.Notify(ctx, "textDocument/didChange", Object{"textDocument": document, "contentChanges": changes})
}

// Discard closes a buffer.
func (c *Client) Discard(ctx context.Context, path string) error {
	return c.Notify(ctx, "textDocument/didClose", c.Document(path))
}

// Rename asks for a rename, and returns the new text of each file that it changes, by path.
// The files must be saved and in UTF-8.
func (c *Client) Rename(ctx context.Context, path string, at Position, newName string) (map[string]string, error) {
	params := c.At(path, at)
	params["newName"] = newName
	var edit wire.WorkspaceEdit
	if err := c.Call(ctx, "textDocument/rename", params, &edit); err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for uri, edits := range edit.Changes {
		content, err := os.ReadFile(filepath.Join(c.root, c.Path(uri)))
		if err != nil {
			return nil, err
		}
		texts[c.Path(uri)] = Apply(string(content), edits)
	}
	return texts, nil
}

// Apply makes edits, which are in order and count UTF-16 units, to a text.
func Apply(content string, edits []TextEdit) string {
	lines := text.NewLines(content)
	for _, edit := range slices.Backward(edits) {
		start := lines.Offset(edit.Range.Start.Line, edit.Range.Start.Character, text.UTF16Units)
		end := lines.Offset(edit.Range.End.Line, edit.Range.End.Character, text.UTF16Units)
		content = content[:start] + edit.NewText + content[end:]
	}
	return content
}

// PositionOf returns the position of an offset in a text, in UTF-16 units.
func PositionOf(content string, offset int) (p Position) {
	p.Line, p.Character = text.NewLines(content).Position(offset, text.UTF16Units)
	return p
}
