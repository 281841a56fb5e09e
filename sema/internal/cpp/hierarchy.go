package cpp

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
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
	if at := slices.IndexFunc(r.Entity(s), isMemberDeclaration); at >= 0 {
		s = r.Entity(s)[at]
	}
	if !isRoutine(s) || s.Kind() == tree.Constructor || s.Has(mod.Static|mod.Friend) || !isClass(s.Parent().Kind()) || s.Node().Is(templated) {
		return nil, false
	}
	search := overrideSearch{instantiation: r.instantiation(), function: s}
	members = search.inBases(r.ownInstance(s.Parent()))
	return members, search.unseenBase && (len(members) == 0 || s.Kind() == tree.Destructor) && mayOverrideUnseen(s)
}

// mayOverrideUnseen is true even without "virtual", which an override need not repeat, unless the class marks its overrides.
func mayOverrideUnseen(s core.Symbol) bool {
	if s.Has(mod.Virtual | mod.Override | mod.Sealed) {
		return true
	}
	for sibling := range s.Parent().Children() {
		if sibling.Has(mod.Override) {
			return false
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
			slices.EqualFunc(o.routineOf(o.function).params, o.substituteAll(o.routineOf(s).params, base),
				func(a, b *core.Type) bool { return o.same(a, b) != core.No }) {
			return s
		}
	}
	return core.Symbol{}
}

// calledByLanguage are the functions that statements, coroutines and the start of a program call by name.
var calledByLanguage = strings.Fields(`main wmain WinMain wWinMain DllMain begin end swap await_ready await_suspend await_resume
	await_transform get_return_object initial_suspend final_suspend return_void return_value yield_value unhandled_exception`)

// SearchKeys gives a constructor the aliases of its class, and the fields that it initialises.
func (r *rules) SearchKeys(s core.Symbol) (keys []tree.Name) {
	if s.Kind() != tree.Constructor {
		return nil
	}
	for _, file := range r.Files(tree.Cpp) {
		if !file.Outline.MayMention(s.Name()) {
			continue
		}
		for other := range file.Symbols() {
			if (other.Kind() == tree.Alias || other.Kind() == tree.Field) && writtenName(other.Node().Child(role.Type)).Name() == s.Name() {
				keys = append(keys, other.Name())
			}
		}
	}
	return keys
}
