// Package pytree names the shapes and words on which Python's frontend and its rules agree. It is engine, not library.
package pytree

import (
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
)

// The parser adds notes to the words that a file mentions, so that an outline tells whether the detail is worth
// reading. No note is spelled like a name.

// Reflects notes that a file takes attributes by a computed name, or lists them.
const Reflects = "<reflects>"

// BuildsNames notes that a file takes an attribute by a name that it puts together, in part of written text.
const BuildsNames = "<builds names>"

// ChangesPath notes that a file changes a list that is called path, as sys.path is.
const ChangesPath = "<changes path>"

// HasURLPath notes that a file has a string of which IsURLPath holds.
const HasURLPath = "<URL path>"

// IsURLPath reports whether a text starts as the path of a route does, or a regular expression for one.
func IsURLPath(text string) bool { return strings.HasPrefix(strings.TrimPrefix(text, "^"), "/") }

// MayBeCode reports whether a text reads an attribute, and has no two words in a row as prose has.
func MayBeCode(text string) (hasAttribute bool) {
	end := 0
	for offset, word := range tree.Words(text) {
		if end > 0 && text[end:offset] == " " {
			return false
		}
		hasAttribute = hasAttribute || text[end:offset] == "."
		end = offset + len(word)
	}
	return hasAttribute
}

var typeExpression = regexp.MustCompile(`^[\pL_][\pL\w.]*(?:\[.*\]| \| [\pL\w.]+)+$`)

// MayBeType reports whether a text is written as a generic type or a union is.
func MayBeType(text string) bool {
	return (strings.HasSuffix(text, "]") || strings.Contains(text, " | ")) && typeExpression.MatchString(text)
}

// Stores notes that a file assigns to an attribute of something other than a method's own receiver.
func Stores(attribute string) string { return "." + attribute + "=" }

// EndsPath notes that a file has a string that is a dotted path, and ends in a name.
func EndsPath(name string) string { return `"` + name }

// PositionalOnly marks a parameter that stands before "/".
const PositionalOnly = mod.In

// Unquoted returns the text of a string literal without its prefix and quotes. Escapes stay as they are.
func Unquoted(literal string) string {
	return strings.Trim(strings.TrimLeft(literal, "rRuUbBfFtT"), `"'`)
}

// IsQuotedType reports whether a node is a string whose text was parsed, since it may be a type.
func IsQuotedType(n tree.Node) bool { return n.Kind() == tree.Paren && n.Op() == token.String }

// IsAsync reports whether a ForEach or a With is written with "async".
func IsAsync(statement tree.Node) bool { return statement.Name() != 0 }

// IsClassPattern reports whether a node is a pattern such as "Point(x=0)". The other Pattern is one with "as".
func IsClassPattern(n tree.Node) bool { return n.Kind() == tree.Pattern && n.Name() == 0 }

// IsStarImport reports whether a node is the "*" of "from m import *".
func IsStarImport(n tree.Node) bool { return n.Kind() == tree.ImportItem && n.Op() == token.Star }

// IsYieldFrom reports whether a node is a "yield from".
func IsYieldFrom(n tree.Node) bool { return n.Kind() == tree.Expression && n.Op() == token.Star }

// IsLiftedAttribute reports whether a name is the x of "self.x = ...", which an outline lifts out of its method.
func IsLiftedAttribute(name tree.Node) bool {
	return name.Is(tree.Declares) && name.Parent().Is(tree.Pruned)
}
