package server

import (
	"context"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

func prepareRename(_ context.Context, c cursor) (any, error) {
	name, err := c.document.PrepareRename(c.offset)
	return wire.RenameTarget{Range: c.rangeHere(name.Span), Placeholder: name.Text}, err
}

// rename is refused if any of the roots refuses it.
func rename(ctx context.Context, cursors []cursor) (any, error) {
	changes := map[wire.URI][]wire.TextEdit{}
	versions := map[wire.URI]*int{}
	for _, c := range cursors {
		edits, err := c.document.Rename(ctx, c.offset, c.NewName)
		if err != nil {
			return nil, err
		}
		for _, edit := range edits {
			uri := canonicalURI(c.uriOf(edit.Path), cursors)
			change := wire.TextEdit{Range: c.rangeOfSpan(edit.Path, edit.Span), NewText: edit.Text}
			changes[uri] = append(changes[uri], change)
			versions[uri] = c.versionOf(edit.Path)
		}
	}
	documents := []wire.DocumentEdit{}
	for _, uri := range slices.Sorted(maps.Keys(changes)) {
		changes[uri] = distinct(changes[uri])
		document := wire.VersionedDocument{URI: uri, Version: versions[uri]}
		documents = append(documents, wire.DocumentEdit{TextDocument: document, Edits: changes[uri]})
	}
	if cursors[0].server.client.Workspace.WorkspaceEdit.DocumentChanges {
		return wire.WorkspaceEdit{DocumentChanges: documents}, nil
	}
	return wire.WorkspaceEdit{Changes: changes}, nil
}

// canonicalURI keeps a file that two roots reach through different links from being edited twice.
func canonicalURI(uri wire.URI, cursors []cursor) wire.URI {
	for _, c := range cursors {
		if path, inside := c.root.pathOf(uri); inside {
			return c.uriOf(path)
		}
	}
	return uri
}

// formatting follows the project's own guidelines, and not the editor's settings.
func formatting(ctx context.Context, c cursor) (any, error) {
	path, before := c.document.Path(), c.document.Lines()
	guidelines := format.New(c.root.workspace, c.server.options.Format)
	formatted, obstacles, err := guidelines.FormatText(ctx, path, before.Text())
	for _, obstacle := range obstacles {
		c.server.show(wire.MessageWarning, obstacle.Message)
	}
	if err != nil || formatted == before.Text() {
		return []wire.TextEdit{}, err
	}
	start, end, replacement := changedLines(before, text.NewLines(formatted))
	changed := wire.Range{Start: c.positionAt(path, start), End: c.positionAt(path, end)}
	return []wire.TextEdit{{Range: changed, NewText: replacement}}, nil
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
