// Package rust is the Rust frontend.
package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language describes Rust to the kit.
var Language = &syntax.Language{
	ID:        tree.Rust,
	Title:     "Rust",
	Versions:  [][]string{{"2015"}, {"2018"}, {"2021"}, {"2024"}},
	Configure: func(*syntax.Config) syntax.ParseFunc { return func(*syntax.Parser, string) {} },
	Scan:      (*syntax.Lexer).Lexemes,
}
