package core

import "github.com/codinglanguage-mapper/mapper/frontend/tree"

// Rules is one language's side of the resolver. An instance serves one Resolver, so it needs no locks.
// Every answer must be the same whatever was asked before: keep state only in memos.
//
// Entity, Owner and Namespace are asked for every symbol that is printed, by one-shot commands too,
// so they must read outlines only, and as few as they can.
type Rules interface {
	WayRules
	RenameRules
	CheckRules

	// Resolve answers for a node in a detail tree: each Ident that is a use, and each Keyword with
	// role.Callee, which calls something without naming it. The names of a file are asked in written order.
	Resolve(name tree.Node) Answer

	// Entity returns all the declarations of the thing that s declares, s among them, ordered by Symbol.Compare.
	// Each of them gives the same list. It may return nil when s is the only one. It is asked for every target.
	Entity(s Symbol) []Symbol

	// Owner returns the type or namespace that s is a member of, where that is not s.Parent(): the class of
	// an out-of-line body, the type that an Impl or a member of one extends. Otherwise it returns s.Parent().
	Owner(s Symbol) Symbol

	// Namespace returns the qualified name that the file's place gives it: a Python or Rust module path, else "".
	Namespace(file *File) string

	// Bases returns the direct bases and implemented interfaces or traits of a type, from all its parts, or of an Impl.
	Bases(s Symbol) []Base

	// Overridden returns the nearest members that s overrides or implements, and whether it may also
	// override one outside the workspace.
	Overridden(s Symbol) (members []Symbol, outside bool)

	// SearchKeys returns the names, besides its own and those that imports give it, under which a file can use s.
	SearchKeys(s Symbol) []tree.Name

	// Problems returns a file's imports into the workspace that lead nowhere. It reads outlines only.
	Problems(file *File) []Problem

	// Endpoints returns what a file imports from, or exports to, native libraries.
	// It is asked of every file, so it should rule most out by their outlines.
	Endpoints(file *File) []Endpoint

	// Candidates returns what could be written in place of an Ident in a detail tree, nearest first:
	// the members of its receiver, or all that is in scope.
	Candidates(name tree.Node) []Candidate

	// TypeOf returns the declaration of the type of the value that an Ident, a use or a declared name, stands for.
	TypeOf(name tree.Node) Symbol

	// SpellTypeOf writes that value's whole type as the language does, or gives UnknownType.
	SpellTypeOf(name tree.Node) string
}

// Base is one entry in a list of bases.
type Base struct {
	Name       tree.Node // the Ident that names it, in an outline
	Answer     Answer
	Implements bool // an interface or trait that a concrete type implements, rather than inherits
}

// Problem is something wrong with what a file means.
type Problem struct {
	Code    ProblemCode
	Span    tree.Span
	Message string
}

// ProblemCode is a class of semantic problem.
type ProblemCode string

// The semantic problems.
const (
	UnresolvedImport ProblemCode = "unresolved-import"
	InheritanceCycle ProblemCode = "inheritance-cycle"
)

// Endpoint is one end of a call across a native library's boundary, declared in so many words.
type Endpoint struct {
	Symbol  Symbol    // the imported or exported declaration; for an import that is made in code, the symbol around it
	Span    tree.Span // the name, where it is imported or exported
	Name    string    // the name that the linker sees
	Library string    // as written. An import has none if it is not a constant; an export has its projects' by default
	Exports bool
}

// Candidate is something that could be written at a place.
type Candidate struct {
	Name   string
	Symbol Symbol // none for a local
}

// AppendCandidates adds the named ones among symbols.
func AppendCandidates(candidates []Candidate, symbols func(yield func(Symbol) bool)) []Candidate {
	for symbol := range symbols {
		if symbol.Name() != 0 {
			candidates = append(candidates, Candidate{symbol.Text(), symbol})
		}
	}
	return candidates
}
