package rust

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Scoping has the items that take precedence over a binding (Reference, "Identifier patterns").
func (r *rules) Scoping() core.Scoping {
	return core.Scoping{Patterns: []tree.Kind{tree.Constant, tree.Variable, tree.Struct, tree.EnumMember}}
}

func (r *rules) FixedName(s core.Symbol) string {
	if s.Kind() == tree.Module && s.Has(mod.Forward) {
		return core.NamedForFile
	}
	return ""
}

// AdaptRename writes out each shorthand: in "Point { x }", x stands for both a field and a variable.
func (r *rules) AdaptRename(rename *core.Rename) {
	r.refuseInDocTests(rename)
	for _, name := range rename.Uses {
		field := name.Ancestor(tree.Labeled)
		span, text := field.Span(), name.File().Text
		isShorthand := field.Child(role.Label).Span() == name.Span() && span.End == name.Span().End
		if !isShorthand || int(span.End) > len(text) || !strings.HasSuffix(text[span.Start:span.End], rename.Old) {
			continue
		}
		// The field's name goes before any "ref" or "mut".
		binding := text[span.Start:span.End]
		written := text[name.Span().Start:span.End]
		if name.Role() == role.Label {
			rename.Respell(name, span, rename.New+": "+binding)
		} else {
			rename.Respell(name, span, written+": "+strings.TrimSuffix(binding, written)+rename.New)
		}
	}
}
