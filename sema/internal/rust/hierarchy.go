package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Bases gives a trait's supertraits, and the traits that a type derives or has an impl of.
func (r *rules) Bases(s core.Symbol) (bases []core.Base) {
	if s.Kind() == tree.Trait || s.Kind() == tree.Impl {
		return r.writtenBases(s)
	}
	for _, derived := range derives(s.Node()) {
		answer := core.Unresolved(core.External)
		if trait := r.path(derived, types); trait.symbol.Kind() == tree.Trait {
			answer = trait.answer()
		}
		bases = append(bases, core.Base{Name: derived.LastName(), Answer: answer, Implements: true})
	}
	for _, block := range r.indexOf(r.libraryOf(s.File), s.Name()).traitImpls[s] {
		bases = append(bases, r.writtenBases(block)...)
	}
	return bases
}

func (r *rules) writtenBases(s core.Symbol) (bases []core.Base) {
	for base := range s.Node().All(role.Base) {
		if name := base.LastName(); name.Exists() && !isNegative(s) {
			answer := r.path(base, types).answer()
			if answer.Exists() {
				answer = answer.Doubting(r.doubtOf(s))
			}
			bases = append(bases, core.Base{Name: name, Answer: answer, Implements: s.Kind() == tree.Impl})
		}
	}
	return bases
}

func (r *rules) Overridden(s core.Symbol) (members []core.Symbol, outside bool) {
	written := s.Parent().Node().Child(role.Base)
	if s.Parent().Kind() != tree.Impl || !written.Exists() {
		return nil, false
	}
	trait := r.path(written, types).symbol
	members = core.Keep(trait.Declared(s.Name()), func(member core.Symbol) bool { return member.Kind() == s.Kind() })
	return members, !trait.Exists() || trait.IsOutside()
}
