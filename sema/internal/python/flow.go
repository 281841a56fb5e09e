package python

import (
	"slices"
	"sort"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// maxBinders bounds how many assignments of one name are weighed for one use.
const maxBinders = 64

func firstFew(binders []tree.Node) []tree.Node { return binders[:min(len(binders), maxBinders)] }

// takesEffect returns the Index from which a binder holds: "x = f(x)" reads the old x.
func takesEffect(binder tree.Node) int {
	switch statement := statementOf(binder); statement.Kind() {
	case tree.ForEach:
		if statement.Parent().Kind() == tree.Comprehension {
			return statement.Parent().Index()
		}
		return statement.Child(role.Value).End()
	case tree.Catch, tree.Case:
		return binder.End()
	default:
		return statement.End()
	}
}

// statementOf returns the construct that performs a binder.
func statementOf(binder tree.Node) tree.Node {
	switch binder.Kind() {
	case tree.ImportItem:
		return binder.Parent()
	case tree.Ident:
		for binder.Exists() && binder.Role() != role.Target {
			binder = binder.Parent()
		}
		return binder.Parent()
	}
	return binder
}

func isBoundBefore(binder, use tree.Node) bool { return takesEffect(binder) <= use.Index() }

// extent returns the node to whose end a binder is sure to hold once it has run.
func extent(binder tree.Node) tree.Node {
	statement := statementOf(binder)
	switch statement.Kind() {
	case tree.Catch, tree.Case:
		return statement
	case tree.ForEach:
		if body := statement.Child(role.Then); body.Exists() {
			return body
		}
	case tree.Pair:
		statement = statement.Parent()
	}
	// An assignment expression holds from its statement on, unless the way to it depends on a condition.
	if statement.Op() == token.ColonAssign {
		for statement.Parent().First() == statement && isStrict(statement.Parent()) {
			statement = statement.Parent()
		}
	}
	return enclosingBlock(statement)
}

// isStrict reports whether a construct always evaluates its first part.
func isStrict(n tree.Node) bool {
	return slices.Contains([]tree.Kind{tree.Paren, tree.Unary, tree.Binary, tree.If, tree.Loop}, n.Kind())
}

func enclosingBlock(statement tree.Node) tree.Node {
	block := statement.Parent()
	// The body of a "with" always runs.
	for block.Kind() == tree.Block && block.Parent().Kind() == tree.With {
		block = block.Parent().Parent()
	}
	return block
}

func isUnconditional(binder tree.Node) bool { return spans(extent(binder), scopeOf(binder)) }

// spans reports whether a extent is all of a scope.
func spans(extent, scope tree.Node) bool {
	return extent == scope || extent.Parent() == scope && isSuite(extent)
}

// reaching returns the binders, in written order, whose value a use may see. With no use it returns those
// that may hold when the scope has run, or at any call in between.
func (r *rules) reaching(scope tree.Node, binders []tree.Node, use tree.Node) []tree.Node {
	if len(binders) == 1 && (!use.Exists() || scope.Kind() != tree.Root) {
		return binders
	}
	before := sort.Search(len(binders), func(i int) bool { return use.Exists() && binders[i].Index() >= use.Index() })
	var reached []tree.Node
	var surely tree.Node
	for _, binder := range slices.Backward(binders[max(0, before-maxBinders):before]) {
		if use.Exists() && !isBoundBefore(binder, use) || isBareAnnotation(binder) || !r.canFlow(binder, scope, use) {
			continue
		}
		reached = append(reached, binder)
		held := widened(extent(binder), reached, use)
		if held.Holds(use) || spans(held, scope) && (use.Exists() || !isFunction(scope)) {
			surely = binder
			break
		}
	}
	slices.Reverse(reached)
	// A loop brings later binders round, unless it also holds the one that is sure.
	for _, binder := range binders[max(0, before-1):min(len(binders), before+maxBinders)] {
		if loop := commonLoop(binder, use, scope); loop.Exists() && !loop.Holds(surely) && !slices.Contains(reached, binder) {
			reached = append(reached, binder)
		}
	}
	// A function that rebinds the name may be called at any time.
	if !use.Exists() && len(r.table(scope).redirects) > 0 {
		for _, binder := range firstFew(binders) {
			if binder.Kind() == tree.Ident && boundScope(binder) != scope && !slices.Contains(reached, binder) {
				reached = append(reached, binder)
			}
		}
	}
	if len(reached) == 0 && (scope.Kind() != tree.Root || !use.Exists()) {
		return firstFew(binders)
	}
	return reached
}

// widened returns the block around an "if" or "try" in place of one of its branches,
// when every way through the statement passes one of the binders.
func widened(held tree.Node, binders []tree.Node, use tree.Node) tree.Node {
	for held.Kind() == tree.Block && !held.Holds(use) && alwaysBinds(held.Parent(), binders) {
		held = enclosingBlock(held.Parent())
	}
	return held
}

func alwaysBinds(statement tree.Node, binders []tree.Node) bool {
	if statement.Kind() != tree.Try && statement.Kind() != tree.If {
		return false
	}
	for branch := range statement.Children() {
		switch {
		case branch.Kind() == tree.Catch:
			branch = branch.Child(role.Then)
		case branch.Kind() != tree.Block, statement.Kind() == tree.Try && branch.Role() != role.Then:
			continue
		}
		if !leavesRoutine(branch) && !surelyBinds(branch, binders) {
			return false
		}
	}
	return statement.Kind() == tree.Try || statement.Child(role.Else).Exists()
}

func surelyBinds(block tree.Node, binders []tree.Node) bool {
	inside := core.Keep(binders, block.Holds)
	if slices.ContainsFunc(inside, func(binder tree.Node) bool { return extent(binder) == block }) {
		return true
	}
	for statement := range block.Children() {
		if slices.ContainsFunc(inside, statement.Holds) && alwaysBinds(statement, inside) {
			return true
		}
	}
	return false
}

func isBareAnnotation(binder tree.Node) bool {
	statement := binder.Parent()
	return binder.Role() == role.Target && statement.Kind() == tree.Assign && !statement.Child(role.Value).Exists()
}

func commonLoop(binder, use, scope tree.Node) tree.Node {
	for n := binder.Parent(); use.Exists() && n.Exists() && n != scope; n = n.Parent() {
		if (n.Kind() == tree.Loop || n.Kind() == tree.ForEach) && n.Holds(use) && !n.Child(role.Value).Holds(use) {
			return n
		}
	}
	return tree.Node{}
}

// canFlow reports whether control can pass forward from a binder to a use, or to the end of the scope.
func (r *rules) canFlow(binder, scope, use tree.Node) bool {
	for block := binder.Parent(); block.Exists() && block != scope && !block.Holds(use); block = block.Parent() {
		branches := block.Parent()
		switch {
		case block.Kind() == tree.Case && branches.Holds(use):
			return commonLoop(binder, use, scope).Exists()
		case block.Kind() != tree.Block:
		case branches.Kind() == tree.If && isNeverTaken(block),
			!use.Exists() && !scope.File().Detailed && isMainGuard(branches) && block == branches.First().Next():
			return false
		case branches.Kind() == tree.If && branches.Holds(use):
			return commonLoop(binder, use, scope).Exists()
		case use.Exists() && block.Role() != role.Body && leavesRoutine(block) && !block.Ancestor(tree.Try).Holds(use):
			return false
		}
	}
	return true
}

// isInUntakenBranch reports whether a binder stands right in a branch that isNeverTaken.
func isInUntakenBranch(binder tree.Node) bool {
	branch := statementOf(binder).Parent()
	return branch.Kind() == tree.Block && branch.Parent().Kind() == tree.If && isNeverTaken(branch)
}

// isNeverTaken reads TYPE_CHECKING as true and sys.version_info as the newest, as a checker does.
func isNeverTaken(branch tree.Node) bool {
	condition := branch.Parent().First()
	holds := core.Maybe
	if condition.Kind() != tree.Call && condition.LastName().Name() == nameTypeChecking {
		holds = core.Yes
	} else if condition.Kind() == tree.Binary && condition.First().LastName().Text() == "version_info" {
		switch condition.Op() {
		case token.Greater, token.GreaterEqual:
			holds = core.Yes
		case token.Less, token.LessEqual:
			holds = core.No
		}
	}
	return holds != core.Maybe && (holds == core.Yes) != (branch == condition.Next())
}

func leavesRoutine(block tree.Node) bool {
	last := block.Last().Kind()
	return last == tree.Return || last == tree.Throw
}

// neverEnds reports whether control cannot run off the end of a block.
func neverEnds(block tree.Node) bool {
	last := block.Last()
	jumps := last.Kind() == tree.Statement && (last.Text() == "break" || last.Text() == "continue")
	return jumps || leavesRoutine(block)
}
