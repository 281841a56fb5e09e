package core

import "github.com/codinglanguage-mapper/mapper/frontend/tree"

// Doubt says why an answer is not proven, or why there is none.
type Doubt uint8

// The doubts. With no target, an answer's doubt is External, UnknownReceiver or NotFound,
// or one of the others when that is why the search could not end.
const (
	NoDoubt           Doubt = iota
	External                // the name lives outside the workspace
	UnknownReceiver         // the type of what stands before the dot is not known
	NotFound                // every place that could declare the name was seen, and none does
	UnseenBase              // a base outside the workspace comes first, and may declare the name too
	UnseenImport            // an import that we cannot read may supply the name
	UnknownMacro            // an unknown macro could change the answer
	UnknownArgument         // the choice between overloads hangs on a type that is not known
	ExternalOverload        // an overload outside the workspace may be the better one
	Overloaded              // several targets remain
	InactiveCode            // the use or its target lies in code that the configuration leaves out
	DamagedFile             // text that did not parse could change the answer
	Dynamic                 // the binding is decided at run time
	Dependent               // it depends on a template argument
	UnverifiedLibrary       // the native library's identity could not be matched
	Dispatch                // the call names a base or interface member, and may arrive here
	UsedAsValue             // the routine is passed around, so it can be called from anywhere
	InvokedImplicitly       // the language calls it without naming it
	Registered              // a decorator or attribute hands it to code that may call it
	OverridesExternal       // outside code can call it through the member that it overrides
)

func (d Doubt) String() string {
	return [...]string{
		"", "external", "unknown-receiver", "not-found", "unseen-base", "unseen-import", "unknown-macro",
		"unknown-argument", "external-overload", "overloaded", "inactive-code", "damaged-file", "dynamic", "dependent",
		"unverified-library", "dispatch", "used-as-value", "invoked-implicitly", "registered", "overrides-external",
	}[d]
}

// Use is what a reference does with its target.
type Use uint8

// The uses.
const (
	UseFromSyntax Use = iota // let the shape of the tree decide
	Call
	Construct
	Read
	Write
	TypeUse
	Import
	Inherit
	NoUse // the word turned out to name nothing, and makes no reference
)

func (u Use) String() string {
	return [...]string{"", "call", "construct", "read", "write", "type", "import", "inherit", ""}[u]
}

// Answer is what a name may mean, and what keeps that from being proven.
// Several declarations of one entity count as one target, and a target in a library model as external.
type Answer struct {
	Targets []Symbol
	Local   tree.Node // in place of Targets: the parameter, local or label; for a named argument, in any workspace file
	Doubt   Doubt
	Use     Use

	// Invokes lists what the use calls without naming it, such as the constructor behind a class's name.
	Invokes []Symbol
}

// Found returns the proven answer with these targets.
func Found(targets ...Symbol) Answer { return Answer{Targets: targets} }

// Unresolved returns the answer that has no target.
func Unresolved(why Doubt) Answer { return Answer{Doubt: why} }

// Exists reports whether the answer has a target.
func (a Answer) Exists() bool { return len(a.Targets) > 0 || a.Local.Exists() }

// First returns the first target, or none.
func (a Answer) First() Symbol {
	if len(a.Targets) == 0 {
		return Symbol{}
	}
	return a.Targets[0]
}

// Doubting adds a doubt, unless the answer has one already.
func (a Answer) Doubting(doubt Doubt) Answer {
	if a.Doubt == NoDoubt {
		a.Doubt = doubt
	}
	return a
}

// As sets the use.
func (a Answer) As(use Use) Answer {
	a.Use = use
	return a
}
