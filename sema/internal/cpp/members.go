package cpp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// memberLookup is a lookup in a class and its bases.
type memberLookup struct {
	name        tree.Name
	at          *lookup // nil if the name is not written
	unqualified bool    // so bases that depend on template arguments are passed over
}

func (q memberLookup) admits(s core.Symbol, class core.Symbol) bool {
	at, decl := q.at, s.Decl()
	switch {
	case at == nil:
		return !decl.Inactive || class.Decl().Inactive
	case !at.wanted.admits(decl.Kind), decl.Inactive && !class.Decl().Inactive && !at.seesInactive():
		return false
	case !q.unqualified || s.File != at.file || !decl.Kind.IsType():
		return true
	}
	// Only bodies and initialisers see the types that their class declares further down.
	return s.Index < at.declared && (s != at.inside || decl.Kind != tree.Alias) || isInCode(at)
}

func isInCode(at *lookup) bool {
	for part := range declarationIn(at.node.File(), at.inside).Children() {
		if part.Holds(at.node) {
			isCode := part.Role() == role.Body || part.Role() == role.Init || part.Role() == role.Value
			return at.inside.Decl().InBody || isCode || part.Child(role.Value).Holds(at.node)
		}
	}
	return false
}

func (in *instantiation) member(t *core.Type, q memberLookup) binding {
	switch {
	case t.Is(core.Outside):
		return binding{doubt: core.External}
	case isDependent(t):
		return binding{doubt: core.Dependent}
	case !t.Is(core.Named) || !in.step():
		return binding{doubt: core.UnknownReceiver}
	}
	body, doubt := in.body(t)
	class := body.Symbol
	switch {
	case q.name == class.Name() && isClass(class.Kind()) && !in.hasMember(class, q):
		// A class that only an outside header defines need not be declared ahead in this translation unit.
		if class.Has(mod.Forward) && q.unqualified {
			return binding{doubt: core.External}
		}
		return binding{symbols: []core.Symbol{t.Symbol}, in: t}
	case class.Has(mod.Forward) && doubt == core.NoDoubt:
		return binding{doubt: core.External}
	}
	found := in.ownMember(body, q)
	if !found.exists() && found.doubt == core.NoDoubt {
		found = in.inheritedMember(body, q)
	}
	switch {
	case doubt != core.NoDoubt:
		found.doubt = doubt
	case found.exists():
	case class.IsOutside():
		found.doubt = core.External
	case class.Node().Is(tree.Doubtful):
		found.doubt = cmp.Or(found.doubt, core.UnknownMacro)
	}
	return found
}

// hasMember reports whether a class has a field of its own name, as C allows.
func (r *rules) hasMember(class core.Symbol, q memberLookup) bool {
	return slices.ContainsFunc(class.Declared(q.name), func(s core.Symbol) bool {
		return s.Kind() == tree.Field && q.admits(s, class)
	})
}

func (in *instantiation) ownMember(body *core.Type, q memberLookup) binding {
	class, all := body.Symbol, in.indexFor(q.name, body.Symbol)
	found, own := binding{in: body}, in.scopeOf(class)
	b := all.buckets[own]
	if b == nil {
		for _, u := range in.directivesIn(own) {
			if members := all.buckets[in.nominee(u.Node)]; members != nil {
				found.symbols = members.symbols
			}
		}
		return found
	}
	found.symbols = core.Keep(b.symbols, func(s core.Symbol) bool { return q.admits(s, class) })
	for _, u := range b.usings {
		if u.inactive && !class.Decl().Inactive ||
			q.at != nil && q.at.file == class.File && u.Span().Contains(q.at.node.Span().Start) {
			continue
		}
		base := in.substitute(in.typeOf(u.Child(role.Path).Child(role.Receiver)), body)
		inherited := in.member(base, memberLookup{name: q.name, at: q.at})
		if !found.exists() && inherited.exists() {
			found.in = inherited.in
		}
		found.add(inherited)
	}
	return found
}

// inheritedMember takes the one base that has the name. Were there two, the code would not compile,
// unless one derives from the other and so dominates it ([class.member.lookup]).
func (in *instantiation) inheritedMember(body *core.Type, q memberLookup) (found binding) {
	for _, base := range in.basesOf(body) {
		if q.unqualified && base.IsGeneric() {
			continue
		}
		switch inherited := in.member(base, q); {
		case !inherited.exists() && !found.exists():
			if inherited.doubt == core.UnknownReceiver {
				inherited.doubt = core.UnseenBase
			}
			found.doubt = cmp.Or(found.doubt, inherited.doubt)
		case !found.exists(), inherited.exists() && in.asBase(inherited.in, symbolOf(found.in)).Type != nil:
			found = inherited
		}
	}
	if page := in.pageNaming(body.Symbol, q.name); page != nil && !found.exists() {
		return in.member(page, q)
	}
	return found
}

// holderOf returns the instance of the class that declares s, which was found in the class in or brought into it.
func (r *rules) holderOf(s core.Symbol, in *core.Type) *core.Type {
	class := s.Parent()
	for lendsMembers(class) && isClass(class.Parent().Kind()) {
		class = class.Parent()
	}
	if in == nil || in.Symbol == class {
		return in
	}
	return cmp.Or(r.instantiation().asBase(in, class).Type, in)
}

// specialMembers are those that no name finds.
type specialMembers struct {
	constructors []core.Symbol
	conversions  []core.Symbol
	inheritsFrom []*core.Type // the bases of "using Base::Base;"
}

func (r *rules) specialMembersOf(class core.Symbol) specialMembers {
	return r.specials.Get(r.Resolver, class, func() (special specialMembers) {
		for s := range class.Children() {
			switch {
			case s.Decl().Inactive != class.Decl().Inactive || s.Has(mod.Friend):
			case s.Kind() == tree.Constructor:
				special.constructors = append(special.constructors, s)
			case isConversion(s):
				special.conversions = append(special.conversions, s)
			}
		}
		for n := range class.Node().Child(role.Members).Children() {
			if path := n.Child(role.Path); n.Kind() == tree.Import && n.Op() == cpptree.UsingDeclaration {
				base := path.Child(role.Receiver)
				if name := path.LastName().Name(); name == base.LastName().Name() || name == symbolOf(r.typeOf(base)).Name() {
					special.inheritsFrom = append(special.inheritsFrom, r.typeOf(base))
				}
			}
		}
		return special
	})
}

func isConversion(s core.Symbol) bool {
	return s.Kind() == tree.Operator && strings.HasPrefix(s.Text(), "operator ") && s.Text() != "operator co_await" &&
		!s.Node().Child(role.Param).Exists()
}

// constructorsOf returns the constructors of t, inherited ones too, and whether it may have
// others that are not seen ([namespace.udecl]).
func (in *instantiation) constructorsOf(t *core.Type) (constructors []overload, unseen bool) {
	if !t.Is(core.Named) || !in.step() {
		return nil, true
	}
	body, doubt := in.body(t)
	special := in.specialMembersOf(body.Symbol)
	constructors = make([]overload, 0, len(special.constructors))
	for _, s := range special.constructors {
		constructors = append(constructors, overload{s, body})
	}
	unseen = doubt != core.NoDoubt || body.Symbol.Has(mod.Forward) || body.Symbol.Node().Is(tree.Doubtful) ||
		body.Symbol.InLibrary() && body.Symbol.IsPartial()
	for _, base := range special.inheritsFrom {
		inherited, more := in.constructorsOf(in.substitute(base, body))
		constructors, unseen = append(constructors, inherited...), unseen || more
	}
	return constructors, unseen
}

func (r *rules) memberNamed(t *core.Type, name tree.Name) binding {
	return r.instantiation().member(t, memberLookup{name: name})
}

func isInstanceField(s core.Symbol) bool { return s.Kind() == tree.Field && !s.Has(mod.Static) }

// fieldsOf returns the fields that each object of a class has, in their order.
func fieldsOf(class core.Symbol) []core.Symbol {
	isField := func(s core.Symbol) bool { return isInstanceField(s) && s.Decl().Inactive == class.Decl().Inactive }
	return core.Keep(slices.Collect(class.Children()), isField)
}

// classOf returns the class among whose members a declaration stands, or none.
func classOf(s core.Symbol) core.Symbol {
	owner := s.Parent()
	if owner.Kind() == tree.Enum && lendsMembers(owner) {
		owner = owner.Parent()
	}
	if !isClass(owner.Kind()) || s.Has(mod.Friend) {
		return core.Symbol{}
	}
	return owner
}
