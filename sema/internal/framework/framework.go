// Package framework knows what frameworks call. Of a test framework it knows what it takes for a test, what it runs
// around one, and the command that picks it; where the name that a test will have cannot be known, the command picks
// more. Of the others it knows the endpoints: routes, commands, signals and tasks, and who asks for them.
package framework

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// Test is something that a test framework can be asked to run.
type Test struct {
	// Symbol is the routine, or the file if the tests are made by macros or stand in comments.
	Symbol core.Symbol
	Suite  core.Symbol // the class in which it runs, if any
	// Name is set if the test is not just its Symbol, as when a class inherits the routine or a module imports it.
	Name     string
	Around   []core.Symbol // what is run before or after it, besides its file and its Suite
	Mentions []tree.Name   // the names in a test that is not parsed
	Disabled bool          // the suite leaves it out unless it is asked for, as it is slow or known to fail
	Invocation
}

// Invocation is how a test is run.
type Invocation struct {
	Framework string
	Folder    string
	Build     []string // the words of a command that comes first, if any
	Words     []string // those of the command that runs all the program's tests
	Option    []string // the words that come before the selectors
	Prefix    string   // what the selectors follow in the same word
	Separator string   // joins the selectors into one word; if it is "", each is a word
	Suffix    string   // what ends that word
	// Selectors pick the test, and then ever more tests with it. With none, the program is run whole.
	Selectors []string
}

// Fixture is something that is run around tests, and asks for others by name.
type Fixture struct {
	Symbol core.Symbol
	Needs  []core.Symbol
}

// Finder finds tests and endpoints for one Resolver.
type Finder struct {
	*core.Resolver
	qualifiedName func(core.Symbol) string

	python        pythonMemos
	projectSetUps core.Memo[*project.Project, []core.Symbol]
	includes      memo[*core.File, []string]
	executables   memo[*core.File, Invocation]
	namespaces    memo[*core.File, []string]
	classSetUps   core.Memo[core.Symbol, []core.Symbol]
	calls         memo[callsKey, []tree.Node] // of detail trees, and so kept for one file only
	registrations core.Memo[tree.Language, map[tree.Name]int]
}

// NewFinder returns a Finder that names symbols with qualifiedName.
func NewFinder(r *core.Resolver, qualifiedName func(core.Symbol) string) *Finder {
	return &Finder{Resolver: r, qualifiedName: qualifiedName}
}

// Find returns the tests that a framework finds through a file, and the fixtures that are declared in it.
func (f *Finder) Find(file *core.File) ([]Test, []Fixture) {
	defer func() { f.calls = nil }()
	switch file.Language() {
	case tree.Python:
		return f.pythonTests(file), f.pytestFixtures(file)
	case tree.Rust:
		return f.cargoTests(file), nil
	case tree.CSharp:
		return f.dotnetTests(file), nil
	case tree.Delphi:
		return f.delphiTests(file), nil
	}
	return f.cppTests(file), nil
}

// memo keeps values whose computation never leads back to itself.
// memo is for what reads no other file's bodies, which only a core.Memo keeps track of.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, known := (*m)[key]
	if !known {
		value = compute()
		if *m == nil {
			*m = memo[K, V]{}
		}
		(*m)[key] = value
	}
	return value
}

// lineage is a class and its ancestors, each before its own bases.
type lineage struct {
	classes []core.Symbol
	outside []tree.Node // the names of the bases that lead to no class of the workspace or a model
}

func (f *Finder) lineageOf(class core.Symbol) (l lineage) {
	seen := map[core.Symbol]bool{}
	var visit func(core.Symbol)
	visit = func(class core.Symbol) {
		seen[class] = true
		for _, base := range slices.Backward(f.Ask(class.File.Language()).Bases(class)) {
			switch target := base.Answer.First(); {
			case !target.Kind().IsType(), target.InLibrary(), target.IsBuiltIn() && endsWith(target.Text(), "TestCase"):
				l.outside = append(l.outside, base.Name)
			case !target.IsOutside() && !seen[target]:
				visit(target)
			}
		}
		l.classes = append(l.classes, class)
	}
	if class.Exists() {
		visit(class)
	}
	slices.Reverse(l.classes)
	return l
}

// partsOf returns all the declarations of an entity.
func (f *Finder) partsOf(s core.Symbol) []core.Symbol {
	if parts := f.Ask(s.File.Language()).Entity(s); len(parts) > 0 {
		return parts
	}
	return []core.Symbol{s}
}

// membersOf returns what the parts of a class declare.
func (f *Finder) membersOf(class core.Symbol) (members []core.Symbol) {
	for _, part := range f.partsOf(class) {
		members = slices.AppendSeq(members, part.Children())
	}
	return members
}

// visibleMembers returns the members of a class, and those that it inherits under names that are not taken.
func (f *Finder) visibleMembers(l lineage) (visible []core.Symbol) {
	declarers := map[tree.Name]core.Symbol{}
	for _, class := range l.classes {
		for _, member := range f.membersOf(class) {
			if !declarers[member.Name()].Exists() {
				declarers[member.Name()] = class
			}
			if declarers[member.Name()] == class && !member.Decl().Inactive {
				visible = append(visible, member)
			}
		}
	}
	return visible
}

// inSuite returns the test that a class makes of a routine of its own or of an ancestor.
func (f *Finder) inSuite(class, routine core.Symbol) Test {
	test := Test{Symbol: routine, Suite: class}
	if !slices.Contains(f.partsOf(class), routine.Parent()) {
		test.Name = f.qualifiedName(class) + class.File.Language().Separator() + routine.Text()
	}
	return test
}

// testProjectOf returns the project that compiles a file in order to test.
func testProjectOf(file *core.File) *project.Project {
	if at := slices.IndexFunc(file.Projects, func(p *project.Project) bool { return p.Test }); at >= 0 {
		return file.Projects[at]
	}
	return file.Project()
}

func mentions(file *core.File, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return file.Outline.MayMention(file.Language().NameOf(name))
	})
}

func endsWith(name string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// hasPart reports whether one of some names holds a part, which is in lower case, in any letter case.
func hasPart(names []string, part string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(strings.ToLower(name), part) })
}

// dotted spells a qualified name, less any arguments.
func dotted(n tree.Node) string {
	var parts []string
	for n.Exists() && n.Kind() != tree.Ident {
		if n.Kind() == tree.Member {
			parts = append(parts, n.Last().LastName().Text())
		}
		n = n.First()
	}
	parts = append(parts, n.Text())
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}

// foldersAbove yields the folders that hold a file, the nearest first.
func foldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for file != "." {
			file = path.Dir(file)
			if !yield(file) {
				return
			}
		}
	}
}

func holds(folder, file string) bool { return folder == "." || strings.HasPrefix(file, folder+"/") }

// relative returns the path that leads from a folder to a file.
func relative(folder, file string) string {
	if holds(folder, file) {
		return strings.TrimPrefix(file, folder+"/")
	}
	return "../" + relative(path.Dir(folder), file)
}

// asArgument keeps a path from being taken for an option, or for a file of options.
func asArgument(file string) string {
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "@") {
		return "./" + file
	}
	return file
}

// projectFolder returns the folder of a file's project, if the file lies in it, and else the root.
func projectFolder(file *core.File) string {
	if folder := path.Dir(file.Project().Path); holds(folder, file.Path) {
		return folder
	}
	return "."
}

// asProgram keeps a shell from searching the PATH for a file.
func asProgram(file string) string {
	if strings.Contains(file, "/") {
		return asArgument(file)
	}
	return "./" + file
}
