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

// callOf returns the call whose callee is n, with or without parentheses around it.
func callOf(n tree.Node) tree.Node {
	for n.Parent().Kind() == tree.Paren {
		n = n.Parent()
	}
	if n.Role() != role.Callee {
		return tree.Node{}
	}
	return n.Parent()
}

func calleeOf(call tree.Node) tree.Node {
	callee := call.Child(role.Callee)
	for callee.Kind() == tree.Paren {
		callee = callee.First()
	}
	return callee
}

// callsByName reports whether a callee, for which lookup gave found, names functions
// or may do so through its arguments.
func (r *rules) callsByName(callee tree.Node, found binding) bool {
	if found.exists() {
		return isRoutine(found.first()) && !r.isVariable(found.first())
	}
	return isUnqualified(callee) && callee.Parent().Op() != token.LBrace
}

func isUnqualified(callee tree.Node) bool {
	return callee.Role() == role.Callee &&
		(callee.Kind() == tree.Ident || callee.Kind() == tree.Generic && callee.First().Kind() == tree.Ident)
}

func (r *rules) argumentsOf(call tree.Node) (args []value) {
	for argument := range call.All(role.Argument) {
		args = append(args, r.valueOf(argument))
	}
	return args
}

func (r *rules) invocationOf(call tree.Node) invocation {
	callee := calleeOf(call)
	in := invocation{args: r.argumentsOf(call)}
	if name := callee.LastName(); r.bindingOf(name).in != nil {
		in.object = r.objectFor(name)
	}
	if callee.Kind() == tree.Generic {
		in.explicit, in.isTemplate = r.templateArguments(callee), true
	}
	return in
}

// selected returns the functions that a call by name may select.
func (r *rules) selected(call tree.Node) selection {
	return r.calls.Get(r.Resolver, call, func() selection {
		callee := calleeOf(call)
		name := callee.LastName()
		found := r.bindingOf(name)
		if len(found.symbols) > maxOverloads {
			return selection{doubt: core.Overloaded}
		}
		overloads := r.overloadsIn(nil, found)
		if isUnqualified(callee) && found.in == nil && !found.first().Decl().InBody && r.hasOtherOverloads(name, found) {
			return r.selectedWithArguments(call, overloads, found.doubt)
		}
		// A member function has no overloads outside its class.
		isOnly := len(overloads) == 1 && !r.isFallback(overloads[0], call)
		if isOnly && (found.in != nil || r.takes(overloads[0].Symbol, call.Count(role.Argument)) || isC(r.FileOf(call))) {
			return selection{overloads: overloads, doubt: found.doubt}
		}
		return r.chooseFor(call, overloads).doubting(found.doubt)
	})
}

func (r *rules) chooseFor(call tree.Node, overloads []overload) selection {
	if len(overloads) == 0 {
		return selection{}
	}
	chosen := r.choose(overloads, r.invocationOf(call))
	// The model's C library is in view whether or not its header is included.
	chosen.overloads = prefer(chosen.overloads, func(o overload) bool { return !o.IsBuiltIn() || !o.Parent().IsFile() })
	if len(chosen.overloads) == 1 && r.isFallback(chosen.overloads[0], call) {
		return chosen.doubting(core.ExternalOverload)
	}
	return chosen
}

// isFallback reports whether a free function takes anything, and so loses to a C function that an outside header
// may declare for the types that the call passes.
func (r *rules) isFallback(o overload, call tree.Node) bool {
	if o.in != nil || o.IsOutside() || len(r.signatureOf(o.Symbol).params) > 0 || !isUnqualified(calleeOf(call)) {
		return false
	}
	return slices.ContainsFunc(r.argumentsOf(call), func(v value) bool {
		pointee := v.t.Arg(0)
		return v.t.Is(core.Pointer) &&
			(pointee.Is(core.Outside) || symbolOf(pointee).IsOutside() && pointee.Symbol.Parent().IsFile())
	})
}

// hasOtherOverloads reports whether the arguments of a call could lead to more functions than found.
func (r *rules) hasOtherOverloads(name tree.Node, found binding) bool {
	all := r.indexOf(name.Name())
	if len(all.namespaces) == 0 || isC(r.FileOf(name)) {
		return false
	}
	return len(all.namespaces) > 1 || !found.exists() || len(all.buckets[all.namespaces[0]].friends) > 0
}

// selectedWithArguments adds the functions of the arguments' namespaces to those that
// lookup found ([basic.lookup.argdep]).
func (r *rules) selectedWithArguments(call tree.Node, overloads []overload, doubt core.Doubt) selection {
	name, args := calleeOf(call).LastName(), r.argumentsOf(call)
	at := r.lookupAt(name)
	overloads = r.associated(overloads, name.Name(), args, &at)
	chosen := r.chooseFor(call, overloads).doubting(doubt)
	switch {
	case slices.ContainsFunc(args, func(v value) bool { return isDependent(v.t) }) &&
		(len(overloads) == 0 || r.mayBeAssociated(name, overloads, len(args), &at)):
		return chosen.doubting(core.Dependent)
	case slices.ContainsFunc(args, func(v value) bool { return v.t == nil }) &&
		r.mayBeAssociated(name, overloads, len(args), &at):
		return chosen.doubting(core.UnknownArgument)
	}
	return chosen
}

// mayBeAssociated reports whether an argument of unknown type could lead to a further function of the workspace.
func (r *rules) mayBeAssociated(name tree.Node, known []overload, count int, at *lookup) bool {
	all := r.indexOf(name.Name())
	return slices.ContainsFunc(all.namespaces, func(space *scope) bool {
		b := r.narrowed(all.buckets[space], sightKey{bucket: all.buckets[space]}, at)
		return slices.ContainsFunc(slices.Concat(b.symbols, b.friends), func(s core.Symbol) bool {
			return isRoutine(s) && !s.IsOutside() && r.sees(at, s) && r.takes(s, count) && !r.isAmong(known, s)
		})
	})
}

// associated adds the functions called name from the namespaces and the friends of the classes in args.
// With no lookup, it takes them from every file.
func (r *rules) associated(overloads []overload, name tree.Name, args []value, at *lookup) []overload {
	isLibrarys := func(v value) bool { return symbolOf(v.t).InLibrary() }
	all := r.indexIn(indexKey{name, slices.ContainsFunc(args, isLibrarys)})
	if len(all.namespaces) == 0 {
		return overloads
	}
	var classes []*core.Type
	for _, arg := range args {
		classes = r.associatedClasses(classes, arg.t)
	}
	var searched []*scope
	for _, class := range classes {
		space := r.enclosingNamespace(class.Symbol)
		b := all.buckets[space]
		if b == nil {
			continue
		}
		if at != nil {
			b = r.narrowed(b, sightKey{bucket: b}, at)
		}
		if !slices.Contains(searched, space) {
			searched = append(searched, space)
			visible := core.Keep(b.symbols, func(s core.Symbol) bool {
				return at == nil && !s.Decl().Inactive || at != nil && r.sees(at, s)
			})
			overloads = r.overloadsIn(overloads, binding{symbols: visible})
		}
		for _, friend := range b.friends {
			if friend.Parent() == class.Symbol && friend.Decl().Inactive == class.Symbol.Decl().Inactive &&
				!r.isAmong(overloads, friend) {
				overloads = append(overloads, overload{friend, class})
			}
		}
	}
	return overloads
}

func (r *rules) associatedClasses(classes []*core.Type, t *core.Type) []*core.Type {
	switch {
	case t == nil:
		return classes
	case t.Is(templateForm):
		classes = append(classes, r.self(t.Symbol))
	case t.Is(core.Named):
		classes = append(classes, r.ancestors(t)...)
		if owner := r.Owner(t.Symbol); isClass(owner.Kind()) {
			classes = append(classes, cmp.Or(outerOf(t), r.self(owner)))
		}
	}
	for _, arg := range t.Args {
		classes = r.associatedClasses(classes, arg)
	}
	return core.Keep(classes, func(class *core.Type) bool { return class != nil })
}

func (r *rules) callValue(call tree.Node) value {
	callee := calleeOf(call)
	found := r.bindingOf(writtenName(callee))
	switch {
	case found.namesType(), callee.Kind() == tree.Keyword, callee.Kind() == tree.OtherType:
		return resultValue(r.typeOf(callee))
	case writtenName(callee).Exists() && r.callsByName(callee, found):
		return r.resultOfCall(r.selected(call), func() invocation { return r.invocationOf(call) })
	}
	called := r.valueOf(callee)
	if called.t.Is(core.Pointer) || called.t.Is(closureForm) {
		called.t = called.t.Arg(0)
	}
	if called.t.Is(core.Function) {
		return resultValue(called.t.Result())
	}
	return r.memberResult(nameCall, called, r.argumentsOf(call)...)
}

// resultOfCall returns what all the selected functions give, if they agree. Only templates need the invocation.
func (r *rules) resultOfCall(chosen selection, invocation func() invocation) (result value) {
	if chosen.doubt == core.Dependent {
		return value{t: placeholder}
	}
	if chosen.doubt != core.NoDoubt && chosen.doubt != core.UnknownArgument ||
		len(chosen.overloads) == 1 && chosen.doubt != core.NoDoubt {
		return value{}
	}
	for i, o := range chosen.overloads {
		r.assumeBuild(o.Symbol)
		t, instance := r.resultOf(o.Symbol), o.in
		if t.IsGeneric() && len(r.templateParameters(o.Symbol)) > 0 {
			instance = r.try(o, invocation()).instance
		}
		v := resultValue(r.substitute(t, instance))
		if i > 0 && !core.Equal(v.t, result.t) || t.IsGeneric() && instance == nil && o.Node().Is(cpptree.Templated) {
			return value{}
		}
		result = v
	}
	return result
}

// resultOf returns the result type of a function, in terms of template parameters.
func (r *rules) resultOf(s core.Symbol) *core.Type {
	t := r.typeOf(s.Node().Child(role.Type))
	if !hasPlaceholder(t) {
		return t
	}
	return r.results.Get(r.Resolver, s, func() *core.Type { return r.returned(r.DetailNode(r.definition(s))) })
}

// parameterFor returns the type of the parameter that an argument is passed for, if
// the call has one function to choose.
func (r *rules) parameterFor(call, argument tree.Node) *core.Type {
	found := r.bindingOf(writtenName(calleeOf(call)))
	overloads := r.overloadsIn(nil, found)
	if found.namesType() {
		overloads, _ = r.instantiation().constructorsOf(r.typeOf(calleeOf(call)))
	}
	overloads = core.Keep(overloads, func(o overload) bool { return r.takes(o.Symbol, call.Count(role.Argument)) })
	if len(overloads) > 1 && argument.Kind() == tree.Initializer && !found.namesType() {
		overloads = r.selected(call).overloads
	}
	if len(overloads) != 1 {
		return nil
	}
	return typeAt(r.parametersOf(overloads[0]), argument)
}

// addressed returns the functions that a name which is not called may mean: the one whose
// type its place asks for ([over.over]).
func (r *rules) addressed(name tree.Node, found binding) []core.Symbol {
	overloads := r.overloadsIn(nil, found)
	if len(overloads) > 1 {
		if name.Parent().Kind() == tree.Unary {
			name = name.Parent()
		}
		wanted := withoutReference(r.expected(name))
		if wanted.Is(core.Pointer) || wanted.Is(memberPointerForm) {
			wanted = wanted.Arg(0)
		}
		overloads = prefer(overloads, func(o overload) bool {
			return wanted.Is(core.Function) && o.Decl().Modifiers&qualifiers == wanted.Modifiers &&
				slices.EqualFunc(r.signatureOf(o.Symbol).params, wanted.Args[:len(wanted.Args)-1], r.mayBeSame)
		})
	}
	return selection{overloads: overloads}.symbols()
}

// invoked returns the constructor or operator() that the use of a name calls, if that is certain.
func (r *rules) invoked(name tree.Node, found binding) []core.Symbol {
	if chosen := r.invocable(name, found); len(chosen.overloads) == 1 && chosen.doubt == core.NoDoubt {
		return chosen.symbols()
	}
	return nil
}

// invocable returns the constructors or call operators among which the use of a name chooses.
func (r *rules) invocable(name tree.Node, found binding) selection {
	switch call := callOf(name); {
	case found.namesType():
		if arguments, constructs := r.constructionAt(name); constructs {
			return r.construct(r.typeOf(name), arguments)
		}
	case call.Role() == role.Init && call.Parent().Kind() == tree.Constructor:
		return r.construct(r.variableType(found), call)
	case call.Exists() && isClassType(r.valueOf(name).t):
		return r.memberCall(nameCall, invocation{object: r.valueOf(name), args: r.argumentsOf(call)})
	}
	return selection{}
}

var factories = []string{"make_unique", "make_shared", "make_optional"}

// constructionAt reports whether the name of a type makes an object of it, and returns the node with the arguments.
func (r *rules) constructionAt(name tree.Node) (arguments tree.Node, constructs bool) {
	holder := name.Parent()
	if holder.Kind() == tree.QualifiedType {
		name, holder = holder, holder.Parent()
	}
	switch holder.Kind() {
	case tree.Call:
		return holder, name.Role() == role.Callee
	case tree.New:
		return holder, name.Role() == role.Type
	case tree.Generic:
		factory := r.bindingOf(holder.LastName()).first()
		isFactory := factory.IsBuiltIn() && slices.Contains(factories, factory.Text())
		return holder.Parent(), isFactory && holder.Role() == role.Callee
	case tree.Local, tree.Variable, tree.Constant:
		initializer := holder.Child(role.Value)
		listed := !initializer.Exists() || initializer.Kind() == tree.Tuple || initializer.Kind() == tree.Initializer
		defines := holder.Role() != role.Target && !holder.Modifiers().Has(mod.Extern|mod.Forward)
		return initializer, listed && defines && name.Role() == role.Type
	}
	return tree.Node{}, false
}

func (r *rules) construct(t *core.Type, arguments tree.Node) selection {
	if !isClassType(t) || t.Symbol.IsOutside() {
		return selection{}
	}
	constructors, unseen := r.instantiation().constructorsOf(t)
	if len(constructors) == 0 || unseen {
		return selection{}
	}
	call := invocation{args: r.argumentsOf(arguments)}
	if arguments.Kind() == tree.Initializer || arguments.Op() == token.LBrace {
		// Braces go to a constructor from an initializer_list if they can.
		list := invocation{args: []value{r.braces(arguments)}}
		if viable := r.rank(core.Keep(constructors, r.takesList), list); len(viable) > 0 && len(call.args) > 0 {
			return selectionOf(viable)
		}
	}
	viable := r.rank(constructors, call)
	// One argument may go to the copy constructor, which need not be written.
	mayCopy := len(call.args) == 1 && !call.args[0].t.Is(core.Builtin) &&
		r.same(call.args[0].t.WithModifiers(0), t.WithModifiers(0)) != core.No
	switch {
	case len(viable) == 0 && !mayCopy:
		return selection{doubt: core.Misfit, misfits: constructors}
	case len(viable) == 1 && mayCopy && viable[0].conversions[1].worst > derivedToBase:
		return selection{doubt: core.UnknownArgument, misfits: []overload{viable[0].overload}}
	}
	return selectionOf(viable)
}

func (r *rules) takesList(constructor overload) bool {
	params := r.signatureOf(constructor.Symbol).params
	return len(params) > 0 && isInitializerList(withoutReference(params[0]))
}

// isLackingArguments reports whether a call with no arguments names a function in sight that only arguments can find.
func (r *rules) isLackingArguments(name tree.Node, at *lookup) bool {
	call := callOf(name.Whole())
	return call.Exists() && !call.Child(role.Argument).Exists() &&
		slices.ContainsFunc(r.Named(tree.Cpp, name.Name()), func(s core.Symbol) bool {
			return s.Kind() == tree.Function && !s.IsOutside() && r.graph.includes(at.file, s.File)
		})
}
