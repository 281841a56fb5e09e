package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// A predicate is written as a type too. "T: Trait<A>" is the trait, Named or Outside, with the arguments T and A.
// Likewise Self is the first generic parameter of a trait.
const (
	// projection is <T as Trait<A>>::Name: the Symbol of Name in the trait, and the arguments T and A.
	projection = core.FirstPrivateForm + iota
	// equality is the predicate that a projection is some type: those two are its arguments.
	equality
	// opaque and object are impl and dyn types. Their arguments are predicates whose subject is left out.
	opaque
	object
	// constant is the value of a const argument, spelled in its Name.
	constant
	// pinProjection is what pin_project makes of the struct in its argument.
	pinProjection
)

var (
	integers   = nameSet("i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize")
	floats     = nameSet("f16 f32 f64 f128")
	primitives = map[tree.Name]*core.Type{}

	unitType    = core.TypeOf(core.Tuple)
	neverType   = builtin(words.never)
	boolType    = builtin(nameOf("bool"))
	charType    = builtin(nameOf("char"))
	strType     = builtin(nameOf("str"))
	byteType    = builtin(nameOf("u8"))
	outsideType = core.NewType(core.Type{Form: core.Outside})
	usizeType   = builtin(nameOf("usize"))
)

func init() {
	for _, names := range []map[tree.Name]bool{integers, floats, nameSet("bool char str !")} {
		for name := range names {
			primitives[name] = builtin(name)
		}
	}
}

func builtin(name tree.Name) *core.Type {
	return core.NewType(core.Type{Form: core.Builtin, Name: name})
}

func isPrimitive(name tree.Name) bool { return primitives[name] != nil }

func isNever(t *core.Type) bool { return t.Is(core.Builtin) && t.Name == words.never }

func referenceTo(t *core.Type, modifiers mod.Set) *core.Type {
	return core.NewType(core.Type{Form: core.Reference, Modifiers: modifiers, Args: []*core.Type{t}})
}

func sliceOf(element *core.Type) *core.Type { return core.TypeOf(core.Array, element) }

// arrayOf does not keep the length.
func arrayOf(element *core.Type) *core.Type {
	return core.NewType(core.Type{Form: core.Array, Index: 1, Args: []*core.Type{element}})
}

func projectionOf(associated core.Symbol, args ...*core.Type) *core.Type {
	return core.NewType(core.Type{Form: projection, Symbol: associated, Args: args})
}

func mutabilityOf(n tree.Node) mod.Set {
	if n.Is(rusttree.Mutable) {
		return mod.Mutable
	}
	return 0
}

// withArgs returns t over other arguments.
func withArgs(t *core.Type, args []*core.Type) *core.Type {
	changed := *t
	changed.Args = args
	return core.NewType(changed)
}

// mapArgs returns t with change applied to each argument, and t itself if none changes.
func mapArgs(t *core.Type, change func(*core.Type) *core.Type) *core.Type {
	var args []*core.Type
	for i, arg := range t.Args {
		changed := change(arg)
		if changed != arg && args == nil {
			args = append(args, t.Args...)
		}
		if args != nil {
			args[i] = changed
		}
	}
	if args == nil {
		return t
	}
	return withArgs(t, args)
}

// subjectOf returns the type that a predicate is about.
func subjectOf(predicate *core.Type) *core.Type {
	if predicate.Is(equality) {
		return predicate.Arg(0).Arg(0)
	}
	return predicate.Arg(0)
}

// withSubject returns a predicate about another type.
func withSubject(predicate, subject *core.Type) *core.Type {
	switch {
	case predicate == nil:
		return nil
	case predicate.Is(equality):
		subject = withSubject(predicate.Arg(0), subject)
	}
	return withArgs(predicate, append([]*core.Type{subject}, predicate.Args[1:]...))
}

// traitOf returns the predicate that a projection or an equality rests on, or the predicate itself.
func traitOf(t *core.Type) *core.Type {
	switch {
	case t.Is(equality):
		return traitOf(t.Arg(0))
	case t.Is(projection):
		return core.NamedType(t.Symbol.Parent(), t.Args...)
	}
	return t
}

// head is a type without its arguments. The zero head stands for any type.
type head struct {
	symbol  core.Symbol
	name    tree.Name
	index   int32
	form    core.Form
	mutable bool
}

func headOf(t *core.Type) head {
	if t == nil {
		return head{}
	}
	h := head{t.Symbol, t.Name, t.Index, t.Form, t.Modifiers != 0}
	switch t.Form {
	case core.Tuple, core.Function:
		h.index = int32(len(t.Args))
	case object:
		for _, bound := range t.Args {
			if trait := traitOf(bound); trait != nil && !markerTraits[trait.Symbol.Name()] {
				h.symbol, h.name = trait.Symbol, trait.Name
				break
			}
		}
	}
	return h
}

func isWorkspaceType(t *core.Type) bool { return t.Is(core.Named) && !t.Symbol.IsOutside() }

func isLibraryType(t *core.Type) bool { return t.Is(core.Named) && t.Symbol.InLibrary() }

// isAbstract reports whether all that is known of t is its bounds.
func isAbstract(t *core.Type) bool {
	return t.Is(core.Parameter) || t.Is(projection) || t.Is(opaque) || t.Is(object)
}
