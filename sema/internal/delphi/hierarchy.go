package delphi

import (
	"cmp"
	"iter"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// bases are what a type inherits from, and the interfaces that it lists.
type bases struct {
	parent     *typ // nil if there is none
	interfaces []*typ
}

// basesOf gives a class TObject and an interface IInterface, unless it names another parent
// ("Inheritance and Scope").
func (r *rules) basesOf(s symbol) bases {
	return r.bases.Get(r.Resolver, s, func() (found bases) {
		var parent tree.Node
		var otherParents []tree.Node
		for _, written := range writtenBases(s) {
			t := r.baseType(written)
			mayBeParent := !t.Is(core.Named) || t.Symbol.Kind() == s.Kind()
			switch isActive := written.Parent().Kind() != tree.Inactive; {
			case mayBeParent && written == s.Node().Child(role.Base):
				parent = written
			case !isActive && mayBeParent && t.Is(core.Named):
				otherParents = append(otherParents, written)
			case isActive || !mayBeParent:
				found.interfaces = append(found.interfaces, t)
			}
		}
		if written := r.alternativeTo(parent, otherParents); written.Exists() {
			found.parent = r.baseType(written)
		}
		root := map[tree.Kind]tree.Name{tree.Class: nameObjectType, tree.Interface: nameInterfaceType}[s.Kind()]
		isRoot := root == 0 || s.Name() == root || isHelper(s) || s.Node().Child(role.Modifier).Name() == nameObject
		if found.parent == nil && !isRoot {
			found.parent = r.systemType(root)
		}
		return found
	})
}

// writtenBases returns what a type names in its brackets, in any branch.
func writtenBases(s symbol) (written []tree.Node) {
	s.Node().Walk(func(n tree.Node) bool {
		if n.Role() == role.Base {
			written = append(written, n)
		}
		return n.Kind() == tree.Inactive
	})
	return written
}

func (r *rules) baseType(written tree.Node) *typ {
	return cmp.Or(r.underlying(r.typeAt(written)), anyOutside)
}

func (r *rules) parentOf(t *typ) *typ {
	if !t.Is(core.Named) || !isStructure(t.Symbol) {
		return nil
	}
	return within(r.basesOf(t.Symbol).parent, t)
}

// findAncestor returns t as an instance of wanted, and how many steps away that is.
// If it is none, the number is that of the bases that are not known.
func (r *rules) findAncestor(t *typ, wanted symbol) (ancestor *typ, steps int) {
	unseen := 0
	for ; t.Is(core.Named) && steps < maxAncestors; t, steps = r.parentOf(t), steps+1 {
		if t.Symbol == wanted {
			return t, steps
		}
		if wanted.Kind() != tree.Interface || t.Symbol.Kind() == tree.Interface {
			continue
		}
		for _, listed := range r.basesOf(t.Symbol).interfaces {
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

// Bases lists what a type names in its brackets. An alias of one of the workspace's types stands for that type.
func (r *rules) Bases(s symbol) []core.Base {
	return r.listedBases.Get(r.Resolver, s, func() []core.Base { return r.findBases(s) })
}

func (r *rules) findBases(s symbol) (listed []core.Base) {
	if entity := r.Entity(s); len(entity) > 0 && s.Has(mod.Forward) {
		s = entity[len(entity)-1]
	}
	for _, written := range writtenBases(s) {
		base := core.Base{Name: written.LastName()}
		isActive := written.Parent().Kind() != tree.Inactive
		r.eachBuild(func(in *rules) bool {
			b := in.bind(base.Name)
			t := in.underlying(b.typ.Arg(0))
			answer := b.answer()
			if isOwn(t) {
				answer.Targets = []symbol{t.Symbol}
			}
			isKnown := func(known core.Base) bool { return known.Answer.First() == answer.First() }
			if in.build > 0 && (!isOwn(t) || slices.ContainsFunc(listed, isKnown)) {
				return true
			}
			if answer.Exists() && (in.build > 0 || !isActive) {
				answer = answer.Doubting(core.InactiveCode)
			}
			isLater := isActive && written != s.Node().Child(role.Base)
			base.Answer = answer
			base.Implements = s.Kind() != tree.Interface && (isLater || isInterface(t))
			listed = append(listed, base)
			return true
		})
	}
	return listed
}

// Overridden finds, in any build, the virtual method or the property that s declares again,
// and the interface methods that it implements.
func (r *rules) Overridden(s symbol) (members []symbol, outside bool) {
	s = r.units.of(s.File).header(s)
	if s.Parent().Kind() != tree.Class {
		return nil, false
	}
	r.eachBuild(func(in *rules) bool {
		var found overridden
		in.findOverridden(&found, s)
		in.findImplemented(&found, s)
		outside = outside || found.outside
		for _, m := range found.members {
			if !slices.Contains(members, m) {
				members = append(members, m)
			}
		}
		return true
	})
	return members, outside
}

// overridden is what one member stands in for.
type overridden struct {
	members []symbol
	outside bool
}

// findOverridden takes the nearest member of its name with the same parameters.
// While a signature is being changed there is none, and then the nearest virtual one stands.
func (r *rules) findOverridden(found *overridden, s symbol) {
	if !s.Has(mod.Override) && !isRedeclaration(s) {
		return
	}
	self := member{s, genericInstance(s.Parent())}
	var misfit []symbol
	for inherited := range r.inheritedMembers(self.in, s.Name()) {
		switch {
		case inherited.Kind() != s.Kind():
		case s.Kind() == tree.Property || r.sameSignature(self, inherited):
			found.members = append(found.members, inherited.symbol)
			return
		case misfit == nil && inherited.Has(mod.Virtual|mod.Override) && !inherited.Has(mod.Overload):
			misfit = []symbol{inherited.symbol}
		}
	}
	found.members = append(found.members, misfit...)
	found.outside = true
}

// implementer is a class whose methods stand for those of some interfaces.
type implementer struct {
	class      *typ
	interfaces []*typ             // with their ancestors, as far as they are known
	names      map[tree.Name]bool // of their members
	isOpen     bool               // some are not
	clauses    []tree.Node        // that give their methods other names
}

// implementersOf returns those that have the methods of a class: each of its subtypes, which may meet an interface
// with what it inherits, and the properties that delegate to one ("Implementing Interfaces by Delegation").
func (r *rules) implementersOf(class symbol) []implementer {
	return r.implementers.Get(r.Resolver, class, func() (found []implementer) {
		add := func(t *typ, listed []*typ, declarer symbol) {
			if !r.descendsFrom(t, class) {
				return
			}
			i := implementer{class: t, names: map[tree.Name]bool{}, clauses: resolutionClauses(declarer)}
			for _, written := range listed {
				i.interfaces = slices.AppendSeq(i.interfaces, r.ancestors(written))
			}
			for _, listed := range i.interfaces {
				i.isOpen = i.isOpen || !listed.Is(core.Named)
				if listed != nil {
					for s := range listed.Symbol.Children() {
						i.names[s.Name()] = true
					}
				}
			}
			found = append(found, i)
		}
		for _, subtype := range r.withSubtypes(class) {
			if listed := r.basesOf(subtype).interfaces; len(listed) > 0 {
				add(genericInstance(subtype), listed, subtype)
			}
		}
		for _, property := range r.units.facts().delegations {
			var listed []*typ
			for written := range delphitree.Directive(property.Node(), nameImplements).Children() {
				listed = append(listed, r.baseType(written))
			}
			add(r.valueOf(member{symbol: property}), listed, property.Parent())
		}
		return found
	})
}

func (r *rules) findImplemented(found *overridden, s symbol) {
	if s.Kind() != tree.Method {
		return
	}
	for _, i := range r.implementersOf(s.Parent()) {
		r.matchMethods(found, s, i)
		r.matchClauses(found, s, i)
	}
}

// withSubtypes returns a class and those that descend from it.
func (r *rules) withSubtypes(class symbol) []symbol {
	return r.subtypes.Get(r.Resolver, class, func() []symbol {
		return append([]symbol{class}, r.AllSubtypes(class)...)
	})
}

// matchMethods adds the methods of some interfaces for which a class offers s: no clause gives them another,
// and s is its nearest method with their parameters. While a signature is being changed, the name alone decides.
func (r *rules) matchMethods(found *overridden, s symbol, i implementer) {
	if !i.names[s.Name()] && (found.outside || !i.isOpen) {
		return
	}
	var sameName []member
	for ancestor := range r.ancestors(i.class) {
		sameName = append(sameName, membersIn(ancestor, r.ownMembers(ancestor, s.Name()))...)
	}
	own := slices.IndexFunc(sameName, func(m member) bool { return m.symbol == s })
	offers := func(wanted member) bool {
		nearest := slices.IndexFunc(sameName, func(m member) bool { return r.sameSignature(m, wanted) })
		return nearest == own || nearest < 0 && !wanted.Has(mod.Overload)
	}
	if own < 0 || !offers(sameName[own]) {
		return
	}
	found.outside = found.outside || i.isOpen
	for _, t := range i.interfaces {
		for _, wanted := range r.ownMembers(t, s.Name()) {
			if wanted.Kind() == tree.Method && offers(member{wanted, t}) && !r.isRedirected(wanted, i.class.Symbol) {
				found.members = append(found.members, wanted)
			}
		}
	}
}

// resolutionClauses returns the "procedure I.M = Other" of a class ("Method Resolution Clause").
func resolutionClauses(class symbol) (clauses []tree.Node) {
	class.Node().Child(role.Members).Walk(func(n tree.Node) bool {
		if n.Kind() == tree.Pair {
			clauses = append(clauses, n)
		}
		return n.Kind() == tree.Inactive
	})
	return clauses
}

func (r *rules) redirectedBy(clause tree.Node) []symbol {
	return symbolsOf(r.bind(clause.Child(role.Target).LastName()).members)
}

func (r *rules) isRedirected(method, class symbol) bool {
	return slices.ContainsFunc(resolutionClauses(class), func(clause tree.Node) bool {
		return clause.Parent().Kind() != tree.Inactive && slices.Contains(r.redirectedBy(clause), method)
	})
}

// matchClauses adds the interface methods that some resolution clauses give to s.
func (r *rules) matchClauses(found *overridden, s symbol, i implementer) {
	for _, clause := range i.clauses {
		value := clause.Child(role.Value)
		if value.Name() != s.Name() {
			continue
		}
		// The file of s need not have the name of the interface's method.
		for _, listed := range core.Keep(i.interfaces, func(t *typ) bool { return t.Is(core.Named) }) {
			r.DependOn(listed.Symbol.File)
		}
		if named := symbolsOf(r.bind(value).members); len(named) == 0 || slices.Contains(named, s) {
			redirected := r.redirectedBy(clause)
			found.members = append(found.members, redirected...)
			found.outside = found.outside || len(redirected) == 0
		}
	}
}

// maxAncestors ends a walk through types that inherit from, or point to, one another.
const maxAncestors = 200

// ancestors yields t and then the types whose members it has too, with nil for one that is not known.
// Besides ancestors, those are what a pointer points to and what a function without parameters returns.
func (r *rules) ancestors(t *typ) iter.Seq[*typ] {
	return func(yield func(*typ) bool) {
		for range maxAncestors {
			if !yield(t) || t == nil {
				return
			}
			switch {
			case t.Is(core.Named) && isStructure(t.Symbol):
				t = r.parentOf(t)
				if t == nil {
					return
				}
			case t.Is(core.Named) && t.Symbol.Kind() != tree.Enum:
				t = r.structureOf(t)
			case t.Is(core.Pointer), t.Is(classReference), t.Is(core.Function) && len(t.Args) == 1:
				t = t.Arg(0)
			default:
				return
			}
		}
	}
}
