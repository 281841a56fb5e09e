// Package cpp is the C++ frontend.
package cpp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language describes C++ to the kit.
var Language = &syntax.Language{
	ID:        tree.Cpp,
	Title:     "C++",
	Versions:  [][]string{{"98", "03", "c++98", "c++03"}, {"11", "c++11"}, {"14", "c++14"}, {"17", "c++17"}, {"20", "c++20"}, {"23", "c++23"}},
	Configure: func(*syntax.Config) syntax.ParseFunc { return func(*syntax.Parser, string) {} },
	Scan:      (*syntax.Lexer).Lexemes,
}
