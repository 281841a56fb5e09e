package syntax

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Embed notes that a stretch of a comment or string is code which is not parsed, such as a doc test.
func (l *Lexer) Embed(span tree.Span) { l.embedded = append(l.embedded, span) }

// listQuoted gives a file its Quoted words.
func (p *Parser) listQuoted(file *tree.File) {
	quoted := p.freezer.quoted[:0]
	add := func(text string) {
		for _, word := range tree.Words(text) {
			quoted = append(quoted, uint32(p.nameOf(word)))
		}
	}
	for i := range p.Nodes {
		if n := &p.Nodes[i]; isShortString(n) && !isProse(p.Source(n.Span)) {
			add(p.Source(n.Span))
		}
	}
	for _, span := range p.embedded {
		add(p.Source(span))
	}
	// What looks like a comment or a string there may be code that has lost a quote.
	if file.Damaged() {
		add(p.main)
	}
	slices.Sort(quoted)
	file.Quoted = slices.Clone(slices.Compact(quoted))
	p.freezer.quoted = quoted
}

func isShortString(n *tree.Raw) bool {
	isString := n.Kind == tree.Literal && n.Op == token.String || n.Kind == tree.Interpolation
	return isString && n.End-n.Start <= maxLiteralText
}

// isProse reports whether a string is a phrase, with no field of a format and no call in it.
func isProse(literal string) bool {
	return strings.Contains(literal, " ") && !strings.ContainsAny(literal, "{(=")
}

func (l *Lexer) nameOf(text string) tree.Name {
	if l.Language.ID == tree.Delphi {
		return FoldedName(text)
	}
	return tree.NameOf(text)
}
