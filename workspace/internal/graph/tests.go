package graph

import (
	"context"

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
	file     *index.File
	tests    []sema.Test
	fixtures []sema.Fixture
	err      error
}

// findTests asks the frameworks about each file, and notes which routines are tests.
func (g *Graph) findTests(ctx context.Context, parsed []*index.File) ([]finding, error) {
	findings, err := parallel.Map(ctx, g.State.Layout.Threads(), parsed, func(f *index.File) finding {
		found := finding{file: f}
		found.err = f.Ask(func(r *sema.Resolver) { found.tests, found.fixtures = r.Tests(f.Sema) })
		return found
	})
	for _, found := range findings {
		for _, test := range found.tests {
			if !test.Symbol.IsFile() {
				g.cases[g.nodeOf(test.Symbol)] = true
			}
		}
	}
	return findings, err
}

// linkTests lists the tests, and lets each depend on what its framework runs around it.
func (g *Graph) linkTests(findings []finding) {
	for _, found := range findings {
		if found.err != nil {
			note := "its tests could not be listed"
			g.unlisted = append(g.unlisted, Doubt{sema.DamagedFile, index.Place{File: found.file}, note})
		}
		for _, test := range found.tests {
			if !test.Disabled {
				g.addTest(test, found.file)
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
		use := g.implied(n, None, Read, sema.Unparsed, n)
		use.Resolution, use.isLead = sema.Unresolved, true
		key := word{f.Language, name}
		g.leads[key] = append(g.leads[key], lead{use, &sema.Pattern{Name: name, From: test.Symbol, Unparsed: true}})
	}
}

// addCopy gives a test a node of its own, which depends on that of its declaration.
func (g *Graph) addCopy(declared Node, test sema.Test) Node {
	n, owner, cited := Node(len(g.nodes)), None, declared
	if test.Suite.Exists() {
		owner = g.nodeOf(test.Suite)
		cited = owner
	}
	g.nodes = append(g.nodes, node{Decl: g.Decl(declared), entity: n, owner: owner})
	g.testNames[n] = test.Name
	g.cases[n] = true
	if !g.isFile(declared) {
		g.edges = append(g.edges, g.implied(n, declared, Inherit, sema.NoDoubt, cited))
	}
	return n
}

// prepare lets a test or a fixture depend on what is run for it.
func (g *Graph) prepare(n Node, fixtures ...sema.Symbol) {
	for _, fixture := range fixtures {
		if by := g.nodeOf(fixture); by != n {
			g.edges = append(g.edges, g.implied(n, by, Fixture, sema.Registered, n))
		}
	}
}
