// Package delphitree is what Delphi's frontend and its rules agree on. It is engine, not library.
//
// The shapes, beyond what tree.Kind describes:
//
//	Module               Modifier (unit, program, library or package) Name Members; a dotted name is one Ident
//	Import               ImportItem+, each Path Value?; it is Public in an interface part, and Extern for "requires"
//	Class, Record...     Attribute* Name TypeParam* Modifier Base* Type? Members?; only a helper has the Type
//	Alias, Delegate      Attribute* Name TypeParam* Type; "type T" is Explicit
//	Function, Method...  Attribute* Qualifier? Name TypeParam* Param* Type? Directive* Body?; a class method is Static
//	Param, TypeParam     in "a, b: T" only b has the type or constraints
//	Property             Attribute* Name Param* Type? Directive*
//	Directive            its word is a specifier such as read or message, and its child the operand;
//	                     external is Path? Alias?, and each item of exports is Target Param* Alias?
//	Pair                 a method resolution clause: Target Value
//	FunctionType         Param* Type?; "of object" is This, and "reference to" is Ref
//	ArrayType            Argument* Type, with one Argument for each index
//	OtherType            its word is set, file, class or string
//	Local                a variable, label or Const constant of a routine
//	Initializer, Tuple   a record constant of Labeled values, and an array constant
//	If, Conditional      Condition Then, again for each "else if", then Else?
//	Loop                 Init? Condition Then, with the word for, while or repeat
//	Switch               Value Case* Else?; a Case is Target+ Then?. In a record it is the variant part
//	Catch                Local? Type? Then?
//	With                 Value+ Then?
//	Binary, Unary        have a word when the operator is one; "as" is a Cast, and "is" a TypeTest
//	Member               "inherited F" has the Keyword as its Receiver; a bare "inherited" is an Ident
//	Statement            its word is goto or asm; the names in assembler are Doubtful
//
// A form is a program with no heading. Each object is "with Name as Class do", in brackets if it is inherited,
// each item of a collection "with Property[0] do", and each property an Assign.
//
// An enumeration or record that is written in place of a type's name is a declaration without a Name.
// Self and Result are Keywords where nothing else can have those names.
package delphitree

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// UsesMacros is among the words that a file mentions if it turns on Free Pascal's macros, which are not expanded.
const UsesMacros = "$macro"

// UsesCorba is among them if its interfaces may have no ancestor, as with Free Pascal's {$INTERFACES CORBA}.
const UsesCorba = "$corba"

// The flags.
const (
	// SharesNext marks the a of the parameters "a, b: T".
	SharesNext = tree.FlagA
	// Requalified marks a name whose dot follows other things in other branches: "{$IFDEF X}A{$ELSE}B{$ENDIF}.Name".
	Requalified = tree.FlagA
	// Conditional marks a declaration, Group or ImportItem in a conditional branch that does not hold its whole type.
	Conditional = tree.FlagB
	// HasAlternatives marks a written type in whose place other branches have other names.
	HasAlternatives = tree.FlagC
)

// The modifiers that only Delphi has. They take the bits of some that it lacks.
const (
	// Published marks a member that can be found by its name at run time.
	Published = mod.Named
	// Unlabeled marks a member before the first visibility of its class, which is published if an ancestor HasTypeInfo.
	Unlabeled = mod.Friend
	// HasTypeInfo marks a class that is compiled under {$M+}.
	HasTypeInfo = mod.Mutable
	// Native marks what is laid out for other languages: a packed record, and a routine or procedural type
	// with one of their calling conventions.
	Native = mod.Async
	// NamesItself marks a type that is declared with Free Pascal's "generic". Inside, its name needs no arguments.
	NamesItself = mod.Volatile
)

// IsConditional reports whether a declaration or the Group that holds it is Conditional.
func IsConditional(declaration tree.Node) bool {
	group := declaration.Parent()
	return declaration.Is(Conditional) || group.Kind() == tree.Group && group.Is(Conditional)
}

// Alternatives returns the types that inactive branches write in the place of one.
func Alternatives(written tree.Node) (types []tree.Node) {
	if !written.Is(HasAlternatives) {
		return nil
	}
	written.Parent().Walk(func(n tree.Node) bool {
		if n.Role() == role.Type && n != written {
			types = append(types, n)
		}
		return n.Kind() == tree.Inactive
	})
	return types
}

// HolderOfType returns the last of the parameters that share a type or constraints: the b of "a, b: T".
func HolderOfType(param tree.Node) tree.Node {
	for param.Is(SharesNext) {
		param = param.Next()
	}
	return param
}

// TypeArguments returns the Generic that gives a name its type arguments, or none.
func TypeArguments(name tree.Node) tree.Node {
	if name.Role() == role.Member {
		name = name.Parent()
	}
	if parent := name.Parent(); name.Role() == role.Receiver && parent.Kind() == tree.Generic {
		return parent
	}
	return tree.Node{}
}

// Directive returns the specifier of a routine or property that starts with word, or none.
func Directive(declaration tree.Node, word tree.Name) tree.Node {
	for child := range declaration.Children() {
		if child.Kind() == tree.Directive && child.Name() == word {
			return child
		}
	}
	return tree.Node{}
}

// Assigned is what a file mentions if it gives a name a value that may be a routine.
func Assigned(name string) string { return name + " :=" }
