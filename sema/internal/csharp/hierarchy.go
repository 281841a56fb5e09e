package csharp

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// ancestry lists a type, its base classes and then its interfaces, in terms of its own generic parameters.
type ancestry struct {
	types   []*core.Type
	classes int  // how many come before the interfaces; all of them, for an interface
	unseen  bool // a base that may hold members is outside the workspace and the model
}

// maxAncestors ends ancestries that expand without end.
const maxAncestors = 400

var noAncestry = &ancestry{unseen: true}

// bases returns the types that the parts of s name as bases.
func (r *rules) bases(s core.Symbol) []*core.Type {
	return r.directBases.Get(r.Resolver, s, func() (bases []*core.Type) {
		for _, written := range r.writtenBases(s) {
			bases = append(bases, r.writtenType(written))
		}
		return bases
	})
}

func (r *rules) writtenBases(s core.Symbol) (written []tree.Node) {
	if s.Kind() == tree.Enum {
		return nil
	}
	for _, part := range core.PreferActive(r.parts(s)) {
		for base := range part.Node().All(role.Base) {
			written = append(written, cmp.Or(elementPart(base, tree.BaseType, role.Type), base))
		}
	}
	return withoutFormsBase(written)
}

// baseClass returns the direct base class of a declared type. An outside base is taken for an interface
// if it is named like one, or stands where no class may.
func (r *rules) baseClass(s core.Symbol) *core.Type {
	switch {
	case s == r.object.Symbol:
		return nil
	case s.Kind() == tree.Enum:
		return r.enum
	case s.Kind() == tree.Delegate:
		return r.multicastDelegate
	case isStruct(s):
		return r.valueType
	case s.Kind() == tree.Interface:
		return r.object
	}
	written := r.writtenBases(s)
	for i, base := range r.bases(s) {
		leads := i == 0 || written[i].File() != written[i-1].File()
		if base == nil || kindOf(base) == tree.Class || kindOf(base) == tree.Record ||
			base.Is(core.Outside) && leads && !isInterfaceName(written[i].LastName().Text()) {
			return cmp.Or(base, unnamedOutside)
		}
	}
	return r.object
}

var unnamedOutside = core.TypeOf(core.Outside)

// isInterfaceName tells IComparer and IDTE from Image and IOException.
func isInterfaceName(name string) bool {
	capitals := strings.IndexFunc(name, unicode.IsLower)
	return strings.HasPrefix(name, "I") && capitals != 1 && !strings.HasSuffix(name, "Exception")
}

func (r *rules) ancestors(s core.Symbol) *ancestry {
	return cmp.Or(r.ancestries.Get(r.Resolver, s, func() *ancestry {
		h := &ancestry{types: []*core.Type{r.selfType(s)}}
		class := r.baseClass(s)
		if s.Kind() != tree.Interface && class != nil {
			h.classes, h.unseen = r.inherit(h, class)
		}
		for _, base := range r.bases(s) {
			if base != class && base != nil {
				_, unseen := r.inherit(h, base)
				h.unseen = h.unseen || unseen && s.Kind() == tree.Interface
			}
		}
		// A record implements IEquatable of itself ("Records", "Equality members").
		if s.Kind() == tree.Record && !s.IsOutside() {
			r.inherit(h, core.NamedType(r.equatable, r.selfType(s)))
		}
		// The model does not repeat in a class what its interfaces declare.
		h.classes++
		if s.IsBuiltIn() && s != r.array && s.Kind() != tree.Interface {
			h.classes = len(h.types)
		} else if s.Kind() == tree.Interface {
			h.types = append(core.Keep(h.types, func(t *core.Type) bool { return !r.isObject(t) }), r.object)
			h.classes = len(h.types)
		}
		return h
	}), noAncestry)
}

// inherit adds base and its ancestors to h. It returns how many of them are classes, and whether one is unseen.
func (r *rules) inherit(h *ancestry, base *core.Type) (classes int, unseen bool) {
	add := func(t *core.Type) {
		if t != nil && len(h.types) < maxAncestors && !containsType(h.types, t) {
			h.types = append(h.types, t)
		}
	}
	before := len(h.types)
	if !base.Is(core.Named) {
		add(base)
		add(r.object)
		return len(h.types) - before, true
	}
	inherited := r.ancestors(base.Symbol)
	for _, t := range inherited.types {
		add(within(t, base))
	}
	return min(inherited.classes, len(h.types)-before), inherited.unseen
}

// ownAncestors returns a declared type and those of its ancestors that the workspace declares.
func (r *rules) ownAncestors(s core.Symbol) []core.Symbol { return ownSymbols(r.ancestors(s).types) }

func ownSymbols(types []*core.Type) (symbols []core.Symbol) {
	for _, t := range core.Keep(types, isOwn) {
		symbols = append(symbols, t.Symbol)
	}
	return symbols
}

// derives reports whether base is among the ancestors of the declared type s, or is s.
func (r *rules) derives(s, base core.Symbol) bool {
	return slices.ContainsFunc(r.ancestors(s).types, func(t *core.Type) bool { return t.Names(base) })
}

// roots returns the declared or outside types that give t its members.
func (r *rules) roots(t *core.Type) []*core.Type {
	// This much is inlined, so that the usual list needs no allocation.
	if t != nil && t.Form == core.Named {
		return []*core.Type{t}
	}
	return r.otherRoots(t)
}

func (r *rules) otherRoots(t *core.Type) []*core.Type {
	switch {
	case t.Is(core.Outside):
		return []*core.Type{t}
	case t.Is(core.Array) && t.Index == 1:
		return []*core.Type{core.NamedType(r.array, t.Arg(0))}
	case t.Is(core.Array):
		return []*core.Type{r.baseClass(r.array)}
	case t.Is(core.Tuple):
		return []*core.Type{core.NamedType(r.tuple)}
	case t.Is(core.Parameter):
		return r.boundingTypes(t)
	}
	return []*core.Type{r.object}
}

func (r *rules) boundingTypes(parameter *core.Type) (roots []*core.Type) {
	for _, bound := range r.allBounds(parameter) {
		if !bound.Is(core.Parameter) {
			roots = append(roots, cmp.Or(bound, unnamedOutside))
		}
	}
	if r.boundsOf(parameter).value {
		return append(roots, r.valueType)
	}
	return append(roots, r.object)
}

// allBounds returns the bounds of a generic parameter, and those of the parameters among them.
func (r *rules) allBounds(parameter *core.Type) []*core.Type {
	all := slices.Clip(r.boundsOf(parameter).types)
	for i := 0; i < len(all) && len(all) < maxAncestors; i++ {
		if all[i].Is(core.Parameter) {
			all = append(all, r.boundsOf(all[i]).types...)
		}
	}
	return all
}

// ancestorsOf yields the types that t is, among those for which wanted holds before their arguments are filled in.
func (r *rules) ancestorsOf(t *core.Type, wanted func(*core.Type) bool) iter.Seq[*core.Type] {
	return func(yield func(*core.Type) bool) {
		for _, root := range r.roots(t) {
			if !root.Is(core.Named) {
				if wanted(root) && !yield(root) {
					return
				}
				continue
			}
			for _, ancestor := range r.ancestors(root.Symbol).types {
				if wanted(ancestor) && !yield(within(ancestor, root)) {
					return
				}
			}
		}
	}
}

// views yields t as each instance of the type that pattern is an instance of.
func (r *rules) views(t, pattern *core.Type) iter.Seq[*core.Type] {
	return r.ancestorsOf(t, func(s *core.Type) bool {
		return s != nil && s.Form == pattern.Form && s.Symbol == pattern.Symbol && s.Name == pattern.Name &&
			len(s.Args) == len(pattern.Args)
	})
}

// view returns t as an instance of the declared type s, or nil.
func (r *rules) view(t *core.Type, s core.Symbol) *core.Type {
	for found := range r.ancestorsOf(t, func(ancestor *core.Type) bool { return ancestor.Names(s) }) {
		return found
	}
	return nil
}

func (r *rules) hasAncestor(t *core.Type, wanted func(*core.Type) bool) bool {
	for range r.ancestorsOf(t, wanted) {
		return true
	}
	return false
}

func isOutside(t *core.Type) bool { return t.Is(core.Outside) }

// isOwn reports whether the workspace declares t.
func isOwn(t *core.Type) bool { return t.Is(core.Named) && !t.Symbol.IsOutside() }

// hasUnseenMembers reports whether t may have members that neither the workspace nor the model shows.
func (r *rules) hasUnseenMembers(t *core.Type) bool {
	return slices.ContainsFunc(r.roots(t), func(root *core.Type) bool {
		return !root.Is(core.Named) || r.ancestors(root.Symbol).unseen
	})
}

// Bases implements core.Rules.
func (r *rules) Bases(s core.Symbol) (bases []core.Base) {
	if !s.Kind().IsType() {
		return nil
	}
	r = r.in(s.File.Project())
	s = r.canonical(s)
	class := r.baseClass(s)
	for _, written := range r.writtenBases(s) {
		if m := r.binding(written); written.LastName().Exists() {
			implements := s.Kind() != tree.Interface && m.typ != class
			bases = append(bases, core.Base{Name: written.LastName(), Answer: m.Answer, Implements: implements})
		}
	}
	return bases
}

// Overridden implements core.Rules.
func (r *rules) Overridden(s core.Symbol) (symbols []core.Symbol, outside bool) {
	for _, build := range r.buildsOf(s.File) {
		members, beyond := build.overriddenHereOrInSubtypes(s)
		symbols = append(symbols, members...)
		outside = outside || beyond
	}
	return symbols, outside
}

func (r *rules) overriddenHereOrInSubtypes(s core.Symbol) (symbols []core.Symbol, outside bool) {
	members, outside := r.overridden(s)
	symbols = symbolsOf(members)
	if !s.Has(mod.Public) || !isClass(s.Parent()) || !isImplementing(s) {
		return symbols, outside
	}
	// A derived class may name an interface and leave its members to the base.
	owner := r.canonical(s.Parent())
	for _, subtype := range r.AllSubtypes(owner) {
		subtype = r.canonical(subtype)
		inherited := slices.IndexFunc(r.memberList(subtype, s.Name()), func(m member) bool { return m.Symbol == s })
		if inherited < 0 {
			continue
		}
		self, h := r.memberList(subtype, s.Name())[inherited], r.ancestors(subtype)
		added := core.Keep(h.types[h.classes:], func(t *core.Type) bool {
			return isOutside(t) || t.Is(core.Named) && !r.derives(owner, t.Symbol)
		})
		if len(r.matchingMembers(r.selfType(subtype), self)) == 0 {
			members, beyond := r.implemented(subtype, added, self)
			symbols = append(symbols, symbolsOf(members)...)
			outside = outside || beyond
		}
	}
	return symbols, outside
}

func isClass(s core.Symbol) bool { return s.Kind() == tree.Class || s.Kind() == tree.Record }

func isImplementing(s core.Symbol) bool {
	return s.Kind() == tree.Method || s.Kind() == tree.Property || s.Kind() == tree.Event || s.Kind() == tree.Operator
}

func (r *rules) overridden(s core.Symbol) (members []member, outside bool) {
	if !s.Parent().Kind().IsType() || !isImplementing(s) {
		return nil, false
	}
	owner := r.canonical(s.Parent())
	self, h := member{Symbol: s, in: r.selfType(owner)}, r.ancestors(owner)
	if s.Has(cstree.OfInterface) {
		members = r.matchingMembers(r.writtenType(s.Node().Child(role.Base)), self)
		return members, len(members) == 0
	}
	if s.Has(mod.Override) && h.classes > 0 {
		for _, class := range h.types[1:h.classes] {
			members = r.matchingMembers(class, self)
			if len(members) > 0 {
				break
			}
		}
		outside = len(members) == 0
	}
	if !s.Has(mod.Public) {
		return members, outside
	}
	implemented, beyond := r.implemented(owner, slices.Concat(h.types[h.classes:], r.inactiveBases(owner)), self)
	return append(members, implemented...), outside || beyond
}

// implemented returns the members of some interfaces of owner for which a public member stands, and whether one may lie
// outside ("Interface mapping").
func (r *rules) implemented(owner core.Symbol, interfaces []*core.Type, self member) (members []member, outside bool) {
	for _, t := range interfaces {
		// An interface with static members takes the type that implements it, as IParsable<T> does.
		mayRequire := !self.Has(mod.Static) || t.Arg(0).Names(owner)
		outside = outside || mayRequire && (isOutside(t) || r.realCounts(t.Symbol, self.Text()) != "")
		isLeft := func(m member) bool { return !r.implementsExplicitly(owner, m) }
		members = append(members, core.Keep(r.matchingMembers(t, self), isLeft)...)
	}
	return members, outside
}

// matchingMembers returns the members that t itself declares with the name and signature of model.
func (r *rules) matchingMembers(t *core.Type, model member) (matching []member) {
	if !t.Is(core.Named) {
		return nil
	}
	for _, s := range core.PreferActive(r.declared(t.Symbol, model.Name())) {
		m := member{Symbol: s, in: t}
		if s.Kind() == model.Kind() && s.Has(mod.Static) == model.Has(mod.Static) && r.sameSignature(m, model) {
			matching = append(matching, m)
		}
	}
	return matching
}

func (r *rules) implementsExplicitly(owner core.Symbol, wanted member) bool {
	for _, part := range r.parts(owner) {
		for _, s := range part.Declared(wanted.Name()) {
			if s.Has(cstree.OfInterface) && core.Equal(r.writtenType(s.Node().Child(role.Base)), wanted.in) &&
				r.sameSignature(member{Symbol: s, in: r.selfType(owner)}, wanted) {
				return true
			}
		}
	}
	return false
}

// unmatchedBases returns the members that s was written to override or implement, if its signature no longer fits.
func (r *rules) unmatchedBases(s core.Symbol) (unmatched []core.Symbol) {
	if members, _ := r.overridden(s); len(members) > 0 || !s.Parent().Kind().IsType() || !isImplementing(s) {
		return nil
	}
	owner := r.canonical(s.Parent())
	h := r.ancestors(owner)
	for _, t := range core.Keep(h.types[min(1, len(h.types)):], isOwn) {
		for _, declared := range r.declared(t.Symbol, s.Name()) {
			wanted := member{Symbol: declared, in: t}
			isRequired := kindOf(t) == tree.Interface && declared.Has(mod.Forward) && owner.Kind() != tree.Interface
			isOverridable := s.Has(mod.Override) && declared.Has(mod.Virtual|mod.Abstract)
			if (isRequired || isOverridable) && !declared.Decl().Inactive && !r.provides(h, wanted) {
				unmatched = append(unmatched, declared)
			}
		}
	}
	return unmatched
}

// provides reports whether some class of an ancestry, other than its own, has a member in the place of wanted.
func (r *rules) provides(h *ancestry, wanted member) bool {
	return h.unseen || slices.ContainsFunc(h.types[:h.classes], func(class *core.Type) bool {
		return !class.Names(wanted.in.Symbol) &&
			(len(r.matchingMembers(class, wanted)) > 0 || r.implementsExplicitly(class.Symbol, wanted))
	})
}

// overridesNothing reports whether s is an override for whose parameters .NET has no method of that name.
func (r *rules) overridesNothing(s core.Symbol) bool {
	if s.Kind() != tree.Method || !s.Has(mod.Override) || !s.Parent().Kind().IsType() {
		return false
	}
	self := r.selfType(s.Parent())
	members, _ := r.overridden(s)
	counts := r.inheritedCounts(self, s.Text())
	return len(members) == 0 && !r.hasUnseenMembers(self) && counts != "" &&
		overloadsTaking(counts, len(r.signature(s).params)) == 0
}
