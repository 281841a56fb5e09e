package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/editor"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// request is a question and the snapshot that answers it.
type request struct {
	*snapshot
	wire.Params
}

type handler func(context.Context, *request) (any, error)

// handlers has every request but initialize and shutdown.
var handlers = map[string]handler{
	"textDocument/definition":           quiet(atCursor(locations((*editor.Document).Definition))),
	"textDocument/declaration":          quiet(atCursor(locations((*editor.Document).Declaration))),
	"textDocument/implementation":       quiet(atCursor(locations((*editor.Document).Implementations))),
	"textDocument/typeDefinition":       quiet(atCursor(locations((*editor.Document).TypeDefinition))),
	"textDocument/references":           quiet(atCursor(references)),
	"textDocument/hover":                quiet(atCursor(hover)),
	"textDocument/documentHighlight":    quiet(atCursor(highlights)),
	"textDocument/completion":           quiet(atCursor(completion)),
	"textDocument/signatureHelp":        quiet(atCursor(signatureHelp)),
	"textDocument/prepareCallHierarchy": quiet(atCursor(prepareHierarchy)),
	"textDocument/prepareTypeHierarchy": quiet(atCursor(prepareHierarchy)),
	"textDocument/documentSymbol":       quiet(inDocument(documentSymbols)),
	"textDocument/foldingRange":         quiet(inDocument(foldingRanges)),
	"textDocument/formatting":           quiet(inDocument(formatting)),
	"textDocument/prepareRename":        atCursor(prepareRename),
	"textDocument/rename":               atCursor(rename),
	"workspace/symbol":                  workspaceSymbols,
	"callHierarchy/incomingCalls":       aboutItem(incomingCalls),
	"callHierarchy/outgoingCalls":       aboutItem(outgoingCalls),
	"typeHierarchy/supertypes":          aboutItem(supertypes),
	"typeHierarchy/subtypes":            aboutItem(subtypes),
}

// quiet answers null about a file that is not indexed. Editors ask about every file that is opened, and show each error.
func quiet(handle handler) handler {
	return func(ctx context.Context, r *request) (any, error) {
		result, err := handle(ctx, r)
		if errors.Is(err, workspace.ErrFileNotFound) {
			return nil, nil
		}
		return result, err
	}
}

func inDocument(answer func(context.Context, *request, *editor.Document) (any, error)) handler {
	return func(ctx context.Context, r *request) (any, error) {
		if r.TextDocument == nil || r.TextDocument.URI == "" {
			return nil, wire.Errorf(jsonrpc2.CodeInvalidParams, "textDocument.uri is missing")
		}
		path, inside := pathOf(r.workspace.Root(), r.TextDocument.URI)
		if !inside {
			return nil, fmt.Errorf("%w: the document lies outside the server's root", workspace.ErrFileNotFound)
		}
		document, err := editor.Open(r.view, path)
		if err != nil {
			return nil, err
		}
		return answer(ctx, r, document)
	}
}

// cursor is a request about a position in a document.
type cursor struct {
	*request
	document *editor.Document
	position workspace.Position
}

// atCursor takes a column past the end of its line for that end, as the protocol says. A line past the last is an error.
func atCursor(answer func(context.Context, cursor) (any, error)) handler {
	return inDocument(func(ctx context.Context, r *request, document *editor.Document) (any, error) {
		lines, p := document.Lines(), r.Position
		switch {
		case p == nil:
			return nil, wire.Errorf(jsonrpc2.CodeInvalidParams, "position is missing")
		case p.Line < 0 || p.Character < 0 || p.Line >= lines.Len():
			return nil, wire.Errorf(jsonrpc2.CodeInvalidParams, "position %d:%d lies outside %s, whose lines are 0 to %d",
				p.Line, p.Character, document.Path(), lines.Len()-1)
		}
		c, column := cursor{request: r, document: document}, p.Character-r.buffers[document.Path()].markWidth(p.Line, r.server.unit)
		c.position.Line, c.position.Character = lines.Position(lines.Offset(p.Line, column, r.server.unit), text.CodePoints)
		return answer(ctx, c)
	})
}

func (c cursor) rangeHere(r workspace.SourceRange) wire.Range { return c.rangeOf(c.document.Path(), r) }
