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

// origins are the workspace's types of which an unknown type can be made. The zero value allows any.
type origins struct {
	types []*core.Type // declared and anonymous types, and tuples
	known bool
}

var (
	anyOrigin = origins{}
	noOrigin  = origins{known: true}
)

const maxOrigins = 100

func (o origins) with(other origins) origins {
	if !o.known || !other.known || len(o.types) > maxOrigins {
		return anyOrigin
	}
	for _, t := range other.types {
		if !o.has(t) {
			o.types = append(slices.Clip(o.types), t)
		}
	}
	return o
}

func (o origins) has(t *core.Type) bool {
	return slices.ContainsFunc(o.types, func(known *core.Type) bool { return known.Symbol == t.Symbol && known.Name == t.Name })
}

// originsIn returns the types that t holds, and those that generic inference can draw from these.
func (r *rules) originsIn(t *core.Type) origins {
	found := noOrigin
	var variables []*core.Type
	for pending := []*core.Type{t}; len(pending) > 0; pending = pending[1:] {
		t := pending[0]
		if t == nil || t.Is(core.Builtin) || len(found.types) > maxOrigins {
			return anyOrigin
		}
		pending = append(pending, t.Args...)
		isRepeated := func(known *core.Type) bool { return core.Equal(known, t) }
		switch {
		case t.Is(core.Parameter) && !slices.ContainsFunc(variables, isRepeated):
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
		for _, base := range r.hierarchy(t.Symbol).types {
			if base != nil && !isOwn(base) {
				types = append(types, base.Args...)
			}
		}
	}
	return types
}

// originsOf returns what the type of an expression or variable is made of.
func (r *rules) originsOf(n tree.Node) origins {
	return r.sources.Get(r.Resolver, n, func() origins {
		m := r.meaning(n)
		if m.sort == aNamespace {
			return noOrigin
		}
		found := r.originsIn(m.typ)
		switch {
		case m.sort == anOutsideName && n.Kind() == tree.Ident && r.mayBeValue(n):
			return r.originsOfName(n, m)
		case found.known, m.typ.Is(core.Builtin):
			return found
		}
		return r.originsOfParts(n, m)
	})
}

func (r *rules) originsOfParts(n tree.Node, m *meaning) origins {
	found := noOrigin
	switch n.Kind() {
	case tree.Ident:
		return r.originsOfName(n, m)
	case tree.Member:
		return r.originsOfMember(n, m)
	case tree.Local, tree.Param:
		return r.originsOfVariable(n)
	case tree.Call, tree.New, tree.Index:
		return r.inputsOf(n, tree.Node{})
	case tree.Lambda:
		for _, value := range results(n) {
			found = found.with(r.originsOf(value))
		}
		return found
	}
	for part := range n.Children() {
		isPart := part.Role() != role.Name && part.Role() != role.Label && part.Role() != role.Condition
		if isPart && (n.Kind() != tree.Case || part.Role() == role.Then) {
			found = found.with(r.originsOf(part))
		}
	}
	if n.Name() == wordAwait {
		return r.through(found, nameGetAwaiter, nameGetResult)
	}
	return r.through(found, operatorName(n.Op().String()))
}

// through adds the types in the signatures of some members, each of which is sought in all that is found so far.
func (r *rules) through(o origins, names ...tree.Name) origins {
	for _, name := range names {
		for _, t := range core.Keep(o.types, isOwn) {
			o = o.with(r.originsOfSignatures(symbolsOf(r.memberList(t.Symbol, name))))
		}
	}
	return o
}

func (r *rules) originsOfSignatures(symbols []core.Symbol) origins {
	found := noOrigin
	for _, s := range symbols {
		types := r.signature(s).types()
		if s.Kind().IsType() {
			types = append(types, r.selfType(s))
		}
		for _, t := range types {
			if !s.InModel() {
				found = found.with(r.originsIn(t))
			}
		}
	}
	return found
}

func (r *rules) originsOfName(name tree.Node, m *meaning) origins {
	switch {
	case m.Local.Kind() == tree.Local || m.Local.Kind() == tree.Param:
		return r.originsOf(m.Local)
	case name.Role() == role.Label || name.Is(cstree.MatchedMember):
		return r.through(r.originsOfReceiver(name), name.Name())
	case m.Doubt == core.NotFound, m.Local.Exists(), !m.Exists() && m.group == nil && r.mayBeGenerated(name):
		return anyOrigin
	}
	found := r.originsOfSignatures(m.members())
	for _, self := range r.searchedTypes(name) {
		for _, base := range r.hierarchy(self.Symbol).types {
			for i := 0; base != nil && i < len(base.Args); i++ {
				found = found.with(r.originsIn(base.Args[i]))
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
		slices.ContainsFunc(namesOf(field+" _"+field+" m_"+field), func(name tree.Name) bool { return len(r.declared(self, name)) > 0 })
}

var codeBehind = regexp.MustCompile(`\.(a?xaml|razor|as[cp]x)\.cs$`)

func (r *rules) originsOfMember(access tree.Node, m *meaning) origins {
	name := access.Child(role.Member)
	if name.Kind() != tree.Ident {
		return anyOrigin
	}
	receiver := access.Child(role.Receiver)
	t := r.meaning(receiver).typ
	if isOwn(t) && t.Symbol.Has(mod.Partial) && len(m.members()) == 0 && access.Role() != role.Callee {
		return anyOrigin
	}
	extensions := slices.Concat(r.extensionsNamed(query{site: name, name: name.Name()})...)
	return r.through(r.originsOf(receiver), name.Name()).with(r.originsOfSignatures(append(extensions, m.members()...)))
}

func (r *rules) originsOfVariable(n tree.Node) origins {
	parent := n.Parent()
	switch written := n.Shared(role.Type); {
	case written.Exists() && !takesAnyType(written):
		return r.originsOf(written)
	case n.Child(role.Value).Exists():
		return r.originsOf(n.Child(role.Value))
	case parent.Kind() == tree.Lambda, parent.Kind() == tree.Unary:
		return r.originsOfPlace(parent)
	case parent.Kind() == tree.ForEach, parent.Kind() == tree.Expression:
		source := r.originsOf(parent.Child(role.Value))
		return r.through(source, nameGetEnumerator, nameGetAsyncEnumerator, nameCurrent, nameSelect)
	}
	return r.originsOfMatched(n)
}

// originsOfMatched is originsOf for a part of a pattern or deconstruction, which may be any member of its source.
func (r *rules) originsOfMatched(n tree.Node) origins {
	source := n.Ancestor(tree.TypeTest, tree.Switch, tree.Assign, tree.ForEach).Child(role.Value)
	if source.Holds(n) {
		return anyOrigin
	}
	found := r.originsOf(source)
	for around := n.Parent(); around.Exists() && !around.Holds(source); around = around.Parent() {
		if written := around.Child(role.Type); around.Kind() == tree.Pattern && written.Exists() {
			found = found.with(r.originsOf(written))
		}
	}
	if slices.ContainsFunc(found.types, isOwn) {
		return anyOrigin
	}
	return found
}

// inputsOf returns what goes into a call, creation or index. Given an argument, it leaves out what depends on that.
func (r *rules) inputsOf(call, wanted tree.Node) origins {
	found := noOrigin
	for _, chosen := range r.invocation(call).chosen {
		found = found.with(r.originsOfSignatures([]core.Symbol{chosen.Symbol}))
	}
	if isTargetTyped(call) && wanted.Exists() {
		found = found.with(r.originsOfPlace(call))
	}
	for part := range call.Children() {
		value := r.argumentOf(part).node
		isLater := wanted.Exists() && part.Index() > wanted.Index() && value.Kind() == tree.Lambda
		isFilling := part.Role() == role.Value && call.Child(role.Type).Exists()
		if part != wanted && !isLater && !isFilling && !takesAnyType(value) {
			found = found.with(r.originsOf(value))
		}
	}
	if call.Kind() == tree.Index {
		return r.through(found, wordThis, nameSlice)
	}
	if len(found.types) > 0 && len(r.invocation(call).chosen) == 0 && r.packageMayKnowWorkspace(r.FileOf(call)) {
		return anyOrigin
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

// originsOfPlace returns what the type is made of to which an expression is converted.
func (r *rules) originsOfPlace(n tree.Node) origins {
	if found := r.originsIn(r.expectedType(n)); found.known {
		return found
	}
	n = placeOf(n)
	return core.Deeper(r.Resolver, func() origins {
		switch parent := n.Parent(); {
		case n.Role() == role.Argument:
			return r.inputsOf(parent, n)
		case parent.Kind() == tree.Assign:
			return r.originsOf(parent.First())
		case parent.Kind() == tree.Labeled:
			return r.originsOf(parent.Child(role.Label))
		case parent.Kind() == tree.List, parent.Kind() == tree.Tuple:
			return r.originsOfPlace(parent)
		case parent.Kind() == tree.Initializer:
			return r.through(r.originsOfInitialized(parent), nameAdd)
		case functionAround(n).Kind() == tree.Lambda && (parent.Kind() == tree.Return || parent.Kind() == tree.Lambda):
			return r.originsOfPlace(functionAround(n))
		}
		return anyOrigin
	})
}

func (r *rules) originsOfInitialized(initializer tree.Node) origins {
	switch parent := initializer.Parent(); {
	case isTargetTyped(parent):
		return r.originsOfPlace(parent)
	case parent.Kind() == tree.With, parent.Kind() == tree.New && parent.Child(role.Type).Exists():
		return r.originsOf(parent.First())
	case parent.Kind() == tree.New:
		return anyOrigin
	}
	return r.originsOfPlace(initializer)
}

// originsOfReceiver returns what the type is made of whose member a name is, after a dot or as a label.
func (r *rules) originsOfReceiver(name tree.Node) origins {
	switch {
	case name.Role() == role.Member:
		return r.originsOf(receiverOf(name))
	case name.Is(cstree.MatchedMember):
		return r.originsOfMatched(name)
	case name.Parent().Parent().Kind() == tree.Initializer:
		return r.originsOfInitialized(name.Parent().Parent())
	}
	return r.inputsOf(name.Parent().Parent(), name.Parent())
}
