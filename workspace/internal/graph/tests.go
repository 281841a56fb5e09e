package graph

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Test is something that a test framework can be asked to run.
type Test struct {
	Node  Node
	Decl  index.Decl // the routine, or a Rust file in which macros make tests
	Suite index.Decl // the class in which it runs, if any; it may have inherited the routine
	// Derived says that the suite descends from unittest's TestCase.
	Derived bool
}

// Inherited returns the test that a node stands for, if it is one that a class inherits.
func (g *Graph) Inherited(n Node) (Test, bool) {
	test, found := g.inherited[n]
	return test, found
}

func (g *Graph) findTests() {
	for n := range g.entities {
		if d := g.nodes[n].Decl; d.Kind().IsRoutine() && !d.Raw().InBody && g.isWrittenAsTest(n) {
			g.cases[n] = true
		}
	}
}

var rustTestAttribute = regexp.MustCompile(`#\s*\[\s*(\w+\s*::\s*)*(test|rstest|test_case|quickcheck|wasm_bindgen_test)\b`)

func (g *Graph) isWrittenAsTest(n Node) bool {
	d := g.nodes[n].Decl
	switch d.File.Language {
	case tree.Python:
		return d.IsTest() && strings.HasPrefix(d.Name(), "test") && !fixtureOf(d.Node()).Exists()
	case tree.Rust:
		return d.Is(mod.Test) && rustTestAttribute.MatchString(Preamble(d))
	case tree.CSharp:
		return d.Is(mod.Test) && HasAttribute(d.Node(), "Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod")
	case tree.Delphi:
		return d.IsTest() && g.isDelphiTest(n)
	}
	return d.Is(mod.Test) && testMacro.MatchString(Preamble(d))
}

var testMacro = regexp.MustCompile(`^\s*[A-Z_]*(TEST|SCENARIO)[A-Z_]*\s*\(`)

// Preamble returns the text of a declaration before its name.
func Preamble(d index.Decl) string {
	whole := d.Place()
	return whole.File.Slice(tree.Span{Start: whole.Start, End: d.NamePlace().Start})
}

// HasAttribute reports whether the name of one of a declaration's attributes ends in one of some words.
func HasAttribute(declaration tree.Node, endings ...string) bool {
	for section := range declaration.All(role.Attribute) {
		for attribute := range section.Children() {
			name := strings.TrimSuffix(strings.ToLower(attribute.LastName().Text()), "attribute")
			if slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, strings.ToLower(ending)) }) {
				return true
			}
		}
	}
	return false
}

var visibilityWord = regexp.MustCompile(`(?im)^\s*(private|protected|public|published|strict)\b`)

// isDelphiTest takes DUnitX's attributes, and the published procedures that all three frameworks run.
func (g *Graph) isDelphiTest(n Node) bool {
	owner := g.nodes[n].owner
	if owner == None || g.kind(n) != tree.Method {
		return false
	}
	for _, s := range g.symbol(owner).Declared(g.nodes[n].Key()) {
		if HasAttribute(s.Node(), "Test", "TestCase") {
			return true
		}
		if s.Node().Child(role.Param).Exists() || s.Node().Child(role.Type).Exists() || s.Has(mod.Override) ||
			HasAttribute(s.Node(), "Setup", "TearDown", "SetupFixture", "TearDownFixture") {
			continue
		}
		class, header := g.nodes[owner].Place(), g.State.PlaceOf(s)
		words := visibilityWord.FindAllStringSubmatch(class.File.Slice(tree.Span{Start: class.Start, End: header.Start}), -1)
		if len(words) > 0 && strings.EqualFold(words[len(words)-1][1], "published") {
			return true
		}
	}
	return false
}

// linkTests lists the tests, and lets each depend on what its framework runs around it.
func (g *Graph) linkTests() {
	bases := map[Node][]Node{}
	for _, e := range g.edges {
		if e.Via == Inherit && g.isTestCode(e.From) && g.kind(e.From).IsType() {
			bases[e.From] = append(bases[e.From], e.To)
		}
	}
	for _, n := range slices.Collect(g.entities) {
		switch d := g.nodes[n]; {
		case g.cases[n] && (d.owner == None || d.File.Language == tree.Cpp) && isCollected(d.Decl, false):
			test := Test{Node: n, Decl: d.Decl}
			if d.owner != None {
				test.Suite = g.Decl(d.owner)
			}
			g.addTest(test, nil)
		case d.Kind().IsType() && g.isTestCode(n) && d.File.Language != tree.Cpp && !d.Raw().InBody && !d.Is(mod.Abstract):
			g.addSuite(lineage(n, bases))
		case d.File.Language == tree.Python && fixtureOf(d.Node()).Exists():
			g.addFixtures(n, d.Decl, d.File, lineage(d.owner, bases))
		}
	}
	g.addMacroTests()
	slices.SortStableFunc(g.Tests, func(a, b Test) int { return cmp.Compare(a.File().Number, b.File().Number) })
}

// File returns the file through which a framework finds the test.
func (t Test) File() *index.File { return cmp.Or(t.Suite.File, t.Decl.File) }

// isCollected reports whether pytest or unittest finds a function or class. Other frameworks find all that is marked.
func isCollected(d index.Decl, derived bool) bool {
	if d.File.Language != tree.Python {
		return !d.Raw().Inactive
	}
	name := path.Base(d.File.Path)
	return derived || (strings.HasPrefix(name, "test") || strings.HasSuffix(name, "_test.py")) && (d.Kind().IsRoutine() || strings.HasPrefix(d.Name(), "Test"))
}

// lineage returns a class and its bases, nearest first.
func lineage(class Node, bases map[Node][]Node) (all []Node) {
	if class == None {
		return nil
	}
	all = []Node{class}
	for i := 0; i < len(all); i++ {
		for _, base := range bases[all[i]] {
			if !slices.Contains(all, base) {
				all = append(all, base)
			}
		}
	}
	return all
}

// addSuite adds the tests of the first of some classes, with those that it inherits from the others.
func (g *Graph) addSuite(classes []Node) {
	suite := g.Decl(classes[0])
	derived := slices.ContainsFunc(classes, func(class Node) bool { return derivesFromTestCase(g.Decl(class)) })
	if !isCollected(suite, derived) {
		return
	}
	taken := map[tree.Name]bool{}
	for _, class := range classes {
		for _, member := range g.members[class] {
			d := g.Decl(member)
			if !g.cases[member] || taken[d.Key()] {
				continue
			}
			taken[d.Key()] = true
			test := Test{Node: member, Decl: d, Suite: suite, Derived: derived}
			if class != classes[0] {
				test.Node = Node(len(g.nodes))
				g.nodes = append(g.nodes, node{Decl: d, entity: test.Node, owner: classes[0]})
				g.inherited[test.Node], g.cases[test.Node] = test, true
				g.edges = append(g.edges, g.implied(test.Node, member, Inherit, sema.NoDoubt, classes[0]))
			}
			g.addTest(test, classes)
		}
	}
}

func derivesFromTestCase(class index.Decl) bool {
	for base := range class.Node().All(role.Base) {
		if strings.HasSuffix(base.LastName().Text(), "TestCase") {
			return true
		}
	}
	return false
}

func (g *Graph) addTest(test Test, classes []Node) {
	g.Tests = append(g.Tests, test)
	g.prepare(test.Node, g.files[test.File().Number])
	if test.Suite.Exists() {
		g.prepare(test.Node, g.NodeOf(test.Suite))
	}
	if test.Decl.File.Language == tree.Python {
		g.addPythonSetUp(test, classes)
	}
}

func (g *Graph) prepare(test, by Node) {
	g.edges = append(g.edges, g.implied(test, by, Fixture, sema.Registered, test))
}

// addMacroTests takes a Rust file of tests that calls macros among its items for one test, since those may make any.
func (g *Graph) addMacroTests() {
	for _, f := range g.State.Files {
		if f.Language != tree.Rust || !f.Test || f.Outline == nil {
			continue
		}
		for item := range f.Outline.Root().Children() {
			if n := g.files[f.Number]; item.Kind() == tree.MacroCall {
				g.Tests = append(g.Tests, Test{Node: n, Decl: g.Decl(n)})
				break
			}
		}
	}
}
