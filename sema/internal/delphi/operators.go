package delphi

import (
	"cmp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

var (
	nameAnd        = nameOf("and")
	nameOr         = nameOf("or")
	nameXor        = nameOf("xor")
	nameShl        = nameOf("shl")
	nameShr        = nameOf("shr")
	nameMembership = nameOf("in")
)

// The names under which a record can overload each operator, and the routines of System that count as one
// ("Operator Overloading"). Free Pascal also takes the symbol itself.
var (
	binaryOperators = operatorTable(`+ Add; - Subtract; * Multiply; / Divide; div IntDivide; mod Modulus; in In;
		shl LeftShift; shr RightShift; and LogicalAnd BitwiseAnd; or LogicalOr BitwiseOr; xor LogicalXor BitwiseXor;
		= Equal; <> NotEqual; < LessThan; <= LessThanOrEqual; > GreaterThan; >= GreaterThanOrEqual`)
	unaryOperators = operatorTable(`+ Positive; - Negative; not LogicalNot BitwiseNot; Inc; Dec; Trunc; Round`)
)

func operatorTable(text string) map[tree.Name][]tree.Name {
	table := map[tree.Name][]tree.Name{}
	for entry := range strings.SplitSeq(text, ";") {
		names := namesOf(entry)
		table[names[0]] = names
	}
	return table
}

// operatorOf returns the word or symbol of a Binary or Unary.
func operatorOf(n tree.Node) tree.Name {
	if n.Name() != 0 {
		return n.Name()
	}
	return nameOf(n.Op().String())
}

// operatorsOf returns the operators of one name that the records among some types declare.
func (r *rules) operatorsOf(name tree.Name, types ...*typ) (operators []member) {
	for i, t := range types {
		record := r.underlying(t)
		if !isRecord(record) || i > 0 && core.Equal(record, r.underlying(types[0])) {
			continue
		}
		declared := core.Keep(r.ownMembers(record, name), func(s symbol) bool { return s.Kind() == tree.Operator })
		operators = append(operators, membersIn(record, declared)...)
	}
	return operators
}

// overloadsOf returns the operators with one of some names that operands select.
func (r *rules) overloadsOf(names []tree.Name, operands ...*typ) []*candidate {
	var overloads []member
	for _, name := range names {
		overloads = append(overloads, r.operatorsOf(name, operands...)...)
	}
	return r.best(overloads, argumentsOf(operands), nil)
}

func argumentsOf(types []*typ) (arguments []argument) {
	for _, t := range types {
		arguments = append(arguments, argument{typ: t})
	}
	return arguments
}

func (r *rules) unaryType(n tree.Node) *typ {
	operand := n.First()
	switch {
	case n.Op() == token.At:
		return pointer
	case n.Op() == token.Minus && operand.Kind() == tree.Literal:
		return literalType(operand, -1)
	}
	t := r.typeOf(operand)
	if isRecord(r.underlying(t)) {
		return cmp.Or(r.commonType(r.overloadsOf(unaryOperators[operatorOf(n)], t)), t)
	}
	if number := r.underlying(t); n.Op() == token.Minus && builtinOf(number).class == integers {
		return promoted(number, shortInt)
	}
	return t
}

// chainType folds "a + b + c" from the left in a loop, however long it is.
func (r *rules) chainType(top tree.Node) *typ {
	if isComparison(top) {
		return boolean
	}
	innermost := top
	for innermost.First().Kind() == tree.Binary && !isComparison(innermost.First()) {
		innermost = innermost.First()
	}
	t := r.typeOf(innermost.First())
	for n := innermost; n != top; n = n.Parent() {
		left := t
		t = r.expressions.Get(r.Resolver, n, func() *typ { return r.binaryType(n, left, r.typeOf(n.Last())) })
	}
	return r.binaryType(top, t, r.typeOf(top.Last()))
}

var comparisons = token.SetOf(token.Assign, token.LessGreater, token.Less, token.LessEqual, token.Greater,
	token.GreaterEqual)

func isComparison(n tree.Node) bool { return comparisons[n.Op()] || n.Name() == nameMembership }

func (r *rules) binaryType(n tree.Node, left, right *typ) *typ {
	a, b := r.underlying(left), r.underlying(right)
	first, second := builtinOf(a).class, builtinOf(b).class
	isText := func(c class) bool { return c == texts || c == characters }
	switch {
	case isOwn(a) && isRecord(a), isOwn(b) && isRecord(b):
		return r.commonType(r.overloadsOf(binaryOperators[operatorOf(n)], left, right))
	case isRecord(a) || isRecord(b):
		return anyOutside
	case first == variants || second == variants:
		return variant
	case a.Is(core.Pointer) && (b.Is(core.Pointer) || b == pointer):
		return int64Type
	case a.Is(core.Pointer) && second == integers, a.Is(setForm), a.Is(core.Array) && !isText(second), first == booleans:
		return left
	case b.Is(setForm), a.Is(listLiteral):
		return right
	case isText(first) || isText(second):
		return concatenated(a, b)
	case n.Op() == token.Slash && a != nil && b != nil:
		return extended
	case first == integers && second == integers:
		return integerOperation(n.Name(), a, b)
	case first == reals || second == reals:
		return extended
	case a.Is(core.Outside) && b != nil, b.Is(core.Outside) && a != nil:
		return anyOutside
	}
	return nil
}

// concatenated is the wider of the operands that are no constants.
func concatenated(a, b *typ) *typ {
	isNarrow := func(t *typ) bool {
		return t == ansiString || t == shortString || t == ansiChar || builtinOf(t).constant
	}
	isUnknown := func(t *typ) bool { return t == nil || t.Is(core.Outside) }
	switch {
	case builtinOf(a).constant && builtinOf(b).constant:
		return textConstant
	case isNarrow(a) && isNarrow(b):
		return ansiString
	case (a == wideString || b == wideString) && a != unicodeString && b != unicodeString:
		return wideString
	case isUnknown(a) && b != unicodeString || isUnknown(b) && a != unicodeString:
		return nil
	}
	return unicodeString
}

// integerOperation widens arithmetic to at least Integer, and gives bitwise operators
// the smallest type that holds both operands.
func integerOperation(word tree.Name, a, b *typ) *typ {
	left, right := builtinOf(a), builtinOf(b)
	switch word {
	case nameShl, nameShr:
		if left.constant && !right.constant {
			return variableType(a)
		}
		return promoted(a, a)
	case nameAnd, nameOr, nameXor:
		if a != uint64Type && b != uint64Type {
			return integerHolding(min(left.low, right.low), max(left.high, right.high))
		}
	}
	return promoted(a, b)
}
