package cpp

import (
	"cmp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// bindingOf returns what lookup finds for a written name, before any choice among overloads.
func (r *rules) bindingOf(name tree.Node) binding {
	return r.bindings.Get(r.Resolver, name, func() binding { return r.lookUp(name, r.lookupAt(name)) })
}

func (r *rules) lookUp(name tree.Node, at lookup) binding {
	found := r.search(name, &at)
	if !found.exists() && at.wanted == tags {
		found = r.undeclaredTag(name, at)
	}
	if found.symbols = principal(found.symbols, &at); found.exists() && found.doubt == core.External {
		found.doubt = core.ExternalOverload
	}
	return found
}

func (r *rules) search(name tree.Node, at *lookup) binding {
	holder, whole := name.Parent(), name.Whole()
	switch {
	case name.Role() == role.Label:
		return r.memberOf(r.designated(name), name, at)
	case name.Role() == role.Member && holder.Op() == token.ColonColon:
		return r.qualified(holder.Child(role.Receiver), name, at)
	case name.Role() == role.Member:
		return r.accessed(holder, name, at)
	case whole.Role() == role.Callee && whole.Parent().Role() == role.Init && whole.Parent().Parent().Kind() == tree.Constructor:
		// In "x(x)" the first x is the member, whatever the parameters are called.
		if found := r.inEnclosingClass(r.Owner(at.inside), name.Name(), at); found.exists() {
			return found
		}
		at.wanted = typesAndNamespaces
	case whole.Role() == role.Qualifier && whole.Parent().Kind() == tree.Member:
		if found := r.memberOf(r.objectOf(whole.Parent()).t, name, at); found.exists() {
			return found
		}
	case offsetHolder(name).Exists():
		return r.memberOf(r.typeOf(offsetHolder(name)), name, at)
	case isLoose(holder):
		return r.loose(name, at)
	}
	return r.unqualified(name.Name(), at)
}

var nameOffsetof, nameBuiltinOffsetof = tree.NameOf("offsetof"), tree.NameOf("__builtin_offsetof")

// offsetHolder returns the T of "offsetof(T, name.rest)", or none if name stands elsewhere.
func offsetHolder(name tree.Node) tree.Node {
	const longestPath = 8
	for range longestPath {
		if name.Role() == role.Receiver {
			name = name.Parent()
		}
	}
	if name.Role() != role.Argument {
		return tree.Node{}
	}
	call := name.Parent()
	if callee := call.First().Name(); callee != nameOffsetof && callee != nameBuiltinOffsetof || call.Child(role.Argument) == name {
		return tree.Node{}
	}
	return call.Child(role.Argument)
}

// isLoose reports whether n holds bare names, from tokens that did not parse.
func isLoose(n tree.Node) bool { return n.Kind() == tree.Error || n.Kind() == tree.Inactive }

// loose looks up a name of which it is not known whether it follows a dot.
func (r *rules) loose(name tree.Node, at *lookup) binding {
	found := r.unqualified(name.Name(), at)
	if found.exists() {
		found.doubt = core.DamagedFile
	} else if r.indexOf(name.Name()).inClass {
		found.doubt = core.UnknownReceiver
	}
	return found
}

// qualified is the lookup of "qualifier::name".
func (r *rules) qualified(qualifier, name tree.Node, at *lookup) binding {
	if !qualifier.Exists() {
		return r.inNamespace(r.global, name.Name(), at)
	}
	outer := r.bindingOf(writtenName(qualifier))
	if !outer.exists() && at.reach != surely && writtenName(qualifier).Exists() {
		from := *at
		from.node, from.wanted = writtenName(qualifier), typesAndNamespaces
		if outer = core.Deeper(r.Resolver, func() binding { return r.lookUp(from.node, from) }); outer.namesType() {
			return r.memberOf(r.typeNamed(outer, qualifier), name, at)
		}
	}
	if space := cmp.Or(r.namespaceNamed(outer.first()), r.namespaceOpenedOutside(qualifier)); space != nil {
		return r.inNamespace(space, name.Name(), at)
	}
	return r.memberOf(r.typeOf(qualifier), name, at)
}

// namespaceOpenedOutside returns the namespace that a qualifier names, if the workspace opens it only out of sight.
// An outside header must then have opened it too.
func (r *rules) namespaceOpenedOutside(qualifier tree.Node) *scope {
	name := writtenName(qualifier)
	if !name.Exists() || r.bindingOf(name).exists() || len(r.indexOf(name.Name()).namespaces) == 0 {
		return nil
	}
	at := r.lookupAt(name)
	at.reach = anywhere
	if !at.sight.outside {
		return nil
	}
	return r.namespaceNamed(r.lookUp(name, at).first())
}

// writtenName returns the last Ident of n if n is a name, qualified or with template arguments.
func writtenName(n tree.Node) tree.Node {
	if kind := n.Kind(); kind != tree.Ident && kind != tree.Member && kind != tree.Generic {
		return tree.Node{}
	}
	return n.LastName()
}

// accessed is the lookup of the name after "." or "->".
func (r *rules) accessed(access, name tree.Node, at *lookup) binding {
	if qualifier := access.Child(role.Qualifier); qualifier.Exists() {
		return r.memberOf(r.typeOf(qualifier), name, at)
	}
	return r.memberOf(r.objectOf(access).t, name, at)
}

func (r *rules) memberOf(t *core.Type, name tree.Node, at *lookup) binding {
	query := memberLookup{name: name.Name(), at: at}
	if t.Is(core.Named) {
		t = r.completed(t, at)
		if strings.HasPrefix(name.Text(), "~") {
			query.name = tree.NameOf("~" + t.Symbol.Text())
		}
	}
	found := r.instantiation().member(t, query)
	if !found.exists() && found.doubt == core.NoDoubt {
		found.doubt = core.NotFound
	}
	return found
}

// completed gives a class that several programs define the definition that is in view.
func (r *rules) completed(t *core.Type, at *lookup) *core.Type {
	if !t.Symbol.Has(mod.Forward) {
		return t
	}
	from := *at
	from.wanted = tags
	for _, definition := range r.linkage(t.Symbol).rivals {
		if r.sees(&from, definition) {
			return core.NamedType(definition, t.Args...).WithModifiers(t.Modifiers)
		}
	}
	return t
}

// undeclaredTag finds the class that "struct S *p;" declares by naming it: one that is defined later, or elsewhere.
func (r *rules) undeclaredTag(name tree.Node, at lookup) binding {
	at.wanted = typesAndNamespaces
	if found := r.search(name, &at); found.exists() && !isC(at.file) && name.Parent().Kind() == tree.Statement || name.Role() == role.Member {
		return found
	}
	space := r.scopeOf(at.inside)
	if !space.isNamespace() {
		space = r.namespaceAround(at.inside)
	}
	classes := core.Keep(r.Named(tree.Cpp, name.Name()), func(s core.Symbol) bool {
		if !isClassOrEnum(s.Kind()) || s.InModel() || s.Decl().InBody || s.Decl().Inactive || !introducesName(s) {
			return false
		}
		// C has no nested scopes for tags.
		nested := isClass(s.Parent().Kind())
		return r.namespaceAround(s) == space && (!nested || isC(at.file) && r.graph.includes(at.file, s.File)) && r.mayLink(at.file, s)
	})
	classes = prefer(classes, func(s core.Symbol) bool { return !s.Has(mod.Forward) })
	classes = prefer(preferFile(classes, at.file), func(s core.Symbol) bool { return r.graph.includes(s.File, at.file) })
	if len(classes) == 0 || len(classes) > 1 && !classes[0].Has(mod.Forward) {
		return binding{}
	}
	// A header from outside may define the tag, unless the file is compiled together with this definition.
	if at.sight.outside && !r.graph.meet(at.file, classes[0].File) {
		if isSource(at.file) {
			return binding{}
		}
		return binding{symbols: classes[:1], doubt: core.UnseenImport}
	}
	return binding{symbols: classes[:1]}
}

// designated returns the type that has the member named by ".x = 1".
func (r *rules) designated(label tree.Node) *core.Type {
	t := r.initialized(label.Parent().Parent())
	for earlier := range label.Parent().Children() {
		if earlier == label {
			break
		}
		t = r.afterDesignator(t, earlier)
	}
	return t
}

func (r *rules) afterDesignator(t *core.Type, designator tree.Node) *core.Type {
	if designator.Role() == role.Label {
		return r.variableType(r.bindingOf(designator))
	}
	return elementOf(t)
}

func elementOf(t *core.Type) *core.Type {
	if t.Is(core.Array) || t.Is(core.Named) && t.Symbol.InModel() {
		return t.Arg(0)
	}
	return nil
}

// initialized returns the type of what a list in braces initialises.
func (r *rules) initialized(list tree.Node) *core.Type {
	if list.Kind() == tree.Call && list.Op() == token.LBrace {
		return r.typeOf(list.Child(role.Callee))
	}
	if list.Kind() == tree.New {
		return r.typeOf(list.Child(role.Type))
	}
	return core.Deeper(r.Resolver, func() *core.Type { return withoutReference(r.expected(list)) })
}

// expected returns the type that the place of an expression asks for, or nil.
func (r *rules) expected(n tree.Node) *core.Type {
	switch holder := n.Parent(); holder.Kind() {
	case tree.Local, tree.Variable, tree.Constant, tree.Field, tree.Param, tree.Cast:
		return r.typeOf(holder.Child(role.Type))
	case tree.Assign:
		return r.valueOf(holder.Child(role.Target)).t
	case tree.Return:
		return r.typeOf(holder.Ancestor(tree.Lambda, tree.Function, tree.Method, tree.Operator).Child(role.Type))
	case tree.Labeled:
		t := r.initialized(holder.Parent())
		for designator := range holder.Children() {
			if designator != n {
				t = r.afterDesignator(t, designator)
			}
		}
		return t
	case tree.Initializer:
		return r.elementAt(holder, n)
	case tree.Call:
		if holder.Op() == token.LBrace && n.Kind() == tree.Initializer {
			if t := r.elementAt(holder, n); t != nil {
				return t
			}
		}
		if name := writtenName(calleeOf(holder)); isAccessed(name) && inserters[name.Name()] {
			if container := r.objectOf(name.Parent()).t; symbolOf(container).InModel() {
				return elementOf(container)
			}
		}
		return r.parameterFor(holder, n)
	}
	return nil
}

var nameValueType = tree.NameOf("value_type")

// inserters are the members of the standard containers that take an element.
var inserters = nameSet(`push_back push_front push`)

// elementAt returns the type of the element or field that one entry of a list in braces initializes.
func (r *rules) elementAt(list, entry tree.Node) *core.Type {
	t := r.initialized(list)
	switch {
	case symbolOf(t).InModel() && t.Symbol.Text() == "pair" && list.Child(role.Argument) != entry:
		return t.Arg(1)
	case symbolOf(t).InModel() && strings.HasSuffix(t.Symbol.Text(), "map"):
		return r.instantiation().named(r.memberNamed(t, nameValueType), nil, false)
	case !isDefinedClass(t):
		return elementOf(t)
	}
	if len(r.specialMembersOf(t.Symbol).constructors) > 0 || t.Symbol.Node().Child(role.Base).Exists() {
		return nil
	}
	entries := list.Child(role.Argument)
	for _, field := range fieldsOf(t.Symbol) {
		if entries == entry {
			return r.variableType(binding{symbols: []core.Symbol{field}, in: t})
		}
		entries = entries.Next()
	}
	return nil
}
