package python

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

type global struct {
	module *module
	name   tree.Name
}

// importOf returns the import statement that holds a name, or none.
func importOf(name tree.Node) tree.Node {
	n := name.Parent()
	for steps := 0; n.Kind() == tree.Member && steps < 32; steps++ {
		n = n.Parent()
	}
	if n.Kind() == tree.ImportItem {
		n = n.Parent()
	}
	if n.Kind() != tree.Import {
		return tree.Node{}
	}
	return n
}

// modulePath follows a dotted path in an import statement.
func (r *rules) modulePath(n tree.Node) binding {
	file := r.FileOf(n)
	switch n.Kind() {
	case tree.Keyword:
		return r.packageAbove(file, len(n.Text())-1)
	case tree.Member:
		parent := core.Deeper(r.Resolver, func() binding { return r.modulePath(n.First()) })
		if parent.module == nil {
			return parent
		}
		if found := r.subModule(file, parent.module, n.Last().Text()); found != nil {
			return binding{module: found}
		}
		return binding{doubt: absentFrom(parent.module)}
	}
	own := r.topModule(file, n)
	if compiled := r.inExtension(nil, n.Text()); compiled != nil && (own == nil || own.file == nil) {
		return binding{module: compiled}
	}
	if own != nil {
		return binding{module: own}
	}
	if !file.Outside {
		if found := r.onChangedPath(file, n.Text()); found != outside[0] {
			return found
		}
	}
	if found := r.libraryModule(n.Text()); found != nil {
		return binding{module: found}
	}
	return outside[0]
}

// packageAbove returns the package that the dots of a relative import name.
func (r *rules) packageAbove(file *core.File, levels int) binding {
	folder := moduleKey(file)
	if !isPackageFile(file) {
		levels++
	}
	for range levels {
		if folder == "." {
			return outside[0]
		}
		folder = path.Dir(folder)
	}
	found := r.byKey[folder]
	if file.Origin == core.FromLibrary {
		found = r.outsideModule(dottedName(folder))
	}
	if found == nil {
		return outside[0]
	}
	return binding{module: found}
}

// absentFrom says why a module lacks a name. The model is partial, and a namespace package may have portions elsewhere.
func absentFrom(m *module) core.Doubt {
	if m.file == nil || m.file.Outside {
		return core.External
	}
	return core.NotFound
}

// importedName answers for a name that is written in an import statement.
func (r *rules) importedName(name tree.Node) []binding {
	item := name.Parent()
	switch {
	case name.Role() == role.Alias && !item.Parent().Child(role.Path).Exists():
		return []binding{r.modulePath(item.Child(role.Path))}
	case item.Kind() == tree.ImportItem && item.Parent().Child(role.Path).Exists():
		return r.imported(item)
	}
	return []binding{r.modulePath(name.Whole())}
}

// importedFrom returns the module whose names could stand in place of a name in an import statement.
func (r *rules) importedFrom(name tree.Node) *module {
	if name.Role() == role.Member {
		return r.modulePath(name.Parent().First()).module
	}
	if from := importOf(name).Child(role.Path); from.Exists() && !from.Holds(name) {
		return r.modulePath(from).module
	}
	return nil
}

// imported returns what an import item binds. With no alias, "import a.b" binds a.
func (r *rules) imported(item tree.Node) []binding {
	written := item.Child(role.Path)
	if from := item.Parent().Child(role.Path); from.Exists() {
		source := r.modulePath(from)
		if source.module == nil {
			return []binding{source}
		}
		return r.attribute(r.FileOf(item), source.module, written)
	}
	if !item.Child(role.Alias).Exists() {
		written = boundName(item)
	}
	return []binding{r.modulePath(written)}
}

// boundName returns the name that an import item binds.
func boundName(item tree.Node) tree.Node {
	if alias := item.Child(role.Alias); alias.Exists() {
		return alias
	}
	return rootOf(item.First())
}

// attribute finds a name in a module: what the module binds, or else its submodule.
func (r *rules) attribute(from *core.File, m *module, name tree.Node) []binding {
	bindings := r.global(m, name.Name())
	isFound := func(bound binding) bool { return bound.binder.Exists() || bound.module != nil }
	if m.isInModel() && !slices.ContainsFunc(bindings, isFound) {
		if twin := r.libraryModule(dottedName(m.key)); twin != nil {
			bindings = r.global(twin, name.Name())
		}
	}
	if !slices.ContainsFunc(bindings, isFound) {
		if sub := r.subModule(from, m, name.Text()); sub != nil {
			return []binding{{module: sub}}
		}
	}
	switch {
	case len(bindings) > 0:
		return bindings
	case m.file != nil && !m.file.Outside && len(m.file.Top().Declared(nameGetAttr)) > 0:
		return []binding{{doubt: core.Dynamic}}
	case strings.HasPrefix(name.Text(), "__"):
		return outside
	}
	return []binding{{doubt: absentFrom(m)}}
}

// global returns what a module has bound to name when it has run to its end.
func (r *rules) global(m *module, name tree.Name) []binding {
	if m.file == nil {
		return nil
	}
	return r.globals.Get(r.Resolver, global{m, name}, func() []binding {
		return r.atModuleLevel(m.file.Outline.Root(), name, tree.Node{})
	})
}

// atModuleLevel returns what name means at a place in a module, or at its end. A star import is a binder too.
func (r *rules) atModuleLevel(root tree.Node, name tree.Name, at tree.Node) []binding {
	table := r.table(root)
	reached := r.reaching(root, table.in(root, name), at)
	untaken := core.Keep(table.in(root, name), func(b tree.Node) bool {
		return isInUntakenBranch(b) && !slices.Contains(reached, b)
	})
	unseen := false
	for _, star := range slices.Backward(table.stars) {
		if at.Exists() && star.Index() > at.Index() {
			continue
		}
		if len(reached) > 0 && star.Index() < reached[0].Index() {
			break
		}
		source := r.modulePath(star.Parent().Child(role.Path)).module
		unseen = unseen || source == nil || source.file == nil || source.file.Outside
		if bindings := r.starImported(source, name); len(bindings) > 0 && bindings[0] != outside[0] {
			later := core.Keep(reached, func(b tree.Node) bool { return b.Index() > star.Index() || !isUnconditional(star) })
			return append(r.follow(later), bindings...)
		} else if len(bindings) > 0 {
			unseen = true
		}
	}
	if len(reached) == 0 && unseen {
		return outside
	}
	if len(reached) == 0 {
		return nil
	}
	return append(r.follow(reached), r.fallbacks(untaken)...)
}

// fallbacks returns what some binders give that are not taken to hold.
func (r *rules) fallbacks(binders []tree.Node) []binding {
	bindings := r.follow(binders)
	for i := range bindings {
		bindings[i].isFallback = true
	}
	return bindings
}

// follow replaces the imports among binders by what they import.
func (r *rules) follow(binders []tree.Node) []binding {
	var bindings []binding
	for i, binder := range binders {
		if binder.Kind() != tree.ImportItem {
			bindings = append(bindings, binding{binder: binder})
			continue
		}
		imported := r.imported(binder)
		bindings = append(bindings, imported...)
		// An import that finds its name is taken to succeed, though the module may fail as it runs.
		attempt := binder.Parent().Parent().Parent()
		if attempt.Kind() == tree.Try && imported[0].doubt == core.NoDoubt && attempt.Holds(binders[len(binders)-1]) {
			return append(bindings, r.fallbacks(binders[i+1:])...)
		}
	}
	return bindings
}

// importedModule returns the module that an import item names by its path, or nil.
func (r *rules) importedModule(item tree.Node) *module {
	from := item.Parent().Child(role.Path)
	if !from.Exists() {
		return r.modulePath(item.Child(role.Path)).module
	}
	if parent := r.modulePath(from).module; parent != nil {
		return r.subModule(r.FileOf(item), parent, item.Child(role.Path).Text())
	}
	return nil
}

func (r *rules) Problems(file *core.File) (problems []core.Problem) {
	for n := range file.Outline.Root().Subtree() {
		// An import under "try" is expected to fail somewhere.
		if n.Kind() != tree.Import || n.Ancestor(tree.Try).Exists() || n.Ancestor(tree.Function, tree.Method).Exists() {
			continue
		}
		for name := range n.Subtree() {
			if name.Kind() == tree.Ident && name.Role() != role.Alias && r.leadsNowhere(name) {
				message := fmt.Sprintf("this import names %q, which the workspace's module does not have", name.Text())
				problems = append(problems, core.Problem{Code: core.UnresolvedImport, Span: name.Span(), Message: message})
				break
			}
		}
	}
	return problems
}

// leadsNowhere blames the import whose own module lacks the name, not those that pass it on.
func (r *rules) leadsNowhere(name tree.Node) bool {
	source := r.importedFrom(name)
	if source == nil || r.importedName(name)[0].doubt != core.NotFound ||
		!r.lacksModule(r.FileOf(name), source, name.Text()) {
		return false
	}
	if name.Role() == role.Member {
		return !r.mayBeRegistered(name)
	}
	outline := source.file.Outline
	return !outline.MayMention(name.Name()) && !outline.MayMention(nameGlobals) && len(r.table(outline.Root()).stars) == 0
}

// mayAddSubmodules reports whether a module can have submodules that are no files of its folder.
func mayAddSubmodules(outline *tree.File) bool {
	mentions := func(name string) bool { return outline.MayMention(tree.NameOf(name)) }
	return mentions("__path__") || mentions("sys") && (mentions("modules") || mentions("meta_path"))
}

func (r *rules) moduleCandidates(m *module) (candidates []core.Candidate) {
	if m == nil {
		return nil
	}
	if m.file != nil {
		candidates = r.boundCandidates(m.file.Outline.Root())
	}
	if m.isInModel() && m != r.builtins {
		candidates = append(candidates, r.moduleCandidates(r.libraryModule(dottedName(m.key)))...)
	}
	for _, sub := range r.all {
		if path.Dir(sub.key) == m.key && sub != m {
			candidates = append(candidates, core.Candidate{Name: path.Base(sub.key)})
		}
	}
	return candidates
}
