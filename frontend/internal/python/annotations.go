package python

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Annotation = Expr , in which a string holds a type.
func (p *parser) annotation() {
	quoting := p.quoting
	p.quoting = true
	p.expr()
	p.quoting = quoting
	p.As(role.Type)
}

// looksLikeType guesses that strings under a subscript are types, as in Optional["Node"].
// The resolver confirms the guess before it makes a reference.
func looksLikeType(name string) bool {
	switch name {
	case "list", "set", "frozenset", "dict", "tuple", "type", "deque", "defaultdict":
		return true
	}
	return startsWithCapital(name) && strings.ToUpper(name) != name
}

// maybeQuotedType parses the text of the current string, if that is an expression.
func (p *parser) maybeQuotedType() bool {
	literal := p.Source(p.Tok.Span)
	inner := strings.Trim(literal, literal[:1])
	if literal[0] != '"' && literal[0] != '\'' || inner == "" || len(literal) != len(inner)+2 {
		return false
	}
	before, start := p.Checkpoint(), p.Mark()
	tokens := p.Relex(tree.Span{Start: p.Tok.Start + 1, End: p.Tok.End - 1}, func(kit *syntax.Lexer) {
		l := lexer{Lexer: kit, indents: make([]indent, 1), brackets: []token.Kind{token.LParen}}
		for l.Pos < len(l.Text) {
			l.token()
		}
	})
	if !p.Within(tokens, p.starExpr) {
		p.Rewind(before)
		return false
	}
	p.Next()
	p.Finish(start, tree.Paren).Operator(token.String)
	return true
}
