package syntax

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Parser is the vocabulary of the five grammars. A frontend embeds it and adds one method per production.
// It is scratch space: one Parser serves file after file, on one goroutine at a time.
//
// Nodes are built in postorder, so a rule notes a Mark, parses its parts and calls Finish;
// finishing the same Mark again wraps what has been built. Every rule that stands for
// an expression, type or pattern leaves exactly one node, Missing if need be.
type Parser struct {
	Lexer
	cursor

	// Nodes is the tree so far. Grammars read and amend it only to reinterpret what they have just parsed.
	Nodes []tree.Raw

	// Detailed reports whether bodies will be kept. The grammar must not depend on it,
	// but work that only adds uses inside bodies can be left out when it is false.
	Detailed bool

	depth     int
	mostNodes int // more than any parse of this text can need
	abandoned bool
	freezer   freezer

	sparePartners [][]int32
}

// cursor is a position in a stream.
type cursor struct {
	in       Stream
	partners []int32
	place
}

// place is the part of a cursor that a Checkpoint restores.
type place struct {
	Tok       Token // the current token
	at        int
	prevEnd   uint32
	region    int // the next inactive branch
	errors    int
	faults    int // errors before the end of the stream that no inner item has absorbed
	lastError int // the token at which the last error was raised or its recovery ended
}

// Room for tokens and nodes is made at once, as growing it step by step leaves four times as much garbage.
const bytesPerToken, mostExpected = 8, 1 << 18

// Reset readies p for another file.
func (p *Parser) Reset(language *Language, version Version, text string) {
	language.once.Do(language.buildTables)
	p.words.reset()
	expected := min(len(text)/bytesPerToken, mostExpected)
	p.Lexer = Lexer{
		Language: language, Version: version, Text: text, main: text,
		Stream: Stream{Tokens: slices.Grow(p.Tokens[:0], expected)}, words: p.words, spareTokens: p.spareTokens,
	}
	p.cursor = cursor{partners: p.partners[:0]}
	p.Nodes, p.depth, p.mostNodes, p.abandoned = slices.Grow(p.Nodes[:0], expected), 0, 1<<22+4*len(text), false
}

// Begin ends lexing, and moves to the first token.
func (p *Parser) Begin() {
	p.CloseConditionals(0)
	end := uint32(len(p.main))
	p.Tokens = append(p.Tokens, Token{Kind: token.EOF, Span: tree.Span{Start: end, End: end}})
	p.in, p.place = p.Stream, place{Tok: p.Tokens[0], lastError: -1}
	if count := len(p.fragments); count > 0 {
		end = p.fragments[count-1].Span.End
	}
	p.mostNodes += 4 * (int(end) + len(p.Tokens))
}

// At reports whether the current token is of the given kind.
func (p *Parser) At(kind token.Kind) bool { return p.Tok.Kind == kind }

// AtAny reports whether the current token is in set.
func (p *Parser) AtAny(set *token.Set) bool { return set[p.Tok.Kind] }

// AtSoft reports whether the current token is the given contextual keyword.
func (p *Parser) AtSoft(soft Soft) bool { return p.Tok.Soft == soft }

// Peek returns the token that is ahead tokens past the current one, or before it if ahead is negative.
func (p *Parser) Peek(ahead int) *Token {
	return &p.in.Tokens[max(0, min(p.at+ahead, len(p.in.Tokens)-1))]
}

// Position returns the index of the current token, to tell whether a rule made progress.
func (p *Parser) Position() int { return p.at }

// Next moves past the current token.
func (p *Parser) Next() {
	if next := p.at + 1; next < len(p.in.Tokens) {
		p.at, p.prevEnd = next, p.Tok.End
		p.Tok = p.in.Tokens[next]
	}
}

// Seek moves to the token at position, building nothing from those in between.
func (p *Parser) Seek(position int) {
	if position != p.at && position > 0 && !p.abandoned {
		p.at = min(position, len(p.in.Tokens)-1)
		p.prevEnd, p.Tok = p.in.Tokens[p.at-1].End, p.in.Tokens[p.at]
	}
}

// TakeWord moves past the current token and returns its word.
func (p *Parser) TakeWord() Word {
	word := p.Tok.Word
	p.Next()
	return word
}

// Eat moves past the current token if it is of the given kind.
func (p *Parser) Eat(kind token.Kind) bool {
	if p.Tok.Kind != kind {
		return false
	}
	p.Next()
	return true
}

// EatSoft moves past the current token if it is the given contextual keyword.
func (p *Parser) EatSoft(soft Soft) bool {
	if p.Tok.Soft != soft {
		return false
	}
	p.Next()
	return true
}

// EatPrefix is Eat for a one-character punctuator that may be the start of a longer one: the ">" of ">>=".
func (p *Parser) EatPrefix(kind token.Kind) bool {
	if p.Eat(kind) {
		return true
	}
	whole := p.Tok.Kind.String()
	if !p.Tok.Kind.IsPunctuator() || whole[:1] != kind.String() {
		return false
	}
	p.Tok.Kind, p.Tok.Start = token.Punctuator(whole[1:]), min(p.Tok.Start+1, p.Tok.End)
	p.prevEnd = p.Tok.Start
	return true
}

// Expect moves past a token of the given kind, or reports that it is missing.
func (p *Parser) Expect(kind token.Kind) bool {
	if p.Eat(kind) {
		return true
	}
	if p.raise() {
		p.reportExpected(p.Language.describe(kind))
	}
	return false
}

// ExpectSoft is Expect for a contextual keyword.
func (p *Parser) ExpectSoft(soft Soft) bool {
	if p.EatSoft(soft) {
		return true
	}
	if p.raise() {
		p.reportExpected(quoteKey(p.Language.Soft, soft, "a keyword"))
	}
	return false
}

// Partner returns how far ahead the bracket lies that closes the one at Peek(ahead), or 0 if none does.
func (p *Parser) Partner(ahead int) int {
	if len(p.partners) == 0 {
		p.matchBrackets()
	}
	if at := p.at + ahead; at < len(p.partners) && p.partners[at] != 0 {
		return int(p.partners[at]) - p.at
	}
	return 0
}

// matchBrackets trusts braces over other brackets, so that a stray ")" or "(" spoils only its own block.
func (p *Parser) matchBrackets() {
	tokens := p.in.Tokens
	p.partners = zeroed(p.partners, len(tokens))
	open := make([]int32, 0, 64)
	braces := 0
	for i := range tokens {
		switch kind := tokens[i].Kind; {
		case kind.Opens():
			open = append(open, int32(i))
			if kind == token.LBrace {
				braces++
			}
		case kind.Closes():
			if kind == token.RBrace && braces > 0 {
				for braces--; tokens[open[len(open)-1]].Kind != token.LBrace; {
					open = open[:len(open)-1]
				}
			}
			if last := len(open) - 1; last >= 0 && tokens[open[last]].Kind+1 == kind {
				p.partners[open[last]], open = int32(i), open[:last]
			}
		}
	}
}

// Mark is where a node begins.
type Mark struct {
	Node  int // the index in Nodes of its first descendant
	Start uint32
}

// Mark notes that a node may begin at the current token.
func (p *Parser) Mark() Mark { return Mark{len(p.Nodes), p.Tok.Start} }

// SpanSince returns the text that has been parsed since start.
func (p *Parser) SpanSince(start Mark) tree.Span {
	if start.Start > p.prevEnd && len(p.fragments) == 0 {
		return tree.Span{Start: start.Start, End: start.Start}
	}
	return tree.Span{Start: start.Start, End: p.prevEnd}
}

// Built amends the node that was built last. It is valid until the next is built.
type Built struct{ *tree.Raw }

// Finish builds a node around all that was built since start.
func (p *Parser) Finish(start Mark, kind tree.Kind) Built {
	// A loop that takes no token is our own fault. As a panic it costs one file, not the machine's memory.
	if len(p.Nodes) > p.mostNodes {
		panic("the parser has stalled")
	}
	raw := extend(&p.Nodes)
	raw.Kind, raw.Size, raw.Span = kind, uint32(len(p.Nodes)-start.Node), p.SpanSince(start)
	return Built{raw}
}

// FinishBefore is Finish for a node whose text ends before the trailing tokens that it took.
func (p *Parser) FinishBefore(start Mark, kind tree.Kind, trailing *token.Set) Built {
	built, last := p.Finish(start, kind), -1
	for p.at+last > 0 && trailing[p.Peek(last).Kind] {
		last--
	}
	built.End = max(built.Start, min(built.End, p.Peek(last).End))
	return built
}

// Leaf builds a node from the current token and moves past it.
func (p *Parser) Leaf(kind tree.Kind) Built {
	raw := extend(&p.Nodes)
	raw.Kind, raw.Flags, raw.Size, raw.Span = kind, tree.Flags(p.Tok.Flags&(LineStart-1)), 1, p.Tok.Span
	if !kind.HasModifiers() {
		raw.Value = uint32(p.Tok.Word)
	}
	if kind == tree.Literal {
		raw.Op = p.Tok.Kind
	}
	p.Next()
	return Built{raw}
}

// Named builds an Ident for a name that is not one token, such as "operator+=".
func (p *Parser) Named(spelling string, span tree.Span) Built {
	p.Nodes = append(p.Nodes, tree.Raw{Kind: tree.Ident, Size: 1, Value: uint32(p.Intern(spelling)), Span: span})
	return p.Last()
}

// Implied builds a Keyword for a fact that no token of its own stands for. It lies, empty, after the last token taken.
func (p *Parser) Implied(word string) Built {
	built := p.Named(word, tree.Span{Start: p.prevEnd, End: p.prevEnd}).Flag(tree.Synthetic)
	built.Kind = tree.Keyword
	return built
}

// Ident builds an Ident, or reports that a name is missing.
func (p *Parser) Ident() Built {
	if p.At(token.Ident) {
		return p.Leaf(tree.Ident)
	}
	return p.Missing("a name")
}

// Last returns the node that was built last.
func (p *Parser) Last() Built { return Built{&p.Nodes[len(p.Nodes)-1]} }

// Drop discards the node that was built last, with its children.
func (p *Parser) Drop() { p.Nodes = p.Nodes[:len(p.Nodes)-int(p.Last().Size)] }

// As gives the node that was built last its role.
func (p *Parser) As(r role.Role) { p.Last().Role = r }

// As sets the node's role.
func (b Built) As(r role.Role) Built { b.Role = r; return b }

// Operator sets the node's operator.
func (b Built) Operator(op token.Kind) Built { b.Op = op; return b }

// Word sets the word of a node that carries no modifiers.
func (b Built) Word(w Word) Built { b.Value = uint32(w); return b }

// With adds modifiers to a node that carries them.
func (b Built) With(modifiers mod.Set) Built { b.Value |= uint32(modifiers); return b }

// Flag adds flags.
func (b Built) Flag(flags tree.Flags) Built { b.Flags |= flags; return b }

// Needs reports a feature at the current token that the declared version lacks.
func (p *Parser) Needs(feature Feature) { p.NeedsAt(feature, p.Tok.Span) }

// Preview reports that the named handler takes the unstable syntax at the current token.
func (p *Parser) Preview(name string) { p.PreviewAt(name, p.Tok.Span) }

// Checkpoint is a state to which the parser can return.
type Checkpoint struct {
	place
	nodes, problems int
}

// Checkpoint notes the current state.
func (p *Parser) Checkpoint() Checkpoint { return Checkpoint{p.place, len(p.Nodes), len(p.problems)} }

// FailedSince reports whether an error was raised after c.
func (p *Parser) FailedSince(c Checkpoint) bool { return p.errors > c.errors || p.abandoned }

// Rewind returns to c, and drops the nodes and problems made since.
func (p *Parser) Rewind(c Checkpoint) {
	p.place, p.Nodes, p.problems = c.place, p.Nodes[:c.nodes], p.problems[:c.problems]
	if p.abandoned {
		p.abandon()
	}
}

// Guess numbers a grammar's speculative rules, from 0 to 7.
type Guess uint8

// Try keeps what rule parses if it returns true and raises no error, and otherwise rewinds.
// A guess that failed at a token is not made there again, which keeps nested guesses from multiplying.
func (p *Parser) Try(guess Guess, rule func() bool) bool {
	failed := &p.in.Tokens[p.at].failed
	if *failed&(1<<guess) != 0 {
		return false
	}
	before := p.Checkpoint()
	if rule() && !p.FailedSince(before) {
		return true
	}
	p.Rewind(before)
	*failed |= 1 << guess
	return false
}
