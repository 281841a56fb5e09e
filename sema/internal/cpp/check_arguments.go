package cpp

import (
	"fmt"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// checkArguments reports a call that surely fits none of overloads, which must be all that it can mean.
func (r *rules) checkArguments(name, call tree.Node, overloads []overload, in invocation) core.Finding {
	// An unknown macro may stand for any number of arguments.
	for argument := range call.All(role.Argument) {
		if word := argument.LastName(); word.Exists() && isMacroLike(word) && !r.bindingOf(word).exists() {
			in.args = append(slices.Clip(in.args), value{t: core.TypeOf(expansionForm, placeholder)})
		}
	}
	isUnsure := func(o overload) bool { return r.mayBeMisjudged(o, name, in.args) }
	callable := core.Keep(overloads, func(o overload) bool { return r.mayTake(o.Symbol, in.args) })
	mayFit := func(o overload) bool { return r.misfitIn(o, in, call) == "" }
	if len(overloads) == 0 || slices.ContainsFunc(callable, mayFit) || slices.ContainsFunc(overloads, isUnsure) {
		return core.Finding{}
	}
	count, first := call.Count(role.Argument), overloads[0].Symbol
	message := fmt.Sprintf("no overload of %s takes %s", first.Text(), core.Arity{Least: count, Most: count})
	switch {
	case len(callable) == 1:
		first = callable[0].Symbol
		message = r.misfitIn(callable[0], in, call)
	case len(callable) > 1:
		first = callable[0].Symbol
		message = "the arguments fit no overload of " + first.Text()
	case len(overloads) == 1:
		arity := core.Arity{Most: first.Node().Count(role.Param)}
		arity.Least, arity.IsVariadic = arityOf(first)
		message = fmt.Sprintf("%s takes %s, not %d", first.Text(), arity, count)
	}
	return core.Finding{Code: core.WrongArguments, At: name, Message: message, Conflict: first}
}

// mayBeMisjudged reports whether a function may take arguments that its declaration, as it was read, does not.
func (r *rules) mayBeMisjudged(o overload, name tree.Node, args []value) bool {
	params := r.signatureOf(o.Symbol).params
	// C's "f()" takes anything, and "f(VOID)" nothing.
	isUnlisted := len(params) == 0 && (isC(r.FileOf(name)) || len(args) == 0 && o.Node().Child(role.Param).Exists())
	mayBeVariable := o.Node().Is(cpptree.Guessed) && slices.ContainsFunc(params, func(t *core.Type) bool {
		return t == nil || t.Is(core.Outside)
	})
	// What depends on a template's argument is not judged until the template is instantiated.
	isDependent := o.in.IsGeneric() && !core.Equal(o.in.WithModifiers(0), r.thisObject(name).t.WithModifiers(0))
	return o.IsPartial() || isUnlisted || mayBeVariable || isDependent ||
		slices.ContainsFunc(r.namesakesOf(o.Symbol), func(s core.Symbol) bool {
			return s.Decl().Inactive && isRoutine(s) && r.home(s) == r.home(o.Symbol) && r.mayTake(s, args)
		})
}

// misfitIn says why a function that takes so many arguments surely cannot take these, or returns "".
// The model does not list every conversion, and C has more than C++.
func (r *rules) misfitIn(o overload, in invocation, call tree.Node) string {
	if len(r.templateParameters(o.Symbol)) > 0 || slices.ContainsFunc(in.args, isExpansion) || isC(r.FileOf(call)) {
		return ""
	}
	isConst := qualifiersOf(in.object.t).Has(mod.Const)
	if isConst && !o.Has(mod.Const) && objectConversion(in.object, o).best == impossible {
		return o.Text() + " is not const, and its object is"
	}
	params := r.parametersOf(o)
	for i, arg := range in.args[:min(len(in.args), len(params))] {
		if r.isMisfit(arg, decay(params[i]), call) {
			spell := core.Notation(r.notation).Spell
			return fmt.Sprintf("%s takes %s as argument %d, not %s", o.Text(), spell(params[i]), i+1, spell(arg.t))
		}
	}
	return ""
}

// isMisfit reports whether a value surely cannot be converted to a type, with the leniency of real compilers.
func (r *rules) isMisfit(v value, to *core.Type, at tree.Node) bool {
	if r.convert(v, to, true).best != impossible || !r.isPlain(v.t) || !r.isPlainTarget(to) {
		return false
	}
	file, bare := r.FileOf(at), withoutReference(to)
	switch {
	case v.t.Is(core.Array) && isArithmetic(v.t.Arg(0)) && isArithmetic(bare.Arg(0)):
		// They take a string literal for "char*", and the kind of a long one is not kept.
		return false
	case isEnum(bare) && isArithmetic(v.t):
		// A macro from outside may have given an enum operators that keep its type.
		return !r.absenceAt(file).isForeign()
	case !v.lvalue && file.Project() != nil && file.Project().MicrosoftCompiler:
		// It binds a temporary to any reference.
		return r.convert(v, bare, true).best == impossible
	}
	return true
}

// isPlain reports whether every conversion to or from a type is known.
func (r *rules) isPlain(t *core.Type) bool {
	switch {
	case t.Is(core.Pointer), t.Is(core.Reference), t.Is(core.Array):
		return r.isPlain(t.Arg(0))
	case t.Is(core.Named):
		return !t.IsGeneric() && (isString(t) || r.isClosed(t))
	}
	return t.Is(core.Builtin) || t.Is(core.Null)
}

// isPlainTarget is isPlain for the conversions to a type, on which the bases of a class have no bearing.
func (r *rules) isPlainTarget(t *core.Type) bool {
	class := withoutReference(t)
	return r.isPlain(t) || isClassType(class) && len(class.Args) == 0 && r.isWhole(class.Symbol) &&
		len(r.specialMembersOf(class.Symbol).inheritsFrom) == 0
}
