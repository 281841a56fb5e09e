package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// PatternOf takes only what follows "." or "->" for a member, since a qualifier that is not known may be a namespace.
func (r *rules) PatternOf(name tree.Node) core.Pattern {
	pattern := r.Resolver.PatternOf(name)
	pattern.IsMember = isAccessed(name)
	if !pattern.IsCall && callOf(name.Whole()).Exists() {
		pattern.IsCall, pattern.Spreads = true, true
	}
	return pattern
}

func (r *rules) Admits(s core.Symbol, use *core.Pattern) bool {
	declaration := r.declarationOf(s)
	class := classOf(declaration)
	switch {
	case !r.mayBeVisible(declaration, use):
		return false
	case use.Unparsed, use.Reason == core.UnknownMacro, use.Reason == core.DamagedFile:
		return true
	case !class.Exists():
		return !use.IsMember && r.fitsShape(declaration, use) || qualifierOf(s).Exists()
	}
	return r.fitsShape(declaration, use) && r.mayAccess(use.From, declaration, class)
}

// fitsShape reports whether a use is called, or not, in a way that s allows.
func (r *rules) fitsShape(s core.Symbol, use *core.Pattern) bool {
	switch {
	case s.Kind().IsData():
		return !use.IsMember || !use.IsCall || r.mayBeCalled(withoutReference(r.declaredType(s.Node())))
	case !isRoutine(s) || r.isVariable(s):
		return true
	case !use.IsCall:
		// A non-static member function after a dot can only be called ([expr.ref]).
		return !use.IsMember || s.Has(mod.Static)
	}
	// Code that does not compile may have any arguments, and so may a call of a C function.
	isBroken := use.Reason == core.Misfit || use.Reason == core.NotFound
	return use.Spreads || isBroken || isC(s.File) || r.takes(s, use.Positional)
}

func (r *rules) mayBeCalled(t *core.Type) bool {
	if !isDefinedClass(t) {
		return isCallable(t)
	}
	found := r.memberNamed(t, nameCall)
	return found.exists() || found.doubt != core.NoDoubt || len(r.specialMembersOf(t.Symbol).conversions) > 0
}

// mayBeVisible reports whether some translation unit can have both a use and the declaration s.
func (r *rules) mayBeVisible(s core.Symbol, use *core.Pattern) bool {
	from, class := use.From.File, classOf(s)
	meets := func(part core.Symbol) bool { return r.graph.mayMeet(from, part.File) }
	switch {
	case from == nil || meets(s) || slices.ContainsFunc(r.Entity(s), meets):
		return true
	case class.Exists() && s.Has(mod.Public) && r.isProjected(class):
		return true
	case !class.Exists() && isLinked(s) && !isInternal(s) && use.Reason != core.Dependent:
		// Any source can declare for itself what has external linkage.
		return true
	case isSource(s.File):
		return false
	case r.graph.mayMeetUnseen(from):
		return true
	}
	// The include may be missing from a file that is being edited.
	if class.Exists() {
		isCopy := len(from.Projects) == 1 && r.hasOwnTwin(class, from)
		mayUse := from.Outline.Damaged() && (!isBuilt(from) || !isBuilt(class.File) || r.buildsOn(from, class.File))
		return (from.Outline.MayMention(class.Name()) || mayUse) && !isCopy
	}
	return use.Reason == core.NotFound || use.Reason == core.DamagedFile
}

// hasOwnTwin reports whether a file sees another definition of a class, as a copy of a library in one header has.
func (r *rules) hasOwnTwin(class core.Symbol, file *core.File) bool {
	return slices.ContainsFunc(r.twinsOf(class), func(twin core.Symbol) bool {
		return !twin.Has(mod.Forward) && r.graph.includes(file, twin.File)
	})
}

// mayAccess reports whether code in from may name a member of a class ([class.access]).
func (r *rules) mayAccess(from, member, class core.Symbol) bool {
	isRedefined := len(r.Named(tree.Cpp, namePrivate))+len(r.Named(tree.Cpp, nameProtected)) > 0
	isRedeclared := len(r.graph.usings().declarations[member.Name()]) > 0
	if !member.Has(mod.Private|mod.Protected) || class.Name() == 0 || isRedefined || isRedeclared {
		return true
	}
	// A macro may befriend a test, under a name that is put together.
	friends := friendsOf(class)
	if class.Node().Is(tree.Doubtful) || len(friends) > 0 && (from.Has(mod.Test) || class.Node().Is(cpptree.Templated)) {
		return true
	}
	for steps := 0; from.Exists() && !from.IsFile() && steps < maxNesting; steps++ {
		isFriend := func(friend tree.Node) bool { return friend.Name() == from.Name() }
		if from.Name() == class.Name() || slices.ContainsFunc(friends, isFriend) {
			return true
		}
		if member.Has(mod.Protected) && isClass(from.Kind()) {
			if base := r.instantiation().asBase(r.self(from), class); base.Type != nil || base.unseen {
				return true
			}
		}
		if from.Has(mod.Friend) {
			from = from.Parent()
		} else {
			from = r.Owner(from)
		}
	}
	return false
}

// friendsOf returns the names of the classes and functions that a class befriends, in any build.
func friendsOf(class core.Symbol) (names []tree.Node) {
	class.Node().Child(role.Members).Walk(func(n tree.Node) bool {
		switch {
		case n.Kind() == tree.Statement && n.Name() == nameFriend:
			names = append(names, n.Child(role.Type).LastName())
		case n.Kind().IsDeclaration() && n.Modifiers().Has(mod.Friend):
			names = append(names, n.Child(role.Name))
		}
		return n.Kind() == tree.Inactive || n.Kind() == tree.Group
	})
	return names
}
