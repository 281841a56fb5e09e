// Package delphi is the frontend for Delphi 7 to 13.
//
// Its shapes, beyond what tree.Kind describes:
//
//	Module               Modifier (unit, program, library or package) Name Members; a dotted name is one Ident
//	Import               ImportItem+, each Path Value?; it is Public in an interface part, and Extern for "requires"
//	Class, Record...     Attribute* Name TypeParam* Base* Type? Members?; only a helper has the Type, which it extends
//	Alias, Delegate      Attribute* Name TypeParam* Type; "type T" is Explicit
//	Function, Method...  Attribute* Qualifier? Name TypeParam* Param* Type? Directive* Body?; a class method is Static
//	Param, TypeParam     in "a, b: T" only b has the type or constraints, and a has tree.FlagA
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
// An enumeration or record that is written in place of a type's name is a declaration without a Name.
// A method's heading has the Modifier "published", or "unlabeled" before its class's first visibility,
// where {$M+} decides.
// Self and Result are Keywords where nothing else can have those names.
package delphi

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language describes Delphi to the kit.
var Language = &syntax.Language{
	ID:       tree.Delphi,
	Title:    "Delphi",
	Versions: versionNames,
	Keywords: map[string]token.Kind{
		"and": kwAnd, "array": kwArray, "as": kwAs, "asm": kwAsm, "begin": kwBegin, "case": kwCase, "class": kwClass,
		"const": kwConst, "constructor": kwConstructor, "destructor": kwDestructor, "dispinterface": kwDispinterface,
		"div": kwDiv, "do": kwDo, "downto": kwDownto, "else": kwElse, "end": kwEnd, "except": kwExcept,
		"exports": kwExports, "file": kwFile, "finalization": kwFinalization, "finally": kwFinally, "for": kwFor,
		"function": kwFunction, "goto": kwGoto, "if": kwIf, "implementation": kwImplementation, "in": kwIn,
		"inherited": kwInherited, "initialization": kwInitialization, "interface": kwInterface, "is": kwIs,
		"label": kwLabel, "library": kwLibrary, "mod": kwMod, "nil": kwNil, "not": kwNot, "object": kwObject,
		"of": kwOf, "or": kwOr, "packed": kwPacked, "procedure": kwProcedure, "program": kwProgram,
		"property": kwProperty, "raise": kwRaise, "record": kwRecord, "repeat": kwRepeat,
		"resourcestring": kwResourcestring, "set": kwSet, "shl": kwShl, "shr": kwShr, "string": kwString,
		"then": kwThen, "threadvar": kwThreadvar, "to": kwTo, "try": kwTry, "type": kwType, "unit": kwUnit,
		"until": kwUntil, "uses": kwUses, "var": kwVar, "while": kwWhile, "with": kwWith, "xor": kwXor,
	},
	Soft: map[string]syntax.Soft{
		"cdecl": softConvention, "pascal": softConvention, "register": softConvention, "safecall": softConvention,
		"stdcall": softConvention, "winapi": softConvention, "varargs": softConvention, "far": softConvention,
		"near": softConvention, "assembler": softDirective, "export": softDirective, "local": softDirective,
		"reintroduce": softDirective, "unsafe": softDirective, "abstract": softAbstract, "dispid": softDispid,
		"virtual": softVirtual, "dynamic": softVirtual, "external": softExternal, "final": softFinal,
		"forward": softForward, "inline": softInline, "message": softMessage, "noreturn": softNoreturn,
		"overload": softOverload, "override": softOverride, "static": softStatic, "delayed": softDelayed,
		"deprecated": softDeprecated, "platform": softHint, "experimental": softHint,

		"nostackframe": softForeignDirective, "compilerproc": softForeignDirective, "mwpascal": softForeignDirective,
		"cppdecl": softForeignDirective, "iocheck": softForeignDirective, "interrupt": softForeignDirective,
		"noinline": softForeignDirective, "vectorcall": softForeignDirective, "ms_abi_default": softForeignDirective,
		"ms_abi_cdecl": softForeignDirective, "sysv_abi_default": softForeignDirective, "cvar": softForeignDirective,
		"sysv_abi_cdecl": softForeignDirective, "unimplemented": softForeignDirective, "alias": softAlias,

		"private": softPrivate, "protected": softProtected, "public": softPublic, "published": softPublished,
		"automated": softPublished, "strict": softStrict,

		"read": softSpecifier, "stored": softSpecifier, "add": softSpecifier, "remove": softSpecifier,
		"implements": softImplements, "write": softWrite, "index": softIndex, "default": softDefault,
		"nodefault": softBareSpecifier, "readonly": softBareSpecifier, "writeonly": softBareSpecifier,

		"absolute": softAbsolute, "align": softAlign, "at": softAt, "contains": softContains,
		"dependency": softDependency, "exit": softExit, "helper": softHelper, "name": softName, "nameof": softNameOf,
		"on": softOn, "operator": softOperator, "out": softOut, "package": softPackage, "reference": softReference,
		"requires": softRequires, "resident": softResident, "result": softResult, "sealed": softSealed,
		"self": softSelf, "unmanaged": softUnmanaged, "writeln": softFormatter, "str": softFormatter, "writestr": softFormatter,

		"bitpacked": softBitpacked, "constref": softConstref, "generic": softGeneric, "nested": softNested,
		"otherwise": softOtherwise, "specialize": softSpecialize,
	},
	Punctuators: "( ) [ ] , ; : := . .. @ ^ + - * / = <> < <= > >= += -= *= /= **",
	Anchors: token.SetOf(token.Semicolon, kwBegin, kwEnd, kwThen, kwDo, kwElse, kwExcept, kwFinally, kwUntil,
		kwImplementation, kwConstructor, kwDestructor, kwProcedure, kwFunction, kwProperty),
	Configure: func(config *syntax.Config) syntax.ParseFunc { return configure(config).parse },
	Scan:      scan,
}

const (
	asmText = token.FirstKeyword + iota // a piece of assembler that names nothing
	kwAnd
	kwArray
	kwAs
	kwAsm
	kwBegin
	kwCase
	kwClass
	kwConst
	kwConstructor
	kwDestructor
	kwDispinterface
	kwDiv
	kwDo
	kwDownto
	kwElse
	kwEnd
	kwExcept
	kwExports
	kwFile
	kwFinalization
	kwFinally
	kwFor
	kwFunction
	kwGoto
	kwIf
	kwImplementation
	kwIn
	kwInherited
	kwInitialization
	kwInterface
	kwIs
	kwLabel
	kwLibrary
	kwMod
	kwNil
	kwNot
	kwObject
	kwOf
	kwOr
	kwPacked
	kwProcedure
	kwProgram
	kwProperty
	kwRaise
	kwRecord
	kwRepeat
	kwResourcestring
	kwSet
	kwShl
	kwShr
	kwString
	kwThen
	kwThreadvar
	kwTo
	kwTry
	kwType
	kwUnit
	kwUntil
	kwUses
	kwVar
	kwWhile
	kwWith
	kwXor
)

// These are ordinary names in most places. Those up to softHint may follow the heading of a routine.
const (
	softConvention syntax.Soft = iota + 1
	softDirective
	softForeignDirective
	softAbstract
	softDelayed
	softDispid
	softExternal
	softFinal
	softForward
	softInline
	softMessage
	softNoreturn
	softOverload
	softOverride
	softStatic
	softVirtual
	softDeprecated
	softHint

	softPrivate
	softProtected
	softPublic
	softPublished
	softStrict

	softSpecifier
	softBareSpecifier
	softDefault
	softImplements
	softIndex
	softWrite

	softAbsolute
	softAlias
	softAlign
	softAt
	softBitpacked
	softConstref
	softContains
	softDependency
	softExit
	softFormatter
	softGeneric
	softHelper
	softName
	softNameOf
	softNested
	softOn
	softOperator
	softOtherwise
	softOut
	softPackage
	softReference
	softRequires
	softResident
	softResult
	softSealed
	softSelf
	softSpecialize
	softUnmanaged
)

const (
	scopedEnum = syntax.TokenA // a "(" under $SCOPEDENUMS ON
	comparison = syntax.TokenB // a "<" that is known to open no type arguments

	sharesNext = tree.FlagA
)
