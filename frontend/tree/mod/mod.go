// Package mod names the modifiers of declarations, parameters and types. It is engine, not library.
package mod

import "strings"

// Set is a set of modifiers. A frontend sets what its language implies as well as what is written:
// a member of a C++ class with no access label is Private.
type Set uint32

// The modifiers. Rarer ones are Keyword children with role.Modifier.
const (
	Public Set = 1 << iota
	Protected
	Private
	Internal
	Forward        // has no body here: a prototype, a forward or abstract declaration
	Implementation // the body of something that is declared elsewhere, where the language has that word
	Test           // a test or test fixture
	Static
	Abstract
	Virtual
	Override
	Sealed
	Const
	Volatile
	Mutable
	Ref
	RValue
	In
	Out
	Variadic
	Named // a parameter that is passed by name only; with Variadic, Python's **kwargs
	This  // the receiver parameter of a method or extension
	Async
	Extern
	Exported // visible to the linker under a plain C name
	Partial
	Inline
	Overload
	Default
	Explicit
	Friend
	Scoped // an enum whose members need its name
)

// Access holds the modifiers that say who may see a declaration.
const Access = Public | Protected | Private | Internal

var names = strings.Fields(`public protected private internal forward implementation test static abstract
	virtual override sealed const volatile mutable ref rvalue in out variadic named this async extern exported
	partial inline overload default explicit friend scoped`)

// Has reports whether s holds any of others.
func (s Set) Has(others Set) bool { return s&others != 0 }

func (s Set) String() string {
	var held []string
	for bit, name := range names {
		if s.Has(1 << bit) {
			held = append(held, name)
		}
	}
	return strings.Join(held, " ")
}
