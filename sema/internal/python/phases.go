package python

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Phase tells apart the names that are evaluated on import, those that are later, and those that run nothing.
func (r *rules) Phase(name tree.Node) core.Phase {
	if isHint(name) || isOnlyTested(name) && r.resolve(name).First().Kind() == tree.Class {
		return core.Never
	}
	if name.Kind() == tree.Literal && isOnlyAsked(name) {
		return core.Never
	}
	phase := core.OnImport
	for n := name.TopOfChain(); n.Exists(); n = n.Parent().TopOfChain() {
		switch holder := n.Parent(); {
		case n.Role() == role.Then && holder.Child(role.Condition).LastName().Name() == nameTypeChecking:
			return core.Never
		case n.Role() == role.Body && n.Kind() == tree.Block && holder.Kind().HasCode():
			phase = core.WhenCalled
		case n.Role() == role.Then && phase == core.OnImport && isMainGuard(holder):
			return core.AsScript
		}
	}
	return phase
}

func isHint(n tree.Node) bool {
	// A hint is short; the bound keeps a long chain of operators linear.
	for range 12 {
		if n.Role() == role.Type {
			return true
		}
		switch n = n.Parent(); n.Kind() {
		case tree.Member, tree.Index, tree.Binary, tree.List, tree.Tuple, tree.Paren:
		default:
			return false
		}
	}
	return false
}

// isOnlyTested reports whether a name stands before a dot or in isinstance, where a class makes no instance.
func isOnlyTested(name tree.Node) bool {
	whole := name.Whole()
	holder := whole.Parent()
	if whole.Role() == role.Receiver {
		return holder.Kind() == tree.Member
	}
	if holder.Kind() == tree.Tuple {
		holder = holder.Parent()
	}
	return holder.Kind() == tree.Call && isClassTest(holder)
}

// isMainGuard reports whether a statement is "if __name__ == '__main__'", which no importer enters.
func isMainGuard(statement tree.Node) bool {
	test := statement.Child(role.Condition)
	text, _ := stringValue(test.Last())
	isComparison := statement.Kind() == tree.If && test.Op() == token.Equal
	return isComparison && test.First().Text() == "__name__" && text == "__main__"
}
