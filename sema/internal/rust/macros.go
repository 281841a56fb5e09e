package rust

import (
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// macroIndex is what the workspace's macros are called, and which of them have calls that are not expanded.
type macroIndex struct {
	named      map[tree.Name][]core.Symbol // macro_rules macros, and procedural derives under the name that they derive
	expanded   map[tree.Name]bool
	unexpanded map[core.Symbol]bool
	writers    fileSet // those that define a macro which may write items that we do not see
	impls      fileSet // of those, the ones where that may be an impl
}

// fileSet is some files, and which names they were found to mention.
type fileSet struct {
	files     []*core.File
	mentioned sync.Map // tree.Name -> bool
}

func (set *fileSet) add(file *core.File) {
	if !slices.Contains(set.files, file) {
		set.files = append(set.files, file)
	}
}

func (set *fileSet) mayMention(name tree.Name) bool {
	if len(set.files) == 0 {
		return false
	}
	may, isKnown := set.mentioned.Load(name)
	if !isKnown {
		may = slices.ContainsFunc(set.files, func(file *core.File) bool { return file.Outline.MayMention(name) })
		set.mentioned.Store(name, may)
	}
	return may.(bool)
}

func newMacroIndex(files []*core.File) *macroIndex {
	index := &macroIndex{expanded: map[tree.Name]bool{}}
	for _, file := range files {
		index.addMacros(file)
	}
	var unexpanded, amongItems []core.Symbol
	anywhere := map[tree.Name]bool{}
	for _, file := range files {
		mayWrite := false
		for called := range callsIn(file).Children() {
			namesakes := index.named[called.Name()]
			switch called.Role() {
			case rusttree.Expanded:
				index.expanded[called.Name()] = true
			case rusttree.Unmatched:
				unexpanded = append(unexpanded, core.Keep(namesakes, func(s core.Symbol) bool { return s.File == file })...)
			default:
				anywhere[called.Name()], mayWrite = true, mayWrite || len(namesakes) > 0
			}
		}
		if mayWrite {
			for _, call := range unreadCallsIn(file) {
				amongItems = append(amongItems, index.named[call.Child(role.Callee).LastName().Name()]...)
			}
		}
	}
	for name := range anywhere {
		unexpanded = append(unexpanded, core.Keep(index.named[name], mayLeaveScope)...)
	}
	index.unexpanded = index.withCallees(unexpanded)
	for macro := range index.withCallees(amongItems) {
		index.writers.add(macro.File)
	}
	// An impl holds everywhere, even if it is written in a function (the Reference, "Implementations").
	for macro := range index.unexpanded {
		if macro.Node().Is(rusttree.WritesImpl) {
			index.writers.add(macro.File)
			index.impls.add(macro.File)
		}
	}
	return index
}

// listsMacros takes in the expanded calls too, which have an entry among the callsIn their file.
func listsMacros(n tree.Node) bool {
	isList := func(n tree.Node) bool { return n.Kind() == tree.Section && n.Text() == rusttree.Calls }
	return isList(n) || isList(n.Parent()) || n.Kind() == tree.MacroCall && rusttree.IsExpanded(n)
}

func callsIn(file *core.File) (calls tree.Node) {
	for section := range file.Outline.Root().Children() {
		if section.Kind() == tree.Section && section.Text() == rusttree.Calls {
			calls = section
		}
	}
	return calls
}

func (index *macroIndex) addMacros(file *core.File) {
	derives := file.Outline.MayMention(words.procMacroDerive)
	for s := range file.Symbols() {
		if s.Kind() == tree.Macro && !s.Has(mod.Scoped) {
			enlist(&index.named, s.Name(), s)
		} else if derives && derivedName(s) != 0 {
			enlist(&index.named, derivedName(s), s)
		}
	}
}

// withCallees returns some macros, and all that their rules may call.
func (index *macroIndex) withCallees(pending []core.Symbol) map[core.Symbol]bool {
	reached := map[core.Symbol]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if macro := pending[0]; !reached[macro] {
			reached[macro] = true
			for callee := range macro.Node().All(rusttree.CallsMacro) {
				isInReach := func(s core.Symbol) bool { return s.File == macro.File || mayLeaveScope(s) }
				pending = append(pending, core.Keep(index.named[callee.Name()], isInReach)...)
			}
		}
	}
	return reached
}

// mayLeaveScope reports whether a macro may be called outside the text that follows it in its block or inline module
// (the Reference, "Scoping, exporting, and importing").
func mayLeaveScope(macro core.Symbol) bool {
	holder := macro.Parent()
	if holder.IsFile() || attribute(macro.Node(), words.macroExport).Exists() || hasMacroUse(holder) {
		return true
	}
	for n := range holder.Node().Subtree() {
		isMounting := n.Kind() == tree.Module && n.Modifiers().Has(mod.Forward)
		if isMounting || n.Kind() == tree.ImportItem && n.Child(role.Path).LastName().Name() == macro.Name() {
			return true
		}
	}
	return false
}

// mayBeWritten reports whether a macro that is not expanded may declare a name, or implement a trait of that name.
func (index *macroIndex) mayBeWritten(name tree.Name) bool { return index.writers.mayMention(name) }

// isTemplate reports whether a name stands in the rules of a macro that is called, and expanded wherever it is.
// A macro that is imported under another name may be called by that.
func (r *rules) isTemplate(name tree.Node) bool {
	macro, index := r.Enclosing(name), r.macros()
	if macro.Kind() != tree.Macro || macro.Has(mod.Scoped) {
		return false
	}
	return index.expanded[macro.Name()] && !index.unexpanded[macro] && !r.catalog().renamed[macro.Name()]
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
	namesakes := r.inSight(r.sightOf(from), r.macros().named[name])
	for use := (position{from, at.Span().Start}); len(namesakes) > 0 && use.scope.Exists(); use = r.outer(use) {
		var latest uint32
		for _, macro := range namesakes {
			if macro.Kind() != tree.Macro || !inactive && r.isInactive(macro) {
				continue
			}
			offset, reaches := r.startOfReach(macro, use.scope)
			if reaches && latest <= offset && offset <= use.offset &&
				(isModule(use.scope) || r.seesItem(at, use.scope, macro.Node())) {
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
		return hasMacroUse(r.mountingOf(module)) || hasMacroUse(module)
	})
}

func hasMacroUse(module core.Symbol) bool {
	n := module.Node()
	return attribute(n, words.macroUse).Exists() || attribute(n.Child(role.Members), words.macroUse).Exists()
}

// exportedMacro returns what #[macro_export] or #[proc_macro_derive] puts in the root of a crate.
func (r *rules) exportedMacro(root core.Symbol, name tree.Name, inactive bool) (found binding) {
	if r.crateOf(root).root != root.File {
		return found
	}
	for _, macro := range r.macrosOf(root.File).named[name] {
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

// writerOf returns the macro whose rules have a name that stands in an expansion.
func (r *rules) writerOf(name tree.Node) core.Symbol {
	call := name.Ancestor(tree.MacroCall)
	for call.Exists() && !rusttree.Wrote(call, name) {
		call = call.Ancestor(tree.MacroCall)
	}
	return r.writers.Get(r.Resolver, call, func() core.Symbol {
		isDefiner := func(macro core.Symbol) bool { return macro.File.Path == rusttree.Definer(call) }
		namesakes := core.Keep(r.macrosCalledBy(call), isDefiner)
		if len(namesakes) > 1 {
			return r.path(call.Child(role.Callee), macros).symbol
		}
		return first(namesakes)
	})
}
