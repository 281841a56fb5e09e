package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// blockScopes holds what one tree declares outside any namespace or class.
type blockScopes struct {
	*core.Locals
	inactive []core.Reach // the outermost inactive branches, in order
}

// directiveName is the name under which the using-directives of blocks are bound.
var directiveName = tree.NameOf("using namespace")

func (r *rules) blocksOf(t *tree.File) *blockScopes {
	return r.blocks.Get(r.Resolver, t.Root(), func() *blockScopes {
		b := &blockScopes{}
		b.Locals = core.NewLocals(func(bind func(tree.Name, tree.Node, core.Reach)) {
			for n := range t.Root().Subtree() {
				if n.Kind() == tree.Inactive && !b.isInactive(n) {
					b.inactive = append(b.inactive, core.Throughout(n))
				} else if name, reach := r.localDeclaredBy(n); name != 0 {
					bind(name, n, reach)
				}
			}
		})
		return b
	})
}

func (b *blockScopes) isInactive(n tree.Node) bool {
	_, inside := slices.BinarySearchFunc(b.inactive, n.Index(), func(branch core.Reach, at int) int {
		if branch.To <= at {
			return -1
		}
		return max(0, branch.From-at)
	})
	return inside
}

// localDeclaredBy returns the name that n declares in a block, a parameter list or a template header, if it does.
func (r *rules) localDeclaredBy(n tree.Node) (tree.Name, core.Reach) {
	switch kind := n.Kind(); {
	case kind == tree.Param, kind == tree.TypeParam:
		return n.Name(), core.After(n, n.Parent())
	case kind == tree.Local:
		return n.Name(), reachOfLocal(n)
	case kind == tree.Import && !opensScope(r.Enclosing(n)):
		if n.Op() != cpptree.UsingDeclaration {
			return directiveName, core.After(n, blockOf(n))
		}
		return n.Child(role.Path).LastName().Name(), core.After(n, blockOf(n))
	case kind.IsDeclaration() && kind != tree.Macro:
		lender := r.SymbolOf(n)
		for lender.Decl().InBody && lendsMembers(lender.Parent()) {
			lender = lender.Parent()
		}
		if lender.Exists() && !opensScope(lender.Parent()) {
			return n.Name(), core.From(n, blockOf(declarationIn(n.File(), lender)))
		}
	}
	return 0, core.Reach{}
}

// declarationIn returns the node of s in t, which is the outline or the detail of its file.
func declarationIn(t *tree.File, s core.Symbol) tree.Node {
	if s.IsFile() {
		return t.Root()
	}
	return t.Node(int(t.Decls[s.Index].Node))
}

// blockOf returns the block or statement to whose end a declaration is in scope.
func blockOf(declaration tree.Node) tree.Node {
	block := declaration.Parent()
	for block.Kind() == tree.Group || block.Kind() == tree.Inactive || block.Kind() == tree.Local {
		block = block.Parent()
	}
	return block
}

func reachOfLocal(local tree.Node) core.Reach {
	switch block := blockOf(local); {
	case block.Kind() == tree.Lambda:
		return core.After(local, block)
	case block.Kind() == tree.ForEach && block.Child(role.Target).Holds(local):
		return core.After(block.Child(role.Value), block)
	default:
		return core.From(local.Child(role.Name), block)
	}
}

// local returns the innermost binding of name in the blocks around a place.
func (r *rules) local(name tree.Name, at *lookup) tree.Node {
	for declaration := range at.blocks.All(name, at.node) {
		switch {
		case at.blocks.isInactive(declaration) && !at.seesInactive():
		case declaration.Kind() == tree.Alias && declaration.Holds(at.node):
		case declaration.Kind() != tree.Import && !at.wanted.admits(declaration.Kind()):
		case declaration.Is(cpptree.Guessed) && r.isTypedByValue(declaration):
		default:
			return declaration
		}
	}
	return tree.Node{}
}

// isTypedByValue reports whether the type of what was parsed as a declaration, such as "a * b;", names a value.
func (r *rules) isTypedByValue(declaration tree.Node) bool {
	found := r.bindingOf(declaration.Child(role.Type).LastName())
	return found.exists() && !found.namesType()
}

// bound returns what the name of a binding in a block stands for.
func (r *rules) bound(declaration tree.Node, name tree.Name, at *lookup) (found binding) {
	if s := r.SymbolOf(declaration); s.Exists() && !isRoutine(s) {
		return binding{symbols: []core.Symbol{s}}
	} else if !s.Exists() && declaration.Kind() != tree.Import {
		return binding{local: declaration}
	}
	for other := range at.blocks.All(name, at.node) {
		switch {
		case blockOf(other) != blockOf(declaration):
		case other.Kind() == tree.Import:
			found.add(r.imported(other, at))
		case other.Kind().IsRoutine():
			found.symbols = append(slices.Clip(found.symbols), r.SymbolOf(other))
		}
	}
	return found
}
