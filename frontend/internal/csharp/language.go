// Package csharp is the frontend for C# 1 to 14.
//
// Its shapes, beyond what tree.Kind describes:
//
//	Namespace            Qualifier? Name Members
//	Import               Path, or an Alias (Name Type), or the Name of an extern alias; a global using is Public
//	Class, Record...     Attribute* Name TypeParam* Param* Base* Constraint* Members?; a file-local type is Private
//	Property             Attribute* Type Base? Name Param* Body? Value?; with role.Param, a positional record parameter
//	Method, Operator...  Attribute* Type? Base? Name TypeParam* Param* Constraint* Init? Body?
//	Impl                 TypeParam* Qualifier Param? Constraint* Members: an extension block
//	Field, Local...      Type? Name Value?; a Local with no Type, or with the Keyword var, takes its type from its place
//	Accessor             Attribute* Keyword Param? Body?; the Param is the Synthetic "value"
//	Attribute            Type Argument*; its word is its target, and "Name = x" is Labeled with operator "="
//	BaseType             Type Argument*: a base class that is given constructor arguments
//	Constraint           Target Type*; class, struct, new and the like are Keywords
//	ArrayType            Type, then any sizes as Arguments; its word is its rank: "[]", "[,]"
//	Tuple                as a type, a Local for each named element; as a value, Labeled (Name Value) for each
//	Member, Index        with operator "?.", a conditional access; a Member may also have "->" or "::"
//	New                  Type? Argument* Value?; operator "[" makes an array or stackalloc, "{" an anonymous object; "new(...)" has a Callee
//	Initializer          Labeled (Label Value) for each member that it sets
//	Unary                has a word when the operator is one: await, ref, out, in
//	Expression           typeof, sizeof, default, nameof, checked...
//	Cast                 Type Value, with the word "as" for that operator
//	TypeTest             Value Target
//	With                 Receiver Value
//	Pattern              with a word (and, or, not), its operands; otherwise Type? Tuple? Initializer? List? Local?
//	If                   Condition Then, again for each "else if", then Else?
//	Switch               Value Case*; with operator "=>" an expression, whose Cases are Target Condition? Then
//	Case                 in a statement, a Pair (Target? Condition?) for each label, then statements
//	Comprehension        a query: an Expression for each clause, told by its word
//
// The Base of a member is the interface that it implements explicitly. Top-level statements stand in Blocks with role.Body.
// A body after "=>" is a Return with that operator, except in a Lambda. A discard is a Keyword. A jump label is a Local with role.Label.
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
	Anchors: token.SetOf(token.Semicolon, token.LBrace, token.RBrace, token.StringEnd, kwPublic, kwPrivate, kwProtected, kwInternal),
	Configure: func(config *syntax.Config) syntax.ParseFunc {
		symbols := definedSymbols(config)
		return func(p *syntax.Parser, _ string) { parse(p, symbols) }
	},
	Scan: scan,
}

// The flags that the resolver's rules read.
const (
	utf8Text      = tree.FlagA // a string Literal with the suffix u8
	inType        = tree.FlagB // an Ident, Member or Tuple that stands where only a type or namespace may
	matchedMember = tree.FlagC // the first Ident of a label in a pattern
)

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
