// Package rust is the frontend for the Rust editions 2015 to 2024.
//
// Its shapes, beyond what tree.Kind describes:
//
//	Function, Method     Attribute* Name TypeParam* Param* Type? Constraint* Body?
//	Struct, EnumMember   Attribute* Name TypeParam* ( Param* | Members ); a tuple's fields are Params,
//	                     and its operator is "("
//	Trait                Attribute* Name TypeParam* Base* Constraint* Members
//	Impl                 Attribute* TypeParam* Base? Qualifier Constraint* Members; a negative one has the operator "!"
//	Alias                Attribute* Name TypeParam* Constraint* Type?
//	Module               Attribute* Name Members?; it is Forward when its items are in another file
//	Macro                Attribute* Name Body, then the Keywords that rusttree describes. The Body has a Case for each
//	                     rule, with the Doubtful paths among the tokens that it writes
//	Section              with the word extern, Attribute* Members; with no word, the Doubtful paths among loose tokens
//	Attribute            Directive*, one for each attribute that bears on names, linking or tests;
//	                     those of a cfg_attr that does not hold stand under an Inactive node
//	Directive            its word is the attribute; Value or Argument* for one that is built in, else Callee Body?
//	Param                ( Name | Target )? Type?; self is This, and Ref or Mutable as written
//	Constraint           a where clause: Type Constraint*; every other role.Constraint is a bound, and ?Sized is Unary
//	Import               Attribute* ImportItem; extern crate is Extern
//	ImportItem           Path? and then Alias?, the operator "*", or the operator "{" and ImportItem*
//	Member               with "::" a path, whose Receiver is absent at the root; with "." a field or method
//	Generic              with the operator "(", Fn(A) -> B: a Tuple Argument and Type?; Item = T is Labeled: Label Type
//	Cast                 Value Type; with the operator "<", the <Qualifier as Type> that starts a path
//	OtherType            the word impl or dyn, and Constraint*
//	New                  a struct literal or pattern: Type, then Labeled or Spread Arguments
//	Statement            with the word let, Target Type? Value? Else?; break and continue have Value?
//	TypeTest             let in a condition: Target Value
//	Block                its last child is its value if that has role.Value; async, unsafe, const... are its word
//	If                   Condition Then, again for each else if, then Else?
//	Switch               Value Case*; a Case is Target Condition? Then
//	List                 an array; with the operator ";", an element and a count
//	Pattern              alternatives with the operator "|", or Local and subpattern with "@"
//	MacroCall            Callee Members Path if it is expanded: the Members are what the macro writes, in which its own
//	                     tokens are Synthetic. Otherwise Callee, then Members if it holds items, or else a Body with
//	                     Argument*, whose operator is their separator
//
// Other patterns have the shapes of the expressions that they mirror. A name that starts with a capital
// is a path there, and any other is a Local, whose Ident is a use in all alternatives but the first.
// In a detail, an item whose name a macro wrote has a Keyword after it, which tree.SpelledOf reads.
// What cfg leaves out stands under an Inactive node. A cfg that fails or asks for features has a Directive,
// with a Keyword Condition for each feature that makes it hold, or would.
//
// The Modifier "test" marks the Directive of a macro that makes a test, and a Macro, or a MacroCall with a Body
// among items, whose tokens hold a test's attribute. A file with documentation tests ends with a Section of the word
// doctest, which in the detail has a Keyword for each name in them.
package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language describes Rust to the kit.
var Language = &syntax.Language{
	ID:       tree.Rust,
	Title:    "Rust",
	Versions: [][]string{{"2015"}, {"2018"}, {"2021"}, {"2024"}},
	Keywords: map[string]token.Kind{
		"as": kwAs, "become": kwBecome, "box": kwBox, "break": kwBreak, "const": kwConst, "continue": kwContinue,
		"crate": kwCrate, "do": kwDo, "else": kwElse, "enum": kwEnum, "extern": kwExtern, "false": kwBool,
		"final": kwFinal, "fn": kwFn, "for": kwFor, "if": kwIf, "impl": kwImpl, "in": kwIn, "let": kwLet,
		"loop": kwLoop, "macro": kwMacro, "match": kwMatch, "mod": kwMod, "move": kwMove, "mut": kwMut, "pub": kwPub,
		"ref": kwRef, "return": kwReturn, "self": kwSelf, "Self": kwSelfType, "static": kwStatic, "struct": kwStruct,
		"super": kwSuper, "trait": kwTrait, "true": kwBool, "type": kwType, "unsafe": kwUnsafe, "use": kwUse,
		"where": kwWhere, "while": kwWhile, "yield": kwYield, "_": kwWildcard,
		"abstract": kwReserved, "override": kwReserved, "priv": kwReserved, "typeof": kwReserved,
		"unsized": kwReserved, "virtual": kwReserved,
	},
	Soft: map[string]syntax.Soft{
		"async": softAsync, "await": softAwait, "dyn": softDyn, "try": softTry, "gen": softGen,
		"auto": softAuto, "builtin": softBuiltin, "default": softDefault, "macro_rules": softMacroRules,
		"pin": softPin, "raw": softRaw, "reuse": softReuse, "safe": softSafe, "union": softUnion, "yeet": softYeet,
		"bool": softPrimitive, "char": softPrimitive, "str": softPrimitive, "f32": softPrimitive, "f64": softPrimitive,
		"i8": softPrimitive, "i16": softPrimitive, "i32": softPrimitive, "i64": softPrimitive, "i128": softPrimitive,
		"u8": softPrimitive, "u16": softPrimitive, "u32": softPrimitive, "u64": softPrimitive, "u128": softPrimitive,
		"isize": softPrimitive, "usize": softPrimitive,
	},
	Punctuators: "( ) [ ] { } , ; : :: . .. ..= ... -> => ? @ # $ ~ ! + - * / % ^ & && | || << >> == != < <= > >= " +
		"= += -= *= /= %= ^= &= |= <<= >>=",
	Anchors:   token.SetOf(token.Semicolon, token.RBrace),
	Configure: configure,
	Scan:      scan,
}

const (
	lifetime = token.FirstKeyword + iota // or a label
	kwAs
	kwBecome
	kwBool
	kwBox
	kwBreak
	kwConst
	kwContinue
	kwCrate
	kwDo
	kwElse
	kwEnum
	kwExtern
	kwFinal
	kwFn
	kwFor
	kwIf
	kwImpl
	kwIn
	kwLet
	kwLoop
	kwMacro
	kwMatch
	kwMod
	kwMove
	kwMut
	kwPub
	kwRef
	kwReserved
	kwReturn
	kwSelf
	kwSelfType
	kwStatic
	kwStruct
	kwSuper
	kwTrait
	kwType
	kwUnsafe
	kwUse
	kwWhere
	kwWhile
	kwWildcard
	kwYield
)

// These are ordinary names in some places. Those up to softGen are so only before some edition.
const (
	softAsync syntax.Soft = iota + 1
	softAwait
	softDyn
	softTry
	softGen
	softAuto
	softBuiltin
	softDefault
	softMacroRules
	softPin
	softPrimitive
	softRaw
	softReuse
	softSafe
	softUnion
	softYeet
)
