package server

import (
	"path/filepath"
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// buffer is a document that the client has open.
type buffer struct {
	uri     wire.URI // as the client spells it
	version int
	text    string
}

// synchronizers run in the queue, for a path inside the root.
var synchronizers = map[string]func(s *server, path string, params wire.SyncParams){
	"textDocument/didOpen":   (*server).didOpen,
	"textDocument/didChange": (*server).didChange,
	"textDocument/didClose":  (*server).didClose,
}

func (s *server) synchronize(message *jsonrpc2.Request) {
	params, err := decode[wire.SyncParams](message)
	if err != nil {
		s.show(wire.MessageError, errorFor(err).Message)
		return
	}
	s.queue.add(func() {
		if s.workspace == nil {
			return
		}
		if path, inside := pathOf(s.workspace.Root(), params.TextDocument.URI); inside {
			synchronizers[message.Method](s, path, params)
			s.wakeDiagnostics()
		}
	})
}

func (s *server) didOpen(path string, params wire.SyncParams) {
	s.store(path, buffer{params.TextDocument.URI, params.TextDocument.Version, params.TextDocument.Text})
}

func (s *server) didChange(path string, params wire.SyncParams) {
	b, isOpen := s.buffers[path]
	if !isOpen {
		return
	}
	for _, change := range params.ContentChanges {
		b.text = s.apply(change, b.text)
	}
	b.version = params.TextDocument.Version
	s.store(path, b)
}

func (s *server) apply(change wire.ContentChange, content string) string {
	if change.Range == nil {
		return change.Text
	}
	lines := text.NewLines(content)
	start := lines.Offset(change.Range.Start.Line, change.Range.Start.Character, s.unit)
	end := lines.Offset(change.Range.End.Line, change.Range.End.Character, s.unit)
	return content[:min(start, end)] + change.Text + content[max(start, end):]
}

func (s *server) store(path string, b buffer) {
	s.buffers[path] = b
	s.workspace.SetOverlay(path, b.text)
}

func (s *server) didClose(path string, _ wire.SyncParams) {
	delete(s.buffers, path)
	s.workspace.RemoveOverlay(path)
}

// markWidth returns the width of a byte order mark that the client left in the text, and which the workspace does not count.
func (b buffer) markWidth(line int, unit text.Unit) int {
	const mark = "\uFEFF"
	if line == 0 && strings.HasPrefix(b.text, mark) {
		return text.Width(mark, unit)
	}
	return 0
}

// pathOf returns the workspace's path for a URI. The client may reach the root through other links than the server does.
func pathOf(root string, uri wire.URI) (path string, inside bool) {
	absolute, isFile := uri.Path()
	if !isFile {
		return "", false
	}
	relative, err := filepath.Rel(root, absolute)
	if err != nil || !filepath.IsLocal(relative) {
		relative, err = filepath.Rel(withoutLinks(root), withoutLinks(absolute))
	}
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// withoutLinks follows the symbolic links in as much of a path as exists.
func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if folder := filepath.Dir(path); folder != path {
		return filepath.Join(withoutLinks(folder), filepath.Base(path))
	}
	return path
}
