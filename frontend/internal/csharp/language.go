// Package csharp is the C# frontend.
package csharp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language describes C# to the kit.
var Language = &syntax.Language{
	ID:        tree.CSharp,
	Title:     "C#",
	Versions:  [][]string{{"1", "1.0", "ISO-1"}, {"2", "2.0", "ISO-2"}, {"3", "3.0"}, {"4", "4.0"}, {"5", "5.0"}, {"6", "6.0"}, {"7", "7.0"}, {"7.1"}, {"7.2"}, {"7.3"}, {"8", "8.0"}, {"9", "9.0"}, {"10", "10.0"}, {"11", "11.0"}, {"12", "12.0"}, {"13", "13.0"}, {"14", "14.0", "latest", "latestMajor", "preview", "default"}},
	Configure: func(*syntax.Config) syntax.ParseFunc { return func(*syntax.Parser, string) {} },
	Scan:      (*syntax.Lexer).Lexemes,
}
