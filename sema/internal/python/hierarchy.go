package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r *rules) Bases(s core.Symbol) (bases []core.Base) {
	for written := range s.Node().All(role.Base) {
		if name := genericPart(written).LastName(); name.Exists() {
			bases = append(bases, core.Base{Name: name, Answer: r.Resolve(name)})
		}
	}
	return bases
}

// family returns a class and those that descend from it.
func (r *rules) family(class core.Symbol) []core.Symbol {
	return r.families.Get(r.Resolver, class, func() []core.Symbol {
		return core.Keep(append([]core.Symbol{class}, r.AllSubtypes(class)...), func(subtype core.Symbol) bool {
			return r.placeIn(subtype, class) >= 0
		})
	})
}

// placeIn returns where an ancestor stands in the method resolution order of a class, or -1.
func (r *rules) placeIn(class, ancestor core.Symbol) int {
	return slices.IndexFunc(r.class(class).order, func(t *core.Type) bool { return t.Names(ancestor) })
}

// Overridden looks past the class of s in the order of each class that inherits it,
// since a mixin overrides members of classes that it does not know.
func (r *rules) Overridden(s core.Symbol) (members []core.Symbol, outside bool) {
	owner := s.Parent()
	if !isClass(owner.Node()) || isMangled(s.Text()) {
		return nil, false
	}
	for _, class := range r.family(owner) {
		if class != owner && class.Node().Count(role.Base) == 1 {
			continue
		}
		for _, ancestor := range r.class(class).order[r.placeIn(class, owner)+1:] {
			declared := r.declaredBy(ancestor, s.Name())
			isNew := !slices.Contains(members, declared)
			if !declared.Exists() {
				outside = outside || isUnseen(ancestor)
			} else if isNew && (s.Kind() != tree.Constructor || !declared.InModel()) {
				members = append(members, declared)
			}
		}
	}
	// Outside code runs a constructor only if it gets hold of the class.
	outside = outside && s.Kind() != tree.Constructor && !r.isOwnHelper(s)
	return append(members, r.protocolMembers(s)...), outside
}

// isUnseen reports whether a class in a method resolution order may have members that we do not know.
func isUnseen(class *core.Type) bool { return !class.Is(core.Named) || isPartlyModelled(class.Symbol) }

func (r *rules) hasUnseenBase(class core.Symbol) bool {
	return slices.ContainsFunc(r.class(class).order, isUnseen)
}

// isOwnHelper takes a private member to override nothing unseen if its own class reads it, and never on super().
func (r *rules) isOwnHelper(s core.Symbol) (isRead bool) {
	if !strings.HasPrefix(s.Text(), "_") || isSpecialName(s.Text()) {
		return false
	}
	class := r.DetailNode(s.Parent())
	for _, use := range core.Keep(r.table(class).privateReads[s.Name()], class.Holds) {
		receiver := use.Parent().First()
		if receiver.Kind() == tree.Call && receiver.First().Name() == nameSuper {
			return false
		}
		isRead = true
	}
	return isRead
}

func (r *rules) declaredBy(class *core.Type, name tree.Name) core.Symbol {
	if !class.Is(core.Named) {
		return core.Symbol{}
	}
	return r.lastEntity(class.Symbol.Declared(name))
}

// protocolMembers returns the namesakes of s in the protocols that its class fits without naming them.
func (r *rules) protocolMembers(s core.Symbol) (members []core.Symbol) {
	owner := s.Parent()
	if r.class(owner).protocol || s.Kind() == tree.Constructor {
		return nil
	}
	for _, protocol := range r.NamingAsBase(tree.Python, nameProtocol) {
		member := r.lastEntity(protocol.Declared(s.Name()))
		if member.Exists() && r.placeIn(owner, protocol) < 0 &&
			slices.ContainsFunc(r.family(owner), func(class core.Symbol) bool { return r.fits(class, protocol) }) {
			members = append(members, member)
		}
	}
	return members
}

// fits reports whether a class may have a member of each name that a protocol declares (PEP 544).
// An unseen base is trusted with half of them at most.
func (r *rules) fits(class, protocol core.Symbol) bool {
	lead := 0
	for member := range protocol.Children() {
		switch r.search(r.class(class).order, member.Name()).doubt {
		case core.NotFound:
			return false
		case core.External:
			lead--
		default:
			lead++
		}
	}
	return lead >= 0
}

// SearchKeys gives a constructor the names of the classes that run it.
func (r *rules) SearchKeys(s core.Symbol) (keys []tree.Name) {
	switch {
	case isMangled(s.Text()):
		return []tree.Name{tree.NameOf(mangled(s.Parent(), s.Text()))}
	case s.Name() != nameInit && s.Name() != nameNew || !isClass(s.Parent().Node()):
		return nil
	}
	for _, class := range r.family(s.Parent()) {
		keys = append(keys, class.Name())
	}
	return append(keys, nameCls, nameClass)
}
