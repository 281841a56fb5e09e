package csharp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// converts tells whether an expression converts implicitly to a type.
func (r *rules) converts(a argument, to *core.Type) core.Fit {
	n := a.node
	switch {
	case to == nil:
		return core.Maybe
	case n.Kind() == tree.Lambda:
		return r.lambdaConverts(n, to)
	case r.isMethodGroup(n):
		return r.groupConverts(r.binding(n).group, to)
	case n.Kind() == tree.List:
		return r.collectionConverts(n, to)
	case n.Kind() == tree.Interpolation && r.isFormattable(to), isInterpolated(n) && isHandler(to):
		return core.Yes
	case n.Kind() == tree.Tuple && r.underlying(to).Is(core.Tuple):
		return r.tupleConverts(n, r.underlying(to))
	case a.typ == nil && isTargetTyped(n):
		return core.Yes
	case a.typ == nil && (n.Kind() == tree.Conditional || n.Kind() == tree.Switch):
		return r.allConvert(branches(n), to)
	}
	fit := r.typeConverts(a.typ, to)
	if fit != core.No || !n.Exists() {
		return fit
	}
	fit = r.constantConverts(a, r.underlying(to))
	if r.numberOf(a.typ) != notNumeric {
		// A constant may be narrowed for a user-defined conversion too.
		for _, c := range r.conversions([]tree.Name{wordImplicit}, nil, r.underlying(to)) {
			fit = max(fit, min(r.constantConverts(a, r.underlying(c.from)), r.standardConverts(c.to, to)))
		}
	}
	return fit
}

// isTargetTyped reports whether n has no type of its own, and takes whichever is wanted.
func isTargetTyped(n tree.Node) bool {
	return n.Kind() == tree.Throw || n.Kind() == tree.Keyword && n.Name() == wordDefault ||
		n.Kind() == tree.New && n.Op() == token.None && !n.Child(role.Type).Exists()
}

func (r *rules) isMethodGroup(n tree.Node) bool {
	kind := n.Kind()
	return (kind == tree.Ident || kind == tree.Member || kind == tree.Generic) && r.binding(n).sort == aMethodGroup
}

// isFormattable follows "Implicit interpolated string conversions".
func (r *rules) isFormattable(t *core.Type) bool {
	return t.Names(r.formattable.Symbol) || t.Names(r.formattableString.Symbol)
}

// isInterpolated reports whether n is an interpolated string or a sum of those, which a handler takes alike.
func isInterpolated(n tree.Node) bool {
	for n.Kind() == tree.Paren || n.Kind() == tree.Binary && n.Op() == token.Plus && isInterpolated(n.Last()) {
		n = n.First()
	}
	return n.Kind() == tree.Interpolation
}

var (
	nameHandler     = tree.NameOf("InterpolatedStringHandler")
	nameInlineArray = tree.NameOf("InlineArray")
)

func isHandler(t *core.Type) bool {
	return kindOf(t) == tree.Struct && findAttribute(t.Symbol.Node(), nameHandler).Exists()
}

func (r *rules) allConvert(nodes []tree.Node, to *core.Type) core.Fit {
	fit := core.Yes
	for _, n := range nodes {
		fit = min(fit, r.convertsDeeper(r.argumentOf(n), to))
	}
	return fit
}

// convertsDeeper is converts for a part of an expression, which may nest without bound.
func (r *rules) convertsDeeper(a argument, to *core.Type) core.Fit {
	// Past the bound the zero value comes back, which must not read as No.
	found := core.Deeper(r.Resolver, func() *core.Fit { return new(r.converts(a, to)) })
	return *cmp.Or(found, new(core.Maybe))
}

func (r *rules) tupleConverts(tuple tree.Node, to *core.Type) core.Fit {
	elements := slices.Collect(tuple.Children())
	fit := core.FitIf(len(elements) == len(to.Args))
	for i := 0; i < len(elements) && fit != core.No; i++ {
		fit = min(fit, r.converts(r.argumentOf(elements[i]), to.Args[i]))
	}
	return fit
}

func (r *rules) collectionElement(element tree.Node) argument {
	if element.Kind() == tree.Spread {
		return argument{typ: r.elementType(r.typeOf(element.First()), element)}
	}
	return r.argumentOf(element)
}

func (r *rules) collectionConverts(list tree.Node, to *core.Type) core.Fit {
	to = r.underlying(to)
	if r.hasUnseenMembers(to) {
		return core.Maybe
	}
	isSequence := r.view(to, r.untypedSequence.Symbol) != nil
	fit := core.FitIf(r.isSpan(to) || isSequence && !to.Names(r.str.Symbol) && !to.Names(r.untypedSequence.Symbol))
	wanted := r.collectedType(to)
	for element := range list.Children() {
		if fit != core.No {
			fit = min(fit, r.converts(r.collectionElement(element), wanted))
		}
	}
	return fit
}

// collectedType returns the type of the elements that a collection of type t is made from.
func (r *rules) collectedType(t *core.Type) *core.Type {
	t = r.underlying(t)
	if t.Is(core.Array) || r.isSpan(t) {
		return t.Arg(0)
	}
	return r.view(t, r.sequence).Arg(0)
}

// typeConverts tells whether any value of one type converts implicitly to another.
func (r *rules) typeConverts(from, to *core.Type) core.Fit {
	fit := r.standardConverts(from, to)
	if fit == core.Yes || from == nil || to == nil {
		return fit
	}
	operators := r.conversions([]tree.Name{wordImplicit}, r.underlying(from), r.underlying(to))
	if r.isNullable(from) && r.isNullable(to) {
		from = from.Arg(0)
	}
	for _, c := range operators {
		if !c.Decl().Inactive {
			fit = max(fit, min(r.standardConverts(from, c.from), r.standardConverts(c.to, to)))
		}
	}
	return fit
}

// conversion is a user-defined operator, as it is seen in one type.
type conversion struct {
	core.Symbol
	from, to *core.Type
}

// conversions returns the operators of some names that two types declare. None leads to or from an interface.
func (r *rules) conversions(names []tree.Name, from, to *core.Type) (found []conversion) {
	for _, owner := range []*core.Type{from, to} {
		if !owner.Is(core.Named) || kindOf(from) == tree.Interface || kindOf(to) == tree.Interface {
			continue
		}
		for _, name := range names {
			for _, m := range r.memberList(owner.Symbol, name) {
				if declared, in := r.signature(m.Symbol), within(m.in, owner); len(declared.params) == 1 {
					found = append(found, conversion{m.Symbol, within(declared.params[0].typ, in), within(declared.result, in)})
				}
			}
		}
	}
	return found
}

// standardConverts is typeConverts without user-defined operators, save those that an outside type may have ("Standard
// implicit conversions").
func (r *rules) standardConverts(from, to *core.Type) core.Fit {
	switch {
	case r.isVoid(from):
		return core.No
	case r.isObject(to):
		return core.FitIf(!from.Is(core.Pointer) && !r.isStackOnly(from))
	case from == nil, to == nil, from.Is(core.Builtin):
		return core.Maybe
	case from.Is(core.Null):
		return max(r.isReferenceType(to), core.FitIf(r.isNullable(to)))
	case r.isNullable(to):
		return r.standardConverts(r.underlying(from), to.Arg(0))
	case from.Is(core.Pointer) && to.Is(core.Pointer):
		return max(r.same(from, to), core.FitIf(r.isVoid(to.Arg(0))))
	case from.Is(core.Tuple) && to.Is(core.Tuple):
		fit := core.FitIf(len(from.Args) == len(to.Args))
		for i := range from.Args {
			fit = min(fit, r.typeConverts(from.Args[i], to.Arg(i)))
		}
		return fit
	case to.Names(r.readOnlySpan) && (r.isSpan(from) || from.Is(core.Array) && from.Index == 1):
		return r.isCovariant(from.Arg(0), to.Arg(0))
	case r.isSpan(to) && kindOf(from) == tree.Struct && findAttribute(from.Symbol.Node(), nameInlineArray).Exists():
		return core.Maybe
	case r.isNullable(from) && r.isValueType(to) != core.Yes:
		from = from.Arg(0)
	}
	if source, target := r.numberOf(from), r.numberOf(to); source != notNumeric && target != notNumeric {
		return core.FitIf(source == target || source.widens(target))
	}
	return r.isSubtype(from, to)
}

// receiverConverts allows only the conversions that the receiver of an extension may take.
func (r *rules) receiverConverts(from, to *core.Type) core.Fit {
	if r.isSpan(to) && (from.Is(core.Array) || from.Names(r.str.Symbol) || from.Names(r.span)) {
		return r.typeConverts(from, to)
	}
	if r.isNullable(from) && r.isValueType(to) == core.No {
		from = from.Arg(0)
	}
	return r.isSubtype(from, to)
}

// isSubtype tells whether there is an identity, reference or boxing conversion.
func (r *rules) isSubtype(from, to *core.Type) core.Fit {
	if r.isObject(to) {
		return core.Yes
	}
	fit := r.same(from, to)
	switch {
	case fit == core.Yes, from == nil, to == nil:
		return fit
	case from.Is(core.Array) && to.Is(core.Array):
		return min(core.FitIf(from.Index == to.Index), r.isCovariant(from.Arg(0), to.Arg(0)))
	case from.Is(core.Parameter) && to.Is(core.Parameter):
		return core.FitIf(containsType(r.allBounds(from), to))
	case !to.Is(core.Named) && !to.Is(core.Outside):
		return fit
	}
	for view := range r.views(from, to) {
		fit = max(fit, r.argsConvert(view, to, from.Is(core.Array)))
	}
	if fit == core.No && r.mayDerive(from, to) {
		return core.Maybe
	}
	return fit
}

// mayDerive reports whether what we cannot see could make one type a subtype of another.
// Nothing outside the workspace derives from a type in it, or from a sealed one.
func (r *rules) mayDerive(from, to *core.Type) bool {
	if to.Is(core.Outside) {
		return r.hasAncestor(from, func(t *core.Type) bool {
			return !t.Is(core.Named) || t.Symbol.IsOutside() && !r.isObject(t) && !t.Names(r.valueType.Symbol) &&
				(len(to.Args) > 0 && r.numberOf(t) != notNumeric || !r.isFullyModelled(t))
		})
	}
	if !to.Is(core.Named) || !to.Symbol.IsOutside() {
		return false
	}
	sealed := to.Symbol.Has(mod.Sealed) || r.isValueType(to) == core.Yes || kindOf(to) == tree.Delegate
	return !sealed && r.hasAncestor(from, isOutside)
}

// isFullyModelled reports whether the model is trusted to list all ancestors of t that code converts it to.
func (r *rules) isFullyModelled(t *core.Type) bool {
	return kindOf(t) != tree.Class || t.Names(r.str.Symbol) || t.Names(r.enum.Symbol)
}

func varianceOf(generic core.Symbol, index int) mod.Set {
	if kind := generic.Kind(); kind != tree.Interface && kind != tree.Delegate {
		return 0
	}
	return typeVariable{generic, int32(index)}.declaration().Modifiers() & passingModes
}

// argsConvert compares two instances of one generic type ("Variance conversion"). The interfaces of an array vary with
// its elements.
func (r *rules) argsConvert(from, to *core.Type, covariant bool) core.Fit {
	fit := core.Yes
	for i, wanted := range to.Args {
		given := from.Arg(i)
		found := r.same(given, wanted)
		switch variance := varianceOf(to.Symbol, i); {
		case found == core.Yes:
		case variance == mod.Out, covariant:
			found = r.isCovariant(given, wanted)
		case variance == mod.In:
			found = r.isCovariant(wanted, given)
		case isOutside(to):
			found = max(found, min(core.Maybe, max(r.isCovariant(given, wanted), r.isCovariant(wanted, given))))
		}
		fit = min(fit, found)
	}
	return fit
}

// maxVariance ends comparisons that expand without end, as that of "class C : IIn<IIn<C>>" with IIn<C> does.
const maxVariance = 6

func (r *rules) isCovariant(from, to *core.Type) core.Fit {
	same := r.same(from, to)
	if same == core.Yes || r.variances >= maxVariance {
		return max(same, core.Maybe)
	}
	r.variances++
	defer func() { r.variances-- }()
	return max(same, min(r.isReferenceType(from), r.isSubtype(from, to)))
}

// commonType returns the type among those of some expressions that all the others convert to, or nil ("Finding the best
// common type of a set of expressions"). Where some are unknown, the rest are taken to speak for them, but not a
// number, which the unknown one may well widen.
func (r *rules) commonType(nodes []tree.Node) *core.Type {
	var best *core.Type
	onlyNull, someUnknown := len(nodes) > 0, false
	for _, n := range nodes {
		t := r.typeOf(n)
		onlyNull = onlyNull && (t.Is(core.Null) || t == nil && isTargetTyped(n))
		someUnknown = someUnknown || t == nil && !isTargetTyped(n)
		switch {
		case t == nil || t.Is(core.Null):
		case best == nil:
			best = t
		case r.typeConverts(t, best) == core.Yes:
		case r.typeConverts(best, t) == core.Yes:
			best = t
		default:
			return nil
		}
	}
	if onlyNull {
		return r.null
	}
	if someUnknown && r.numberOf(best) != notNumeric {
		return nil
	}
	isNull := func(n tree.Node) bool { return r.typeOf(n).Is(core.Null) }
	if r.isValueType(best) == core.Yes && slices.ContainsFunc(nodes, isNull) {
		return r.nullableOf(best)
	}
	return best
}
