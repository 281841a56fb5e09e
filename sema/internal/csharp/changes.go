package csharp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Lends takes the operand of "&", "ref" and "out".
func (r *rules) Lends(operand tree.Node) bool {
	operator := operand.Parent()
	return operator.Kind() == tree.Unary &&
		(operator.Op() == token.Amp || operator.Text() == "ref" || operator.Text() == "out")
}
