package server

import (
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// buffer is a document that the client has open.
type buffer struct {
	uri     wire.URI // as the client spells it
	version int
	text    string
}

// synchronize learns that a document was opened, changed or closed. Every root that holds it reads the buffer.
func (s *server) synchronize(message *jsonrpc2.Request) {
	params, err := decode[wire.SyncParams](message)
	if err != nil {
		s.show(wire.MessageError, errorFor(err).Message)
		return
	}
	document := params.TextDocument
	path, isFile := document.URI.Path()
	if !isFile {
		return
	}
	key := layout.FoldCase(path)
	s.queue.add(func() {
		defer s.wakeDiagnostics()
		b, isOpen := s.buffers[key]
		switch {
		case message.Method == "textDocument/didOpen":
			b = buffer{uri: document.URI, text: document.Text}
		case !isOpen:
			return
		case message.Method == "textDocument/didClose":
			delete(s.buffers, key)
			for _, r := range s.roots {
				r.discard(b)
			}
			return
		}
		for _, change := range params.ContentChanges {
			b.text = s.apply(change, b.text)
		}
		b.version = document.Version
		s.buffers[key] = b
		for _, r := range s.roots {
			r.store(b)
		}
	})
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

func (r *root) store(b buffer) {
	if path, inside := r.pathOf(b.uri); inside && r.workspace != nil {
		r.buffers[path] = b
		r.workspace.SetOverlay(path, b.text)
	}
}

func (r *root) discard(b buffer) {
	for path, stored := range r.buffers {
		if stored.uri == b.uri {
			delete(r.buffers, path)
			r.workspace.RemoveOverlay(path)
		}
	}
}

// markWidth returns the width of a byte order mark that the client left in the text.
// The workspace does not count it.
func (b buffer) markWidth(line int, unit text.Unit) int {
	const mark = "\uFEFF"
	if line == 0 && strings.HasPrefix(b.text, mark) {
		return text.Width(mark, unit)
	}
	return 0
}
