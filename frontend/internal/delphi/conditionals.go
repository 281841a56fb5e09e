package delphi

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// conditional is an open $IF, $IFDEF, $IFNDEF or $IFOPT.
type conditional struct {
	isIf    bool
	unknown bool // one of its conditions so far could not be decided
	guess   int  // the open guess, from 1
	hasDot  bool // one of its branches ends in a dot

	// "asm" may stand in one branch and "begin" in another, so each branch starts as the first did.
	assemblerBefore, assemblerAfter bool
	taking                          bool
}

func (d *preprocessor) obeyConditional(word []byte, written directive) bool {
	switch string(word) {
	case "ifdef", "ifndef":
		symbol := leadingWord(written.operand)
		defined, known := d.defined(symbol)
		holds := defined == (len(word) == len("ifdef"))
		if !holds && d.incomplete && d.Active() {
			d.omissions = append(d.omissions, omission{symbol, known, len(d.Tokens)})
		}
		d.open(holds, known, written.span)
	case "ifopt":
		operand := written.operand
		d.open(len(operand) > 1 && (d.options.switches&switchBit(operand[0]) != 0) == (operand[1] == '+'), true, written.span)
	case "if":
		d.embedNames(written)
		holds, known := d.evaluate(written.operand)
		d.open(holds, known, written.span)
		d.innermost().isIf = true
	case "elseif":
		d.embedNames(written)
		d.nextBranch(written.span, func() (bool, bool) { return d.evaluate(written.operand) })
	case "else":
		d.nextBranch(written.span, func() (bool, bool) { return true, true })
	case "endif", "ifend":
		if word[0] == 'e' && d.innermost().isIf {
			defer d.NeedsAt(endifAfterIf, written.span)
		}
		d.endIf(written.span)
	default:
		return false
	}
	return true
}

// embedNames notes the words of a condition that may name a declaration: all but the symbols that Defined takes.
func (d *preprocessor) embedNames(condition directive) {
	previous := ""
	for offset, word := range tree.Words(condition.operand) {
		if !strings.EqualFold(word, "defined") && !strings.EqualFold(previous, "defined") {
			start := d.Base + uint32(condition.operandAt+offset)
			d.Embed(tree.Span{Start: start, End: start + uint32(len(word))})
		}
		previous = word
	}
}

// defined reports whether a symbol is defined, and whether that is certain.
func (d *preprocessor) defined(symbol string) (defined, known bool) {
	name := syntax.FoldedName(symbol)
	defined, known = d.defines[name]
	if !known {
		defined, known = d.symbols[name]
	}
	return defined, known || !d.incomplete || isVersionSymbol(symbol)
}

func isVersionSymbol(symbol string) bool {
	return len(symbol) > 3 && strings.EqualFold(symbol[:3], "ver") && strings.Trim(symbol[3:], "0123456789") == ""
}

func (d *preprocessor) innermost() *conditional {
	if len(d.conditionals) == 0 {
		return &conditional{}
	}
	return &d.conditionals[len(d.conditionals)-1]
}

func (d *preprocessor) open(holds, known bool, directive tree.Span) {
	d.conditionals = append(d.conditionals, conditional{assemblerBefore: d.inAssembler, assemblerAfter: d.inAssembler})
	d.If(d.takes(holds, known), directive)
	d.enterBranch()
}

func (d *preprocessor) nextBranch(directive tree.Span, condition func() (holds, known bool)) {
	d.leaveBranch()
	d.ElseIf(func() bool { return d.takes(condition()) }, directive)
	d.enterBranch()
}

func (d *preprocessor) endIf(directive tree.Span) {
	d.leaveBranch()
	d.afterQualifier = d.innermost().hasDot || strings.HasPrefix(skipBlanks(d.Text[d.Pos:]), ".")
	if last := len(d.conditionals) - 1; last >= 0 {
		d.inAssembler = d.conditionals[last].assemblerAfter
		d.conditionals = d.conditionals[:last]
	}
	d.EndIf(directive)
}

// takes decides on the branch whose directive was just read.
func (d *preprocessor) takes(holds, known bool) bool {
	c := d.innermost()
	c.unknown = c.unknown || !known
	c.taking = holds && (!c.unknown || !d.refused[d.branchHere()])
	return c.taking
}

func (d *preprocessor) branchHere() branchID { return branchID{d.paths[len(d.paths)-1], d.Pos} }

func (d *preprocessor) enterBranch() {
	if c := d.innermost(); c.taking && c.unknown && d.Active() {
		d.guesses = append(d.guesses, guess{d.branchHere(), len(d.Tokens), len(d.Tokens)})
		c.guess = len(d.guesses)
	}
}

func (d *preprocessor) leaveBranch() {
	c := d.innermost()
	if c.guess > 0 {
		d.guesses[c.guess-1].next = len(d.Tokens)
	}
	c.hasDot = c.hasDot || d.last().Kind == token.Dot
	if c.taking {
		c.assemblerAfter = d.inAssembler
	}
	d.inAssembler = c.assemblerBefore
	c.taking = false
	c.guess = 0
}
