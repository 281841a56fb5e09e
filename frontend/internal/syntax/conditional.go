package syntax

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Stream is the tokens that one configuration sees, and the branches that it leaves out.
type Stream struct {
	Tokens  []Token
	Regions []Region
}

// Region is an inactive branch. Conditionals inside it are evaluated as usual, so it is a Stream too.
type Region struct {
	Stream
	Before    int // the index, in the outer stream, of the token that follows it
	Condition Word
}

// branch is one open conditional.
type branch struct {
	directive tree.Span
	condition Word
	taken     bool // some branch so far was active
	inactive  bool // the current one is not
	sawElse   bool
}

// Active reports whether the tokens being written belong to the file's configuration.
func (l *Lexer) Active() bool { return len(l.outer) == 0 }

// Guard returns the condition of the innermost inactive branch that is open, or zero in active code.
func (l *Lexer) Guard() Word {
	for i := len(l.branches) - 1; i >= 0 && !l.Active(); i-- {
		if l.branches[i].inactive {
			return l.branches[i].condition
		}
	}
	return 0
}

// OpenConditionals returns the number of conditionals that have not ended.
func (l *Lexer) OpenConditionals() int { return len(l.branches) }

// If opens a conditional whose directive is written at span.
func (l *Lexer) If(holds bool, directive tree.Span) {
	l.branches = append(l.branches, branch{directive: directive})
	l.openBranch(holds, directive)
}

// ElseIf starts the next branch. It calls holds only if no branch was taken before.
func (l *Lexer) ElseIf(holds func() bool, directive tree.Span) {
	if b := l.closeBranch(directive); b != nil {
		if b.sawElse {
			l.Report(tree.SyntaxError, directive, "this conditional already has its else branch")
		}
		l.openBranch(!b.taken && holds(), directive)
	}
}

// Else starts the last branch.
func (l *Lexer) Else(directive tree.Span) {
	l.ElseIf(func() bool { return true }, directive)
	if count := len(l.branches); count > 0 {
		l.branches[count-1].sawElse = true
	}
}

// EndIf closes the innermost conditional.
func (l *Lexer) EndIf(directive tree.Span) {
	if l.closeBranch(directive) != nil {
		l.branches = l.branches[:len(l.branches)-1]
	}
}

// CloseConditionals reports and closes the conditionals that are still open, down to keep of them.
func (l *Lexer) CloseConditionals(keep int) {
	for len(l.branches) > keep {
		opening := l.branches[len(l.branches)-1].directive
		l.EndIf(opening)
		l.Report(tree.SyntaxError, opening, "this conditional is never closed")
	}
}

func (l *Lexer) openBranch(holds bool, directive tree.Span) {
	b := &l.branches[len(l.branches)-1]
	b.taken, b.inactive = b.taken || holds, !holds
	if b.inactive {
		b.condition = l.Intern(l.Source(directive))
		l.outer, l.Stream = append(l.outer, l.Stream), Stream{}
		if last := len(l.spareTokens) - 1; last >= 0 {
			l.Tokens, l.spareTokens = l.spareTokens[last], l.spareTokens[:last]
		}
	}
}

func (l *Lexer) closeBranch(directive tree.Span) *branch {
	if len(l.branches) == 0 {
		l.Report(tree.SyntaxError, directive, "this directive has no open conditional")
		return nil
	}
	b := &l.branches[len(l.branches)-1]
	if b.inactive {
		inner, last := l.Stream, len(l.outer)-1
		l.outer, l.Stream, b.inactive = l.outer[:last], l.outer[last], false
		if len(inner.Tokens)+len(inner.Regions) > 0 {
			end := Token{Kind: token.EOF, Span: tree.Span{Start: directive.Start, End: directive.Start}}
			kept := Stream{slices.Concat(inner.Tokens, []Token{end}), inner.Regions}
			l.Regions = append(l.Regions, Region{kept, len(l.Tokens), b.condition})
		}
		l.spareTokens = append(l.spareTokens, inner.Tokens[:0])
	}
	return b
}

// Muted reports whether the parser is inside an inactive branch, or other tokens whose problems are not recorded.
func (p *Parser) Muted() bool { return p.muted > 0 }

// AtInactive reports whether an inactive branch stands just before the current token.
func (p *Parser) AtInactive() bool {
	for _, region := range p.in.Regions[p.region:] {
		if region.Before >= p.at {
			return region.Before == p.at
		}
	}
	return false
}

// InactiveHere returns the inactive branches that stand just before the current token.
func (p *Parser) InactiveHere() (branches []Region) {
	for _, region := range p.in.Regions[p.region:] {
		if region.Before > p.at {
			break
		}
		if region.Before == p.at {
			branches = append(branches, region)
		}
	}
	return branches
}

// Inactive parses the inactive branches just before the current token as sequences of item, each under
// an Inactive node. Of branches that the parser passed in mid-construct, only the names are kept.
// Items calls it; a grammar does so where else whole constructs are often made conditional.
func (p *Parser) Inactive(item func()) {
	for p.region < len(p.in.Regions) && p.in.Regions[p.region].Before <= p.at {
		region := &p.in.Regions[p.region]
		p.region++
		rule := item
		if region.Before < p.at {
			rule = nil
		}
		if !p.Enter() {
			p.Drop()
			return
		}
		p.Within(region.Stream, func() {
			start := p.Mark()
			p.inactiveItems(rule)
			p.Finish(start, tree.Inactive).Word(region.Condition)
		})
		p.Leave()
	}
}

// inactiveItems keeps the items that parse, or that merely stop short at the end of the branch.
func (p *Parser) inactiveItems(item func()) {
	for p.Inactive(item); !p.At(token.EOF); p.Inactive(item) {
		before := p.Checkpoint()
		end := len(p.in.Tokens) - 1
		if item != nil {
			item()
			if p.at > before.at && p.faults == before.faults {
				continue
			}
			end = max(p.at, before.at+1)
			p.Rewind(before)
		}
		start := p.Mark()
		for p.at < end && !p.At(token.EOF) {
			p.skipToken()
		}
		p.Finish(start, tree.Error)
	}
}

// Relex runs scan, with problems muted, over a span of the file's own text such as the inside of a string.
// It returns the tokens, for Within.
func (l *Lexer) Relex(span tree.Span, scan func(*Lexer)) Stream {
	outer := l.Stream
	l.Stream, l.Text, l.Pos = Stream{}, l.main[:span.End], int(span.Start)
	l.muted++
	scan(l)
	l.muted--
	l.Emit(token.EOF, l.Pos)
	inner := l.Stream
	l.Stream, l.Text, l.Pos = outer, l.main, len(l.main)
	return inner
}

// Within runs rule over other tokens, which end in EOF, with problems muted. It reports whether
// rule took them all without error. The nodes that rule makes stay in the tree.
func (p *Parser) Within(tokens Stream, rule func()) bool {
	outer := p.cursor
	p.cursor = cursor{in: tokens, place: place{Tok: tokens.Tokens[0], lastError: -1}}
	if last := len(p.sparePartners) - 1; last >= 0 {
		p.partners, p.sparePartners = p.sparePartners[last], p.sparePartners[:last]
	}
	p.muted++
	rule()
	p.muted--
	clean := p.errors == 0 && p.At(token.EOF)
	p.sparePartners = append(p.sparePartners, p.partners[:0])
	p.cursor = outer
	if p.abandoned {
		p.abandon()
	}
	return clean
}
