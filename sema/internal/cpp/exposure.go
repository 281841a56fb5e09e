package cpp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

var (
	// coroutineHooks are what a coroutine calls on its promise and its awaiters ([dcl.fct.def.coroutine], [expr.await]).
	coroutineHooks = nameSet(`await_ready await_suspend await_resume await_transform get_return_object initial_suspend
		final_suspend return_void return_value yield_value unhandled_exception get_return_object_on_allocation_failure`)

	// customizationPoints are the free functions that well-known libraries find by the namespace of an argument.
	customizationPoints = nameSet(`begin end swap iter_swap iter_move make_error_code make_error_condition tag_invoke
		PrintTo format_as to_json from_json hash_value qHash AbslHashValue AbslStringify AbslParseFlag AbslUnparseFlag
		intrusive_ptr_add_ref intrusive_ptr_release serialize save load validate`)

	// memberHooks are the member functions that libraries call on objects which reach them in too many ways to list.
	memberHooks = nameSet(`begin end`)

	// traitMembers are the member types that the standard library and the language look up.
	traitMembers = nameSet(`value_type difference_type size_type pointer const_pointer reference const_reference iterator
		const_iterator iterator_category iterator_concept element_type result_type is_transparent promise_type rebind other
		key_type mapped_type is_always_equal propagate_on_container_copy_assignment propagate_on_container_move_assignment
		propagate_on_container_swap is_gtest_matcher`)

	// loaderHooks are the functions that an operating system or a host looks up in a library.
	loaderHooks = nameSet(`DllMain DllGetClassObject DllCanUnloadNow DllRegisterServer DllUnregisterServer JNI_OnLoad
		JNI_OnUnload LLVMFuzzerTestOneInput LLVMFuzzerInitialize`)
)

func outsideBy(note string) core.Exposure {
	return core.Exposure{Via: via.Outside, Note: note, ByName: true}
}

func (r *rules) Exposure(s core.Symbol) core.Exposure {
	switch kind := s.Kind(); {
	case kind == tree.Macro:
		return r.macroExposure(s)
	case kind == tree.Operator, kind == tree.Destructor, kind == tree.Constructor,
		isRoutine(s) && coroutineHooks[s.Name()]:
		return core.Unlisted
	case isTestCase(s):
		return core.Exposure{Via: via.Framework}
	case cpptree.Slot.On(s.Node()):
		return core.Exposure{Via: via.Framework, Note: "Qt can call it by its name"}
	case cpptree.Loaded.On(s.Node()):
		return core.Exposure{Via: via.Framework, Note: "it is marked for the linker or the loader"}
	case r.specializesOutside(s):
		return outsideBy("specializes an outside template")
	case qualifierOf(s).Exists():
		// One of several definitions of a member has what its declaration has.
		if declaration := r.declarationOf(s); !qualifierOf(declaration).Exists() {
			return r.Exposure(declaration)
		}
		if !r.qualifiedOwner(s).Exists() {
			return outsideBy("defines what an outside header declares")
		}
	case classOf(s).Exists():
		return r.memberExposure(s, classOf(s))
	case isRoutine(s):
		return r.functionExposure(s)
	case r.runsAtStart(s):
		return core.Exposure{Via: via.Framework, Note: "its constructor runs when the program starts"}
	}
	return core.Exposure{}
}

func (r *rules) memberExposure(s, class core.Symbol) core.Exposure {
	isPublic := !s.Has(mod.Private | mod.Protected)
	switch {
	case r.specializesOutside(class) && isPublic:
		return outsideBy("is a member of a specialization of an outside template")
	case isPublic && isRoutine(s) && memberHooks[s.Name()], isPublic && s.Kind().IsType() && traitMembers[s.Name()]:
		return outsideBy("the standard library looks it up by this name")
	case isPublic && r.isTupleAccessor(s):
		return outsideBy("is part of the tuple protocol")
	case isPublic && s.Kind() == tree.Field && (r.isProjected(class) || r.isGivenToOutsideBase(class)):
		return outsideBy("an outside base is given its class, and may use it")
	case !isRoutine(s):
	case isPublic && r.isGivenToOutsideBase(class):
		return outsideBy("an outside base is given its class, and may call it")
	case isPublic && s.Node().Is(cpptree.Templated) && customizationPoints[s.Name()]:
		return outsideBy("libraries look it up by this name")
	case !isPublic && slices.ContainsFunc(friendsOf(class), r.isOutsideFriend):
		return outsideBy("an outside friend of its class may call it")
	}
	return core.Exposure{}
}

// isOutsideFriend is false for an unqualified name, which declares a class of the workspace's own namespace.
func (r *rules) isOutsideFriend(name tree.Node) bool {
	isDeclared := slices.ContainsFunc(r.Named(tree.Cpp, name.Name()), inWorkspace)
	return name.Role() == role.Member && !isDeclared
}

func (r *rules) functionExposure(s core.Symbol) core.Exposure {
	takesOwnType := slices.ContainsFunc(r.signatureOf(s).params, holdsWorkspaceType)
	switch {
	case takesOwnType && (customizationPoints[s.Name()] || r.isTupleAccessor(s)):
		return outsideBy("libraries find it by the type of its argument")
	case s.Has(mod.Forward) || r.Entry(s) != core.NoEntry:
		return core.Exposure{}
	case loaderHooks[s.Name()], r.hasCLinkage(s) && r.isExported(s):
		return core.Exposure{Via: via.FFI}
	}
	return core.Exposure{}
}

// isTupleAccessor reports whether s has the shape of the get<I> that a structured binding calls ([dcl.struct.bind]).
func (r *rules) isTupleAccessor(s core.Symbol) bool {
	return s.Name() == nameGet && isRoutine(s) && s.Node().Child(role.TypeParam).Child(role.Type).Exists()
}

// specializesOutside reports whether s is a specialization of a template that the workspace does not declare.
func (r *rules) specializesOutside(s core.Symbol) bool {
	return isSpecialization(s) && (!r.primaryOf(s).Exists() || r.primaryOf(s).IsOutside())
}

// runsAtStart reports whether s is a variable of a namespace that a constructor of the
// workspace makes ([basic.start.dynamic]).
func (r *rules) runsAtStart(s core.Symbol) bool {
	if s.Kind() != tree.Variable || s.Has(mod.Forward) {
		return false
	}
	class := symbolOf(r.typeOf(s.Node().Child(role.Type)))
	return isClass(class.Kind()) && !class.IsOutside() && len(r.specialMembersOf(class).constructors) > 0
}

var guardName = regexp.MustCompile(`_H(H|PP|XX)?(_|$)|INCLUDED`)

func (r *rules) macroExposure(s core.Symbol) core.Exposure {
	if r.CountMentioning(tree.Cpp, cpptree.Pasted(s.Text()).Name()) > 0 {
		exposure := core.Unlisted
		exposure.Note = "## puts its name together"
		return exposure
	}
	isGuard := !isSource(s.File) && guardName.MatchString(s.Text())
	// The standard headers read only reserved names.
	isReserved := strings.HasPrefix(s.Text(), "_") || s.Text() == "NDEBUG"
	mayRead := func(include tree.Include) bool {
		isOutside := include.Path == "" && (isReserved || strings.ContainsAny(include.Name, "./"))
		return isOutside && include.Span.Start > s.Decl().Span.Start
	}
	if !isGuard && slices.ContainsFunc(s.File.Outline.Includes, mayRead) {
		return outsideBy("an outside header that follows may read it")
	}
	return core.Exposure{}
}

// Markup gets at members through code that a framework generates for the classes which derive from its own.
// Of the rest it can name types, and what a C interface has.
func (r *rules) Markup(s core.Symbol) core.Markup {
	declaration := r.declarationOf(s)
	class := classOf(declaration)
	switch {
	case !class.Exists() && s.Kind() != tree.EnumMember:
		if s.Kind().IsType() || isLinked(s) && r.hasCLinkage(s) {
			return core.BoundByName
		}
		return core.NeverBound
	case !class.Exists() || len(r.outsideBases(r.self(class))) == 0 && !r.isGivenToOutsideBase(class):
		return core.BoundByOwner
	case cpptree.Slot.On(declaration.Node()), declaration.Has(mod.Public) && r.isGivenToOutsideBase(class):
		return core.BoundByName
	case declaration.Has(mod.Public) && isRoutine(s):
		return core.MaybeBound
	}
	return core.BoundByOwner
}
