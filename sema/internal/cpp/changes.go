package cpp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Lends takes the operand of "&", and what a stream may read into.
func (r *rules) Lends(operand tree.Node) bool {
	operator := operand.Parent()
	if operator.Kind() == tree.Binary && operator.Op() == token.Shr {
		return operator.First() != operand && operator.First().Kind() != tree.Literal
	}
	return operator.Kind() == tree.Unary && operator.Op() == token.Amp
}

// IsReference takes a reference to what is not const ([dcl.init.ref]), and an array, which is passed by its address.
func (r *rules) IsReference(declaration tree.Node) bool {
	written := declaration.Child(role.Type)
	isAddress := declaration.Kind() == tree.Param && written.Kind() == tree.ArrayType
	if written.Kind() != tree.ReferenceType && !isAddress {
		return false
	}
	return !written.Child(role.Type).Modifiers().Has(mod.Const)
}
