package python

import (
	"slices"
	"sort"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// maxBindings bounds how many assignments of one name are weighed for one use.
const maxBindings = 64

// takesEffect returns the Index from which a binding holds: "x = f(x)" reads the old x.
func takesEffect(binding tree.Node) int {
	switch statement := statementOf(binding); statement.Kind() {
	case tree.ForEach:
		if statement.Parent().Kind() == tree.Comprehension {
			return statement.Parent().Index()
		}
		return statement.Child(role.Value).End()
	case tree.Catch, tree.Case:
		return binding.End()
	default:
		return statement.End()
	}
}

// statementOf returns the construct that performs a binding.
func statementOf(binding tree.Node) tree.Node {
	switch binding.Kind() {
	case tree.ImportItem:
		return binding.Parent()
	case tree.Ident:
		for binding.Exists() && binding.Role() != role.Target {
			binding = binding.Parent()
		}
		return binding.Parent()
	}
	return binding
}

func isBoundBefore(binding, use tree.Node) bool { return takesEffect(binding) <= use.Index() }

// territory returns the node to whose end a binding is sure to hold once it has run.
func territory(binding tree.Node) tree.Node {
	statement := statementOf(binding)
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

func isUnconditional(binding tree.Node) bool { return spans(territory(binding), scopeOf(binding)) }

// spans reports whether a territory is all of a scope.
func spans(territory, scope tree.Node) bool {
	return territory == scope || territory.Parent() == scope && (territory.Role() == role.Body || territory.Role() == role.Members)
}

// reaching returns the bindings, in written order, whose value a use may see. With no use it returns those
// that may hold when the scope has run, or at any call in between.
func (r *rules) reaching(scope tree.Node, bindings []tree.Node, use tree.Node) []tree.Node {
	if len(bindings) == 1 && (!use.Exists() || scope.Kind() != tree.Root) {
		return bindings
	}
	before := len(bindings)
	if use.Exists() {
		before = sort.Search(before, func(i int) bool { return bindings[i].Index() >= use.Index() })
	}
	var reached []tree.Node
	var surely tree.Node
	for _, binding := range slices.Backward(bindings[max(0, before-maxBindings):before]) {
		if use.Exists() && !isBoundBefore(binding, use) || isBareAnnotation(binding) || !r.canFlow(binding, scope, use) {
			continue
		}
		reached = append(reached, binding)
		if held := widened(territory(binding), reached, use); held.Holds(use) || spans(held, scope) && (use.Exists() || !isFunction(scope)) {
			surely = binding
			break
		}
	}
	slices.Reverse(reached)
	// A loop brings later bindings round, unless it also holds the one that is sure.
	for _, binding := range bindings[max(0, before-1):min(len(bindings), before+maxBindings)] {
		if loop := commonLoop(binding, use, scope); loop.Exists() && !loop.Holds(surely) && !slices.Contains(reached, binding) {
			reached = append(reached, binding)
		}
	}
	// A function that rebinds the name may be called at any time.
	if !use.Exists() && len(r.table(scope).redirects) > 0 {
		for _, binding := range bindings[:min(len(bindings), maxBindings)] {
			if binding.Kind() == tree.Ident && bindingScope(binding) != scope && !slices.Contains(reached, binding) {
				reached = append(reached, binding)
			}
		}
	}
	if len(reached) == 0 && (scope.Kind() != tree.Root || !use.Exists()) {
		return bindings[:min(len(bindings), maxBindings)]
	}
	return reached
}

// widened returns the block around an "if" or "try" in place of one of its branches,
// when every way through the statement passes one of the bindings.
func widened(held tree.Node, bindings []tree.Node, use tree.Node) tree.Node {
	for held.Kind() == tree.Block && !held.Holds(use) && alwaysBinds(held.Parent(), bindings) {
		held = enclosingBlock(held.Parent())
	}
	return held
}

func alwaysBinds(statement tree.Node, bindings []tree.Node) bool {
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
		if !leavesRoutine(branch) && !surelyBinds(branch, bindings) {
			return false
		}
	}
	return statement.Kind() == tree.Try || statement.Child(role.Else).Exists()
}

func surelyBinds(block tree.Node, bindings []tree.Node) bool {
	inside := core.Keep(bindings, block.Holds)
	if len(inside) == 0 {
		return false
	}
	if slices.ContainsFunc(inside, func(binding tree.Node) bool { return territory(binding) == block }) {
		return true
	}
	for statement := range block.Children() {
		if slices.ContainsFunc(inside, statement.Holds) && alwaysBinds(statement, inside) {
			return true
		}
	}
	return false
}

func isBareAnnotation(binding tree.Node) bool {
	return binding.Role() == role.Target && binding.Parent().Kind() == tree.Assign && !binding.Parent().Child(role.Value).Exists()
}

func commonLoop(binding, use, scope tree.Node) tree.Node {
	for n := binding.Parent(); use.Exists() && n.Exists() && n != scope; n = n.Parent() {
		if (n.Kind() == tree.Loop || n.Kind() == tree.ForEach) && n.Holds(use) && !n.Child(role.Value).Holds(use) {
			return n
		}
	}
	return tree.Node{}
}

// canFlow reports whether control can pass forward from a binding to a use, or to the end of the scope.
func (r *rules) canFlow(binding, scope, use tree.Node) bool {
	for block := binding.Parent(); block.Exists() && block != scope && !block.Holds(use); block = block.Parent() {
		branches := block.Parent()
		switch {
		case block.Kind() == tree.Case && branches.Holds(use):
			return commonLoop(binding, use, scope).Exists()
		case block.Kind() != tree.Block:
		case branches.Kind() == tree.If && (isNeverTaken(block) || !use.Exists() && !scope.File().Detailed && runsAsScriptOnly(block)):
			return false
		case branches.Kind() == tree.If && branches.Holds(use):
			return commonLoop(binding, use, scope).Exists()
		case use.Exists() && block.Role() != role.Body && leavesRoutine(block) && !block.Ancestor(tree.Try).Holds(use):
			return false
		}
	}
	return true
}

// isInUntakenBranch reports whether a binding stands right in a branch that isNeverTaken.
func isInUntakenBranch(binding tree.Node) bool {
	branch := statementOf(binding).Parent()
	return branch.Kind() == tree.Block && branch.Parent().Kind() == tree.If && isNeverTaken(branch)
}

// isNeverTaken reads TYPE_CHECKING as true and sys.version_info as the newest, as a checker does.
func isNeverTaken(branch tree.Node) bool {
	condition := branch.Parent().First()
	holds := core.Maybe
	if condition.Kind() != tree.Call && condition.LastName().Name() == nameTypeChecking {
		holds = core.Yes
	} else if condition.Kind() == tree.Binary && condition.First().LastName().Name() == nameVersionInfo {
		switch condition.Op() {
		case token.Greater, token.GreaterEqual:
			holds = core.Yes
		case token.Less, token.LessEqual:
			holds = core.No
		}
	}
	return holds != core.Maybe && (holds == core.Yes) != (branch == condition.Next())
}

// runsAsScriptOnly reports whether a branch stands under `if __name__ == "__main__":`, which no importer runs.
func runsAsScriptOnly(branch tree.Node) bool {
	condition := branch.Parent().First()
	text, _ := stringValue(condition.Last())
	return branch == condition.Next() && condition.Op() == token.Equal && text == "__main__"
}

func leavesRoutine(block tree.Node) bool {
	last := block.Last().Kind()
	return last == tree.Return || last == tree.Throw
}

// neverEnds reports whether control cannot run off the end of a block.
func neverEnds(block tree.Node) bool {
	last := block.Last()
	return leavesRoutine(block) || last.Kind() == tree.Statement && (last.Name() == nameBreak || last.Name() == nameContinue)
}
