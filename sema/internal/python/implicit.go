package python

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// The special methods that the language calls for a construct (Data model, "Special method names").
var (
	toEnter        = specialNames("enter exit")
	toEnterAsync   = specialNames("aenter aexit")
	toIterate      = specialNames("iter next")
	toIterateAsync = specialNames("aiter anext")
	toAwait        = specialNames("await")
	toTest         = specialNames("bool len")
	toFormat       = specialNames("format str repr")
	toContain      = specialNames("contains")
	toGetItem      = specialNames("getitem")
	toSetItem      = specialNames("setitem")
	toDeleteItem   = specialNames("delitem")
	toCall         = specialNames("call")
	toConstruct    = specialNames("init new post_init")

	forBuiltin = map[string][]tree.Name{
		"len": specialNames("len"), "repr": specialNames("repr"), "hash": specialNames("hash"),
		"abs": specialNames("abs"), "int": specialNames("int"), "float": specialNames("float"),
		"bytes": specialNames("bytes"), "next": specialNames("next"), "reversed": specialNames("reversed"),
		"str": specialNames("str"), "print": specialNames("str"), "format": toFormat, "bool": toTest,
		"iter": toIterate, "list": toIterate, "tuple": toIterate, "set": toIterate, "sorted": toIterate,
		"enumerate": toIterate, "zip": toIterate, "sum": toIterate, "any": toIterate, "all": toIterate,
	}
	forLeft, forRight = operandMethods()
)

func specialNames(stems string) (names []tree.Name) {
	for stem := range strings.FieldsSeq(stems) {
		names = append(names, tree.NameOf("__"+stem+"__"))
	}
	return names
}

// operandMethods returns what a binary or an augmenting operator calls on each of its operands.
func operandMethods() (left, right map[token.Kind][]tree.Name) {
	left, right = map[token.Kind][]tree.Name{}, map[token.Kind][]tree.Name{}
	add := func(operator token.Kind, forward, reflected string) {
		left[operator], right[operator] = specialNames(forward), specialNames(reflected)
	}
	for operator, stem := range operatorMethods {
		add(operator, stem, "r"+stem)
	}
	for operator, stem := range augmentingMethods {
		add(operator, "i"+stem+" "+stem, "r"+stem)
	}
	add(token.Equal, "eq", "eq")
	add(token.NotEqual, "ne eq", "ne eq")
	add(token.Less, "lt", "gt")
	add(token.Greater, "gt", "lt")
	add(token.LessEqual, "le", "ge")
	add(token.GreaterEqual, "ge", "le")
	return left, right
}

var augmentingMethods = map[token.Kind]string{
	token.PlusAssign: "add", token.MinusAssign: "sub", token.StarAssign: "mul", token.SlashAssign: "truediv",
	token.SlashSlashAssign: "floordiv", token.PercentAssign: "mod", token.AtAssign: "matmul",
	token.StarStarAssign: "pow", token.ShlAssign: "lshift", token.ShrAssign: "rshift", token.AmpAssign: "and",
	token.PipeAssign: "or", token.CaretAssign: "xor",
}

// implicitCalls reports the special methods that are called on the value of an expression because of where it stands.
func (f wayFinder) implicitCalls(n tree.Node) {
	if n.Role() == role.Callee || n.Parent().Kind() == tree.Throw {
		f.unnamedCall(n)
		return
	}
	if n.Role() == role.Base && f.wanted(nameInitSubclass) && f.Declares(tree.Python, nameInitSubclass) {
		// Data model, "Customizing class creation".
		hook := f.attributeIn(f.annotation(n), nameInitSubclass).symbol
		f.reach(core.Way{At: n, Via: via.Implicit, Use: core.Call}, hook)
	}
	for _, name := range specialMethodsAt(n) {
		if !f.wanted(name) || !f.Declares(tree.Python, name) {
			continue
		}
		for _, alternative := range f.alternatives(f.typeOf(n)) {
			// Special methods are looked up on the class of a value, which for a class is its metaclass.
			if class := f.classOf(alternative); alternative.Is(core.Meta) && class.Exists() {
				alternative = f.metaclass(f.class(class).order)
			}
			if !isBuiltin(alternative) {
				f.reach(core.Way{At: n, Via: via.Implicit}, f.attributeIn(alternative, name).symbol)
			}
		}
	}
}

func specialMethodsAt(n tree.Node) []tree.Name {
	holder := n.Parent()
	if n.Role() == role.Condition {
		return toTest
	}
	switch holder.Kind() {
	case tree.Pair, tree.ForEach:
		return specialMethodsOfStatement(n)
	case tree.Spread:
		return toIterate
	case tree.Expression:
		if pytree.IsYieldFrom(holder) {
			return toIterate
		}
	case tree.Interpolation:
		return toFormat
	case tree.Index:
		return specialMethodsOfSubscript(n)
	case tree.Unary, tree.Binary, tree.Assign:
		return specialMethodsOfOperand(n)
	case tree.Call:
		if holder.First().Kind() == tree.Ident {
			return forBuiltin[holder.First().Text()]
		}
	}
	return nil
}

func specialMethodsOfStatement(n tree.Node) []tree.Name {
	switch holder := n.Parent(); {
	case n.Role() != role.Value:
	case holder.Kind() == tree.ForEach && pytree.IsAsync(holder):
		return toIterateAsync
	case holder.Kind() == tree.ForEach:
		return toIterate
	case pytree.IsAsync(holder.Parent()):
		return toEnterAsync
	case holder.Parent().Kind() == tree.With:
		return toEnter
	}
	return nil
}

func specialMethodsOfSubscript(n tree.Node) []tree.Name {
	switch subscript := n.Parent(); {
	case n.Role() != role.Receiver:
		return nil
	case subscript.Role() != role.Target:
		return toGetItem
	case subscript.Parent().Kind() == tree.Statement:
		return toDeleteItem
	}
	return toSetItem
}

func specialMethodsOfOperand(n tree.Node) []tree.Name {
	holder := n.Parent()
	isLeft := n == holder.First()
	switch word := holder.Name(); {
	case word == nameAwait:
		return toAwait
	case isLogical(holder):
		return toTest
	case holder.Kind() == tree.Unary:
		return []tree.Name{tree.NameOf(unaryMethods[holder.Op()])}
	case !isLeft && (word == nameIn || word == nameNotIn):
		return toContain
	case n.Role() == role.Value && holder.First().Kind() == tree.Tuple:
		return toIterate
	case isLeft:
		return forLeft[holder.Op()]
	}
	return forRight[holder.Op()]
}

// callByAlias reports that a generic class with arguments is an object of typing's, which calls the class.
func (f wayFinder) callByAlias(n tree.Node) {
	way := core.Way{At: n, Via: via.Value, Note: "typing makes the call for a class with type arguments"}
	way.IgnoresName = true
	f.reach(way, f.invoked(f.typeOf(n))...)
}

// unnamedCall reports what is run by calling or raising a value, unless the reference of its name says so.
func (f wayFinder) unnamedCall(n tree.Node) {
	isRaised := n.Role() != role.Callee
	written := genericPart(n)
	isAliased := !isRaised && written != n && f.namesClass(written)
	isName := n.Kind() == tree.Ident || n.Kind() == tree.Member || isAliased
	isNamed := !isRaised && isName && f.wanted(written.LastName().Name())
	if isAliased {
		f.callByAlias(n)
	}
	for _, names := range [...][]tree.Name{toConstruct, toCall} {
		for _, name := range names {
			isInvoked := name == nameInit || name == nameNew || name == nameCall
			if isNamed && isInvoked || !f.wanted(name) || !f.Declares(tree.Python, name) {
				continue
			}
			for _, callee := range f.alternatives(f.typeOf(n)) {
				if callee.Is(core.Meta) != (name == nameCall) && (!isRaised || callee.Is(core.Meta)) {
					f.reach(core.Way{At: n, Via: via.Implicit}, f.attributeIn(callee, name).symbol)
				}
			}
		}
	}
}
