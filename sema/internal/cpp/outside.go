package cpp

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Code outside the workspace knows the workspace's classes only where it is a template that is given them.
// So a value that it typed has no workspace members but theirs, and it calls no members but theirs.

// origin is what is known of a value whose type is not.
type origin struct {
	isOutside bool         // outside code gave it its type, from nothing but types
	classes   []*core.Type // those of the workspace that went in
	named     *core.Type   // its own type, or the class that it is a projection of, if that is sure
	pointee   *core.Type   // what "->" leads to, if that is sure
}

// with returns the origin of what outside code makes of two values.
func (o origin) with(other origin) origin {
	const mostClasses = 32
	if !o.isOutside || !other.isOutside || len(o.classes)+len(other.classes) > mostClasses {
		return origin{}
	}
	return origin{isOutside: true, classes: slices.Concat(o.classes, other.classes)}
}

// plainOutside is the origin of a value that has nothing to do with the workspace's classes.
var plainOutside = origin{isOutside: true}

// adapters are the members through which a template gets from a class to further types.
var adapters = []tree.Name{nameBegin, nameStar, nameArrow, nameCall, nameSubscript, nameValueType}

func (r *rules) originOfType(t *core.Type) origin {
	if t == nil || isDependent(t) {
		return origin{}
	}
	o := plainOutside
	switch class := symbolOf(t); {
	case !isClass(class.Kind()) || class.IsOutside():
	case class.Has(mod.Forward) && r.mayBeGenerated(class):
		return origin{}
	case class.Has(mod.Forward):
		return r.originOfType(newOutside(class.Text(), t.Args))
	case slices.ContainsFunc(adapters, func(name tree.Name) bool { return r.memberNamed(t, name).exists() }):
		return origin{}
	default:
		o.classes = []*core.Type{t}
	}
	for _, arg := range t.Args {
		o = o.with(r.originOfType(arg))
	}
	if t.Is(core.Outside) {
		o.named = t
		if t.Index == holderIndex {
			o.pointee = pointeeOf(t.Arg(0))
		}
	}
	return o
}

func pointeeOf(t *core.Type) *core.Type {
	t = withoutReference(t)
	if t.Is(core.Pointer) {
		t = t.Arg(0)
	}
	if isClassType(t) || t.Is(core.Outside) {
		return t
	}
	return nil
}

// mayBeGenerated reports whether the build may define a class that the workspace only declares, as it does Ui::Dialog.
// The members of such a class can have any type. A library's classes are declared ahead in the global namespace.
func (r *rules) mayBeGenerated(class core.Symbol) bool {
	return len(r.linkage(class).rivals) > 0 || !class.Parent().IsFile() && !isInProjection(class)
}

func (r *rules) originOf(n tree.Node) origin {
	return r.origins.Get(r.Resolver, n, func() origin {
		if t := r.valueOf(n).t; t != nil {
			return r.originOfType(t)
		}
		switch n.Kind() {
		case tree.Paren:
			return r.originOf(n.First())
		case tree.Ident, tree.Member:
			return r.originOfName(n.LastName())
		case tree.Call:
			return r.originOfCall(n)
		case tree.Conditional:
			return r.originOf(n.Child(role.Then)).with(r.originOf(n.Child(role.Else)))
		case tree.Index, tree.Unary:
			// An operator of the workspace's own may give any type.
			if !isClassType(r.valueOf(n.First()).t) || r.valueOf(n.First()).t.Symbol.IsOutside() {
				return r.originOf(n.First()).with(plainOutside)
			}
		case tree.Binary, tree.Expression:
			if o := r.originOfAll(n.Children()); len(o.classes) == 0 {
				return o
			}
		}
		return origin{}
	})
}

func (r *rules) originOfAll(expressions iter.Seq[tree.Node]) origin {
	o := plainOutside
	for n := range expressions {
		o = o.with(r.originOf(n))
	}
	return o
}

// originOfName follows a local that is declared "auto" to its initializer.
func (r *rules) originOfName(name tree.Node) origin {
	if name.Role() == role.Member {
		return r.resultOrigin(name)
	}
	local := r.bindingOf(name).local
	written := local.Child(role.Type)
	if local.Kind() != tree.Local || written.Exists() && !hasPlaceholder(r.typeOf(written)) {
		return origin{}
	}
	holder, initializer := local.Parent(), local.Child(role.Value)
	switch {
	case local.Role() == role.Target && holder.Kind() == tree.ForEach:
		return r.originOf(holder.Child(role.Value)).with(plainOutside)
	case local.Role() == role.Target:
		// A structured binding takes a workspace class apart into fields of any type.
		whole := r.originOf(cmp.Or(holder.Child(role.Value), holder.Parent().Child(role.Value)))
		if len(whole.classes) > 0 {
			return origin{}
		}
		return whole.with(plainOutside)
	case initializer.Kind() == tree.Tuple || initializer.Kind() == tree.Initializer:
		initializer = initializer.First()
	}
	return r.originOf(initializer)
}

// pointerGetters give a raw or a stronger pointer to what a smart pointer points to, or a pointer to their own object.
var pointerGetters = nameSet(`get Get lock data toStrongRef get_weak get_strong`)

func (r *rules) originOfCall(call tree.Node) origin {
	callee := calleeOf(call)
	name := writtenName(callee)
	if isVariable := r.bindingOf(name).exists() && !r.callsByName(callee, r.bindingOf(name)); isVariable {
		return r.originOf(callee).with(r.originOfAll(call.All(role.Argument)))
	}
	provider := r.providerOf(name)
	if callee.Kind() == tree.Generic && provider.isOutside {
		// "make<T>(...)" and "cast<T*>(...)" give a T or a pointer to one, whatever they are passed.
		if t := pointeeOf(r.typeOf(callee.Child(role.Argument))); t != nil && callee.Count(role.Argument) == 1 &&
			holderName.MatchString(name.Text()) {
			o := r.originOfType(t)
			o.named, o.pointee = t, t
			return o
		}
		return provider.with(r.originOfType(core.TypeOf(core.Tuple, r.templateArguments(callee)...))).
			with(r.originOfAll(call.All(role.Argument)))
	}
	if provider.pointee != nil && pointerGetters[name.Name()] && !call.Child(role.Argument).Exists() &&
		r.isOutsideName(name) {
		provider.named = provider.pointee
		return provider
	}
	if o, isProjected := r.projectedResult(name, provider); isProjected {
		return o
	}
	return r.resultOrigin(name).with(r.originOfAll(call.All(role.Argument)))
}

// resultOrigin returns the origin of a member or function that outside code declares.
func (r *rules) resultOrigin(name tree.Node) origin {
	provider := r.providerOf(name)
	if len(r.reachedMembers(name, provider)) > 0 {
		return origin{}
	}
	return provider.with(plainOutside)
}

// isOutsideName reports whether a name means nothing that the workspace declares, as far as lookup can tell.
func (r *rules) isOutsideName(name tree.Node) bool {
	found := r.bindingOf(name)
	if found.exists() {
		return !found.local.Exists() && !slices.ContainsFunc(found.symbols, inWorkspace)
	}
	if call := callOf(name.Whole()); call.Exists() && slices.ContainsFunc(r.selected(call).symbols(), inWorkspace) {
		return false
	}
	return found.doubt == core.NoDoubt || found.doubt == core.External ||
		found.doubt == core.UnknownReceiver && isAccessed(name) && r.originOf(name.Parent().Child(role.Receiver)).isOutside
}

// providerOf returns the origin of the object, class or namespace that has a name which the workspace does not declare.
func (r *rules) providerOf(name tree.Node) origin {
	receiver := name.Parent().Child(role.Receiver)
	switch {
	case isAccessed(name):
		if object := r.objectOf(name.Parent()).t; isDefinedClass(object) {
			return r.inheritedOrigin(name, object)
		}
		o := r.originOf(receiver)
		if name.Parent().Op() == token.Arrow && o.pointee != nil {
			o.named = o.pointee
		}
		return o
	case !r.isOutsideName(name) || isMacroLike(name):
		return origin{}
	case name.Role() != role.Member:
		if self := r.thisObject(name).t; len(r.outsideBases(self)) > 0 {
			return r.inheritedOrigin(name, self)
		}
	case receiver.Exists() && !r.isNamespace(receiver):
		if class := r.typeOf(receiver); isDefinedClass(class) {
			return r.inheritedOrigin(name, class)
		}
		return r.originOfType(r.typeOf(receiver))
	}
	// A function that is out of sight may be the workspace's, and one in a generated header may give any type.
	isHidden := slices.ContainsFunc(r.Named(tree.Cpp, name.Name()), func(s core.Symbol) bool {
		return s.Kind() == tree.Function && !s.IsOutside()
	})
	mayBeGenerated := name.Whole().Kind() != tree.Generic && r.graph.mayMeetUnseen(r.FileOf(name))
	if !r.isStandard(name) && (isHidden || mayBeGenerated) {
		return origin{}
	}
	return plainOutside
}

func (r *rules) isNamespace(qualifier tree.Node) bool {
	return r.namespaceNamed(r.bindingOf(writtenName(qualifier)).first()) != nil ||
		r.namespaceOpenedOutside(qualifier) != nil
}

func isMacroLike(name tree.Node) bool { return strings.ToUpper(name.Text()) == name.Text() }

// isStandard reports whether a name is the standard library's.
func (r *rules) isStandard(name tree.Node) bool {
	first := name.Whole()
	for first.Child(role.Receiver).Exists() {
		first = first.Child(role.Receiver)
	}
	return first.Text() == "std" || r.bindingOf(name).first().IsBuiltIn()
}

// inheritedOrigin returns the origin of a member that a workspace class can have only from an outside base.
func (r *rules) inheritedOrigin(name tree.Node, class *core.Type) origin {
	if !r.isOutsideName(name) {
		return origin{}
	}
	o := plainOutside
	for _, base := range r.outsideBases(class) {
		o = o.with(r.originOfType(base))
	}
	if o.isOutside && r.isGivenToOutsideBase(class.Symbol) {
		o.pointee = class.WithModifiers(0)
	}
	return o
}

// reachedMembers returns the workspace's members that a name may mean, though outside code typed what has it.
func (r *rules) reachedMembers(name tree.Node, provider origin) (members []core.Symbol) {
	if isAccessed(name) && name.Parent().Op() == token.Dot {
		receiver := name.Parent().Child(role.Receiver)
		// A container or a smart pointer does not have the members of what it holds.
		if t := r.valueOf(receiver).t; symbolOf(t).IsOutside() || t.Is(core.Outside) && t.Index != 0 {
			return nil
		}
	}
	for _, class := range provider.classes {
		// An object of such a class is used through a pointer or a projection.
		if name.Parent().Op() != token.Dot || !r.isProjected(class.Symbol) {
			members = append(members, r.memberNamed(class, name.Name()).symbols...)
		}
	}
	return members
}

// beyondOutsideCode answers for a name that lookup did not find, with what its provider tells.
func (r *rules) beyondOutsideCode(name tree.Node, why core.Doubt) core.Answer {
	provider := r.providerOf(name)
	among := slices.Concat(r.reachedMembers(name, provider), r.generatedMembers(name))
	implementations := r.implementationsOf(name, provider)
	switch {
	case len(among) > 0 && (provider.isOutside || why == core.External):
		if why == core.External {
			why = core.UnseenBase
		}
		return core.Answer{Doubt: why, Among: append(among, implementations...)}
	case len(implementations) > 0:
		return core.Answer{Doubt: core.Dispatch, Dispatched: implementations}
	case provider.isOutside:
		return core.Unresolved(core.External)
	}
	return core.Unresolved(why)
}

// generatedMembers returns what a member of a type that is not seen may stand for, if a header that the build
// generates can have that type: the members of the workspace's classes of its name.
func (r *rules) generatedMembers(name tree.Node) (members []core.Symbol) {
	if !isAccessed(name) || !r.graph.mayMeetUnseen(r.FileOf(name)) {
		return nil
	}
	if t := r.objectOf(name.Parent()).t; t.Is(core.Outside) {
		for _, class := range r.Named(tree.Cpp, t.Name) {
			if isClass(class.Kind()) && !class.IsOutside() && !r.isProjected(class) {
				members = append(members, r.memberNamed(r.self(class), name.Name()).symbols...)
			}
		}
	}
	return members
}
