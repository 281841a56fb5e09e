package csharp

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// hierarchy lists a type, its base classes and then its interfaces, in terms of its own generic parameters.
type hierarchy struct {
	types   []*core.Type
	classes int  // how many come before the interfaces; all of them, for an interface
	unseen  bool // a base that may hold members is outside the workspace and the model
}

// maxSupertypes ends hierarchies that expand without end.
const maxSupertypes = 400

var noHierarchy = &hierarchy{unseen: true}

// basesOf returns the types that the parts of s name as bases.
func (r *rules) basesOf(s core.Symbol) []*core.Type {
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
	return written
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
	for i, base := range r.basesOf(s) {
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

func (r *rules) hierarchy(s core.Symbol) *hierarchy {
	return cmp.Or(r.hierarchies.Get(r.Resolver, s, func() *hierarchy {
		h := &hierarchy{types: []*core.Type{r.selfType(s)}}
		class := r.baseClass(s)
		if s.Kind() != tree.Interface && class != nil {
			h.classes, h.unseen = r.inherit(h, class)
		}
		for _, base := range r.basesOf(s) {
			if base != class && base != nil {
				_, unseen := r.inherit(h, base)
				h.unseen = h.unseen || unseen && s.Kind() == tree.Interface
			}
		}
		// The model does not repeat in a class what its interfaces declare.
		if h.classes++; s.InModel() && s != r.array && s.Kind() != tree.Interface {
			h.classes = len(h.types)
		} else if s.Kind() == tree.Interface {
			h.types = append(core.Keep(h.types, func(t *core.Type) bool { return !r.isObject(t) }), r.object)
			h.classes = len(h.types)
		}
		return h
	}), noHierarchy)
}

// inherit adds base and its supertypes to h. It returns how many of them are classes, and whether one is unseen.
func (r *rules) inherit(h *hierarchy, base *core.Type) (classes int, unseen bool) {
	add := func(t *core.Type) {
		if t != nil && len(h.types) < maxSupertypes && !slices.ContainsFunc(h.types, func(known *core.Type) bool { return core.Equal(known, t) }) {
			h.types = append(h.types, t)
		}
	}
	before := len(h.types)
	if !base.Is(core.Named) {
		add(base)
		add(r.object)
		return len(h.types) - before, true
	}
	inherited := r.hierarchy(base.Symbol)
	for _, t := range inherited.types {
		add(within(t, base))
	}
	return min(inherited.classes, len(h.types)-before), inherited.unseen
}

// derives reports whether base is among the supertypes of the declared type s, or is s.
func (r *rules) derives(s, base core.Symbol) bool {
	return slices.ContainsFunc(r.hierarchy(s).types, func(t *core.Type) bool { return t.Names(base) })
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
	for i := 0; i < len(all) && len(all) < maxSupertypes; i++ {
		if all[i].Is(core.Parameter) {
			all = append(all, r.boundsOf(all[i]).types...)
		}
	}
	return all
}

// supertypes yields the types that t is, among those for which wanted holds before their arguments are filled in.
func (r *rules) supertypes(t *core.Type, wanted func(*core.Type) bool) iter.Seq[*core.Type] {
	return func(yield func(*core.Type) bool) {
		for _, root := range r.roots(t) {
			if !root.Is(core.Named) {
				if wanted(root) && !yield(root) {
					return
				}
				continue
			}
			for _, supertype := range r.hierarchy(root.Symbol).types {
				if wanted(supertype) && !yield(within(supertype, root)) {
					return
				}
			}
		}
	}
}

// views yields t as each instance of the type that pattern is an instance of.
func (r *rules) views(t, pattern *core.Type) iter.Seq[*core.Type] {
	return r.supertypes(t, func(s *core.Type) bool {
		return s != nil && s.Form == pattern.Form && s.Symbol == pattern.Symbol && s.Name == pattern.Name && len(s.Args) == len(pattern.Args)
	})
}

// view returns t as an instance of the declared type s, or nil.
func (r *rules) view(t *core.Type, s core.Symbol) *core.Type {
	for found := range r.supertypes(t, func(supertype *core.Type) bool { return supertype.Names(s) }) {
		return found
	}
	return nil
}

func (r *rules) hasSupertype(t *core.Type, wanted func(*core.Type) bool) bool {
	for range r.supertypes(t, wanted) {
		return true
	}
	return false
}

func isOutside(t *core.Type) bool { return t.Is(core.Outside) }

// isOwn reports whether the workspace declares t.
func isOwn(t *core.Type) bool { return t.Is(core.Named) && !t.Symbol.InModel() }

// hasUnseenMembers reports whether t may have members that neither the workspace nor the model shows.
func (r *rules) hasUnseenMembers(t *core.Type) bool {
	return slices.ContainsFunc(r.roots(t), func(root *core.Type) bool { return !root.Is(core.Named) || r.hierarchy(root.Symbol).unseen })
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
		if m := r.meaning(written); written.LastName().Exists() {
			implements := s.Kind() != tree.Interface && m.typ != class
			bases = append(bases, core.Base{Name: written.LastName(), Answer: m.Answer, Implements: implements})
		}
	}
	return bases
}
