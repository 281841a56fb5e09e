package cpp

import (
	"slices"
	"strings"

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

// Overridden returns the nearest virtual functions of the bases that have the name and the parameters of s.
func (r *rules) Overridden(s core.Symbol) (members []core.Symbol, outside bool) {
	s = r.declarationOf(s)
	if !isRoutine(s) || s.Kind() == tree.Constructor || s.Has(mod.Static|mod.Friend) || !isClass(s.Parent().Kind()) || s.Node().Is(cpptree.Templated) {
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
			return s.Has(mod.Protected) || strings.HasSuffix(s.Text(), "Event")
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
		if !base.Is(core.Named) || !o.step() {
			o.unseenBase = true
			continue
		}
		base, _ = o.body(base)
		o.unseenBase = o.unseenBase || base.Symbol.Has(mod.Forward)
		further := o.inBases(base)
		if match := o.matchIn(base); match.Exists() && (match.Has(mod.Virtual|mod.Override|mod.Sealed) || len(further) > 0) {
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
		if isRoutine(s) && s.Decl().Modifiers&objectQualifiers == o.function.Decl().Modifiers&objectQualifiers &&
			slices.EqualFunc(o.signatureOf(o.function).params, o.substituteAll(o.signatureOf(s).params, base),
				func(a, b *core.Type) bool { return o.same(a, b) != core.No }) {
			return s
		}
	}
	return core.Symbol{}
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
	if !isDefinedClass(object) || len(object.Args) > 0 || r.instantiation().asBase(object, symbolOf(r.bindingOf(name).in)).Type == nil {
		return receiver, false
	}
	if isAccessed(name) && access.Op() == token.Dot {
		// A variable that is no reference has exactly the class that it is declared with.
		variable := r.bindingOf(writtenName(access.Child(role.Receiver)))
		direct = variable.exists() && variable.local.Role() != role.Target && isClassType(r.variableType(variable))
	}
	return object.Symbol, direct
}
