package python

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// origin is where a name leads once imports are followed: a binding, a module, or only a doubt.
type origin struct {
	binding tree.Node
	module  *module
	doubt   core.Doubt
	// isFallback says that it holds only on another version, or where an import fails. A checker passes over it.
	isFallback bool
}

var outside = []origin{{doubt: core.External}}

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
func (r *rules) modulePath(n tree.Node) origin {
	file := r.FileOf(n)
	switch n.Kind() {
	case tree.Keyword:
		folder := path.Dir(file.Path)
		for range len(n.Text()) - 1 {
			if folder == "." {
				return outside[0]
			}
			folder = path.Dir(folder)
		}
		return origin{module: r.byKey[folder]}
	case tree.Member:
		parent := core.Deeper(r.Resolver, func() origin { return r.modulePath(n.First()) })
		if parent.module == nil {
			return parent
		}
		if found := r.subModule(file, parent.module, n.Last().Text()); found != nil {
			return origin{module: found}
		}
		return origin{doubt: absentFrom(parent.module)}
	}
	if found := r.topModule(file, n); found != nil {
		return origin{module: found}
	}
	return r.onChangedPath(file, n.Text())
}

// absentFrom says why a module lacks a name. The model is partial, and a namespace package may have portions elsewhere.
func absentFrom(m *module) core.Doubt {
	if m.file == nil || m.file.Model {
		return core.External
	}
	return core.NotFound
}

// importedName answers for a name that is written in an import statement.
func (r *rules) importedName(name tree.Node) []origin {
	item := name.Parent()
	switch {
	case name.Role() == role.Alias && !item.Parent().Child(role.Path).Exists():
		return []origin{r.modulePath(item.Child(role.Path))}
	case item.Kind() == tree.ImportItem && item.Parent().Child(role.Path).Exists():
		return r.imported(item)
	}
	return []origin{r.modulePath(name.Whole())}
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
func (r *rules) imported(item tree.Node) []origin {
	written := item.Child(role.Path)
	if from := item.Parent().Child(role.Path); from.Exists() {
		source := r.modulePath(from)
		if source.module == nil {
			return []origin{source}
		}
		return r.attribute(r.FileOf(item), source.module, written)
	}
	if !item.Child(role.Alias).Exists() {
		written = boundName(item)
	}
	return []origin{r.modulePath(written)}
}

// boundName returns the name that an import item binds.
func boundName(item tree.Node) tree.Node {
	if alias := item.Child(role.Alias); alias.Exists() {
		return alias
	}
	name := item.First()
	for name.Kind() == tree.Member {
		name = name.First()
	}
	return name
}

// attribute finds a name in a module: what the module binds, or else its submodule.
func (r *rules) attribute(from *core.File, m *module, name tree.Node) []origin {
	origins := r.global(m, name.Name())
	if !slices.ContainsFunc(origins, func(o origin) bool { return o.binding.Exists() || o.module != nil }) {
		if sub := r.subModule(from, m, name.Text()); sub != nil {
			return []origin{{module: sub}}
		}
	}
	switch {
	case len(origins) > 0:
		return origins
	case m.file != nil && len(m.file.Top().Declared(nameGetAttr)) > 0:
		return []origin{{doubt: core.Dynamic}}
	case strings.HasPrefix(name.Text(), "__"):
		return outside
	}
	return []origin{{doubt: absentFrom(m)}}
}

// global returns what a module has bound to name when it has run to its end.
func (r *rules) global(m *module, name tree.Name) []origin {
	if m.file == nil {
		return nil
	}
	return r.globals.Get(r.Resolver, global{m, name}, func() []origin {
		return r.atModuleLevel(m.file.Outline.Root(), name, tree.Node{})
	})
}

// atModuleLevel returns what name means at a place in a module, or at its end. A star import is a binding too.
func (r *rules) atModuleLevel(root tree.Node, name tree.Name, at tree.Node) []origin {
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
		unseen = unseen || source == nil || source.file == nil || source.file.Model
		if origins := r.starImported(source, name); len(origins) > 0 && origins[0] != outside[0] {
			later := core.Keep(reached, func(b tree.Node) bool { return b.Index() > star.Index() || !isUnconditional(star) })
			return append(r.follow(later), origins...)
		} else if len(origins) > 0 {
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

// fallbacks returns what some bindings give that are not taken to hold.
func (r *rules) fallbacks(bindings []tree.Node) []origin {
	origins := r.follow(bindings)
	for i := range origins {
		origins[i].isFallback = true
	}
	return origins
}

// follow replaces the imports among bindings by what they import.
func (r *rules) follow(bindings []tree.Node) []origin {
	var origins []origin
	for i, binding := range bindings {
		if binding.Kind() != tree.ImportItem {
			origins = append(origins, origin{binding: binding})
			continue
		}
		imported := r.imported(binding)
		origins = append(origins, imported...)
		// An import that finds its name is taken to succeed, though the module may fail as it runs.
		attempt := binding.Parent().Parent().Parent()
		if attempt.Kind() == tree.Try && imported[0].doubt == core.NoDoubt && attempt.Holds(bindings[len(bindings)-1]) {
			return append(origins, r.fallbacks(bindings[i+1:])...)
		}
	}
	return origins
}

// exportList is a module's __all__.
type exportList struct {
	names    map[tree.Name]bool // nil when it has none
	computed bool               // it also holds names that are not written out
}

func (r *rules) starImported(source *module, name tree.Name) []origin {
	if source == nil || source.file == nil {
		return nil
	}
	exports := r.exportsOf(source)
	if exports.names != nil && !exports.names[name] && !exports.computed {
		return nil
	}
	origins := r.global(source, name)
	// A module that imports the name back from its importer does not have it yet.
	if len(origins) == 1 && origins[0].doubt == core.NotFound {
		return nil
	}
	if exports.names[name] || len(origins) == 0 {
		return origins
	}
	if written := r.table(source.file.Outline.Root()).in(source.file.Outline.Root(), name); len(written) > 0 &&
		strings.HasPrefix(bindingText(written[0]), "_") {
		return nil
	}
	if exports.computed && origins[0].doubt == core.NoDoubt {
		origins = slices.Clone(origins)
		origins[0].doubt = core.Dynamic
	}
	return origins
}

func (r *rules) exportsOf(m *module) exportList {
	return r.exports.Get(r.Resolver, m, func() (exports exportList) {
		if !m.file.Outline.MayMention(nameAll) {
			return exports
		}
		r.Detail(m.file).Root().Walk(func(n tree.Node) bool {
			if n.Kind() == tree.Ident && n.Name() == nameAll && n.Role() != role.Member {
				r.addExports(&exports, n)
			}
			return n.Role() != role.Body
		})
		return exports
	})
}

// addExports reads "__all__ = [...]", "__all__ += [...]", or a call of one of its methods.
func (r *rules) addExports(e *exportList, use tree.Node) {
	value := use.Parent().Child(role.Value)
	if use.Role() == role.Receiver {
		value = use.Parent().Parent().Child(role.Argument)
	} else if use.Role() != role.Target {
		return
	}
	if e.names == nil {
		e.names = map[tree.Name]bool{}
	}
	add := func(n tree.Node) (descends bool) {
		if text, ok := stringValue(n); ok {
			e.names[tree.NameOf(text)] = true
		} else if joined := r.exportsNamedBy(n); joined.names != nil {
			maps.Copy(e.names, joined.names)
			e.computed = e.computed || joined.computed
			return false
		} else if n.Kind() == tree.Ident {
			e.computed = true
		}
		return true
	}
	if add(value) {
		value.Walk(add)
	}
}

// exportsNamedBy returns the list that an expression such as "other.__all__" stands for.
func (r *rules) exportsNamedBy(n tree.Node) exportList {
	if n.Kind() != tree.Member || n.Last().Name() != nameAll || n.First().Kind() != tree.Ident {
		return exportList{}
	}
	// Star imports are left out, since those ask for the lists.
	imports := r.table(n).in(n.File().Root(), n.First().Name())
	var source *module
	if len(imports) == 1 && imports[0].Kind() == tree.ImportItem {
		source = r.importedModule(imports[0])
	} else if file := r.FileOf(n); len(imports) == 0 && isPackageFile(file) {
		source = r.child(r.byKey[moduleKey(file)], n.First().Text())
	}
	if source == nil || source.file == nil {
		return exportList{}
	}
	return r.exportsOf(source)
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

// stringValue returns the text of a string literal that has no escapes.
func stringValue(n tree.Node) (string, bool) {
	if n.Kind() != tree.Literal || n.Op() != token.String || n.Text() == "" {
		return "", false
	}
	return pytree.Unquoted(n.Text()), true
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
	if source == nil || source.file == nil || r.importedName(name)[0].doubt != core.NotFound {
		return false
	}
	outline := source.file.Outline
	if name.Role() == role.Member {
		return !mayAddSubmodules(outline)
	}
	return !outline.MayMention(name.Name()) && !outline.Damaged() &&
		!outline.MayMention(nameGlobals) && len(r.table(outline.Root()).stars) == 0
}

// mayAddSubmodules reports whether a module can have submodules that are no files of its folder.
func mayAddSubmodules(outline *tree.File) bool {
	return outline.MayMention(tree.NameOf("__path__")) || outline.MayMention(tree.NameOf("sys")) && outline.MayMention(tree.NameOf("modules"))
}

func (r *rules) moduleCandidates(m *module) (candidates []core.Candidate) {
	if m == nil {
		return nil
	}
	if m.file != nil {
		candidates = r.boundCandidates(m.file.Outline.Root())
	}
	for _, sub := range r.all {
		if path.Dir(sub.key) == m.key && sub != m {
			candidates = append(candidates, core.Candidate{Name: path.Base(sub.key)})
		}
	}
	return candidates
}
