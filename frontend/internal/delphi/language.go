// Package delphi is the Delphi frontend.
package delphi

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language describes Delphi to the kit.
var Language = &syntax.Language{
	ID:        tree.Delphi,
	Title:     "Delphi",
	Versions:  [][]string{{"7"}, {"2005"}, {"2006"}, {"2007"}, {"2009"}, {"2010"}, {"XE"}, {"XE2"}, {"XE3"}, {"XE4"}, {"XE5"}, {"XE6"}, {"XE7"}, {"XE8"}, {"10", "10.0"}, {"10.1"}, {"10.2"}, {"10.3"}, {"10.4"}, {"11"}, {"12"}, {"13"}},
	Configure: func(*syntax.Config) syntax.ParseFunc { return func(*syntax.Parser, string) {} },
	Scan:      (*syntax.Lexer).Lexemes,
}
