package delphi

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// supertypes are what a type inherits from, and the interfaces that it lists.
type supertypes struct {
	parent     *typ // nil if there is none
	interfaces []*typ
}

// supertypesOf gives a class TObject and an interface IInterface, unless it names another parent.
func (r *rules) supertypesOf(s symbol) supertypes {
	return r.supertypes.Get(r.Resolver, s, func() (found supertypes) {
		for written := range s.Node().All(role.Base) {
			t := r.underlying(r.typeAt(written))
			if t == nil {
				t = anyOutside
			}
			if found.parent == nil && found.interfaces == nil && (!t.Is(core.Named) || t.Symbol.Kind() == s.Kind()) {
				found.parent = t
			} else {
				found.interfaces = append(found.interfaces, t)
			}
		}
		root := map[tree.Kind]tree.Name{tree.Class: nameObjectType, tree.Interface: nameInterfaceType}[s.Kind()]
		isRoot := root == 0 || s.Name() == root || isHelper(s) || s.Node().Child(role.Modifier).Name() == nameObject
		if found.parent == nil && !isRoot {
			found.parent = r.systemType(root)
		}
		return found
	})
}

func (r *rules) parentOf(t *typ) *typ {
	if !t.Is(core.Named) || !isStructure(t.Symbol) {
		return nil
	}
	return within(r.supertypesOf(t.Symbol).parent, t)
}

// findAncestor returns t as an instance of wanted, and how many steps away that is.
// If it is none, the number is that of the supertypes that are not known.
func (r *rules) findAncestor(t *typ, wanted symbol) (ancestor *typ, steps int) {
	unseen := 0
	for ; t.Is(core.Named) && steps < maxAncestors; t, steps = r.parentOf(t), steps+1 {
		if t.Symbol == wanted {
			return t, steps
		}
		if wanted.Kind() != tree.Interface || t.Symbol.Kind() == tree.Interface {
			continue
		}
		for _, listed := range r.supertypesOf(t.Symbol).interfaces {
			if listed.Is(core.Named) && listed.Symbol.Kind() != tree.Interface {
				continue
			}
			found, further := r.findAncestor(within(listed, t), wanted)
			if found != nil {
				return found, steps + further + 1
			}
			unseen += further
		}
	}
	if t.Is(core.Outside) {
		unseen++
	}
	return nil, unseen
}

func (r *rules) descendsFrom(t *typ, ancestor symbol) bool {
	found, _ := r.findAncestor(t, ancestor)
	return found != nil
}

// Bases lists what a type names in its brackets.
func (r *rules) Bases(s symbol) (bases []core.Base) {
	if entity := r.Entity(s); len(entity) > 0 && s.Has(mod.Forward) {
		s = entity[len(entity)-1]
	}
	for written := range s.Node().All(role.Base) {
		b := r.bind(written.LastName())
		t := b.typ.Arg(0)
		implements := s.Kind() != tree.Interface && (len(bases) > 0 || t.Is(core.Named) && t.Symbol.Kind() == tree.Interface)
		bases = append(bases, core.Base{Name: written.LastName(), Answer: b.answer(), Implements: implements})
	}
	return bases
}

// Overridden finds the virtual method or the property that s declares again, and the interface methods that it implements.
func (r *rules) Overridden(s symbol) (members []symbol, outside bool) {
	s = r.units.of(s.File).header(s)
	owner := s.Parent()
	if owner.Kind() != tree.Class {
		return nil, false
	}
	self := member{s, genericInstance(owner)}
	if s.Has(mod.Override) || s.Kind() == tree.Property && !s.Node().Child(role.Type).Exists() {
		outside = true
		for inherited := range r.namesakesAbove(self.in, s.Name()) {
			if inherited.Kind() == s.Kind() && (s.Kind() == tree.Property || r.sameSignature(self, inherited)) {
				members, outside = append(members, inherited.symbol), false
				break
			}
		}
	}
	if s.Kind() != tree.Method {
		return members, outside
	}
	// A class may meet an interface with a method that it inherits.
	for _, class := range r.family(owner) {
		if inherited, _ := r.findAncestor(genericInstance(class), owner); r.offersFor(class, member{s, inherited}) {
			implemented, unseen := r.implemented(class, member{s, inherited})
			members, outside = append(members, implemented...), outside || unseen
		}
	}
	return members, outside
}

// family returns a class and those that descend from it.
func (r *rules) family(class symbol) []symbol {
	return r.families.Get(r.Resolver, class, func() []symbol {
		return append([]symbol{class}, r.AllSubtypes(class)...)
	})
}

// offersFor reports whether a class lists interfaces, and has a method with no nearer one in its place.
func (r *rules) offersFor(class symbol, method member) bool {
	if len(r.supertypesOf(class).interfaces) == 0 {
		return false
	}
	for ancestor := range r.lineage(genericInstance(class)) {
		if ancestor.Names(method.Parent()) {
			return true
		}
		if slices.ContainsFunc(r.ownMembers(ancestor, method.Name()), func(s symbol) bool { return r.sameSignature(method, member{s, ancestor}) }) {
			break
		}
	}
	return false
}

// implemented matches a method with those of the interfaces that a class lists, by name or by a resolution clause.
func (r *rules) implemented(class symbol, method member) (members []symbol, outside bool) {
	var redirected []member
	class.Node().Child(role.Members).Walk(func(clause tree.Node) bool {
		if clause.Kind() == tree.Pair {
			targets := r.bind(clause.Child(role.Target).LastName()).members
			if redirected = append(redirected, targets...); clause.Child(role.Value).Name() == method.Name() {
				for _, target := range targets {
					members = append(members, target.symbol)
				}
				outside = outside || len(targets) == 0
			}
		}
		return false
	})
	for _, listed := range r.supertypesOf(class).interfaces {
		for ancestor := range r.lineage(listed) {
			outside = outside || !ancestor.Is(core.Named)
			for _, s := range r.ownMembers(ancestor, method.Name()) {
				isRedirected := slices.ContainsFunc(redirected, func(m member) bool { return m.symbol == s })
				if !isRedirected && s.Kind() == tree.Method && r.sameSignature(method, member{s, ancestor}) {
					members = append(members, s)
				}
			}
		}
	}
	return members, outside
}

// SearchKeys adds an attribute's short name, the last part of a unit's name, the properties
// that an accessor serves, and the bare "inherited" of a method that is declared again.
func (r *rules) SearchKeys(s symbol) (keys []tree.Name) {
	text := strings.ToLower(s.Text())
	switch kind := s.Kind(); {
	case kind == tree.Module:
		keys = []tree.Name{nameOf(text[strings.LastIndexByte(text, '.')+1:]), nameOf(text[strings.IndexByte(text, '.')+1:])}
		return append(keys, r.units.aliasesOf(text)...)
	case kind == tree.Class:
		return []tree.Name{nameOf(strings.TrimSuffix(text, strings.ToLower(attributeSuffix)))}
	case !kind.IsRoutine() || kind == tree.Function:
		return nil
	}
	owner := r.Owner(s)
	for property := range owner.Children() {
		for _, specifier := range []tree.Name{nameRead, nameWrite} {
			if directive(property.Node(), specifier).First().Name() == s.Name() {
				keys = append(keys, property.Name())
			}
		}
	}
	isRedeclared := slices.ContainsFunc(r.Named(tree.Delphi, s.Name()), func(other symbol) bool {
		return other.Parent() != owner && isStructure(other.Parent()) && r.descendsFrom(r.selfType(other.Parent()), owner)
	})
	if isRedeclared || directive(r.units.of(s.File).header(s).Node(), nameMessage).Exists() {
		keys = append(keys, nameInherited)
	}
	return keys
}
