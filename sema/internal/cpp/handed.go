package cpp

import (
	"regexp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

var (
	// standardRequirements are the members that the standard library's named requirements
	// ask for ([utility.requirements]).
	standardRequirements = nameSet(`lock unlock try_lock try_lock_for try_lock_until lock_shared unlock_shared
		try_lock_shared allocate deallocate construct destroy max_size select_on_container_copy_construction push_back
		push_front pop_back pop_front emplace_back insert front back size empty data cbegin cend rbegin rend swap min
		max generate now eq lt compare length find move copy assign pointer_to value`)

	// intrusiveMembers are those that other libraries' smart pointers and factories call.
	intrusiveMembers = nameSet(`AddRef Release QueryInterface RuntimeClassInitialize final_release ref deref unref`)

	// demanding are the model's templates that call members of their arguments. Its others only hold or pass them on.
	demanding = nameSet(`lock_guard unique_lock back_inserter back_insert_iterator size rbegin rend span`)
)

// holderName matches the names that libraries give to containers, pointers and casts.
var holderName = regexp.MustCompile(`(?i)ptr|pointer|ref$|list|vector|map|hash|set$|array|span|queue|stack|` +
	`optional|variant|pair|tuple|cast|function|future|value|self|null|child|^(try_)?as$|^make|^move$`)

// handedAsType reports the members that an outside template may use of the classes that are its arguments.
func (w wayFinder) handedAsType(instance tree.Node) {
	name := instance.LastName()
	for argument := range instance.All(role.Argument) {
		if !w.wantsType(argument) || !w.isOutsideName(name) {
			continue
		}
		// The model leaves out the allocators, comparisons and traits.
		params := w.templateParameters(w.bindingOf(name).first())
		isPolicy := positionOf(argument) >= len(params) && !slices.ContainsFunc(params, isPack)
		w.handed(argument, withoutReference(w.typeOf(argument)), name, isPolicy)
	}
}

// handedAsArgument does the same for the objects that are passed to an outside function or constructor,
// which can take one of a class that it has never heard of only as a template.
func (w wayFinder) handedAsArgument(callee, arguments tree.Node) {
	name := callee.LastName()
	for argument := range arguments.All(role.Argument) {
		if !name.Exists() || !w.mayHaveWantedType(argument) || !isDefinedClass(w.valueOf(argument).t) ||
			!w.isOutsideName(name) {
			continue
		}
		// What a template's member takes has been handed over as a type.
		if !isAccessed(name) || !holdsWorkspaceType(w.objectOf(name.Parent()).t) {
			w.handed(argument, w.valueOf(argument).t, name, false)
		}
	}
}

// mayHaveWantedType spares most arguments the work of finding their type.
func (w wayFinder) mayHaveWantedType(argument tree.Node) bool {
	if argument.Kind() == tree.Unary && argument.Op() == token.Star {
		argument = argument.First()
	}
	name := argument.LastName()
	switch {
	case !name.Exists():
		return argument.Text() == "this"
	case w.wanted(name.Name()), argument.Kind() == tree.Call && w.wantsType(name):
		return true
	}
	local := w.blocksOf(name.File()).Find(name.Name(), name)
	return local.Exists() && (w.wantsType(local.Child(role.Type)) || w.wantsType(local.Child(role.Value)))
}

func (w wayFinder) wantsType(written tree.Node) bool {
	return w.wanted(cpptree.Handed(written.LastName().Text()).Name())
}

// handed reports the public members of t that the outside template called name may use.
func (w wayFinder) handed(at tree.Node, t *core.Type, name tree.Node, isPolicy bool) {
	if !isDefinedClass(t) || w.isGivenToOutsideBase(t.Symbol) {
		return
	}
	var names map[tree.Name]bool
	switch {
	case w.bindingOf(name).first().IsBuiltIn() && !demanding[name.Name()] && !isPolicy:
		return
	case w.isStandard(name), isMacroLike(name):
		names = standardRequirements
	case holderName.MatchString(name.Text()):
		names = intrusiveMembers
	case at.Parent().Kind() != tree.Generic && len(w.outsideBases(t)) > 0:
		// It is passed as its outside base.
		return
	}
	way := core.Way{At: at, Via: via.Outside, Note: "its class is handed to " + name.Text()}
	for _, body := range w.ancestors(t) {
		for member := range body.Symbol.Children() {
			isNamed := member.Name() != 0 && member.Kind() != tree.Constructor && member.Kind() != tree.Destructor
			if isNamed && member.Has(mod.Public) && !isInstanceField(member) && (names == nil || names[member.Name()]) {
				way.Targets = append(way.Targets, member)
			}
		}
	}
	w.add(way)
}
