package cpp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// lambdaAround returns the innermost lambda whose body holds n, or none.
func lambdaAround(n tree.Node) tree.Node {
	for n.Exists() && !n.Kind().IsDeclaration() {
		holder := n.TopOfChain().Parent()
		if holder.Kind() == tree.Lambda && n.Role() == role.Body {
			return holder
		}
		n = holder
	}
	return tree.Node{}
}

// qualifiersOfCopy returns those that a use gets from the innermost lambda that copies what it names.
// The copy is const unless the lambda is mutable ([expr.prim.lambda.closure]).
func qualifiersOfCopy(use tree.Node, copies func(lambda tree.Node) bool) mod.Set {
	lambda := lambdaAround(use)
	for lambda.Exists() && !copies(lambda) {
		lambda = lambdaAround(lambda)
	}
	if !lambda.Exists() || lambda.Modifiers().Has(mod.Mutable) || lambda.Child(role.Param).Modifiers().Has(mod.This) {
		return 0
	}
	return mod.Const
}

func copiesThis(lambda tree.Node) bool { return lambda.Child(role.Receiver).Exists() }

// copiesLocal reports whether a lambda captures a variable by copy ([expr.prim.lambda.capture]).
func copiesLocal(lambda, local tree.Node) bool {
	switch {
	case local.Kind() == tree.TypeParam, local.Modifiers().Has(mod.Static | mod.Extern):
		return false
	case lambda.Holds(local):
		return local.Kind() == tree.Local && local.Parent() == lambda && local.Op() != token.Amp
	}
	for capture := range lambda.All(role.Argument) {
		if capture.Name() == local.Name() {
			return capture.Op() != token.Amp
		}
	}
	return lambda.Op() == token.Assign
}
