package csharp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// isPattern reports whether n stands where a pattern does, so that a name there may be a constant or a type.
func isPattern(n tree.Node) bool {
	for {
		switch parent := n.Parent(); parent.Kind() {
		case tree.TypeTest, tree.Case, tree.Pair:
			return n.Role() == role.Target
		case tree.Pattern:
			return true
		case tree.Labeled:
			return n.Role() == role.Value && parent.Parent().Parent().Kind() == tree.Pattern
		case tree.Paren, tree.Tuple, tree.List:
			n = parent
		default:
			return false
		}
	}
}

// matchedType returns the type of a value that has matched a pattern.
func (r *rules) matchedType(pattern tree.Node) *core.Type {
	switch {
	case pattern.Kind() == tree.Local:
		return r.binding(pattern).typ
	case pattern.Kind() == tree.Pattern && pattern.Child(role.Type).Exists():
		return r.writtenType(pattern.Child(role.Type))
	}
	return cmp.Or(r.writtenType(pattern), r.inputType(pattern))
}

// inputType returns the type of the value that a pattern or the target of a deconstruction receives.
func (r *rules) inputType(n tree.Node) *core.Type {
	return core.Deeper(r.Resolver, func() *core.Type {
		switch parent := n.Parent(); parent.Kind() {
		case tree.TypeTest, tree.Assign, tree.Switch:
			return r.typeOf(parent.Child(role.Value))
		case tree.ForEach:
			return r.elementType(r.typeOf(parent.Child(role.Value)), parent)
		case tree.Pattern:
			if parent.Name() == wordAnd && n != parent.First() {
				return r.matchedType(parent.First())
			}
			if parent.Name() == 0 {
				return r.underlying(r.matchedType(parent))
			}
		case tree.Labeled:
			if parent.Parent().Kind() == tree.Initializer {
				return r.typeOf(parent.Child(role.Label))
			}
		case tree.Tuple:
			return r.deconstructed(r.inputType(parent), parent, position(n))
		case tree.List:
			if n.Kind() != tree.Spread {
				return r.indexInto(r.inputType(parent), []argument{{typ: r.integer}}, n).typ
			}
		case tree.Case, tree.Pair, tree.Paren, tree.Spread, tree.Inactive:
		default:
			return nil
		}
		return r.inputType(n.Parent())
	})
}

// deconstructed returns the type of one of the parts into which a list of targets takes a value of type t.
func (r *rules) deconstructed(t *core.Type, targets tree.Node, index int) *core.Type {
	t = r.underlying(t)
	if t == nil || t.Is(core.Tuple) {
		return t.Arg(index)
	}
	count := targets.Count(role.None)
	parts := slices.Repeat([]argument{{passing: mod.Out}}, count)
	if types := argumentTypes(r.patternCall(t, nameDeconstruct, targets, parts...).chosen, count-index); len(types) > 0 {
		return types[0]
	}
	if kindOf(t) == tree.Record {
		for _, part := range r.parts(t.Symbol) {
			if positional := r.signature(part).params; len(positional) == count {
				return within(positional[index].typ, t)
			}
		}
	}
	return nil
}
