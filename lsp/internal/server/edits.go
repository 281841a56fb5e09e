package server

import (
	"context"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace/editor"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

func prepareRename(_ context.Context, c cursor) (any, error) {
	name, err := c.document.PrepareRename(c.position)
	return wire.RenameTarget{Range: c.rangeHere(name.Range), Placeholder: name.Text}, err
}

func rename(ctx context.Context, c cursor) (any, error) {
	edits, err := c.document.Rename(ctx, c.position, c.NewName)
	documents := []wire.DocumentEdit{}
	for i, edit := range edits {
		if i == 0 || edits[i-1].Path != edit.Path {
			documents = append(documents, wire.DocumentEdit{TextDocument: wire.VersionedDocument{URI: c.uriOf(edit.Path), Version: c.versionOf(edit.Path)}})
		}
		last := &documents[len(documents)-1]
		last.Edits = append(last.Edits, wire.TextEdit{Range: c.rangeOf(edit.Path, edit.Range), NewText: edit.Text})
	}
	if c.server.client.Workspace.WorkspaceEdit.DocumentChanges {
		return wire.WorkspaceEdit{DocumentChanges: documents}, err
	}
	changes := map[wire.URI][]wire.TextEdit{}
	for _, document := range documents {
		changes[document.TextDocument.URI] = document.Edits
	}
	return wire.WorkspaceEdit{Changes: changes}, err
}

// formatting follows the project's own guidelines, and not the editor's settings.
func formatting(ctx context.Context, r *request, document *editor.Document) (any, error) {
	path, before := document.Path(), document.Lines()
	formatted, obstacles, err := format.New(r.workspace, r.server.options.Format).FormatText(ctx, path, before.Text())
	for _, obstacle := range obstacles {
		r.server.show(wire.MessageWarning, obstacle.Message)
	}
	if err != nil || formatted == before.Text() {
		return []wire.TextEdit{}, err
	}
	start, end, replacement := changedLines(before, text.NewLines(formatted))
	return []wire.TextEdit{{Range: wire.Range{Start: r.positionAt(path, start), End: r.positionAt(path, end)}, NewText: replacement}}, nil
}

// changedLines leaves out the lines that two texts share at their start and at their end.
func changedLines(before, after *text.Lines) (start, end int, replacement string) {
	line := func(lines *text.Lines, i int) string { return lines.Text()[lines.Start(i):lines.Start(i+1)] }
	first, oldEnd, newEnd := 0, before.Len(), after.Len()
	for first < min(oldEnd, newEnd) && line(before, first) == line(after, first) {
		first++
	}
	for first < min(oldEnd, newEnd) && line(before, oldEnd-1) == line(after, newEnd-1) {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	return before.Start(first), before.Start(oldEnd), after.Text()[after.Start(first):after.Start(newEnd)]
}
