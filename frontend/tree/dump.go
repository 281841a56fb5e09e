package tree

import (
	"fmt"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// String prints the subtree with one node on a line, for tests and debugging.
func (n Node) String() string {
	var out strings.Builder
	var open []Node
	for node := range n.Subtree() {
		for len(open) > 0 && !open[len(open)-1].Holds(node) {
			open = open[:len(open)-1]
		}
		fmt.Fprintf(&out, "%*s%s\n", 2*len(open), "", node.label())
		open = append(open, node)
	}
	return out.String()
}

func (n Node) label() string {
	raw := n.raw()
	label := raw.Kind.String()
	if raw.Role != role.None {
		label = raw.Role.String() + ": " + label
	}
	switch {
	case n.Is(Declares):
		label += " declares " + Kind(raw.Op).String()
	case raw.Op.IsPunctuator():
		label += " " + raw.Op.String()
	case raw.Op != token.None && raw.Kind != Literal:
		label += fmt.Sprintf(" op%d", raw.Op)
	}
	switch {
	case raw.Value == 0:
		return label
	case raw.Kind.HasModifiers():
		return label + " [" + mod.Set(raw.Value).String() + "]"
	}
	return label + " " + n.Text()
}
