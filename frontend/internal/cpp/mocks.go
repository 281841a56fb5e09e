package cpp

import (
	"fmt"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// mockMacros lists those with which GoogleMock declares a method. They reach the parser when its headers are absent.
func mockMacros() string {
	const mostParams = 10
	names := "MOCK_METHOD"
	for count := range mostParams + 1 {
		names += fmt.Sprintf(" MOCK_METHOD%d MOCK_CONST_METHOD%[1]d", count)
	}
	return names
}

// MockMethod = "MOCK_METHOD" "(" Type "," Name "," Params [ "," "(" Specifiers ")" ] ")" |
// CountedMockMacro "(" Name "," Type Params ")" .
func (p *parser) maybeMockMethod(start syntax.Mark) bool {
	return p.kind(1) == token.LParen && p.Try(guessMock, func() bool {
		macro, modifiers := p.text(0), p.scope.access
		if strings.Contains(macro, "CONST") {
			modifiers |= mod.Const
		}
		p.setAside(1)
		p.Next()
		name := func() { p.Ident().As(role.Name) }
		result := func() { p.typeWithoutSuffixes(); p.As(role.Type) }
		if macro == "MOCK_METHOD" {
			result()
			p.Expect(token.Comma)
			name()
			p.Expect(token.Comma)
		} else {
			name()
			p.Expect(token.Comma)
			result()
		}
		p.params()
		if p.Eat(token.Comma) {
			modifiers |= p.mockSpecifiers()
		}
		p.Expect(token.RParen)
		p.Finish(start, tree.Method).With(modifiers)
		return true
	})
}

func (p *parser) mockSpecifiers() (modifiers mod.Set) {
	end := p.after(0)
	for at := range end {
		modifiers |= storageModifiers[p.kind(at)]
		if p.Peek(at).Soft == softOverride {
			modifiers |= mod.Override
		}
	}
	p.advance(end)
	return modifiers
}
