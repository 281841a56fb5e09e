package rust

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// traitUse is a use of a trait's item, whose impl is selected once the whole body has been read.
type traitUse struct {
	candidate
	name  tree.Node
	trait *core.Type
}

func (b *body) useTraitItem(found candidate, name tree.Node, trait *core.Type) {
	b.require(trait)
	b.traitUses = append(b.traitUses, traitUse{found, name, trait})
}

// target returns the item that a use of a trait's item reaches: the impl's, or else the trait's own.
func (b *body) target(use traitUse) core.Answer {
	declared := use.member
	if declared.IsOutside() && !b.isOverridden(declared) {
		return core.Found(declared)
	}
	chosen := b.choose(use.trait)
	var answer core.Answer
	for _, i := range chosen.impls {
		target := cmp.Or(i.member(declared.Name(), values), declared)
		if !slices.Contains(answer.Targets, target) {
			answer.Targets = append(answer.Targets, target)
		}
	}
	generated := b.macros().mayBeWritten(declared.Name()) || b.catalog().derived[declared.Parent().Name()]
	switch subject := b.shallow(use.trait.Arg(0)); {
	case chosen.source == assumed || chosen.source == builtIn:
		answer = core.Found(declared)
	case chosen.source == byImpl:
		answer.Direct = true
		if block := chosen.impls[0].symbol; answer.First() == declared && generated && b.scopeOf(block).hasMacros {
			answer.Doubt = core.UnknownMacro
		}
	case declared.IsOutside() && chosen.source == nowhere:
		return core.Unresolved(b.whyNoImpl(subject, generated))
	case declared.IsOutside() && (!isWorkspaceType(subject) || !answer.Exists()):
		if !slices.ContainsFunc(answer.Targets, func(s core.Symbol) bool { return !s.IsOutside() }) && !b.isOpen(subject) {
			return core.Found(declared)
		}
		return core.Unresolved(core.UnknownReceiver)
	default:
		answer = b.targetOfUnknownImpl(answer, declared, generated)
	}
	return answer.Doubting(use.doubt).Doubting(b.doubtOf(answer.First()))
}

func (b *body) whyNoImpl(subject *core.Type, generated bool) core.Doubt {
	if generated && isWorkspaceType(subject) {
		return core.UnknownMacro
	}
	return core.External
}

// targetOfUnknownImpl is sure of a provided item that no impl replaces, and otherwise lists what remains.
func (b *body) targetOfUnknownImpl(remaining core.Answer, declared core.Symbol, generated bool) core.Answer {
	replaced := b.isOverridden(declared)
	switch {
	case !generated && !replaced && !declared.Has(mod.Forward):
		return core.Found(declared)
	case !remaining.Exists() && b.mayBeGenerated(declared.Parent()):
		return core.Found(declared).Doubting(core.UnknownMacro)
	case !remaining.Exists():
		return core.Found(declared).Doubting(core.UnknownReceiver)
	case len(remaining.Targets) == 1 && !generated && !declared.IsOutside() && !b.mayBeGenerated(declared.Parent()):
		return remaining
	}
	return remaining.Doubting(core.UnknownArgument)
}
