package csharp

import (
	"math"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// integer is the value of a constant expression, if that is known.
type integer struct {
	value int64
	known bool
}

// integerConstant folds literals, the workspace's constants and the usual operators.
func (r *rules) integerConstant(n tree.Node) integer {
	return r.integers.Get(r.Resolver, n, func() integer {
		switch n.Kind() {
		case tree.Literal:
			value, err := parseInteger(n.Text())
			return integer{int64(min(value, math.MaxInt64)), err == nil && n.Op() == token.Number}
		case tree.Paren:
			return r.integerConstant(n.First())
		case tree.Unary:
			return fold(n.Op(), integer{known: true}, r.integerConstant(n.First()))
		case tree.Binary:
			return fold(n.Op(), r.integerConstant(n.First()), r.integerConstant(n.Last()))
		case tree.Ident, tree.Member:
			if m := r.binding(n); isConstant(m) && m.Local.Exists() {
				return r.integerConstant(m.Local.Child(role.Value))
			} else if isConstant(m) {
				return r.integerConstant(m.First().Node().Child(role.Value))
			}
		}
		return integer{}
	})
}

func fold(operator token.Kind, left, right integer) integer {
	a, b, known := left.value, right.value, left.known && right.known
	switch operator {
	case token.Plus:
		return integer{a + b, known}
	case token.Minus:
		return integer{a - b, known}
	case token.Star:
		return integer{a * b, known}
	case token.Pipe:
		return integer{a | b, known}
	case token.Amp:
		return integer{a & b, known}
	case token.Shl:
		return integer{a << (b & 31), known && a<<(b&31) <= math.MaxInt32}
	}
	return integer{}
}

func parseInteger(text string) (uint64, error) {
	digits := strings.ReplaceAll(strings.TrimRight(text, "uUlL"), "_", "")
	if strings.ContainsAny(digits, "xXbB") {
		return strconv.ParseUint(digits, 0, 64)
	}
	return strconv.ParseUint(digits, 10, 64)
}

// constantConverts lets an int constant take any integer type that holds it, and zero any enum ("Implicit constant
// expression conversions").
func (r *rules) constantConverts(a argument, to *core.Type) core.Fit {
	from, target := r.numberOf(a.typ), r.numberOf(to)
	narrows := from == intNumber || from == longNumber && target == ulongNumber
	mayBeZero := kindOf(to) == tree.Enum && from != notNumeric && from != charNumber
	if !mayBeZero && (!narrows || numericTypes[target].most == 0) {
		return core.No
	}
	switch constant := r.integerConstant(a.node); {
	case constant.known && mayBeZero:
		return core.FitIf(constant.value == 0)
	case mayBeZero && a.node.Kind() == tree.Literal:
		return core.FitIf(strings.Trim(a.node.Text(), "0._dDfFmM") == "")
	case constant.known:
		return core.FitIf(numericTypes[target].least <= constant.value && constant.value <= numericTypes[target].most)
	case r.mayBeConstant(a.node):
		return core.Maybe
	}
	return core.No
}

func (r *rules) mayBeConstant(n tree.Node) bool {
	constant := true
	visit := func(part tree.Node) bool {
		switch part.Kind() {
		case tree.Binary, tree.Unary, tree.Paren, tree.Cast, tree.Conditional, tree.Literal, tree.Keyword, tree.Expression:
			return constant
		}
		constant = constant && (part.Role() == role.Type || isConstant(r.binding(part)))
		return false
	}
	if visit(n) {
		n.Walk(visit)
	}
	return constant
}

// stringConstant returns the value of a constant string expression, or "".
func (r *rules) stringConstant(n tree.Node) string {
	const longest = 4096
	return r.constants.Get(r.Resolver, n, func() string {
		switch n.Kind() {
		case tree.Paren:
			return r.stringConstant(n.First())
		case tree.Binary:
			left, right := r.stringConstant(n.First()), r.stringConstant(n.Last())
			if left != "" && right != "" && len(left) < longest {
				return left + right
			}
		case tree.Expression:
			if n.Name() == wordNameof {
				return n.First().LastName().Text()
			}
		case tree.Ident, tree.Member:
			if constant := r.binding(n).First(); constant.Kind() == tree.Constant {
				return r.stringConstant(constant.Node().Child(role.Value))
			}
		}
		text, _ := stringValue(n)
		return text
	})
}

// stringValue returns the text of a plain string literal.
func stringValue(literal tree.Node) (string, bool) {
	if literal.Kind() != tree.Literal || literal.Op() != token.String || literal.Text() == "" {
		return "", false
	}
	if text, err := strconv.Unquote(literal.Text()); err == nil {
		return text, true
	}
	return strings.Trim(literal.Text(), `@"`), true
}
