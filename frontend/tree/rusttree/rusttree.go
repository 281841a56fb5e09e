// Package rusttree names the flags and shapes on which the Rust frontend and the Rust rules agree.
// It is engine, not library.
package rusttree

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Mutable marks a ReferenceType, a PointerType or a borrow that is written with mut.
const Mutable = tree.FlagA

// Labeled marks a loop or block that has a label, and a break or continue that names one.
const Labeled = tree.FlagA

// Shorthand marks the label that a field without a value implies, as in Point { x }.
const Shorthand = tree.FlagA

// Modelled marks a MacroCall that is not expanded, but whose arguments were read by the grammar of a well-known macro.
const Modelled = tree.FlagA

// WritesImpl marks a Macro whose rules have the word impl.
const WritesImpl = tree.FlagA

// Hygiene tells apart the variables of different expansions. It is zero for a name that is written in the file.
func Hygiene(name tree.Node) token.Kind { return name.Op() }

// IsExpanded reports whether the Members of a MacroCall are what its macro writes.
func IsExpanded(call tree.Node) bool { return call.Child(role.Path).Exists() }

// Definer returns the path of the file whose macro a call was expanded by.
func Definer(call tree.Node) string { return call.Child(role.Path).Text() }

// Wrote reports whether the macro of an expanded call wrote a name itself.
func Wrote(call, name tree.Node) bool {
	return IsExpanded(call) && call.Child(role.Path).Op() == Hygiene(name)
}

// DollarCrate, and then the path of the file that defines the macro, is the word of an expanded $crate.
const DollarCrate = "$crate "

// Words is the word of a Section that stands for the code in another file, which is not parsed.
// It has a Keyword for each name there, whose operator is the "." or "::" before that.
const Words = "included words"

// The words of the Sections that may end a file.
const (
	Calls    = "macro calls" // has a Keyword for each macro that the file calls, in some of the roles below
	DocTests = "doctest"
)

// The roles of the Keywords in the Section of Calls.
const (
	Expanded   = role.Then
	Unexpanded = role.Else
	Unmatched  = role.Condition // it is not expanded, though the file has put a macro of that name in scope there
)

// CallsMacro is the role of the Keywords that end a Macro, one for each macro that its rules call.
const CallsMacro = role.Argument
