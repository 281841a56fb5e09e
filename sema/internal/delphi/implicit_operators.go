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

// This file has the ways to the operators of records: what an expression calls, and what converts a value.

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
		f.lead(way, symbolsOf(membersOf(f.best(f.anyOperators(n, names), argumentsOf(operands), nil))))
	}
}

// anyOperators returns the operators of all records that have one of some names, with unknown type arguments.
func (r *rules) anyOperators(at tree.Node, names []tree.Name) (operators []member) {
	for _, s := range r.units.facts().operators {
		if slices.Contains(names, s.Name()) && !r.units.hasTwin(r.FileOf(at), s.File) {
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
	if value.Role() == role.Argument && hasTooManyArguments(holder) {
		return []*typ{anyOutside}
	}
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
		return r.elementTypes(r.destinations(holder))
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

// hasTooManyArguments reports whether a call or index passes more than a declared routine can take.
func hasTooManyArguments(holder tree.Node) bool {
	const maxParameters = 255
	count := 0
	for range holder.All(role.Argument) {
		count++
		if count > maxParameters {
			return true
		}
	}
	return false
}

// positionOf counts the siblings before n that play its role.
func positionOf(n tree.Node) int { return slices.Index(slices.Collect(n.Parent().All(n.Role())), n) }

func (r *rules) elementTypes(lists []*typ) (elements []*typ) {
	for _, list := range lists {
		element, isContainer := r.elementOf(list)
		if !isContainer && list != nil {
			element = anyOutside
		}
		elements = append(elements, element)
	}
	return elements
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
		if !b.members[0].IsOutside() {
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
		f.lead(way, symbolsOf(f.conversions(f.anyOperators(value, names), from, to)))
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
