package server

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace/editor"
)

func locations(find func(*editor.Document, uint32) ([]editor.Location, error)) cursorHandler {
	return func(_ context.Context, c cursor) (any, error) {
		found, err := find(c.document, c.offset)
		return each(found, c.locationOf), err
	}
}

func references(ctx context.Context, cursors []cursor) (any, error) {
	var all []wire.Location
	for _, c := range cursors {
		found, err := c.document.References(ctx, c.offset, c.Context.IncludeDeclaration)
		if err != nil {
			return nil, err
		}
		all = append(all, each(found, c.locationOf)...)
	}
	return distinct(all), nil
}

func highlights(_ context.Context, c cursor) (any, error) {
	found, err := c.document.Highlights(c.offset)
	return each(found, func(h editor.Highlight) wire.DocumentHighlight {
		kind := wire.HighlightRead
		if h.Written {
			kind = wire.HighlightWrite
		}
		return wire.DocumentHighlight{Range: c.rangeHere(h.Span), Kind: kind}
	}), err
}

func foldingRanges(_ context.Context, c cursor) (any, error) {
	return each(c.document.Folds(), func(fold editor.Fold) wire.FoldingRange {
		return wire.FoldingRange{StartLine: fold.First, EndLine: fold.Last, Kind: string(fold.Kind)}
	}), nil
}

func hover(_ context.Context, c cursor) (any, error) {
	described, err := c.document.Hover(c.offset)
	if described == nil {
		return nil, err
	}
	page := page{markdown: slices.Contains(c.server.client.TextDocument.Hover.ContentFormat, "markdown")}
	for _, meaning := range described.Meanings {
		page.code(c.document.Language(), meaning.Signature)
		page.prose(meaning.Summary)
		page.prose(meaning.Doc)
	}
	page.prose(described.Doubt)
	return wire.Hover{Contents: page.markup(), Range: c.rangeHere(described.Span)}, err
}

// page is paragraphs of users' text, which stays text when the client reads Markdown.
type page struct {
	markdown   bool
	paragraphs []string
}

func (p *page) code(language tree.Language, source string) {
	if !p.markdown {
		p.prose(source)
	} else if source != "" {
		fenced := plain.Fenced(cmp.Or(language.Syntax().Highlighter, language.String()), source)
		p.paragraphs = append(p.paragraphs, strings.TrimSuffix(fenced, "\n"))
	}
}

func (p *page) prose(words string) {
	if words == "" {
		return
	}
	if p.markdown {
		words = strings.Join(each(strings.Split(words, "\n"), plain.Prose), "\n")
	}
	p.paragraphs = append(p.paragraphs, plain.Text(words))
}

func (p *page) markup() wire.Markup {
	markup := wire.Markup{Kind: "plaintext", Value: strings.Join(p.paragraphs, "\n\n")}
	if p.markdown {
		markup.Kind = "markdown"
	}
	return markup
}
