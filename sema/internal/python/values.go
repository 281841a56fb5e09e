package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// describeUse adds what the place of a name does with its target.
func (r *rules) describeUse(answer core.Answer, whole tree.Node) core.Answer {
	target := answer.First()
	if target.Kind() == tree.Class && genericPart(whole.Parent()) == whole && whole.Parent().Role() == role.Callee {
		whole, answer.Use = whole.Parent(), core.Construct
	}
	isCalled := whole.Role() == role.Callee || isDecorator(whole)
	switch {
	case target.IsOutside():
	case target.Kind().IsRoutine() && (isDecorator(whole) || r.isOnlyCalledAsLocal(whole)):
		answer.Invokes = answer.Targets
	case target.Kind().IsRoutine():
		answer.Inert = isOnlyNamed(whole)
	case isCalled:
		answer.Invokes = r.invoked(r.typeOf(whole))
		for _, other := range core.Keep(answer.Others, isClassSymbol) {
			answer.Others = append(slices.Clip(answer.Others), r.invoked(classValue(other))...)
		}
	case target.Kind() == tree.Class:
		answer.HandedOn = r.handsOnClass(whole)
	}
	// A class that is called by its name runs its own constructor.
	answer.Direct = answer.Direct || target.Kind().IsType()
	return answer
}

// isOnlyNamed reports whether a function is compared, or asked about itself, and so not handed on.
func isOnlyNamed(n tree.Node) bool {
	switch holder := n.Parent(); holder.Kind() {
	case tree.Member:
		return describesFunction[holder.Last().Text()]
	case tree.Binary:
		return isComparison(holder)
	}
	return false
}

// isOnlyCalledAsLocal reports whether a value goes to a local that its own function calls, and that is all.
func (r *rules) isOnlyCalledAsLocal(value tree.Node) (isCalled bool) {
	local := value.Parent().First()
	if value.Parent().Op() != token.Assign || local.Kind() != tree.Ident || local.Next() != value ||
		value.Role() != role.Value {
		return false
	}
	scope := scopeOf(value)
	if !isFunction(scope) || r.lookUp(local).scope != scope {
		return false
	}
	for _, use := range r.readsOf(local.Name(), scope) {
		if use.Role() != role.Callee || scopeOf(use) != scope {
			return false
		}
		isCalled = true
	}
	return isCalled
}

var describesFunction = setOf("__name__ __qualname__ __doc__ __module__ __annotations__ cache_clear cache_info")

func isComparison(n tree.Node) bool {
	_, isArithmetic := operatorMethods[n.Op()]
	return n.Kind() == tree.Binary && !isArithmetic && !isLogical(n)
}

// containerOf returns the outermost expression that holds a value as it is: a display, a choice or a named argument.
func containerOf(n tree.Node) tree.Node {
	for range maxLinks {
		switch holder := n.Parent(); holder.Kind() {
		case tree.List, tree.Tuple, tree.Initializer, tree.Paren, tree.Labeled, tree.Spread:
		case tree.Pair:
			if holder.Parent().Kind() == tree.With {
				return n
			}
		case tree.Conditional, tree.Binary:
			isChoice := holder.Kind() == tree.Conditional || holder.Name() == nameOr
			if n.Role() == role.Condition || !isChoice && (holder.Op() != token.Plus || n.Kind() != tree.List) {
				return n
			}
		default:
			return n
		}
		n = n.Parent()
	}
	return n
}

// maxLinks bounds a walk along one chain of operators or attributes, which keeps a long one linear.
const maxLinks = 64

var (
	// These functions make no instance of their first argument, or of their second.
	testsFirst = setOf(`issubclass super cast raises warns suppress assertRaises assertRaisesRegex assertRaisesMessage
		assertWarns getattr hasattr setattr object spy fields is_dataclass`)
	testsSecond = setOf("isinstance issubclass assertIsInstance assertNotIsInstance assertIs TypeVar NewType suppress")
)

// handsOnClass reports whether a class is used as a value, which other code may call.
func (r *rules) handsOnClass(n tree.Node) bool {
	if isHint(n) {
		// A library that validates or injects makes what a field is annotated with.
		class := r.SymbolOf(scopeOf(n))
		isField := n.Ancestor(tree.Assign, tree.Method, tree.Constructor, tree.Property).Kind() == tree.Assign
		return isField && isClassSymbol(class) && r.registrar(class) != ""
	}
	// A generic class with arguments is an object of typing's, which calls the class.
	if n.Role() == role.Receiver && n.Parent().Kind() == tree.Index {
		n = n.Parent()
	}
	value := containerOf(n)
	switch holder := value.Parent(); {
	case pytree.IsQuotedType(value):
		return false
	case holder.Kind() == tree.Call:
		onlyTests := testsSecond
		if value == holder.Child(role.Argument) {
			onlyTests = testsFirst
		}
		return value.Role() == role.Argument && !onlyTests[holder.LastName().Text()]
	case holder.Kind() == tree.Index:
		return value.Role() == role.Argument && holder.Role() == role.Target
	case holder.Kind() == tree.Comprehension:
		return true
	}
	return value.Role() == role.Value || value.Role() == role.Argument || value.Role() == role.Body || isResult(value)
}

// wholeClass reports what a name gives away that stands for no one member: an enumeration's members,
// the constructors behind cls, and a class's subclasses.
func (f wayFinder) wholeClass(name tree.Node) {
	isOwnClass := name.Name() == nameCls || name.Name() == nameClass || name.Name() == nameType
	isWanted := f.wanted(name.Name()) || isOwnClass && f.wanted(keyEnumerated)
	if name.Role() == role.Name || name.Role() == role.Label || !isWanted {
		return
	}
	whole := name.Whole()
	switch name.Name() {
	case nameSubclasses:
		if base := f.classOf(f.typeOf(whole.First())); base.Exists() {
			f.reach(core.Way{At: name, Via: via.Value, Note: "the subclasses are listed here"}, f.withSubtypes(base)[1:]...)
		}
	case nameCls, nameClass, nameType:
		if name.Name() == nameType && whole.Role() == role.Callee {
			whole = whole.Parent()
		}
		if f.handsOnClass(whole) && !isHint(whole) && f.typeOf(whole).Is(core.Meta) {
			f.reach(core.Way{At: name, Via: via.Value}, f.invoked(f.typeOf(whole))...)
		}
		f.wholeEnumeration(whole)
	default:
		if f.namesEnumeration(name.Name()) && !importOf(name).Exists() {
			f.wholeEnumeration(whole)
		}
	}
}

func (r *rules) namesEnumeration(name tree.Name) bool {
	return r.enumerations.Get(r.Resolver, name, func() bool {
		return slices.ContainsFunc(r.Named(tree.Python, name), r.isEnumeration)
	})
}

func (r *rules) isEnumeration(s core.Symbol) bool {
	return isClassSymbol(s) && !s.IsOutside() && r.placeIn(s, r.modelType("enum", "Enum").Symbol) >= 0
}

// wholeEnumeration reports the members of an enumeration that is called, subscripted, looped over or handed on.
func (f wayFinder) wholeEnumeration(n tree.Node) {
	holder := n.Parent()
	isTaken := n.Role() == role.Callee || n.Role() == role.Receiver && holder.Kind() == tree.Index ||
		holder.Kind() == tree.Member && isSpecialName(holder.Last().Text()) || holder.Name() == nameIn
	isDeclared := isHint(n) && f.outsideDecorator(f.Enclosing(n)) != ""
	if !isTaken && !isDeclared && !f.handsOnClass(n) || !f.typeOf(n).Is(core.Meta) {
		return
	}
	way := core.Way{At: n.LastName(), Via: via.Value, Note: "the enumeration is used as a whole"}
	if holder.Kind() == tree.Index && !isHint(n) {
		way.Via = via.String
		if key, isWritten := strings.CutPrefix(literalText(holder.Last()), `"`); isWritten {
			f.reach(way, f.attributeIn(f.typeOf(n), tree.NameOf(key)).symbol)
			return
		}
	}
	if class := f.classOf(f.typeOf(n)); f.isEnumeration(class) {
		f.reach(way, core.Keep(f.allMembers(f.typeOf(n)), func(s core.Symbol) bool { return s.Kind().IsData() })...)
	}
}
