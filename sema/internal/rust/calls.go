package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// pathValue returns the type of the variable, constant, function or constructor that a path names.
func (b *body) pathValue(n tree.Node) *core.Type {
	if n.Kind() == tree.Ident {
		if local := b.localNamed(n); local.Exists() {
			return b.bindings[local.Index()]
		}
	}
	found, bare := b.path(n, values), withoutArguments(n)
	switch s := found.item(); {
	case found.generic != 0:
		return b.written(genericNode(found.symbol.Node(), found.generic-1).Child(role.Type))
	case s.Kind() == tree.EnumMember:
		if _, enum := b.lowerHere().constructed(n); enum != nil {
			return b.valueOf(s, instanceOf(enum.Symbol, enum.Args), n)
		}
	case s.Exists():
		return b.valueOf(s, &instance{}, n)
	case found.doubt == relativeToType && bare.Kind() == tree.Member:
		return b.associatedValue(n, bare.Child(role.Receiver), bare.Child(role.Member))
	}
	return nil
}

// associatedValue reads Type::name, Trait::name and <Type as Trait>::name.
func (b *body) associatedValue(n, prefix, name tree.Node) *core.Type {
	if trait := b.traitBefore(prefix); trait.Is(core.Named) {
		b.record(prefix, trait.Arg(0), isWritten)
		b.useMember(name, trait.Arg(0))
		return b.traitValue(n, trait, name)
	}
	t := b.lowerHere().valueType(prefix)
	b.record(prefix, t, isWritten)
	t = b.known(b.instantiate(t, nil))
	b.useMember(name, t)
	if variant := b.variantNamed(t, name.Name()); variant.Exists() {
		b.note(name, core.Found(variant).Doubting(b.doubtOf(variant)))
		return b.valueOf(variant, instanceOf(t.Symbol, t.Args), n)
	}
	found := b.findAssociated(t, name.Name())
	if builder := b.builderOf(t); builder != nil && name.Name() == words.builder && !found.member.Exists() {
		b.note(name, core.Unresolved(core.External))
		return core.TypeOf(core.Function, builder)
	}
	return b.valueOf(found.member, b.instanceFor(found, name), n)
}

// traitBefore returns the trait that the prefix of a path names, if it does.
func (b *body) traitBefore(prefix tree.Node) *core.Type {
	if prefix.Kind() == tree.Cast && prefix.Child(role.Type).Exists() {
		return b.instantiate(b.lowerHere().traitRef(prefix.Child(role.Type), b.lowerHere().typ(prefix.First())), nil)
	}
	switch trait := b.container(prefix).item(); {
	case trait.Kind() != tree.Trait:
		return nil
	case prefix.Kind() != tree.Generic:
		return core.NamedType(trait, b.freshList(genericCount(trait))...)
	}
	return b.instantiate(b.lowerHere().traitRef(prefix, b.fresh(anyType)), nil)
}

func (b *body) traitValue(n tree.Node, trait *core.Type, name tree.Node) *core.Type {
	for _, implied := range b.elaborate([]*core.Type{trait}) {
		if member := memberOf(implied.Symbol, name.Name(), values); member.Exists() {
			b.useTraitItem(candidate{member: member}, name, implied)
			return b.valueOf(member, instanceOf(implied.Symbol, implied.Args), n)
		}
	}
	found := b.findAssociated(core.TypeOf(object, withSubject(trait, nil)), name.Name())
	return b.valueOf(found.member, b.instanceFor(found, name), n)
}

// valueOf returns the type of an item at one use. The path there may give its generic arguments.
func (b *body) valueOf(s core.Symbol, in *instance, path tree.Node) *core.Type {
	if in == nil {
		return nil
	}
	switch s.Kind() {
	case tree.Constant:
		if flags := s.Parent(); flags.Kind() == tree.Struct {
			return core.NamedType(flags)
		}
		return b.instantiate(b.declaredType(s), in)
	case tree.Variable:
		return b.staticValue(s)
	case tree.Struct, tree.Function, tree.Method:
		if in.outer != s {
			in.inner, in.innerArgs = s, b.genericArguments(s, path)
		}
		b.requireAll(s, in)
		if b.guesses != nil && s.Kind().IsRoutine() && !s.IsOutside() {
			b.instances = append(b.instances, instanceUse{path, s, in})
		}
	}
	declared := b.signatureOf(s)
	if !s.Kind().IsRoutine() && s.Node().Op() != token.LParen {
		return b.instantiate(declared.result, in)
	}
	parts := make([]*core.Type, len(declared.params)+1)
	for i, param := range declared.params {
		parts[i] = b.instantiate(b.open(b.substituteWithin(param, in)), in)
	}
	parts[len(declared.params)] = b.instantiate(declared.result, in)
	// A signature is taken apart at once, so the limit on the size of types is not for it.
	if function := core.TypeOf(core.Function, parts...); function != nil {
		return function
	}
	return &core.Type{Form: core.Function, Args: parts}
}

// substituteWithin instantiates the impl Trait types that a parameter declares, and leaves the rest.
func (b *body) substituteWithin(param *core.Type, in *instance) *core.Type {
	switch {
	case param == nil || len(param.Args) == 0 || param.Is(object):
		return param
	case param.Is(opaque):
		return b.instantiate(param, in)
	}
	return mapArgs(param, func(arg *core.Type) *core.Type { return b.substituteWithin(arg, in) })
}

func (b *body) genericArguments(s core.Symbol, path tree.Node) []*core.Type {
	if path.Kind() != tree.Generic {
		return b.freshList(genericCount(s))
	}
	args := b.lowerHere().arguments(s, path, nil)
	for i, arg := range args {
		args[i] = b.instantiate(arg, nil)
	}
	return args
}

// staticValue knows the types that thread_local! and lazy_static! give to what they declare.
func (b *body) staticValue(s core.Symbol) *core.Type {
	t, n := b.instantiate(b.declaredType(s), nil), s.Node()
	if s.Decl().InBody {
		// An outline has no macro call around it.
		n = b.DetailNode(s)
	}
	switch {
	case s.Has(mod.Ref):
		return b.stdType("LazyLock", t, nil)
	case keyOf(n.Ancestor(tree.MacroCall)) == words.threadLocal:
		return b.stdType("LocalKey", t)
	case unknownMacroAround(s).Exists():
		return nil
	}
	return t
}

func (b *body) methodCall(n tree.Node, receiver, expected *core.Type) *core.Type {
	name := withoutArguments(n.First()).Child(role.Member)
	b.useMember(name, receiver)
	if result := b.builderStep(receiver, name); result != nil {
		b.note(name, core.Unresolved(core.External))
		return b.apply(n, nil, result, nil)
	}
	found := b.findMethod(receiver, name.Name())
	if !found.member.Exists() {
		if projection := b.projected(receiver, name.Name()); projection != nil {
			b.note(name, core.Unresolved(core.External))
			return projection
		}
	}
	method := b.valueOf(found.member, b.instanceFor(found, name), n.First())
	if method == nil {
		return b.apply(n, nil, nil, nil)
	}
	if found.member.IsBuiltIn() {
		b.implyDelegate(name, method)
	}
	return b.apply(n, method.Args[1:len(method.Args)-1], method.Result(), expected)
}

func (b *body) call(n tree.Node, callee, expected *core.Type) *core.Type {
	for step := range b.autoderef(callee) {
		if step.Is(core.Function) {
			return b.apply(n, step.Args[:len(step.Args)-1], step.Result(), expected)
		}
		if isAbstract(step) && !isVariable(step) {
			params := b.freshList(n.Count(role.Argument))
			return b.apply(n, params, b.project(b.std.fnOutput, step, core.TypeOf(core.Tuple, params...)), nil)
		}
	}
	return b.apply(n, nil, nil, nil)
}

// apply checks the arguments of a call and returns its result. Closures come last, when most is known about them.
func (b *body) apply(call tree.Node, params []*core.Type, result, expected *core.Type) *core.Type {
	b.expect(result, expected)
	// In a call that is being edited, an argument may stand in the place of another, and must pick no impl.
	if call.Count(role.Argument) != len(params) {
		params = nil
	}
	for _, closures := range [...]bool{false, true} {
		position := 0
		for argument := range call.Children() {
			if argument.Kind() == tree.Inactive && closures {
				b.inactiveCode(argument)
			}
			if argument.Role() != role.Argument {
				continue
			}
			var param *core.Type
			if position < len(params) {
				param = params[position]
			}
			position++
			if (argument.Kind() == tree.Lambda) == closures {
				b.argument(argument, param)
			}
		}
	}
	return result
}

// argument is check for a place whose type may be unknown, rather than free.
func (b *body) argument(n tree.Node, param *core.Type) {
	if b.shallow(param) != nil {
		b.check(n, param)
	} else if t := b.expr(n, nil); n.Kind() == tree.Call {
		// What it is converted to is not known, so a later use must not decide it.
		t = b.shallow(t)
		if isVariable(t) && b.isOpen(b.known(t)) {
			b.forget(t)
		}
	}
}

// expect lets the type that is expected of a result guide the arguments.
// Where a pointer to dyn is expected, what it points to merely has the same bounds.
func (b *body) expect(result, expected *core.Type) {
	result, expected = b.shallow(result), b.shallow(expected)
	if !result.Is(core.Named) || b.isOpen(expected) || headOf(result) != headOf(expected) {
		return
	}
	switch pointee := b.shallow(expected.Arg(0)); {
	case pointee.Is(object):
		b.requireBounds(pointee, result.Arg(0))
	case pointee.Is(core.Array) && pointee.Index == 0:
	case !b.hasUnknown(expected) && !b.holdsObject(expected):
		b.equate(result, expected)
	default:
		for i, arg := range expected.Args {
			if !b.hasUnknown(arg) && (result.Names(b.std.option) || result.Names(b.std.result)) {
				b.equate(result.Arg(i), arg)
			}
		}
	}
}

func (b *body) holdsObject(t *core.Type) bool {
	for t = b.shallow(t); t != nil && !t.Is(object); {
		t = b.shallow(t.Arg(0))
	}
	return t != nil
}

// closure takes the types of its parameters from the bounds on the type that is expected.
func (b *body) closure(n tree.Node, expected *core.Type) *core.Type {
	var parts []*core.Type
	for param := range n.All(role.Param) {
		parts = append(parts, b.annotated(param))
	}
	result := b.annotated(n)
	returned := result
	if n.Modifiers().Has(mod.Async) {
		returned = b.futureOf(result)
	}
	t := core.TypeOf(core.Function, append(parts, returned)...)
	if expected.Is(object) {
		b.requireBounds(expected, t)
	} else if expected != nil {
		b.equate(t, expected)
	}
	b.settle()
	position := 0
	for param := range n.All(role.Param) {
		if expected == nil {
			b.forget(parts[position])
		}
		b.param(param, parts[position])
		position++
	}
	b.returning(result, func() *core.Type { return b.expr(n.Child(role.Body), result) })
	return t
}

func (b *body) annotated(n tree.Node) *core.Type {
	if written := n.Child(role.Type); written.Exists() {
		return b.written(written)
	}
	return b.fresh(anyType)
}

// returning reads code that has a result of its own to return, and gives that back.
func (b *body) returning(result *core.Type, read func() *core.Type) *core.Type {
	returns, loops := b.returns, b.loops
	b.returns, b.loops = result, nil
	b.coerce(read(), result)
	b.returns, b.loops = returns, loops
	return result
}
