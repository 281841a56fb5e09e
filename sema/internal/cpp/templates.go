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

// instantiation is one piece of work on templates. They can compute anything, so it has a budget.
// Memos start their own, which keeps what they remember independent of who asked.
type instantiation struct {
	*rules
	steps int
}

func (r *rules) instantiation() *instantiation {
	const budget = 600
	return &instantiation{r, budget}
}

func (in *instantiation) step() bool {
	in.steps--
	return in.steps > 0
}

// templateHeaders splits the template parameters of a declaration by the "template <...>" that they stand in.
func templateHeaders(declaration tree.Node) (headers [][]tree.Node) {
	for param := range declaration.All(role.TypeParam) {
		if param.Op() == cpptree.OpensHeader || headers == nil {
			headers = append(headers, nil)
		}
		headers[len(headers)-1] = append(headers[len(headers)-1], param)
	}
	return headers
}

// templateParameters returns those of s itself, and not those that an out-of-line member repeats for its classes.
func (r *rules) templateParameters(s core.Symbol) []tree.Node {
	if !s.Node().Is(cpptree.Templated) {
		return nil
	}
	return r.headers.Get(r.Resolver, s, func() []tree.Node {
		headers := templateHeaders(s.Node())
		if len(headers) <= len(r.repeatedTemplates(s)) {
			return nil
		}
		return headers[len(headers)-1]
	})
}

// repeatedTemplates returns the class templates in the qualifier of s, outermost first.
func (r *rules) repeatedTemplates(s core.Symbol) (classes []core.Symbol) {
	if !qualifierOf(s).Exists() || s.Has(mod.Friend) {
		return nil
	}
	class := r.Owner(s)
	for steps := 0; isClass(class.Kind()) && steps < maxNesting; steps, class = steps+1, r.Owner(class) {
		if len(r.templateParameters(class)) > 0 {
			classes = append(classes, class)
		}
	}
	slices.Reverse(classes)
	return classes
}

// parameterType returns what a template parameter stands for at a use. In an out-of-line member it is the
// class's parameter, except inside the qualifier, from which that class is found.
func (r *rules) parameterType(param, use tree.Node) *core.Type {
	declaration := param.Parent()
	owner := r.SymbolOf(declaration)
	var header, index int
	for i, params := range templateHeaders(declaration) {
		if at := slices.Index(params, param); at >= 0 {
			header, index = i, at
		}
	}
	if !declaration.Child(role.Qualifier).Holds(use) {
		if classes := r.repeatedTemplates(owner); header < len(classes) {
			owner = classes[header]
		}
	}
	return core.ParameterType(owner, index)
}

func isPack(param tree.Node) bool { return param.Modifiers().Has(mod.Variadic) }

// self returns a class as its own members see it: with its parameters for arguments.
func (r *rules) self(class core.Symbol) *core.Type {
	return r.selves.Get(r.Resolver, class, func() *core.Type {
		if isSpecialization(class) {
			if primary := r.primaryOf(class); primary.Exists() {
				args := r.argumentsFor(primary, class.Node())
				return r.instantiation().instance(primary, args, r.specializedOuter(class, primary))
			}
		}
		return r.ownInstance(class)
	})
}

// specializedOuter returns the instance whose member is specialized: the A<int> of "template <> struct A<int>::B".
func (r *rules) specializedOuter(class, primary core.Symbol) *core.Type {
	if written := r.typeOf(qualifierOf(class)); isClassType(written) && !written.IsGeneric() {
		body, _ := r.instantiation().body(written)
		return body
	}
	return r.outerInstance(primary)
}

func (r *rules) ownInstance(class core.Symbol) *core.Type {
	return nested(class, r.ownArguments(class), r.outerInstance(class))
}

func (r *rules) ownArguments(template core.Symbol) (args []*core.Type) {
	for i, param := range r.templateParameters(template) {
		arg := core.ParameterType(template, i)
		if isPack(param) {
			arg = core.TypeOf(core.Tuple, core.TypeOf(expansionForm, arg))
		}
		args = append(args, arg)
	}
	return args
}

func (r *rules) outerInstance(s core.Symbol) *core.Type {
	owner := r.Owner(s)
	if !isClass(owner.Kind()) {
		return nil
	}
	return core.Deeper(r.Resolver, func() *core.Type { return r.ownInstance(owner) })
}

// nested returns s with its arguments, as a member of outer.
func nested(s core.Symbol, args []*core.Type, outer *core.Type) *core.Type {
	if outer != nil && len(outer.Args) > 0 {
		args = append(slices.Clip(args), core.TypeOf(core.Meta, outer.WithModifiers(0)))
	}
	return core.NamedType(s, args...)
}

func outerOf(instance *core.Type) *core.Type {
	if last := instance.Result(); last.Is(core.Meta) {
		return last.Arg(0)
	}
	return nil
}

// named returns the type that the class, enum or alias in found is with the written arguments.
func (in *instantiation) named(found binding, args []*core.Type, hasArgs bool) *core.Type {
	s := found.first()
	if found.in.Names(s) {
		// Inside a template and the classes derived from it, its bare name is the instance.
		if !hasArgs {
			return found.in.WithModifiers(0)
		}
		return in.instance(s, args, outerOf(found.in))
	}
	outer := in.holderOf(s, found.in)
	switch {
	case s.Kind() == tree.Interface, s.Kind() == tree.Alias && cpptree.Variant.On(s.Node()):
		return nil
	case s.Kind() != tree.Alias:
		s = in.definition(s)
		if !hasArgs {
			return nested(s, make([]*core.Type, len(in.templateParameters(s))), outer)
		}
		return in.instance(s, args, outer)
	}
	in.assumeBuild(s)
	aliased := in.typeOf(s.Node().Child(role.Type))
	if aliased.IsGeneric() {
		aliased = in.substitute(aliased, in.instance(s, args, outer))
	}
	if aliased.IsGeneric() || len(args) == 0 && !found.in.IsGeneric() {
		return aliased
	}
	return guarded(aliased, append(slices.Clip(args), found.in))
}

// instance gives each parameter of a template its written argument, or else its default.
func (in *instantiation) instance(template core.Symbol, written []*core.Type, outer *core.Type) *core.Type {
	params := in.templateParameters(template)
	args := make([]*core.Type, len(params))
	for i, param := range params {
		switch {
		case isPack(param):
			args[i] = core.TypeOf(core.Tuple, written[min(i, len(written)):]...)
		case i < len(written) && written[i].Is(expansionForm):
			return nested(template, args, outer)
		case i < len(written):
			args[i] = written[i]
		default:
			args[i] = in.defaultArgument(template, i, args, outer)
		}
	}
	return nested(template, args, outer)
}

// defaultArgument finds the default on whichever declaration of the template has it.
func (in *instantiation) defaultArgument(
	template core.Symbol, index int, earlier []*core.Type, outer *core.Type,
) *core.Type {
	written := func(declaration core.Symbol) tree.Node {
		if params := in.templateParameters(declaration); index < len(params) {
			return params[index].Child(role.Value)
		}
		return tree.Node{}
	}
	if !written(template).Exists() && isClass(template.Kind()) {
		hasDefault := func(s core.Symbol) bool { return written(s).Exists() && in.definition(s) == template }
		template = cmp.Or(binding{symbols: core.Keep(in.namesakesOf(template), hasDefault)}.first(), template)
	}
	return in.substitute(in.typeOf(written(template)), nested(template, slices.Clone(earlier), outer))
}

// evaluate works out what has waited for template arguments, or leaves it waiting.
func (in *instantiation) evaluate(t *core.Type) *core.Type {
	owner := t.Arg(0)
	switch {
	case allWellFormed(t.Args) == core.No:
		return illFormed
	case t.Name == nameDecltype || intrinsics[t.Name] != nil:
		return in.answerWaiting(t)
	case t.Index != 0:
		return operation(token.Kind(t.Index), owner, t.Arg(1))
	case isDependent(owner):
		return core.NewType(*t)
	case !in.step():
		return nil
	case t.Name == 0 && owner.Is(templateForm):
		return in.named(binding{symbols: []core.Symbol{owner.Symbol}}, t.Args[1:], true)
	case t.Name == 0, owner == nil, owner.Is(core.Outside):
		return nil
	case !owner.Is(core.Named):
		return illFormed
	}
	switch found := in.member(owner, memberLookup{name: t.Name}); {
	case found.doubt == core.Dependent && owner.IsGeneric():
		return core.NewType(*t)
	case lacks(owner, t.Name, found):
		return illFormed
	case found.doubt != core.NoDoubt:
		return nil
	case found.namesType():
		return in.named(found, t.Args[1:], len(t.Args) > 1)
	default:
		return in.constantNamed(found, t.Args[1:])
	}
}

// illFormed is the result of a substitution that fails, which removes an overload or a specialisation.
var illFormed = core.NewType(core.Type{Form: core.Union})

// listedMembers are those that every class of the model declares if the real one has them.
var listedMembers = nameSet(`key_type mapped_type first_type second_type value_type char_type element_type
	begin end size c_str find_first_of has_value`)

// lacks reports whether a lookup shows that t has no such member. The model lists every member only of
// the classes that it calls final.
func lacks(t *core.Type, member tree.Name, found binding) bool {
	isListed := t.Symbol.IsBuiltIn() && (listedMembers[member] || t.Symbol.Has(mod.Sealed))
	return found.doubt == core.External && isListed || found.doubt == core.NoDoubt && !found.exists()
}

// wellFormed tells whether a substitution has succeeded throughout.
func wellFormed(t *core.Type) core.Fit {
	switch {
	case t.Is(illFormed.Form):
		return core.No
	case t == nil || t.Is(memberForm), t.Is(core.Outside) && t.Arg(0).Is(constantForm):
		// A template from outside that takes a constant first may be an enable_if.
		return core.Maybe
	}
	return allWellFormed(t.Args)
}

func allWellFormed(types []*core.Type) core.Fit {
	fit := core.Yes
	for _, arg := range types {
		fit = min(fit, wellFormed(arg))
	}
	return fit
}
