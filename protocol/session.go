// Package protocol answers coding agents in Protocol 3: bounded, cited pages about a workspace, with a focus that
// lasts from one request to the next. It knows nothing of parsing or resolution.
package protocol

import (
	"context"
	"errors"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// A handler carries out one action, in a file of its own. It ends with paged or pagedText.
type handler func(ctx context.Context, c *call) (AgentResponse, error)

var handlers = map[Action]handler{
	ActionOpen:     open,
	ActionFind:     find,
	ActionInspect:  inspect,
	ActionTrace:    trace,
	ActionFocus:    focus,
	ActionProblems: problems,

	ActionGuidelines: guidelines,

	ActionImpact: impact,
	ActionMap:    landmarks,
	ActionPath:   callChains,
	ActionGraph:  graph,
}

// call is one valid request, and the one View from which it is answered.
// A handler writes what it takes from the focus into the request, so that cursors are tied to it.
type call struct {
	AgentRequest
	session *Session
	view    *workspace.View
	from    cursor
}

// Session is one client's conversation with a workspace, which many sessions may share.
// It is safe for concurrent use, and answers one request at a time.
type Session struct {
	workspace *workspace.Workspace
	fixed     *workspace.View
	turn      chan struct{} // a lock for which a caller can stop waiting
	focused   selection
	here      layout.Here

	formatOptions format.Options
	kept          keptReport
	impact        keptImpact
}

// NewSession starts a session with no focus. It notices changes on disk before each request.
func NewSession(ws *workspace.Workspace) *Session { return NewSessionAt(ws, nil) }

// NewSessionAt starts a session that answers every request from one View of ws, whatever changes on disk.
func NewSessionAt(ws *workspace.Workspace, view *workspace.View) *Session {
	return &Session{workspace: ws, fixed: view, turn: make(chan struct{}, 1)}
}

// Request answers a request. If it fails, the error is an *Error, and the response holds it too.
func (s *Session) Request(ctx context.Context, request AgentRequest) (AgentResponse, error) {
	if err := request.normalize(); err != nil {
		return refuse(request, err)
	}
	response, err := s.answer(ctx, request)
	if s.fixed == nil && errors.Is(err, workspace.ErrOutdated) {
		response, err = s.answer(ctx, request)
	}
	if err != nil {
		return refuse(request, err)
	}
	return response, nil
}

// RequestJSON is Request for one line of JSON, without its line end. It returns the response in the same form.
func (s *Session) RequestJSON(ctx context.Context, line []byte) []byte {
	var response AgentResponse
	request, err := parseRequest(line)
	if err == nil {
		response, _ = s.Request(ctx, request)
	} else {
		response, _ = refuse(request, err)
	}
	return mustCompact(response)
}

func (s *Session) answer(ctx context.Context, request AgentRequest) (response AgentResponse, err error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return response, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fail(CodeInternalError, "%s failed: %v", request.Action, cause)
		}
	}()

	c := &call{AgentRequest: request.from(s.here), session: s, view: s.fixed}
	if c.view == nil {
		if c.view, err = s.workspace.View(ctx); err != nil {
			return response, err
		}
	}
	if !s.focused.holdsIn(c.view) {
		s.focused = selection{}
	}
	if c.from, err = parseCursor(request.Cursor, c.view.Revision()); err != nil {
		return response, err
	}
	return handlers[request.Action](ctx, c)
}
