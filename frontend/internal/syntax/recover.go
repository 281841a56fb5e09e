package syntax

import (
	"fmt"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// MaxNesting bounds how deep constructs may nest, because Go cannot recover from a stack overflow.
const MaxNesting = 1000

// Enter counts one level of nesting: a bracket, a block or a prefix operator, but not a link of a flat chain.
// Every cycle in a grammar passes through it. Past the limit it gives up the file, leaves a Missing node
// and returns false; otherwise the caller must Leave.
func (p *Parser) Enter() bool {
	// The slack lets the limit be reached inside a routine, statement and call.
	const slack = 8
	if p.depth < MaxNesting+slack {
		p.depth++
		return true
	}
	p.tooDeep()
	return false
}

// Leave ends a level of nesting.
func (p *Parser) Leave() { p.depth-- }

func (p *Parser) tooDeep() {
	p.Abandon(fmt.Sprintf("nesting is more than %d deep", MaxNesting))
	p.Finish(p.Mark(), tree.Missing)
}

// Abandon gives up the rest of the file because a limit was reached.
func (p *Parser) Abandon(cause string) {
	if !p.abandoned {
		message := cause + "; the rest of the file is not read"
		p.freezer.limit = tree.Problem{Code: tree.LimitReached, Span: p.Tok.Span, Message: message}
	}
	p.abandon()
}

func (p *Parser) abandon() {
	p.abandoned, p.at, p.region = true, len(p.in.Tokens)-1, len(p.in.Regions)
	p.Tok = p.in.Tokens[p.at]
}

// raise counts an error at the current token, and reports whether it needs a message:
// one that follows another with no token taken in between does not.
func (p *Parser) raise() bool {
	p.errors++
	if !p.At(token.EOF) {
		p.faults++
	}
	fresh := p.lastError != p.at && !p.At(token.Invalid)
	p.lastError = p.at
	return fresh && p.muted == 0 && !p.abandoned
}

// Error reports a syntax error at the current token.
func (p *Parser) Error(message string) { p.ErrorAt(p.Tok.Span, message) }

// ErrorAt reports a syntax error in text that has been parsed.
func (p *Parser) ErrorAt(span tree.Span, message string) {
	if p.raise() {
		p.Report(tree.SyntaxError, span, message)
	}
}

// Expected reports that what was needed at the current token.
func (p *Parser) Expected(what string) {
	if p.raise() {
		p.reportExpected(what)
	}
}

func (p *Parser) reportExpected(what string) {
	found := p.Tok.Kind.String()
	if text := p.TokenText(p.Tok); p.Tok.Kind == token.Ident || p.Tok.Kind >= token.LParen {
		if utf8.RuneCountInString(text) <= 60 {
			found = "'" + text + "'"
		}
	}
	p.Report(tree.SyntaxError, p.Tok.Span, "expected "+what+", found "+found)
}

// Missing reports that what was needed, and builds a node in its place.
func (p *Parser) Missing(what string) Built {
	p.Expected(what)
	p.Nodes = append(p.Nodes, tree.Raw{Kind: tree.Missing, Size: 1, Span: tree.Span{Start: p.prevEnd, End: p.prevEnd}})
	return p.Last()
}

// Recovering reports whether no token has been taken since the last error.
func (p *Parser) Recovering() bool { return p.lastError == p.at }

// SkipTo skips to the next token in stop, passing over bracketed groups whole.
// It reports that what was expected, unless an error is already open here.
func (p *Parser) SkipTo(stop *token.Set, what string) {
	p.SkipWhile(what, func() bool { return !p.AtAny(stop) })
}

// SkipWhile is SkipTo with a test of the current token. The names among the skipped tokens
// stay in the tree under an Error node, and the problem grows to cover them all.
func (p *Parser) SkipWhile(what string, unwanted func() bool) {
	if p.At(token.EOF) || !unwanted() {
		return
	}
	p.Expected(what)
	start := p.Mark()
	for more := true; more; more = !p.At(token.EOF) && unwanted() {
		if p.Tok.Kind.Opens() {
			for range p.Partner(0) {
				p.skipToken()
			}
		}
		p.skipToken()
	}
	p.lastError = p.at
	p.coverSkipped(p.Finish(start, tree.Error).Span, what)
}

// Skip skips the current token, or the bracketed group that it opens.
func (p *Parser) Skip(what string) {
	from := p.at
	p.SkipWhile(what, func() bool { return p.at == from })
}

func (p *Parser) skipToken() {
	if p.At(token.Ident) {
		p.Leaf(tree.Ident)
	} else {
		p.Next()
	}
}

// coverSkipped puts skipped text under a problem: the one just reported, if it starts there.
func (p *Parser) coverSkipped(skipped tree.Span, what string) {
	if p.muted > 0 || p.abandoned {
		return
	}
	const nearby = 200
	if count := len(p.problems); count > 0 {
		last := &p.problems[count-1]
		if last.Code == tree.SyntaxError && last.Span.Start <= skipped.Start && skipped.Start <= last.Span.End+nearby {
			last.Span.End = max(last.Span.End, skipped.End)
			return
		}
	}
	p.Report(tree.SyntaxError, skipped, "expected "+what)
}

// Items parses item after item, and the inactive branches between them, up to a token in end.
// A token at which item takes nothing is skipped, so the loop cannot stall.
func (p *Parser) Items(end *token.Set, what string, item func()) {
	faults := p.faults
	for {
		if p.region < len(p.in.Regions) {
			p.Inactive(item)
		}
		if p.AtAny(end) || p.At(token.EOF) {
			break
		}
		from := p.at
		item()
		if p.at == from {
			p.Skip(what)
		}
	}
	p.faults = faults
}

// List parses items that are separated by commas, with a trailing one allowed, then the closer.
// It returns the number of items. After an error it goes on at the next comma, or stops at an anchor.
func (p *Parser) List(closer token.Kind, item func()) (count int) {
	for p.listInactive(item); !p.At(closer) && !p.At(token.EOF); p.listInactive(item) {
		item()
		count++
		if !p.At(token.Comma) && !p.At(closer) {
			p.skipInList(closer)
		}
		if !p.Eat(token.Comma) {
			break
		}
	}
	p.Expect(closer)
	return count
}

// StrictList is List for places where no comma may trail.
func (p *Parser) StrictList(closer token.Kind, item func()) int {
	return p.List(closer, func() {
		item()
		if p.At(token.Comma) && p.Peek(1).Kind == closer {
			p.Error("no comma may come before " + p.Language.describe(closer))
		}
	})
}

func (p *Parser) listInactive(item func()) {
	if p.region < len(p.in.Regions) && p.AtInactive() {
		p.Inactive(func() {
			if !p.Eat(token.Comma) {
				item()
			}
		})
	}
}

func (p *Parser) skipInList(closer token.Kind) {
	p.SkipWhile("',' or "+p.Language.describe(closer), func() bool {
		return !p.At(token.Comma) && !p.At(closer) && !p.AtAny(p.Language.Anchors)
	})
}
