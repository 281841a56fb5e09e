package cpp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// value is what is known of an expression.
type value struct {
	t      *core.Type // never a reference
	lvalue bool
	zero   bool // a literal that is a null pointer too
}

// resultValue returns the value of a call or cast that is declared to give t.
func resultValue(t *core.Type) value {
	switch {
	case t.Is(illFormed.Form):
		return value{}
	case t.Is(core.Builtin) || t.Is(core.Pointer) || isEnum(t):
		// Only a class keeps its qualifiers in a prvalue ([expr.type]).
		return value{t: t.WithModifiers(0)}
	}
	return value{t: withoutReference(t), lvalue: t.Is(core.Reference) && !isRValueReference(t)}
}

// declared returns what decltype gives for an expression that is no name ([dcl.type.decltype]).
func (v value) declared() *core.Type {
	if v.lvalue {
		return referenceTo(v.t, false)
	}
	return v.t
}

func (r *rules) valueOf(n tree.Node) value {
	return r.values.Get(r.Resolver, n, func() value { return r.evaluate(n) })
}

func (r *rules) evaluate(n tree.Node) value {
	switch n.Kind() {
	case tree.Ident, tree.Member, tree.Generic:
		return r.namedValue(n)
	case tree.Literal:
		return r.literal(n)
	case tree.Keyword:
		return r.keywordValue(n)
	case tree.Paren:
		return r.valueOf(n.First())
	case tree.Call:
		return r.callValue(n)
	case tree.Cast:
		return resultValue(r.typeOf(n.Child(role.Type)))
	case tree.New:
		if t := r.typeOf(n.Child(role.Type)); t.Is(core.Array) {
			return value{t: decay(t)}
		}
		return value{t: pointerTo(r.typeOf(n.Child(role.Type)))}
	case tree.Index:
		whole := r.valueOf(n.First())
		if whole.t.Is(core.Array) {
			return value{t: whole.t.Arg(0), lvalue: whole.lvalue}
		}
		return r.element(nameSubscript, whole, r.argumentsOf(n)...)
	case tree.Unary, tree.Postfix:
		return r.unary(n)
	case tree.Binary, tree.Assign:
		return r.binary(n)
	case tree.Conditional:
		return r.conditional(n)
	case tree.Lambda:
		return value{t: core.TypeOf(closureForm, core.TypeOf(core.Function, append(r.parameterTypes(n), r.returned(n))...))}
	case tree.Initializer:
		return r.braces(n)
	case tree.Spread:
		return value{t: core.TypeOf(expansionForm, placeholder)}
	case tree.Throw:
		return value{t: voidType}
	case tree.Expression:
		return value{t: wordOperators[n.Text()]}
	}
	return value{}
}

var wordOperators = map[string]*core.Type{
	"sizeof": sizeType, "alignof": sizeType, "noexcept": boolType, "requires": boolType, "delete": voidType,
}

func (r *rules) braces(list tree.Node) value {
	const longest = 32
	var elements []*core.Type
	for element := range list.All(role.Argument) {
		if len(elements) == longest {
			break
		}
		elements = append(elements, r.valueOf(element).t)
	}
	return value{t: core.TypeOf(bracesForm, elements...)}
}

func (r *rules) namedValue(n tree.Node) value {
	name := n.LastName()
	found := r.bindingOf(name)
	s := found.first()
	switch {
	case found.doubt == core.Dependent:
		return value{t: placeholder}
	case found.namesType(), found.doubt != core.NoDoubt:
		return value{}
	case isRoutine(s) && !r.isVariable(s):
		return r.functionValue(found)
	case s.IsOutside() && name.Text() == "NULL":
		return value{t: builtin("long"), zero: true}
	}
	v := value{t: withoutReference(r.variableType(found))}
	if found.local.Exists() {
		r.assumeLocalBuild(found.local, name)
		v.t = qualify(v.t, qualifiersOfCopy(n, func(lambda tree.Node) bool { return copiesLocal(lambda, found.local) }))
	}
	v.lvalue = s.Kind() != tree.EnumMember && found.local.Kind() != tree.TypeParam
	if s.Kind() == tree.Field && !s.Has(mod.Static) && !r.variableType(found).Is(core.Reference) {
		object := r.objectFor(name)
		v.lvalue = object.lvalue || object.t == nil
		v.t = asFieldOf(object.t, s, v.t)
	}
	return v
}

// asFieldOf gives the type of a field the qualifiers of its object ([expr.ref]).
func asFieldOf(object *core.Type, field core.Symbol, t *core.Type) *core.Type {
	if field.Has(mod.Mutable) {
		return t
	}
	return qualify(t, qualifiersOf(object))
}

// isVariable reports whether what was parsed as the function "T f(a);" is a variable, because a is a value.
func (r *rules) isVariable(s core.Symbol) bool {
	return s.Node().Is(cpptree.Guessed) && r.isTypedByValue(s.Node().Child(role.Param))
}

func (r *rules) functionValue(found binding) value {
	overloads := r.overloadsIn(nil, found)
	if len(overloads) != 1 || len(r.templateParameters(overloads[0].Symbol)) > 0 {
		return value{}
	}
	o := overloads[0]
	signature := core.TypeOf(core.Function, append(r.parameterTypes(o.Node()), r.resultOf(o.Symbol))...)
	return value{t: r.substitute(signature, o.in), lvalue: true}
}

// objectFor returns the object on which the member called name is used: what stands before the dot, or *this.
func (r *rules) objectFor(name tree.Node) value {
	if isAccessed(name) {
		return r.objectOf(name.Parent())
	}
	return r.thisObject(name)
}

func (r *rules) objectOf(access tree.Node) value {
	written := access.Child(role.Receiver)
	receiver := r.valueOf(written)
	if access.Op() != token.Arrow {
		return receiver
	}
	t := r.arrowTarget(receiver)
	if t == nil {
		if pointee := r.originOf(written).pointee; r.leadsTo(pointee, access.LastName()) {
			t = pointee
		}
	}
	return value{t: t, lvalue: true}
}

// leadsTo reports whether a class has a member, or may have it from outside.
func (r *rules) leadsTo(class *core.Type, member tree.Node) bool {
	found := r.memberNamed(class, member.Name())
	return isClassType(class) && (found.exists() || found.doubt == core.External)
}

func (r *rules) thisObject(at tree.Node) value {
	member := r.Enclosing(at)
	class := member
	if !isClass(class.Kind()) {
		class = r.Owner(member)
	}
	if !isClass(class.Kind()) {
		return value{}
	}
	v := value{t: qualify(r.self(class), qualifiersOfCopy(at, copiesThis)), lvalue: true}
	if isRoutine(member) {
		v.t = qualify(v.t, member.Decl().Modifiers&qualifiers)
	}
	return v
}

func (r *rules) keywordValue(n tree.Node) value {
	switch n.Text() {
	case "this":
		return value{t: pointerTo(r.thisObject(n).t)}
	case "true", "false":
		return value{t: boolType}
	case "nullptr", "__null":
		return value{t: nullType}
	}
	return value{}
}

func (r *rules) conditional(n tree.Node) value {
	a, b := r.valueOf(n.Child(role.Then)), r.valueOf(n.Child(role.Else))
	if r.same(a.t.WithModifiers(0), b.t.WithModifiers(0)) == core.Yes && !a.t.Is(core.Array) {
		return value{t: qualify(a.t, b.t.Modifiers), lvalue: a.lvalue && b.lvalue}
	}
	x, y := decay(a.t), decay(b.t)
	switch {
	case isVoid(x):
		return b
	case isVoid(y):
		return a
	case r.promoted(x) != nil && r.promoted(y) != nil:
		return value{t: r.common(x, y)}
	case r.convert(b, x, true).worst < impossible:
		return value{t: x}
	case r.convert(a, y, true).worst < impossible:
		return value{t: y}
	}
	return value{}
}

// returned returns the result type of a routine or lambda, from its first return if it
// is not written ([dcl.spec.auto]).
func (r *rules) returned(routine tree.Node) *core.Type {
	written := routine.Child(role.Type)
	pattern := r.typeOf(written)
	if written.Exists() && !hasPlaceholder(pattern) {
		return pattern
	}
	var returns []tree.Node
	routine.Child(role.Body).Walk(func(n tree.Node) bool {
		if n.Kind() == tree.Return {
			returns = append(returns, n)
		}
		return n.Kind() != tree.Lambda && n.Kind() != tree.Inactive && !n.Kind().IsDeclaration()
	})
	// The branches of "if constexpr" may return different types.
	first := cmp.Or(returns...)
	differs := func(other tree.Node) bool {
		return r.same(decay(r.valueOf(first.First()).t), decay(r.valueOf(other.First()).t)) == core.No
	}
	if len(returns) > 1 && (routine.Is(cpptree.Templated) || slices.ContainsFunc(returns[1:], differs)) {
		return nil
	}
	if !first.First().Exists() && routine.Kind() == tree.Lambda && !isPruned(routine.Child(role.Body)) {
		return voidType
	}
	return r.deduceFrom(routine, cmp.Or(pattern, placeholder), first.First())
}
