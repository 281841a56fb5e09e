// Package python is the frontend for Python 2.7 and 3.0 to 3.14.
//
// Its shapes, beyond what tree.Kind describes:
//
//	Function, Method...  Attribute* Name TypeParam* Param* Type? Body
//	Class, Enum          Attribute* Name TypeParam* Base* Members; a keyword among the bases is a Labeled Argument
//	Param                Name Type? Value?; *args is Variadic, and **kwargs is Named too
//	Assign               Target+ Type? Value?, with operator "=", ":=" or a compound one
//	Import               Path? ImportItem+; only "from" has the Path, and its leading dots are a Keyword
//	ImportItem           Path Alias?, or nothing but the operator "*"
//	If                   Condition Then, again for each elif, then Else?
//	With                 Pair+ Then; each Pair is Value Target?
//	Catch                Type? Target? Then
//	Switch               Value Case*; a Case is Target Condition? Then
//	Comprehension        element, then a ForEach (Target Value Condition*) for each clause; its operator is its bracket
//	Initializer          a dict or set display
//	Binary, Unary        have a word when the operator is one: and, or, not, in, is, "not in", "is not", await
//	Expression           a yield; that of "yield from" has the operator "*"
//	Interpolation        an f-string or joined strings
//	Paren                with operator token.String, a type that was written in quotes
//
// Every name that is bound is Written. The first binding of a module or class variable, or of self.x, also Declares.
package python

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language describes Python to the kit.
var Language = &syntax.Language{
	ID:    tree.Python,
	Title: "Python",
	Versions: [][]string{
		{"2.7", "2"}, {"3.0", "3"}, {"3.1"}, {"3.2"}, {"3.3"}, {"3.4"}, {"3.5"}, {"3.6"},
		{"3.7"}, {"3.8"}, {"3.9"}, {"3.10"}, {"3.11"}, {"3.12"}, {"3.13"}, {"3.14"},
	},
	Keywords: map[string]token.Kind{
		"and": kwAnd, "as": kwAs, "assert": kwAssert, "break": kwBreak, "class": kwClass, "continue": kwContinue,
		"def": kwDef, "del": kwDel, "elif": kwElif, "else": kwElse, "except": kwExcept, "finally": kwFinally,
		"for": kwFor, "from": kwFrom, "global": kwGlobal, "if": kwIf, "import": kwImport, "in": kwIn, "is": kwIs,
		"lambda": kwLambda, "not": kwNot, "or": kwOr, "pass": kwPass, "raise": kwRaise, "return": kwReturn,
		"try": kwTry, "while": kwWhile, "with": kwWith, "yield": kwYield, "None": kwNone, "True": kwBool, "False": kwBool,
	},
	Soft: map[string]syntax.Soft{
		"async": softAsync, "await": softAwait, "nonlocal": softNonlocal, "print": softPrint, "exec": softExec,
		"match": softMatch, "case": softCase, "type": softType, "_": softWildcard,
	},
	Punctuators: "( ) [ ] { } , ; : := . ... -> @ ` ~ ! + - * ** / // % ^ & | << >> == != <> < <= > >= " +
		"= += -= *= **= /= //= %= ^= &= |= <<= >>= @=",
	Anchors:   token.SetOf(token.Newline, token.Indent, token.Dedent, token.StringEnd),
	Configure: func(*syntax.Config) syntax.ParseFunc { return parse },
	Scan: func(l *syntax.Lexer) []syntax.Lexeme {
		lex(l)
		return l.Lexemes()
	},
}

const (
	kwAnd = token.FirstKeyword + iota
	kwAs
	kwAssert
	kwBool
	kwBreak
	kwClass
	kwContinue
	kwDef
	kwDel
	kwElif
	kwElse
	kwExcept
	kwFinally
	kwFor
	kwFrom
	kwGlobal
	kwIf
	kwImport
	kwIn
	kwIs
	kwLambda
	kwNone
	kwNot
	kwOr
	kwPass
	kwRaise
	kwReturn
	kwTry
	kwWhile
	kwWith
	kwYield
)

// These are ordinary names in some version or in some places.
const (
	softAsync syntax.Soft = iota + 1
	softAwait
	softNonlocal
	softPrint
	softExec
	softMatch
	softCase
	softType
	softWildcard
)
