package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// What the frontend found in a Macro's rules.
const (
	passesItems = tree.FlagA
	dropsItems  = tree.FlagB
	yieldsValue = tree.FlagC
)

// itemMacros are the outside macros that are known to declare the items they are given.
var itemMacros = nameSet("thread_local lazy_static cfg_if cfg_select bitflags pin_project")

// doubtOf tells why a declaration may not be there as it is written.
func (r *rules) doubtOf(s core.Symbol) core.Doubt {
	if r.isInactive(s) {
		return core.InactiveCode
	}
	holder := s.Node().Parent()
	for ; holder.Role() == role.Members || holder.Kind() == tree.MacroCall; holder = holder.Parent() {
		if holder.Kind() == tree.MacroCall && !r.passesItemsOn(holder.Child(role.Callee).LastName().Name()) {
			return core.UnknownMacro
		}
	}
	return core.NoDoubt
}

// passesItemsOn goes by the macro's name, because resolving its path could depend on the items themselves.
func (r *rules) passesItemsOn(macro tree.Name) bool {
	namesakes := r.macros().named[macro]
	for _, namesake := range namesakes {
		if !namesake.Node().Is(passesItems) {
			return false
		}
	}
	return len(namesakes) > 0 || itemMacros[macro]
}

// droppedItems is, for each file, the calls of macros that put their items under a cfg that does not hold.
type droppedItems map[*core.File][]tree.Span

// findDroppedItems goes by a macro's name within its package, because the module tree depends on the result.
func findDroppedItems(files []*core.File) droppedItems {
	type key struct {
		project *project.Project
		name    tree.Name
	}
	drops, dropping := map[key]bool{}, map[*project.Project]bool{}
	for _, file := range files {
		for s := range file.Symbols() {
			if s.Kind() == tree.Macro && !s.Decl().Inactive {
				macro := key{file.Project(), s.Name()}
				soFar, seen := drops[macro]
				drops[macro] = s.Node().Is(dropsItems) && (soFar || !seen)
				dropping[macro.project] = dropping[macro.project] || drops[macro]
			}
		}
	}
	dropped := droppedItems{}
	for _, file := range core.Keep(files, func(file *core.File) bool { return dropping[file.Project()] }) {
		file.Outline.Root().Walk(func(n tree.Node) bool {
			if n.Kind() != tree.MacroCall || !drops[key{file.Project(), n.Child(role.Callee).LastName().Name()}] {
				return true
			}
			dropped[file] = append(dropped[file], n.Child(role.Members).Span())
			return false
		})
	}
	return dropped
}

func (d droppedItems) holds(file *core.File, offset uint32) bool {
	return len(d) > 0 && slices.ContainsFunc(d[file], func(call tree.Span) bool { return call.Start <= offset && offset < call.End })
}

// excludes reports whether a cfg in its own file leaves s out.
func (d droppedItems) excludes(s core.Symbol) bool {
	return s.Decl().Inactive || d.holds(s.File, s.Decl().Span.Start)
}

// macrosCalledBy returns the workspace's macro_rules macros that have the name of a call's callee.
func (r *rules) macrosCalledBy(call tree.Node) []core.Symbol {
	return r.macros().named[call.Child(role.Callee).LastName().Name()]
}

// declaredBy yields the names in a call's arguments that its macro may give to an item.
func (r *rules) declaredBy(call tree.Node) func(yield func(tree.Name) bool) {
	return func(yield func(tree.Name) bool) {
		for word := range call.All(role.Param) {
			declares := func(macro core.Symbol) bool { return treatmentAt(macro, int(word.Op()))&asItem != 0 }
			if slices.ContainsFunc(r.macrosCalledBy(call), declares) && !yield(word.Name()) {
				return
			}
		}
	}
}

// mayDeclare reports whether a macro that is called among the items of a scope is given a name to declare.
func (r *rules) mayDeclare(owner core.Symbol, name tree.Name) bool {
	return slices.Contains(r.scopeOf(owner).generated, name)
}

// typeAndName is a member of any type that is called so.
type typeAndName struct{ typ, member tree.Name }

// indexGenerated notes the members that the macros called in a module or inherent impl may give to a type.
func (r *rules) indexGenerated(index *implIndex, owner core.Symbol) {
	for _, call := range r.scopeOf(owner).calls {
		subject := call.Child(role.Param).Name()
		if owner.Kind() == tree.Impl {
			subject = declarationOf(r.implOf(owner).self).Name()
		}
		for _, macro := range r.macrosCalledBy(call) {
			for written := range macro.Node().All(role.Member) {
				index.generated[typeAndName{subject, written.Name()}] = true
			}
		}
		for member := range r.declaredBy(call) {
			index.generated[typeAndName{subject, member}] = true
		}
	}
}
