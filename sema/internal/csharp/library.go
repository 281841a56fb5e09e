package csharp

import (
	"math"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// library holds the types of the class library that the language itself knows.
type library struct {
	object, str, boolean, char, integer, void, dynamic, null           *core.Type
	valueType, enum, delegate, multicastDelegate, systemType, byteSpan *core.Type
	fromEnd, slice, formattable, formattableString, untypedSequence    *core.Type

	equatable, nullable, array, tuple, span, readOnlySpan, task, valueTask, plainTask, expression core.Symbol
	sequence, asyncSequence, grouping, queryable                                                  core.Symbol

	system   *namespace
	keywords map[tree.Name]*core.Type
	numbers  map[core.Symbol]number
}

// number is a numeric type, numbered so that binary operators promote to the later one.
type number uint8

const (
	notNumeric number = iota
	sbyteNumber
	byteNumber
	shortNumber
	ushortNumber
	charNumber
	intNumber
	uintNumber
	nintNumber
	nuintNumber
	longNumber
	ulongNumber
	floatNumber
	doubleNumber
	decimalNumber
)

var numericTypes = [...]struct {
	keyword, name string
	widensTo      []number // directly
	least, most   int64    // of the int constants that fit
}{
	sbyteNumber:   {"sbyte", "SByte", []number{shortNumber}, math.MinInt8, math.MaxInt8},
	byteNumber:    {"byte", "Byte", []number{shortNumber, ushortNumber}, 0, math.MaxUint8},
	shortNumber:   {"short", "Int16", []number{intNumber}, math.MinInt16, math.MaxInt16},
	ushortNumber:  {"ushort", "UInt16", []number{intNumber, uintNumber}, 0, math.MaxUint16},
	charNumber:    {keyword: "char", name: "Char", widensTo: []number{ushortNumber}},
	intNumber:     {keyword: "int", name: "Int32", widensTo: []number{nintNumber}},
	uintNumber:    {"uint", "UInt32", []number{nuintNumber, longNumber}, 0, math.MaxInt64},
	nintNumber:    {keyword: "nint", name: "IntPtr", widensTo: []number{longNumber}},
	nuintNumber:   {"nuint", "UIntPtr", []number{ulongNumber}, 0, math.MaxInt64},
	longNumber:    {keyword: "long", name: "Int64", widensTo: []number{floatNumber, decimalNumber}},
	ulongNumber:   {"ulong", "UInt64", []number{floatNumber, decimalNumber}, 0, math.MaxInt64},
	floatNumber:   {keyword: "float", name: "Single", widensTo: []number{doubleNumber}},
	doubleNumber:  {keyword: "double", name: "Double"},
	decimalNumber: {keyword: "decimal", name: "Decimal"},
}

// widens reports whether there is an implicit conversion from n to another numeric type.
func (n number) widens(to number) bool {
	return slices.ContainsFunc(numericTypes[n].widensTo, func(next number) bool { return next == to || next.widens(to) })
}

func (n number) isUnsigned() bool {
	return n == byteNumber || n == ushortNumber || n == uintNumber || n == nuintNumber || n == ulongNumber
}

func newLibrary(global *namespace) *library {
	system := global.find("System")
	generic := func(space, name string, arity int) core.Symbol { return modelType(global.find(space), name, arity) }
	plain := func(name string) *core.Type { return core.NamedType(modelType(system, name, 0)) }
	const collections, tasks = "System.Collections.Generic", "System.Threading.Tasks"
	l := &library{
		object:            plain("Object"),
		str:               plain("String"),
		boolean:           plain("Boolean"),
		char:              plain("Char"),
		integer:           plain("Int32"),
		void:              plain("Void"),
		valueType:         plain("ValueType"),
		enum:              plain("Enum"),
		delegate:          plain("Delegate"),
		multicastDelegate: plain("MulticastDelegate"),
		systemType:        plain("Type"),
		fromEnd:           plain("Index"),
		slice:             plain("Range"),
		formattable:       plain("IFormattable"),
		formattableString: plain("FormattableString"),
		untypedSequence:   core.NamedType(generic("System.Collections", "IEnumerable", 0)),
		dynamic:           core.NewType(core.Type{Form: core.Builtin, Name: wordDynamic}),
		null:              core.TypeOf(core.Null),

		nullable:      generic("System", "Nullable", 1),
		equatable:     generic("System", "IEquatable", 1),
		array:         generic("System", "ArrayOf", 1),
		tuple:         generic("System", "ValueTuple", 0),
		span:          generic("System", "Span", 1),
		readOnlySpan:  generic("System", "ReadOnlySpan", 1),
		task:          generic(tasks, "Task", 1),
		valueTask:     generic(tasks, "ValueTask", 1),
		plainTask:     generic(tasks, "Task", 0),
		sequence:      generic(collections, "IEnumerable", 1),
		asyncSequence: generic(collections, "IAsyncEnumerable", 1),
		grouping:      generic("System.Linq", "IGrouping", 2),
		queryable:     generic("System.Linq", "IQueryable", 1),
		expression:    generic("System.Linq.Expressions", "Expression", 1),

		system:  system,
		numbers: map[core.Symbol]number{},
	}
	l.byteSpan = core.NamedType(l.readOnlySpan, plain("Byte"))
	l.keywords = map[tree.Name]*core.Type{
		tree.NameOf("object"): l.object, tree.NameOf("string"): l.str, tree.NameOf("bool"): l.boolean,
		tree.NameOf("void"): l.void, wordDynamic: l.dynamic,
	}
	for n := sbyteNumber; n <= decimalNumber; n++ {
		t := plain(numericTypes[n].name)
		l.keywords[tree.NameOf(numericTypes[n].keyword)], l.numbers[t.Symbol] = t, n
	}
	return l
}

func modelType(space *namespace, name string, arity int) core.Symbol {
	for _, s := range space.typesNamed(tree.NameOf(name)) {
		if s.IsOutside() && arityOf(s) == arity {
			return s
		}
	}
	return core.Symbol{}
}

func (l *library) numberOf(t *core.Type) number {
	if !t.Is(core.Named) || !t.Symbol.IsOutside() {
		return notNumeric
	}
	return l.numbers[t.Symbol]
}

func (l *library) numeric(n number) *core.Type {
	return l.keywords[tree.NameOf(numericTypes[n].keyword)]
}

func (l *library) isNullable(t *core.Type) bool { return t.Names(l.nullable) }

// underlying returns the T of a T?, and any other type as it is.
func (l *library) underlying(t *core.Type) *core.Type {
	if l.isNullable(t) {
		return t.Arg(0)
	}
	return t
}

func (l *library) isSpan(t *core.Type) bool { return t.Names(l.span) || t.Names(l.readOnlySpan) }

// isStackOnly reports whether t is a ref struct, which can be neither boxed nor a generic argument.
func (l *library) isStackOnly(t *core.Type) bool {
	return l.isSpan(t) || kindOf(t) == tree.Struct && t.Symbol.Has(mod.Ref)
}

func (l *library) isObject(t *core.Type) bool { return t.Names(l.object.Symbol) || t.Is(core.Builtin) }

func (l *library) isVoid(t *core.Type) bool { return t.Names(l.void.Symbol) }

// delegateOver returns the Func or Action with these parameters and result.
func (l *library) delegateOver(params []*core.Type, result *core.Type) *core.Type {
	if l.isVoid(result) {
		return core.NamedType(modelType(l.system, "Action", len(params)), params...)
	}
	return core.NamedType(modelType(l.system, "Func", len(params)+1), append(slices.Clip(params), result)...)
}
