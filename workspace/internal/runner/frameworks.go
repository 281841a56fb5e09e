package runner

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

type writer struct {
	*index.State
	pytestUsers map[*project.Project]bool
}

func (w writer) call(test graph.Test) call {
	switch test.Decl.File.Language {
	case tree.Python:
		return w.python(test)
	case tree.Rust:
		return cargo(test)
	case tree.CSharp:
		return dotnet(test)
	case tree.Delphi:
		return delphi(test)
	}
	return w.cpp(test)
}

// pytestUsers finds the projects that have a test which unittest cannot run, or that import pytest.
func pytestUsers(g *graph.Graph) map[*project.Project]bool {
	users := map[*project.Project]bool{}
	for _, test := range g.Tests {
		if f := test.File(); f.Language == tree.Python && (!test.Derived || f.Outline.MayMention(tree.NameOf("pytest"))) {
			users[f.Project()] = true
		}
	}
	return users
}

// classesOf returns the names of a class and of the classes around it, the outermost first.
func classesOf(class index.Decl) (names []string) {
	for ; class.Exists() && class.Kind().IsType(); class = class.Enclosing() {
		names = append(names, class.Name())
	}
	slices.Reverse(names)
	return names
}

func (w writer) python(test graph.Test) call {
	f, names := test.File(), append(classesOf(test.Suite), test.Decl.Name())
	folder := folderOf(f)
	file := below(folder, f.Path)
	module := strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")
	if w.pytestUsers[f.Project()] || strings.Count(file, ".") > 1 || asPath(file) != file {
		file = asPath(file)
		return call{program{framework: "pytest", folder: folder, start: "python -m pytest"}, file + "::" + strings.Join(names, "::"), file}
	}
	return call{program{framework: "unittest", folder: folder, start: "python -m unittest"}, module + "." + strings.Join(names, "."), module}
}

var makesCases = regexp.MustCompile(`\b(rstest|test_case)\b`)

// rustKeywords can name a test only behind "r#".
var rustKeywords = sync.OnceValue(func() []string { return frontend.Keywords(tree.Rust) })

func cargo(test graph.Test) call {
	f := test.Decl.File
	crate, name, _ := strings.Cut(test.Decl.QualifiedName(), "::")
	parts := strings.Split(name, "::")
	for i, part := range parts {
		if slices.Contains(rustKeywords(), part) {
			parts[i] = "r#" + part
		}
	}
	start := append([]string{"cargo", "test"}, cargoTarget(f, crate)...)
	if start = append(start, "--"); test.Decl.Index != tree.NoDecl && !makesCases.MatchString(graph.Preamble(test.Decl)) {
		start = append(start, "--exact")
	}
	return call{program: program{framework: "cargo", folder: folderOf(f), start: words(start...)}, selector: strings.Join(parts, "::")}
}

// cargoTarget names the crate that compiles a file. A library and a binary may share a name, and then both are asked.
func cargoTarget(f *index.File, name string) (options []string) {
	for _, crate := range f.Project().Crates {
		if crate.Name != name && crate.Root != f.Path {
			continue
		}
		target := []string{"--lib"}
		if crate.Kind != project.Lib && crate.Kind != project.ProcMacro {
			// The hyphens of a target's name are not recorded, and Cargo takes a pattern.
			target = []string{"--" + string(crate.Kind), cargoPattern(crate)}
		}
		if crate.Root == f.Path {
			return target
		}
		options = append(options, target...)
	}
	return options
}

func cargoPattern(crate project.Crate) string { return strings.ReplaceAll(crate.Name, "_", "[-_]") }

func dotnet(test graph.Test) call {
	f, classes := test.File(), classesOf(test.Suite)
	namespace := strings.TrimSuffix(test.Suite.QualifiedName(), strings.Join(classes, "."))
	// NUnit puts a case's arguments behind the name of its method, and a fixture's behind that of its class.
	selector := "FullyQualifiedName=" + namespace + strings.Join(classes, "+") + "." + test.Decl.Name()
	if test.Decl.Node().Child(role.Param).Exists() {
		selector = strings.Replace(selector, "=", "~", 1)
	}
	if takesArguments(test.Suite) {
		selector = "FullyQualifiedName~" + namespace + strings.Join(classes, "+")
	}
	framework := "nunit"
	if graph.HasAttribute(test.Decl.Node(), "Fact", "Theory") {
		framework = "xunit"
	} else if graph.HasAttribute(test.Decl.Node(), "TestMethod") {
		framework = "mstest"
	}
	start := []string{"dotnet", "test", "--filter"}
	if owner := f.Project(); owner.Kind == project.CSharp {
		start = slices.Insert(start, 2, asPath(owner.Path))
	}
	return call{program: program{framework: framework, folder: ".", start: words(start...), separator: "|"}, selector: selector}
}

var fixtureArguments = regexp.MustCompile(`\bTestFixture(Source)?\s*\(\s*[^)\s]`)

func takesArguments(class index.Decl) bool {
	return class.Node().Child(role.TypeParam).Exists() || fixtureArguments.MatchString(graph.Preamble(class))
}

func delphi(test graph.Test) call {
	f := test.File()
	p := program{framework: "dunit", folder: path.Dir(f.Project().Path), start: words("./" + f.Project().Name), separator: ","}
	switch uses := usedUnits(f); {
	case uses["fpcunit"]:
		p.framework, p.option = "fpcunit", "--suite="
		return call{program: p, selector: test.Suite.Name() + "." + test.Decl.Name()}
	case uses["dunitx.testframework"] || graph.HasAttribute(test.Suite.Node(), "TestFixture"):
		p.framework, p.option = "dunitx", "--run:"
		return call{program: p, selector: test.Suite.QualifiedName() + "." + test.Decl.Name()}
	}
	// DUnit's runners take no names on the command line.
	return call{program: p}
}

// usedUnits returns the names in a unit's active uses clauses, in lower case.
func usedUnits(f *index.File) map[string]bool {
	units := map[string]bool{}
	f.Outline.Root().Walk(func(n tree.Node) bool {
		if n.Role() == role.Path {
			units[strings.ToLower(f.Locate(n.Span()).Text())] = true
		}
		return n.Kind() != tree.Inactive
	})
	return units
}

var (
	catchSpecial   = regexp.MustCompile(`[\\,\[\]"*~]`)
	doctestSpecial = regexp.MustCompile(`[\\,]`)
	stringEscape   = regexp.MustCompile(`\\(["'\\?])`)
)

func (w writer) cpp(test graph.Test) call {
	f, name := test.Decl.File, test.Decl.Name()
	macro, _, _ := strings.Cut(strings.TrimSpace(graph.Preamble(test.Decl)), "(")
	c := call{program: w.executable(f)}
	switch macro = strings.TrimSpace(macro); {
	case strings.HasPrefix(macro, "BOOST_"):
		c.framework = "boost"
	case strings.Contains(macro, "TEST_CASE") || strings.Contains(macro, "SCENARIO"):
		title := stringEscape.ReplaceAllString(titleOf(test.Decl), "$1")
		if c.framework, c.separator = "catch2", ","; includes(f, "doctest") {
			c.framework, c.option, title = "doctest", "--test-case=", doctestSpecial.ReplaceAllString(title, `\$0`)
		} else if title = catchSpecial.ReplaceAllString(title, `\$0`); strings.HasPrefix(title, "-") {
			title = `\` + title
		}
		if c.selector = title; strings.Contains(macro, "SCENARIO") {
			c.selector = "*Scenario: " + title
		} else if strings.Contains(macro, "TEMPLATE") {
			c.selector += "*"
		}
	case macro == "TEST_METHOD" || includes(f, "CppUTest"):
		c.framework = "other"
	default:
		c.framework, c.option, c.separator, c.selector = "googletest", "--gtest_filter=", ":", name
		if strings.HasPrefix(macro, "TYPED_") {
			c.selector = "*" + strings.Replace(name, ".", "/*.", 1)
		} else if macro == "TEST_P" {
			c.selector = "*" + name + "/*"
		}
	}
	return c
}

// titleOf returns the string that names a test, as it is written between its quotes.
func titleOf(d index.Decl) string {
	written := d.NamePlace().Text()
	if len(written) < 2 || written[0] != '"' {
		return d.Name()
	}
	return written[1 : len(written)-1]
}

func includes(f *index.File, part string) bool {
	return slices.ContainsFunc(f.Outline.Includes, func(include tree.Include) bool { return strings.Contains(include.Name, part) })
}

var addExecutable = regexp.MustCompile(`(?i)\badd_executable\s*\(\s*([\w.+-]+)\s([^)]*)`)

// optionalTarget finds the target of a file that is built only under a condition, as when a test framework is found.
func (w writer) optionalTarget(f *index.File) *project.Project {
	for folder := f.Path; folder != "."; {
		folder = path.Dir(folder)
		list := disk.Join(folder, "CMakeLists.txt")
		data, _ := w.Layout.Root.Read(list, 1<<20)
		for _, target := range addExecutable.FindAllStringSubmatch(string(data), -1) {
			if slices.Contains(strings.Fields(strings.ReplaceAll(target[2], `"`, " ")), below(folder, f.Path)) {
				return &project.Project{Name: target[1], Path: list}
			}
		}
	}
	return nil
}

// executable builds and starts a CMake target in the usual build folder. Of any other it can only guess the name.
func (w writer) executable(f *index.File) program {
	owner := f.Project()
	if at := slices.IndexFunc(f.Projects, func(p *project.Project) bool { return p.Test }); at >= 0 {
		owner = f.Projects[at]
	}
	if owner.Kind == project.VisualCpp {
		return program{folder: ".", start: words("./" + owner.Name)}
	}
	if owner.Kind != project.CMake {
		owner = w.optionalTarget(f)
	}
	if owner == nil {
		return program{folder: ".", start: words("./" + strings.TrimSuffix(f.Path, path.Ext(f.Path)))}
	}
	folder, top := path.Dir(owner.Path), ""
	for above := owner.Path; above != "."; {
		if above = path.Dir(above); w.Layout.Root.Stamp(disk.Join(above, "CMakeLists.txt")) != (disk.Stamp{}) {
			top = above
		}
	}
	top = cmp.Or(top, folder)
	binary := path.Join("build", below(top, path.Join(folder, owner.Name)))
	return program{folder: top, start: words("cmake", "--build", "build", "--target", owner.Name) + " && " + words(binary)}
}
