// Package server answers the Language Server Protocol from a workspace.
//
// Messages are read on one goroutine. What depends on their order, which is changing a buffer and taking a view
// for a request, goes through one queue; the answers are then worked out side by side.
package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

const name = "codinglanguage-mapper"

// Options are lsp.Options.
type Options struct {
	Root      string
	Version   string
	Workspace workspace.Options
	Format    format.Options
}

// ErrNoShutdown is lsp.ErrNoShutdown.
var ErrNoShutdown = errors.New("the client sent exit before shutdown")

var errEnded = errors.New("the session has ended")

type phase uint8

const (
	starting phase = iota
	serving
	shutDown
)

type server struct {
	options Options
	end     context.CancelCauseFunc
	queue   queue
	answers sync.WaitGroup // the requests that have no response yet
	cancels sync.Map       // jsonrpc2.ID -> context.CancelFunc
	changed chan struct{}  // wakes the diagnostics

	// The reading goroutine sets these, and after initialize changes only the phase.
	phase  phase
	conn   *jsonrpc2.Conn
	client wire.ClientCapabilities
	unit   text.Unit

	// These belong to the queue.
	roots   []*root
	opened  int               // how many roots there have been
	buffers map[string]buffer // by absolute path, with its case folded
}

// Serve is lsp.Serve.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	session, end := context.WithCancelCause(ctx)
	s := &server{options: options, end: end, changed: make(chan struct{}, 1), buffers: map[string]buffer{}}
	stream := wire.NewStream(in, out, s.finish)
	conn := jsonrpc2.NewConn(session, stream, s, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	<-session.Done()
	_ = conn.Close() // It may have closed itself.

	var err error
	<-s.queue.add(func() {
		for _, r := range s.roots {
			if ctx.Err() == nil {
				err = errors.Join(err, r.close())
			}
		}
	})
	if cause := context.Cause(session); !errors.Is(cause, errEnded) {
		return cause
	}
	return err
}

// finish ends the session once all that was asked has been answered.
func (s *server) finish(cause error) {
	if cause == nil {
		s.answers.Wait()
		cause = errEnded
	}
	s.end(cause)
}

// Handle implements jsonrpc2.Handler.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, message *jsonrpc2.Request) {
	switch {
	case ctx.Err() != nil:
	case message.Notif:
		s.handleNotification(ctx, message)
	case s.phase == starting && message.Method == "initialize":
		s.conn = conn
		s.initialize(ctx, message)
	case s.phase == serving && message.Method == "shutdown":
		s.phase = shutDown
		s.answers.Wait()
		s.reply(ctx, message.ID, nil, nil)
	default:
		if err := s.accept(ctx, message); err != nil {
			_ = conn.ReplyWithError(ctx, message.ID, errorFor(err)) // It fails only when the client is gone.
		}
	}
}

func (s *server) handleNotification(ctx context.Context, message *jsonrpc2.Request) {
	switch method := message.Method; {
	case method == "exit" && s.phase == shutDown:
		s.finish(nil)
	case method == "exit":
		s.finish(ErrNoShutdown)
	case method == "$/cancelRequest":
		params, _ := decode[wire.CancelParams](message) // A notification gets no answer, not even an error.
		if cancel, running := s.cancels.Load(params.ID); running {
			cancel.(context.CancelFunc)()
		}
	case s.phase != serving:
	case method == "textDocument/didOpen", method == "textDocument/didChange", method == "textDocument/didClose":
		s.synchronize(message)
	case method == "workspace/didChangeWorkspaceFolders" && s.options.Root == "":
		s.didChangeFolders(ctx, message)
	case method == "textDocument/didSave", method == "workspace/didChangeWatchedFiles":
		s.wakeDiagnostics()
	}
}

// accept starts on the answer to a request, or says why there will be none.
func (s *server) accept(ctx context.Context, message *jsonrpc2.Request) error {
	handle := handlers[message.Method]
	switch {
	case s.phase == starting:
		return wire.Errorf(wire.CodeServerNotInitialized, "send initialize first")
	case s.phase == shutDown:
		return wire.Errorf(jsonrpc2.CodeInvalidRequest, "the server has shut down: send exit")
	case message.Method == "initialize":
		return wire.Errorf(jsonrpc2.CodeInvalidRequest, "the server is initialized already")
	case handle == nil:
		return wire.Errorf(jsonrpc2.CodeMethodNotFound, "unknown method %.100q", message.Method)
	}
	params, err := decode[wire.Params](message)
	if err != nil {
		return err
	}
	running, cancel := context.WithCancel(ctx)
	s.cancels.Store(message.ID, cancel)
	await := s.takeSnapshots(running, func() []*root { return s.rootsOf(params.URI()) })
	s.answers.Go(func() {
		defer cancel()
		result, err := safely(func() (any, error) {
			snapshots, err := await()
			if err != nil {
				return nil, err
			}
			result, err := handle(running, &request{snapshots, params})
			for _, snapshot := range snapshots {
				err = cmp.Or(err, snapshot.err)
			}
			return result, err
		})
		s.cancels.Delete(message.ID)
		s.reply(ctx, message.ID, result, err)
	})
	return nil
}

func decode[T any](message *jsonrpc2.Request) (params T, _ error) {
	if message.Params == nil {
		return params, wire.Errorf(jsonrpc2.CodeInvalidParams, "%s needs params", message.Method)
	}
	err := json.Unmarshal(*message.Params, &params)
	if mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); isMismatch {
		return params, wire.Errorf(jsonrpc2.CodeInvalidParams, "in the params of %s, %q cannot be a JSON %s",
			message.Method, mismatch.Field, mismatch.Value)
	}
	return params, err
}

// safely turns a panic into an error, so that one request cannot end the session.
func safely[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = wire.Errorf(jsonrpc2.CodeInternalError, "internal error: %.500s", fmt.Sprint(cause))
		}
	}()
	return work()
}

// reply and notify fail only when the client is gone, which ends the session by itself.
func (s *server) reply(ctx context.Context, id jsonrpc2.ID, result any, err error) {
	if err != nil {
		_ = s.conn.ReplyWithError(ctx, id, errorFor(err))
	} else {
		_ = s.conn.Reply(ctx, id, result)
	}
}

func (s *server) notify(method string, params any) {
	_ = s.conn.Notify(context.Background(), method, params)
}

func (s *server) show(severity int, message string) {
	s.notify("window/showMessage", wire.Message{Type: severity, Message: name + ": " + message})
}

func errorFor(err error) *jsonrpc2.Error {
	if known, isKnown := errors.AsType[*jsonrpc2.Error](err); isKnown {
		return known
	}
	switch {
	case errors.Is(err, context.Canceled):
		return wire.Errorf(wire.CodeRequestCancelled, "the request was cancelled")
	case errors.Is(err, workspace.ErrOutdated):
		return wire.Errorf(wire.CodeContentModified, "%v", err)
	}
	return wire.Errorf(wire.CodeRequestFailed, "%v", err)
}

// queue runs jobs one at a time, in the order in which they were added. Adding never waits.
type queue struct {
	mu   sync.Mutex
	last <-chan struct{}
}

// add returns a channel that is closed when the job is done.
func (q *queue) add(job func()) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	before, done := q.last, make(chan struct{})
	q.last = done
	go func() {
		defer close(done)
		if before != nil {
			<-before
		}
		job()
	}()
	return done
}
