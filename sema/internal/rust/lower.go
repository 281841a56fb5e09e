package rust

import (
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// lowering turns written types into types. It selects no impl: associated types stay projections.
type lowering struct {
	*rules
	body  *body // if not nil, what is left out becomes one of its variables
	depth int   // of bounds and defaults that were read on the way, which may mention one another
}

const maxLoweringDepth = 4

func (r *rules) lower() lowering { return lowering{rules: r} }

func (l lowering) deeper() lowering { return lowering{rules: l.rules, depth: l.depth + 1} }

func (l lowering) hole() *core.Type {
	if l.body == nil {
		return nil
	}
	return l.body.fresh(anyType)
}

func (l lowering) typ(n tree.Node) *core.Type {
	if l.depth > maxLoweringDepth {
		return nil
	}
	switch n.Kind() {
	case tree.Keyword:
		return l.keyword(n)
	case tree.Literal:
		return constantOf(n)
	case tree.Ident, tree.Member, tree.Generic:
		return l.named(n, false)
	case tree.ReferenceType:
		return referenceTo(l.typ(n.First()), mutabilityOf(n))
	case tree.PointerType:
		return core.TypeOf(core.Pointer, l.typ(n.First())).WithModifiers(mutabilityOf(n))
	case tree.ArrayType:
		if n.Child(role.Value).Exists() {
			return arrayOf(l.typ(n.First()))
		}
		return sliceOf(l.typ(n.First()))
	case tree.Paren:
		return l.typ(n.First())
	case tree.MacroCall:
		return l.typ(n.Child(role.Members).First())
	case tree.Tuple:
		var parts []*core.Type
		for part := range n.Children() {
			parts = append(parts, l.typ(part))
		}
		return core.TypeOf(core.Tuple, parts...)
	case tree.FunctionType:
		return core.TypeOf(core.Function, append(l.paramTypes(n), l.resultOf(n))...)
	case tree.OtherType:
		if n.Name() == words.dyn {
			return core.TypeOf(object, l.bounds(n, role.Constraint, nil)...)
		}
		return core.TypeOf(opaque, l.bounds(n, role.Constraint, nil)...)
	}
	return nil
}

// valueType lowers a type that starts a path in an expression, where its arguments may be left out.
func (l lowering) valueType(n tree.Node) *core.Type {
	switch n.Kind() {
	case tree.Ident, tree.Member, tree.Generic:
		return l.named(n, true)
	case tree.Cast:
		return l.typ(n.First())
	}
	return l.typ(n)
}

func (l lowering) paramTypes(routine tree.Node) (params []*core.Type) {
	for param := range routine.All(role.Param) {
		params = append(params, l.typ(param.Child(role.Type)))
	}
	return params
}

// fieldsIn returns the fields of a struct or variant, or of all variants of an enum, named or not.
func fieldsIn(declaration tree.Node) (fields []tree.Node) {
	declaration.Walk(func(n tree.Node) bool {
		if n.Kind() == tree.Field || n.Kind() == tree.Param {
			fields = append(fields, n)
		}
		return n.Kind() == tree.Inactive || n.Kind() == tree.EnumMember || n.Role() == role.Members
	})
	return fields
}

func (r *rules) fieldTypes(s core.Symbol) (types []*core.Type) {
	for _, field := range fieldsIn(s.Node()) {
		types = append(types, r.lower().typ(field.Child(role.Type)))
	}
	return types
}

func (l lowering) resultOf(routine tree.Node) *core.Type {
	if written := routine.Child(role.Type); written.Exists() {
		return l.typ(written)
	}
	return unitType
}

func (l lowering) keyword(n tree.Node) *core.Type {
	switch n.Name() {
	case words.wildcard:
		return l.hole()
	case words.selfType:
		return l.selfType(selfOwner(l.Enclosing(n)))
	}
	if n.Text() == "true" || n.Text() == "false" {
		return constantOf(n)
	}
	// A declared type hides a primitive one, which the parser cannot know.
	isType := func(s core.Symbol) bool { return s.Kind().IsType() }
	if slices.ContainsFunc(l.Named(tree.Rust, n.Name()), isType) && isType(l.lexical(n, n.Name(), types).symbol) {
		return nil
	}
	return primitives[n.Name()]
}

// constantOf returns the const argument that a literal gives, unless it can be spelled in other ways.
func constantOf(literal tree.Node) *core.Type {
	text := literal.Text()
	if literal.Kind() == tree.Literal {
		digits := strings.ReplaceAll(text[:strings.IndexAny(text+"u", "iu")], "_", "")
		value, err := strconv.ParseUint(digits, 10, 64)
		if err != nil {
			return nil
		}
		text = strconv.FormatUint(value, 10)
	}
	return core.NewType(core.Type{Form: constant, Name: nameOf(text)})
}

func (l lowering) selfType(owner core.Symbol) *core.Type {
	switch owner.Kind() {
	case tree.NoKind:
		return nil
	case tree.Impl:
		return l.selfTypes.Get(l.Resolver, owner, func() *core.Type {
			return l.lower().typ(owner.Node().Child(role.Qualifier))
		})
	case tree.Trait:
		return core.ParameterType(owner, 0)
	}
	return core.NamedType(owner, ownParameters(owner)...)
}

func (l lowering) named(n tree.Node, inferred bool) *core.Type {
	found := l.path(n, types)
	s, bare := found.item(), withoutArguments(n)
	switch {
	case found.generic != 0:
		return parameterAt(found.symbol, found.generic-1)
	case isPrimitive(bare.Name()) && !s.Kind().IsType():
		return primitives[bare.Name()]
	case found.doubt == relativeToType && bare.Kind() == tree.Member:
		return core.Deeper(l.Resolver, func() *core.Type { return l.associated(bare) })
	case found.built.Exists():
		return l.builderOf(core.NamedType(found.built, make([]*core.Type, genericCount(found.built))...))
	case found.outside != 0:
		return l.outside(found.outside, n)
	case !found.exists() && found.doubt == core.External:
		return l.outside(bare.Name(), n)
	case s.Kind() == tree.Trait:
		return core.TypeOf(object, l.bound(nil, n, nil)...)
	case !s.Kind().IsType():
		return nil
	}
	var args []*core.Type
	if inferred {
		args = l.inferredArguments(s, n)
	} else {
		args = l.arguments(s, n, nil)
	}
	if s.Kind() == tree.Alias && s.InLibrary() && hasTwin(s) {
		// We do not know which of a library's features are on.
		return nil
	}
	if s.Kind() == tree.Alias {
		return l.declaredType(s).Substitute(s, args)
	}
	return core.NamedType(s, args...)
}

// outside takes another crate's Result for an alias of the standard one, as it is by convention.
func (l lowering) outside(name tree.Name, n tree.Node) *core.Type {
	var args []*core.Type
	for argument := range n.All(role.Argument) {
		args = append(args, l.typ(argument))
	}
	if name == words.result && len(args) > 0 {
		return core.NamedType(l.model().result, append(args, outsideType)[:2]...)
	}
	if isPrimitive(name) {
		return primitives[name]
	}
	return core.NewType(core.Type{Form: core.Outside, Name: name, Args: args})
}

// arguments returns the generic arguments that a path gives to owner, after those in args.
func (l lowering) arguments(owner core.Symbol, path tree.Node, args []*core.Type) []*core.Type {
	given := len(args)
	if path.Kind() == tree.Generic {
		for argument := range path.All(role.Argument) {
			if argument.Kind() != tree.Labeled {
				args = append(args, l.typ(argument))
			}
		}
	}
	count := given
	for param := range owner.Node().All(role.TypeParam) {
		count++
		if count <= len(args) {
			continue
		}
		if fallback := param.Child(role.Value); fallback.Exists() {
			args = append(args, l.deeper().typ(fallback).Substitute(owner, args))
		} else {
			args = append(args, l.hole())
		}
	}
	return args[:count]
}

// inferredArguments is arguments for a path in an expression or pattern. If that has none, no default applies.
func (l lowering) inferredArguments(owner core.Symbol, path tree.Node) (args []*core.Type) {
	if path.Kind() == tree.Generic {
		return l.arguments(owner, path, nil)
	}
	for range genericCount(owner) {
		args = append(args, l.hole())
	}
	return args
}

// declaredType returns the type of a field, constant or static, or what an alias stands for.
func (r *rules) declaredType(s core.Symbol) *core.Type {
	return r.declaredTypes.Get(r.Resolver, s, func() *core.Type { return r.lower().typ(s.Node().Child(role.Type)) })
}

// traitRef lowers the path of a trait to the predicate that subject implements it, without its bindings.
func (l lowering) traitRef(path tree.Node, subject *core.Type) *core.Type {
	found := l.path(path, types)
	switch trait := found.item(); {
	case trait.Kind() == tree.Trait:
		return core.NamedType(trait, l.arguments(trait, path, []*core.Type{subject})...)
	case found.symbol.Exists() || !path.LastName().Exists():
		return nil
	}
	// What an outside trait is given is kept in written order: its values may be got from the subject.
	args := []*core.Type{subject}
	for argument := range path.All(role.Argument) {
		if argument.Kind() == tree.Labeled {
			argument = argument.Child(role.Type)
		}
		args = append(args, l.typ(argument))
	}
	return core.NewType(core.Type{Form: core.Outside, Name: path.LastName().Name(), Args: args})
}

// bounds lowers the children of holder that play a role to predicates about subject.
func (l lowering) bounds(holder tree.Node, as role.Role, subject *core.Type) (predicates []*core.Type) {
	for bound := range holder.All(as) {
		if bound.Kind() != tree.Unary && bound.Kind() != tree.Constraint {
			predicates = l.bound(predicates, bound, subject)
		}
	}
	return predicates
}

func (l lowering) bound(predicates []*core.Type, path tree.Node, subject *core.Type) []*core.Type {
	trait := l.traitRef(path, subject)
	if trait == nil {
		return predicates
	}
	predicates = append(predicates, trait)
	bind := func(name tree.Name, value *core.Type) {
		if associated := l.projectionIn(trait, name); associated != nil {
			predicates = append(predicates, core.TypeOf(equality, associated, value))
		}
	}
	if path.Kind() == tree.Generic && path.Op() == token.LParen {
		bind(words.output, l.resultOf(path))
	}
	for argument := range path.All(role.Argument) {
		if argument.Kind() != tree.Labeled {
			continue
		}
		name := argument.Child(role.Label).LastName().Name()
		if value := argument.Child(role.Type); value.Exists() {
			bind(name, l.typ(value))
		} else {
			bind(name, core.TypeOf(opaque, l.bounds(argument, role.Constraint, nil)...))
		}
	}
	return predicates
}

// projectionIn finds an associated type in a trait or its supertraits.
func (l lowering) projectionIn(trait *core.Type, name tree.Name) *core.Type {
	if !trait.Is(core.Named) {
		return nil
	}
	associated := l.associatedIn(trait.Symbol, name)
	switch owner := associated.Parent(); {
	case !associated.Exists():
		return nil
	case owner == trait.Symbol:
		return projectionOf(associated, trait.Args...)
	case genericCount(owner) == 1:
		return projectionOf(associated, trait.Arg(0))
	}
	for base := range trait.Symbol.Node().All(role.Base) {
		if l.depth <= maxLoweringDepth && l.associatedIn(l.path(base, types).item(), name) == associated {
			super := l.deeper().traitRef(base, core.ParameterType(trait.Symbol, 0))
			return l.deeper().projectionIn(super.Within(trait), name)
		}
	}
	return nil
}

// associated lowers a path that ends in an associated type: T::Item, Self::Item or <T as Trait>::Item.
func (l lowering) associated(path tree.Node) *core.Type {
	prefix, name := path.Child(role.Receiver), path.Child(role.Member).Name()
	if prefix.Kind() == tree.Cast {
		if trait := prefix.Child(role.Type); trait.Exists() {
			return l.projectionIn(l.traitRef(trait, l.typ(prefix.First())), name)
		}
		prefix = prefix.First()
	}
	if prefix.Kind() != tree.Ident && prefix.Kind() != tree.Keyword {
		return nil
	}
	subject := l.typ(prefix)
	for owner := l.Enclosing(path); owner.Exists() && !isModule(owner); owner = owner.Parent() {
		for _, bound := range boundsOn(owner, prefix.Name()) {
			associated := l.associatedIn(l.path(bound, types).item(), name)
			if associated.Exists() && genericCount(associated.Parent()) == 1 {
				return projectionOf(associated, subject)
			}
			if associated.Exists() {
				return l.projectionIn(l.deeper().traitRef(bound, subject), name)
			}
		}
		if owner.Kind() == tree.Trait && prefix.Name() == words.selfType {
			return l.projectionIn(core.NamedType(owner, ownParameters(owner)...), name)
		}
	}
	if own := l.ownAssociatedType(path); own.Exists() {
		return l.declaredType(own)
	}
	return nil
}
