package cpp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// meaning returns what lookup finds for a written name, before any choice among overloads.
func (r *rules) meaning(name tree.Node) found {
	return r.meanings.Get(r.Resolver, name, func() found { return r.lookup(name, r.viewFrom(name)) })
}

func (r *rules) lookup(name tree.Node, at view) found {
	f := r.search(name, &at)
	if !f.exists() && at.wanted == tags {
		f = r.undeclaredTag(name, at)
	}
	if f.symbols = principal(f.symbols, &at); f.exists() && f.doubt == core.External {
		f.doubt = core.ExternalOverload
	}
	return f
}

func (r *rules) search(name tree.Node, at *view) found {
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
		if f := r.inEnclosingClass(r.Owner(at.inside), name.Name(), at); f.exists() {
			return f
		}
		at.wanted = typesAndNamespaces
	case whole.Role() == role.Qualifier && whole.Parent().Kind() == tree.Member:
		if f := r.memberOf(r.objectOf(whole.Parent()).t, name, at); f.exists() {
			return f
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
func (r *rules) loose(name tree.Node, at *view) found {
	f := r.unqualified(name.Name(), at)
	if f.exists() {
		f.doubt = core.DamagedFile
	} else if r.namesakesOf(name.Name()).inClass {
		f.doubt = core.UnknownReceiver
	}
	return f
}

// qualified is the lookup of "qualifier::name".
func (r *rules) qualified(qualifier, name tree.Node, at *view) found {
	if !qualifier.Exists() {
		return r.inNamespace(r.global, name.Name(), at)
	}
	outer := r.meaning(writtenName(qualifier))
	if !outer.exists() && at.reach != surely && writtenName(qualifier).Exists() {
		from := *at
		from.node, from.wanted = writtenName(qualifier), typesAndNamespaces
		if outer = core.Deeper(r.Resolver, func() found { return r.lookup(from.node, from) }); outer.namesType() {
			return r.memberOf(r.typeNamed(outer, qualifier), name, at)
		}
	}
	if space := r.namespaceNamed(outer.first()); space != nil {
		return r.inNamespace(space, name.Name(), at)
	}
	return r.memberOf(r.typeOf(qualifier), name, at)
}

// writtenName returns the last Ident of n if n is a name, qualified or with template arguments.
func writtenName(n tree.Node) tree.Node {
	if kind := n.Kind(); kind != tree.Ident && kind != tree.Member && kind != tree.Generic {
		return tree.Node{}
	}
	return n.LastName()
}

// accessed is the lookup of the name after "." or "->".
func (r *rules) accessed(access, name tree.Node, at *view) found {
	if qualifier := access.Child(role.Qualifier); qualifier.Exists() {
		return r.memberOf(r.typeOf(qualifier), name, at)
	}
	return r.memberOf(r.objectOf(access).t, name, at)
}

func (r *rules) memberOf(t *core.Type, name tree.Node, at *view) found {
	query := memberQuery{name: name.Name(), at: at}
	if t.Is(core.Named) {
		t = r.completed(t, at)
		if strings.HasPrefix(name.Text(), "~") {
			query.name = tree.NameOf("~" + t.Symbol.Text())
		}
	}
	f := r.instantiation().member(t, query)
	if !f.exists() && f.doubt == core.NoDoubt {
		f.doubt = core.NotFound
	}
	return f
}

// completed gives a class that several programs define the definition that is in view.
func (r *rules) completed(t *core.Type, at *view) *core.Type {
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
func (r *rules) undeclaredTag(name tree.Node, at view) found {
	at.wanted = typesAndNamespaces
	if f := r.search(name, &at); f.exists() && !isC(at.file) && name.Parent().Kind() == tree.Statement || name.Role() == role.Member {
		return f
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
		return found{}
	}
	// A header from outside may define the tag, unless the file is compiled together with this definition.
	if at.sight.outside && !r.graph.meet(at.file, classes[0].File) {
		if isSource(at.file) {
			return found{}
		}
		return found{symbols: classes[:1], doubt: core.UnseenImport}
	}
	return found{symbols: classes[:1]}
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
		return r.variableType(r.meaning(designator))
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
		return elementOf(r.initialized(holder))
	case tree.Call:
		return r.parameterFor(holder, n)
	}
	return nil
}
