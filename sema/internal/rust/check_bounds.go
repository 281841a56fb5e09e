package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// checkDerives finds a field whose type lacks a standard trait that is derived (the Reference, "Derive").
func (r *rules) checkDerives(s core.Symbol, n tree.Node) core.Finding {
	for _, derived := range derives(n) {
		trait := r.standardTrait(derived.Name())
		// The default of an enum is a variant with no fields.
		if !trait.Exists() || s.Kind() == tree.Enum && derived.Text() == "Default" ||
			len(r.scopeOf(moduleOf(s)).named[derived.Name()]) > 0 && !r.path(derived, types).symbol.IsBuiltIn() {
			continue
		}
		for _, field := range fieldsIn(n) {
			written := field.Child(role.Type)
			if t := r.lower().typ(written); r.lacksTrait(t, trait, s) {
				return r.unmetBound(written, t, trait)
			}
		}
	}
	return core.Finding{}
}

// standardTrait returns the trait that a standard derive implements, or none.
func (r *rules) standardTrait(name tree.Name) core.Symbol {
	isTrait := func(s core.Symbol) bool { return standardDerives[name] && s.IsBuiltIn() && s.Kind() == tree.Trait }
	return first(core.Keep(r.Named(tree.Rust, name), isTrait))
}

// checkBounds finds a type that lacks a trait which a written type or trait demands of it.
func (r *rules) checkBounds(path tree.Node) core.Finding {
	from := r.Enclosing(path)
	// The bounds in an alias are not enforced.
	if !path.Exists() || namespaceOf(path) != types || from.Kind() == tree.Alias || path.Role() == role.Constraint {
		return core.Finding{}
	}
	target := r.path(path, types).item()
	var t *core.Type
	switch {
	case target.IsOutside() || !target.Kind().IsType() || len(r.predicatesOf(target)) == 0 || !r.isSole(target):
	case target.Kind() != tree.Trait:
		t = r.lower().typ(path)
	case path.Parent().Kind() == tree.Impl && !isNegative(from):
		t = r.implOf(from).trait
	}
	if !t.Names(target) {
		return core.Finding{}
	}
	for _, demanded := range r.predicatesOf(target) {
		if bound := demanded.Within(t); bound.Is(core.Named) && r.lacksTrait(bound.Arg(0), bound.Symbol, from) {
			return r.unmetBound(path, bound.Arg(0), bound.Symbol)
		}
	}
	return core.Finding{}
}

// instanceUse is a use of a routine, with its generic arguments there.
type instanceUse struct {
	path    tree.Node
	routine core.Symbol
	in      *instance
}

// checkInstances finds the arguments whose type lacks a trait that a routine or its impl demands.
func (b *body) checkInstances() (found []core.Finding) {
	for _, use := range b.instances {
		for _, demanded := range slices.Concat(b.predicatesOf(use.routine), b.predicatesOf(use.routine.Parent())) {
			if !demanded.Is(core.Named) || !demanded.Arg(0).Is(core.Parameter) {
				continue
			}
			t := b.shallow(b.substitute(demanded.Arg(0), use.in, false))
			if b.lacksTrait(t, demanded.Symbol, b.owner) && b.isSole(use.routine) && !b.restsOnGuess(use.path.Parent()) {
				found = append(found, b.unmetBound(use.path, t, demanded.Symbol))
			}
		}
	}
	return found
}

func (r *rules) unmetBound(at tree.Node, t *core.Type, trait core.Symbol) core.Finding {
	unmet := core.Findingf(core.MismatchedType, at, "%s does not implement %s", t.Symbol.Text(), trait.Text())
	return unmet.Against(t.Symbol)
}

// lacksTrait reports whether no build has an impl of a trait, the workspace's or one that can be derived, for a type.
func (r *rules) lacksTrait(t *core.Type, trait, from core.Symbol) (lacks bool) {
	isKnown := trait.IsBuiltIn() && standardDerives[trait.Name()] || !trait.IsOutside() && r.isSole(trait)
	if !isWorkspaceType(t) || !isKnown || r.graph.libraryNames[words.core] || r.mayBeGenerated(trait) {
		return false
	}
	// Going by names lets an impl count whatever its cfg, its arguments and its bounds.
	mayServe := func(block core.Symbol) bool {
		name := block.Node().Child(role.Base).LastName().Name()
		return block.Kind() == tree.Impl && name != 0 && r.mayStandFor(name, []tree.Name{trait.Name()}, maxAliases)
	}
	isForAny := func(block core.Symbol) bool {
		self := r.implOf(block).self
		return self == nil || isAbstract(self) || self.Symbol.Name() == t.Symbol.Name()
	}
	unnamed := core.Keep(r.catalog().bySelf[0], mayServe)
	isDerived := slices.ContainsFunc(everyDirective(t.Symbol.Node()), func(directive tree.Node) bool {
		isTrait := func(derived tree.Node) bool { return derived.LastName().Name() == trait.Name() }
		return slices.ContainsFunc(slices.Collect(directive.All(role.Argument)), isTrait)
	})
	if isDerived || slices.ContainsFunc(r.catalog().bySelf[t.Symbol.Name()], mayServe) ||
		slices.ContainsFunc(unnamed, func(block core.Symbol) bool { return !block.IsOutside() && isForAny(block) }) {
		return false
	}
	if from.Kind() == tree.Field || from.Kind() == tree.EnumMember {
		from = selfOwner(from)
	}
	r.infer(from, func(b *body) { lacks = b.hasKnownImpls(t) })
	return lacks
}
