package python

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// protocol stands for the classes that name Protocol as a base and have the same names, as the same classes fit them.
type protocol struct {
	shape   tree.Name     // the sum of those names
	members []core.Symbol // of one name, one for each class
}

func indexProtocols(program *core.Program) map[tree.Name][]protocol {
	byMember := map[tree.Name][]protocol{}
	for _, class := range program.NamingAsBase(tree.Python, nameProtocol) {
		shape, members := tree.Name(0), map[tree.Name]core.Symbol{}
		for member := range class.Children() {
			shape += member.Name()
			members[member.Name()] = member
		}
		for name, member := range members {
			at := slices.IndexFunc(byMember[name], func(p protocol) bool { return p.shape == shape })
			if at < 0 {
				at, byMember[name] = len(byMember[name]), append(byMember[name], protocol{shape: shape})
			}
			byMember[name][at].members = append(byMember[name][at].members, member)
		}
	}
	return byMember
}

// protocolsWith returns the protocols that have a name. A class that is seen to extend some other Protocol,
// such as that of asyncio, is none, unless that is a protocol itself and so may stand in for typing's.
func (r *rules) protocolsWith(name tree.Name) []protocol {
	if len(r.protocols()[name]) == 0 {
		return nil
	}
	isOrdinary := func(base *core.Type) bool { return isNamedProtocol(base) && !r.class(base.Symbol).protocol }
	isOfProtocol := func(member core.Symbol) bool {
		c := r.class(member.Parent())
		return c.protocol || !slices.ContainsFunc(c.order[1:], isOrdinary)
	}
	return r.structural.Get(r.Resolver, name, func() (found []protocol) {
		for _, p := range r.protocols()[name] {
			if p.members = core.Keep(p.members, isOfProtocol); len(p.members) > 0 {
				found = append(found, p)
			}
		}
		return found
	})
}

func isNamedProtocol(class *core.Type) bool {
	return class.Is(core.Named) && class.Symbol.Name() == nameProtocol
}

// isCopyOfProtocol reports whether a class is the Protocol of a workspace's own typing or typing_extensions.
func isCopyOfProtocol(class *core.Type) bool {
	return isNamedProtocol(class) && strings.HasPrefix(path.Base(moduleKey(class.Symbol.File)), "typing")
}

// protocolMembers returns the members named like s in the protocols that its class fits, whether it names them or not.
func (r *rules) protocolMembers(s core.Symbol) (members []core.Symbol) {
	owner := s.Parent()
	if r.class(owner).protocol || s.Kind() == tree.Constructor {
		return nil
	}
	for _, p := range r.protocolsWith(s.Name()) {
		fits := func(class core.Symbol) bool { return r.fits(class, p.members[0].Parent()) }
		if slices.ContainsFunc(r.withSubtypes(owner), fits) {
			members = append(members, p.members...)
		}
	}
	return members
}

// fits reports whether a class may have a member of each name that a protocol declares (PEP 544).
// An unseen base is trusted with half of them at most.
func (r *rules) fits(class, protocol core.Symbol) bool {
	// The file of a method that implements one member need not name the others.
	r.DependOn(protocol.File)
	for _, ancestor := range core.Keep(r.class(class).order, func(t *core.Type) bool { return r.classOf(t).Exists() }) {
		r.DependOn(ancestor.Symbol.File)
	}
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
