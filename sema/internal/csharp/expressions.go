package csharp

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// typeOf returns the type of the value of an expression, or nil.
func (r *rules) typeOf(n tree.Node) *core.Type {
	m := r.binding(n)
	switch {
	case m.sort != aValue:
		return nil
	case m.lifted:
		return r.nullableOf(m.typ)
	}
	return m.typ
}

func (r *rules) evaluate(n tree.Node) *binding {
	r.needLibrary()
	switch n.Kind() {
	case tree.Ident:
		return r.identifier(n)
	case tree.Member:
		return r.bindName(n, n)
	case tree.Generic:
		return r.bindName(n.First(), n)
	case tree.Keyword:
		return r.keyword(n)
	case tree.Call:
		return r.call(n)
	case tree.Index:
		return r.indexing(n)
	case tree.New:
		return r.creation(n)
	case tree.Attribute, tree.BaseType:
		return r.construct(r.writtenType(n.Child(role.Type)), n)
	case tree.Param, tree.Local:
		return &binding{Answer: core.Answer{Local: n}, typ: r.variableType(n)}
	case tree.Lambda:
		return &binding{Answer: unknown.Answer, trials: &trials{}}
	case tree.Postfix:
		operand := r.binding(n.First())
		return &binding{Answer: unknown.Answer, typ: operand.typ, lifted: operand.lifted}
	case tree.OptionalType, tree.PointerType, tree.ArrayType, tree.FunctionType:
		return typeNamed(r.composedType(n))
	case tree.Tuple:
		if n.Is(cstree.InType) {
			return typeNamed(r.composedType(n))
		}
	}
	return valueOf(r.computedType(n))
}

func (r *rules) identifier(n tree.Node) *binding {
	switch {
	case n.Role() == role.Label, n.Is(cstree.MatchedMember):
		return r.bindLabel(n)
	case n.Role() == role.Receiver && n.Parent().Op() == token.ColonColon:
		return r.aliasQualifier(n)
	case n.Role() == role.Qualifier || n.Role() == role.Receiver && !n.Is(cstree.InType):
		if m := r.declaredQualifier(n); m != nil {
			return m
		}
	case n.Role() == role.Target && n.Parent().Kind() == tree.Constraint:
		return r.simpleName(lookup{site: n, name: n.Name(), typesOnly: true})
	}
	return r.bindName(n, n)
}

func (r *rules) keyword(n tree.Node) *binding {
	switch n.Name() {
	case wordThis:
		return valueOf(r.selfType(r.enclosingType(n)))
	case wordBase:
		if self := r.enclosingType(n); self.Exists() {
			return valueOf(r.baseClass(r.canonical(self)))
		}
	case wordNull:
		return valueOf(r.null)
	case wordTrue, wordFalse:
		return valueOf(r.boolean)
	}
	if n.Parent().Op() == token.ColonColon {
		return r.aliasQualifier(n)
	}
	if t := r.keywords[n.Name()]; t != nil {
		return typeNamed(t)
	}
	return unknown
}

// computedType returns the type of an expression that names nothing.
func (r *rules) computedType(n tree.Node) *core.Type {
	switch n.Kind() {
	case tree.Property:
		return r.variableType(n)
	case tree.Literal:
		return r.literalType(n)
	case tree.Interpolation:
		return r.str
	case tree.TypeTest:
		return r.boolean
	case tree.Range:
		return r.slice
	case tree.Cast:
		return r.writtenType(n.Child(role.Type))
	case tree.Paren, tree.With:
		return r.typeOf(n.First())
	case tree.Labeled:
		return r.typeOf(n.Child(role.Value))
	case tree.Assign:
		switch {
		case takesAnyType(n.First()):
			return r.typeOf(n.Child(role.Value))
		case n.Op() == token.QuestionQuestionAssign:
			return r.coalescedType(r.typeOf(n.First()), r.argumentOf(n.Last()))
		}
		return r.typeOf(n.First())
	case tree.Tuple:
		return r.labeledType(core.Tuple, n, r.typeOf)
	case tree.Conditional, tree.Switch:
		return r.commonType(branches(n))
	case tree.Unary:
		return r.unaryType(n)
	case tree.Binary:
		return r.binaryType(n)
	case tree.Comprehension:
		return r.queryType(n)
	case tree.Expression:
		return r.intrinsicType(n)
	}
	return nil
}

// branches returns the values among which a conditional or switch expression chooses.
func branches(n tree.Node) (values []tree.Node) {
	for child := range n.Children() {
		if child.Kind() == tree.Case {
			child = child.Child(role.Then)
		}
		if child.Role() == role.Then || child.Role() == role.Else {
			values = append(values, child)
		}
	}
	return values
}

func (r *rules) intrinsicType(n tree.Node) *core.Type {
	switch n.Name() {
	case wordTypeof:
		return r.systemType
	case wordSizeof:
		return r.integer
	case wordNameof:
		return r.str
	case wordDefault:
		return r.writtenType(n.Child(role.Type))
	}
	return r.typeOf(n.Child(role.Value))
}

func (r *rules) literalType(n tree.Node) *core.Type {
	switch {
	case n.Op() == token.Char:
		return r.char
	case n.Is(cstree.UTF8):
		return r.byteSpan
	case n.Op() == token.String:
		return r.str
	}
	return r.numeric(literalNumber(strings.ToLower(n.Text())))
}

// literalNumber gives an integer the first type that its suffix allows and that holds it ("Integer literals").
func literalNumber(text string) number {
	value, err := parseInteger(text)
	unsigned, long := strings.Contains(text, "u"), strings.Contains(text, "l")
	switch {
	case err != nil && strings.HasSuffix(text, "f"):
		return floatNumber
	case err != nil && strings.HasSuffix(text, "m"):
		return decimalNumber
	case err != nil:
		return doubleNumber
	case !long && !unsigned && value <= math.MaxInt32:
		return intNumber
	case !long && value <= math.MaxUint32:
		return uintNumber
	case !unsigned && value <= math.MaxInt64:
		return longNumber
	}
	return ulongNumber
}

func (r *rules) creation(n tree.Node) *binding {
	written := n.Child(role.Type)
	switch {
	case n.Op() == token.LBrace:
		return valueOf(r.labeledType(anonymous, n.Child(role.Value), r.typeOf))
	case n.Op() == token.LBracket:
		return valueOf(r.createdArray(n))
	case written.Exists():
		return r.construct(r.writtenType(written), n)
	}
	return valueOf(nil)
}

// createdArray returns the type of "new T[n]", "new[] { a }" or a stackalloc.
func (r *rules) createdArray(n tree.Node) *core.Type {
	t := r.writtenType(n.Child(role.Type))
	if t == nil {
		t = arrayOf(r.commonType(slices.Collect(n.Child(role.Value).Children())), 1)
	}
	if n.Name() != wordNew {
		return core.NamedType(r.span, t.Arg(0))
	}
	return t
}

func (r *rules) unaryType(n tree.Node) *core.Type {
	t := r.typeOf(n.First())
	switch {
	case n.Name() == wordAwait:
		if awaited := cmp.Or(r.view(t, r.task), r.view(t, r.valueTask)); awaited != nil {
			return awaited.Arg(0)
		}
		return r.patternCall(r.patternCall(t, nameGetAwaiter, n).typ, nameGetResult, n).typ
	case n.Op() == token.Caret:
		return r.fromEnd
	case n.Op() == token.Amp:
		return core.TypeOf(core.Pointer, t)
	case n.Op() == token.Star:
		return t.Arg(0)
	case n.Op() == token.Bang && t == nil:
		return r.boolean
	case n.Op() == token.Minus && n.First().Kind() == tree.Literal && n.First().Text() == "2147483648":
		// The least int and long are written with literals that are unsigned by themselves.
		return r.integer
	case n.Op() == token.Minus && (r.numberOf(t) == uintNumber || r.numberOf(t) == ulongNumber):
		return r.numeric(longNumber)
	case n.Op() == token.Minus || n.Op() == token.Plus || n.Op() == token.Tilde:
		if operand := r.numberOf(t); operand != notNumeric {
			return r.numeric(max(operand, intNumber))
		}
	}
	return cmp.Or(r.definedOperator(n, []argument{{typ: t}}), t)
}

func (r *rules) binaryType(n tree.Node) *core.Type {
	operator := n.Op()
	operands := []argument{r.argumentOf(n.First()), r.argumentOf(n.Last())}
	left, right := operands[0].typ, operands[1].typ
	switch {
	case operator != token.QuestionQuestion && slices.ContainsFunc(operands, isDynamic):
		return r.dynamic
	case operator >= token.Equal && operator <= token.GreaterEqual:
		return cmp.Or(r.definedOperator(n, operands), r.boolean)
	case operator == token.AmpAmp || operator == token.PipePipe:
		// A type that defines "&" and "true" for itself keeps its type.
		if isOwn(left) && core.Equal(left, right) && len(r.memberList(left.Symbol, wordTruth)) > 0 {
			return left
		}
		return r.boolean
	case operator == token.QuestionQuestion:
		return r.coalescedType(left, operands[1])
	case operator == token.Plus && (left.Names(r.str.Symbol) || right.Names(r.str.Symbol)):
		return cmp.Or(r.definedOperator(n, operands), r.str)
	}
	operands[0].typ, operands[1].typ = r.underlying(left), r.underlying(right)
	result := cmp.Or(r.definedOperator(n, operands), r.builtInOperator(operator, operands[0], operands[1]))
	if r.isNullable(left) || r.isNullable(right) {
		return r.nullableOf(result)
	}
	return result
}

// coalescedType follows "The null coalescing operator".
func (r *rules) coalescedType(left *core.Type, right argument) *core.Type {
	plain := r.underlying(left)
	switch {
	case left == nil, right.typ == nil, r.converts(right, plain) != core.No:
		return plain
	case r.converts(right, left) != core.No:
		return left
	}
	return right.typ
}

// definedOperator returns the result of the user-defined operator that the operands select, or nil.
func (r *rules) definedOperator(n tree.Node, operands []argument) *core.Type {
	if chosen := r.selectOperator(n, operatorName(n.Op().String()), operands); len(chosen) > 0 {
		return r.bindChosen(chosen).typ
	}
	return nil
}

func operatorName(operator string) tree.Name { return tree.NameOf("operator " + operator) }

// selectOperator chooses among the operators that the operands' types define ("Candidate user-defined operators").
func (r *rules) selectOperator(site tree.Node, name tree.Name, operands []argument) []*candidate {
	var members []member
	for i, operand := range operands {
		repeats := i > 0 && core.Equal(operand.typ, operands[0].typ)
		if operand.typ != nil && r.numberOf(operand.typ) == notNumeric && !repeats {
			members = append(members, r.membersOf(operand.typ, lookup{site: site, name: name})...)
		}
	}
	return r.best(members, operands, nil)
}

// builtInOperator returns the result of one of the language's own operators ("Binary numeric promotions").
func (r *rules) builtInOperator(operator token.Kind, left, right argument) *core.Type {
	a, b := r.numberOf(left.typ), r.numberOf(right.typ)
	logical := operator == token.Amp || operator == token.Pipe || operator == token.Caret
	switch {
	case a != notNumeric && (operator == token.Shl || operator == token.Shr || operator == token.UnsignedShr):
		return r.numeric(max(a, intNumber))
	case a != notNumeric && b != notNumeric:
		wider := max(a, b, intNumber)
		if wider == uintNumber && min(r.converts(left, r.numeric(wider)), r.converts(right, r.numeric(wider))) == core.No {
			wider = longNumber
		}
		return r.numeric(wider)
	case operator == token.Minus && kindOf(left.typ) == tree.Enum && kindOf(right.typ) == tree.Enum:
		return r.integer
	case operator == token.Minus && left.typ.Is(core.Pointer) && right.typ.Is(core.Pointer):
		return r.numeric(longNumber)
	}
	for _, t := range []*core.Type{left.typ, right.typ} {
		if kindOf(t) == tree.Enum || kindOf(t) == tree.Delegate || t.Is(core.Pointer) ||
			logical && (t.Names(r.boolean.Symbol) || isOutside(t) && core.Equal(left.typ, right.typ)) {
			return t
		}
	}
	return nil
}

// elementType returns what a foreach over t gives.
func (r *rules) elementType(t *core.Type, site tree.Node) *core.Type {
	switch {
	case t == nil, t.Is(core.Builtin):
		return t
	case t.Is(core.Array), r.isSpan(t):
		return t.Arg(0)
	}
	enumerator := nameGetEnumerator
	if site.Is(cstree.Awaited) {
		enumerator = nameGetAsyncEnumerator
	}
	cursor := r.patternCall(t, enumerator, site).typ
	current := r.instanceAccess(cursor, lookup{site: site, name: nameCurrent}, instanceMember).typ
	// The model leaves out the enumerators of most collections.
	if current == nil || r.isObject(current) {
		if sequence := cmp.Or(r.view(t, r.sequence), r.view(t, r.asyncSequence)); sequence != nil {
			return sequence.Arg(0)
		}
	}
	return current
}
