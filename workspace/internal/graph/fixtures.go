package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// setUps are what pytest and unittest call by name around a test.
var setUps = strings.Fields(`setUp tearDown setUpClass tearDownClass asyncSetUp asyncTearDown setUpModule tearDownModule
	setup teardown setup_method teardown_method setup_class teardown_class setup_function teardown_function
	setup_module teardown_module pytest_generate_tests`)

// fixtures are the functions that pytest may run for a test.
type fixtures struct {
	named  map[string][]Node
	always []Node
}

// fixtureOf returns the decorator that makes a function a fixture, or none.
func fixtureOf(function tree.Node) tree.Node {
	for decorator := range function.All(role.Attribute) {
		if decorator.LastName().Text() == "fixture" {
			return decorator
		}
	}
	return tree.Node{}
}

// fixturesOf returns what a class, or a file, provides.
func (g *Graph) fixturesOf(scope Node) *fixtures {
	if known := g.provided[scope]; known != nil {
		return known
	}
	provided := &fixtures{named: map[string][]Node{}}
	for s := range g.symbol(scope).Children() {
		if !s.Kind().IsRoutine() {
			continue
		}
		decorator, name := fixtureOf(s.Node()), s.Text()
		always := slices.Contains(setUps, name) && !decorator.Exists()
		for argument := range decorator.Subtree() {
			switch label := argument.Child(role.Label).Text(); label {
			case "autouse":
				always = g.textOf(s, argument.Child(role.Value)) != "False"
			case "name":
				name = g.textOf(s, argument.Child(role.Value))
			}
		}
		if decorator.Exists() {
			provided.named[name] = append(provided.named[name], g.nodeOf(s))
		}
		if always {
			provided.always = append(provided.always, g.nodeOf(s))
		}
	}
	g.provided[scope] = provided
	return provided
}

// textOf returns a node of a symbol's outline as it is written, without quotes.
func (g *Graph) textOf(s sema.Symbol, n tree.Node) string {
	return strings.Trim(g.State.FileOf(s.File).Slice(n.Span()), `"'`)
}

// scopesOf returns where pytest looks for a fixture: some classes, a module, and each conftest.py above that.
func (g *Graph) scopesOf(f *index.File, classes []Node) []Node {
	scopes := append(slices.Clone(classes), g.files[f.Number])
	for folder := f.Path; folder != "."; {
		folder = path.Dir(folder)
		if conftest := g.State.File(path.Join(folder, "conftest.py")); conftest != nil && conftest != f {
			scopes = append(scopes, g.files[conftest.Number])
		}
	}
	return scopes
}

func (g *Graph) addPythonSetUp(test Test, classes []Node) {
	for _, scope := range g.scopesOf(test.File(), classes) {
		if g.isFile(scope) && scope != g.files[test.File().Number] {
			g.prepare(test.Node, scope)
		}
		for _, fixture := range g.fixturesOf(scope).always {
			g.prepare(test.Node, fixture)
		}
	}
	g.addFixtures(test.Node, test.Decl, test.File(), classes)
}

// addFixtures lets a test or a fixture depend on the fixtures that it asks for. Where no scope has one, a plugin or
// an import may bring it, or a module that is nearer to the test, so every fixture of that name counts.
func (g *Graph) addFixtures(n Node, d index.Decl, f *index.File, classes []Node) {
	scopes := g.scopesOf(f, classes)
	for _, name := range g.requests(d) {
		var found []Node
		for _, scope := range scopes {
			if len(found) == 0 {
				found = slices.DeleteFunc(slices.Clone(g.fixturesOf(scope).named[name]), func(fixture Node) bool { return fixture == n })
			}
		}
		if len(found) == 0 {
			found = g.fixturesNamed(name)
		}
		for _, fixture := range found {
			g.prepare(n, fixture)
		}
	}
}

func (g *Graph) fixturesNamed(name string) []Node {
	everywhere := g.provided[None]
	if everywhere == nil {
		everywhere = &fixtures{named: map[string][]Node{}}
		for _, f := range g.State.Files {
			if f.Language == tree.Python && f.Outline != nil && f.Outline.MayMention(tree.NameOf("fixture")) {
				for other, nodes := range g.fixturesOf(g.files[f.Number]).named {
					everywhere.named[other] = append(everywhere.named[other], nodes...)
				}
			}
		}
		g.provided[None] = everywhere
	}
	return everywhere.named[name]
}

// requests returns a function's parameters, and the names in the usefixtures marks of it and its class.
func (g *Graph) requests(d index.Decl) (names []string) {
	for parameter := range d.Node().All(role.Param) {
		names = append(names, parameter.Text())
	}
	for around := d; around.Exists(); around = around.Enclosing() {
		for decorator := range around.Node().All(role.Attribute) {
			if decorator.LastName().Text() != "usefixtures" {
				continue
			}
			for argument := range decorator.First().All(role.Argument) {
				names = append(names, g.textOf(d.Symbol(), argument))
			}
		}
	}
	return names
}
