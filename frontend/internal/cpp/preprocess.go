package cpp

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// joined marks the first half of ">>", which reaches the parser as two tokens because it may close two lists.
const joined = syntax.TokenA

// preprocessor turns the text of one file into the parser's tokens.
type preprocessor struct {
	scanner
	unit
	code     expander
	dialect  dialect
	detailed bool
	file     openFile
	nesting  nesting
	spliced  int // bytes of included text

	stoppedAt   tree.Span // where a limit was reached
	spareBudget int       // for arguments that expansions drop

	definitions []definition
	uses        []use
	emptyUses   map[emptyUse]bool
	invocations []writtenInvocation // in the current expansion
	claimed     map[uint32]bool     // by start, its written names that were placed (true) or only pasted (false)
	newLine     bool                // the next token starts a line, though a macro may have stood before it

	branches       []openBranch
	uncertain      []tree.Span // the active branches that depend on macros which a missing include may define
	undecidedSpans []tree.Span // the active branches that another machine may not take
	refused        []uint32    // the starts of those that did not parse
}

// openFile is the file or fragment being read.
type openFile struct {
	path     string
	fragment bool
	defines  int
	missing  bool // one of its own includes so far names a file that is absent, other than a standard header
}

func (pp *preprocessor) run(path string) {
	const minBudget, budgetPerByte = 2 << 20, 64
	pp.code.language, pp.code.macros, pp.code.source = pp.Language, &pp.macros, pp
	pp.code.budget = minBudget + budgetPerByte*len(pp.Text)
	pp.file, pp.nesting, pp.spliced, pp.newLine = openFile{path: path}, nesting{open: pp.nesting.open[:0]}, 0, false
	pp.definitions, pp.uses, pp.uncertain = pp.definitions[:0], pp.uses[:0], pp.uncertain[:0]
	pp.stoppedAt, pp.branches, pp.spareBudget = tree.Span{}, pp.branches[:0], pp.code.budget
	pp.undecidedSpans, pp.emptyUses = pp.undecidedSpans[:0], map[emptyUse]bool{}
	pp.readText()
	for pp.limit != "" && pp.OpenConditionals() > 0 {
		pp.EndIf(pp.stoppedAt)
	}
}

func (pp *preprocessor) readText() {
	pp.lineStart = true
	for pp.skipSpace() {
		switch {
		case pp.lineStart && pp.atDirective():
			pp.directive()
		case pp.file.fragment && !pp.Active():
			// A list of X-macros may be megabytes long, and its includers choose one part each.
			pp.skipToDirective()
		default:
			pp.token()
		}
	}
}

func (pp *preprocessor) token() {
	start := pp.Pos
	kind := pp.scan()
	t := syntax.Token{Kind: kind, Span: pp.SpanFrom(start)}
	pp.newLine, pp.lineStart = pp.newLine || pp.lineStart, false
	if kind == token.Ident {
		t = pp.WordToken(pp.Text[start:pp.Pos], t.Span)
		if name := pp.Name(t.Word); pp.macros.find(name).expandsInCode() {
			pp.expandUse(piece{text: pp.Text[start:pp.Pos], name: name, Span: t.Span, kind: kind})
			return
		}
	}
	pp.Tokens = pp.appendToken(pp.Tokens, t)
}

func (pp *preprocessor) appendToken(tokens []syntax.Token, t syntax.Token) []syntax.Token {
	if pp.newLine {
		t.Flags, pp.newLine = t.Flags|syntax.LineStart, false
	}
	switch {
	case t.Kind == token.Shr:
		first := t
		first.Kind, first.Flags, t.Kind = token.Greater, t.Flags|joined, token.Greater
		if t.Flags&syntax.Synthetic == 0 {
			first.End, t.Start = t.Start+1, t.Start+1
		}
		return append(tokens, first, t)
	case t.Kind == token.RParen && t.Flags&syntax.Synthetic != 0 && endsInExpandedComma(tokens):
		// Microsoft's preprocessor drops the comma of "f(a, __VA_ARGS__)" when there are no such arguments.
		tokens = tokens[:len(tokens)-1]
	case t.Kind == token.Invalid:
		pp.Report(tree.SyntaxError, t.Span, describeInvalid(pp.TokenText(t)))
	case pp.dialect == cDialect && t.Word != 0 && (t.Kind >= kwCatch || t.Kind.IsPunctuator()):
		t.Kind = token.Ident
	case pp.dialect == cDialect && t.Soft == softRestrict:
		t.Kind = kwIgnored
	}
	return append(tokens, t)
}

func endsInExpandedComma(tokens []syntax.Token) bool {
	return len(tokens) > 0 && tokens[len(tokens)-1].Kind == token.Comma &&
		tokens[len(tokens)-1].Flags&syntax.Synthetic != 0
}

func describeInvalid(text string) string {
	character, size := utf8.DecodeRuneInString(text)
	switch {
	case strings.HasPrefix(text, "/*"):
		return "this comment is never closed"
	case size < len(text) || character == '"' || character == '\'':
		return "this literal is never closed"
	}
	return fmt.Sprintf("unexpected character %q", character)
}

func (pp *preprocessor) expandUse(name piece) {
	pp.code.begin()
	pp.invocations = pp.invocations[:0]
	const smallMap = 64
	if pp.claimed == nil || len(pp.claimed) > smallMap {
		pp.claimed = map[uint32]bool{}
	}
	clear(pp.claimed)
	expansion := pp.code.expand(name)
	if pp.code.exhausted() {
		pp.exceed(expansionLimit)
		pp.reportLimit(name.Span)
		return
	}
	pp.Tokens = pp.appendPieces(pp.Tokens, expansion)
	pp.keepDroppedArguments()
}

// reportLimit gives up the rest of the text.
func (pp *preprocessor) reportLimit(span tree.Span) {
	pp.Pos = len(pp.Text)
	if pp.stoppedAt == (tree.Span{}) {
		pp.stoppedAt = span
	}
}

func (pp *preprocessor) appendPieces(tokens []syntax.Token, pieces []piece) []syntax.Token {
	for _, p := range pieces {
		t := syntax.Token{Kind: p.kind, Span: p.Span}
		switch {
		case p.kind == token.Ident:
			t = pp.WordToken(p.text, p.Span)
			p.synthetic = !pp.claim(p)
		case p.synthetic && !p.kind.IsPunctuator():
			t.Word = pp.Intern(p.text)
		}
		if p.synthetic {
			t.Flags = syntax.Synthetic
		}
		pp.newLine = pp.newLine || p.lineStart
		tokens = pp.appendToken(tokens, t)
	}
	return tokens
}

// claim reports whether p is a written token that has not been placed before.
func (pp *preprocessor) claim(p piece) bool {
	if p.synthetic || pp.claimed[p.Start] {
		return false
	}
	pp.claimed[p.Start] = true
	return true
}

// notePasted keeps p from counting as dropped, and leaves it free to stand elsewhere in the expansion.
func (pp *preprocessor) notePasted(p piece) {
	if !p.synthetic && !pp.claimed[p.Start] {
		pp.claimed[p.Start] = false
	}
}

// sees reports whether the given bracket comes next in the text.
func (pp *preprocessor) sees(bracket token.Kind) bool {
	return pp.skipSpace() && pp.Text[pp.Pos] == bracket.String()[0]
}

// nextPiece reads on among the arguments of a macro, where inactive branches are passed over.
func (pp *preprocessor) nextPiece() (piece, bool) {
	from := pp.Pos
	for pp.skipSpace() && pp.atDirective() {
		if !pp.Active() {
			return piece{}, false
		}
		for pp.directive(); !pp.Active() && pp.skipToDirective(); {
			pp.directive()
		}
	}
	if pp.Pos == len(pp.Text) {
		return piece{}, false
	}
	p := pp.piece(from)
	if p.kind == token.Ident {
		// The file mentions the name even if the expansion drops it.
		pp.Intern(p.text)
	}
	return p, true
}
