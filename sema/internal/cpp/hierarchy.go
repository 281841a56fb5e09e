package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r *rules) Bases(s core.Symbol) (bases []core.Base) {
	for base := range r.definition(s).Node().All(role.Base) {
		if name := base.LastName(); name.Exists() {
			bases = append(bases, core.Base{Name: name, Answer: r.Resolve(name)})
		}
	}
	return bases
}

// Overridden returns the nearest virtual functions of the bases that have the name and
// the parameters of s ([class.virtual]).
func (r *rules) Overridden(s core.Symbol) (members []core.Symbol, outside bool) {
	s = r.declarationOf(s)
	if !isRoutine(s) || s.Kind() == tree.Constructor || s.Has(mod.Static|mod.Friend) || !isClass(s.Parent().Kind()) ||
		s.Node().Is(cpptree.Templated) {
		return nil, false
	}
	search := overrideSearch{instantiation: r.instantiation(), function: s}
	members = search.inBases(r.ownInstance(s.Parent()))
	return members, search.unseenBase && (len(members) == 0 || s.Kind() == tree.Destructor) && r.mayOverrideUnseen(s)
}

// mayOverrideUnseen is true even without "virtual", which an override need not repeat ([class.virtual]).
// In a class that marks its overrides, that holds only for what looks like a hook.
func (r *rules) mayOverrideUnseen(s core.Symbol) bool {
	if s.Has(mod.Virtual | mod.Override | mod.Sealed) {
		return true
	}
	if r.isProjected(s.Parent()) {
		return false
	}
	for sibling := range s.Parent().Children() {
		if sibling.Has(mod.Override) {
			return s.Has(mod.Protected) || isQtVirtual(s)
		}
	}
	return true
}

type overrideSearch struct {
	*instantiation
	function   core.Symbol
	unseenBase bool
}

func (o *overrideSearch) inBases(body *core.Type) (overridden []core.Symbol) {
	for _, base := range o.basesOf(body) {
		if o.cannotOverrideIn(base) {
			continue
		}
		if !base.Is(core.Named) || !o.step() {
			o.unseenBase = true
			continue
		}
		base, _ = o.body(base)
		o.unseenBase = o.unseenBase || base.Symbol.Has(mod.Forward) ||
			base.Symbol.InLibrary() && (base.Symbol.IsPartial() || base.Symbol.Node().Is(tree.Doubtful))
		match := o.matchIn(base)
		isVirtual := match.Has(mod.Virtual | mod.Override | mod.Sealed)
		var further []core.Symbol
		if !isVirtual || o.function.Kind() == tree.Destructor {
			further = o.inBases(base)
		}
		if match.Exists() && (isVirtual || len(further) > 0) {
			further = []core.Symbol{match}
		}
		overridden = append(overridden, further...)
	}
	return overridden
}

func (o *overrideSearch) matchIn(base *core.Type) core.Symbol {
	name := o.function.Name()
	if o.function.Kind() == tree.Destructor {
		name = tree.NameOf("~" + base.Symbol.Text())
	}
	for _, s := range core.PreferActive(base.Symbol.Declared(name)) {
		if o.isTypedFunction(s) || isRoutine(s) && !hasTemplateHead(s) &&
			s.Decl().Modifiers&objectQualifiers == o.function.Decl().Modifiers&objectQualifiers &&
			slices.EqualFunc(o.signatureOf(o.function).params, o.substituteAll(o.signatureOf(s).params, base), o.mayBeSame) {
			return s
		}
	}
	return core.Symbol{}
}

// isTypedFunction reports whether what reads as data is a function, declared through an alias of its type.
func (r *rules) isTypedFunction(s core.Symbol) bool {
	return (s.Kind() == tree.Field || s.Kind() == tree.Variable) && r.typeOf(s.Node().Child(role.Type)).Is(core.Function)
}

// routinesDeclaredBy returns the routines for which s may be such a declaration.
func (r *rules) routinesDeclaredBy(s core.Symbol) []core.Symbol {
	if !r.isTypedFunction(s) {
		return nil
	}
	return core.Keep(r.Named(tree.Cpp, s.Name()), func(other core.Symbol) bool {
		return isRoutine(other) && r.home(other) == r.home(s) && r.affinity(s, other) > 0
	})
}

// dispatchOf returns the class through which a member function is named, if that is sure,
// and whether a call there can run no override ([class.virtual]).
func (r *rules) dispatchOf(name tree.Node) (receiver core.Symbol, direct bool) {
	if r.bindingOf(name).in == nil || !callOf(name.Whole()).Exists() {
		return receiver, false
	}
	access := name.Parent()
	if name.Role() == role.Member && (access.Op() == token.ColonColon || access.Child(role.Qualifier).Exists()) {
		return receiver, true
	}
	object := r.objectFor(name).t
	if !isDefinedClass(object) || len(object.Args) > 0 ||
		r.instantiation().asBase(object, symbolOf(r.bindingOf(name).in)).Type == nil {
		return receiver, false
	}
	if isAccessed(name) && access.Op() == token.Dot {
		// A variable that is no reference has exactly the class that it is declared with.
		variable := r.bindingOf(writtenName(access.Child(role.Receiver)))
		direct = variable.exists() && variable.local.Role() != role.Target && isClassType(r.variableType(variable))
	}
	return object.Symbol, direct
}

// writtenBases returns the bases of a class in terms of its own template parameters.
func (r *rules) writtenBases(class core.Symbol) []*core.Type {
	return r.baseLists.Get(r.Resolver, class, func() (bases []*core.Type) {
		for base := range class.Node().All(role.Base) {
			t := r.typeOf(base.Child(role.Type))
			if base.Modifiers().Has(mod.Variadic) {
				t = core.TypeOf(expansionForm, t)
			}
			bases = append(bases, t)
		}
		return bases
	})
}

func (in *instantiation) basesOf(body *core.Type) []*core.Type {
	return in.substituteAll(in.writtenBases(body.Symbol), body)
}

// ancestor is a class as a base of another.
type ancestor struct {
	*core.Type
	distance int
	unseen   bool // it was not found, but some base is not known
}

// asBase returns t, or the nearest of its bases, that is an instance of class.
func (in *instantiation) asBase(t *core.Type, class core.Symbol) (a ancestor) {
	switch {
	case !t.Is(core.Named) || !in.step():
		// No class from outside derives from one in the workspace, but a template may derive from its argument.
		return ancestor{unseen: !t.Is(core.Outside) || len(t.Args) > 0 || !class.Exists() || class.IsOutside()}
	case t.Symbol == class:
		return ancestor{Type: t}
	}
	body, doubt := in.body(t)
	if body.Symbol == class {
		return ancestor{Type: body}
	}
	a.unseen = doubt != core.NoDoubt
	for _, base := range in.basesOf(body) {
		further := in.asBase(base, class)
		if further.Type != nil {
			return ancestor{Type: further.Type, distance: further.distance + 1}
		}
		a.unseen = a.unseen || further.unseen
	}
	return a
}

// ancestors returns the definitions that t and all its known bases select.
func (r *rules) ancestors(t *core.Type) (bodies []*core.Type) {
	in := r.instantiation()
	for pending := []*core.Type{t}; len(pending) > 0 && in.step(); pending = pending[1:] {
		if pending[0].Is(core.Named) {
			body, _ := in.body(pending[0])
			bodies, pending = append(bodies, body), append(pending, in.basesOf(body)...)
		}
	}
	return bodies
}

// outsideBases returns the bases of a class, direct or not, whose members are not known or are a library's.
func (r *rules) outsideBases(class *core.Type) (bases []*core.Type) {
	for _, body := range r.ancestors(class) {
		bases = append(bases, core.Keep(r.instantiation().basesOf(body), func(base *core.Type) bool {
			return !base.Is(core.Named) || base.Symbol.Has(mod.Forward) || base.Symbol.InLibrary()
		})...)
	}
	return bases
}

// isGivenToOutsideBase reports whether a class, or one that derives from it, is an argument of its own outside base.
func (r *rules) isGivenToOutsideBase(class core.Symbol) bool {
	return r.givenToBase.Get(r.Resolver, class, func() bool {
		return slices.ContainsFunc(append(r.AllSubtypes(class), class), func(derived core.Symbol) bool {
			return slices.ContainsFunc(r.outsideBases(r.self(derived)), func(base *core.Type) bool {
				return (base.Is(core.Outside) || symbolOf(base).InLibrary()) &&
					slices.ContainsFunc(base.Args, func(t *core.Type) bool { return t.Names(derived) })
			})
		})
	})
}
