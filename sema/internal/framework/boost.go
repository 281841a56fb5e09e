package framework

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// selectInBoost writes the path of a test through the suites that are open around it.
func (f *Finder) selectInBoost(test *Test, h head) {
	const plain, withFixture, end = "BOOST_AUTO_TEST_SUITE", "BOOST_FIXTURE_TEST_SUITE", "BOOST_AUTO_TEST_SUITE_END"
	test.Framework, test.Prefix, test.Separator = "boost", "--run_test=", ":"
	var open []tree.Node
	for _, call := range f.macroCalls(test.Symbol.File, plain, withFixture, end) {
		switch {
		case call.Span().Start > test.Symbol.Decl().NameSpan.Start:
		case call.Child(role.Callee).Text() != end:
			open = append(open, call)
		case len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	var names []string
	for _, suite := range open {
		names = append(names, suite.Child(role.Argument).Text())
	}
	if !h.isKnown || len(h.arguments) < 1 || slices.Contains(names, "") {
		return
	}
	name := h.arguments[0].Text()
	if h.macro == "BOOST_DATA_TEST_CASE_F" && len(h.arguments) > 1 {
		name = h.arguments[1].Text()
	}
	if h.has("TEMPLATE") {
		name += "*"
	}
	test.Selectors = []string{strings.Join(append(names, name), "/")}
}
