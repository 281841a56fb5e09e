package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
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
		if !namesake.Node().Is(rusttree.PassesItems) {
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
				drops[macro] = s.Node().Is(rusttree.DropsItems) && (soFar || !seen)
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
func (r *rules) declaredBy(call tree.Node) func(yield func(tree.Node) bool) {
	return func(yield func(tree.Node) bool) {
		for word := range call.All(role.Param) {
			declares := func(macro core.Symbol) bool {
				return treatmentAt(macro, rusttree.PositionOf(word))&rusttree.AsItem != 0
			}
			if slices.ContainsFunc(r.macrosCalledBy(call), declares) && !yield(word) {
				return
			}
		}
	}
}

// mayDeclare reports whether a macro that is called among the items of a scope is given a name to declare.
func (r *rules) mayDeclare(owner core.Symbol, name tree.Name) bool {
	return r.scopeOf(owner).generated[name].Exists()
}

// generatedMember answers for a member that the type lacks with the argument from which a macro in its impl may declare it.
func (b *body) generatedMember(t *core.Type, name tree.Name) core.Answer {
	for step := range b.autoderef(t) {
		for _, block := range b.implsOn(headOf(step)).blocks {
			if word := b.scopeOf(block).generated[name]; word.Exists() && isWorkspaceType(step) {
				return core.Answer{Local: word, Doubt: core.UnknownMacro}
			}
		}
	}
	return core.Answer{}
}

// mayGenerateMember reports whether a macro may write an inherent member of a type:
// one that is called in an impl for it, or beside it with its name.
func (r *rules) mayGenerateMember(t *core.Type, name tree.Name) bool {
	writes := func(call tree.Node) bool {
		return r.macros().items[name] && slices.ContainsFunc(r.macrosCalledBy(call), func(macro core.Symbol) bool {
			return slices.ContainsFunc(slices.Collect(macro.Node().All(role.Member)), func(item tree.Node) bool { return item.Name() == name })
		})
	}
	for _, block := range r.implsOn(headOf(t)).blocks {
		if r.mayDeclare(block, name) || slices.ContainsFunc(r.scopeOf(block).calls, writes) {
			return true
		}
	}
	return slices.ContainsFunc(r.scopeOf(moduleOf(t.Symbol)).calls, func(call tree.Node) bool {
		return call.Child(role.Param).Name() == t.Symbol.Name() && writes(call)
	})
}

// projected returns the type of self.project(), which pin_project writes: the struct's own fields, each behind a reference.
func (b *body) projected(receiver *core.Type, method tree.Name) *core.Type {
	if method != words.project && method != words.projectRef || !b.known(receiver).Names(b.std.named["Pin"]) {
		return nil
	}
	pointer := b.known(b.known(receiver).Arg(0))
	if subject := b.known(pointer.Arg(0)); isWorkspaceType(subject) && isPinProjected(subject.Symbol.Node()) {
		return core.TypeOf(pinProjection, subject).WithModifiers(pointer.Modifiers)
	}
	return nil
}

func isPinProjected(declaration tree.Node) bool {
	return declaration.Parent().Parent().Child(role.Callee).LastName().Name() == words.pinProject || hasAttributeMacro(declaration, words.pinProject)
}

func (b *body) projectedField(projection *core.Type, name tree.Node) *core.Type {
	t := referenceTo(b.field(projection.Arg(0), name), projection.Modifiers)
	if hasAttributeMacro(b.answers[name.Index()].First().Node(), words.pin) {
		return b.stdType("Pin", t)
	}
	return t
}
