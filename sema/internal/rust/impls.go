package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// impl is an impl block, or a derive.
type impl struct {
	symbol   core.Symbol // the Impl, or the type that derives; it owns the generic parameters
	self     *core.Type
	trait    *core.Type // nil for an inherent one
	generics int
	inactive bool
}

func (i *impl) isDerived() bool { return i.symbol.Kind() != tree.Impl }

// head is zero for an impl that can apply to any type.
func (i *impl) head() head {
	if i.self.Is(core.Parameter) || i.self.Is(projection) {
		return head{}
	}
	return headOf(i.self)
}

func (i *impl) member(name tree.Name, ns namespace) core.Symbol {
	if i.isDerived() {
		return core.Symbol{}
	}
	return memberOf(i.symbol, name, ns)
}

func memberOf(owner core.Symbol, name tree.Name, ns namespace) core.Symbol {
	return first(core.PreferActive(core.Keep(owner.Declared(name), ns.holds)))
}

func (r *rules) implOf(block core.Symbol) *impl {
	return r.impls.get(r.Resolver, block, func() *impl {
		self := r.lower().selfType(block)
		trait := r.lower().traitRef(block.Node().Child(role.Base), self)
		return &impl{block, self, trait, genericCount(block), r.isInactive(block)}
	})
}

// mayBeGenerated reports whether a macro may implement a trait where we do not see it.
func (r *rules) mayBeGenerated(trait core.Symbol) bool {
	return r.macros().mayBeWritten(trait.Name()) || r.macrosOf(trait.File).mayBeWritten(trait.Name()) ||
		r.catalog().derived[trait.Name()]
}

// whyNoMember tells why a type that is known as far as t has no member that we can see.
func (r *rules) whyNoMember(t *core.Type, name tree.Name) core.Doubt {
	mayHoldMember := r.catalog().declares(name) && t != nil && len(t.Args) > 0
	switch generated := r.macros().mayBeWritten(name); {
	case t == nil || isVariable(t):
		if r.catalog().declares(name) || generated {
			return core.UnknownReceiver
		}
	case generated && (!t.Is(core.Outside) || mayHoldMember || len(r.catalog().traitMembers[name]) > 0):
		return core.UnknownMacro
	case isWorkspaceType(t) && r.hasUnknownMacro(t.Symbol):
		return core.UnknownMacro
	case isWorkspaceType(t) && t.Symbol.File.Outline.Damaged():
		return core.DamagedFile
	case isWorkspaceType(t) && r.catalog().declares(name):
		return core.NotFound
	case mayHoldMember && (t.Is(core.Outside) || t.Symbol.InLibrary() && r.hasUnknownMacro(t.Symbol)):
		// It may dereference to one of its arguments.
		return core.UnknownReceiver
	}
	return core.External
}
