package rust

import (
	"slices"
	"sort"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// itemMacros are the outside macros that are known to declare the items they are given.
var itemMacros = nameSet("thread_local lazy_static cfg_if cfg_select bitflags pin_project")

// mayWriteItems reports whether a macro's call may declare more than the tree shows.
func mayWriteItems(call tree.Node) bool {
	name := call.Child(role.Callee).LastName()
	isRead := itemMacros[name.Name()] && call.Child(role.Members).Exists() && name.Text() != "bitflags"
	return !isRead && !rusttree.IsExpanded(call) && name.Text() != "compile_error"
}

// unreadCallsIn returns the calls among the items of a file that may declare more than the tree shows.
func unreadCallsIn(file *core.File) (calls []tree.Node) {
	file.Outline.Root().Walk(func(n tree.Node) bool {
		if n.Kind() == tree.MacroCall && n.Role() == role.None && mayWriteItems(n) {
			calls = append(calls, n)
		}
		return n.Role() != role.Value
	})
	return calls
}

// doubtOf tells why a declaration may not be there as it is written.
func (r *rules) doubtOf(s core.Symbol) core.Doubt {
	switch {
	case r.isInactive(s):
		return core.InactiveCode
	case unknownMacroAround(s).Exists():
		return core.UnknownMacro
	}
	return core.NoDoubt
}

// unknownMacroAround returns the name of a macro that is handed a declaration, and may do anything with it.
func unknownMacroAround(s core.Symbol) tree.Node {
	holder := s.Node().Parent()
	for ; holder.Role() == role.Members || holder.Kind() == tree.MacroCall; holder = holder.Parent() {
		name := holder.Child(role.Callee).LastName()
		if holder.Kind() == tree.MacroCall && !rusttree.IsExpanded(holder) && !itemMacros[name.Name()] {
			return name
		}
	}
	return tree.Node{}
}

// macrosCalledBy returns the workspace's macros that have the name of a call's callee.
func (r *rules) macrosCalledBy(call tree.Node) []core.Symbol {
	return r.macros().named[call.Child(role.Callee).LastName().Name()]
}

// mayBeMoved reports whether a macro may put a name where it means something else.
func (r *rules) mayBeMoved(name tree.Node) bool {
	if name.Is(tree.Doubtful) {
		return !r.startsAtCrate(name)
	}
	if len(r.macros().named) == 0 || !name.File().Detailed {
		return false
	}
	root := name.File().Root()
	doubted := r.doubtedCalls.Get(r.Resolver, root, func() []tree.Node {
		return core.Apart(r.Resolver, func() []tree.Node { return r.findDoubtedCalls(root) })
	})
	after := sort.Search(len(doubted), func(i int) bool { return doubted[i].Index() > name.Index() })
	return after > 0 && doubted[after-1].Holds(name) && !doubted[after-1].First().Holds(name)
}

// findDoubtedCalls returns the outermost calls of the workspace's macros that were not expanded,
// and those that were expanded by another macro than their path turns out to mean.
func (r *rules) findDoubtedCalls(root tree.Node) (doubted []tree.Node) {
	root.Walk(func(n tree.Node) bool {
		if n.Kind() != tree.MacroCall || n.Is(rusttree.Modelled|tree.Doubtful) || len(r.macrosCalledBy(n)) == 0 {
			return true
		}
		found := r.path(n.Child(role.Callee), macros)
		isRight := found.symbol.Kind() != tree.Macro || found.symbol.IsOutside() || r.isStandardLibrary(found.symbol)
		if rusttree.IsExpanded(n) {
			isDefiner := func(macro core.Symbol) bool { return macro.File.Path == rusttree.Definer(n) }
			isRight = rusttree.Definer(n) == r.FileOf(n).Path || slices.ContainsFunc(found.answer().Targets, isDefiner)
		}
		if !isRight {
			doubted = append(doubted, n)
		}
		return isRight
	})
	return doubted
}

// mayNotBeAUse reports whether a name starts an argument of an unknown macro, which may take it for a mere word.
func (r *rules) mayNotBeAUse(name tree.Node) bool {
	argument := name
	for argument.Role() == role.Receiver && argument.Parent().Op() == token.Dot {
		argument = argument.Parent()
	}
	if holder := argument.Parent(); holder.First() == argument && holder.Kind() == tree.Assign {
		argument = holder
	}
	arguments := argument.Parent()
	if arguments.Kind() != tree.Block || argument.Role() != role.Argument && argument.Role() != role.Type {
		return false
	}
	call := arguments.Parent()
	if call.Kind() != tree.MacroCall {
		return call.Kind() != tree.Directive
	}
	macro := r.path(call.Child(role.Callee), macros).item()
	return !macro.IsBuiltIn() && !r.isStandardLibrary(macro)
}

// mayGenerate reports whether a macro that is called among the items of a scope, and not expanded, may write a name.
func (r *rules) mayGenerate(owner core.Symbol, name tree.Name) bool {
	// The macros that a library takes from others are not in its index.
	return r.scopeOf(owner).hasMacros && (owner.InLibrary() && owner.Kind() == tree.Impl || r.macros().mayBeWritten(name))
}

// mayWriteMember reports whether a macro may write a name in a new impl for a type, in one that it has, or beside it.
func (r *rules) mayWriteMember(t *core.Type, name tree.Name) bool {
	writes := func(owner core.Symbol) bool { return r.mayGenerate(owner, name) }
	return r.macros().impls.mayMention(name) && isWorkspaceType(t) || writes(moduleOf(t.Symbol)) ||
		slices.ContainsFunc(r.implsOn(headOf(t)).blocks, writes)
}
