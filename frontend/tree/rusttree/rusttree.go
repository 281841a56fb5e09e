// Package rusttree names the flags and shapes on which the Rust frontend and the Rust rules agree.
// It is engine, not library.
package rusttree

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Mutable marks a ReferenceType, a PointerType or a borrow that is written with mut.
const Mutable = tree.FlagA

// ToLabel marks a break or continue that names a label.
const ToLabel = tree.FlagA

// The flags of a Macro.
const (
	PassesItems = tree.FlagA // a rule matches an item fragment, or writes a declaration
	DropsItems  = tree.FlagB // it puts the items that it is given under a cfg that does not hold
	YieldsValue = tree.FlagC // a rule may write an expression
)

// The flags of the Case for a macro's rule. With neither, it matches one argument for each Param.
const (
	TakesMore   = tree.FlagA // further tokens may follow those
	Unspecified = tree.FlagB // it may fail to match, however many arguments there are
)

// CountedArguments is how many arguments of a macro are told apart. The last stands for all further ones.
const CountedArguments = 8

// Treatment is what a macro may do with the names in an argument, other than use them.
type Treatment uint8

// The treatments. All but the last are about the name that starts the argument.
const (
	AsWord     Treatment = 1 << iota // alone, it may be a member's name or a mere word
	AsHead                           // so it may with brackets or "=" after it
	AsVariable                       // it is bound
	AsItem                           // it is declared
	AsParts                          // a name after "." may be put after another receiver
)

// TreatmentOf reads a Param of a Macro.
func TreatmentOf(param tree.Node) Treatment { return Treatment(param.Op()) }

// Operator returns the operator of the Param that stands for t.
func (t Treatment) Operator() token.Kind { return token.Kind(t) }

// PositionOf returns which argument of a MacroCall the name in one of its Params starts.
func PositionOf(param tree.Node) int { return int(param.Op()) }

// AtPosition returns the operator of the Param for the argument at a position.
func AtPosition(position int) token.Kind { return token.Kind(position) }
