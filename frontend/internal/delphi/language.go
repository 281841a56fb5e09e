// Package delphi is the frontend for Delphi 7 to 13. Package delphitree describes the trees that it makes.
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
		"rtlproc": softForeignDirective, "weakexternal": softExternal,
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
		"self": softSelf, "unmanaged": softUnmanaged, "writeln": softFormatter,
		"str": softFormatter, "writestr": softFormatter,

		"bitpacked": softBitpacked, "constref": softConstref, "generic": softGeneric, "nested": softNested,
		"otherwise": softOtherwise, "specialize": softSpecialize, "enumerator": softEnumerator,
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
	softEnumerator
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

// The flags of tokens. Each is for tokens of its own kinds.
const (
	scopedEnum  = syntax.TokenA // a "(" under $SCOPEDENUMS ON
	typeInfo    = syntax.TokenA // a "class" under $M+, or a "public" under $METHODINFO ON
	requalified = syntax.TokenA // a name whose qualifier is conditional
	comparison  = syntax.TokenB // a "<" that is known to open no type arguments
	inBranch    = syntax.TokenB // a word inside a conditional
)
