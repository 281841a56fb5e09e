package csharp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// Outside code cannot name the workspace's types. So a value whose type only outside code knows has a member of
// the workspace only if one of those types went in: as a generic argument, or as the type of an argument.

// typeSet has the workspace's types of which an unknown type can be made. The zero value allows any.
type typeSet struct {
	types []*core.Type // declared and anonymous types, and tuples
	known bool
}

var (
	anyType   = typeSet{}
	noOwnType = typeSet{known: true}
)

const maxOwnTypes = 100

func (o typeSet) with(other typeSet) typeSet {
	if !o.known || !other.known || len(o.types) > maxOwnTypes {
		return anyType
	}
	for _, t := range other.types {
		if !o.has(t) {
			o.types = append(slices.Clip(o.types), t)
		}
	}
	return o
}

func (o typeSet) has(t *core.Type) bool {
	return slices.ContainsFunc(o.types, func(known *core.Type) bool {
		return known.Symbol == t.Symbol && known.Name == t.Name
	})
}

// ownTypesIn returns the types that t holds, and those that generic inference can draw from these.
func (r *rules) ownTypesIn(t *core.Type) typeSet {
	found := noOwnType
	var variables []*core.Type
	for pending := []*core.Type{t}; len(pending) > 0; pending = pending[1:] {
		t := pending[0]
		if t == nil || t.Is(core.Builtin) || len(found.types) > maxOwnTypes {
			return anyType
		}
		pending = append(pending, t.Args...)
		switch {
		case t.Is(core.Parameter) && !containsType(variables, t):
			variables = append(variables, t)
			pending = append(pending, r.boundsOf(t).types...)
		case (isOwn(t) || t.Is(core.Tuple) || t.Is(anonymous)) && !found.has(t):
			found.types = append(found.types, t)
			pending = append(pending, r.inferable(t)...)
		}
	}
	return found
}

// inferable returns the generic arguments of the outside bases of t, or the types of a delegate's signature.
func (r *rules) inferable(t *core.Type) (types []*core.Type) {
	switch {
	case !t.Is(core.Named):
	case kindOf(t) == tree.Delegate:
		types = r.signature(t.Symbol).types()
	default:
		for _, base := range r.ancestors(t.Symbol).types {
			if base != nil && !isOwn(base) {
				types = append(types, base.Args...)
			}
		}
	}
	return types
}

// ownTypesOf returns what the type of an expression or variable is made of.
func (r *rules) ownTypesOf(n tree.Node) typeSet {
	return r.typeSets.Get(r.Resolver, n, func() typeSet {
		m := r.binding(n)
		if m.sort == aNamespace {
			return noOwnType
		}
		found := r.ownTypesIn(m.typ)
		switch {
		case m.sort == anOutsideName && n.Kind() == tree.Ident && r.mayBeValue(n):
			return r.ownTypesOfName(n, m)
		case found.known, m.typ.Is(core.Builtin):
			return found
		}
		return r.ownTypesOfParts(n, m)
	})
}

func (r *rules) ownTypesOfParts(n tree.Node, m *binding) typeSet {
	found := noOwnType
	switch n.Kind() {
	case tree.Ident:
		return r.ownTypesOfName(n, m)
	case tree.Member:
		return r.ownTypesOfMember(n, m)
	case tree.Local, tree.Param:
		return r.ownTypesOfVariable(n)
	case tree.Call, tree.New, tree.Index:
		return r.inputsOf(n, tree.Node{})
	case tree.Lambda:
		for _, value := range results(n) {
			found = found.with(r.ownTypesOf(value))
		}
		return found
	}
	for part := range n.Children() {
		isPart := part.Role() != role.Name && part.Role() != role.Label && part.Role() != role.Condition
		if isPart && (n.Kind() != tree.Case || part.Role() == role.Then) {
			found = found.with(r.ownTypesOf(part))
		}
	}
	if n.Name() == wordAwait {
		return r.through(found, nameGetAwaiter, nameGetResult)
	}
	return r.through(found, operatorName(n.Op().String()))
}

// through adds the types in the signatures of some members, each of which is sought in all that is found so far.
func (r *rules) through(o typeSet, names ...tree.Name) typeSet {
	for _, name := range names {
		for _, t := range core.Keep(o.types, isOwn) {
			o = o.with(r.ownTypesOfSignatures(symbolsOf(r.memberList(t.Symbol, name))))
		}
	}
	return o
}

func (r *rules) ownTypesOfSignatures(symbols []core.Symbol) typeSet {
	found := noOwnType
	for _, s := range symbols {
		types := r.signature(s).types()
		if s.Kind().IsType() {
			types = append(types, r.selfType(s))
		}
		for _, t := range types {
			if !s.IsOutside() {
				found = found.with(r.ownTypesIn(t))
			}
		}
	}
	return found
}

func (r *rules) ownTypesOfName(name tree.Node, m *binding) typeSet {
	switch {
	case m.Local.Kind() == tree.Local || m.Local.Kind() == tree.Param:
		return r.ownTypesOf(m.Local)
	case name.Role() == role.Label || name.Is(cstree.MatchedMember):
		return r.through(r.ownTypesOfReceiver(name), name.Name())
	case m.Doubt == core.NotFound, m.Local.Exists(), !m.Exists() && m.group == nil && r.mayBeGenerated(name):
		return anyType
	}
	found := r.ownTypesOfSignatures(m.members())
	for _, self := range r.searchedTypes(name) {
		for _, base := range r.ancestors(self.Symbol).types {
			for i := 0; base != nil && i < len(base.Args); i++ {
				found = found.with(r.ownTypesIn(base.Args[i]))
			}
		}
	}
	return found
}

// mayBeValue reports whether a name that nothing in sight declares may be a member, and not a type or namespace.
func (r *rules) mayBeValue(name tree.Node) bool {
	if name.Is(cstree.InType) || name.Kind() != tree.Ident {
		return false
	}
	return r.mayBeGenerated(name) || r.importsOutsideMembers(r.Enclosing(name)) ||
		slices.ContainsFunc(r.searchedTypes(name), func(self *core.Type) bool {
			return r.baseClass(self.Symbol) != r.object && r.mayHaveMore(self)
		})
}

// mayBeGenerated reports whether a name may be a member that the build adds to a partial type: one for an element
// of markup, a property for a field, or a field.
func (r *rules) mayBeGenerated(name tree.Node) bool {
	self := r.enclosingType(name)
	if !self.Has(mod.Partial) {
		return false
	}
	text := name.Text()
	field := strings.ToLower(text[:1]) + text[1:]
	return field == text ||
		slices.ContainsFunc(r.parts(self), func(part core.Symbol) bool { return codeBehind.MatchString(part.File.Path) }) ||
		slices.ContainsFunc(namesOf(field+" _"+field+" m_"+field), func(name tree.Name) bool {
			return len(r.declared(self, name)) > 0
		})
}

var codeBehind = regexp.MustCompile(`\.(a?xaml|razor|as[cp]x)\.cs$`)

func (r *rules) ownTypesOfMember(access tree.Node, m *binding) typeSet {
	name := access.Child(role.Member)
	if name.Kind() != tree.Ident {
		return anyType
	}
	receiver := access.Child(role.Receiver)
	t := r.binding(receiver).typ
	if isOwn(t) && t.Symbol.Has(mod.Partial) && len(m.members()) == 0 && access.Role() != role.Callee {
		return anyType
	}
	extensions := slices.Concat(r.extensionsNamed(lookup{site: name, name: name.Name()}, t)...)
	return r.through(r.ownTypesOf(receiver), name.Name()).with(r.ownTypesOfSignatures(append(extensions, m.members()...)))
}

func (r *rules) ownTypesOfVariable(n tree.Node) typeSet {
	parent := n.Parent()
	switch written := n.Shared(role.Type); {
	case written.Exists() && !takesAnyType(written):
		return r.ownTypesOf(written)
	case n.Child(role.Value).Exists():
		return r.ownTypesOf(n.Child(role.Value))
	case parent.Kind() == tree.Lambda, parent.Kind() == tree.Unary:
		return r.ownTypesOfPlace(parent)
	case parent.Kind() == tree.ForEach, parent.Kind() == tree.Expression:
		source := r.ownTypesOf(parent.Child(role.Value))
		return r.through(source, nameGetEnumerator, nameGetAsyncEnumerator, nameCurrent, nameSelect)
	}
	return r.ownTypesOfMatched(n)
}

// ownTypesOfMatched is ownTypesOf for a part of a pattern or deconstruction, which may be any member of its source.
func (r *rules) ownTypesOfMatched(n tree.Node) typeSet {
	source := n.Ancestor(tree.TypeTest, tree.Switch, tree.Assign, tree.ForEach).Child(role.Value)
	if source.Holds(n) {
		return anyType
	}
	found := r.ownTypesOf(source)
	for around := n.Parent(); around.Exists() && !around.Holds(source); around = around.Parent() {
		if written := around.Child(role.Type); around.Kind() == tree.Pattern && written.Exists() {
			found = found.with(r.ownTypesOf(written))
		}
	}
	if slices.ContainsFunc(found.types, isOwn) {
		return anyType
	}
	return found
}

// inputsOf returns what goes into a call, creation or index. Given an argument, it leaves out what depends on that.
func (r *rules) inputsOf(call, wanted tree.Node) typeSet {
	found := noOwnType
	for _, chosen := range r.invocation(call).chosen {
		found = found.with(r.ownTypesOfSignatures([]core.Symbol{chosen.Symbol}))
	}
	if isTargetTyped(call) && wanted.Exists() {
		found = found.with(r.ownTypesOfPlace(call))
	}
	for part := range call.Children() {
		value := r.argumentOf(part).node
		isLater := wanted.Exists() && part.Index() > wanted.Index() && value.Kind() == tree.Lambda
		isFilling := part.Role() == role.Value && call.Child(role.Type).Exists()
		if part != wanted && !isLater && !isFilling && !takesAnyType(value) {
			found = found.with(r.ownTypesOf(value))
		}
	}
	if call.Kind() == tree.Index {
		return r.through(found, wordThis, nameSlice)
	}
	if len(found.types) > 0 && len(r.invocation(call).chosen) == 0 && r.packageMayKnowWorkspace(r.FileOf(call)) {
		return anyType
	}
	return found
}

// packageMayKnowWorkspace reports whether a file's project uses a package that is named for an assembly which it sees,
// as a plug-in of it is. Such a package can name the workspace's types.
func (r *rules) packageMayKnowWorkspace(file *core.File) bool {
	user := r.projectOf(file)
	return user != nil && slices.ContainsFunc(user.Packages, func(name string) bool {
		return slices.ContainsFunc(r.Projects, func(p *project.Project) bool {
			return p.Assembly != "" && strings.HasPrefix(name, p.Assembly+".") && r.Sees(user, p)
		})
	})
}

// ownTypesOfPlace returns what the type is made of to which an expression is converted.
func (r *rules) ownTypesOfPlace(n tree.Node) typeSet {
	if found := r.ownTypesIn(r.expectedType(n)); found.known {
		return found
	}
	n = placeOf(n)
	return core.Deeper(r.Resolver, func() typeSet {
		switch parent := n.Parent(); {
		case n.Role() == role.Argument:
			return r.inputsOf(parent, n)
		case parent.Kind() == tree.Assign:
			return r.ownTypesOf(parent.First())
		case parent.Kind() == tree.Labeled:
			return r.ownTypesOf(parent.Child(role.Label))
		case parent.Kind() == tree.List, parent.Kind() == tree.Tuple:
			return r.ownTypesOfPlace(parent)
		case parent.Kind() == tree.Initializer:
			return r.through(r.ownTypesOfInitialized(parent), nameAdd)
		case functionAround(n).Kind() == tree.Lambda && (parent.Kind() == tree.Return || parent.Kind() == tree.Lambda):
			return r.ownTypesOfPlace(functionAround(n))
		}
		return anyType
	})
}

func (r *rules) ownTypesOfInitialized(initializer tree.Node) typeSet {
	switch parent := initializer.Parent(); {
	case isTargetTyped(parent):
		return r.ownTypesOfPlace(parent)
	case parent.Kind() == tree.With, parent.Kind() == tree.New && parent.Child(role.Type).Exists():
		return r.ownTypesOf(parent.First())
	}
	return r.ownTypesOfPlace(initializer)
}

// ownTypesOfReceiver returns what the type is made of whose member a name is, after a dot or as a label.
func (r *rules) ownTypesOfReceiver(name tree.Node) typeSet {
	switch {
	case name.Role() == role.Member:
		return r.ownTypesOf(receiverOf(name))
	case name.Is(cstree.MatchedMember):
		return r.ownTypesOfMatched(name)
	case name.Parent().Parent().Kind() == tree.Initializer:
		return r.ownTypesOfInitialized(name.Parent().Parent())
	}
	return r.inputsOf(name.Parent().Parent(), name.Parent())
}
