package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// macroIndex is what the workspace's macros are called, and what they write.
type macroIndex struct {
	named      map[tree.Name][]core.Symbol // macro_rules macros, and procedural derives under the name that they derive
	items      map[tree.Name]bool
	implements map[tree.Name]bool // by the trait's name
	binding    map[tree.Name]bool // the macros that bind a variable whose name they are given
}

func newMacroIndex(p *core.Program) *macroIndex {
	index := &macroIndex{map[tree.Name][]core.Symbol{}, map[tree.Name]bool{}, map[tree.Name]bool{}, map[tree.Name]bool{}}
	for _, file := range p.Files(tree.Rust) {
		derives := file.Outline.MayMention(words.procMacroDerive)
		for s := range file.Symbols() {
			if s.Kind() == tree.Macro {
				index.add(s)
			} else if derives && derivedName(s) != 0 {
				index.named[derivedName(s)] = append(index.named[derivedName(s)], s)
			}
		}
	}
	return index
}

func (index *macroIndex) add(macro core.Symbol) {
	if !macro.Has(mod.Scoped) {
		index.named[macro.Name()] = append(index.named[macro.Name()], macro)
	}
	for written := range macro.Node().All(role.Member) {
		index.items[written.Name()] = true
	}
	if treatmentAt(macro, anyArgument)&rusttree.AsVariable != 0 {
		index.binding[macro.Name()] = true
	}
	for trait := range macro.Node().All(role.Base) {
		index.implements[trait.Name()] = true
	}
}

func derivedName(function core.Symbol) tree.Name {
	return attribute(function.Node(), words.procMacroDerive).Child(role.Argument).Name()
}

func isProcMacro(function core.Symbol) bool {
	return attribute(function.Node(), words.procMacro).Exists() ||
		attribute(function.Node(), words.procMacroAttribute).Exists()
}

// position is a place in the text of a scope.
type position struct {
	scope  core.Symbol
	offset uint32
}

// outer returns where the scope of p itself stands, across files too.
func (r *rules) outer(p position) position {
	mounting := r.mountingOf(p.scope)
	if mounting.IsFile() {
		return position{mounting, mounting.File.Outline.Size}
	}
	return position{mounting.Parent(), mounting.Decl().Span.Start}
}

// textualMacro returns the latest macro_rules macro that is written before a node, in a scope around it.
func (r *rules) textualMacro(at tree.Node, from core.Symbol, name tree.Name, inactive bool) (found binding) {
	namesakes := r.macros().named[name]
	for use := (position{from, at.Span().Start}); len(namesakes) > 0 && use.scope.Exists(); use = r.outer(use) {
		var latest uint32
		for _, macro := range namesakes {
			if macro.Kind() != tree.Macro || !inactive && r.isInactive(macro) {
				continue
			}
			offset, reaches := r.startOfReach(macro, use.scope)
			if reaches && latest <= offset && offset < use.offset &&
				(isModule(use.scope) || r.seesItem(at, use.scope, macro.Decl().Span)) {
				latest, found = offset, binding{symbol: macro, doubt: r.doubtOf(macro)}
			}
		}
		if found.exists() {
			break
		}
	}
	return found
}

// startOfReach returns from where in scope a macro is seen: it leaves its module only through #[macro_use].
func (r *rules) startOfReach(macro, scope core.Symbol) (offset uint32, reaches bool) {
	p := position{macro.Parent(), macro.Decl().Span.Start}
	for p.scope != scope && isModule(p.scope) && r.exportsMacros(p.scope) {
		p = r.outer(p)
	}
	return p.offset, p.scope == scope
}

func (r *rules) exportsMacros(module core.Symbol) bool {
	return r.macroUses.Get(r.Resolver, module, func() bool {
		holders := []tree.Node{r.mountingOf(module).Node(), module.Node(), module.Node().Child(role.Members)}
		return slices.ContainsFunc(holders, func(holder tree.Node) bool { return attribute(holder, words.macroUse).Exists() })
	})
}

// exportedMacro returns what #[macro_export] or #[proc_macro_derive] puts in the root of a crate.
func (r *rules) exportedMacro(root core.Symbol, name tree.Name, inactive bool) (found binding) {
	for _, macro := range r.macros().named[name] {
		if r.crateOf(macro).root == root.File && (inactive || !r.isInactive(macro)) &&
			(macro.Kind() != tree.Macro || attribute(macro.Node(), words.macroExport).Exists()) {
			found = found.or(binding{symbol: macro, doubt: r.doubtOf(macro)})
		}
	}
	return found
}

// importedMacro searches the crates that #[macro_use] opens.
func (r *rules) importedMacro(own *crate, name tree.Name) binding {
	for _, leaf := range r.scopeOf(own.root.Top()).imports {
		if !leaf.extern || leaf.inactive || !attribute(leaf.item, words.macroUse).Exists() {
			continue
		}
		if found := r.member(r.importTarget(leaf, types), name, macros); found.symbol.Exists() {
			return found
		}
	}
	return binding{}
}
