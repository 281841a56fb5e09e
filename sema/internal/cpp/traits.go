package cpp

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// An intrinsic is a question about types that only a compiler can answer. The model asks it as "T::__name<U...>".
// It is asked only of types that are known and hold no parameter, and gives nil where it cannot be sure.
type intrinsic func(r *rules, t *core.Type, others []*core.Type) *core.Type

var intrinsics map[tree.Name]intrinsic

// The table is filled here because its questions lead back to it.
func init() {
	is := func(test func(*core.Type) bool) intrinsic {
		return func(_ *rules, t *core.Type, _ []*core.Type) *core.Type {
			if t.Is(core.Outside) {
				return nil
			}
			return truthOf(test(t))
		}
	}
	intrinsics = map[tree.Name]intrinsic{
		nameGuarded: func(_ *rules, t *core.Type, _ []*core.Type) *core.Type { return t },
		nameSizeof:  func(_ *rules, t *core.Type, _ []*core.Type) *core.Type { return sizeOf(t) },
		nameSizeofPack: func(_ *rules, _ *core.Type, pack []*core.Type) *core.Type {
			return constantOf(int64(len(pack)))
		},
		tree.NameOf("__is_enum"): is(isEnum),
		tree.NameOf("__is_class"): is(func(t *core.Type) bool {
			return isClassType(t) && t.Symbol.Kind() != tree.Union || t.Is(closureForm)
		}),
		tree.NameOf("__is_function"):       is(func(t *core.Type) bool { return t.Is(core.Function) }),
		tree.NameOf("__is_member_pointer"): is(func(t *core.Type) bool { return t.Is(memberPointerForm) }),
		tree.NameOf("__is_base_of"):        (*rules).isBaseOf,
		tree.NameOf("__is_convertible"):    (*rules).isConvertible,
		tree.NameOf("__is_constructible"):  (*rules).isConstructible,
		tree.NameOf("__is_assignable"):     (*rules).isAssignable,
		tree.NameOf("__underlying"):        (*rules).underlying,
	}
}

// answerWaiting answers an intrinsic or a decltype. Either can lead back to itself, so the answers are memoised.
func (r *rules) answerWaiting(t *core.Type) *core.Type {
	const deepest = 12
	switch {
	case slices.ContainsFunc(t.Args, (*core.Type).IsGeneric):
		return core.NewType(*t)
	case t.Name != nameDecltype && slices.Contains(t.Args, nil), depthOf(t) > deepest, len(t.Args) == 0:
		return nil
	case t.Name == nameGuarded && allWellFormed(t.Args) != core.Yes:
		return nil
	}
	return r.answers.Get(r.Resolver, hashOf(t, noParameters), func() *core.Type {
		if t.Name == nameDecltype {
			return r.decltypeIn(t.Symbol.File.Outline.Node(int(t.Index)), t.Arg(0))
		}
		return intrinsics[t.Name](r, t.Args[0], t.Args[1:])
	})
}

func depthOf(t *core.Type) (depth int) {
	if t == nil {
		return 0
	}
	for _, arg := range t.Args {
		depth = max(depth, depthOf(arg))
	}
	return depth + 1
}

// guarded keeps the arguments that t has dropped, as void_t does, if substituting into them can still fail.
func guarded(t *core.Type, dropped []*core.Type) *core.Type {
	waiting := core.Keep(dropped, func(arg *core.Type) bool { return arg.IsGeneric() && wellFormed(arg) != core.Yes })
	if t == nil || len(waiting) == 0 {
		return t
	}
	return core.NewType(core.Type{Form: memberForm, Name: nameGuarded, Args: append([]*core.Type{t}, waiting...)})
}

func truthOfFit(fit core.Fit) *core.Type {
	if fit == core.Maybe {
		return nil
	}
	return truthOf(fit == core.Yes)
}

// arithmeticSizes follows the order of arithmetic.
var arithmeticSizes = []int64{1, 1, 1, 1, 1, 2, 2, 2, 4, 4, 4, 4, 8, 8, 8, 8, 16, 16, 4, 8, 16}

func sizeOf(t *core.Type) *core.Type {
	t = withoutReference(t)
	switch {
	case isArithmetic(t):
		return constantOf(arithmeticSizes[t.Index-1])
	case t.Is(core.Pointer):
		return sizeOf(sizeType)
	}
	return nil
}

func (r *rules) underlying(t *core.Type, _ []*core.Type) *core.Type {
	switch written := symbolOf(t).Node().Child(role.Type); {
	case written.Exists():
		return r.typeOf(written)
	case symbolOf(t).Has(mod.Scoped):
		return intType
	}
	return nil
}

func (r *rules) isBaseOf(base *core.Type, others []*core.Type) *core.Type {
	if len(others) != 1 || base.Is(core.Outside) || others[0].Is(core.Outside) {
		return nil
	}
	if !isClassType(base) || !isClassType(others[0]) {
		return truthOf(false)
	}
	return truthOfFit(fitOf(r.baseConversion(others[0].WithModifiers(0), base.WithModifiers(0))))
}

func (r *rules) isConvertible(from *core.Type, others []*core.Type) *core.Type {
	if len(others) != 1 {
		return nil
	}
	return truthOfFit(fitOf(r.convert(resultValue(from), others[0], true)))
}

func (r *rules) isConstructible(t *core.Type, others []*core.Type) *core.Type {
	args := make([]value, len(others))
	for i, arg := range others {
		args[i] = resultValue(arg)
	}
	return truthOfFit(r.constructs(t, args))
}

// constructs tells whether "T(args)" is well formed.
func (r *rules) constructs(t *core.Type, args []value) core.Fit {
	fit := core.No
	if len(args) == 1 {
		fit = fitOf(r.convert(args[0], t, true))
	}
	switch {
	case t.Is(core.Outside), len(args) == 1 && isClassType(args[0].t) && fit == core.No && r.convertsExplicitly(args[0].t):
		return max(fit, core.Maybe)
	case !isClassType(t):
		return max(fit, core.FitIf(len(args) == 0 && !t.Is(core.Reference)))
	case len(args) == 1 && symbolOf(args[0].t) == t.Symbol && !t.Symbol.IsOutside():
		// The copy constructor may be deleted, or be so through a member.
		return core.Maybe
	case t.Symbol.IsOutside():
		// The model lists only the constructors that convert. All of a string's others take a
		// string, a view or more arguments.
		if len(args) == 1 && isString(t) && !isClassType(args[0].t) {
			return fit
		}
		return max(fit, core.Maybe)
	}
	constructors, unseen := r.instantiation().constructorsOf(t)
	if unseen || len(constructors) == 0 {
		return max(fit, core.Maybe)
	}
	return max(fit, viability(r.rank(constructors, invocation{args: args})))
}

func isString(t *core.Type) bool {
	return symbolOf(t).IsBuiltIn() && strings.HasPrefix(t.Symbol.Text(), "basic_string") &&
		!strings.HasSuffix(t.Symbol.Text(), "stream")
}

func (r *rules) convertsExplicitly(class *core.Type) bool {
	if class.Symbol.IsOutside() && !isString(class) {
		return true
	}
	isExplicit := func(s core.Symbol) bool { return s.Has(mod.Explicit) }
	return slices.ContainsFunc(r.ancestors(class), func(body *core.Type) bool {
		return slices.ContainsFunc(r.specialMembersOf(body.Symbol).conversions, isExplicit)
	})
}

// viability tells whether a call that has these overloads left is well formed.
func viability(candidates []candidate) core.Fit {
	switch {
	case len(candidates) == 0,
		len(candidates) == 1 && candidates[0].fit == core.Yes && candidates[0].isExact() && isDeleted(candidates[0].Symbol):
		return core.No
	case len(candidates) > 1, candidates[0].Has(mod.Private|mod.Protected) && !candidates[0].Has(mod.Static),
		isDeleted(candidates[0].Symbol):
		return core.Maybe
	}
	fit := candidates[0].fit
	for _, c := range candidates[0].conversions {
		fit = min(fit, fitOf(c))
	}
	return fit
}

func (r *rules) isAssignable(target *core.Type, others []*core.Type) *core.Type {
	t := withoutReference(target)
	switch {
	case len(others) != 1 || t == nil || t.Is(core.Outside):
		return nil
	case isString(t) && isArithmetic(withoutReference(others[0])):
		return truthOf(t.Symbol.Text() == "basic_string")
	case isClassType(t) && !isString(t):
		call := invocation{object: resultValue(target), args: []value{resultValue(others[0])}}
		return truthOfFit(max(core.Maybe, viability(r.rank(r.overloadsIn(nil, r.memberNamed(t, nameAssign)), call))))
	case qualifiersOf(t).Has(mod.Const), !target.Is(core.Reference) && !isClassType(t):
		return truthOf(false)
	}
	return truthOfFit(fitOf(r.convert(resultValue(others[0]), t, true)))
}
