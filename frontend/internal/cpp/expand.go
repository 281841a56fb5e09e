package cpp

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
)

// expander replaces macros as the standard says: arguments first, then the result
// again, and never a macro inside itself.
type expander struct {
	language *syntax.Language
	macros   *macroTable
	source   *preprocessor // where arguments may go on; nil in a directive
	reads    []binding     // in a directive: every name that was looked up

	pending   []piece  // what is still to be read, last first; kind None ends the innermost open macro
	floor     int      // pending below it lies outside the argument being expanded
	open      []*macro // those being replaced
	out       []piece
	arena     []piece // the arguments of the current expansion
	arguments [][]piece
	depth     int
	budget    int // the tokens that may still be moved
}

// invocation is one use of a macro.
type invocation struct {
	macro    *macro
	site     tree.Span
	written  [][]piece // its arguments
	expanded [][]piece // the same, filled in on demand
}

var (
	definedName  = tree.NameOf("defined")
	optionalName = tree.NameOf("__VA_OPT__")
)

// begin forgets the previous expansion, whose results must no longer be in use.
func (e *expander) begin() {
	e.out, e.arena, e.arguments = e.out[:0], e.arena[:0], e.arguments[:0]
}

func (e *expander) exhausted() bool { return e.budget < 0 }

// expand returns input with its macros replaced. Once the budget is spent, it returns nothing.
func (e *expander) expand(input ...piece) []piece {
	if e.depth > syntax.MaxNesting {
		e.budget = -1
	}
	outerFloor, from := e.floor, len(e.out)
	e.floor = len(e.pending)
	e.depth++
	e.push(input)
	for p, ok := e.pop(); ok; p, ok = e.pop() {
		if !e.exhausted() && (p.kind != token.Ident || !e.replace(&p)) {
			e.out = append(e.out, p)
		}
	}
	e.depth--
	if e.exhausted() {
		e.out = e.out[:from]
	}
	start := len(e.arena)
	e.floor, e.arena, e.out = outerFloor, append(e.arena, e.out[from:]...), e.out[:from]
	return e.arena[start:]
}

func (e *expander) push(pieces []piece) {
	e.budget -= len(pieces) + 1
	for i := len(pieces) - 1; i >= 0 && !e.exhausted(); i-- {
		if pieces[i].kind != token.None {
			e.pending = append(e.pending, pieces[i])
		}
	}
}

func (e *expander) pop() (piece, bool) {
	for last := len(e.pending) - 1; last >= e.floor; last-- {
		p := e.pending[last]
		e.pending = e.pending[:last]
		if p.kind != token.None {
			return p, true
		}
		e.open = e.open[:len(e.open)-1]
	}
	return piece{}, false
}

func (e *expander) readsSource() bool { return e.source != nil && e.depth == 1 }

// sees reports whether the next token is the given bracket.
func (e *expander) sees(bracket token.Kind) bool {
	for i := len(e.pending) - 1; i >= e.floor; i-- {
		if kind := e.pending[i].kind; kind != token.None {
			return kind == bracket
		}
	}
	return e.readsSource() && e.source.sees(bracket)
}

func (e *expander) find(name tree.Name) *macro {
	m := e.macros.find(name)
	if e.source == nil {
		e.reads = append(e.reads, binding{name: name, macro: m})
	}
	if e.source == nil && !m.defined() || e.source != nil && !m.expandsInCode() {
		return nil
	}
	return m
}

// replace puts the replacement of name before the pending tokens, if name uses a macro here.
func (e *expander) replace(name *piece) bool {
	if e.source == nil && name.name == definedName {
		e.paintOperand()
	}
	m := e.find(name.name)
	if m == nil || name.painted {
		return false
	}
	e.budget -= len(e.open) / 16
	name.painted = slices.Contains(e.open, m)
	if name.painted {
		return false
	}
	m.prepare(e.language)
	use := invocation{macro: m, site: name.Span}
	if m.parameters && (!e.sees(token.LParen) || !e.collectArguments(name, &use)) {
		return false
	}
	if e.source != nil && !name.synthetic {
		e.source.noteUse(*name, use)
	} else if e.source != nil && name.pasted {
		e.source.Intern(string(cpptree.Pasted(name.text)))
	}
	from := len(e.out)
	e.substitute(&use, m.body)
	if len(e.out) > from {
		e.out[from].spaced, e.out[from].lineStart = name.spaced, name.lineStart
	}
	e.pending, e.open = append(e.pending, piece{}), append(e.open, m)
	e.push(e.out[from:])
	e.out = e.out[:from]
	return true
}

// paintOperand keeps the X of "defined X" or "defined(X)" from being expanded.
func (e *expander) paintOperand() {
	for i := len(e.pending) - 1; i >= e.floor; i-- {
		if p := &e.pending[i]; p.kind != token.None && p.kind != token.LParen {
			p.painted = true
			return
		}
	}
}

// collectArguments reads from "(" to its partner. It puts all back, and returns false,
// if there is none or if they name a test, which the parser knows better than its expansion.
func (e *expander) collectArguments(name *piece, use *invocation) bool {
	list, closed := e.readParenthesized()
	if closed && e.source != nil && isTestMacro(e.language, name.text) && e.sees(token.LBrace) {
		e.source.noteUse(*name, *use)
		name.synthetic, closed = true, false
	} else if !closed {
		for i := range list {
			list[i].painted = true
		}
	}
	if !closed {
		e.push(list)
		return false
	}
	if closer := list[len(list)-1]; closer.End > use.site.End {
		use.site.End = closer.End
	}
	use.written = e.splitArguments(use.macro, list[1:len(list)-1])
	from := len(e.arguments)
	e.arguments = append(e.arguments, make([][]piece, len(use.written))...)
	use.expanded = e.arguments[from:]
	return true
}

func (e *expander) readParenthesized() (list []piece, closed bool) {
	start := len(e.arena)
	for depth := 0; !closed; closed = depth == 0 {
		p, ok := e.pop()
		if !ok && e.readsSource() {
			p, ok = e.source.nextPiece()
		}
		if !ok {
			break
		}
		e.arena = append(e.arena, p)
		depth += parenthesisStep(p.kind)
	}
	e.budget -= len(e.arena) - start
	return e.arena[start:], closed
}

func parenthesisStep(kind token.Kind) int {
	switch kind {
	case token.LParen:
		return 1
	case token.RParen:
		return -1
	}
	return 0
}

// splitArguments gives each parameter its argument. The last takes whatever is left over.
func (e *expander) splitArguments(m *macro, list []piece) [][]piece {
	from, start, depth := len(e.arguments), 0, 0
	for i := range list {
		depth += parenthesisStep(list[i].kind)
		if list[i].kind == token.Comma && depth == 0 && len(e.arguments)-from < m.arity-1 {
			e.arguments, start = append(e.arguments, list[start:i]), i+1
		}
	}
	e.arguments = append(e.arguments, list[start:])
	for len(e.arguments)-from < m.arity {
		e.arguments = append(e.arguments, nil)
	}
	return e.arguments[from:]
}

// substitute writes body to out with the arguments in place. An empty operand of "##" is a piece of kind None.
func (e *expander) substitute(use *invocation, body []piece) {
	for i := 0; i < len(body) && !e.exhausted(); i++ {
		pasted := i > 0 && i+1 < len(body) && body[i].kind == token.HashHash
		if pasted {
			i++
		}
		from := len(e.out)
		last := e.operand(use, body, i, pasted)
		e.budget -= len(e.out) - from
		if len(e.out) == from {
			e.out = append(e.out, piece{})
		}
		e.out[from].spaced, e.out[from].lineStart = body[i].spaced, false
		switch {
		case !pasted:
		case body[i-2].kind != token.Comma:
			e.paste(from, use.site)
		case e.out[from].kind == token.None:
			// GNU C drops the comma of ", ## __VA_ARGS__" when there are no such arguments.
			e.out[from-1] = piece{}
		}
		i = last
	}
}

// operand writes what body[at] stands for, and returns the index of the last token that it took.
func (e *expander) operand(use *invocation, body []piece, at int, pasted bool) int {
	p, rest := body[at], body[at+1:]
	switch {
	case p.kind == token.Hash && len(rest) > 0 && rest[0].param > 0:
		text := `"` + escaper.Replace(spell(use.written[rest[0].param-1])) + `"`
		e.budget -= len(text) / 8
		e.out = append(e.out, piece{text: text, kind: token.String, Span: use.site, synthetic: true})
		return at + 1
	case p.name == optionalName && use.macro.variadic && len(rest) > 0 && rest[0].kind == token.LParen:
		return at + e.optional(use, rest)
	case p.param == 0:
		p.Span, p.synthetic = use.site, true
		e.out = append(e.out, p)
	case pasted || len(rest) > 0 && rest[0].kind == token.HashHash:
		e.out = append(e.out, use.written[p.param-1]...)
	default:
		argument := e.argument(use, int(p.param)-1)
		e.out = append(e.out, argument...)
	}
	return at
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (e *expander) argument(use *invocation, index int) []piece {
	if use.expanded[index] == nil {
		use.expanded[index] = e.expand(use.written[index]...)
	}
	return use.expanded[index]
}

// optional handles the parenthesised tokens after __VA_OPT__, and returns how many they are.
func (e *expander) optional(use *invocation, rest []piece) int {
	end := 1
	for depth := 1; end < len(rest) && depth > 0 && rest[end].name != optionalName; end++ {
		depth += parenthesisStep(rest[end].kind)
	}
	if end > 1 && len(e.argument(use, use.macro.arity-1)) > 0 {
		e.substitute(use, rest[1:end-1])
	}
	return end
}

// paste joins out[at] to the token before it. Two that make no token together stay apart.
func (e *expander) paste(at int, site tree.Span) {
	left, right := e.out[at-1], e.out[at]
	joined := left
	switch {
	case left.kind == token.None:
		joined, joined.spaced = right, left.spaced
	case right.kind != token.None:
		s := scanner{Lexer: &syntax.Lexer{Language: e.language, Text: left.text + right.text}}
		e.budget -= len(s.Text) / 8
		joined = s.piece(0)
		if s.Pos < len(s.Text) || joined.kind == token.Invalid {
			return
		}
		joined.Span, joined.spaced = site, left.spaced
		joined.synthetic, joined.pasted = true, true
		if e.source != nil {
			e.source.notePasted(left)
			e.source.notePasted(right)
		}
	}
	e.out[at-1] = joined
	e.out = slices.Delete(e.out, at, at+1)
}
