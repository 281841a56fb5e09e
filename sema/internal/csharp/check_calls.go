package csharp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r checker) checkCall(call tree.Node) core.Finding {
	if len(r.binding(call).chosen) > 0 {
		return sound
	}
	callee := call.Child(role.Callee)
	called, name := r.binding(callee), cmp.Or(callee.LastName(), callee)
	// The type that "var" takes from a function may have defaults and modifiers, which no Func has.
	if kindOf(called.typ) == tree.Delegate && r.isDeclaredInFull(called.typ) && !takesAnyType(called.Local) {
		return r.checkArguments(name, []member{{Symbol: called.typ.Symbol, in: called.typ}}, r.argumentsOf(call))
	}
	g := called.group
	if g == nil || !r.seesGroup(g) {
		return sound
	}
	members := g.usable()
	if g.receiver != nil {
		for _, s := range r.extensionsFor(g.receiver.typ, g.lookup) {
			if s.IsPartial() || !isMethod(s) {
				return sound
			}
			members = append(members, member{Symbol: s})
		}
		if !r.seesRivals(g, slices.Concat(members, g.members)) {
			return sound
		}
	}
	if len(members) > 0 || len(g.members) == 0 {
		return r.checkArguments(name, members, r.argumentsOf(call))
	}
	s, message := g.members[0].Symbol, "%s is static, so it needs its type and not a value"
	if g.filter == staticMember {
		message = "%s is not static, so it needs a value"
	}
	return core.Findingf(core.UnknownMember, name, message, title(s)).Against(s)
}

// seesGroup reports whether all the methods are in sight among which a call chooses.
func (r checker) seesGroup(g *group) bool {
	name := g.site.Text()
	switch {
	case g.receiver != nil:
		return r.seesMethods(g.receiver.typ, name)
	case g.members[0].Kind() == tree.Function:
		return true
	case g.filter == staticMember && !r.seesStatics(g.site):
		return false
	}
	types := r.searchedTypes(g.site)
	if g.filter == staticMember {
		types = append(types, g.members[0].in)
	}
	return !slices.ContainsFunc(types, func(t *core.Type) bool { return !r.seesMethods(t, name) })
}

// seesRivals reports whether no unseen extension may take a call from some methods. A package adds overloads to
// the names of the class library, but hardly to those of the workspace.
func (r checker) seesRivals(g *group, members []member) bool {
	t := g.receiver.typ
	isOpen := func(m member) bool {
		class := declaringType(m.Symbol)
		return m.IsOutside() || r.mayBeExtendedByBuild(class) && !r.keepsOverloads(class)
	}
	if g.receiver.isType && (isOwn(t) || t.Symbol.InLibrary() && !r.sight.packages) || r.seesExtensions(t, g.site) {
		return true
	}
	// What packages add to the framework's other namespaces extends the types that are there.
	isBasic := isOwn(t) || t.Is(core.Array) || t.Is(core.Named) && strings.HasPrefix(t.Symbol.File.Module, "System")
	isKnown := func(n *namespace) bool {
		return r.seesNamespaceInFull(n) || r.isStandard(n) || isBasic && n.inLibraries() != nil
	}
	return !slices.ContainsFunc(members, isOpen) && r.allInScope(g.site, isKnown) && !r.packageMayKnowWorkspace(r.file)
}

// checkCreation checks the arguments of what calls a constructor.
func (r checker) checkCreation(n tree.Node) core.Finding {
	if n.Op() != token.None {
		return sound
	}
	m := r.invocation(n)
	if len(m.chosen) > 0 || r.isNullable(r.writtenType(n.Child(role.Type))) {
		return sound
	}
	return r.checkConstruction(cmp.Or(n.Child(role.Type).LastName(), n.First()), m.typ, r.argumentsOf(n))
}

// checkConstruction checks arguments that no constructor of t was chosen for.
func (r checker) checkConstruction(at tree.Node, t *core.Type, arguments []argument) core.Finding {
	if !t.Is(core.Named) || !isClass(t.Symbol) && !isStruct(t.Symbol) || !r.isDeclaredInFull(t) {
		return sound
	}
	all := core.Keep(r.constructors(t.Symbol), func(s core.Symbol) bool { return !s.Decl().Inactive })
	// Where every written constructor passes on to another, there is one with no parameters that is not written.
	hasDefault := isStruct(t.Symbol) || !slices.ContainsFunc(all, func(s core.Symbol) bool {
		return r.DetailNode(s).Child(role.Init).First().Name() != wordThis && !r.signature(s).copies(t.Symbol)
	})
	isCopy := kindOf(t) == tree.Record && len(arguments) == 1 && r.converts(arguments[0], t) != core.No
	if hasDefault && len(arguments) == 0 || isCopy {
		return sound
	}
	for _, s := range all {
		if len(r.best([]member{{Symbol: s, in: t}}, arguments, nil)) > 0 {
			if s.Kind().IsType() || r.canSee(at, s) {
				return sound
			}
			return r.inaccessible(at, s)
		}
	}
	if len(all) == 0 {
		const message = "%s takes 0 arguments, not %d"
		return core.Findingf(core.WrongArguments, at, message, t.Symbol.Text(), len(arguments)).Against(t.Symbol)
	}
	return r.checkArguments(at, membersIn(t, all), arguments)
}

// checkArguments reports arguments that certainly fit none of some members, and cites the one that comes nearest.
// A member with no type around it is an extension, whose receiver is not among the arguments.
func (r checker) checkArguments(at tree.Node, members []member, arguments []argument) (finding core.Finding) {
	nearest := -1
	for _, m := range members {
		declared := *r.signature(m.Symbol)
		if m.in == nil && isExtension(m.Symbol) || isStaticExtension(m.Symbol) {
			declared.params = declared.params[1:]
		}
		if last := len(declared.params) - 1; last >= 0 && r.mayInheritParams(m, last) {
			declared.params = slices.Clone(declared.params)
			declared.params[last].modifiers |= mod.Variadic
		}
		reason, progress := r.misfit(m, &declared, arguments)
		if reason == "" {
			return sound
		}
		if progress > nearest {
			nearest = progress
			finding = core.Findingf(core.WrongArguments, at, "%s %s", title(m.Symbol), reason).Against(m.Symbol)
		}
	}
	if len(members) > 1 {
		finding.Message += ", and no other overload fits"
	}
	return finding
}

// mayInheritParams reports whether an override has a "params" that it does not repeat.
func (r checker) mayInheritParams(m member, last int) bool {
	return m.Has(mod.Override) && slices.ContainsFunc(r.declared(m.declarer, m.Name()), func(first core.Symbol) bool {
		return r.signature(first).isVariadic() && len(r.signature(first).params) == last+1
	})
}

// misfit says why arguments certainly do not fit a signature, or returns "". Progress is how far they came.
func (r checker) misfit(m member, declared *signature, arguments []argument) (reason string, progress int) {
	if arity := declared.arity(); !arity.Takes(len(arguments)) {
		return fmt.Sprintf("takes %s, not %d", arity, len(arguments)), 0
	}
	for _, a := range arguments {
		if a.label != 0 && !slices.ContainsFunc(declared.params, func(p param) bool { return p.name == a.label }) {
			return "has no parameter " + a.node.Ancestor(tree.Labeled).Child(role.Label).Text(), 1
		}
	}
	o := &candidate{signature: declared, arguments: arguments, expanded: declared.isVariadic()}
	if !o.matchParams() {
		return "needs one argument for each parameter that has no default", 1
	}
	for i, a := range arguments {
		p := declared.params[o.targets[i]]
		wanted := within(p.typ, m.in)
		if a.passing == 0 && mayOmitRef(m.Parent()) {
			p.modifiers &^= mod.Ref
		}
		given := r.wrongArgument(a, p.modifiers, wanted)
		if p.modifiers.Has(mod.Variadic) && given != "" {
			wanted = r.collectedType(wanted)
			given = r.wrongArgument(a, 0, wanted)
		}
		if given != "" {
			taken := strings.TrimSpace((p.modifiers & passingModes).String() + " " + r.spell(wanted))
			return fmt.Sprintf("takes %s for %s, not %s", taken, p.node.Text(), given), 2 + i
		}
	}
	return "", 0
}

var nameComImport = tree.NameOf("ComImport")

// mayOmitRef reports whether a type may be one of COM, whose methods take a plain value for a "ref" parameter.
func mayOmitRef(s core.Symbol) bool {
	return s.InLibrary() && s.Kind() == tree.Interface || findAttribute(s.Node(), nameComImport).Exists()
}

// wrongArgument describes an argument that certainly cannot be passed for a parameter, or returns "".
func (r checker) wrongArgument(a argument, modifiers mod.Set, wanted *core.Type) string {
	isByReference := modifiers.Has(mod.Ref | mod.Out)
	switch invoke := r.delegateSignature(wanted); {
	case isByReference && a.passing == 0 && !isInterpolated(a.node):
		return "a plain value"
	case !isByReference && a.passing == mod.Out, modifiers&passingModes == 0 && a.passing != 0:
		return "an argument with " + a.passing.String()
	case a.node.Kind() == tree.Lambda && invoke != nil:
		if count := a.node.Count(role.Param); count != len(invoke.params) && !a.node.Modifiers().Has(cstree.AnyParams) {
			return fmt.Sprintf("a lambda that takes %s", core.Arity{Least: count, Most: count})
		}
	case a.node.Kind() == tree.Member && a.node.Last().Name() == nameInvoke: // It is typed as its delegate.
	case a.node.Kind() == tree.Conditional, a.node.Kind() == tree.Switch, r.mayBeNarrowed(a, wanted):
	case r.areUnrelated(a.typ, wanted) && r.passes(a, modifiers, wanted) == core.No:
		return r.spell(a.typ)
	}
	return ""
}

// checkStored checks the value that a variable or property starts with, or is assigned.
func (r checker) checkStored(holder tree.Node) core.Finding {
	value := holder.Child(role.Value)
	if !value.Exists() || holder.Kind() == tree.Assign && holder.Op() != token.Assign {
		return sound
	}
	a, wanted := r.argumentOf(value), r.expectedType(value)
	if given := r.wrongArgument(a, a.passing, wanted); given != "" {
		return core.Findingf(core.MismatchedType, value, "this must be %s, not %s", r.spell(wanted), given)
	}
	return sound
}

// mayBeNarrowed reports whether an argument may be a constant that fits, though we cannot work it out ("Implicit
// constant expression conversions").
func (r checker) mayBeNarrowed(a argument, wanted *core.Type) bool {
	given, kind := r.numberOf(a.typ), a.node.Kind()
	m := r.binding(a.node)
	isPlain := kind == tree.Literal || kind == tree.Call || m.Exists() && !isConstant(m)
	wanted = r.underlying(wanted)
	return !isPlain && given != notNumeric && (r.numberOf(wanted) != notNumeric || kindOf(wanted) == tree.Enum)
}

// areUnrelated reports whether no unseen conversion can lead from one type to another. The library has none to
// a type of the workspace.
func (r checker) areUnrelated(from, to *core.Type) bool {
	isLibrary := from.Is(core.Named) && !isOwn(from) && isOwn(to) && len(to.Args) == 0
	return r.seesConversions(to) && (isLibrary || r.seesConversions(from))
}
