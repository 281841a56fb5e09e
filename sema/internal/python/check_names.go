package python

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// injectedNames are what gettext, IPython, Jupyter, Sphinx, profilers and notebooks give to the code that they run.
var injectedNames = setOf(`_ get_ipython display get_config load_subconfig tags profile reveal_type snakemake dbutils
	spark`)

func (r *rules) checkName(name tree.Node) core.Finding {
	file := r.FileOf(name)
	if r.isInjected(file, name.Text()) || len(r.bindingsOf(name, r.lookUp(name))) > 0 || r.mayGain(file, name.Text()) {
		return core.Finding{}
	}
	if class := r.SymbolOf(scopeOf(name)); isClassSymbol(class) && r.hasOwnNamespace(class) {
		return core.Finding{}
	}
	finding := core.Findingf(core.UnknownName, name, "%s is not defined", name.Text())
	if statement := r.importFor(file, name); statement != "" {
		at := placeForImport(name.File())
		finding.Import = core.Fix{Title: statement, Span: tree.Span{Start: at, End: at}, Text: statement + "\n"}
	}
	return finding
}

// isInjected reports whether a name is given to a module from outside, as a package gets each submodule that is loaded.
func (r *rules) isInjected(file *core.File, name string) bool {
	installs := func(other *core.File) bool { return other.Outline.MayMention(tree.NameOf("install")) }
	return injectedNames[name] || isPackageFile(file) && r.byKey[path.Join(moduleKey(file), name)] != nil ||
		strings.HasSuffix(name, "gettext") && slices.ContainsFunc(r.Mentioning(tree.Python, tree.NameOf("gettext")), installs)
}

// hasOwnNamespace reports whether a class's body may see names that it does not bind (Data model, "__prepare__").
func (r *rules) hasOwnNamespace(class core.Symbol) bool {
	return hasName(r.DetailNode(class), nameLocals, nameVars) || r.hasOwnMetaclass(class)
}

// mayGain reports whether a module may get a name that none of its statements is seen to bind.
func (r *rules) mayGain(file *core.File, name string) bool {
	if r.isOpenModule(file) || r.gainsBuiltin(tree.NameOf(name)) {
		return true
	}
	module := tree.NameOf(path.Base(moduleKey(file)))
	return slices.ContainsFunc(r.storing(name), func(other *core.File) bool {
		for _, store := range r.storesIn(other, tree.NameOf(name)) {
			object := store.Parent().First()
			isBuiltins := strings.Contains(object.Text(), "builtin")
			if isBuiltins || object.LastName().Name() == module || r.typeOf(object).Is(moduleForm) {
				return true
			}
		}
		return other.Outline.MayQuote(tree.NameOf(name))
	})
}

// gainsBuiltin reports whether a file that has a name may set it on the builtins, by their namespace.
func (r *rules) gainsBuiltin(name tree.Name) bool {
	return slices.ContainsFunc(r.Mentioning(tree.Python, namesOf("builtins")...), func(file *core.File) bool {
		return (file.Outline.MayMention(name) || file.Outline.MayQuote(name)) && r.setsOnModule(file, r.builtins)
	})
}

func (r *rules) setsOnModule(file *core.File, m *module) bool {
	return r.setsComputedNames(file, func(t *core.Type) bool { return t.Is(moduleForm) && r.moduleOf(t) == m })
}

// storing returns the files that assign to an attribute of a name from outside its class.
func (r *rules) storing(attribute string) []*core.File {
	return r.Mentioning(tree.Python, tree.NameOf(pytree.Stores(attribute)))
}

// storesIn returns the x of each "a.x = ..." in a file.
func (r *rules) storesIn(file *core.File, name tree.Name) []tree.Node {
	return r.table(r.Detail(file).Root()).stores[name]
}

var (
	writesGlobals = setOf("globals exec execfile global_enum _convert_ _convert")
	writesScope   = setOf("locals vars setattr")
)

// isOpenModule reports whether a module, or one from which it imports all, binds names that are not written.
func (r *rules) isOpenModule(file *core.File) bool {
	isClosed := r.closedModules.Get(r.Resolver, file, func() bool {
		root, m, hasFrames := r.Detail(file).Root(), r.byKey[moduleKey(file)], r.isMentioned(nameFrameGlobals)
		for n := range root.Subtree() {
			isCalled := n.Kind() == tree.Statement || n.Whole().Role() == role.Callee || isDecorator(n.Whole())
			isOwnEntry := n.Kind() == tree.Index && n.First().LastName().Text() == "modules"
			if isOwnEntry || isCalled && (writesGlobals[n.Text()] || writesScope[n.Text()] && scopeOf(n) == root) {
				return false
			}
			// A function can reach the globals of its caller.
			if hasFrames && n.Role() == role.Callee && scopeOf(n) == root && r.typeOf(n).Is(routineForm) &&
				hasName(r.DetailNode(r.typeOf(n).Symbol), nameFrameGlobals) {
				return false
			}
		}
		setters := append(slices.Clip(r.Mentioning(tree.Python, tree.NameOf(path.Base(moduleKey(file))))), file)
		if slices.ContainsFunc(setters, func(other *core.File) bool { return r.setsOnModule(other, m) }) {
			return false
		}
		return !slices.ContainsFunc(r.table(root).stars, func(star tree.Node) bool {
			source := r.modulePath(star.Parent().Child(role.Path)).module
			return source == nil || source.file == nil || !isExact(source.file) ||
				r.exportsOf(source).computed || r.isOpenModule(source.file)
		})
	})
	return !isClosed
}

// mayMeanAnother reports whether a file finds a module only in a folder that is itself imported from.
// That folder is then no root, and the import means an outside module of the same name.
func (r *rules) mayMeanAnother(from *core.File, m *module) bool {
	folder := r.packageRoot(path.Dir(m.key))
	isUsualRoot := folder == "." || path.Base(folder) == "src"
	if m.file.Outside || isUsualRoot || slices.Contains(from.Project().SearchPaths, folder) {
		return false
	}
	below, _ := cutRoot(m.key, folder)
	top, _, _ := strings.Cut(below, "/")
	isTop := func(name tree.Node) bool { return name.Text() == top && name.Role() != role.Member }
	return hasImportOf(from, isTop) && (m.file == from ||
		slices.ContainsFunc(r.Mentioning(tree.Python, tree.NameOf(path.Base(folder))), func(file *core.File) bool {
			return hasImportOf(file, func(name tree.Node) bool { return name.Text() == path.Base(folder) })
		}))
}

// hasImportOf reports whether a name in the path of one of a file's imported modules passes a test.
func hasImportOf(file *core.File, test func(name tree.Node) bool) bool {
	for n := range file.Outline.Root().Subtree() {
		if n.Kind() == tree.Ident && importOf(n).Exists() && test(n) {
			if from := importOf(n).Child(role.Path); !from.Exists() || from.Holds(n) {
				return true
			}
		}
	}
	return false
}

// lacksModule reports whether a module surely has no submodule of a name.
func (r *rules) lacksModule(from *core.File, m *module, name string) bool {
	return m != nil && m.file != nil && isExact(m.file) && r.subModule(from, m, name) == nil &&
		!r.mayBeBuilt(m, name) && !r.mayMeanAnother(from, m)
}

// lacks reports whether a module surely has no attribute or submodule of a name.
func (r *rules) lacks(from *core.File, m *module, name string) bool {
	if !r.lacksModule(from, m, name) || isSpecialName(name) {
		return false
	}
	root := r.Detail(m.file).Root()
	isBound := func(name tree.Name) bool { return len(r.table(root).in(root, name)) > 0 }
	return !isBound(tree.NameOf(name)) && !isBound(nameGetAttr) && len(r.global(m, tree.NameOf(name))) == 0 &&
		!r.mayGain(m.file, name)
}

var generatedName = regexp.MustCompile(`^_|version|_pb2|local|^ui_|_ui$|_rc$`)

// mayBeBuilt reports whether a package may have a submodule that is no source of the workspace:
// one that is compiled, generated or found on another path.
func (r *rules) mayBeBuilt(m *module, name string) bool {
	isBuilt := func(p *project.Project) bool { return p.Library == name }
	if mayAddSubmodules(m.file.Outline) || !isPackageFile(m.file) || m.file.Outside {
		return mayAddSubmodules(m.file.Outline)
	}
	return generatedName.MatchString(name) || slices.ContainsFunc(r.Projects, isBuilt) || r.isMentioned(nameCythonize) ||
		r.isMentioned(nameExtModules) && r.isMentioned(tree.NameOf(pytree.EndsPath(name)))
}

// mayBeRegistered reports whether code may put the path that ends in a name into sys.modules.
func (r *rules) mayBeRegistered(name tree.Node) bool {
	parent := name.Parent().First().LastName().Name()
	quotesPath := func(f *core.File) bool { return f.Outline.MayQuote(name.Name()) && f.Outline.MayQuote(parent) }
	return slices.ContainsFunc(r.Mentioning(tree.Python, tree.NameOf("modules")), quotesPath)
}

// checkImport blames the import whose own module lacks a name, not those that pass it on.
func (r *rules) checkImport(name tree.Node, answer core.Answer) core.Finding {
	source := r.importedFrom(name)
	// A folder of data is a package too, and importlib.resources takes it so.
	if answer.Exists() || source == nil || source.file == nil ||
		isPackageFile(source.file) && hasName(name.File().Root(), tree.NameOf("resources")) {
		return core.Finding{}
	}
	file := r.FileOf(name)
	module := cmp.Or(r.Namespace(source.file), source.key)
	switch {
	case name.Role() == role.Member && r.lacksModule(file, source, name.Text()) && !r.mayBeRegistered(name):
		return core.Findingf(core.UnresolvedImport, name, "%s has no module %s", module, name.Text())
	case name.Role() != role.Member && r.lacks(file, source, name.Text()):
		return core.Findingf(core.UnresolvedImport, name, "%s has no %s", module, name.Text())
	}
	return core.Finding{}
}

// checkPatch reports the path of a mock's target that leads to nothing in a module of the workspace.
func (r *rules) checkPatch(call tree.Node) core.Finding {
	literal := call.Child(role.Argument)
	dotted, isString := stringValue(literal)
	if !isString || call.LastName().Text() != "patch" || option(call, "create").Exists() || !r.isPassive(call) {
		return core.Finding{}
	}
	// A builtin can be patched into any module.
	module, part := r.missingIn(r.FileOf(call), dotted)
	if part == "" || len(r.global(r.builtins, tree.NameOf(part))) > 0 {
		return core.Finding{}
	}
	return core.Findingf(core.BrokenBinding, literal, "%s has no %s to patch", module, part)
}

// Missing returns the first part of a dotted path that a module of the workspace surely lacks, and that module.
func Missing(resolver *core.Resolver, from *core.File, dotted string) (module, part string) {
	return resolver.Ask(tree.Python).(*rules).missingIn(from, dotted)
}

func (r *rules) missingIn(from *core.File, dotted string) (module, part string) {
	parts := strings.Split(dotted, ".")
	m := r.moduleIn(r.importRoots(from), parts[0])
	for _, part := range parts[1:] {
		if m == nil || len(r.global(m, tree.NameOf(part))) > 0 {
			break
		}
		if r.lacks(from, m, part) {
			return r.Namespace(m.file), part
		}
		m = r.subModule(from, m, part)
	}
	return "", ""
}

// importFor returns the statement that would bind a name: the one that most files use,
// or else that of its only declaration or of a standard module. It is "" if there is none.
func (r *rules) importFor(file *core.File, name tree.Node) string {
	counts := map[string]int{}
	for _, other := range r.Mentioning(tree.Python, name.Name()) {
		root := other.Outline.Root()
		for _, binder := range r.table(root).in(root, name.Name()) {
			if statement := r.importText(binder); statement != "" {
				counts[statement]++
			}
		}
	}
	if len(counts) > 0 {
		return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
	}
	declared := core.Keep(r.Named(tree.Python, name.Name()), func(s core.Symbol) bool {
		return s.Parent().IsFile() && s.File != file && r.Namespace(s.File) != "" && !strings.HasPrefix(s.Text(), "_")
	})
	switch {
	case plainModules[name.Text()], passiveModules[name.Text()], name.Name() == nameSys:
		return "import " + name.Text()
	case len(declared) == 1 || len(declared) > 1 && !declared[0].IsOutside() && declared[1].IsOutside():
		return "from " + r.Namespace(declared[0].File) + " import " + name.Text()
	}
	return ""
}

// importText spells an import item as an absolute statement of its own, or returns "".
func (r *rules) importText(item tree.Node) string {
	if item.Kind() != tree.ImportItem || r.imported(item)[0].doubt == core.NotFound {
		return ""
	}
	text := "import " + dottedText(item.Child(role.Path))
	if alias := item.Child(role.Alias); alias.Exists() {
		text += " as " + alias.Text()
	}
	from := item.Parent().Child(role.Path)
	if !from.Exists() {
		return text
	}
	if rootOf(from).Kind() != tree.Keyword {
		return "from " + dottedText(from) + " " + text
	}
	if source := r.modulePath(from).module; source != nil && source.file != nil && r.Namespace(source.file) != "" {
		return "from " + r.Namespace(source.file) + " " + text
	}
	return ""
}

func dottedText(n tree.Node) string {
	var parts []string
	for name := range n.Subtree() {
		if name.Kind() == tree.Ident {
			parts = append(parts, name.Text())
		}
	}
	return strings.Join(parts, ".")
}

// placeForImport returns the start of the line after a module's docstring and first imports,
// or else of its first statement.
func placeForImport(detail *tree.File) uint32 {
	at := detail.Root().First().Span().Start
	for statement := range detail.Root().Children() {
		if statement.Kind() != tree.Import && statement.Role() != role.Doc {
			break
		}
		end := statement.Span().End
		at = end + uint32(strings.IndexByte(detail.Text[end:], '\n')+1)
	}
	return at
}
