package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// An inferred type is what a checker sees, and proves a reference. Where other code can put a value of another
// class in its place, it is noted as an assumption, so that it rules out no other member of the name.

// assumeUnlessStored notes that any file may assign to a variable of a module or a class, by a dot.
func (r *rules) assumeUnlessStored(variable tree.Node) {
	if variable.Is(tree.Declares) && r.FileOf(variable).Origin != core.BuiltIn && r.isStored(variable.Text()) {
		r.Assume(core.Inferred)
	}
}

func (r *rules) isMentioned(name tree.Name) bool { return r.CountMentioning(tree.Python, name) > 0 }

// isStored reports whether the workspace assigns to an attribute of this name from outside its class.
func (r *rules) isStored(attribute string) bool {
	return r.isMentioned(tree.NameOf(pytree.Stores(attribute)))
}

// assumeUnlessOverridden notes that nothing binds a subclass to the type of a member with no annotation.
func (r *rules) assumeUnlessOverridden(member core.Symbol) {
	if member.IsBuiltIn() || isDeclaredWithType(member) || member.Node().Child(role.Type).Exists() {
		return
	}
	if member.InLibrary() {
		r.Assume(core.Inferred)
		return
	}
	isOverridden := func() bool {
		return slices.ContainsFunc(r.mayOverride(member), func(class core.Symbol) bool {
			other := r.search(r.class(class).order, member.Name()).symbol
			return other != member && !r.isWithin(r.valueType(other), r.valueType(member))
		})
	}
	if core.Regardless(r.Resolver, func() bool { return r.replaced.Get(r.Resolver, member, isOverridden) }) {
		r.Assume(core.Inferred)
	}
}

// mayOverride returns the subclasses that may have another member in the place of one.
// It starts from the member's namesakes if they are few, and fewer than the subclasses.
func (r *rules) mayOverride(member core.Symbol) (classes []core.Symbol) {
	const fewNamesakes = 8
	owner, namesakes := member.Parent(), r.Named(tree.Python, member.Name())
	if len(namesakes) > fewNamesakes || len(namesakes) > len(r.NamingAsBase(tree.Python, owner.Name())) {
		return r.withSubtypes(owner)
	}
	for _, other := range namesakes {
		if other.Parent() != owner && isClassSymbol(other.Parent()) && !other.IsOutside() {
			classes = append(classes, r.withSubtypes(other.Parent())...)
		}
	}
	return core.Keep(classes, func(class core.Symbol) bool { return r.placeIn(class, owner) >= 0 })
}

// valueType returns what a field holds, or what a method or a property gives.
func (r *rules) valueType(member core.Symbol) *core.Type {
	switch {
	case member.Kind().HasCode():
		return r.result(member)
	case member.Kind() == tree.Field:
		return r.fieldType(member)
	}
	return nil
}

// withoutFallbacks returns the bindings that a checker takes, and notes if another may have members of the workspace.
func (r *rules) withoutFallbacks(bindings []binding, use tree.Node) []binding {
	return core.Keep(bindings, func(bound binding) bool {
		if bound.isFallback && bound.doubt != core.External && !r.typeOfBinding(bound, use).Is(core.Null) {
			r.Assume(core.OtherBuild)
		}
		return !bound.isFallback
	})
}

// isBuiltin reports whether every value of a type is None or of a class of the builtins, such as a string or a list.
func isBuiltin(t *core.Type) bool {
	if t.Is(core.Union) {
		return !slices.ContainsFunc(t.Args, func(part *core.Type) bool { return !isBuiltin(part) })
	}
	return t.Is(core.Null) || t.Is(core.Tuple) || isOfModel(t) && t.Symbol.File.Path == builtinsPath
}

// holdsObjects reports whether a type is a container of the library whose elements are known, and no mere builtins.
func holdsObjects(t *core.Type) bool {
	if t.Is(core.Union) {
		return slices.ContainsFunc(t.Args, holdsObjects)
	}
	isObject := func(element *core.Type) bool {
		return element != nil && !isBuiltin(element) || holdsObjects(element) ||
			element.Is(core.Tuple) && slices.ContainsFunc(element.Args, func(t *core.Type) bool { return !isBuiltin(t) })
	}
	return isOfModel(t) && isMutable[t.Symbol.Text()] && slices.ContainsFunc(t.Args, isObject)
}

var (
	isMutable = setOf("list dict set deque defaultdict OrderedDict")
	onlyReads = setOf("get items keys values copy index count pop remove sort reverse clear")
)

// mayGrow reports whether a container can get more elements. Only a local that is merely read,
// and never augmented, cannot.
func (r *rules) mayGrow(binder tree.Node) bool {
	scope := boundScope(binder)
	if !isFunction(scope) {
		return true
	}
	for _, use := range r.readsOf(binder.Name(), scope) {
		switch holder := use.Parent(); {
		case holder.Kind() == tree.ForEach, use.Role() == role.Condition:
		case holder.Kind() == tree.Index && holder.Role() != role.Target:
		case holder.Kind() == tree.Member && onlyReads[holder.Last().Text()]:
		default:
			return true
		}
	}
	isAugmented := func(other tree.Node) bool { return other.Parent().Op() != token.Assign }
	return slices.ContainsFunc(r.lookUp(binder).binders, isAugmented)
}

// mayChangeResult reports whether a decorator of the workspace declares no result,
// and has a wrapper that returns the call of something other than what it wraps.
func (r *rules) mayChangeResult(decorator tree.Node) bool {
	written := decorator.First()
	if written.Kind() == tree.Call {
		written = written.First()
	}
	function := r.typeOf(written)
	if !function.Is(routineForm) || function.Symbol.IsOutside() || function.Symbol.Node().Child(role.Type).Exists() {
		return false
	}
	for n := range r.DetailNode(function.Symbol).Subtree() {
		callee := n.First().Child(role.Callee)
		if n.Kind() != tree.Return || !callee.Exists() || copiesMetadata[callee.LastName().Text()] {
			continue
		}
		if r.onlyBinder(callee).Kind() != tree.Param {
			return true
		}
	}
	return false
}
