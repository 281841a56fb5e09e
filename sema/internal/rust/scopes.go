package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// scope is what a module, or the body of a routine or constant, holds besides its declarations.
type scope struct {
	imports []*imported
	named   map[tree.Name][]*imported
	globs   []*imported
	callees []tree.Name // of the calls that make hasMacros true

	hasMacros    bool // some call that is not expanded stands among its items
	hasCodeItems bool // some items stand in code; in a module, that is in a macro's arguments
}

// imported is one leaf of a use tree.
type imported struct {
	usePath
	owner    core.Symbol
	item     tree.Node // the Import, in an outline
	name     tree.Node // none for a glob or "as _"
	glob     bool
	inactive bool
	inCode   bool
}

// usePath is the segments of a path in a use tree, from its root.
type usePath struct {
	segments []tree.Node
	global   bool // it starts with "::"
	extern   bool // it is the name after "extern crate"
}

func (r *rules) scopeOf(owner core.Symbol) *scope {
	found := r.scopes.at(owner)
	if *found == nil {
		*found = &scope{}
		(*found).collect(imported{owner: owner, inCode: !isModule(owner)}, owner.Node())
	}
	return *found
}

// collect takes from around what the nodes above holder say about an import.
func (s *scope) collect(around imported, holder tree.Node) {
	holder.Walk(func(n tree.Node) bool {
		inner := around
		switch kind := n.Kind(); {
		case kind.IsDeclaration():
			s.hasCodeItems = s.hasCodeItems || around.inCode
		case kind == tree.Import:
			s.hasCodeItems, inner.item = s.hasCodeItems || around.inCode, n
			s.addTree(inner, n.Last())
		case kind == tree.Inactive, n.Role() == role.Body:
			inner.inactive, inner.inCode = around.inactive || kind == tree.Inactive, around.inCode || n.Role() == role.Body
			s.collect(inner, n)
		default:
			if kind == tree.MacroCall && !around.inactive && mayWriteItems(n) {
				s.hasMacros, s.callees = true, append(s.callees, n.First().LastName().Name())
			}
			return true
		}
		return false
	})
}

func (s *scope) addTree(leaf imported, item tree.Node) {
	switch {
	case item.Kind() != tree.ImportItem:
	case item.Op() == token.LBrace:
		for branch := range item.Children() {
			s.addTree(leaf, branch)
		}
	default:
		leaf.usePath, leaf.glob = usePathOf(item, item.Child(role.Path)), item.Op() == token.Star
		s.add(&leaf, item.Child(role.Alias))
	}
}

func (s *scope) add(leaf *imported, alias tree.Node) {
	if len(leaf.segments) == 0 {
		return
	}
	s.imports = append(s.imports, leaf)
	switch last := len(leaf.segments) - 1; {
	case leaf.glob:
		s.globs = append(s.globs, leaf)
		return
	case alias.Kind() == tree.Keyword:
		return
	case alias.Exists():
		leaf.name = alias
	case leaf.segments[last].Name() == words.self && last > 0:
		leaf.name = leaf.segments[last-1]
	default:
		leaf.name = leaf.segments[last]
	}
	if s.named == nil {
		s.named = map[tree.Name][]*imported{}
	}
	s.named[leaf.name.Name()] = append(s.named[leaf.name.Name()], leaf)
}

// usePathOf returns the path that ends in tail, which is the Path of an ImportItem or a prefix of it.
func usePathOf(item, tail tree.Node) (path usePath) {
	for ; item.Kind() == tree.ImportItem; item, tail = item.Parent(), item.Parent().Child(role.Path) {
		for ; tail.Kind() == tree.Member; tail = tail.Child(role.Receiver) {
			path.segments = append(path.segments, tail.Child(role.Member))
			path.global = !tail.Child(role.Receiver).Exists()
		}
		if tail.Name() == words.root {
			path.global = true
		} else if tail.Exists() {
			path.segments = append(path.segments, tail)
		}
	}
	slices.Reverse(path.segments)
	path.extern = item.Modifiers().Has(mod.Extern)
	return path
}

// holdsItems reports whether items can be declared directly in s, to be found by lexical lookup.
func holdsItems(s core.Symbol) bool {
	return isModule(s) || s.Kind().IsRoutine() || s.Kind() == tree.Constant || s.Kind() == tree.Variable
}

func isModule(s core.Symbol) bool {
	return s.IsFile() || s.Kind() == tree.Module && !s.Has(mod.Forward)
}

// around returns the next scope outwards, or none after a module.
func around(s core.Symbol) core.Symbol {
	if isModule(s) {
		return core.Symbol{}
	}
	return s.Parent()
}

// seesItem reports whether code at a node sees a declaration or an import, of an outline, in the code of owner.
// An outline has no inner blocks, so there a whole body is one.
func (r *rules) seesItem(at tree.Node, owner core.Symbol, item tree.Node) bool {
	if at.File() == item.File() && !at.File().Detailed {
		return owner.Node().Holds(at)
	}
	if declared := r.SymbolOf(item); declared.Exists() {
		return blockAround(r.DetailNode(declared)).Holds(at)
	}
	code := r.DetailNode(owner)
	imports := r.codeImports.Get(r.Resolver, code, func() (imports []tree.Node) {
		for n := range code.Subtree() {
			if n.Kind() == tree.Import {
				imports = append(imports, n)
			}
		}
		return imports
	})
	// Those of one expansion share their span.
	return slices.ContainsFunc(imports, func(n tree.Node) bool {
		return n.Span() == item.Span() && blockAround(n).Holds(at)
	})
}

// blockAround returns the block, or else the declaration or file, throughout which an item is seen.
func blockAround(item tree.Node) tree.Node {
	for holder := item.Parent(); ; holder = holder.Parent() {
		isBlock := holder.Kind() == tree.Block && holder.Role() != role.Members
		if isBlock || holder.Kind().IsDeclaration() || !holder.Parent().Exists() {
			return holder
		}
	}
}

// isVisible reports whether code in the module viewer may name the item or import at n, which stands in owner
// (the Reference, "Visibility and privacy").
func (r *rules) isVisible(n tree.Node, modifiers mod.Set, owner, viewer core.Symbol) bool {
	// Who sees a file's items differs with its place.
	if modifiers.Has(mod.Internal) && r.isShared(owner.File) {
		return true
	}
	if modifiers.Has(mod.Public) || owner.IsBuiltIn() && !modifiers.Has(mod.Private) {
		return true
	}
	limit := moduleOf(owner)
	if modifiers.Has(mod.Internal) {
		switch n.Child(role.Modifier).Name() {
		case words.self:
		case words.super:
			limit = r.parentModule(limit)
		default:
			return r.crateOf(owner) == r.crateOf(viewer)
		}
	}
	return r.isWithin(viewer, limit)
}

// canSee is isVisible for a declaration.
func (r *rules) canSee(viewer, s core.Symbol) bool {
	return s.IsBuiltIn() && s.Parent().Kind() == tree.Impl || r.isVisible(s.Node(), s.Decl().Modifiers, s.Parent(), viewer)
}
