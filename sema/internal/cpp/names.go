package cpp

import (
	"cmp"
	"slices"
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
	if !found.exists() && !at.file.Outside && at.reach == surely && !isAccessed(name) {
		if inLibrary := r.searchLibraries(name, at); inLibrary.exists() {
			found = inLibrary
		}
	}
	if !found.exists() && at.wanted == tags {
		found = r.undeclaredTag(name, at)
	}
	found.symbols = principal(found.symbols, &at)
	if found.exists() && found.doubt == core.External {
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
	case name.Role() == role.Member && holder.Child(role.Qualifier).Exists():
		return r.memberOf(r.typeOf(holder.Child(role.Qualifier)), name, at)
	case name.Role() == role.Member:
		return r.memberOf(r.objectOf(holder).t, name, at)
	case whole.Role() == role.Callee && whole.Parent().Role() == role.Init &&
		whole.Parent().Parent().Kind() == tree.Constructor:
		// In "x(x)" the first x is the member, whatever the parameters are called.
		if found := r.inEnclosingClass(r.Owner(at.inside), name.Name(), at); found.exists() {
			return found
		}
		at.wanted = typesAndNamespaces
	case isDestroyed(name) && holder.Child(role.Qualifier).LastName().Name() == name.Name():
		return r.bindingOf(holder.Child(role.Qualifier).LastName())
	case whole.Role() == role.Qualifier && whole.Parent().Kind() == tree.Member, isDestroyed(name):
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

// isDestroyed reports whether a name is the T of "p->~T()", which the object's class may declare.
func isDestroyed(name tree.Node) bool {
	return name.Role() == role.Type && name.Parent().Kind() == tree.Member
}

// offsetHolder returns the T of "offsetof(T, name.rest)", or none if name stands elsewhere.
func offsetHolder(name tree.Node) tree.Node {
	const longestPath = 8
	for steps := 0; name.Role() == role.Receiver && steps < longestPath; steps++ {
		name = name.Parent()
	}
	callee := name.Parent().First()
	if (callee.Name() == nameOffsetof || callee.Name() == nameBuiltinOffsetof) && callee.Next().Next() == name {
		return callee.Next()
	}
	return tree.Node{}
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

// qualified is the lookup of "qualifier::name" ([basic.lookup.qual]).
func (r *rules) qualified(qualifier, name tree.Node, at *lookup) binding {
	if !qualifier.Exists() {
		return r.inNamespace(r.global, name.Name(), at)
	}
	outer := r.bindingOf(writtenName(qualifier))
	if !outer.exists() && at.reach != surely && writtenName(qualifier).Exists() {
		from := *at
		from.node, from.wanted = writtenName(qualifier), typesAndNamespaces
		outer = core.Deeper(r.Resolver, func() binding { return r.lookUp(from.node, from) })
		if outer.namesType() {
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

// undeclaredTag finds the class that "struct S *p;" declares by naming it: one that is defined
// later, or elsewhere ([basic.lookup.elab]).
func (r *rules) undeclaredTag(name tree.Node, at lookup) binding {
	at.wanted = typesAndNamespaces
	if found := r.search(name, &at); found.exists() && !isC(at.file) && name.Parent().Kind() == tree.Statement ||
		name.Role() == role.Member {
		return found
	}
	space := r.scopeOf(at.inside)
	if !space.isNamespace() {
		space = r.namespaceAround(at.inside)
	}
	classes := core.Keep(r.Named(tree.Cpp, name.Name()), func(s core.Symbol) bool {
		if !isClassOrEnum(s.Kind()) || s.IsOutside() || s.Decl().InBody || s.Decl().Inactive || !introducesName(s) {
			return false
		}
		// C has no nested scopes for tags.
		nested := isClass(s.Parent().Kind())
		return r.namespaceAround(s) == space && (!nested || isC(at.file) && r.graph.includes(at.file, s.File)) &&
			r.mayLink(at.file, s)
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

// isAccessed reports whether a name stands after "." or "->".
func isAccessed(name tree.Node) bool {
	return name.Role() == role.Member && name.Parent().Op() != token.ColonColon
}

func (r *rules) resolveName(name tree.Node) core.Answer {
	answer := r.answer(name)
	if !answer.Exists() && len(answer.Among) == 0 {
		answer = r.explain(name, answer.Doubt)
	}
	if name.Is(tree.Doubtful) && name.Role() != role.Label && answer.Exists() {
		answer = answer.Doubting(core.UnknownMacro)
	}
	if answer.First().Kind().IsRoutine() {
		answer.Receiver, answer.Direct = r.dispatchOf(name)
		answer.Inert = name.Whole().Parent().Kind() == tree.OtherType
	}
	return r.inOtherBuilds(answer, name)
}

// answer narrows what lookup finds for a name to what its place selects.
func (r *rules) answer(name tree.Node) core.Answer {
	found, whole := r.bindingOf(name), name.Whole()
	call := callOf(whole)
	switch {
	case call.Exists() && r.callsByName(whole, found):
		chosen := r.specialized(r.selected(call), call)
		if meant := (selection{overloads: chosen.misfits}).symbols(); slices.ContainsFunc(meant, inWorkspace) {
			if len(chosen.overloads) == 0 {
				return core.Answer{Doubt: core.Misfit, Among: meant}
			}
			return core.Answer{Targets: meant, Doubt: chosen.doubt}
		}
		return r.linked(core.Answer{Targets: chosen.symbols(), Doubt: chosen.doubt}, name)
	case found.first().Kind().IsRoutine():
		return r.linked(core.Answer{Targets: r.addressed(whole, found), Doubt: found.doubt}, name)
	}
	answer := core.Answer{Targets: found.symbols, Local: found.local, Doubt: found.doubt}
	if answer.Exists() {
		answer.Invokes = r.invoked(whole, found)
		if whole.Role() == role.Callee && call.Role() == role.Init && !found.namesType() {
			answer.Use = core.Write
		}
	}
	return r.linked(answer, name)
}

// explain looks for a name that has no target in what the configuration leaves out or an include may mean,
// and failing that tells a name from outside from one that is missing.
func (r *rules) explain(name tree.Node, why core.Doubt) core.Answer {
	if !slices.ContainsFunc(r.Named(tree.Cpp, name.Name()), inWorkspace) {
		if why == core.NoDoubt && !r.graph.sightOf(r.FileOf(name)).outside {
			return core.Unresolved(core.NotFound)
		}
		if why == core.NoDoubt || why == core.UnseenBase || why == core.Misfit {
			why = core.External
		}
		return core.Unresolved(why)
	}
	if why == core.Misfit {
		// The model does not list every overload.
		return core.Unresolved(core.External)
	}
	if r.bindingOf(name).exists() || why == core.Dependent && name.Role() == role.Member {
		return core.Unresolved(why)
	}
	at := r.lookupAt(name)
	at.reach = possibly
	if found := r.lookUp(name, at); found.exists() {
		return core.Answer{Targets: found.symbols, Local: found.local, Doubt: doubtAbout(found)}
	}
	if macros := r.possibleMacros(name, at); len(macros) > 0 {
		return core.Answer{Targets: macros, Doubt: doubtAbout(binding{symbols: macros})}
	}
	if why == core.NoDoubt {
		why = r.whyUndeclared(name, at)
	}
	at.reach = anywhere
	if why == core.UnknownReceiver && !isAccessed(name) {
		// The qualifier may be a class that is out of sight.
		if found := r.lookUp(name, at); found.exists() && found.doubt == core.NoDoubt {
			return core.Answer{Doubt: why, Among: found.symbols}
		}
	}
	if why == core.External || why == core.UnknownReceiver {
		return r.beyondOutsideCode(name, why)
	}
	return core.Unresolved(why)
}

// whyUndeclared tells whether a name that the workspace has, but not in sight, can only be meant for an outside one.
func (r *rules) whyUndeclared(name tree.Node, at lookup) core.Doubt {
	at.reach = anywhere
	isIncluders := func(s core.Symbol) bool { return r.isInNamespaceAround(s, at.file) }
	switch {
	case !at.sight.outside, at.wanted != tags && r.lookUp(name, at).exists():
		return core.NotFound
	case name.Role() == role.Member:
		return core.External
	case name.Is(tree.Doubtful):
		return core.UnknownMacro
	case at.file.Project() != nil && at.file.Project().MicrosoftCompiler &&
		slices.ContainsFunc(r.outsideBases(r.thisObject(name).t), isDependent):
		// Microsoft's compiler may look into a base that depends on a template's argument.
		return core.Dependent
	case r.isLackingArguments(name, &at),
		!isSource(at.file) && slices.ContainsFunc(r.Named(tree.Cpp, name.Name()), isIncluders):
		return core.NotFound
	}
	return core.External
}

// isInNamespaceAround reports whether s is declared in a block of a namespace that may have an include of header in it.
func (r *rules) isInNamespaceAround(s core.Symbol, header *core.File) bool {
	block := s.Parent()
	if s.IsOutside() || block.Kind() != tree.Namespace || s.File == header || !r.graph.mayInclude(s.File, header) {
		return false
	}
	return slices.ContainsFunc(s.File.Outline.Includes, func(include tree.Include) bool {
		return block.Decl().Span.Contains(include.Span.Start)
	})
}

func doubtAbout(found binding) core.Doubt {
	if found.local.Exists() || found.first().Decl().Inactive {
		return core.InactiveCode
	}
	return core.UnseenImport
}
