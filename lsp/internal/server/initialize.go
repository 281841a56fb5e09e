package server

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

var units = map[string]text.Unit{"utf-8": text.Bytes, "utf-16": text.UTF16Units, "utf-32": text.CodePoints}

// initialize answers at once, and then indexes. Requests wait in the queue behind that.
func (s *server) initialize(ctx context.Context, message *jsonrpc2.Request) {
	params, err := decode[wire.InitializeParams](message)
	root := cmp.Or(s.options.Root, rootOf(params), ".")
	if err == nil {
		if _, err = os.Stat(root); err != nil {
			err = wire.Errorf(jsonrpc2.CodeInvalidParams, "the root cannot be read: %v", err)
		}
	}
	if err != nil {
		s.reply(ctx, message.ID, nil, err)
		return
	}
	offered := slices.Concat(params.Capabilities.General.PositionEncodings, []string{"utf-16"})
	encoding := offered[slices.IndexFunc(offered, func(name string) bool { _, known := units[name]; return known })]
	s.phase, s.client, s.unit = serving, params.Capabilities, units[encoding]
	s.reply(ctx, message.ID, object{"capabilities": capabilities(encoding), "serverInfo": object{"name": name, "version": s.options.Version}}, nil)
	s.queue.add(func() { s.open(ctx, root) })
	go s.watchDiagnostics(ctx)
}

func rootOf(params wire.InitializeParams) string {
	uri := params.RootURI
	if len(params.WorkspaceFolders) > 0 {
		uri = params.WorkspaceFolders[0].URI
	}
	if path, isFile := uri.Path(); isFile {
		return path
	}
	return params.RootPath
}

type object = map[string]any

func capabilities(encoding string) object {
	const incremental = 2
	all := object{
		"positionEncoding":      encoding,
		"textDocumentSync":      object{"openClose": true, "change": incremental, "save": true},
		"completionProvider":    object{"triggerCharacters": []string{".", ">", ":"}},
		"signatureHelpProvider": object{"triggerCharacters": []string{"(", ","}},
		"renameProvider":        object{"prepareProvider": true},
	}
	for _, feature := range []string{
		"definition", "declaration", "implementation", "typeDefinition", "references", "hover", "documentHighlight",
		"documentSymbol", "workspaceSymbol", "callHierarchy", "typeHierarchy", "foldingRange", "documentFormatting",
	} {
		all[feature+"Provider"] = true
	}
	return all
}

func (s *server) open(ctx context.Context, root string) {
	options, work := s.options.Workspace, &indexing{ended: make(chan struct{})}
	defer close(work.ended)
	options.Progress = func(done, total int) {
		if work.count(done, total); s.options.Workspace.Progress != nil {
			s.options.Workspace.Progress(done, total)
		}
	}
	if s.client.Window.WorkDoneProgress {
		go s.report(ctx, work)
	}
	s.workspace, s.failure = safely(func() (*workspace.Workspace, error) { return workspace.Open(ctx, root, options) })
	if s.failure != nil && ctx.Err() == nil {
		s.failure = fmt.Errorf("the workspace could not be opened; restart the server once that is mended: %w", s.failure)
		s.show(wire.MessageError, s.failure.Error())
	}
}

// indexing is how far the first index has come.
type indexing struct {
	done, total atomic.Int64
	ended       chan struct{}
}

func (w *indexing) count(done, total int) {
	w.total.Store(int64(total))
	w.done.Store(int64(done))
}

func (s *server) report(ctx context.Context, work *indexing) {
	const token, pace = "index", 200 * time.Millisecond
	if s.conn.Call(ctx, "window/workDoneProgress/create", wire.Progress{Token: token}, nil) != nil {
		return
	}
	send := func(value wire.WorkDone) { s.notify("$/progress", wire.Progress{Token: token, Value: value}) }
	send(wire.WorkDone{Kind: "begin", Title: "Indexing", Percentage: new(0)})
	defer send(wire.WorkDone{Kind: "end"})
	for percentage := 0; ; {
		select {
		case <-work.ended:
			return
		case <-time.After(pace):
		}
		if done, total := work.done.Load(), work.total.Load(); total > 0 {
			// The total grows as includes are found, and a percentage may not fall.
			percentage = max(percentage, int(100*done/total))
			send(wire.WorkDone{Kind: "report", Message: fmt.Sprintf("%d of %d files", done, total), Percentage: &percentage})
		}
	}
}
