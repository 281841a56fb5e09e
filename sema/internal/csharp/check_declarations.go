package csharp

import (
	"fmt"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

func (r checker) checkDeclaration(s core.Symbol, name tree.Node) []core.Finding {
	switch kind := s.Kind(); {
	case kind == tree.Alias, kind == tree.Namespace, !name.Exists():
		return nil
	case kind.IsType():
		return []core.Finding{r.checkUnique(s, name), r.checkComplete(s, name), r.checkBaseCall(s, name)}
	case !s.Parent().Kind().IsType():
		return nil
	case s.Has(mod.Partial) && kind == tree.Event:
		return nil
	case s.Has(mod.Partial):
		return []core.Finding{r.checkPartial(s, name)}
	}
	return []core.Finding{r.checkUnique(s, name), r.checkOverride(s, name), r.checkBaseCall(s, name)}
}

// checkBaseCall checks the base() that a constructor calls when it names none ("Constructor initializers").
func (r checker) checkBaseCall(s core.Symbol, name tree.Node) core.Finding {
	class := r.canonical(s)
	switch {
	case s.Kind() == tree.Constructor && !s.Has(mod.Static|mod.Forward) && !name.Parent().Child(role.Init).Exists():
		class = r.canonical(s.Parent())
	case !isClass(s) || s != class || s.Has(mod.Partial) || s.Node().Child(role.Base).Kind() == tree.BaseType:
		return sound
	case len(r.constructors(s)) > 0 && !s.Node().Child(role.Param).Exists():
		return sound
	}
	base := r.baseClass(class)
	if !isClass(class) || r.isObject(base) {
		return sound
	}
	finding := r.checkConstruction(name, base, nil)
	finding.Message = "no arguments are passed to the base: " + finding.Message
	return finding
}

// differ reports whether two types are certainly not one. The "T?" of an override may mean another type than it
// seems to, since the constraints are not repeated there.
func (r checker) differ(a, b *core.Type) bool {
	if r.underlying(a).Is(core.Parameter) || r.underlying(b).Is(core.Parameter) {
		a, b = r.underlying(a), r.underlying(b)
	}
	switch {
	case a == nil || b == nil || isOutside(a) || isOutside(b):
		return false
	case a.Form != b.Form || a.Symbol != b.Symbol || a.Index != b.Index || len(a.Args) != len(b.Args):
		return r.same(a, b) == core.No
	}
	return !slices.EqualFunc(a.Args, b.Args, func(a, b *core.Type) bool { return !r.differ(a, b) })
}

// typeFor returns a type of the signature of m as another member would write it.
func typeFor(t *core.Type, m member, other core.Symbol) *core.Type {
	return renumbered(within(t, m.in), other)
}

// mayMatch reports whether two members may be of one kind and have the same parameters.
func (r checker) mayMatch(a, b member) bool {
	first, second := r.signature(a.Symbol), r.signature(b.Symbol)
	isAlike := func(p, q param) bool {
		return p.modifiers.Has(passingModes) == q.modifiers.Has(passingModes) &&
			!r.differ(typeFor(p.typ, a, a.Symbol), typeFor(q.typ, b, a.Symbol))
	}
	return a.Kind() == b.Kind() && a.Has(mod.Static) == b.Has(mod.Static) && !a.Decl().Inactive && !b.Decl().Inactive &&
		len(first.variables) == len(second.variables) && slices.EqualFunc(first.params, second.params, isAlike)
}

// checkResult reports a member that does not give the type of the one that it stands for. An override may give
// a subtype.
func (r checker) checkResult(name tree.Node, self, wanted member) core.Finding {
	given := typeFor(r.signature(self.Symbol).result, self, self.Symbol)
	required := typeFor(r.signature(wanted.Symbol).result, wanted, self.Symbol)
	mayBeCovariant := self.Has(mod.Override) && kindOf(wanted.in) != tree.Interface &&
		min(r.isReferenceType(given), r.isReferenceType(required)) != core.No &&
		(!r.areUnrelated(given, required) || r.isSubtype(given, required) != core.No)
	if !r.differ(given, required) || mayBeCovariant {
		return sound
	}
	const message = "%s gives %s, but %s gives %s"
	finding := core.Findingf(core.SignatureMismatch, name, message,
		title(self.Symbol), r.spell(given), title(wanted.Symbol), r.spell(required))
	return finding.Against(wanted.Symbol)
}

// allIn returns all that one type declares under a name, explicit implementations too.
func (r checker) allIn(t *core.Type, name tree.Name) []member {
	return membersIn(t, r.declaredInParts(t.Symbol, name))
}

// isSynthesized reports whether the compiler may give a type a member of a name ("Records").
func isSynthesized(class core.Symbol, name tree.Name) bool {
	return class.Kind() == tree.Record && slices.Contains(synthesized, name)
}

var synthesized = append(namesOf("Deconstruct GetHashCode ToString"),
	append(recordMembers, operatorName("=="), operatorName("!="))...)

// checkOverride checks an override or an explicit implementation against what it names.
func (r checker) checkOverride(s core.Symbol, name tree.Node) core.Finding {
	owner := r.canonical(s.Parent())
	self, h := member{Symbol: s, in: r.selfType(owner)}, r.ancestors(owner)
	var bases []*core.Type
	switch {
	case s.Has(cstree.OfInterface):
		bases = []*core.Type{r.writtenType(s.Node().Child(role.Base))}
	case !s.Has(mod.Override) || h.classes == 0 || isSynthesized(owner, s.Name()):
		return sound
	case r.overridesNothing(s) && !r.mayBeExtendedByBuild(owner):
		return core.Findingf(core.OverridesNothing, name, "no base of %s has such a method %s", owner.Text(), s.Text())
	case r.mayBeExtendedByBuild(owner) && r.isObject(r.baseClass(owner)):
		return sound
	default:
		bases = h.types[1:h.classes]
	}
	finding := core.Findingf(core.OverridesNothing, name, "no base of %s has %s to override", owner.Text(), s.Text())
	for _, base := range bases {
		if !r.isDeclaredInFull(base) {
			return sound
		}
		for _, m := range r.allIn(base, s.Name()) {
			switch {
			case !r.mayMatch(self, m):
				finding.Message = fmt.Sprintf("%s does not match %s", title(s), title(m.Symbol))
				finding.Conflict = m.Symbol
			case kindOf(base) == tree.Interface, m.Has(mod.Virtual | mod.Abstract | mod.Override):
				return r.checkOnlyResult(name, self, m)
			case m.Node().Role() == role.Param:
				return sound
			default:
				finding.Message, finding.Conflict = title(m.Symbol)+" is not virtual", m.Symbol
			}
		}
	}
	return finding
}

// checkOnlyResult is checkResult, unless an unknown type may have made the wrong overload seem to match.
func (r checker) checkOnlyResult(name tree.Node, self, wanted member) core.Finding {
	isRival := func(m member) bool {
		return m.Symbol != self.Symbol && m.Symbol != wanted.Symbol && r.mayMatch(self, m)
	}
	if slices.ContainsFunc(r.allIn(wanted.in, wanted.Name()), isRival) {
		return sound
	}
	return r.checkResult(name, self, wanted)
}

// checkComplete reports the abstract members that a class or struct leaves without an implementation.
func (r checker) checkComplete(s core.Symbol, name tree.Node) core.Finding {
	self := r.selfType(s)
	if !isClass(s) && !isStruct(s) || r.canonical(s) != s || len(r.bases(s)) == 0 || !r.seesMembers(self) {
		return sound
	}
	h := r.ancestors(s)
	var missing []core.Symbol
	for at, t := range h.types {
		isInterface := kindOf(t) == tree.Interface
		// What a base class leaves out of its own interfaces is reported there.
		isOwed := !r.has(s, mod.Abstract)
		if isInterface {
			isOwed = !r.derives(r.baseClass(s).Symbol, t.Symbol) && !r.mayHaveDefaults(h, t)
		}
		if at == 0 || !isOwed || !t.Is(core.Named) || !r.isDeclaredInFull(t) {
			continue
		}
		for _, required := range r.ownMembers(t.Symbol) {
			wanted := member{Symbol: required, in: t}
			if isAbstract(required) && !isSynthesized(s, required.Name()) && !r.mayProvide(h, wanted) {
				missing = append(missing, required)
			}
		}
	}
	if len(missing) == 0 {
		return sound
	}
	finding := core.Findingf(core.MissingMember, name, "%s does not implement %s", s.Text(), title(missing[0]))
	if len(missing) > 1 {
		finding.Message += fmt.Sprintf(" and %d more", len(missing)-1)
	}
	return finding.Against(missing[0])
}

// mayHaveDefaults reports whether a library's interface that has code may implement a base of its own, as it would
// in private.
func (r checker) mayHaveDefaults(h *ancestry, base *core.Type) bool {
	hasCode := func(s core.Symbol) bool { return s.Has(mod.Virtual | mod.Static) }
	return slices.ContainsFunc(h.types[h.classes:], func(t *core.Type) bool {
		return t != base && t.Symbol.InLibrary() && r.derives(t.Symbol, base.Symbol) &&
			slices.ContainsFunc(r.ownMembers(t.Symbol), hasCode)
	})
}

func isAbstract(s core.Symbol) bool {
	if !isImplementing(s) || s.Decl().Inactive || s.Has(cstree.OfInterface|mod.Extern|mod.Partial) {
		return false
	}
	isImplied := s.Parent().Kind() == tree.Interface && s.Has(mod.Forward) && !s.Has(mod.Static|mod.Virtual)
	return isImplied || s.Has(mod.Abstract)
}

// mayProvide reports whether some type of an ancestry may implement an abstract member ("Interface mapping").
func (r checker) mayProvide(h *ancestry, wanted member) bool {
	isInterface := kindOf(wanted.in) == tree.Interface
	for _, t := range h.types {
		if t == wanted.in && !isInterface {
			return false
		}
		for _, m := range r.allIn(t, wanted.Name()) {
			stands := m.Has(mod.Override) || m.Node().Role() == role.Param
			if isInterface {
				isPublic := m.IsBuiltIn() || r.has(m.Symbol, mod.Public)
				stands = m.Has(cstree.OfInterface) || kindOf(t) != tree.Interface && isPublic
			}
			if stands && r.mayMatch(m, wanted) && (!isInterface || !r.checkResult(tree.Node{}, m, wanted).Exists()) {
				return true
			}
		}
	}
	return false
}

// checkPartial checks that a partial member has its other part, unless a generator may write that.
func (r checker) checkPartial(s core.Symbol, name tree.Node) core.Finding {
	owner := r.canonical(s.Parent())
	self := member{Symbol: s, in: r.selfType(owner)}
	finding := core.Findingf(core.SignatureMismatch, name, "the partial %s has no part that matches it", title(s))
	for _, other := range r.allIn(self.in, s.Name()) {
		switch {
		case !other.Has(mod.Partial) || other.Has(mod.Forward|mod.Extern) == s.Has(mod.Forward|mod.Extern):
		case !r.mayMatch(self, other):
			finding.Conflict = other.Symbol
		case s.Has(mod.Implementation):
			return r.checkOnlyResult(name, self, other)
		default:
			return sound
		}
	}
	isOptional := s.Has(mod.Forward) && s.Has(mod.Private) && r.isVoid(r.signature(s).result)
	isExtern := slices.ContainsFunc(r.parts(s), func(part core.Symbol) bool { return part.Has(mod.Extern) })
	if isOptional || isExtern || len(attributesOf(s)) > 0 || r.mayBeExtendedByBuild(owner) {
		return sound
	}
	return finding
}

// checkUnique reports a type or member that an earlier one of its namespace or type clashes with.
func (r checker) checkUnique(s core.Symbol, name tree.Node) core.Finding {
	if s.Has(cstree.OfInterface) || s.Node().Role() == role.Param {
		return sound
	}
	for _, other := range r.namesakes(s) {
		if other == s {
			break
		}
		if r.clashes(s, other) {
			return core.Findingf(core.Duplicate, name, "%s is declared twice", title(s)).Against(other)
		}
	}
	return sound
}

func (r checker) clashes(s, other core.Symbol) bool {
	owner := r.projectOf(s.File)
	isOfOneBuild := owner.Kind != project.Workspace && slices.Contains(other.File.Projects, owner)
	isApart := s.File != other.File && (!isOfOneBuild || isFileLocal(s) || isFileLocal(other))
	isCallable := func(s core.Symbol) bool { return s.Kind().IsRoutine() || s.Name() == wordThis }
	switch {
	case isApart, other.Decl().Inactive, other.Has(cstree.OfInterface), other.Node().Role() == role.Param:
		return false
	case s.Kind().IsType() && other.Kind().IsType():
		areParts := s.Has(mod.Partial) && other.Has(mod.Partial)
		return other.Kind() != tree.Alias && arityOf(s) == arityOf(other) && !areParts
	case s.Kind().IsType() || other.Kind().IsType():
		return arityOf(s) == 0 && arityOf(other) == 0
	case !isCallable(s) || !isCallable(other):
		return true
	}
	// Conversions differ by what they give, and a static constructor from the one with no parameters.
	isConversion := s.Name() == wordImplicit || s.Name() == wordExplicit || s.Name() == wordChecked
	// The "T?" of one override may be a Nullable, and that of another not.
	mayDiffer := isConversion || s.Has(mod.Override) && arityOf(s) > 0
	if mayDiffer || s.Kind() == tree.Constructor && s.Has(mod.Static) != other.Has(mod.Static) {
		return false
	}
	return s.Node().Count(role.Param) == other.Node().Count(role.Param) && arityOf(s) == arityOf(other) &&
		slices.EqualFunc(r.signature(s).params, r.signature(other).params, func(p, q param) bool {
			return p.modifiers&passingModes == q.modifiers&passingModes &&
				r.same(p.typ, renumbered(q.typ, s)) == core.Yes &&
				areSpelledAlike(p.node.Child(role.Type), q.node.Child(role.Type))
		})
}

func areSpelledAlike(a, b tree.Node) bool {
	return slices.EqualFunc(slices.Collect(a.Subtree()), slices.Collect(b.Subtree()), func(a, b tree.Node) bool {
		return a.Kind() == b.Kind() && a.Name() == b.Name()
	})
}

// checkLocal reports a variable that its block has declared already.
func (r checker) checkLocal(local tree.Node) core.Finding {
	if local.Parent().Kind() != tree.Block || local.Role() == role.Label {
		return sound
	}
	for other := range r.localsOf(local).All(local.Name(), local) {
		if other.Parent() == local.Parent() && other.Index() < local.Index() {
			return core.Findingf(core.Duplicate, local.Child(role.Name), "%s is declared twice", local.Text())
		}
	}
	return sound
}
