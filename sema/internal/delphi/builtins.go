package delphi

import (
	"math"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// class is a family of built-in types that convert to one another.
type class uint8

const (
	noClass class = iota
	integers
	reals
	booleans
	characters
	texts
	pointers
	variants
)

// builtin describes a type that the compiler knows without a declaration.
type builtin struct {
	class      class
	size       int     // orders the types of a class by how much they hold
	low, high  float64 // the range of an integer
	constant   bool    // only constants have it
	declaredAs tree.Name
}

var (
	builtins     = []builtin{{}}
	builtinTypes = map[tree.Name]*typ{}
)

func newBuiltin(name string, b builtin) *typ {
	if b.declaredAs == 0 {
		b.declaredAs = nameOf(name)
	}
	t := core.NewType(typ{Form: core.Builtin, Name: nameOf(name), Index: int32(len(builtins))})
	builtins = append(builtins, b)
	builtinTypes[t.Name] = t
	return t
}

func newInteger(name string, size int, low, high float64) *typ {
	return newBuiltin(name, builtin{class: integers, size: size, low: low, high: high})
}

// newConstant makes the type of the constants up to high, which fit signed and unsigned types alike.
func newConstant(size int, high float64, declaredAs string) *typ {
	b := builtin{class: integers, size: size, high: high, constant: true, declaredAs: nameOf(declaredAs)}
	return newBuiltin("0.."+strconv.Itoa(size), b)
}

// constantOf makes the type of the literals whose variables have the type t.
func constantOf(t *typ) *typ {
	b := *builtinOf(t)
	b.constant = true
	return newBuiltin("constant "+strconv.Itoa(int(t.Index)), b)
}

var (
	shortInt   = newInteger("ShortInt", 1, math.MinInt8, math.MaxInt8)
	byteType   = newInteger("Byte", 1, 0, math.MaxUint8)
	smallInt   = newInteger("SmallInt", 2, math.MinInt16, math.MaxInt16)
	wordType   = newInteger("Word", 2, 0, math.MaxUint16)
	integer    = newInteger("Integer", 4, math.MinInt32, math.MaxInt32)
	cardinal   = newInteger("Cardinal", 4, 0, math.MaxUint32)
	int64Type  = newInteger("Int64", 8, math.MinInt64, math.MaxInt64)
	uint64Type = newInteger("UInt64", 8, 0, math.MaxUint64)

	smallConstant = newConstant(4, math.MaxInt32, "Integer")

	// integersByRange is the order in which a constant or subrange takes the first type that holds it.
	integersByRange = []*typ{
		newConstant(1, math.MaxInt8, "ShortInt"), shortInt, byteType,
		newConstant(2, math.MaxInt16, "SmallInt"), smallInt, wordType,
		smallConstant, integer, cardinal,
		newConstant(8, math.MaxInt64, "Int64"), int64Type, uint64Type,
	}

	_        = newBuiltin("Single", builtin{class: reals, size: 1})
	_        = newBuiltin("Double", builtin{class: reals, size: 2})
	extended = newBuiltin("Extended", builtin{class: reals, size: 3})
	_        = newBuiltin("Currency", builtin{class: reals, size: 4})
	_        = newBuiltin("Comp", builtin{class: reals, size: 5})

	boolean = newBuiltin("Boolean", builtin{class: booleans, size: 1})
	_       = newBuiltin("ByteBool", builtin{class: booleans, size: 2})
	_       = newBuiltin("WordBool", builtin{class: booleans, size: 3})
	_       = newBuiltin("LongBool", builtin{class: booleans, size: 4})

	ansiChar     = newBuiltin("AnsiChar", builtin{class: characters, size: 1})
	wideChar     = newBuiltin("WideChar", builtin{class: characters, size: 2})
	charConstant = constantOf(wideChar)

	shortString   = newBuiltin("ShortString", builtin{class: texts, size: 1})
	ansiString    = newBuiltin("AnsiString", builtin{class: texts, size: 2})
	wideString    = newBuiltin("WideString", builtin{class: texts, size: 4})
	unicodeString = newBuiltin("UnicodeString", builtin{class: texts, size: 5})
	textConstant  = constantOf(unicodeString)

	pointer = newBuiltin("Pointer", builtin{class: pointers})
	variant = newBuiltin("Variant", builtin{class: variants, size: 1})
	_       = newBuiltin("OleVariant", builtin{class: variants, size: 2})

	untyped = newBuiltin("no type", builtin{})
	noValue = newBuiltin("no value", builtin{})
)

func builtinOf(t *typ) *builtin {
	if !t.Is(core.Builtin) {
		return &builtins[0]
	}
	return &builtins[t.Index]
}

func (b *builtin) holds(other *builtin) bool { return b.low <= other.low && other.high <= b.high }

func integerHolding(low, high float64) *typ {
	for _, t := range integersByRange {
		if b := builtinOf(t); b.low <= low && high <= b.high {
			return t
		}
	}
	return int64Type
}

// numberType gives an integer literal the smallest range that holds it.
func numberType(literal string, sign float64) *typ {
	digits, base := strings.ReplaceAll(literal, "_", ""), 10
	if at := strings.IndexAny(digits, "$%&"); at == 0 {
		digits, base = digits[1:], map[byte]int{'$': 16, '%': 2, '&': 8}[digits[0]]
	}
	value, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		return extended
	}
	return integerHolding(sign*float64(value), sign*float64(value))
}

// variableType returns the type that a variable takes from its initial value.
func variableType(t *typ) *typ {
	switch b := builtinOf(t); {
	case b.class == integers && b.constant && b.size < 4:
		return integer
	case b.constant:
		return builtinTypes[b.declaredAs]
	case t.Is(core.Meta):
		return core.TypeOf(classReference, t.Arg(0))
	}
	return t
}

// promoted returns the type in which two integers are added.
func promoted(a, b *typ) *typ {
	left, right := builtinOf(a), builtinOf(b)
	switch {
	case left.constant && right.constant && max(left.size, right.size) <= 4:
		return smallConstant
	case a == uint64Type || b == uint64Type:
		return uint64Type
	case builtinOf(integer).holds(left) && builtinOf(integer).holds(right):
		return integer
	case builtinOf(cardinal).holds(left) && builtinOf(cardinal).holds(right):
		return cardinal
	}
	return int64Type
}

func characterOf(text *typ) *typ {
	if text == ansiString || text == shortString {
		return ansiChar
	}
	return wideChar
}

// intrinsic is how the result of a routine of System follows from its first argument.
type intrinsic uint8

const (
	likeArgument intrinsic = iota + 1
	valueOfType
	sizeOfType
	boundOfType
)

var intrinsics = map[tree.Name]intrinsic{
	nameOf("Succ"): likeArgument, nameOf("Pred"): likeArgument, nameOf("Abs"): likeArgument,
	nameOf("Sqr"):  likeArgument,
	nameOf("Copy"): likeArgument, nameOf("Concat"): likeArgument,
	nameOf("Slice"): likeArgument, nameOf("Swap"): likeArgument,
	nameOf("AtomicExchange"): likeArgument, nameOf("AtomicCmpExchange"): likeArgument,
	nameOf("Default"): valueOfType, nameOf("SizeOf"): sizeOfType,
	nameOf("Low"): boundOfType, nameOf("High"): boundOfType,
}

func (r *rules) intrinsicResult(rule intrinsic, first *typ) *typ {
	switch rule {
	case valueOfType:
		return first.Arg(0)
	case sizeOfType:
		return smallConstant
	case boundOfType:
		return r.boundType(first)
	}
	return variableType(first)
}

// boundType is the type of Low(x) and High(x).
func (r *rules) boundType(of *typ) *typ {
	if of.Is(core.Meta) {
		of = of.Arg(0)
	}
	switch structure := r.underlying(of); {
	case structure.Is(core.Array) && structure.Index == staticArray:
		return structure.Arg(1)
	case structure.Is(core.Array), builtinOf(structure).class == texts:
		return integer
	}
	return of
}
