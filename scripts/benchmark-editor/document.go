package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/lsp/client"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

const (
	wantedLines = 2000
	leastUses   = 10
)

// document is a file to edit, with the members in it that are proven to be declared in another file.
type document struct {
	path, text string
	lines      int
	members    []client.Position
}

func chooseDocuments(ctx context.Context) (documents []document, _ error) {
	w, err := workspace.Open(ctx, *root, workspace.Options{})
	if err != nil {
		return nil, err
	}
	listed, err := w.Latest().Files(workspace.Filter{})
	if err != nil {
		return nil, err
	}
	distance := func(f workspace.SourceFile) int { return max(f.Lines-wantedLines, wantedLines-f.Lines) }
	chosen := map[workspace.Language]bool{}
	nearestFirst := func(f, g workspace.SourceFile) int { return distance(f) - distance(g) }
	for _, file := range slices.SortedStableFunc(listed.All(), nearestFirst) {
		if chosen[file.Language] {
			continue
		}
		d, err := read(ctx, w.Latest(), file)
		if err != nil {
			return nil, err
		}
		if len(d.members) >= leastUses {
			chosen[file.Language], documents = true, append(documents, d)
		}
	}
	if len(documents) == 0 {
		return nil, errors.New("no file uses enough members of other files")
	}
	return documents, nil
}

func read(ctx context.Context, view *workspace.View, file workspace.SourceFile) (d document, err error) {
	d = document{path: file.Path, lines: file.Lines}
	if d.text, err = view.Text(file.Path); err != nil {
		return d, err
	}
	lines := text.NewLines(d.text)
	for use, err := range view.References(ctx, workspace.Filter{File: file.Path}) {
		if err != nil {
			return d, err
		}
		start := lines.Offset(use.Range.Start.Line, use.Range.Start.Character, text.CodePoints)
		isMember := strings.HasSuffix(d.text[:start], ".") || strings.HasSuffix(d.text[:start], "->")
		if isMember && use.Use == workspace.UseCall && use.Resolution == workspace.Complete &&
			!strings.HasPrefix(use.Target, file.Path+":") {
			d.members = append(d.members, client.PositionOf(d.text, start))
		}
	}
	return d, nil
}

// editAndAsk types a space before the first line end, which moves all the code, and asks about one of the members.
func (d document) editAndAsk(ctx context.Context, c *client.Client, method string, run int) error {
	lineEnd := client.PositionOf(d.text, strings.IndexAny(d.text, "\r\n"))
	space := client.TextEdit{Range: client.Range{Start: lineEnd, End: lineEnd}, NewText: " "}
	if err := c.Change(ctx, d.path, space); err != nil {
		return err
	}
	at := d.members[run*len(d.members) / *samples]
	var completions struct{ Items []any }
	var result any = &completions.Items
	if method == "completion" {
		result = &completions
	}
	err := c.Call(ctx, "textDocument/"+method, c.At(d.path, at), result)
	if err == nil && len(completions.Items) == 0 {
		err = fmt.Errorf("%s:%d: there is no %s", d.path, at.Line+1, method)
	}
	return err
}
