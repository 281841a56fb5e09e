package rust

import (
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// check reads an expression whose place expects a type.
func (b *body) check(n tree.Node, expected *core.Type) {
	if n.Exists() {
		b.coerce(b.expr(n, expected), expected)
		b.record(n, expected, isExpected)
	}
}

// expr returns the type of an expression. The expected type is only a hint, and may be nil.
// A chain of operations is read in a loop, from its first operand outwards.
func (b *body) expr(n tree.Node, expected *core.Type) *core.Type {
	base := len(b.spine)
	for operand := firstOperand(n); operand.Exists(); operand = firstOperand(n) {
		b.spine, n = append(b.spine, n), operand
	}
	hint := func() *core.Type {
		if len(b.spine) == base {
			return b.shallow(expected)
		}
		return nil
	}
	t := b.atom(n, hint())
	b.record(n, t, isValue)
	for last := len(b.spine) - 1; last >= base; last-- {
		n, b.spine = b.spine[last], b.spine[:last]
		t = b.operation(n, t, hint())
		b.record(n, t, isValue)
	}
	return t
}

func firstOperand(n tree.Node) tree.Node {
	switch n.Kind() {
	case tree.Member:
		if n.Op() == token.Dot {
			return n.Child(role.Receiver)
		}
	case tree.Call:
		if callee := withoutArguments(n.First()); callee.Kind() == tree.Member && callee.Op() == token.Dot {
			return callee.First()
		}
		return n.First()
	case tree.Index, tree.Postfix, tree.Binary, tree.Assign, tree.Cast:
		return n.First()
	}
	return tree.Node{}
}

func (b *body) operation(n tree.Node, operand, expected *core.Type) *core.Type {
	switch n.Kind() {
	case tree.Member:
		return b.field(operand, n.Child(role.Member))
	case tree.Call:
		if callee := withoutArguments(n.First()); callee.Kind() == tree.Member && callee.Op() == token.Dot {
			return b.methodCall(n, operand, expected)
		}
		return b.call(n, operand, expected)
	case tree.Index:
		return b.element(n, operand, b.expr(n.Child(role.Argument), nil))
	case tree.Postfix:
		if n.Op() == token.Question {
			b.implyConversion(n, b.known(operand))
			return b.unwrapped(b.known(operand))
		}
		b.imply(n, operand)
		return b.project(b.std.futureOutput, operand)
	case tree.Binary:
		return b.binary(n, b.known(operand))
	case tree.Assign:
		if n.Op() == token.Assign {
			b.check(n.Child(role.Value), operand)
		} else {
			b.imply(n, operand, b.expr(n.Child(role.Value), nil))
		}
		return unitType
	}
	return b.written(n.Child(role.Type))
}

func (b *body) atom(n tree.Node, expected *core.Type) *core.Type {
	switch n.Kind() {
	case tree.Ident, tree.Member, tree.Generic:
		return b.pathValue(n)
	case tree.Keyword:
		return b.keywordValue(n)
	case tree.Literal:
		return b.literal(n)
	case tree.Unary:
		return b.unary(n, expected)
	case tree.Paren:
		return b.expr(n.Last(), expected)
	case tree.Tuple:
		return b.tuple(n, expected)
	case tree.List:
		return arrayOf(b.elements(n, expected.Arg(0), n.Op() == token.Semicolon))
	case tree.Range:
		return b.rangeExpr(n)
	case tree.New:
		return b.structLiteral(n, expected)
	case tree.Lambda:
		return b.closure(n, expected)
	case tree.MacroCall:
		return b.macroCall(n, expected)
	}
	return b.control(n, expected)
}

// control reads the expressions that direct the flow of control.
func (b *body) control(n tree.Node, expected *core.Type) *core.Type {
	switch n.Kind() {
	case tree.Block:
		if n.Name() == words.async {
			return b.futureOf(b.returning(b.fresh(anyType), func() *core.Type { return b.block(n, nil) }))
		}
		return orBroken(n, b.block(n, expected))
	case tree.If:
		return b.ifExpr(n, expected)
	case tree.Switch:
		return b.matchExpr(n, expected)
	case tree.Loop, tree.ForEach:
		return orBroken(n, b.loop(n))
	case tree.TypeTest:
		b.pattern(n.Child(role.Target), b.expr(n.Child(role.Value), nil), byValue)
		return boolType
	case tree.Return:
		b.check(n.Child(role.Value), b.returns)
		return neverType
	case tree.Statement:
		if n.Name() == words.let {
			b.let(n)
			return unitType
		}
		b.jump(n)
		return neverType
	case tree.Section, tree.Inactive, tree.Labeled, tree.Spread:
		b.block(n, nil)
	}
	return nil
}

func (b *body) keywordValue(n tree.Node) *core.Type {
	switch n.Name() {
	case words.self:
		return b.self
	case words.selfType:
		if self := b.known(b.written(n)); self.Is(core.Named) {
			return b.valueOf(self.Symbol, instanceOf(self.Symbol, self.Args), n)
		}
		return nil
	case words.wildcard:
		return nil
	}
	return boolType
}

func (b *body) literal(n tree.Node) *core.Type {
	text := n.Text()
	switch {
	case n.Op() == token.Number:
		return b.number(text)
	case n.Op() == token.Char && strings.HasPrefix(text, "b"):
		return byteType
	case n.Op() == token.Char:
		return charType
	case strings.HasPrefix(text, "b"):
		return referenceTo(arrayOf(byteType), 0)
	case strings.HasPrefix(text, "c"):
		return referenceTo(b.stdType("CStr"), 0)
	}
	return referenceTo(strType, 0)
}

func (b *body) number(text string) *core.Type {
	starts, decimal := "iuf", !strings.HasPrefix(text, "0x")
	if !decimal {
		starts = "iu"
	}
	switch suffix := strings.IndexAny(text, starts); {
	case suffix >= 0:
		return primitives[nameOf(text[suffix:])]
	case decimal && strings.ContainsAny(text, ".eE"):
		return b.fresh(anyFloat)
	}
	return b.fresh(anyInteger)
}

func (b *body) stdType(name string, args ...*core.Type) *core.Type {
	return core.NamedType(b.std.named[name], args...)
}

func (b *body) unary(n tree.Node, expected *core.Type) *core.Type {
	operand := n.First()
	if n.Op() == token.Amp {
		// What is borrowed may be coerced, so only a closure or an array takes the hint.
		var hint *core.Type
		if operand.Kind() == tree.Lambda || operand.Kind() == tree.List {
			hint = expected.Arg(0)
		}
		if n.Name() == words.raw {
			return core.TypeOf(core.Pointer, b.expr(operand, hint)).WithModifiers(mutabilityOf(n))
		}
		return referenceTo(b.expr(operand, hint), mutabilityOf(n))
	}
	t := b.known(b.expr(operand, nil))
	b.imply(n, t)
	switch {
	case n.Op() == token.Star && t.Is(core.Pointer):
		return t.Arg(0)
	case n.Op() == token.Star:
		target, _ := b.dereference(t)
		return target
	case n.Op() == token.Minus:
		return b.overloaded("Neg", t)
	default:
		return b.overloaded("Not", t)
	}
}

var operatorTraits = map[token.Kind]string{
	token.Plus: "Add", token.Minus: "Sub", token.Star: "Mul", token.Slash: "Div", token.Percent: "Rem",
	token.Amp: "BitAnd", token.Pipe: "BitOr", token.Caret: "BitXor", token.Shl: "Shl", token.Shr: "Shr",
}

func (b *body) binary(n tree.Node, left *core.Type) *core.Type {
	right := b.known(b.expr(n.First().Next(), nil))
	if b.classOf(left) != anyType && b.classOf(right) != anyType && n.Op() != token.Shl && n.Op() != token.Shr {
		b.equate(left, right)
	}
	b.imply(n, left, right)
	trait, arithmetic := operatorTraits[n.Op()]
	switch {
	case !arithmetic:
		return boolType
	case b.isOpen(right) && n.Op() != token.Star && b.primitive(left) != nil:
		// Other types are often scaled by a number on their left, but hardly ever added to one.
		b.guess(n)
		return b.primitive(left)
	}
	return b.overloaded(trait, left, right)
}

// primitive returns the number or bool that t is or refers to.
func (b *body) primitive(t *core.Type) *core.Type {
	if t.Is(core.Reference) {
		t = b.known(t.Arg(0))
	}
	if t.Is(core.Builtin) || b.classOf(t) != anyType {
		return t
	}
	return nil
}

// overloaded returns the type of an operation that a trait of std::ops stands behind.
func (b *body) overloaded(trait string, operands ...*core.Type) *core.Type {
	if !slices.ContainsFunc(operands, func(t *core.Type) bool { return b.primitive(t) == nil }) {
		return b.primitive(operands[0])
	}
	return b.project(firstDeclared(b.std.named[trait], "Output"), operands...)
}

func (b *body) field(receiver *core.Type, name tree.Node) *core.Type {
	var last *core.Type
	var private core.Symbol
	b.useMember(name, receiver)
	for last = range b.autoderef(receiver) {
		if last.Is(pinProjection) {
			return b.projectedField(last, name)
		}
		if name.Kind() == tree.Literal {
			if t, ok := b.numberedField(last, name); ok {
				return t
			}
		} else if last.Is(core.Named) {
			field := fieldNamed(last.Symbol, name.Name())
			if field.Exists() && b.canSee(b.module, field) {
				b.note(name, core.Found(field).Doubting(b.doubtOf(field)))
				return b.instantiate(b.declaredType(field), instanceOf(last.Symbol, last.Args))
			} else if field.Exists() {
				private = field
			}
		}
	}
	if private.Exists() && !b.isOpen(last) {
		b.note(name, core.Found(private))
	} else {
		b.note(name, core.Unresolved(b.whyNoMember(last, name.Name())))
	}
	return nil
}

func (b *body) numberedField(t *core.Type, number tree.Node) (_ *core.Type, ok bool) {
	position, _ := strconv.Atoi(number.Text())
	switch {
	case t.Is(core.Tuple):
		return t.Arg(position), true
	case t.Is(core.Named) && t.Symbol.Kind() == tree.Struct:
		if params := b.signatureOf(t.Symbol).params; position < len(params) {
			return b.instantiate(params[position], instanceOf(t.Symbol, t.Args)), true
		}
	}
	return nil, false
}

func (b *body) element(n tree.Node, container, index *core.Type) *core.Type {
	index = b.known(index)
	for step := range b.autoderef(container) {
		switch {
		case (step.Is(core.Array) || step.Names(b.std.vec)) && b.classOf(index) == anyInteger:
			b.equate(index, usizeType)
			return step.Arg(0)
		case b.implements(step, b.std.indexOutput.Parent()) == core.Yes:
			b.imply(n, step, index)
			return b.project(b.std.indexOutput, step, index)
		}
	}
	return nil
}

// unwrapped returns the type of value?.
func (b *body) unwrapped(t *core.Type) *core.Type {
	switch {
	case t.Names(b.std.result) || t.Names(b.std.option):
		return t.Arg(0)
	case t.Names(b.std.named["ControlFlow"]):
		return t.Arg(1)
	case t.Names(b.std.named["Poll"]):
		return core.NamedType(t.Symbol, b.unwrapped(b.known(t.Arg(0))))
	}
	return nil
}

func (b *body) tuple(n tree.Node, expected *core.Type) *core.Type {
	if !expected.Is(core.Tuple) {
		expected = nil
	}
	var parts []*core.Type
	for part := range n.Children() {
		if part.Kind() != tree.Attribute && part.Kind() != tree.Inactive {
			parts = append(parts, b.expr(part, expected.Arg(len(parts))))
		}
	}
	return core.TypeOf(core.Tuple, parts...)
}

// elements returns the type of what an array or vec! holds.
func (b *body) elements(holder tree.Node, expected *core.Type, repeated bool) *core.Type {
	items := join{body: b, expected: expected}
	for item := range holder.Children() {
		switch {
		case item.Kind() == tree.Inactive || item.Kind() == tree.Attribute || repeated && items.reached:
			b.expr(item, nil)
		default:
			items.add(item)
		}
	}
	if !items.reached {
		return b.fresh(anyType)
	}
	return items.result
}

func (b *body) rangeExpr(n tree.Node) *core.Type {
	from, to := n.Child(role.Init), n.Child(role.Value)
	ends := join{body: b}
	for end := range n.Children() {
		ends.add(end)
	}
	name := "Range"
	switch {
	case !from.Exists() && !to.Exists():
		return b.stdType("RangeFull")
	case !to.Exists():
		name = "RangeFrom"
	case !from.Exists():
		name = "RangeTo"
	}
	if n.Op() == token.DotDotAssign {
		name += "Inclusive"
	}
	return b.stdType(name, ends.result)
}

func (b *body) structLiteral(n tree.Node, expected *core.Type) *core.Type {
	owner, t := b.constructedBy(n.Child(role.Type))
	b.expect(t, expected)
	for part := range n.Children() {
		switch part.Kind() {
		case tree.Labeled:
			b.argument(part.Child(role.Value), b.labeledField(owner, t, part.Child(role.Label)))
		case tree.Spread:
			b.check(part.First(), t)
		case tree.Inactive:
			b.inactiveCode(part)
		}
	}
	return t
}

// constructedBy returns the struct or variant that a literal or pattern names, and its type.
func (b *body) constructedBy(path tree.Node) (core.Symbol, *core.Type) {
	owner, t := b.lowerHere().constructed(path)
	b.record(path, t, isWritten)
	t = b.known(b.instantiate(t, nil))
	if !owner.Exists() && t.Is(core.Named) {
		owner = t.Symbol
	}
	return owner, t
}

func (b *body) labeledField(owner core.Symbol, t *core.Type, label tree.Node) *core.Type {
	field := fieldNamed(owner, label.Name())
	if !field.Exists() || t == nil {
		numbered, _ := b.numberedField(t, label)
		return numbered
	}
	b.note(label, core.Found(field).Doubting(b.doubtOf(field)))
	return b.instantiate(b.declaredType(field), instanceOf(t.Symbol, t.Args))
}
