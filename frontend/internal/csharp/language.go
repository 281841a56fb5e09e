// Package csharp is the frontend for C# 1 to 14. Package cstree lists the shapes that it builds.
package csharp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language describes C# to the kit.
var Language = &syntax.Language{
	ID:    tree.CSharp,
	Title: "C#",
	Versions: [][]string{
		{"1", "1.0", "ISO-1"}, {"2", "2.0", "ISO-2"}, {"3", "3.0"}, {"4", "4.0"}, {"5", "5.0"}, {"6", "6.0"},
		{"7", "7.0"}, {"7.1"}, {"7.2"}, {"7.3"}, {"8", "8.0"}, {"9", "9.0"}, {"10", "10.0"}, {"11", "11.0"},
		{"12", "12.0"}, {"13", "13.0"}, {"14", "14.0", "latest", "latestMajor", "preview", "default"},
	},
	Keywords: map[string]token.Kind{
		"abstract": kwAbstract, "as": kwAs, "base": kwBase, "break": kwBreak, "case": kwCase, "catch": kwCatch,
		"checked": kwChecked, "unchecked": kwChecked, "class": kwClass, "const": kwConst, "continue": kwContinue,
		"default": kwDefault, "delegate": kwDelegate, "do": kwDo, "else": kwElse, "enum": kwEnum, "event": kwEvent,
		"explicit": kwExplicit, "extern": kwExtern, "finally": kwFinally, "fixed": kwFixed, "for": kwFor,
		"foreach": kwForeach, "goto": kwGoto, "if": kwIf, "implicit": kwImplicit, "in": kwIn, "interface": kwInterface,
		"internal": kwInternal, "is": kwIs, "lock": kwLock, "namespace": kwNamespace, "new": kwNew, "null": kwNull,
		"operator": kwOperator, "out": kwOut, "override": kwOverride, "params": kwParams, "private": kwPrivate,
		"protected": kwProtected, "public": kwPublic, "readonly": kwReadonly, "ref": kwRef, "return": kwReturn,
		"sealed": kwSealed, "sizeof": kwSizeof, "stackalloc": kwStackalloc, "static": kwStatic, "struct": kwStruct,
		"switch": kwSwitch, "this": kwThis, "throw": kwThrow, "try": kwTry, "typeof": kwTypeof, "unsafe": kwUnsafe,
		"using": kwUsing, "virtual": kwVirtual, "volatile": kwVolatile, "while": kwWhile, "true": kwBool, "false": kwBool,

		"bool": kwType, "byte": kwType, "char": kwType, "decimal": kwType, "double": kwType, "float": kwType,
		"int": kwType, "long": kwType, "object": kwType, "sbyte": kwType, "short": kwType, "string": kwType,
		"uint": kwType, "ulong": kwType, "ushort": kwType, "void": kwType,

		"__arglist": kwArglist, "__makeref": kwTypedReference, "__reftype": kwTypedReference, "__refvalue": kwTypedReference,
	},
	Soft: map[string]syntax.Soft{
		"alias": softAlias, "allows": softAllows, "and": softAnd, "async": softAsync, "await": softAwait,
		"_": softDiscard, "dynamic": softDynamic, "extension": softExtension, "file": softFile, "global": softGlobal,
		"nameof": softNameof, "nint": softNative, "nuint": softNative, "not": softNot, "notnull": softNotnull, "or": softOr,
		"partial": softPartial, "record": softRecord, "required": softRequired, "scoped": softScoped, "union": softUnion,
		"closed": softClosed, "unmanaged": softUnmanaged, "managed": softManaged, "var": softVar, "when": softWhen,
		"with": softWith, "yield": softYield, "assembly": softAssembly, "module": softAssembly,
		"get": softGet, "set": softSet, "init": softInit, "add": softHandler, "remove": softHandler,

		"from": softFrom, "where": softWhere, "select": softSelect, "group": softGroup, "by": softBy, "into": softInto,
		"let": softLet, "join": softJoin, "on": softOn, "equals": softEquals, "orderby": softOrderby,
		"ascending": softDirection, "descending": softDirection,
	},
	// ">" always stands alone, as it may close type arguments; the parser joins it to what touches it.
	Punctuators: "( ) [ ] { } , ; : :: . .. -> => ? ?? ~ ! + ++ - -- * / % ^ & && | || << == != < <= > " +
		"= += -= *= /= %= ^= &= |= <<= ??=",
	Anchors: token.SetOf(token.Semicolon, token.LBrace, token.RBrace, token.StringEnd, kwPublic, kwPrivate, kwProtected,
		kwInternal),
	Configure: func(config *syntax.Config) syntax.ParseFunc {
		symbols := definedSymbols(config)
		return func(p *syntax.Parser, _ string) { parse(p, symbols) }
	},
	Scan: scan,
}

const (
	kwAbstract = token.FirstKeyword + iota
	kwArglist
	kwAs
	kwBase
	kwBool
	kwBreak
	kwCase
	kwCatch
	kwChecked
	kwClass
	kwConst
	kwContinue
	kwDefault
	kwDelegate
	kwDo
	kwElse
	kwEnum
	kwEvent
	kwExplicit
	kwExtern
	kwFinally
	kwFixed
	kwFor
	kwForeach
	kwGoto
	kwIf
	kwImplicit
	kwIn
	kwInterface
	kwInternal
	kwIs
	kwLock
	kwNamespace
	kwNew
	kwNull
	kwOperator
	kwOut
	kwOverride
	kwParams
	kwPrivate
	kwProtected
	kwPublic
	kwReadonly
	kwRef
	kwReturn
	kwSealed
	kwSizeof
	kwStackalloc
	kwStatic
	kwStruct
	kwSwitch
	kwThis
	kwThrow
	kwTry
	kwType
	kwTypedReference
	kwTypeof
	kwUnsafe
	kwUsing
	kwVirtual
	kwVolatile
	kwWhile
)

// These are ordinary names in most places. Those from softFrom on are special inside a query.
const (
	softAlias syntax.Soft = iota + 1
	softAllows
	softAnd
	softAssembly
	softAsync
	softAwait
	softClosed
	softDiscard
	softDynamic
	softExtension
	softFile
	softGet
	softGlobal
	softHandler
	softInit
	softManaged
	softNameof
	softNative
	softNot
	softNotnull
	softOr
	softPartial
	softRecord
	softRequired
	softScoped
	softSet
	softUnion
	softUnmanaged
	softVar
	softWhen
	softWith
	softYield

	softFrom
	softBy
	softDirection
	softEquals
	softGroup
	softInto
	softJoin
	softLet
	softOn
	softOrderby
	softSelect
	softWhere
)
