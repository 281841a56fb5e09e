package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

// Lends takes the operand of "&mut".
func (r *rules) Lends(operand tree.Node) bool {
	return operand.Parent().Kind() == tree.Unary && operand.Parent().Is(rusttree.Mutable)
}
