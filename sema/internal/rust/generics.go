package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// implicitParameters counts the Self that comes before a trait's written parameters.
func implicitParameters(owner core.Symbol) int {
	if owner.Kind() == tree.Trait {
		return 1
	}
	return 0
}

func genericCount(owner core.Symbol) int {
	return implicitParameters(owner) + owner.Node().Count(role.TypeParam)
}

// parameterAt returns the written generic parameter of owner at a position.
func parameterAt(owner core.Symbol, position int) *core.Type {
	return core.ParameterType(owner, implicitParameters(owner)+position)
}

func ownParameters(owner core.Symbol) []*core.Type {
	params := make([]*core.Type, genericCount(owner))
	for i := range params {
		params[i] = core.ParameterType(owner, i)
	}
	return params
}

func genericNamed(owner core.Symbol, name tree.Name, ns namespace) binding {
	position := 0
	for param := range owner.Node().All(role.TypeParam) {
		position++
		if param.Name() == name && param.Modifiers().Has(mod.Const) == (ns == values) {
			return binding{symbol: owner, generic: position}
		}
	}
	return binding{}
}

func genericNode(owner tree.Node, position int) tree.Node {
	return slices.Collect(owner.All(role.TypeParam))[position]
}

// boundsOn returns the paths of the traits that owner demands of the parameter called name, or gives to Self.
func boundsOn(owner core.Symbol, name tree.Name) (bounds []tree.Node) {
	for child := range owner.Node().Children() {
		switch {
		case child.Role() == role.Base && owner.Kind() == tree.Impl && name == words.selfType:
			bounds = append(bounds, child)
		case child.Kind() == tree.TypeParam && child.Name() == name,
			child.Kind() == tree.Constraint && child.Child(role.Type).Name() == name:
			bounds = slices.AppendSeq(bounds, child.All(role.Constraint))
		}
	}
	return bounds
}

// ancestorsOf returns a trait and all that it inherits from, nearest first.
func (r *rules) ancestorsOf(trait core.Symbol) []core.Symbol {
	if trait.Kind() != tree.Trait {
		return nil
	}
	return r.ancestors.Get(r.Resolver, trait, func() []core.Symbol {
		all := []core.Symbol{trait}
		for i := 0; i < len(all); i++ {
			bases := slices.Collect(all[i].Node().All(role.Base))
			for _, base := range append(bases, boundsOn(all[i], words.selfType)...) {
				if super := r.path(base, types).item(); super.Kind() == tree.Trait && !slices.Contains(all, super) {
					all = append(all, super)
				}
			}
		}
		return all
	})
}

// associatedIn returns the associated type that a trait declares or inherits.
func (r *rules) associatedIn(trait core.Symbol, name tree.Name) core.Symbol {
	for _, owner := range r.ancestorsOf(trait) {
		for _, member := range owner.Declared(name) {
			if member.Kind() == tree.Alias {
				return member
			}
		}
	}
	return core.Symbol{}
}

// predicatesOf returns what a declaration demands of its parameters. For a trait that includes
// its supertraits, and for an associated type its bounds.
func (r *rules) predicatesOf(owner core.Symbol) []*core.Type {
	return r.predicates.Get(r.Resolver, owner, func() (predicates []*core.Type) {
		l, n, position := r.lower(), owner.Node(), 0
		for param := range n.All(role.TypeParam) {
			predicates = append(predicates, l.bounds(param, role.Constraint, parameterAt(owner, position))...)
			position++
		}
		for clause := range n.All(role.Constraint) {
			if clause.Kind() == tree.Constraint {
				predicates = append(predicates, l.bounds(clause, role.Constraint, l.typ(clause.Child(role.Type)))...)
			}
		}
		switch {
		case owner.Kind() == tree.Trait:
			predicates = append(predicates, l.bounds(n, role.Base, core.ParameterType(owner, 0))...)
		case owner.Kind() == tree.Alias && owner.Parent().Kind() == tree.Trait:
			subject := projectionOf(owner, ownParameters(owner.Parent())...)
			predicates = append(predicates, l.bounds(n, role.Constraint, subject)...)
		}
		return core.Keep(predicates, func(p *core.Type) bool { return p != nil && !isMarker(p) })
	})
}

func isMarker(predicate *core.Type) bool {
	return predicate.Is(core.Named) && predicate.Symbol.IsBuiltIn() && markerTraits[predicate.Symbol.Name()]
}

// maxImplied ends the growth of supertraits that mention themselves.
const maxImplied = 200

// elaborate adds what predicates imply through supertraits.
func (r *rules) elaborate(predicates []*core.Type) []*core.Type {
	all := slices.Clip(predicates)
	for i := 0; i < len(all) && len(all) < maxImplied; i++ {
		if !all[i].Is(core.Named) {
			continue
		}
		for _, demanded := range r.predicatesOf(all[i].Symbol) {
			subject := subjectOf(demanded)
			if !subject.Is(projection) && (!subject.Is(core.Parameter) || subject.Index != 0) {
				continue
			}
			implied := demanded.Within(all[i])
			if implied != nil && !slices.ContainsFunc(all, func(known *core.Type) bool { return core.Equal(known, implied) }) {
				all = append(all, implied)
			}
		}
	}
	return all
}

// signature is the type of a function, or of the constructor of a tuple struct or variant.
type signature struct {
	params   []*core.Type // the receiver first
	result   *core.Type
	isMethod bool
	wrappers []head // what stands around Self in the receiver, outermost first: &, Box, Pin<&mut>
}

func (r *rules) signatureOf(s core.Symbol) *signature {
	return r.signatures.get(r.Resolver, s, func() *signature { return r.lowerSignature(s) })
}

func (r *rules) lowerSignature(s core.Symbol) *signature {
	l, n := r.lower(), s.Node()
	lowered := &signature{params: l.paramTypes(n)}
	switch {
	case s.Kind() == tree.Struct:
		lowered.result = l.selfType(s)
	case s.Kind() == tree.EnumMember:
		lowered.result = l.selfType(s.Parent())
	case isAsync(s):
		lowered.result = r.futureOf(l.resultOf(n))
	default:
		lowered.result = l.resultOf(n)
	}
	if receiver := n.Child(role.Param); receiver.Modifiers().Has(mod.This) {
		lowered.addReceiver(receiver, l.selfType(selfOwner(s)))
	}
	return lowered
}

func (s *signature) addReceiver(receiver tree.Node, self *core.Type) {
	s.isMethod = true
	switch modifiers := receiver.Modifiers(); {
	case receiver.Child(role.Type).Exists():
		for t := s.params[0]; t != nil && !core.Equal(t, self); t = t.Arg(0) {
			s.wrappers = append(s.wrappers, headOf(t))
		}
	case modifiers.Has(mod.Ref):
		s.params[0] = referenceTo(self, modifiers&mod.Mutable)
		s.wrappers = []head{headOf(referenceTo(nil, modifiers&mod.Mutable))}
	default:
		s.params[0] = self
	}
}

func (r *rules) futureOf(output *core.Type) *core.Type {
	return core.TypeOf(opaque, core.NamedType(r.model().future, nil),
		core.TypeOf(equality, projectionOf(r.model().futureOutput, nil), output))
}
