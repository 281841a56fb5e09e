// Package msbuild evaluates the properties and items of MSBuild files, which C#, Visual C++ and Delphi share.
// It runs no target, reads no environment variable, and leaves the defaults of SDKs to its callers.
package msbuild

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// Loader parses each file and each condition once. It is safe for concurrent use.
type Loader struct {
	*repo.Repo
	documents  repo.Memo[string, *Element]
	conditions repo.Memo[string, *disjunction]
	switches   map[tree.Name]bool
}

// NoteSwitches learns the properties that project files set for themselves. Where such a one is unset, that is
// the project's choice. Any other may come from the command line. It must be called before any evaluation.
func (l *Loader) NoteSwitches(files []string) {
	l.switches = map[tree.Name]bool{}
	for _, root := range repo.Map(files, l.Document) {
		if root == nil {
			continue
		}
		for _, group := range root.Descendants("PropertyGroup") {
			for _, definition := range group.Children {
				l.switches[keyOf(definition.Name)] = true
			}
		}
	}
}

// Supply gives the document of a project that is not written as XML.
func (l *Loader) Supply(file string, root *Element) {
	l.documents.Get(file, func() *Element { return root })
}

// Document returns a file's root element. For a broken file it reports the fault and returns nil.
func (l *Loader) Document(file string) *Element {
	return l.documents.Get(file, func() *Element {
		if text, ok := l.Read(file); ok {
			return parseXML(l.Repo, file, text)
		}
		return nil
	})
}

// Evaluation is a project under one configuration. Its caller imports the files in the SDK's order,
// and then asks for properties and items.
type Evaluation struct {
	*Loader
	Path, Folder string
	// Partial says that some import was not read, so that a property that seems unset may have a value.
	Partial bool
	// Trial keeps the evaluation from reporting faults in imports, as it serves only to choose a configuration.
	Trial bool

	properties map[tree.Name]*property
	imports    map[visit]bool // true while a file is open
	read       []string
	unread     string // cites the first setting that was lost
	met        doubt
	depth      int
	itemGroups []itemGroup
	targets    []*Element
	operations map[tree.Name][]operation // by item type; nil until items are asked for
	expanded   int                       // bytes, against maxExpanded
}

type property struct {
	value       string
	fixed       bool
	definitions []*Element // none if it is unset
	doubt       doubt
	doubted     repo.Place // where it became unknown
}

// visit is the reading of a file, for this build or for what other builds would take from it.
type visit struct {
	file  string
	taken bool
}

type itemGroup struct {
	*Element
	guard verdict // of what is around it
}

// Start begins to evaluate a project file.
func (l *Loader) Start(file string) *Evaluation {
	return &Evaluation{
		Loader: l, Path: file, Folder: path.Dir(file),
		properties: make(map[tree.Name]*property, 48), imports: map[visit]bool{},
	}
}

// Fix sets a global property, which files cannot change. An empty value sets nothing.
func (e *Evaluation) Fix(name, value string) {
	if value != "" {
		e.properties[keyOf(name)] = &property{value: value, fixed: true}
	}
}

// Set sets a property as an SDK would. The value may refer to properties.
func (e *Evaluation) Set(name, value string) {
	e.define(&Element{Place: repo.Start(e.Path), Name: name, Text: value}, always)
}

// Append adds to a list the entries that are written in a file of another format.
func (e *Evaluation) Append(at repo.Place, name, entries string) {
	if e.Get(name) != "" {
		entries = "$(" + name + ");" + entries
	}
	e.define(&Element{Place: at, Name: name, Text: entries}, always)
}

// Default sets a property that has no value yet.
func (e *Evaluation) Default(name, value string) {
	if e.Get(name) == "" {
		e.Set(name, value)
	}
}

// keyOf identifies the name of a property or an item type in any letter case, without allocating.
func keyOf(name string) tree.Name {
	folded := make([]byte, 0, 64)
	for i := range len(name) {
		folded = append(folded, name[i]|' ')
	}
	return tree.NameOfBytes(folded)
}

func (e *Evaluation) find(name string) *property { return e.properties[keyOf(name)] }

func (e *Evaluation) entry(name string) *property {
	p := e.find(name)
	if p == nil {
		p = new(property)
		e.properties[keyOf(name)] = p
	}
	return p
}

// define sets a property if its guard holds. Either way, the property takes on the guard's doubt.
func (e *Evaluation) define(definition *Element, guard verdict) {
	p := e.entry(definition.Name)
	if p.fixed {
		return
	}
	before := p.doubt
	if guard.truth {
		// A list that starts from its own earlier value may have none, so it counts as set from here.
		p.definitions = append(p.definitions, definition)
		p.doubt = e.watch(func() { p.value = e.expand(definition.Text, definition.Place) })
	}
	p.doubt = max(p.doubt, guard.doubt)
	if p.doubt == unknown && before != unknown {
		p.doubted = definition.Place
	}
}

// Get returns a property's value, or "".
func (e *Evaluation) Get(name string) string { return e.Property(name).String() }

// Is reports whether a property has one of the values, in any letter case.
func (e *Evaluation) Is(name string, values ...string) bool { return e.Property(name).Is(values...) }

// Property returns a property's value with its origin.
func (e *Evaluation) Property(name string) Value {
	if p := e.find(name); p != nil {
		return Value{p.value, p.definitions}
	}
	return Value{}
}

// ImportAbove imports the nearest file of a name in the project's folder or above it, if there is one.
func (e *Evaluation) ImportAbove(name string) {
	if file, found := e.FindAbove(e.Folder, name); found {
		e.Import(file)
	}
}

// Import evaluates a file's properties and imports, and keeps its items for later. A second import does nothing.
func (e *Evaluation) Import(file string) { e.importUnder(always, file) }

func (e *Evaluation) importUnder(guard verdict, file string) {
	this := visit{file, guard.truth}
	if _, seen := e.imports[this]; seen {
		return
	}
	e.read = append(e.read, file)
	root := e.Document(file)
	if root == nil {
		e.Partial = e.Partial || guard.truth
		return
	}
	e.imports[this] = true
	e.depth++
	e.evaluate(guard, root)
	e.depth--
	e.imports[this] = false
}

// evaluate also goes through what only other builds take, which sets nothing but leaves doubts and possible items.
func (e *Evaluation) evaluate(guard verdict, parent *Element) {
	for _, element := range parent.Children {
		switch element.Name {
		case "PropertyGroup":
			group := e.judge(guard, element, e.Folder)
			for _, definition := range element.Children {
				e.define(definition, e.judge(group, definition, e.Folder))
			}
		case "ItemGroup", "ItemDefinitionGroup":
			e.itemGroups = append(e.itemGroups, itemGroup{element, guard})
		case "ImportGroup":
			e.evaluate(e.judge(guard, element, path.Dir(element.Path)), element)
		case "Import":
			e.followImport(guard, element)
		case "Choose":
			e.choose(guard, element)
		case "Target":
			if guard.truth {
				e.targets = append(e.targets, element)
			}
		}
	}
}

// TargetsAdd reports whether a target, which runs only in a real build, may add an item of a type.
func (e *Evaluation) TargetsAdd(itemType string) bool {
	for _, target := range e.targets {
		for _, group := range target.Children {
			if slices.ContainsFunc(group.Children, func(item *Element) bool { return strings.EqualFold(item.Name, itemType) }) {
				return true
			}
		}
	}
	return false
}

func (e *Evaluation) choose(guard verdict, element *Element) {
	for _, branch := range element.Children {
		own := always
		if guard.possible() {
			own = e.judge(always, branch, e.Folder)
		}
		e.evaluate(guard.and(own), branch)
		guard = guard.and(own.not())
	}
}

func (e *Evaluation) followImport(around verdict, element *Element) {
	base := path.Dir(element.Path)
	guard := e.judge(around, element, base)
	if !guard.possible() {
		return
	}
	if sdk := element.Attribute("Sdk"); sdk != "" {
		e.Partial = e.Partial || guard.truth && !strings.HasPrefix(sdk, "Microsoft.NET.Sdk")
		return
	}
	for _, entry := range e.attribute(element, "Project").Entries() {
		for _, file := range e.importedFiles(guard, entry, base) {
			switch {
			case e.imports[visit{file, true}]:
				if guard.truth {
					e.Report(element.Place, repo.InvalidProjectFile,
						"importing %s closes a cycle; remove one import of the cycle", file)
				}
			case e.depth >= repo.MaxIncludeDepth:
				e.Report(element.Place, repo.LimitReached, "imports nest more than %d deep; flatten them", repo.MaxIncludeDepth)
			default:
				e.importUnder(guard, file)
			}
		}
	}
}

func (e *Evaluation) importedFiles(guard verdict, entry Value, base string) []string {
	written := entry.String()
	if repo.IsPattern(written) && entry.Known() {
		return e.PathsLike(base, written)
	}
	file, found := e.FindFile(base, written)
	if found {
		return []string{file}
	}
	if guard.truth && !isToolProperty(entry.unset()) {
		e.Partial = true
		if !e.Trial {
			e.locate(entry, repo.ImportedFile, base)
		}
	}
	return nil
}

// Locate follows a path from the project's folder, and reports one that leads nowhere.
func (e *Evaluation) Locate(entry Value, need repo.Need) (string, bool) {
	return e.locate(entry, need, e.Folder)
}

func (e *Evaluation) locate(entry Value, need repo.Need, base string) (string, bool) {
	written, unset := entry.String(), entry.unset()
	if unset == "" {
		return e.Require(entry, need, base, written)
	}
	// An unset property is empty to MSBuild, and some paths count on that.
	if file, found := e.FindFile(base, written); found {
		return file, true
	}
	switch {
	case unset == unsupportedName:
		e.reportUnevaluated(entry.Of("$("), "the function in this path")
	case !isToolProperty(unset):
		e.ReportVariable(entry.Of(unset), "$("+unset+")")
		// Headers and units are found without their folders, and their sources see all others without a project.
		if need != repo.SearchFolder && (need != repo.SourceFile || repo.HasExtension(written, ".cs")) {
			e.lose(entry.Of(unset))
		}
	}
	return "", false
}

// SearchFolders returns the folders of a list that exist.
func (e *Evaluation) SearchFolders(list Value) []string {
	var folders []string
	for _, entry := range list.Entries() {
		entry.text = strings.Trim(entry.text, `"`)
		if folder, found := e.Locate(entry, repo.SearchFolder); found {
			folders = append(folders, folder)
		}
	}
	return repo.Unique(folders)
}

var toolPrefixes = []string{
	"msbuild", "vctargets", "vcinstall", "vctools", "vc_", "vsinstall", "vstools", "vssdk", "windowssdk", "userrootdir",
	"nuget",
	"intdir", "outdir", "intermediateoutput", "baseintermediateoutput", "bds", "delphi", "productversion",
}

// isToolProperty reports whether the toolchain gives a property its value. A path that uses one
// leads into the toolchain or its output, so nothing in the workspace is amiss.
func isToolProperty(name string) bool {
	name = strings.ToLower(name)
	for _, prefix := range toolPrefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
