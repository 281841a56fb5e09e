package rust

import (
	"iter"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// directives yields what the attributes of an item, a file or a member list say.
func directives(holder tree.Node) iter.Seq[tree.Node] {
	return func(yield func(tree.Node) bool) {
		for written := range holder.Children() {
			// Attributes come first, and a file has many other children.
			if written.Role() != role.Attribute {
				return
			}
			for directive := range written.Children() {
				if !yield(directive) {
					return
				}
			}
		}
	}
}

// attribute returns the first built-in attribute of holder that is called name.
func attribute(holder tree.Node, name tree.Name) tree.Node {
	for directive := range directives(holder) {
		if directive.Name() == name {
			return directive
		}
	}
	return tree.Node{}
}

// valueOf returns the text in name = "text".
func valueOf(directive tree.Node) string {
	_, text, _ := strings.Cut(directive.Child(role.Value).Text(), `"`)
	return strings.ReplaceAll(text[:max(0, strings.LastIndexByte(text, '"'))], `\\`, `\`)
}

// derives yields the paths in an item's derive attributes.
func derives(item tree.Node) iter.Seq[tree.Node] {
	return func(yield func(tree.Node) bool) {
		for directive := range directives(item) {
			for derived := range directive.All(role.Argument) {
				if directive.Name() == words.derive && !yield(derived) {
					return
				}
			}
		}
	}
}

func hasAttributeMacro(holder tree.Node, name tree.Name) bool {
	for directive := range directives(holder) {
		if directive.Child(role.Callee).LastName().Name() == name {
			return true
		}
	}
	return false
}
