package python

import (
	"slices"
	"sort"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// testedBy returns the expression whose class a node may test: the x of "isinstance(x, C)", of "type(x) is C",
// of "is_c(x)" as a condition, or of "match x:".
func testedBy(n tree.Node) tree.Node {
	switch n.Kind() {
	case tree.Call:
		if isClassTest(n) || n.Role() == role.Condition || isLogical(n.Parent()) {
			return n.Child(role.Argument)
		}
	case tree.Binary:
		left, isEquality := n.First(), n.Text() == "is" || n.Op() == token.Equal
		if isEquality && left.Kind() == tree.Call && left.First().Name() == nameType {
			return left.Child(role.Argument)
		}
	case tree.Case:
		if pytree.IsClassPattern(n.First()) {
			return n.Parent().First()
		}
	}
	return tree.Node{}
}

func isClassTest(call tree.Node) bool {
	callee := call.First()
	return callee.Kind() == tree.Ident && (callee.Text() == "isinstance" || callee.Name() == nameIsSubclass)
}

func isLogical(n tree.Node) bool {
	isOperation := n.Kind() == tree.Unary || n.Kind() == tree.Binary
	return isOperation && (n.Name() == nameNot || n.Name() == nameAnd || n.Name() == nameOr)
}

// narrowed applies to the type of a use the class tests that it has passed or failed from an Index on.
// It reports false if no such value can arrive there.
func (r *rules) narrowed(t *core.Type, use tree.Node, since int, rebinders []tree.Node) (_ *core.Type, arrives bool) {
	tests := r.table(use).tests[use.LastName().Name()]
	// A test may stand after the use that it governs: "x.a if isinstance(x, A) else b".
	const after = 2
	end := min(len(tests), after+sort.Search(len(tests), func(i int) bool { return tests[i].Index() > use.Index() }))
	for _, test := range tests[max(0, end-maxBinders):end] {
		if since > test.Index() || !sameReference(testedBy(test), use) {
			continue
		}
		if outcome := outcomeAt(test, use, rebinders); outcome != core.Maybe {
			t, arrives = r.filter(t, test, outcome == core.Yes)
			if !arrives {
				return nil, false
			}
		}
	}
	return t, true
}

func sameReference(a, b tree.Node) bool {
	for a.Kind() == tree.Member && b.Kind() == tree.Member && a.Last().Name() == b.Last().Name() {
		a, b = a.First(), b.First()
	}
	return a.Kind() == tree.Ident && b.Kind() == tree.Ident && a.Name() == b.Name()
}

// implication is what the truth or the falsity of a condition says about a test inside it.
type implication struct{ whenTrue, whenFalse core.Fit }

// outcomeAt tells whether a test is known to have held or failed wherever use runs.
func outcomeAt(test, use tree.Node, rebinders []tree.Node) core.Fit {
	if test.Kind() == tree.Case {
		if test.Holds(use) {
			return core.Yes
		}
		return core.Maybe
	}
	implies := implication{core.Yes, core.No}
	condition := test
	for steps := 0; condition.Role() != role.Condition; condition, steps = condition.Parent(), steps+1 {
		holder := condition.Parent()
		later := holder.Holds(use) && use.Index() >= condition.End()
		switch {
		case steps > maxBinders:
			return core.Maybe
		case holder.Kind() == tree.Paren:
		case holder.Kind() == tree.Unary && holder.Name() == nameNot:
			implies = implication{implies.whenFalse, implies.whenTrue}
		case holder.Kind() == tree.Binary && holder.Name() == nameAnd:
			implies.whenFalse = core.Maybe
			if later {
				return implies.whenTrue
			}
		case holder.Kind() == tree.Binary && holder.Name() == nameOr:
			implies.whenTrue = core.Maybe
			if later {
				return implies.whenFalse
			}
		default:
			return core.Maybe
		}
	}
	return governs(condition, implies, use, rebinders)
}

func governs(condition tree.Node, implies implication, use tree.Node, rebinders []tree.Node) core.Fit {
	construct := condition.Parent()
	follows := use.Index() >= condition.End()
	switch kind := construct.Kind(); {
	case kind == tree.Conditional && construct.Holds(use):
		if follows {
			return implies.whenFalse
		}
		for branch := range construct.All(role.Then) {
			if branch.Next() == condition && branch.Holds(use) {
				return implies.whenTrue
			}
		}
	case kind == tree.ForEach && (construct.Parent().First().Holds(use) || follows && construct.Parent().Holds(use)):
		return implies.whenTrue
	case kind == tree.Statement && follows && construct.Text() == "assert" && construct.Parent().Holds(use):
		return implies.whenTrue
	case (kind == tree.If || kind == tree.Loop || kind == tree.Case) && condition.Next().Holds(use):
		return implies.whenTrue
	case kind == tree.If && follows && construct.Holds(use):
		return implies.whenFalse
	case kind == tree.If && follows && construct.Parent().Holds(use):
		return afterIf(condition, implies, rebinders)
	}
	return core.Maybe
}

// afterIf tells what is known past an if statement, from the branches that let the old value through.
func afterIf(condition tree.Node, implies implication, rebinders []tree.Node) core.Fit {
	stops := func(branch tree.Node) bool {
		return neverEnds(branch) || slices.ContainsFunc(rebinders, func(b tree.Node) bool { return extent(b) == branch })
	}
	own, statement := condition.Next(), condition.Parent()
	laterStop := statement.Child(role.Else).Exists()
	for branch := range statement.Children() {
		switch {
		case branch.Kind() != tree.Block || branch == own || stops(branch):
		case branch.Index() < own.Index():
			return core.Maybe
		default:
			laterStop = false
		}
	}
	switch {
	case stops(own):
		return implies.whenFalse
	case laterStop:
		return implies.whenTrue
	}
	return core.Maybe
}

// filter keeps the alternatives of t that pass, or fail, a class test.
func (r *rules) filter(t *core.Type, test tree.Node, passed bool) (_ *core.Type, possible bool) {
	classes, exact := r.testedClasses(test)
	if len(classes) == 0 || !passed && !exact {
		return t, true
	}
	var kept []*core.Type
	for _, alternative := range r.alternatives(t) {
		surely := slices.ContainsFunc(classes, func(class *core.Type) bool { return r.isSubtype(alternative, class) })
		switch {
		case surely == passed:
			kept = append(kept, alternative)
		case passed:
			kept = append(kept, core.Keep(classes, func(class *core.Type) bool { return r.mayOverlap(alternative, class) })...)
		}
	}
	if len(kept) == 0 && passed {
		kept = classes
	}
	return unionOf(kept...), len(kept) > 0
}

// testedClasses returns what passes a test, and whether all that is of those classes does.
func (r *rules) testedClasses(test tree.Node) (_ []*core.Type, exact bool) {
	switch {
	case test.Kind() == tree.Case:
		return []*core.Type{r.annotation(test.First().First())}, true
	case test.Kind() == tree.Binary:
		return []*core.Type{r.annotation(test.Last())}, false
	case !isClassTest(test):
		return r.guardedClasses(r.typeOf(test.First()))
	}
	classes := r.caught(testedBy(test).Next())
	if test.First().Name() == nameIsSubclass {
		classes = core.TypeOf(core.Meta, classes)
	}
	return r.alternatives(classes), true
}

// guardedClasses reads the result of a function that is declared with TypeGuard or TypeIs (PEP 647, PEP 742).
func (r *rules) guardedClasses(guard *core.Type) (_ []*core.Type, exact bool) {
	if !guard.Is(routineForm) {
		return nil, false
	}
	written := guard.Symbol.Node().Child(role.Type)
	if written.Kind() == tree.Paren {
		written = written.First()
	}
	exact = r.isSpecial(genericPart(written), nameTypeIs)
	if !exact && !r.isSpecial(genericPart(written), nameTypeGuard) {
		return nil, false
	}
	return r.alternatives(substitution(nil).apply(r.annotation(written.Last()))), exact
}

// mayOverlap reports whether a value of type t that is not surely of the class may still be.
func (r *rules) mayOverlap(t, class *core.Type) bool {
	if !t.Is(core.Named) || !class.Is(core.Named) {
		return !t.Is(core.Null)
	}
	return r.isSubtype(class, t) || r.class(t.Symbol).protocol
}
