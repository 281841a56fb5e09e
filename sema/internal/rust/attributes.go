package rust

import (
	"iter"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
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

// everyDirective is directives in any build: it adds those of each cfg_attr that does not hold.
func everyDirective(holder tree.Node) (all []tree.Node) {
	all = slices.Collect(directives(holder))
	for i := 0; i < len(all); i++ {
		if all[i].Kind() == tree.Inactive {
			all = slices.AppendSeq(all, all[i].Children())
		}
	}
	return slices.DeleteFunc(all, func(n tree.Node) bool { return n.Kind() != tree.Directive })
}

// macroOf returns the last name of an attribute that is not built in.
func macroOf(directive tree.Node) tree.Node { return directive.Child(role.Callee).LastName() }

// fieldInAttribute returns the field that a name means in an attribute of its struct or variant: #[error("{path}")].
func (r *rules) fieldInAttribute(name tree.Node) core.Symbol {
	owner := r.Enclosing(name)
	if owner.Kind() == tree.Field {
		owner = owner.Parent()
	}
	if field := fieldNamed(owner, name.Name()); field.Exists() && name.Ancestor(tree.Attribute).Exists() {
		return field
	}
	return core.Symbol{}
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

// derives returns the paths in an item's derive attributes.
func derives(item tree.Node) (paths []tree.Node) {
	for directive := range directives(item) {
		if directive.Name() == words.derive {
			paths = slices.AppendSeq(paths, directive.All(role.Argument))
		}
	}
	return paths
}

func hasAttributeMacro(holder tree.Node, name tree.Name) bool {
	for directive := range directives(holder) {
		if macroOf(directive).Name() == name {
			return true
		}
	}
	return false
}
