package delphi

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
)

// Lends takes the operand of "@".
func (r *rules) Lends(operand tree.Node) bool {
	return operand.Parent().Kind() == tree.Unary && operand.Parent().Op() == token.At
}

// IsReference takes var and out parameters.
func (r *rules) IsReference(declaration tree.Node) bool {
	return declaration.Kind() == tree.Param && declaration.Modifiers().Has(mod.Ref|mod.Out)
}
