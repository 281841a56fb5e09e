package graph

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Test is something that a test framework can be asked to run.
type Test struct {
	sema.Test
	Node Node
	file *index.File
}

// File returns the file through which a framework finds the test.
func (t Test) File() *index.File { return t.file }

// TestName returns the name of a test that has a node of its own, such as one that a class inherits, and else "".
func (g *Graph) TestName(n Node) string { return g.testNames[n] }

// finding is what the test frameworks find in one file.
type finding struct {
	tests     []sema.Test
	fixtures  []sema.Fixture
	hasFailed bool
}

func (g *Graph) findingOf(f *index.File) (found finding) {
	if tests := g.records[f.Number].tests; len(tests) > 0 {
		g.decode(f, tests, &found)
	}
	return found
}

// HasTests reports whether a framework finds a test through a file.
func (g *Graph) HasTests(f *index.File) bool {
	g.resolve([]*index.File{f}, testLayer)
	return slices.ContainsFunc(g.findingOf(f).tests, func(test sema.Test) bool { return !test.Disabled })
}

// linkTests lists the tests of a language, and lets each depend on what its framework runs around it.
func (g *Graph) linkTests(p *part) {
	g.resolve(p.files, testLayer)
	findings, err := parallel.Map(g.ctx, g.State.Layout.Threads(), p.files, g.findingOf)
	g.err = cmp.Or(g.err, err)
	count := 0
	for i := range findings {
		count += len(findings[i].tests)
	}
	g.Tests = slices.Grow(g.Tests, count)
	for i := 0; g.err == nil && i < len(findings); i++ {
		f, found := p.files[i], &findings[i]
		if found.hasFailed {
			note := "its tests could not be listed"
			g.unlisted = append(g.unlisted, Doubt{sema.DamagedFile, index.Place{File: f}, note})
		}
		for _, test := range found.tests {
			if !test.Symbol.IsFile() {
				g.cases[g.nodeOf(test.Symbol)] = true
			}
			if !test.Disabled {
				g.addTest(test, f)
			}
		}
		for _, fixture := range found.fixtures {
			g.prepare(g.nodeOf(fixture.Symbol), fixture.Needs...)
		}
	}
}

func (g *Graph) addTest(test sema.Test, f *index.File) {
	n := g.nodeOf(test.Symbol)
	if test.Name != "" {
		n = g.addCopy(n, test)
	}
	g.Tests = append(g.Tests, Test{test, n, f})
	g.prepare(n, f.Sema.Top())
	if test.Suite.Exists() {
		g.prepare(n, test.Suite)
	}
	g.prepare(n, test.Around...)
	for _, name := range test.Mentions {
		use := g.imply(n, None, Read, sema.Unparsed, n)
		use.Resolution, use.isLead = sema.Unresolved, true
		pattern := &sema.Pattern{Name: name, From: test.Symbol, Unparsed: true}
		leads := g.parts[f.Language].testLeads
		leads[name] = append(leads[name], lead{use, pattern})
	}
}

// addCopy gives a test a node of its own, which depends on that of its declaration.
func (g *Graph) addCopy(declared Node, test sema.Test) Node {
	n, owner, cited := Node(len(g.nodes)), None, declared
	if test.Suite.Exists() {
		owner = g.nodeOf(test.Suite)
		cited = owner
	}
	g.nodes = append(g.nodes, node{g.nodes[declared].file, g.nodes[declared].index, join{n, owner}})
	g.testNames[n] = test.Name
	g.cases[n] = true
	if !g.isFile(declared) {
		g.wire(g.imply(n, declared, Inherit, sema.NoDoubt, cited))
	}
	return n
}

// prepare lets a test or a fixture depend on what is run for it.
func (g *Graph) prepare(n Node, fixtures ...sema.Symbol) {
	for _, fixture := range fixtures {
		if by := g.nodeOf(fixture); by != n {
			g.wire(g.imply(n, by, Fixture, sema.Registered, n))
		}
	}
}

func (g *Graph) wire(e Edge) {
	p := &g.parts[g.language(e.To)]
	p.wired = append(p.wired, e)
}
