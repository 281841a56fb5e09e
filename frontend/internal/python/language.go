// Package python is the Python frontend.
package python

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language describes Python to the kit.
var Language = &syntax.Language{
	ID:        tree.Python,
	Title:     "Python",
	Versions:  [][]string{{"2.7"}},
	Configure: func(*syntax.Config) syntax.ParseFunc { return func(*syntax.Parser, string) {} },
	Scan:      (*syntax.Lexer).Lexemes,
}
