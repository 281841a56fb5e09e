package server

import (
	"context"
	"maps"
	"path/filepath"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/editor"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// snapshot is the workspace and the client's buffers at one moment. It turns the places of one into those of the other.
type snapshot struct {
	server    *server
	workspace *workspace.Workspace
	view      *workspace.View
	buffers   map[string]buffer
	lines     map[string]*text.Lines
	err       error // the first file whose text could not be had
}

// takeSnapshot joins the queue now, and returns a function that waits for the snapshot.
func (s *server) takeSnapshot(ctx context.Context) (await func() (*snapshot, error)) {
	taken := &snapshot{server: s, lines: map[string]*text.Lines{}}
	done := s.queue.add(func() {
		if taken.err = s.failure; taken.err == nil {
			taken.workspace, taken.buffers = s.workspace, maps.Clone(s.buffers)
			taken.view, taken.err = safely(func() (*workspace.View, error) { return s.workspace.View(ctx) })
		}
	})
	return func() (*snapshot, error) {
		select {
		case <-done:
			return taken, taken.err
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *snapshot) uriOf(path string) wire.URI {
	if b, isOpen := s.buffers[path]; isOpen {
		return b.uri
	}
	return wire.URIOf(filepath.Join(s.workspace.Root(), filepath.FromSlash(path)))
}

func (s *snapshot) versionOf(path string) *int {
	if b, isOpen := s.buffers[path]; isOpen {
		return &b.version
	}
	return nil
}

func (s *snapshot) linesOf(path string) *text.Lines {
	if s.lines[path] == nil {
		document, err := editor.Open(s.view, path)
		if _, isOpen := s.buffers[path]; document != nil {
			s.lines[path] = document.Lines()
		} else if isOpen {
			// A project file has problems, though it is not indexed.
			s.lines[path], err = text.NewLines(s.buffers[path].text), nil
		} else {
			s.lines[path] = text.NewLines("")
		}
		if s.err == nil {
			s.err = err
		}
	}
	return s.lines[path]
}

func (s *snapshot) positionAt(path string, offset int) wire.Position {
	line, column := s.linesOf(path).Position(offset, s.server.unit)
	return wire.Position{Line: line, Character: column + s.buffers[path].markWidth(line, s.server.unit)}
}

func (s *snapshot) rangeOf(path string, r workspace.SourceRange) wire.Range {
	convert := func(p workspace.Position) wire.Position {
		return s.positionAt(path, s.linesOf(path).Offset(p.Line, p.Character, text.CodePoints))
	}
	return wire.Range{Start: convert(r.Start), End: convert(r.End)}
}

func (s *snapshot) locationOf(l editor.Location) wire.Location {
	return wire.Location{URI: s.uriOf(l.Path), Range: s.rangeOf(l.Path, l.Range)}
}

// each converts a list. The result is never nil, which JSON would write as null.
func each[T, W any](items []T, convert func(T) W) []W {
	converted := make([]W, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
