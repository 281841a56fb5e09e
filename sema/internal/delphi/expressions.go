package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// typeOf returns the type of an expression. A routine's name stands for a call of it.
func (r *rules) typeOf(n tree.Node) *typ {
	switch n.Kind() {
	case tree.Ident, tree.Member, tree.Generic:
		return r.bind(n.LastName()).typ
	case tree.Literal:
		return literalType(n, 1)
	}
	return r.expressions.Get(r.Resolver, n, func() *typ { return r.compoundType(n) })
}

func (r *rules) compoundType(n tree.Node) *typ {
	switch n.Kind() {
	case tree.Keyword:
		return r.keywordType(n)
	case tree.Call:
		return r.callType(n)
	case tree.Index:
		if n.Last().Kind() == tree.Range { // A slice is an open array.
			return nil
		}
		t, _ := r.indexing(n)
		return t
	case tree.Postfix:
		return r.dereferenced(r.typeOf(n.First()))
	case tree.Unary:
		return r.unaryType(n)
	case tree.Binary:
		return r.chainType(n)
	case tree.Paren, tree.Range:
		return r.typeOf(n.First())
	case tree.Cast:
		return r.castType(n.Child(role.Type))
	case tree.TypeTest:
		return boolean
	case tree.Conditional:
		return r.conditionalType(n)
	case tree.Lambda:
		return r.functionType(n)
	case tree.List:
		return r.listType(n)
	}
	return nil
}

func literalType(n tree.Node, sign float64) *typ {
	switch n.Op() {
	case token.Number:
		return numberType(n.Text(), sign)
	case token.Char:
		return charConstant
	case token.String:
		return textConstant
	}
	return nil
}

func (r *rules) keywordType(n tree.Node) *typ {
	switch n.Name() {
	case nameNil:
		return nilType
	case nameResult:
		return r.resultType(functionAround(n))
	case nameSelf:
		method := r.methodAround(n)
		self := r.selfType(r.Owner(method))
		if method.Has(mod.Static) {
			return core.TypeOf(classReference, self)
		}
		return self
	case nameInherited:
		return r.selfType(r.Owner(r.methodAround(n)))
	}
	return core.TypeOf(core.Meta, r.typeAt(n))
}

func (r *rules) castType(target tree.Node) *typ {
	if t := r.typeOf(target); t != anyOutside {
		return r.instanceOf(t)
	}
	return anyOutside
}

// conditionalType is the type of the first branch that the other converts to.
func (r *rules) conditionalType(n tree.Node) *typ {
	first, last := r.typeOf(n.Child(role.Then)), r.typeOf(n.Child(role.Else))
	switch {
	case first.Is(core.Null):
		return last
	case r.convert(last, first).fit == core.Yes:
		return variableType(first)
	case r.convert(first, last).fit == core.Yes:
		return variableType(last)
	}
	return nil
}

func (r *rules) listType(n tree.Node) *typ {
	const telling = 4
	var elements []*typ
	for element := range n.Children() {
		if element.Kind() != tree.Inactive && len(elements) < telling {
			elements = append(elements, r.typeOf(element))
		}
	}
	return core.TypeOf(listLiteral, elements...)
}

// nameIn returns the name that a designator ends in, unless it ends in brackets.
func nameIn(designator tree.Node) tree.Node {
	if kind := designator.Kind(); kind == tree.Ident || kind == tree.Member || kind == tree.Generic {
		return designator.LastName()
	}
	return tree.Node{}
}

func (r *rules) dereferenced(t *typ) *typ {
	t = r.underlying(t)
	switch {
	case t.Is(core.Pointer):
		return t.Arg(0)
	case t.Is(core.Function):
		return core.Deeper(r.Resolver, func() *typ { return r.dereferenced(t.Result()) })
	case t == pointer:
		return untyped
	case t.Is(core.Outside) && len(t.Args) == 0:
		return anyOutside
	}
	return nil
}

// indexing lets an array property take the first indexes, each array or string one, and a default property the rest.
// It returns the type of the whole, and those default properties.
func (r *rules) indexing(n tree.Node) (*typ, []member) {
	receiver := n.Child(role.Receiver)
	t, indexes := r.typeOf(receiver), slices.Collect(n.All(role.Argument))
	if b := r.bind(nameIn(receiver)); len(b.members) > 0 && b.members[0].Kind() == tree.Property {
		indexes = indexes[min(len(indexes), len(r.signatureOf(r.fullProperty(b.members[0]).symbol).params)):]
	}
	for ; len(indexes) > 0 && t != nil; indexes = indexes[1:] {
		element, isContainer := r.elementOf(t)
		if isContainer {
			t = element
			continue
		}
		defaults := r.defaultProperties(n, t)
		if chosen := r.best(defaults, r.argumentsAt(indexes), nil); len(chosen) > 0 {
			return r.commonType(chosen), membersOf(chosen)
		}
		if len(defaults) == 0 && r.mayHaveUnseenMembers(t) {
			return r.outsideMemberOf(t), nil
		}
		return nil, defaults
	}
	return t, nil
}

// elementOf indexes an array, a string, or a pointer to an array or to the first of several values.
func (r *rules) elementOf(t *typ) (element *typ, isContainer bool) {
	t = r.underlying(t)
	switch {
	case t.Is(core.Array):
		return t.Arg(0), true
	case t.Is(core.Pointer):
		if target := r.underlying(t.Arg(0)); target.Is(core.Array) {
			return target.Arg(0), true
		}
		return t.Arg(0), true
	case builtinOf(t).class == texts:
		return characterOf(t), true
	case builtinOf(t).class == variants:
		return variant, true
	case t.Is(core.Outside) && len(t.Args) == 0:
		return anyOutside, true
	}
	return nil, false
}

// enumeration returns the type of what "for ... in" takes from a collection, and the members that it calls for that
// ("Iteration Over Containers Using For Statements").
func (r *rules) enumeration(collection tree.Node) (element *typ, called []member) {
	t := r.typeOf(collection)
	if structure := r.underlying(t); structure.Is(setForm) || structure.Is(listLiteral) {
		return variableType(structure.Arg(0)), nil
	}
	if element, isContainer := r.elementOf(t); isContainer {
		return element, nil
	}
	call := func(on *typ, name tree.Name) *typ {
		found := r.memberOf(collection, on, name)
		if chosen := r.best(found, nil, nil); len(chosen) > 0 {
			found = membersOf(chosen)
		}
		called = append(called, found...)
		switch {
		case len(found) > 0:
			return r.valueOf(found[0])
		case on != nil && r.mayHaveUnseenMembers(on):
			return r.outsideMemberOf(on)
		}
		return nil
	}
	enumerator := call(t, nameGetEnumerator)
	call(enumerator, nameMoveNext)
	element = call(enumerator, nameCurrent)
	return element, called
}

// expectedType returns the type that the place of a value asks for, where that is written down.
func (r *rules) expectedType(value tree.Node) *typ {
	switch holder := value.Parent(); {
	case holder.Kind() == tree.Tuple:
		if array := r.underlying(r.expectedType(holder)); array.Is(core.Array) {
			return array.Arg(0)
		}
		return r.expectedType(holder)
	case holder.Kind() == tree.Inactive:
		if holder.Parent().Kind() == tree.Tuple {
			return r.expectedType(holder)
		}
	case holder.Kind() == tree.Call && value.Role() == role.Argument:
		return r.parameterFor(value)
	case value.Role() != role.Value:
	case holder.Kind() == tree.Labeled:
		return r.bind(holder.Child(role.Label)).typ
	case holder.Kind() == tree.Assign:
		return r.typeOf(holder.Child(role.Target))
	case holder.Kind() != tree.Cast && holder.Kind() != tree.TypeTest:
		return r.typeAt(holder.Child(role.Type))
	}
	return nil
}
