// Package cpp is the frontend for C++98 to C++23 and for C, with the GNU and Microsoft extensions.
//
// Declarations, beyond what tree.Kind describes. Children come in no fixed order; roles tell them apart.
//
//	Macro                Name Body?; its operator is "(" if it takes arguments. A file's own come first in Decls.
//	                     In the detail, an inactive one has a Keyword with no word at each mention of a parameter
//	Namespace            Name? Members; Inline. "namespace a::b" nests two
//	Section "extern"     Members: a linkage block, whose functions and variables are Exported if it says "C"
//	Class, Struct, Union TypeParam* Qualifier? Name? Argument* Base* Members?; Arguments specialise; a Base is
//	                     BaseType(Type)
//	Enum                 Qualifier? Name? Type? Members?; Scoped. An EnumMember is Name Value?
//	Alias                TypeParam* Name Type: typedef or using. With operator "::", a namespace alias
//	Interface            TypeParam* Name Value: a concept
//	Function, Method...  TypeParam* Type? Qualifier? Name Argument* Param* Constraint* Init* Body?; Forward without a
//	                     Body. Const, Volatile, Ref and RValue qualify "this". "= 0" is Abstract, "= default" Default,
//	                     and "= delete" a Modifier Keyword. Names are spelled "~T", "operator==", "operator new[]",
//	                     "operator const char*". An Init is a Call. The Body is a Block or a Try. A qualified name is a
//	                     Method unless the file shows that the Qualifier is a namespace. A Friend stands among the
//	                     Members of the class that befriends it. A Condition is that of noexcept, throw or a contract
//	Variable, Constant,  TypeParam* Type Qualifier? Name Argument* Value?; the Value of "T x(a, b)" is a Tuple, of
//	Field, Local         "T x{a}" an Initializer. A Local with operator "[" is a structured binding: Type Target* Value,
//	                     each Target a Local
//	Param                Type? Name? Value?; a pack is Variadic, and so is "...", which has no Type; "(void)" has no
//	                     Param
//	TypeParam            Name? Value?, with a Type if it is a value (or a concept constrains it), and TypeParams if it is
//	                     a template. Those of several headers follow each other; operator "<" marks the first of each
//	                     header
//	Group                "int a, *b;" or "struct S {} s;". Every member has its whole Type, where repeated names are
//	                     Synthetic
//	Import               Path, with operator "*" for a using-directive, "=" for "using enum", "." for an import of a
//	                     module, and none for a using-declaration
//	Module               Name: "export module a.b:c;"
//	Statement            by word: "friend" (Type), "template" (an explicit instantiation or deduction guide),
//	                     "static_assert", "asm"
//
// A test is a Function, or a Method whose Qualifier is its fixture, with mod.Test.
// Whatever a macro heads has a Directive as its Attribute: its word is the macro, and a Keyword Argument
// has the first token of each argument, Doubtful if more follow.
//
// Types are a name, a Keyword ("unsigned long", "auto"; one spelling for each type), or wrap a role.Type child:
//
//	QualifiedType        Type; Const, Volatile
//	PointerType          Type, and a Qualifier if it points to a member
//	ReferenceType        Type, with operator "&" or "&&"
//	ArrayType            Type Value?
//	FunctionType         Type Param*
//	OtherType            by word: "decltype" (Value), "auto" (Constraint), and "unnamed": the type that comes first in
//	                     the Group
//	Member               Receiver? Member, with operator "::", "." or "->"; "::x" has no Receiver, and "x.B::f" a
//	                     Qualifier
//	Generic              Receiver Argument*; an argument that may be a type or a value is a name. Spread wraps a pack
//	                     expansion
//
// Code:
//
//	Call                 Callee Argument*; "T(a)" too, and with operator "{", "T{a}"
//	New                  Type Argument*, and Init* for a placement; operator "(" or "{" if it has an initialiser
//	Cast                 Type Value
//	Unary, Postfix       Value
//	Binary               two children; the comma is one too
//	Initializer          Argument*; ".x = 1" is Labeled
//	Literal              of adjacent strings, the first. true, false, nullptr and this are Keywords
//	Expression           by word: sizeof, alignof, typeid, noexcept, delete, co_await, co_yield, _Generic, and
//	                     requires: Param* Then, a Block of expressions, Types, nested Constraints, and the Target after
//	                     "->". "sizeof..." has that operator
//	Lambda               captures (an Argument or a Local), TypeParam* Param* Type? Body
//	If, Switch, Loop     Init? Condition? Value? Then Else?; an Init or Condition may be a Local or Group; Value is a
//	                     loop's step
//	ForEach              Init? Target Value Then
//	Case                 Value*: only the label. Jump labels leave no node
//	Try                  Then Catch*; a Catch is Param? Then
//	Statement            by word: break, continue, goto. An expression is a statement by itself
//
// Macros are expanded. Tokens from a body are Synthetic, as is every copy of an argument but the first.
// In the detail, each written use of a macro is also a MacroCall with no role, the last child of the block,
// control statement or declaration around it:
//
//	MacroCall            Callee Path? Label? Argument*; Path is a Literal with the path of the file whose #define was in
//	                     force, and Label one with its index in that file's Decls. Without them the workspace does not
//	                     define the macro. The Arguments are those that the expansion dropped, and their names are
//	                     Doubtful. A Keyword with no word stands for each that was only pasted
//
// An unknown macro is told by its shape. It is such a MacroCall, or a MacroCall in place of a type or statement
// (with a Then if it governs a block), or a plain Ident or Call where that parses. A class is Doubtful if an
// unknown macro may add members to it, and a name if one may qualify it.
//
// Package cpptree names the flags, the operators of imports, the modifiers and the mentions.
package cpp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language describes C++ to the kit.
var Language = &syntax.Language{
	ID:    tree.Cpp,
	Title: "C++",
	Versions: [][]string{
		{"98", "03", "c++98", "c++03"}, {"11", "c++11"}, {"14", "c++14"}, {"17", "c++17"}, {"20", "c++20"}, {"23", "c++23"},
	},
	Keywords: bySpelling(keywords),
	Soft:     bySpelling(softWords),
	Punctuators: "( ) [ ] { } , ; : :: . ... .* -> ->* ? # ## ~ ! + ++ - -- * / % ^ & && | || << >> == != < <= > >= <=> " +
		"= += -= *= /= %= ^= &= |= <<= >>=",
	Anchors:   token.SetOf(token.Semicolon, token.RBrace, token.RParen),
	Configure: func(config *syntax.Config) syntax.ParseFunc { return newProject(config).parse },
	Scan:      scanLexemes,
}

// The keywords from kwCatch on are names in C.
const (
	kwAlignas = token.FirstKeyword + iota
	kwAlignof
	kwAsm
	kwAtomic
	kwAttribute
	kwAuto
	kwBreak
	kwBuiltin
	kwCase
	kwConst
	kwConstexpr
	kwContinue
	kwDefault
	kwDo
	kwElse
	kwEnum
	kwExtension
	kwExtern
	kwFor
	kwGeneric
	kwGoto
	kwIf
	kwIgnored
	kwInline
	kwLong
	kwRegister
	kwReturn
	kwShort
	kwSigned
	kwSizeof
	kwStatic
	kwStaticAssert
	kwStruct
	kwSwitch
	kwThreadLocal
	kwTypedef
	kwTypeof
	kwUnion
	kwUnsigned
	kwValue
	kwVolatile
	kwWhile

	kwCatch
	kwAccess
	kwCast
	kwCharacter
	kwClass
	kwCoAwait
	kwCoReturn
	kwCoYield
	kwConsteval
	kwDecltype
	kwDelete
	kwExplicit
	kwExport
	kwFriend
	kwMutable
	kwNamespace
	kwNew
	kwNoexcept
	kwOperator
	kwTemplate
	kwThis
	kwThrow
	kwTry
	kwTypeid
	kwTypename
	kwUsing
	kwVirtual
)

var keywords = map[token.Kind]string{
	kwAlignas: "alignas _Alignas", kwAlignof: "alignof _Alignof __alignof __alignof__", kwAsm: "asm __asm __asm__",
	kwAtomic: "_Atomic", kwAttribute: "__attribute__ __attribute __declspec _declspec", kwAuto: "auto __auto_type",
	kwBreak: "break", kwCase: "case", kwConst: "const __const __const__", kwConstexpr: "constexpr", kwContinue: "continue",
	kwBuiltin: "void bool _Bool char int float double __int8 __int16 __int32 __int64 __int3264 " +
		"__int128 __float128 __wchar_t",
	kwDefault: "default", kwDo: "do", kwElse: "else", kwEnum: "enum", kwExtension: "__extension__", kwExtern: "extern",
	kwFor: "for", kwGeneric: "_Generic", kwGoto: "goto", kwIf: "if", kwInline: "inline __inline __inline__ __forceinline",
	kwIgnored: "__restrict __restrict__ _Complex __complex__ _Imaginary _Noreturn _Nullable _Nonnull _Null_unspecified " +
		"__cdecl _cdecl __stdcall _stdcall __fastcall __thiscall __vectorcall __clrcall " +
		"__unaligned __ptr32 __ptr64 __w64 __sptr __uptr",
	kwLong: "long", kwRegister: "register", kwReturn: "return", kwShort: "short", kwSigned: "signed __signed__",
	kwSizeof: "sizeof", kwStatic: "static", kwStaticAssert: "static_assert _Static_assert", kwStruct: "struct __interface",
	kwSwitch: "switch", kwThreadLocal: "thread_local _Thread_local __thread", kwTypedef: "typedef",
	kwTypeof: "typeof typeof_unqual __typeof __typeof__ __decltype __underlying_type _BitInt", kwUnion: "union",
	kwUnsigned: "unsigned", kwValue: "true false nullptr __null", kwVolatile: "volatile __volatile __volatile__",
	kwWhile: "while",

	kwCatch: "catch", kwAccess: "public protected private", kwCast: "static_cast dynamic_cast const_cast reinterpret_cast",
	kwCharacter: "wchar_t char8_t char16_t char32_t", kwClass: "class", kwCoAwait: "co_await", kwCoReturn: "co_return",
	kwCoYield: "co_yield", kwConsteval: "consteval constinit", kwDecltype: "decltype", kwDelete: "delete",
	kwExplicit: "explicit", kwExport: "export", kwFriend: "friend", kwMutable: "mutable", kwNamespace: "namespace",
	kwNew: "new", kwNoexcept: "noexcept", kwOperator: "operator", kwTemplate: "template", kwThis: "this", kwThrow: "throw",
	kwTry: "try", kwTypeid: "typeid", kwTypename: "typename", kwUsing: "using", kwVirtual: "virtual",

	token.AmpAmp: "and", token.PipePipe: "or", token.Bang: "not", token.NotEqual: "not_eq",
	token.Caret: "xor", token.Amp: "bitand", token.Pipe: "bitor", token.Tilde: "compl",
	token.AmpAssign: "and_eq", token.PipeAssign: "or_eq", token.CaretAssign: "xor_eq",
}

// These are ordinary names in some version or in some places.
const (
	softFinal syntax.Soft = iota + 1
	softOverride
	softConcept
	softRequires
	softModule
	softImport
	softRestrict
	softContract
	softPartOf
	softTry
	softExcept
	softFinally
	softIfExists
	softInterface
	softAnnotation
	softSignals
	softSlots
	softEmit
	softForEach
	softInvokable
	softMock
	softTest
	softFixtureTest
	softTestClass
	softTestSuite
)

var softWords = map[syntax.Soft]string{
	softFinal: "final sealed __final", softOverride: "override abstract", softConcept: "concept", softRequires: "requires",
	softModule: "module", softImport: "import", softRestrict: "restrict", softContract: "pre post",
	softPartOf: "__real__ __imag__", softTry: "__try", softExcept: "__except", softFinally: "__finally",
	softIfExists: "__if_exists __if_not_exists", softInterface: "interface",
	softAnnotation: "CALLBACK PASCAL IN OUT OPTIONAL FAR NEAR CONST PURE CDECL UNALIGNED",
	softSignals:    "signals Q_SIGNALS", softSlots: "slots Q_SLOTS", softEmit: "emit",
	softForEach:   "foreach Q_FOREACH BOOST_FOREACH",
	softInvokable: "Q_INVOKABLE Q_SLOT Q_SCRIPTABLE", softMock: mockMacros(),
	softTest: testMacros, softFixtureTest: fixtureTestMacros, softTestClass: "TEST_CLASS",
	softTestSuite: "TEST_SUITE DOCTEST_TEST_SUITE",
}

func bySpelling[V comparable](spellings map[V]string) map[string]V {
	values := map[string]V{}
	for value, texts := range spellings {
		for text := range strings.FieldsSeq(texts) {
			values[text] = value
		}
	}
	return values
}
