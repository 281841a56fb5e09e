package delphi

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// hasUnnamedWays rules out the names that lead to nothing but what they mean.
func (r *rules) hasUnnamedWays(name tree.Node) bool {
	if name.Role() == role.Path && name.Parent().Kind() == tree.ImportItem {
		return false
	}
	return r.isLookup(name.Name()) || slices.ContainsFunc(r.Named(tree.Delphi, name.Name()), func(s symbol) bool {
		return !s.InModel() && (s.Kind() == tree.Property || s.Kind().IsType())
	})
}

// name reports what a use of a property, a type or a routine of reflection gets to besides that.
func (f finder) name(name tree.Node) {
	b := f.bind(name)
	switch {
	case b.typ.Is(core.Meta) && len(b.members) > 0:
		f.typeUse(name, b.typ.Arg(0))
		if whole := name.Whole(); whole.Role() == role.Receiver && f.isLookup(name.Name()) {
			constructor := whole.Parent().Child(role.Member)
			f.lookUp(constructor, f.bind(constructor))
		}
	case f.build > 0:
		f.reach(core.Way{At: name}, f.accessorsAt(name, b.members))
	case b.doubt == core.UnknownReceiver:
		for _, s := range f.Named(tree.Delphi, name.Name()) {
			if s.Kind() == tree.Property && !s.InModel() && f.mayReach(f.FileOf(name), s) {
				f.reach(core.Way{At: name, Doubt: b.doubt}, f.accessorsAt(name, []member{{symbol: s}}))
			}
		}
	}
	f.lookUp(name, b)
}

// typeUse reports the class that is handed on under an alias, the constructor that a generic can call,
// and the values that come from an enumeration as a whole.
func (f finder) typeUse(name tree.Node, t *typ) {
	t = f.underlying(t)
	if !isOwn(t) {
		return
	}
	whole := name.Whole()
	isTypeArgument := whole.Role() == role.Argument && whole.Parent().Kind() == tree.Generic
	switch kind := t.Symbol.Kind(); {
	case kind == tree.Enum && f.takesAllValues(whole):
		values := core.Keep(slices.Collect(t.Symbol.Children()), func(s symbol) bool { return f.wanted(s.Name()) })
		f.reach(core.Way{At: name, Via: via.Implicit, Note: "takes in every value of " + t.Symbol.Text()}, values)
	case kind != tree.Class:
	case isTypeArgument && f.mayConstruct(whole):
		way := core.Way{At: name, Via: via.Value, Note: "the generic can construct " + t.Symbol.Text()}
		f.reach(way, symbolsOf(membersOf(f.best(f.memberOf(name, t, nameCreate), nil, nil))))
	case f.isValue(whole) && name.Name() != t.Symbol.Name():
		f.reach(core.Way{At: name, Via: via.Value}, []symbol{t.Symbol})
	}
}

// intrinsicTaking returns the name of the routine of System that has an argument, or zero.
func (r *rules) intrinsicTaking(argument tree.Node) tree.Name {
	if argument.Role() != role.Argument || argument.Parent().Kind() != tree.Call {
		return 0
	}
	b := r.bind(nameIn(argument.Parent().Child(role.Callee)))
	if !b.isRoutine() || b.members[0].File != r.units.system || b.members[0].Kind() != tree.Function {
		return 0
	}
	return b.members[0].Name()
}

// isValue reports whether the name of a class stands for a class reference ("Class References").
func (r *rules) isValue(written tree.Node) bool {
	switch holder := written.Parent().Kind(); written.Role() {
	case role.Argument:
		return holder != tree.Generic && holder != tree.ArrayType && intrinsics[r.intrinsicTaking(written)] == 0
	case role.Value:
		return true
	default:
		return holder == tree.List || holder == tree.Tuple || holder == tree.Conditional
	}
}

// takesAllValues reports whether an enumeration is cast to, run through, or the index of an array.
func (r *rules) takesAllValues(written tree.Node) bool {
	switch holder := written.Parent().Kind(); written.Role() {
	case role.Callee, role.Value:
		return true
	case role.Argument:
		if holder == tree.Generic {
			return written.Parent().First().Kind() == tree.Member && !namesType(written.Parent())
		}
		return intrinsics[r.intrinsicTaking(written)] != sizeOfType
	}
	return false
}

// mayConstruct reports whether a type argument is for a parameter that has, or may have,
// the constraint "constructor" ("Constraints in Generics").
func (r *rules) mayConstruct(argument tree.Node) bool {
	generic := r.bind(argument.Parent().LastName())
	position := positionOf(argument)
	for _, m := range generic.members {
		parameters := slices.Collect(m.Node().All(role.TypeParam))
		if position >= len(parameters) {
			continue
		}
		for constraint := range delphitree.HolderOfType(parameters[position]).All(role.Constraint) {
			if constraint.Name() == nameConstructor {
				return true
			}
		}
	}
	return len(generic.members) == 0
}

// loop reports the enumerator that "for ... in" runs.
func (f finder) loop(collection tree.Node) {
	way := core.Way{At: collection, Via: via.Implicit, Note: "a for-in loop uses it"}
	element, called := f.enumeration(collection)
	for _, m := range called {
		f.reach(way, append(f.accessors(m, nameRead), m.symbol))
	}
	if _, isContainer := f.elementOf(f.typeOf(collection)); element != nil || isContainer {
		return
	}
	names := []tree.Name{nameMoveNext, nameCurrent, nameGetEnumerator}
	switch {
	case f.typeOf(collection) == nil:
	case len(called) == 1 && f.valueOf(called[0]) == nil:
		names = names[:2]
	default:
		return
	}
	for _, name := range names {
		f.suspect(way, core.Keep(f.Named(tree.Delphi, name), func(s symbol) bool { return isStructure(s.Parent()) }), nameRead)
	}
}

// index reports the default property behind "X[I]", and its accessor.
func (f finder) index(n tree.Node) {
	way := core.Way{At: n.Child(role.Argument), Via: via.Implicit, Note: "indexing uses the default property"}
	if !way.At.Exists() {
		return
	}
	if f.typeOf(n.Child(role.Receiver)) == nil {
		f.suspect(way, f.units.facts().defaults, specifiersAt(n)...)
		return
	}
	_, properties := f.indexing(n)
	if len(properties) > 1 {
		way.Doubt = core.Overloaded
	}
	for _, property := range properties {
		f.reach(way, append(f.accessors(property, specifiersAt(n)...), property.symbol))
	}
}

// operation returns the names of the operators that an expression may call, and their operands.
func (r *rules) operation(n tree.Node) (names []tree.Name, operands []*typ) {
	switch n.Kind() {
	case tree.Binary:
		return binaryOperators[operatorOf(n)], []*typ{r.typeOf(n.First()), r.typeOf(n.Last())}
	case tree.Unary:
		return unaryOperators[operatorOf(n)], []*typ{r.typeOf(n.First())}
	case tree.Assign:
		operator := nameOf(strings.TrimSuffix(n.Op().String(), "="))
		return binaryOperators[operator], []*typ{r.typeOf(n.Child(role.Target)), r.typeOf(n.Child(role.Value))}
	}
	operand := n.Child(role.Argument)
	if names := unaryOperators[r.intrinsicTaking(operand)]; names != nil {
		return names, []*typ{r.typeOf(operand)}
	}
	return nil, nil
}

// operator reports the overloaded operator that an expression calls.
func (f finder) operator(n tree.Node) {
	names, operands := f.operation(n)
	way := core.Way{At: n, Via: via.Implicit, Note: "an operator calls it"}
	chosen := f.overloadsOf(names, operands...)
	switch {
	case len(chosen) > 1:
		way.Doubt = core.Overloaded
	case len(chosen) == 0 && names != nil:
		way.Doubt = core.Misfit
		for _, name := range names {
			f.reach(way, symbolsOf(core.Keep(f.operatorsOf(name, operands...), func(m member) bool {
				return len(f.signatureOf(m.symbol).params) == len(operands)
			})))
		}
	}
	f.reach(way, symbolsOf(membersOf(chosen)))
	if slices.Contains(operands, nil) {
		f.suspect(way, symbolsOf(membersOf(f.best(f.anyOperators(names), argumentsOf(operands), nil))))
	}
}

// anyOperators returns the operators of all records that have one of some names, with unknown type arguments.
func (r *rules) anyOperators(names []tree.Name) (operators []member) {
	for _, s := range r.units.facts().operators {
		if slices.Contains(names, s.Name()) {
			unknowns := make([]*typ, len(typeParameters(s.Parent())))
			operators = append(operators, member{s, core.NamedType(s.Parent(), unknowns...)})
		}
	}
	return operators
}

func isConversion(s symbol) bool { return s.Name() == nameImplicit || s.Name() == nameExplicit }

// isConsumed reports whether n is a value that may have to be converted for what takes it.
func isConsumed(n tree.Node) bool {
	switch holder := n.Parent().Kind(); {
	case n.Kind() == tree.Inactive:
		return false
	case holder == tree.Call, holder == tree.Index:
		return n.Role() == role.Argument
	case holder == tree.Assign, holder == tree.Local, holder == tree.Switch, holder == tree.ForEach:
		return n.Role() == role.Value
	default:
		return holder == tree.Binary || holder == tree.Unary || holder == tree.List || holder == tree.Conditional ||
			n.Role() == role.Condition
	}
}

// destinations returns the types that a consumed value may be converted to.
func (r *rules) destinations(value tree.Node) []*typ {
	holder := value.Parent()
	var chosen []*candidate
	switch holder.Kind() {
	case tree.Assign:
		return []*typ{r.expectedType(value)}
	case tree.Local:
		return []*typ{r.localType(holder)}
	case tree.ForEach:
		variable := holder.Child(role.Target)
		if variable.Kind() == tree.Local {
			return []*typ{r.localType(variable)}
		}
		return []*typ{r.typeOf(variable)}
	case tree.List:
		if !isConsumed(holder) || holder.Parent().Kind() == tree.ForEach {
			return nil
		}
		return mapTypes(r.destinations(holder), func(t *typ) *typ {
			if element, isContainer := r.elementOf(t); isContainer || t == nil {
				return element
			}
			return anyOutside
		})
	case tree.Binary, tree.Unary:
		names, operands := r.operation(holder)
		if names == nil || slices.Contains(operands, nil) {
			return nil
		}
		chosen = r.overloadsOf(names, operands...)
	case tree.Index:
		b := r.bind(nameIn(holder.First()))
		_, defaults := r.indexing(holder)
		chosen = r.best(slices.Concat(b.members, defaults), r.argumentsAt(slices.Collect(holder.All(role.Argument))), nil)
	case tree.Call:
		return r.parameterTypes(holder, value)
	case tree.Conditional:
		if value.Role() != role.Condition && isConsumed(holder) {
			return r.destinations(holder)
		}
	}
	if len(chosen) == 0 {
		return []*typ{anyOutside}
	}
	return parametersAt(chosen, positionOf(value))
}

// positionOf counts the siblings before n that play its role.
func positionOf(n tree.Node) int { return slices.Index(slices.Collect(n.Parent().All(n.Role())), n) }

func mapTypes(types []*typ, change func(*typ) *typ) (changed []*typ) {
	for _, t := range types {
		changed = append(changed, change(t))
	}
	return changed
}

func parametersAt(chosen []*candidate, position int) (types []*typ) {
	for _, c := range chosen {
		if position < len(c.params) && !c.params[position].byReference {
			types = append(types, c.params[position].typ)
		}
	}
	return types
}

// parameterTypes returns the types that a call may take one argument as.
func (r *rules) parameterTypes(call, argument tree.Node) []*typ {
	callee, position := call.Child(role.Callee), positionOf(argument)
	b, t := r.bind(nameIn(callee)), r.underlying(r.typeOf(callee))
	switch intrinsic := r.intrinsicTaking(argument); {
	case t.Is(core.Meta), intrinsic == nameExit:
		return []*typ{r.parameterFor(argument)}
	case intrinsics[intrinsic] != 0, unaryOperators[intrinsic] != nil:
		return nil
	case b.isRoutine():
		arguments := r.argumentsAt(slices.Collect(call.All(role.Argument)))
		chosen := r.best(b.members, arguments, r.typesAt(delphitree.TypeArguments(nameIn(callee))))
		if len(chosen) > 0 && !slices.ContainsFunc(chosen, r.isUnchecked) {
			return parametersAt(chosen, position)
		}
		if !b.members[0].InModel() {
			return []*typ{nil}
		}
	case t.Is(core.Function):
		return []*typ{t.Arg(position)}
	case b.doubt != core.External:
		return []*typ{nil}
	}
	return []*typ{anyOutside}
}

// conversion reports the operators that make a value into what takes it.
func (f finder) conversion(value tree.Node) {
	names := []tree.Name{nameImplicit}
	if value.Role() == role.Argument && f.typeOf(value.Parent().Child(role.Callee)).Is(core.Meta) {
		names = []tree.Name{nameExplicit, nameImplicit}
	}
	from := f.typeOf(value)
	if value.Parent().Kind() == tree.ForEach {
		from, _ = f.enumeration(value)
	}
	for _, to := range f.destinations(value) {
		if to != untyped && core.Same(f.underlying(from), f.underlying(to)) != core.Yes {
			f.convertBy(names, value, from, to)
		}
	}
}

// convertBy reports the operators with the first of some names that turn one type into another.
func (f finder) convertBy(names []tree.Name, value tree.Node, from, to *typ) {
	way := core.Way{At: value, Via: via.Implicit, Note: "a conversion calls it"}
	if from == nil || to == nil {
		f.suspect(way, symbolsOf(f.conversions(f.anyOperators(names), from, to)))
		return
	}
	var chosen []member
	for i := 0; i < len(names) && len(chosen) == 0; i++ {
		chosen = f.conversions(f.operatorsOf(names[i], from, to), from, to)
	}
	switch {
	case from.Is(core.Outside) || to.Is(core.Outside):
		way.Via, way.Note = via.Outside, "outside code may need this conversion"
	case len(chosen) > 1:
		way.Doubt = core.Overloaded
	}
	f.reach(way, symbolsOf(chosen))
}
