package framework

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
)

// selectInGoogleTest writes a filter for Suite.Name. A test with parameters is Prefix/Suite.Name/0,
// and one with types is Prefix/Suite/0.Name, where the prefix is optional.
func selectInGoogleTest(call *Invocation, h head) {
	if len(h.arguments) < 2 || h.arguments[0].Op() != token.Ident || h.arguments[1].Op() != token.Ident {
		return
	}
	suite, name := h.arguments[0].Text(), h.arguments[1].Text()
	call.Framework, call.Prefix, call.Separator = "googletest", "--gtest_filter=", ":"
	switch {
	case !h.isKnown:
		call.Selectors = []string{"*" + suite + "*.*" + name + "*"}
	case h.has("TYPED_"):
		call.Selectors = []string{"*" + suite + "/*." + name}
	case h.macro == "TEST_P":
		call.Selectors = []string{"*" + suite + "." + name + "/*"}
	default:
		call.Selectors = []string{suite + "." + name, suite + ".*"}
	}
}
