package core

import (
	"fmt"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// CheckRules find what the compiler must reject, or what must fail when its line runs. A false error is as bad as
// a wrong proof, so whatever cannot be seen makes no finding. They are asked only about the active code of a file
// that parses, in written order. One cause gives one finding at a place: an unknown type stays silent further on.
type CheckRules interface {
	// CheckUse tells what is wrong with a written use of a name, given what Resolve has just answered for it.
	CheckUse(name tree.Node, answer Answer) Finding

	// CheckNode reports what is wrong with any other node of a detail tree, such as a declaration or a match.
	CheckNode(n tree.Node, report func(Finding))
}

// FormCheckRules are those of a language that finds a form's names by rules of its own.
type FormCheckRules interface {
	// CheckBinding is CheckUse for a name in a form.
	CheckBinding(name tree.Node, answer Answer) Finding
}

// Finding is one error. The zero Finding is none.
type Finding struct {
	Code ProblemCode
	At   tree.Node // the name, where there is one
	// Message is one line that does not cite: "Cart.add takes 1 argument, not 3". A near name is added to that of
	// an UnknownName, an UnknownMember or an UnresolvedImport.
	Message  string
	Conflict Symbol // the declaration that it is at odds with, which is then cited
	Import   Fix    // the import that would supply an unknown name
	// IsUnsure says that only generated code or an unusual package could supply an unknown name. That makes it
	// a warning, unless the change has removed what the name meant.
	IsUnsure bool
	// Unless lists missing headers, between spaces. The finding stands only if their templates lack the name.
	Unless string
}

// Fix is an edit to a finding's file.
type Fix struct {
	Title string    // as the user would write it: "from shop import Cart"
	Span  tree.Span // empty for an insertion
	Text  string    // its lines end in "\n"
}

// The codes of findings, besides UnresolvedImport and InheritanceCycle.
const (
	MismatchedType    ProblemCode = "mismatched-type"
	UnknownName       ProblemCode = "unknown-name"
	UnknownMember     ProblemCode = "unknown-member"
	WrongArguments    ProblemCode = "wrong-arguments"
	MissingMember     ProblemCode = "missing-member"
	OverridesNothing  ProblemCode = "overrides-nothing"
	SignatureMismatch ProblemCode = "signature-mismatch"
	MissingField      ProblemCode = "missing-field"
	MissingArm        ProblemCode = "missing-arm"
	Inaccessible      ProblemCode = "inaccessible"
	Duplicate         ProblemCode = "duplicate"
	BrokenBinding     ProblemCode = "broken-binding" // a form, route or string names something that is gone
	LinkMismatch      ProblemCode = "link-mismatch"
)

// Findingf returns a finding with a formatted message.
func Findingf(code ProblemCode, at tree.Node, format string, arguments ...any) Finding {
	return Finding{Code: code, At: at, Message: fmt.Sprintf(format, arguments...)}
}

// Exists reports whether anything was found.
func (f Finding) Exists() bool { return f.Code != "" }

// Against names the declaration that the finding is at odds with.
func (f Finding) Against(conflict Symbol) Finding {
	f.Conflict = conflict
	return f
}

// Arity is how many arguments a routine takes.
type Arity struct {
	Least, Most int
	IsVariadic  bool
}

// Takes reports whether a call may pass so many arguments.
func (a Arity) Takes(count int) bool { return count >= a.Least && (a.IsVariadic || count <= a.Most) }

// String words it for a message: "1 argument", "2 to 3 arguments".
func (a Arity) String() string {
	noun := "arguments"
	if a.Least == 1 && (a.IsVariadic || a.Most == 1) {
		noun = "argument"
	}
	switch {
	case a.IsVariadic:
		return fmt.Sprintf("at least %d %s", a.Least, noun)
	case a.Least == a.Most:
		return fmt.Sprintf("%d %s", a.Least, noun)
	}
	return fmt.Sprintf("%d to %d %s", a.Least, a.Most, noun)
}
