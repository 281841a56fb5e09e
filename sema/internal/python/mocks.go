package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// openIndex marks an installed class whose instance takes the place of something else, as a mock does, or is of some
// subclass. A name that the class lacks may be one of the workspace's.
const openIndex = 2

// openType returns such an instance, or nil.
func (r *rules) openType(module, name string) *core.Type {
	class := r.libraryClass(module, name)
	if class == nil {
		return nil
	}
	return core.NewType(core.Type{Form: core.Named, Symbol: class.Symbol, Index: openIndex})
}

func (r *rules) patchedType() *core.Type { return r.openType("unittest.mock", "MagicMock") }

func isMock(t *core.Type) bool { return t.Is(core.Named) && t.Symbol.File.Module == "unittest.mock" }

// startsPatch reports whether a call is the start of a patch that makes a mock.
func (r *rules) startsPatch(call tree.Node) bool {
	patcher := call.First().Child(role.Receiver)
	if call.LastName().Text() != "start" || !patcher.Exists() {
		return false
	}
	switch stores := r.table(call).stores[patcher.LastName().Name()]; {
	case patcher.Kind() == tree.Ident:
		patcher = r.onlyBinder(patcher).Parent().Child(role.Value)
	case patcher.Kind() == tree.Member && len(stores) == 1:
		patcher = stores[0].Parent().Parent().Child(role.Value)
	}
	return r.makesMock(patcher)
}

// makesMock reports whether an expression is a call of patch or patch.object that is given no replacement.
func (r *rules) makesMock(call tree.Node) bool {
	targets := 1
	switch name := call.LastName(); {
	case name.Text() == "object" && name.Parent().First().LastName().Text() == "patch":
		targets = 2
	case name.Text() != "patch":
		return false
	}
	isReplaced := option(call, "new").Exists() || option(call, "new_callable").Exists()
	return r.Resolver.PatternOf(call.LastName()).Positional == targets && !isReplaced && r.isPassive(call)
}

// isPatchedIn reports whether a parameter is among the first, which its function's patches fill with their mocks.
func (r *rules) isPatchedIn(parameter tree.Node) bool {
	function := parameter.Parent()
	slots := slotsOf(function, function.Kind() == tree.Method)
	position := slices.IndexFunc(slots, func(s slot) bool { return s.name == parameter })
	for decorator := range function.All(role.Attribute) {
		if r.makesMock(decorator.First()) {
			position--
		}
	}
	return position < 0
}

// patchedByLabel reports the attribute that a keyword of patch.multiple or patch.object names.
func (f wayFinder) patchedByLabel(label tree.Node) {
	call, at, name := label.Parent().Parent(), label, label.Text()
	if call.First().Child(role.Receiver).LastName().Text() != "patch" {
		return
	}
	if name == "attribute" {
		at = label.Next()
		name, _ = stringValue(at)
	} else if call.LastName().Text() != "multiple" {
		return
	}
	f.reach(core.Way{At: at, Via: via.String, Doubt: core.NamedInString}, f.attributesNamed(tree.NameOf(name))...)
}

// isFromMocker reports whether a value is a mock that a method of pytest-mock gives.
func isFromMocker(method core.Symbol, value *core.Type) bool {
	return strings.HasPrefix(method.File.Module, "pytest_mock") &&
		(isMock(value) || value.Is(core.Union) && slices.ContainsFunc(value.Args, isMock))
}
