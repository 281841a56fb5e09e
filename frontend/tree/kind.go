package tree

import "strings"

// Kind is the shape of a node. Where languages differ within a shape, the node's operator or word
// tells how; each frontend's package comment lists the shapes that it produces.
type Kind uint8

// The kinds. Those up to QualifiedType carry modifiers, and the rest may carry a word.
const (
	NoKind Kind = iota

	// Declarations. Each has a Decl, and is a symbol when it has a role.Name child.

	Namespace
	Module
	Class
	Struct
	Interface
	Trait
	Enum
	Union
	Record
	Delegate
	Alias
	Function
	Method
	Constructor
	Destructor
	Operator
	Property
	Field
	Event
	Variable
	Constant
	EnumMember
	Macro
	Impl // a nameless block of members for the type in role.Qualifier

	// Bindings that are not symbols, and other holders of modifiers.

	Param
	TypeParam
	Local
	Group // declarations that share attributes, modifiers and a role.Type: "int a, b;"
	Accessor
	Lambda
	Import // outlines keep it even inside a body
	BaseType
	FunctionType
	QualifiedType

	// Leaves.

	Ident
	Keyword // this, null, int
	Literal // its operator is token.Number, String or Char, and its word the text unless that is long
	Missing // stands where the grammar needed something

	// Expressions. Names of types are Ident, Member and Generic too.

	Member  // role.Receiver, role.Member
	Generic // role.Receiver, role.Argument...
	Call    // role.Callee, role.Argument...
	Index   // role.Receiver, role.Argument...
	New     // role.Type, role.Argument...
	Labeled // role.Label, role.Value
	Unary
	Postfix
	Binary
	Assign      // role.Target..., role.Value
	Conditional // role.Condition, role.Then, role.Else
	Cast        // role.Type, role.Value
	TypeTest
	Paren
	Tuple
	List
	Initializer // a list in braces
	Pair
	Range
	Spread
	Comprehension
	Interpolation
	MacroCall
	Expression // any other, told by its word

	// Types.

	PointerType
	ReferenceType
	ArrayType
	OptionalType
	OtherType // told by its word

	// Statements.

	Block
	If
	Loop
	ForEach // role.Target, role.Value, role.Then
	Switch
	Case
	Try
	Catch
	With
	Return
	Throw
	Statement // any other, told by its word

	// Structure.

	Root
	Section // a part of a file or member list, told by its word
	ImportItem
	Attribute
	Constraint
	Pattern
	Directive
	Inactive // code that the configuration leaves out; its word is the guarding condition
	Error    // tokens that the grammar skipped, of which the names remain
)

var kindNames = strings.Fields(`none namespace module class struct interface trait enum union record delegate alias
	function method constructor destructor operator property field event variable constant enum_member macro impl
	param type_param local group accessor lambda import base_type function_type qualified_type
	ident keyword literal missing
	member generic call index new labeled unary postfix binary assign conditional cast type_test paren tuple list
	initializer pair range spread comprehension interpolation macro_call expression
	pointer_type reference_type array_type optional_type other_type
	block if loop for_each switch case try catch with return throw statement
	root section import_item attribute constraint pattern directive inactive error`)

func (k Kind) String() string { return kindNames[k] }

// IsDeclaration reports whether nodes of this kind have a Decl.
func (k Kind) IsDeclaration() bool { return k >= Namespace && k <= Impl }

// IsType reports whether k declares a type or an alias of one.
func (k Kind) IsType() bool { return k >= Class && k <= Alias }

// IsRoutine reports whether k declares something that is called.
func (k Kind) IsRoutine() bool { return k >= Function && k <= Operator }

// HasCode reports whether using what k declares runs a body.
func (k Kind) HasCode() bool { return k.IsRoutine() || k == Property }

// IsData reports whether k declares something that only holds a value.
func (k Kind) IsData() bool { return k >= Field && k <= EnumMember }

// IsModule reports whether k declares a namespace or a module.
func (k Kind) IsModule() bool { return k == Namespace || k == Module }

// IsExpression reports whether k is a leaf, an expression or a written type.
func (k Kind) IsExpression() bool { return k >= Ident && k <= OtherType }

// IsStatement reports whether k is a statement, or a part of one that holds others.
func (k Kind) IsStatement() bool { return k >= Block && k <= Statement }

// CanOverride reports whether what k declares can take the place of a base's member.
func (k Kind) CanOverride() bool {
	return k.HasCode() || k == Alias || k == Field || k == Event || k == Constant
}

// HasModifiers reports whether Raw.Value holds modifiers rather than a word.
func (k Kind) HasModifiers() bool { return k <= QualifiedType }

// isChainLink reports whether a parser's loop, rather than its recursion,
// wraps nodes of this kind around their first child.
func (k Kind) isChainLink() bool {
	return k == Binary || k == Member || k == Call || k == Index || k == Generic || k == Postfix
}
