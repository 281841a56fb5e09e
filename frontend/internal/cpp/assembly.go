package cpp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Asm = "asm" { Qualifier } "(" Strings { ":" Operands } ")" ";" | "__asm" ( "{" Text "}" | Line ) .
func (p *parser) asm(start syntax.Mark) {
	for p.Next(); p.At(kwVolatile) || p.At(kwInline) || p.At(kwGoto); {
		p.Next()
	}
	switch {
	case p.At(token.LParen):
		p.parenthesized(p.asmOperands)
		p.semicolon()
	case p.At(token.LBrace):
		p.advance(p.after(0))
	default:
		for p.Next(); !p.startsLine(0) && !p.At(token.RBrace) && !p.At(token.EOF); {
			p.Next()
		}
	}
	p.Finish(start, tree.Statement).Word(p.Intern("asm"))
}

var asmTokens = token.SetOf(token.String, token.Ident, token.Colon, token.ColonColon, token.Comma, token.LBracket,
	token.RBracket)

func (p *parser) asmOperands() {
	for p.AtAny(asmTokens) {
		if p.At(token.Ident) && p.kind(1) == token.LParen {
			p.skipMacro()
			continue
		}
		if p.kind(-1) == token.LParen || p.kind(-1) == token.String {
			p.embedString(0)
		}
		p.Next()
		if p.At(token.LParen) {
			p.paren()
		}
	}
}
