package python

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// checkAttribute reports a name that no class of its receiver has, or can get.
func (r *rules) checkAttribute(name tree.Node, answer core.Answer) core.Finding {
	isMissing := answer.Doubt == core.NotFound || answer.Doubt == core.External
	if !isMissing || name.File().MayQuote(name.Name()) || r.isStored(name.Text()) {
		return core.Finding{}
	}
	receiver := r.typeOf(name.Parent().First())
	if r.Assumed() != core.NoDoubt {
		return core.Finding{}
	}
	if receiver.Is(moduleForm) {
		m := r.moduleOf(receiver)
		if (!m.isInLibrary() || isCalled(name)) && r.lacks(r.FileOf(name), m, name.Text()) {
			return core.Findingf(core.UnknownMember, name, "%s has no %s", r.Namespace(m.file), name.Text())
		}
		return core.Finding{}
	}
	var class core.Symbol
	for _, alternative := range r.alternatives(receiver) {
		if alternative.Is(core.Null) {
			continue
		}
		isOwn := alternative.Is(superForm) || alternative.Is(core.Parameter) || alternative.Arg(0).Is(core.Parameter)
		if alternative.Is(superForm) {
			alternative = alternative.Arg(0)
		}
		class = r.writtenClass(alternative)
		// Any part of a library may have a subclass of its own.
		mayBeSubclass := class.InLibrary() && !alternative.Is(core.Meta) && !r.isMadeHere(name.Parent().First())
		if !class.Exists() || mayBeSubclass || r.mayHaveAttribute(class, name) || isOwn && r.awaitsSubclass(class) {
			return core.Finding{}
		}
	}
	if r.mayBeOther(name) {
		return core.Finding{}
	}
	return core.Findingf(core.UnknownMember, name, "%s has no attribute %s", class.Text(), name.Text()).Against(class)
}

// isCalled tells the names that a library must declare: any part of it may store data on its objects and modules.
func isCalled(name tree.Node) bool { return name.Whole().Role() == role.Callee }

// isMadeHere reports whether an expression is the call of a class, or a variable that has only that.
func (r *rules) isMadeHere(n tree.Node) bool {
	if sharesScope(r.onlyBinder(n), n) {
		n = r.valueOf(n)
	}
	return n.Kind() == tree.Call && r.namesClass(n.First())
}

// mayHaveAttribute reports whether a class or a subclass has a name, or may get it when the program runs.
func (r *rules) mayHaveAttribute(class core.Symbol, name tree.Node) bool {
	return r.class(class).protocol || slices.ContainsFunc(r.withSubtypes(class), func(subtype core.Symbol) bool {
		order := r.class(subtype).order
		// The model leaves out private members, and a string in the class may be one of its __slots__.
		mayHide := func(t *core.Type) bool {
			if t.Symbol.InLibrary() && !isCalled(name) {
				return true
			}
			if t.Symbol.IsBuiltIn() {
				return t.Symbol.Name() != nameObject && strings.HasPrefix(name.Text(), "_") && !isMangled(name.Text())
			}
			return t.Symbol.File.Outline.MayQuote(name.Name()) || r.bindsUndeclared(t.Symbol, name.Name()) ||
				!isMangled(name.Text()) && len(r.assignmentsTo(t.Symbol, name.Name())) > 0
		}
		isFound := r.search(order, name.Name()).symbol.Exists() && !isMangled(name.Text())
		return isFound || r.isOpenClass(subtype) || slices.ContainsFunc(order, mayHide)
	})
}

// bindsUndeclared reports whether a class's body binds a name with no symbol: by an import, or by __slots__.
func (r *rules) bindsUndeclared(class core.Symbol, name tree.Name) bool {
	body := r.DetailNode(class)
	isImport := func(binder tree.Node) bool { return binder.Kind() == tree.ImportItem }
	return slices.ContainsFunc(r.table(body).in(body, name), isImport) ||
		len(class.Declared(nameSlots)) > 0 && class.File.Outline.MayQuote(name)
}

// mayBeOther reports whether a receiver may be of another class that has a name: its function tests its class, in any
// way, or is a method that code takes from its class.
func (r *rules) mayBeOther(name tree.Node) bool {
	receiver, scope := name.Parent().First(), scopeOf(name)
	if len(r.attributesNamed(name.Name())) == 0 {
		return false
	}
	for n := range scope.Subtree() {
		holder := n.Parent()
		isTested := holder.Kind() == tree.Switch || isClassTest(holder) || holder.First().Name() == nameType ||
			holder.LastName().Name() == nameClass
		if isTested && sameReference(n, receiver) && !isReceiverParameter(n) {
			return true
		}
	}
	class := r.SymbolOf(scope).Parent().Name()
	isTaken := func(use tree.Node) bool { return use.Parent().First().LastName().Name() == class && !isCalled(use) }
	takesMethod := func(file *core.File) bool {
		return slices.ContainsFunc(r.readings(reading{scope.Name(), true}, r.Detail(file).Root()), isTaken)
	}
	return isReceiverParameter(receiver) && slices.ContainsFunc(r.Mentioning(tree.Python, class), takesMethod)
}

var isBaseName = regexp.MustCompile(`(?i:mixin)|Base|Abstract`)

// awaitsSubclass reports whether a class may be a mixin for subclasses that we do not see: no code makes it or
// a subclass by name, and it is handed on as a value, lacks several names or looks like a base.
func (r *rules) awaitsSubclass(class core.Symbol) bool {
	return r.mixins.Get(r.Resolver, class, func() (awaits bool) {
		for _, subtype := range r.withSubtypes(class) {
			for _, file := range r.Mentioning(tree.Python, subtype.Name()) {
				root := r.Detail(file).Root()
				asMember := r.readings(reading{subtype.Name(), true}, root)
				for _, use := range slices.Concat(r.readsOf(subtype.Name(), root), asMember) {
					if use.Whole().Role() == role.Callee {
						return false
					}
					awaits = awaits || r.handsOnClass(use.Whole())
				}
			}
		}
		looksLikeBase := func(t *core.Type) bool { return isBaseName.MatchString(r.classOf(t).Text()) }
		return awaits || r.lacksSeveral(class) || slices.ContainsFunc(r.class(class).order, looksLikeBase) ||
			len(r.abstractMembers(class)) > 0 || hasName(r.DetailNode(class), nameNotImplemented)
	})
}

// lacksSeveral reports whether a class's methods ask their receiver for more than one name that it does not have.
func (r *rules) lacksSeveral(class core.Symbol) bool {
	lacking := map[tree.Name]bool{}
	for n := range r.DetailNode(class).Subtree() {
		isOwn := n.Role() == role.Member && isReceiverParameter(n.Parent().First())
		if isOwn && !r.search(r.class(class).order, n.Name()).symbol.Exists() {
			lacking[n.Name()] = true
		}
	}
	return len(lacking) > 1
}

// isOpenClass reports whether a class or its instances may have attributes that no class body shows.
func (r *rules) isOpenClass(class core.Symbol) bool {
	isClosed := r.closedClasses.Get(r.Resolver, class, func() bool {
		return !slices.ContainsFunc(r.class(class).order, isInexact) && !r.hasOwnMetaclass(class) &&
			!slices.ContainsFunc(r.class(class).order, func(t *core.Type) bool { return r.addsAttributes(t.Symbol) })
	})
	return !isClosed
}

// isInexact reports whether a class in a method resolution order may have more than is written.
func isInexact(class *core.Type) bool {
	return !class.Is(core.Named) || !isExact(class.Symbol.File) && !isFullyModelled[class.Symbol.File.Path]
}

func (r *rules) hasOwnMetaclass(class core.Symbol) bool {
	return !isOfModel(r.metaclass(r.class(class).order))
}

var hooksAttributes = specialNames("getattr getattribute new")

// addsAttributes reports whether a class's decorators, its hooks, or code that sets computed names may add to it.
func (r *rules) addsAttributes(class core.Symbol) bool {
	if class.IsBuiltIn() {
		return false
	}
	isHooked := slices.ContainsFunc(hooksAttributes, func(hook tree.Name) bool { return len(class.Declared(hook)) > 0 })
	isHooked = isHooked || hasName(r.DetailNode(class), nameSetAttr)
	if isHooked || !r.keepsClass(class) || r.hasOwnNamespace(class) || len(r.Entity(class)) > 1 {
		return true
	}
	files := slices.Clip(r.Mentioning(tree.Python, class.Name()))
	if class.InLibrary() {
		files = append(files, class.File)
	}
	return slices.ContainsFunc(files, func(file *core.File) bool {
		return r.setsComputedNames(file, func(object *core.Type) bool {
			other := r.writtenClass(object)
			return object == nil && file == class.File || other.Exists() && r.placeIn(other, class) >= 0
		})
	})
}

var changesClass = namesOf("__class__ __bases__")

// setsComputedNames reports whether a file may give an object that passes a test attributes that it does not write.
func (r *rules) setsComputedNames(file *core.File, test func(object *core.Type) bool) bool {
	if !mayReflect(file) && !slices.ContainsFunc(changesClass, file.Outline.MayMention) {
		return false
	}
	for n := range r.Detail(file).Root().Subtree() {
		name := n.LastName()
		_, isWritten := stringValue(n.Child(role.Argument).Next())
		isSetter := n.Kind() == tree.Call && strings.Trim(name.Text(), "_") == "setattr" && !isWritten ||
			n.Kind() == tree.Member && name.Is(tree.Written) && slices.Contains(changesClass, name.Name())
		if (isSetter || isNamespace(n)) && slices.ContainsFunc(r.alternatives(r.objectOf(n)), test) {
			return true
		}
	}
	return false
}

var leavesClass = setOf("dataclass final total_ordering unique runtime_checkable")

// keepsClass reports whether a class's name stands for it as it is written.
func (r *rules) keepsClass(class core.Symbol) bool {
	mayChange := func(n tree.Node) bool { return !leavesClass[n.LastName().Text()] || !r.isPassive(n) }
	return !decoratorWhere(class.Node(), mayChange).Exists()
}

// abstractMembers returns those that a class has left.
func (r *rules) abstractMembers(class core.Symbol) (left []core.Symbol) {
	order := r.class(class).order
	for _, ancestor := range core.Keep(order, func(t *core.Type) bool { return t.Is(core.Named) }) {
		for member := range ancestor.Symbol.Children() {
			if found := r.search(order, member.Name()); member.Has(mod.Abstract) && found.symbol == member {
				left = append(left, member)
			}
		}
	}
	return left
}
