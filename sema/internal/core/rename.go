package core

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// RenameRules are what a language adds to the ways in when a name is to change.
type RenameRules interface {
	// Scoping tells which declarations could not share a name.
	Scoping() Scoping

	// Tied returns the declarations that must keep the name of s, besides its parts and its proxies.
	Tied(s Symbol) []Symbol

	// FixedName says why s has to keep its name although no way in shows that, or returns "".
	FixedName(s Symbol) string

	// AdaptRename respells the uses that are more than the name, and refuses over what else hangs on the name.
	AdaptRename(rename *Rename)
}

// Scoping is the facts about a language's scopes that resolving the renamed code would not show,
// because the resolver takes code to compile.
type Scoping struct {
	NamedArguments  bool        // an argument can name its parameter
	ValuesHideTypes bool        // types and values share their names
	OpenEnums       bool        // the members of an enumeration are seen beside it, unless it is mod.Scoped
	ResultVariable  bool        // a function's name is a variable in its body
	TextualMacros   bool        // a macro replaces its name in every scope
	OptionalSuffix  string      // a use may leave it off the name
	Patterns        []tree.Kind // a local with the name of one of these would match it, and bind nothing
}

// Rename is a rename while it is planned. Its nodes are in detail trees.
type Rename struct {
	Old, New string
	Symbols  []Symbol    // what is renamed; none for a local
	Scopes   []Symbol    // for a local: the declarations that have it
	Callees  []Symbol    // for a parameter that an argument can name: the routines that have it
	Aliases  []tree.Name // every word that can stand for the Symbols or the Callees

	Uses   []tree.Node // the names that mean it, with those that declare it
	Others []tree.Node // the other names that are spelled the same

	// Respell replaces a span of a node's tree, and leaves the node otherwise as it is.
	Respell func(n tree.Node, span tree.Span, text string)
	// Leave leaves a use as it is, because a macro that was respelled makes it.
	Leave func(use tree.Node)
	// Refuse cites a node, unless that is none.
	Refuse func(at tree.Node, reason string)
}

// PlainRenames are the RenameRules of a language that adds nothing. A rule set embeds them.
type PlainRenames struct{}

// Tied returns none.
func (PlainRenames) Tied(Symbol) []Symbol { return nil }

// FixedName lets every name change.
func (PlainRenames) FixedName(Symbol) string { return "" }

// AdaptRename changes nothing.
func (PlainRenames) AdaptRename(*Rename) {}

// NamedForFile is why most modules keep their names.
const NamedForFile = "it is a module, whose name is that of its file"
