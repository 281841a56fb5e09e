package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

// Worker answers each line of in with one line on out, in order, until in or ctx ends.
func Worker(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := newServer(ctx, options)
	ws, err := s.workspaces.own()
	if err != nil {
		return err
	}
	session := protocol.NewSession(ws)
	session.SetFormatOptions(options.Format)
	session.SetFolder(options.Folder)
	requests := readLines(ctx, in, protocol.MaxRequestBytes)
	for {
		line, err := requests.next(ctx)
		if errors.Is(err, io.EOF) {
			return s.workspaces.close()
		} else if err != nil {
			return err
		}
		response := s.respond(ctx, session, line)
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := out.Write(append(response, '\n')); err != nil {
			return err
		}
	}
}

// toolRequest asks the worker for the text of an MCP tool.
type toolRequest struct {
	ID        json.RawMessage `json:"id"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

type toolResponse struct {
	Schema int             `json:"schema"`
	ID     json.RawMessage `json:"id,omitempty"`
	Text   string          `json:"text,omitempty"`
	Error  *protocol.Error `json:"error,omitempty"`
}

// respond leaves every line that is no call of a tool to the session, which also says what is wrong with it.
func (s *server) respond(ctx context.Context, session *protocol.Session, line []byte) []byte {
	var request toolRequest
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(line, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	if len(line) > protocol.MaxRequestBytes || decoder.Decode(&request) != nil || decoder.More() || request.Tool == "" {
		return session.RequestJSON(ctx, line)
	}
	response := toolResponse{Schema: protocol.Schema, ID: request.ID}
	var names []string
	for _, tool := range tools() {
		names = append(names, tool.Name)
	}
	if i := slices.Index(names, request.Tool); i < 0 {
		message := plain.Unknown("tool", request.Tool, names)
		response.Error = &protocol.Error{Code: protocol.CodeInvalidAction, Message: message}
	} else if text, err := s.call(ctx, tools()[i], request.Arguments); err != nil {
		response.Error = &protocol.Error{Code: protocol.ErrorOf(err).Code, Message: text}
	} else {
		response.Text = text
	}
	return plain.JSON(response)
}
