// Package role names the part that a node plays in its parent. It is engine, not library.
package role

// Role tells a node's children apart. Most children need none.
type Role uint8

// The roles.
const (
	None       Role = iota
	Name            // the name being declared; every other Ident is a use
	Qualifier       // the A::B of an out-of-line A::B::f, or the type that an impl block extends
	Attribute       // an attribute or decorator
	Modifier        // a Keyword for which mod has no bit
	TypeParam       // a generic parameter
	Constraint      // a bound or where clause
	Param           // a parameter
	Type            // a declared, result or target type
	Base            // a base type, or the trait or interface being implemented
	Members         // the member list of a type, namespace or block of implementations
	Body            // the code of a routine, which outlines leave out
	Value           // an initialiser or right-hand side, which outlines leave out when it is large
	Doc             // a docstring
	Target          // what is assigned to, or the pattern that is matched
	Receiver        // what a member, index or generic argument list is applied to
	Member          // the name after ".", "->" or "::"
	Callee          // what is called
	Argument        // an argument of a call, index or generic name
	Label           // the name of a named argument, initialised field or jump target
	Condition       // a test or guard
	Then            // the statement or value that a condition or loop governs
	Else            // its alternative
	Path            // what an import names
	Alias           // the name that an import gives
	Init            // a constructor's initialiser, or the first clause of a loop
)

var names = [...]string{
	"", "name", "qualifier", "attribute", "modifier", "typeParam", "constraint", "param", "type", "base",
	"members", "body", "value", "doc", "target", "receiver", "member", "callee", "argument", "label",
	"condition", "then", "else", "path", "alias", "init",
}

func (r Role) String() string { return names[r] }
